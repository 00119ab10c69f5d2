/* Draws what the kind of records calls for. */
#ifndef ADIT_PLOT_PLOT_H
#define ADIT_PLOT_PLOT_H

#include "formats/record/reader.h"

enum { MAX_PLOT_COUNT = 1000 };

enum plot_format { PLOT_SVG, PLOT_HTML };
enum plot_as { PLOT_AS_AUTO, PLOT_AS_CLASSES, PLOT_AS_NUMBERS };

/* Each follows its enum, and ends in NULL. */
extern const char *const plot_format_names[];
extern const char *const plot_as_names[];

/* Zeros leave the choice to the records. */
struct plot_options {
    enum plot_format format;
    size_t count; /* of things to draw one by one */
    const char *title;
    const char *truth;
    const char *predicted;
    enum plot_as as;
};

static inline bool plot_names_predictions(const struct plot_options *options)
{
    return options->truth || options->predicted || options->as;
}

/* Reads all of the input, and appends the whole file. */
bool plot(struct reader *input, const struct plot_options *options, byte_array *out);

#endif
