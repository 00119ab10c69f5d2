#include "lib/base/pipeline.h"

#include <assert.h>
#include <omp.h>
#include <pthread.h>

#include "lib/base/array.h"
#include "lib/base/team.h"

#define NO_ITEM SIZE_MAX

struct slot {
    size_t step; /* the item's next one */
    bool running;
};

/* Items are numbered from 0, and item i has slot i % slot_count. All is guarded by `lock`. */
struct schedule {
    struct pipeline *pipeline;
    struct slot *slots;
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
    return 2 * team_size();
}

static void add(struct pipeline *pipeline, struct step step)
{
    assert(pipeline->count < PIPELINE_MAX_STEPS && (pipeline->count || step.ordered));
    pipeline->steps[pipeline->count++] = step;
}

void pipeline_add_ordered(struct pipeline *pipeline, const char *name, step_function *run,
                          void *context)
{
    add(pipeline, (struct step){name, run, context, true, NULL});
}

void pipeline_add_parallel(struct pipeline *pipeline, const char *name, step_function *run,
                           void *context)
{
    add(pipeline, (struct step){name, run, context, false, NULL});
}

void pipeline_add_trailing(struct pipeline *pipeline, const char *name, step_function *run,
                           void *context, const _Atomic size_t *lag)
{
    add(pipeline, (struct step){name, run, context, true, lag});
}

static bool is_ready(const struct schedule *schedule, size_t item)
{
    const struct slot *slot = &schedule->slots[item % schedule->slot_count];

    if (item >= MIN(schedule->end, schedule->oldest + schedule->slot_count) || slot->running ||
        slot->step == schedule->pipeline->count)
        return false;
    const struct step *step = &schedule->pipeline->steps[slot->step];
    if (step->lag && schedule->turn[slot->step - 1] < MIN(item + 1 + *step->lag, schedule->end))
        return false;
    return !step->ordered || schedule->turn[slot->step] == item;
}

static size_t oldest_ready(const struct schedule *schedule)
{
    for (size_t item = schedule->oldest; item <= schedule->turn[0]; item++)
        if (is_ready(schedule, item))
            return item;
    return NO_ITEM;
}

static void retire_finished(struct schedule *schedule)
{
    while (schedule->slots[schedule->oldest % schedule->slot_count].step ==
           schedule->pipeline->count)
        schedule->slots[schedule->oldest++ % schedule->slot_count].step = 0;
}

/* Takes the item through its next step, with the lock released meanwhile. */
static void advance(struct schedule *schedule, size_t item)
{
    struct slot *slot = &schedule->slots[item % schedule->slot_count];
    const struct step *step = &schedule->pipeline->steps[slot->step];

    slot->running = true;
    if (oldest_ready(schedule) != NO_ITEM)
        pthread_cond_signal(&schedule->changed);
    pthread_mutex_unlock(&schedule->lock);
    double start = clock_seconds();
    bool ok = step->run(step->context, item % schedule->slot_count);
    double seconds = clock_seconds() - start;
    pthread_mutex_lock(&schedule->lock);
    slot->running = false;
    schedule->seconds[slot->step] += seconds;

    if (ok && !(slot->step == 0 && schedule->pipeline->exhausted)) {
        schedule->turn[slot->step++] = item + 1;
        retire_finished(schedule);
    } else if (item < schedule->end) {
        schedule->end = item;
        schedule->failed = !ok;
        schedule->error = *error_latest();
    }
}

/* A thread stays with its item for as long as it can, since that item is in its cache. */
static void work(struct schedule *schedule)
{
    size_t item = NO_ITEM;

    pthread_mutex_lock(&schedule->lock);
    while (schedule->oldest < schedule->end) {
        if (item < schedule->oldest || !is_ready(schedule, item))
            item = oldest_ready(schedule);
        if (item == NO_ITEM)
            pthread_cond_wait(&schedule->changed, &schedule->lock);
        else
            advance(schedule, item);
    }
    pthread_cond_broadcast(&schedule->changed);
    pthread_mutex_unlock(&schedule->lock);
}

/* Neighbouring steps of one name are reported as one. */
static void report_times(const struct schedule *schedule, double elapsed)
{
    const struct pipeline *pipeline = schedule->pipeline;
    byte_array line = {0};
    double seconds = 0;

    for (size_t i = 0; i < pipeline->count; i++) {
        const char *name = pipeline->steps[i].name;
        const char *next = i + 1 < pipeline->count ? pipeline->steps[i + 1].name : "";
        seconds += schedule->seconds[i];
        if (strcmp(name, next) == 0)
            continue;
        bytes_printf(&line, "%s%s %.3f s", line.count ? ", " : "", name, seconds);
        seconds = 0;
    }
    detail("%s took %.3f s; over all threads: %s", pipeline->name ? pipeline->name : "records",
           elapsed, line.at);
    array_free(&line);
}

/* A trailing step counts on all of them. */
static size_t affordable_slots(const struct pipeline *pipeline)
{
    size_t wanted = pipeline_slots();

    if (pipeline->slot_bytes < MIB)
        return wanted;
    for (size_t i = 0; i < pipeline->count; i++)
        if (pipeline->steps[i].lag)
            return wanted;
    size_t room = MIN((size_t)memory_limit() / 8, 512 * MIB);
    return MAX(1, MIN(wanted, room / pipeline->slot_bytes));
}

bool pipeline_run(struct pipeline *pipeline)
{
    struct schedule schedule = {
        .pipeline = pipeline,
        .slot_count = affordable_slots(pipeline),
        .end = NO_ITEM,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    double start = clock_seconds();

    ALLOCATE(schedule.slots, schedule.slot_count);
#pragma omp parallel
    work(&schedule);
    free(schedule.slots);
    if (schedule.failed)
        *error_latest() = schedule.error;
    else if (!pipeline->untimed)
        report_times(&schedule, clock_seconds() - start);
    return !schedule.failed;
}
