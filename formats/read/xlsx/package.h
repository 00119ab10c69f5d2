/* The XML parts of an Office file: a zip, read by its directory and so in any order. */
#ifndef ADIT_READ_XLSX_PACKAGE_H
#define ADIT_READ_XLSX_PACKAGE_H

#include "lib/base/file.h"
#include "lib/base/text.h"

/* How many times its packed size anything may grow, once it is large. */
enum { MAX_EXPANSION = 200 };

/* Names come without their prefixes. `end` and `text` may be NULL. False stops the reading. */
struct xml_handlers {
    bool (*start)(void *context, const char *name, const char **attributes);
    bool (*end)(void *context, const char *name);
    bool (*text)(void *context, struct text text);
    bool unbounded; /* the part holds data, and has no fixed limit on its size */
};

/* Fails if the zip is cut short. */
bool package_has(const struct spool *zip, const char *part, bool *found);

/* Reads the part to its end, and checks its CRC. */
bool package_parse(const struct spool *zip, const char *part, const struct xml_handlers *handlers,
                   void *context);

/* The attribute's value, or an empty text. It is followed by a NUL. */
struct text xml_attribute(const char **attributes, const char *name);

static inline bool xml_is(const char *name, const char *wanted)
{
    return strcmp(name, wanted) == 0;
}

#endif
