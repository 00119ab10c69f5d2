/* The choice of the final terms, on the training and validation rows pooled. */
#include "lib/base/simd.h"
#include "lib/base/sort.h"
#include "lib/gmdh/pooled.h"
#include "lib/gmdh/solution.h"
#include "lib/gmdh/span.h"

#define LEAST_GAIN 1e-6
#define LEAST_NEW 1e-9 /* the share of an added term's square that the others must leave */

enum { LONG_MODEL = 64 };

struct selection {
    struct equations *equations;
    index_array *terms;
    size_t forced;
    size_t most;       /* terms */
    double rows;       /* n */
    double candidates; /* m */
    double total;      /* the target's square */
};

static bool is_candidate(const struct equations *equations, size_t term)
{
    return term_is_usable(equations, term) || equations->validation_only[term];
}

/* n ln RSS + k ln n + 2 ln C(m, k), in which k stops growing at m/2. */
static double criterion(const struct selection *selection, double error, size_t terms)
{
    double m = selection->candidates;
    double k = fmin((double)(terms - MIN(terms, selection->forced)), floor(m / 2));
    int sign;

    return selection->rows * log(fmax(error, ERROR_FLOOR * selection->total)) +
           (double)terms * log(selection->rows) +
           2 * (lgamma_r(m + 1, &sign) - lgamma_r(k + 1, &sign) - lgamma_r(m - k + 1, &sign));
}

/* A least-squares fit from which terms are taken. */
struct elimination {
    size_t count;
    double *inverse; /* of its matrix */
    double *weights;
    double error;
    size_t *ranks; /* how many terms were left after each one went; SIZE_MAX while it stays */
};

static void elimination_init(struct elimination *fit, const struct selection *selection)
{
    struct equations *equations = selection->equations;
    const index_array *terms = selection->terms;
    struct cholesky factor;

    pooled_factor(&factor, equations, terms);
    pooled_drop_spanned(&factor, equations, selection->terms);
    *fit = (struct elimination){.count = terms->count, .error = selection->total};
    fit->inverse = cholesky_invert(&factor);
    fit->weights = pooled_solve(&factor, equations, terms);
    ALLOCATE(fit->ranks, fit->count);
    for (size_t i = 0; i < fit->count; i++) {
        fit->ranks[i] = SIZE_MAX;
        fit->error -= fit->weights[i] * pooled_product(equations, equations->count, terms->at[i]);
    }
    cholesky_free(&factor);
}

static double loss(const struct elimination *fit, size_t i)
{
    return fit->weights[i] * fit->weights[i] / fit->inverse[i * fit->count + i];
}

/* Takes out the term that is missed least, from `first` on. */
static void eliminate(struct elimination *fit, size_t first, size_t left)
{
    size_t least = SIZE_MAX;

    for (size_t i = first; i < fit->count; i++)
        if (fit->ranks[i] == SIZE_MAX && (least == SIZE_MAX || loss(fit, i) <= loss(fit, least)))
            least = i;
    const double *row = fit->inverse + least * fit->count;
    fit->error += loss(fit, least);
    fit->ranks[least] = left;
    for (size_t i = 0; i < fit->count; i++) {
        if (fit->ranks[i] != SIZE_MAX)
            continue;
        double share = -row[i] / row[least];
        fit->weights[i] += share * fit->weights[least];
        SIMD_PICK(vectors_add)(fit->inverse + i * fit->count, &row, &share, 1, fit->count);
    }
}

/* Drops terms all the way, and returns to the best point on it. Gives the criterion there. */
static double prune(const struct selection *selection)
{
    index_array *terms = selection->terms;
    struct elimination fit;
    double lowest = INFINITY;
    size_t forced = 0;

    elimination_init(&fit, selection);
    while (forced < terms->count && terms->at[forced] < selection->forced)
        forced++;
    size_t best = forced;
    for (size_t left = fit.count;; eliminate(&fit, forced, --left)) {
        double value = criterion(selection, fit.error, left);
        if (left <= selection->most && value <= lowest) {
            lowest = value;
            best = left;
        }
        if (left == forced)
            break;
    }
    terms->count = 0;
    for (size_t i = 0; i < fit.count; i++)
        if (i < forced || fit.ranks[i] < best)
            terms->at[terms->count++] = terms->at[i];
    free(fit.inverse);
    free(fit.weights);
    free(fit.ranks);
    return lowest;
}

/* Adds the term that gains most, if that lowers the criterion. */
static bool add_best(const struct selection *selection, const struct span *span)
{
    const struct equations *equations = selection->equations;
    index_array *terms = selection->terms;
    uint32_t best = 0;
    double most = 0;

    for (uint32_t j = 0; j < equations->count; j++) {
        if (!is_candidate(equations, j) ||
            span->all.squares[j] <= LEAST_NEW * pooled_square(equations, j))
            continue;
        double gain = span->all.residuals[j] * span->all.residuals[j] / span->all.squares[j];
        if (gain > most) {
            most = gain;
            best = j;
        }
    }
    if (most == 0 || terms->count >= selection->most ||
        criterion(selection, span->error - most, terms->count + 1) >
            criterion(selection, span->error, terms->count) - LEAST_GAIN)
        return false;
    array_push(terms, best);
    return true;
}

/* Pruning takes the cube of the terms, so a long model gains several at a time. */
static bool extend(const struct selection *selection, struct span *span)
{
    index_array *terms = selection->terms;
    size_t had = terms->count;

    span_start(span, terms, selection->total);
    while (add_best(selection, span) && had >= LONG_MODEL && terms->count < had + had / 4) {
        equations_require(selection->equations, terms->at, terms->count);
        span_add(span, terms->at[terms->count - 1]);
    }
    indices_sort(terms->at, terms->count);
    return terms->count > had;
}

void final_terms_choose(index_array *terms, struct equations *equations, size_t forced, size_t most)
{
    size_t rows = equations->rows;
    struct selection selection = {
        equations, terms, forced, .rows = (double)rows,
        .total = fmax(pooled_product(equations, equations->count, equations->count), 1e-200)};
    struct span span = {.equations = equations};

    /* The criterion trusts any exact fit, so two rows must stand behind each term. */
    selection.most = rows >= 12 ? rows / 2 - 2 : MIN((rows - 1) / 2, 4);
    selection.most = MAX(forced, MIN(selection.most, most));
    for (size_t term = forced; term < equations->count; term++)
        selection.candidates += is_candidate(equations, term);
    for (double before = INFINITY;;) {
        double now = prune(&selection);
        if (!(now < before) || !extend(&selection, &span))
            break;
        before = now;
    }
    span_free(&span);
}
