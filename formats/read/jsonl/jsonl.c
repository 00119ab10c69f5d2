/*
 * JSON Lines: an object a line, and a column for each key. Every file is read twice, since the last
 * line may bring a key or change a type. Both passes work on blocks of lines in parallel.
 */
#include "formats/read/jsonl/reader.h"

#define FIRST_LOOK (64 * KIB)

static void close_reader(struct reader *base)
{
    struct json_reader *reader = (struct json_reader *)base;

    scanner_close(&reader->scanner);
    for (size_t i = 0; i < reader->files.count; i++) {
        spool_free(&reader->files.at[i].reread.spool);
        array_free(&reader->files.at[i].extents);
    }
    for (size_t c = 0; c < reader->columns.count; c++)
        array_stats_free(&reader->columns.at[c].arrays);
    array_free(&reader->files);
    array_free(&reader->columns);
    array_free(&reader->block);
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

    reader->base =
        (struct reader){.fetch = jsonl_fetch, .decode = jsonl_decode, .close = close_reader};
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
