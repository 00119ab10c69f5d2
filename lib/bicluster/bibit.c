#include "lib/bicluster/bibit.h"

#include "kernels/cover.h"
#include "kernels/offload.h"
#include "lib/base/random.h"
#include "lib/base/team.h"
#include "lib/bicluster/binarize.h"
#include "lib/bicluster/pairing.h"
#include "lib/kinds/biclusters/biclusters.h"

/* About what one core needs to count a pair's cover in one band of rows. */
#define SECONDS_PER_BAND 1e-8

/* What the process needs beside the matrix and the patterns, and what each thread's batches add. */
#define BASE_MEMORY (48.0 * MIB)
#define THREAD_MEMORY (16.0 * MIB)

/* The covers of an item's candidates. */
struct counts {
    integer_array seeds;
    index_array sizes;
    index_array widths;
};

struct bibit {
    struct bibit_options options;
    const struct schema *schema;
    struct pairing pairing;
    struct marks marks;
    struct offload offload;
    struct counts *counts;
    bool counts_first;
    size_t records;
};

struct loader {
    struct table *table;
    size_array columns; /* of the input, for each of the table's */
};

static bool gather(void *context, struct batch *batch, size_t slot)
{
    struct loader *loader = context;
    struct batch *records = &loader->table->records;

    (void)slot;
    for (size_t c = 0; c < records->width; c++)
        column_copy(batch_column(records, c), batch_column(batch, loader->columns.at[c]), 0,
                    batch->count);
    array_append(&records->origins, batch->origins.at, batch->count);
    records->count += batch->count;
    return records->count <= MAX_TABLE_RECORDS ||
           fail("the input has more than the limit of %zu rows", MAX_TABLE_RECORDS);
}

static bool read_sets(struct reader *reader, size_t sets, struct table *table)
{
    const struct schema *schema = &reader->head.schema;
    struct loader loader = {.table = table};
    struct flow flow = {.pipeline.name = "loading"};
    size_t values = NO_COLUMN;

    for (size_t c = schema->count; c--;)
        if (type_is_vector(schema->at[c]->type) &&
            schema->at[c]->labels == schema->at[sets]->labels)
            values = c;
    const size_t wanted[] = {schema_find_identifier(schema), values, sets};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if (wanted[i] != NO_COLUMN) {
            array_push(&loader.columns, wanted[i]);
            schema_share(&table->schema, schema->at[wanted[i]]);
        }
    }
    batch_reset(&table->records, &table->schema);
    flow_read(&flow, reader);
    flow_add_ordered(&flow, "gather", gather, &loader);
    bool ok = flow_run(&flow, NULL);
    reader_number_table(reader, table);
    array_free(&loader.columns);
    return ok;
}

static bool binarize_if_binary(struct table *matrix)
{
    if (!matrix_is_binary(matrix))
        return fail("the input has values other than 0 and 1; pass it through binarize first");
    return binarize(matrix, &(struct binarize_options){0});
}

struct table *bit_table_read(struct reader *reader)
{
    size_t sets = schema_find_type(&reader->head.schema, TYPE_SET, "bits");
    struct table *table = sets == NO_COLUMN ? matrix_read(reader, &(struct matrix_options){0})
                                            : table_create("matrix");

    if (table && (sets == NO_COLUMN ? binarize_if_binary(table) : read_sets(reader, sets, table)) &&
        table_index_bits(table))
        return table;
    table_release(table);
    return NULL;
}

void bibit_head_init(struct head *head, const struct head *from, struct table *table)
{
    bicluster_head_init(head, from, table, table->schema.at[table->schema.count - 1]->labels);
    head->schema.at[BICLUSTER_ROWS]->seeding = SEED_ROWS;
    head->schema.at[BICLUSTER_ROWS]->seeds = table_share(table);
    head->schema.at[BICLUSTER_COLS]->seeding = SEED_COLS;
    head->schema.at[BICLUSTER_COLS]->seeds = table_share(table);
}

static int64_t seed_of(const struct pairing *pairing, struct pair pair)
{
    return (int64_t)(pairing->rows.at[pair.anchor] * pairing->matrix->rows +
                     pairing->rows.at[pair.partner]);
}

