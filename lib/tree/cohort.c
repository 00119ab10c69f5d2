#include "lib/tree/cohort.h"

#include "lib/base/team.h"

#define ABSENT UINT32_MAX

/* One block holds all but the orders. */
static struct cohort *allocate(size_t count, bool weighted, size_t lineups)
{
    size_t each = sizeof(uint32_t) + sizeof(uint16_t) + (weighted ? sizeof(float) : 0);
    struct cohort *cohort =
        memory_resize(NULL, sizeof *cohort + lineups * sizeof(struct lineup) + count * each, 1);

    *cohort = (struct cohort){.count = count, .lineups = (struct lineup *)(cohort + 1)};
    cohort->rows = (uint32_t *)(cohort->lineups + lineups);
    cohort->weights = weighted ? (float *)(cohort->rows + count) : NULL;
    cohort->classes = (uint16_t *)(cohort->rows + (weighted ? 2 : 1) * count);
    return cohort;
}

void cohort_free(struct cohort *cohort)
{
    if (cohort)
        free(cohort->orders);
    free(cohort);
}

/* Gives each numeric lineup room for its count, and one spare entry. */
static void lay_out(struct cohort *cohort, const struct training_set *set)
{
    for (size_t i = 0; i < cohort->lineup_count; i++)
        if (set->features.at[cohort->lineups[i].feature].kind != ATTRIBUTE_DISCRETE)
            cohort->room += cohort->lineups[i].count + 1;
    uint32_t *next = cohort->orders =
        cohort->room ? memory_resize(NULL, cohort->room, sizeof *next) : NULL;
    for (size_t i = 0; cohort->room && i < cohort->lineup_count; i++) {
        struct lineup *lineup = &cohort->lineups[i];
        lineup->order = set->features.at[lineup->feature].kind != ATTRIBUTE_DISCRETE ? next : NULL;
        next += lineup->order ? lineup->count + 1 : 0;
    }
}

size_t cohort_load(const struct cohort *cohort)
{
    size_t load = 0;

    for (size_t i = 0; i < cohort->lineup_count; i++)
        load += cohort->lineups[i].count;
    return load;
}

struct rooting {
    const struct training_set *set;
    struct cohort *cohort;
    uint32_t *places; /* for each row */
};

/* The codes are ranks, so counting sorts them. */
static void line_up(void *context, size_t f)
{
    const struct rooting *rooting = context;
    const struct coded_feature *feature = &rooting->set->features.at[f];
    struct lineup *lineup = &rooting->cohort->lineups[f];
    const uint32_t *rows = feature->rows.at;

    if (!lineup->order)
        return;
    uint32_t *next = memory_zeroed((size_t)feature->size + 2, sizeof *next);
    for (size_t i = 0; i < feature->codes.count; i++)
        next[feature->codes.at[i] + 1] += rooting->places[rows ? rows[i] : i] != ABSENT;
    for (size_t code = 0; code < feature->size; code++)
        next[code + 1] += next[code];
    lineup->count = next[feature->size];
    for (size_t i = 0; i < feature->codes.count; i++) {
        uint32_t place = rooting->places[rows ? rows[i] : i];
        if (place != ABSENT && feature->codes.at[i] < feature->size)
            lineup->order[next[feature->codes.at[i]]++] = 2 * place;
    }
    for (size_t code = 0, first = 0; code < feature->size; first = next[code++])
        if (first < next[code])
            lineup->order[first] |= 1;
    free(next);
}

struct cohort *cohort_create(const struct training_set *set, const uint32_t *rows, size_t count)
{
    struct cohort *cohort = allocate(count, false, set->features.count);
    struct rooting rooting = {set, cohort, memory_resize(NULL, set->rows, sizeof(uint32_t))};

