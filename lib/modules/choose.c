#include "lib/modules/choose.h"

#define LEAST_NOVELTY 0.33
#define MOST_SHARED_COLS 0.7   /* of the union of two modules' columns */
#define MOST_SHARED_CELLS 0.25 /* of the smaller one's cells */

/* A candidate's standing, as of the first `compared` modules that were chosen. */
struct standing {
    double priority; /* its score times its novelty, or 0 once it is out */
    size_t compared;
};

static bool overlap(const struct module *a, const struct module *b)
{
    size_t cols = indices_shared(&a->cols, &b->cols);
    size_t smaller = MIN(a->rows.count * a->cols.count, b->rows.count * b->cols.count);

    return (double)cols > MOST_SHARED_COLS * (double)(a->cols.count + b->cols.count - cols) ||
           (cols && (double)(cols * indices_shared(&a->rows, &b->rows)) >
                        MOST_SHARED_CELLS * (double)smaller);
}

/* The share of its evidence that exceeds, row by row, the most that a chosen module has. */
static double novelty_of(const struct module *module, const float *explained)
{
    double all = 0, beyond = 0;

    for (size_t i = 0; i < module->rows.count; i++) {
        all += MAX(module->evidence.at[i], 0);
        beyond += MAX(module->evidence.at[i] - explained[module->rows.at[i]], 0);
    }
    return beyond / all;
}

static void update(struct standing *standing, const struct module *candidate,
                   const module_array *chosen, const float *explained)
{
    double novelty = novelty_of(candidate, explained);
    bool repeats = novelty < LEAST_NOVELTY;

    for (; !repeats && standing->compared < chosen->count; standing->compared++)
        repeats = overlap(candidate, &chosen->at[standing->compared]);
    standing->priority = repeats ? 0 : candidate->score * novelty;
}

/* Priorities only fall, so the leader alone need be brought up to date. */
module_array modules_choose(const module_array *candidates, size_t rows, size_t most)
{
    struct standing *standings = memory_zeroed(candidates->count, sizeof *standings);
    float *explained = memory_zeroed(rows, sizeof *explained);
    module_array chosen = {0};

    for (size_t c = 0; c < candidates->count; c++)
        standings[c].priority = candidates->at[c].score;
    while (candidates->count && chosen.count < most) {
        size_t leader = 0;
        for (size_t c = 1; c < candidates->count; c++)
            leader = standings[c].priority > standings[leader].priority ? c : leader;
        const struct module *module = &candidates->at[leader];
        if (standings[leader].priority <= 0)
            break;
        if (standings[leader].compared < chosen.count) {
            update(&standings[leader], module, &chosen, explained);
            continue;
        }
        standings[leader].priority = 0;
        module_copy(array_extend(&chosen, 1), module);
        for (size_t i = 0; i < module->rows.count; i++)
            explained[module->rows.at[i]] =
                MAX(explained[module->rows.at[i]], module->evidence.at[i]);
    }
    free(standings);
    free(explained);
    return chosen;
}
