#include "lib/base/team.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>

#include "lib/base/pipeline.h"

/* Seconds that a thread stays awake for, which is longer than most gaps between rounds. */
#define PATIENCE 2e-4

struct loop {
    void (*job)(void *context, size_t index);
    void *context;
    size_t count;
    _Atomic size_t next;
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t called;
    pthread_cond_t finished;
    size_t size;          /* 0 while nobody leads */
    struct loop *loop;    /* while helpers may join it */
    _Atomic size_t calls; /* to a loop, or to go home */
    _Atomic size_t helping;
    bool dismissed;
} team = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .called = PTHREAD_COND_INITIALIZER,
          .finished = PTHREAD_COND_INITIALIZER};

static _Thread_local bool in_loop;

static void run_loop(struct loop *loop)
{
    bool nested = in_loop;

    in_loop = true;
    for (size_t index; (index = loop->next++) < loop->count;)
        loop->job(loop->context, index);
    in_loop = nested;
}

/* Takes the lock, once the counter is or is not `value`. */
static void await(pthread_cond_t *changed, const _Atomic size_t *counter, size_t value, bool equal)
{
    double until = clock_seconds() + PATIENCE;

    while ((*counter == value) != equal && clock_seconds() < until)
        sched_yield();
    pthread_mutex_lock(&team.lock);
    while ((*counter == value) != equal)
        pthread_cond_wait(changed, &team.lock);
}

static void call(struct loop *loop)
{
    pthread_mutex_lock(&team.lock);
    team.loop = loop;
    team.dismissed = !loop;
    team.calls++;
    pthread_mutex_unlock(&team.lock);
    pthread_cond_broadcast(&team.called);
}

static void help(void)
{
    size_t heard = 0;

    for (bool dismissed = false; !dismissed;) {
        await(&team.called, &team.calls, heard, false);
        struct loop *loop = team.loop;
        heard = team.calls;
        dismissed = team.dismissed;
        team.helping += loop != NULL;
        pthread_mutex_unlock(&team.lock);
        if (!loop)
            continue;
        run_loop(loop);
        pthread_mutex_lock(&team.lock);
        if (!--team.helping)
            pthread_cond_signal(&team.finished);
        pthread_mutex_unlock(&team.lock);
    }
}

bool team_lead(bool (*work)(void *context), void *context)
{
    bool ok = false;

    if (team.size)
        return work(context);
    team.size = team_size();
    team.calls = 0;
#pragma omp parallel
    if (omp_get_thread_num() == 0) {
        ok = work(context);
        call(NULL);
    } else {
        help();
    }
    team.size = 0;
    return ok;
}

static bool lead_loop(void *loop)
{
    call(loop);
    run_loop(loop);
    await(&team.finished, &team.helping, 0, true);
    team.loop = NULL;
    pthread_mutex_unlock(&team.lock);
    return true;
}

void team_for(size_t count, void (*job)(void *context, size_t index), void *context)
{
    struct loop loop = {job, context, count, 0};

    if (count == 1)
        job(context, 0);
    else if (!count || in_loop || team_size() == 1)
        run_loop(&loop);
    else
        team_lead(lead_loop, &loop);
}

size_t team_size(void)
{
    return team.size ? team.size : (size_t)omp_get_max_threads();
}

size_t team_member(void)
{
    return (size_t)omp_get_thread_num();
}
