/*
 * Random streams go through the real writer and reader, and come back with their records and their
 * side tables. The number of threads changes no byte.
 */
#include <omp.h>
#include <sys/mman.h>
#include <unistd.h>

#include "formats/read/input.h"
#include "formats/record/flow.h"
#include "formats/stream/stream.h"
#include "tests/unit/random_records.h"

enum { SEEDS = 120, LARGE_EVERY = 30, MAX_SEGMENTS = 3, MATRIX_COLUMNS = 40 };

struct segment {
    struct head head;
    struct tail tail;
    struct table *records;
};

static void fill(struct table *table, size_t count, struct random *random)
{
    batch_reset(&table->records, &table->schema);
    add_random_records(&table->records, &table->schema, count, random,
                       random_below(random, RECORD_STYLES));
}

/* Any number of columns, in any order, whose lists are labelled by one of `labels`. */
static void add_columns(struct schema *schema, const table_array *labels, struct random *random)
{
    for (size_t left = random_below(random, 10); left--;) {
        enum type type =
            (enum type)random_below(random, 1 + (labels->count ? TYPE_DENSE : TYPE_NOMINAL));
        struct table *table =
            type_has_labels(type) ? labels->at[random_below(random, labels->count)] : NULL;
        struct field *field = schema_add_labelled(schema, type_names[type], type, table);
        field->role = (enum role)random_below(random, 3);
        if (type == TYPE_FLOAT)
            field->unit = (enum unit)random_below(random, 1 + UNIT_TIME);
    }
}

static void add_table(table_array *tables, const char *name, size_t count, struct random *random)
{
    struct table *table = table_create(name);

    add_columns(&table->schema, tables, random);
    fill(table, count, random);
    array_push(tables, table);
}

static void add_seeded_columns(struct schema *schema, struct table *columns, struct random *random)
{
    struct table *matrix = table_create("matrix");

    schema_add_labelled(&matrix->schema, "bits", TYPE_SET, columns);
    fill(matrix, 1 + random_below(random, 64), random);
    CHECK(table_index_bits(matrix));
    for (enum seeding seeding = SEED_ROWS; seeding <= SEED_COLS; seeding++) {
        struct field *field = schema_add_labelled(schema, "seeded", TYPE_SET,
                                                  seeding == SEED_ROWS ? matrix : columns);
        field->seeding = seeding;
        field->seeds = table_share(matrix);
    }
    table_release(matrix);
}

/* A stream's segments have equal heads, but their own records, nominal values and last table. */
static struct segment segment_create(size_t seed, size_t number)
{
    static const size_t counts[] = {0, 1, 2, 8, 9, 300};
    struct random random = random_start(seed, 0);
    struct segment segment = {.records = table_create("records")};
    struct schema *schema = &segment.records->schema;
    table_array *tables = &segment.head.side_data.tables;
    bool large = seed % LARGE_EVERY == 0;

    head_init(&segment.head, "table", NULL);
    add_table(tables, "columns", MATRIX_COLUMNS, &random);
    add_table(tables, "few", random_below(&random, 3), &random);
    add_table(tables, "many", 65 + random_below(&random, 100), &random);
    add_columns(schema, tables, &random);
    for (enum type type = TYPE_INT; large && type <= TYPE_DENSE; type++)
        schema_add_labelled(schema, "each", type, type_has_labels(type) ? tables->at[0] : NULL);
    if (seed % 2 == 0)
        add_seeded_columns(schema, tables->at[0], &random);
    schema_share_all(&segment.head.schema, schema);

    random = random_start(seed, 1 + number);
    fill(segment.records, counts[random_below(&random, COUNT_OF(counts))], &random);
    while (large && batch_weight(&segment.records->records, 0, segment.records->records.count) <
                        3 * BATCH_WEIGHT)
        add_random_records(&segment.records->records, schema, 2000, &random,
                           random_below(&random, RECORD_STYLES));
    add_table(&segment.tail.side_data.tables, "last", 1 + random_below(&random, 20), &random);
    segment.tail.cut = seed % 5 == number;
    return segment;
}

static void segment_free(struct segment *segment)
{
    head_free(&segment->head);
    side_data_free(&segment->tail.side_data);
    table_release(segment->records);
}

