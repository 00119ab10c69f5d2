#include "lib/gmdh/lineage.h"

#include "lib/base/sort.h"

void lineage_spell(const struct lineage *lineage, size_t model, index_array *terms,
                   real_array *weights)
{
    word_array order = {0};
    real_array shares = {0};

    for (double share = 1; share != 0;) {
        const struct descendant *one = &lineage->models.at[model];
        for (size_t i = one->first; i < one->first + one->count; i++) {
            array_push(&order, (uint64_t)lineage->terms.at[i] << 32 | shares.count);
            array_push(&shares, share * lineage->weights.at[i]);
        }
        share *= one->inherited;
        model = one->parent;
    }
    words_sort(order.at, order.count);
    terms->count = weights->count = 0;
    for (size_t i = 0; i < order.count; i++) {
        if (!i || order.at[i] >> 32 != order.at[i - 1] >> 32) {
            array_push(terms, (uint32_t)(order.at[i] >> 32));
            array_push(weights, 0);
        }
        weights->at[weights->count - 1] += shares.at[(uint32_t)order.at[i]];
    }
    array_free(&order);
    array_free(&shares);
}

void lineage_free(struct lineage *lineage)
{
    array_free(&lineage->models);
    array_free(&lineage->terms);
    array_free(&lineage->weights);
    for (size_t part = 0; part < PARTS; part++)
        free(lineage->errors[part]);
    *lineage = (struct lineage){0};
}
