#include "lib/cluster/front.h"

#include "lib/base/number.h"
#include "lib/cluster/describe.h"
#include "lib/cluster/profile.h"
#include "lib/features/excerpts.h"

void clustering_free(struct clustering *found)
{
    solutions_free(&found->solutions);
    array_free(&found->trials);
    space_free(&found->space);
    dataset_free(&found->dataset);
}

bool pick_parse(const char *text, void *pick)
{
    static const char *const names[] = {"modularity", "ch", "db"};
    struct pick *own = pick;

    *own = (struct pick){PICK_MODULARITY, number_parse_count(text_of(text))};
    while (own->rule < PICK_NUMBER && strcmp(text, names[own->rule]) != 0)
        own->rule++;
    return own->rule < PICK_NUMBER || own->number ||
           fail("expected modularity, ch, db or a solution's number");
}

static double pick_score(const struct solution *solution, struct pick pick)
{
    return pick.rule == PICK_CH   ? solution->validity.ch
           : pick.rule == PICK_DB ? -solution->validity.db
                                  : solution->modularity;
}

static void pick_for_each_k(solution_array *solutions, struct pick pick)
{
    struct solution *best = solutions->at;

    for (struct solution *own = best; own < solutions->at + solutions->count; own++) {
        if (own->k == best->k && own != best && pick_score(own, pick) <= pick_score(best, pick))
            continue;
        best->picked = own->k != best->k;
        best = own;
        best->picked = true;
    }
}

static bool has_better_k(const struct solution *a, const struct solution *b)
{
    struct trial one = solution_as_trial(a);
    struct trial other = solution_as_trial(b);

    return trial_beats(&one, &other);
}

/* It stands for its K, in place of the one that was picked there. */
static const struct solution *pick_by_number(solution_array *solutions, size_t number)
{
    const struct solution *chosen = &solutions->at[number - 1];

    for (size_t i = 0; i < solutions->count; i++)
        if (solutions->at[i].k == chosen->k)
            solutions->at[i].picked = &solutions->at[i] == chosen;
    return chosen;
}

static const struct solution *pick_among_k(const solution_array *solutions)
{
    const struct solution *chosen = solutions->at;

    for (const struct solution *own = chosen; own < solutions->at + solutions->count; own++)
        if (own->picked && (!chosen->picked || has_better_k(own, chosen)))
            chosen = own;
    return chosen;
}

bool front_report(struct clustering *found, struct pick pick, struct table *records,
                  const struct head *from, const struct tail *tail, struct head *head)
{
    solution_array *solutions = &found->solutions;
    table_array excerpts = {0};

    if (pick.rule == PICK_NUMBER && pick.number > solutions->count)
        return fail_usage("--pick %zu: the front has only %zu solution%s", pick.number,
                          solutions->count, PLURAL(solutions->count));
    pick_for_each_k(solutions, pick);
    const struct solution *chosen =
        pick.rule == PICK_NUMBER ? pick_by_number(solutions, pick.number) : pick_among_k(solutions);
    excerpts_gather(&excerpts, &from->side_data);
    excerpts_gather(&excerpts, &tail->side_data);
    struct table *clusters = profile_clusters(&found->dataset, chosen, &excerpts, records);
    tables_free(&excerpts);

    head_init(head, "clusters", from);
    schema_share_all(&head->schema, &records->schema);
    side_data_put(&head->side_data, clusters);
    describe_search(found, chosen, head);
    return true;
}
