#include "lib/itemize/coder.h"

bool coder_init(struct coder *coder, const struct schema *schema, struct selector selector,
                struct codebook *codebook)
{
    *coder = (struct coder){.selector = selector, .codebook = codebook};
    return !type_has_labels(selector.type) ||
           fail_usage("column '%s' has the type %s, and text or numbers are needed",
                      schema->at[selector.column]->name, type_names[selector.type]);
}

bool coder_find(struct coder *coder, const struct schema *schema, const char *name,
                struct codebook *codebook)
{
    struct selector selector;

    return selector_find(&selector, schema, text_of(name)) &&
           coder_init(coder, schema, selector, codebook);
}

/* Small numbers are not looked up. */
static void prefetch_cells(const struct coder *coder, const struct column *column, size_t first)
{
    struct text texts[MOST_PREFETCHED];
    size_t count = 0;

    for (size_t row = first; row < MIN(first + MOST_PREFETCHED, column->count); row++) {
        struct text text = column_text(column, row);
        if (small_number(text) == SIZE_MAX)
            texts[count++] = text;
    }
    dictionary_prefetch(&coder->codebook->texts, texts, count);
}

bool coder_read(struct coder *coder, const struct batch *batch, size_t row)
{
    const struct column *column = batch_column(batch, coder->selector.column);

    if (coder->selector.type == TYPE_NOMINAL)
        coder->value = (size_t)column->integers.at[row];
    if (row % MOST_PREFETCHED == 0 && coder->selector.type == TYPE_STRING && coder->codebook &&
        dictionary_is_large(&coder->codebook->texts))
        prefetch_cells(coder, column, row);
    coder->text = text_trim(selector_text(coder->selector, batch, row, &coder->digits));
    return coder->text.length;
}

/* A nominal's value is looked up only once. */
uint32_t coder_code(struct coder *coder)
{
    if (coder->selector.type != TYPE_NOMINAL)
        return codebook_add(coder->codebook, coder->text);
    array_pad(&coder->by_value, coder->value + 1);
    uint32_t *known = &coder->by_value.at[coder->value];
    if (!*known)
        *known = codebook_add(coder->codebook, coder->text) + 1;
    return *known - 1;
}

void coder_free(struct coder *coder)
{
    array_free(&coder->by_value);
    array_free(&coder->digits);
}
