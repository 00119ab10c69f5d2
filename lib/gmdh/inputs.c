#include "lib/gmdh/inputs.h"

#include <stdio.h>

#include "lib/base/name_list.h"
#include "lib/features/features.h"

enum { INPUTS_AT_ONCE = 8 };

/* A page's cells, each times this, have a finite sum. */
#define SHRINK 0x1p-17

/* Less spread than this share of the mean is rounding. */
#define LEAST_SPREAD 1e-13

struct extent {
    double least[PARTS];
    double most[PARTS];
    double mean; /* of the training rows */
    size_t rows; /* in that mean */
};

struct measuring {
    const struct inputs *inputs;
    struct extent *extents;
    size_t sizes[PARTS];
    const struct page *page;
};

static size_t count_inputs(const struct variable *variable)
{
    return variable->lags * (variable->category ? variable->levels.count : 1);
}

double inputs_expected(const struct variables *variables)
{
    double count = 0;

    for (size_t v = 0; v < variables->list.count; v++)
        count += (double)count_inputs(&variables->list.at[v]);
    return count;
}

static void add_inputs(struct inputs *inputs, const struct rows *rows, size_t v)
{
    const struct variable *variable = &rows->variables.list.at[v];

    for (size_t i = 0; i < count_inputs(variable); i++) {
        struct formula_input named = {variable->sparse ? INPUT_SPARSE : INPUT_NUMBER,
                                      memory_string(variable->name), .scale = 1,
                                      .dates = variable->dates};
        struct input input = {v, v * rows->stride, -1, .inverse_scale = 1};
        if (variable->category) {
            named.kind = INPUT_INDICATOR;
            named.value = text_copy(dictionary_text(&variable->levels, i));
            input.level = (double)i;
        } else {
            named.lag = variable->first_lag + i;
            input.offset -= named.lag;
        }
        inputs->at[inputs->count++] = input;
        array_push(&inputs->formula->inputs, named);
    }
}

/* Gives the sum of the values, shrunk. */
static double widen(double *least, double *most, const struct input *input, const struct page *page,
                    const index_array *rows)
{
    double low = *least;
    double high = *most;
    double sum = 0;

    for (size_t i = 0; i < rows->count; i++) {
        double value = input_value(input, page, rows->at[i]);
        low = MIN(low, value);
        high = MAX(high, value);
        sum += value * SHRINK;
    }
    *least = low;
    *most = high;
    return sum;
}

/* The holdout only tells whether another split would help an input that seems constant. */
static void measure_input(struct extent *extent, const struct input *input,
                          const struct measuring *measuring)
{
    for (enum part part = 0; part < PARTS; part++) {
        const index_array *rows = &measuring->page->parts[part];
        enum part into = working_part(measuring->inputs->settings, part);
        if (part == HOLDOUT && extent->least[TRAINING] < extent->most[TRAINING])
            break;
        double sum = widen(&extent->least[into], &extent->most[into], input, measuring->page, rows);
        if (into != TRAINING || !rows->count)
            continue;
        extent->rows += rows->count;
        extent->mean += (sum / (double)rows->count / SHRINK - extent->mean) *
                        ((double)rows->count / (double)extent->rows);
    }
}

static void measure_some(void *context, size_t index)
{
    const struct measuring *measuring = context;
    size_t first = index * INPUTS_AT_ONCE;

    for (size_t i = first; i < MIN(first + INPUTS_AT_ONCE, measuring->inputs->count + 1); i++)
        measure_input(&measuring->extents[i], &measuring->inputs->at[i], measuring);
}

static void measure_page(void *context, struct pass *pass, const struct page *page)
{
    struct measuring *measuring = context;

    measuring->page = page;
    for (size_t part = 0; part < PARTS; part++)
        measuring->sizes[part] += page->parts[part].count;
    pass_for(pass, divide_up(measuring->inputs->count + 1, INPUTS_AT_ONCE), measure_some, context);
}

static void standardise(struct input *input, const struct extent *extent, bool centred)
{
    double least = extent->least[TRAINING];
    double most = extent->most[TRAINING];
    int exponent;

    input->constant =
        centred ? most - least <= LEAST_SPREAD * fabs(extent->mean) : least == 0 && most == 0;
    if (input_is_indicator(input))
        return;
    input->centre = centred ? fmin(fmax(extent->mean, least), most) : 0;
    frexp(fmax(fmax(most, extent->most[VALIDATION]) - input->centre,
               input->centre - fmin(least, extent->least[VALIDATION])),
          &exponent);
    input->inverse_scale = ldexp(1, -MAX(exponent, -1022));
}

