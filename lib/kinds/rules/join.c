/* Joins the searches of several shards, and keeps the run's top distinct rules. */
#include "formats/record/flow.h"
#include "formats/stream/shard_set.h"
#include "kernels/rule.h"
#include "lib/base/hash_set.h"
#include "lib/kinds/rules/rules.h"

struct join {
    size_t columns[SIDES];
    size_t top;
    bool one_per_itemset;
    struct hash_set seen;
    struct table *kept;
};

static bool find_sides(struct join *join, const struct schema *schema)
{
    for (unsigned side = 0; side < SIDES; side++) {
        const char *name = rule_columns[RULE_ANTECEDENT + side].name;
        size_t c = join->columns[side] = schema_find(schema, name);
        if (c == NO_COLUMN || schema->at[c]->type != TYPE_SET || schema->at[c]->seeding)
            return fail("without the column '%s', rules cannot be told apart; merge them first",
                        name);
    }
    return true;
}

static bool keep_distinct(void *context, struct batch *batch, size_t slot)
{
    struct join *join = context;
    struct batch *kept = &join->kept->records;

    (void)slot;
    for (size_t row = 0; row < batch->count && kept->count < join->top; row++) {
        uint64_t hash = 0;
        for (unsigned side = 0; side < SIDES; side++) {
            const struct column *items = batch_column(batch, join->columns[side]);
            hash += items_hash(column_indices(items, row), (uint32_t)column_size(items, row),
                               join->one_per_itemset ? ANTECEDENT : side);
        }
        if (hash_set_add(&join->seen, hash)) {
            batch->origins.at[row] = (int64_t)kept->count + 1;
            batch_copy(kept, batch, row, 1);
        }
    }
    return true;
}

/* One shard's proof holds for all. */
static bool join_summaries(const struct shard_set *set, struct rule_summary *joint)
{
    *joint = (struct rule_summary){.ending = ENDING_TIME};
    for (size_t i = 0; i < set->shards.count; i++) {
        struct rule_summary own;
        if (!rule_summary_read(side_data_find(&shard_set_reader(set, i)->head.side_data, "summary"),
                               &own))
            return fail_at("%s", set->shards.at[i].name);
        joint->baskets = own.baskets;
        joint->significance = own.significance;
        joint->ending = MIN(joint->ending, own.ending);
        joint->length_limited |= own.length_limited;
    }
    return true;
}

struct reader *rules_join(const struct shard_set *set)
{
    struct reader *all = shard_set_merge(set, SIZE_MAX);

    if (!all)
        return NULL;
    struct join join = {.top = shard_set_top(set),
                        .one_per_itemset = stage_option(set->miner, "--one-per-itemset"),
                        .kept = table_create("rules")};
    struct rule_summary summary;
    struct flow flow = {0};
    struct reader *best = NULL;

    schema_share_all(&join.kept->schema, &all->head.schema);
    batch_reset(&join.kept->records, &join.kept->schema);
    flow_read(&flow, all);
    flow_add_ordered(&flow, "choose", keep_distinct, &join);
    if (find_sides(&join, &all->head.schema) && join_summaries(set, &summary) &&
        flow_run(&flow, NULL)) {
        summary.rules = join.kept->records.count;
        side_data_put(&all->head.side_data, rule_summary_write(summary));
        best = reader_of_result(table_share(join.kept), &all->head, &all->tail);
    }
    table_release(join.kept);
    hash_set_free(&join.seen);
    reader_close(all);
    return best;
}
