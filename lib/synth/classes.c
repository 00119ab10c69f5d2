/* The numbers are uniform from 0 to 1. The planted tree is full, and stored as a heap from 1. */
#include "lib/synth/generator.h"

#define OBLIQUE_SHARE 0.2

enum { STEPS = 10000, MOST_RELEVANT = 10, LEAST_DEPTH = 6, MAX_CLASSES = 10000 };

/* Is x[first] + slope * x[second] above the threshold? Both index the relevant columns. */
struct planted_test {
    size_t first;
    size_t second;
    double slope;
    double threshold;
};

/* The ranges of the relevant columns, as far as the tests on single ones narrow them. */
struct box {
    double low[MOST_RELEVANT];
    double high[MOST_RELEVANT];
};

struct class_data {
    struct generator base;
    uint32_t relevant[MOST_RELEVANT];
    size_t relevant_count;
    size_t leaves;
    struct planted_test *tests;
    uint32_t *leaf_classes; /* for each leaf: its class, modulo their number */
};

static double draw_inside(const struct box *box, size_t axis, struct random *random)
{
    return box->low[axis] +
           (box->high[axis] - box->low[axis]) * (0.3 + 0.4 * random_uniform(random));
}

/* Each test passes near the middle of its box, so that neither side is empty. */
static void plant_tests(struct class_data *data, size_t node, const struct box *box,
                        struct random *random)
{
    if (node >= data->leaves)
        return;
    struct planted_test *test = &data->tests[node];
    struct box below = *box;
    struct box above = *box;

    test->first = random_below(random, data->relevant_count);
    test->second = random_below(random, data->relevant_count);
    test->threshold = draw_inside(box, test->first, random);
    if (test->first != test->second && random_uniform(random) < OBLIQUE_SHARE) {
        test->slope = random_below(random, 2) ? 1 : -1;
        test->threshold += test->slope * draw_inside(box, test->second, random);
    } else {
        below.high[test->first] = above.low[test->first] = test->threshold;
    }
    plant_tests(data, 2 * node, &below, random);
    plant_tests(data, 2 * node + 1, &above, random);
}

static void plant_tree(struct class_data *data)
{
    const struct synth_options *options = &data->base.options;
    struct random random = random_start(options->seed, 0);
    uint64_t *marks = memory_zeroed(bits_words(options->cols), sizeof *marks);
    struct box whole = {0};

    data->relevant_count = MIN(options->cols, MOST_RELEVANT);
    random_subset(&random, options->cols, data->relevant_count, marks, data->relevant);
    data->leaves = (size_t)1 << MAX(word_width(options->count) + 1, LEAST_DEPTH);
    random_order(&random, ALLOCATE(data->leaf_classes, data->leaves), data->leaves);
    for (size_t axis = 0; axis < MOST_RELEVANT; axis++)
        whole.high[axis] = 1;
    ALLOCATE(data->tests, data->leaves);
    plant_tests(data, 1, &whole, &random);
    free(marks);
}

static size_t true_class(const struct class_data *data, const struct column *columns, size_t row)
{
    size_t node = 1;

    while (node < data->leaves) {
        const struct planted_test *test = &data->tests[node];
        double first = columns[data->relevant[test->first]].reals.at[row];
        double second = columns[data->relevant[test->second]].reals.at[row];
        node = 2 * node + (first + test->slope * second > test->threshold);
    }
    return data->leaf_classes[node - data->leaves] % data->base.options.count;
}

static void add_row(const struct class_data *data, struct random random, struct column *columns)
{
    const struct synth_options *options = &data->base.options;
    struct column *classes = &columns[options->cols];

    for (size_t c = 0; c < options->cols; c++)
        column_add_real(&columns[c], (double)random_below(&random, STEPS) / STEPS);
    size_t class = true_class(data, columns, classes->count);
    if (random_uniform(&random) < options->noise)
        class += 1 + random_below(&random, options->count - 1);
    column_add_integer(classes, (int64_t)(class % options->count));
}

static void make_rows(const struct generator *base, size_t first, size_t end, struct batch *batch)
{
    for (size_t row = first; row < end; row++)
        add_row((const struct class_data *)base, random_start(base->options.seed, row + 1),
                batch->columns.at);
}

static void close_data(struct reader *base)
{
    free(((struct class_data *)base)->tests);
    free(((struct class_data *)base)->leaf_classes);
}

static void describe_table(const struct class_data *data, struct head *head)
{
    struct table *planted = table_create_labels("planted");

    add_numbered_nominal(&head->schema, "class", "c", 1, data->base.options.count);
    for (size_t i = 0; i < data->relevant_count; i++)
        table_add_label(planted, text_of(head->schema.at[data->relevant[i]]->name));
    side_data_put(&head->side_data, planted);
}

static bool check_options(const struct synth_options *options)
{
    if (options->count < 2 || options->count > MAX_CLASSES)
        return fail_usage("--count is the number of classes here, from 2 to %d", MAX_CLASSES);
    return options->noise <= 1 || fail_usage("--noise is a share of the rows here, from 0 to 1");
}

struct reader *synth_classes(const struct synth_options *options)
{
    if (!check_options(options))
        return NULL;
    struct class_data *data = generator_create_table(sizeof *data, options, make_rows, close_data);

    plant_tree(data);
    describe_table(data, &data->base.base.head);
    return &data->base.base;
}
