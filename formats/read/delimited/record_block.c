/* A kernel splits the usual lines. Any line that it leaves in doubt goes to the scanner. */
#include "formats/read/delimited/record_block.h"

#include "formats/read/delimited/row_review.h"

enum {
    GRID_CELLS = 2048,
    FEWEST_GRID_ROWS = 64, /* which repay the visit to each column */
    MOST_SPARE_CELLS = 64,
};

void record_block_start(struct record_block *block, byte_array *text,
                        const struct table_bounds *bounds, const struct reread *file, size_t lines,
                        enum table_pass pass)
{
    struct dialect dialect = file->dialect;
    bool tabs_too = dialect.separator == SEPARATOR_BLANKS && memchr(text->at, '\t', text->count);

    *block = (struct record_block){.bounds = bounds, .pass = pass};
    row_block_start(&block->rows, text, file, lines);
    if (dialect.quotes && !dialect_is_typed(dialect) && !tabs_too)
        block->split = SIMD_PICK(line_split);
}

size_t record_block_grid_rows(const struct record_block *block)
{
    return MIN(MAX(GRID_CELLS / block->bounds->width, FEWEST_GRID_ROWS), GRID_ROWS);
}

static inline struct span span_for_pass(const struct record_block *block, struct cell cell)
{
    if (block->pass == PASS_CONVERT)
        cell = cell_unguarded(cell, block->rows.scanner.dialect.separator);
    return span_of_cell(cell, block->rows.source.buffer.at);
}

/* Takes off quotes and spaces. False if the line has any quote that does not enclose a cell. */
static bool strip_cells(const struct record_block *block, struct span *spans,
                        struct line_summary line)
{
    const char *all = block->rows.source.buffer.at;

    for (struct span *span = spans; span < spans + line.cells; span++) {
        struct text text = span_text(*span, all);
        if (text.length > 1 && *text.at == '"' && text.at[text.length - 1] == '"') {
            line.quotes -= 2;
            *span = span_for_pass(
                block, (struct cell){.text = {text.at + 1, text.length - 2}, .quoted = true});
        } else {
            *span = span_for_pass(block, (struct cell){.text = trim_spaces(text)});
        }
    }
    return !line.quotes;
}

static size_t count_empty(const struct span *spans, size_t count)
{
    size_t empty = 0;

    for (size_t c = 0; c < count; c++)
        empty += !spans[c].length;
    return empty;
}

/* Of a line with a fitting number of cells. Runs of blanks make empty cells, which are none. */
static bool cells_make_record(const struct span *spans, size_t count, size_t width, char separator)
{
    if (separator == SEPARATOR_BLANKS)
        return count == width && !count_empty(spans, count);
    return (spans[0].length || count_empty(spans, width) < width) &&
           count_empty(spans + width, count - width) == count - width;
}

/* Takes records until there are `most`, or up to a line that needs the scanner. */
static void take_usual_records(struct record_block *block, size_t most)
{
    const struct table_bounds *bounds = block->bounds;
    struct scanner *scanner = &block->rows.scanner;
    struct source *source = scanner->source;
    const char *text = source->buffer.at;
    char separator = (char)(scanner->dialect.separator ? scanner->dialect.separator : '\n');
    size_t width = bounds->width;
    size_t most_cells = MIN(width + MIN(bounds->spare_cells, MOST_SPARE_CELLS), MAX_COLUMNS);

    while (block->lines.count < most) {
        struct text rest = source_window(source);
        struct span *spans = array_reserve(&block->spans, most_cells + LINE_SPLIT_SLACK);
        struct line_summary line =
            block->split(text, (uint32_t)source->start, separator, spans, most_cells);
        if (line.cells < width || line.cells > most_cells || line.end + 1 >= source->buffer.count ||
            ((!line.bare || line.quotes) && !strip_cells(block, spans, line)) ||
            !cells_make_record(spans, line.cells, width, separator))
            return;
        size_t next = line.end + 1 + (text[line.end] == '\r' && text[line.end + 1] == '\n');
        struct text raw = {rest.at, next - source->start};
        if (table_bounds_leave_out(bounds, scanner->lines_read + 1, raw) ||
            (!line.ascii && (text_starts_with(raw, BYTE_ORDER_MARK) ||
                             (block->pass == PASS_INFER && !text_is_utf8(raw)))))
            return;
        source_consume(source, raw.length);
        block->spans.count += width;
        array_push(&block->lines, ++scanner->lines_read);
        block->ascii &= line.ascii;
        block->last = raw;
    }
}

static bool take_scanned_row(struct record_block *block)
{
    const struct table_bounds *bounds = block->bounds;
    const struct scanner *scanner = &block->rows.scanner;
    const struct row *row = &scanner->row;

    if (!table_bounds_fit(bounds, scanner)) {
        block->has_misfits = true;
        return (block->pass == PASS_INFER && bounds->free_form ? misfit_needs_review(bounds, row)
                                                               : misfit_is_comment(row)) ||
               table_bounds_fail_misfit(bounds, scanner);
    }
    struct span *spans = array_extend(&block->spans, bounds->width);
    for (size_t c = 0; c < bounds->width; c++)
        spans[c] = span_for_pass(block, row->cells.at[c]);
    array_push(&block->lines, scanner->line);
    block->ascii &= text_is_ascii(row->raw);
    block->last = row->raw;
    return block->ascii || block->pass == PASS_CONVERT || scanner_check_encoding(scanner);
}

bool record_block_take(struct record_block *block, size_t most)
{
    struct scanner *scanner = &block->rows.scanner;

    block->spans.count = block->lines.count = 0;
    block->ascii = true;
    for (;;) {
        if (block->split)
            take_usual_records(block, most);
        if (block->lines.count == most)
            return true;
        if (!table_bounds_next_line(block->bounds, scanner))
            return false;
        if (scanner_ended(scanner))
            return true;
        if (!take_scanned_row(block))
            return false;
    }
}

struct cell_grid record_block_grid(const struct record_block *block, size_t first)
{
    const struct scanner *scanner = &block->rows.scanner;
    size_t width = block->bounds->width;

    return (struct cell_grid){.text = scanner->source->buffer.at,
                              .spans = block->spans.at + first * width,
                              .width = width,
                              .rows =
                                  MIN(block->lines.count - first, record_block_grid_rows(block)),
                              .file = scanner->file,
                              .lines = block->lines.at + first,
                              .ascii = block->ascii,
                              .typed = dialect_is_typed(scanner->dialect)};
}

void record_block_keep(struct record_block *block, const integer_array *numbers, size_t origin)
{
    size_t width = block->bounds->width;

    for (size_t i = 0; i < numbers->count; i++) {
        size_t row = (size_t)numbers->at[i] - origin;
        memmove(block->spans.at + i * width, block->spans.at + row * width,
                width * sizeof(struct span));
        block->lines.at[i] = block->lines.at[row];
    }
    block->lines.count = numbers->count;
    block->spans.count = numbers->count * width;
}

void record_block_end(struct record_block *block)
{
    row_block_end(&block->rows);
    array_free(&block->spans);
    array_free(&block->lines);
}