    memset(rooting.places, 0xff, set->rows * sizeof *rooting.places);
    for (uint32_t i = 0; i < count; i++) {
        cohort->rows[i] = rows[i];
        cohort->classes[i] = (uint16_t)set->target.codes.at[rows[i]];
        rooting.places[rows[i]] = i;
    }
    for (uint32_t f = 0; f < set->features.count; f++)
        cohort->lineups[cohort->lineup_count++] =
            (struct lineup){f, (uint32_t)MIN(count, set->features.at[f].codes.count), NULL};
    lay_out(cohort, set);
    team_for(set->features.count, line_up, &rooting);
    free(rooting.places);
    return cohort;
}

/* In a child the known cases come first, and then all of the unknown ones. */
struct division {
    const struct cohort *parent;
    struct cohort **children;
    uint32_t branches;
    uint32_t *branch_of; /* for each case; `branches` if it is unknown */
    uint32_t *place_of;  /* among those of that branch */
    uint32_t *sizes;     /* for each branch, and the unknown */
    bool plain; /* two branches and no unknowns: place_of is twice the place, plus the branch */
};

static void sort_cases(struct division *division, const struct coded_feature *feature,
                       const struct bud *bud)
{
    const struct cohort *parent = division->parent;

    for (size_t i = 0; i < parent->count; i++)
        division->branch_of[i] = bud_branch(bud, feature, parent->rows[i]);
    for (size_t i = 0; i < parent->count; i++)
        division->place_of[i] = division->sizes[division->branch_of[i]]++;
}

static void put_case(struct cohort *child, size_t place, const struct cohort *parent, size_t i,
                     double share)
{
    child->rows[place] = parent->rows[i];
    child->classes[place] = parent->classes[i];
    if (child->weights)
        child->weights[place] = (float)(share * (parent->weights ? parent->weights[i] : 1));
}

/* Each branch takes the share of an unknown case that it has of the known weight. */
static void share_unknowns(const struct division *division)
{
    const struct cohort *parent = division->parent;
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
    const struct cohort *parent = division->parent;
    size_t unknown = division->sizes[division->branches];

    for (uint32_t b = 0; b < division->branches; b++) {
        size_t count = division->sizes[b] + unknown;
        size_t lineups = count < 2 * least && !division->plain ? 0 : parent->lineup_count;
        division->children[b] =
            division->sizes[b] ? allocate(count, parent->weights || unknown, lineups) : NULL;
    }
    for (size_t i = 0; i < parent->count; i++)
        if (division->branch_of[i] < division->branches)
            put_case(division->children[division->branch_of[i]], division->place_of[i], parent, i,
                     1);
    if (unknown)
        share_unknowns(division);
}

static bool may_split(const struct cohort *cohort, size_t least)
{
    for (size_t i = 1; cohort && cohort->count >= 2 * least && i < cohort->count; i++)
        if (cohort->classes[i] != cohort->classes[0])
            return true;
    return false;
}

/*
 * A child with most of the cases takes over the parent's orders,
 * which are then thinned in place.
 */
static void give_lineups(struct cohort *parent, struct cohort *child,
                         const struct training_set *set)
{
    size_t needed = 0;

    for (size_t i = 0; i < parent->lineup_count; i++) {
        struct lineup lineup = parent->lineups[i];
        lineup.count = (uint32_t)MIN(lineup.count, child->count);
        needed += lineup.order ? lineup.count + 1 : 0;
        child->lineups[child->lineup_count++] = lineup;
    }
    if (!parent->orders || 4 * child->count <= 3 * parent->count || 4 * needed < 3 * parent->room) {
        lay_out(child, set);
        return;
    }
    SWAP(uint32_t *, child->orders, parent->orders);
    child->room = parent->room;
}

