#include "lib/bicluster/scorer.h"

#include <stdatomic.h>

#include "kernels/msr.h"
#include "kernels/offload.h"
#include "lib/kinds/biclusters/biclusters.h"

/* About what a cell costs one core. */
#define SECONDS_PER_CELL 1e-9

/* What a batch takes from one step to the next. */
struct work {
    const struct batch *batch;
    double limit;
    bool seeded; /* each record has one seed for both of its sets */
    ARRAY(bool) valid;
    real_array scores;
    index_array kept;
};

struct scorer {
    struct scorer_options options;
    struct bicluster_sets sides;
    size_t column;
    const struct field *field;
    struct msr_matrix matrix;
    double *own_values;          /* if the table's could not serve as they are */
    const struct column *sparse; /* the values, if only one bicluster's are made dense at a time */
    const _Atomic double *cutoff;
    struct offload offload;
    struct work *work;
};

/* To mean 0 and standard deviation 1 over the cells present. A constant row becomes zeros. */
static void standardize(double *cells, size_t width)
{
    double first = NAN;
    double count = 0;
    double mean = 0;
    double squares = 0;

    for (size_t j = 0; j < width; j++) {
        first = isnan(first) ? cells[j] : first;
        cells[j] -= first;
        count += !isnan(cells[j]);
        mean += isnan(cells[j]) ? 0 : cells[j];
    }
    mean /= count;
    for (size_t j = 0; j < width; j++)
        squares += isnan(cells[j]) ? 0 : (cells[j] - mean) * (cells[j] - mean);
    double deviation = squares > 0 ? sqrt(squares / count) : 1;
    for (size_t j = 0; j < width; j++)
        cells[j] = (cells[j] - mean) / deviation;
}

static void copy_row(double *cells, const struct column *values, size_t row, size_t width)
{
    bool sparse = values->field->type == TYPE_SPARSE;

    for (size_t j = 0; column_is_missing(values, row) && j < width; j++)
        cells[j] = NAN;
    for (size_t k = 0; k < column_size(values, row); k++)
        cells[sparse ? column_indices(values, row)[k] : k] = column_entries(values, row)[k];
}

/* Modules are few, and the matrix of single cells that they come from may be vast. */
static bool load_matrix(struct scorer *scorer, const struct field *row_sets,
                        const struct field *col_sets, bool modules)
{
    const struct table *table = row_sets->labels;
    const struct table *labels = col_sets->labels;
    const struct column *values = NULL;
    size_t rows = table->records.count;
    size_t width = labels->records.count;

    for (size_t c = table->schema.count; c--;)
        if (type_is_vector(table->schema.at[c]->type) && table->schema.at[c]->labels == labels)
            values = batch_column(&table->records, c);
    if (!values)
        return fail("the biclusters come without their matrix's values; start from binarize");
    if (modules && values->field->type == TYPE_SPARSE &&
        scorer->options.device->choice != DEVICE_GPU) {
        scorer->sparse = values;
        return true;
    }
    if (values->reals.count < rows * width || scorer->options.normalize) {
        if (!memory_check_fits(8.0 * (double)rows * (double)width, "the matrix"))
            return false;
        ALLOCATE(scorer->own_values, rows * width);
        for (size_t row = 0; row < rows; row++) {
            copy_row(scorer->own_values + row * width, values, row, width);
            if (scorer->options.normalize)
                standardize(scorer->own_values + row * width, width);
        }
    }
    msr_matrix_init(&scorer->matrix, scorer->own_values ? scorer->own_values : values->reals.at,
                    rows, width);
    if (row_sets->seeding == SEED_ROWS && col_sets->seeding == SEED_COLS &&
        row_sets->seeds == col_sets->seeds)
        scorer->matrix.bits = row_sets->seeds->bits;
    scorer->offload.residents = msr_residents(&scorer->matrix);
    return true;
}

struct scorer *scorer_create(struct head *head, const struct scorer_options *options)
{
    struct scorer *scorer = memory_zeroed(1, sizeof *scorer);
    struct schema *schema = &head->schema;

