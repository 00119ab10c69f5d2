/*
 * The best cut of a number. A sweep lists the cuts that are within rounding of the best, and only
 * those are weighed as Release 8 would weigh them.
 */
#include "lib/tree/sweep.h"

#define LARGEST_SIDE_MINIMUM 25

static const struct coded_feature *feature_of(const struct sweep *sweep)
{
    return &sweep->here->criteria->set->features.at[sweep->list->feature];
}

static uint32_t code_at(const struct sweep *sweep, size_t place)
{
    const struct coded_feature *feature = feature_of(sweep);

    if (place == sweep->zeros_at)
        return feature->zero;
    return feature_code(
        feature,
        sweep->here->cases->rows[sweep->list->order[place - (place > sweep->zeros_at)] / 2]);
}

/* If the node has any. */
static void place_zeros(struct sweep *sweep)
{
    const struct coded_feature *feature = feature_of(sweep);
    size_t low = 0;

    if (feature->kind != FEATURE_SPARSE || sweep->list->count == sweep->here->cases->count)
        return;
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
    bool partial = sweep->list->count < here->cases->count;
    double *listed = sweep->scratch->zeros.at;

    for (uint32_t i = 0; i < here->node->class_count; i++)
        listed[here->node->class_weights[i].class] = 0;
    place_zeros(sweep);
    sweep_tally(sweep, listed);
    for (uint32_t i = 0; i < here->node->class_count; i++) {
        uint32_t c = here->node->class_weights[i].class;
        sweep->known += sweep->scratch->known.at[c] =
            partial && sweep->zeros_at == SIZE_MAX ? listed[c] : here->weights[c];
        sweep->scratch->zeros.at[c] = MAX(here->weights[c] - listed[c], 0);
        sweep->scratch->left.at[c] = 0;
    }
}

/* Moves the weight of these places below. */
static void advance(const struct sweep *sweep, size_t place, size_t end)
{
    const struct sorted_rows *cases = sweep->here->cases;

    for (; place < end; place++) {
        uint32_t entry = sweep->list->order[place - (place > sweep->zeros_at)];
        if (place == sweep->zeros_at)
            sweep_move_zeros(sweep);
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
        if (gain > best.gain)
            best = (struct test){gain, split_of(sweep, low), .place = (uint32_t)cut->place};
    }
    return best.place ? best : (struct test){.gain = NO_GAIN};
}

uint32_t cut_threshold(const struct split_node *here, const struct attribute_list *list,
                       size_t place)
{
    struct sweep sweep = {here, list, .zeros_at = SIZE_MAX};

    place_zeros(&sweep);
    return feature_threshold(feature_of(&sweep), code_at(&sweep, place - 1),
                             code_at(&sweep, place));
}

static void prepare(struct test_scratch *scratch, size_t classes)
{
    real_array *arrays[] = {&scratch->known, &scratch->left, &scratch->right, &scratch->zeros,
                            &scratch->phis};

    for (size_t i = 0; !scratch->tallies.count && i < COUNT_OF(arrays); i++)
        array_pad(arrays[i], classes);
    array_pad(&scratch->tallies, 2 * classes);
}

/*
 * Twice what the roundings can add up to: in each class's term, in fractional weights, in the gain
 * and in the sweep's logarithms.
 */
static double tolerance_of(const struct sweep *sweep, float base)
{
    const struct split_node *here = sweep->here;
    double terms = here->node->class_count + (here->cases->weights ? 6 : 3);

    return 0x1p-23 * (terms * phi(here->criteria, (float)sweep->known) + 8 * (base + sweep->known));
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
    sweep.tolerance = tolerance_of(&sweep, base);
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
