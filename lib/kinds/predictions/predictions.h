/* Any records to which a model has added the column `predicted`. */
#ifndef ADIT_KINDS_PREDICTIONS_PREDICTIONS_H
#define ADIT_KINDS_PREDICTIONS_PREDICTIONS_H

#include "formats/record/flow.h"
#include "lib/kinds/kind.h"

/* That column, or NO_COLUMN. One of that name in a text table does not count. */
size_t prediction_column(const struct head *head);

/* Adds the side table by which predictions say what they are predictions of. */
void prediction_note_target(struct head *head, const char *target);

/* That column's name, which the head owns; or NULL if it has no such note. */
const char *prediction_target(const struct head *head);

/* For a terminal: the first column, the true values and the predictions, and then the rest. */
bool predictions_come_late(const struct head *head);
text_function predictions_put_view;

/* Which columns to draw against each other. Zeros leave the choice to the records. */
struct prediction_options {
    const char *truth;
    const char *predicted;
    enum { PLOT_AS_AUTO, PLOT_AS_CLASSES, PLOT_AS_NUMBERS } as;
};

/* Follows that enum, and ends in NULL. */
extern const char *const plot_as_names[];

/* Finds the two columns. The head and the options must outlive the result. */
struct prediction_plot *prediction_plot_create(const struct head *head,
                                               const struct prediction_options *options);

/* The scores take in every record, though not all are drawn. */
flow_function prediction_plot_add;

/* As a plot_function. */
bool prediction_plot_draw(const struct prediction_plot *self, struct svg *svg,
                          const struct plot_data *data, size_t most);

/* It may be NULL. */
void prediction_plot_free(struct prediction_plot *self);

#endif
