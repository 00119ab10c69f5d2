#include "lib/gmdh/mention.h"

enum { MOST_NAMED = 8 };

byte_array *mentions_next(struct mentions *mentions)
{
    if (++mentions->count > MOST_NAMED)
        return NULL;
    bytes_put_string(&mentions->names, mentions->count > 1 ? ", " : "");
    return &mentions->names;
}

const char *mentions_text(struct mentions *mentions)
{
    if (mentions->count > MOST_NAMED)
        bytes_printf(&mentions->names, " and %zu more", mentions->count - MOST_NAMED);
    bytes_put_char(&mentions->names, '\0');
    return mentions->names.at;
}

void mentions_warn(struct mentions *mentions, const char *before, const char *noun,
                   const char *after)
{
    if (mentions->count)
        warn("%s %zu %s%s %s: %s%s%s", before, mentions->count, noun, PLURAL(mentions->count),
             after, mentions_text(mentions), mentions->advice ? "; " : "",
             mentions->advice ? mentions->advice : "");
    array_free(&mentions->names);
}
