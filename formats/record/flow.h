/* A pipeline (lib/base/pipeline.h) whose items are batches of records, changed in place. */
#ifndef ADIT_RECORD_FLOW_H
#define ADIT_RECORD_FLOW_H

#include "formats/record/reader.h"
#include "formats/record/writer.h"
#include "lib/base/pipeline.h"

typedef bool flow_function(void *context, struct batch *batch, size_t slot);

/*
 * A zeroed flow has no steps.
 * Its first is flow_read, or an ordered one that ends with flow_stop.
 */
struct flow {
    struct pipeline pipeline;
    struct flow_step {
        struct flow *flow;
        flow_function *run;
        void *context;
    } steps[PIPELINE_MAX_STEPS];
    struct pending_batch *pending;
    struct piece_list *completed;
    struct reader *reader;
    struct writer *writer;
};

void flow_read(struct flow *flow, struct reader *reader);
void flow_add_ordered(struct flow *flow, const char *name, flow_function *run, void *context);
void flow_add_parallel(struct flow *flow, const char *name, flow_function *run, void *context);

static inline void flow_stop(struct flow *flow)
{
    flow->pipeline.exhausted = true;
}

/* How many records were read before the batch in this slot. */
static inline size_t flow_position(const struct flow *flow, size_t slot)
{
    return flow->pending[slot].position;
}

/* Runs the flow, once. The batches end in `writer`, or nowhere if it is NULL. */
bool flow_run(struct flow *flow, struct writer *writer);

/* Moves all of a reader's records to a writer, or just verifies them if that is NULL. */
bool flow_copy(struct reader *reader, struct writer *writer);
bool flow_copy_table(struct table *table, struct writer *writer);

/* Reads all of the records into a table of that name. */
struct table *flow_gather(struct reader *reader, const char *name);

#endif
