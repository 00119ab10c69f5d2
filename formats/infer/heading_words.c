#include "formats/infer/heading_words.h"

#include <ctype.h>

static bool is_any_of(struct text word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_is_any_case(word, words[i]))
            return true;
    return false;
}

bool sounds_like_ids(struct text name)
{
    static const char *const whole[] = {"id",     "name",     "gene",       "geneid",    "ID_REF",
                                        "entrez", "entrezid", "entrezgene", "Unnamed: 0"};

    if (is_any_of(name, whole, COUNT_OF(whole)))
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

    return is_any_of(first_word(name), usual, COUNT_OF(usual)) || sounds_like_ids(name);
}

/* The letters that it ends with, back to a capital after a small one, and less a full stop. */
static struct text last_word(struct text name)
{
    const unsigned char *at = (const unsigned char *)name.at;
    size_t end = name.length - (name.length && at[name.length - 1] == '.');
    size_t start = end;

    while (start && isalpha(at[start - 1]) &&
           !(start < end && islower(at[start - 1]) && isupper(at[start])))
        start--;
    return (struct text){name.at + start, end - start};
}

/* Such a word may head amounts too, as in price index and atomic number. */
static bool ends_in_numbering(struct text name)
{
    static const char *const endings[] = {"index", "idx", "number", "num", "key"};

    return is_any_of(last_word(name), endings, COUNT_OF(endings));
}

bool sounds_like_key(struct text name)
{
    static const char *const things[] = {"row",     "obs",     "record",  "serial",
                                         "subject", "patient", "customer"};
    static const char *const endings[] = {"no", "nr"};

    if (name.length && is_digit(name.at[name.length - 1]))
        return text_starts_with(name, "Unnamed: 0");
    return sounds_like_ids(name) || text_is(name, "#") ||
           is_any_of(last_word(name), endings, COUNT_OF(endings)) ||
           is_any_of(ends_in_numbering(name) ? first_word(name) : name, things, COUNT_OF(things));
}

bool sounds_like_row_numbers(struct text name)
{
    static const char *const whole[] = {"case",   "line",   "observation", "seq",
                                        "sample", "rownum", "rownumber",   "rownames"};
    bool unnamed = true;

    for (size_t i = 0; i < name.length; i++)
        unnamed &= is_digit(name.at[i]) || name.at[i] == '.';
    return unnamed || text_starts_with(name, "Unnamed: ") ||
           is_any_of(name, whole, COUNT_OF(whole)) || ends_in_numbering(name) ||
           sounds_like_key(name);
}

bool sounds_like_genes(struct text name)
{
    return text_is_any_case(last_word(name), "symbol") ||
           text_is_any_case(first_word(name), "gene");
}
