#include "lib/gmdh/pairs.h"

#include "lib/base/simd.h"
#include "lib/base/team.h"
#include "lib/gmdh/candidates.h"

enum { SINGLE_PAIRS = 12, PRODUCT_PAIRS = 24, PAIRS_A_PARENT = 3 };

/* A value's mean residual is shrunk as if it had so many more rows, at 0. */
enum { SHRINKING_ROWS = 5 };

/* A square that is left counts only above this share of the one that it is left of. */
#define LEAST_LEFT 1e-9

struct pairing {
    const struct pair_search *search;
    const factors_array *parents;
    struct bin_sums *sums; /* for each thread */
    struct pair *pairs;    /* for each parent, one for each source */
};

/* The parent p and p*x, made orthogonal. */
struct basis {
    struct bin_sums all;
    double mean;    /* of x */
    double square;  /* of p * (x - mean) */
    double product; /* of that with the residual */
};

static void add_sums(struct bin_sums *total, const struct bin_sums *more)
{
    total->pp += more->pp;
    total->pr += more->pr;
    total->rows += more->rows;
    total->ppx += more->ppx;
    total->prx += more->prx;
    total->ppxx += more->ppxx;
}

static struct basis basis_of(const struct bin_sums *sums, size_t count)
{
    struct basis basis = {0};

    for (size_t bin = 0; bin < count; bin++)
        add_sums(&basis.all, &sums[bin]);
    basis.mean = basis.all.ppx / basis.all.pp;
    basis.square = basis.all.ppxx - basis.mean * basis.all.ppx;
    basis.product = basis.all.prx - basis.mean * basis.all.pr;
    if (!(basis.square > LEAST_LEFT * basis.all.ppxx))
        basis.square = INFINITY;
    return basis;
}

/* Of a column, after the basis, from its products with itself, p, p*x and the residual. */
static double gain_after(const struct basis *basis, double square, double p, double px, double r)
{
    double centred = px - basis->mean * p;
    double left = square - p * p / basis->all.pp - centred * centred / basis->square;
    double product =
        r - p * basis->all.pr / basis->all.pp - centred * basis->product / basis->square;

    return left > LEAST_LEFT * square ? product * product / left : 0;
}

static bool leaves_enough(double rows, const struct basis *basis)
{
    return rows >= LEAST_TERM_ROWS && basis->all.rows - rows >= LEAST_TERM_ROWS;
}

/* Gives the gain of p*x, with that of the best bend or step beyond its cost. */
static double find_knots(struct pair *pair, const struct pair_search *search,
                         const struct bin_sums *sums, const struct basis *basis)
{
    const struct inputs *inputs = search->inputs;
    const struct formula_input *own =
        &inputs->formula->inputs.at[inputs->sources[pair->binned->source].first];
    struct bin_sums above = {0};
    double bend = 0;
    double step = 0;

    for (size_t knot = pair->binned->count - 1; knot--;) {
        add_sums(&above, &sums[knot + 1]);
        if (!leaves_enough(above.rows, basis))
            continue;
        double t = (pair->binned->knots.at[knot] - own->centre) / own->scale;
        double p = above.ppx - t * above.pp;
        double px = above.ppxx - t * above.ppx;
        double bent = gain_after(basis, px - t * p, p, px, above.prx - t * above.pr);
        double stepped = gain_after(basis, above.pp, above.pp, above.ppx, above.pr);
        pair->bend = bent > bend ? knot : pair->bend;
        pair->step = stepped > step ? knot : pair->step;
        bend = MAX(bend, bent);
        step = MAX(step, stepped);
    }
    if (step < bend)
        pair->step = NO_KNOT;
    return (basis->product * basis->product / basis->square) / search->mean_square +
           fmax(0, MAX(bend, step) / search->mean_square - BEND_COST * search->inflation);
}

/* Gives the gain of the best group at either end of the values, beyond its cost. */
static double find_groups(struct pair *pair, const struct pair_search *search,
                          const struct bin_sums *sums, struct basis basis)
{
    candidate *order = memory_resize(NULL, pair->binned->count, sizeof *order);
    double shrinking = SHRINKING_ROWS * basis.all.pp / basis.all.rows;
    double mean = basis.all.pr / basis.all.pp;
    size_t values = 0;
    double gains[2] = {0};

    basis.square = INFINITY;
    for (uint32_t bin = 0; bin < pair->binned->count; bin++)
        if (sums[bin].rows > 0)
            order[values++] = candidate_of(
                (sums[bin].pr - mean * sums[bin].pp) / (sums[bin].pp + shrinking), 0, bin);
    candidates_select(order, values, values, true);
    for (size_t end = 0; end < 2; end++) {
        struct group *group = &pair->groups[end];
        struct bin_sums within = {0};
        for (size_t i = 0; i < MIN(search->most_members, values); i++) {
            group->bins[i] = (uint16_t)candidate_term(order[end ? values - 1 - i : i]);
            add_sums(&within, &sums[group->bins[i]]);
            double gain = gain_after(&basis, within.pp, within.pp, 0, within.pr);
            if (gain > gains[end] && leaves_enough(within.rows, &basis)) {
                gains[end] = gain;
                group->count = i + 1;
            }
        }
    }
    free(order);
    return fmax(gains[0], gains[1]) / search->mean_square - (double)values / 2 * search->inflation;
}

