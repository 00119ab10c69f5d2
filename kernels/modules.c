#define FORM(name) name##_portable
#define VECTOR_BYTES 16
#include "kernels/modules_loops.h"

size_t values_reaching_portable(uint32_t *places, const float *values, size_t first, size_t end,
                                float cutoff)
{
    size_t count = 0;

    for (size_t i = first; i < end; i++) {
        places[count] = (uint32_t)i;
        count += values[i] >= cutoff;
    }
    return count;
}

struct residents partners_residents(const struct bit_rows *rows)
{
    return (struct residents){
        .data = {rows->starts, rows->ones, rows->blocks, rows->sizes, rows->scales},
        .bytes = {(rows->count + 1) * sizeof *rows->starts,
                  rows->starts[rows->count] * sizeof *rows->ones,
                  divide_up(rows->count, PARTNER_BLOCK) * PARTNER_BLOCK * rows->cols,
                  rows->count * sizeof *rows->sizes, rows->count * sizeof *rows->scales}};
}
