/* The loops of factor.h. FORM(name) names them for the includer. */
#include <math.h>

#include "kernels/factor.h"
#include "lib/base/simd.h"

enum { FEW_MEMBERS = 2, USUAL_MEMBERS = 5 };

ALWAYS_INLINE double filled(const struct factor *factor, double cell)
{
    double x = isnan(cell) ? factor->fill : cell;

    x = x < factor->low ? factor->low : x;
    return x > factor->high ? factor->high : x;
}

ALWAYS_INLINE double positive_part(double x)
{
    return x > 0 ? x : 0;
}

ALWAYS_INLINE double shaped(const struct factor *factor, enum shape shape, double cell)
{
    double x = filled(factor, cell);

    switch (shape) {
    case SHAPE_LOG:
        return log(x > 0 ? x : factor->knot);
    case SHAPE_BEND_UP:
        return positive_part(x - factor->knot);
    case SHAPE_BEND_DOWN:
        return positive_part(factor->knot - x);
    case SHAPE_ABOVE:
        return x > factor->knot;
    case SHAPE_AT_MOST:
        return x <= factor->knot;
    case SHAPE_MISSING:
        return isnan(cell) != 0;
    default:
        return x;
    }
}

ALWAYS_INLINE void multiply_shaped(double *restrict products, struct factor factor,
                                   enum shape shape, const double *cells, size_t count)
{
    for (size_t row = 0; row < count; row++)
        products[row] *= (shaped(&factor, shape, cells[row]) - factor.centre) * factor.unit;
}

/* It takes `width` members in one loop over the rows. NaN, which equals nothing, pads them. */
ALWAYS_INLINE void multiply_group(double *restrict products, struct factor factor, size_t width,
                                  const double *cells, size_t count)
{
    double least_seen = isnan(factor.unseen) ? -INFINITY : 0;
    double members[USUAL_MEMBERS];

    for (size_t i = 0; i < width; i++)
        members[i] = i < factor.member_count ? factor.members[i] : NAN;
    for (size_t row = 0; row < count; row++) {
        double x = isnan(cells[row]) ? factor.fill : cells[row];
        double value = x < least_seen ? factor.unseen : 0;
        value = isnan(x) ? x : value;
        for (size_t i = 0; i < width; i++)
            value = x == members[i] ? 1 : value;
        products[row] *= (value - factor.centre) * factor.unit;
    }
}

/* The members beyond the usual few count as the first. */
ALWAYS_INLINE void multiply_large_group(double *products, struct factor factor, const double *cells,
                                        size_t count)
{
    double merged[FACTOR_ROWS];

    for (size_t row = 0; row < count; row++)
        merged[row] = isnan(cells[row]) ? factor.fill : cells[row];
    for (size_t i = USUAL_MEMBERS; i < factor.member_count; i++) {
        double member = factor.members[i], first = factor.members[0];
        for (size_t row = 0; row < count; row++)
            merged[row] = merged[row] == member ? first : merged[row];
    }
    multiply_group(products, factor, USUAL_MEMBERS, merged, count);
}

void FORM(factor_multiply)(double *products, const struct factor *factor, const double *cells,
                           size_t count)
{
    switch (factor->shape) {
    case SHAPE_PLAIN:
        multiply_shaped(products, *factor, SHAPE_PLAIN, cells, count);
        break;
    case SHAPE_BEND_UP:
        multiply_shaped(products, *factor, SHAPE_BEND_UP, cells, count);
        break;
    case SHAPE_BEND_DOWN:
        multiply_shaped(products, *factor, SHAPE_BEND_DOWN, cells, count);
        break;
    case SHAPE_ABOVE:
        multiply_shaped(products, *factor, SHAPE_ABOVE, cells, count);
        break;
    case SHAPE_AT_MOST:
        multiply_shaped(products, *factor, SHAPE_AT_MOST, cells, count);
        break;
    case SHAPE_GROUP:
        if (factor->member_count <= FEW_MEMBERS)
            multiply_group(products, *factor, FEW_MEMBERS, cells, count);
        else if (factor->member_count <= USUAL_MEMBERS)
            multiply_group(products, *factor, USUAL_MEMBERS, cells, count);
        else
            multiply_large_group(products, *factor, cells, count);
        break;
    default:
        multiply_shaped(products, *factor, factor->shape, cells, count);
    }
}

/* The squares are summed in lanes that do not wait for each other. */
void FORM(strip_pack)(double *restrict strip, double squares[STRIP],
                      const double *const columns[STRIP], const double *roots, size_t count)
{
    enum { LANES = 4 * STRIP };
    const double *a = columns[0], *b = columns[1], *c = columns[2], *d = columns[3];
    double sums[LANES] = {0};
    size_t at = 0;

    for (size_t row = 0; row < count; row++) {
        strip[row * STRIP] = a[row] * roots[row];
        strip[row * STRIP + 1] = b[row] * roots[row];
        strip[row * STRIP + 2] = c[row] * roots[row];
        strip[row * STRIP + 3] = d[row] * roots[row];
    }
    if (!squares)
        return;
    for (; at + LANES <= count * STRIP; at += LANES)
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += strip[at + lane] * strip[at + lane];
    for (; at < count * STRIP; at++)
        sums[at % LANES] += strip[at] * strip[at];
    for (size_t lane = 0; lane < LANES; lane++)
        squares[lane % STRIP] += sums[lane];
}
