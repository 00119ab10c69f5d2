#include "lib/tree/folds.h"

#include "lib/base/sort.h"
#include "lib/eval/forecasts.h"

/* A row of the mean weight is scored so many times. */
enum { WEIGHT_STEPS = 8 };

uint32_t *deal_by_class(const struct training_set *set, const index_array *rows, size_t parts,
                        struct random *random)
{
    const uint32_t *labels = set->target.codes.at;
    uint32_t *taken = memory_zeroed(set->rows, sizeof *taken); /* each original's part, from 1 */
    uint32_t *dealt = memory_zeroed(rows->count, sizeof *dealt);
    uint64_t *order = memory_zeroed(rows->count, sizeof *order);

    random_order(random, dealt, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        order[i] = (uint64_t)labels[rows->at[dealt[i]]] << 32 | dealt[i];
    words_sort_by_key(order, rows->count);
    for (size_t i = 0, turn = 0; i < rows->count; i++) {
        uint32_t row = rows->at[(uint32_t)order[i]];
        uint32_t *part = &taken[set->originals ? set->originals[row] : row];
        if (!*part)
            *part = (uint32_t)(turn++ % parts) + 1;
        dealt[(uint32_t)order[i]] = *part - 1;
    }
    free(taken);
    free(order);
    return dealt;
}

/* Repeats each row in proportion to its weight. `due` carries the fractions from row to row. */
static void add_forecasts(struct forecasts *forecasts, const struct training_set *set,
                          const struct fold *fold)
{
    real_array due = {0}; /* for each class */

    array_pad(&due, forecasts->classes);
    for (size_t i = 0; i < fold->held.count; i++) {
        uint32_t row = fold->held.at[i];
        uint32_t class = set->target.codes.at[row];
        due.at[class] += set->weights.count ? WEIGHT_STEPS * set->weights.at[row] : 1;
        long copies = lround(due.at[class]);
        due.at[class] -= (double)copies;
        while (copies-- > 0)
            forecasts_add(forecasts, fold->probabilities + i * forecasts->classes, class);
    }
    array_free(&due);
}

static bool run_folds(struct validation *validation, const struct training_set *set,
                      fold_function *run, void *context, struct forecasts *forecasts)
{
    struct random random = random_start(validation->seed, 1);
    struct fold fold = {0};
    bool ok = true;

    for (uint32_t row = 0; row < set->rows; row++)
        array_push(&fold.learned, row);
    uint32_t *parts = deal_by_class(set, &fold.learned, validation->folds, &random);
    for (size_t part = 0; ok && part < validation->folds; part++) {
        fold.learned.count = fold.held.count = 0;
        for (uint32_t row = 0; row < set->rows; row++)
            array_push(parts[row] == part ? &fold.held : &fold.learned, row);
        ALLOCATE(fold.probabilities, fold.held.count * forecasts->classes);
        ok = run(context, &fold);
        add_forecasts(forecasts, set, &fold);
        free(fold.probabilities);
        validation->errors += (double)fold.errors;
    }
    array_free(&fold.learned);
    array_free(&fold.held);
    free(parts);
    return ok;
}

bool cross_validate(struct validation *validation, const struct training_set *set,
                    fold_function *run, void *context)
{
    struct forecasts forecasts = {.classes = set->target.size};
    double copies = set->weights.count ? WEIGHT_STEPS : 1;

    validation->errors = 0;
    bool ok = memory_check_fits(copies * (double)set->rows * set->target.size * sizeof(double),
                                "the probabilities of the folds") &&
              run_folds(validation, set, run, context, &forecasts);
    if (ok) {
        validation->auc = forecasts_auc(&forecasts);
        validation->log_loss = forecasts_log_loss(&forecasts);
    }
    forecasts_free(&forecasts);
    return ok;
}
