#include "formats/read/delimited/summary_rows.h"

#include "formats/read/delimited/row_block.h"

enum {
    COLUMNS = 32, /* the first ones tell enough */
    HEAD_ROWS = 16,
    MOST_HEADINGS = 4,
};

/* The start of a record. */
struct row_start {
    size_t line;
    bool apart;       /* a blank line is above it */
    bool bare;        /* it has one word, and is empty after that */
    uint32_t numbers; /* a bit for each column */
    uint32_t words;
    struct text cells[COLUMNS];
    double values[COLUMNS];
};
typedef ARRAY(struct row_start) row_start_array;

static void read_cells(struct row_start *row, const struct table_bounds *bounds,
                       const struct cell *cells)
{
    for (size_t c = 0; c < MIN(bounds->width, COLUMNS); c++) {
        struct number number = number_parse(row->cells[c] = cells[c].text);
        if (cell_is_missing(cells[c], &bounds->input->options.cells))
            continue;
        if (!number.spelling)
            number = formatted_number_parse(cells[c].text, 0).number;
        *(number.spelling ? &row->numbers : &row->words) |= 1U << c;
        row->values[c] = number.real;
    }
}

static row_start_array read_rows(const struct table_bounds *bounds, const struct reread *file,
                                 byte_array *text, struct excerpt excerpt, size_t most)
{
    row_start_array rows = {0};
    struct row_block block;
    struct scanner *scanner = &block.scanner;

    row_block_start(&block, text, file, excerpt.lines);
    source_consume(&block.source, excerpt.offset);
    for (size_t above = excerpt.lines;
         rows.count < most && table_bounds_next_record(bounds, scanner) && !scanner_ended(scanner);
         above = scanner->lines_read) {
        struct row_start row = {.line = scanner->line, .apart = scanner->line > above + 1};
        read_cells(&row, bounds, scanner->row.cells.at);
        row.bare = bounds->width > 1 && scanner->row.filled == 1 && row.words;
        array_push(&rows, row);
    }
    row_block_end(&block);
    return rows;
}

static void add_suspects(suspect_rows_array *found, const struct table_bounds *bounds,
                         const struct reread *file, struct line_range lines, const char *what)
{
    byte_array advice = {0};

    bytes_printf(&advice, "if the table has %s here, %sleave them out with --skip %zu", what,
                 skip_proviso(bounds), lines.first);
    if (lines.last > lines.first)
        bytes_printf(&advice, "-%zu", lines.last);
    array_push(found, (struct suspect_rows){
                          {source_name(file->path), lines.first}, lines.last, advice.at});
}

static bool any_is_bare(const struct row_start *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (rows[i].bare)
            return true;
    return false;
}

/* The first row has 1,2 at `start` and again at `end`, and few cells below are either. */
static bool repeats_labels(const struct row_start *rows, size_t count, size_t start, size_t end)
{
    const struct text *labels = rows[0].cells + start;
    const size_t columns[] = {start, start + 1, end, end + 1};
    size_t alike = 0;

    for (size_t i = 1; i < count; i++)
        for (size_t k = 0; k < COUNT_OF(columns); k++)
            alike += text_equal(rows[i].cells[columns[k]], labels[0]) ||
                     text_equal(rows[i].cells[columns[k]], labels[1]);
    return !text_equal(labels[0], labels[1]) && text_equal(labels[0], rows[0].cells[end]) &&
           text_equal(labels[1], rows[0].cells[end + 1]) &&
           3 * alike < COUNT_OF(columns) * (count - 1);
}

/* Under `A,A,B,B` or Excel's merged `A,,B,`: numbers with no row name, or such as 1,2,1,2. */
static bool subdivides_header(const struct table_bounds *bounds, const struct row_start *rows,
                              size_t count)
{
    char *const *names = bounds->names.at;
    size_t width = MIN(bounds->width, COLUMNS);
    size_t start = 0;
    size_t end = 0;

    while (start < width && end < start + 2) {
        start = end;
        for (end = start + 1; end < width && *names[start]; end++)
            if (*names[end] && strcmp(names[end], names[start]) != 0)
                break;
    }
    if (start >= width)
        return false;
    return (start && !rows[0].cells[0].length && rows[1].cells[0].length) ||
           (end + 1 < width && repeats_labels(rows, count, start, end));
}

/* A lone word over numbers, in a row with a name, is more likely a stray one. */
static bool has_words_over(const struct row_start *row, uint32_t numbers)
{
    uint32_t over = row->words & numbers;

    return !row->numbers && over && (over & (over - 1) || !row->cells[0].length);
}

