#include "lib/kinds/classes/summary.h"

static void put_errors(byte_array *out, const char *what, double errors, double rows)
{
    if (isnan(errors))
        return;
    bytes_printf(out, "%s errors: %.*f", what, errors != floor(errors), errors);
    if (rows > 0)
        bytes_printf(out, " of %.0f (%.1f%%)", rows, 100 * errors / rows);
    bytes_put_char(out, '\n');
}

void class_summary_put(byte_array *out, const struct head *head)
{
    double rows = summary_number(head, "train_rows");
    double folds = summary_number(head, "folds");
    double auc = summary_number(head, "cv_auc");

    put_errors(out, "Training", summary_number(head, "train_errors"), rows);
    put_errors(out, "Estimated", summary_number(head, "estimated_errors"), rows);
    if (folds > 0)
        bytes_printf(out, "%.0f-fold ", folds);
    put_errors(out, "cross-validation", summary_number(head, "cv_errors"), rows);
    if (!isnan(auc))
        bytes_printf(out, "Cross-validation AUC: %.3f, log loss: %.3f\n", auc,
                     summary_number(head, "cv_log_loss"));
    put_errors(out, "Test", summary_number(head, "test_errors"), summary_number(head, "test_rows"));
}
