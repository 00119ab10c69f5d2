/* The upper part of the search, where each node has its own baskets, as lists of items. */
#include "lib/rules/lcm.h"

#include "lib/base/random.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"

/* Bitsets are never merged or shortened again, so wide ones suit only a search that soon ends. */
enum { NARROW_WORDS = 32, FEW_CANDIDATES = 10, WORDS_PER_MEMBER = 4 };

enum { WORD_BITS = 64 }; /* so few baskets gain nothing by being merged */

/* A node, as a part of its parent's baskets. */
struct part {
    const struct conditional_baskets *of;
    const uint32_t *rows;
    size_t size;
    uint32_t count;
    uint32_t candidates; /* the items under this */
    uint32_t rivals;     /* and those from this one on */
};

/* A part's rows lie all over its parent's memory, so later ones are fetched meanwhile. */
static inline struct weighted_row take_row(const struct part *part, size_t r)
{
    const size_t ahead = 8;
    const struct conditional_baskets *of = part->of;

    if (r + 2 * ahead < part->size) {
        __builtin_prefetch(&of->rows[part->rows[r + 2 * ahead]]);
        __builtin_prefetch(of->members + of->rows[part->rows[r + ahead]].start);
    }
    return of->rows[part->rows[r]];
}

/* The items from this one on do not matter: a frequent set has no use for rivals. */
static uint32_t end_of_useful(const struct lcm *lcm, const struct part *part)
{
    return lcm->goal.kind == ITEMSETS_FREQUENT ? part->candidates : UINT32_MAX;
}

/* Leaves the frequent items in `met`, ascending, and their counts in `counts`. Gives how many. */
static size_t count_items(struct lcm *lcm, const struct part *part, size_t *members_read)
{
    uint32_t *counts = lcm->counts;
    uint32_t *met = lcm->met;
    uint32_t least = lcm_least(lcm);
    uint32_t useful = end_of_useful(lcm, part);
    size_t seen = 0;
    size_t frequent = 0;

    for (size_t r = 0; r < part->size; r++) {
        struct weighted_row row = take_row(part, r);
        const uint32_t *members = part->of->members + row.start;
        size_t i = 0;
        for (uint32_t item; i < row.size && (item = members[i]) < useful; i++) {
            uint32_t count = counts[item];
            met[seen] = item;
            seen += !count;
            counts[item] = count + row.weight;
        }
        *members_read += i;
    }
    for (size_t i = 0; i < seen; i++) {
        uint32_t item = met[i];
        bool kept = counts[item] >= least;
        met[frequent] = item;
        frequent += kept;
        counts[item] *= kept;
    }
    indices_sort(met, frequent);
    return frequent;
}

/* Leaves the extensions in `met`. Fails if a rival is in all of the baskets. */
static bool find_extensions(struct lcm *lcm, const struct part *part, size_t frequent,
                            struct conditional_baskets *own)
{
    bool closed = true;

    own->labels = memory_resize(NULL, 2 * frequent, sizeof *own->labels);
    own->counts = own->labels + frequent;
    for (size_t i = 0; i < frequent; i++) {
        uint32_t item = lcm->met[i];
        uint32_t count = lcm->counts[item];
        lcm->counts[item] = 0;
        if (count < part->count) {
            lcm->met[own->items] = item;
            own->labels[own->items] = part->of->labels[item];
            own->counts[own->items++] = count;
            own->candidates += item < part->candidates;
        } else if (item < part->candidates) {
            array_push(&lcm->implied, part->of->labels[item]);
        } else if (item >= part->rivals) {
            closed = false;
        }
    }
    return closed;
}

/* Rows without a candidate are in no child, and are left out. */
static void copy_rows(struct lcm *lcm, const struct part *part, size_t members_read,
                      struct conditional_baskets *own)
{
    uint32_t *numbers = lcm->numbers;
    uint32_t useful = end_of_useful(lcm, part);
    uint32_t *out = memory_resize(NULL, members_read + 1, sizeof *out);
    size_t end = 0;

    own->members = out;
    own->rows = memory_resize(NULL, part->size, sizeof *own->rows);
    for (uint32_t item = 0; item < own->items; item++)
        numbers[lcm->met[item]] = item + 1;
    for (size_t r = 0; r < part->size; r++) {
        struct weighted_row row = take_row(part, r);
        const uint32_t *members = part->of->members + row.start;
        size_t start = end;
        for (size_t i = 0; i < row.size && members[i] < useful; i++) {
            uint32_t number = numbers[members[i]];
            out[end] = number - 1;
            end += number != 0;
        }
        if (end > start && out[start] < own->candidates)
            own->rows[own->count++] =
                (struct weighted_row){start, (uint32_t)(end - start), row.weight};
        else
            end = start;
    }
    for (uint32_t item = 0; item < own->items; item++)
        numbers[lcm->met[item]] = 0;
}

