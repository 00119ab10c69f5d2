#include "lib/tree/sweep.h"

#include "kernels/entropy.h"
#include "lib/base/simd.h"

/* A stretch has this many cases for each class, and a list with too few is swept whole. */
enum { STRETCH_PER_CLASS = 8, LEAST_STRETCHES = 6 };

/* The cases whose logarithms are taken together. */
enum { BLOCK = 64 };

/* Of a weight that is parted in two. */
static double phis_of(const struct sweep *sweep, double below, double all)
{
    return phi(sweep->here->criteria, (float)below) +
           phi(sweep->here->criteria, (float)(all - below));
}

static bool is_viable(const struct sweep *sweep, double low)
{
    return low >= sweep->viable && sweep->known - low >= sweep->viable;
}

static void note_near_cut(struct sweep *sweep, size_t place, double low, double rough)
{
    if (!is_viable(sweep, low))
        return;
    array_push(&sweep->scratch->near_cuts, (struct near_cut){place, rough});
    sweep->bound = MIN(sweep->bound, rough + sweep->tolerance);
}

static void consider(struct sweep *sweep, size_t place, double low, double rough, bool differs)
{
    bool is_cut = differs & (low >= sweep->side) & (sweep->known - low >= sweep->side);

    sweep->cuts += is_cut;
    if (is_cut & (rough <= sweep->bound))
        note_near_cut(sweep, place, low, rough);
}

/* Takes the sweep's sums from the weights below, after those have jumped. */
static void resume(struct sweep *sweep)
{
    const struct split_node *here = sweep->here;
    struct test_scratch *scratch = sweep->scratch;

    sweep->low = sweep->phis = 0;
    for (uint32_t i = 0; i < here->node->class_count; i++) {
        uint32_t c = here->node->class_weights[i].class;
        sweep->low += scratch->left.at[c];
        sweep->phis += scratch->phis.at[c] =
            phis_of(sweep, scratch->left.at[c], scratch->known.at[c]);
    }
}

/* Fractions need logarithms. Each case has two: of the sides before it, and of its class after. */
static void sweep_block(struct sweep *sweep, const uint32_t *order, size_t count, size_t place)
{
    const struct sorted_rows *cases = sweep->here->cases;
    struct test_scratch *scratch = sweep->scratch;
    double below[2 * BLOCK], all[2 * BLOCK], phis[2 * BLOCK];
    double low = sweep->low;
    double sum = sweep->phis;

    for (size_t i = 0; i < count; i++) {
        uint32_t c = cases->classes[order[i] / 2];
        float weight = cases->weights[order[i] / 2];
        below[2 * i] = low;
        all[2 * i] = sweep->known;
        below[2 * i + 1] = scratch->left.at[c] += weight;
        all[2 * i + 1] = scratch->known.at[c];
        low += weight;
    }
    SIMD_PICK(parted_phis)(phis, below, all, 2 * count);
    for (size_t i = 0; i < count; i++) {
        double *own = &scratch->phis.at[cases->classes[order[i] / 2]];
        consider(sweep, place + i, below[2 * i], phis[2 * i] - sum, order[i] & 1);
        sum += phis[2 * i + 1] - *own;
        *own = phis[2 * i + 1];
    }
    sweep->low = low;
    sweep->phis = sum;
}

static void sweep_weighted(struct sweep *sweep, size_t first, size_t end, size_t shift)
{
    for (; first < end; first += BLOCK)
        sweep_block(sweep, sweep->list->order + first, MIN(end - first, BLOCK), first + shift);
}

/* The same while every weight is 1: counts index the table of phi. */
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

/* Over the listed cases from `first` to `end`, whose places are greater by `shift`. */
static void sweep_cases(struct sweep *sweep, size_t first, size_t end, size_t shift)
{
    (sweep->here->cases->weights ? sweep_weighted : sweep_whole)(sweep, first, end, shift);
}

static struct stretches stretches_of(const struct sweep *sweep)
{
    struct stretches own = {divide_up(sweep->list->count, sweep->stretch),
                            .classes = sweep->here->node->class_count};
    double **arrays[] = {&own.low, &own.rough, &own.fall, &own.slope, &own.phis, &own.below};
    double *room = array_resize(&sweep->scratch->stretches,
                                (own.count + 1) * (COUNT_OF(arrays) - 1 + own.classes));

    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = room + i * (own.count + 1);
    return own;
}

/* The sums of two classes stay in registers. */
static void weigh_two_classes(const struct sweep *sweep, struct stretches stretches, double *listed)
{
    static const double shares[] = {0, 1}; /* which spare a branch */
    const struct class_weight *class_weights = sweep->here->node->class_weights;
    const uint16_t *classes = sweep->here->cases->classes;
    const float *weights = sweep->here->cases->weights;
    const uint32_t *order = sweep->list->order;
    uint32_t class = class_weights[0].class;
    double ones = 0, others = 0, low = 0;

    for (size_t s = 0, first = 0; s <= stretches.count; s++, first += 2 * STRETCH_PER_CLASS) {
        size_t end = MAX(MIN(first + 2 * STRETCH_PER_CLASS, sweep->list->count), first);
        uint32_t count = 0;
        stretches.low[s] = low;
        stretches.below[s] = ones;
        stretches.below[stretches.count + 1 + s] = others;
        for (size_t i = first; weights && i < end; i++) {
            double weight = weights[order[i] / 2];
            double own = weight * shares[classes[order[i] / 2] == class];
            ones += own;
            others += weight - own;
            low += weight;
        }
        if (weights)
            continue;
        for (size_t i = first; i < end; i++)
            count += classes[order[i] / 2] == class;
        ones += count;
        low += (uint32_t)(end - first);
        others = low - ones;
    }
    listed[class] = ones;
    listed[class_weights[1].class] = others;
}

