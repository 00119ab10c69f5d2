/*
 * JSON Lines: an object a line, and a column for each key. Every file is read twice, since the last
 * line may bring a key or change a type.
 */
#include "formats/infer/cell_convert.h"
#include "formats/read/format.h"
#include "formats/read/jsonl/json.h"
#include "formats/record/baskets.h"

#define FIRST_LOOK (64 * KIB)

enum {
    FREE_CELLS = 1 << 26,    /* past so many cells... */
    CELLS_PER_MEMBER = 1000, /* ...one in so many must be given */
};

/* What the first pass finds beyond the stats of its cells. A column of only arrays is a set. */
struct json_column {
    size_t latest;            /* the last record that has the key, from 1 */
    size_t values;            /* that are not missing */
    size_t arrays;            /* of items */
    struct place nested;      /* the first array or object */
    struct dictionary *items; /* of those arrays, or NULL */
    index_array places;       /* a set's index for each item */
};

struct json_file {
    struct reread reread;
    size_t records; /* yet to be converted */
};

struct json_reader {
    struct reader base;
    struct input input;
    ARRAY(struct json_file) files;
    size_t current;
    struct scanner scanner; /* has a source while a file is being read */
    json_members members;

    struct dictionary keys;
    ARRAY(struct json_column) columns;
    size_t member_count;
    struct table_stats stats;
    struct inferred_type *inferred;

    byte_array room;
    size_t halves; /* of surrogate pairs, mended so far */
    bool told_of_halves, told_of_repeats;
};

/* Adds to the latest error, if the format was only guessed. Always false. */
static bool fail_unless_table(const struct read_options *options)
{
    struct error cause = *error_latest();

    return !options->format && fail("%s; if the file is no JSON, use %s", cause.message,
                                    options->want == WANT_BASKETS ? "--separator" : "--from table");
}

/* Splits the next line that is neither blank nor a comment, if there is one. */
static bool next_record(struct json_reader *reader)
{
    struct scanner *scanner = &reader->scanner;

    do {
        if (!scanner_next_filled(scanner))
            return false;
    } while (json_is_comment(scanner_first_cell(scanner)));
    return scanner_ended(scanner) ||
           (scanner_check_encoding(scanner) &&
            (json_split(scanner_first_cell(scanner), &reader->members) ||
             fail_unless_table(&reader->input.options) || fail_in_row(scanner)));
}

/* Valid until the next call, and fit for plain_number_parse. */
static inline struct text text_of_value(struct json_reader *reader, struct json_value value)
{
    if (!value.escaped)
        return value.text;
    json_own_text(value, &reader->room, &reader->halves);
    (void)array_reserve(&reader->room, PLAIN_NUMBER_SLACK);
    return (struct text){reader->room.at, reader->room.count};
}

static inline struct cell cell_of(struct text text, enum json_kind kind)
{
    return (struct cell){text, .type = kind == JSON_NUMBER ? CELL_NUMBER : CELL_STRING};
}

static inline bool is_missing(struct json_reader *reader, struct json_value value)
{
    const string_array *missing = &reader->input.options.cells.missing;

    return value.kind == JSON_NULL ||
           (missing->count && text_is_among(text_of_value(reader, value), missing));
}

/* The key's column, or DICTIONARY_ABSENT. Most keys are where `guess` says. */
static inline size_t find_column(struct json_reader *reader, struct json_value key, size_t guess)
{
    struct text text = text_of_value(reader, key);

    if (guess < reader->keys.count && text_equal(text, dictionary_text(&reader->keys, guess)))
        return guess;
    return dictionary_find(&reader->keys, text);
}

static bool add_column(struct json_reader *reader, struct text key, size_t *c)
{
    if (reader->keys.count == MAX_COLUMNS)
        return fail("there are more than the limit of %zu keys", MAX_COLUMNS);
    if (memchr(key.at, '\0', key.length))
        return fail("a key holds a NUL, which no column's name can");
    *c = dictionary_add(&reader->keys, key);
    array_pad(&reader->columns, *c + 1);
    array_pad(&reader->stats.columns, *c + 1);
    return true;
}

static void count_items(struct json_reader *reader, struct json_column *column, struct text rest)
{
    if (!column->arrays++)
        ALLOCATE(column->items, 1);
    for (struct json_value item; json_take_item(&rest, &item);)
        if (!is_missing(reader, item))
            dictionary_add(column->items, text_of_value(reader, item));
}

/* An array of numbers is more likely a vector, unless baskets are wanted. */
static void count_value(struct json_reader *reader, size_t c, struct json_value value)
{
    struct json_column *column = &reader->columns.at[c];
    struct place place = scanner_place(&reader->scanner);
    struct cell cell = cell_of(value.text, value.kind);

    column->values++;
    table_stats_add(&reader->stats, c, cell, place);
    if (c == 0 && value.kind <= JSON_STRING)
        table_stats_add_name(&reader->stats, cell.text);
    if (value.kind >= JSON_WORDS && !column->nested.file)
        column->nested = place;
    if (value.kind == JSON_WORDS ||
        (value.kind == JSON_LIST && reader->input.options.want == WANT_BASKETS))
        count_items(reader, column, value.text);
}

