/*
 * distort SEED FILE: rewrites a stream with a few faults that the seed picks. Its chunks and
 * checksums stay valid, so only what the records mean can trip a tool.
 */
#include <float.h>
#include <unistd.h>

#include "formats/read/input.h"
#include "formats/record/flow.h"
#include "formats/stream/stream.h"
#include "lib/base/number.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

#define PICK(random, array) ((array)[random_below(random, COUNT_OF(array))])

enum harm {
    ODD_CELL,
    ODD_COLUMN,
    MISSING_CELL,
    MISSING_COLUMN,
    MISSING_RECORD,
    CONSTANT_COLUMN,
    BORROWED_CELL,
    STRAY_INDEX,
    RETYPE,
    RELABEL,
    RENAME,
    OTHER_ROLE,
    DROP_COLUMN,
    REPEAT_COLUMN,
    NO_COLUMNS,
    FEWER_RECORDS,
    MORE_RECORDS,
    SHUFFLE,
    ODD_ORIGINS,
    SEED_SETS,
    HIDE_TABLE,
    FORGE_HEAD,
    HARMS
};

struct fault {
    enum harm harm;
    const struct table *table;
    size_t column;
    size_t row;
};

struct plan {
    struct random random;
    struct fault faults[3];
    size_t count;
    table_array old; /* the side tables, and last the records */
    table_array new; /* those of them that are rewritten so far */
};

#define ANY SIZE_MAX

static bool suffers(const struct plan *plan, enum harm harm, const struct table *table,
                    size_t column, size_t row)
{
    for (const struct fault *fault = plan->faults; fault < plan->faults + plan->count; fault++)
        if (fault->harm == harm && fault->table == table &&
            (column == ANY || fault->column == column) && (row == ANY || fault->row == row))
            return true;
    return false;
}

static int64_t odd_integer(struct random *random)
{
    static const int64_t extremes[] = {INT64_MIN, INT64_MAX, INT32_MAX, INT32_MIN, 1LL << 32,
                                       1LL << 53, 1000000,   1000,      -1,        0};

    return random_below(random, 2) ? PICK(random, extremes) : (int64_t)random_below(random, 9);
}

static double odd_real(struct random *random)
{
    static const double extremes[] = {NAN,    INFINITY, -INFINITY, DBL_MAX, -DBL_MAX, 1e200,
                                      1e-200, 5e-324,   1e19,      0.5,     -0.0};

    return random_below(random, 3) ? PICK(random, extremes) : (double)odd_integer(random);
}

static const char *odd_text(struct random *random)
{
    static const char *const texts[] = {
        "",  "\xff\xc3", "a\nb\033", "%s<&\"", "1",    "number",  "sparse", "indicator",
        "x", "class",    "rows",     "count",  "name", "cluster", "terms",  "predicted"};

    return PICK(random, texts);
}

/* One cell, in a form from which a column of any type can take it. */
struct value {
    int64_t integer; /* or a seed, or a code */
    double real;
    struct text text;
    size_t size;
    const uint32_t *indices; /* NULL for 0, 1, 2 and so on */
    const double *entries;   /* NULL where all are `real` */
    bool odd;                /* some entries are to be replaced */
};

static struct value value_at(const struct column *column, size_t row)
{
    enum type type = column->field->type;
    bool has_integer = type == TYPE_INT || type == TYPE_NOMINAL || column->field->seeding;
    struct value value = {.integer = has_integer ? column->integers.at[row] : (int64_t)row % 3};

    value.real = type_is_number(type) ? column_number(column, row) : (double)value.integer;
    value.text = type_is_text(type) ? column_text(column, row) : text_of(row % 2 ? "a" : "b");
    value.size = type_has_labels(type) ? column_size(column, row) : row % 3;
    if (type == TYPE_SET || type == TYPE_SPARSE)
        value.indices = column_indices(column, row);
    if (type_is_vector(type))
        value.entries = column_entries(column, row);
    return value;
}

static void make_odd(struct value *value, struct random *random)
{
    value->integer = odd_integer(random);
    value->real = odd_real(random);
    value->text = text_of(odd_text(random));
    value->odd = true;
    if (random_below(random, 2)) {
        value->size = PICK(random, ((size_t[]){0, 0, 1, 2, 1000}));
        value->indices = NULL;
        value->entries = NULL;
    }
}

