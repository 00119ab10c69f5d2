#include "lib/gmdh/screen.h"

#include <stdio.h>

#include "lib/base/name_list.h"
#include "lib/base/sort.h"

/* Two standard terms this near to each other, or to each other's negative, are one. */
#define SAME_DISTANCE 1e-6

/* The matrices cannot tell this share of a term's square from none. */
#define ROUNDING 2e-14

/* What messages call the rows that are worked on as training rows. */
static const char *training_name(const struct fit_settings *settings)
{
    return settings->all_terms ? "fitted" : "training";
}

/* Opens the list of the terms that make one, but for the share `left` of its square. */
static void put_relation(struct name_list *list, double left, const char *word, byte_array *out)
{
    bytes_printf(out, " (%s%s ", left > ROUNDING ? "nearly, " : "", word);
    if (left > ROUNDING)
        list->advice = "if the small difference matters, subtract one column from the other";
}

/* Columns are often missing together, which is nothing to warn of. */
static bool is_column(const struct terms *terms, size_t term)
{
    return term_degree(terms, term) == 1 && term_input(terms, term, 0)->shape != SHAPE_MISSING;
}

/* Of two standard terms, or of one and the other's negative. */
static double squared_distance(const struct equations *equations, size_t term, size_t other)
{
    return 2 * (1 - fabs(equations_correlation(equations, term, other)));
}

/* Each usable term, behind the size of its correlation with the target in SAME_DISTANCEs. */
static word_array order_by_correlation(const struct equations *equations)
{
    const double *correlations = equations->parts[TRAINING].rows[equations->count];
    word_array order = {0};

    (void)array_reserve(&order, equations->count);
    for (size_t term = 0; term < equations->count; term++)
        if (term_is_usable(equations, term))
            array_push(&order, (uint64_t)(fabs(correlations[term]) / SAME_DISTANCE) << 32 | term);
    words_sort(order.at, order.count);
    return order;
}

/* Only a term's neighbours in that order can be the same as it. */
static size_t find_original(const struct equations *equations, const word_array *order,
                            size_t place)
{
    uint64_t step = order->at[place] >> 32;
    uint32_t term = (uint32_t)order->at[place];

    while (place && (order->at[place - 1] >> 32) + 1 >= step)
        place--;
    for (; place < order->count && order->at[place] >> 32 <= step + 1; place++) {
        uint32_t other = (uint32_t)order->at[place];
        if (other < term && term_is_usable(equations, other) &&
            squared_distance(equations, term, other) <= SAME_DISTANCE * SAME_DISTANCE)
            return other;
    }
    return NO_TERM;
}

static void exclude_repeats(struct equations *equations, const struct terms *terms, bool report)
{
    word_array order = order_by_correlation(equations);
    size_t *places = memory_zeroed(equations->count, sizeof *places);
    const struct fit_settings *settings = terms->inputs->settings;
    struct name_list repeats = {0};
    char where[64];

    for (size_t place = 0; place < order.count; place++)
        places[(uint32_t)order.at[place]] = place;
    for (size_t term = terms->forced; term < equations->count; term++) {
        size_t original = term_is_usable(equations, term)
                              ? find_original(equations, &order, places[term])
                              : NO_TERM;
        if (original == NO_TERM)
            continue;
        term_exclude(equations, term);
        bool told = settings->all_terms || (report && is_column(terms, term));
        byte_array *out = told ? name_list_next(&repeats) : NULL;
        if (out) {
            term_name(terms, term, out);
            put_relation(&repeats, squared_distance(equations, term, original), "of", out);
            term_name(terms, original, out);
            bytes_put_char(out, ')');
        }
    }
    snprintf(where, sizeof where, "in the %s rows, units aside", training_name(settings));
    name_list_warn(&repeats, "left out",
                   settings->all_terms ? "duplicate term" : "duplicate column", where);
    array_free(&order);
    free(places);
}

static void warn_of_dwarfed(const struct equations *equations, const struct terms *terms)
{
    struct name_list dwarfed = {0};

    for (size_t term = 0; term < equations->count; term++) {
        bool wanted = term_degree(terms, term) == 1 && term_is_dwarfed(equations, term);
        byte_array *out = wanted ? name_list_next(&dwarfed) : NULL;
        if (out)
            term_name(terms, term, out);
    }
    name_list_warn(&dwarfed, "left out", "column",
                   "in which a validation row dwarfs the training rows");
}

