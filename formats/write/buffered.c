#include "formats/write/buffered.h"

#include "formats/record/flow.h"

static bool admit(struct writer *base, struct piece *piece)
{
    batch_copy(&((struct model_buffer *)base)->held->records, &piece->batch, 0, piece->batch.count);
    return true;
}

static void close_holder(struct writer *base)
{
    writer_close(((struct model_buffer *)base)->fallback);
    table_release(((struct model_buffer *)base)->held);
}

struct writer *model_buffer_open(struct model_buffer settings)
{
    struct model_buffer *buffer = memory_zeroed(1, sizeof *buffer);
    const struct schema *schema = &settings.head->schema;

    *buffer = settings;
    buffer->base.admit = admit;
    buffer->base.close = close_holder;
    buffer->held = table_create("model");
    schema_share_all(&buffer->held->schema, schema);
    batch_reset(&buffer->held->records, schema);
    writer_begin(&buffer->base, schema);
    return &buffer->base;
}

bool model_buffer_fall_back(struct model_buffer *buffer, const struct tail *tail)
{
    return buffer->fallback && flow_copy_table(buffer->held, buffer->fallback) &&
           writer_finish(buffer->fallback, tail);
}
