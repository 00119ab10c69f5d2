#include <omp.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/pipeline.h"
#include "tests/unit/check.h"

enum { ITEMS = 500, MAX_SLOTS = 64 };

struct trial {
    struct pipeline pipeline;
    size_t items[MAX_SLOTS];
    size_t made;
    size_t finished;
    size_t first_bad;
    _Atomic size_t led;
    _Atomic size_t lag;
};

static bool make(void *context, size_t slot)
{
    struct trial *trial = context;

    trial->pipeline.exhausted = trial->made == ITEMS;
    trial->items[slot] = trial->made++;
    return true;
}

/* Earlier items take longer, so that later ones overtake them. */
static bool work(void *context, size_t slot)
{
    struct trial *trial = context;
    size_t item = trial->items[slot];

    usleep(item % 7 == 0 ? 300 : 0);
    return item < trial->first_bad || fail("item %zu", item);
}

static bool lead(void *context, size_t slot)
{
    struct trial *trial = context;

    CHECK(trial->items[slot] == trial->led++);
    return true;
}

static bool finish(void *context, size_t slot)
{
    struct trial *trial = context;

    CHECK(trial->items[slot] == trial->finished++);
    CHECK(trial->led >= trial->finished + trial->lag || trial->led == trial->first_bad);
    return true;
}

static bool run_trial(struct trial *trial)
{
    pipeline_add_ordered(&trial->pipeline, "make", make, trial);
    pipeline_add_parallel(&trial->pipeline, "work", work, trial);
    pipeline_add_ordered(&trial->pipeline, "lead", lead, trial);
    pipeline_add_trailing(&trial->pipeline, "finish", finish, trial, &trial->lag);
    trial->lag = pipeline_slots() - 1;
    return pipeline_run(&trial->pipeline);
}

int main(void)
{
    for (int threads = 1; threads <= 9; threads += 4) {
        struct trial whole = {.first_bad = ITEMS};
        struct trial failing = {.first_bad = 77};

        omp_set_num_threads(threads);
        CHECK(run_trial(&whole) && whole.finished == ITEMS);
        CHECK(!run_trial(&failing) && failing.finished == 77);
        CHECK(strcmp(error_latest()->message, "item 77") == 0);
    }
    return 0;
}
