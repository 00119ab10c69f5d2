#include "lib/gmdh/inputs.h"

#include "lib/base/name_list.h"
#include "lib/base/simd.h"
#include "lib/base/sort.h"
#include "lib/gmdh/measure.h"

/* Less spread than this share of the mean is rounding. */
#define LEAST_SPREAD 1e-13

#define LEAST_LOG_RATIO 3

struct listing {
    struct inputs *inputs;
    size_t sizes[PARTS]; /* as they are worked on */
    bool centred;
    struct name_list constant;
    struct name_list lost; /* constant, but for the holdout */
};

double inputs_expected(const struct variables *variables)
{
    double count = 0;

    for (size_t v = 0; v < variables->list.count; v++) {
        const struct variable *variable = &variables->list.at[v];
        size_t each = variable->category ? variable->levels.count : 1 + (variable->missing > 0);
        count += (double)(variable->lags * each);
    }
    return count;
}

static uint32_t add_input(struct inputs *inputs, struct formula_input input, const double *members,
                          struct input_facts facts)
{
    input.first_member = inputs->formula->members.count;
    if (members)
        array_append(&inputs->formula->members, members, input.members);
    array_push(&inputs->formula->inputs, input);
    array_push(&inputs->facts, facts);
    return (uint32_t)inputs->facts.count - 1;
}

static struct limits join_ranges(struct limits a, struct limits b)
{
    return (struct limits){fmin(a.low, b.low), fmax(a.high, b.high)};
}

static bool is_constant(const struct listing *listing, struct limits range, double mean)
{
    if (listing->centred)
        return range.high - range.low <= LEAST_SPREAD * fabs(mean);
    return range.low >= 0 && range.high <= 0;
}

/* The least power of two that brings the range within 1 of the centre. */
static double scale_of(struct limits range, double centre)
{
    int exponent;

    frexp(fmax(fmax(range.high - centre, centre - range.low), 0), &exponent);
    return ldexp(1, MAX(exponent, -1022));
}

static void note_constant(struct listing *listing, uint32_t input, bool holdout_differs)
{
    struct name_list *list = holdout_differs ? &listing->lost : &listing->constant;
    byte_array *out = listing->inputs->facts.at[input].constant ? name_list_next(list) : NULL;

    if (out)
        formula_name_term(listing->inputs->formula, &input, 1, out);
}

static bool holdout_differs(const struct source_measure *measure, struct limits fitted)
{
    struct limits holdout = measure->ranges[HOLDOUT];

    return fmax(holdout.high - fitted.high, fitted.low - holdout.low) >
           LEAST_SPREAD * fabs(measure->mean);
}

static uint32_t add_number(struct listing *listing, uint32_t source,
                           const struct source_measure *measure)
{
    struct limits training = measure->ranges[TRAINING];
    struct limits fitted = join_ranges(training, measure->ranges[VALIDATION]);
    struct input_facts facts = {.constant = is_constant(listing, fitted, measure->mean)};

    fitted = fitted.low <= fitted.high ? fitted : (struct limits){0, 0};
    listing->inputs->formula->sources.at[source].range = fitted;
    if (listing->inputs->settings->split.ordered && training.low <= training.high) {
        listing->inputs->sources[source].fall = training.low - fitted.low;
        listing->inputs->sources[source].rise = fitted.high - training.high;
    }
    facts.validation_only = !facts.constant && is_constant(listing, training, measure->mean);
    double centre =
        listing->centred ? limits_apply(measure->present ? training : fitted, measure->mean) : 0;
    return add_input(listing->inputs,
                     (struct formula_input){source, SHAPE_PLAIN, .centre = centre,
                                            .scale = scale_of(fitted, centre)},
                     NULL, facts);
}

static struct input_facts indicator_facts(const struct listing *listing, const size_t counts[PARTS])
{
    const size_t *sizes = listing->sizes;
    size_t fitted = counts[TRAINING] + counts[VALIDATION];
    bool constant = !fitted || (listing->centred && fitted == sizes[TRAINING] + sizes[VALIDATION]);
    bool flat = !counts[TRAINING] || (listing->centred && counts[TRAINING] == sizes[TRAINING]);

    return (struct input_facts){constant, .validation_only = flat && !constant};
}

