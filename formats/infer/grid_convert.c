#include "formats/infer/grid_convert.h"

#include "formats/infer/grid_numbers.h"

/* Whole numbers below this are exact in any reading. */
#define EXACT_WHOLE 0x1p50

struct conversion {
    struct cell_converter *converter;
    struct batch *batch;
    size_t c;
    struct column *column;
    struct cell_grid *grid;
};

static bool add_cell(const struct conversion *run, size_t row)
{
    struct cell_grid *grid = run->grid;
    struct cell cell = span_cell(grid_span(grid, row, run->c), grid->text);

    if (cell_convert(run->converter, run->batch, run->c, &cell))
        return true;
    grid->rows = row;
    return fail_at("%s:%zu", grid->file, grid->lines[row]);
}

static bool add_cells(const struct conversion *run)
{
    for (size_t row = 0; row < run->grid->rows; row++)
        if (!add_cell(run, row))
            return false;
    return true;
}

/* Records that follow each other often share a date. */
static bool add_dates(const struct conversion *run)
{
    const struct cell_grid *grid = run->grid;
    struct column *column = run->column;

    for (size_t row = 0; row < grid->rows; row++)
        if (row &&
            spans_agree(grid_span(grid, row, run->c), grid_span(grid, row - 1, run->c), grid->text))
            column_add_real(column, column->reals.at[column->count - 1]);
        else if (!add_cell(run, row))
            return false;
    return true;
}

static char mark_of(const struct conversion *run)
{
    return run->converter->inferred[run->c].mark == ',' ? ',' : '.';
}

/* Not if a number may stand for a missing value, as 1,000 may by its spelling alone. */
static bool takes_numbers_as_written(const struct conversion *run)
{
    const struct table_stats *stats = run->converter->stats;

    return stats->quick && !run->grid->typed &&
           (mark_of(run) == '.' || !stats->options->missing.count);
}

static bool read_values(const struct conversion *run, double *values)
{
    return SIMD_PICK(grid_values)(run->grid, run->c, mark_of(run), values);
}

/* Most that come here have an exponent, or many digits. */
static bool add_real(const struct conversion *run, size_t row)
{
    struct number number = number_parse(grid_text(run->grid, row, run->c));

    return column_try_number(run->column, number, mark_of(run)) || add_cell(run, row);
}

/* The values are put in place. A cell that was passed over is added where its NaN stands. */
static bool add_reals(const struct conversion *run)
{
    struct column *column = run->column;
    size_t first = column->count;
    size_t rows = run->grid->rows;
    double *values = array_reserve(&column->reals, rows + 1);

    for (size_t row = read_values(run, values) ? rows : 0; row < rows; row++) {
        column->reals.count = column->count = first + row;
        if (isnan(values[row]) && !add_real(run, row))
            return false;
    }
    column->reals.count = column->count = first + rows;
    return true;
}

static bool add_integers(const struct conversion *run)
{
    struct column *column = run->column;
    size_t rows = run->grid->rows;
    double values[GRID_ROWS];

    read_values(run, values);
    for (size_t row = 0; row < rows; row++) {
        int64_t *integers = array_reserve(&column->integers, rows - row);
        size_t count = 0;
        for (; row < rows && fabs(values[row]) < EXACT_WHOLE &&
               (double)(integers[count] = (int64_t)values[row]) == values[row];
             row++)
            count++;
        column->integers.count = column->count += count;
        if (row < rows && !add_cell(run, row))
            return false;
    }
    return true;
}

/*
 * Adds the cells from `row` on whose text is their value, as far as the column has room, and gives
 * the next row. Short ones are copied in one piece, with whatever follows them.
 */
static size_t add_plain_texts(const struct conversion *run, size_t row)
{
    const struct cell_grid grid = *run->grid;
    struct column *column = run->column;
    size_t *starts = array_reserve(&column->starts, grid.rows - row);
    char *out = column->text.at;
    size_t room = column->text.capacity;
    size_t end = column->text.count;
    size_t count = 0;

    for (size_t c = run->c; row < grid.rows; row++) {
        struct span span = grid_span(&grid, row, c);
        struct text text = span_text(span, grid.text);
        if (span.notes > NOTE_QUOTED || may_be_usual_mark(text) ||
            end + text.length + GRID_SLACK > room || !(grid.ascii || text_is_ascii(text)))
            break;
        memcpy(out + end, text.at, GRID_SLACK);
        if (text.length > GRID_SLACK)
            memcpy(out + end, text.at, text.length);
        starts[count++] = end += text.length;
    }
    column->text.count = end;
    column->starts.count += count;
    column->count += count;
    return row;
}

static bool add_texts(const struct conversion *run)
{
    for (size_t row = 0; (row = add_plain_texts(run, row)) < run->grid->rows; row++)
        if (!add_cell(run, row))
            return false;
    return true;
}

bool grid_convert(struct cell_converter *converter, struct batch *batch, size_t c,
                  struct cell_grid *grid)
{
    struct conversion run = {converter, batch, c, batch_column(batch, c), grid};
    const struct field *field = run.column->field;

    grid_prefetch(grid, c);
    if (field->unit)
        return add_dates(&run);
    if (type_is_number(field->type) && takes_numbers_as_written(&run))
        return field->type == TYPE_FLOAT ? add_reals(&run) : add_integers(&run);
    if (field->type == TYPE_STRING && !converter->inferred[c].truths &&
        !converter->stats->options->missing.count)
        return add_texts(&run);
    return add_cells(&run);
}

void column_fill_missing(struct column *column, size_t count)
{
    column->count = count;
    if (column->field->type == TYPE_FLOAT) {
        double *reals = array_extend(&column->reals, count);
        for (size_t row = 0; row < count; row++)
            reals[row] = NAN;
        return;
    }
    memset(array_extend(&column->missing, count), true, count);
    if (column->field->type == TYPE_STRING)
        array_pad(&column->starts, count + 1);
    else
        array_pad(&column->integers, count);
}
