#include "formats/read/delimited/tick_table.h"

#include <strings.h>

/* In bytes, as of yes, 1.0 or a check mark. */
enum { LONGEST_TICK = 3 };

/* Blank rows at the end come from spreadsheets, whose tables of ticks are shorter than this. */
#define LONGEST_LOOKAHEAD (64 * MIB)

static bool row_is_ticks(const struct row *row)
{
    for (size_t c = 0; c < row->filled; c++) {
        struct text text = row->cells.at[c].text;
        if (text.length > LONGEST_TICK && !truth_of(text))
            return false;
    }
    return row->filled > 0;
}

struct tick_column {
    struct text tick; /* the first cell that is filled */
    bool varies;      /* another is filled otherwise */
    size_t gaps;
};

static void add_cell(struct tick_column *column, struct text text)
{
    if (!text.length)
        column->gaps++;
    else if (!column->tick.length)
        column->tick = text;
    else if (text.length != column->tick.length ||
             strncasecmp(text.at, column->tick.at, text.length) != 0)
        column->varies = true;
}

/* Counts are told from ids by their gaps, and from measurements by being blank half the time. */
static bool records_may_be_blank(const struct tick_column *columns, size_t width, size_t rows)
{
    size_t gaps = 0;
    bool counts = false;

    for (size_t c = 0; c < width; c++) {
        if (columns[c].varies && !columns[c].gaps)
            return false;
        counts |= columns[c].varies;
        gaps += columns[c].gaps;
    }
    return counts ? 2 * gaps >= rows * width : gaps > 0;
}

bool tick_table_recognise(const struct sample *sample, size_t first, size_t width)
{
    struct tick_column *columns = memory_zeroed(width, sizeof *columns);
    struct row row = {0};
    size_t rows = 0;

    for (size_t i = first; i < sample->rows.count; i++) {
        sample_split(sample, i, &row);
        if (row.cells.count < width || !row_is_ticks(&row))
            continue;
        for (size_t c = 0; c < width; c++)
            add_cell(&columns[c], row.cells.at[c].text);
        rows++;
    }
    bool found =
        2 * rows > sample->rows.count - first && records_may_be_blank(columns, width, rows);
    array_free(&row.cells);
    free(columns);
    return found;
}

bool tick_table_find_end(struct table_bounds *bounds, const struct scanner *scanner)
{
    struct row row = {0};

    if (!source_peek(scanner->source, LONGEST_LOOKAHEAD))
        return fail_at("%s", scanner->file);
    if (!scanner->source->ended) {
        bounds->last_ticks = SIZE_MAX;
        return true;
    }
    struct text rest = source_window(scanner->source);
    for (size_t line = scanner->lines_read + 1;
         row_split(&row, scanner->dialect, rest, true) == SPLIT_ROW; line += row.lines) {
        if (row_is_ticks(&row) && !table_bounds_leave_out(bounds, line, row.raw))
            bounds->last_ticks = line;
        rest = (struct text){rest.at + row.raw.length, rest.length - row.raw.length};
    }
    array_free(&row.cells);
    return true;
}
