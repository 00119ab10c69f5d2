#include "lib/synth/regression_data.h"

#include "lib/base/random.h"
#include "lib/kinds/formula/formula.h"
#include "lib/synth/labels.h"

#define INTERCEPT 6.29447
#define MOST_NOISE 1e100

enum { STEPS = 1000000 };

static const double paper_coefficients[] = {9.37736,  8.26752, -8.04919, 8.11584,  -7.46026,
                                            -7.29046, 6.70017, -5.57932, -3.83666, 2.64719};

struct regression_data {
    struct reader base;
    struct regression_data_options options;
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
    struct head *head = &data->base.head;
    struct table *planted = table_create_report("planted", formula_headings);
    struct column *terms = batch_column(&planted->records, FORMULA_TERM);
    struct random random = random_start(data->options.seed, 0);

    column_add_text(terms, text_of("1"));
    table_add_numbers(planted, &(double){INTERCEPT});
    for (size_t c = 0; c < data->options.relevant; c++) {
        double coefficient =
            c < COUNT_OF(paper_coefficients) ? paper_coefficients[c] : draw_coefficient(&random);
        array_push(&data->coefficients, coefficient);
        column_add_text(terms, text_of(head->schema.at[c]->name));
        table_add_numbers(planted, &coefficient);
    }
    side_data_put(&head->side_data, planted);
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    const struct regression_data_options *options = &((struct regression_data *)base)->options;
    size_t most = divide_up(BATCH_WEIGHT, sizeof(double) * (options->cols + 2));

    reader_promise(base, pending, MIN(options->rows - base->records, most));
    return true;
}

static double *add_reals(struct batch *batch, size_t column, size_t count)
{
    batch_column(batch, column)->count += count;
    return array_extend(&batch_column(batch, column)->reals, count);
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    const struct regression_data *data = (const struct regression_data *)base;
    const struct regression_data_options *options = &data->options;
    size_t count = pending_batch_promised(pending);
    size_t first = pending->position + 1;
    struct random *randoms = memory_zeroed(count, sizeof *randoms);
    double *y = add_reals(&pending->batch, options->cols, count);

    for (size_t row = 0; row < count; row++) {
        randoms[row] = random_start(options->seed, first + row);
        y[row] = INTERCEPT + options->noise * random_normal(&randoms[row]);
    }
    for (size_t c = 0; c < options->cols; c++) {
        double *x = add_reals(&pending->batch, c, count);
        for (size_t row = 0; row < count; row++)
            x[row] = (double)(int)random_below(&randoms[row], STEPS) / STEPS;
        for (size_t row = 0; c < options->relevant && row < count; row++)
            y[row] += data->coefficients.at[c] * x[row];
    }
    batch_end_records(&pending->batch, count, first);
    free(randoms);
    return true;
}

static void close_data(struct reader *base)
{
    array_free(&((struct regression_data *)base)->coefficients);
}

static bool check_options(const struct regression_data_options *options)
{
    if (options->relevant > options->cols)
        return fail_usage("%zu true variables do not fit in %zu column%s; lower --count",
                          options->relevant, options->cols, PLURAL(options->cols));
    return options->noise <= MOST_NOISE || fail_usage("--noise is at most %g here", MOST_NOISE);
}

struct reader *synth_regression(const struct regression_data_options *options)
{
    if (!check_options(options))
        return NULL;
    struct regression_data *data = memory_zeroed(1, sizeof *data);

    data->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_data};
    data->options = *options;
    head_init(&data->base.head, "table", NULL);
    add_numbered_floats(&data->base.head.schema, "x", options->cols);
    schema_add(&data->base.head.schema, "y", TYPE_FLOAT, ROLE_DATA);
    plant_formula(data);
    return &data->base;
}
