/* A model can be shown only when all of it is known, so its records are held until the end. */
#ifndef ADIT_WRITE_BUFFERED_H
#define ADIT_WRITE_BUFFERED_H

#include "formats/write/write.h"

struct model_buffer {
    struct writer base;
    const struct head *head;
    struct print_options options;
    size_t most;             /* lines to show */
    struct writer *fallback; /* for records that are no whole model; may be NULL */
    struct table *held;
};

/* `settings` lacks `held`, and its base has only `sink` and `finish`. Takes over the fallback. */
struct writer *model_buffer_open(struct model_buffer settings);

/* Finishes through the fallback. With none it is false, and the latest failure stands. */
bool model_buffer_fall_back(struct model_buffer *buffer, const struct tail *tail);

#endif