/* A list is made to fit its labels, unless it is to stray past them. */
static void add_list(struct column *column, struct value value, bool stray, struct random *random)
{
    enum type type = column->field->type;
    size_t bound = column->field->labels->records.count;
    size_t size = 0;

    for (; size < (type == TYPE_DENSE ? bound : value.size); size++) {
        bool given = size < value.size;
        size_t index = value.indices && type != TYPE_DENSE ? value.indices[size] : size;
        double entry = value.entries && given ? value.entries[size] : value.real;
        if (index >= bound)
            break;
        if (type != TYPE_DENSE)
            array_push(&column->indices, (uint32_t)index);
        if (type != TYPE_SET)
            array_push(&column->reals,
                       value.odd && random_below(random, 2) ? odd_real(random) : entry);
    }
    if (stray && type != TYPE_DENSE) {
        array_push(&column->indices, (uint32_t)bound);
        if (type == TYPE_SPARSE)
            array_push(&column->reals, 1);
        size++;
    }
    if (column->field->seeding)
        array_push(&column->integers, value.integer);
    column_end_list(column, size);
}

static void add_value(struct column *column, struct field *field, struct value value, bool stray,
                      struct random *random)
{
    if (field->type == TYPE_INT)
        column_add_integer(column, value.integer);
    else if (field->type == TYPE_FLOAT)
        column_add_real(column, value.real);
    else if (field->type == TYPE_STRING)
        column_add_text(column, value.text);
    else if (field->type == TYPE_NOMINAL)
        column_add_integer(column, (int64_t)dictionary_add(&field->values, value.text));
    else
        add_list(column, value, stray, random);
}

static struct table *rewritten(const struct plan *plan, const struct table *table)
{
    return plan->new.at[tables_number(&plan->old, table) - 1];
}

static struct field *add_field(struct plan *plan, struct table *to, const struct table *from,
                               size_t c)
{
    struct random *random = &plan->random;
    const struct field *old = from->schema.at[c];
    struct field *field = schema_add(
        &to->schema, suffers(plan, RENAME, from, c, ANY) ? odd_text(random) : old->name, old->type,
        suffers(plan, OTHER_ROLE, from, c, ANY) ? (old->role + 1 + random_below(random, 2)) % 3
                                                : old->role);

    if (suffers(plan, RETYPE, from, c, ANY))
        field->type =
            (enum type)random_below(random, 1 + (plan->new.count ? TYPE_DENSE : TYPE_NOMINAL));
    if (field->type == TYPE_FLOAT)
        field->unit = suffers(plan, RETYPE, from, c, ANY)
                          ? (enum unit)random_below(random, 1 + UNIT_TIME)
                          : old->unit;
    if (type_has_labels(field->type))
        field->labels = table_share(old->labels && !suffers(plan, RELABEL, from, c, ANY)
                                        ? rewritten(plan, old->labels)
                                        : plan->new.at[random_below(random, plan->new.count)]);
    /* A side table's hash would need the sets that its false seeds do not give. */
    if (field->type == TYPE_SET && old->seeding &&
        plan->new.count + 1 == plan->old.count &&random_below(random, 3)) {
        field->seeding = old->seeding;
        field->seeds = table_share(rewritten(plan, old->seeds));
    }
    if (field->type == TYPE_NOMINAL)
        dictionary_add_all(&field->values, &old->values);
    return field;
}

/* The same sets, each as the pattern of one row with itself in a new table of seeds. */
static void seed_sets(struct field *field, struct column *column)
{
    struct table *seeds = table_create("seeds");

    schema_add_labelled(&seeds->schema, "bits", TYPE_SET, field->labels);
    column_copy(batch_reset_column(&seeds->records, 0, seeds->schema.at[0]), column, 0,
                column->count);
    batch_end_records(&seeds->records, column->count, 1);
    CHECK(table_index_bits(seeds));
    for (size_t row = 0; row < column->count; row++)
        array_push(&column->integers, (int64_t)(row * column->count + row));
    field->seeding = SEED_COLS;
    field->seeds = seeds;
}

