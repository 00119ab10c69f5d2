#include "lib/itemize/coder.h"

#include "lib/base/number.h"

bool coder_init(struct coder *coder, const struct schema *schema, struct selector selector,
                struct codebook *book)
{
    *coder = (struct coder){.selector = selector, .book = book};
    return !type_has_labels(selector.type) ||
           fail_usage("column '%s' has the type %s, and text or numbers are needed",
                      schema->at[selector.column]->name, type_names[selector.type]);
}

bool coder_find(struct coder *coder, const struct schema *schema, const char *name,
                struct codebook *book)
{
    struct selector selector;

    return selector_find(&selector, schema, text_of(name)) &&
           coder_init(coder, schema, selector, book);
}

static struct text spell_number(struct coder *coder, const struct batch *batch, size_t row)
{
    const struct column *column = batch_column(batch, coder->selector.column);
    double number = selector_number(coder->selector, batch, row);

    coder->digits.count = 0;
    if (isnan(number))
        return text_of("");
    if (coder->selector.type == TYPE_INT)
        bytes_put_integer(&coder->digits, column->integers.at[row]);
    else
        bytes_put_real(&coder->digits, number);
    return (struct text){coder->digits.at, coder->digits.count};
}

bool coder_read(struct coder *coder, const struct batch *batch, size_t row)
{
    const struct column *column = batch_column(batch, coder->selector.column);

    if (coder->selector.type == TYPE_NOMINAL)
        coder->value = (size_t)column->integers.at[row];
    coder->text = type_is_text(coder->selector.type) ? text_trim(column_text(column, row))
                                                     : spell_number(coder, batch, row);
    return coder->text.length;
}

/* A nominal's value is hashed only once, and any other only once in a run of lines. */
uint32_t coder_code(struct coder *coder)
{
    uint32_t *known = &coder->latest;

    if (coder->selector.type == TYPE_NOMINAL) {
        array_pad(&coder->by_value, coder->value + 1);
        known = &coder->by_value.at[coder->value];
    } else if (small_number(coder->text) != SIZE_MAX ||
               (*known &&
                !text_equal(coder->text, dictionary_text(&coder->book->texts, *known - 1)))) {
        *known = 0;
    }
    if (!*known)
        *known = codebook_add(coder->book, coder->text) + 1;
    return *known - 1;
}

void coder_free(struct coder *coder)
{
    array_free(&coder->by_value);
    array_free(&coder->digits);
}