    scorer->options = *options;
    scorer->offload.request = options->device;
    ALLOCATE(scorer->work, pipeline_slots());
    if (!bicluster_sets_find(&scorer->sides, schema, "scoring") ||
        !load_matrix(scorer, schema->at[scorer->sides.rows], schema->at[scorer->sides.cols],
                     modules_recognise(head)) ||
        !offload_begin(&scorer->offload)) {
        scorer_free(scorer);
        return NULL;
    }
    scorer->column = head_put_column(head, "msr", TYPE_FLOAT, ROLE_ANNOTATION);
    scorer->field = schema->at[scorer->column];
    head_set_rank(head, "msr", false);
    return scorer;
}

/* The two rows of a seed are a submatrix, and often rule a bicluster out before it is expanded. */
static bool seed_may_pass(const struct scorer *scorer, const struct column *rows,
                          const struct column *cols, size_t k, double limit)
{
    const struct msr_matrix *matrix = &scorer->matrix;
    size_t seed = (size_t)rows->integers.at[k];
    size_t a = seed / matrix->rows;
    size_t b = seed % matrix->rows;
    double residue = msr_pair_residue(
        matrix->values + a * matrix->cols, matrix->values + b * matrix->cols,
        bit_matrix_row(matrix->bits, a), bit_matrix_row(matrix->bits, b), matrix->bits->words);
    return !(residue > msr_bound(matrix, limit, column_size(rows, k), column_size(cols, k)));
}

static bool screen(void *context, struct batch *batch, size_t slot)
{
    struct scorer *scorer = context;
    struct work *work = &scorer->work[slot];
    struct column *rows = batch_column(batch, scorer->sides.rows);
    struct column *cols = batch_column(batch, scorer->sides.cols);
    double cutoff =
        scorer->cutoff ? atomic_load_explicit(scorer->cutoff, memory_order_relaxed) : INFINITY;

    work->limit = fmin(cutoff, scorer->options.delta);
    work->batch = batch;
    work->seeded =
        scorer->matrix.bits && batch->count && !rows->missing.count && !cols->missing.count &&
        memcmp(rows->integers.at, cols->integers.at, batch->count * sizeof(int64_t)) == 0;
    if (work->seeded && !scorer->matrix.incomplete && work->limit < INFINITY) {
        work->kept.count = 0;
        for (size_t k = 0; k < batch->count; k++)
            if (seed_may_pass(scorer, rows, cols, k, work->limit))
                array_push(&work->kept, (uint32_t)k);
        batch_keep(batch, work->kept.at, work->kept.count);
    }
    return work->seeded || (column_expand(rows) && column_expand(cols));
}

static struct msr_job job_of(const struct scorer *scorer, const struct batch *batch,
                             struct work *work)
{
    const struct column *rows = batch_column(batch, scorer->sides.rows);
    const struct column *cols = batch_column(batch, scorer->sides.cols);

    return (struct msr_job){
        .matrix = &scorer->matrix,
        .count = batch->count,
        .rows = {rows->starts.at, rows->indices.at},
        .cols = {cols->starts.at, cols->indices.at},
        .limit = work->limit,
        .scores = array_resize(&work->scores, batch->count),
    };
}

/* The GPU scores every bicluster in full, so it saves nothing where the CPU can give up early. */
static double estimate_saving(void *context, size_t slot)
{
    const struct scorer *scorer = context;
    const struct batch *batch = scorer->work[slot].batch;
    const struct column *rows = batch_column(batch, scorer->sides.rows);
    const struct column *cols = batch_column(batch, scorer->sides.cols);
    double cells = 0;

    if (scorer->sparse || scorer->cutoff || !isnan(scorer->options.delta))
        return 0;
    for (size_t k = 0; k < batch->count; k++)
        cells += (double)(column_size(rows, k) * column_size(cols, k));
    return cells * SECONDS_PER_CELL;
}

static bool submit(void *context, size_t slot, struct devices *devices, struct fence *fence)
{
    struct scorer *scorer = context;
    struct work *work = &scorer->work[slot];
    struct msr_job job = job_of(scorer, work->batch, work);

    if (work->seeded) {
        job.seeds = batch_column(work->batch, scorer->sides.rows)->integers.at;
        job.valid = array_resize(&work->valid, job.count);
    }
    return msr_score_gpu(devices, &job, fence);
}