static bool varies_between_parts(const struct extent *extent)
{
    double least = fmin(extent->least[VALIDATION], extent->least[HOLDOUT]);
    double most = fmax(extent->most[VALIDATION], extent->most[HOLDOUT]);

    return fmax(most - extent->most[TRAINING], extent->least[TRAINING] - least) >
           LEAST_SPREAD * fabs(extent->mean);
}

static void warn_of_constant(const struct inputs *inputs, const struct extent *extents)
{
    const struct fit_settings *settings = inputs->settings;
    struct name_list constant = {0};
    struct name_list lost = {.advice =
                                 settings->split.ordered
                                     ? "other rows differ, so try another --split"
                                     : "other rows differ, so try --ordered or another --split"};
    char reason[64];

    for (uint32_t i = 0; i < inputs->count; i++) {
        struct name_list *list = varies_between_parts(&extents[i]) ? &lost : &constant;
        byte_array *out = inputs->at[i].constant ? name_list_next(list) : NULL;
        if (out)
            formula_name_term(inputs->formula, &i, 1, out);
    }
    snprintf(reason, sizeof reason, "as constant in the %s rows", training_name(settings));
    name_list_warn(&constant, "left out", "column", reason);
    name_list_warn(&lost, "left out", "column", reason);
}

/* A text column's baseline is the first of its values that the training rows have. */
static void standardise_all(struct inputs *inputs, const struct extent *extents)
{
    bool centred = !inputs->settings->no_intercept;
    size_t based = TARGET_VARIABLE; /* the latest variable to get a baseline */

    for (size_t i = 0; i < inputs->count; i++) {
        struct input *input = &inputs->at[i];
        struct formula_input *named = &inputs->formula->inputs.at[i];
        standardise(input, &extents[i], centred);
        named->centre = input->centre;
        named->scale = 1 / input->inverse_scale;
        if (!input_is_indicator(input))
            continue;
        named->unseen = extents[i].most[TRAINING] < 1 && extents[i].most[VALIDATION] < 1;
        input->implied = centred && !input->constant && input->variable != based;
        based = input->implied ? input->variable : based;
    }
    standardise(&inputs->at[inputs->count], &extents[inputs->count], centred);
    warn_of_constant(inputs, extents);
}

static bool check_sizes(const struct rows *rows)
{
    const struct fit_settings *settings = rows->settings;
    const size_t *sizes = rows->sizes;

    if (settings->all_terms ? !sizes[TRAINING] : sizes[TRAINING] < 2 || !sizes[VALIDATION])
        return fail("too few complete rows: %zu for training and %zu for validation; %s",
                    sizes[TRAINING], sizes[VALIDATION],
                    settings->all_terms ? "a fit needs 1 for training"
                                        : "the search needs 2 and 1, or use --all-terms");
    if (!sizes[HOLDOUT] && settings->split.shares[HOLDOUT])
        warn("no row is left for the holdout part, so no error is independent");
    return true;
}

static bool check_target(const struct rows *rows, const struct extent *extent)
{
    return rows->settings->columns.target || extent->least[TRAINING] < extent->most[TRAINING] ||
           varies_between_parts(extent) ||
           fail_constant_target(rows->variables.list.at[TARGET_VARIABLE].name);
}

bool inputs_measure(struct inputs *inputs, struct formula *formula, struct rows *rows)
{
    size_t count = (size_t)inputs_expected(&rows->variables);
    struct measuring measuring = {.inputs = inputs};

    *inputs = (struct inputs){.settings = rows->settings, .formula = formula};
    ALLOCATE(inputs->at, count + 1);
    for (size_t v = 0; v < rows->variables.list.count; v++)
        add_inputs(inputs, rows, v);
    inputs->at[count] = (struct input){.variable = TARGET_VARIABLE, .level = -1};
    formula->target = memory_string(rows->variables.list.at[TARGET_VARIABLE].name);
    formula->target_dates = rows->variables.list.at[TARGET_VARIABLE].dates;

    ALLOCATE(measuring.extents, count + 1);
    for (size_t i = 0; i <= count; i++)
        measuring.extents[i] = (struct extent){.least = {INFINITY, INFINITY, INFINITY},
                                               .most = {-INFINITY, -INFINITY, -INFINITY}};
    bool ok = rows_pass(rows, "measuring the columns", measure_page, &measuring);
    if (ok)
        rows_count_parts(rows, measuring.sizes);
    if ((ok = ok && check_sizes(rows) && check_target(rows, &measuring.extents[count])))
        standardise_all(inputs, measuring.extents);
    free(measuring.extents);
    return ok;
}
