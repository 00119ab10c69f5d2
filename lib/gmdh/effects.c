/*
 * Each source's effect on the target: the partial dependence of Friedman, which is the mean of the
 * formula over the rows if the source had one value in all of them. Beside it go the partial
 * residuals, which are that plus each row's own error, as quantiles over bins.
 */
#include "lib/base/sort.h"
#include "lib/gmdh/candidates.h"
#include "lib/gmdh/describe.h"

enum { MOST_EFFECTS = 24, MOST_BLOCKS = 16, CURVE_STEPS = 32, MOST_BINS = 24, LEAST_BIN_ROWS = 5 };

#define OUTER_SHARE 0.1 /* of a bin's rows, under `low` and over `high` */

enum { EFFECTS_INPUT, EFFECTS_UNIT, EFFECTS_VALUE };

struct effect {
    const struct final_model *model;
    uint32_t source;
    index_array places; /* of the solution's terms that read it */
    real_array weights; /* theirs, times the mean of their other factors */
    double level;       /* what the other terms and the intercept add, on average */
    double spread;      /* its standard deviation over the rows */
};

/* Up to MOST_BLOCKS of the sample's are used, so far apart. */
static size_t block_step(const struct sample *sample)
{
    return divide_up(sample_blocks(sample), MOST_BLOCKS);
}

static void compute(const struct effect *effect, const double *cells, size_t count, double *sums)
{
    const struct final_model *model = effect->model;
    double products[FACTOR_ROWS];

    for (size_t row = 0; row < count; row++)
        sums[row] = effect->level;
    for (size_t i = 0; i < effect->places.count; i++) {
        for (size_t row = 0; row < count; row++)
            products[row] = effect->weights.at[i];
        term_multiply_own(model->terms, model->solution->terms.at[effect->places.at[i]],
                          effect->source, cells, count, products);
        for (size_t row = 0; row < count; row++)
            sums[row] += products[row];
    }
}

static double mean_of_others(const struct effect *effect, size_t term)
{
    const struct sample *sample = effect->model->sample;
    double values[FACTOR_ROWS];
    double sum = 0;
    size_t rows = 0;

    for (size_t b = 0; b < sample_blocks(sample); b += block_step(sample)) {
        struct row_block block = sample_block(sample, b);
        term_other_values(effect->model->terms, term, effect->source, block, values);
        for (size_t row = 0; row < block.count; row++)
            sum += values[row];
        rows += block.count;
    }
    return sum / (double)rows;
}

/* `mean` is that of the whole formula, which the effect's mean is set to. */
static struct effect effect_of(const struct final_model *model, uint32_t source, double mean)
{
    const struct sample *sample = model->sample;
    const index_array *terms = &model->solution->terms;
    struct effect effect = {.model = model, .source = source};
    double sums[FACTOR_ROWS];
    double sum = 0, squares = 0, rows = 0;

    for (uint32_t i = 0; i < terms->count; i++) {
        if (!term_reads(model->terms, terms->at[i], source))
            continue;
        array_push(&effect.places, i);
        array_push(&effect.weights,
                   model->solution->weights[i].high * mean_of_others(&effect, terms->at[i]));
    }
    for (size_t b = 0; b < sample_blocks(sample); b += block_step(sample)) {
        size_t count = sample_block(sample, b).count;
        compute(&effect, page_cells(sample->page, source) + b * FACTOR_ROWS, count, sums);
        for (size_t row = 0; row < count; row++, rows++) {
            sum += sums[row];
            squares += sums[row] * sums[row];
        }
    }
    effect.level = mean - sum / rows;
    effect.spread = sqrt(fmax(squares / rows - sum / rows * (sum / rows), 0));
    return effect;
}

static double in_target_units(const struct effect *effect, double standard)
{
    const struct inputs *inputs = effect->model->terms->inputs;
    const struct formula_input *linked = &inputs->formula->inputs.at[inputs_linked_target(inputs)];
    double sum = standard * linked->scale + linked->centre;

    return inputs->formula->link == LINK_LOG ? exp(sum) : sum;
}

/* A point of the curve, with the partial residuals of its bin, if it has one. */
static void add_point(struct table *table, const struct effect *effect, double cell,
                      real_array *residuals)
{
    const struct formula_source *source =
        &effect->model->terms->inputs->formula->sources.at[effect->source];
    size_t rows = residuals->count;
    size_t outer = (size_t)(OUTER_SHARE * (double)rows + 1);
    bool is_text = source->kind == FEATURE_CATEGORY;
    bool shown = rows >= LEAST_BIN_ROWS;
    byte_array name = {0};
    double curve, mean = 0;

    compute(effect, &cell, 1, &curve);
    reals_sort(residuals->at, rows);
    for (size_t i = 0; i < rows; i++)
        mean += residuals->at[i] / (double)rows;
    formula_name_source(source, &name);
    column_add_text(batch_column(&table->records, EFFECTS_INPUT),
                    (struct text){name.at, name.count});
    column_add_text(batch_column(&table->records, EFFECTS_UNIT),
                    text_of(unit_names[source->dates.unit]));
    if (is_text)
        column_add_text(batch_column(&table->records, EFFECTS_VALUE),
                        dictionary_text(&source->values, (size_t)cell));
    else
        column_add_missing(batch_column(&table->records, EFFECTS_VALUE));
    table_add_numbers(
        table, (double[]){is_text ? NAN : cell, in_target_units(effect, curve), (double)rows,
                          shown ? in_target_units(effect, mean) : NAN,
                          shown ? in_target_units(effect, residuals->at[outer]) : NAN,
                          shown ? in_target_units(effect, residuals->at[rows - 1 - outer]) : NAN});
    array_free(&name);
}

