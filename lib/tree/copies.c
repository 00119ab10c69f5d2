#include "lib/tree/copies.h"

#include "lib/base/bits.h"

/* Equal rows are copies only if a row has fewer twins than this by chance. */
#define MOST_CHANCE_TWINS 0.05

/* More equal rows than this share of all are a common case, and no copies. */
#define MOST_COPIES_SHARE 0.02

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static uint32_t code_at(const struct column_codes *column, size_t i)
{
    return column->bytes ? column->bytes[i] : column->words[i];
}

void copy_finder_init(struct copy_finder *finder, const uint32_t *labels, size_t rows)
{
    *finder = (struct copy_finder){rows, .twins = (double)rows};
    ALLOCATE(finder->hashes, rows);
    for (size_t row = 0; row < rows; row++)
        finder->hashes[row] = mix(1, (uint64_t)labels[row] << 32);
}

/* That two rows have the same code: the sum of the squared shares. */
static double chance_of_match(const struct column_codes *column, size_t count, size_t rows)
{
    double *counts = memory_zeroed(column->size + 1, sizeof *counts);
    double pairs = (double)(rows - count) * (double)(rows - count);

    for (size_t i = 0; i < count; i++)
        pairs += 2 * counts[code_at(column, i)]++ + 1;
    free(counts);
    return pairs / ((double)rows * (double)rows);
}

void copy_finder_add(struct copy_finder *finder, struct column_codes column)
{
    size_t count = column.rows ? column.rows->count : finder->rows;
    uint64_t *hashes = finder->hashes;
    uint64_t place = (uint64_t)++finder->columns << 32;

    if (finder->twins >= MOST_CHANCE_TWINS)
        finder->twins *= chance_of_match(&column, count, finder->rows);
    for (size_t i = 0; i < count; i++) {
        size_t row = column.rows ? column.rows->at[i] : i;
        hashes[row] = mix(hashes[row], place | code_at(&column, i));
    }
}

/* For each row, the first with its hash. */
static uint32_t *find_firsts(const uint64_t *hashes, size_t rows)
{
    size_t mask = ((size_t)2 << word_width(rows)) - 1;
    uint32_t *slots = memory_zeroed(mask + 1, sizeof *slots); /* rows, from 1 */
    uint32_t *firsts = memory_resize(NULL, rows, sizeof *firsts);

    for (uint32_t row = 0; row < rows; row++) {
        size_t slot = hashes[row] & mask;
        while (slots[slot] && hashes[slots[slot] - 1] != hashes[row])
            slot = (slot + 1) & mask;
        if (!slots[slot])
            slots[slot] = row + 1;
        firsts[row] = slots[slot] - 1;
    }
    free(slots);
    return firsts;
}

static void part_common_cases(uint32_t *firsts, size_t rows)
{
    uint32_t *counts = memory_zeroed(rows, sizeof *counts);

    for (size_t row = 0; row < rows; row++)
        counts[firsts[row]]++;
    for (uint32_t row = 0; row < rows; row++)
        if (counts[firsts[row]] > MOST_COPIES_SHARE * (double)rows)
            firsts[row] = row;
    free(counts);
}

uint32_t *copy_finder_finish(struct copy_finder *finder)
{
    uint32_t *firsts =
        finder->twins < MOST_CHANCE_TWINS ? find_firsts(finder->hashes, finder->rows) : NULL;

    if (firsts)
        part_common_cases(firsts, finder->rows);
    free(finder->hashes);
    return firsts;
}
