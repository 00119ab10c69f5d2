/* The relaxational step, a*f + b*x. A term may come again, which alone corrects its weight. */
#include "lib/base/simd.h"
#include "lib/gmdh/screen.h"
#include "lib/gmdh/step.h"

static double count_cells(double width, double most_terms)
{
    (void)most_terms;
    return 2 * width;
}

static struct paired lay_out(const struct step_basis *basis, const struct working_model *model)
{
    return (struct paired){model->cells, model->cells + basis->products.width};
}

static void blend_in(const struct step_basis *basis, struct working_model *child, struct relaxed f,
                     size_t j, struct blend blend)
{
    const struct term_products *x = &basis->products;
    const struct part_equations *parts = basis->equations->parts;
    double a = blend.model;
    double b = blend.term;

    child->relaxed = (struct relaxed){
        .terms = lay_out(basis, child),
        .blend = blend,
        .parent = f.terms,
        .last = {parts[TRAINING].rows[j], parts[VALIDATION].rows[j]},
        .square_a = a * (a * f.square_a + 2 * b * f.terms.a[j]) + b * b * x->squares.a[j],
        .square_b = a * (a * f.square_b + 2 * b * f.terms.b[j]) + b * b * x->squares.b[j],
        .target_b = a * f.target_b + b * x->target.b[j]};
}

static void score(const struct step_basis *basis, const struct working_model *model, double *errors)
{
    SIMD_PICK(relaxed_score)(errors, &model->relaxed, &basis->products);
}

/* The search scores it, and so completes the last of its steps. */
static double start(const struct step_basis *basis, struct working_model *model,
                    struct model_change change, double *scratch)
{
    struct relaxed *f = &model->relaxed;
    struct paired zeros = lay_out(basis, model);
    struct cholesky factor;

    *f = (struct relaxed){.terms = zeros, .parent = zeros, .last = zeros};
    screen_factor_forced(&factor, basis->equations, basis->forced);
    memcpy(change.weights, basis->products.target.a, basis->forced * sizeof(double));
    cholesky_solve(&factor, change.weights);
    cholesky_free(&factor);
    for (size_t j = 0; j < basis->forced; j++) {
        score(basis, model, scratch);
        blend_in(basis, model, *f, j, (struct blend){1, change.weights[j]});
    }
    return basis->products.total - 2 * f->target_b + f->square_b;
}

static void grow(const struct step_basis *basis, struct working_model *child,
                 const struct working_model *parent, struct model_change change, double *scratch)
{
    const struct term_products *x = &basis->products;
    const struct relaxed *f = &parent->relaxed;
    size_t j = *change.terms;
    double along = f->terms.a[j] * relaxed_inverse(f);
    double b = (x->target.a[j] - f->terms.a[j]) / (x->squares.a[j] - f->terms.a[j] * along);

    (void)scratch;
    *change.parent_weight = 1 - b * along;
    *change.weights = b;
    blend_in(basis, child, *f, j, (struct blend){*change.parent_weight, b});
}

const struct step_methods relax_methods = {count_cells, start, grow, score};
