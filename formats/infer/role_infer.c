#include "formats/infer/role_infer.h"

#include <ctype.h>

bool sounds_like_ids(struct text name)
{
    static const char *const whole[] = {"id", "name", "gene", "geneid", "ID_REF", "Unnamed: 0"};

    for (size_t i = 0; i < COUNT_OF(whole); i++)
        if (text_is_any_case(name, whole[i]))
            return true;
    if (name.length < 3)
        return false;
    const char *ending = name.at + name.length - 2;
    return text_is_any_case((struct text){ending, 2}, "id") &&
           (strchr("_. ", ending[-1]) || (islower((unsigned char)ending[-1]) && *ending == 'I'));
}

/* The letters that it starts with, up to a capital after a small one, and less a plural's s. */
static struct text first_word(struct text name)
{
    const unsigned char *at = (const unsigned char *)name.at;
    size_t length = 0;

    while (length < name.length && isalpha(at[length]) &&
           !(length && islower(at[length - 1]) && isupper(at[length])))
        length++;
    return (struct text){name.at, length - (length && tolower(at[length - 1]) == 's')};
}

bool sounds_like_heading(struct text name)
{
    static const char *const usual[] = {"basket", "customer", "friend", "from",        "invoice",
                                        "item",   "node",     "order",  "product",     "source",
                                        "src",    "target",   "tid",    "transaction", "user"};

    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (text_is_any_case(first_word(name), usual[i]))
            return true;
    return sounds_like_ids(name);
}

static const char *const featurecounts_annotations[] = {"Chr", "Start", "End", "Strand", "Length"};

bool is_from_featurecounts(const struct schema *schema)
{
    for (size_t i = 0; i < COUNT_OF(featurecounts_annotations); i++)
        if (i + 1 >= schema->count ||
            !text_is_any_case(text_of(schema->at[i + 1]->name), featurecounts_annotations[i]))
            return false;
    return true;
}

enum role role_infer(const struct schema *schema, size_t column, bool distinct_words)
{
    const struct field *field = schema->at[column];

    if (column && column <= COUNT_OF(featurecounts_annotations) && is_from_featurecounts(schema))
        return ROLE_ANNOTATION;
    if (column > 0 || (field->type != TYPE_INT && field->type != TYPE_STRING))
        return ROLE_DATA;
    return sounds_like_ids(text_of(field->name)) || (distinct_words && schema->count > 1)
               ? ROLE_IDENTIFIER
               : ROLE_DATA;
}
