/* BiBit's first half: which pairs of rows are the first to give their pattern. */
#ifndef ADIT_KERNELS_SEEN_H
#define ADIT_KERNELS_SEEN_H

#include <stdatomic.h>

#include "lib/base/array.h"
#include "lib/base/bits.h"

/* Patterns are split by hash into parts, which different threads can work on at once. */
enum { SEEN_PARTS = 16 };

/* Up to this many columns, a bitmap of all patterns turns repeats away before they are hashed. */
enum { SEEN_DIRECT_COLS = 24 };

struct pair {
    uint32_t anchor;
    uint32_t partner;
};

struct probe {
    uint64_t entry;
    size_t pair; /* its place among the candidates */
};

/* Pairs on their way through. A zeroed one is empty. */
struct candidates {
    ARRAY(struct pair) pairs;
    byte_array fresh; /* for each pair: whether it is the first */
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
    size_t most;       /* patterns that a part is expected to reach, at worst */
    uint64_t *nursery; /* holds all parts until they outgrow it */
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

/*
 * Adds the pairs of `anchor` with rows `first` to `end` - 1,
 * less those that plainly cannot count.
 */
void seen_propose(const struct seen *seen, size_t anchor, size_t first, size_t end,
                  struct candidates *candidates);

/*
 * Decides `fresh` for the candidates of one part. Each part must get all candidates in the order of
 * their pairs, and only once every earlier pair has been proposed.
 */
void seen_admit(struct seen *seen, size_t number, struct candidates *candidates);

/* Spares those that the caller has already set `fresh` from being admitted. */
void candidates_excuse_fresh(struct candidates *candidates);

/* Keeps only the fresh pairs. */
void candidates_keep_fresh(struct candidates *candidates);
void candidates_clear(struct candidates *candidates);
void candidates_free(struct candidates *candidates);

#endif
