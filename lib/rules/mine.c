#include "lib/rules/mine.h"

#include "lib/base/team.h"
#include "lib/rules/exact.h"
#include "lib/rules/rule_reader.h"

enum { PROBED_RULES = 64, FEW_BASKETS = 5 };

/* Whether one more antecedent item makes a rule that belongs in the archive. */
static bool has_better_extension(const struct quest *quest, size_t entry,
                                 struct selection *selection, uint32_t *counts)
{
    const struct baskets *baskets = &quest->baskets;
    const struct goal *goal = &quest->goal;
    uint32_t *hits = counts + baskets->items;
    struct rule rule;

    archive_rule(&quest->archive, entry, &rule);
    selection_of(selection, baskets, rule.items[ANTECEDENT], rule.size[ANTECEDENT]);
    selection_tally(selection, baskets, baskets->items, counts);
    for (uint32_t i = 0; i < rule.size[CONSEQUENT]; i++)
        selection_narrow(selection, selection, baskets, rule.items[CONSEQUENT][i]);
    selection_tally(selection, baskets, baskets->items, hits);
    for (uint32_t item = 0; item < baskets->items; item++) {
        struct rule_counts n = {hits[item], counts[item],
                                quest->archive.entries.at[entry].counts.consequent};
        if (n.both < goal->min_count || !(baskets->uses[item] & MAY_PRECEDE) ||
            rule_side_of(&rule, item) != SIDES || !rule_is_confident(goal, n) ||
            !standing_reaches(rule_standing(goal, n, rule_length(&rule) + 1), quest->archive.bar))
            continue;
        struct rule longer = rule;
        rule_add(&longer, ANTECEDENT, item);
        if (goal->keep_redundant || !rule_is_redundant(quest->judges, &longer, n))
            return true;
    }
    return false;
}

/* Looks for proof, among the best of the longest rules, that the limit on length cost a rule. */
static bool is_length_limited(const struct quest *quest)
{
    uint32_t limit = quest->goal.max_size[ANTECEDENT];
    uint32_t *counts = memory_zeroed(2 * (size_t)quest->baskets.items, sizeof *counts);
    struct selection selection;
    size_t probed = 0;
    bool limited = false;

    selection_init(&selection, &quest->baskets);
    for (size_t i = 0;
         limit < MAX_SIDE && i < quest->archive.settled && probed < PROBED_RULES && !limited; i++) {
        if (quest->archive.entries.at[i].size[ANTECEDENT] == limit) {
            limited = has_better_extension(quest, i, &selection, counts);
            probed++;
        }
    }
    selection_free(&selection);
    free(counts);
    return limited;
}

static void explain_no_rules(const struct quest *quest, const struct rule_options *options)
{
    const struct baskets *baskets = &quest->baskets;
    bool chosen = options->load.patterns[ANTECEDENT].count +
                  options->load.patterns[CONSEQUENT].count + options->load.excluded.count;

    if (!baskets->count)
        warn("no rules: there are no baskets");
    else if (baskets->count == 1)
        warn("no rules: there is only one basket, and rules come from comparing many");
    else if (quest->ending != ENDING_PROVED)
        warn("the swarm found no rule; --exact would show whether there is any");
    else if (quest->goal.min_count == 1 && !first_reference(baskets, 0).size[CONSEQUENT])
        warn("no rules: no basket holds two items%s",
             chosen ? " that the patterns allow on opposite sides" : "");
    else if (quest->goal.min_count > 1 || options->min_confidence > 0)
        warn(
            "no rule reaches the thresholds in these %u baskets; lower --min-count, --min-support or --min-confidence",
            baskets->count);
    else
        warn(
            "no rules: no item makes another more likely in these %u baskets; --keep-redundant lists those that only occur together",
            baskets->count);
}

static void report(const struct quest *quest, const struct rule_options *options, bool exact)
{
    const struct archive *archive = &quest->archive;
    uint32_t limit = quest->goal.max_size[ANTECEDENT];

    if (quest->ending == ENDING_TIME && exact)
        warn("not proved: --time ran out, and these are the best rules found so far");
    else if (quest->ending == ENDING_TIME)
        warn("--time ran out before the swarm had finished; these are the best rules found so far");
    else if (quest->ending == ENDING_WORK)
        warn(
            "the swarm reached its limit on work before it had finished; raise --effort to search on");
    else if (!archive->settled)
        explain_no_rules(quest, options);
    if (quest->ending == ENDING_PROVED)
        detail("proved: no rule is missing");
    if (quest->length_limited)
        warn("antecedents of more than %u item%s %s; raise --max-antecedent to see them", limit,
             PLURAL(limit),
             archive->keep == SIZE_MAX ? "were not tried" : "would be among the best");
    if (archive->settled && quest->goal.min_count == 1 &&
        archive->entries.at[0].counts.both < FEW_BASKETS && quest->baskets.count > 20 * FEW_BASKETS)
        warn("the best rule rests on %u basket%s, and may be chance; set --min-count",
             archive->entries.at[0].counts.both, PLURAL(archive->entries.at[0].counts.both));
}

struct mining {
    struct quest *quest;
    const struct rule_options *options;
};

static bool search(void *context)
{
    struct quest *quest = ((struct mining *)context)->quest;
    const struct rule_options *options = ((struct mining *)context)->options;
    bool all = options->top == SIZE_MAX;
    bool exact = options->exact || all;
    double start = clock_seconds();

    quest->deadline = isnan(options->seconds) ? INFINITY : start + options->seconds;
    if (!all && !forage(quest, &options->swarm, exact))
        return false;
    if (exact && !exact_search(quest))
        return false;
    quest->length_limited = quest->length_limited || is_length_limited(quest);
    detail("the search took %.3f s", clock_seconds() - start);
    report(quest, options, exact);
    return true;
}

struct reader *rules_mine(struct reader *input, const struct rule_options *options)
{
    struct quest quest = {
        .goal = {options->by, options->alpha, options->beta,
                 .min_confidence = options->min_confidence,
                 .max_size = {(uint32_t)options->max_size[ANTECEDENT],
                              (uint32_t)options->max_size[CONSEQUENT]},
                 .keep_redundant = options->keep_redundant},
    };
    struct table *items =
        baskets_load(&quest.baskets, input, &options->load, &quest.goal.min_count);

    if (!items)
        return NULL;
    detail("%u baskets; %u items, %u of them with bitsets", quest.baskets.count,
           quest.baskets.items, quest.baskets.common);
    quest.goal.baskets = quest.baskets.count;
    quest.judges = judges_create(&quest.baskets);
    archive_init(&quest.archive, &quest.goal, options->top, options->one_per_itemset);
    bool ok = team_lead(search, &(struct mining){&quest, options});
    struct reader *rules = ok ? rule_reader_open(&quest, &input->head, items) : NULL;
    if (rules)
        shard_begin(&rules->head, *options->load.shard, table_hash(items));
    archive_discard(&quest.archive);
    judges_free(quest.judges);
    baskets_free(&quest.baskets);
    return rules;
}
