/* A sparse column as CLUTO's matrix. Its first line has the totals, so the rows wait in a spool. */
#include "formats/write/printer.h"
#include "lib/base/file.h"
#include "lib/base/number.h"

struct cluto_writer {
    struct writer base;
    size_t column;
    size_t entries;
    struct spool rows;
};

static bool count_entries(struct writer *base, struct piece *piece)
{
    struct cluto_writer *writer = (struct cluto_writer *)base;

    writer->entries += batch_column(&piece->batch, writer->column)->indices.count;
    return true;
}

static bool render(const struct writer *base, struct piece *piece)
{
    const struct column *vectors =
        batch_column(&piece->batch, ((const struct cluto_writer *)base)->column);
    byte_array *out = &piece->bytes;

    for (size_t row = 0; row < vectors->count; row++) {
        for (size_t i = 0; i < column_size(vectors, row); i++) {
            bytes_put(out, " ", i ? 1U : 0U);
            bytes_put_integer(out, (int64_t)column_indices(vectors, row)[i] + 1);
            bytes_put_char(out, ' ');
            bytes_put_real(out, column_entries(vectors, row)[i]);
        }
        bytes_put_char(out, '\n');
    }
    return true;
}

static bool finish(struct writer *base, const struct tail *tail)
{
    const struct cluto_writer *writer = (const struct cluto_writer *)base;
    size_t size = spool_size(&writer->rows);
    byte_array bytes = {0};

    (void)tail;
    bytes_printf(&bytes, "%zu %zu %zu\n", base->records,
                 base->schema->at[writer->column]->labels->records.count, writer->entries);
    bool ok = sink_write(&base->sink, &bytes);
    for (size_t offset = 0; ok && offset < size; offset += bytes.count) {
        char *room = array_resize(&bytes, MIN(size - offset, MIB));
        ok =
            spool_read(&writer->rows, offset, room, bytes.count) && sink_write(&base->sink, &bytes);
    }
    array_free(&bytes);
    return ok;
}

static void close_writer(struct writer *base)
{
    spool_free(&((struct cluto_writer *)base)->rows);
}

struct writer *cluto_writer_open(struct sink sink, const struct head *head,
                                 struct print_options options)
{
    size_t column = schema_find_type(&head->schema, TYPE_SPARSE, "terms");

    if (column == NO_COLUMN) {
        error_set(ERROR_DATA,
                  "--format cluto needs a column of sparse vectors, as vectorize writes");
        return NULL;
    }
    struct cluto_writer *writer = memory_zeroed(1, sizeof *writer);
    writer->base = (struct writer){.sink = sink,
                                   .held = options.no_header ? NULL : &writer->rows,
                                   .admit = count_entries,
                                   .render = render,
                                   .finish = options.no_header ? NULL : finish,
                                   .close = close_writer};
    writer->column = column;
    writer_begin(&writer->base, &head->schema);
    return &writer->base;
}
