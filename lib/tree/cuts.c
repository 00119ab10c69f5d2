/*
 * The best cut of a number. A first sweep keeps S, the sum of the two sides' T, up to date in
 * doubles, at a constant cost for each case. Only the cuts whose S is within rounding of the least
 * are then weighed as Release 8 would weigh them.
 *
 * A sparse feature's zeros are one more place in the order, which holds all of their weight.
 */
#include "lib/tree/candidate.h"

#define LARGEST_SIDE_MINIMUM 25

enum { STRETCH = 16, LEAST_STRETCHES = 6 };

struct near_cut {
    size_t place; /* how many places lie below the cut */
    double rough;
};

struct sweep {
    const struct split_node *here;
    const struct attribute_list *list;
    struct test_scratch *scratch;
    size_t zeros_at; /* their place, or SIZE_MAX */
    double known;    /* weight */
    double side;     /* the weight that a cut must leave each side, to count */
    double viable;   /* and to win */
    double tolerance;

    double low;  /* the weight below */
    double phis; /* of both sides' classes */
    size_t cuts;
    double bound; /* that S must not exceed */
};

static double case_weight(const struct sorted_rows *cases, uint32_t entry)
{
    return cases->weights ? cases->weights[entry / 2] : 1;
}

static uint32_t code_at(const struct sweep *sweep, size_t place)
{
    const struct coded_feature *feature =
        &sweep->here->criteria->set->features.at[sweep->list->feature];

    if (place == sweep->zeros_at)
        return feature->zero;
    return feature_code(
        feature,
        sweep->here->cases->rows[sweep->list->order[place - (place > sweep->zeros_at)] / 2]);
}

static void place_zeros(struct sweep *sweep, const struct coded_feature *feature)
{
    size_t low = 0;

    for (size_t high = feature->zero ? sweep->list->count : 0; low < high;) {
        size_t middle = (low + high) / 2;
        if (code_at(sweep, middle) < feature->zero)
            low = middle + 1;
        else
            high = middle;
    }
    sweep->zeros_at = low;
}

/* Finds the known weight of each class, and that of its zeros. */
static void weigh_known(struct sweep *sweep)
{
    const struct split_node *here = sweep->here;
    const struct coded_feature *feature = &here->criteria->set->features.at[sweep->list->feature];
    bool partial = sweep->list->count < here->cases->count;
    bool zeros = partial && feature->kind == ATTRIBUTE_SPARSE;
    double *listed = sweep->scratch->zeros.at;

    for (uint32_t i = 0; i < here->node->class_count; i++)
        listed[here->node->class_weights[i].class] = 0;
    for (size_t i = 0; partial && i < sweep->list->count; i++)
        listed[here->cases->classes[sweep->list->order[i] / 2]] +=
            case_weight(here->cases, sweep->list->order[i]);
    for (uint32_t i = 0; i < here->node->class_count; i++) {
        uint32_t c = here->node->class_weights[i].class;
        sweep->known += sweep->scratch->known.at[c] =
            partial && !zeros ? listed[c] : here->weights[c];
        sweep->scratch->zeros.at[c] = MAX(here->weights[c] - listed[c], 0);
        sweep->scratch->left.at[c] = 0;
    }
    if (zeros)
        place_zeros(sweep, feature);
}

static void note_near_cut(struct sweep *sweep, size_t place, double low, double rough)
{
    if (low < sweep->viable || sweep->known - low < sweep->viable)
        return;
    array_push(&sweep->scratch->near_cuts, (struct near_cut){place, rough});
    sweep->bound = MIN(sweep->bound, rough + sweep->tolerance);
}

static void consider(struct sweep *sweep, size_t place)
{
    double high = sweep->known - sweep->low;

    if (sweep->low < sweep->side || high < sweep->side)
        return;
    double rough = phi(sweep->here->criteria, (float)sweep->low) +
                   phi(sweep->here->criteria, (float)high) - sweep->phis;
    sweep->cuts++;
    if (rough <= sweep->bound)
        note_near_cut(sweep, place, sweep->low, rough);
}

