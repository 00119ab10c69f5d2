#include "lib/rules/mine.h"

#include "lib/base/sort.h"
#include "lib/base/team.h"
#include "lib/kinds/rules/rules.h"
#include "lib/rules/exact.h"
#include "lib/rules/per_item.h"

enum { PROBED_RULES = 64, FEW_BASKETS = 5, RULES_PER_BATCH = 4096 };

/* Whether one more antecedent item makes a rule that belongs among the best. */
static bool has_better_extension(const struct search_state *state, size_t entry,
                                 struct selection *selection, uint32_t *counts)
{
    const struct baskets *baskets = &state->baskets;
    const struct goal *goal = &state->goal;
    uint32_t *hits = counts + baskets->items;
    struct rule rule;

    top_rules_get(&state->top, entry, &rule);
    selection_of(selection, baskets, rule.items[ANTECEDENT], rule.size[ANTECEDENT]);
    selection_count_items(selection, baskets, baskets->items, counts);
    for (uint32_t i = 0; i < rule.size[CONSEQUENT]; i++)
        selection_narrow(selection, selection, baskets, rule.items[CONSEQUENT][i]);
    selection_count_items(selection, baskets, baskets->items, hits);
    for (uint32_t item = 0; item < baskets->items; item++) {
        struct rule_counts n = {hits[item], counts[item],
                                state->top.entries.at[entry].counts.consequent};
        if (n.both < goal->min_count || !(baskets->uses[item] & MAY_PRECEDE) ||
            rule_side_of(&rule, item) != SIDES || !rule_is_confident(goal, n) ||
            !key_reaches(rule_key(goal, n, rule_length(&rule) + 1), state->top.cutoff))
            continue;
        struct rule longer = rule;
        rule_add(&longer, ANTECEDENT, item);
        if (goal->keep_redundant || !rule_is_redundant(state->checkers, &longer, n))
            return true;
    }
    return false;
}

/* Looks for proof, among the best of the longest rules, that the limit on length cost a rule. */
static bool is_length_limited(const struct search_state *state)
{
    uint32_t limit = state->goal.max_size[ANTECEDENT];
    uint32_t *counts = memory_zeroed(2 * (size_t)state->baskets.items, sizeof *counts);
    struct selection selection;
    size_t probed = 0;
    bool limited = false;

    selection_init(&selection, &state->baskets);
    for (size_t i = 0;
         limit < MAX_SIDE && i < state->top.sorted && probed < PROBED_RULES && !limited; i++) {
        if (state->top.entries.at[i].size[ANTECEDENT] == limit) {
            limited = has_better_extension(state, i, &selection, counts);
            probed++;
        }
    }
    selection_free(&selection);
    free(counts);
    return limited;
}

static void explain_no_rules(const struct search_state *state, const struct rule_options *options)
{
    const struct baskets *baskets = &state->baskets;
    bool chosen = options->load.patterns[ANTECEDENT].count +
                  options->load.patterns[CONSEQUENT].count + options->load.excluded.count;

    if (!baskets->count)
        warn("no rules: there are no baskets");
    else if (baskets->count == 1)
        warn("no rules: there is only one basket, and rules come from comparing many");
    else if (state->ending != ENDING_PROVED)
        warn("the swarm found no rule; --exact would show whether there is any");
    else if (state->goal.min_count == 1 && !first_reference(baskets, 0).size[CONSEQUENT])
        warn("no rules: no basket holds two items%s",
             chosen ? " that the patterns allow on opposite sides" : "");
    else if (state->goal.min_count > 1 || options->min_confidence > 0)
        warn(
            "no rule reaches the thresholds in these %u baskets; lower --min-count, --min-support or --min-confidence",
            baskets->count);
    else
        warn(
            "no rules: no item makes another more likely in these %u baskets; --keep-redundant lists those that only occur together",
            baskets->count);
}

static void report(const struct search_state *state, const struct rule_options *options, bool exact)
{
    const struct top_rules *top = &state->top;
    uint32_t limit = state->goal.max_size[ANTECEDENT];

    if (state->ending == ENDING_TIME && exact)
        warn("not proved: --time ran out, and these are the best rules found so far");
    else if (state->ending == ENDING_TIME)
        warn("--time ran out before the swarm had finished; these are the best rules found so far");
    else if (state->ending == ENDING_WORK)
        warn(
            "the swarm reached its limit on work before it had finished; raise --effort to search on");
    else if (!top->sorted)
        explain_no_rules(state, options);
    if (state->ending == ENDING_PROVED)
        detail("proved: no rule is missing");
    if (state->length_limited)
        warn("antecedents of more than %u item%s %s; raise --max-antecedent to see them", limit,
             PLURAL(limit), top->keep == SIZE_MAX ? "were not tried" : "would be among the best");
    if (top->sorted && state->goal.min_count == 1 && top->entries.at[0].counts.both < FEW_BASKETS &&
        state->baskets.count > 20 * FEW_BASKETS)
        warn("the best rule rests on %u basket%s, and may be chance; set --min-count",
             top->entries.at[0].counts.both, PLURAL(top->entries.at[0].counts.both));
}

