/* The first items are the background, in order of frequency. The last belong to the rules alone. */
#include "formats/record/baskets.h"
#include "lib/synth/generator.h"

#define CONFIDENCE 0.9

enum { LONGEST_ANTECEDENT = 3, MAX_DRAWS = 8 };

/* Its antecedent is `size` items from `first` on, and the next is its consequent. */
struct planted_rule {
    uint32_t first;
    unsigned size;
    double partial; /* the share of baskets that hold only a part of the antecedent */
    double lone;    /* and that hold only the consequent */
};

struct basket_data {
    struct basket_maker base;
    struct synth_options options;
    ARRAY(struct planted_rule) rules;
    size_t background;
    size_t forced; /* basket i starts with item i up to here, so that every item occurs */
    double length; /* the mean of the background's part in a basket */
    struct zipf zipf;
};

/* How many parts an antecedent has that are neither empty nor all of it. */
static unsigned count_parts(unsigned size)
{
    return (1U << size) - 2;
}

/* Each part occurs alone half as often as the whole, so that no shorter rule is as confident. */
static struct planted_rule plant_rule(size_t first, unsigned size, double support)
{
    double partial = MIN(count_parts(size) * support / 2, 1 - support);

    return (struct planted_rule){(uint32_t)first, size, partial,
                                 MIN(support / 10, 1 - support - partial)};
}

static double mean_items_of_rule(struct planted_rule rule, double support)
{
    return support * (rule.size + CONFIDENCE) + rule.partial * rule.size / 2 + rule.lone;
}

/* The items of a rule that one basket gets, as bits. */
static uint64_t draw_from_rule(struct planted_rule rule, double support, struct random *random)
{
    uint64_t consequent = (uint64_t)1 << rule.size;
    double chance = random_uniform(random);

    if (chance < support)
        return (consequent - 1) | (chance < support * CONFIDENCE ? consequent : 0);
    if (chance < support + rule.partial)
        return 1 + random_below(random, count_parts(rule.size));
    return chance < support + rule.partial + rule.lone ? consequent : 0;
}

/* A basket that has used up the likely items takes the likeliest that it lacks. */
static size_t draw_new_item(const struct basket_data *data, const uint64_t *marks,
                            struct random *random)
{
    size_t word = 0;

    for (int draws = 0; draws < MAX_DRAWS; draws++) {
        size_t item = zipf_draw(&data->zipf, random);
        if (!bits_test(marks, item))
            return item;
    }
    while (!~marks[word])
        word++;
    return word * 64 + word_first(~marks[word]);
}

static void add_background(const struct basket_data *data, size_t basket, struct random *random,
                           uint64_t *marks, index_array *items)
{
    size_t length = draw_length(data->length, data->background, random);
    uint32_t *drawn = array_extend(items, length);

    for (size_t i = 0; i < length; i++) {
        size_t item = !i && basket < data->forced ? basket : draw_new_item(data, marks, random);
        bits_set(marks, item);
        drawn[i] = (uint32_t)item;
    }
    for (size_t i = 0; i < length; i++)
        marks[drawn[i] / 64] = 0;
}

static void add_bits(index_array *items, uint64_t bits, size_t first)
{
    word_list(bits, first, array_extend(items, word_ones(bits)));
}

static void make_baskets(const struct basket_maker *maker, size_t first, size_t end,
                         struct column *names, struct column *items)
{
    const struct basket_data *data = (const struct basket_data *)maker;
    uint64_t *marks = memory_zeroed(bits_words(data->background), sizeof *marks);

    for (size_t basket = first; basket < end; basket++) {
        struct random random = random_start(data->options.seed, basket);
        add_background(data, basket, &random, marks, &items->indices);
        for (size_t k = 0; k < data->rules.count; k++) {
            struct planted_rule rule = data->rules.at[k];
            add_bits(&items->indices, draw_from_rule(rule, data->options.support, &random),
                     rule.first);
        }
        items_end_set(items);
        names_add_number(names, basket + 1);
    }
    free(marks);
}

static size_t mean_size(const struct basket_maker *maker, size_t basket)
{
    (void)basket;
    return (size_t)((const struct basket_data *)maker)->options.length;
}

static void close_data(struct reader *base)
{
    array_free(&((struct basket_data *)base)->rules);
}

static bool plan_rules(struct basket_data *data)
{
    const struct synth_options *options = &data->options;

    data->background = options->items;
    data->length = options->length;
    for (size_t k = 0; k < options->count; k++) {
        unsigned size = 1 + (unsigned)(k % LONGEST_ANTECEDENT);
        if (data->background <= size + 1)
            return fail_usage("%zu rules do not fit in %zu items; lower --count or raise --items",
                              options->count, options->items);
        data->background -= size + 1;
        array_push(&data->rules, plant_rule(data->background, size, options->support));
        data->length -= mean_items_of_rule(data->rules.at[k], options->support);
    }
    if (data->length > (double)data->background)
        return fail_usage("baskets of %g items do not fit in %zu; lower --length or raise --items",
                          options->length, options->items);
    if (data->length < 1)
        warn("the rules make the mean length %.3g; lower --count or --support",
             options->length - data->length + 1);
    data->length = MAX(data->length, 1);
    return true;
}

static void add_set(struct column *column, uint64_t bits, size_t first)
{
    add_bits(&column->indices, bits, first);
    items_end_set(column);
}

static void list_rules(const struct basket_data *data, struct table *items, table_array *tables)
{
    struct table *planted = table_create("planted");
    struct batch *records = &planted->records;

    schema_add_labelled(&planted->schema, "antecedent", TYPE_SET, items);
    schema_add_labelled(&planted->schema, "consequent", TYPE_SET, items);
    batch_reset(records, &planted->schema);
    for (size_t k = 0; k < data->rules.count; k++) {
        struct planted_rule rule = data->rules.at[k];
        add_set(batch_column(records, 0), ((uint64_t)1 << rule.size) - 1, rule.first);
        add_set(batch_column(records, 1), 1, rule.first + rule.size);
    }
    batch_end_records(records, data->rules.count, 1);
    tables_add(tables, planted);
    table_release(planted);
}

struct reader *synth_baskets(const struct synth_options *options)
{
    struct basket_data *data = memory_zeroed(1, sizeof *data);

    data->base = (struct basket_maker){.base.close = close_data,
                                       .count = options->baskets,
                                       .size = mean_size,
                                       .make = make_baskets};
    data->options = *options;
    if (!memory_check_fits(40 * (double)options->items, "a table of these --items") ||
        !plan_rules(data)) {
        reader_close(&data->base.base);
        return NULL;
    }
    struct table *items = numbered_labels("items", "", options->items);

    data->zipf = zipf_create(data->background, options->skew);
    data->forced = options->baskets >= data->background ? data->background : 0;
    basket_maker_init(&data->base, NULL, items);
    list_rules(data, items, &data->base.base.head.side_data.tables);
    return &data->base.base;
}