static bool make_seeds(void *context, size_t slot)
{
    struct bibit *bibit = context;
    struct candidates *candidates = &bibit->pairing.items[slot].candidates;
    struct counts *counts = &bibit->counts[slot];

    if (!bibit->counts_first)
        candidates_keep_new(candidates);
    int64_t *seeds = array_resize(&counts->seeds, candidates->pairs.count);
    for (size_t k = 0; k < candidates->pairs.count; k++)
        seeds[k] = seed_of(&bibit->pairing, candidates->pairs.at[k]);
    return true;
}

static struct count_job job_of(const struct bibit *bibit, struct counts *counts)
{
    size_t count = counts->seeds.count;

    return (struct count_job){bibit->pairing.matrix, counts->seeds.at, count,
                              array_resize(&counts->sizes, count),
                              array_resize(&counts->widths, count)};
}

/* What CUDA takes of the host's memory is unknown, so a limit on it keeps `auto` on the CPU. */
static double estimate_saving(void *context, size_t slot)
{
    const struct bibit *bibit = context;
    size_t bands = bibit->counts[slot].seeds.count * bibit->pairing.matrix->bands;

    return bibit->options.memory ? 0 : (double)bands * SECONDS_PER_BAND;
}

static bool submit(void *context, size_t slot, struct devices *devices, struct fence *fence)
{
    struct bibit *bibit = context;
    struct count_job job = job_of(bibit, &bibit->counts[slot]);

    return cover_count_gpu(devices, &job, fence);
}

static double share_done(void *context, size_t slot)
{
    const struct bibit *bibit = context;
    const integer_array *seeds = &bibit->counts[slot].seeds;

    return seeds->count ? cover_share_before(bibit->pairing.matrix, seeds->at[seeds->count - 1])
                        : 0;
}

/* No other pair gives a pattern that just two rows contain, and one too rare is of no use. */
static bool needs_no_lookup(const struct bibit *bibit, size_t size)
{
    return size == 2 || size < bibit->options.min_rows;
}

static bool count_on_cpu(void *context, size_t slot)
{
    struct bibit *bibit = context;
    struct counts *counts = &bibit->counts[slot];
    struct candidates *candidates = &bibit->pairing.items[slot].candidates;

    if (!offload_is_done(&bibit->offload, slot)) {
        struct count_job job = job_of(bibit, counts);
        cover_count(&job);
    }
    if (bibit->counts_first) {
        char *is_new = candidates->is_new.at;
        for (size_t k = 0; k < candidates->pairs.count; k++)
            is_new[k] = (char)needs_no_lookup(bibit, counts->sizes.at[k]);
        candidates_skip_new(candidates);
    }
    return true;
}

static bool make_records(void *context, struct batch *batch, size_t slot)
{
    const struct bibit *bibit = context;
    const struct counts *counts = &bibit->counts[slot];
    const char *is_new = bibit->pairing.items[slot].candidates.is_new.at;

    batch_reset(batch, bibit->schema);
    for (size_t k = 0; k < counts->seeds.count; k++) {
        if (counts->sizes.at[k] < bibit->options.min_rows || (bibit->counts_first && !is_new[k]))
            continue;
        array_push(&batch_column(batch, BICLUSTER_ROWS)->integers, counts->seeds.at[k]);
        array_push(&batch_column(batch, BICLUSTER_COLS)->integers, counts->seeds.at[k]);
        bicluster_add(batch, (size_t)counts->seeds.at[k], counts->sizes.at[k],
                      counts->widths.at[k]);
    }
    return true;
}

static bool number_records(void *context, struct batch *batch, size_t slot)
{
    struct bibit *bibit = context;

    (void)slot;
    batch_end_records(batch, batch_column(batch, BICLUSTER_ID)->count, bibit->records + 1);
    bibit->records += batch->count;
    return true;
}

/*
 * Counting a cover costs more than looking a pattern up, so repeats are usually removed first.
 * But in a wide matrix most pairs share their pattern with no third row. Then hardly a count is
 * wasted, and counting first spares the seen set most of its time and memory. A sample tells which
 * it is.
 */
