/* Predicted against actual values. The scores take in every record, though not all are drawn. */
#ifndef ADIT_KINDS_PREDICTIONS_PREDICTIONS_H
#define ADIT_KINDS_PREDICTIONS_PREDICTIONS_H

#include "formats/record/selector.h"
#include "lib/eval/contingency.h"
#include "lib/eval/residuals.h"
#include "lib/plot/picture.h"
#include "lib/plot/plot.h"

struct predictions {
    const char *truth_name, *predicted_name;
    struct selector truth, predicted;
    bool numbers;
    struct residuals residuals;
    struct contingency classes;
    byte_array truth_digits, predicted_digits;
};

/* Whether the options ask for this picture, or adit-predict wrote the records. */
bool predictions_wanted(const struct head *head, const struct plot_options *options);

/* Finds the two columns. The head and the options must outlive the result. */
bool predictions_init(struct predictions *self, const struct head *head,
                      const struct plot_options *options);

flow_function predictions_add;

/* As a picture_function. */
bool predictions_draw(const struct predictions *self, struct svg *svg, const struct digest *digest,
                      size_t most);
void predictions_free(struct predictions *self);

#endif