static void weigh_stretches(const struct sweep *sweep, struct stretches stretches, double *listed)
{
    const struct draft_node *node = sweep->here->node;
    const struct sorted_rows *cases = sweep->here->cases;
    const uint32_t *order = sweep->list->order;
    double low = 0;

    for (size_t s = 0, i = 0; s <= stretches.count; s++) {
        stretches.low[s] = low;
        for (size_t k = 0; k < node->class_count; k++)
            stretches.below[k * (stretches.count + 1) + s] = listed[node->class_weights[k].class];
        for (size_t end = MIN(i + sweep->stretch, sweep->list->count); i < end; i++) {
            double weight = case_weight(cases, order[i]);
            listed[cases->classes[order[i] / 2]] += weight;
            low += weight;
        }
    }
}

void sweep_tally(struct sweep *sweep, double *listed)
{
    const struct sorted_rows *cases = sweep->here->cases;
    const struct attribute_list *list = sweep->list;
    size_t classes = sweep->here->node->class_count;

    if (sweep->zeros_at == SIZE_MAX &&
        list->count >= LEAST_STRETCHES * STRETCH_PER_CLASS * classes) {
        sweep->stretch = STRETCH_PER_CLASS * classes;
        (classes == 2 ? weigh_two_classes : weigh_stretches)(sweep, stretches_of(sweep), listed);
    } else if (list->count < cases->count) {
        for (size_t i = 0; i < list->count; i++)
            listed[cases->classes[list->order[i] / 2]] += case_weight(cases, list->order[i]);
    }
}

/* How many of the cases from `first` to `end` have a greater number than the one before. */
static uint32_t count_steps(const uint32_t *order, size_t first, size_t end)
{
    uint32_t steps = 0;

    for (size_t i = first; i < end; i++)
        steps += order[i] & 1;
    return steps;
}

/* Those that leave each side its weight. */
static size_t count_cuts(const struct sweep *sweep, struct stretches stretches)
{
    const struct sorted_rows *cases = sweep->here->cases;
    const uint32_t *order = sweep->list->order;
    size_t count = sweep->list->count;
    size_t first = 0;
    size_t s = stretches.count - 1;

    if (!cases->weights)
        return count_steps(order, (size_t)ceil(sweep->side), count + 1 - (size_t)ceil(sweep->side));
    for (double low = 0; first < count && low < sweep->side; first++)
        low += case_weight(cases, order[first]);
    while (s && sweep->known - stretches.low[s] < sweep->side)
        s--;
    size_t end = s * sweep->stretch;
    for (double low = stretches.low[s]; end < count && sweep->known - low >= sweep->side; end++)
        low += case_weight(cases, order[end]);
    return count_steps(order, first, end);
}

/* Few stretches can beat both the cuts between stretches and the cost of choosing a cut. */
static void sweep_stretches(struct sweep *sweep)
{
    const struct draft_node *node = sweep->here->node;
    const uint32_t *order = sweep->list->order;
    struct stretches stretches = stretches_of(sweep);
    size_t cuts = count_cuts(sweep, stretches);
    double *weights = sweep->scratch->right.at;

    if (!cuts)
        return;
    for (size_t k = 0; k < node->class_count; k++)
        weights[k] = sweep->scratch->known.at[node->class_weights[k].class];
    SIMD_PICK(stretches_bound)(&stretches, weights, sweep->known);
    sweep->bound += sweep->tolerance - log2((double)cuts);
    for (size_t s = 0; s < stretches.count; s++)
        if (stretches.rough[s] + sweep->tolerance < sweep->bound && order[s * sweep->stretch] & 1 &&
            is_viable(sweep, stretches.low[s]))
            sweep->bound = stretches.rough[s] + sweep->tolerance;
    for (size_t s = 0, first = 0; s < stretches.count; s++, first += sweep->stretch) {
        size_t end = MIN(first + sweep->stretch, sweep->list->count);
        if (stretches.rough[s] - stretches.fall[s] > sweep->bound ||
            !count_steps(order, first, end))
            continue;
        for (size_t k = 0; k < node->class_count; k++)
            sweep->scratch->left.at[node->class_weights[k].class] =
                stretches.below[k * (stretches.count + 1) + s];
        resume(sweep);
        sweep->low = stretches.low[s];
        sweep_cases(sweep, first, end, 0);
    }
    sweep->cuts = cuts;
}

void sweep_move_zeros(const struct sweep *sweep)
{
    const struct draft_node *node = sweep->here->node;

    for (uint32_t i = 0; i < node->class_count; i++)
        sweep->scratch->left.at[node->class_weights[i].class] +=
            sweep->scratch->zeros.at[node->class_weights[i].class];
}

void sweep_all(struct sweep *sweep)
{
    size_t count = sweep->list->count;

    sweep->scratch->near_cuts.count = 0;
    if (sweep->stretch) {
        sweep_stretches(sweep);
        return;
    }
    if (sweep->zeros_at) {
        resume(sweep);
        sweep_cases(sweep, 0, MIN(sweep->zeros_at, count), 0);
    }
    if (sweep->zeros_at == SIZE_MAX)
        return;
    consider(sweep, sweep->zeros_at, sweep->low,
             phis_of(sweep, sweep->low, sweep->known) - sweep->phis, true);
    sweep_move_zeros(sweep);
    resume(sweep);
    sweep_cases(sweep, sweep->zeros_at, count, 1);
}
