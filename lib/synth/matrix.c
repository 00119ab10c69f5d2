#include "lib/features/matrix.h"
#include "lib/base/sort.h"
#include "lib/kinds/biclusters/biclusters.h"
#include "lib/synth/generator.h"

/* Each purpose has its own random sequences. */
enum purpose { FOR_ROW, FOR_PLANTING, FOR_EFFECT, FOR_DRAWING, PURPOSES };

/* How far a planted cell stands above its row's level, in log2 units. */
#define PLANTED_SHIFT 4.0

struct matrix_data {
    struct generator base;
    struct table *planted;
    uint32_t *owners; /* for each row, its planted bicluster from 1, or 0 */
};

static struct random sequence(const struct synth_options *options, enum purpose purpose,
                              size_t number)
{
    return random_start(options->seed, number * PURPOSES + purpose);
}

/* As on a microarray, genes differ in level, and a few vary far more than the rest. */
static void make_row(const struct matrix_data *data, size_t row, double *cells)
{
    const struct synth_options *options = &data->base.options;
    struct random random = sequence(options, FOR_ROW, row);
    size_t owner = data->owners ? data->owners[row] : 0;
    double level = 7 + 2 * random_normal(&random);
    double spread = owner ? 0.3 : 0.35 * exp(0.5 * random_normal(&random));

    for (size_t j = 0; j < options->cols; j++) {
        cells[j] = level + spread * random_normal(&random);
        if (options->missing > 0 && random_uniform(&random) < options->missing)
            cells[j] = NAN;
    }
    if (owner) {
        const uint32_t *cols =
            column_indices(batch_column(&data->planted->records, BICLUSTER_COLS), owner - 1);
        struct random effects = sequence(options, FOR_EFFECT, owner);
        for (size_t k = 0; k < options->width; k++)
            cells[cols[k]] = level + PLANTED_SHIFT + random_uniform(&effects) +
                             options->noise * random_normal(&random);
    }
    for (size_t j = 0; j < options->cols; j++)
        cells[j] = round((options->linear ? exp2(cells[j]) : cells[j]) * 1000) / 1000 + 0.0;
}

/* Draws one side of a bicluster. */
static void add_members(struct column *column, struct random *random, size_t count, uint64_t *marks)
{
    random_subset(random, column->field->labels->records.count, count, marks,
                  array_extend(&column->indices, count));
}

/* Divides shuffled rows among the biclusters, so that no two share one. */
static void plant(struct matrix_data *data, uint64_t *marks)
{
    const struct synth_options *options = &data->base.options;
    struct random random = sequence(options, FOR_PLANTING, 0);
    struct batch *records = &data->planted->records;
    uint32_t *rows = memory_zeroed(options->rows, sizeof *rows);

    random_order(&random, rows, options->rows);
    ALLOCATE(data->owners, options->rows);
    for (size_t k = 0; k < options->count; k++) {
        uint32_t *own = rows + k * options->height;
        indices_sort(own, options->height);
        for (size_t i = 0; i < options->height; i++)
            data->owners[own[i]] = (uint32_t)k + 1;
        array_append(&batch_column(records, BICLUSTER_ROWS)->indices, own, options->height);
        add_members(batch_column(records, BICLUSTER_COLS), &random, options->width, marks);
        bicluster_add(records, k + 1, options->height, options->width);
    }
    batch_end_records(records, options->count, 1);
    free(rows);
}

static void make_rows(const struct generator *base, size_t first, size_t end, struct batch *batch)
{
    const struct matrix_data *data = (const struct matrix_data *)base;
    const struct table *genes = data->planted->schema.at[BICLUSTER_ROWS]->labels;
    double *cells = memory_zeroed(base->options.cols, sizeof *cells);

    for (size_t row = first; row < end; row++) {
        column_add_text(batch_column(batch, 0), column_text(batch_column(&genes->records, 0), row));
        make_row(data, row, cells);
        for (size_t j = 0; j < base->options.cols; j++)
            column_add_real(batch_column(batch, 1 + j), cells[j]);
    }
    free(cells);
}

static uint64_t *create_marks(const struct synth_options *options)
{
    return memory_zeroed(bits_words(MAX(options->rows, options->cols)), sizeof(uint64_t));
}

