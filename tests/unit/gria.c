/* The recurrent search against a plain one, which fits every candidate to the rows. */
#include "lib/base/random.h"
#include "lib/base/simd.h"
#include "lib/gmdh/search.h"
#include "tests/unit/check.h"

enum { ROWS = 200, COLUMNS = 14, FREEDOM = 9, ITERATIONS = 5 };

/* Centred on the training rows, and followed by the target. */
static double data[COLUMNS + 1][ROWS];
static double *const target = data[COLUMNS];

struct plain {
    double predicted[ROWS];
    unsigned terms; /* as bits */
    size_t last;
    double error;
};

static enum part part_of(size_t row)
{
    return row % 5 < 3 ? TRAINING : row % 5 == 3 ? VALIDATION : HOLDOUT;
}

static double dot(const double *a, const double *b, enum part part)
{
    double sum = 0;

    for (size_t row = 0; row < ROWS; row++)
        sum += part_of(row) == part ? a[row] * b[row] : 0;
    return sum;
}

static double error_in(const struct plain *model, enum part part)
{
    return dot(target, target, part) - 2 * dot(model->predicted, target, part) +
           dot(model->predicted, model->predicted, part);
}

static struct table *make_table(void)
{
    struct random random = random_start(1, 0);
    struct table *table = table_create("table");

    for (size_t c = 0; c <= COLUMNS; c++)
        schema_add(&table->schema, (char[]){(char)('a' + c), 0}, TYPE_FLOAT, ROLE_DATA);
    batch_reset(&table->records, &table->schema);
    for (size_t row = 0; row < ROWS; row++) {
        double values[COLUMNS + 1];
        for (size_t c = 0; c <= COLUMNS; c++)
            values[c] = 5 + random_normal(&random) + (c ? 0.7 * values[c - 1] : 0);
        values[COLUMNS] += 2 * values[2] - values[3] + 0.5 * values[8];
        table_add_numbers(table, values);
        for (size_t c = 0; c <= COLUMNS; c++)
            data[c][row] = values[c];
    }
    for (size_t c = 0; c <= COLUMNS; c++) {
        double sum = 0;
        for (size_t row = 0; row < ROWS; row++)
            sum += part_of(row) == TRAINING ? data[c][row] : 0;
        for (size_t row = 0; row < ROWS; row++)
            data[c][row] -= sum / (0.6 * ROWS);
    }
    return table;
}

/* Least squares by Gram and Schmidt: on the model's terms, or on `parent` and its last term. */
static void fit_plainly(struct plain *model, const double *parent)
{
    double basis[COLUMNS][ROWS];
    size_t count = 0;

    if (parent && dot(parent, parent, TRAINING) > 0)
        memcpy(basis[count++], parent, sizeof *basis);
    for (size_t c = 0; c < COLUMNS; c++)
        if (parent ? c == model->last : model->terms >> c & 1)
            memcpy(basis[count++], data[c], sizeof *basis);
    for (size_t i = 0; i < count; i++) {
        double square = dot(basis[i], basis[i], TRAINING);
        double weight = dot(basis[i], target, TRAINING) / square;
        for (size_t row = 0; row < ROWS; row++)
            model->predicted[row] += weight * basis[i][row];
        for (size_t k = i + 1; k < count; k++) {
            weight = dot(basis[i], basis[k], TRAINING) / square;
            for (size_t row = 0; row < ROWS; row++)
                basis[k][row] -= weight * basis[i][row];
        }
    }
    model->error = error_in(model, VALIDATION);
}

static int compare_errors(const void *a, const void *b)
{
    double difference = ((const struct plain *)a)->error - ((const struct plain *)b)->error;

    return (difference > 0) - (difference < 0);
}

static size_t iterate_plainly(struct plain *kept, size_t count, bool refit, bool merge)
{
    static struct plain offspring[FREEDOM * COLUMNS];
    size_t born = 0;

    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < COLUMNS; c++) {
            bool skipped = refit ? kept[i].terms >> c & 1 : c == kept[i].last;
            for (size_t k = 0; merge && k < born; k++)
                skipped |= offspring[k].terms == (kept[i].terms | 1U << c);
            if (skipped)
                continue;
            offspring[born] = (struct plain){.terms = kept[i].terms | 1U << c, .last = c};
            fit_plainly(&offspring[born++], refit ? NULL : kept[i].predicted);
        }
    }
    qsort(offspring, born, sizeof *offspring, compare_errors);
    memcpy(kept, offspring, FREEDOM * sizeof *kept);
    return FREEDOM;
}

