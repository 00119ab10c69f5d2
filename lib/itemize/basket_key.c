#include "lib/itemize/basket_key.h"

bool basket_key_init(struct basket_key *key, const struct schema *schema, const string_array *names,
                     enum unnamed unnamed)
{
    *key = (struct basket_key){.count = names->count, .unnamed = unnamed};
    ALLOCATE(key->columns, key->count);
    for (size_t c = 0; c < key->count; c++) {
        struct key_column *column = &key->columns[c];
        column->code = NO_CODE;
        if (!coder_find(&column->coder, schema, names->at[c], &column->values))
            return false;
    }
    return true;
}

size_t basket_key_count(const struct basket_key *key)
{
    return key->count == 1 ? key->columns->values.texts.count : key->combined.count;
}

static uint32_t combine(struct basket_key *key)
{
    uint32_t *codes = array_resize(&key->codes, key->count);

    for (size_t c = 0; c < key->count; c++)
        if ((codes[c] = key->columns[c].code) == NO_CODE)
            return NO_CODE;
    return (uint32_t)dictionary_add(&key->combined,
                                    (struct text){(char *)codes, key->count * sizeof *codes});
}

/* A table that names a basket twice names it on every line, so a line without one has none. */
static bool looks_above(const struct basket_key *key)
{
    return key->unnamed == UNNAMED_AUTO ? !key->named_twice : key->unnamed == UNNAMED_ABOVE;
}

uint32_t basket_key_read(struct basket_key *key, const struct batch *batch, size_t row)
{
    size_t known = basket_key_count(key);
    bool named = true;

    for (struct key_column *column = key->columns; column < key->columns + key->count; column++) {
        if (coder_read(&column->coder, batch, row))
            column->code = coder_code(&column->coder);
        else
            named = false;
    }
    if (!named && !looks_above(key))
        return NO_CODE;
    uint32_t basket = key->count == 1 ? key->columns->code : combine(key);
    if (named)
        key->named_twice |= basket < known;
    else
        key->looked_above |= basket != NO_CODE;
    return basket;
}

void basket_key_add_name(const struct basket_key *key, size_t basket, struct column *names)
{
    size_t start = names->text.count;

    for (size_t c = 0; c < key->count; c++) {
        uint32_t code = (uint32_t)basket;
        if (key->count > 1)
            memcpy(&code, dictionary_text(&key->combined, basket).at + c * sizeof code,
                   sizeof code);
        if (c)
            bytes_put_char(&names->text, ' ');
        bytes_put_text(&names->text, dictionary_text(&key->columns[c].values.texts, code));
    }
    column_end_list(names, names->text.count - start);
}

void basket_key_free(struct basket_key *key)
{
    for (size_t c = 0; c < key->count; c++) {
        coder_free(&key->columns[c].coder);
        codebook_free(&key->columns[c].values);
    }
    free(key->columns);
    dictionary_free(&key->combined);
    array_free(&key->codes);
}