/* Keeps those of a row's members from `first` on that the other row has too. */
static void intersect(uint32_t *members, struct weighted_row *row, struct weighted_row other,
                      uint32_t first)
{
    uint32_t *own = members + row->start;
    const uint32_t *theirs = members + other.start;
    uint32_t kept = first;

    for (uint32_t i = first, k = first; i < row->size && k < other.size;) {
        uint32_t a = own[i];
        uint32_t b = theirs[k];
        own[kept] = a;
        kept += a == b;
        i += a <= b;
        k += b <= a;
    }
    row->size = kept;
}

/* Whether a row's items under `bound` are just these. */
static bool starts_with(const uint32_t *members, struct weighted_row row, const uint32_t *key,
                        uint32_t size, uint32_t bound)
{
    return row.size >= size && (row.size == size || members[row.start + size] >= bound) &&
           memcmp(members + row.start, key, size * sizeof *key) == 0;
}

/*
 * Rows with the same candidates go to the same children, and so become one. It keeps the rivals
 * that all of them have, which is enough to tell a closed set. A maximal one needs their counts.
 */
static void merge_rows(struct lcm *lcm, struct conditional_baskets *own)
{
    uint32_t bound = lcm->goal.kind == ITEMSETS_MAXIMAL ? own->items : own->candidates;
    size_t mask = ((size_t)2 << word_width(own->count)) - 1;
    uint32_t *slots = array_resize(&lcm->slots, mask + 1);
    size_t count = own->count;

    memset(slots, 0, (mask + 1) * sizeof *slots);
    own->count = 0;
    for (size_t r = 0; r < count; r++) {
        struct weighted_row row = own->rows[r];
        const uint32_t *key = own->members + row.start;
        uint32_t size = 0;
        uint64_t hash = 0;
        for (; size < row.size && key[size] < bound; size++)
            hash = hash * 513 + key[size] + 1;
        size_t slot = word_mix(hash) & mask;
        while (slots[slot] &&
               !starts_with(own->members, own->rows[slots[slot] - 1], key, size, bound))
            slot = (slot + 1) & mask;
        if (slots[slot]) {
            own->rows[slots[slot] - 1].weight += row.weight;
            intersect(own->members, &own->rows[slots[slot] - 1], row, size);
        } else {
            own->rows[own->count++] = row;
            slots[slot] = (uint32_t)own->count;
        }
    }
}

/* Compares the work of counting all pairs of items either way. */
static bool suits_bitsets(const struct conditional_baskets *own)
{
    size_t words = lcm_bitset_words(own);
    double pairs = 0;

    if (words == 1 || own->candidates <= FEW_CANDIDATES)
        return true;
    for (size_t r = 0; words <= NARROW_WORDS && r < own->count; r++)
        pairs += (double)own->rows[r].size * own->rows[r].size;
    return (double)words * own->items * own->items <= WORDS_PER_MEMBER * pairs;
}

/* The rows that hold each candidate. */
struct occurrences {
    const struct conditional_baskets *of;
    size_t *starts;
    uint32_t *rows;
};

/* One pass hands each row to all of its candidates. */
static struct occurrences deliver(const struct conditional_baskets *own)
{
    size_t *starts = memory_zeroed((size_t)own->candidates + 2, sizeof *starts);

    for (size_t r = 0; r < own->count; r++) {
        const uint32_t *members = own->members + own->rows[r].start;
        for (size_t i = 0; i < own->rows[r].size && members[i] < own->candidates; i++)
            starts[members[i] + 2]++;
    }
    for (size_t item = 0; item < own->candidates; item++)
        starts[item + 2] += starts[item + 1];
    uint32_t *rows = memory_resize(NULL, starts[own->candidates + 1], sizeof *rows);
    for (uint32_t r = 0; r < own->count; r++) {
        const uint32_t *members = own->members + own->rows[r].start;
        for (size_t i = 0; i < own->rows[r].size && members[i] < own->candidates; i++)
            rows[starts[members[i] + 1]++] = r;
    }
    return (struct occurrences){own, starts, rows};
}

static void visit(struct lcm *lcm, struct part part, bool root);

static void visit_child(struct lcm *lcm, const struct occurrences *occurrences, uint32_t item)
{
    const struct conditional_baskets *own = occurrences->of;
    const size_t *start = occurrences->starts + item;

    if (own->counts[item] < lcm->list->cutoff || lcm_skips(lcm, own->labels[item]))
        return;
    array_push(&lcm->required, own->labels[item]);
    if (lcm_needs_no_counts(lcm))
        lcm_list_node(lcm, own->counts[item], 0, 0);
    else
        visit(lcm,
              (struct part){own, occurrences->rows + start[0], start[1] - start[0],
                            own->counts[item], item, item + 1},
              false);
    lcm->required.count--;
}

