/* A table with a line for each item of each basket, or for a list of them, in any order. */
#include "formats/read/delimited/basket_detect.h"
#include "lib/itemize/itemize.h"
#include "lib/itemize/naming.h"

struct long_table {
    const struct itemize_options *options;
    struct basket_key key;
    struct coder item, name;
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
    uint32_t basket = basket_key_read(&table->key, batch, row);

    if (basket == NO_CODE || !coder_read(&table->item, batch, row) ||
        !is_item(table, table->item.text))
        return false;
    uint32_t item = coder_code(&table->item);
    array_push(&table->lines, (struct pair){basket, item});
    if (table->naming && coder_read(&table->name, batch, row))
        array_push(&table->naming->occurrences, (struct pair){item, coder_code(&table->name)});
    return true;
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
    uint32_t basket =
        table->key.count ? basket_key_read(&table->key, batch, row) : (uint32_t)table->rows;

    if (basket == NO_CODE)
        return false;
    coder_read(&table->item, batch, row);
    for (struct text rest = table->item.text; rest.length;) {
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

bool lists_check(const char *column, const struct dictionary *cells, bool alone)
{
    for (const char *separator = PUNCTUATION; *separator; separator++)
        if (look_like_lists(cells, *separator, alone))
            return fail("the cells of column '%s' look like lists; use itemize --item '%s' --split "
                        "%s to part them, or --no-split if each is one item",
                        column, column, separator_name(*separator));
    return true;
}

static bool check_lines(const struct long_table *table)
{
    const struct itemize_options *options = table->options;
    size_t skipped = table->skipped;

    if (basket_key_is_unclear(&table->key))
        return fail("some lines have no '%s', though some baskets are named on several; use "
                    "--unnamed above if they belong to the basket above them, or --unnamed skip",
                    options->baskets.at[options->baskets.count - 1]);
    if (!options->split && !options->no_split &&
        !lists_check(options->item, &table->item.codebook->texts,
                     2 * table->lines.count < 3 * basket_key_count(&table->key)))
        return false;
    if (skipped)
        warn("skipped %zu line%s with no basket%s", skipped, PLURAL(skipped),
             options->split ? "" : " or no item");
    return true;
}

/* A basket whose lines were all skipped is none. An empty list is one. */
static void fill_buffer(struct long_table *table, struct basket_buffer *buffer)
{
    struct column *items = &buffer->items;
    size_t count = table->key.count ? basket_key_count(&table->key) : table->rows;
    size_t kept = 0;

    pairs_group(&table->lines, count, false, items);
    for (size_t basket = 0; basket < count; basket++) {
        if (!table->options->split && !column_size(items, basket))
            continue;
        items->starts.at[++kept] = items->starts.at[basket + 1];
        if (table->key.count)
            basket_key_add_name(&table->key, basket, &buffer->names);
        else
            names_add_number(&buffer->names, basket + 1);
    }
    items->count = kept;
    items->starts.count = kept + 1;
}

static bool read_lines(struct long_table *table, struct reader *input)
{
    for (size_t c = 0; c < table->key.count; c++)
        reader_use_column(input, table->key.columns[c].coder.selector.column);
    reader_use_column(input, table->item.selector.column);
    if (table->naming)
        reader_use_column(input, table->name.selector.column);
    return gather_batches(input, gather_lines, table);
}

bool long_table_gather(struct basket_buffer *buffer, struct naming *naming, struct reader *input,
                       const struct itemize_options *options)
{
    const struct schema *schema = &input->head.schema;
    struct long_table table = {.options = options, .naming = naming};
    /* A list is a whole basket, and so no part of the one above. */
    enum unnamed unnamed = options->split && !options->unnamed ? UNNAMED_SKIP : options->unnamed;
    bool ok = basket_key_init(&table.key, schema, &options->baskets, unnamed) &&
              coder_find(&table.item, schema, options->item, &buffer->labels) &&
              (!naming || coder_find(&table.name, schema, options->names, &naming->names)) &&
              read_lines(&table, input) && check_lines(&table);

    fill_buffer(&table, buffer);
    basket_key_free(&table.key);
    coder_free(&table.item);
    coder_free(&table.name);
    array_free(&table.scratch);
    return ok;
}
