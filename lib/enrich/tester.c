#include "lib/enrich/tester.h"

#include "lib/base/hypergeometric.h"
#include "lib/base/pipeline.h"
#include "lib/base/sort.h"

/* A tail that was worked out, and the size of the sets that it holds for. */
struct known_tail {
    double log_p;
    size_t drawn;
};

struct scratch {
    bool *in_set;       /* by item */
    uint32_t *overlaps; /* by term */
    uint32_t *met;      /* the terms whose overlap is not 0 */
    struct hit *hits;
    struct known_tail *tails;
    index_array items;
    word_array order;
};

struct tester {
    const struct universe *universe;
    double fdr;
    double *log_factorials;
    size_t *starts;     /* item i is in the terms from starts[i] to starts[i + 1] - 1... */
    uint32_t *terms_of; /* ...of these */
    size_t *tails_of;   /* by term: where the tails for its size start, one for each overlap */
    size_t tail_count;
    struct scratch *scratch;
};

static void invert_terms(struct tester *tester)
{
    const struct term_list *terms = &tester->universe->terms;
    size_t items = tester->universe->size;

    ALLOCATE(tester->starts, items + 1);
    ALLOCATE(tester->terms_of, terms->members.count);
    for (size_t k = 0; k < terms->members.count; k++)
        tester->starts[terms->members.at[k]]++;
    for (size_t item = 0; item < items; item++)
        tester->starts[item + 1] += tester->starts[item];
    for (size_t t = terms->list.count; t--;)
        for (size_t k = 0; k < terms->list.at[t].size; k++)
            tester->terms_of[--tester->starts[term_list_members(terms, &terms->list.at[t])[k]]] =
                (uint32_t)t;
}

static void place_tails(struct tester *tester)
{
    const struct term_list *terms = &tester->universe->terms;
    size_t *ends = memory_zeroed(tester->universe->size + 1, sizeof *ends); /* by size */

    ALLOCATE(tester->tails_of, terms->list.count);
    for (size_t t = 0; t < terms->list.count; t++) {
        size_t size = terms->list.at[t].size;
        if (!ends[size])
            ends[size] = tester->tail_count += size + 1;
        tester->tails_of[t] = ends[size] - (size + 1);
    }
    free(ends);
}

struct tester *tester_create(const struct universe *universe, double fdr)
{
    struct tester *tester = memory_zeroed(1, sizeof *tester);

    tester->universe = universe;
    tester->fdr = fdr;
    tester->log_factorials = log_factorials_create(universe->size);
    invert_terms(tester);
    place_tails(tester);
    ALLOCATE(tester->scratch, pipeline_slots());
    return tester;
}

static struct scratch *scratch_of(const struct tester *tester, size_t slot)
{
    struct scratch *scratch = &tester->scratch[slot];
    size_t terms = tester->universe->terms.list.count;

    if (!scratch->in_set) {
        ALLOCATE(scratch->in_set, tester->universe->size);
        ALLOCATE(scratch->overlaps, terms);
        ALLOCATE(scratch->met, terms + 1);
        ALLOCATE(scratch->hits, terms);
        ALLOCATE(scratch->tails, tester->tail_count);
    }
    return scratch;
}

/* Lists and marks a set's items, each once, in place of the last set's. */
static void load_set(const struct tester *tester, struct scratch *scratch,
                     const struct column *sets, size_t row)
{
    for (size_t i = 0; i < scratch->items.count; i++)
        scratch->in_set[scratch->items.at[i]] = false;
    scratch->items.count = 0;
    uint32_t *items = array_reserve(&scratch->items, column_size(sets, row));
    for (size_t k = 0; k < column_size(sets, row); k++) {
        uint32_t item = tester->universe->item_of.at[column_indices(sets, row)[k]];
        if (item != NO_ITEM && !scratch->in_set[item]) {
            scratch->in_set[item] = true;
            items[scratch->items.count++] = item;
        }
    }
}

/* Gives how many terms the set meets. */
static size_t count_overlaps(const struct tester *tester, struct scratch *scratch)
{
    uint32_t *restrict overlaps = scratch->overlaps;
    uint32_t *restrict met = scratch->met;
    size_t count = 0;

    for (size_t i = 0; i < scratch->items.count; i++) {
        const size_t *starts = &tester->starts[scratch->items.at[i]];
        for (size_t k = starts[0]; k < starts[1]; k++) {
            uint32_t term = tester->terms_of[k];
            met[count] = term;
            count += !overlaps[term]++;
        }
    }
    return count;
}

