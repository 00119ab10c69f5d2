#include "lib/kinds/classes/validation.h"

#include "lib/plot/phrase.h"

/* Nothing if the errors were not counted. */
static const char *phrase_errors(string_array *pool, const char *name, double errors, double cases,
                                 double auc)
{
    if (!(errors >= 0 && cases > 0))
        return "";
    return phrase(pool, " %s: %s error%s in %s cases (%.1f%%)%s.", name,
                  phrase_number(pool, errors, 4), PLURAL(errors), phrase_number(pool, cases, 4),
                  100 * errors / cases,
                  isnan(auc) ? "" : phrase(pool, ", and an AUC of %.3f, where 0.5 is chance", auc));
}

const char *phrase_validation(string_array *pool, const struct head *model)
{
    const char *folds = phrase(pool, "%.0f-fold cross-validation", summary_number(model, "folds"));
    const char *figures =
        phrase(pool, "%s%s",
               phrase_errors(pool, folds, summary_number(model, "cv_errors"),
                             summary_number(model, "train_rows"), summary_number(model, "cv_auc")),
               phrase_errors(pool, "Test data", summary_number(model, "test_errors"),
                             summary_number(model, "test_rows"), NAN));

    return *figures ? figures + 1
                    : "It has not been tried on new cases; train with --folds 10 to learn how far "
                      "to trust it.";
}
