#include "lib/eval/contingency.h"

#include "formats/infer/cell.h"

/* True and TRUE are one value, in either margin. */
static uint32_t margin_add(struct margin *margin, struct text value, const struct margin *other)
{
    value = truth_respell(truth_respell(value, &other->values), &margin->values);
    size_t code = dictionary_add(&margin->values, value);

    array_pad(&margin->sizes, code + 1);
    margin->sizes.at[code]++;
    return (uint32_t)code;
}

uint32_t contingency_add(struct contingency *table, struct text truth, struct text predicted)
{
    uint32_t key[] = {margin_add(&table->truth, truth, &table->predicted), 0};
    key[1] = margin_add(&table->predicted, predicted, &table->truth);
    size_t cell = dictionary_add(&table->keys, (struct text){(const char *)key, sizeof key});

    if (cell == table->cells.count)
        array_push(&table->cells, (struct joint_count){key[0], key[1], 0});
    table->cells.at[cell].count++;
    table->records++;
    return key[0];
}

void contingency_add_batch(struct contingency *table, const struct batch *batch,
                           struct selector truth, struct selector predicted, uint32_t *truths)
{
    byte_array truth_digits = {0};
    byte_array predicted_digits = {0};

    for (size_t row = 0; row < batch->count; row++) {
        struct text value = selector_text(truth, batch, row, &truth_digits);
        struct text guess = selector_text(predicted, batch, row, &predicted_digits);
        uint32_t code = value.length ? contingency_add(table, value, guess) : NO_TRUTH;
        if (truths)
            truths[row] = code;
    }
    array_free(&truth_digits);
    array_free(&predicted_digits);
}

size_t contingency_unpredicted(const struct contingency *table)
{
    return dictionary_find(&table->predicted.values, text_of(""));
}

static void margin_free(struct margin *margin)
{
    dictionary_free(&margin->values);
    array_free(&margin->sizes);
}

void contingency_free(struct contingency *table)
{
    margin_free(&table->truth);
    margin_free(&table->predicted);
    dictionary_free(&table->keys);
    array_free(&table->cells);
}

/* A sum over the groups of each partition: the classes, the clusters, and their intersections. */
struct sums {
    double classes;
    double clusters;
    double cells;
};

double agreement_f_measure(const struct contingency *table)
{
    const size_array *classes = &table->truth.sizes;
    size_t none = contingency_unpredicted(table);
    double *best = memory_zeroed(classes->count, sizeof *best);
    double sum = 0;

    for (size_t i = 0; i < table->cells.count; i++) {
        struct joint_count cell = table->cells.at[i];
        size_t both = classes->at[cell.truth] + table->predicted.sizes.at[cell.predicted];
        if (cell.predicted != none)
            best[cell.truth] = fmax(best[cell.truth], 2 * (double)cell.count / (double)both);
    }
    for (size_t c = 0; c < classes->count; c++)
        sum += (double)classes->at[c] * best[c];
    free(best);
    return sum / (double)table->records;
}

static struct sums sum_groups(const struct contingency *table, double (*term)(double, double))
{
    double records = (double)table->records;
    struct sums sums = {0};

    for (size_t c = 0; c < table->truth.sizes.count; c++)
        sums.classes += term((double)table->truth.sizes.at[c], records);
    for (size_t k = 0; k < table->predicted.sizes.count; k++)
        sums.clusters += term((double)table->predicted.sizes.at[k], records);
    for (size_t i = 0; i < table->cells.count; i++)
        sums.cells += term((double)table->cells.at[i].count, records);
    return sums;
}

static double entropy_term(double size, double records)
{
    return size / records * log(records / size);
}

double agreement_nmi(const struct contingency *table)
{
    struct sums entropy = sum_groups(table, entropy_term);
    double both = entropy.classes + entropy.clusters;

    return both == 0 ? 1 : fmax(2 * (both - entropy.cells) / both, 0);
}

static double share_of_pairs(double size, double records)
{
    return size < 2 ? 0 : size * (size - 1) / (records * (records - 1));
}

double agreement_ari(const struct contingency *table)
{
    struct sums together = sum_groups(table, share_of_pairs);
    double expected = together.classes * together.clusters;
    double most = (together.classes + together.clusters) / 2;

    return together.cells == most ? 1 : (together.cells - expected) / (most - expected);
}
