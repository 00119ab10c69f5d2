/* The side tables that tell how good a regression is. */
#include "lib/gmdh/solution.h"

// clang-format off
#define ERROR_HEADINGS \
    {"train_rmse", TYPE_FLOAT}, {"validation_rmse", TYPE_FLOAT}, {"holdout_rmse", TYPE_FLOAT}, \
    {"train_mae", TYPE_FLOAT}, {"validation_mae", TYPE_FLOAT}, {"holdout_mae", TYPE_FLOAT}
// clang-format on

/* A part with no rows has missing errors, and one that overflowed has infinite ones. */
static double mean_error(double sum, size_t rows)
{
    return !rows ? NAN : isnan(sum) ? INFINITY : sum / (double)rows;
}

/* Writes the values of ERROR_HEADINGS, in the target's own units, and gives their end. */
static double *put_errors(double *values, const struct error_sums errors[PARTS], double unit,
                          const struct inputs *inputs, const struct rows *rows)
{
    double scale = inputs_scale(inputs, TARGET_INPUT);

    for (size_t part = 0; part < PARTS; part++) {
        values[part] = sqrt(mean_error(errors[part].squares, rows->sizes[part])) / unit * scale;
        values[PARTS + part] = mean_error(errors[part].sizes, rows->sizes[part]) / unit * scale;
    }
    return values + 2 * PARTS;
}

/* The share of the target's variance that the model explains; missing if there is none. */
static double explained(const struct part_errors *errors, size_t rows)
{
    double total = errors->target_squares - errors->target_sum * errors->target_sum / (double)rows;

    return total > ERROR_FLOOR * errors->target_squares ? 1 - errors->sums.squares / total : NAN;
}

struct table *table_of_summary(const struct solution *solution,
                               const struct search_history *history, size_t candidates,
                               const struct inputs *inputs, const struct rows *rows)
{
    static const struct column_spec headings[] = {{"terms", TYPE_INT},
                                                  ERROR_HEADINGS,
                                                  {"holdout_max_error", TYPE_FLOAT},
                                                  {"train_rows", TYPE_INT},
                                                  {"validation_rows", TYPE_INT},
                                                  {"holdout_rows", TYPE_INT},
                                                  {"unused_rows", TYPE_INT},
                                                  {"candidates", TYPE_INT},
                                                  {"iterations", TYPE_INT},
                                                  {"holdout_r2", TYPE_FLOAT},
                                                  {"link", TYPE_STRING},
                                                  {0}};
    struct table *summary = table_create_report("summary", headings);
    double values[COUNT_OF(headings)] = {(double)solution->terms.count};
    const struct part_errors *errors = solution->errors;
    struct error_sums sums[PARTS] = {errors[TRAINING].sums, errors[VALIDATION].sums,
                                     errors[HOLDOUT].sums};
    double *value = put_errors(values + 1, sums, 1, inputs, rows);
    size_t unused = rows->count;

    *value++ = mean_error(errors[HOLDOUT].largest, MIN(rows->sizes[HOLDOUT], 1)) *
               inputs_scale(inputs, TARGET_INPUT);
    for (size_t part = 0; part < PARTS; part++) {
        *value++ = (double)rows->sizes[part];
        unused -= rows->sizes[part];
    }
    *value++ = (double)unused;
    *value++ = (double)candidates;
    *value++ = history->models.count ? history->models.at[history->models.count - 1].iteration : 0;
    *value = explained(&errors[HOLDOUT], rows->sizes[HOLDOUT]);
    column_add_text(batch_column(&summary->records, summary->schema.count - 1),
                    text_of(link_names[inputs->formula->link]));
    table_add_numbers(summary, values);
    return summary;
}

struct table *table_of_models(const struct search_history *history, const uint32_t *ranking,
                              size_t count, const struct equations *equations,
                              const struct terms *terms, const struct rows *rows)
{
    static const struct column_spec headings[] = {{"rank", TYPE_INT},    {"iteration", TYPE_INT},
                                                  {"terms", TYPE_INT},   ERROR_HEADINGS,
                                                  {"uses", TYPE_STRING}, {0}};
    struct table *models = table_create_report("models", headings);
    index_array used = {0};
    real_array weights = {0};
    byte_array names = {0};

    for (size_t rank = 0; rank < count; rank++) {
        size_t model = ranking[rank];
        struct error_sums errors[PARTS];
        history_model_terms(history, model, &used, &weights);
        double values[COUNT_OF(headings)] = {(double)rank + 1, history->models.at[model].iteration,
                                             (double)used.count};
        for (size_t part = 0; part < PARTS; part++)
            errors[part] = history->errors[part][model];
        put_errors(values + 3, errors, equations->units[equations->count], terms->inputs, rows);
        names.count = 0;
        for (size_t i = 0; i < used.count; i++) {
            bytes_put_string(&names, i ? " + " : "");
            term_name(terms, used.at[i], &names);
        }
        column_add_text(batch_column(&models->records, models->schema.count - 1),
                        (struct text){names.at, names.count});
        table_add_numbers(models, values);
    }
    array_free(&used);
    array_free(&weights);
    array_free(&names);
    return models;
}
