#include "formats/read/delimited/basket_layout.h"

#include "formats/infer/heading_words.h"
#include "formats/read/delimited/basket_stats.h"

enum { CONVINCING_LINES = 8 };

/* Two cells or more from `first` on count up from 0, 1 or 2, as in V1,V2,V3. */
static bool counts_columns(const struct row *row, size_t first)
{
    size_t expected = 0;

    for (size_t c = first; c < row->filled; c++) {
        struct text heading = row->cells.at[c].text;
        struct text stem = without_last_digits(heading);
        size_t number =
            small_number((struct text){heading.at + stem.length, heading.length - stem.length});
        if (c == first ? number > 2
                       : number != expected ||
                             !text_equal(stem, without_last_digits(row->cells.at[first].text)))
            return false;
        expected = number + 1;
    }
    return row->filled >= first + 2;
}

/* What the first line says, if it is a header. */
struct heading {
    bool numbered;
    struct text stem; /* of the numbered headings */
    bool from_zero;
    bool corner; /* the first heading is empty, as over the index of pandas or R */
    bool ids;
};

static struct heading read_heading(const struct sample *sample)
{
    struct heading heading = {0};
    struct row row = {0};

    sample_split(sample, 0, &row);
    if (row.filled > 1) {
        struct text first = row.cells.at[0].text;
        struct text second = row.cells.at[1].text;
        bool all = counts_columns(&row, 0);
        heading.numbered = all || counts_columns(&row, 1);
        heading.stem = without_last_digits(second);
        heading.from_zero = text_is(first, "0");
        heading.corner = !first.length;
        /* In Item,Item.1,Item.2 the first column is like the others. */
        bool alike = second.length >= first.length && !memcmp(first.at, second.at, first.length);
        heading.ids =
            heading.corner || (!all && !alike && (heading.numbered || sounds_like_ids(first)));
    }
    array_free(&row.cells);
    return heading;
}

static bool has_numbered_item(const struct dictionary *items, struct text stem)
{
    for (size_t code = 0; code < items->count; code++) {
        struct text item = dictionary_text(items, code);
        if (ends_in_digit(item) && text_equal(without_last_digits(item), stem))
            return true;
    }
    return false;
}

static bool share_an_item(const struct dictionary *few, const struct dictionary *many)
{
    for (size_t code = 0; code < few->count; code++)
        if (dictionary_find(many, dictionary_text(few, code)) != DICTIONARY_ABSENT)
            return true;
    return false;
}

enum top_line { TOP_BASKET, TOP_HEADER, TOP_DOUBTFUL, TOP_TABLE_HEADER };

static struct line_stats count_below(struct lines lines, size_t line)
{
    lines.first = line + 1;
    lines.width = lines.sample->rows.at[line].filled;
    return line_stats_count(lines);
}

/* Columns are only numbered over baskets if those look like no table: ragged, and without gaps. */
static enum top_line classify_numbered(struct lines all, const struct heading *heading)
{
    all.ids |= heading->ids;
    struct line_stats rest = count_below(all, 0);
    bool like_items = !heading->corner && has_numbered_item(&rest.items, heading->stem);

    dictionary_free(&rest.items);
    if (like_items)
        return heading->from_zero && rest.shorter && !rest.misfits ? TOP_DOUBTFUL : TOP_BASKET;
    if (rest.longer)
        return TOP_DOUBTFUL;
    return 2 * rest.shorter > rest.lines && !rest.gaps && !rest.repeating ? TOP_HEADER
                                                                          : TOP_TABLE_HEADER;
}

