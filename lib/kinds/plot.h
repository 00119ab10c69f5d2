/* Draws what the kind of records calls for. */
#ifndef ADIT_KINDS_PLOT_H
#define ADIT_KINDS_PLOT_H

#include "lib/kinds/predictions/predictions.h"

enum { MAX_PLOT_COUNT = 1000 };

enum plot_format { PLOT_SVG, PLOT_HTML };

/* Follows the enum, and ends in NULL. */
extern const char *const plot_format_names[];

/* Zeros leave the choice to the records. */
struct plot_options {
    enum plot_format format;
    size_t count; /* of things to draw one by one */
    const char *title;
    struct prediction_options predictions;
};

/* Reads all of the input, and appends the whole file. */
bool plot(struct reader *input, const struct plot_options *options, byte_array *out);

#endif
