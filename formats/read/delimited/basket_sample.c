#include "formats/read/delimited/basket_sample.h"

#include "formats/read/delimited/basket_census.h"

enum { MAX_TITLES = 3 };

static bool has_number_column(const struct census *census)
{
    for (size_t c = 0; c < census->numbers_by_column.count; c++)
        if (census->numbers_by_column.at[c] == census->lines)
            return true;
    return false;
}

static bool recurs(const struct census *top, const struct census *rest)
{
    for (size_t code = 0; code < top->items.count; code++)
        if (dictionary_find(&rest->items, dictionary_text(&top->items, code)) != DICTIONARY_ABSENT)
            return true;
    return false;
}

/* Whether a line whose words never recur is unlike the rest by more than chance. */
static bool stands_out(const struct census *top, const struct census *rest)
{
    bool others_recur = 2 * rest->items.count <= rest->words + rest->numbers;

    return (top->headings && !rest->headings) || (rest->lines >= SOME_LINES && others_recur) ||
           rest->lines >= MANY_LINES;
}

static bool heads_table(const struct census *top, const struct census *rest)
{
    bool ragged = 10 * rest->padded > rest->lines;

    if (top->words < 2 || top->numbers || !rest->lines || rest->misfits || recurs(top, rest))
        return false;
    if (ragged)
        return has_number_column(rest) && (rest->words || rest->decimals);
    return (has_number_column(rest) && rest->lines > 1) || stands_out(top, rest);
}

static bool heads_baskets(const struct census *top, const struct census *rest)
{
    bool other_kind = top->numbers ? !top->words && !rest->numbers : !rest->words;
    bool padded = rest->padded && !rest->misfits;
    bool numbered = top->numbered == top->words && !top->numbers && !rest->numbered;

    if (!rest->lines || recurs(top, rest))
        return false;
    return (top->headings && !rest->headings) || (other_kind && rest->lines >= FEW_LINES) ||
           (padded && (numbered || stands_out(top, rest)));
}

/* Why these lines may be a table without a header, or NULL. */
static const char *sign_of_table(const struct census *all)
{
    if (all->lines >= FEW_LINES && all->led == all->lines)
        return "each line starts with a number, which may be an id";
    if (all->lines < FEW_LINES || all->misfits || all->padded == all->lines)
        return NULL;
    if (2 * all->decimals > all->lines && has_number_column(all))
        return "the lines are equally wide, and hold decimals";
    if (all->lines >= SOME_LINES && 2 * all->repeating > all->lines)
        return "the lines are equally wide, and repeat their values";
    return NULL;
}

enum opener { OPENER_BASKET, OPENER_HEADER, OPENER_TABLE };

static enum opener judge_opener(const struct sample *sample, size_t row,
                                const struct text_options *options)
{
    size_t width = sample->rows.at[row].filled;
    struct census top = take_census(sample, row, row + 1, width, options);
    struct census rest = take_census(sample, row + 1, sample->rows.count, width, options);
    enum opener opener = OPENER_BASKET;

    if (heads_table(&top, &rest) && (!row || rest.lines >= FEW_LINES))
        opener = OPENER_TABLE;
    else if (heads_baskets(&top, &rest))
        opener = OPENER_HEADER;
    census_free(&top);
    census_free(&rest);
    return opener;
}

/* How many lines stand above the only gap, if that is near the top. */
static size_t count_titles(const struct sample *sample)
{
    const struct sampled_row *rows = sample->rows.at;
    size_t titles = 0;

    for (size_t i = 1; i < sample->rows.count; i++)
        if (rows[i].line > rows[i - 1].line + 1)
            titles = i;
    return titles <= MAX_TITLES && titles + FEW_LINES <= sample->rows.count ? titles : 0;
}

/* Lines that are set apart at the top, and whose words never recur. */
static bool has_title(const struct sample *sample, const struct text_options *options)
{
    size_t titles = count_titles(sample);
    struct census top = take_census(sample, 0, titles, 0, options);
    struct census rest = take_census(sample, titles, sample->rows.count, 0, options);
    bool found = top.words && !recurs(&top, &rest) && rest.items.count < rest.words + rest.numbers;

    census_free(&top);
    census_free(&rest);
    return found;
}

static bool check_opening(const struct sample *sample, const struct scanner *scanner,
                          const struct text_options *options)
{
    const struct sampled_row *rows = sample->rows.at;

    for (size_t i = 0; i < sample->rows.count && i <= MAX_TITLES; i++) {
        if (judge_opener(sample, i, options) == OPENER_TABLE)
            return fail("%s:%zu: this is the header of a table, not a basket; use itemize "
                        "--basket COL --item COL for one item a line, --item COL --split CHAR for "
                        "a list in one cell, --wide for one basket a row, or --baskets if these "
                        "are baskets after all",
                        scanner->file, scanner->lines_read + 1 + rows[i].line);
        if (rows[i].filled >= sample->width)
            break;
    }
    if (judge_opener(sample, 0, options) == OPENER_HEADER)
        warn("%s:%zu: took this line as a basket; if it is a header, use itemize --header",
             scanner->file, scanner->lines_read + 1 + rows[0].line);
    else if (has_title(sample, options))
        warn("%s:%zu: took this line as a basket; if it is a title, start it with '# '",
             scanner->file, scanner->lines_read + 1 + rows[0].line);
    return true;
}

static void check_body(const struct sample *sample, const struct scanner *scanner,
                       const struct text_options *options)
{
    size_t width = MAX(sample->width, 2);
    struct census all = take_census(sample, 0, sample->rows.count, width, options);
    const char *sign = sign_of_table(&all);

    if (sign)
        warn("%s: read as baskets, though %s; for a table use itemize --basket COL --item COL or "
             "--wide, and otherwise --baskets",
             scanner->file, sign);
    else if (!all.misfits && all.absent > 1)
        warn("%s: cells such as NA or ? were read as items; if they are padding, use itemize --na",
             scanner->file);
    census_free(&all);
}

bool basket_sample_check(const struct scanner *scanner, const struct text_options *options)
{
    struct sample sample;

    if (!sample_baskets(&sample, scanner, scanner->dialect.separator, options))
        return false;
    bool ok = !sample.rows.count || options->header || check_opening(&sample, scanner, options);
    if (ok && sample.rows.count) {
        check_body(&sample, scanner, options);
        basket_sample_report_marks(&sample, scanner->file, options);
    }
    array_free(&sample.rows);
    return ok;
}
