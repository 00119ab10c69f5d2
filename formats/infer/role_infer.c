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

enum role role_by_heading(struct text name, size_t column, enum type type, bool matrix)
{
    if (type == TYPE_FLOAT || type == TYPE_SET || !sounds_like_ids(name))
        return ROLE_DATA;
    if (column == 0)
        return ROLE_IDENTIFIER;
    return matrix && type == TYPE_INT ? ROLE_ANNOTATION : ROLE_DATA;
}
