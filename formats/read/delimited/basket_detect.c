#include "formats/read/delimited/basket_detect.h"

#include "formats/infer/role_infer.h"
#include "lib/base/bits.h"

/* Fewer lines than these are alike by chance. */
enum { FEW_LINES = 3, CONVINCING_LINES = 8 };

static bool sample_baskets(struct sample *sample, const struct scanner *scanner, char separator,
                           const struct input *input)
{
    struct scanner trial = *scanner;
    size_t kept = 0;

    trial.dialect.separator = separator;
    if (!dialect_detect(sample, &trial, input))
        return false;
    for (size_t i = 0; i < sample->rows.count; i++)
        if (!sample->rows.at[i].comment)
            sample->rows.at[kept++] = sample->rows.at[i];
    sample->rows.count = kept;
    return true;
}

static const char separators[] = PUNCTUATION " ";
enum { BLANKS = sizeof separators - 2, NO_VOTE };

/* The first separator that the line has outside quotes. Between whole numbers, a tab is a blank. */
static size_t vote_of(struct text line)
{
    unsigned found = 1U << NO_VOTE;
    bool digits = true;
    bool quoted = false;

    while (line.length && is_break(line.at[line.length - 1]))
        line.length--;
    line = text_trim(line);
    for (size_t i = 0; i < line.length; i++) {
        const char *mark = memchr(separators, line.at[i], BLANKS + 1);
        quoted ^= line.at[i] == '"';
        found |= mark && !quoted ? 1U << (mark - separators) : 0;
        digits &= is_digit(line.at[i]) || line.at[i] == ' ' || line.at[i] == '\t';
    }
    return word_first(digits ? found >> BLANKS << BLANKS : found);
}

/*
 * Names hold blanks, so a line with only those may be one item: a majority of them
 * proves nothing.
 */
bool basket_detect_separator(struct scanner *scanner, char earlier, const struct input *input)
{
    size_t votes[NO_VOTE + 1] = {0};
    size_t best = 0;
    struct sample sample;

    if (scanner->dialect.separator)
        return true;
    if (!sample_baskets(&sample, scanner, SEPARATOR_NONE, input))
        return false;
    for (size_t i = 0; i < sample.rows.count; i++)
        votes[vote_of(sample.rows.at[i].raw)]++;
    array_free(&sample.rows);
    for (size_t k = 1; k < BLANKS; k++)
        best = votes[k] > votes[best] ? k : best;
    scanner->dialect.separator = (char)(votes[best] ? separators[best]
                                        : earlier   ? earlier
                                                    : SEPARATOR_BLANKS);
    return !votes[best] || votes[best] >= votes[BLANKS] || earlier == separators[best] ||
           fail(
               "%s: some lines have a %s, and more have only blanks; say which part the items with "
               "--separator %s or --separator blanks",
               scanner->file, separator_name(separators[best]), separator_name(separators[best]));
}

/* What some lines of the sample hold, and how they would fit a table of some width. */
struct line_stats {
    struct dictionary items;
    size_t lines;
    size_t misfits;
    size_t padded;    /* they fit by empty cells at the end */
    size_t repeating; /* they have an item twice */
    size_t led;       /* they have one number, in front of words */
    size_t words, numbers, decimals, headings;
    size_t numbered; /* words that end in a digit */
    size_t absent;   /* cells such as NA */
    bool number_column;
};

static void count_item(struct line_stats *stats, struct text item, enum spelling spelling)
{
    stats->words += !spelling;
    stats->numbers += spelling != SPELLING_NONE;
    stats->decimals += spelling == SPELLING_REAL || spelling == SPELLING_COMMA;
    stats->headings += !spelling && sounds_like_heading(item);
    stats->numbered += !spelling && is_digit(item.at[item.length - 1]);
}

static struct line_stats count_lines(const struct sample *sample, size_t first, size_t end,
                                     size_t width, const struct cell_options *options)
{
    struct line_stats stats = {.lines = end - first};
    size_array numbers = {0}; /* in each column */
    size_array latest = {0};  /* the line that had each item last, from 1 */
    struct row row = {0};

    for (size_t i = first; i < end; i++) {
        const struct sampled_row *line = &sample->rows.at[i];
        bool repeating = false;
        if (row_split(&row, sample->dialect, line->raw, true) != SPLIT_ROW)
            continue;
        array_pad(&numbers, row.filled);
        for (size_t c = 0; c < row.filled; c++) {
            struct text item = row.cells.at[c].text;
            if (cell_is_missing(row.cells.at[c], options)) {
                stats.absent += item.length && !text_is_among(item, &options->missing);
                continue;
            }
            enum spelling spelling = number_spelling(item);
            size_t code = dictionary_add(&stats.items, item);
            count_item(&stats, item, spelling);
            stats.number_column |= spelling && ++numbers.at[c] == stats.lines;
            array_pad(&latest, code + 1);
            repeating |= latest.at[code] == i + 1;
            latest.at[code] = i + 1;
        }
        stats.misfits += !row_fits(line, width);
        stats.padded += line->filled < width;
        stats.repeating += repeating;
        stats.led += line->numbers == 1 && line->words && cell_is_number(row.cells.at[0]);
    }
    array_free(&numbers);
    array_free(&latest);
    array_free(&row.cells);
    return stats;
}

static bool share_an_item(const struct dictionary *few, const struct dictionary *many)
{
    for (size_t code = 0; code < few->count; code++)
        if (dictionary_find(many, dictionary_text(few, code)) != DICTIONARY_ABSENT)
            return true;
    return false;
}

enum line_kind { LINE_BASKET, LINE_BASKETS_HEADER, LINE_TABLE_HEADER };

