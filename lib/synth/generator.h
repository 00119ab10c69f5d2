/* What the kinds of made-up data share: a reader, two distributions, and numbered names. */
#ifndef ADIT_SYNTH_GENERATOR_H
#define ADIT_SYNTH_GENERATOR_H

#include "lib/base/random.h"
#include "lib/synth/synth.h"

struct generator;

/* Adds the records from `first` to `end` - 1 to the batch's columns. */
typedef void generator_make(const struct generator *generator, size_t first, size_t end,
                            struct batch *batch);

/* A reader that can make any of its records at any time, and so makes them on all threads. */
struct generator {
    struct reader base; /* its `close` may be left NULL */
    struct synth_options options;
    size_t count;
    size_t batch_size;
    generator_make *make;
};

/* Allocates a zeroed struct of `size` bytes, whose first member is this generator. */
void *generator_create(size_t size, struct generator generator);

/* The same for a table of the options' rows, whose schema has x1, x2 and so on, and awaits a
 * target. */
void *generator_create_table(size_t size, const struct synth_options *options, generator_make *make,
                             void (*close)(struct reader *reader));

/* Rank r, from 1 to `count`, is drawn in proportion to about r^-skew. */
struct zipf {
    size_t count;
    double power; /* 1 - skew */
    double total; /* the integral of x^-skew from 1 to count + 1 */
};

struct zipf zipf_create(size_t count, double skew);

/* Gives the rank less one. */
size_t zipf_draw(const struct zipf *zipf, struct random *random);

/* One more than a log-normal number, rounded at random so that the mean is kept; `most` at most. */
size_t draw_length(double mean, size_t most, struct random *random);

/* The table `name`, of the labels PREFIX1, PREFIX2 and so on. */
struct table *numbered_labels(const char *name, const char *prefix, size_t count);

/* A data column whose declared values are PREFIX and a number, from `first` on. */
void add_numbered_nominal(struct schema *schema, const char *name, const char *prefix, size_t first,
                          size_t count);

#endif