/* For a line none of whose items recurs below it. A spreadsheet pads short baskets. */
static enum top_line classify_by_contrast(const struct line_stats *top,
                                          const struct line_stats *rest)
{
    bool headings = top->headings && !rest->headings;
    bool unlike = headings || (rest->lines >= CONVINCING_LINES && !rest->misfits);
    bool ragged = 2 * rest->shorter > rest->lines;
    bool ids = rest->number_column && rest->lines > 1 && (!ragged || rest->words);

    if (top->words > 1 && !top->numbers && !rest->misfits && (ids || (unlike && !ragged)))
        return TOP_TABLE_HEADER;
    bool other_kind = top->numbers ? !top->words && !rest->numbers : !rest->words;
    bool widest = rest->shorter && !rest->longer;
    bool others_recur = rest->words + rest->numbers > rest->items.count;
    bool apart =
        rest->misfits ? rest->lines >= CONVINCING_LINES && top->words > 1 : unlike || others_recur;
    return headings || (other_kind && rest->lines >= FEW_LINES) || (widest && apart) ? TOP_DOUBTFUL
                                                                                     : TOP_BASKET;
}

/* One cell, and then a blank line, in a file that has none between its next lines. */
static bool is_title(const struct sample *sample)
{
    const struct sampled_row *rows = sample->rows.at;

    return sample->rows.count > FEW_LINES && rows[0].filled == 1 && !rows[1].touches &&
           rows[2].touches;
}

static enum top_line classify_line(struct lines all, size_t line)
{
    struct line_stats rest = count_below(all, line);
    enum top_line kind = TOP_BASKET;

    all.first = line;
    all.end = line + 1;
    struct line_stats top = line_stats_count(all);
    if (rest.lines && !share_an_item(&top.items, &rest.items)) {
        kind = classify_by_contrast(&top, &rest);
        if (kind == TOP_BASKET && is_title(all.sample))
            kind = TOP_DOUBTFUL;
    }
    dictionary_free(&top.items);
    dictionary_free(&rest.items);
    return kind;
}

static bool fail_table(const struct sample *sample, size_t line, const struct scanner *scanner)
{
    return fail("%s:%zu: this is the header of a table, not a basket; use itemize --basket COL "
                "--item COL for one item a line, --item COL --split CHAR for a list in one cell, "
                "--wide for one basket a row, or --baskets if these are baskets after all, with "
                "--header if this line is none",
                scanner->file, scanner->lines_read + 1 + sample->rows.at[line].line);
}

/* Titles above a table's header are narrower than it is. */
static bool check_no_table(struct lines all, const struct scanner *scanner)
{
    const struct sample *sample = all.sample;

    for (size_t i = 0; i < all.end && (!i || i + FEW_LINES < all.end); i++) {
        bool wide = sample->rows.at[i].filled >= sample->width;
        if ((wide || !i) && classify_line(all, i) == TOP_TABLE_HEADER)
            return fail_table(sample, i, scanner);
        if (wide)
            break;
    }
    return true;
}

static struct lines lines_of(const struct sample *sample, const struct read_options *options)
{
    return (struct lines){sample,         0, sample->rows.count, sample->width, options->has_ids,
                          &options->cells};
}

/* The lines are split as baskets, and then with the separator that a table would get. */
static bool detect_header(bool *header, const struct sample *sample, const struct scanner *scanner,
                          const struct input *input)
{
    struct lines all = lines_of(sample, &input->options);
    struct heading heading = read_heading(sample);
    enum top_line kind =
        heading.numbered && all.end > 1 ? classify_numbered(all, &heading) : TOP_BASKET;
    struct sample table = {0};

    if (kind == TOP_BASKET && heading.corner && all.end > 1)
        kind = TOP_DOUBTFUL;
    if ((*header = kind == TOP_HEADER))
        return true;
    if (kind == TOP_TABLE_HEADER)
        return fail_table(sample, 0, scanner);
    bool ok = check_no_table(all, scanner) &&
              (input->separator || (basket_sample(&table, scanner, 0, input) &&
                                    check_no_table(lines_of(&table, &input->options), scanner)));
    array_free(&table.rows);
    return ok && ((kind == TOP_BASKET && classify_line(all, 0) == TOP_BASKET) ||
                  fail("%s:%zu: this line may be a header or a basket; say which with --header or "
                       "--no-header",
                       scanner->file, scanner->lines_read + 1 + sample->rows.at[0].line));
}

