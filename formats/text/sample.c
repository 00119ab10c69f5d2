#include "formats/text/sample.h"

#include "lib/base/number.h"

enum {
    SAMPLE_BYTES = 64 * 1024,
    SAMPLE_MIN_ROWS = 12,
    SAMPLE_MAX_ROWS = 200,
};

static bool is_number(struct cell cell)
{
    return number_parse(cell.text).spelling != SPELLING_NONE;
}

static bool is_word(struct cell cell, const struct text_options *options)
{
    return !is_number(cell) && !cell_is_missing(cell, &options->missing);
}

static struct sampled_row describe(const struct row *row, size_t line,
                                   const struct text_options *options)
{
    struct sampled_row sampled = {
        .raw = row->raw, .line = line, .cells = row->cells.count, .filled = row->filled};

    for (size_t c = 0; c < row->filled; c++) {
        sampled.numbers += is_number(row->cells.at[c]);
        sampled.words += is_word(row->cells.at[c], options);
    }
    sampled.comment = *row->raw.at == '#' && is_word(row->cells.at[0], options);
    return sampled;
}

/* Separators at the end of a line do not make it wider. */
static bool fits(const struct sampled_row *row, size_t width)
{
    return row->filled <= width && width <= row->cells;
}

static void vote_on_width(struct sample *sample)
{
    const struct sampled_row *rows = sample->rows.at;
    size_t count = sample->rows.count;
    size_t widest = 1;

    for (size_t i = 0; i < count; i++) {
        size_t width = rows[i].cells;
        size_t agreeing = 0;
        if (rows[i].comment)
            continue;
        sample->voting++;
        for (size_t k = 0; k < count; k++)
            agreeing += !rows[k].comment && fits(&rows[k], width);
        if (agreeing > sample->agreeing ||
            (agreeing == sample->agreeing && width > sample->width)) {
            sample->agreeing = agreeing;
            sample->width = width;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (fits(&rows[i], sample->width))
            widest = MAX(widest, rows[i].filled);
    sample->width = widest;
}

static void sample_with(struct sample *sample, struct dialect dialect, const struct source *source,
                        const struct text_options *options)
{
    struct text rest = source_window(source);
    struct row row = {0};

    *sample = (struct sample){.dialect = dialect};
    for (size_t line = 0; sample->rows.count < SAMPLE_MAX_ROWS; line += row.lines) {
        enum split split = row_split(&row, dialect, rest, source->ended);
        /* A stray quote is reported later, if it matters. */
        if (split == SPLIT_OPEN_QUOTE)
            split =
                row_split(&row, (struct dialect){dialect.separator, false}, rest, source->ended);
        if (split == SPLIT_TOO_WIDE)
            sample->width = MAX_COLUMNS + 1;
        if (split != SPLIT_ROW)
            break;
        if (row.filled)
            array_push(&sample->rows, describe(&row, line, options));
        rest = (struct text){rest.at + row.raw.length, rest.length - row.raw.length};
    }
    if (!sample->width)
        vote_on_width(sample);
    array_free(&row.cells);
}

/* Long rows and long preambles need a long window. Comments are not counted. */
static bool widen_window(struct source *source)
{
    for (size_t size = SAMPLE_BYTES; size <= MAX_LINE; size *= 2) {
        if (!source_peek(source, size))
            return false;
        struct text window = source_window(source);
        size_t rows = 0;
        for (size_t i = 1; i < window.length && rows < SAMPLE_MIN_ROWS; i++)
            rows += (window.at[i - 1] == '\n' || window.at[i - 1] == '\r') &&
                    !strchr("\r\n#", window.at[i]);
        if (rows == SAMPLE_MIN_ROWS || source->ended)
            break;
    }
    return true;
}

/* 2 if it splits most rows alike; 1 if it could be right, given titles or faulty rows; else 0. */
static int suitability(const struct sample *sample)
{
    const struct sampled_row *rows = sample->rows.at;
    size_t count = sample->rows.count;
    bool blanks = sample->dialect.separator == SEPARATOR_BLANKS;

    if (sample->width > MAX_COLUMNS ||
        (sample->width >= 2 && 2 * sample->agreeing > sample->voting))
        return 2;
    if (blanks || !count)
        return 0;
    return (rows[0].filled >= 2 && !rows[0].comment) ||
           (count > 1 && rows[count - 1].filled >= 2 && rows[count - 2].filled >= 2) ||
           (count == 2 && rows[0].filled == 1 && rows[1].filled == 2);
}

bool sample_take(struct sample *sample, const struct scanner *scanner,
                 const struct text_options *options)
{
    struct dialect dialect = scanner->dialect;
    int best = 0;

    if (!widen_window(scanner->source))
        return fail_at("%s", scanner->file);
    sample_with(sample, dialect, scanner->source, options);
    for (const char *separator = "\t;|, "; !dialect.separator && *separator && best < 2;
         separator++) {
        struct sample trial;
        if (*separator == options->decimal)
            continue;
        sample_with(&trial, (struct dialect){*separator, dialect.quotes}, scanner->source, options);
        if (suitability(&trial) > best) {
            best = suitability(&trial);
            SWAP(struct sample, trial, *sample);
        }
        array_free(&trial.rows);
    }
    return true;
}

/* Names over numbers. */
static bool is_plainly_header(const struct sample *sample, size_t i)
{
    const struct sampled_row *rows = sample->rows.at;

    return rows[i].words && !rows[i].numbers && i + 1 < sample->rows.count && rows[i + 1].numbers;
}

/* Whether the table could start here, rather than this being a title or a comment. */
static bool could_open(const struct sample *sample, size_t i)
{
    const struct sampled_row *row = &sample->rows.at[i];
    bool full = fits(row, sample->width) && 2 * row->filled > sample->width;
    bool last = i + 1 == sample->rows.count;

    if (row->comment)
        return full && sample->width > 1 && !last && !row[1].comment && row[1].numbers &&
               !is_plainly_header(sample, i + 1) && !text_starts_with(row->raw, "# ");
    if (!row->words)
        return row->numbers || full;
    if (last || is_plainly_header(sample, i + 1))
        return full && (last || row->filled == sample->width) &&
               (last || row[1].line == row->line + 1);
    return full || (fits(row, sample->width) && row->numbers);
}

/* Whether the row above `i` is a header, with too few or too many names. */
static bool has_misfit_header(const struct sample *sample, size_t i)
{
    const struct sampled_row *row = &sample->rows.at[i];

    return i > 0 && !row[-1].comment && row[-1].line + 1 == row->line &&
           (row[-1].filled + 1 == sample->width || row[-1].filled > sample->width) &&
           !fits(&row[-1], sample->width) && !is_plainly_header(sample, i);
}

/*
 * The first row has words and numbers just where the second has. Numbers that name columns, such as
 * years or hours, are whole or ascend, and the name in front of them has no digit, unlike most ids.
 */
static void settle_mixed_row(const struct sample *sample, struct opening *opening,
                             const struct text_options *options)
{
    const struct sampled_row *rows = &sample->rows.at[opening->row];
    struct row first = {0};
    struct row second = {0};
    bool alike = true;
    bool whole = true;
    bool ascending = rows[0].numbers > 1;
    bool digits = false;
    double previous = -INFINITY;

    row_split(&first, sample->dialect, rows[0].raw, true);
    row_split(&second, sample->dialect, rows[1].raw, true);
    for (size_t c = 0; c < MIN(first.filled, second.filled); c++) {
        struct cell cell = first.cells.at[c];
        struct number number = number_parse(cell.text);
        alike &= !(is_word(cell, options) && is_number(second.cells.at[c]));
        alike &= !(cell.quoted && is_number(cell) && !second.cells.at[c].quoted);
        for (size_t i = 0; is_word(cell, options) && i < cell.text.length; i++)
            digits |= is_digit(cell.text.at[i]);
        if (number.spelling == SPELLING_NONE)
            continue;
        whole &= number.spelling != SPELLING_REAL && number.spelling != SPELLING_COMMA &&
                 number.real >= 0 && number.real != previous;
        ascending &= number.real > previous;
        previous = number.real;
    }
    opening->doubtful = alike;
    opening->header = !alike || (!digits && (whole || ascending));
    array_free(&first.cells);
    array_free(&second.cells);
}

/* pandas writes `,0,1,2` over a frame that has no column names. */
static bool counts_columns(const struct sample *sample, const struct sampled_row *sampled)
{
    struct row row = {0};
    bool counts = row_split(&row, sample->dialect, sampled->raw, true) == SPLIT_ROW &&
                  !row.cells.at[0].text.length && row.filled > 2;

    for (size_t c = 1; counts && c < row.filled; c++) {
        struct number number = number_parse(row.cells.at[c].text);
        counts = number.spelling == SPELLING_INTEGER && number.integer == (int64_t)c - 1;
    }
    array_free(&row.cells);
    return counts;
}

struct opening sample_find_opening(const struct sample *sample, const struct text_options *options)
{
    const struct sampled_row *rows = sample->rows.at;
    struct opening opening = {.width = sample->width, .header = true};

    while (opening.row < sample->rows.count && !could_open(sample, opening.row))
        opening.row++;
    if (opening.row == sample->rows.count)
        for (opening.row = 0; opening.row < sample->rows.count && rows[opening.row].comment;)
            opening.row++;
    if (opening.row == sample->rows.count)
        return opening;
    if (has_misfit_header(sample, opening.row))
        opening.row--;

    const struct sampled_row *row = &rows[opening.row];
    bool last = opening.row + 1 == sample->rows.count;
    if (options->header == HEADER_ABSENT) {
        opening.header = false;
    } else if (!fits(row, sample->width) && row->filled + 1 == sample->width) {
        opening.short_header = true;
    } else if (options->header == HEADER_PRESENT || !fits(row, sample->width)) {
        opening.header = options->header == HEADER_PRESENT || row->words;
        opening.width = opening.header ? MAX(row->filled, opening.width) : opening.width;
    } else if (!row->words) {
        /* An empty corner over row names. */
        opening.header = !last && row->numbers + 1 == row->filled &&
                         (row[1].words || counts_columns(sample, row));
    } else if (row->numbers && !last) {
        settle_mixed_row(sample, &opening, options);
    }
    return opening;
}
