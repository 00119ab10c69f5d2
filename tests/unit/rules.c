/* The exact search and the swarm against brute force, on random baskets and random goals. */
#include <math.h>

#include "kernels/significance.h"
#include "lib/base/team.h"
#include "lib/rules/exact.h"
#include "lib/rules/swarm_run.h"
#include "tests/unit/check.h"
#include "tests/unit/random_baskets.h"

enum { LABELS = 8 };

struct naive_rule {
    uint64_t sides[SIDES];
    struct rank_key key;
};

typedef ARRAY(struct naive_rule) rule_array;

struct trial {
    struct basket_sample sample;
    struct goal goal;
    size_t keep;
    bool one_per_itemset;
    double level; /* of significance, or 0 */
    uint32_t counts[1 << LABELS];
    rule_array every; /* that meets the goal, best first */
};

static bool is_allowed(const struct trial *trial, uint64_t itemset, unsigned side)
{
    for (uint64_t left = itemset; left; left &= left - 1)
        if (!(trial->sample.baskets.uses[word_first(left)] >> side & 1))
            return false;
    return word_ones(itemset) <= trial->goal.max_size[side];
}

static bool is_redundant(const uint32_t *counts, uint64_t x, uint64_t y)
{
    for (uint64_t z = 0; z < x; z++)
        if ((z & x) == z &&
            (uint64_t)counts[z | y] * counts[x] >= (uint64_t)counts[x | y] * counts[z])
            return true;
    return false;
}

static long double choose(uint32_t n, uint32_t k)
{
    long double ways = k <= n;

    for (uint32_t i = 0; i < k && k <= n; i++)
        ways = ways * (n - i) / (i + 1);
    return ways;
}

/* Fisher's upper tail, as its definition has it. */
static long double fisher(uint32_t c, uint32_t a, uint32_t b, uint32_t n)
{
    long double term = choose(b, c) * choose(n - b, a - c) / choose(n, a);
    long double sum = 0;

    for (; c <= a && c <= b; c++) {
        sum += term;
        term = term * (b - c) * (a - c) / (c + 1) / (n - b - a + c + 1);
    }
    return sum;
}

static bool is_sound(const struct trial *trial, uint64_t x, uint64_t y)
{
    const uint32_t *counts = trial->counts;
    const uint32_t *allowed = trial->sample.baskets.allowed;
    uint32_t k = word_ones(x);
    long double tries = (1 << word_ones(x | y)) * choose(allowed[ANTECEDENT], k) *
                        choose(allowed[CONSEQUENT], word_ones(y));

    if (fminl(1, tries * fisher(counts[x | y], counts[x], counts[y], counts[0])) > trial->level)
        return false;
    for (uint64_t left = x; k > 1 && left; left &= left - 1) {
        uint64_t z = x ^ (left & -left);
        if (fisher(counts[x | y], counts[x], counts[z | y], counts[z]) >
            0.002 / pow(allowed[ANTECEDENT], k - 2))
            return false;
    }
    return true;
}

static int compare_rules(const void *left, const void *right)
{
    struct rank_key a = ((const struct naive_rule *)left)->key;
    struct rank_key b = ((const struct naive_rule *)right)->key;

    return key_reaches(b, a) - key_reaches(a, b);
}

static void list_every_rule(struct trial *trial)
{
    const struct goal *goal = &trial->goal;
    const uint32_t *counts = trial->counts;
    uint64_t itemsets = (uint64_t)1 << trial->sample.baskets.items;

    for (uint64_t itemset = 0; itemset < itemsets; itemset++)
        trial->counts[itemset] = naive_count(&trial->sample, itemset);
    for (uint64_t x = 1; x < itemsets; x++) {
        for (uint64_t y = 1; y < itemsets; y++) {
            struct rule_counts n = {counts[x | y], counts[x], counts[y]};
            if (!(x & y) && n.both >= goal->min_count && is_allowed(trial, x, ANTECEDENT) &&
                is_allowed(trial, y, CONSEQUENT) &&
                (double)n.both / n.antecedent >= goal->min_confidence &&
                (goal->keep_redundant || !is_redundant(counts, x, y)) &&
                (!goal->test.on || is_sound(trial, x, y)))
                array_push(&trial->every,
                           (struct naive_rule){{x, y}, rule_key(goal, n, word_ones(x | y))});
        }
    }
    if (trial->every.count)
        qsort(trial->every.at, trial->every.count, sizeof *trial->every.at, compare_rules);
}

static struct trial random_trial(size_t seed)
{
    static const size_t sizes[] = {1, 2, 9, 40, 300, 1500};
    static const size_t keeps[] = {1, 7, 60, SIZE_MAX};
    static const double levels[] = {0, 0, 0, 0, 0.05, 0.05, 0.4, 1};
    struct random random = random_start(seed, 0);
    struct trial trial = {.keep = keeps[random_below(&random, COUNT_OF(keeps))],
                          .one_per_itemset = !random_below(&random, 5)};
    struct goal *goal = &trial.goal;

