#include "lib/itemize/pairs.h"

#include "formats/source/source.h"
#include "lib/base/sort.h"

/* A counting sort. Each list's start serves as its cursor, and so ends as the next list's start. */
void pairs_group(pair_array *pairs, size_t keys, bool mirrored, struct column *lists)
{
    static const struct field sets = {.type = TYPE_SET};

    column_reset(lists, &sets);
    array_pad(&lists->starts, keys + 2);
    size_t *cursors = lists->starts.at + 1;
    for (size_t i = 0; i < pairs->count; i++) {
        cursors[pairs->at[i].key + 1]++;
        if (mirrored)
            cursors[pairs->at[i].member + 1]++;
    }
    for (size_t key = 0; key < keys; key++)
        cursors[key + 1] += cursors[key];
    uint32_t *members = array_resize(&lists->indices, cursors[keys]);
    for (size_t i = 0; i < pairs->count; i++) {
        struct pair pair = pairs->at[i];
        members[cursors[pair.key]++] = pair.member;
        if (mirrored)
            members[cursors[pair.member]++] = pair.key;
    }
    lists->starts.count = keys + 1;
    lists->count = keys;
    array_free(pairs);
}

void lists_make_distinct(struct column *lists)
{
    size_t end = 0;

    for (size_t i = 0; i < lists->count; i++) {
        uint32_t *members = lists->indices.at + lists->starts.at[i];
        size_t size = indices_sort_distinct(members, column_size(lists, i));
        memmove(lists->indices.at + end, members, size * sizeof *members);
        lists->starts.at[i] = end;
        end += size;
    }
    lists->starts.at[lists->count] = lists->indices.count = end;
}

static bool code_column(struct coder *coder, const struct schema *schema, size_t column,
                        struct codebook *codebook)
{
    return coder_init(coder, schema, (struct selector){column, NO_COLUMN, schema->at[column]->type},
                      codebook);
}

bool pair_file_open(struct pair_file *file, const char *path, const char *wanted,
                    const struct input_format *format, struct codebook *codebook)
{
    static char *both[] = {"1", "2"};
    struct read_options options = {
        .format = format, .header = HEADER_ABSENT, .cells.names = {both, COUNT_OF(both), 0}};

    *file = (struct pair_file){.path = path};
    file->reader = input_open((char *const *)&file->path, 1, &options);
    if (!file->reader)
        return false;
    const struct schema *schema = &file->reader->head.schema;
    if (schema->count < 2)
        return fail("%s: it needs two columns, %s", source_name(path), wanted);
    reader_use_column(file->reader, 0);
    reader_use_column(file->reader, 1);
    return (code_column(&file->first, schema, 0, codebook) &&
            code_column(&file->second, schema, 1, codebook)) ||
           fail_at("%s", source_name(path));
}

void pair_file_close(struct pair_file *file)
{
    reader_close(file->reader);
    coder_free(&file->first);
    coder_free(&file->second);
}

bool gather_batches(struct reader *reader, flow_function *gather, void *context)
{
    struct flow flow = {.pipeline.name = "input"};

    flow_read(&flow, reader);
    flow_add_ordered(&flow, "gather", gather, context);
    return flow_run(&flow, NULL);
}