/* Brings the sum of phis up to date with the classes in `stale`, whose terms were taken out. */
static void refresh(struct sweep *sweep, const uint32_t *stale, size_t count)
{
    struct test_scratch *scratch = sweep->scratch;

    for (const uint32_t *c = stale; c < stale + count; c++) {
        scratch->phis.at[*c] =
            phi(sweep->here->criteria, (float)scratch->left.at[*c]) +
            phi(sweep->here->criteria, (float)(scratch->known.at[*c] - scratch->left.at[*c]));
        sweep->phis += scratch->phis.at[*c];
    }
}

/* Takes the sweep's sums from the weights below, after those have jumped. */
static void resume(struct sweep *sweep)
{
    const struct draft_node *node = sweep->here->node;

    sweep->low = sweep->phis = 0;
    for (uint32_t i = 0; i < node->class_count; i++) {
        sweep->low += sweep->scratch->left.at[node->class_weights[i].class];
        refresh(sweep, &node->class_weights[i].class, 1);
    }
}

/* Fractions need logarithms, so those wait for the end of each run of equal numbers. */
static void sweep_weighted(struct sweep *sweep, size_t first, size_t end, size_t shift)
{
    const struct sorted_rows *cases = sweep->here->cases;
    struct test_scratch *scratch = sweep->scratch;
    size_t stale = 0;

    for (size_t i = first; i < end; i++) {
        uint32_t entry = sweep->list->order[i];
        uint32_t c = cases->classes[entry / 2];
        if (entry & 1) {
            refresh(sweep, scratch->tallies.at, stale);
            consider(sweep, i + shift);
            stale = 0;
        }
        sweep->low += cases->weights[entry / 2];
        scratch->left.at[c] += cases->weights[entry / 2];
        if (!isnan(scratch->phis.at[c])) {
            sweep->phis -= scratch->phis.at[c];
            scratch->phis.at[c] = NAN;
            scratch->tallies.at[stale++] = c;
        }
    }
    refresh(sweep, scratch->tallies.at, stale);
}

/* The same while every weight is 1, where most of the time goes: counts index the table of phi. */
static void sweep_whole(struct sweep *sweep, size_t first, size_t end, size_t shift)
{
    const struct draft_node *node = sweep->here->node;
    const double *table = sweep->here->criteria->phis;
    const uint16_t *classes = sweep->here->cases->classes;
    const uint32_t *order = sweep->list->order;
    uint32_t *tallies = sweep->scratch->tallies.at; /* below and above, for each class */
    size_t known = (size_t)sweep->known;
    size_t side = (size_t)ceil(sweep->side);
    size_t span = known < 2 * side ? 0 : known - 2 * side + 1;
    size_t low = (size_t)sweep->low;
    size_t cuts = 0;
    double phis = sweep->phis;

    for (uint32_t i = 0; i < node->class_count; i++) {
        size_t c = node->class_weights[i].class;
        tallies[2 * c] = (uint32_t)sweep->scratch->left.at[c];
        tallies[2 * c + 1] = (uint32_t)sweep->scratch->known.at[c] - tallies[2 * c];
    }
    for (size_t i = first; i < end; i++, low++) {
        uint32_t *tally = tallies + 2 * (size_t)classes[order[i] / 2];
        size_t is_cut = order[i] & (low - side < span);
        double rough = table[low] + table[known - low] - phis;
        cuts += is_cut;
        if (__builtin_expect((is_cut & (rough <= sweep->bound)) != 0, false))
            note_near_cut(sweep, i + shift, (double)low, rough);
        const double *below = table + tally[0]++;
        const double *above = table + --tally[1];
        phis += (below[1] - below[0]) - (above[1] - above[0]);
    }
    for (uint32_t i = 0; i < node->class_count; i++)
        sweep->scratch->left.at[node->class_weights[i].class] =
            tallies[2 * (size_t)node->class_weights[i].class];
    sweep->low = (double)low;
    sweep->phis = phis;
    sweep->cuts += cuts;
}

/* Counts the cuts, and the first of two classes before each stretch of cases and after the last. */
static size_t count_stretches(const struct sweep *sweep, uint32_t *ones)
{
    const uint16_t *classes = sweep->here->cases->classes;
    const uint32_t *order = sweep->list->order;
    uint32_t class = sweep->here->node->class_weights[0].class;
    size_t count = sweep->list->count;
    size_t side = (size_t)ceil(sweep->side);
    uint32_t cuts = 0;

    ones[0] = 0;
    for (size_t first = 0; first < count; first += STRETCH, ones++) {
        uint32_t sum = *ones;
        for (size_t i = first, end = MIN(first + STRETCH, count); i < end; i++)
            sum += classes[order[i] / 2] == class;
        ones[1] = sum;
    }
    for (size_t i = side; i + side <= count; i++)
        cuts += order[i] & 1;
    return cuts;
}

