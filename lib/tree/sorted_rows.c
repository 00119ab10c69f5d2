#include "lib/tree/sorted_rows.h"

#include "kernels/order.h"
#include "lib/base/simd.h"
#include "lib/base/team.h"

#define ABSENT UINT32_MAX

/* One block holds all but the orders. */
static struct sorted_rows *allocate(size_t count, bool weighted, size_t lists)
{
    size_t each = sizeof(uint32_t) + sizeof(uint16_t) + (weighted ? sizeof(float) : 0);
    struct sorted_rows *cases = memory_resize(
        NULL, sizeof *cases + lists * sizeof(struct attribute_list) + count * each, 1);

    *cases = (struct sorted_rows){.count = count, .lists = (struct attribute_list *)(cases + 1)};
    cases->rows = (uint32_t *)(cases->lists + lists);
    cases->weights = weighted ? (float *)(cases->rows + count) : NULL;
    cases->classes = (uint16_t *)(cases->rows + (weighted ? 2 : 1) * count);
    return cases;
}

void sorted_rows_free(struct sorted_rows *cases)
{
    if (cases)
        free(cases->orders);
    free(cases);
}

/* Gives each numeric attribute list room for its count, and one spare entry. */
static void lay_out(struct sorted_rows *cases, const struct training_set *set)
{
    for (size_t i = 0; i < cases->list_count; i++)
        if (set->features.at[cases->lists[i].feature].kind != FEATURE_CATEGORY)
            cases->room += cases->lists[i].count + 1;
    uint32_t *next = cases->orders =
        cases->room ? memory_resize(NULL, cases->room, sizeof *next) : NULL;
    for (size_t i = 0; cases->room && i < cases->list_count; i++) {
        struct attribute_list *list = &cases->lists[i];
        list->order = set->features.at[list->feature].kind != FEATURE_CATEGORY ? next : NULL;
        next += list->order ? list->count + 1 : 0;
    }
}

size_t sorted_rows_load(const struct sorted_rows *cases)
{
    size_t load = 0;

    for (size_t i = 0; i < cases->list_count; i++)
        load += cases->lists[i].count;
    return load;
}

struct presort {
    const struct training_set *set;
    struct sorted_rows *cases;
    uint32_t *places; /* for each row */
};

/* The codes are ranks, so counting sorts them. */
static void sort_feature(void *context, size_t f)
{
    const struct presort *presort = context;
    const struct coded_feature *feature = &presort->set->features.at[f];
    struct attribute_list *list = &presort->cases->lists[f];
    const uint32_t *rows = feature->rows.at;

    if (!list->order)
        return;
    uint32_t *next = memory_zeroed((size_t)feature->size + 2, sizeof *next);
    for (size_t i = 0; i < feature->codes.count; i++)
        next[feature->codes.at[i] + 1] += presort->places[rows ? rows[i] : i] != ABSENT;
    for (size_t code = 0; code < feature->size; code++)
        next[code + 1] += next[code];
    list->count = next[feature->size];
    for (size_t i = 0; i < feature->codes.count; i++) {
        uint32_t place = presort->places[rows ? rows[i] : i];
        if (place != ABSENT && feature->codes.at[i] < feature->size)
            list->order[next[feature->codes.at[i]]++] = 2 * place;
    }
    for (size_t code = 0, first = 0; code < feature->size; first = next[code++])
        if (first < next[code])
            list->order[first] |= 1;
    free(next);
}

struct sorted_rows *sorted_rows_create(const struct training_set *set, const uint32_t *rows,
                                       size_t count)
{
    struct sorted_rows *cases = allocate(count, false, set->features.count);
    struct presort presort = {set, cases, memory_resize(NULL, set->rows, sizeof(uint32_t))};

    memset(presort.places, 0xff, set->rows * sizeof *presort.places);
    for (uint32_t i = 0; i < count; i++) {
        cases->rows[i] = rows[i];
        cases->classes[i] = (uint16_t)set->target.codes.at[rows[i]];
        presort.places[rows[i]] = i;
    }
    for (uint32_t f = 0; f < set->features.count; f++)
        cases->lists[cases->list_count++] =
            (struct attribute_list){f, (uint32_t)MIN(count, set->features.at[f].codes.count), NULL};
    lay_out(cases, set);
    team_for(set->features.count, sort_feature, &presort);
    free(presort.places);
    return cases;
}