static bool should_count_first(const struct pairing *pairing)
{
    enum { SAMPLE = 200 };
    struct random random = random_start(0, 0);
    int64_t seeds[SAMPLE];
    uint32_t sizes[SAMPLE];
    uint32_t widths[SAMPLE];
    size_t alone = 0;

    if (pairing->rows.count < 2)
        return false;
    for (size_t k = 0; k < SAMPLE; k++)
        seeds[k] =
            seed_of(pairing, (struct pair){(uint32_t)random_below(&random, pairing->rows.count),
                                           (uint32_t)random_below(&random, pairing->rows.count)});
    cover_count(&(struct count_job){pairing->matrix, seeds, SAMPLE, sizes, widths});
    for (size_t k = 0; k < SAMPLE; k++)
        alone += sizes[k] == 2;
    return alone > SAMPLE / 2;
}

/* Gives the bytes that are left for patterns, after lowering the threads to what memory affords. */
static double memory_for_patterns(const struct bibit_options *options, const struct table *table)
{
    double memory = options->memory ? (double)options->memory : memory_limit() * 3 / 4;
    double matrix = (double)batch_weight(&table->records, 0, table->records.count) +
                    (double)(3 * 8 * table->bits->rows * table->bits->words);
    double threads = MAX(1, MIN((double)team_size(), floor((memory - matrix) / 3 / THREAD_MEMORY)));
    double fixed = matrix + BASE_MEMORY + threads * THREAD_MEMORY;

    if (threads < (double)team_size()) {
        detail("memory affords only %.0f thread%s", threads, PLURAL(threads));
        team_resize((size_t)threads);
    }
    if (fixed > memory * 7 / 8)
        warn(
            "the matrix and the buffers alone may take %.0f MiB, so memory may not stay under %.0f",
            fixed / MIB, memory / MIB);
    return MAX(memory - fixed, memory / 8);
}

static void add_steps(struct bibit *bibit, struct flow *flow, struct seen_plan plan)
{
    struct pairing *pairing = &bibit->pairing;

    if (plan.classes > 1) {
        marks_add_steps(&bibit->marks, flow);
    } else {
        bibit->counts_first = should_count_first(pairing);
        pairing_add_item_step(pairing, flow);
        pairing_add_candidate_step(pairing, plan);
        if (!bibit->counts_first)
            pairing_add_insert_steps(pairing);
    }
    pipeline_add_parallel(&flow->pipeline, "seeds", make_seeds, bibit);
    offload_add_steps(&bibit->offload, &flow->pipeline);
    pipeline_add_parallel(&flow->pipeline, "rows", count_on_cpu, bibit);
    if (bibit->counts_first)
        pairing_add_insert_steps(pairing);
    flow_add_parallel(flow, "gather", make_records, bibit);
    flow_add_ordered(flow, "gather", number_records, bibit);
}

struct bibit *bibit_start(struct flow *flow, const struct head *head,
                          const struct bibit_options *options)
{
    struct bibit *bibit = memory_zeroed(1, sizeof *bibit);
    const struct table *table = head->schema.at[BICLUSTER_ROWS]->seeds;
    double memory = memory_for_patterns(options, table);

    bibit->options = *options;
    bibit->schema = &head->schema;
    bibit->marks.pairing = &bibit->pairing;
    bibit->offload = (struct offload){.request = options->device,
                                      .residents = cover_residents(table->bits),
                                      .context = bibit,
                                      .estimate_saving = estimate_saving,
                                      .submit = submit,
                                      .share_done = share_done};
    pairing_init(&bibit->pairing, table->bits, options->min_cols, *options->shard);
    ALLOCATE(bibit->counts, bibit->pairing.item_count);
    if (offload_begin(&bibit->offload)) {
        struct seen_plan plan = pairing_plan_passes(&bibit->pairing, memory);
        if (plan.classes == 1 || marks_make(&bibit->marks, plan)) {
            add_steps(bibit, flow, plan);
            return bibit;
        }
    }
    bibit_free(bibit);
    return NULL;
}

void bibit_free(struct bibit *bibit)
{
    for (size_t slot = 0; slot < bibit->pairing.item_count; slot++) {
        array_free(&bibit->counts[slot].seeds);
        array_free(&bibit->counts[slot].sizes);
        array_free(&bibit->counts[slot].widths);
    }
    free(bibit->counts);
    offload_end(&bibit->offload);
    marks_free(&bibit->marks);
    pairing_free(&bibit->pairing);
    free(bibit);
}
