#include "lib/gmdh/terms.h"

#include "lib/base/simd.h"
#include "lib/base/sort.h"

double terms_expected(double inputs, size_t degree)
{
    double count = 1;

    for (size_t d = 1; d <= degree; d++)
        count *= (inputs + (double)d) / (double)d;
    return round(count) - 1;
}

/* A product of a column's indicators is 0, or one of them. So is one of x and missing(x). */
bool factors_are_degenerate(const struct inputs *inputs, const uint32_t *factors, size_t degree)
{
    const struct formula_input *at = inputs->formula->inputs.at;

    for (size_t i = 0; i < degree; i++)
        for (size_t k = 0; k < i; k++)
            if (at[factors[i]].source == at[factors[k]].source &&
                (at[factors[i]].shape >= SHAPE_GROUP || at[factors[k]].shape >= SHAPE_GROUP))
                return true;
    return false;
}

uint32_t terms_add(struct terms *terms, uint32_t *factors, size_t degree)
{
    indices_sort(factors, degree);
    size_t term =
        dictionary_add(&terms->known, (struct text){(char *)factors, degree * sizeof *factors});
    if (term == terms_count(terms))
        polynomial_add(&terms->products, 0, factors, degree);
    return (uint32_t)term;
}

static void add_term(struct terms *terms, uint32_t *factors, size_t degree)
{
    if (!factors_are_degenerate(terms->inputs, factors, degree))
        terms_add(terms, factors, degree);
}

/* Of a column's two indicators, one is always enough. */
static bool is_among_many(const struct inputs *inputs, size_t input)
{
    return inputs->sources[inputs->formula->inputs.at[input].source].values > 2;
}

static index_array list_useful(const struct inputs *inputs, bool even_implied)
{
    index_array useful = {0};

    for (uint32_t i = FIRST_INPUT; i < inputs->listed; i++) {
        struct input_facts facts = inputs->facts.at[i];
        if (!facts.constant && (!facts.implied || (even_implied && is_among_many(inputs, i))))
            array_push(&useful, i);
    }
    return useful;
}

void terms_add_all(struct terms *terms, size_t degree, bool even_implied)
{
    index_array useful = list_useful(terms->inputs, even_implied);
    index_array shorter = {0}; /* all products of one degree, side by side */
    index_array longer = {0};

    array_append(&shorter, useful.at, useful.count);
    for (size_t d = 1; d <= degree; d++) {
        longer.count = 0;
        for (uint32_t *term = shorter.at; term < shorter.at + shorter.count; term += d) {
            add_term(terms, term, d);
            for (size_t i = 0; d < degree && i < useful.count; i++) {
                if (useful.at[i] < term[d - 1])
                    continue;
                array_append(&longer, term, d);
                array_push(&longer, useful.at[i]);
            }
        }
        SWAP(index_array, shorter, longer);
    }
    array_free(&useful);
    array_free(&shorter);
    array_free(&longer);
}

void terms_add_multiples(struct terms *terms, const index_array *chosen, size_t degree)
{
    index_array useful = list_useful(terms->inputs, true);
    uint32_t factors[MAX_FORMULA_DEGREE];

    for (size_t i = 0; i < chosen->count; i++) {
        size_t had = term_degree(terms, chosen->at[i]);
        for (size_t k = 0; had < degree && k < useful.count; k++) {
            memcpy(factors, term_factors(terms, chosen->at[i]), had * sizeof *factors);
            factors[had] = useful.at[k];
            add_term(terms, factors, had + 1);
        }
    }
    array_free(&useful);
}

struct terms terms_select(const struct terms *terms, const index_array *chosen)
{
    struct terms some = {.inputs = terms->inputs};

    for (size_t i = 0; i < chosen->count; i++) {
        polynomial_add(&some.products, 0, term_factors(terms, chosen->at[i]),
                       term_degree(terms, chosen->at[i]));
        some.forced += chosen->at[i] < terms->forced;
    }
    return some;
}

void terms_list_sources(const struct terms *terms, const index_array *chosen, index_array *sources)
{
    for (size_t i = 0; i < chosen->count; i++)
        for (size_t f = 0; f < term_degree(terms, chosen->at[i]); f++)
            array_push(sources, term_input(terms, chosen->at[i], f)->source);
    sources->count = indices_sort_distinct(sources->at, sources->count);
}

void term_name(const struct terms *terms, size_t term, byte_array *out)
{
    formula_name_term(terms->inputs->formula, term_factors(terms, term), term_degree(terms, term),
                      out);
}

void term_values(const struct terms *terms, size_t term, struct row_block block, double *values)
{
    size_t count = terms_count(terms);
    uint32_t target = inputs_linked_target(terms->inputs);

    if (term < count)
        inputs_multiply(terms->inputs, term_factors(terms, term), term_degree(terms, term), block,
                        values);
    else if (term <= count + 1)
        inputs_multiply(terms->inputs, &target, term == count, block, values);
    else
        memset(values, 0, block.count * sizeof *values);
}

bool term_reads(const struct terms *terms, size_t term, size_t source)
{
    for (size_t f = 0; f < term_degree(terms, term); f++)
        if (term_input(terms, term, f)->source == source)
            return true;
    return false;
}

void term_multiply_own(const struct terms *terms, size_t term, size_t source, const double *cells,
                       size_t count, double *products)
{
    for (size_t f = 0; f < term_degree(terms, term); f++) {
        struct factor factor = formula_factor(terms->inputs->formula, term_factors(terms, term)[f]);
        if (term_input(terms, term, f)->source == source)
            SIMD_PICK(factor_multiply)(products, &factor, cells, count);
    }
}

void term_other_values(const struct terms *terms, size_t term, size_t source,
                       struct row_block block, double *values)
{
    uint32_t others[MAX_FORMULA_DEGREE];
    size_t count = 0;

    for (size_t f = 0; f < term_degree(terms, term); f++)
        if (term_input(terms, term, f)->source != source)
            others[count++] = term_factors(terms, term)[f];
    inputs_multiply(terms->inputs, others, count, block, values);
}

void terms_pack_strip(const struct terms *terms, const size_t which[STRIP], struct row_block rows,
                      double *strip, double *squares)
{
    _Alignas(CACHE_LINE) double columns[STRIP][FACTOR_ROWS];
    double room[FACTOR_ROWS];

    for (size_t first = 0; first < rows.count; first += FACTOR_ROWS) {
        struct row_block block = block_of(rows.page, rows.rows, rows.count, first);
        for (size_t i = 0; i < STRIP; i++)
            term_values(terms, which[i], block, columns[i]);
        SIMD_PICK(strip_pack)
        (strip + first * STRIP, squares,
         (const double *[]){columns[0], columns[1], columns[2], columns[3]},
         block_roots(block, room), block.count);
    }
}

void term_prefetch(const struct terms *terms, size_t term, struct row_block block)
{
    const double *cells =
        page_cells(block.page, term_input(terms, term, term_degree(terms, term) - 1)->source);

    for (size_t i = 0; i < block.count; i += 2)
        __builtin_prefetch(&cells[block.rows[i]]);
}

void terms_free(struct terms *terms)
{
    polynomial_free(&terms->products);
    dictionary_free(&terms->known);
}