/* In a child the known cases come first, and then all of the unknown ones. */
struct division {
    const struct sorted_rows *parent;
    struct sorted_rows **children;
    uint32_t branches;
    uint32_t *branch_of;          /* for each case; `branches` if it is unknown */
    uint32_t *place_of;           /* among those of that branch */
    uint32_t *sizes;              /* for each branch, and the unknown */
    bool in_two;                  /* there are two branches, and both are taken */
    struct order_targets targets; /* then */
};

static void sort_cases(struct division *division, const struct coded_feature *feature,
                       const struct draft_node *node)
{
    const struct sorted_rows *parent = division->parent;

    for (size_t i = 0; i < parent->count; i++)
        division->branch_of[i] = draft_node_branch(node, feature, parent->rows[i]);
    for (size_t i = 0; i < parent->count; i++)
        division->place_of[i] = division->sizes[division->branch_of[i]]++;
}

static void put_case(struct sorted_rows *child, size_t place, const struct sorted_rows *parent,
                     size_t i, double share)
{
    child->rows[place] = parent->rows[i];
    child->classes[place] = parent->classes[i];
    if (child->weights)
        child->weights[place] = (float)(share * (parent->weights ? parent->weights[i] : 1));
}

/* Each branch takes the share of an unknown case that it has of the known weight. */
static void share_unknowns(const struct division *division)
{
    const struct sorted_rows *parent = division->parent;
    double *weights = memory_zeroed((size_t)division->branches + 1, sizeof *weights);
    index_array unknown = {0};
    double known = 0;

    for (uint32_t i = 0; i < parent->count; i++) {
        weights[division->branch_of[i]] += parent->weights ? parent->weights[i] : 1;
        if (division->branch_of[i] == division->branches)
            array_push(&unknown, i);
    }
    for (uint32_t b = 0; b < division->branches; b++)
        known += weights[b];
    for (uint32_t b = 0; b < division->branches; b++)
        for (size_t u = 0; division->children[b] && u < unknown.count; u++)
            put_case(division->children[b], division->sizes[b] + u, parent, unknown.at[u],
                     weights[b] / known);
    array_free(&unknown);
    free(weights);
}

static void share_cases(const struct division *division, size_t least)
{
    const struct sorted_rows *parent = division->parent;
    size_t unknown = division->sizes[division->branches];

    for (uint32_t b = 0; b < division->branches; b++) {
        size_t count = division->sizes[b] + unknown;
        size_t lists = count < 2 * least && !division->in_two ? 0 : parent->list_count;
        division->children[b] =
            division->sizes[b] ? allocate(count, parent->weights || unknown, lists) : NULL;
    }
    for (size_t i = 0; i < parent->count; i++)
        if (division->branch_of[i] < division->branches)
            put_case(division->children[division->branch_of[i]], division->place_of[i], parent, i,
                     1);
    if (unknown)
        share_unknowns(division);
}

static bool may_split(const struct sorted_rows *cases, size_t least)
{
    for (size_t i = 1; cases && cases->count >= 2 * least && i < cases->count; i++)
        if (cases->classes[i] != cases->classes[0])
            return true;
    return false;
}

/*
 * A child with most of the cases takes over the parent's orders,
 * which are then thinned in place.
 */
static void give_lists(struct sorted_rows *parent, struct sorted_rows *child,
                       const struct training_set *set)
{
    size_t needed = 0;

    for (size_t i = 0; i < parent->list_count; i++) {
        struct attribute_list list = parent->lists[i];
        list.count = (uint32_t)MIN(list.count, child->count);
        needed += list.order ? list.count + 1 : 0;
        child->lists[child->list_count++] = list;
    }
    if (!parent->orders || 4 * child->count <= 3 * parent->count || 4 * needed < 3 * parent->room) {
        lay_out(child, set);
        return;
    }
    SWAP(uint32_t *, child->orders, parent->orders);
    child->room = parent->room;
}

/* Turns place_of into the targets. */
static void set_targets(struct division *division)
{
    const uint32_t *sizes = division->sizes;
    const uint32_t *branch_of = division->branch_of;
    uint32_t *place_of = division->place_of;
    uint32_t shared = 2 * MAX(sizes[0], sizes[1]);

    for (size_t i = 0, count = division->parent->count; i < count; i++)
        place_of[i] = 2 * place_of[i] + (branch_of[i] == 2 ? shared : branch_of[i]);
    division->targets = (struct order_targets){
        place_of, sizes[2] ? shared : NONE_SHARED, {shared - 2 * sizes[0], shared - 2 * sizes[1]}};
}

