#include "lib/rules/top_rules.h"

#include <math.h>

#include "lib/base/hash_set.h"
#include "lib/base/team.h"

enum { RUN = 1 << 12 }; /* entries that one thread sorts alone */
enum { AHEAD = 16 };    /* entries whose items a merge fetches early, since ties need them */

void top_rules_init(struct top_rules *top, const struct goal *goal, size_t keep,
                    bool one_per_itemset)
{
    *top = (struct top_rules){goal, keep, one_per_itemset, .cutoff = {.score = -INFINITY}};
}

void top_rules_add(struct top_rules *top, const struct rule *rule, struct rule_counts counts)
{
    struct rule_entry entry = {.score = rule_measure(top->goal, top->goal->measure, counts),
                               .counts = counts,
                               .start = top->items.count};

    for (unsigned side = 0; side < SIDES; side++) {
        entry.size[side] = (uint8_t)rule->size[side];
        array_append(&top->items, rule->items[side], rule->size[side]);
    }
    array_push(&top->entries, entry);
}

void top_rules_take(struct top_rules *top, struct top_rules *from)
{
    for (size_t i = 0; i < from->entries.count; i++)
        from->entries.at[i].start += top->items.count;
    array_append(&top->entries, from->entries.at, from->entries.count);
    array_append(&top->items, from->items.at, from->items.count);
    from->entries.count = from->items.count = 0;
}

bool top_rules_should_sort(const struct top_rules *top)
{
    return top->entries.count - top->sorted > top->keep / 32;
}

/* By key, then the more confident first, then by their items. */
static inline bool precedes(const uint32_t *items, const struct rule_entry *a,
                            const struct rule_entry *b)
{
    if (a->score != b->score)
        return a->score > b->score;
    if (a->counts.both != b->counts.both)
        return a->counts.both > b->counts.both;
    if (rule_entry_length(a) != rule_entry_length(b))
        return rule_entry_length(a) < rule_entry_length(b);
    if (a->counts.antecedent != b->counts.antecedent)
        return a->counts.antecedent < b->counts.antecedent;
    if (a->size[CONSEQUENT] != b->size[CONSEQUENT])
        return a->size[CONSEQUENT] < b->size[CONSEQUENT];
    for (size_t i = rule_entry_length(a); i--;)
        if (items[a->start + i] != items[b->start + i])
            return items[a->start + i] < items[b->start + i];
    return false;
}

/* Merges the two runs that meet at `middle`, from the back. `spare` has room for the second. */
static void merge(const uint32_t *items, struct rule_entry *at, size_t middle, size_t count,
                  struct rule_entry *spare)
{
    size_t second = count - middle;

    memcpy(spare, at + middle, second * sizeof *at);
    while (second) {
        if (middle > AHEAD && second > AHEAD) {
            __builtin_prefetch(items + at[middle - AHEAD].start);
            __builtin_prefetch(items + spare[second - AHEAD].start);
        }
        bool first_is_last = middle && precedes(items, &spare[second - 1], &at[middle - 1]);
        at[--count] = first_is_last ? at[--middle] : spare[--second];
    }
}

struct sorting {
    const uint32_t *items;
    struct rule_entry *at;
    struct rule_entry *spare;
    size_t count;
    size_t width; /* of the runs that are being made */
};

/* Makes the run that starts at `first` from its two halves. */
static void merge_halves(const struct sorting *sorting, size_t first, size_t width)
{
    struct rule_entry *at = sorting->at + first;
    size_t count = MIN(width, sorting->count - first);

    if (count > width / 2 && precedes(sorting->items, &at[width / 2], &at[width / 2 - 1]))
        merge(sorting->items, at, width / 2, count, sorting->spare + first / 2);
}

static void sort_run(void *context, size_t run)
{
    const struct sorting *sorting = context;
    size_t end = MIN((run + 1) * RUN, sorting->count);

    for (size_t width = 2; width <= RUN; width *= 2)
        for (size_t first = run * RUN; first < end; first += width)
            merge_halves(sorting, first, width);
}

static void merge_runs(void *context, size_t run)
{
    const struct sorting *sorting = context;

    merge_halves(sorting, run * sorting->width, sorting->width);
}