static bool count_record(struct json_reader *reader)
{
    size_t records = ++reader->stats.rows;

    reader->member_count += reader->members.count;
    for (size_t i = 0, c = 0; i < reader->members.count; i++, c++) {
        const struct json_member *member = &reader->members.at[i];
        c = find_column(reader, member->key, c);
        if (c == DICTIONARY_ABSENT && !add_column(reader, text_of_value(reader, member->key), &c))
            return false;
        if (reader->columns.at[c].latest == records)
            return fail("the key '%.*s' is there twice", TEXT_ARGS(member->key.text));
        reader->columns.at[c].latest = records;
        if (!is_missing(reader, member->value))
            count_value(reader, c, member->value);
    }
    return records * reader->keys.count <= FREE_CELLS + CELLS_PER_MEMBER * reader->member_count ||
           fail("%zu keys so far, and nearly all absent from each line, are past the limit for a "
                "table; put what varies in the values",
                reader->keys.count);
}

static bool count_file(struct json_reader *reader, struct json_file *file)
{
    struct scanner *scanner = &reader->scanner;

    input_scan(&reader->input, scanner);
    if (!reread_keep(&file->reread, reader->input.paths[reader->input.current], scanner))
        return false;
    for (;; file->records++) {
        if (!next_record(reader))
            return false;
        if (scanner_ended(scanner))
            break;
        if (!count_record(reader))
            return fail_in_row(scanner);
        if (file->records % 4096 == 0)
            progress("looking through %s: %zu records", scanner->file, file->records);
    }
    scanner_close(scanner);
    return true;
}

static void label_set(struct json_column *column, struct field *field)
{
    field->labels = items_create(column->items, &column->places);
    free(field->labels->name);
    field->labels->name = memory_string(field->name);
}

static void report_nested(const struct json_reader *reader, const struct schema *schema)
{
    size_t first = 0;
    size_t count = 0;

    for (size_t c = schema->count; c--;) {
        if (reader->columns.at[c].nested.file && type_is_text(schema->at[c]->type)) {
            first = c;
            count++;
        }
    }
    struct place place = reader->columns.at[first].nested;
    if (count == 1)
        warn("%s:%zu: arrays and objects in column '%s' are kept as JSON text", place.file,
             place.line, schema->at[first]->name);
    else if (count)
        warn("%s:%zu: arrays and objects in column '%s' and %zu more are kept as JSON text",
             place.file, place.line, schema->at[first]->name, count - 1);
}

/* Only one set can be the baskets. */
static void report_other_sets(const struct schema *schema)
{
    size_t items = schema_find_type(schema, TYPE_SET, "items");

    for (size_t c = 0; items != NO_COLUMN && c < schema->count; c++)
        if (c != items && schema->at[c]->type == TYPE_SET)
            warn("the baskets are the arrays in column '%s', and not those in '%s'",
                 schema->at[items]->name, schema->at[c]->name);
}

static bool infer_columns(struct json_reader *reader, struct schema *schema)
{
    if (!reader->columns.count)
        return fail("%s: it holds no JSON object with a key", source_name(*reader->input.paths));
    for (size_t c = 0; c < reader->columns.count; c++) {
        const struct json_column *column = &reader->columns.at[c];
        struct text key = dictionary_text(&reader->keys, c);
        reader->room.count = 0;
        bytes_printf(&reader->room, "%zu", c + 1);
        schema_add(schema, key.length ? key.at : reader->room.at,
                   column->arrays && column->arrays == column->values ? TYPE_SET : TYPE_STRING,
                   ROLE_DATA);
    }
    if (!(reader->inferred = schema_infer(schema, &reader->stats)))
        return false;
    for (size_t c = 0; c < schema->count; c++)
        if (schema->at[c]->type == TYPE_SET)
            label_set(&reader->columns.at[c], schema->at[c]);
    if (reader->input.options.want == WANT_BASKETS)
        report_other_sets(schema);
    report_nested(reader, schema);
    reader->halves = 0;
    return true;
}

static bool convert_set(struct json_reader *reader, const struct json_column *known,
                        struct json_value value, struct column *column)
{
    size_t given = 0;

    if (value.kind != JSON_WORDS && value.kind != JSON_LIST)
        return reread_fail_changed();
    for (struct json_value item; json_take_item(&value.text, &item);) {
        if (is_missing(reader, item))
            continue;
        size_t code = dictionary_find(known->items, text_of_value(reader, item));
        if (code == DICTIONARY_ABSENT)
            return reread_fail_changed();
        array_push(&column->indices, known->places.at[code]);
        given++;
    }
    items_end_set(column);
    if (column_size(column, column->count - 1) < given && !reader->told_of_repeats &&
        reader->input.options.want != WANT_BASKETS) {
        reader->told_of_repeats = true;
        warn("%s:%zu: column '%s' is a set, which holds a repeated item once; to keep the arrays "
             "as text, use --type '%s=string'",
             reader->scanner.file, reader->scanner.line, column->field->name, column->field->name);
    }
    return true;
}