static void add_column(struct plan *plan, struct table *to, const struct table *from, size_t c,
                       const index_array *rows)
{
    struct random *random = &plan->random;
    const struct column *source = batch_column(&from->records, c);
    struct field *field = add_field(plan, to, from, c);
    struct column *column = batch_reset_column(&to->records, to->schema.count - 1, field);

    for (size_t i = 0; i < rows->count; i++) {
        size_t row = rows->at[suffers(plan, CONSTANT_COLUMN, from, c, ANY) ? 0 : i];
        if (suffers(plan, BORROWED_CELL, from, c, i))
            row = random_below(random, source->count);
        struct value value = value_at(source, row);
        if (suffers(plan, ODD_CELL, from, c, i) || suffers(plan, ODD_COLUMN, from, c, ANY))
            make_odd(&value, random);
        if (suffers(plan, MISSING_CELL, from, c, i) ||
            suffers(plan, MISSING_COLUMN, from, c, ANY) ||
            suffers(plan, MISSING_RECORD, from, ANY, i) ||
            (column_is_missing(source, row) && !value.odd))
            column_add_missing(column);
        else
            add_value(column, field, value, suffers(plan, STRAY_INDEX, from, c, i), random);
    }
    if (field->type == TYPE_SET && !field->seeding && suffers(plan, SEED_SETS, from, ANY, ANY) &&
        !suffers(plan, STRAY_INDEX, from, c, ANY))
        seed_sets(field, column);
}

static index_array choose_rows(struct plan *plan, const struct table *from)
{
    struct random *random = &plan->random;
    size_t count = from->records.count;
    index_array rows = {0};

    if (suffers(plan, FEWER_RECORDS, from, ANY, ANY))
        count = count ? PICK(random, ((size_t[]){0, 0, 1, count / 2, count - 1})) : 0;
    if (suffers(plan, MORE_RECORDS, from, ANY, ANY) && count)
        count += PICK(random, ((size_t[]){1, count, 70}));
    for (size_t i = 0; i < count; i++)
        array_push(&rows, (uint32_t)(i % from->records.count));
    if (suffers(plan, SHUFFLE, from, ANY, ANY) && count <= from->records.count)
        random_order(random, rows.at, count);
    return rows;
}

static struct table *rewrite(struct plan *plan, struct table *from)
{
    struct table *to = table_create(suffers(plan, HIDE_TABLE, from, ANY, ANY) ? "?" : from->name);
    index_array rows = choose_rows(plan, from);

    CHECK(batch_expand(&from->records));
    for (size_t c = 0; c < from->schema.count && !suffers(plan, NO_COLUMNS, from, ANY, ANY); c++) {
        if (!suffers(plan, DROP_COLUMN, from, c, ANY))
            add_column(plan, to, from, c, &rows);
        if (suffers(plan, REPEAT_COLUMN, from, c, ANY))
            add_column(plan, to, from, c, &rows);
    }
    batch_end_records(&to->records, rows.count, 1);
    for (size_t i = 0; i < rows.count; i++)
        to->records.origins.at[i] = suffers(plan, ODD_ORIGINS, from, ANY, ANY)
                                        ? odd_integer(&plan->random)
                                        : from->records.origins.at[rows.at[i]];
    array_free(&rows);
    return to;
}

static void replace(char **string, const char *with)
{
    free(*string);
    *string = memory_string(with);
}

/* Gives each option, one time in two, a value that no tool would have recorded. */
static void forge_stage(struct stage *stage, struct random *random)
{
    static const char *const tools[] = {"arm-bso", "bibit-gen", "moga-cluster", "topn", "?"};
    static const char *const values[] = {
        "", "0", "-1", "1e999", "nan", "all", "9/2", "9..1", "99999999999999999999"};

    if (!random_below(random, 4))
        replace(&stage->tool, PICK(random, tools));
    for (size_t i = 0; i < stage->options.count; i++) {
        char **option = &stage->options.at[i];
        byte_array forged = {0};
        bytes_printf(&forged, "%.*s=%s", (int)strcspn(*option, "="), *option, PICK(random, values));
        if (!random_below(random, 3))
            replace(option, random_below(random, 4) ? forged.at : "");
        array_free(&forged);
    }
}