/* The curve is straight between knots and jumps at steps, so it gets points at both. */
static void add_curve(struct table *table, const struct effect *effect)
{
    const struct terms *terms = effect->model->terms;
    struct limits range = terms->inputs->formula->sources.at[effect->source].range;
    bool whole = false;
    real_array cells = {0};

    for (size_t i = 0; i < effect->places.count; i++) {
        size_t term = effect->model->solution->terms.at[effect->places.at[i]];
        for (size_t f = 0; f < term_degree(terms, term); f++) {
            const struct formula_input *input = term_input(terms, term, f);
            if (input->source != effect->source)
                continue;
            whole |= input->shape == SHAPE_GROUP;
            if (shape_is_bend(input->shape) || shape_is_step(input->shape))
                array_push(&cells, limits_apply(range, input->knot));
            if (shape_is_step(input->shape))
                array_push(&cells, limits_apply(range, nextafter(input->knot, INFINITY)));
        }
    }
    cells.count = whole ? 0 : cells.count;
    for (size_t i = 0; i <= CURVE_STEPS; i++) {
        double cell = range.low + (range.high - range.low) / CURVE_STEPS * (double)i;
        array_push(&cells, limits_apply(range, whole ? round(cell) : cell));
    }
    reals_sort(cells.at, cells.count);
    for (size_t i = 0; i < cells.count; i++)
        if (!i || cells.at[i] > cells.at[i - 1])
            add_point(table, effect, cells.at[i], &(real_array){0});
    array_free(&cells);
}

/* The used rows in which the source is present, in its order, and their partial residuals. */
static candidate_array order_rows(const struct effect *effect, double *partial)
{
    const struct sample *sample = effect->model->sample;
    const double *cells = page_cells(sample->page, effect->source);
    candidate_array order = {0};

    for (size_t b = 0; b < sample_blocks(sample); b += block_step(sample)) {
        uint32_t first = (uint32_t)(b * FACTOR_ROWS);
        size_t count = sample_block(sample, b).count;
        compute(effect, cells + first, count, partial + first);
        for (uint32_t row = first; row < first + count; row++) {
            partial[row] += effect->model->residuals[row];
            if (!isnan(cells[row]))
                array_push(&order, candidate_of(cells[row] + 0.0, 0, row));
        }
    }
    candidates_select(order.at, order.count, order.count, true);
    return order;
}

/* A bin of numbers stands at its middle one, and never parts equal ones. A value has its own. */
static void add_bins(struct table *table, const struct effect *effect, bool is_text)
{
    double *partial = memory_zeroed(effect->model->sample->count, sizeof *partial);
    candidate_array order = order_rows(effect, partial);
    size_t least = is_text ? 1 : MAX(order.count / MOST_BINS, LEAST_BIN_ROWS);
    real_array residuals = {0};

    for (size_t i = 0; i < order.count; i++) {
        size_t left = order.count - 1 - i;
        array_push(&residuals, partial[candidate_term(order.at[i])]);
        if (left && (residuals.count < least || left < MIN(least, LEAST_BIN_ROWS) ||
                     candidate_error(order.at[i]) == candidate_error(order.at[i + 1])))
            continue;
        add_point(table, effect, candidate_error(order.at[i - residuals.count / 2]), &residuals);
        residuals.count = 0;
    }
    array_free(&residuals);
    array_free(&order);
    free(partial);
}

static double mean_fitted(const struct final_model *model)
{
    const struct sample *sample = model->sample;
    double linked[FACTOR_ROWS];
    double sum = 0;

    for (size_t b = 0; b < sample_blocks(sample); b++) {
        struct row_block block = sample_block(sample, b);
        term_values(model->terms, terms_count(model->terms), block, linked);
        for (size_t row = 0; row < block.count; row++)
            sum += linked[row] - model->residuals[b * FACTOR_ROWS + row];
    }
    return sum / (double)sample->count;
}

struct table *table_of_effects(const struct final_model *model)
{
    static const struct column_spec headings[] = {{"input", TYPE_STRING},   {"unit", TYPE_STRING},
                                                  {"value", TYPE_STRING},   {"at", TYPE_FLOAT},
                                                  {"effect", TYPE_FLOAT},   {"rows", TYPE_INT},
                                                  {"observed", TYPE_FLOAT}, {"low", TYPE_FLOAT},
                                                  {"high", TYPE_FLOAT},     {0}};
    struct table *table = table_create_report("effects", headings);
    size_t count = model->sources.count;
    struct effect *effects = memory_zeroed(count, sizeof *effects);
    candidate *order = memory_zeroed(count, sizeof *order);
    double mean = mean_fitted(model);

    for (uint32_t i = 0; i < count; i++) {
        effects[i] = effect_of(model, model->sources.at[i], mean);
        order[i] = candidate_of(-effects[i].spread, 0, i);
    }
    candidates_select(order, count, count, true);
    for (size_t i = 0; i < count; i++) {
        struct effect *effect = &effects[candidate_term(order[i])];
        bool is_text =
            model->terms->inputs->formula->sources.at[effect->source].kind == FEATURE_CATEGORY;
        if (i < MOST_EFFECTS && !is_text)
            add_curve(table, effect);
        if (i < MOST_EFFECTS)
            add_bins(table, effect, is_text);
        array_free(&effect->places);
        array_free(&effect->weights);
    }
    free(effects);
    free(order);
    return table;
}
