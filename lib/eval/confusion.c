/* The scores of predicted classes, and their side tables. */
#include "lib/base/number.h"
#include "lib/eval/contingency.h"
#include "lib/kinds/scores/scores.h"

struct class_counts {
    struct text name;
    double number; /* what the name spells, or infinity */
    size_t count;
    size_t predicted;
    size_t correct;
};

struct pair {
    const struct class_counts *truth;
    const struct class_counts *predicted; /* NULL for no prediction */
    size_t count;
};

/* Numbers come first, by value. */
static int compare_classes(const void *left, const void *right)
{
    const struct class_counts *a = left;
    const struct class_counts *b = right;

    if (!a || !b)
        return !a - !b;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    return text_compare(a->name, b->name);
}

static int compare_pairs(const void *left, const void *right)
{
    const struct pair *a = left;
    const struct pair *b = right;
    int order = compare_classes(a->truth, b->truth);

    return order ? order : compare_classes(a->predicted, b->predicted);
}

static struct class_counts *find_class(struct class_counts *classes, struct dictionary *names,
                                       const struct margin *margin, size_t code)
{
    struct text name = dictionary_text(&margin->values, code);

    if (!name.length)
        return NULL;
    struct class_counts *class = &classes[dictionary_add(names, name)];
    struct number number = number_parse(name);
    class->name = name;
    class->number = number_is_plain(number) ? number.real : INFINITY;
    return class;
}

static void count_pairs(const struct contingency *table, struct class_counts *classes,
                        struct dictionary *names, struct pair *pairs)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        struct joint_count cell = table->cells.at[i];
        struct class_counts *truth = find_class(classes, names, &table->truth, cell.truth);
        struct class_counts *predicted =
            find_class(classes, names, &table->predicted, cell.predicted);
        if (truth)
            truth->count += cell.count;
        if (predicted)
            predicted->predicted += cell.count;
        if (predicted && predicted == truth)
            predicted->correct = cell.count;
        pairs[i] = (struct pair){truth, predicted, cell.count};
    }
}

static void add_name(struct table *table, size_t column, const struct class_counts *class)
{
    if (class)
        column_add_text(batch_column(&table->records, column), class->name);
    else
        column_add_missing(batch_column(&table->records, column));
}

static struct table *list_pairs(struct pair *pairs, size_t count)
{
    struct table *table = table_create_report("confusion", confusion_columns);

    qsort(pairs, count, sizeof *pairs, compare_pairs);
    for (size_t i = 0; i < count; i++) {
        add_name(table, CONFUSION_TRUTH, pairs[i].truth);
        add_name(table, CONFUSION_PREDICTED, pairs[i].predicted);
        table_add_numbers(table, (double[]){(double)pairs[i].count});
    }
    return table;
}

static double ratio(size_t part, size_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static struct table *list_classes(struct class_counts *classes, size_t count,
                                  struct class_scores *sums)
{
    struct table *table = table_create_report("classes", class_columns);

    qsort(classes, count, sizeof *classes, compare_classes);
    for (size_t i = 0; i < count; i++) {
        const struct class_counts *class = &classes[i];
        double precision = ratio(class->correct, class->predicted);
        double recall = ratio(class->correct, class->count);
        double f1 = ratio(2 * class->correct, class->count + class->predicted);
        add_name(table, CLASS_NAME, class);
        table_add_numbers(table, (double[]){(double)class->count, (double)class->predicted,
                                            precision, recall, f1});
        sums->correct += class->correct;
        sums->commonest = MAX(sums->commonest, class->count);
        sums->precision += precision;
        sums->recall += recall;
        sums->f1 += f1;
    }
    return table;
}

struct class_scores confusion_score(const struct contingency *table, struct side_data *side_data)
{
    struct class_counts *classes;
    struct pair *pairs;
    struct dictionary names = {0};
    struct class_scores scores = {0};

    ALLOCATE(classes, table->truth.values.count + table->predicted.values.count);
    ALLOCATE(pairs, table->cells.count);
    count_pairs(table, classes, &names, pairs);
    /* The pairs point at the classes, so they are listed before those are sorted. */
    side_data_put(side_data, list_pairs(pairs, table->cells.count));
    side_data_put(side_data, list_classes(classes, names.count, &scores));
    scores.precision /= (double)names.count;
    scores.recall /= (double)names.count;
    scores.f1 /= (double)names.count;
    dictionary_free(&names);
    free(classes);
    free(pairs);
    return scores;
}
