/* The Broad Institute's GCT 1.2 and 1.3: a line with the version, one with sizes, and a table. */
#include "formats/read/delimited/table_bounds.h"

/* Version 1.2 states only the first two. */
enum { ROWS, SAMPLES, ROW_ANNOTATIONS, SAMPLE_ANNOTATIONS, SIZES };

static bool probe(struct input *input, bool *found)
{
    static const char ends[] = {'\r', '\n', '\t', ',', ';', '"', SEPARATOR_TYPED};
    struct text start = table_first_cell(input->source);

    *found = (text_starts_with(start, "#1.2") || text_starts_with(start, "#1.3")) &&
             start.length > 4 && memchr(ends, start.at[4], sizeof ends);
    return true;
}

static bool read_sizes(struct scanner *scanner, size_t sizes[SIZES])
{
    size_t count = 0;

    for (int lines = 0; lines < 2; lines += scanner->row.filled || scanner_ended(scanner))
        if (!scanner_next_line(scanner))
            return false;
    struct text line = scanner_ended(scanner) ? text_of("") : scanner->row.raw;
    for (size_t i = 0; i < line.length && count < SIZES; i++) {
        if (!is_digit(line.at[i]))
            continue;
        for (sizes[count] = 0; i < line.length && is_digit(line.at[i]); i++)
            sizes[count] = sizes[count] * 10 + (size_t)(line.at[i] - '0');
        count++;
    }
    return count > SAMPLES || fail("%s:%zu: a GCT file gives its numbers of rows and samples here",
                                   scanner->file, scanner->line);
}

/* Its cells may all be empty, and a sheet keeps nothing of such a row. */
static bool is_annotation(const struct scanner *scanner)
{
    return scanner->row.cells.count > 1 || dialect_is_typed(scanner->dialect);
}

static bool find_table(struct table_bounds *bounds, struct scanner *scanner)
{
    size_t sizes[SIZES] = {[ROW_ANNOTATIONS] = 1};

    if (!read_sizes(scanner, sizes) || !table_bounds_take_header(bounds, scanner))
        return false;
    size_t width = 1 + sizes[ROW_ANNOTATIONS] + sizes[SAMPLES];
    if (bounds->width != width)
        warn("%s:%zu: the header has %zu columns, though the line above calls for %zu",
             scanner->file, scanner->line, bounds->width, width);
    bounds->stated_rows = sizes[ROWS];
    while (bounds->roles.count <= MIN(sizes[ROW_ANNOTATIONS], bounds->width))
        array_push(&bounds->roles, ROLE_ANNOTATION);

    size_t lines = sizes[SAMPLE_ANNOTATIONS];
    for (size_t left = lines; left && !scanner_ended(scanner); left -= is_annotation(scanner))
        if (!scanner_next(scanner))
            return false;
    if (lines)
        warn("%s: left out %zu line%s of sample annotations", scanner->file, lines, PLURAL(lines));
    return true;
}

const struct input_format gct_format = {
    "gct", "a GCT file", LEVEL_CELLS, .probe = probe, .open = table_open, .find_table = find_table};
