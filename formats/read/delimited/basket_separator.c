/* What parts the items of a basket file, and whether they still hold something that might. */
#include "formats/read/delimited/basket_census.h"
#include "formats/read/delimited/basket_sample.h"

static bool is_fimi(struct text line)
{
    for (size_t i = 0; i < line.length; i++)
        if (!is_digit(line.at[i]) && !strchr(" \t\r\n", line.at[i]))
            return false;
    return true;
}

struct vote {
    char separator;
    size_t split; /* the lines that have it */
    size_t marks; /* how often they do */
    size_t lines;
    bool fimi;      /* there are lines, and they hold only digits and blanks */
    bool recurring; /* the items occur twice or more, on average */
    bool numeric;   /* most are numbers */
};

static bool count_votes(struct vote *vote, const struct scanner *scanner, char separator,
                        const struct text_options *options)
{
    struct sample sample;

    if (!sample_baskets(&sample, scanner, separator, options))
        return false;
    struct census all = take_census(&sample, 0, sample.rows.count, 0, options);
    *vote = (struct vote){.separator = separator,
                          .lines = all.lines,
                          .fimi = all.lines,
                          .recurring = 2 * all.items.count <= all.words + all.numbers,
                          .numeric = all.numbers > all.words};
    for (size_t i = 0; i < sample.rows.count; i++) {
        const struct sampled_row *row = &sample.rows.at[i];
        vote->split += row->cells > 1;
        vote->marks += row->cells - 1;
        vote->fimi &= is_fimi(row->raw);
    }
    census_free(&all);
    array_free(&sample.rows);
    return true;
}

/* One bar a line does not part items among many commas, but a name that recurs may hold many. */
static bool outnumbers(struct vote later, struct vote best)
{
    return later.split >= best.split && later.marks > 4 * best.marks && !best.recurring;
}

/* Names hold blanks, so punctuation wins with a tenth of the lines. They may hold commas too. */
bool basket_sample_separator(struct scanner *scanner, char earlier,
                             const struct text_options *options)
{
    struct vote best = {0};
    struct vote vote;

    if (scanner->dialect.separator)
        return true;
    for (const char *separator = PUNCTUATION; *separator; separator++) {
        if (!count_votes(&vote, scanner, *separator, options))
            return false;
        if (!best.separator || !vote.lines || vote.split > 2 * best.split || outnumbers(vote, best))
            best = vote;
    }
    if (!count_votes(&vote, scanner, SEPARATOR_BLANKS, options))
        return false;
    scanner->dialect.separator = SEPARATOR_BLANKS;
    if (best.fimi)
        return true;
    if (10 * best.split >= best.lines)
        scanner->dialect.separator =
            (vote.numeric && outnumbers(vote, best) ? vote : best).separator;
    else if (earlier)
        scanner->dialect.separator = earlier;
    else if (best.split)
        warn("%s: took blanks to part the items, as few lines have '%c'; if that is wrong, use "
             "itemize --separator",
             scanner->file, best.separator);
    return true;
}

/* The items that hold some mark. */
struct holders {
    size_t count;
    size_t distinct;
    size_t marks;
    size_t lines; /* that have one */
    size_t alone; /* in quotes, on a line of their own */
};

static struct holders find_holders(const struct sample *sample, char mark)
{
    struct holders holders = {0};
    struct dictionary seen = {0};
    struct row row = {0};

    for (size_t i = 0; i < sample->rows.count; i++) {
        size_t earlier = holders.count;
        if (row_split(&row, sample->dialect, sample->rows.at[i].raw, true) != SPLIT_ROW)
            continue;
        for (size_t c = 0; c < row.filled; c++) {
            size_t marks = count_marks(row.cells.at[c].text, mark);
            if (!marks)
                continue;
            dictionary_add(&seen, row.cells.at[c].text);
            holders.count++;
            holders.marks += marks;
            holders.alone += row.filled == 1 && row.cells.at[c].quoted;
        }
        holders.lines += holders.count > earlier;
    }
    holders.distinct = seen.count;
    dictionary_free(&seen);
    array_free(&row.cells);
    return holders;
}

/* A spreadsheet quotes the lists in its one column, but no single name for its blanks. */
static bool are_quoted_lists(const struct sample *sample, struct holders holders)
{
    if (holders.alone < holders.count || 10 * holders.alone <= sample->rows.count)
        return false;
    for (size_t i = 0; i < sample->rows.count; i++)
        if (sample->rows.at[i].filled > 1 && sample->dialect.separator != SEPARATOR_BLANKS)
            return false;
    return true;
}

/* Names recur. Where they may well hold the mark, it also takes one item a line with several. */
static bool are_unsplit(const struct sample *sample, struct holders holders, char mark)
{
    const char *chosen = strchr(PUNCTUATION, sample->dialect.separator);

    if (2 * holders.lines <= sample->rows.count || 2 * holders.distinct <= holders.count)
        return false;
    if (!chosen || !strchr(chosen, mark))
        return holders.lines >= FEW_LINES;
    return holders.lines >= SOME_LINES && holders.count == holders.lines &&
           2 * holders.marks > 3 * holders.count;
}

void basket_sample_report_marks(const struct sample *sample, const char *file,
                                const struct text_options *options)
{
    for (const char *mark = PUNCTUATION; *mark; mark++) {
        struct holders holders = find_holders(sample, *mark);
        const char *name = separator_name(*mark);
        if (are_quoted_lists(sample, holders))
            warn("%s: each line in quotes is one item; if they are lists, use itemize --no-header "
                 "--separator %s --item 1 --split %s, and otherwise --baskets",
                 file, name, name);
        else if (!options->separator && are_unsplit(sample, holders, *mark))
            warn("%s: most lines have an item that holds a %s; check itemize --separator, or use "
                 "--item COL --split %s for a list in one cell",
                 file, name, name);
    }
}
