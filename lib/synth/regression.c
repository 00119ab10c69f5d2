#include "lib/kinds/formula/formula.h"
#include "lib/synth/generator.h"

#define INTERCEPT 6.29447
#define MOST_NOISE 1e100

enum { STEPS = 1000000 };

static const double paper_coefficients[] = {9.37736,  8.26752, -8.04919, 8.11584,  -7.46026,
                                            -7.29046, 6.70017, -5.57932, -3.83666, 2.64719};

struct regression_data {
    struct generator base;
    real_array coefficients;
};

/* Like the paper's: five decimals, either sign, and a size from 2 to 10. */
static double draw_coefficient(struct random *random)
{
    double size = (double)(200000 + random_below(random, 800000)) / 100000;

    return random_below(random, 2) ? size : -size;
}

static void plant_formula(struct regression_data *data)
{
    struct head *head = &data->base.base.head;
    struct table *planted = table_create_report("planted", formula_columns);
    struct column *terms = batch_column(&planted->records, FORMULA_TERM);
    struct random random = random_start(data->base.options.seed, 0);

    column_add_text(terms, text_of("1"));
    table_add_numbers(planted, &(double){INTERCEPT});
    for (size_t c = 0; c < data->base.options.count; c++) {
        double coefficient =
            c < COUNT_OF(paper_coefficients) ? paper_coefficients[c] : draw_coefficient(&random);
        array_push(&data->coefficients, coefficient);
        column_add_text(terms, text_of(head->schema.at[c]->name));
        table_add_numbers(planted, &coefficient);
    }
    side_data_put(&head->side_data, planted);
}

static double *add_reals(struct batch *batch, size_t column, size_t count)
{
    batch_column(batch, column)->count += count;
    return array_extend(&batch_column(batch, column)->reals, count);
}

static void make_rows(const struct generator *base, size_t first, size_t end, struct batch *batch)
{
    const struct regression_data *data = (const struct regression_data *)base;
    const struct synth_options *options = &base->options;
    size_t count = end - first;
    struct random *randoms = memory_zeroed(count, sizeof *randoms);
    double *y = add_reals(batch, options->cols, count);

    for (size_t row = 0; row < count; row++) {
        randoms[row] = random_start(options->seed, first + row + 1);
        y[row] = INTERCEPT + options->noise * random_normal(&randoms[row]);
    }
    for (size_t c = 0; c < options->cols; c++) {
        double *x = add_reals(batch, c, count);
        for (size_t row = 0; row < count; row++)
            x[row] = (double)(int)random_below(&randoms[row], STEPS) / STEPS;
        for (size_t row = 0; c < options->count && row < count; row++)
            y[row] += data->coefficients.at[c] * x[row];
    }
    free(randoms);
}

static void close_data(struct reader *base)
{
    array_free(&((struct regression_data *)base)->coefficients);
}

static bool check_options(const struct synth_options *options)
{
    if (options->count > options->cols)
        return fail_usage("%zu true variables do not fit in %zu column%s; lower --count",
                          options->count, options->cols, PLURAL(options->cols));
    return options->noise <= MOST_NOISE || fail_usage("--noise is at most %g here", MOST_NOISE);
}

struct reader *synth_regression(const struct synth_options *options)
{
    if (!check_options(options))
        return NULL;
    struct regression_data *data =
        generator_create_table(sizeof *data, options, make_rows, close_data);
    struct head *head = &data->base.base.head;

    schema_add(&head->schema, "y", TYPE_FLOAT, ROLE_DATA);
    plant_formula(data);
    return &data->base.base;
}
