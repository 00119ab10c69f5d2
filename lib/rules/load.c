#include "lib/rules/load.h"

#include <fnmatch.h>

#include "formats/record/flow.h"
#include "formats/record/selector.h"

struct loader {
    size_t column;
    index_array members;
    size_array starts;
    size_t missing;
};

static bool find_column(const struct head *head, const char *name, size_t *column)
{
    const struct schema *schema = &head->schema;
    struct selector selector;

    if (name) {
        if (!selector_find(&selector, schema, text_of(name)))
            return false;
        *column = selector.column;
        return selector.type == TYPE_SET || selector.type == TYPE_SPARSE ||
               fail_usage("--items: '%s' holds no sets; make baskets of it with itemize", name);
    }
    if (strcmp(head->kind, "itemsets") == 0)
        return fail("these are itemsets, not baskets; give the baskets that they came from");
    *column = schema_find_type(schema, TYPE_SET, "items");
    if (*column == NO_COLUMN)
        *column = schema_find_type(schema, TYPE_SPARSE, "terms");
    return *column != NO_COLUMN ||
           fail("the input is a table, with no column of sets; make baskets of it with itemize "
                "--basket COL --item COL, or itemize --wide");
}

/* A name with brackets in it also matches itself. */
static bool matches(const char *pattern, const char *label)
{
    return strcmp(pattern, label) == 0 || fnmatch(pattern, label, 0) == 0;
}

static const char *label_of(const struct table *items, size_t item, byte_array *label)
{
    label->count = 0;
    table_label(items, item, label);
    bytes_put_char(label, '\0');
    return label->at;
}

static bool fail_no_match(const struct table *items, const char *option, const char *pattern)
{
    struct nearest nearest = {.typed = text_of(pattern), .best = text_of(""), .distance = SIZE_MAX};
    byte_array label = {0};
    size_t closest = 0;

    if (!items->records.count)
        return fail_usage("--%s '%s' matches no item: the input has none", option, pattern);
    for (size_t i = 0; i < items->records.count; i++) {
        size_t before = nearest.distance;
        nearest_offer(&nearest, text_of(label_of(items, i, &label)));
        closest = nearest.distance < before ? i : closest;
    }
    error_set(ERROR_USAGE, "--%s '%s' matches no item; the nearest is '%.80s'", option, pattern,
              label_of(items, closest, &label));
    array_free(&label);
    return false;
}

/* Sets `mark` for the items that match, and fails if none does. */
static bool mark_matches(const struct table *items, const char *option, const char *pattern,
                         uint8_t *marks, uint8_t mark)
{
    byte_array label = {0};
    bool any = false;

    for (size_t i = 0; i < items->records.count; i++) {
        if (matches(pattern, label_of(items, i, &label))) {
            marks[i] |= mark;
            any = true;
        }
    }
    array_free(&label);
    return any || fail_no_match(items, option, pattern);
}

static bool choose_uses(const struct table *items, const struct load_options *options,
                        uint8_t *uses)
{
    static const char *const option_names[SIDES] = {"antecedent", "consequent"};
    enum { EXCLUDED = 1 << SIDES };
    locale_t before = uselocale(text_utf8_locale());
    unsigned free_sides = 0;
    bool ok = true;

    for (unsigned side = 0; side < SIDES; side++) {
        const string_array *patterns = &options->patterns[side];
        free_sides |= (unsigned)!patterns->count << side;
        for (size_t i = 0; ok && i < patterns->count; i++)
            ok = mark_matches(items, option_names[side], patterns->at[i], uses,
                              (uint8_t)(1 << side));
    }
    for (size_t i = 0; ok && i < options->excluded.count; i++)
        if (!mark_matches(items, "exclude", options->excluded.at[i], uses, EXCLUDED))
            warn("%s", error_latest()->message);
    for (size_t i = 0; i < items->records.count; i++)
        uses[i] = uses[i] & EXCLUDED ? 0 : (uint8_t)(uses[i] | free_sides);
    uselocale(before);
    return ok;
}

static bool expand(void *context, struct batch *batch, size_t slot)
{
    (void)slot;
    return column_expand(batch_column(batch, ((struct loader *)context)->column));
}

/* A sparse vector's items are its entries that are not zero. */
static void add_basket(struct loader *loader, const struct column *column, size_t row)
{
    const uint32_t *indices = column_indices(column, row);

    if (column->field->type == TYPE_SET)
        array_append(&loader->members, indices, column_size(column, row));
    else
        for (size_t i = 0; i < column_size(column, row); i++)
            if (fabs(column_entries(column, row)[i]) > 0)
                array_push(&loader->members, indices[i]);
    array_push(&loader->starts, loader->members.count);
}

static bool gather(void *context, struct batch *batch, size_t slot)
{
    struct loader *loader = context;
    const struct column *column = batch_column(batch, loader->column);

    (void)slot;
    for (size_t row = 0; row < batch->count; row++)
        if (column_is_missing(column, row))
            loader->missing++;
        else
            add_basket(loader, column, row);
    return loader->starts.count <= MAX_BASKETS || fail("the limit is %zu baskets", MAX_BASKETS - 1);
}

/* The lowest count whose support, as it will be printed, is not under the limit. */
static size_t count_for_support(double support, size_t baskets)
{
    size_t count = (size_t)(support * (double)baskets);

    return count + (baskets && (double)count / (double)baskets < support);
}

struct table *baskets_load(struct baskets *baskets, struct reader *input,
                           const struct load_options *options, uint32_t *min_count)
{
    struct loader loader = {0};
    struct flow flow = {0};

    if (!find_column(&input->head, options->column, &loader.column))
        return NULL;
    struct table *items = input->head.schema.at[loader.column]->labels;
    uint8_t *uses = memory_zeroed(items->records.count, sizeof *uses);
    array_push(&loader.starts, 0);
    reader_use_column(input, loader.column);
    flow_read(&flow, input);
    flow_add_parallel(&flow, "gather", expand, &loader);
    flow_add_ordered(&flow, "gather", gather, &loader);
    bool ok = choose_uses(items, options, uses) && flow_run(&flow, NULL);

    size_t count = loader.starts.count - 1;
    *min_count = (uint32_t)MAX(options->min_count, count_for_support(options->min_support, count));
    if (ok && loader.missing)
        warn("left out %zu record%s whose items are missing", loader.missing,
             PLURAL(loader.missing));
    shard_hash_bytes(options->shard, loader.starts.at, loader.starts.count * sizeof(size_t));
    shard_hash_bytes(options->shard, loader.members.at, loader.members.count * sizeof(uint32_t));
    if (ok)
        baskets_init(baskets,
                     (struct basket_source){count, loader.starts.at, loader.members.at,
                                            items->records.count, uses, *min_count, false});
    else
        array_free(&loader.members);
    array_free(&loader.starts);
    free(uses);
    return ok ? items : NULL;
}
