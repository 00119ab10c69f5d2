#include "lib/rules/twins.h"

enum { MOST_GROUPS_NAMED = 5, MOST_TWINS_NAMED = 8 };

#define NO_TWIN UINT32_MAX

static struct text baskets_of(const struct baskets *baskets, uint32_t item)
{
    if (item < baskets->common)
        return (struct text){(const char *)item_bitset(baskets, item),
                             baskets->words * sizeof(uint64_t)};
    return (struct text){(const char *)item_list(baskets, item),
                         item_frequency(baskets, item) * sizeof(uint32_t)};
}

/* The items from `first` up to `end` are equally frequent. */
static void find_groups(twin_groups *groups, const struct baskets *baskets, uint32_t first,
                        uint32_t end)
{
    struct dictionary distinct = {0};
    struct {
        uint32_t item;
        size_t group; /* from 1 */
    } *earliest = memory_zeroed(end - first, sizeof *earliest);

    for (uint32_t item = first; item < end; item++) {
        size_t known = distinct.count;
        size_t code = dictionary_add(&distinct, baskets_of(baskets, item));
        if (code == known) {
            earliest[code].item = item;
            continue;
        }
        if (!earliest[code].group) {
            struct twin_group group = {0};
            array_push(&group.items, earliest[code].item);
            array_push(groups, group);
            earliest[code].group = groups->count;
        }
        array_push(&groups->at[earliest[code].group - 1].items, item);
    }
    free(earliest);
    dictionary_free(&distinct);
}

static uint32_t first_allowed(const struct twin_group *group, const uint8_t *uses, unsigned side,
                              uint32_t except)
{
    for (size_t i = 0; i < group->items.count; i++)
        if (uses[group->items.at[i]] >> side & 1 && group->items.at[i] != except)
            return group->items.at[i];
    return NO_TWIN;
}

/* If the sides keep different twins, the search itself finds the rule between them. */
static void set_aside(struct twin_group *group, uint8_t *uses)
{
    uint32_t before = first_allowed(group, uses, ANTECEDENT, NO_TWIN);
    uint32_t after = first_allowed(group, uses, CONSEQUENT, NO_TWIN);

    group->join[ANTECEDENT] = group->join[CONSEQUENT] = before;
    for (unsigned side = SIDES; before == after && side--;) {
        uint32_t second = first_allowed(group, uses, side, before);
        if (second != NO_TWIN) {
            group->join[side] = second;
            break;
        }
    }
    for (size_t i = 0; i < group->items.count; i++) {
        uint32_t item = group->items.at[i];
        uses[item] = (item == before ? MAY_PRECEDE : 0) | (item == after ? MAY_FOLLOW : 0);
    }
}

void twins_set_aside(twin_groups *groups, struct baskets *baskets)
{
    for (uint32_t first = 0, end; first < baskets->items; first = end) {
        end = baskets_frequent(baskets, item_frequency(baskets, first));
        if (end - first > 1)
            find_groups(groups, baskets, first, end);
    }
    for (size_t g = 0; g < groups->count; g++)
        set_aside(&groups->at[g], baskets->uses);
}

void twins_join(const twin_groups *groups, struct search_state *state)
{
    for (size_t g = 0; g < groups->count; g++) {
        const uint32_t *join = groups->at[g].join;
        uint32_t count = item_frequency(&state->baskets, groups->at[g].items.at[0]);
        struct rule rule = {{1, 1}, {{join[ANTECEDENT]}, {join[CONSEQUENT]}}};
        struct rule_counts counts = {count, count, count};
        if (join[ANTECEDENT] != join[CONSEQUENT] &&
            rule_qualifies(state->checkers, &state->goal, &rule, counts))
            top_rules_add(&state->top, &rule, counts);
    }
    top_rules_sort(&state->top);
}

static void warn_of_group(const index_array *twins, const struct baskets *baskets,
                          const struct table *items)
{
    size_t named = MIN(twins->count, MOST_TWINS_NAMED);
    byte_array names = {0};

    for (size_t i = 0; i < named; i++) {
        bytes_put_string(&names, !i ? "'" : i + 1 < twins->count ? "', '" : "' and '");
        table_label(items, baskets->labels[twins->at[i]], &names);
    }
    bytes_printf(&names, "'");
    if (named < twins->count)
        bytes_printf(&names, " and %zu more", twins->count - named);
    warn("%s are in just the same %u baskets, so the first stands for %s", names.at,
         item_frequency(baskets, twins->at[0]), twins->count > 2 ? "them all" : "both");
    array_free(&names);
}

void twins_warn(const twin_groups *groups, const struct search_state *state,
                const struct table *items)
{
    bool *used = memory_zeroed(state->baskets.items, sizeof *used);
    size_t count = 0;

    for (size_t i = 0; groups->count && i < state->top.sorted; i++) {
        const struct rule_entry *entry = &state->top.entries.at[i];
        for (size_t j = 0; j < rule_entry_length(entry); j++)
            used[state->top.items.at[entry->start + j]] = true;
    }
    for (size_t g = 0; g < groups->count; g++) {
        const index_array *twins = &groups->at[g].items;
        bool any = false;
        for (size_t i = 0; i < twins->count; i++)
            any |= used[twins->at[i]];
        if (any && count++ < MOST_GROUPS_NAMED)
            warn_of_group(twins, &state->baskets, items);
    }
    if (count > MOST_GROUPS_NAMED)
        warn("the rules have %zu more such group%s; --significance off lists every item's rules",
             count - MOST_GROUPS_NAMED, PLURAL(count - MOST_GROUPS_NAMED));
    free(used);
}

void twins_free(twin_groups *groups)
{
    for (size_t g = 0; g < groups->count; g++)
        array_free(&groups->at[g].items);
    array_free(groups);
}
