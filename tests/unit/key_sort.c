/* The sort by rows of keys, against qsort. */
#include "lib/rules/key_sort.h"

#include "lib/base/random.h"
#include "tests/unit/check.h"

enum { DEPTH = 4 };

struct thing {
    uint32_t keys[DEPTH];
    uint32_t number;
};

static bool take_keys(const void *context, uint64_t *order, size_t count, size_t depth)
{
    const struct thing *things = context;

    for (size_t i = 0; depth < DEPTH && i < count; i++)
        order[i] = key_attach(things[(uint32_t)order[i]].keys[depth], order[i]);
    return depth < DEPTH;
}

static int compare_things(const void *left, const void *right)
{
    const struct thing *a = left;
    const struct thing *b = right;

    for (size_t depth = 0; depth < DEPTH; depth++)
        if (a->keys[depth] != b->keys[depth])
            return a->keys[depth] < b->keys[depth] ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void check_sort(size_t count, uint32_t mask)
{
    struct random random = random_start(count, mask);
    struct thing *things = memory_zeroed(count, sizeof *things);
    uint64_t *order = memory_zeroed(count, sizeof *order);

    for (uint32_t i = 0; i < count; i++) {
        order[i] = things[i].number = i;
        for (size_t depth = 0; depth < DEPTH; depth++)
            things[i].keys[depth] = (uint32_t)random_word(&random) & mask;
    }
    key_sort(order, count, take_keys, things);
    qsort(things, count, sizeof *things, compare_things);
    for (size_t i = 0; i < count; i++)
        CHECK((uint32_t)order[i] == things[i].number);
    free(things);
    free(order);
}

int main(void)
{
    static const size_t counts[] = {0, 1, 2, 40, 41, 20000};
    static const uint32_t masks[] = {0, 1, 0x80000103, UINT32_MAX};

    for (size_t c = 0; c < COUNT_OF(counts); c++)
        for (size_t m = 0; m < COUNT_OF(masks); m++)
            check_sort(counts[c], masks[m]);
    return 0;
}
