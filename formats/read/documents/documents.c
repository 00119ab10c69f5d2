/*
 * Files of prose, in folders and archives or on their own, as a table of name, label and text.
 * A document is a file, a story of Reuters-21578, or else a line.
 */
#include "formats/record/documents.h"
#include "formats/read/delimited/header_detect.h"
#include "formats/read/delimited/table_bounds.h"
#include "formats/read/documents/reuters.h"
#include "formats/source/walk.h"

#define MAX_DOCUMENT (256 * MIB)

enum {
    BINARY_PROBE_SIZE = 512,
    CONVINCING_ROWS = 3, /* fewer lines of prose might have equally many commas by chance */
};

struct document_reader {
    struct reader base;
    struct walk walk;
    bool by_lines, by_files;
    const char *encoding;
    struct scanner lines; /* borrows the walk's file while that has lines left */
    struct text stories;  /* what is left of a Reuters file */
    struct story story;
    byte_array name, scratch;
    struct file_tally binary, invalid;
};

static struct text parent_folder(struct text path)
{
    struct text parent = {0};

    for (struct text part = text_split(&path, '/'); path.at; part = text_split(&path, '/'))
        if (part.length && !text_is(part, "."))
            parent = part;
    return text_is(parent, "..") ? (struct text){0} : parent;
}

static struct text file_name(const struct document_reader *reader)
{
    return (struct text){reader->name.at, reader->name.count};
}

static void add_document(struct document_reader *reader, struct batch *batch, struct text name,
                         struct text label, struct text text)
{
    struct column *texts = batch_column(batch, DOCUMENT_TEXT);
    size_t start = texts->text.count;

    document_add_heading(batch, &reader->base.head.schema, name, label);
    if (bytes_put_mended(&texts->text, text))
        file_tally_add(&reader->invalid, reader->walk.path.at);
    column_end_list(texts, texts->text.count - start);
    batch_end_records(batch, 1, ++reader->base.records);
}

/* The input is one file, and no folder or archive. */
static bool is_alone(const struct document_reader *reader)
{
    return !reader->walk.several && !reader->walk.root;
}

static bool take_line(struct document_reader *reader, struct batch *batch)
{
    struct scanner *lines = &reader->lines;
    byte_array *name = &reader->scratch;
    bool alone = is_alone(reader);

    if (!scanner_next(lines))
        return false;
    if (scanner_ended(lines)) {
        lines->source = NULL;
        return true;
    }
    struct text line = lines->row.raw;
    while (line.length && is_break(line.at[line.length - 1]))
        line.length--;
    name->count = 0;
    if (!alone)
        bytes_printf(name, "%.*s:", (int)reader->name.count, reader->name.at);
    bytes_printf(name, "%zu", lines->line);
    add_document(reader, batch, (struct text){name->at, name->count},
                 alone ? (struct text){0} : parent_folder(file_name(reader)), line);
    return true;
}

static bool take_story(struct document_reader *reader, struct batch *batch)
{
    struct story *story = &reader->story;

    if (!reuters_next(&reader->stories, story))
        return fail_at("%s", reader->walk.path.at);
    add_document(reader, batch, story->id, story->topic,
                 (struct text){story->text.at, story->text.count});
    return true;
}

static bool has_several_lines(struct text text)
{
    size_t lines = 0;
    bool in_line = false;

    for (size_t i = 0; i < text.length && lines < 2; i++) {
        bool starts = !in_line && (unsigned char)text.at[i] > ' ';
        in_line = starts || (in_line && !is_break(text.at[i]));
        lines += starts;
    }
    return lines > 1;
}

static bool take_whole_file(struct document_reader *reader, struct batch *batch)
{
    struct source *file = reader->walk.file;

    while (!file->ended && source_window(file).length <= MAX_DOCUMENT)
        if (!source_peek(file, MIN(2 * source_window(file).length, MAX_DOCUMENT) + 1))
            return false;
    if (!file->ended)
        return fail("it is over the limit of %zu MiB for one document; use --lines, or split it",
                    MAX_DOCUMENT / MIB);
    if (reuters_recognise(source_window(file))) {
        reader->stories = source_window(file);
        return true;
    }
    if (is_alone(reader) && !reader->by_files && has_several_lines(source_window(file)))
        return fail("it may be one document or many; use --lines for one a line, --text COL for "
                    "one in each row of a table, or --files if it is all one");
    add_document(reader, batch, file_name(reader), parent_folder(file_name(reader)),
                 source_window(file));
    return true;
}

/* Backspaces and escapes are what terminals' logs are marked up with. */
static bool is_odd_control(unsigned char byte)
{
    return (byte < ' ' && !strchr("\b\t\n\v\f\r\033", byte)) || byte == 0x7f;
}

/* One random byte in ten is such a control. Text may be ruled or padded with one or two kinds. */
static bool is_binary(const struct source *source)
{
    struct text start = source_window(source);
    size_t length = MIN(start.length, BINARY_PROBE_SIZE);
    bool seen[128] = {0};
    size_t controls = 0;
    size_t kinds = 0;

    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)start.at[i];
        if (!is_odd_control(byte))
            continue;
        controls++;
        kinds += !seen[byte];
        seen[byte] = true;
    }
    return (controls > length / 32 && kinds > 2) || source_is_binary(source);
}

