/*
 * C4.5's STEM.data and STEM.test, whose columns STEM.names declares. Fetching only cuts the text at
 * the end of a row, and leaves the parsing for any thread.
 */
#include "formats/read/c45/c45.h"

#include <unistd.h>

#include "formats/infer/role_infer.h"

struct c45_reader {
    struct reader base;
    struct input input;
    struct c45_layout layout;
    size_t lines;   /* fetched from the current file */
    bool new_cases; /* a file is STEM.test, which may have values that training never saw */
};

static bool take_ending(struct text *path, const char *ending)
{
    size_t length = strlen(ending);
    bool ends = path->length > length && !memcmp(path->at + path->length - length, ending, length);

    path->length -= ends ? length : 0;
    return ends;
}

/* Takes off what a compressor added to the name. */
static struct text unpacked_name(const char *path)
{
    static const char *const packings[] = {".gz", ".bz2", ".xz", ".zst"};
    struct text name = text_of(path);

    for (size_t i = 0; i < COUNT_OF(packings); i++)
        take_ending(&name, packings[i]);
    return name;
}

/* The path of STEM.names, to be freed; NULL unless this is STEM.data or STEM.test. */
static char *names_beside(const char *path)
{
    struct text stem = unpacked_name(path);
    byte_array names = {0};

    if (take_ending(&stem, ".data") || take_ending(&stem, ".test"))
        bytes_printf(&names, "%.*s.names", (int)stem.length, stem.at);
    return names.at;
}

/* An encoded batch is the number of lines before its text, and then the text. */
static void put_block(const struct c45_reader *reader, struct text text,
                      struct pending_batch *pending)
{
    bytes_put(&pending->encoded, &reader->lines, sizeof reader->lines);
    bytes_put_text(&pending->encoded, text);
    c45_end_text(&pending->encoded);
}

static struct text block_text(const struct pending_batch *pending)
{
    const byte_array *encoded = &pending->encoded;

    return (struct text){encoded->at + sizeof(size_t), encoded->count - sizeof(size_t)};
}

static void put_rest(struct c45_reader *reader, struct pending_batch *pending)
{
    put_block(reader, source_window(reader->input.source), pending);
    reader->base.records += c45_span_rows(block_text(pending)).rows;
    source_close(reader->input.source);
    reader->input.source = NULL;
}

static bool cut_rows(struct c45_reader *reader, struct pending_batch *pending)
{
    for (size_t size = MIB; size <= MAX_LINE; size *= 2) {
        if (!source_peek(reader->input.source, size))
            return false;
        struct text window = source_window(reader->input.source);
        if (window.length < size) {
            put_rest(reader, pending);
            return true;
        }
        struct c45_span span = c45_span_rows((struct text){window.at, size});
        if (span.rows) {
            put_block(reader, (struct text){window.at, span.length}, pending);
            source_consume(reader->input.source, span.length);
            reader->lines += span.lines;
            reader->base.records += span.rows;
            return true;
        }
    }
    return fail("no row ends within %zu MiB after line %zu", MAX_LINE / MIB, reader->lines);
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    const struct c45_reader *reader = (const struct c45_reader *)base;
    struct c45_scanner scanner = {.file = pending->file, .text = block_text(pending)};

    memcpy(&scanner.lines_before, pending->encoded.at, sizeof scanner.lines_before);
    bool ok = c45_rows_parse(&scanner, &pending->batch, pending->position + 1,
                             reader->layout.target, reader->new_cases ? &base->head.schema : NULL);
    pending->encoded.count = 0;
    c45_scanner_free(&scanner);
    return ok;
}

static bool start_file(struct c45_reader *reader)
{
    struct input *input = &reader->input;

    reader->lines = 0;
    return (c45_prepare(&input->source) &&
            (source_window(input->source).length || fail("it is empty"))) ||
           fail_at("%s", input_file_name(input));
}

/* New values are numbered as they come, so those rows are parsed at once. */
static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct c45_reader *reader = (struct c45_reader *)base;
    struct input *input = &reader->input;

    base->done = !input->source && input->current + 1 == input->count;
    if (base->done)
        return true;
    if (!input->source && !(input->next(input) && start_file(reader)))
        return false;
    pending->file = input_file_name(input);
    return (cut_rows(reader, pending) || fail_at("%s", pending->file)) &&
           (!reader->new_cases || decode(base, pending));
}

static void close_reader(struct reader *base)
{
    source_close(((struct c45_reader *)base)->input.source);
}

static struct reader *open_c45(struct input *input)
{
    struct c45_reader *reader = memory_zeroed(1, sizeof *reader);
    char *names = names_beside(*input->paths);

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    reader->input = *input;
    reader->input.options.format = input->format; /* the first file's names serve them all */
    for (size_t i = 0; i < input->count; i++) {
        struct text name = unpacked_name(input->paths[i]);
        reader->new_cases |= take_ending(&name, ".test");
    }
    head_init(&reader->base.head, "table", NULL);
    bool ok = (names || fail("%s: expected STEM.data or STEM.test, with STEM.names beside it",
                             input_file_name(input))) &&
              c45_names_read(names, input->options.encoding, &reader->base.head.schema,
                             &reader->layout) &&
              start_file(reader) &&
              roles_infer_declared(&reader->base, reader->base.head.schema.count - 1,
                                   &input->options.cells);
    free(names);
    if (ok)
        return &reader->base;
    reader_close(&reader->base);
    return NULL;
}

/* Nothing in the rows tells, so the file's name must. Many a STEM.names is prose about a table. */
static bool probe(struct input *input, bool *found)
{
    const char *path = input->paths[input->current];
    char *names = input->options.by_lines ? NULL : names_beside(path);
    bool present = names && access(names, F_OK) == 0;
    struct schema schema = {0};
    struct c45_layout layout = {0};

    *found = present &&
             (c45_names_read(names, input->options.encoding, &schema, &layout) || layout.sure_form);
    /* Names that --output would replace are no prose. */
    bool ok = *found || !present || error_latest()->kind != ERROR_USAGE;
    if (ok && present && !*found)
        warn("%s is read as a plain table, since its names are not in C4.5's form: %s", path,
             error_latest()->message);
    schema_free(&schema);
    free(names);
    return ok;
}

const struct input_format c45_format = {
    "c45",          "a file of C4.5",
    LEVEL_TEXT,     OPTION_SEPARATOR | OPTION_HEADER | OPTION_DECIMAL | OPTION_NA | OPTION_SKIP,
    .probe = probe, .open = open_c45};