/* Why these lines may be a table without a header, or NULL. */
static const char *sign_of_table(const struct line_stats *all, const struct basket_layout *layout)
{
    if (all->misfits || all->shorter == all->lines)
        return NULL;
    if (all->decimals && all->number_column && !layout->floats)
        return "hold decimals";
    return all->repeating >= CONVINCING_LINES ? "repeat their values" : NULL;
}

/* Numbers between blanks are FIMI's, which has no ids. */
static bool may_have_ids(const struct line_stats *all, const struct sample *sample)
{
    bool counted = all->lines >= CONVINCING_LINES && all->counting + 1 == all->lines &&
                   sample->dialect.separator != SEPARATOR_BLANKS;

    return all->words + all->numbers > all->lines &&
           (counted || (all->led == all->lines && all->words));
}

static bool check_only_items(const struct line_stats *all, const struct sample *sample,
                             const struct basket_layout *layout, const char *file)
{
    const char *sign = sign_of_table(all, layout);

    if (all->lines < FEW_LINES)
        return true;
    if (may_have_ids(all, sample))
        return fail("%s: each line starts with what may be an id; use itemize --ids if it names "
                    "the line's basket, --no-header --basket 1 --item 2 for one item a line, or "
                    "--baskets if it is an item",
                    file);
    return !sign || fail("%s: its lines are equally wide and %s, as in a table; use itemize --wide "
                         "or --basket COL --item COL, or --baskets if each line is a basket",
                         file, sign);
}

static bool detect_in(struct basket_layout *layout, const struct sample *sample,
                      const struct scanner *scanner, const struct input *input)
{
    const struct read_options *options = &input->options;
    struct lines baskets = lines_of(sample, options);

    if (!options->header && !options->by_lines &&
        !detect_header(&layout->header, sample, scanner, input))
        return false;
    layout->ids |= layout->header && read_heading(sample).ids;
    baskets.first = layout->header;
    baskets.ids = layout->ids;
    struct line_stats all = line_stats_count(baskets);
    dictionary_free(&all.items);
    layout->padded = !all.misfits && (all.marks || sample->dialect.separator != SEPARATOR_BLANKS);
    layout->quotes_make_items = all.bare;
    layout->na_is_code =
        all.na_before_item && !all.na_twice && all.words && all.capitals == all.words;
    layout->floats = all.shorter && !all.words && all.whole_decimals == all.decimals;
    return options->by_lines ||
           ((options->separator || basket_check_separator(sample, scanner->file)) &&
            check_only_items(&all, sample, layout, scanner->file));
}

bool basket_layout_detect(struct basket_layout *layout, const struct scanner *scanner,
                          const struct input *input)
{
    struct sample sample;

    *layout = (struct basket_layout){.header = input->options.header == HEADER_PRESENT,
                                     .ids = input->options.has_ids};
    if (!basket_sample(&sample, scanner, scanner->dialect.separator, input))
        return false;
    bool ok = !sample.rows.count || detect_in(layout, &sample, scanner, input);
    array_free(&sample.rows);
    return ok;
}

void basket_layout_unpad(const struct basket_layout *layout, struct row *row,
                         const struct cell_options *options)
{
    for (size_t c = layout->ids; c < row->filled; c++) {
        struct cell *cell = &row->cells.at[c];
        if (layout->floats && is_whole_decimal(cell->text))
            cell->text.length -= strlen(".0");
        else if (spells_no_item(row, c, layout->ids, options) &&
                 !(layout->quotes_make_items && cell->quoted) &&
                 !(layout->na_is_code && text_is(cell->text, "NA")))
            cell->text.length = 0;
    }
}
