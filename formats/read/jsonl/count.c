/* The first pass over JSON Lines, which finds the columns and their types. */
#include "formats/read/jsonl/reader.h"
#include "lib/base/sort.h"

enum {
    FREE_CELLS = 1 << 26,    /* past so many cells... */
    CELLS_PER_MEMBER = 1000, /* ...one in so many must be given */
    MAX_OBJECT_NAME = 1024,  /* since each of its columns repeats it */
};

static bool check_key_count(const struct dictionary *keys)
{
    return keys->count <= MAX_COLUMNS ||
           fail("there are more than the limit of %zu keys", MAX_COLUMNS);
}

static bool add_object(struct json_reader *reader, struct text name)
{
    if (name.length > MAX_OBJECT_NAME)
        return fail("the name of the object '%.*s' is over the limit of %d bytes", TEXT_ARGS(name),
                    MAX_OBJECT_NAME);
    dictionary_add(&reader->objects, name);
    return check_key_count(&reader->objects);
}

static bool add_column(struct json_reader *reader, const struct json_member *member, size_t *c)
{
    struct text name = jsonl_name(reader, member);

    if (memchr(name.at, '\0', name.length))
        return fail("a key holds a NUL, which no column's name can");
    *c = dictionary_add(&reader->keys, name);
    array_pad(&reader->columns, *c + 1);
    array_pad(&reader->stats.columns, *c + 1);
    role_stats_add_column(&reader->stats.roles, name);
    while (member->parent)
        member = &reader->members.at[member->parent - 1];
    reader->columns.at[*c].outermost =
        dictionary_add(&reader->outermost_keys, jsonl_name(reader, member));
    return check_key_count(&reader->keys);
}

static void count_items(struct json_reader *reader, struct dictionary *items, struct text rest)
{
    for (struct json_value item; json_take_item(&rest, &item);)
        if (!jsonl_is_missing(reader, item))
            dictionary_add(items, jsonl_label(reader, item));
}

/* An array of numbers is more likely a vector, unless baskets are wanted. */
static void count_value(struct json_reader *reader, size_t c, struct json_value value)
{
    struct array_stats *arrays = &reader->columns.at[c].arrays;
    struct place place = scanner_place(&reader->scanner);
    struct cell cell = jsonl_cell(jsonl_text(reader, value), value.kind);

    arrays->values++;
    table_stats_add(&reader->stats, c, cell, place);
    if (value.kind <= JSON_STRING)
        role_stats_add(&reader->stats.roles, c, cell.text);
    if (value.kind >= JSON_WORDS && *value.text.at == '[')
        array_stats_add(arrays, value.numbers, place);
    if (value.kind == JSON_WORDS ||
        (value.kind == JSON_LIST && reader->input.options.want == WANT_BASKETS))
        count_items(reader, array_stats_add_set(arrays), value.text);
}

/* Whether the keys could be a table's columns: all hold arrays, or objects of one size. */
static bool could_be_table(const json_members *members)
{
    size_t keys = 0;

    for (size_t i = 0; i < members->count; i += members->at[i].inner + 1, keys++) {
        const struct json_member *member = &members->at[i];
        bool is_array = member->value.kind >= JSON_WORDS && *member->value.text.at == '[';
        if (member->inner != members->at[0].inner || !(is_array || member->inner > 1))
            return false;
    }
    return keys > 1;
}

static bool count_record(struct json_reader *reader)
{
    size_t records = ++reader->stats.rows;

    reader->member_count += reader->members.count;
    reader->whole_table = records == 1 && could_be_table(&reader->members);
    for (size_t i = 0, c = 0; i < reader->members.count; i++) {
        const struct json_member *member = &reader->members.at[i];
        struct text name = jsonl_name(reader, member);
        if (member->value.kind == JSON_OBJECT) {
            if (!add_object(reader, name))
                return false;
            continue;
        }
        c = jsonl_find_column(reader, name, c);
        if (c == DICTIONARY_ABSENT && !add_column(reader, member, &c))
            return false;
        if (reader->columns.at[c].latest == records)
            return fail("the key '%.*s' is there twice", TEXT_ARGS(name));
        reader->columns.at[c].latest = records;
        if (!jsonl_is_missing(reader, member->value))
            count_value(reader, c, member->value);
        c++;
    }
    return records * reader->keys.count <= FREE_CELLS + CELLS_PER_MEMBER * reader->member_count ||
           fail(
               "%zu keys so far, and nearly all absent from each line, are past the limit for a "
               "table; put what varies in the values, or keep an object of such keys as text with --type COL=string",
               reader->keys.count);
}

bool jsonl_count_file(struct json_reader *reader, struct json_file *file)
{
    struct scanner *scanner = &reader->scanner;

    input_scan(&reader->input, scanner);
    if (!reread_keep(&file->reread, reader->input.paths[reader->input.current], scanner))
        return false;
    for (;; file->records++) {
        if (!jsonl_next_record(reader))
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

/* A key that is an object wherever it is not null is no column. */
static bool is_column(const struct json_reader *reader, size_t c)
{
    return reader->columns.at[c].arrays.values ||
           dictionary_find(&reader->objects, dictionary_text(&reader->keys, c)) ==
               DICTIONARY_ABSENT;
}

/* An object's columns stand where its key first did, however late they came. */
static void arrange_columns(struct json_reader *reader)
{
    struct json_column *columns = reader->columns.at;
    struct column_stats *stats = reader->stats.columns.at;
    struct dictionary keys = reader->keys;
    word_array order = {0};

    for (size_t c = 0; c < keys.count; c++)
        if (is_column(reader, c))
            array_push(&order, (uint64_t)columns[c].outermost << 32 | c);
    words_sort(order.at, order.count);
    memset(&reader->columns, 0, sizeof reader->columns);
    memset(&reader->stats.columns, 0, sizeof reader->stats.columns);
    reader->keys = (struct dictionary){0};
    for (size_t i = 0; i < order.count; i++) {
        uint32_t c = (uint32_t)order.at[i];
        array_push(&reader->columns, columns[c]);
        array_push(&reader->stats.columns, stats[c]);
        dictionary_add(&reader->keys, dictionary_text(&keys, c));
    }
    free(columns);
    free(stats);
    dictionary_free(&keys);
    array_free(&order);
}

bool jsonl_infer_columns(struct json_reader *reader, struct schema *schema)
{
    const struct read_options *options = &reader->input.options;
    struct text_arrays texts = {0};

    if (reader->whole_table && options->want == WANT_TABLE && !options->format)
        return fail("%s: its one line looks like a whole table, and would be one record; save a "
                    "record a line, as to_json(orient='records', lines=True) does in pandas, or "
                    "use --from jsonl",
                    source_name(*reader->input.paths));
    if (reader->objects.count)
        arrange_columns(reader);
    if (!reader->columns.count)
        return fail("%s: it holds no JSON object with a key", source_name(*reader->input.paths));
    for (size_t c = 0; c < reader->columns.count; c++) {
        struct text key = dictionary_text(&reader->keys, c);
        reader->room.count = 0;
        bytes_printf(&reader->room, "%zu", c + 1);
        array_stats_add_field(&reader->columns.at[c].arrays, schema,
                              key.length ? key.at : reader->room.at, reader->stats.options);
    }
    if (!(reader->inferred = schema_infer(schema, &reader->stats)))
        return false;
    for (size_t c = 0; c < schema->count; c++)
        array_stats_settle(&reader->columns.at[c].arrays, schema->at[c], &texts);
    text_arrays_warn(&texts);
    reader->halves = 0;
    return true;
}
