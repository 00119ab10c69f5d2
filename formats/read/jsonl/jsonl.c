/*
 * JSON Lines: an object a line, and a column for each key. Every file is read twice, since the last
 * line may bring a key or change a type.
 */
#include "formats/read/jsonl/reader.h"

#define FIRST_LOOK (64 * KIB)

/* Adds to the latest error, if the format was only guessed. Always false. */
static bool fail_unless_table(const struct read_options *options)
{
    struct error cause = *error_latest();

    return !options->format && fail("%s; if the file is no JSON, use %s", cause.message,
                                    options->want == WANT_BASKETS ? "--separator" : "--from table");
}

static void put_name(struct json_reader *reader, const struct json_member *member)
{
    if (member->parent) {
        put_name(reader, &reader->members.at[member->parent - 1]);
        bytes_put_char(&reader->name, '.');
    }
    bytes_put_text(&reader->name, jsonl_label(reader, member->key));
}

struct text jsonl_dotted_name(struct json_reader *reader, const struct json_member *member)
{
    reader->name.count = 0;
    put_name(reader, member);
    return (struct text){reader->name.at, reader->name.count};
}

/*
 * An object that the user has given a type is one value. Its members, like objects, get
 * no column.
 */
static void keep_typed_objects(struct json_reader *reader)
{
    const struct cell_options *options = &reader->input.options.cells;

    for (size_t i = 0; options->types.count && i < reader->members.count; i++) {
        struct json_member *member = &reader->members.at[i];
        if (member->value.kind != JSON_OBJECT ||
            !has_given_type(options, jsonl_name(reader, member)))
            continue;
        member->value.kind = JSON_NESTED;
        for (size_t end = i + member->inner; i < end;)
            reader->members.at[++i].value.kind = JSON_OBJECT;
    }
}

bool jsonl_next_record(struct json_reader *reader)
{
    struct scanner *scanner = &reader->scanner;

    do {
        if (!scanner_next_filled(scanner))
            return false;
    } while (json_is_comment(scanner_first_cell(scanner)));
    if (scanner_ended(scanner))
        return true;
    reader->ascii = text_is_ascii(scanner->row.raw);
    if (!reader->ascii && !scanner_check_encoding(scanner))
        return false;
    if (!json_split(scanner_first_cell(scanner), &reader->members))
        return fail_unless_table(&reader->input.options) || fail_in_row(scanner);
    keep_typed_objects(reader);
    return true;
}

static void close_reader(struct reader *base)
{
    struct json_reader *reader = (struct json_reader *)base;

    scanner_close(&reader->scanner);
    for (size_t i = 0; i < reader->files.count; i++)
        spool_free(&reader->files.at[i].reread.spool);
    for (size_t c = 0; c < reader->columns.count; c++)
        array_stats_free(&reader->columns.at[c].arrays);
    array_free(&reader->files);
    array_free(&reader->members);
    array_free(&reader->columns);
    array_free(&reader->room);
    array_free(&reader->name);
    dictionary_free(&reader->keys);
    dictionary_free(&reader->outermost_keys);
    dictionary_free(&reader->objects);
    table_stats_free(&reader->stats);
    free(reader->inferred);
}

static struct reader *open_jsonl(struct input *input)
{
    struct json_reader *reader = memory_zeroed(1, sizeof *reader);
    bool ok = true;

    reader->base = (struct reader){.fetch = jsonl_fetch, .close = close_reader};
    reader->input = *input;
    head_init(&reader->base.head, "table", NULL);
    table_stats_init(&reader->stats, &reader->input.options.cells, 0);
    array_pad(&reader->files, input->count);
    for (size_t i = 0; ok && i < input->count; i++)
        ok = (!i || input->next(&reader->input)) && jsonl_count_file(reader, &reader->files.at[i]);
    if (ok && jsonl_infer_columns(reader, &reader->base.head.schema))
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
    "jsonl",        "JSON Lines",      LEVEL_TEXT, OPTION_SEPARATOR | OPTION_HEADER | OPTION_SKIP,
    .probe = probe, .open = open_jsonl};