static bool convert_value(struct json_reader *reader, struct batch *batch, size_t c,
                          struct json_value value)
{
    struct cell_converter converter = {&reader->base.head.schema, &reader->stats,
                                       .inferred = reader->inferred};
    struct column *column = batch_column(batch, c);

    if (is_missing(reader, value)) {
        column_add_missing(column);
        return true;
    }
    if (column->field->type == TYPE_SET)
        return convert_set(reader, &reader->columns.at[c], value, column);
    struct cell cell = cell_of(text_of_value(reader, value), value.kind);
    return cell_convert(&converter, batch, c, &cell);
}

static bool convert_record(struct json_reader *reader, struct batch *batch)
{
    for (size_t i = 0, c = 0; i < reader->members.count; i++, c++) {
        const struct json_member *member = &reader->members.at[i];
        c = find_column(reader, member->key, c);
        if (c == DICTIONARY_ABSENT || batch_column(batch, c)->count > batch->count)
            return reread_fail_changed();
        if (!convert_value(reader, batch, c, member->value))
            return false;
    }
    for (size_t c = 0; c < batch->width; c++)
        if (batch_column(batch, c)->count == batch->count)
            column_add_missing(batch_column(batch, c));
    batch_end_records(batch, 1, ++reader->base.records);
    if (reader->halves && !reader->told_of_halves) {
        reader->told_of_halves = true;
        warn("%s:%zu: half a surrogate pair is no character, and is read as U+FFFD",
             reader->scanner.file, reader->scanner.line);
    }
    return true;
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct json_reader *reader = (struct json_reader *)base;
    struct scanner *scanner = &reader->scanner;
    struct batch *batch = &pending->batch;

    for (size_t weight = 0; weight < BATCH_WEIGHT && reader->current < reader->files.count;) {
        struct json_file *file = &reader->files.at[reader->current];
        if ((!scanner->source &&
             !reread_open(&file->reread, scanner, reader->input.options.encoding)) ||
            !next_record(reader))
            return false;
        if (scanner_ended(scanner) != !file->records)
            return reread_fail_changed() || fail_in_row(scanner);
        if (!file->records) {
            scanner_close(scanner);
            spool_free(&file->reread.spool);
            reader->current++;
            continue;
        }
        if (!convert_record(reader, batch))
            return fail_in_row(scanner);
        file->records--;
        weight += 8 * batch->width + scanner->row.raw.length;
    }
    base->done = !batch->count;
    return true;
}

static void close_reader(struct reader *base)
{
    struct json_reader *reader = (struct json_reader *)base;

    scanner_close(&reader->scanner);
    for (size_t i = 0; i < reader->files.count; i++)
        spool_free(&reader->files.at[i].reread.spool);
    for (size_t c = 0; c < reader->columns.count; c++) {
        struct json_column *column = &reader->columns.at[c];
        if (column->items)
            dictionary_free(column->items);
        free(column->items);
        array_free(&column->places);
    }
    array_free(&reader->files);
    array_free(&reader->members);
    array_free(&reader->columns);
    array_free(&reader->room);
    dictionary_free(&reader->keys);
    table_stats_free(&reader->stats);
    free(reader->inferred);
}

static struct reader *open_jsonl(struct input *input)
{
    struct json_reader *reader = memory_zeroed(1, sizeof *reader);
    bool ok = true;

    reader->base = (struct reader){.fetch = fetch, .close = close_reader};
    reader->input = *input;
    head_init(&reader->base.head, "table", NULL);
    table_stats_init(&reader->stats, &reader->input.options.cells, 0);
    array_pad(&reader->files, input->count);
    for (size_t i = 0; ok && i < input->count; i++)
        ok = (!i || input->next(&reader->input)) && count_file(reader, &reader->files.at[i]);
    if (ok && infer_columns(reader, &reader->base.head.schema))
        return &reader->base;
    reader_close(&reader->base);
    return NULL;
}

/* Among several documents, a file of just one JSON value is a document too. */
static bool probe(struct input *input, bool *found)
{
    struct source *source = input->source;
    enum json_shape shape = JSON_UNDECIDED;

    for (size_t size = FIRST_LOOK; shape == JSON_UNDECIDED; size *= 2) {
        if (!source_peek(source, size))
            return false;
        shape = json_shape_of(source_window(source), source->ended || size >= MAX_LINE);
    }
    *found = input->options.want != WANT_DOCUMENTS
                 ? shape != JSON_UNLIKE
                 : shape == JSON_LINES ||
                       (shape == JSON_ONE_LINE && (input->count == 1 || input->current));
    return true;
}

const struct input_format jsonl_format = {
    "jsonl",        "JSON Lines",
    LEVEL_TEXT,     OPTION_SEPARATOR | OPTION_HEADER | OPTION_DECIMAL | OPTION_SKIP,
    .probe = probe, .open = open_jsonl};
