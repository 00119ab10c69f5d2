#include "lib/base/pipeline.h"

#include <assert.h>
#include <omp.h>
#include <pthread.h>

#include "lib/base/array.h"

#define NO_ITEM SIZE_MAX

struct place {
    size_t step; /* the item's next one */
    bool running;
};

/* Items are numbered from 0, and item i has slot i % slot_count. All is guarded by `lock`. */
struct run {
    struct pipeline *pipeline;
    struct place *slots;
    size_t slot_count;
    size_t oldest;                   /* the first unfinished item */
    size_t end;                      /* the first item that will not finish, once that is known */
    size_t turn[PIPELINE_MAX_STEPS]; /* the item that each ordered step takes next */
    double seconds[PIPELINE_MAX_STEPS];
    bool failed;
    struct error error;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

double clock_seconds(void)
{
    return omp_get_wtime();
}

size_t pipeline_slots(void)
{
    return 2 * (size_t)omp_get_max_threads();
}

static void add(struct pipeline *pipeline, struct step step)
{
    assert(pipeline->count < PIPELINE_MAX_STEPS && (pipeline->count || step.ordered));
    pipeline->steps[pipeline->count++] = step;
}

void pipeline_add_ordered(struct pipeline *pipeline, const char *name, step_function *run,
                          void *context)
{
    add(pipeline, (struct step){name, run, context, true});
}

void pipeline_add_parallel(struct pipeline *pipeline, const char *name, step_function *run,
                           void *context)
{
    add(pipeline, (struct step){name, run, context, false});
}

static bool is_ready(const struct run *run, size_t item)
{
    const struct place *slot = &run->slots[item % run->slot_count];

    if (item >= MIN(run->end, run->oldest + run->slot_count) || slot->running ||
        slot->step == run->pipeline->count)
        return false;
    return !run->pipeline->steps[slot->step].ordered || run->turn[slot->step] == item;
}

static size_t oldest_ready(const struct run *run)
{
    for (size_t item = run->oldest; item <= run->turn[0]; item++)
        if (is_ready(run, item))
            return item;
    return NO_ITEM;
}

static void retire_finished(struct run *run)
{
    while (run->slots[run->oldest % run->slot_count].step == run->pipeline->count)
        run->slots[run->oldest++ % run->slot_count].step = 0;
}

/* Takes the item through its next step, with the lock released meanwhile. */
static void advance(struct run *run, size_t item)
{
    struct place *slot = &run->slots[item % run->slot_count];
    const struct step *step = &run->pipeline->steps[slot->step];

    slot->running = true;
    if (oldest_ready(run) != NO_ITEM)
        pthread_cond_signal(&run->changed);
    pthread_mutex_unlock(&run->lock);
    double start = clock_seconds();
    bool ok = step->run(step->context, item % run->slot_count);
    double seconds = clock_seconds() - start;
    pthread_mutex_lock(&run->lock);
    slot->running = false;
    run->seconds[slot->step] += seconds;

    if (ok && !(slot->step == 0 && run->pipeline->exhausted)) {
        run->turn[slot->step++] = item + 1;
        retire_finished(run);
    } else if (item < run->end) {
        run->end = item;
        run->failed = !ok;
        run->error = *error_latest();
    }
}

/* A thread stays with its item for as long as it can, since that item is in its cache. */
static void work(struct run *run)
{
    size_t item = NO_ITEM;

    pthread_mutex_lock(&run->lock);
    while (run->oldest < run->end) {
        if (item < run->oldest || !is_ready(run, item))
            item = oldest_ready(run);
        if (item == NO_ITEM)
            pthread_cond_wait(&run->changed, &run->lock);
        else
            advance(run, item);
    }
    pthread_cond_broadcast(&run->changed);
    pthread_mutex_unlock(&run->lock);
}

/* Neighbouring steps of one name are reported as one. */
static void report_times(const struct run *run, double elapsed)
{
    const struct pipeline *pipeline = run->pipeline;
    byte_array line = {0};
    double seconds = 0;

    for (size_t i = 0; i < pipeline->count; i++) {
        const char *name = pipeline->steps[i].name;
        const char *next = i + 1 < pipeline->count ? pipeline->steps[i + 1].name : "";
        seconds += run->seconds[i];
        if (strcmp(name, next) == 0)
            continue;
        bytes_printf(&line, "%s%s %.3f s", line.count ? ", " : "", name, seconds);
        seconds = 0;
    }
    detail("%s took %.3f s; over all threads: %s", pipeline->name ? pipeline->name : "records",
           elapsed, line.at);
    array_free(&line);
}

bool pipeline_run(struct pipeline *pipeline)
{
    struct run run = {
        .pipeline = pipeline,
        .slot_count = pipeline_slots(),
        .end = NO_ITEM,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    double start = clock_seconds();

    ALLOCATE(run.slots, run.slot_count);
#pragma omp parallel
    work(&run);
    free(run.slots);
    if (run.failed)
        *error_latest() = run.error;
    else
        report_times(&run, clock_seconds() - start);
    return !run.failed;
}
