#include "lib/gmdh/offer.h"

#include "lib/base/sort.h"

#define BANNED UINT32_MAX

/* In this round so many plain numbers are parents, even if they do nothing on their own. */
enum { PLAIN_ROUND = 2, PLAIN_PARENTS = 16 };

enum { FAR_MOVE = 3, FINE_KNOTS = 12 }; /* in knots; and between a step's neighbours */

static const struct formula_input *input_at(const struct offer *offer, uint32_t input)
{
    return &offer->terms->inputs->formula->inputs.at[input];
}

static uint32_t shape_of(const struct offer *offer, size_t source, enum shape shape, double knot)
{
    return inputs_shape(offer->terms->inputs, source, shape, knot);
}

/* False for a forced term of a higher degree than the search makes. */
static bool factors_of(const struct offer *offer, uint32_t term, struct factors *factors)
{
    *factors = (struct factors){.count = term_degree(offer->terms, term)};
    for (size_t f = 0; f < MIN(factors->count, MOST_FACTORS); f++) {
        uint32_t input = term_factors(offer->terms, term)[f];
        factors->at[f] = input_at(offer, input)->shape == SHAPE_PLAIN
                             ? shape_of(offer, input_at(offer, input)->source, SHAPE_PLAIN, 0)
                             : input;
    }
    return factors->count <= offer->most_factors;
}

static enum shape opposite(enum shape shape)
{
    if (shape_is_bend(shape))
        return shape == SHAPE_BEND_UP ? SHAPE_BEND_DOWN : SHAPE_BEND_UP;
    return shape == SHAPE_ABOVE ? SHAPE_AT_MOST : SHAPE_ABOVE;
}

static struct factors without(struct factors factors, size_t place)
{
    factors.at[place] = factors.at[--factors.count];
    factors.at[factors.count] = 0;
    return factors;
}

static void offer_term(struct offer *offer, uint32_t term)
{
    array_pad(&offer->marks, term + (size_t)1);
    if (offer->marks.at[term] >= offer->round)
        return;
    offer->marks.at[term] = offer->round;
    array_push(&offer->offered, term);
}

/* A number on its own is the source's centred input, as in the line. */
static void offer_product(struct offer *offer, struct factors factors)
{
    if (!factors.count)
        return;
    if (factors.count == 1 && input_at(offer, *factors.at)->shape == SHAPE_PLAIN)
        *factors.at = offer->terms->inputs->sources[input_at(offer, *factors.at)->source].first;
    offer_term(offer, terms_add(offer->terms, factors.at, factors.count));
}

/* Two factors of one source make a square, or are bends or steps that leave a span between. */
static bool go_together(const struct formula_input *a, const struct formula_input *b)
{
    const struct formula_input *first = a->shape < b->shape ? a : b;
    const struct formula_input *second = a->shape < b->shape ? b : a;

    if (a->source != b->source || second->shape == SHAPE_PLAIN)
        return true;
    return (first->shape == SHAPE_BEND_UP || first->shape == SHAPE_ABOVE) &&
           second->shape == opposite(first->shape) && first->knot < second->knot;
}

static void offer_times(struct offer *offer, struct factors parent, uint32_t input)
{
    size_t repeats = 0;

    for (size_t f = 0; f < parent.count; f++) {
        if (!go_together(input_at(offer, parent.at[f]), input_at(offer, input)))
            return;
        repeats += input_at(offer, parent.at[f])->source == input_at(offer, input)->source;
    }
    parent.at[parent.count++] = input;
    if (repeats < 2)
        offer_product(offer, parent);
}

static void offer_knotless(struct offer *offer, struct factors parent, size_t source)
{
    const struct inputs *inputs = offer->terms->inputs;

    offer_times(offer, parent, shape_of(offer, source, SHAPE_PLAIN, 0));
    if (source_suits_log(&inputs->formula->sources.at[source]))
        offer_times(offer, parent, shape_of(offer, source, SHAPE_LOG, 0));
    if (inputs->sources[source].gaps)
        offer_times(offer, parent, shape_of(offer, source, SHAPE_MISSING, 0));
}