/* For a line none of whose items recurs below it. A spreadsheet pads short baskets. */
static enum line_kind compare_lines(const struct line_stats *top, const struct line_stats *rest)
{
    bool headings = top->headings && !rest->headings;
    bool unlike = headings || (rest->lines >= CONVINCING_LINES && !rest->misfits);
    bool ragged = 2 * rest->padded > rest->lines;
    bool ids = rest->number_column && rest->lines > 1 && (!ragged || rest->words);

    if (top->words > 1 && !top->numbers && !rest->misfits && (ids || (unlike && !ragged)))
        return LINE_TABLE_HEADER;
    bool other_kind = top->numbers ? !top->words && !rest->numbers : !rest->words;
    bool numbered = top->numbered == top->words && !top->numbers && !rest->numbered;
    return headings || (other_kind && rest->lines >= FEW_LINES) ||
                   (rest->padded && !rest->misfits && (unlike || numbered))
               ? LINE_BASKETS_HEADER
               : LINE_BASKET;
}

static enum line_kind classify_line(const struct sample *sample, size_t i,
                                    const struct cell_options *options)
{
    size_t width = sample->rows.at[i].filled;
    struct line_stats top = count_lines(sample, i, i + 1, width, options);
    struct line_stats rest = count_lines(sample, i + 1, sample->rows.count, width, options);
    enum line_kind kind = !rest.lines || share_an_item(&top.items, &rest.items)
                              ? LINE_BASKET
                              : compare_lines(&top, &rest);

    dictionary_free(&top.items);
    dictionary_free(&rest.items);
    return kind;
}

/* Titles above a table's header are narrower than it is. */
static bool check_no_table(const struct sample *sample, const struct scanner *scanner,
                           const struct cell_options *options)
{
    const struct sampled_row *rows = sample->rows.at;

    for (size_t i = 0; i < sample->rows.count && (!i || i + FEW_LINES < sample->rows.count); i++) {
        bool wide = rows[i].filled >= sample->width;
        if ((wide || !i) && classify_line(sample, i, options) == LINE_TABLE_HEADER)
            return fail("%s:%zu: this is the header of a table, not a basket; use itemize "
                        "--basket COL --item COL for one item a line, --item COL --split CHAR for "
                        "a list in one cell, --wide for one basket a row, or --baskets if these "
                        "are baskets after all",
                        scanner->file, scanner->lines_read + 1 + rows[i].line);
        if (wide)
            break;
    }
    return true;
}

/* The lines are split as baskets, and then with the separator that a table would get. */
static bool check_header(const struct sample *sample, const struct scanner *scanner,
                         const struct input *input)
{
    const struct cell_options *options = &input->options.cells;
    struct sample table = {0};
    bool ok = check_no_table(sample, scanner, options) &&
              (input->separator || (sample_baskets(&table, scanner, 0, input) &&
                                    check_no_table(&table, scanner, options)));

    if (ok && classify_line(sample, 0, options) == LINE_BASKETS_HEADER)
        warn("%s:%zu: took this line as a basket; if it is a header, use --header", scanner->file,
             scanner->lines_read + 1 + sample->rows.at[0].line);
    array_free(&table.rows);
    return ok;
}

/* Why these lines may be a table without a header, or NULL. */
static const char *sign_of_table(const struct line_stats *all)
{
    if (all->lines < FEW_LINES)
        return NULL;
    if (all->led == all->lines)
        return "each line starts with a number, which may be an id";
    if (all->misfits || all->padded == all->lines)
        return NULL;
    if (all->decimals && all->number_column)
        return "the lines are equally wide, and hold decimals";
    return all->repeating >= CONVINCING_LINES
               ? "the lines are equally wide, and repeat their values"
               : NULL;
}

static void report_table(const struct sample *sample, const char *file,
                         const struct cell_options *options)
{
    struct line_stats all =
        count_lines(sample, 0, sample->rows.count, MAX(sample->width, 2), options);
    const char *sign = sign_of_table(&all);

    if (sign)
        warn("%s: read as baskets, though %s; for a table use itemize --basket COL --item COL or "
             "--wide, and otherwise --baskets",
             file, sign);
    else if (!all.misfits && all.absent > 1)
        warn("%s: cells such as NA or ? were read as items; if they are padding, use --na", file);
    dictionary_free(&all.items);
}

/* A name may hold one comma. An item with several on every line, or with quotes for itself, is a
 * list. */
static bool holds_lists(const struct sample *sample, char mark)
{
    size_t lists = 0;
    size_t quoted = 0;
    size_t split = 0;

    for (size_t i = 0; i < sample->rows.count; i++) {
        const struct sampled_row *line = &sample->rows.at[i];
        size_t marks = count_marks(line->raw, mark);
        lists += marks > 1;
        quoted += marks && line->filled == 1 && *line->raw.at == '"';
        split += line->filled > 1;
    }
    return (lists >= FEW_LINES && lists == sample->rows.count) ||
           (quoted && (!split || sample->dialect.separator == SEPARATOR_BLANKS));
}

bool basket_detect_table(const struct scanner *scanner, const struct input *input)
{
    const struct read_options *options = &input->options;
    struct sample sample;

    if (!sample_baskets(&sample, scanner, scanner->dialect.separator, input))
        return false;
    bool ok = !sample.rows.count || options->header || check_header(&sample, scanner, input);
    if (ok)
        report_table(&sample, scanner->file, &options->cells);
    for (const char *mark = PUNCTUATION; ok && !options->separator && *mark; mark++)
        if (*mark != sample.dialect.separator && holds_lists(&sample, *mark))
            warn(
                "%s: its items hold a %s; check --separator, or for a list in one cell use itemize --item COL --split %s",
                scanner->file, separator_name(*mark), separator_name(*mark));
    array_free(&sample.rows);
    return ok;
}
