/* The schema that Arrow's writers keep in a Parquet file, for the types that Parquet lacks. */
#ifndef ADIT_READ_ARROW_SCHEMA_H
#define ADIT_READ_ARROW_SCHEMA_H

#include "lib/base/text.h"

struct arrow_field {
    bool duration;
    unsigned decimals;     /* of a second, in a duration's unit */
    struct text extension; /* the name of a type of some program's own, or nothing */
    struct text settings;  /* of that type */
};

/* The texts point into the message. A field that is absent or damaged is a plain one. */
struct arrow_field arrow_schema_field(struct text message, size_t index);

#endif
