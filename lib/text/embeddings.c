#include "lib/text/embeddings.h"

#include "formats/read/input.h"
#include "formats/record/documents.h"

static struct table *read_vectors(struct reader *reader)
{
    const struct schema *schema = &reader->head.schema;
    size_t vector = schema_find_type(schema, TYPE_DENSE, EMBEDDING);
    struct matrix_options options = {.measurements = true};

    for (size_t c = 0; vector != NO_COLUMN && c < schema->count; c++)
        if (c != vector)
            array_push(&options.ignored, schema->at[c]->name);
    struct table *matrix = matrix_read(reader, &options);
    array_free(&options.ignored);
    return matrix;
}

static bool check_values(const struct table *matrix)
{
    const struct column *values = matrix_values(matrix);

    if (values->field->type != TYPE_DENSE)
        return fail("its vectors are sparse, and --embeddings takes dense ones");
    for (size_t i = 0; i < values->reals.count; i++)
        if (isnan(values->reals.at[i]))
            return fail("row %zu has NaN or a missing number; encode that document again",
                        i / matrix_width(matrix) + 1);
    return true;
}

struct table *embeddings_read(const char *path)
{
    char *paths[] = {(char *)path};
    struct read_options options = {.want = WANT_TABLE};
    struct reader *reader = input_open(paths, 1, &options);

    if (!reader)
        return NULL;
    struct table *matrix = read_vectors(reader);
    reader_close(reader);
    if (matrix && check_values(matrix))
        return matrix;
    table_release(matrix);
    error_prefix("--embeddings %s", source_name(path));
    return NULL;
}

bool embeddings_check_count(const struct table *embeddings, const char *path, size_t documents)
{
    size_t rows = embeddings->records.count;

    return rows == documents ||
           fail(
               "%s has %zu embedding%s for %zu document%s; encode each one, even if it is empty, in "
               "the same order",
               source_name(path), rows, PLURAL(rows), documents, PLURAL(documents));
}
