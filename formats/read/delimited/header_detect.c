#include "formats/read/delimited/header_detect.h"

/* Names over numbers. A gene whose values are all NA is not that. */
static bool is_plainly_header(const struct sample *sample, size_t i)
{
    const struct sampled_row *row = &sample->rows.at[i];

    return 2 * row->words > row->filled && !row->numbers && i + 1 < sample->rows.count &&
           row[1].numbers;
}

/* Whether the table could start here, rather than this being a title or a comment. */
static bool could_open(const struct sample *sample, size_t i, enum header header)
{
    const struct sampled_row *row = &sample->rows.at[i];
    bool fits = row_fits(row, sample->width);
    bool full = fits && 2 * row->filled > sample->width;
    bool over_header = i + 1 < sample->rows.count && is_plainly_header(sample, i + 1);

    if (row->hashed)
        return full && !row->comment && (!over_header || header == HEADER_ABSENT);
    if (!row->words)
        return full || row->numbers;
    /* Above a header, only another whole row of names that touches it is no title. */
    if (over_header)
        return fits && row->filled == sample->width && row[1].touches;
    return full || (fits && row->numbers);
}

/* Whether the row above `i` is a header, with too few or too many names. */
static bool has_misfit_header(const struct sample *sample, size_t i)
{
    const struct sampled_row *row = &sample->rows.at[i];

    return i > 0 && !row[-1].hashed && row->touches &&
           (row[-1].filled + 1 == sample->width || row[-1].filled > sample->width) &&
           !row_fits(&row[-1], sample->width) && !is_plainly_header(sample, i);
}

/* How the first row compares with the second. */
struct comparison {
    bool differs;    /* a word or a quoted number stands over a plain number */
    bool label_like; /* its numbers ascend, or are whole and vary, as years and hours do */
    bool ascends_whole;
    bool counts;     /* from 0, over a fraction, as pandas heads columns without names */
    bool has_digits; /* in its words, as most ids have */
    bool corner_empty;
};

/* A number that is quoted with no need, or stored as text, over one that is not. */
static bool is_label_over(struct cell cell, struct cell below, char separator)
{
    if (cell.type == CELL_TEXT)
        return below.type == CELL_NUMBER;
    return cell.quoted && !below.quoted && !memchr(cell.text.at, separator, cell.text.length);
}

static struct comparison compare_rows(const struct sample *sample, size_t i,
                                      const struct read_options *options)
{
    struct comparison comparison = {0};
    struct row first = {0};
    struct row second = {0};
    bool whole = true;
    bool counts = sample->rows.at[i].numbers > 2;
    bool over_fraction = false;
    bool ascends = sample->rows.at[i].numbers > 1;
    double previous = -INFINITY;

    row_split(&first, sample->dialect, sample->rows.at[i].raw, true);
    row_split(&second, sample->dialect, sample->rows.at[i + 1].raw, true);
    for (size_t c = 0; c < MIN(first.filled, second.filled); c++) {
        struct cell cell = first.cells.at[c];
        struct cell below = second.cells.at[c];
        bool word = cell_is_word(cell, &options->cells);
        struct number number =
            word ? (struct number){0} : formatted_number_parse(cell.text, 0).number;
        comparison.corner_empty |= c == 0 && !cell.text.length && below.text.length;
        comparison.differs |=
            cell_is_number(below) &&
            (word || (number.spelling && is_label_over(cell, below, sample->dialect.separator)));
        for (size_t k = 0; word && k < cell.text.length; k++)
            comparison.has_digits |= is_digit(cell.text.at[k]);
        counts &= number.spelling == SPELLING_INTEGER && number.integer == (int64_t)c;
        over_fraction |= number_spelling(below.text) == SPELLING_REAL;
        if (!number.spelling)
            continue;
        whole &= number.spelling != SPELLING_REAL && number.spelling != SPELLING_COMMA &&
                 number.real >= 0 && number.real != previous;
        ascends &= number.real > previous;
        previous = number.real;
    }
    comparison.label_like = whole || ascends;
    comparison.ascends_whole = whole && ascends;
    comparison.counts = counts && over_fraction;
    array_free(&first.cells);
    array_free(&second.cells);
    return comparison;
}

/* A first row with numbers in it. */
static void settle_numeric_row(const struct sample *sample, struct table_start *start,
                               const struct read_options *options)
{
    const struct sampled_row *row = &sample->rows.at[start->row];
    struct comparison comparison = compare_rows(sample, start->row, options);

    if (comparison.differs || (comparison.corner_empty && !row->words && row[1].words)) {
        start->header = true;
    } else if (row->words) {
        start->header = comparison.label_like && !comparison.has_digits;
        start->doubtful = true;
    } else {
        /* pandas writes `,0,6,12` over numbered rows, but the corner may be a missing value. */
        start->header = comparison.corner_empty && comparison.ascends_whole;
        start->doubtful = comparison.corner_empty || comparison.counts;
    }
}

struct table_start header_detect(const struct sample *sample, const struct read_options *options)
{
    const struct sampled_row *rows = sample->rows.at;
    struct table_start start = {.width = sample->width, .header = true};

    while (start.row < sample->rows.count && !could_open(sample, start.row, options->header))
        start.row++;
    if (start.row == sample->rows.count)
        for (start.row = 0; start.row < sample->rows.count && rows[start.row].hashed;)
            start.row++;
    if (start.row == sample->rows.count)
        return start;
    if (has_misfit_header(sample, start.row))
        start.row--;

    const struct sampled_row *row = &rows[start.row];
    bool last = start.row + 1 == sample->rows.count;
    if (options->header == HEADER_ABSENT) {
        start.header = false;
    } else if (!row_fits(row, sample->width) && row->filled + 1 == sample->width) {
        start.short_header = true;
    } else if (options->header == HEADER_PRESENT || !row_fits(row, sample->width)) {
        start.header = options->header == HEADER_PRESENT || row->words;
        start.width = start.header ? MAX(row->filled, start.width) : start.width;
    } else if (row->numbers && !last) {
        settle_numeric_row(sample, &start, options);
    } else {
        start.header = row->words;
    }
    return start;
}
