#include "formats/infer/role_infer.h"

#include <ctype.h>

/* Fewer values than this may all differ, or count up, by chance. */
enum { ENOUGH_VALUES = 10 };

/* Numbers that count up from elsewhere may be ages, temperatures, years or Unix times. */
enum { LEAST_SERIAL = 101, GREATEST_SERIAL = 999999999, FIRST_YEAR = 1600, LAST_YEAR = 2100 };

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
    static const char *const whole[] = {"n",   "case",   "line",   "observation",
                                        "seq", "sample", "rownum", "rownumber"};
    bool unnamed = true;

    for (size_t i = 0; i < name.length; i++)
        unnamed &= is_digit(name.at[i]) || name.at[i] == '.';
    return unnamed || text_is(name, "X") || text_starts_with(name, "Unnamed: ") ||
           is_any_of(name, whole, COUNT_OF(whole)) || ends_in_numbering(name) ||
           sounds_like_key(name);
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

static bool counts_rows(const struct role_stats *stats)
{
    double least = MIN(stats->first, stats->last);
    double most = MAX(stats->first, stats->last);
    bool years = least >= FIRST_YEAR && most <= LAST_YEAR;

    return !stats->uneven && (least == 0 || least == 1 ||
                              (least >= LEAST_SERIAL && most <= GREATEST_SERIAL && !years));
}

/* Beside just one other column, numbers that count are the steps of a series. */
static bool is_series(const struct schema *schema)
{
    size_t data = 0;

    for (size_t c = schema->count; c-- && data <= 2;)
        data += schema->at[c]->role == ROLE_DATA;
    return data <= 2;
}

enum role role_infer(const struct schema *schema, size_t column, const role_stats_array *columns,
                     bool text)
{
    const struct field *field = schema->at[column];
    struct text name = text_of(field->name);
    bool discrete = field->type == TYPE_INT || field->type == TYPE_STRING;

    if (column && column <= COUNT_OF(featurecounts_annotations) && is_from_featurecounts(schema))
        return ROLE_ANNOTATION;
    if (column >= columns->count || columns->at[column].repeats || field->unit)
        return ROLE_DATA;
    const struct role_stats *stats = &columns->at[column];
    bool names = column == 0 && ((discrete && sounds_like_ids(name)) ||
                                 (text && stats->values && schema->count > 1));
    if (stats->values >= ENOUGH_VALUES && schema->count > 1)
        names |= (text && stats->has_words) || (discrete && sounds_like_key(name)) ||
                 (counts_rows(stats) && !is_series(schema));
    return names ? ROLE_IDENTIFIER : ROLE_DATA;
}
