#include "lib/rules/itemsets.h"

#include "lib/base/pipeline.h"

enum { ITEMS, SIZE, COUNT, SUPPORT };

enum { SETS_PER_BATCH = 8192 };

/* A longer list is measured before it is held, so that a refusal costs little memory. */
#define UNMEASURED_WORDS ((size_t)1 << 26)

/* One that all of so many samples put at so many times the limit is refused unmeasured. */
enum { SAMPLES = 3, SAMPLE_MARGIN = 4 };

/* Says whether the list stayed within its limit. */
static bool search(struct itemset_list *list, const struct baskets *baskets,
                   struct itemset_goal goal, uint32_t cutoff)
{
    itemset_list_free(list);
    list->needed = list->runs.count = 0;
    list->cutoff = cutoff;
    lcm_search(baskets, goal, list);
    return !itemset_list_is_abandoned(list);
}

static bool fail_too_many(struct itemset_goal goal)
{
    return fail(
        "too many itemsets reach a count of %u: the list would take over %zu GiB; raise --min-count, or lower --top or --max-size%s",
        goal.min_count, MAX_ITEMSET_WORDS * sizeof(uint32_t) >> 30,
        goal.kind == ITEMSETS_FREQUENT ? ", or use --kind closed" : "");
}

static bool is_far_too_long(struct itemset_list *list, const struct baskets *baskets,
                            struct itemset_goal goal)
{
    list->limit = SAMPLE_MARGIN * MAX_ITEMSET_WORDS;
    for (list->sample = 1; list->sample <= SAMPLES; list->sample++) {
        bool within = search(list, baskets, goal, goal.min_count);
        detail("a sample puts the list at %s %zu MiB", within ? "about" : "over",
               MIN(list->needed, list->limit) * sizeof(uint32_t) >> 20);
        if (within)
            return false;
    }
    return true;
}

static bool find_all(struct itemset_list *list, const struct baskets *baskets,
                     struct itemset_goal goal)
{
    list->limit = list->room = UNMEASURED_WORDS;
    if (search(list, baskets, goal, goal.min_count))
        return true;
    list->room = 0;
    if (is_far_too_long(list, baskets, goal))
        return fail_too_many(goal);
    list->sample = 0;
    list->limit = MAX_ITEMSET_WORDS;
    if (!search(list, baskets, goal, goal.min_count))
        return fail_too_many(goal);
    list->room = list->needed;
    return memory_check_fits(2.0 * (double)list->needed * sizeof(uint32_t), "the itemsets") &&
           search(list, baskets, goal, goal.min_count);
}

/* Starts from a count that `top` single items reach, and lowers it while the list stays short. */
static bool find_top(struct itemset_list *list, const struct baskets *baskets,
                     struct itemset_goal goal)
{
    bool guess = goal.kind != ITEMSETS_MAXIMAL && list->top <= baskets->items;
    uint32_t cutoff = guess ? item_frequency(baskets, (uint32_t)list->top - 1) : 0;

    list->limit = list->room = MAX_ITEMSET_WORDS;
    for (;; cutoff /= 2) {
        if (!search(list, baskets, goal, MAX(cutoff, goal.min_count)))
            return fail_too_many(goal);
        if (list->runs.count >= list->top || cutoff <= goal.min_count)
            return true;
    }
}

bool itemsets_find(struct itemset_list *list, const struct baskets *baskets,
                   struct itemset_goal goal, size_t top)
{
    double start = clock_seconds();

    list->top = top;
    if (!(top == SIZE_MAX ? find_all : find_top)(list, baskets, goal))
        return false;
    double found = clock_seconds();
    itemset_list_sort(list);
    detail("the search took %.3f s, and sorting %.3f s", found - start, clock_seconds() - found);
    return true;
}

struct itemset_reader {
    struct reader base;
    struct itemset_list list;
    uint32_t baskets;
};

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    size_t left = ((struct itemset_reader *)base)->list.order.count - base->records;

    reader_promise(base, pending, MIN(left, SETS_PER_BATCH));
    return true;
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    const struct itemset_reader *reader = (const struct itemset_reader *)base;
    struct batch *batch = &pending->batch;
    size_t sets = pending_batch_promised(pending);

    for (size_t i = 0; i < sets; i++) {
        const uint32_t *set = itemset_list_at(&reader->list, pending->position + i);
        uint32_t count = ~set[ITEMSET_NOT_COUNT];
        array_append(&batch_column(batch, ITEMS)->indices, set + ITEMSET_LABELS, set[ITEMSET_SIZE]);
        column_end_list(batch_column(batch, ITEMS), set[ITEMSET_SIZE]);
        column_add_integer(batch_column(batch, SIZE), set[ITEMSET_SIZE]);
        column_add_integer(batch_column(batch, COUNT), count);
        column_add_real(batch_column(batch, SUPPORT), (double)count / reader->baskets);
    }
    batch_end_records(batch, sets, pending->position + 1);
    return true;
}

static void close_reader(struct reader *base)
{
    itemset_list_free(&((struct itemset_reader *)base)->list);
}

/* Its list is empty. `from` is the baskets' head, and `items` names their items. */
static struct itemset_reader *itemset_reader_open(const struct head *from, struct table *items,
                                                  uint32_t baskets)
{
    struct itemset_reader *reader = memory_zeroed(1, sizeof *reader);
    struct head *head = &reader->base.head;

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    reader->baskets = baskets;
    head_init(head, "itemsets", from);
    schema_add_labelled(&head->schema, "items", TYPE_SET, items);
    schema_add(&head->schema, "size", TYPE_INT, ROLE_ANNOTATION);
    schema_add(&head->schema, "count", TYPE_INT, ROLE_ANNOTATION);
    schema_add(&head->schema, "support", TYPE_FLOAT, ROLE_ANNOTATION);
    head_set_rank(head, "count", true);
    head_add_order(head, "count", true);
    return reader;
}

static void explain_no_sets(const struct baskets *baskets, struct itemset_goal goal)
{
    if (!baskets->count)
        warn("no itemsets: there are no baskets");
    else if (!baskets->items && goal.min_count == 1)
        warn("no itemsets: the baskets are empty");
    else if (!baskets->items)
        warn("no itemsets: no item is in %u of the %u baskets; lower --min-count or --min-support",
             goal.min_count, baskets->count);
    else
        warn("no itemsets: none of this kind has a size that --min-size and --max-size allow");
}

struct reader *itemsets_mine(struct reader *input, const struct itemset_options *options)
{
    struct itemset_goal goal = {options->kind, 0, options->min_size, options->max_size};
    struct baskets baskets;
    struct table *items = baskets_load(&baskets, input, &options->load, &goal.min_count);

    if (!items)
        return NULL;
    struct itemset_reader *reader = itemset_reader_open(&input->head, items, baskets.count);
    bool ok = itemsets_find(&reader->list, &baskets, goal, options->top);
    if (ok && !reader->list.order.count)
        explain_no_sets(&baskets, goal);
    baskets_free(&baskets);
    if (ok)
        return &reader->base;
    reader_close(&reader->base);
    return NULL;
}
