#include "formats/record/baskets.h"
#include "formats/read/arff/arff.h"
#include "formats/record/selector.h"

enum use {
    USE_NUMBER, /* NAME, unless it is 0 */
    USE_FLAG,   /* NAME, if it is true */
    USE_VALUE,  /* NAME=VALUE */
    USE_NAME,   /* it names the basket */
    USE_NONE,
};

struct gatherer {
    struct arff *arff;
    ARRAY(enum use) uses;
    size_array implied; /* the attributes that say something even where a row leaves them out */
    struct pile pile;
};

static enum use use_of(const struct field *attribute)
{
    if (type_is_number(attribute->type))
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

static bool set_use(struct gatherer *gatherer, const char *name, enum use use)
{
    struct selector selector;

    if (!selector_find(&selector, &gatherer->arff->attributes, text_of(name)))
        return false;
    gatherer->uses.at[selector.column] = use;
    return true;
}

static bool check_names(const struct schema *attributes)
{
    struct dictionary names = {0};
    bool ok = true;

    for (size_t a = 0; ok && a < attributes->count; a++)
        ok = item_columns_add(&names, attributes->at[a]->name, "rename one");
    dictionary_free(&names);
    return ok;
}

static bool plan(struct gatherer *gatherer)
{
    const struct schema *attributes = &gatherer->arff->attributes;
    const struct text_options *options = &gatherer->arff->options;

    (void)array_resize(&gatherer->uses, attributes->count);
    for (size_t a = 0; a < attributes->count; a++)
        gatherer->uses.at[a] = use_of(attributes->at[a]);
    for (size_t i = 0; i < options->ignored.count; i++)
        if (!set_use(gatherer, options->ignored.at[i], USE_NONE))
            return false;
    if (arff_has_ids(gatherer->arff))
        gatherer->uses.at[0] = options->name_column ? USE_NONE : USE_NAME;
    if (options->name_column && !set_use(gatherer, options->name_column, USE_NAME))
        return false;
    for (size_t a = 0; a < attributes->count; a++)
        if (is_implied(attributes->at[a], gatherer->uses.at[a]))
            array_push(&gatherer->implied, a);
    return check_names(attributes);
}

static bool add_value(struct gatherer *gatherer, struct arff_value value)
{
    const struct field *attribute = gatherer->arff->attributes.at[value.attribute];
    enum use use = gatherer->uses.at[value.attribute];
    struct pile *pile = &gatherer->pile;
    struct number number = {0};
    size_t code;

    if (value.missing || use == USE_NONE)
        return true;
    if ((attribute->type == TYPE_NOMINAL && !arff_code(gatherer->arff, value, &code)) ||
        (use == USE_NUMBER && !arff_number(gatherer->arff, value, &number)))
        return false;
    if (use == USE_NAME)
        column_add_text(&pile->names, value.text);
    else if (use == USE_VALUE)
        pile_add_item(pile, pile_code_value(pile, attribute->name, value.text));
    else if (use == USE_FLAG ? flag_parse(value.text) == FLAG_TRUE : fabs(number.real) > 0)
        pile_add_item(pile, codebook_add(&pile->labels, text_of(attribute->name)));
    return true;
}

static bool add_basket(struct gatherer *gatherer)
{
    const struct arff *arff = gatherer->arff;
    struct pile *pile = &gatherer->pile;

    for (size_t i = 0; i < arff->values.count; i++)
        if (!add_value(gatherer, arff->values.at[i]))
            return fail_in_row(&arff->scanner);
    for (size_t i = 0, next = 0; i < gatherer->implied.count; i++) {
        size_t attribute = gatherer->implied.at[i];
        while (next < arff->values.count && arff->values.at[next].attribute < attribute)
            next++;
        if (next == arff->values.count || arff->values.at[next].attribute != attribute)
            add_value(gatherer, arff_absent(arff, attribute));
    }
    pile_end_basket(pile);
    if (pile->names.count < pile->items.count)
        names_add_number(&pile->names, pile->items.count);
    return true;
}

struct reader *arff_read_baskets(struct arff *arff)
{
    struct gatherer gatherer = {.arff = arff};
    bool ok = arff->ended
                  ? fail("%s: it holds no baskets: no row follows @data", arff->scanner.file)
                  : plan(&gatherer);

    pile_init(&gatherer.pile);
    while (ok && !arff->ended)
        ok = add_basket(&gatherer) && arff_next(arff);
    struct reader *baskets = ok ? reader_of_pile(&gatherer.pile, NULL) : NULL;
    pile_free(&gatherer.pile);
    array_free(&gatherer.uses);
    array_free(&gatherer.implied);
    return baskets;
}