/* Damage can make a member look binary, and only the checksum at its end tells. */
static bool skip_binary(struct document_reader *reader)
{
    struct source *file = reader->walk.file;

    file_tally_add(&reader->binary, reader->walk.path.at);
    while (reader->walk.archive && !file->ended) {
        source_consume(file, source_window(file).length);
        if (!source_peek(file, 1))
            return false;
    }
    return true;
}

static bool take_file(struct document_reader *reader, struct batch *batch)
{
    struct walk *walk = &reader->walk;

    if (!source_decode(&walk->file, reader->encoding))
        return false;
    if (is_binary(walk->file))
        return skip_binary(reader);
    struct text name = text_normalize(walk_name(walk), &reader->scratch);
    reader->name.count = 0;
    (text_is_utf8(name) ? bytes_put_text : bytes_put_visible)(&reader->name, name);
    if (!reader->by_lines)
        return take_whole_file(reader, batch);
    reader->lines =
        (struct scanner){.source = walk->file, .file = walk->path.at, .row = reader->lines.row};
    return true;
}

static void report(const struct document_reader *reader)
{
    file_tally_warn(&reader->walk.hidden, "skipped", "hidden file", "hidden files");
    file_tally_warn(&reader->walk.irregular, "skipped", "link or special file",
                    "links or special files");
    file_tally_warn(&reader->binary, "skipped", "binary file", "binary files");
    file_tally_warn(&reader->invalid,
                    "bytes that are not UTF-8, nor in the encoding of --encoding, part words in",
                    "document", "documents");
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct document_reader *reader = (struct document_reader *)base;
    struct batch *batch = &pending->batch;
    bool ok = true;

    while (ok && batch_weight(batch, 0, batch->count) < BATCH_WEIGHT) {
        if (reader->lines.source)
            ok = take_line(reader, batch);
        else if (reader->stories.at)
            ok = take_story(reader, batch);
        else if ((ok = walk_next(&reader->walk)) && reader->walk.file)
            ok = take_file(reader, batch) || fail_at("%s", reader->walk.path.at);
        else
            break;
    }
    base->done = ok && !batch->count;
    if (base->done)
        report(reader);
    return ok;
}

static void close_reader(struct reader *base)
{
    struct document_reader *reader = (struct document_reader *)base;

    reader->lines.source = NULL;
    scanner_close(&reader->lines);
    walk_free(&reader->walk);
    array_free(&reader->story.text);
    array_free(&reader->name);
    array_free(&reader->scratch);
}

static struct reader *open_documents(struct input *input)
{
    struct document_reader *reader = memory_zeroed(1, sizeof *reader);

    reader->base = (struct reader){.fetch = fetch, .close = close_reader};
    reader->by_lines = input->options.by_lines;
    reader->by_files = input->options.by_files;
    reader->encoding = input->options.encoding;
    texts_head_init(&reader->base.head);
    walk_start(&reader->walk, input->source, input->paths, input->count);
    return &reader->base;
}

/* A folder or an archive; or files of which the first can be no table, and may be skipped. */
static bool probe_collection(struct input *input, bool *found)
{
    const struct read_options *options = &input->options;

    *found = options->want == WANT_DOCUMENTS && !options->format && !input->current;
    if (!*found || !input->source || archive_recognise(input->source))
        return true;
    if (!source_decode(&input->source, options->encoding))
        return false;
    *found = source_window(input->source).length
                 ? options->by_lines || options->by_files || source_is_binary(input->source)
                 : input->count > 1;
    return true;
}

static bool has_text_column(const struct sample *sample, const struct read_options *options)
{
    struct table_start start = header_detect(sample, options);
    struct row header = {0};
    bool found = false;

    if (start.row < sample->rows.count)
        sample_split(sample, start.row, &header);
    for (size_t c = 0; c < header.cells.count; c++)
        found |= text_is_any_case(header.cells.at[c].text, "text");
    array_free(&header.cells);
    return found;
}

/*
 * Text is a table if it has a column `text`, or if it is alone and all its rows are
 * equally wide.
 */
static bool probe_prose(struct input *input, bool *found)
{
    struct scanner scanner = {
        .source = input->source, .file = input_file_name(input), .dialect.quotes = true};
    struct sample sample = {0};

    *found = input->options.want == WANT_DOCUMENTS && !input->current &&
             !table_is_one_column(input->source, &input->options);
    if (!*found)
        return true;
    if (!dialect_widen_window(input->source))
        return false;
    dialect_choose(&sample, &scanner, input);
    bool delimited = sample.width > 1 && sample.dialect.separator != SEPARATOR_BLANKS;
    bool regular =
        delimited && sample.agreeing == sample.voting && sample.voting >= CONVINCING_ROWS;
    *found = !(regular && input->count == 1) &&
             !(delimited && has_text_column(&sample, &input->options));
    array_free(&sample.rows);
    return !(regular && *found) ||
           fail("it looks like a table; use --text COL for a document in each row, or --files for "
                "one in each file");
}

enum {
    TABLE_OPTIONS =
        OPTION_SEPARATOR | OPTION_HEADER | OPTION_DECIMAL | OPTION_TYPE | OPTION_NA | OPTION_SKIP
};

const struct input_format collection_format = {.title = "a collection of documents",
                                               .level = LEVEL_BYTES,
                                               .excludes = TABLE_OPTIONS,
                                               .probe = probe_collection,
                                               .open = open_documents,
                                               .has_lines = true};

const struct input_format prose_format = {.title = "a document",
                                          .level = LEVEL_TEXT,
                                          .excludes = TABLE_OPTIONS,
                                          .probe = probe_prose,
                                          .open = open_documents};
