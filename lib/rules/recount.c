#include "lib/rules/recount.h"

#include "formats/source/source.h"
#include "kernels/significance.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"
#include "lib/rules/rule_file.h"
#include "lib/rules/rule_reader.h"
#include "lib/rules/size_lift.h"

enum { MOST_UNKNOWN_NAMED = 3 };

/* Items from `baskets.items` on are named by the rules, but lie in no basket. */
struct recount {
    struct baskets baskets;
    struct rule_list list;
    struct dictionary names;
    index_array items; /* for each of those names */
    struct table *labels;
    struct selection *selections; /* one for each thread */
};

/* The baskets' labels keep their places, so that a side's items are in the usual order. */
static void name_items(struct recount *self, const struct table *labels)
{
    byte_array name = {0};

    self->labels = table_create_labels(labels->name);
    for (size_t label = 0; label < labels->records.count; label++) {
        name.count = 0;
        table_label(labels, label, &name);
        table_add_label(self->labels, (struct text){name.at, name.count});
    }
    for (uint32_t item = 0; item < self->baskets.items; item++) {
        uint32_t label = self->baskets.labels[item];
        struct text text = column_text(batch_column(&self->labels->records, 0), label);
        array_push(&self->list.labels, label);
        if (dictionary_add(&self->names, text) == self->items.count)
            array_push(&self->items, item);
    }
    array_free(&name);
}

static uint32_t item_named(struct recount *self, struct text name)
{
    size_t code = dictionary_add(&self->names, name);

    if (code == self->items.count) {
        array_push(&self->items, (uint32_t)self->list.labels.count);
        array_push(&self->list.labels, (uint32_t)self->labels->records.count);
        table_add_label(self->labels, name);
    }
    return self->items.at[code];
}

static bool add_item(struct recount *self, struct rule *rule, unsigned side, struct text name)
{
    uint32_t item = item_named(self, name);
    unsigned holder = rule_side_of(rule, item);

    if (holder != SIDES)
        return holder == side || fail("'%.*s' is on both sides", (int)name.length, name.at);
    if (rule->size[side] == MAX_SIDE)
        return fail("a side has over %d items", MAX_SIDE);
    rule_add(rule, side, item);
    return true;
}

static bool read_side(struct recount *self, struct rule_file *file, size_t row, unsigned side,
                      struct rule *rule)
{
    const struct dictionary *names = rule_file_side(file, row, side, &self->names);

    for (size_t i = 0; i < names->count; i++)
        if (!add_item(self, rule, side, dictionary_text(names, i)))
            return false;
    return names->count || fail("the %s is empty", rule_columns[RULE_ANTECEDENT + side].name);
}

static bool list_rules(struct recount *self, struct rule_file *file)
{
    const struct table *old = file->table;
    const struct column *confidence = table_numbers(old, "confidence");
    const struct column *lift = table_numbers(old, "lift");

    for (size_t row = 0; row < old->records.count; row++) {
        struct rule rule = {0};
        for (unsigned side = 0; side < SIDES; side++)
            if (!read_side(self, file, row, side, &rule))
                return fail_at("rule %zu", row + 1);
        top_rules_add(&self->list.top, &rule, (struct rule_counts){0});
        array_push(rule_list_column(&self->list, RULE_OLD_CONFIDENCE), number_at(confidence, row));
        array_push(rule_list_column(&self->list, RULE_OLD_LIFT), number_at(lift, row));
    }
    return true;
}

static void warn_of_unknown(const struct recount *self)
{
    size_t first = self->baskets.items;
    size_t count = self->list.labels.count - first;
    byte_array names = {0};

    if (!count)
        return;
    for (size_t i = 0; i < MIN(count, MOST_UNKNOWN_NAMED); i++) {
        bytes_put_string(&names, i ? ", '" : "'");
        table_label(self->labels, self->list.labels.at[first + i], &names);
        bytes_printf(&names, "'");
    }
    warn("%zu item%s of the rules %s in none of these baskets, and count%s 0: %s%s%s", count,
         PLURAL(count), count == 1 ? "is" : "are", count == 1 ? "s" : "", names.at,
         count > MOST_UNKNOWN_NAMED ? " and more" : "",
         strstr(names.at, "..") ? "; itemize --like gives a new table the earlier bins" : "");
    array_free(&names);
}

