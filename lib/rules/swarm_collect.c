#include "lib/rules/swarm_collect.h"

#include "lib/base/team.h"

enum { CHECKS_AT_ONCE = 256, COST_OF_CANDIDATE = 100 };

/* A candidate that has not been checked before. */
struct ranked {
    struct rank_key key;
    uint64_t hash;
    const struct candidate *candidate;
};

struct check {
    struct rule rule;
    const struct ranked *ranked;
    bool qualifies;
};

static void rule_of_candidate(const struct swarm *swarm, const struct candidate *candidate,
                              struct rule *rule)
{
    rule_move(&swarm->bees[candidate->bee].rule, candidate->move, candidate->item, rule);
}

/* Candidates that tie on all of this are the same rule. */
static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    int order = key_reaches(b->key, a->key) - key_reaches(a->key, b->key);

    return order ? order : (a->hash > b->hash) - (a->hash < b->hash);
}

static void rank_candidates(struct collector *collector, const struct swarm *swarm)
{
    collector->ranked.count = 0;
    for (size_t i = 0; i < swarm->candidates.count; i++) {
        const struct candidate *candidate = &swarm->candidates.at[i];
        struct rule rule;
        rule_of_candidate(swarm, candidate, &rule);
        uint64_t hash = rule_hash(&rule);
        if (!hash_set_has(&collector->checked, hash))
            array_push(&collector->ranked,
                       (struct ranked){
                           rule_key(&swarm->params.goal, candidate->counts, rule_length(&rule)),
                           hash, candidate});
    }
    if (collector->ranked.count)
        qsort(collector->ranked.at, collector->ranked.count, sizeof *collector->ranked.at,
              compare_ranked);
}

/* Queues those from `next` on that still reach the cutoff, and gives the first that it left. */
static size_t queue_checks(struct collector *collector, const struct swarm *swarm,
                           struct rank_key cutoff, size_t next)
{
    collector->checks.count = 0;
    for (; next < collector->ranked.count && collector->checks.count < CHECKS_AT_ONCE; next++) {
        const struct ranked *ranked = &collector->ranked.at[next];
        if (!key_reaches(ranked->key, cutoff))
            return collector->ranked.count;
        if (!hash_set_add(&collector->checked, ranked->hash))
            continue;
        struct check *check = array_extend(&collector->checks, 1);
        rule_of_candidate(swarm, ranked->candidate, &check->rule);
        check->ranked = ranked;
        check->qualifies = true;
    }
    return next;
}

static void run_check(void *context, size_t i)
{
    const struct collector *collector = context;
    struct check *check = &collector->checks.at[i];

    check->qualifies = rule_qualifies(&collector->checkers[team_member()], collector->goal,
                                      &check->rule, check->ranked->candidate->counts);
}

bool swarm_collect(struct collector *collector, struct search_state *state,
                   const struct swarm *swarm, double *work)
{
    struct top_rules *top = &state->top;
    bool improved = false;

    rank_candidates(collector, swarm);
    *work += (double)swarm->candidates.count * COST_OF_CANDIDATE;
    for (size_t next = 0; next < collector->ranked.count;) {
        next = queue_checks(collector, swarm, top->cutoff, next);
        if (goal_needs_checks(&state->goal))
            team_for(collector->checks.count, run_check, collector);
        for (size_t i = 0; i < collector->checks.count; i++) {
            const struct check *check = &collector->checks.at[i];
            if (goal_needs_checks(&state->goal))
                *work += (double)cost_of_redundancy_check(&state->baskets, &check->rule,
                                                          check->ranked->candidate->counts);
            if (!check->qualifies)
                continue;
            top_rules_add(top, &check->rule, check->ranked->candidate->counts);
            improved |= !key_reaches(top->cutoff, check->ranked->key);
        }
        if (top_rules_should_sort(top))
            top_rules_sort(top);
    }
    return improved;
}

void collector_free(struct collector *collector)
{
    hash_set_free(&collector->checked);
    array_free(&collector->ranked);
    array_free(&collector->checks);
}