static void warn_of_constant(const struct equations *equations, const struct terms *terms)
{
    struct name_list constant = {0};

    for (size_t term = terms->forced; term < equations->count; term++) {
        byte_array *out = term_is_usable(equations, term) ? NULL : name_list_next(&constant);
        if (out)
            term_name(terms, term, out);
    }
    name_list_warn(&constant, "left out", "term", "as constant in the fitted rows");
}

/* Of the listed terms, or if that is NULL, of the first. */
static void factor_training(struct cholesky *factor, const struct equations *equations,
                            const uint32_t *terms, size_t count)
{
    cholesky_init(factor, count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = i; j < count; j++)
            cholesky_row(factor, i)[j] =
                equations_correlation(equations, terms ? terms[i] : i, terms ? terms[j] : j);
    cholesky_factor(factor);
}

void screen_factor_forced(struct cholesky *factor, const struct equations *equations, size_t forced)
{
    factor_training(factor, equations, NULL, forced);
}

static bool check_forced(const struct equations *equations, const struct terms *terms)
{
    struct cholesky factor;
    byte_array name = {0};
    size_t term = 0;

    screen_factor_forced(&factor, equations, terms->forced);
    while (term < terms->forced && !cholesky_is_spanned(&factor, term))
        term++;
    cholesky_free(&factor);
    if (term == terms->forced)
        return true;
    term_name(terms, term, &name);
    error_set(ERROR_DATA,
              "cannot force '%.*s': in the %s rows it is constant, or a combination of the "
              "terms forced before it",
              (int)name.count, name.at, training_name(terms->inputs->settings));
    array_free(&name);
    return false;
}

bool screen_terms(struct equations *equations, const struct terms *terms, bool report)
{
    if (terms->inputs->settings->all_terms)
        warn_of_constant(equations, terms);
    else if (report)
        warn_of_dwarfed(equations, terms);
    exclude_repeats(equations, terms, report);
    return check_forced(equations, terms);
}

static void explain(const struct cholesky *factor, const uint32_t *factored, size_t column,
                    const struct terms *terms, struct name_list *spanned)
{
    byte_array *out = name_list_next(spanned);

    if (!out)
        return;
    double *weights = memory_zeroed(column, sizeof *weights);
    struct name_list partners = {0};
    cholesky_explain(factor, column, weights);
    for (size_t i = 0; i < column; i++) {
        byte_array *name = fabs(weights[i]) > 1e-4 ? name_list_next(&partners) : NULL;
        if (name)
            term_name(terms, factored[i], name);
    }
    term_name(terms, factored[column], out);
    put_relation(spanned, factor->unexplained[column], "with", out);
    bytes_printf(out, "%s)", name_list_text(&partners));
    array_free(&partners.names);
    free(weights);
}

void screen_warn_spanned(const struct cholesky *factor, const uint32_t *factored,
                         const struct terms *terms, const char *before, const char *noun)
{
    struct name_list spanned = {0};

    for (size_t i = 0; i < factor->count; i++)
        if (cholesky_is_spanned(factor, i))
            explain(factor, factored, i, terms, &spanned);
    name_list_warn(&spanned, before, noun, "collinear with earlier ones");
}

/* Columns that outnumber the rows are always collinear, and so are all of a column's indicators. */
void screen_collinear(const struct equations *equations, const struct terms *terms)
{
    const struct part_equations *training = &equations->parts[TRAINING];
    index_array columns = {0};
    struct cholesky factor;

    (void)array_reserve(&columns, equations->count);
    for (uint32_t term = 0; term < equations->count; term++)
        if (term_is_usable(equations, term) && is_column(terms, term) &&
            !terms->inputs->facts.at[*term_factors(terms, term)].implied)
            array_push(&columns, term);
    if (training->matrix && (double)columns.count < training->size) {
        factor_training(&factor, equations, columns.at, columns.count);
        screen_warn_spanned(&factor, columns.at, terms, "found", "column");
        cholesky_free(&factor);
    }
    array_free(&columns);
}