struct rule_reader {
    struct reader base;
    struct goal goal;
    struct top_rules top;
    index_array labels; /* for each item */
};

static void add_rule(const struct rule_reader *reader, const struct rule_entry *entry,
                     struct batch *batch)
{
    const uint32_t *items = reader->top.items.at + entry->start;

    for (unsigned side = 0; side < SIDES; side++) {
        struct column *column = batch_column(batch, RULE_ANTECEDENT + side);
        uint32_t *labels = array_extend(&column->indices, entry->size[side]);
        for (size_t i = 0; i < entry->size[side]; i++)
            labels[i] = reader->labels.at[*items++];
        indices_sort(labels, entry->size[side]);
        column_end_list(column, entry->size[side]);
    }
    column_add_integer(batch_column(batch, RULE_COUNT), entry->counts.both);
    column_add_integer(batch_column(batch, RULE_ANTECEDENT_COUNT), entry->counts.antecedent);
    column_add_integer(batch_column(batch, RULE_CONSEQUENT_COUNT), entry->counts.consequent);
    for (unsigned measure = 0; measure < MEASURES; measure++)
        column_add_real(batch_column(batch, RULE_SUPPORT + measure),
                        rule_measure(&reader->goal, measure, entry->counts));
}

/* Only says how many; they are made on any thread. */
static bool fetch(struct reader *base, struct pending_batch *pending)
{
    size_t count = MIN(((struct rule_reader *)base)->top.sorted - base->records, RULES_PER_BATCH);

    reader_promise(base, pending, count);
    return true;
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    const struct rule_reader *reader = (const struct rule_reader *)base;
    size_t count = pending_batch_promised(pending);

    for (size_t i = 0; i < count; i++)
        add_rule(reader, &reader->top.entries.at[pending->position + i], &pending->batch);
    batch_end_records(&pending->batch, count, pending->position + 1);
    return true;
}

static void close_reader(struct reader *base)
{
    struct rule_reader *reader = (struct rule_reader *)base;

    top_rules_free(&reader->top);
    array_free(&reader->labels);
}

/* Takes over the search's rules. `from` is the baskets' head, and `items` names their items. */
static struct reader *rule_reader_open(struct search_state *state, const struct head *from,
                                       struct table *items)
{
    struct rule_reader *reader = memory_zeroed(1, sizeof *reader);
    struct head *head = &reader->base.head;
    const char *rank = rule_columns[RULE_SUPPORT + state->goal.measure].name;

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    head_init(head, "rules", from);
    rule_schema_init(&head->schema, items);
    head_set_rank(head, rank, true);
    head_add_order(head, rank, true);
    side_data_put(&head->side_data,
                  rule_summary_write((struct rule_summary){state->baskets.count, state->top.sorted,
                                                           state->ending, state->length_limited}));
    reader->goal = state->goal;
    array_append(&reader->labels, state->baskets.labels, state->baskets.items);
    SWAP(struct top_rules, reader->top, state->top);
    return &reader->base;
}

struct mining {
    struct search_state *state;
    const struct rule_options *options;
};

static bool search(void *context)
{
    struct search_state *state = ((struct mining *)context)->state;
    const struct rule_options *options = ((struct mining *)context)->options;
    bool all = options->top == SIZE_MAX;
    bool exact = options->exact || all;
    double start = clock_seconds();

    if (options->per_item) {
        per_item_search(state, options->per_item);
        return true;
    }
    state->deadline = isnan(options->seconds) ? INFINITY : start + options->seconds;
    if (!all && !swarm_run(state, &options->swarm, exact))
        return false;
    if (exact && !exact_search(state))
        return false;
    state->length_limited = state->length_limited || is_length_limited(state);
    detail("the search took %.3f s", clock_seconds() - start);
    report(state, options, exact);
    return true;
}

struct reader *rules_mine(struct reader *input, const struct rule_options *options)
{
    struct search_state state = {
        .goal = {options->by, options->alpha, options->beta,
                 .min_confidence = options->min_confidence,
                 .max_size = {(uint32_t)options->max_size[ANTECEDENT],
                              (uint32_t)options->max_size[CONSEQUENT]},
                 .keep_redundant = options->keep_redundant},
    };
    struct table *items =
        baskets_load(&state.baskets, input, &options->load, &state.goal.min_count);

    if (!items)
        return NULL;
    detail("%u baskets; %u items, %u of them with bitsets", state.baskets.count,
           state.baskets.items, state.baskets.common);
    state.goal.baskets = state.baskets.count;
    state.checkers = redundancy_checkers_create(&state.baskets);
    top_rules_init(&state.top, &state.goal, options->per_item ? SIZE_MAX : options->top,
                   options->one_per_itemset);
    bool ok = team_run(search, &(struct mining){&state, options});
    struct reader *rules = ok ? rule_reader_open(&state, &input->head, items) : NULL;
    if (rules && options->per_item)
        side_data_put(&rules->head.side_data, item_counts_write(&state.baskets, items));
    if (rules)
        shard_begin(&rules->head, *options->load.shard, table_hash(items));
    top_rules_free(&state.top);
    redundancy_checkers_free(state.checkers);
    baskets_free(&state.baskets);
    return rules;
}
