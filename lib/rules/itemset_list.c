#include "lib/rules/itemset_list.h"

#include "lib/rules/key_sort.h"

static size_t run_length(const uint32_t *run)
{
    return ITEMSET_LABELS + (size_t)run[ITEMSET_SIZE];
}

/* No two runs are equal, and those of different lengths differ in their sizes. */
static bool take_keys(const void *words, uint64_t *order, size_t count, size_t depth)
{
    const uint32_t *keys = (const uint32_t *)words + depth;

    for (size_t i = 0; i < count; i++)
        order[i] = key_attach(keys[(uint32_t)order[i]], order[i]);
    return true;
}

void itemset_list_sort(struct itemset_list *list)
{
    const struct itemset_runs *runs = &list->runs;
    uint64_t *order = array_resize(&list->order, runs->count);

    for (size_t i = 0, start = 0; i < runs->count; i++, start += run_length(runs->words.at + start))
        order[i] = start;
    key_sort(order, runs->count, take_keys, runs->words.at);
    list->order.count = MIN(runs->count, list->top);
}

static void keep_top(struct itemset_list *list)
{
    struct itemset_runs kept = {.count = list->top};

    itemset_list_sort(list);
    for (size_t place = 0; place < list->top; place++)
        array_append(&kept.words, itemset_list_at(list, place),
                     run_length(itemset_list_at(list, place)));
    uint32_t last = ~itemset_list_at(list, list->top - 1)[ITEMSET_NOT_COUNT];
    list->cutoff = MAX(list->cutoff, last);
    array_free(&list->runs.words);
    list->runs = kept;
    list->needed = kept.words.count;
}

void itemset_list_add(struct itemset_list *list, struct itemset_runs *runs)
{
#pragma omp critical(itemset_list)
    {
        list->needed += runs->words.count + runs->estimated;
        if (list->needed <= list->room) {
            array_append(&list->runs.words, runs->words.at, runs->words.count);
            list->runs.count += runs->count;
        }
        if (list->needed > list->limit)
            list->cutoff = UINT32_MAX;
        else if (list->runs.count / 2 >= list->top)
            keep_top(list);
    }
    runs->words.count = runs->count = runs->estimated = 0;
}

void itemset_list_abandon(struct itemset_list *list)
{
#pragma omp critical(itemset_list)
    list->cutoff = UINT32_MAX;
}

void itemset_list_free(struct itemset_list *list)
{
    array_free(&list->runs.words);
    array_free(&list->order);
}