/* Starting from the rarest item, the work follows its baskets, and not all of them. */
static uint32_t count_items(const struct recount *self, const uint32_t *items, size_t count)
{
    struct selection *selection = &self->selections[team_member()];
    uint32_t ascending[SIDES * MAX_SIDE];

    indices_sort(memcpy(ascending, items, count * sizeof *items), count);
    if (ascending[count - 1] >= self->baskets.items)
        return 0;
    if (count == 1)
        return item_frequency(&self->baskets, *items);
    selection_of(selection, &self->baskets, ascending, count);
    return selection->count;
}

static void count_rule(void *context, size_t i)
{
    struct recount *self = context;
    const struct top_rules *top = &self->list.top;
    struct rule_entry *entry = &top->entries.at[i];
    const uint32_t *items = top->items.at + entry->start;

    entry->counts = (struct rule_counts){
        count_items(self, items, rule_entry_length(entry)),
        count_items(self, items, entry->size[ANTECEDENT]),
        count_items(self, items + entry->size[ANTECEDENT], entry->size[CONSEQUENT])};
    rule_list_column(&self->list, RULE_P_VALUE)->at[i] =
        corrected_p_value(&self->baskets, entry->counts, log((double)top->entries.count));
}

static void count_rules(struct recount *self)
{
    size_t count = self->list.top.entries.count;

    (void)array_resize(rule_list_column(&self->list, RULE_P_VALUE), count);
    ALLOCATE(self->selections, team_size());
    for (size_t thread = 0; thread < team_size(); thread++)
        selection_init(&self->selections[thread], &self->baskets);
    team_for(count, count_rule, self);
    for (size_t thread = 0; thread < team_size(); thread++)
        selection_free(&self->selections[thread]);
    free(self->selections);
    size_lifts_find(&self->baskets, &self->list.top, count,
                    array_resize(rule_list_column(&self->list, RULE_SIZE_LIFT), count));
}

static struct reader *recount(struct reader *input, const char *path, struct rule_file *file,
                              const struct rule_options *options)
{
    struct recount self = {.list.goal = {.alpha = options->alpha, .beta = options->beta}};
    struct goal *goal = &self.list.goal;
    struct table *labels = baskets_load(&self.baskets, input, &options->load, &goal->min_count);
    struct reader *rules = NULL;

    if (!labels)
        return NULL;
    goal->baskets = self.baskets.count;
    significance_init(goal, &self.baskets, 0);
    top_rules_init(&self.list.top, goal, SIZE_MAX, false);
    name_items(&self, labels);
    if (list_rules(&self, file) || fail_at("%s", source_name(path))) {
        if (!file->table->records.count)
            warn("%s has no rules to measure", source_name(path));
        else if (!goal->baskets)
            warn("there are no baskets to measure the rules in");
        else
            warn_of_unknown(&self);
        count_rules(&self);
        rules = rule_reader_open(&self.list, RULE_COLUMNS, &input->head, self.labels,
                                 (struct rule_summary){.ending = ENDING_NONE});
    }
    rule_list_free(&self.list);
    table_release(self.labels);
    array_free(&self.items);
    dictionary_free(&self.names);
    baskets_free(&self.baskets);
    return rules;
}

struct reader *rules_recount(struct reader *input, const char *path,
                             const struct rule_options *options)
{
    struct rule_file file;
    struct reader *rules =
        rule_file_read(&file, path) ? recount(input, path, &file, options) : NULL;

    rule_file_free(&file);
    return rules;
}
