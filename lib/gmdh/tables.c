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
                          const struct terms *terms, const struct rows *rows)
{
    double scale = 1 / inputs_target(terms->inputs)->inverse_scale;

    for (size_t part = 0; part < PARTS; part++) {
        values[part] = sqrt(mean_error(errors[part].squares, rows->sizes[part])) / unit * scale;
        values[PARTS + part] = mean_error(errors[part].sizes, rows->sizes[part]) / unit * scale;
    }
    return values + 2 * PARTS;
}

struct table *table_of_summary(const struct solution *solution,
                               const struct search_history *history, const struct terms *terms,
                               const struct rows *rows)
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
                                                  {0}};
    struct table *summary = table_create_report("summary", headings);
    double values[COUNT_OF(headings)] = {(double)solution->terms.count};
    double *value = put_errors(values + 1, solution->errors, 1, terms, rows);
    size_t unused = rows->count;

    *value++ = mean_error(solution->largest_errors[HOLDOUT], MIN(rows->sizes[HOLDOUT], 1)) /
               inputs_target(terms->inputs)->inverse_scale;
    for (size_t part = 0; part < PARTS; part++) {
        *value++ = (double)rows->sizes[part];
        unused -= rows->sizes[part];
    }
    *value++ = (double)unused;
    *value++ = (double)terms_count(terms);
    *value = history->models.count ? history->models.at[history->models.count - 1].iteration : 0;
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
        put_errors(values + 3, errors, equations->units[equations->count], terms, rows);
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
