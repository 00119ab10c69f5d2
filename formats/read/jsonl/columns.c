/* Makes the schema of JSON Lines from what the first pass found. */
#include <stdio.h>

#include "formats/read/jsonl/reader.h"
#include "lib/base/sort.h"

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
    role_stats_array roles = reader->stats.roles;
    struct dictionary keys = reader->keys;
    word_array order = {0};

    for (size_t c = 0; c < keys.count; c++)
        if (is_column(reader, c))
            array_push(&order, (uint64_t)columns[c].outermost << 32 | c);
    words_sort(order.at, order.count);
    memset(&reader->columns, 0, sizeof reader->columns);
    memset(&reader->stats.columns, 0, sizeof reader->stats.columns);
    reader->stats.roles = (role_stats_array){0};
    array_pad(&reader->stats.roles, MIN(roles.count, order.count));
    reader->keys = (struct dictionary){0};
    for (size_t i = 0; i < order.count; i++) {
        uint32_t c = (uint32_t)order.at[i];
        array_push(&reader->columns, columns[c]);
        array_push(&reader->stats.columns, stats[c]);
        if (MAX(i, c) < roles.count)
            SWAP(struct role_stats, reader->stats.roles.at[i], roles.at[c]);
        dictionary_add(&reader->keys, dictionary_text(&keys, c));
    }
    free(columns);
    free(stats);
    role_stats_free(&roles);
    dictionary_free(&keys);
    array_free(&order);
}

/* Once for each kind of loss. Arrays that are kept as text lose nothing. */
static void warn_of_losses(const struct json_reader *reader, const struct schema *schema)
{
    bool tell_repeat = reader->input.options.want != WANT_BASKETS;
    struct place half = reader->half;

    for (size_t c = 0; c < schema->count; c++) {
        const struct json_column *column = &reader->columns.at[c];
        if (schema->at[c]->type != TYPE_SET)
            continue;
        if (tell_repeat && column->repeat.file) {
            warn_of_repeated_item(schema->at[c], column->repeat);
            tell_repeat = false;
        }
        half = half.file ? half : column->half;
    }
    if (half.file)
        warn("%s:%zu: half a surrogate pair is no character, and is read as U+FFFD", half.file,
             half.line);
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
        char number[24];
        snprintf(number, sizeof number, "%zu", c + 1);
        array_stats_add_field(&reader->columns.at[c].arrays, schema, key.length ? key.at : number,
                              reader->stats.options);
    }
    if (!(reader->inferred = schema_infer(schema, &reader->stats)))
        return false;
    for (size_t c = 0; c < schema->count; c++) {
        array_stats_settle(&reader->columns.at[c].arrays, schema->at[c], &texts);
        reader->nominals |= schema->at[c]->type == TYPE_NOMINAL;
    }
    text_arrays_warn(&texts);
    warn_of_losses(reader, schema);
    return true;
}
