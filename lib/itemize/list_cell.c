#include "lib/itemize/list_cell.h"

#include "formats/read/delimited/basket_detect.h"

struct text list_of_cell(struct text cell)
{
    if (cell.length > 2 && *cell.at == '\'' && cell.at[1] && strchr("=+-@", cell.at[1]))
        return (struct text){cell.at + 1, cell.length - 1};
    return cell;
}

static bool separates(char c, char separator)
{
    return c == separator || (c == '\t' && separator == SEPARATOR_BLANKS);
}

struct text list_take(struct text *rest, char separator, byte_array *room)
{
    const char *at = rest->at;
    const char *end = at + rest->length;
    char *item = array_reserve(room, rest->length);
    size_t length = 0;

    for (; at < end && !separates(*at, separator); at++) {
        at += *at == '\\' && at + 1 < end && (at[1] == separator || at[1] == '\\');
        item[length++] = *at;
    }
    at += at < end;
    *rest = (struct text){at, (size_t)(end - at)};
    return text_trim((struct text){item, length});
}

/* Names hold commas too, but seldom several, and a basket is seldom one such name. */
static bool look_like_lists(const struct dictionary *cells, char separator, bool alone)
{
    size_t holders = 0;
    size_t marks = 0;

    for (size_t code = 0; code < cells->count; code++) {
        size_t count = count_marks(dictionary_text(cells, code), separator);
        holders += count > 0;
        marks += count;
    }
    return 10 * holders > cells->count && (alone || marks > cells->count);
}

void lists_report(const char *column, const struct dictionary *cells, bool alone)
{
    for (const char *separator = PUNCTUATION; *separator; separator++) {
        if (look_like_lists(cells, *separator, alone)) {
            warn(
                "each cell of column '%s' is one item; if they are lists, use itemize --item '%s' --split %s",
                column, column, separator_name(*separator));
            return;
        }
    }
}
