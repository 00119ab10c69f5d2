#include "kernels/selection.h"

#include <string.h>

#include "lib/base/memory.h"
#include "lib/base/sort.h"

void stripes_and_portable(struct selection *to, const struct selection *from,
                          const uint64_t *bitset)
{
    size_t used = 0;
    uint32_t count = 0;

    for (size_t s = 0; s < from->used; s++) {
        uint32_t stripe = from->stripes[s];
        uint32_t ones = 0;
        for (size_t w = (size_t)stripe * STRIPE_WORDS, end = w + STRIPE_WORDS; w < end; w++)
            ones += word_ones(to->bits[w] = from->bits[w] & bitset[w]);
        to->stripes[used] = stripe;
        used += ones > 0;
        count += ones;
    }
    to->used = used;
    to->count = count;
}

void stripes_count_portable(const struct selection *selection,
                            const uint64_t *const bitsets[COLUMNS_AT_ONCE],
                            uint32_t counts[COLUMNS_AT_ONCE])
{
    for (size_t c = 0; c < COLUMNS_AT_ONCE; c++) {
        uint32_t ones = 0;
        for (size_t s = 0; s < selection->used; s++) {
            size_t first = (size_t)selection->stripes[s] * STRIPE_WORDS;
            for (size_t w = first; w < first + STRIPE_WORDS; w++)
                ones += word_ones(selection->bits[w] & bitsets[c][w]);
        }
        counts[c] = ones;
    }
}

void selection_init(struct selection *selection, const struct baskets *baskets)
{
    *selection = (struct selection){.bits = memory_aligned(baskets->words, sizeof(uint64_t))};
    ALLOCATE(selection->stripes, baskets->words / STRIPE_WORDS);
}

void selection_free(struct selection *selection)
{
    free(selection->bits);
    free(selection->stripes);
}

static void clear_stripe(struct selection *selection, size_t stripe)
{
    memset(selection->bits + stripe * STRIPE_WORDS, 0, STRIPE / 8);
}

static void clear(struct selection *selection)
{
    for (size_t s = 0; s < selection->used; s++)
        clear_stripe(selection, selection->stripes[s]);
    selection->used = selection->count = 0;
}

/* Baskets must come in order. */
static void add_basket(struct selection *to, uint32_t basket)
{
    if (!to->used || to->stripes[to->used - 1] != basket / STRIPE)
        to->stripes[to->used++] = basket / STRIPE;
    bits_set(to->bits, basket);
    to->count++;
}

static void narrow_by_list(struct selection *to, const struct selection *from, const uint32_t *list,
                           size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!from || bits_test(from->bits, list[i]))
            add_basket(to, list[i]);
}

static void narrow_by_list_in_place(struct selection *selection, const uint32_t *list, size_t size)
{
    const uint32_t *end = list + size;
    size_t stripes = selection->used;

    selection->used = selection->count = 0;
    for (size_t s = 0; s < stripes; s++) {
        size_t stripe = selection->stripes[s];
        uint64_t was[STRIPE_WORDS];
        memcpy(was, selection->bits + stripe * STRIPE_WORDS, sizeof was);
        clear_stripe(selection, stripe);
        for (; list < end && *list / STRIPE <= stripe; list++)
            if (*list / STRIPE == stripe && bits_test(was, *list % STRIPE))
                add_basket(selection, *list);
    }
}

/* A bitset is all baskets narrowed by itself. */
static void copy_bitset(struct selection *to, const struct baskets *baskets, const uint64_t *bitset)
{
    struct selection all = {(uint64_t *)bitset, to->stripes, baskets->words / STRIPE_WORDS, 0};

    for (uint32_t stripe = 0; stripe < all.used; stripe++)
        all.stripes[stripe] = stripe;
    (SIMD_PICK(stripes_and))(to, &all, bitset);
}

void selection_narrow(struct selection *to, const struct selection *from,
                      const struct baskets *baskets, uint32_t item)
{
    bool common = item < baskets->common;

    if (common && !from) {
        copy_bitset(to, baskets, item_bitset(baskets, item));
        return;
    }
    if (!from || to != from)
        clear(to);
    if (common)
        (SIMD_PICK(stripes_and))(to, from, item_bitset(baskets, item));
    else if (from && to == from)
        narrow_by_list_in_place(to, item_list(baskets, item), item_frequency(baskets, item));
    else
        narrow_by_list(to, from, item_list(baskets, item), item_frequency(baskets, item));
}

void selection_of(struct selection *to, const struct baskets *baskets, const uint32_t *items,
                  size_t count)
{
    for (size_t i = count; i--;)
        selection_narrow(to, i + 1 < count ? to : NULL, baskets, items[i]);
}

static void count_row(const struct baskets *baskets, size_t row, uint32_t limit, uint32_t *counts)
{
    const uint32_t *member = baskets->members + baskets->rows[row].start;

    for (const uint32_t *end = member + baskets->rows[row].size; member < end && *member < limit;)
        counts[*member++]++;
}

