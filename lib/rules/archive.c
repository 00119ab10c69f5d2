#include "lib/rules/archive.h"

#include <math.h>

#include "lib/base/hash_set.h"
#include "lib/base/team.h"

enum { RUN = 1 << 12 }; /* entries that one thread sorts alone */

void archive_init(struct archive *archive, const struct goal *goal, size_t keep,
                  bool one_per_itemset)
{
    *archive = (struct archive){goal, keep, one_per_itemset, .bar = {.score = -INFINITY}};
}

static uint32_t entry_length(const struct entry *entry)
{
    return (uint32_t)entry->size[ANTECEDENT] + entry->size[CONSEQUENT];
}

void archive_add(struct archive *archive, const struct rule *rule, struct rule_counts counts)
{
    struct entry entry = {.score = rule_measure(archive->goal, archive->goal->measure, counts),
                          .counts = counts,
                          .start = archive->items.count};

    for (unsigned side = 0; side < SIDES; side++) {
        entry.size[side] = (uint8_t)rule->size[side];
        array_append(&archive->items, rule->items[side], rule->size[side]);
    }
    array_push(&archive->entries, entry);
}

void archive_take(struct archive *archive, struct archive *from)
{
    for (size_t i = 0; i < from->entries.count; i++)
        from->entries.at[i].start += archive->items.count;
    array_append(&archive->entries, from->entries.at, from->entries.count);
    array_append(&archive->items, from->items.at, from->items.count);
    from->entries.count = from->items.count = 0;
}

bool archive_is_due(const struct archive *archive)
{
    return archive->entries.count - archive->settled > archive->keep / 32;
}

/* By standing, then the more confident first, then by their items. */
static inline bool precedes(const uint32_t *items, const struct entry *a, const struct entry *b)
{
    if (a->score != b->score)
        return a->score > b->score;
    if (a->counts.both != b->counts.both)
        return a->counts.both > b->counts.both;
    if (entry_length(a) != entry_length(b))
        return entry_length(a) < entry_length(b);
    if (a->counts.antecedent != b->counts.antecedent)
        return a->counts.antecedent < b->counts.antecedent;
    if (a->size[CONSEQUENT] != b->size[CONSEQUENT])
        return a->size[CONSEQUENT] < b->size[CONSEQUENT];
    for (size_t i = entry_length(a); i--;)
        if (items[a->start + i] != items[b->start + i])
            return items[a->start + i] < items[b->start + i];
    return false;
}

/* Merges the two runs that meet at `middle`, from the back. `spare` has room for the second. */
static void merge(const uint32_t *items, struct entry *at, size_t middle, size_t count,
                  struct entry *spare)
{
    size_t second = count - middle;

    memcpy(spare, at + middle, second * sizeof *at);
    while (second) {
        bool first_is_last = middle && precedes(items, &spare[second - 1], &at[middle - 1]);
        at[--count] = first_is_last ? at[--middle] : spare[--second];
    }
}

struct sorting {
    const uint32_t *items;
    struct entry *at;
    struct entry *spare;
    size_t count;
    size_t width; /* of the runs that are being made */
};

/* Makes the run that starts at `first` from its two halves. */
static void merge_halves(const struct sorting *sorting, size_t first, size_t width)
{
    struct entry *at = sorting->at + first;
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

static void sort_waiting(struct archive *archive)
{
    size_t waiting = archive->entries.count - archive->settled;
    struct sorting sorting = {archive->items.at, archive->entries.at + archive->settled,
                              memory_resize(NULL, waiting, sizeof(struct entry)), waiting, RUN};

    team_for(divide_up(waiting, RUN), sort_run, &sorting);
    while (sorting.width < waiting) {
        sorting.width *= 2;
        team_for(divide_up(waiting, sorting.width), merge_runs, &sorting);
    }
    if (archive->settled)
        merge(archive->items.at, archive->entries.at, archive->settled, archive->entries.count,
              sorting.spare);
    free(sorting.spare);
}

/* Drops repeats, and what lies past `keep`. Gives how many items the rest have. */
static size_t trim(struct archive *archive)
{
    struct entry *entries = archive->entries.at;
    const uint32_t *items = archive->items.at;
    struct hash_set itemsets = {0};
    size_t kept = 0;
    size_t live = 0;

    for (size_t i = 0; i < archive->entries.count && kept < archive->keep; i++) {
        uint32_t length = entry_length(&entries[i]);
        if (archive->one_per_itemset
                ? hash_set_add(&itemsets, items_hash(items + entries[i].start, length, ANTECEDENT))
                : !kept || precedes(items, &entries[kept - 1], &entries[i])) {
            entries[kept++] = entries[i];
            live += length;
        }
    }
    archive->entries.count = archive->settled = kept;
    hash_set_free(&itemsets);
    return live;
}

static void compact_items(struct archive *archive)
{
    index_array items = {0};

    for (size_t i = 0; i < archive->entries.count; i++) {
        struct entry *entry = &archive->entries.at[i];
        array_append(&items, archive->items.at + entry->start, entry_length(entry));
        entry->start = items.count - entry_length(entry);
    }
    array_free(&archive->items);
    archive->items = items;
}

void archive_settle(struct archive *archive)
{
    if (archive->settled == archive->entries.count)
        return;
    sort_waiting(archive);
    if (trim(archive) < archive->items.count / 2)
        compact_items(archive);
    if (archive->settled == archive->keep) {
        const struct entry *last = &archive->entries.at[archive->keep - 1];
        archive->bar = (struct standing){last->score, last->counts.both, entry_length(last)};
    }
}

void archive_rule(const struct archive *archive, size_t entry, struct rule *rule)
{
    const uint32_t *items = archive->items.at + archive->entries.at[entry].start;

    for (unsigned side = 0; side < SIDES; side++) {
        rule->size[side] = archive->entries.at[entry].size[side];
        memcpy(rule->items[side], items, rule->size[side] * sizeof *items);
        items += rule->size[side];
    }
}

void archive_discard(struct archive *archive)
{
    array_free(&archive->entries);
    array_free(&archive->items);
}