static void offer_group(struct offer *offer, const struct pair *pair, const uint16_t *bins,
                        size_t count)
{
    const struct binned_source *binned = pair->binned;
    double members[MOST_MEMBERS];

    for (size_t i = 0; i < count; i++)
        members[i] = binned->is_number ? binned->knots.at[bins[i]] : bins[i];
    if (count)
        offer_times(offer, pair->parent,
                    inputs_group(offer->terms->inputs, binned->source, members, count));
}

static void offer_pair(struct offer *offer, const struct pair *pair)
{
    const struct binned_source *binned = pair->binned;

    offer_product(offer, pair->parent);
    if (binned->is_number)
        offer_knotless(offer, pair->parent, binned->source);
    for (enum shape shape = SHAPE_BEND_UP; shape <= SHAPE_AT_MOST; shape++) {
        size_t knot = shape_is_bend(shape) ? pair->bend : pair->step;
        if (knot != NO_KNOT)
            offer_times(offer, pair->parent,
                        shape_of(offer, binned->source, shape, binned->knots.at[knot]));
    }
    for (size_t end = 0; end < 2; end++) {
        const struct group *group = &pair->groups[end];
        offer_group(offer, pair, group->bins, pair->groups_win ? group->count : 0);
        offer_group(offer, pair, group->bins, MIN(group->count, 1));
    }
}

static const struct binned_source *find_binned(const struct offer *offer, size_t source)
{
    const struct binned_source *binned = offer->search.bins->sources.at;

    while (binned->source != source)
        binned++;
    return binned;
}

static void offer_knot(struct offer *offer, struct factors rest, size_t source, enum shape shape,
                       double knot)
{
    const real_array *knots = &find_binned(offer, source)->knots;
    uint32_t input = shape_of(offer, source, shape, knot);

    offer->terms->inputs->facts.at[input].fine = knots->at[bin_of(knots, knot)] != knot;
    offer_times(offer, rest, input);
}

/* A step that is a few rows off errs by its whole height in them, which a bend does not. */
static void offer_fine_steps(struct offer *offer, struct factors rest, struct formula_input input,
                             double low, double high)
{
    struct inputs *inputs = offer->terms->inputs;
    double unit = formula_counting(inputs->formula, inputs->sources[input.source].first).step;
    double width = (high - low) / unit / FINE_KNOTS;

    for (size_t i = 0; i < FINE_KNOTS; i++) {
        double start = low / unit + width * (double)i;
        offer_knot(offer, rest, input.source, input.shape,
                   roundest_between(start, start + width) * unit);
    }
}

static void offer_moved_knots(struct offer *offer, struct factors rest, struct formula_input input)
{
    const real_array *knots = &find_binned(offer, input.source)->knots;
    bool far = offer->round % 2;
    size_t place = bin_of(knots, input.knot);

    for (size_t to = place - MIN(place, FAR_MOVE); to <= place + FAR_MOVE && to + 1 < knots->count;
         to++) {
        size_t distance = MAX(to, place) - MIN(to, place);
        if (distance == 1 || (far && distance == FAR_MOVE))
            offer_knot(offer, rest, input.source, input.shape, knots->at[to]);
    }
    offer_knot(offer, rest, input.source, opposite(input.shape), input.knot);
    if (far)
        return;
    offer_times(offer, rest, shape_of(offer, input.source, SHAPE_PLAIN, 0));
    if (shape_is_step(input.shape) && isinf(knots->at[knots->count - 1]))
        offer_fine_steps(offer, rest, input, knots->at[place - MIN(place, 1)],
                         knots->at[MIN(place + 1, knots->count - 2)]);
}

/* A category's group, less each of its values; and the other values, if they are fewer. */
static void offer_smaller_groups(struct offer *offer, struct factors rest,
                                 struct formula_input input)
{
    struct inputs *inputs = offer->terms->inputs;
    const real_array *shares = &inputs->formula->sources.at[input.source].shares;
    double members[MOST_MEMBERS];
    size_t count = 0;