/* Rows lie all over memory, so they wait in a queue while they are fetched. */
static void count_by_rows(const struct selection *selection, const struct baskets *baskets,
                          uint32_t limit, uint32_t *counts)
{
    enum { AHEAD = 16 };
    uint32_t rows[STRIPE + AHEAD];
    size_t waiting = 0;

    memset(counts, 0, limit * sizeof *counts);
    for (size_t s = 0; s < selection->used; s++) {
        const uint32_t *end = selection_list_stripe(selection, s, rows + waiting);
        const uint32_t *row = rows;
        for (; end - row > AHEAD; row++) {
            __builtin_prefetch(&baskets->rows[row[AHEAD]]);
            __builtin_prefetch(baskets->members + baskets->rows[row[AHEAD / 2]].start);
            count_row(baskets, *row, limit, counts);
        }
        waiting = (size_t)(end - row);
        if (row != rows)
            memmove(rows, row, waiting * sizeof *rows);
    }
    for (size_t i = 0; i < waiting; i++)
        count_row(baskets, rows[i], limit, counts);
}

void tally_init(struct tally *tally, const struct baskets *baskets)
{
    ALLOCATE(tally->counts, baskets->items);
    ALLOCATE(tally->items, (size_t)baskets->items + 1);
    tally->distinct = 0;
}

void tally_free(struct tally *tally)
{
    free(tally->counts);
    free(tally->items);
}

void selection_tally(const struct selection *selection, const struct baskets *baskets,
                     uint32_t limit, struct tally *tally)
{
    uint32_t *counts = tally->counts;
    uint32_t *next = tally->items;
    uint32_t rows[2 * STRIPE];

    for (size_t i = 0; i < tally->distinct; i++)
        counts[next[i]] = 0;
    for (size_t s = 0; s < selection->used;) {
        uint32_t *last = rows;
        while (s < selection->used && last - rows <= STRIPE)
            last = selection_list_stripe(selection, s++, last);
        for (const uint32_t *row = rows; row < last; row++)
            __builtin_prefetch(baskets->members + baskets->rows[*row].start);
        for (const uint32_t *row = rows; row < last; row++) {
            const uint32_t *member = baskets->members + baskets->rows[*row].start;
            const uint32_t *end = member + baskets->rows[*row].size;
            for (uint32_t item; member < end && (item = *member) < limit; member++) {
                *next = item;
                next += counts[item]++ == 0;
            }
        }
    }
    tally->distinct = (size_t)(next - tally->items);
}

size_t tally_reaching(const struct tally *tally, uint32_t least, uint32_t *items)
{
    size_t count = 0;

    for (size_t i = 0; i < tally->distinct; i++) {
        items[count] = tally->items[i];
        count += tally->counts[tally->items[i]] >= least;
    }
    indices_sort(items, count);
    return count;
}

static uint32_t count_list(const struct selection *selection, const uint32_t *list, size_t size)
{
    uint32_t count = 0;

    for (size_t i = 0; i < size; i++)
        count += bits_test(selection->bits, list[i]);
    return count;
}

/* The first `common` of the items have bitsets. NULL stands for the items 0, 1, 2 and so on. */
static void count_by_columns(const struct selection *selection, const struct baskets *baskets,
                             const uint32_t *items, size_t common, size_t count, uint32_t *counts)
{
    stripes_count_function *stripes_count = SIMD_PICK(stripes_count);

    for (size_t first = 0; first < common; first += COLUMNS_AT_ONCE) {
        const uint64_t *bitsets[COLUMNS_AT_ONCE];
        uint32_t found[COLUMNS_AT_ONCE];
        for (size_t c = 0; c < COLUMNS_AT_ONCE; c++) {
            size_t i = MIN(first + c, common - 1);
            bitsets[c] = item_bitset(baskets, items ? items[i] : (uint32_t)i);
        }
        stripes_count(selection, bitsets, found);
        for (size_t c = 0; c < COLUMNS_AT_ONCE; c++)
            counts[MIN(first + c, common - 1)] = found[c];
    }
    for (size_t i = common; i < count; i++) {
        uint32_t item = items ? items[i] : (uint32_t)i;
        counts[i] = count_list(selection, item_list(baskets, item), item_frequency(baskets, item));
    }
}

size_t selection_count_items(const struct selection *selection, const struct baskets *baskets,
                             uint32_t limit, uint32_t *counts)
{
    size_t by_rows = cost_by_rows(baskets, selection->count, limit);
    size_t by_columns = cost_by_columns(baskets, selection->used, limit);

    if (by_rows < by_columns)
        count_by_rows(selection, baskets, limit, counts);
    else
        count_by_columns(selection, baskets, NULL, MIN(limit, baskets->common), limit, counts);
    return MIN(by_rows, by_columns);
}

size_t selection_count_some(const struct selection *selection, const struct baskets *baskets,
                            const uint32_t *items, size_t count, uint32_t *counts,
                            uint32_t *scratch)
{
    uint32_t limit = count ? items[count - 1] + 1 : 0;
    size_t by_rows = cost_by_rows(baskets, selection->count, limit);
    size_t by_columns = 0;
    size_t common = count;

    while (common && items[common - 1] >= baskets->common && by_columns <= by_rows)
        by_columns += item_frequency(baskets, items[--common]);
    by_columns += common * cost_of_bitset(selection->used);
    if (by_columns <= by_rows) {
        count_by_columns(selection, baskets, items, common, count, counts);
        return by_columns;
    }
    count_by_rows(selection, baskets, limit, scratch);
    for (size_t i = 0; i < count; i++)
        counts[i] = scratch[items[i]];
    return by_rows;
}
