#include "lib/rules/dance.h"

#include "kernels/swarm_search.h"
#include "lib/base/team.h"

enum { HEARD_AT_ONCE = 256, COST_OF_FIND = 100 };

/* A find that has not been judged before. */
struct claim {
    struct standing standing;
    uint64_t hash;
    const struct find *find;
};

struct hearing {
    struct rule rule;
    const struct claim *claim;
    bool redundant;
};

static void rule_of_find(const struct hive *hive, const struct find *find, struct rule *rule)
{
    rule_move(&hive->bees[find->bee].rule, find->move, find->item, rule);
}

/* Claims that tie on all of this are the same rule. */
static int compare_claims(const void *left, const void *right)
{
    const struct claim *a = left;
    const struct claim *b = right;
    int order =
        standing_reaches(b->standing, a->standing) - standing_reaches(a->standing, b->standing);

    return order ? order : (a->hash > b->hash) - (a->hash < b->hash);
}

static void gather_claims(struct dance *dance, const struct hive *hive)
{
    dance->claims.count = 0;
    for (size_t i = 0; i < hive->finds.count; i++) {
        const struct find *find = &hive->finds.at[i];
        struct rule rule;
        rule_of_find(hive, find, &rule);
        uint64_t hash = rule_hash(&rule);
        if (!hash_set_has(&dance->judged, hash))
            array_push(
                &dance->claims,
                (struct claim){rule_standing(&hive->flight.goal, find->counts, rule_length(&rule)),
                               hash, find});
    }
    if (dance->claims.count)
        qsort(dance->claims.at, dance->claims.count, sizeof *dance->claims.at, compare_claims);
}

/* Calls the claims from `next` on that still reach the bar, and gives the first that it left. */
static size_t call_hearings(struct dance *dance, const struct hive *hive, struct standing bar,
                            size_t next)
{
    dance->hearings.count = 0;
    for (; next < dance->claims.count && dance->hearings.count < HEARD_AT_ONCE; next++) {
        const struct claim *claim = &dance->claims.at[next];
        if (!standing_reaches(claim->standing, bar))
            return dance->claims.count;
        if (!hash_set_add(&dance->judged, claim->hash))
            continue;
        struct hearing *hearing = array_extend(&dance->hearings, 1);
        rule_of_find(hive, claim->find, &hearing->rule);
        hearing->claim = claim;
        hearing->redundant = false;
    }
    return next;
}

static void hear(void *context, size_t i)
{
    const struct dance *dance = context;
    struct hearing *hearing = &dance->hearings.at[i];

    hearing->redundant = rule_is_redundant(&dance->judges[team_member()], &hearing->rule,
                                           hearing->claim->find->counts);
}

bool dance_judge(struct dance *dance, struct quest *quest, const struct hive *hive, double *work)
{
    struct archive *archive = &quest->archive;
    bool improved = false;

    gather_claims(dance, hive);
    *work += (double)hive->finds.count * COST_OF_FIND;
    for (size_t next = 0; next < dance->claims.count;) {
        next = call_hearings(dance, hive, archive->bar, next);
        if (!quest->goal.keep_redundant)
            team_for(dance->hearings.count, hear, dance);
        for (size_t i = 0; i < dance->hearings.count; i++) {
            const struct hearing *hearing = &dance->hearings.at[i];
            if (!quest->goal.keep_redundant)
                *work += (double)cost_of_judging(&quest->baskets, &hearing->rule,
                                                 hearing->claim->find->counts);
            if (hearing->redundant)
                continue;
            archive_add(archive, &hearing->rule, hearing->claim->find->counts);
            improved |= !standing_reaches(archive->bar, hearing->claim->standing);
        }
        if (archive_is_due(archive))
            archive_settle(archive);
    }
    return improved;
}

void dance_free(struct dance *dance)
{
    hash_set_free(&dance->judged);
    array_free(&dance->claims);
    array_free(&dance->hearings);
}