static void compare(const struct search_history *history, size_t model, const struct plain *plain)
{
    double total = dot(target, target, TRAINING);
    index_array terms = {0};
    real_array weights = {0};
    struct plain summed = {0};

    for (enum part part = 0; part < PARTS; part++)
        CHECK(fabs(history->errors[part][model].squares * total / error_in(plain, part) - 1) <
              1e-9);
    history_model_terms(history, model, &terms, &weights);
    for (size_t i = 0; i < terms.count; i++) {
        const double *column = data[terms.at[i]];
        double weight = weights.at[i] * sqrt(total / dot(column, column, TRAINING));
        for (size_t row = 0; row < ROWS; row++)
            summed.predicted[row] += weight * column[row];
    }
    for (size_t row = 0; row < ROWS; row++)
        CHECK(fabs(summed.predicted[row] - plain->predicted[row]) < 1e-9);
    array_free(&terms);
    array_free(&weights);
}

/* The shortlist leaves out most models, but none of the best. */
static void check_shortlist(const struct search_history *history, const struct equations *equations)
{
    enum { WANTED = 4 };
    index_array listed = {0}, of_listed = {0}, of_all = {0};

    models_shortlist(history, equations, WANTED, &listed);
    models_rank(history, &listed, COLUMNS, WANTED, &of_listed);
    models_rank(history, NULL, COLUMNS, WANTED, &of_all);
    CHECK(listed.count < 2 * WANTED && of_listed.count == WANTED && of_all.count == WANTED);
    CHECK(memcmp(of_listed.at, of_all.at, WANTED * sizeof *of_all.at) == 0);
    array_free(&listed);
    array_free(&of_listed);
    array_free(&of_all);
}

/* The first `forced` columns are in every model. */
static void check_search(struct equations *equations, const struct terms *terms, struct rows *rows,
                         enum step_kind step, size_t forced)
{
    struct fit_settings settings = {.freedom = FREEDOM, .iterations = ITERATIONS, .step = step};
    struct plain kept[FREEDOM] = {{.terms = (1U << forced) - 1, .last = COLUMNS}};
    struct search_history history = {0};
    size_t count = 1;
    size_t model = 0;

    search_run(&history, equations, forced, &settings);
    CHECK(model_errors_measure(&history, (1U << PARTS) - 1, NULL, equations, terms, rows));
    CHECK(history.models.count == 1 + FREEDOM * ITERATIONS);
    fit_plainly(kept, NULL);
    for (size_t iteration = 0; iteration <= ITERATIONS; iteration++) {
        for (size_t i = 0; i < count; i++)
            compare(&history, model++, &kept[i]);
        count = iterate_plainly(kept, count, step == STEP_REFIT,
                                step == STEP_REFIT || (iteration == 1 && !forced));
    }
    if (step == STEP_RELAX)
        check_shortlist(&history, equations);
    history_free(&history);
}

int main(void)
{
    struct fit_settings settings = {.split.shares = {3, 1, 1}, .degree = 1};
    struct table *table = make_table();
    struct reader *input = reader_of_table(table);
    struct formula formula = {0};
    struct inputs inputs;
    struct terms terms = {.inputs = &inputs};
    struct rows rows;

    CHECK(rows_open(&rows, input, &(string_array){0}, &settings) && rows_load(&rows, input));
    CHECK(inputs_measure(&inputs, &formula, &rows));
    terms_add_all(&terms, 1, true);
    for (enum simd level = SIMD_SCALAR; level < SIMD_LEVELS; level++) {
        struct equations equations;
        simd_limit(level);
        CHECK(equations_form(&equations, &terms, &rows));
        check_search(&equations, &terms, &rows, STEP_RELAX, 0);
        check_search(&equations, &terms, &rows, STEP_RELAX, 2);
        check_search(&equations, &terms, &rows, STEP_REFIT, 0);
        check_search(&equations, &terms, &rows, STEP_REFIT, 3);
        equations_free(&equations);
    }
    terms_free(&terms);
    inputs_free(&inputs);
    formula_free(&formula);
    rows_free(&rows);
    reader_close(input);
    table_release(table);
}