/* S, with so many cases of either of two classes below. */
static double rough_at(const double *table, const size_t known[2], size_t ones, size_t others)
{
    return (table[ones + others] - table[ones] - table[others]) +
           (table[known[0] + known[1] - ones - others] - table[known[0] - ones] -
            table[known[1] - others]);
}

/*
 * S is concave in the two counts, so within a stretch it is no less than at the corners of their
 * box. Few stretches can beat both the cuts between stretches and the cost of choosing a cut.
 */
static void sweep_stretches(struct sweep *sweep)
{
    const double *table = sweep->here->criteria->phis;
    const struct class_weight *class_weights = sweep->here->node->class_weights;
    struct test_scratch *scratch = sweep->scratch;
    size_t count = sweep->list->count;
    size_t known[2] = {(size_t)scratch->known.at[class_weights[0].class],
                       (size_t)scratch->known.at[class_weights[1].class]};
    uint32_t *ones = array_resize(&scratch->stretches, count / STRETCH + 2);
    double *starts = array_resize(&scratch->starts, count / STRETCH + 2);
    size_t cuts = count_stretches(sweep, ones);

    sweep->bound += sweep->tolerance - log2((double)MAX(cuts, 1));
    for (size_t s = 0; s <= divide_up(count, STRETCH); s++) {
        size_t low = MIN(s * STRETCH, count);
        starts[s] = rough_at(table, known, ones[s], low - ones[s]);
        if ((double)MIN(low, count - low) >= sweep->viable && sweep->list->order[low] & 1)
            sweep->bound = MIN(sweep->bound, starts[s] + sweep->tolerance);
    }
    for (size_t s = 0, low = 0; low < count; s++, low += STRETCH) {
        size_t end = MIN(low + STRETCH, count);
        double one = rough_at(table, known, ones[s + 1], low - ones[s]);
        double other = rough_at(table, known, ones[s], end - ones[s + 1]);
        if (MIN(MIN(one, other), MIN(starts[s], starts[s + 1])) > sweep->bound)
            continue;
        scratch->left.at[class_weights[0].class] = ones[s];
        scratch->left.at[class_weights[1].class] = (double)(low - ones[s]);
        resume(sweep);
        sweep_whole(sweep, low, end, 0);
    }
    sweep->cuts = cuts;
}

static void move_zeros(const struct sweep *sweep)
{
    const struct draft_node *node = sweep->here->node;

    for (uint32_t i = 0; i < node->class_count; i++)
        sweep->scratch->left.at[node->class_weights[i].class] +=
            sweep->scratch->zeros.at[node->class_weights[i].class];
}

static void sweep_all(struct sweep *sweep)
{
    size_t count = sweep->list->count;
    void (*run)(struct sweep *, size_t, size_t, size_t) =
        sweep->here->cases->weights ? sweep_weighted : sweep_whole;

    sweep->scratch->near_cuts.count = 0;
    if (run == sweep_whole && sweep->zeros_at == SIZE_MAX && sweep->here->node->class_count == 2 &&
        count / STRETCH >= LEAST_STRETCHES) {
        sweep_stretches(sweep);
        return;
    }
    if (sweep->zeros_at) {
        resume(sweep);
        run(sweep, 0, MIN(sweep->zeros_at, count), 0);
    }
    if (sweep->zeros_at == SIZE_MAX)
        return;
    consider(sweep, sweep->zeros_at);
    move_zeros(sweep);
    resume(sweep);
    run(sweep, sweep->zeros_at, count, 1);
}

/* Moves the weight of these places below. */
static void advance(const struct sweep *sweep, size_t place, size_t end)
{
    const struct sorted_rows *cases = sweep->here->cases;

    for (; place < end; place++) {
        uint32_t entry = sweep->list->order[place - (place > sweep->zeros_at)];
        if (place == sweep->zeros_at)
            move_zeros(sweep);
        else
            sweep->scratch->left.at[cases->classes[entry / 2]] += case_weight(cases, entry);
    }
}

