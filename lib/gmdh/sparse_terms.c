#include "lib/gmdh/sparse_terms.h"

#include "lib/base/simd.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"

enum { TERMS_AT_ONCE = 64 };

/* Those of the rows at hand in which an indicator is 1: in the page, and among the rows at hand. */
struct indicated_rows {
    index_array rows;
    index_array places;
};

struct gathering {
    struct sparse_terms *part;
    struct row_block rows;
};

/* One value of a category, or the gaps of a number. */
static bool is_indicator(const struct inputs *inputs, size_t input)
{
    return input < inputs->listed && inputs->formula->inputs.at[input].shape >= SHAPE_GROUP;
}

double terms_density(const struct terms *terms)
{
    const struct inputs *inputs = terms->inputs;
    double nonzero = 2; /* the target and the constant */

    for (size_t term = 0; term < terms_count(terms); term++) {
        double share = 1;
        for (size_t f = 0; f < term_degree(terms, term); f++) {
            size_t input = term_factors(terms, term)[f];
            size_t source = term_input(terms, term, f)->source;
            const real_array *shares = &inputs->formula->sources.at[source].shares;
            if (is_indicator(inputs, input) && shares->count)
                share *= shares->at[input - inputs->sources[source].first];
        }
        nonzero += share;
    }
    return nonzero / (double)(terms_count(terms) + 2);
}

void sparse_terms_init(struct sparse_terms *part, const struct terms *terms)
{
    *part = (struct sparse_terms){terms, .count = terms_count(terms) + 2,
                                  .inputs = terms->inputs->listed};
    ALLOCATE(part->columns, part->count);
    ALLOCATE(part->indicated, part->inputs);
    for (size_t term = 0; term < terms_count(terms); term++)
        for (size_t f = 0; f < term_degree(terms, term); f++)
            if (is_indicator(terms->inputs, term_factors(terms, term)[f]))
                array_push(&part->sources, term_input(terms, term, f)->source);
    part->sources.count = indices_sort_distinct(part->sources.at, part->sources.count);
}

void sparse_terms_clear(struct sparse_terms *part)
{
    for (size_t term = 0; term < part->count; term++)
        part->columns[term].indices.count = part->columns[term].values.count = 0;
    part->rows = 0;
}

/* A number's indicator of gaps is its second input. */
static void list_indicated(void *context, size_t place)
{
    const struct gathering *gathering = context;
    const struct inputs *inputs = gathering->part->terms->inputs;
    size_t source = gathering->part->sources.at[place];
    size_t values = inputs->formula->sources.at[source].shares.count;
    const double *cells = page_cells(gathering->rows.page, source);
    struct indicated_rows *own =
        gathering->part->indicated + inputs->sources[source].first + !values;

    for (size_t i = 0; i < MAX(values, 1); i++)
        own[i].rows.count = own[i].places.count = 0;
    for (uint32_t i = 0; i < gathering->rows.count; i++) {
        double cell = cells[gathering->rows.rows[i]];
        if (!(values ? cell < (double)values : isnan(cell)))
            continue;
        struct indicated_rows *list = values ? &own[(size_t)cell] : own;
        array_push(&list->rows, gathering->rows.rows[i]);
        array_push(&list->places, i);
    }
}

/* NULL if the term has no indicator. */
static const struct indicated_rows *rarest_indicator(const struct sparse_terms *part, size_t term)
{
    const struct terms *terms = part->terms;
    const struct indicated_rows *rarest = NULL;

    for (size_t f = 0; term < terms_count(terms) && f < term_degree(terms, term); f++) {
        size_t input = term_factors(terms, term)[f];
        if (is_indicator(terms->inputs, input) &&
            (!rarest || part->indicated[input].rows.count < rarest->rows.count))
            rarest = &part->indicated[input];
    }
    return rarest;
}

/* A term is computed only where its rarest indicator is 1. */
static void gather_term(struct sparse_terms *part, size_t term, struct row_block all)
{
    const struct indicated_rows *rarest = rarest_indicator(part, term);
    struct row_block rows =
        rarest ? (struct row_block){all.page, rarest->rows.at, rarest->rows.count} : all;

    for (size_t first = 0; first < rows.count; first += FACTOR_ROWS) {
        struct row_block block = block_of(rows.page, rows.rows, rows.count, first);
        double values[FACTOR_ROWS], room[FACTOR_ROWS];
        uint32_t places[FACTOR_ROWS];
        const double *roots = block_roots(block, room);
        size_t count = 0;

        term_values(part->terms, term, block, values);
        for (size_t i = 0, at = first; i < block.count; i++, at++) {
            double value = values[i];
            places[count] = (uint32_t)(part->rows + (rarest ? rarest->places.at[at] : at));
            values[count] = value * roots[i];
            count += value != 0;
        }
        array_append(&part->columns[term].indices, places, count);
        array_append(&part->columns[term].values, values, count);
    }
}

static void gather_terms(void *context, size_t index)
{
    const struct gathering *gathering = context;
    size_t first = index * TERMS_AT_ONCE;

    for (size_t term = first; term < MIN(first + TERMS_AT_ONCE, gathering->part->count); term++)
        gather_term(gathering->part, term, gathering->rows);
}

void sparse_terms_add_rows(struct sparse_terms *part, struct pass *pass, struct row_block rows)
{
    struct gathering gathering = {part, rows};

    team_for(part->sources.count, list_indicated, &gathering);
    pass_for(pass, divide_up(part->count, TERMS_AT_ONCE), gather_terms, &gathering);
    part->rows += rows.count;
}