/* A source can recur only in a square, or in bends or steps that face each other. */
static bool may_multiply(const struct formula *formula, struct factors parent, size_t source)
{
    for (size_t f = 0; f < parent.count; f++) {
        const struct formula_input *input = &formula->inputs.at[parent.at[f]];
        if (input->source == source && !shape_is_linear(input->shape) &&
            !shape_is_step(input->shape))
            return false;
    }
    return true;
}

static struct pair score_pair(const struct pair_search *search, struct factors parent,
                              const struct binned_source *binned, const struct bin_sums *sums)
{
    const struct formula *formula = search->inputs->formula;
    struct pair pair = {parent, binned, -INFINITY, .bend = NO_KNOT, .step = NO_KNOT};
    struct basis basis = basis_of(sums, binned->count);

    if (!(basis.all.pp > 0) || !may_multiply(formula, parent, binned->source))
        return pair;
    double knotted = binned->is_number ? find_knots(&pair, search, sums, &basis) : -INFINITY;
    double grouped = binned->has_groups ? find_groups(&pair, search, sums, basis) : -INFINITY;
    pair.groups_win = grouped > knotted;
    pair.score = fmax(knotted, grouped) - (double)parent.count * search->inflation *
                                              log((double)(formula->sources.count - FIRST_SOURCE));
    return pair;
}

static void score_parent(void *context, size_t index)
{
    const struct pairing *pairing = context;
    const struct pair_search *search = pairing->search;
    const struct bins *bins = search->bins;
    struct factors parent = pairing->parents->at[index];
    struct bin_sums *sums = pairing->sums + team_member() * bins->count;
    size_t width = bins->sources.count;

    memset(sums, 0, bins->count * sizeof *sums);
    for (size_t b = 0; b < sample_blocks(search->sample); b++) {
        struct row_block block = sample_block(search->sample, b);
        struct parent_row rows[FACTOR_ROWS];
        double values[FACTOR_ROWS], room[FACTOR_ROWS];
        const double *roots = block_roots(block, room);
        size_t count = 0;
        inputs_multiply(search->inputs, parent.at, parent.count, block, values);
        for (size_t row = 0, at = *block.rows; row < block.count; row++, at++) {
            double weighted = values[row] * roots[row] * roots[row];
            rows[count] = (struct parent_row){
                weighted * values[row], weighted * search->residuals[at], bins->cells + at * width};
            count += values[row] != 0;
        }
        SIMD_PICK(bin_sums_add)(sums, rows, count, width);
    }
    for (size_t i = 0; i < width; i++)
        pairing->pairs[index * width + i] =
            score_pair(search, parent, &bins->sources.at[i], sums + bins->sources.at[i].first);
}

/* Adds the best `wanted` of the candidates, as far as they have a score. */
static void take_best(candidate_array *best, candidate *at, size_t count, size_t wanted)
{
    candidates_select(at, count, MIN(wanted, count), true);
    for (size_t i = 0; i < MIN(wanted, count) && candidate_error(at[i]) < INFINITY; i++)
        array_push(best, at[i]);
}

void pairs_find(pair_array *best, const struct pair_search *search, const factors_array *parents)
{
    struct pairing pairing = {.search = search, .parents = parents};
    size_t width = search->bins->sources.count;
    size_t total = parents->count * width;
    candidate *order = memory_resize(NULL, total, sizeof *order);
    candidate_array products = {0};
    candidate_array chosen = {0};

    pairing.pairs = memory_resize(NULL, total, sizeof *pairing.pairs);
    pairing.sums = memory_aligned(team_size() * search->bins->count, sizeof *pairing.sums);
    team_for(parents->count, score_parent, &pairing);
    for (uint32_t i = 0; i < total; i++)
        order[i] = candidate_of(-pairing.pairs[i].score, 0, i);
    take_best(&chosen, order, width, SINGLE_PAIRS * search->breadth);
    for (size_t parent = 1; parent < parents->count; parent++)
        take_best(&products, order + parent * width, width, PAIRS_A_PARENT);
    take_best(&chosen, products.at, products.count, PRODUCT_PAIRS * search->breadth);
    for (size_t i = 0; i < chosen.count; i++)
        array_push(best, pairing.pairs[candidate_term(chosen.at[i])]);
    free(pairing.sums);
    free(pairing.pairs);
    free(order);
    array_free(&products);
    array_free(&chosen);
}
