/* The format of a date attribute, which is a pattern of Java's SimpleDateFormat. */
#include <ctype.h>

#include "formats/read/arff/parser.h"

/* The runs of letters that can be read, each with its part of a moment that fits only one order. */
static const char *const runs[][2] = {
    {"yyyy", "1998"}, {"yy", "98"},          {"y", "1998"},     {"MMMM", "November"},
    {"MMM", "Nov"},   {"MM", "11"},          {"M", "11"},       {"dd", "25"},
    {"d", "25"},      {"EEEE", "Wednesday"}, {"EEE", "Wed"},    {"HH", "10"},
    {"H", "10"},      {"hh", "10"},          {"h", "10"},       {"mm", "47"},
    {"ss", "59"},     {"SSS", "123"},        {"a", "AM"},       {"Z", "+0100"},
    {"X", "+01"},     {"XX", "+0100"},       {"XXX", "+01:00"},
};

static const char *spell_run(struct text run)
{
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        if (text_is(run, runs[i][0]))
            return runs[i][1];
    return "?";
}

static void spell_example(struct text format, byte_array *example)
{
    bool quoted = false;

    for (size_t at = 0, length; at < format.length; at += length) {
        char c = format.at[at];
        length = 1;
        if (c == '\'') {
            quoted = !quoted;
        } else if (quoted || !isalpha((unsigned char)c)) {
            bytes_put_char(example, c);
        } else {
            while (at + length < format.length && format.at[at + length] == c)
                length++;
            bytes_put_string(example, spell_run((struct text){format.at + at, length}));
        }
    }
}

void arff_apply_date_format(struct field *attribute, struct text format)
{
    byte_array example = {0};

    spell_example(format.length ? format : text_of("yyyy-MM-dd'T'HH:mm:ss"), &example);
    struct date date = date_parse((struct text){example.at, example.count});
    attribute->type = date.unit ? TYPE_FLOAT : TYPE_STRING;
    attribute->unit = date.unit;
    for (enum date_order order = DATE_DMY; date.has_order && order < DATE_ORDERS; order++)
        if (!isnan(date.seconds[order]))
            attribute->date_order = order;
    array_free(&example);
}
