/* Regression by the generalised relaxational iterative algorithm of GMDH. */
#ifndef ADIT_GMDH_FIT_H
#define ADIT_GMDH_FIT_H

#include "formats/record/reader.h"
#include "lib/gmdh/settings.h"

/* Reads all of the input, which was opened from `files`, and gives the model's records. */
struct reader *gmdh_fit(struct reader *input, const string_array *files,
                        const struct fit_settings *settings);

#endif
