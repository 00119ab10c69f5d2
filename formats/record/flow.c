#include "formats/record/flow.h"

static bool fetch(void *context, size_t slot)
{
    struct flow *flow = context;

    if (!reader_fetch(flow->reader, &flow->pending[slot]))
        return false;
    if (flow->reader->done)
        flow_stop(flow);
    progress("%zu records", flow->reader->records);
    return true;
}

static bool decode(void *context, size_t slot)
{
    struct flow *flow = context;

    return reader_decode(flow->reader, &flow->pending[slot]);
}

void flow_read(struct flow *flow, struct reader *reader)
{
    flow->reader = reader;
    pipeline_add_ordered(&flow->pipeline, "read", fetch, flow);
    pipeline_add_parallel(&flow->pipeline, "decode", decode, flow);
}

static bool run_step(void *context, size_t slot)
{
    const struct flow_step *step = context;

    return step->run(step->context, &step->flow->pending[slot].batch, slot);
}

static struct flow_step *next_step(struct flow *flow, flow_function *run, void *context)
{
    struct flow_step *step = &flow->steps[flow->pipeline.count];

    *step = (struct flow_step){flow, run, context};
    return step;
}

void flow_add_ordered(struct flow *flow, const char *name, flow_function *run, void *context)
{
    pipeline_add_ordered(&flow->pipeline, name, run_step, next_step(flow, run, context));
}

void flow_add_parallel(struct flow *flow, const char *name, flow_function *run, void *context)
{
    pipeline_add_parallel(&flow->pipeline, name, run_step, next_step(flow, run, context));
}

static bool admit(void *context, size_t slot)
{
    struct flow *flow = context;

    return writer_admit(flow->writer, &flow->pending[slot].batch, &flow->completed[slot]);
}

static bool render(void *context, size_t slot)
{
    struct flow *flow = context;

    return writer_render(flow->writer, &flow->completed[slot]);
}

static bool emit(void *context, size_t slot)
{
    struct flow *flow = context;

    return writer_emit(flow->writer, &flow->completed[slot]);
}

bool flow_run(struct flow *flow, struct writer *writer)
{
    size_t slots = pipeline_slots();

    flow->writer = writer;
    flow->pipeline.slot_bytes = batch_overhead(flow->reader ? flow->reader->head.schema.count : 0) +
                                batch_overhead(writer ? writer->schema->count : 0);
    if (writer) {
        pipeline_add_ordered(&flow->pipeline, "encode", admit, flow);
        pipeline_add_parallel(&flow->pipeline, "encode", render, flow);
        pipeline_add_ordered(&flow->pipeline, "write", emit, flow);
    }
    ALLOCATE(flow->pending, slots);
    ALLOCATE(flow->completed, slots);
    bool ok = pipeline_run(&flow->pipeline);
    for (size_t slot = 0; slot < slots; slot++) {
        pending_batch_free(&flow->pending[slot]);
        piece_list_free(&flow->completed[slot]);
    }
    free(flow->pending);
    free(flow->completed);
    return ok;
}

bool flow_copy(struct reader *reader, struct writer *writer)
{
    struct flow flow = {0};

    flow_read(&flow, reader);
    return flow_run(&flow, writer);
}

bool flow_copy_table(struct table *table, struct writer *writer)
{
    struct reader *reader = reader_of_table(table);
    struct flow flow = {.pipeline.name = table->name};

    flow.pipeline.untimed = batch_weight(&table->records, 0, table->records.count) < BATCH_WEIGHT;
    flow_read(&flow, reader);
    bool ok = flow_run(&flow, writer);
    reader_close(reader);
    return ok;
}

static bool gather(void *context, struct batch *batch, size_t slot)
{
    struct batch *records = context;

    (void)slot;
    if (records->count + batch->count > MAX_TABLE_RECORDS)
        return fail("there are more than the limit of %zu records", MAX_TABLE_RECORDS);
    batch_copy(records, batch, 0, batch->count);
    return true;
}

struct table *flow_gather(struct reader *reader, const char *name)
{
    struct table *table = table_create(name);
    struct flow flow = {.pipeline.name = "loading"};

    schema_share_all(&table->schema, &reader->head.schema);
    batch_reset(&table->records, &table->schema);
    flow_read(&flow, reader);
    flow_add_ordered(&flow, "gather", gather, &table->records);
    if (flow_run(&flow, NULL))
        return table;
    table_release(table);
    return NULL;
}
