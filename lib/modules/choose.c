#include "lib/modules/choose.h"

#include "lib/modules/zscores.h"

#define LEAST_NOVELTY 0.33
#define MOST_SHARED_COLS 0.7   /* of the union of two modules' columns */
#define MOST_SHARED_CELLS 0.25 /* of the smaller one's cells */

/*
 * The evidence of a candidate found underneath adds to that of the modules that were taken out, so
 * it cannot repeat those. But new rows are worth more: in theirs it keeps this share of its rank.
 */
#define SHARED_ROW_WORTH 0.1

struct choice {
    module_array chosen;
    size_t on_top;     /* those that were not found underneath */
    float *explained;  /* for each row, the most evidence that one of them has */
    float *underneath; /* the same, but for the first modules, which were taken out */
};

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

static void explain(float *explained, const struct module *module)
{
    for (size_t i = 0; i < module->rows.count; i++)
        explained[module->rows.at[i]] = MAX(explained[module->rows.at[i]], module->evidence.at[i]);
}

static void update(struct standing *standing, const struct module *candidate,
                   const struct choice *choice)
{
    double novelty = novelty_of(candidate, choice->explained);
    double added = candidate->underneath ? novelty_of(candidate, choice->underneath) : novelty;
    bool repeats = added < LEAST_NOVELTY;

    for (; !repeats && standing->compared < choice->chosen.count; standing->compared++)
        repeats = overlap(candidate, &choice->chosen.at[standing->compared]);
    standing->priority = repeats ? 0 : candidate->score * MAX(novelty, SHARED_ROW_WORTH * added);
}

static void take(struct choice *choice, const struct module *module)
{
    module_copy(array_extend(&choice->chosen, 1), module);
    explain(choice->explained, module);
    if (module->underneath || ++choice->on_top > MOST_DIRECTIONS)
        explain(choice->underneath, module);
}

/* A step is a pattern too, so two levels can pass for one profile. The simpler model wins. */
static struct standing *first_standings(const module_array *candidates, size_t rows)
{
    struct standing *standings = memory_zeroed(candidates->count, sizeof *standings);
    float *by_levels = memory_zeroed(rows, sizeof *by_levels);

    for (size_t c = 0; c < candidates->count; c++)
        if (candidates->at[c].model == MODEL_LEVEL)
            explain(by_levels, &candidates->at[c]);
    for (size_t c = 0; c < candidates->count; c++)
        if (candidates->at[c].model == MODEL_LEVEL ||
            novelty_of(&candidates->at[c], by_levels) >= LEAST_NOVELTY)
            standings[c].priority = candidates->at[c].score;
    free(by_levels);
    return standings;
}

/* Priorities only fall, so the leader alone need be brought up to date. */
module_array modules_choose(const module_array *candidates, size_t rows, size_t most)
{
    struct standing *standings = first_standings(candidates, rows);
    struct choice choice = {0};

    ALLOCATE(choice.explained, rows);
    ALLOCATE(choice.underneath, rows);
    while (candidates->count && choice.chosen.count < most) {
        size_t leader = 0;
        for (size_t c = 1; c < candidates->count; c++)
            leader = standings[c].priority > standings[leader].priority ? c : leader;
        if (standings[leader].priority <= 0)
            break;
        if (standings[leader].compared < choice.chosen.count) {
            update(&standings[leader], &candidates->at[leader], &choice);
        } else {
            standings[leader].priority = 0;
            take(&choice, &candidates->at[leader]);
        }
    }
    free(standings);
    free(choice.explained);
    free(choice.underneath);
    return choice.chosen;
}
