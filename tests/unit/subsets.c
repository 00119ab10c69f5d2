/* The shortlisted search for subsets against measuring every pair of every round. */
#include "lib/base/random.h"
#include "lib/tree/candidate.h"
#include "tests/unit/check.h"

enum { CLASSES = 4, MOST_VALUES = 48, MOST_ROWS = 1500 };

struct group {
    double weights[CLASSES];
    double total;
    uint64_t values;
};

struct groups {
    struct group at[MOST_VALUES];
    size_t count;
};

struct problem {
    const struct criteria *criteria;
    float weight, known, unknown, base;
};

struct figures {
    float gain, split, score;
};

static float information(const double *weights, size_t count)
{
    float total = 0;
    float sum = 0;

    for (size_t i = 0; i < count; i++) {
        total += (float)weights[i];
        sum = (float)(sum + phi_by_logarithm((float)weights[i]));
    }
    return (float)(phi_by_logarithm(total) - sum);
}

static size_t count_heavy(const struct groups *groups, size_t least)
{
    size_t heavy = 0;

    for (size_t g = 0; g < groups->count; g++)
        heavy += (float)groups->at[g].total >= (float)least;
    return heavy;
}

static struct figures measure(const struct problem *problem, const struct groups *groups,
                              size_t least)
{
    double totals[MOST_VALUES + 1] = {problem->unknown};
    float sum = 0;

    for (size_t g = 0; g < groups->count; g++) {
        sum += information(groups->at[g].weights, CLASSES);
        totals[g + 1] = groups->at[g].total;
    }
    float split = information(totals, groups->count + 1) / problem->weight;
    float gain = (1 - problem->unknown / problem->weight) * (problem->base - sum / problem->known);
    gain = count_heavy(groups, least) < 2 ? NO_GAIN : gain;
    if (problem->criteria->by_gain)
        return (struct figures){gain, split, gain > -EPSILON && split > 0 ? gain : NO_GAIN};
    return (struct figures){gain, split, gain > 0 && split > EPSILON ? gain / split : NO_GAIN};
}

static struct groups merged(struct groups groups, size_t i, size_t j)
{
    for (size_t c = 0; c < CLASSES; c++)
        groups.at[i].weights[c] += groups.at[j].weights[c];
    groups.at[i].total += groups.at[j].total;
    groups.at[i].values |= groups.at[j].values;
    groups.at[j] = groups.at[--groups.count];
    return groups;
}

static bool is_pure(const struct group *group, size_t class)
{
    return (float)group->weights[class] >= (float)group->total - 0.1;
}

static void pool_pure_groups(struct groups *groups)
{
    for (size_t i = 0; i < groups->count; i++) {
        size_t c = 0;
        while (c + 1 < CLASSES && (float)groups->at[i].weights[c] < 0.1)
            c++;
        bool pure = is_pure(&groups->at[i], c);
        for (size_t j = i + 1; pure && j < groups->count; j++)
            if (is_pure(&groups->at[j], c))
                *groups = merged(*groups, i, j--);
    }
}

static bool merge_best_pair(const struct problem *problem, struct groups *groups,
                            struct figures *current, float half)
{
    size_t heavy = count_heavy(groups, problem->criteria->least);
    bool forced = heavy < 2 || problem->criteria->by_gain;
    struct figures best = {.gain = NO_GAIN};
    struct groups chosen = {0};
    size_t heaviest = 0;

    for (size_t g = 0; g < groups->count; g++)
        heaviest = (float)groups->at[g].total > (float)groups->at[heaviest].total ? g : heaviest;
    for (size_t i = 0; i < groups->count; i++) {
        for (size_t j = i + 1; j < groups->count; j++) {
            if (heavy < 3 && (i == heaviest || j == heaviest))
                continue;
            struct groups tried = merged(*groups, i, j);
            struct figures own = measure(problem, &tried, 1);
            if (own.score >= best.score || (own.gain >= half && best.gain < half) ||
                (forced && !chosen.count)) {
                best = own;
                chosen = tried;
            }
        }
    }
    if (!chosen.count || (!forced && best.score < current->score + 0.00001))
        return false;
    *groups = chosen;
    *current = best;
    return true;
}

/* `groups` starts with one for each value. */
static struct test naive_subsets(const struct problem *problem, struct groups *groups)
{
    struct figures current = measure(problem, groups, 1);
    size_t kept = 0;

    for (size_t g = 0; g < groups->count; g++)
        if ((float)groups->at[g].total > 0.5)
            groups->at[kept++] = groups->at[g];
    groups->count = kept;
    pool_pure_groups(groups);
    if (groups->count < kept)
        current = measure(problem, groups, 1);
    float half = current.gain / 2;
    while (groups->count > 2 && merge_best_pair(problem, groups, &current, half))
        continue;
    float gain = measure(problem, groups, problem->criteria->least).gain;
    return (struct test){.gain = current.score > 0 ? gain : NO_GAIN, .split = current.split};
}

