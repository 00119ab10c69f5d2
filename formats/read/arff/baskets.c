#include "formats/read/arff/baskets.h"

#include "formats/read/arff/parser.h"
#include "formats/record/selector.h"

enum use {
    USE_NUMBER, /* NAME, unless it is 0 */
    USE_FLAG,   /* NAME, if it is true */
    USE_VALUE,  /* NAME=VALUE */
    USE_NAME,   /* it names the basket */
    USE_NONE,
};

struct sparse_reader {
    struct arff *arff;
    ARRAY(enum use) uses;
    size_array implied; /* the attributes that say something even where a row leaves them out */
    struct basket_buffer *buffer;
};

static enum use use_of(const struct field *attribute)
{
    if (type_is_number(attribute->type) && !attribute->unit)
        return USE_NUMBER;
    return attribute->type == TYPE_NOMINAL && values_are_flags(&attribute->values) ? USE_FLAG
                                                                                   : USE_VALUE;
}

/* Were a lone {t} implied, every basket would hold it, which is never what the file means. */
static bool is_implied(const struct field *attribute, enum use use)
{
    if (use == USE_FLAG)
        return attribute->values.count > 1 &&
               flag_parse(dictionary_text(&attribute->values, 0)) == FLAG_TRUE;
    return use == USE_NAME || (use == USE_VALUE && attribute->type == TYPE_NOMINAL);
}

static bool set_use(struct sparse_reader *sparse, const char *name, enum use use)
{
    struct selector selector;

    if (!selector_find(&selector, &sparse->arff->attributes, text_of(name)))
        return false;
    sparse->uses.at[selector.column] = use;
    return true;
}

static bool check_names(const struct schema *attributes)
{
    struct dictionary names = {0};
    bool ok = true;

    for (size_t a = 0; ok && a < attributes->count; a++)
        ok = dictionary_add(&names, text_of(attributes->at[a]->name)) == a ||
             fail("two columns are called '%s', and their items would merge; rename one",
                  attributes->at[a]->name);
    dictionary_free(&names);
    return ok;
}

static bool choose_uses(struct sparse_reader *sparse, const char *name, const string_array *ignored)
{
    const struct schema *attributes = &sparse->arff->attributes;

    (void)array_resize(&sparse->uses, attributes->count);
    for (size_t a = 0; a < attributes->count; a++)
        sparse->uses.at[a] = use_of(attributes->at[a]);
    for (size_t i = 0; i < ignored->count; i++)
        if (!set_use(sparse, ignored->at[i], USE_NONE))
            return false;
    if (arff_has_ids(sparse->arff))
        sparse->uses.at[0] = name ? USE_NONE : USE_NAME;
    if (name && !set_use(sparse, name, USE_NAME))
        return false;
    for (size_t a = 0; a < attributes->count; a++)
        if (is_implied(attributes->at[a], sparse->uses.at[a]))
            array_push(&sparse->implied, a);
    return check_names(attributes);
}

static bool add_value(struct sparse_reader *sparse, struct arff_value value)
{
    const struct field *attribute = sparse->arff->attributes.at[value.attribute];
    enum use use = sparse->uses.at[value.attribute];
    struct basket_buffer *buffer = sparse->buffer;
    struct number number = {0};
    size_t code;

    if (value.missing || use == USE_NONE)
        return true;
    if ((attribute->type == TYPE_NOMINAL && !arff_code(sparse->arff, value, &code)) ||
        (use == USE_NUMBER && !arff_number(sparse->arff, value, &number)))
        return false;
    if (use == USE_NAME)
        column_add_text(&buffer->names, value.text);
    else if (use == USE_VALUE)
        basket_buffer_add_item(buffer,
                               basket_buffer_code_value(buffer, attribute->name, value.text));
    else if (use == USE_FLAG ? flag_parse(value.text) == FLAG_TRUE : fabs(number.real) > 0)
        basket_buffer_add_item(buffer, codebook_add(&buffer->labels, text_of(attribute->name)));
    return true;
}

static bool add_basket(struct sparse_reader *sparse)
{
    const struct arff *arff = sparse->arff;
    struct basket_buffer *buffer = sparse->buffer;

    for (size_t i = 0; i < arff->values.count; i++)
        if (!add_value(sparse, arff->values.at[i]))
            return fail_in_row(&arff->scanner);
    for (size_t i = 0, next = 0; i < sparse->implied.count; i++) {
        size_t attribute = sparse->implied.at[i];
        while (next < arff->values.count && arff->values.at[next].attribute < attribute)
            next++;
        if (next == arff->values.count || arff->values.at[next].attribute != attribute)
            add_value(sparse, arff_absent(arff, attribute));
    }
    basket_buffer_end_basket(buffer);
    if (buffer->names.count < buffer->items.count)
        names_add_number(&buffer->names, buffer->items.count);
    return true;
}

bool arff_read_baskets(struct reader *reader, const char *name, const string_array *ignored,
                       struct basket_buffer *buffer)
{
    struct arff *arff = (struct arff *)reader;
    struct sparse_reader sparse = {.arff = arff, .buffer = buffer};
    bool ok = arff->ended
                  ? fail("%s: it holds no baskets: no row follows @data", arff->scanner.file)
                  : choose_uses(&sparse, name, ignored);

    while (ok && !arff->ended)
        ok = add_basket(&sparse) && arff_next(arff);
    array_free(&sparse.uses);
    array_free(&sparse.implied);
    return ok;
}
