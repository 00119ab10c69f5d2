#include "lib/itemize/long_table.h"

struct long_table {
    struct coder basket, item, name;
    struct codebook baskets;
    pair_array lines;
    struct naming *naming;
    size_t skipped;
};

static bool gather_lines(void *context, struct batch *batch, size_t slot)
{
    struct long_table *table = context;

    (void)slot;
    for (size_t row = 0; row < batch->count; row++) {
        if (!coder_read(&table->basket, batch, row) || !coder_read(&table->item, batch, row)) {
            table->skipped++;
            continue;
        }
        uint32_t item = coder_code(&table->item);
        array_push(&table->lines, (struct pair){coder_code(&table->basket), item});
        if (table->naming && coder_read(&table->name, batch, row))
            array_push(&table->naming->votes, (struct pair){item, coder_code(&table->name)});
    }
    return true;
}

bool long_table_gather(struct pile *pile, struct naming *naming, struct reader *input,
                       const struct itemize_options *options)
{
    const struct schema *schema = &input->head.schema;
    struct long_table table = {.naming = naming};
    bool ok = coder_find(&table.basket, schema, options->basket, &table.baskets) &&
              coder_find(&table.item, schema, options->item, &pile->labels) &&
              (!naming || coder_find(&table.name, schema, options->names, &naming->names)) &&
              gather_batches(input, gather_lines, &table);

    if (ok && table.skipped)
        warn("skipped %zu line%s with a missing '%s' or '%s'", table.skipped, PLURAL(table.skipped),
             options->basket, options->item);
    pairs_group(&table.lines, table.baskets.texts.count, false, &pile->items);
    for (size_t basket = 0; basket < table.baskets.texts.count; basket++)
        column_add_text(&pile->names, dictionary_text(&table.baskets.texts, basket));
    codebook_free(&table.baskets);
    coder_free(&table.basket);
    coder_free(&table.item);
    coder_free(&table.name);
    return ok;
}
