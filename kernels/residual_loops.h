/* The loops of residual.h that the compiler vectorises. FORM(name) names them for the includer. */
#include "kernels/residual.h"

ALWAYS_INLINE struct double_double block_get(const struct double_double_block *block, size_t row)
{
    return (struct double_double){block->high[row], block->low[row]};
}

ALWAYS_INLINE void block_set(struct double_double_block *block, size_t row,
                             struct double_double value)
{
    block->high[row] = value.high;
    block->low[row] = value.low;
}

void FORM(block_multiply)(struct double_double_block *restrict product,
                          const struct double_double_block *factor)
{
    for (size_t row = 0; row < DOUBLE_DOUBLE_ROWS; row++)
        block_set(product, row,
                  double_double_multiply(block_get(product, row), block_get(factor, row)));
}

void FORM(block_subtract)(struct double_double_block *restrict rest, struct double_double weight,
                          const struct double_double_block *term)
{
    for (size_t row = 0; row < DOUBLE_DOUBLE_ROWS; row++) {
        struct double_double part = double_double_multiply(weight, block_get(term, row));
        block_set(rest, row, double_double_add(block_get(rest, row), double_double_negate(part)));
    }
}

/* The products are folded in halves, whose sums do not wait for each other. */
struct double_double FORM(block_dot)(const struct double_double_block *a,
                                     const struct double_double_block *b)
{
    struct double_double_block sums = *a;

    FORM(block_multiply)(&sums, b);
#pragma GCC unroll 8
    for (size_t half = DOUBLE_DOUBLE_ROWS / 2; half; half /= 2)
        for (size_t row = 0; row < half; row++)
            block_set(&sums, row,
                      double_double_add(block_get(&sums, row), block_get(&sums, half + row)));
    return block_get(&sums, 0);
}
