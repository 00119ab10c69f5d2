#include "lib/itemize/bins.h"

#include "lib/base/number.h"
#include "lib/base/sort.h"

#define SIGN ((uint64_t)1 << 63)

uint64_t key_of_integer(int64_t number)
{
    return (uint64_t)number ^ SIGN;
}

/* Adding 0 makes the two zeros one. */
uint64_t key_of_real(double number)
{
    uint64_t bits;

    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    return bits & SIGN ? ~bits : bits | SIGN;
}

static double real_of(uint64_t key)
{
    uint64_t bits = key & SIGN ? key & ~SIGN : ~key;
    double number;

    memcpy(&number, &bits, sizeof number);
    return number;
}

static size_t end_of_ties(const word_array *keys, size_t start)
{
    size_t end = start;

    while (end < keys->count && keys->at[end] == keys->at[start])
        end++;
    return end;
}

/*
 * Each bin aims at an equal share of what is left, so that a mass of ties costs only one. It takes
 * the next ties if that brings it no further from its share, and leaves enough for the other bins.
 */
static void fill_bins(struct bins *bins, const word_array *keys, size_t most)
{
    size_t distinct = bins->distinct;

    for (size_t start = 0, end; start < keys->count; start = end, most--) {
        for (end = end_of_ties(keys, start); --distinct >= most;) {
            size_t further = end_of_ties(keys, end);
            if ((end - start + further - start) * most > 2 * (keys->count - start))
                break;
            end = further;
        }
        array_push(&bins->ascending, (struct bin){keys->at[start], keys->at[end - 1]});
    }
}

struct bins bins_cut(word_array *keys, size_t most)
{
    struct bins bins = {0};

    words_sort(keys->at, keys->count);
    for (size_t start = 0; start < keys->count; start = end_of_ties(keys, start))
        bins.distinct++;
    fill_bins(&bins, keys, most);
    return bins;
}

size_t bins_find(const struct bins *bins, uint64_t key)
{
    size_t low = 0;

    for (size_t high = bins->ascending.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (bins->ascending.at[middle].greatest < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void put_key(byte_array *out, uint64_t key, bool integer)
{
    if (integer)
        bytes_put_integer(out, (int64_t)(key ^ SIGN));
    else
        bytes_put_real(out, real_of(key));
}

void bin_put_label(byte_array *out, struct bin bin, bool integers)
{
    put_key(out, bin.least, integers);
    if (bin.least == bin.greatest)
        return;
    bytes_put_string(out, "..");
    put_key(out, bin.greatest, integers);
}