static void list_number(struct listing *listing, uint32_t source,
                        const struct source_measure *measure)
{
    struct inputs *inputs = listing->inputs;
    const size_t *gaps = measure->counts[0];
    uint32_t input = add_number(listing, source, measure);

    note_constant(listing, input,
                  holdout_differs(measure, inputs->formula->sources.at[source].range));
    inputs->sources[source].gaps = gaps[TRAINING] + gaps[VALIDATION];
    inputs->sources[source].has_gaps = inputs->sources[source].gaps || gaps[HOLDOUT];
    if (inputs->sources[source].gaps)
        add_input(inputs, (struct formula_input){source, SHAPE_MISSING, .scale = 1}, NULL,
                  indicator_facts(listing, gaps));
}

/* A text column's baseline is the first of its values that the fitted rows have. */
static void list_levels(struct listing *listing, uint32_t source,
                        const struct source_measure *measure)
{
    struct inputs *inputs = listing->inputs;
    struct formula_source *named = &inputs->formula->sources.at[source];
    double rows = (double)(listing->sizes[TRAINING] + listing->sizes[VALIDATION]);

    named->fill = UNSEEN_VALUE;
    for (size_t level = 0; level < named->values.count; level++) {
        const size_t *counts = measure->counts[level];
        size_t fitted = counts[TRAINING] + counts[VALIDATION];
        struct input_facts facts = indicator_facts(listing, counts);
        facts.implied = listing->centred && !facts.constant && !inputs->sources[source].values;
        inputs->sources[source].values += fitted > 0;
        array_push(&named->shares, (double)fitted / rows);
        uint32_t input =
            add_input(inputs, (struct formula_input){source, SHAPE_GROUP, .members = 1, .scale = 1},
                      &(double){(double)level}, facts);
        if (fitted || counts[HOLDOUT])
            note_constant(listing, input, !fitted);
    }
}

bool source_suits_log(const struct formula_source *source)
{
    return source->kind != FEATURE_CATEGORY && !source->dates.unit && source->range.low > 0 &&
           source->range.high > LEAST_LOG_RATIO * source->range.low;
}

static bool list_target(struct listing *listing, const struct source_measure *measure)
{
    struct inputs *inputs = listing->inputs;
    const struct formula_source *target = &inputs->formula->sources.at[TARGET_SOURCE];
    struct formula_input logarithm = {TARGET_SOURCE, SHAPE_LOG, .scale = 1};

    add_number(listing, TARGET_SOURCE, measure);
    if (source_suits_log(target)) {
        logarithm.centre = log(limits_apply(target->range, measure->mean));
        logarithm.scale = scale_of((struct limits){log(target->range.low), log(target->range.high)},
                                   logarithm.centre);
    }
    add_input(inputs, logarithm, NULL, inputs->facts.at[TARGET_INPUT]);
    return inputs->settings->columns.target || target->range.low < target->range.high ||
           holdout_differs(measure, target->range) || fail_constant_target(target->column);
}

static void name_sources(struct formula *formula, const struct rows *rows)
{
    for (size_t s = 0; s < rows->sources.count; s++) {
        const struct variable *variable = &rows->variables.list.at[rows->sources.at[s].variable];
        enum feature_kind kind = variable->sparse ? FEATURE_SPARSE : FEATURE_NUMBER;
        array_push(&formula->sources,
                   (struct formula_source){
                       memory_string(variable->name), variable->category ? FEATURE_CATEGORY : kind,
                       rows->sources.at[s].lag, variable->place, variable->dates, .fill = NAN,
                       .range = NO_LIMITS, .limits = NO_LIMITS});
        dictionary_add_all(&formula->sources.at[s].values, &variable->levels);
    }
    formula->target = memory_string(formula->sources.at[TARGET_SOURCE].column);
    formula->target_dates = formula->sources.at[TARGET_SOURCE].dates;
    formula->limits = NO_LIMITS;
}

static bool list_inputs(struct inputs *inputs, const struct rows *rows,
                        const struct source_measure *measures)
{
    struct listing listing = {inputs, .centred = !rows->settings->no_intercept};

    for (enum part part = 0; part < PARTS; part++)
        listing.sizes[working_part(rows, part)] += rows->sizes[part];
    name_sources(inputs->formula, rows);
    ALLOCATE(inputs->sources, rows->sources.count);
    if (!list_target(&listing, &measures[TARGET_SOURCE]))
        return false;
    for (uint32_t s = FIRST_SOURCE; s < rows->sources.count; s++) {
        bool category = inputs->formula->sources.at[s].kind == FEATURE_CATEGORY;
        inputs->sources[s].first = (uint32_t)inputs->facts.count;
        (category ? list_levels : list_number)(&listing, s, &measures[s]);
    }
    inputs->listed = inputs->facts.count;
    listing.lost.advice = "holdout rows differ";
    name_list_warn(&listing.constant, "left out", "column", "as constant in the fitted rows");
    name_list_warn(&listing.lost, "left out", "column", "as constant in the fitted rows");
    return true;
}