/* If all the candidates together are frequent, no other set below the node can be maximal. */
static bool take_all(struct lcm *lcm, const struct conditional_baskets *own)
{
    uint32_t last = own->candidates - 1;
    index_array rows = {0};
    uint32_t count = 0;

    for (uint32_t r = 0; r < own->count; r++) {
        if (own->rows[r].size > last && own->members[own->rows[r].start + last] == last) {
            array_push(&rows, r);
            count += own->rows[r].weight;
        }
    }
    if (count >= lcm->goal.min_count)
        visit(lcm, (struct part){own, rows.at, rows.count, count, last + 1, last + 1}, false);
    array_free(&rows);
    return count >= lcm->goal.min_count;
}

struct root {
    struct lcm *threads;
    const struct occurrences *occurrences;
};

static void visit_child_of_root(void *context, size_t item)
{
    const struct root *root = context;

    visit_child(&root->threads[team_member()], root->occurrences, (uint32_t)item);
}

/* The root's `lcm` is the first of all the threads', and its children are shared among them. */
static void visit_children(struct lcm *lcm, const struct conditional_baskets *own, bool root)
{
    struct occurrences occurrences = deliver(own);

    for (size_t thread = 1; root && thread < team_size(); thread++)
        array_append(&lcm[thread].implied, lcm->implied.at, lcm->implied.count);
    if (root)
        team_for(own->candidates, visit_child_of_root, &(struct root){lcm, &occurrences});
    for (uint32_t item = 0; !root && item < own->candidates; item++)
        visit_child(lcm, &occurrences, item);
    free(occurrences.starts);
    free(occurrences.rows);
}

static void visit(struct lcm *lcm, struct part part, bool root)
{
    struct conditional_baskets own = {0};
    size_t implied = lcm->implied.count;
    size_t members_read = 0;
    size_t frequent = count_items(lcm, &part, &members_read);

    if (find_extensions(lcm, &part, frequent, &own) &&
        lcm_list_node(lcm, part.count, own.candidates, own.items - own.candidates)) {
        copy_rows(lcm, &part, members_read, &own);
        if (part.count > WORD_BITS)
            merge_rows(lcm, &own);
        if (!root && suits_bitsets(&own))
            lcm_search_bitsets(lcm, &own);
        else if (lcm->goal.kind != ITEMSETS_MAXIMAL || !take_all(lcm, &own))
            visit_children(lcm, &own, root);
    }
    lcm->implied.count = implied;
    free(own.labels);
    free(own.rows);
    free(own.members);
}

static void lcm_init(struct lcm *lcm, size_t items, struct itemset_goal goal,
                     struct itemset_list *list)
{
    *lcm = (struct lcm){goal, list, .recount = SIMD_PICK(support_recount)};
    ALLOCATE(lcm->counts, items);
    ALLOCATE(lcm->numbers, items);
    ALLOCATE(lcm->met, items + 1);
}

static void lcm_finish(struct lcm *lcm)
{
    itemset_list_add(lcm->list, &lcm->found);
    array_free(&lcm->found.words);
    array_free(&lcm->required);
    array_free(&lcm->implied);
    array_free(&lcm->sorted);
    array_free(&lcm->chosen);
    array_free(&lcm->slots);
    free(lcm->counts);
    free(lcm->numbers);
    free(lcm->met);
}

void lcm_search(const struct baskets *baskets, struct itemset_goal goal, struct itemset_list *list)
{
    struct lcm *threads = memory_aligned(team_size(), sizeof *threads);
    uint32_t *rows = memory_zeroed(baskets->count, sizeof *rows);
    struct conditional_baskets all = {.labels = baskets->labels, .members = baskets->members};

    ALLOCATE(all.rows, baskets->count);
    for (uint32_t row = 0; row < baskets->count; row++) {
        struct basket basket = baskets->rows[row];
        all.rows[row] = (struct weighted_row){basket.start, (uint32_t)basket.size, 1};
        rows[row] = row;
    }
    for (size_t thread = 0; thread < team_size(); thread++)
        lcm_init(&threads[thread], baskets->items, goal, list);
    visit(threads,
          (struct part){&all, rows, baskets->count, baskets->count, baskets->items, baskets->items},
          true);
    for (size_t thread = 0; thread < team_size(); thread++)
        lcm_finish(&threads[thread]);
    free(all.rows);
    free(rows);
    free(threads);
}
