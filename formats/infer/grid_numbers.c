#include "formats/infer/grid_numbers.h"

#include "formats/infer/plain_number.h"

static struct number read_number(struct text text, char mark)
{
    struct number number;
    bool read =
        plain_number_parse(text, &number) && (mark == '.' || number.spelling != SPELLING_REAL);

    return read ? number : (struct number){.real = NAN};
}

void grid_spellings_portable(const struct cell_grid *grid, size_t column, char mark,
                             uint8_t *spellings)
{
    for (size_t row = 0; row < grid->rows; row++) {
        struct text text = grid_text(grid, row, column);
        spellings[row] = text.length ? (uint8_t)read_number(text, mark).spelling : SPELLING_EMPTY;
    }
}

bool grid_values_portable(const struct cell_grid *grid, size_t column, char mark, double *values)
{
    bool all = true;

    for (size_t row = 0; row < grid->rows; row++) {
        struct text text = grid_text(grid, row, column);
        values[row] = read_number(text, mark).real;
        all &= !isnan(values[row]) || !text.length;
    }
    return all;
}