static struct problem tabulate(const struct split_node *here, const struct coded_feature *feature,
                               struct groups *groups)
{
    double cells[MOST_VALUES + 1][CLASSES] = {0};
    double known = 0;
    double unknown = 0;
    double phis = 0;

    for (size_t row = 0; row < here->cases->count; row++)
        cells[feature->codes.at[row]][here->cases->classes[row]] += here->cases->weights[row];
    *groups = (struct groups){.count = feature->size};
    for (size_t c = 0; c < CLASSES; c++) {
        double weight = 0;
        for (size_t value = 0; value < feature->size; value++) {
            weight += groups->at[value].weights[c] = cells[value][c];
            groups->at[value].total += cells[value][c];
            groups->at[value].values = (uint64_t)1 << value;
        }
        known += weight;
        unknown += cells[feature->size][c];
        phis += phi_by_logarithm((float)weight);
    }
    return (struct problem){here->criteria, here->node->weight, (float)known, (float)unknown,
                            (float)((phi_by_logarithm((float)known) - phis) / (float)known)};
}

/* Few rows to a value, or rows dealt in turn, make many ties. The first row is known. */
static struct training_set random_set(struct random *random)
{
    uint32_t size =
        3 + (uint32_t)random_below(random, random_below(random, 16) ? 16 : MOST_VALUES - 3);
    struct training_set set = {
        .rows = 4 + random_below(random, random_below(random, 2) ? 5 * size : MOST_ROWS - 4),
        .target.size = CLASSES};
    struct coded_feature feature = {.kind = FEATURE_CATEGORY, .size = size};
    size_t classes = 2 + random_below(random, CLASSES - 1);
    size_t signal = random_below(random, 4);
    bool in_turn = !random_below(random, 4);
    bool unknowns = random_below(random, 2);

    for (size_t row = 0; row < set.rows; row++) {
        size_t value = in_turn ? row % size : random_below(random, size);
        size_t noise = in_turn ? row / size : random_below(random, 1000);
        array_push(&feature.codes, unknowns && row % 7 == 1 ? size : (uint32_t)value);
        array_push(&set.target.codes, (uint32_t)((noise % 5 < signal ? value : noise) % classes));
    }
    array_push(&set.features, feature);
    return set;
}

/* Says whether it found a test. */
static bool check_set(const struct criteria *criteria, struct random *random, bool fractions)
{
    const struct training_set *set = criteria->set;
    uint32_t rows[MOST_ROWS];
    uint16_t classes[MOST_ROWS];
    float shares[MOST_ROWS];
    struct sorted_rows cases = {set->rows, rows, classes, .weights = shares};
    double weights[CLASSES] = {0};
    struct draft_tree draft;
    struct split_node here = {criteria, &cases, &draft.root, weights};
    struct test_scratch scratch = {0};
    uint32_t routes[MOST_VALUES];
    struct groups groups;

    for (uint32_t row = 0; row < set->rows; row++) {
        classes[rows[row] = row] = (uint16_t)set->target.codes.at[row];
        shares[row] = fractions && row % 3 ? 1 / (float)(1 + random_below(random, 9)) : 1;
        weights[classes[row]] += shares[row];
    }
    draft_tree_init(&draft);
    draft_node_weigh(&draft.root, &draft, weights, CLASSES);
    struct test test = test_values(&here, set->features.at, &scratch, routes, &(uint32_t){0});
    struct problem problem = tabulate(&here, set->features.at, &groups);
    struct test wanted = naive_subsets(&problem, &groups);
    CHECK(test.gain == wanted.gain && test.split == wanted.split);
    for (size_t g = 0; g < groups.count; g++)
        for (size_t value = 0; value < set->features.at->size; value++)
            CHECK((routes[value] == g) == (groups.at[g].values >> value & 1));
    test_scratch_free(&scratch);
    draft_tree_free(&draft);
    return wanted.gain > 0;
}

int main(void)
{
    enum { TABLES = 600 };
    double phis[MOST_ROWS + 1];
    size_t found = 0;

    for (size_t n = 0; n <= MOST_ROWS; n++)
        phis[n] = phi_by_logarithm((double)n);
    for (size_t seed = 0; seed < TABLES; seed++) {
        struct random random = random_start(seed, 0);
        struct training_set set = random_set(&random);
        struct criteria criteria = {&set, seed % 5 ? 2 : 1 + seed % 61, true, seed % 3 == 0, phis};
        found += check_set(&criteria, &random, seed % 4 == 0);
        training_set_free(&set);
    }
    CHECK(found > TABLES / 2);
    return 0;
}