/* bibit-gen writes its biclusters in the order of their seeds. */
static double share_done(void *context, size_t slot)
{
    const struct scorer *scorer = context;
    const struct work *work = &scorer->work[slot];
    const integer_array *seeds = &batch_column(work->batch, scorer->sides.rows)->integers;

    return work->seeded && seeds->count
               ? cover_share_before(scorer->matrix.bits, seeds->at[seeds->count - 1])
               : 0;
}

/* Scores a dense copy of one bicluster of the job. */
static double score_sparse(const struct scorer *scorer, const struct msr_job *job, size_t k)
{
    size_t height = list_size(job->rows, k);
    size_t width = list_size(job->cols, k);
    size_t whole_width = scorer->sparse->field->labels->records.count;
    double *row = memory_zeroed(whole_width, sizeof *row);
    double *cells = memory_zeroed(height * width, sizeof *cells);
    uint32_t *all = memory_zeroed(MAX(height, width), sizeof *all);
    struct msr_matrix matrix = {0};
    double score = NAN;

    for (size_t i = 0; i < height; i++) {
        memset(row, 0, whole_width * sizeof *row);
        copy_row(row, scorer->sparse, job->rows.indices[job->rows.starts[k] + i], whole_width);
        if (scorer->options.normalize)
            standardize(row, whole_width);
        for (size_t j = 0; j < width; j++)
            cells[i * width + j] = row[job->cols.indices[job->cols.starts[k] + j]];
    }
    for (uint32_t i = 0; i < MAX(height, width); i++)
        all[i] = i;
    msr_matrix_init(&matrix, cells, height, width);
    msr_score(&(struct msr_job){&matrix,
                                1,
                                {(size_t[]){0, height}, all},
                                {(size_t[]){0, width}, all},
                                .limit = INFINITY,
                                .scores = &score});
    msr_matrix_free(&matrix);
    free(all);
    free(cells);
    free(row);
    return score;
}

static bool score(void *context, struct batch *batch, size_t slot)
{
    struct scorer *scorer = context;
    struct work *work = &scorer->work[slot];

    /* A seed that was not valid is left for the CPU to report. */
    if (!offload_is_done(&scorer->offload, slot) ||
        (work->seeded && memchr(work->valid.at, false, batch->count))) {
        if (!column_expand(batch_column(batch, scorer->sides.rows)) ||
            !column_expand(batch_column(batch, scorer->sides.cols)))
            return false;
        struct msr_job job = job_of(scorer, batch, work);
        if (!scorer->sparse)
            msr_score(&job);
        for (size_t k = 0; scorer->sparse && k < job.count; k++)
            job.scores[k] = score_sparse(scorer, &job, k);
    }
    struct column *column = batch_reset_column(batch, scorer->column, scorer->field);
    work->kept.count = 0;
    for (size_t k = 0; k < batch->count; k++) {
        column_add_real(column, work->scores.at[k]);
        if (work->scores.at[k] <= work->limit || work->limit == INFINITY)
            array_push(&work->kept, (uint32_t)k);
    }
    batch_keep(batch, work->kept.at, work->kept.count);
    return true;
}

void scorer_add_steps(struct scorer *scorer, struct flow *flow, const _Atomic double *cutoff)
{
    scorer->cutoff = cutoff;
    scorer->offload.context = scorer;
    scorer->offload.estimate_saving = estimate_saving;
    scorer->offload.submit = submit;
    scorer->offload.share_done = share_done;
    flow_add_parallel(flow, "screen", screen, scorer);
    offload_add_steps(&scorer->offload, &flow->pipeline);
    flow_add_parallel(flow, "score", score, scorer);
}

void scorer_free(struct scorer *scorer)
{
    offload_end(&scorer->offload);
    for (size_t slot = 0; slot < pipeline_slots(); slot++) {
        array_free(&scorer->work[slot].scores);
        array_free(&scorer->work[slot].kept);
        array_free(&scorer->work[slot].valid);
    }
    msr_matrix_free(&scorer->matrix);
    free(scorer->work);
    free(scorer->own_values);
    free(scorer);
}
