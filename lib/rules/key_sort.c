#include "lib/rules/key_sort.h"

#include "lib/base/sort.h"
#include "lib/base/team.h"

enum { WORTH_A_JOB = 1 << 12, FEW = 40 };

/* Whole runs of ties, in the order of the keys that they have. `depth` is that of their next. */
struct part {
    uint64_t *order;
    size_t count;
    size_t depth;
};

typedef ARRAY(struct part) part_array;

struct sorting {
    key_function *take_keys;
    const void *context;
    part_array current, next; /* the jobs of two rounds */
};

static size_t end_of_ties(struct part part, size_t start)
{
    size_t end = start + 1;

    while (end < part.count && part.order[end] >> 32 == part.order[start] >> 32)
        end++;
    return end;
}

/* Sorts by the first key in which they differ. False if there is none. */
static bool sort_by_next_key(const struct sorting *sorting, struct part *part)
{
    for (uint64_t differences = 0; !(differences >> 32); part->depth++) {
        if (!sorting->take_keys(sorting->context, part->order, part->count, part->depth))
            return false;
        for (size_t i = 1; i < part->count; i++)
            differences |= part->order[i] ^ part->order[0];
    }
    (part->count <= FEW ? words_sort : words_sort_by_key)(part->order, part->count);
    return true;
}

static void leave_for_next_round(struct sorting *sorting, struct part part)
{
    for (size_t start = 0, end; start < part.count; start = end) {
        end = end_of_ties(part, MIN(start + WORTH_A_JOB, part.count) - 1);
#pragma omp critical(key_sort)
        array_push(&sorting->next, (struct part){part.order + start, end - start, part.depth});
    }
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the things have keys, or than WORTH_A_JOB
static void sort_ties(struct sorting *sorting, struct part part)
{
    for (size_t start = 0, end; start < part.count; start = end) {
        end = end_of_ties(part, start);
        struct part ties = {part.order + start, end - start, part.depth};
        if (ties.count > 1 && sort_by_next_key(sorting, &ties))
            (ties.count > WORTH_A_JOB ? leave_for_next_round : sort_ties)(sorting, ties);
    }
}

static void run_job(void *context, size_t job)
{
    struct sorting *sorting = context;

    sort_ties(sorting, sorting->current.at[job]);
}

void key_sort(uint64_t *order, size_t count, key_function *take_keys, const void *context)
{
    struct sorting sorting = {.take_keys = take_keys, .context = context};

    sort_ties(&sorting, (struct part){order, count, 0});
    while (sorting.next.count) {
        SWAP(part_array, sorting.current, sorting.next);
        sorting.next.count = 0;
        team_for(sorting.current.count, run_job, &sorting);
    }
    array_free(&sorting.current);
    array_free(&sorting.next);
}
