#include "formats/read/delimited/header_detect.h"

#include "formats/infer/heading_words.h"

/* Whole numbers in this range that ascend along a row may be the years that head its columns. */
enum { FIRST_YEAR = 1800, LAST_YEAR = 2200 };

/* Between two copies of a header lies more than one record. */
enum { SHORTEST_TABLE = 3 };

/* Such as <0.5, which a laboratory reports for what it cannot measure. */
static bool is_bound(struct text text)
{
    static const char *const signs[] = {"<=", ">=", "<", ">", "≤", "≥"};

    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (text_starts_with(text, signs[i])) {
            struct text rest = {text.at + strlen(signs[i]), text.length - strlen(signs[i])};
            return cell_is_number((struct cell){.text = trim_spaces(rest)});
        }
    return false;
}

bool cell_is_figure(struct cell cell)
{
    struct text text = cell.text;

    return cell_is_number(cell) || is_bound(text) ||
           (text.length && is_digit(*text.at) && is_digit(text.at[text.length - 1]));
}

/* Takes a character, or a run of digits, which all give 0. */
static char take_shape(struct text *text)
{
    size_t length = 1;
    char first = *text->at;

    while (is_digit(first) && length < text->length && is_digit(text->at[length]))
        length++;
    *text = (struct text){text->at + length, text->length - length};
    return (char)(is_digit(first) ? '0' : first);
}

bool texts_are_alike(struct text a, struct text b)
{
    while (a.length && b.length)
        if (take_shape(&a) != take_shape(&b))
            return false;
    return a.length == b.length;
}

/*
 * Names over numbers, which start within so many rows. A gene whose values are all NA is
 * not that.
 */
static bool heads_numbers(const struct sample *sample, size_t i, size_t within)
{
    const struct sampled_row *row = &sample->rows.at[i];

    if (2 * row->filled < sample->width || 2 * row->words <= row->filled || row->numbers)
        return false;
    for (size_t k = 1; k <= within && i + k < sample->rows.count; k++)
        if (row[k].numbers)
            return true;
    return false;
}

/* Whether the table could start here, rather than this being a title or a comment. */
static bool could_open(const struct sample *sample, size_t i, enum header header)
{
    const struct sampled_row *row = &sample->rows.at[i];
    bool fits = row_fits(row, sample->width);
    bool full = fits && 2 * row->filled > sample->width;
    bool over_header = i + 1 < sample->rows.count && heads_numbers(sample, i + 1, 1);

    if (row->kept && header == HEADER_ABSENT)
        return true;
    if (row->hashed)
        return full && !row->comment && (!over_header || header == HEADER_ABSENT);
    if (header == HEADER_ABSENT && fits && i + 1 < sample->rows.count && row[1].touches)
        return true;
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
           !row_fits(&row[-1], sample->width) && !heads_numbers(sample, i, MOST_HEADINGS);
}

/* How the first row compares with the rows below it. */
struct comparison {
    bool differs;      /* a word or a quoted number stands over a plain number */
    bool corner_empty; /* over a cell that is not */
    bool over_fraction;
    bool copied;      /* as a whole, sooner than the header of a file joined on could come */
    size_t recurring; /* its words that recur in other rows, in their columns */
};

/* A number that is quoted with no need, or stored as text, over one that is not. */
static bool is_label_over(struct cell cell, struct cell below, char separator)
{
    if (cell.type == CELL_TEXT)
        return below.type == CELL_NUMBER;
    return cell.quoted && !below.quoted && !memchr(cell.text.at, separator, cell.text.length);
}

static void compare_with_next(struct comparison *comparison, const struct row *first,
                              const struct row *next, char separator,
                              const struct cell_options *options)
{
    comparison->corner_empty = !first->cells.at[0].text.length && next->cells.at[0].text.length;
    for (size_t c = 0; c < MIN(first->filled, next->filled); c++) {
        struct cell cell = first->cells.at[c];
        struct cell below = next->cells.at[c];
        comparison->differs |=
            cell_is_number(below) && (cell_is_number(cell) ? is_label_over(cell, below, separator)
                                                           : !cell_lacks_number(cell, options));
        comparison->over_fraction |= number_spelling(below.text) == SPELLING_REAL;
    }
}

static bool rows_are_equal(const struct row *a, const struct row *b)
{
    for (size_t c = 0; a->filled == b->filled && c < a->filled; c++)
        if (!text_equal(a->cells.at[c].text, b->cells.at[c].text))
            return false;
    return a->filled == b->filled;
}

