#include "kernels/baskets.h"

#include "lib/base/memory.h"
#include "lib/base/sort.h"

#define LEFT_OUT UINT32_MAX

enum {
    MARKED_WORDS = 16, /* the first items are put in order through a bitset this long */
    KEY_ITEMS = 26,    /* that the baskets are ordered by */
    WORTH_THREADS = 1 << 16,
};

/* Gives each label's item. */
static uint32_t *number_items(struct baskets *baskets, const struct basket_source *source)
{
    uint32_t *frequency = memory_zeroed(source->labels, sizeof *frequency);
    uint64_t *keys = memory_zeroed(source->labels, sizeof *keys);
    uint32_t *item_of = memory_zeroed(source->labels, sizeof *item_of);

    for (size_t i = 0; i < baskets->capacity; i++)
        frequency[source->members[i]]++;
    for (size_t label = 0; label < source->labels; label++) {
        item_of[label] = LEFT_OUT;
        for (unsigned bit = 0; frequency[label] && bit < COUNT_OF(baskets->allowed); bit++)
            baskets->allowed[bit] += source->uses[label] >> bit & 1;
        if (source->uses[label] && frequency[label] >= MAX(source->min_count, 1))
            keys[baskets->items++] = (uint64_t)~frequency[label] << 32 | label;
    }
    words_sort(keys, baskets->items);
    ALLOCATE(baskets->labels, baskets->items);
    ALLOCATE(baskets->uses, baskets->items);
    ALLOCATE(baskets->before, baskets->items + 1);
    for (uint32_t item = 0; item < baskets->items; item++) {
        uint32_t label = (uint32_t)keys[item];
        item_of[label] = item;
        baskets->labels[item] = label;
        baskets->uses[item] = source->uses[label];
        baskets->before[item + 1] = baskets->before[item] + frequency[label];
    }
    free(frequency);
    free(keys);
    return item_of;
}

/* Turns a basket's labels into ascending items, and gives how many are left. */
static size_t renumber(uint32_t *members, size_t size, const uint32_t *item_of, size_t words)
{
    uint64_t marks[MARKED_WORDS] = {0};
    uint32_t *rest = members + size;

    for (size_t i = size; i--;) {
        uint32_t item = item_of[members[i]];
        if (item < 64 * MARKED_WORDS)
            bits_set(marks, item);
        else if (item != LEFT_OUT)
            *--rest = item;
    }
    size_t unmarked = (size_t)(members + size - rest);
    uint32_t *end = members;
    indices_sort(rest, unmarked);
    for (size_t w = 0; w < words; w++)
        end = word_list(marks[w], 64 * w, end);
    for (size_t i = 0; i < unmarked; i++)
        *end++ = rest[i];
    return (size_t)(end - members);
}

/* The items nearest to being in half of the baskets split them best, so they get the top bits. */
static uint32_t *choose_key_bits(const struct baskets *baskets)
{
    uint32_t *bits = memory_zeroed(baskets->items, sizeof *bits);
    uint32_t low = baskets_frequent(baskets, baskets->count / 2);
    uint32_t high = low;

    for (unsigned bit = KEY_ITEMS; bit-- && (low || high < baskets->items);) {
        bool take_rarer = !low || (high < baskets->items &&
                                   item_frequency(baskets, high) >
                                       baskets->count - item_frequency(baskets, low - 1));
        bits[take_rarer ? high++ : --low] = (uint32_t)1 << bit;
    }
    return bits;
}

