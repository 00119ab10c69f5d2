/* Fetching only cuts the text at the end of a row, and leaves the parsing for any thread. */
#include "formats/read/c45/c45.h"

#include "formats/read/c45/names.h"
#include "formats/read/c45/rows.h"
#include "formats/read/scanner.h"

struct c45_reader {
    struct reader base;
    string_array paths;
    size_t current;
    struct source *source; /* of the current file, once it is open */
    size_t lines;          /* fetched from that */
};

static bool open_file(struct c45_reader *reader)
{
    reader->lines = 0;
    reader->source = source_open(reader->paths.at[reader->current]);
    return reader->source && c45_prepare(&reader->source) &&
           (source_window(reader->source).length || fail("it is empty"));
}

/* An encoded batch is the number of lines before its text, and then the text. */
static void deliver(const struct c45_reader *reader, struct text text,
                    struct pending_batch *pending)
{
    bytes_put(&pending->encoded, &reader->lines, sizeof reader->lines);
    bytes_put_text(&pending->encoded, text);
    c45_end_text(&pending->encoded);
}

static struct text delivered(const struct pending_batch *pending)
{
    const byte_array *encoded = &pending->encoded;

    return (struct text){encoded->at + sizeof(size_t), encoded->count - sizeof(size_t)};
}

static void deliver_rest(struct c45_reader *reader, struct pending_batch *pending)
{
    deliver(reader, source_window(reader->source), pending);
    reader->base.records += c45_span_rows(delivered(pending)).rows;
    source_close(reader->source);
    reader->source = NULL;
    reader->current++;
}

static bool cut_rows(struct c45_reader *reader, struct pending_batch *pending)
{
    for (size_t size = MIB; size <= MAX_LINE; size *= 2) {
        if (!source_peek(reader->source, size))
            return false;
        struct text window = source_window(reader->source);
        if (window.length < size) {
            deliver_rest(reader, pending);
            return true;
        }
        struct c45_span span = c45_span_rows((struct text){window.at, size});
        if (span.rows) {
            deliver(reader, (struct text){window.at, span.length}, pending);
            source_consume(reader->source, span.length);
            reader->lines += span.lines;
            reader->base.records += span.rows;
            return true;
        }
    }
    return fail("no row ends within %zu MiB after line %zu", MAX_LINE / MIB, reader->lines);
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct c45_reader *reader = (struct c45_reader *)base;

    base->done = reader->current == reader->paths.count;
    if (base->done)
        return true;
    pending->file = source_name(reader->paths.at[reader->current]);
    return ((reader->source || open_file(reader)) && cut_rows(reader, pending)) ||
           fail_at("%s", pending->file);
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    struct c45_scanner scanner = {.file = pending->file, .text = delivered(pending)};

    (void)base;
    memcpy(&scanner.lines_before, pending->encoded.at, sizeof scanner.lines_before);
    bool ok = c45_rows_parse(&scanner, &pending->batch, pending->position + 1);
    c45_scanner_free(&scanner);
    return ok;
}

static void close_reader(struct reader *base)
{
    struct c45_reader *reader = (struct c45_reader *)base;

    source_close(reader->source);
    strings_free(&reader->paths);
}

struct reader *c45_text_open_all(const char *names, char *const *paths, size_t count,
                                 bool new_cases)
{
    struct c45_reader *reader = memory_zeroed(1, sizeof *reader);
    struct schema *schema = &reader->base.head.schema;

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    head_init(&reader->base.head, "table", NULL);
    for (size_t i = 0; i < count; i++)
        array_push(&reader->paths, memory_string(paths[i]));
    bool ok = c45_names_read(names, schema);
    for (size_t c = 0; new_cases && c < schema->count; c++) {
        if (schema->at[c]->type == TYPE_NOMINAL)
            schema->at[c]->type = TYPE_STRING;
        dictionary_free(&schema->at[c]->values);
    }
    if (ok && (open_file(reader) || fail_at("%s", source_name(paths[0]))))
        return &reader->base;
    reader_close(&reader->base);
    return NULL;
}

struct reader *c45_text_open(const char *names, const char *data)
{
    return c45_text_open_all(names, (char *[]){(char *)data}, 1, false);
}
