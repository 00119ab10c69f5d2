/* A model can be shown only when all of it is known, so its records are held until the end. */
#ifndef ADIT_PRINT_HOLDER_H
#define ADIT_PRINT_HOLDER_H

#include "formats/print/print.h"

struct holder {
    struct writer base;
    const struct head *head;
    struct print_options options;
    size_t most;             /* lines to show */
    struct writer *fallback; /* for records that are no whole model; may be NULL */
    struct table *held;
};

/* `settings` lacks `held`, and its base has only `sink` and `finish`. Takes over the fallback. */
struct writer *holder_open(struct holder settings);

/* Finishes through the fallback. With none it is false, and the latest failure stands. */
bool holder_fall_back(struct holder *holder, const struct tail *tail);

#endif