static bool check_sizes(const struct rows *rows)
{
    const struct fit_settings *settings = rows->settings;
    const size_t *sizes = rows->sizes;

    if (settings->all_terms ? !sizes[TRAINING] : sizes[TRAINING] < 2 || !sizes[VALIDATION])
        return fail("too few rows: %zu for training and %zu for validation; %s", sizes[TRAINING],
                    sizes[VALIDATION],
                    settings->all_terms ? "a fit needs 1 for training"
                                        : "the search needs 2 and 1, or use --all-terms");
    if (!sizes[HOLDOUT] && settings->split.shares[HOLDOUT])
        warn("no row is left for the holdout part, so no error is independent");
    return true;
}

bool inputs_measure(struct inputs *inputs, struct formula *formula, struct rows *rows)
{
    struct source_measure *measures = sources_measure(rows);

    *inputs = (struct inputs){.settings = rows->settings, .formula = formula};
    if (!measures)
        return false;
    bool ok = check_sizes(rows) && list_inputs(inputs, rows, measures);
    source_measures_free(measures, rows->sources.count);
    return ok;
}

void inputs_free(struct inputs *inputs)
{
    free(inputs->sources);
    array_free(&inputs->facts);
    dictionary_free(&inputs->shapes);
}

static uint32_t find_shape(struct inputs *inputs, struct formula_input input, const double *members)
{
    double head[] = {input.source, input.shape, input.knot};
    byte_array key = {0};

    bytes_put(&key, head, sizeof head);
    for (size_t i = 0; members && i < input.members; i++)
        bytes_put(&key, &members[i], sizeof *members);
    size_t index =
        inputs->listed + dictionary_add(&inputs->shapes, (struct text){key.at, key.count});
    array_free(&key);
    if (index == inputs->facts.count)
        add_input(inputs, input, members, (struct input_facts){0});
    return (uint32_t)index;
}

uint32_t inputs_shape(struct inputs *inputs, size_t source, enum shape shape, double knot)
{
    uint32_t own = inputs->sources[source].first;

    if (shape == SHAPE_MISSING && inputs->sources[source].gaps)
        return own + 1;
    return find_shape(
        inputs,
        (struct formula_input){
            (uint32_t)source, shape, knot + 0.0,
            .centre = shape == SHAPE_PLAIN ? formula_counting(inputs->formula, own).origin : 0,
            .scale = shape_is_linear(shape) ? inputs_scale(inputs, own) : 1},
        NULL);
}

uint32_t inputs_group(struct inputs *inputs, size_t source, double *members, size_t count)
{
    if (count == 1 && inputs->formula->sources.at[source].kind == FEATURE_CATEGORY)
        return inputs->sources[source].first + (uint32_t)*members;
    reals_sort(members, count);
    return find_shape(
        inputs, (struct formula_input){(uint32_t)source, SHAPE_GROUP, .members = count, .scale = 1},
        members);
}

const double *inputs_cells(const struct inputs *inputs, size_t source, struct row_block block,
                           double *room)
{
    const real_array *shares = &inputs->formula->sources.at[source].shares;
    const double *cells = block_gather(block, page_cells(block.page, source), room);

    if (inputs->sources[source].values == shares->count || !block.page->parts[HOLDOUT].count)
        return cells;
    for (size_t row = 0; row < block.count; row++)
        room[row] = shares->at[(size_t)cells[row]] > 0 ? cells[row] : UNSEEN_VALUE;
    return room;
}

void inputs_multiply(const struct inputs *inputs, const uint32_t *factors, size_t degree,
                     struct row_block block, double *values)
{
    double room[FACTOR_ROWS];

    memcpy(values, block_of_ones, block.count * sizeof *values);
    for (size_t f = 0; f < degree; f++) {
        struct factor factor = formula_factor(inputs->formula, factors[f]);
        size_t source = inputs->formula->inputs.at[factors[f]].source;
        const double *cells;
        if (factor.shape == SHAPE_LOG && block.page->logs) {
            cells = block_gather(block, block.page->logs + block.page->offsets[source], room);
            factor = (struct factor){SHAPE_PLAIN, .low = -INFINITY, .high = INFINITY,
                                     .centre = factor.centre, .unit = factor.unit};
        } else {
            cells = inputs_cells(inputs, source, block, room);
        }
        SIMD_PICK(factor_multiply)(values, &factor, cells, block.count);
    }
}
