/*
 * The exact step: every weight is fitted anew. Behind its four vectors a model holds its weights,
 * and then the rows of W, the inverse Cholesky factor of its terms' training matrix.
 */
#include "lib/base/simd.h"
#include "lib/gmdh/step.h"

enum { VECTORS = 4, ROWS_AT_ONCE = 64 };

static double count_cells(double width, double most_terms)
{
    return VECTORS * width + most_terms + most_terms * (most_terms + 1) / 2;
}

static void lay_out(const struct step_basis *basis, struct working_model *model)
{
    double *cells = model->cells;
    size_t width = basis->products.width;

    model->refitted.squares = (struct paired){cells, cells + width};
    model->refitted.residuals = (struct paired){cells + 2 * width, cells + 3 * width};
}

static double *weights_of(const struct step_basis *basis, const struct working_model *model)
{
    return model->cells + VECTORS * basis->products.width;
}

static double *inverse_row(const struct step_basis *basis, const struct working_model *model,
                           size_t row)
{
    return weights_of(basis, model) + basis->most_terms + row * (row + 1) / 2;
}

/* Minus the weights of the model's terms in the fit to a column, from its products with all. */
static void cancel(const struct step_basis *basis, const struct working_model *model,
                   const uint32_t *terms, const double *products, double *weights)
{
    memset(weights, 0, model->size * sizeof *weights);
    for (size_t i = 0; i < model->size; i++) {
        const double *row = inverse_row(basis, model, i);
        double along = 0;
        for (size_t k = 0; k <= i; k++)
            along += row[k] * products[terms[k]];
        for (size_t k = 0; k <= i; k++)
            weights[k] -= along * row[k];
    }
}

static void add_rows(const struct step_basis *basis, enum part part, const uint32_t *terms,
                     const double *weights, size_t count, double *sum)
{
    const double *rows[ROWS_AT_ONCE];

    for (size_t first = 0; first < count; first += ROWS_AT_ONCE) {
        size_t some = MIN(ROWS_AT_ONCE, count - first);
        for (size_t i = 0; i < some; i++)
            rows[i] = basis->equations->parts[part].rows[terms[first + i]];
        SIMD_PICK(vectors_add)(sum, rows, weights + first, some, basis->products.width);
    }
}

static void grow(const struct step_basis *basis, struct working_model *child,
                 const struct working_model *parent, struct model_change change, double *scratch)
{
    const struct refitted *f = &parent->refitted;
    size_t width = basis->products.width;
    size_t size = parent->size;
    size_t j = change.terms[size];
    double scale = 1 / sqrt(f->squares.a[j]);
    double *row = inverse_row(basis, child, size);
    double *spare = scratch + 2 * width;
    struct direction w = {{scratch, scratch + width},
                          .theta = f->residuals.a[j] * scale,
                          .rho = f->residuals.b[j] * scale};

    memmove(weights_of(basis, child), weights_of(basis, parent), size * sizeof(double));
    memmove(inverse_row(basis, child, 0), inverse_row(basis, parent, 0),
            size * (size + 1) / 2 * sizeof(double));
    cancel(basis, parent, change.terms, basis->equations->parts[TRAINING].rows[j], row);
    row[size] = 1;
    weights_of(basis, child)[size] = 0;
    for (size_t i = 0; i <= size; i++) {
        row[i] *= scale;
        change.weights[i] = weights_of(basis, child)[i] += w.theta * row[i];
    }

    memset(scratch, 0, 2 * width * sizeof *scratch);
    add_rows(basis, TRAINING, change.terms, row, size + 1, w.terms.a);
    add_rows(basis, VALIDATION, change.terms, row, size + 1, w.terms.b);
    for (size_t i = 0; i <= size; i++)
        w.kappa += row[i] * w.terms.b[change.terms[i]];
    cancel(basis, parent, change.terms, w.terms.b, spare);
    add_rows(basis, TRAINING, change.terms, spare, size, w.terms.b);

    lay_out(basis, child);
    SIMD_PICK(refitted_grow)(&child->refitted, f, &w, width);
    child->refitted.squares.a[j] = 0;
    child->size = size + 1;
}

static double start(const struct step_basis *basis, struct working_model *model,
                    struct model_change change, double *scratch)
{
    const struct term_products *x = &basis->products;
    struct refitted *f = &model->refitted;

    lay_out(basis, model);
    memcpy(f->squares.a, x->squares.a, x->width * sizeof(double));
    memcpy(f->squares.b, x->squares.b, x->width * sizeof(double));
    memcpy(f->residuals.a, x->target.a, x->width * sizeof(double));
    memcpy(f->residuals.b, x->target.b, x->width * sizeof(double));
    f->error = x->total;
    for (model->size = 0; model->size < basis->forced;)
        grow(basis, model, model, change, scratch);
    return f->error;
}

static void score(const struct step_basis *basis, const struct working_model *model, double *errors)
{
    SIMD_PICK(refitted_score)(errors, &model->refitted, basis->products.width);
}

const struct step_methods refit_methods = {count_cells, start, grow, score};
