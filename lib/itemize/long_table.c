/* A table with a line for each item of each basket, or for a list of them, in any order. */
#include "formats/read/delimited/basket_detect.h"
#include "lib/itemize/itemize.h"
#include "lib/itemize/naming.h"

struct long_table {
    const struct itemize_options *options;
    struct coder basket, item, name;
    struct codebook baskets;
    size_t rows;
    pair_array lines;
    struct naming *naming;
    size_t skipped;
    byte_array scratch;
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
        array_push(&table->naming->occurrences, (struct pair){item, coder_code(&table->name)});
    return true;
}

/* The list without the apostrophe that keeps a spreadsheet from taking it for a formula. */
static struct text list_of_cell(struct text cell)
{
    if (cell.length > 2 && *cell.at == '\'' && cell.at[1] && strchr("=+-@", cell.at[1]))
        return (struct text){cell.at + 1, cell.length - 1};
    return cell;
}

static bool separates(char c, char separator)
{
    return c == separator || (c == '\t' && separator == SEPARATOR_BLANKS);
}

/* Takes the next item, which may be empty. A backslash protects a separator or a backslash. */
static struct text list_take(struct text *rest, char separator, byte_array *scratch)
{
    const char *at = rest->at;
    const char *end = at + rest->length;
    char *item = array_reserve(scratch, rest->length);
    size_t length = 0;

    for (; at < end && !separates(*at, separator); at++) {
        at += *at == '\\' && at + 1 < end && (at[1] == separator || at[1] == '\\');
        item[length++] = *at;
    }
    at += at < end;
    *rest = (struct text){at, (size_t)(end - at)};
    return text_trim((struct text){item, length});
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
        struct text item = list_take(&rest, options->split, &table->scratch);
        if (is_item(table, item))
            array_push(&table->lines,
                       (struct pair){basket, codebook_add(table->item.codebook, item)});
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

/* Names hold commas too, but seldom several, and a basket is seldom one such name. */
static bool look_like_lists(const struct dictionary *cells, char separator, bool alone)
{
    size_t separated = 0;
    size_t marks = 0;

    for (size_t code = 0; code < cells->count; code++) {
        size_t count = count_marks(dictionary_text(cells, code), separator);
        separated += count > 0;
        marks += count;
    }
    return 10 * separated > cells->count && (alone || marks > cells->count);
}

void lists_report(const char *column, const struct dictionary *cells, bool alone)
{
    for (const char *separator = PUNCTUATION; *separator; separator++) {
        if (look_like_lists(cells, *separator, alone)) {
            warn(
                "each cell of column '%s' is one item; if they are lists, use itemize --item '%s' --split %s",
                column, column, separator_name(*separator));
            return;
        }
    }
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
        lists_report(options->item, &table->item.codebook->texts,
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
    array_free(&table.scratch);
    return ok;
}