/* While the rows are filled, each one's end stands where the next one's start will. */
void sparse_terms_transpose(struct sparse_terms *part)
{
    size_t *starts = array_resize(&part->starts, part->rows + 2);

    memset(starts, 0, part->starts.count * sizeof *starts);
    for (size_t term = 0; term < part->count; term++)
        for (size_t i = 0; i < part->columns[term].indices.count; i++)
            starts[part->columns[term].indices.at[i] + 2]++;
    for (size_t row = 0; row < part->rows; row++)
        starts[row + 2] += starts[row + 1];
    uint32_t *terms = array_resize(&part->by_row.indices, starts[part->rows + 1]);
    double *values = array_resize(&part->by_row.values, starts[part->rows + 1]);
    for (uint32_t term = 0; term < part->count; term++) {
        const struct sparse_vector *column = &part->columns[term];
        for (size_t i = 0; i < column->indices.count; i++) {
            size_t at = starts[column->indices.at[i] + 1]++;
            terms[at] = term;
            values[at] = column->values.at[i];
        }
    }
}

/* A column that has every row needs no search. */
double sparse_terms_product(const struct sparse_terms *part, size_t term, size_t other)
{
    const struct sparse_vector *a = &part->columns[term], *b = &part->columns[other];
    double sum = 0;

    for (size_t i = 0, k = 0; i < a->indices.count; i++) {
        k = b->indices.count == part->rows ? a->indices.at[i] : k;
        while (k < b->indices.count && b->indices.at[k] < a->indices.at[i])
            k++;
        if (k < b->indices.count && b->indices.at[k] == a->indices.at[i])
            sum += a->values.at[i] * b->values.at[k];
    }
    return sum;
}

/* It starts at the term `from`, which is 0 or one that the row has. */
static struct sparse_row row_of(const struct sparse_terms *part, size_t row, size_t from)
{
    size_t at = part->starts.at[row];

    while (part->by_row.indices.at[at] < from)
        at++;
    return (struct sparse_row){part->by_row.indices.at + at, part->by_row.values.at + at,
                               part->starts.at[row + 1] - at};
}

static size_t row_at(const struct sparse_vector *column, size_t place)
{
    return place < column->indices.count ? column->indices.at[place] : SIZE_MAX;
}

/* Reading the rows takes most of the time, so each is read once for all of the terms. */
void sparse_terms_multiply(const struct sparse_terms *part, const uint32_t *terms, size_t count,
                           double *const *products)
{
    double(*sums)[SPARSE_LANES] = memory_aligned(part->count, sizeof *sums);
    size_t next[SPARSE_LANES] = {0};

    for (;;) {
        double times[SPARSE_LANES] = {0};
        size_t row = SIZE_MAX;
        for (size_t i = 0; i < count; i++)
            row = MIN(row, row_at(&part->columns[terms[i]], next[i]));
        if (row == SIZE_MAX)
            break;
        for (size_t i = 0; i < count; i++)
            if (row_at(&part->columns[terms[i]], next[i]) == row)
                times[i] = part->columns[terms[i]].values.at[next[i]++];
        SIMD_PICK(sparse_row_add_lanes)(sums, times, row_of(part, row, 0));
    }
    for (size_t i = 0; i < count; i++)
        for (size_t term = 0; term < part->count; term++)
            products[terms[i]][term] = sums[term][i];
    free(sums);
}

struct sparse_update {
    const struct sparse_terms *part;
    double *matrix;
    size_t stride;
    double *sums; /* for each thread: those of one band of rows, and otherwise zeros */
};

static void add_normal_row(const struct sparse_update *update, size_t term)
{
    const struct sparse_terms *part = update->part;
    const struct sparse_vector *column = &part->columns[term];
    double *products = update->matrix + term * update->stride;
    double *sums = update->sums + team_member() * update->stride;
    size_t band = normal_band(part->rows);

    for (size_t next = 0, added = 0; next < column->indices.count;) {
        size_t end = (row_at(column, next) / band + 1) * band;
        for (; row_at(column, next) < end; next++)
            SIMD_PICK(sparse_row_add)
        (sums, column->values.at[next], row_of(part, row_at(column, next), term));
        for (; added < next; added++) {
            struct sparse_row row = row_of(part, row_at(column, added), term);
            for (size_t i = 0; i < row.count; i++) {
                products[row.columns[i]] += sums[row.columns[i]];
                sums[row.columns[i]] = 0;
            }
        }
    }
}

static void add_normal_rows(void *context, size_t index)
{
    const struct sparse_update *update = context;
    size_t first = index * TERMS_AT_ONCE;

    for (size_t term = first; term < MIN(first + TERMS_AT_ONCE, update->part->count); term++)
        add_normal_row(update, term);
}

void sparse_terms_add_normal(const struct sparse_terms *part, double *matrix, size_t stride)
{
    struct sparse_update update = {part, matrix, .stride = stride};

    update.sums = memory_aligned(team_size() * stride, sizeof *update.sums);
    team_for(divide_up(part->count, TERMS_AT_ONCE), add_normal_rows, &update);
    free(update.sums);
}

void sparse_terms_free(struct sparse_terms *part)
{
    for (size_t term = 0; term < part->count; term++) {
        array_free(&part->columns[term].indices);
        array_free(&part->columns[term].values);
    }
    for (size_t input = 0; input < part->inputs; input++) {
        array_free(&part->indicated[input].rows);
        array_free(&part->indicated[input].places);
    }
    array_free(&part->by_row.indices);
    array_free(&part->by_row.values);
    array_free(&part->starts);
    array_free(&part->sources);
    free(part->columns);
    free(part->indicated);
}
