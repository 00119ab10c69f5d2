/* Applies a regression to records, whose columns are matched by name. */
#ifndef ADIT_FORMULA_PREDICT_H
#define ADIT_FORMULA_PREDICT_H

#include "formats/record/writer.h"
#include "lib/kinds/formula/formula.h"

/* The formula must outlive it. */
struct formula_predictor *formula_predictor_create(const struct formula *formula);

/* Adds a COLUMN=TYPE for each column that it reads, as text_options has them. */
void formula_predictor_list_types(const struct formula_predictor *predictor, string_array *types);

/* Finds those columns in `head`, a copy of the input's, and adds the column `predicted`. */
bool formula_predictor_match(struct formula_predictor *predictor, struct head *head);

/* Moves all of the input to the output, with that column. */
bool formula_predictor_run(struct formula_predictor *predictor, struct reader *input,
                           struct writer *output);
void formula_predictor_free(struct formula_predictor *predictor);

#endif
