#include "lib/rules/rule_reader.h"

enum { RULES_PER_BATCH = 4096 };

struct rule_reader {
    struct reader base;
    struct rule_list list;
};

/* A side is short, so each label is placed by counting those below it, with no branch to guess. */
static void add_side(const struct rule_list *list, const struct rule_entry *entry, unsigned side,
                     struct column *column)
{
    const uint32_t *items = list->top.items.at + entry->start + side * entry->size[ANTECEDENT];
    size_t size = entry->size[side];
    uint32_t *sorted = array_extend(&column->indices, size);
    uint32_t labels[MAX_SIDE];

    for (size_t i = 0; i < size; i++)
        labels[i] = list->labels.at[items[i]];
    for (size_t i = 0; i < size; i++) {
        size_t place = 0;
        for (size_t j = 0; j < size; j++)
            place += labels[j] < labels[i];
        sorted[place] = labels[i];
    }
    column_end_list(column, size);
}

static void add_sides(const struct rule_list *list, const struct rule_entry *entries, size_t count,
                      struct batch *batch)
{
    enum { AHEAD = 16 }; /* sorting has left the items all over memory */

    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(list->top.items.at + entries[MIN(i + AHEAD, count - 1)].start);
        for (unsigned side = 0; side < SIDES; side++)
            add_side(list, &entries[i], side, batch_column(batch, RULE_ANTECEDENT + side));
    }
}

static int64_t *extend_integers(struct column *column, size_t count)
{
    column->count += count;
    return array_extend(&column->integers, count);
}

static double *extend_reals(struct column *column, size_t count)
{
    column->count += count;
    return array_extend(&column->reals, count);
}

static void add_measures(const struct goal *goal, const struct rule_entry *entries, size_t count,
                         struct batch *batch)
{
    int64_t *both = extend_integers(batch_column(batch, RULE_COUNT), count);
    int64_t *antecedent = extend_integers(batch_column(batch, RULE_ANTECEDENT_COUNT), count);
    int64_t *consequent = extend_integers(batch_column(batch, RULE_CONSEQUENT_COUNT), count);

    for (size_t i = 0; i < count; i++) {
        both[i] = entries[i].counts.both;
        antecedent[i] = entries[i].counts.antecedent;
        consequent[i] = entries[i].counts.consequent;
    }
    for (unsigned measure = 0; measure < MEASURES; measure++) {
        double *values = extend_reals(batch_column(batch, RULE_SUPPORT + measure), count);
        for (size_t i = 0; i < count; i++) {
            double value = rule_measure(goal, measure, entries[i].counts);
            values[i] = isnan(value) ? NAN : value; /* the sign of 0 / 0 depends on the CPU */
        }
    }
}

/* Only says how many; they are made on any thread. */
static bool fetch(struct reader *base, struct pending_batch *pending)
{
    size_t left = ((struct rule_reader *)base)->list.top.entries.count - base->records;

    reader_promise(base, pending, MIN(left, RULES_PER_BATCH));
    return true;
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    const struct rule_list *list = &((const struct rule_reader *)base)->list;
    size_t first = pending->position;
    size_t count = pending_batch_promised(pending);

    add_sides(list, list->top.entries.at + first, count, &pending->batch);
    add_measures(&list->goal, list->top.entries.at + first, count, &pending->batch);
    for (size_t c = RULE_P_VALUE; c < base->head.schema.count; c++) {
        const real_array *known = &list->later[c - RULE_P_VALUE];
        double *values = extend_reals(batch_column(&pending->batch, c), count);
        for (size_t i = 0; i < count; i++)
            values[i] = first + i < known->count ? known->at[first + i] : NAN;
    }
    batch_end_records(&pending->batch, count, first + 1);
    return true;
}

void rule_list_free(struct rule_list *list)
{
    top_rules_free(&list->top);
    array_free(&list->labels);
    for (size_t i = 0; i < COUNT_OF(list->later); i++)
        array_free(&list->later[i]);
}

static void close_reader(struct reader *base)
{
    rule_list_free(&((struct rule_reader *)base)->list);
}

struct reader *rule_reader_open(struct rule_list *list, size_t columns, const struct head *from,
                                struct table *items, struct rule_summary summary)
{
    struct rule_reader *reader = memory_zeroed(1, sizeof *reader);
    struct head *head = &reader->base.head;

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    head_init(head, "rules", from);
    rule_schema_init(&head->schema, columns, items);
    summary.baskets = list->goal.baskets;
    summary.rules = list->top.entries.count;
    side_data_put(&head->side_data, rule_summary_write(summary));
    SWAP(struct rule_list, reader->list, *list);
    return &reader->base;
}
