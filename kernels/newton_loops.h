/* The loops of newton.h that the compiler vectorises. FORM(name) names them for the includer. */
#include <math.h>
#include <string.h>

#include "kernels/newton.h"
#include "lib/base/memory.h"
#include "lib/base/real_bits.h"

enum { RUN_ROWS = 256 };

/* Floats that are not negative compare as their bits do, and need no care for NaN. */
ALWAYS_INLINE float lesser(float a, float b)
{
    return float_of_bits(MIN(bits_of_float(a), bits_of_float(b)));
}

ALWAYS_INLINE float only_if(bool condition, float value)
{
    return float_of_bits(bits_of_float(value) & -(uint32_t)condition);
}

/* e^-|x| = 2^n 2^f to six digits, with f from -1/2 to 1/2. It stops at 2^-40, far from denormals.
 */
ALWAYS_INLINE float decay(float x)
{
    const float rounder = 0x1.8p23F;
    float power = -lesser(fabsf(x) * 1.44269504F, 40);
    float rounded = power + rounder;
    float f = power - (rounded - rounder);
    float series =
        1 + f * (0.69314718F +
                 f * (0.24022211F + f * (0.05550327F + f * (0.00967077F + f * 0.00133952F))));

    return float_of_bits(bits_of_float(series) + (bits_of_float(rounded) << 23));
}

ALWAYS_INLINE void logistic(float *restrict probabilities, const float *scores, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float odds = decay(scores[i]);
        bool likely = bits_of_float(scores[i]) >> 31 == 0;
        probabilities[i] = (only_if(likely, 1) + only_if(!likely, odds)) / (1 + odds);
    }
}

ALWAYS_INLINE void softmax(float *restrict probabilities, const float *scores, size_t count,
                           size_t outputs, size_t stride)
{
    float most[RUN_ROWS];
    float sums[RUN_ROWS] = {0};

    memcpy(most, scores, count * sizeof *most);
    for (size_t k = 1; k < outputs; k++)
        for (size_t i = 0; i < count; i++)
            most[i] = MAX(scores[k * stride + i], most[i]);
    for (size_t k = 0; k < outputs; k++)
        for (size_t i = 0; i < count; i++)
            sums[i] += probabilities[k * stride + i] = decay(most[i] - scores[k * stride + i]);
    for (size_t i = 0; i < count; i++)
        sums[i] = 1 / sums[i];
    for (size_t k = 0; k < outputs; k++)
        for (size_t i = 0; i < count; i++)
            probabilities[k * stride + i] *= sums[i];
}

ALWAYS_INLINE float sum_gradient_sizes(const struct scored_rows *rows, size_t output, size_t first,
                                       size_t count)
{
    const float *probabilities = rows->probabilities + output * rows->stride + first;
    const float *weights = rows->weights + first;
    const uint32_t *labels = rows->labels + first;
    uint32_t class = output_class(rows, output);
    float sums[NEWTON_LANES] = {0};

    for (size_t i = 0; i < count; i += NEWTON_LANES)
#pragma omp simd
        for (size_t lane = 0; lane < NEWTON_LANES; lane++)
            sums[lane] += weights[i + lane] *
                          fabsf(probabilities[i + lane] - only_if(labels[i + lane] == class, 1));
    for (size_t lane = 1; lane < NEWTON_LANES; lane++)
        sums[0] += sums[lane];
    return sums[0];
}

void FORM(rows_softmax)(const struct scored_rows *rows, size_t first, size_t count,
                        float *gradient_sizes)
{
    memset(gradient_sizes, 0, rows->outputs * sizeof *gradient_sizes);
    for (size_t row = first, run; row < first + count; row += run) {
        run = MIN(RUN_ROWS, first + count - row);
        if (rows->outputs == 1)
            logistic(rows->probabilities + row, rows->scores + row, run);
        else
            softmax(rows->probabilities + row, rows->scores + row, run, rows->outputs,
                    rows->stride);
        for (size_t k = 0; k < rows->outputs; k++)
            gradient_sizes[k] += sum_gradient_sizes(rows, k, row, run);
    }
}

/* Wellons's lowbias32. */
ALWAYS_INLINE uint32_t scramble(uint32_t x)
{
    x = (x ^ x >> 16) * 0x7feb352d;
    x = (x ^ x >> 15) * 0x846ca68b;
    return x ^ x >> 16;
}

/* What a run of rows would add if they were drawn, and whether they are: -1 or 0. */
struct offered_rows {
    int32_t gradients[RUN_ROWS];
    int32_t curvatures[RUN_ROWS];
    int32_t drawn[RUN_ROWS];
};

/* The high bits of a row's hash draw it, and the low ones round it. */
ALWAYS_INLINE void offer_rows(struct offered_rows *restrict offered, struct row_draw draw,
                              size_t first, size_t count)
{
    const float *probabilities = draw.rows->probabilities + draw.output * draw.rows->stride + first;
    const float *weights = draw.rows->weights + first;
    const uint32_t *labels = draw.rows->labels + first;
    uint32_t class = output_class(draw.rows, draw.output);
    uint32_t counter = draw.seed + (uint32_t)first;

    for (size_t i = 0; i < count; i++) {
        uint32_t hash = scramble(counter++);
        float p = probabilities[i];
        int32_t sign = -(labels[i] == class);
        float size = weights[i] * fabsf(p - only_if(sign, 1));
        float chance = lesser(draw.slope * size + draw.base, 1);
        float scale = draw.scale / chance;
        float dither = ((float)(int32_t)(hash & 255) + 0.5F) * 0x1p-8F;
        offered->gradients[i] = ((int32_t)(size * scale + dither) ^ sign) - sign;
        offered->curvatures[i] = (int32_t)(weights[i] * p * fabsf(1 - p) * scale + dither);
        offered->drawn[i] =
            -(((float)(int32_t)(hash >> 8) * 0x1p-24F < chance) & (bits_of_float(weights[i]) != 0));
    }
}

/* A bit for each of NEWTON_LANES flags. The includer defines it. */
ALWAYS_INLINE uint64_t flags_to_bits(const int32_t *flags);

size_t FORM(rows_draw)(struct row_word *drawn, const struct row_draw *draw, size_t first,
                       size_t count)
{
    struct offered_rows offered;
    struct row_word *next = drawn;

    for (size_t row = first, run; row < first + count; row += run) {
        run = MIN(RUN_ROWS, first + count - row);
        offer_rows(&offered, *draw, row, run);
        for (size_t start = 0; start < run; start += 64) {
            uint64_t bits = 0;
            for (size_t i = 0; i < 64 && start + i < run; i += NEWTON_LANES)
                bits |= flags_to_bits(offered.drawn + start + i) << i;
            for (; bits; bits &= bits - 1) {
                size_t i = start + word_first(bits);
                *next++ = (struct row_word){(uint32_t)(row + i),
                                            .word = (uint64_t)offered.gradients[i] << 32 |
                                                    (uint32_t)offered.curvatures[i]};
            }
        }
    }
    return (size_t)(next - drawn);
}
