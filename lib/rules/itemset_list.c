#include "lib/rules/itemset_list.h"

#include "lib/base/sort.h"

enum { WORTH_A_TASK = 1 << 12, FEW_RUNS = 12 };

static size_t run_length(const uint32_t *run)
{
    return ITEMSET_LABELS + (size_t)run[ITEMSET_SIZE];
}

/* No two runs are equal, and those of different lengths differ in their sizes. */
static bool precedes(const uint32_t *a, const uint32_t *b)
{
    while (*a == *b)
        a++, b++;
    return *a < *b;
}

static void insertion_sort(uint64_t *order, size_t count, const uint32_t *words)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t next = order[i];
        size_t place = i;
        for (; place && precedes(words + (uint32_t)next, words + (uint32_t)order[place - 1]);
             place--)
            order[place] = order[place - 1];
        order[place] = next;
    }
}

/* Moves `words` to the first place where the runs differ, and makes what is there their keys. */
static const uint32_t *take_keys(uint64_t *order, size_t count, const uint32_t *words)
{
    for (uint64_t differences = 0;; words++) {
        for (size_t i = 0; i < count; i++) {
            order[i] = (uint64_t)words[(uint32_t)order[i]] << 32 | (uint32_t)order[i];
            differences |= order[i] ^ order[0];
        }
        if (differences >> 32)
            return words;
    }
}

/* By one word of each run, and those that tie by the next. */
static void sort_runs(uint64_t *order, size_t count, const uint32_t *words)
{
    if (count <= FEW_RUNS) {
        insertion_sort(order, count, words);
        return;
    }
    words = take_keys(order, count, words);
    words_sort_by_key(order, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && order[end] >> 32 == order[start] >> 32)
            end++;
        if (end - start < WORTH_A_TASK) {
            sort_runs(order + start, end - start, words + 1);
            continue;
        }
#pragma omp task
        sort_runs(order + start, end - start, words + 1);
    }
}

void itemset_list_sort(struct itemset_list *list)
{
    const struct itemset_runs *runs = &list->runs;
    uint64_t *order = array_resize(&list->order, runs->count);

    for (size_t i = 0, start = 0; i < runs->count; i++, start += run_length(runs->words.at + start))
        order[i] = start;
#pragma omp parallel if (runs->count > WORTH_A_TASK)
#pragma omp single
    sort_runs(order, runs->count, runs->words.at);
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
