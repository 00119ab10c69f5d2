#include "lib/eval/contingency.h"

static uint32_t margin_add(struct margin *margin, struct text value)
{
    size_t code = dictionary_add(&margin->values, value);

    array_pad(&margin->sizes, code + 1);
    margin->sizes.at[code]++;
    return (uint32_t)code;
}

void contingency_add(struct contingency *table, struct text truth, struct text predicted)
{
    uint32_t key[] = {margin_add(&table->truth, truth), margin_add(&table->predicted, predicted)};
    size_t cell = dictionary_add(&table->keys, (struct text){(const char *)key, sizeof key});

    if (cell == table->cells.count)
        array_push(&table->cells, (struct joint_count){key[0], key[1], 0});
    table->cells.at[cell].count++;
    table->records++;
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