static void make_biclusters(const struct generator *base, size_t first, size_t end,
                            struct batch *batch)
{
    const struct synth_options *options = &base->options;
    uint64_t *marks = create_marks(options);

    for (size_t k = first; k < end; k++) {
        struct random random = sequence(options, FOR_DRAWING, k);
        add_members(batch_column(batch, BICLUSTER_ROWS), &random, options->height, marks);
        add_members(batch_column(batch, BICLUSTER_COLS), &random, options->width, marks);
        bicluster_add(batch, k + 1, options->height, options->width);
    }
    free(marks);
}

static void close_data(struct reader *base)
{
    struct matrix_data *data = (struct matrix_data *)base;

    table_release(data->planted);
    free(data->owners);
}

/* `bytes` are those of the cells that must be held. */
static bool check_sizes(const struct synth_options *options, double bytes)
{
    if (options->count && (options->height > options->rows || options->width > options->cols))
        return fail_usage(
            "a bicluster of %zu x %zu does not fit in %zu x %zu; lower --height or --width",
            options->height, options->width, options->rows, options->cols);
    return memory_check_fits(bytes + 40 * (double)options->rows,
                             "a matrix of these --rows and --cols");
}

struct reader *synth_matrix(const struct synth_options *options)
{
    if (options->count > options->rows / options->height) {
        error_set(
            ERROR_USAGE,
            "%zu biclusters of %zu rows each do not fit in %zu rows; lower --count or --height",
            options->count, options->height, options->rows);
        return NULL;
    }
    if (!check_sizes(options, 0))
        return NULL;
    struct matrix_data *data = generator_create(
        sizeof *data, (struct generator){
                          .base.close = close_data,
                          .options = *options,
                          .count = options->rows,
                          .batch_size = BATCH_WEIGHT / (8 * options->cols + 24) + 1,
                          .make = make_rows,
                      });
    struct table *genes = numbered_labels("genes", "g", options->rows);
    struct table *samples = numbered_labels("samples", "s", options->cols);
    struct head *head = &data->base.base.head;
    uint64_t *marks = create_marks(options);

    data->planted = table_create("planted");
    bicluster_schema_init(&data->planted->schema, genes, samples);
    batch_reset(&data->planted->records, &data->planted->schema);
    plant(data, marks);
    head_init(head, "table", NULL);
    tables_add(&head->side_data.tables, data->planted);
    schema_add(&head->schema, "name", TYPE_STRING, ROLE_IDENTIFIER);
    for (size_t j = 0; j < options->cols; j++) {
        char *name = text_copy(column_text(batch_column(&samples->records, 0), j));
        schema_add(&head->schema, name, TYPE_FLOAT, ROLE_DATA);
        free(name);
    }
    table_release(genes);
    table_release(samples);
    free(marks);
    return &data->base.base;
}

struct reader *synth_biclusters(const struct synth_options *options)
{
    if (!check_sizes(options, 8 * (double)options->rows * (double)options->cols))
        return NULL;
    struct matrix_data *data = generator_create(
        sizeof *data,
        (struct generator){
            .options = *options,
            .count = options->count,
            .batch_size = BATCH_WEIGHT / (48 + 4 * (options->height + options->width)) + 1,
            .make = make_biclusters,
        });
    struct table *genes = numbered_labels("genes", "g", options->rows);
    struct table *samples = numbered_labels("columns", "s", options->cols);
    struct table *matrix = matrix_create(samples, TYPE_DENSE);
    double *cells = array_extend(&matrix_values(matrix)->reals, options->rows * options->cols);

#pragma omp parallel for
    for (size_t row = 0; row < options->rows; row++)
        make_row(data, row, cells + row * options->cols);
    for (size_t row = 0; row < options->rows; row++)
        column_end_list(matrix_values(matrix), options->cols);
    column_copy(batch_column(&matrix->records, MATRIX_NAME), batch_column(&genes->records, 0), 0,
                options->rows);
    batch_end_records(&matrix->records, options->rows, 1);

    bicluster_head_init(&data->base.base.head, NULL, matrix, samples);
    table_release(matrix);
    table_release(genes);
    table_release(samples);
    return &data->base.base;
}