static void split_in_two(const struct division *division, size_t l)
{
    const struct attribute_list *from = &division->parent->lists[l];
    struct attribute_list *low = &division->children[0]->lists[l];
    struct attribute_list *high = &division->children[1]->lists[l];
    order_divide_function *widest = SIMD_WIDEST(order_divide);
    uint32_t *ends[2] = {low->order, high->order};

    (widest ? widest : order_divide_portable)(ends, from->order, from->count, division->targets);
    low->count = (uint32_t)(ends[0] - low->order);
    high->count = (uint32_t)(ends[1] - high->order);
}

static void split_in_many(const struct division *division, size_t l)
{
    const struct attribute_list *from = &division->parent->lists[l];
    struct cursor {
        uint32_t *next; /* NULL if the child has no attribute lists */
        uint32_t run;   /* of equal numbers, that its latest entry was in */
    } *cursors = memory_zeroed(division->branches, sizeof *cursors);
    uint32_t run = 0;

    for (uint32_t b = 0; b < division->branches; b++)
        if (division->children[b] && division->children[b]->list_count)
            cursors[b].next = division->children[b]->lists[l].order;
    for (size_t i = 0; i < from->count; i++) {
        uint32_t place = division->place_of[from->order[i] / 2];
        uint32_t branch = division->branch_of[from->order[i] / 2];
        bool unknown = branch == division->branches;
        run += from->order[i] & 1;
        for (uint32_t b = unknown ? 0 : branch; b < (unknown ? branch : branch + 1); b++) {
            if (!cursors[b].next)
                continue;
            *cursors[b].next++ =
                2 * (place + (unknown ? division->sizes[b] : 0)) + (cursors[b].run != run);
            cursors[b].run = run;
        }
    }
    for (uint32_t b = 0; b < division->branches; b++)
        if (division->children[b] && cursors[b].next)
            division->children[b]->lists[l].count =
                (uint32_t)(cursors[b].next - division->children[b]->lists[l].order);
    free(cursors);
}

static void split_list(void *context, size_t l)
{
    const struct division *division = context;

    if (division->parent->lists[l].order)
        (division->in_two ? split_in_two : split_in_many)(division, l);
}

static void share_lists(struct division *division, struct sorted_rows *parent,
                        const struct training_set *set, size_t least)
{
    bool ordered = parent->orders;
    bool any = false;

    for (uint32_t b = 0; b < division->branches && !any; b++)
        any = may_split(division->children[b], least);
    for (uint32_t b = 0; b < division->branches && any; b++)
        if (division->in_two || may_split(division->children[b], least))
            give_lists(parent, division->children[b], set);
    if (!any || !ordered)
        return;
    if (division->in_two)
        set_targets(division);
    team_for(parent->list_count, split_list, division);
}

/* Every branch that is taken gets every unknown case, here and again in pruning. */
static bool copies_fit(const struct division *division)
{
    double copies = 0;

    for (uint32_t b = 0; b < division->branches && division->sizes[division->branches]; b++)
        copies += division->sizes[b] ? division->sizes[division->branches] : 0;
    double bytes =
        copies * (12 + 4 * (double)division->parent->room / (double)division->parent->count);
    return bytes < 64 * MIB || bytes < memory_limit() / 4;
}

bool sorted_rows_divide(struct sorted_rows *cases, const struct training_set *set,
                        const struct draft_node *node, size_t least, struct sorted_rows **children)
{
    uint32_t *scratch = memory_resize(NULL, 2 * cases->count + node->branches + 1, sizeof *scratch);
    struct division division = {cases,
                                children,
                                node->branches,
                                scratch,
                                scratch + cases->count,
                                .sizes = scratch + 2 * cases->count};

    memset(division.sizes, 0, ((size_t)node->branches + 1) * sizeof *division.sizes);
    sort_cases(&division, &set->features.at[node->feature], node);
    division.in_two = node->branches == 2 && division.sizes[0] && division.sizes[1];
    bool fits = copies_fit(&division);
    if (fits) {
        share_cases(&division, least);
        share_lists(&division, cases, set, least);
    }
    free(scratch);
    sorted_rows_free(cases);
    return fits;
}
