#include "lib/base/name_list.h"

enum { MOST_NAMED = 8 };

byte_array *name_list_next(struct name_list *list)
{
    if (++list->count > MOST_NAMED)
        return NULL;
    bytes_put_string(&list->names, list->count > 1 ? ", " : "");
    return &list->names;
}

const char *name_list_text(struct name_list *list)
{
    if (list->count > MOST_NAMED)
        bytes_printf(&list->names, " and %zu more", list->count - MOST_NAMED);
    bytes_put_char(&list->names, '\0');
    return list->names.at;
}

void name_list_warn(struct name_list *list, const char *before, const char *noun, const char *after)
{
    if (list->count)
        warn("%s %zu %s%s %s: %s%s%s", before, list->count, noun, PLURAL(list->count), after,
             name_list_text(list), list->advice ? "; " : "", list->advice ? list->advice : "");
    array_free(&list->names);
}