/* Both children get each entry, and one of them keeps it, so there is no branch to mispredict. */
static void split_in_two(const struct division *division, size_t l)
{
    const struct lineup *from = &division->parent->lineups[l];
    struct lineup *low = &division->children[0]->lineups[l];
    struct lineup *high = &division->children[1]->lineups[l];
    const uint32_t *order = from->order;
    const uint32_t *place_of = division->place_of;
    uint32_t *next[2] = {low->order, high->order};
    uint32_t fresh[2] = {1, 1};

    for (size_t i = 0, count = from->count; i < count; i++) {
        uint32_t entry = order[i];
        uint32_t place = place_of[entry / 2];
        uint32_t branch = place & 1;
        *next[0] = (place - branch) | (fresh[0] |= entry & 1);
        *next[1] = (place - branch) | (fresh[1] |= entry & 1);
        next[0] += 1 - branch;
        next[1] += branch;
        fresh[0] &= branch;
        fresh[1] &= 1 - branch;
    }
    low->count = (uint32_t)(next[0] - low->order);
    high->count = (uint32_t)(next[1] - high->order);
}

static void split_in_many(const struct division *division, size_t l)
{
    const struct lineup *from = &division->parent->lineups[l];
    struct tip {
        uint32_t *next; /* NULL if the child has no lineups */
        uint32_t run;   /* of equal numbers, that its latest entry was in */
    } *tips = memory_zeroed(division->branches, sizeof *tips);
    uint32_t run = 0;

    for (uint32_t b = 0; b < division->branches; b++)
        if (division->children[b] && division->children[b]->lineup_count)
            tips[b].next = division->children[b]->lineups[l].order;
    for (size_t i = 0; i < from->count; i++) {
        uint32_t place = division->place_of[from->order[i] / 2];
        uint32_t branch = division->branch_of[from->order[i] / 2];
        bool unknown = branch == division->branches;
        run += from->order[i] & 1;
        for (uint32_t b = unknown ? 0 : branch; b < (unknown ? branch : branch + 1); b++) {
            if (!tips[b].next)
                continue;
            *tips[b].next++ =
                2 * (place + (unknown ? division->sizes[b] : 0)) + (tips[b].run != run);
            tips[b].run = run;
        }
    }
    for (uint32_t b = 0; b < division->branches; b++)
        if (division->children[b] && tips[b].next)
            division->children[b]->lineups[l].count =
                (uint32_t)(tips[b].next - division->children[b]->lineups[l].order);
    free(tips);
}

static void split_lineup(void *context, size_t l)
{
    const struct division *division = context;

    if (division->parent->lineups[l].order)
        (division->plain ? split_in_two : split_in_many)(division, l);
}

static void share_lineups(struct division *division, struct cohort *parent,
                          const struct training_set *set, size_t least)
{
    bool ordered = parent->orders;
    bool any = false;

    for (uint32_t b = 0; b < division->branches && !any; b++)
        any = may_split(division->children[b], least);
    for (uint32_t b = 0; b < division->branches && any; b++)
        if (division->plain || may_split(division->children[b], least))
            give_lineups(parent, division->children[b], set);
    if (!any || !ordered)
        return;
    for (size_t i = 0; division->plain && i < parent->count; i++)
        division->place_of[i] = 2 * division->place_of[i] + division->branch_of[i];
    team_for(parent->lineup_count, split_lineup, division);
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

bool cohort_divide(struct cohort *cohort, const struct training_set *set, const struct bud *bud,
                   size_t least, struct cohort **children)
{
    uint32_t *scratch = memory_resize(NULL, 2 * cohort->count + bud->branches + 1, sizeof *scratch);
    struct division division = {cohort,
                                children,
                                bud->branches,
                                scratch,
                                scratch + cohort->count,
                                scratch + 2 * cohort->count,
                                false};

    memset(division.sizes, 0, ((size_t)bud->branches + 1) * sizeof *division.sizes);
    sort_cases(&division, &set->features.at[bud->feature], bud);
    division.plain =
        bud->branches == 2 && !division.sizes[2] && division.sizes[0] && division.sizes[1];
    bool fits = copies_fit(&division);
    if (fits) {
        share_cases(&division, least);
        share_lineups(&division, cohort, set, least);
    }
    free(scratch);
    cohort_free(cohort);
    return fits;
}