static void forge_head(struct head *head, struct tail *tail, struct random *random)
{
    static const char *const kinds[] = {"table", "matrix",    "biclusters", "histogram",
                                        "rules", "documents", "clusters",   "baskets",
                                        "tree",  "scores",    "formula",    "?"};
    static const struct shard shards[] = {{0, 0, 0}, {1, 1, 0}, {2, 2, 7}, {1, UINT32_MAX, 7}};
    size_t c = random_below(random, head->schema.count + 1);
    const char *column = c < head->schema.count ? head->schema.at[c]->name : "?";

    switch (random_below(random, 8)) {
    case 0:
    case 1:
        replace(&head->kind, PICK(random, kinds));
        break;
    case 2:
        head_set_rank(head, random_below(random, 4) ? column : NULL, random_below(random, 2));
        break;
    case 3:
        head_forget_order(head, NULL);
        head_add_order(head, column, random_below(random, 2));
        break;
    case 4:
        head->shard = PICK(random, shards);
        break;
    case 5:
        *(random_below(random, 2) ? &tail->joined : &tail->cut) = true;
        break;
    default:
        for (size_t i = 0; i < head->provenance.count; i++)
            forge_stage(&head->provenance.at[i], random);
    }
}

/* Half of the faults are in the records. Odd values and heads have the most ways to go wrong. */
static void choose_faults(struct plan *plan)
{
    static const enum harm likely[] = {ODD_CELL, ODD_CELL, ODD_COLUMN, FORGE_HEAD};
    struct random *random = &plan->random;

    plan->count = 1 + random_below(random, COUNT_OF(plan->faults));
    for (struct fault *fault = plan->faults; fault < plan->faults + plan->count; fault++) {
        size_t last = plan->old.count - 1;
        fault->harm =
            random_below(random, 3) ? (enum harm)random_below(random, HARMS) : PICK(random, likely);
        fault->table = plan->old.at[random_below(random, 2) ? last : random_below(random, last)];
        fault->column = random_below(random, fault->table->schema.count);
        fault->row = random_below(random, fault->table->records.count);
    }
}

/* A hidden table is left out, and stays under another name only if something refers to it. */
static void repack(const struct plan *plan, struct side_data *side_data)
{
    table_array tables = {0};

    for (size_t i = 0; i < side_data->tables.count; i++)
        if (!suffers(plan, HIDE_TABLE, side_data->tables.at[i], ANY, ANY))
            tables_add(&tables, rewritten(plan, side_data->tables.at[i]));
    tables_free(&side_data->tables);
    side_data->tables = tables;
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    struct plan plan = {.random = random_start(number_parse_count(text_of(argv[1])), 0)};
    struct reader *reader = input_open(argv + 2, 1, &(struct read_options){0});
    struct table *records = reader ? flow_gather(reader, "records") : NULL;
    struct head head;

    CHECK(records);
    tables_add_all(&plan.old, &reader->head.side_data.tables);
    tables_add_all(&plan.old, &reader->tail.side_data.tables);
    tables_add(&plan.old, records);
    choose_faults(&plan);
    for (size_t i = 0; i < plan.old.count; i++)
        array_push(&plan.new, rewrite(&plan, plan.old.at[i]));

    head_copy(&head, &reader->head);
    schema_free(&head.schema);
    schema_share_all(&head.schema, &rewritten(&plan, records)->schema);
    repack(&plan, &head.side_data);
    repack(&plan, &reader->tail.side_data);
    for (size_t i = 0; i < plan.count; i++)
        if (plan.faults[i].harm == FORGE_HEAD)
            forge_head(&head, &reader->tail, &plan.random);

    struct writer *writer =
        stream_writer_open((struct sink){STDOUT_FILENO, "standard output"}, &head);
    CHECK(writer && flow_copy_table(rewritten(&plan, records), writer) &&
          writer_finish(writer, &reader->tail));
    writer_close(writer);
    head_free(&head);
    tables_free(&plan.new);
    tables_free(&plan.old);
    table_release(records);
    reader_close(reader);
    return 0;
}