static struct comparison compare_rows(const struct sample *sample, size_t start,
                                      const struct row *first, const struct cell_options *options)
{
    struct comparison comparison = {0};
    struct row row = {0};
    bool *settled = memory_zeroed(first->filled, sizeof *settled);

    for (size_t c = 0; c < first->filled; c++)
        settled[c] = !cell_is_word(first->cells.at[c], options);
    for (size_t i = start + 1, copy = start; i < sample->rows.count; i++) {
        sample_split(sample, i, &row);
        if (i == start + 1)
            compare_with_next(&comparison, first, &row, sample->dialect.separator, options);
        if (rows_are_equal(first, &row)) {
            comparison.copied |= i - copy < SHORTEST_TABLE || sample->width == 1;
            copy = i;
            continue;
        }
        for (size_t c = 0; c < MIN(first->filled, row.filled); c++)
            if (!settled[c] && texts_are_alike(first->cells.at[c].text, row.cells.at[c].text)) {
                settled[c] = true;
                comparison.recurring++;
            }
    }
    free(settled);
    array_free(&row.cells);
    return comparison;
}

/* What the numbers along a row are like. */
struct series {
    size_t count;
    bool whole; /* none is negative or a fraction, and neighbours differ */
    bool ascends;
    bool descends;
    bool counts; /* from 0, as pandas heads columns without names */
    bool years;
};

static struct series series_of(const struct sample *sample, size_t i)
{
    struct series series = {0, true, true, true, true, true};
    struct row row = {0};
    double previous = NAN;

    sample_split(sample, i, &row);
    for (size_t c = 0; c < row.filled; c++) {
        if (!cell_is_number(row.cells.at[c]))
            continue;
        struct number number = formatted_number_parse(row.cells.at[c].text, 0).number;
        series.whole &= number.spelling != SPELLING_REAL && number.spelling != SPELLING_COMMA &&
                        number.real >= 0 && number.real != previous;
        series.ascends &= !series.count || number.real > previous;
        series.descends &= !series.count || number.real < previous;
        series.counts &= number.real == (double)series.count++;
        series.years &= FIRST_YEAR <= number.real && number.real <= LAST_YEAR;
        previous = number.real;
    }
    series.ascends &= series.count > 1;
    series.descends &= series.count > 2;
    series.counts &= series.whole && series.count > 1;
    series.years &= series.whole && series.ascends;
    array_free(&row.cells);
    return series;
}

/* Few headings have digits, as A1BG does. STAR's counts start with its unmapped reads. */
static bool is_id(struct text name)
{
    return text_has_digit(name) || text_is(name, "N_unmapped");
}

/*
 * Numbers may head columns if they are whole or in order, as years, hours and doses are.
 * HEADER_AUTO says that the row could be either.
 */
static enum header judge_numbers(const struct sample *sample, size_t i, const struct row *first,
                                 struct comparison comparison)
{
    const struct sampled_row *row = &sample->rows.at[i];
    struct series series = series_of(sample, i);
    bool years = series.years && !series_of(sample, i + 1).years;

    if (comparison.differs || (comparison.corner_empty && !row->words && row[1].words))
        return HEADER_PRESENT;
    if (comparison.recurring || (comparison.copied && row->words))
        return HEADER_ABSENT;
    if (cell_is_number(first->cells.at[0])) {
        bool numbered =
            series.counts && (row->words || (series.count > 2 && comparison.over_fraction));
        return years || numbered ? HEADER_AUTO : HEADER_ABSENT;
    }
    if (years || sounds_like_ids(first->cells.at[0].text) ||
        (comparison.corner_empty && series.whole && series.ascends &&
         (series.counts || series.count > 2)))
        return HEADER_PRESENT;
    if (is_id(first->cells.at[0].text))
        return HEADER_ABSENT;
    return series.whole || series.ascends || series.descends ? HEADER_AUTO : HEADER_ABSENT;
}

/* Of a row that fits and has others below it. */
static void judge_row(const struct sample *sample, struct table_start *start,
                      const struct read_options *options)
{
    const struct sampled_row *row = &sample->rows.at[start->row];
    struct row first = {0};
    enum header header = row->words ? HEADER_PRESENT : HEADER_ABSENT;

    sample_split(sample, start->row, &first);
    struct comparison comparison = compare_rows(sample, start->row, &first, &options->cells);
    start->like_records = !comparison.differs &&
                          (2 * comparison.recurring >= MAX(row->words, 1) || sample->width == 1);
    if (options->header)
        header = options->header;
    else if (row->numbers)
        header = judge_numbers(sample, start->row, &first, comparison);
    else if (row->words && !comparison.differs &&
             (comparison.copied || 2 * comparison.recurring >= row->words))
        header = HEADER_AUTO;
    start->header = header == HEADER_PRESENT;
    start->doubtful = header == HEADER_AUTO;
    array_free(&first.cells);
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
    } else if (!row_fits(row, sample->width) || last) {
        start.header = options->header == HEADER_PRESENT || row->words;
        start.width = start.header ? MAX(row->filled, start.width) : start.width;
    } else {
        judge_row(sample, &start, options);
    }
    return start;
}
