#include "lib/base/team.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>

/* Seconds that a thread spins before it sleeps, which is longer than most gaps between rounds. */
#define SPIN_SECONDS 2e-4

struct loop {
    void (*job)(void *context, size_t index);
    void *context;
    size_t count;
    _Atomic size_t next;
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t posted;
    pthread_cond_t finished;
    size_t size;          /* 0 until team_resize */
    bool running;         /* inside team_run */
    struct loop *loop;    /* while workers may join it */
    _Atomic size_t posts; /* of a loop, or of NULL to stop */
    _Atomic size_t active;
    bool stopping;
} team = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .posted = PTHREAD_COND_INITIALIZER,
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
    double until = omp_get_wtime() + SPIN_SECONDS;

    while ((*counter == value) != equal && omp_get_wtime() < until)
        sched_yield();
    pthread_mutex_lock(&team.lock);
    while ((*counter == value) != equal)
        pthread_cond_wait(changed, &team.lock);
}

static void post(struct loop *loop)
{
    pthread_mutex_lock(&team.lock);
    team.loop = loop;
    team.stopping = !loop;
    team.posts++;
    pthread_mutex_unlock(&team.lock);
    pthread_cond_broadcast(&team.posted);
}

static void run_worker(void)
{
    size_t posts_seen = 0;

    for (bool stopping = false; !stopping;) {
        await(&team.posted, &team.posts, posts_seen, false);
        struct loop *loop = team.loop;
        posts_seen = team.posts;
        stopping = team.stopping;
        team.active += loop != NULL;
        pthread_mutex_unlock(&team.lock);
        if (!loop)
            continue;
        run_loop(loop);
        pthread_mutex_lock(&team.lock);
        if (!--team.active)
            pthread_cond_signal(&team.finished);
        pthread_mutex_unlock(&team.lock);
    }
}

bool team_run(bool (*work)(void *context), void *context)
{
    bool ok = false;

    if (team.running)
        return work(context);
    team.running = true;
    team.posts = 0;
#pragma omp parallel
    if (omp_get_thread_num() == 0) {
        ok = work(context);
        post(NULL);
    } else {
        run_worker();
    }
    team.running = false;
    return ok;
}

static bool share_loop(void *loop)
{
    post(loop);
    run_loop(loop);
    await(&team.finished, &team.active, 0, true);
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
        team_run(share_loop, &loop);
}

void team_resize(size_t size)
{
    team.size = size;
    omp_set_num_threads((int)size);
}

/* Within a parallel region OpenMP would give the size of a nested team. */
size_t team_size(void)
{
    return team.size ? team.size : (size_t)omp_get_max_threads();
}

size_t team_member(void)
{
    return (size_t)omp_get_thread_num();
}
