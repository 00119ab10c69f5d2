#include "lib/rules/top_rules.h"

#include <math.h>

#include "lib/base/hash_set.h"
#include "lib/base/team.h"
#include "lib/rules/key_sort.h"

enum { GATHERED_AT_ONCE = 1 << 14 };
enum { AHEAD = 32 }; /* entries that a sort fetches early */

/* The keys of a rule, in the order in which they decide. Its items follow, from the last. */
enum {
    KEY_SCORE_HIGH,
    KEY_SCORE_LOW,
    KEY_COUNT,
    KEY_LENGTH,
    KEY_COVERED,
    KEY_CONSEQUENT,
    KEY_ITEMS
};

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

/* A word that sorts the other way round from the scores. Adding 0 makes the two zeros one. */
static inline uint64_t score_bits(double score)
{
    uint64_t bits;

    score += 0.0;
    memcpy(&bits, &score, sizeof bits);
    return bits >> 63 ? bits : bits ^ INT64_MAX;
}

/* By rank, then the more confident first, then by their items. */
static inline uint32_t key_of(const uint32_t *items, const struct rule_entry *entry, size_t depth)
{
    switch (depth) {
    case KEY_SCORE_HIGH:
        return (uint32_t)(score_bits(entry->score) >> 32);
    case KEY_SCORE_LOW:
        return (uint32_t)score_bits(entry->score);
    case KEY_COUNT:
        return ~entry->counts.both;
    case KEY_LENGTH:
        return rule_entry_length(entry);
    case KEY_COVERED:
        return entry->counts.antecedent;
    case KEY_CONSEQUENT:
        return entry->size[CONSEQUENT];
    default:
        return items[entry->start + rule_entry_length(entry) - 1 - (depth - KEY_ITEMS)];
    }
}

static bool precedes(const uint32_t *items, const struct rule_entry *a, const struct rule_entry *b)
{
    if (a->score != b->score)
        return a->score > b->score;
    for (size_t depth = KEY_COUNT; depth < KEY_ITEMS + rule_entry_length(a); depth++)
        if (key_of(items, a, depth) != key_of(items, b, depth))
            return key_of(items, a, depth) < key_of(items, b, depth);
    return false;
}

struct sorting {
    const uint32_t *items;
    const struct rule_entry *waiting;
    size_t count;
    uint64_t *order;
    struct rule_entry *sorted;
};

static bool take_keys(const void *context, uint64_t *order, size_t count, size_t depth)
{
    const struct sorting *sorting = context;
    const struct rule_entry *entries = sorting->waiting;

    if (depth == KEY_ITEMS + rule_entry_length(&entries[(uint32_t)*order]))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count)
            __builtin_prefetch(&entries[(uint32_t)order[i + AHEAD]]);
        order[i] =
            key_attach(key_of(sorting->items, &entries[(uint32_t)order[i]], depth), order[i]);
    }
    return true;
}

static void gather(void *context, size_t job)
{
    const struct sorting *sorting = context;
    size_t end = MIN((job + 1) * GATHERED_AT_ONCE, sorting->count);

    for (size_t i = job * GATHERED_AT_ONCE; i < end; i++)
        sorting->sorted[i] = sorting->waiting[(uint32_t)sorting->order[i]];
}

/* Merges `count` others into the sorted entries, from the back. */
static void merge(struct top_rules *top, const struct rule_entry *others, size_t count)
{
    struct rule_entry *at = top->entries.at;
    size_t own = top->sorted;

    top->sorted += count;
    for (size_t end = top->sorted; count;) {
        bool own_is_last = own && precedes(top->items.at, &others[count - 1], &at[own - 1]);
        at[--end] = own_is_last ? at[--own] : others[--count];
    }
}

static void sort_waiting(struct top_rules *top, size_t count)
{
    struct sorting sorting = {top->items.at, top->entries.at + top->sorted, count,
                              .order = memory_resize(NULL, count, sizeof *sorting.order)};

    for (size_t i = 0; i < count; i++)
        sorting.order[i] = i;
    key_sort(sorting.order, count, take_keys, &sorting);
    sorting.sorted = memory_resize(NULL, count, sizeof *sorting.sorted);
    team_for(divide_up(count, GATHERED_AT_ONCE), gather, &sorting);
    if (count == top->entries.count) {
        SWAP(struct rule_entry *, top->entries.at, sorting.sorted);
        top->entries.capacity = top->sorted = count;
    } else {
        merge(top, sorting.sorted, count);
    }
    free(sorting.sorted);
    free(sorting.order);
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
    while (top->sorted < top->entries.count)
        sort_waiting(top, MIN(top->entries.count - top->sorted, UINT32_MAX));
    if ((top->keep != SIZE_MAX || top->one_per_itemset) && trim(top) < top->items.count / 2)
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