static float split_of(const struct sweep *sweep, double low)
{
    const struct split_node *here = sweep->here;
    struct information sum = {0};

    information_add(&sum, here->criteria, MAX(here->node->weight - (float)sweep->known, 0));
    information_add(&sum, here->criteria, low);
    information_add(&sum, here->criteria, sweep->known - low);
    return information_of(sum, here->criteria) / here->node->weight;
}

static struct test weigh_near_cuts(const struct sweep *sweep, float base)
{
    const struct split_node *here = sweep->here;
    struct test_scratch *scratch = sweep->scratch;
    float known = (float)sweep->known;
    float unknown_rate = 1 - known / here->node->weight;
    float cost = (float)(log((double)sweep->cuts) / M_LN2 / here->node->weight);
    struct test best = {0};
    size_t reached = 0;
    size_t chosen = 0;

    for (uint32_t i = 0; i < here->node->class_count; i++)
        scratch->left.at[here->node->class_weights[i].class] = 0;
    for (const struct near_cut *cut = scratch->near_cuts.at;
         cut < scratch->near_cuts.at + scratch->near_cuts.count; cut++) {
        double low = 0;
        if (cut->rough > sweep->bound)
            continue;
        advance(sweep, reached, cut->place);
        reached = cut->place;
        for (uint32_t i = 0; i < here->node->class_count; i++) {
            uint32_t c = here->node->class_weights[i].class;
            scratch->right.at[c] = scratch->known.at[c] - scratch->left.at[c];
            low += scratch->left.at[c];
        }
        float sides =
            class_information(here, scratch->left.at) + class_information(here, scratch->right.at);
        float gain = (1 - unknown_rate) * (base / known - sides / known) - cost;
        if (gain > best.gain) {
            best = (struct test){.gain = gain, .split = split_of(sweep, low)};
            chosen = cut->place;
        }
    }
    if (!chosen)
        return (struct test){.gain = NO_GAIN};
    best.threshold = feature_threshold(&here->criteria->set->features.at[sweep->list->feature],
                                       code_at(sweep, chosen - 1), code_at(sweep, chosen));
    return best;
}

static void prepare(struct test_scratch *scratch, size_t classes)
{
    real_array *arrays[] = {&scratch->known, &scratch->left, &scratch->right, &scratch->zeros,
                            &scratch->phis};

    for (size_t i = 0; !scratch->tallies.count && i < COUNT_OF(arrays); i++)
        array_pad(arrays[i], classes);
    array_pad(&scratch->tallies, 2 * classes);
}

struct test test_cuts(const struct split_node *here, const struct attribute_list *list,
                      struct test_scratch *scratch)
{
    const struct criteria *criteria = here->criteria;
    struct sweep sweep = {here, list, scratch, .zeros_at = SIZE_MAX};
    double least = (double)criteria->least;

    if (list->count < criteria->least)
        return (struct test){.gain = NO_GAIN, .exhausted = true};
    prepare(scratch, criteria->set->target.size);
    weigh_known(&sweep);
    if ((float)sweep.known < 2 * least)
        return (struct test){.gain = NO_GAIN, .exhausted = true};

    float base = class_information(here, scratch->known.at);
    float side = (float)(0.1 * (float)sweep.known / criteria->set->target.size);
    sweep.side = side <= least ? least : MIN(side, LARGEST_SIDE_MINIMUM);
    sweep.viable = MAX(sweep.side, least);
    /* Twice what the floats' roundings can add up to, in each class's term and in the gain. */
    sweep.tolerance =
        0x1p-23 * ((here->node->class_count + 3) * phi(criteria, (float)sweep.known) + 8.0 * base);
    sweep.bound = base + sweep.tolerance;
    sweep_all(&sweep);

    if (!sweep.cuts)
        return (struct test){.gain = NO_GAIN,
                             .exhausted = sweep.zeros_at == SIZE_MAX &&
                                          code_at(&sweep, 0) == code_at(&sweep, list->count - 1)};
    if (base - sweep.bound + 2 * sweep.tolerance < log2((double)sweep.cuts))
        return (struct test){.gain = NO_GAIN};
    return weigh_near_cuts(&sweep, base);
}
