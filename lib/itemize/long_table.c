#include "lib/itemize/long_table.h"

#include "lib/itemize/list_cell.h"

struct long_table {
    const struct itemize_options *options;
    struct coder basket, item, name;
    struct codebook baskets;
    size_t rows;
    pair_array lines;
    struct naming *naming;
    size_t skipped;
    byte_array room;
};

static bool is_item(const struct long_table *table, struct text text)
{
    return text.length && !text_is_among(text, &table->options->reading->cells.missing);
}

static bool add_line(struct long_table *table, const struct batch *batch, size_t row)
{
    if (!coder_read(&table->basket, batch, row) || !coder_read(&table->item, batch, row) ||
        !is_item(table, table->item.text))
        return false;
    uint32_t item = coder_code(&table->item);
    array_push(&table->lines, (struct pair){coder_code(&table->basket), item});
    if (table->naming && coder_read(&table->name, batch, row))
        array_push(&table->naming->votes, (struct pair){item, coder_code(&table->name)});
    return true;
}

/* An empty list is a basket too. */
static bool add_list(struct long_table *table, const struct batch *batch, size_t row)
{
    const struct itemize_options *options = table->options;

    if (options->basket && !coder_read(&table->basket, batch, row))
        return false;
    uint32_t basket = options->basket ? coder_code(&table->basket) : (uint32_t)table->rows;
    coder_read(&table->item, batch, row);
    for (struct text rest = list_of_cell(table->item.text); rest.length;) {
        struct text item = list_take(&rest, options->split, &table->room);
        if (is_item(table, item))
            array_push(&table->lines, (struct pair){basket, codebook_add(table->item.book, item)});
    }
    return true;
}

static bool gather_lines(void *context, struct batch *batch, size_t slot)
{
    struct long_table *table = context;

    (void)slot;
    for (size_t row = 0; row < batch->count; row++, table->rows++)
        table->skipped += !(table->options->split ? add_list : add_line)(table, batch, row);
    return true;
}

static void report(const struct long_table *table)
{
    const struct itemize_options *options = table->options;
    size_t skipped = table->skipped;

    if (skipped && options->split)
        warn("skipped %zu line%s with a missing '%s'", skipped, PLURAL(skipped), options->basket);
    else if (skipped)
        warn("skipped %zu line%s with a missing '%s' or '%s'", skipped, PLURAL(skipped),
             options->basket, options->item);
    if (!options->split)
        lists_report(options->item, &table->item.book->texts,
                     2 * table->lines.count < 3 * table->baskets.texts.count);
}

static void fill_buffer(struct long_table *table, struct basket_buffer *buffer)
{
    bool named = table->options->basket;
    size_t count = named ? table->baskets.texts.count : table->rows;

    pairs_group(&table->lines, count, false, &buffer->items);
    for (size_t basket = 0; basket < count; basket++) {
        if (named)
            column_add_text(&buffer->names, dictionary_text(&table->baskets.texts, basket));
        else
            names_add_number(&buffer->names, basket + 1);
    }
}

bool long_table_gather(struct basket_buffer *buffer, struct naming *naming, struct reader *input,
                       const struct itemize_options *options)
{
    const struct schema *schema = &input->head.schema;
    struct long_table table = {.options = options, .naming = naming};
    bool ok =
        (!options->basket || coder_find(&table.basket, schema, options->basket, &table.baskets)) &&
        coder_find(&table.item, schema, options->item, &buffer->labels) &&
        (!naming || coder_find(&table.name, schema, options->names, &naming->names)) &&
        gather_batches(input, gather_lines, &table);

    if (ok)
        report(&table);
    fill_buffer(&table, buffer);
    codebook_free(&table.baskets);
    coder_free(&table.basket);
    coder_free(&table.item);
    coder_free(&table.name);
    array_free(&table.room);
    return ok;
}
