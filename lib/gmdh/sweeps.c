#include "lib/gmdh/sweeps.h"

#include "kernels/offspring.h"
#include "lib/base/simd.h"
#include "lib/gmdh/pooled.h"

/* The share of a new term's square that the others must leave, or their weights would cancel. */
#define LEAST_NEW 1e-6

struct sweeps sweeps_start(const struct equations *equations, size_t most)
{
    size_t target = equations->count;
    struct sweeps sweeps = {equations, .most = most};

    ALLOCATE(sweeps.weights, most);
    ALLOCATE(sweeps.inverse, most * most);
    ALLOCATE(sweeps.squares, target + 1);
    ALLOCATE(sweeps.products, target + 1);
    for (size_t j = 0; j <= target; j++) {
        sweeps.products[j] = pooled_product(equations, target, j);
        sweeps.squares[j] = j < target ? pooled_square(equations, j) : sweeps.products[j];
    }
    return sweeps;
}

void sweeps_free(struct sweeps *sweeps)
{
    for (size_t i = 0; i < sweeps->terms.count; i++)
        free(sweeps->weights[i]);
    free(sweeps->weights);
    free(sweeps->inverse);
    free(sweeps->squares);
    free(sweeps->products);
    array_free(&sweeps->terms);
}

static double *inverse_row(const struct sweeps *sweeps, size_t place)
{
    return sweeps->inverse + place * sweeps->most;
}

double sweeps_error(const struct sweeps *sweeps)
{
    return sweeps->squares[sweeps->equations->count];
}

double sweeps_error_after(const struct sweeps *sweeps, size_t place, uint32_t term)
{
    const double *weights = place == NO_PLACE ? NULL : sweeps->weights[place];
    double unique = weights ? 1 / inverse_row(sweeps, place)[place] : 0;
    double weight = weights ? weights[sweeps->equations->count] : 0;
    double error = sweeps_error(sweeps) + weight * weight * unique;

    if (term == NO_TERM)
        return error;
    double overlap = weights ? weights[term] : 0;
    double square = sweeps->squares[term] + overlap * overlap * unique;
    double product = sweeps->products[term] + overlap * weight * unique;
    return square > LEAST_NEW ? error - product * product / square : INFINITY;
}

static void add_multiple(double *sum, double times, const double *vector, size_t count)
{
    SIMD_PICK(vectors_add)(sum, &vector, &times, 1, count);
}

bool sweeps_add(struct sweeps *sweeps, uint32_t term)
{
    size_t width = sweeps->equations->count + 1;
    size_t count = sweeps->terms.count;
    double square = sweeps->squares[term];

    if (!(square > LEAST_PIVOT))
        return false;
    double *row = memory_resize(NULL, width, sizeof *row);
    double *last = inverse_row(sweeps, count);
    for (size_t j = 0; j < width; j++)
        row[j] = pooled_product(sweeps->equations, term, j);
    for (size_t i = 0; i < count; i++)
        last[i] = -row[sweeps->terms.at[i]];
    SIMD_PICK(vectors_add)(row, (const double *const *)sweeps->weights, last, count, width);
    double along = row[width - 1];
    for (size_t j = 0; j < width; j++) {
        sweeps->squares[j] -= row[j] * row[j] / square;
        row[j] /= square;
        sweeps->products[j] -= along * row[j];
    }
    for (size_t i = 0; i < count; i++)
        last[i] = -sweeps->weights[i][term] / square;
    last[count] = 1 / square;
    for (size_t i = 0; i < count; i++) {
        double overlap = sweeps->weights[i][term];
        add_multiple(sweeps->weights[i], -overlap, row, width);
        add_multiple(inverse_row(sweeps, i), -overlap, last, count);
        inverse_row(sweeps, i)[count] = last[i];
    }
    sweeps->weights[count] = row;
    array_push(&sweeps->terms, term);
    return true;
}

void sweeps_drop(struct sweeps *sweeps, size_t place)
{
    size_t width = sweeps->equations->count + 1;
    size_t last = --sweeps->terms.count;
    double *row = sweeps->weights[place];
    double *gone = inverse_row(sweeps, place);
    double unique = 1 / gone[place];

    for (size_t j = 0; j < width; j++) {
        sweeps->squares[j] += row[j] * row[j] * unique;
        sweeps->products[j] += row[j] * row[width - 1] * unique;
    }
    for (size_t i = 0; i <= last; i++) {
        if (i == place)
            continue;
        add_multiple(sweeps->weights[i], -gone[i] * unique, row, width);
        add_multiple(inverse_row(sweeps, i), -gone[i] * unique, gone, last + 1);
    }
    free(row);
    sweeps->weights[place] = sweeps->weights[last];
    sweeps->terms.at[place] = sweeps->terms.at[last];
    memmove(gone, inverse_row(sweeps, last), (last + 1) * sizeof *gone);
    for (size_t i = 0; i < last; i++)
        inverse_row(sweeps, i)[place] = inverse_row(sweeps, i)[last];
}