static void sort_waiting(struct top_rules *top)
{
    size_t waiting = top->entries.count - top->sorted;
    struct sorting sorting = {top->items.at, top->entries.at + top->sorted,
                              memory_resize(NULL, waiting, sizeof(struct rule_entry)), waiting,
                              RUN};

    team_for(divide_up(waiting, RUN), sort_run, &sorting);
    while (sorting.width < waiting) {
        sorting.width *= 2;
        team_for(divide_up(waiting, sorting.width), merge_runs, &sorting);
    }
    if (top->sorted)
        merge(top->items.at, top->entries.at, top->sorted, top->entries.count, sorting.spare);
    free(sorting.spare);
}

/* Drops repeats, and what lies past `keep`. Gives how many items the rest have. */
static size_t trim(struct top_rules *top)
{
    struct rule_entry *entries = top->entries.at;
    const uint32_t *items = top->items.at;
    struct hash_set itemsets = {0};
    size_t kept = 0;
    size_t live = 0;

    for (size_t i = 0; i < top->entries.count && kept < top->keep; i++) {
        uint32_t length = rule_entry_length(&entries[i]);
        if (top->one_per_itemset
                ? hash_set_add(&itemsets, items_hash(items + entries[i].start, length, ANTECEDENT))
                : !kept || precedes(items, &entries[kept - 1], &entries[i])) {
            entries[kept++] = entries[i];
            live += length;
        }
    }
    top->entries.count = top->sorted = kept;
    hash_set_free(&itemsets);
    return live;
}

static void compact_items(struct top_rules *top)
{
    index_array items = {0};

    for (size_t i = 0; i < top->entries.count; i++) {
        struct rule_entry *entry = &top->entries.at[i];
        array_append(&items, top->items.at + entry->start, rule_entry_length(entry));
        entry->start = items.count - rule_entry_length(entry);
    }
    array_free(&top->items);
    top->items = items;
}

void top_rules_sort(struct top_rules *top)
{
    if (top->sorted == top->entries.count)
        return;
    sort_waiting(top);
    if (top->keep == SIZE_MAX && !top->one_per_itemset)
        top->sorted = top->entries.count;
    else if (trim(top) < top->items.count / 2)
        compact_items(top);
    if (top->sorted == top->keep) {
        const struct rule_entry *last = &top->entries.at[top->keep - 1];
        top->cutoff = (struct rank_key){last->score, last->counts.both, rule_entry_length(last)};
    }
}

void top_rules_widen(struct top_rules *top, size_t keep)
{
    top->keep = keep;
    top->cutoff = (struct rank_key){.score = -INFINITY};
    for (size_t i = 0; i < top->entries.count; i++)
        top->entries.at[i].explored = false;
}

void top_rules_keep(struct top_rules *top, const size_t *entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        top->entries.at[i] = top->entries.at[entries[i]];
    top->entries.count = top->sorted = count;
}

void top_rules_get(const struct top_rules *top, size_t entry, struct rule *rule)
{
    const uint32_t *items = top->items.at + top->entries.at[entry].start;

    for (unsigned side = 0; side < SIDES; side++) {
        rule->size[side] = top->entries.at[entry].size[side];
        memcpy(rule->items[side], items, rule->size[side] * sizeof *items);
        items += rule->size[side];
    }
}

void top_rules_free(struct top_rules *top)
{
    array_free(&top->entries);
    array_free(&top->items);
}

/* A `consequent` of 0 stands for one that is no more common than the rule. */
static uint32_t first_reaching(const struct goal *goal, struct rank_key cutoff, uint32_t consequent,
                               uint32_t length, uint32_t end)
{
    uint32_t low = goal->min_count;

    while (low < end) {
        uint32_t count = low + (end - low) / 2;
        struct rule_counts best = {count, count, consequent ? consequent : count};
        if (key_reaches(rule_key(goal, best, length), cutoff))
            end = count;
        else
            low = count + 1;
    }
    return low;
}

uint32_t least_count_for(const struct goal *goal, struct rank_key cutoff, uint32_t consequent,
                         uint32_t length)
{
    return first_reaching(goal, cutoff, consequent, length, consequent + 1);
}

/* The best lift falls with the count, and so does the best leverage past half of the baskets. */
uint32_t least_count(const struct goal *goal, struct rank_key cutoff)
{
    if (goal->measure == BY_LIFT)
        return goal->min_count;
    return first_reaching(goal, cutoff, 0, SIDES,
                          goal->baskets / (goal->measure == BY_LEVERAGE ? 2 : 1));
}