    goal->measure = (unsigned)random_below(&random, MEASURES);
    goal->alpha = (double)random_below(&random, 3) / 2;
    goal->beta = (double)random_below(&random, 3) / 2;
    goal->baskets = (uint32_t)sizes[random_below(&random, COUNT_OF(sizes))];
    goal->min_count = 1 + (uint32_t)random_below(&random, 3);
    goal->min_confidence = random_below(&random, 2) ? 0 : (double)random_below(&random, 11) / 10;
    goal->max_size[ANTECEDENT] = 1 + (uint32_t)random_below(&random, LABELS);
    goal->max_size[CONSEQUENT] = 1 + (uint32_t)random_below(&random, 3);
    goal->keep_redundant = random_below(&random, 2);
    double decay = random_below(&random, 2) ? 0.95 : 0.4;
    trial.level = levels[random_below(&random, COUNT_OF(levels))];
    trial.sample = random_baskets(&random, goal->baskets, LABELS, decay, !random_below(&random, 4),
                                  goal->min_count);
    significance_init(goal, &trial.sample.baskets, trial.level);
    list_every_rule(&trial);
    return trial;
}

/* The rule must be one that meets the goal, with the right counts. Gives its itemset. */
static uint64_t check_entry(const struct trial *trial, const struct top_rules *top, size_t i)
{
    struct rule_counts n = top->entries.at[i].counts;
    uint64_t sides[SIDES] = {0};
    struct rule rule;
    size_t k = 0;

    top_rules_get(top, i, &rule);
    for (unsigned side = 0; side < SIDES; side++)
        for (uint32_t j = 0; j < rule.size[side]; j++)
            sides[side] |= (uint64_t)1 << rule.items[side][j];
    while (k < trial->every.count && memcmp(trial->every.at[k].sides, sides, sizeof sides) != 0)
        k++;
    CHECK(k < trial->every.count);
    CHECK(n.antecedent == trial->counts[sides[ANTECEDENT]] &&
          n.consequent == trial->counts[sides[CONSEQUENT]]);
    CHECK(n.both == trial->counts[sides[ANTECEDENT] | sides[CONSEQUENT]]);
    return sides[ANTECEDENT] | sides[CONSEQUENT];
}

/* Says whether the rules rank as high as the best there are. */
static bool check_top_rules(const struct trial *trial, const struct top_rules *top)
{
    bool taken[1 << LABELS] = {0};
    bool best = true;
    size_t i = 0;

    for (size_t k = 0; k < top->sorted; k++)
        check_entry(trial, top, k);
    for (size_t k = 0; k < trial->every.count && i < trial->keep && best; k++) {
        const struct naive_rule *wanted = &trial->every.at[k];
        bool *itemset = &taken[wanted->sides[ANTECEDENT] | wanted->sides[CONSEQUENT]];
        if (trial->one_per_itemset && *itemset)
            continue;
        *itemset = true;
        best = i < top->sorted && top->entries.at[i].score == wanted->key.score &&
               top->entries.at[i].counts.both == wanted->key.count &&
               word_ones(check_entry(trial, top, i)) == wanted->key.length;
        i++;
    }
    return best && i == top->sorted;
}

/* With no `options`, the search is exact. */
static bool finds_best(const struct trial *trial, const struct swarm_options *options)
{
    struct search_state state = {trial->sample.baskets, trial->goal, .deadline = INFINITY};

    state.checkers = redundancy_checkers_create(&state.baskets);
    top_rules_init(&state.top, &state.goal, trial->keep, trial->one_per_itemset);
    CHECK(options ? swarm_run(&state, options, false) : exact_search(&state));
    bool best = check_top_rules(trial, &state.top);
    CHECK(best || state.ending != ENDING_PROVED);
    top_rules_free(&state.top);
    redundancy_checkers_free(state.checkers);
    return best;
}

static bool run_trials(void *context)
{
    enum { TRIALS = 800 };
    const struct device_request cpu = {.choice = DEVICE_CPU};
    size_t swarm_hits = 0;
    size_t long_sound_rules = 0;

    (void)context;
    for (size_t seed = 0; seed < TRIALS; seed++) {
        struct trial trial = random_trial(seed);
        struct swarm_options swarm = {
            .bees = 16, .flip = 2, .distance = 2, .seed = seed, .effort = 1, .device = &cpu};
        for (size_t i = 0; trial.level > 0 && i < trial.every.count; i++)
            long_sound_rules += word_ones(trial.every.at[i].sides[ANTECEDENT]) > 2;
        CHECK(finds_best(&trial, NULL));
        trial.keep = MIN(trial.keep, 200);
        CHECK(finds_best(&trial, &swarm));
        swarm.iterations = 8;
        swarm_hits += finds_best(&trial, &swarm);
        swarm.iterations = 2;
        swarm.regions = 1 + (unsigned)(seed % 3);
        swarm.search = seed / 3 % 2;
        finds_best(&trial, &swarm);
        array_free(&trial.every);
        basket_sample_free(&trial.sample);
    }
    CHECK(long_sound_rules > TRIALS / 10);
    return swarm_hits >= TRIALS * 98 / 100;
}

int main(void)
{
    CHECK(team_run(run_trials, NULL));
    return 0;
}
