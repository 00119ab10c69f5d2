/* BiBit's first half: which pairs of rows are the first to give their pattern. */
#ifndef ADIT_KERNELS_SEEN_H
#define ADIT_KERNELS_SEEN_H

#include <stdatomic.h>

#include "lib/base/array.h"
#include "lib/base/bits.h"

/* Patterns are split by hash into parts, which different threads can work on at once. */
enum { SEEN_PARTS = 16 };

/* Up to this many columns, a bitmap of all patterns drops repeats before they are hashed. */
enum { SEEN_DIRECT_COLS = 24 };

struct pair {
    uint32_t anchor;
    uint32_t partner;
};

struct probe {
    uint64_t entry;
    size_t pair; /* its place among the candidates */
};

/* Pairs whose pattern may be new. A zeroed one is empty. */
struct candidates {
    ARRAY(struct pair) pairs;
    byte_array is_new; /* for each pair: whether it is the first */
    ARRAY(struct probe) probes[SEEN_PARTS];
};

/* What a pattern takes in a table that is as full as it gets. */
#define SEEN_PATTERN_BYTES 10.3

/* A set may keep to one of several classes of patterns, which are about equal in size. */
struct seen_plan {
    size_t class_number;
    size_t classes;
    double patterns; /* in the class, at worst */
    bool at_once;    /* make room for all of them at the start */
};

struct seen {
    struct seen_plan plan;
    const uint64_t *rows;
    size_t words; /* in a row */
    size_t min_cols;
    unsigned row_bits; /* how many an entry gives to each row of its pair */
    _Atomic uint64_t *direct;
    size_t most;            /* patterns that a part is expected to reach, at worst */
    uint64_t *first_tables; /* of all parts, in one block */
    size_t first_capacity;
    struct seen_part {
        uint64_t *entries;
        size_t capacity;
        size_t count;
    } parts[SEEN_PARTS];
};

/* `rows` holds `count` bitsets over `cols` columns. */
void seen_init(struct seen *seen, const uint64_t *rows, size_t count, size_t cols, size_t min_cols,
               struct seen_plan plan);
size_t seen_count(const struct seen *seen);

/* Leaves it zeroed, and a zeroed one may be freed. */
void seen_free(struct seen *seen);

/* Adds the pairs of `anchor` with rows `first` to `end` - 1, less those plainly of no use. */
void seen_find_candidates(const struct seen *seen, size_t anchor, size_t first, size_t end,
                          struct candidates *candidates);

/*
 * Decides `is_new` for the candidates of one part. Each part must get all candidates in the order
 * of their pairs, and only once every earlier pair has been looked at.
 */
void seen_insert(struct seen *seen, size_t number, struct candidates *candidates);

/* Those for which the caller has already set `is_new` will not be inserted. */
void candidates_skip_new(struct candidates *candidates);

/* Keeps only the pairs whose pattern is new. */
void candidates_keep_new(struct candidates *candidates);
void candidates_clear(struct candidates *candidates);
void candidates_free(struct candidates *candidates);

#endif