static void build_rows(struct baskets *baskets, const struct basket_source *source,
                       const uint32_t *item_of)
{
    uint64_t *keys = memory_zeroed(baskets->count, sizeof *keys);
    uint32_t *sizes = memory_zeroed(baskets->count, sizeof *sizes);
    uint32_t *key_bits = choose_key_bits(baskets);
    size_t words = MIN(bits_words(baskets->items), MARKED_WORDS);

#pragma omp parallel for schedule(dynamic, 1024) if (baskets->capacity > WORTH_THREADS)
    for (size_t row = 0; row < baskets->count; row++) {
        uint32_t *members = baskets->members + source->starts[row];
        size_t size =
            renumber(members, source->starts[row + 1] - source->starts[row], item_of, words);
        uint64_t key = (uint64_t)word_width(size) << KEY_ITEMS;
        for (size_t i = 0; i < size; i++)
            key |= key_bits[members[i]];
        sizes[row] = (uint32_t)size;
        keys[row] = key << 32 | row;
    }
    if (!source->keep_order)
        words_sort(keys, baskets->count);
    ALLOCATE(baskets->rows, baskets->count);
    ALLOCATE(baskets->source_sizes, baskets->count);
    for (size_t place = 0; place < baskets->count; place++) {
        uint32_t row = (uint32_t)keys[place];
        baskets->rows[place] = (struct basket){source->starts[row], sizes[row]};
        baskets->source_sizes[place] = (uint32_t)(source->starts[row + 1] - source->starts[row]);
    }
    free(keys);
    free(sizes);
    free(key_bits);
}

static double measure_bias(const struct baskets *baskets)
{
    double total = (double)baskets->before[baskets->items];
    double squares = 0;

    for (size_t row = 0; row < baskets->count; row++)
        squares += (double)baskets->rows[row].size * (double)baskets->rows[row].size;
    return total > 0 ? squares * baskets->count / (total * total) : 1;
}

static void fill_bitsets(struct baskets *baskets, size_t first, size_t end)
{
    for (size_t row = first; row < end; row++) {
        const uint32_t *members = baskets->members + baskets->rows[row].start;
        for (size_t i = 0; i < baskets->rows[row].size && members[i] < baskets->common; i++)
            bits_set(baskets->bitsets + members[i] * baskets->words, row);
    }
}

static void fill_lists(struct baskets *baskets)
{
    size_t *next = memory_zeroed(baskets->items, sizeof *next);

    for (uint32_t item = baskets->common; item < baskets->items; item++)
        next[item] = baskets->before[item] - baskets->before[baskets->common];
    for (uint32_t row = 0; row < baskets->count && baskets->common < baskets->items; row++) {
        const uint32_t *members = baskets->members + baskets->rows[row].start;
        for (size_t i = baskets->rows[row].size; i-- && members[i] >= baskets->common;)
            baskets->lists[next[members[i]]++] = row;
    }
    free(next);
}

static void build_columns(struct baskets *baskets)
{
    const size_t band = (size_t)8 * STRIPE; /* whole cache lines of each bitset */

    baskets->common = baskets_frequent(baskets, baskets->count / STRIPE);
    baskets->bitsets = memory_aligned(baskets->common * baskets->words, sizeof(uint64_t));
    ALLOCATE(baskets->lists, baskets->before[baskets->items] - baskets->before[baskets->common]);
#pragma omp parallel if (baskets->capacity > WORTH_THREADS)
    {
#pragma omp single nowait
        fill_lists(baskets);
#pragma omp for schedule(dynamic)
        for (size_t first = 0; first < baskets->count; first += band)
            fill_bitsets(baskets, first, MIN(first + band, baskets->count));
    }
}

void baskets_init(struct baskets *baskets, struct basket_source source)
{
    *baskets = (struct baskets){
        .count = (uint32_t)source.count,
        .words = divide_up(source.count, STRIPE) * STRIPE_WORDS,
        .capacity = source.starts[source.count],
        .members = source.members,
    };
    uint32_t *item_of = number_items(baskets, &source);
    build_rows(baskets, &source, item_of);
    build_columns(baskets);
    baskets->bias = measure_bias(baskets);
    free(item_of);
}

void baskets_free(struct baskets *baskets)
{
    free(baskets->labels);
    free(baskets->uses);
    free(baskets->before);
    free(baskets->rows);
    free(baskets->members);
    free(baskets->bitsets);
    free(baskets->lists);
    free(baskets->source_sizes);
    free(baskets->log_factorials);
}

uint32_t baskets_frequent(const struct baskets *baskets, uint32_t count)
{
    uint32_t low = 0;

    for (uint32_t high = baskets->items; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (item_frequency(baskets, middle) >= count)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
