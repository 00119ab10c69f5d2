/*
 * Runs items through a row of steps on the OpenMP team. An ordered step sees one item at a time,
 * in order; any other runs on many at once. So reading, computing, compressing and writing all
 * overlap, and the result does not depend on the number of threads. Idle threads sleep.
 */
#ifndef ADIT_BASE_PIPELINE_H
#define ADIT_BASE_PIPELINE_H

#include <stdbool.h>
#include <stddef.h>

/* Items in flight are told apart by their slot, below pipeline_slots(), which later ones reuse. */
typedef bool step_function(void *context, size_t slot);

struct step {
    const char *name; /* for the times that -v reports */
    step_function *run;
    void *context;
    bool ordered;
    const _Atomic size_t *lag;
};

enum { PIPELINE_MAX_STEPS = 32 };

struct pipeline {
    const char *name; /* for -v, if it is not the tool's main one */
    struct step steps[PIPELINE_MAX_STEPS];
    size_t count;
    size_t slot_bytes; /* what a slot holds, if that may be much: then fewer are used */
    bool untimed;      /* so -v leaves it out */
    bool exhausted;    /* the first step, which makes the items, sets this when it has no more */
};

size_t pipeline_slots(void);
void pipeline_add_ordered(struct pipeline *pipeline, const char *name, step_function *run,
                          void *context);
void pipeline_add_parallel(struct pipeline *pipeline, const char *name, step_function *run,
                           void *context);

/*
 * An ordered step that holds an item back until the ordered step before it has taken `*lag` more,
 * or all there are. The lag may change on the way, and must be under pipeline_slots().
 */
void pipeline_add_trailing(struct pipeline *pipeline, const char *name, step_function *run,
                           void *context, const _Atomic size_t *lag);

/* If steps fail, the items before the earliest such item are finished, and its error stands. */
bool pipeline_run(struct pipeline *pipeline);

/* Seconds since some fixed moment. */
double clock_seconds(void);

#endif