/* pandas ends its rows of headings with one that holds only the name of the index. */
static size_t count_headings(const struct table_bounds *bounds, const struct row_start *rows,
                             size_t count)
{
    uint32_t numbers = 0;
    size_t headings = 0;

    for (size_t i = 0; i < count; i++)
        numbers |= rows[i].numbers;
    for (; headings < MOST_HEADINGS && headings + 1 < count; headings++) {
        const struct row_start *row = &rows[headings];
        if (row->bare && (headings || bounds->roles.count) && row[1].numbers &&
            !any_is_bare(row + 1, count - headings - 1))
            return headings + 1;
        if (!has_words_over(row, numbers) && (headings || !subdivides_header(bounds, rows, count)))
            break;
    }
    return headings;
}

void summary_rows_seek_headings(suspect_rows_array *found, const struct table_bounds *bounds,
                                const struct reread *file, byte_array *text, struct excerpt excerpt)
{
    if (!bounds->free_form || !bounds->names.count)
        return;
    row_start_array rows = read_rows(bounds, file, text, excerpt, HEAD_ROWS);
    size_t count = count_headings(bounds, rows.at, rows.count);
    if (count)
        add_suspects(found, bounds, file,
                     (struct line_range){rows.at[0].line, rows.at[count - 1].line},
                     "units or more headings");
    array_free(&rows);
}

/* The last of the rows has a label such as Total. Only that word may be in other rows too. */
static bool is_labelled_total(const struct row_start *rows, size_t above)
{
    static const char *const labels[] = {"totals", "grand total", "sum",     "summe", "gesamt",
                                         "totaal", "totale",      "average", "mean",  "median"};
    const struct row_start *row = &rows[above];

    if (!row->numbers || !row->words || word_first(row->words) > word_first(row->numbers))
        return false;
    size_t c = word_first(row->words);
    struct text label = row->cells[c];
    label.length -= label.at[label.length - 1] == ':';
    bool known = text_is(label, "All"); /* pandas' margins, and not the leukaemia */
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        known |= text_is_any_case(label, labels[i]);
    for (size_t i = 0; known && i < above; i++)
        known = !text_equal(rows[i].cells[c], row->cells[c]);
    return known || text_is_any_case(label, "total");
}

/*
 * A row with no name may have rounded sums. Given only some of the rows above, it is told by
 * exceeding theirs, which the top of any heavy tail does too.
 */
static bool sums_column(const struct row_start *rows, size_t above, size_t c, bool whole)
{
    bool nameless = !rows[above].cells[0].length && rows[above - 1].cells[0].length;
    double total = rows[above].values[c];
    double sum = 0;
    size_t terms = 0;
    bool negatives = false;
    bool rounded = nameless;

    for (size_t i = 0; i < above; i++) {
        double value = rows[i].values[c];
        sum += value;
        terms += value != 0;
        negatives |= value < 0;
        rounded |= value != floor(value);
    }
    if (whole)
        return terms > 2 && fabs(total - sum) < (rounded ? 1e-3 * fabs(sum) : 0.5);
    return nameless && 2 * terms > above && terms > 16 && !negatives && total >= sum;
}

static bool sums_rows(const struct row_start *rows, size_t above, bool whole)
{
    size_t numbers = 0;
    size_t sums = 0;

    for (uint32_t left = rows[above].numbers; left; left &= left - 1, numbers++)
        sums += sums_column(rows, above, word_first(left), whole);
    return 2 * sums > numbers && (sums > 1 || above >= 8);
}

/* Gives the first row of totals before `end`, or `end`. Two sums in a row are a doubling series. */
static size_t find_totals(const struct row_start *rows, size_t end, bool whole)
{
    while (end > 1 && is_labelled_total(rows, end - 1))
        end--;
    return end - (end > 2 && sums_rows(rows, end - 1, whole) && !sums_rows(rows, end - 2, whole));
}

/* A name such as New York is no note. */
static bool is_prose(struct text text)
{
    size_t spaces = 0;

    for (size_t i = 0; i < text.length; i++)
        spaces += text.at[i] == ' ';
    return spaces > 3 || text_starts_with(text, "*") || memmem(text.at, text.length, ": ", 2);
}

void summary_rows_seek_ending(suspect_rows_array *found, const struct table_bounds *bounds,
                              const struct reread *file, byte_array *text, struct excerpt excerpt)
{
    if (!bounds->free_form)
        return;
    row_start_array rows = read_rows(bounds, file, text, excerpt, SIZE_MAX);
    size_t notes = rows.count;
    bool prose = false;

    for (; notes > 1 && rows.at[notes - 1].bare; notes--) {
        const struct row_start *row = &rows.at[notes - 1];
        prose |= row->apart || is_prose(row->cells[0]);
    }
    size_t totals = find_totals(rows.at, notes, excerpt.lines == file->lines);
    const char *what = totals == notes       ? "notes"
                       : notes == rows.count ? "totals"
                                             : "totals and notes";
    if (totals < notes || (prose && !any_is_bare(rows.at, notes)))
        add_suspects(found, bounds, file,
                     (struct line_range){rows.at[totals].line, rows.at[rows.count - 1].line}, what);
    array_free(&rows);
}
