#include "formats/read/delimited/header_detect.h"

/* Names over numbers. A gene whose values are all NA is not that. */
static bool is_plainly_header(const struct sample *sample, size_t i)
{
    const struct sampled_row *row = &sample->rows.at[i];

    return 2 * row->words > row->filled && !row->numbers && i + 1 < sample->rows.count &&
           row[1].numbers;
}

/* `#gene a b` right above values. */
static bool is_commented_header(const struct sample *sample, size_t i)
{
    const struct sampled_row *row = &sample->rows.at[i];

    if (i + 1 == sample->rows.count || sample->width == 1 || text_starts_with(row->raw, "# "))
        return false;
    return !row[1].comment && row[1].words < row[1].filled && !is_plainly_header(sample, i + 1);
}

/* Whether the table could start here, rather than this being a title or a comment. */
static bool could_open(const struct sample *sample, size_t i)
{
    const struct sampled_row *row = &sample->rows.at[i];
    bool fits = row_fits(row, sample->width);
    bool full = fits && 2 * row->filled > sample->width;

    if (row->comment)
        return full && is_commented_header(sample, i);
    if (!row->words)
        return full || row->numbers;
    /* Above a header, only another whole row of names that touches it is no title. */
    if (i + 1 < sample->rows.count && is_plainly_header(sample, i + 1))
        return fits && row->filled == sample->width && row[1].touches;
    return full || (fits && row->numbers);
}

/* Whether the row above `i` is a header, with too few or too many names. */
static bool has_misfit_header(const struct sample *sample, size_t i)
{
    const struct sampled_row *row = &sample->rows.at[i];

    return i > 0 && !row[-1].comment && row->touches &&
           (row[-1].filled + 1 == sample->width || row[-1].filled > sample->width) &&
           !row_fits(&row[-1], sample->width) && !is_plainly_header(sample, i);
}

/* How the first row compares with the second. */
struct likeness {
    bool differs;    /* a word or a quoted number stands over a plain number */
    bool label_like; /* its numbers ascend, or are whole and vary, as years and hours do */
    bool ascends_whole;
    bool counts;     /* from 0, over a fraction, as pandas heads columns without names */
    bool has_digits; /* in its words, as most ids have */
    bool corner_empty;
};

static bool is_quoted_by_choice(struct cell cell, const struct sample *sample)
{
    return cell.quoted && !memchr(cell.text.at, sample->dialect.separator, cell.text.length);
}

static struct likeness compare_rows(const struct sample *sample, size_t i,
                                    const struct text_options *options)
{
    struct likeness likeness = {0};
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
        bool word = cell_is_word(cell, options);
        struct number number =
            word ? (struct number){0} : formatted_number_parse(cell.text, 0).number;
        likeness.corner_empty |= c == 0 && !cell.text.length && below.text.length;
        likeness.differs |=
            cell_is_number(below, options) &&
            (word || (number.spelling && is_quoted_by_choice(cell, sample) && !below.quoted));
        for (size_t k = 0; word && k < cell.text.length; k++)
            likeness.has_digits |= is_digit(cell.text.at[k]);
        counts &= number.spelling == SPELLING_INTEGER && number.integer == (int64_t)c;
        over_fraction |= number_spelling(below.text) == SPELLING_REAL;
        if (!number.spelling)
            continue;
        whole &= number.spelling != SPELLING_REAL && number.spelling != SPELLING_COMMA &&
                 number.real >= 0 && number.real != previous;
        ascends &= number.real > previous;
        previous = number.real;
    }
    likeness.label_like = whole || ascends;
    likeness.ascends_whole = whole && ascends;
    likeness.counts = counts && over_fraction;
    array_free(&first.cells);
    array_free(&second.cells);
    return likeness;
}

/* A first row with numbers in it. */
static void settle_numeric_row(const struct sample *sample, struct table_start *start,
                               const struct text_options *options)
{
    const struct sampled_row *row = &sample->rows.at[start->row];
    struct likeness likeness = compare_rows(sample, start->row, options);

    if (likeness.differs || (likeness.corner_empty && !row->words && row[1].words)) {
        start->header = true;
    } else if (row->words) {
        start->header = likeness.label_like && !likeness.has_digits;
        start->doubtful = true;
    } else {
        /* pandas writes `,0,6,12` over numbered rows, but the corner may be a missing value. */
        start->header = likeness.corner_empty && likeness.ascends_whole;
        start->doubtful = likeness.corner_empty || likeness.counts;
    }
}

struct table_start header_detect(const struct sample *sample, const struct text_options *options)
{
    const struct sampled_row *rows = sample->rows.at;
    struct table_start start = {.width = sample->width, .header = true};

    while (start.row < sample->rows.count && !could_open(sample, start.row))
        start.row++;
    if (start.row == sample->rows.count)
        for (start.row = 0; start.row < sample->rows.count && rows[start.row].comment;)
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
