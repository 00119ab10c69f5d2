#include "lib/rules/rule_reader.h"

#include "lib/base/sort.h"
#include "lib/kinds/rules/rules.h"
#include "lib/rules/summary.h"

enum { RULES_PER_BATCH = 4096 };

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
    size_t count = MIN(((struct rule_reader *)base)->top.settled - base->records, RULES_PER_BATCH);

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

struct reader *rule_reader_open(struct search_state *state, const struct head *from,
                                struct table *items)
{
    struct rule_reader *reader = memory_zeroed(1, sizeof *reader);
    struct head *head = &reader->base.head;
    const char *rank = rule_column_names[RULE_SUPPORT + state->goal.measure];

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    head_init(head, "rules", from);
    rule_schema_init(&head->schema, items);
    head_set_rank(head, rank, true);
    head_add_order(head, rank, true);
    side_data_put(&head->side_data,
                  rule_summary_write((struct rule_summary){state->baskets.count, state->top.settled,
                                                           state->ending, state->length_limited}));
    reader->goal = state->goal;
    array_append(&reader->labels, state->baskets.labels, state->baskets.items);
    SWAP(struct top_rules, reader->top, state->top);
    return &reader->base;
}
