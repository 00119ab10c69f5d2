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

    *block = (struct record_block){.bounds = bounds, .pass = pass, .lines_ahead = GRID_ROWS};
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

/* Takes off quotes and spaces, and says how many quotes those were. */
static size_t strip_cells(const struct record_block *block, struct span *spans, size_t count)
{
    const char *all = block->rows.source.buffer.at;
    size_t quotes = 0;

    for (struct span *span = spans; span < spans + count; span++) {
        struct text text = span_text(*span, all);
        if (!text.length || (is_bare_edge(*text.at) && is_bare_edge(text.at[text.length - 1])))
            continue;
        if (text.length > 1 && *text.at == '"' && text.at[text.length - 1] == '"') {
            quotes += 2;
            *span = span_for_pass(
                block, (struct cell){.text = {text.at + 1, text.length - 2}, .quoted = true});
        } else {
            *span = span_for_pass(block, (struct cell){.text = trim_spaces(text)});
        }
    }
    return quotes;
}

/* Of a line that is not ASCII. The scanner deals with a fault, and with a byte order mark. */
static bool is_usual_unicode(const struct record_block *block, struct text raw)
{
    return !text_starts_with(raw, BYTE_ORDER_MARK) &&
           (block->pass == PASS_CONVERT || text_is_utf8(raw));
}

static size_t count_empty(const struct span *spans, size_t count)
{
    size_t empty = 0;

    for (size_t c = 0; c < count; c++)
        empty += !spans[c].length;
    return empty;
}

/* Runs of blanks make empty cells, which are none. */
static bool cells_make_record(const struct table_bounds *bounds, const struct span *spans,
                              size_t count, char separator)
{
    size_t width = bounds->width;

    if (separator == SEPARATOR_BLANKS)
        return count == width && !count_empty(spans, count);
    return count >= width && count - width <= bounds->spare_cells && count <= MAX_COLUMNS &&
           count_empty(spans, width) < width &&
           count_empty(spans + width, count - width) == count - width;
}

/*
 * Of the lines that the kernel has split, takes those before the first that is in doubt: it is the
 * block's last, is no record, or has a quote that encloses no whole cell.
 */
static size_t take_split_lines(struct record_block *block, const struct split_request *request,
                               const struct split_line *lines, size_t count)
{
    const struct table_bounds *bounds = block->bounds;
    size_t first_line = block->rows.scanner.lines_read + 1;
    bool all_wanted = !table_bounds_may_leave_out(bounds, first_line);
    size_t width = bounds->width;
    struct span *kept = block->spans.at + block->spans.count;
    struct split_line before = {0};
    uint32_t start = request->start;
    size_t taken = 0;

    for (; taken < count && lines[taken].end + 1 < request->end; before = lines[taken++]) {
        struct split_line line = lines[taken];
        struct span *spans = kept + before.cells;
        size_t cells = line.cells - before.cells;
        size_t quotes = line.quotes - before.quotes;
        struct text raw = {request->text + start, line_after(request->text, line.end) - start};
        bool ascii = line.foreign == before.foreign;
        if ((line.edges == before.edges ? 0 : strip_cells(block, spans, cells)) != quotes ||
            (!ascii && !is_usual_unicode(block, raw)))
            break;
        bool usual = cells == width && spans->length && request->separator != SEPARATOR_BLANKS;
        if ((!usual && !cells_make_record(bounds, spans, cells, request->separator)) ||
            (!all_wanted && table_bounds_leave_out(bounds, first_line + taken, raw)))
            break;
        if (before.cells != taken * width)
            memmove(kept + taken * width, spans, width * sizeof *spans);
        block->ascii &= ascii;
        block->last = raw;
        start += (uint32_t)raw.length;
    }
    source_consume(block->rows.scanner.source, start - request->start);
    return taken;
}

/* Takes up to `most` more records. False if it came to a line that needs the scanner. */
static bool take_usual_records(struct record_block *block, size_t most)
{
    struct scanner *scanner = &block->rows.scanner;
    const struct source *source = scanner->source;
    const struct table_bounds *bounds = block->bounds;
    struct split_line lines[GRID_ROWS + LINE_SPLIT_SLACK];
    struct split_request request = {
        source->buffer.at, (uint32_t)source->start, (uint32_t)source->buffer.count,
        (char)(scanner->dialect.separator ? scanner->dialect.separator : SEPARATOR_NONE),
        .most_lines = MIN(most, block->lines_ahead)};

    request.most_cells =
        MIN(request.most_lines * (bounds->width + MIN(bounds->spare_cells, MOST_SPARE_CELLS)),
            request.end - request.start);
    size_t found = block->split(
        &request, array_reserve(&block->spans, request.most_cells + LINE_SPLIT_SLACK), lines);
    size_t taken = take_split_lines(block, &request, lines, MIN(found, request.most_lines));
    size_t *numbers = array_extend(&block->lines, taken);
    for (size_t i = 0; i < taken; i++)
        numbers[i] = scanner->lines_read + 1 + i;
    scanner->lines_read += taken;
    block->spans.count += taken * bounds->width;
    bool all = taken == request.most_lines;
    block->lines_ahead = all ? MIN(2 * block->lines_ahead, GRID_ROWS) : taken / 2 + 1;
    return all;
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
    while (block->lines.count < most) {
        if (block->split && take_usual_records(block, most - block->lines.count))
            continue;
        if (!table_bounds_next_line(block->bounds, scanner))
            return false;
        if (scanner_ended(scanner))
            return true;
        if (!take_scanned_row(block))
            return false;
    }
    return true;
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