/* A reader that gives a table's records in runs of any length. */
struct dribble {
    struct reader base;
    const struct batch *records;
    struct random random;
};

static bool fetch_some(struct reader *reader, struct pending_batch *pending)
{
    struct dribble *dribble = (struct dribble *)reader;
    size_t count = random_below(&dribble->random, dribble->records->count - reader->records + 1);

    reader->done = reader->records == dribble->records->count;
    batch_copy(&pending->batch, dribble->records, reader->records, count);
    reader->records += count;
    return true;
}

static int write_segments(const struct segment *segments, size_t count, int threads)
{
    struct sink sink = {memfd_create("stream", 0), "stream"};

    omp_set_num_threads(threads);
    for (const struct segment *segment = segments; segment < segments + count; segment++) {
        struct dribble dribble = {{.head = segment->head, .fetch = fetch_some},
                                  &segment->records->records,
                                  random_start(segment->records->records.count, 0)};
        struct writer *writer = stream_writer_open(sink, &segment->head);
        CHECK(writer && flow_copy(&dribble.base, writer) && writer_finish(writer, &segment->tail));
        writer_close(writer);
    }
    return sink.descriptor;
}

static void check_same_bytes(int one, int other)
{
    size_t size = (size_t)lseek(one, 0, SEEK_END);
    char *bytes = memory_zeroed(2, size + 1);

    CHECK(pread(one, bytes, size, 0) == (ssize_t)size);
    CHECK(pread(other, bytes + size, size + 1, 0) == (ssize_t)size);
    CHECK(memcmp(bytes, bytes + size, size) == 0);
    free(bytes);
}

/* The records of `read` from `first` on are those of `made`. Gives where they end. */
static size_t check_part(struct table *read, size_t first, struct table *made)
{
    CHECK(schema_agrees(&made->schema, &read->schema));
    CHECK(first + made->records.count <= read->records.count);
    CHECK(batch_expand(&made->records) && batch_expand(&read->records));
    for (size_t row = 0; row < made->records.count; row++)
        check_same(&read->records, first + row, &made->records, row);
    return first + made->records.count;
}

static bool carries(const struct side_data *side_data, struct table *made)
{
    for (size_t i = 0; i < side_data->tables.count; i++) {
        struct table *read = side_data->tables.at[i];
        if (strcmp(read->name, made->name) == 0 && table_equal(read, made))
            return check_part(read, 0, made) == read->records.count;
    }
    return false;
}

static void check_read(int descriptor, const struct segment *segments, size_t count, int threads)
{
    byte_array path = {0};
    size_t row = 0;
    bool cut = false;

    omp_set_num_threads(threads);
    bytes_printf(&path, "/proc/self/fd/%d", descriptor);
    struct reader *reader = input_open(&path.at, 1, &(struct read_options){0});
    struct table *read = reader ? flow_gather(reader, "records") : NULL;
    CHECK(read);
    for (const struct segment *segment = segments; segment < segments + count; segment++) {
        row = check_part(read, row, segment->records);
        for (size_t i = 0; i < segment->head.side_data.tables.count; i++)
            CHECK(carries(&reader->head.side_data, segment->head.side_data.tables.at[i]));
        /* With no records between them, the late tables pass for early ones. */
        CHECK(carries(row || segment > segments ? &reader->tail.side_data : &reader->head.side_data,
                      segment->tail.side_data.tables.at[0]));
        cut |= segment->tail.cut;
    }
    CHECK(row == read->records.count && reader->tail.joined == (count > 1));
    CHECK(reader->tail.cut == cut);
    table_release(read);
    reader_close(reader);
    array_free(&path);
    close(descriptor);
}

int main(void)
{
    for (size_t seed = 0; seed < SEEDS; seed++) {
        struct segment segments[MAX_SEGMENTS];
        size_t count = 1 + (seed + seed / LARGE_EVERY) % MAX_SEGMENTS;
        for (size_t i = 0; i < count; i++)
            segments[i] = segment_create(seed, i);
        int serial = write_segments(segments, count, 1);
        int parallel = write_segments(segments, count, 3);
        check_same_bytes(serial, parallel);
        check_read(serial, segments, count, 3);
        check_read(parallel, segments, count, 1);
        for (size_t i = 0; i < count; i++)
            segment_free(&segments[i]);
    }
    return 0;
}
