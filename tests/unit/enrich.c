/* The hypergeometric tail against Pascal's triangle, and the tester against the plain definition.
 */
#include "formats/record/table.h"
#include "lib/base/hypergeometric.h"
#include "lib/base/random.h"
#include "lib/enrich/tester.h"
#include "tests/unit/check.h"

enum { SMALL = 24, ITEMS = 300, ROWS = 400, TERMS = 120, SETS = 150 };

static bool near(double value, double wanted)
{
    return fabs(value - wanted) <= 1e-10 * fabs(wanted);
}

static void check_small_tails(void)
{
    static double choose[SMALL + 1][SMALL + 1];
    double *log_factorials = log_factorials_create(SMALL);

    for (size_t n = 0; n <= SMALL; n++)
        for (size_t k = 0; k <= n; k++)
            choose[n][k] = k ? choose[n - 1][k - 1] + choose[n - 1][k] : 1;
    for (size_t total = 0; total <= SMALL; total++)
        for (size_t marked = 0; marked <= total; marked++)
            for (size_t drawn = 0; drawn <= total; drawn++) {
                double ways = 0;
                for (size_t hits = MIN(marked, drawn) + 1; hits--;) {
                    ways += choose[marked][hits] * choose[total - marked][drawn - hits];
                    CHECK(near(
                        exp(hypergeometric_log_tail(log_factorials, hits, drawn, marked, total)),
                        ways / choose[total][drawn]));
                }
            }
    free(log_factorials);
}

/* One is far below the least double, and one is a half by symmetry. */
static void check_large_tails(void)
{
    double *table = log_factorials_create(20002);

    CHECK(
        near(hypergeometric_log_tail(table, 500, 500, 500, 20000), -log_choose(table, 20000, 500)));
    CHECK(fabs(exp(hypergeometric_log_tail(table, 2501, 5001, 10001, 20002)) - 0.5) < 1e-9);
    CHECK(hypergeometric_log_tail(table, 1, 10000, 10000, 20000) == 0);
    free(table);
}

/* Several rows share an item, and some have none. Low items are in many terms together. */
static void make_universe(struct universe *universe, struct random *random)
{
    struct term_list *terms = &universe->terms;

    universe->size = ITEMS;
    for (size_t row = 0; row < ROWS; row++)
        array_push(&universe->item_of, row % 11 ? (uint32_t)(row * ITEMS / ROWS) : NO_ITEM);
    for (size_t t = 0; t < TERMS; t++) {
        size_t start = terms->members.count;
        for (size_t k = 1 + random_below(random, 40); k; k--)
            array_push(&terms->members, (uint32_t)random_below(random, t % 3 ? ITEMS : 45));
        term_list_end(terms, text_of("term"), text_of(""), start);
    }
}

static void check_set(const struct universe *universe, const struct column *sets, size_t row,
                      const struct test_results *results, double fdr)
{
    double *log_factorials = log_factorials_create(ITEMS);
    const struct set_result *result = &results->sets.at[row];
    bool in_set[ITEMS] = {0};
    size_t drawn = 0, overlaps[TERMS] = {0}, met = 0, within = 0;
    double p[TERMS], q[TERMS], least = 1;

    for (size_t k = 0; k < column_size(sets, row); k++)
        if (universe->item_of.at[column_indices(sets, row)[k]] != NO_ITEM)
            in_set[universe->item_of.at[column_indices(sets, row)[k]]] = true;
    for (size_t item = 0; item < ITEMS; item++)
        drawn += in_set[item];
    for (size_t t = 0; t < TERMS; t++) {
        const struct term *term = &universe->terms.list.at[t];
        for (size_t k = 0; k < term->size; k++)
            overlaps[t] += in_set[term_list_members(&universe->terms, term)[k]];
        p[t] = exp(hypergeometric_log_tail(log_factorials, overlaps[t], drawn, term->size, ITEMS));
        q[t] = 1;
        least = fmin(least, p[t]);
        met += overlaps[t] > 0;
    }
    for (size_t t = 0; t < TERMS; t++) {
        double rank = 0;
        for (size_t other = 0; other < TERMS; other++)
            rank += p[other] <= p[t];
        for (size_t other = 0; other < TERMS; other++)
            q[other] = p[other] <= p[t] ? fmin(q[other], p[t] * TERMS / rank) : q[other];
    }
    for (size_t t = 0; t < TERMS; t++)
        within += overlaps[t] && q[t] <= fdr;
    CHECK(result->drawn == drawn && result->count == (met ? MAX(within, 1) : 0));
    for (size_t i = 0, member = result->first_member; i < result->count; i++) {
        const struct hit *hit = &results->hits.at[result->first + i];
        CHECK(hit->overlap == overlaps[hit->term] && near(hit->q, q[hit->term]));
        CHECK(i ? hit->log_p >= hit[-1].log_p : near(exp(hit->log_p), least));
        for (size_t k = 0; k < hit->overlap; k++)
            CHECK(in_set[results->members.at[member++]]);
    }
    free(log_factorials);
}

static void check_tester(double fdr)
{
    struct random random = random_start(1, 0);
    struct universe universe = {0};
    struct test_results results = {0};
    struct column sets = {0};

    make_universe(&universe, &random);
    column_reset(&sets, &(struct field){.type = TYPE_SET});
    for (size_t i = 0; i < SETS; i++) {
        size_t start = sets.indices.count;
        for (uint32_t row = 0; row < ROWS; row++)
            if (random_below(&random, 200) < (row < 60 && i % 2 ? i : i % 30))
                array_push(&sets.indices, row);
        column_end_list(&sets, sets.indices.count - start);
    }
    struct tester *tester = tester_create(&universe, fdr);
    tester_run(tester, &sets, 0, &results);
    for (size_t row = 0; row < SETS; row++)
        check_set(&universe, &sets, row, &results, fdr);
    tester_free(tester);
    test_results_free(&results);
    column_free(&sets);
    array_free(&universe.item_of);
    term_list_free(&universe.terms);
}

int main(void)
{
    check_small_tails();
    check_large_tails();
    check_tester(0);
    check_tester(0.05);
    check_tester(0.5);
    return 0;
}
