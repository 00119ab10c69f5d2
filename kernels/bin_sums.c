#include "kernels/bin_sums.h"

void bin_sums_add_portable(struct bin_sums *sums, const struct parent_row *rows, size_t count,
                           size_t columns)
{
    for (size_t i = 0; i < count; i++) {
        struct parent_row row = rows[i];
        for (size_t column = 0; column < columns; column++) {
            struct bin_sums *bin = &sums[row.cells[column].bin];
            double x = row.cells[column].x;
            bin->pp += row.pp;
            bin->pr += row.pr;
            bin->rows += 1;
            bin->ppx += row.pp * x;
            bin->prx += row.pr * x;
            bin->ppxx += row.pp * x * x;
        }
    }
}