    for (size_t gone = 0; input.members > 1 && gone < input.members; gone++) {
        memcpy(members, inputs->formula->members.at + input.first_member,
               input.members * sizeof *members);
        members[gone] = members[input.members - 1];
        offer_times(offer, rest, inputs_group(inputs, input.source, members, input.members - 1));
    }
    if (!shares->count || inputs->sources[input.source].values >= 2 * input.members)
        return;
    for (size_t code = 0, next = 0; code < shares->count; code++) {
        if (next < input.members &&
            inputs->formula->members.at[input.first_member + next] == (double)code)
            next++;
        else if (shares->at[code] > 0)
            members[count++] = (double)code;
    }
    if (count)
        offer_times(offer, rest, inputs_group(inputs, input.source, members, count));
}

static void offer_variants(struct offer *offer, uint32_t term)
{
    struct factors factors;

    if (term < offer->terms->forced || !factors_of(offer, term, &factors))
        return;
    for (size_t f = 0; f < factors.count; f++) {
        struct formula_input input = *input_at(offer, factors.at[f]);
        offer_product(offer, without(factors, f));
        if (shape_is_bend(input.shape) || shape_is_step(input.shape))
            offer_moved_knots(offer, without(factors, f), input);
        else if (input.members)
            offer_smaller_groups(offer, without(factors, f), input);
    }
}

static void add_parent(factors_array *parents, struct factors parent)
{
    indices_sort(parent.at, parent.count);
    for (size_t i = 0; i < parents->count; i++)
        if (parents->at[i].count == parent.count &&
            memcmp(parents->at[i].at, parent.at, sizeof parent.at) == 0)
            return;
    array_push(parents, parent);
}

static void add_plain_parents(const struct offer *offer, factors_array *parents)
{
    const struct bins *bins = offer->search.bins;

    for (size_t i = 0, added = 0; i < bins->sources.count && added < PLAIN_PARENTS; i++) {
        if (!bins->sources.at[i].is_number)
            continue;
        add_parent(parents, (struct factors){
                                {shape_of(offer, bins->sources.at[i].source, SHAPE_PLAIN, 0)}, 1});
        added++;
    }
}

static factors_array list_parents(const struct offer *offer, const index_array *model)
{
    factors_array parents = {0};
    struct factors factors;

    array_push(&parents, (struct factors){0});
    for (size_t i = 0; i < model->count; i++) {
        if (!factors_of(offer, model->at[i], &factors))
            continue;
        for (size_t f = 0; f < factors.count; f++) {
            add_parent(&parents, (struct factors){{factors.at[f]}, 1});
            add_parent(&parents, without(factors, f));
        }
        if (factors.count < offer->most_factors)
            add_parent(&parents, factors);
    }
    if (offer->round == PLAIN_ROUND)
        add_plain_parents(offer, &parents);
    return parents;
}

void offer_round(struct offer *offer, const index_array *model)
{
    const struct bins *bins = offer->search.bins;
    pair_array pairs = {0};

    offer->round++;
    offer->offered.count = 0;
    for (size_t i = 0; i < model->count; i++)
        offer_term(offer, model->at[i]);
    for (size_t i = 0; i < offer->line->count; i++)
        offer_term(offer, offer->line->at[i]);
    for (size_t i = 0; i < bins->sources.count; i++)
        if (bins->sources.at[i].is_number)
            offer_knotless(offer, (struct factors){0}, bins->sources.at[i].source);
    for (size_t i = 0; i < model->count; i++)
        offer_variants(offer, model->at[i]);
    factors_array parents = list_parents(offer, model);
    pairs_find(&pairs, &offer->search, &parents);
    for (size_t i = 0; i < pairs.count; i++)
        offer_pair(offer, &pairs.at[i]);
    array_free(&parents);
    array_free(&pairs);
}

void offer_ban(struct offer *offer, uint32_t term)
{
    offer->marks.at[term] = BANNED;
}

void offer_free(struct offer *offer)
{
    array_free(&offer->offered);
    array_free(&offer->marks);
}
