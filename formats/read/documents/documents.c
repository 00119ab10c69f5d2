#include "formats/read/documents/documents.h"

#include "formats/read/documents/reuters.h"
#include "formats/read/encoding.h"
#include "formats/read/scanner.h"
#include "formats/record/documents.h"
#include "formats/source/walk.h"

#define MAX_DOCUMENT (256 * MIB)

struct document_reader {
    struct reader base;
    struct walk walk;
    bool by_lines;
    size_t whole_files;
    struct scanner lines; /* borrows the walk's file while that has lines left */
    struct text stories;  /* what is left of a Reuters file */
    struct story story;
    byte_array name, line_name;
    struct roll binary, recoded;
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
        roll_add(&reader->recoded, reader->walk.path.at);
    column_end_list(texts, texts->text.count - start);
    batch_end_records(batch, 1, ++reader->base.records);
}

static bool take_line(struct document_reader *reader, struct batch *batch)
{
    struct scanner *lines = &reader->lines;
    byte_array *name = &reader->line_name;
    bool alone = !reader->walk.several && !reader->walk.root;

    if (!scanner_next(lines))
        return false;
    if (!lines->row.cells.count) {
        lines->source = NULL;
        return true;
    }
    name->count = 0;
    if (!alone)
        bytes_printf(name, "%.*s:", (int)reader->name.count, reader->name.at);
    bytes_printf(name, "%zu", lines->line);
    add_document(reader, batch, (struct text){name->at, name->count},
                 alone ? (struct text){0} : parent_folder(file_name(reader)), lines->row.raw);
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
    reader->whole_files++;
    add_document(reader, batch, file_name(reader), parent_folder(file_name(reader)),
                 source_window(file));
    return true;
}

/* Damage can make a member look binary, and only the checksum at its end tells. */
static bool skip_binary(struct document_reader *reader)
{
    struct source *file = reader->walk.file;

    roll_add(&reader->binary, reader->walk.path.at);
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

    if (!encoding_convert(&walk->file, ENCODING_AUTO))
        return false;
    if (encoding_is_not_prose(walk->file))
        return skip_binary(reader);
    reader->name.count = 0;
    bytes_put_mended(&reader->name, walk_name(walk));
    if (!reader->by_lines)
        return take_whole_file(reader, batch);
    reader->lines =
        (struct scanner){.source = walk->file, .file = walk->path.at, .row = reader->lines.row};
    return true;
}

static void report(const struct document_reader *reader)
{
    roll_warn(&reader->walk.hidden, "skipped", "hidden file", "hidden files");
    roll_warn(&reader->walk.irregular, "skipped", "link or special file", "links or special files");
    roll_warn(&reader->binary, "skipped", "binary file", "binary files");
    roll_warn(&reader->recoded, "assumed Windows-1252 for bytes that are not UTF-8 in", "document",
              "documents");
    if (reader->base.records == 1 && reader->whole_files)
        warn("all of %.*s is one document; use --lines for one a line, or --text COL for a table",
             TEXT_ARGS(file_name(reader)));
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
    array_free(&reader->line_name);
}

struct reader *document_text_open(struct source *first, char *const *paths, size_t count,
                                  bool by_lines)
{
    struct document_reader *reader = memory_zeroed(1, sizeof *reader);

    reader->base = (struct reader){.fetch = fetch, .close = close_reader};
    reader->by_lines = by_lines;
    texts_head_init(&reader->base.head);
    walk_start(&reader->walk, first, paths, count);
    return &reader->base;
}