/* Turns the overlaps into hits, which leaves them at 0, and gives the least ln p. */
static double find_tails(const struct tester *tester, struct scratch *scratch, size_t count)
{
    const struct universe *universe = tester->universe;
    size_t drawn = scratch->items.count;
    double least = 0;

    for (size_t i = 0; i < count; i++) {
        uint32_t term = scratch->met[i];
        uint32_t overlap = scratch->overlaps[term];
        struct known_tail *tail = &scratch->tails[tester->tails_of[term] + overlap];
        if (tail->drawn != drawn)
            *tail = (struct known_tail){
                hypergeometric_log_tail(tester->log_factorials, overlap, drawn,
                                        universe->terms.list.at[term].size, universe->size),
                drawn};
        scratch->overlaps[term] = 0;
        scratch->hits[i] = (struct hit){term, overlap, .log_p = tail->log_p};
        least = MIN(least, tail->log_p);
    }
    return least;
}

/*
 * q is the least of p m / rank from a hit's own rank on. Only values up to the rate, or up to the
 * best hit's p m, can matter, and no rank is over the number of hits. So hits with a larger p than
 * that allows are dropped, which lowers their number in turn, and few are left to sort.
 */
static size_t drop_hopeless(const struct tester *tester, struct hit *hits, size_t count,
                            double least_log_p)
{
    const double rounding = 1e-9;
    double tests = (double)tester->universe->terms.list.count;
    double limit = fmax(tester->fdr, fmin(exp(least_log_p) * tests, 1));

    for (size_t before = SIZE_MAX; count < before - before / 8;) {
        double cutoff = fmax(log(limit * (double)count / tests) + rounding, least_log_p);
        before = count;
        count = 0;
        for (size_t i = 0; i < before; i++) {
            hits[count] = hits[i];
            count += hits[i].log_p <= cutoff;
        }
    }
    return count;
}

static int compare_hits(const void *left, const void *right)
{
    const struct hit *a = left;
    const struct hit *b = right;

    if (a->log_p != b->log_p)
        return a->log_p < b->log_p ? -1 : 1;
    return (a->term > b->term) - (a->term < b->term);
}

/* Sorts the hits and gives them their q. Gives how many are to be reported. */
static size_t adjust(const struct tester *tester, struct hit *hits, size_t count)
{
    double tests = (double)tester->universe->terms.list.count;
    size_t within = 0;
    double q = 1;

    qsort(hits, count, sizeof *hits, compare_hits);
    for (size_t rank = count; rank; rank--) {
        q = fmin(q, exp(hits[rank - 1].log_p) * tests / (double)rank);
        hits[rank - 1].q = q;
        within += q <= tester->fdr;
    }
    return MAX(within, MIN(count, 1));
}

static void add_members(const struct term_list *terms, const struct hit *hit, const bool *in_set,
                        index_array *shared)
{
    const uint32_t *members = term_list_members(terms, &terms->list.at[hit->term]);
    uint32_t *out = array_extend(shared, hit->overlap);

    for (size_t found = 0; found < hit->overlap; members++) {
        out[found] = *members;
        found += in_set[*members];
    }
}

static struct set_result test_set(const struct tester *tester, struct scratch *scratch,
                                  struct test_results *results)
{
    struct set_result result = {.drawn = scratch->items.count,
                                .first = results->hits.count,
                                .first_member = results->members.count};
    size_t count = count_overlaps(tester, scratch);
    double least = find_tails(tester, scratch, count);

    result.count =
        adjust(tester, scratch->hits, drop_hopeless(tester, scratch->hits, count, least));
    array_append(&results->hits, scratch->hits, result.count);
    for (size_t i = 0; i < result.count; i++)
        add_members(&tester->universe->terms, &scratch->hits[i], scratch->in_set,
                    &results->members);
    return result;
}

/* The sets are taken in order of size, so that those of one size share their tails. */
void tester_run(const struct tester *tester, const struct column *sets, size_t slot,
                struct test_results *results)
{
    struct scratch *scratch = scratch_of(tester, slot);
    uint64_t *order = array_resize(&scratch->order, sets->count);

    for (size_t row = 0; row < sets->count; row++) {
        load_set(tester, scratch, sets, row);
        order[row] = scratch->items.count << 32 | row;
    }
    words_sort(order, sets->count);
    (void)array_resize(&results->sets, sets->count);
    results->hits.count = results->members.count = 0;
    for (size_t i = 0; i < sets->count; i++) {
        uint32_t row = (uint32_t)order[i];
        load_set(tester, scratch, sets, row);
        results->sets.at[row] = test_set(tester, scratch, results);
    }
}

void tester_free(struct tester *tester)
{
    for (size_t slot = 0; slot < pipeline_slots(); slot++) {
        struct scratch *scratch = &tester->scratch[slot];
        free(scratch->in_set);
        free(scratch->overlaps);
        free(scratch->met);
        free(scratch->hits);
        free(scratch->tails);
        array_free(&scratch->items);
        array_free(&scratch->order);
    }
    free(tester->scratch);
    free(tester->log_factorials);
    free(tester->starts);
    free(tester->terms_of);
    free(tester->tails_of);
    free(tester);
}

void test_results_free(struct test_results *results)
{
    array_free(&results->sets);
    array_free(&results->hits);
    array_free(&results->members);
}
