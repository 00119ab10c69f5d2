#include "formats/print/holder.h"

#include "formats/record/flow.h"

static bool admit(struct writer *base, struct piece *piece)
{
    batch_copy(&((struct holder *)base)->held->records, &piece->batch, 0, piece->batch.count);
    return true;
}

static void close_holder(struct writer *base)
{
    writer_close(((struct holder *)base)->fallback);
    table_release(((struct holder *)base)->held);
}

struct writer *holder_open(struct holder settings)
{
    struct holder *holder = memory_zeroed(1, sizeof *holder);
    const struct schema *schema = &settings.head->schema;

    *holder = settings;
    holder->base.admit = admit;
    holder->base.close = close_holder;
    holder->held = table_create("model");
    schema_share_all(&holder->held->schema, schema);
    batch_reset(&holder->held->records, schema);
    writer_begin(&holder->base, schema);
    return &holder->base;
}

bool holder_fall_back(struct holder *holder, const struct tail *tail)
{
    return holder->fallback && flow_copy_table(holder->held, holder->fallback) &&
           writer_finish(holder->fallback, tail);
}
