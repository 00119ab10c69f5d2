#include "formats/read/delimited/baskets.h"

#include "formats/read/delimited/basket_census.h"
#include "formats/read/delimited/basket_sample.h"
#include "formats/read/encoding.h"
#include "formats/read/jsonl/jsonl.h"
#include "formats/read/xlsx/xlsx.h"
#include "formats/record/baskets.h"

struct basket_text {
    const struct text_options *options;
    struct scanner scanner;
    char separator; /* of the latest file */
    bool sheet;     /* it is a workbook, and so UTF-8 */
    size_t earlier_lines;
    struct charset charset;
    byte_array unescaped;
    struct pile pile;
};

/* Comments are not split, since a quote in one need not close. */
static bool skip_comments(struct scanner *scanner)
{
    struct dialect dialect = scanner->dialect;

    for (;;) {
        if (!source_peek(scanner->source, 2))
            return fail_at("%s", scanner->file);
        if (!line_is_comment(source_window(scanner->source)))
            return true;
        scanner->dialect = (struct dialect){0};
        if (!scanner_next(scanner))
            return false;
        scanner->dialect = dialect;
    }
}

static bool next_basket(struct scanner *scanner)
{
    do {
        scanner_skip_empty_lines(scanner);
        if (!skip_comments(scanner) || !scanner_next(scanner))
            return false;
    } while (scanner->row.cells.count && !scanner->row.filled);
    return true;
}

/* Reads up to the first basket. */
static bool open_baskets(struct basket_text *reader)
{
    const struct text_options *options = reader->options;
    struct scanner *scanner = &reader->scanner;

    reader->sheet = source_is_sheet(scanner->source);
    scanner->dialect =
        (struct dialect){source_separator(scanner->source, options->separator), true};
    if (!scanner_take_separator_line(scanner, &scanner->dialect.separator) ||
        !skip_comments(scanner) || !basket_sample_separator(scanner, reader->separator, options))
        return false;
    reader->separator = scanner->dialect.separator;
    return (options->header != HEADER_PRESENT || next_basket(scanner)) &&
           (options->surely_baskets || basket_sample_check(scanner, options));
}

static struct text text_of_item(struct basket_text *reader, struct cell cell)
{
    struct text text = cell_own_text(cell, &reader->unescaped);

    text = cell.quoted ? text_trim(text) : text;
    return reader->sheet ? text : charset_recode(&reader->charset, text);
}

static bool add_basket(struct basket_text *reader)
{
    const struct scanner *scanner = &reader->scanner;
    struct pile *pile = &reader->pile;

    if (!reader->sheet)
        charset_note(&reader->charset, scanner->file, scanner->line, scanner->row.raw);
    if (!charset_conclude(&reader->charset, reader->options))
        return false;
    for (size_t c = 0; c < scanner->row.filled; c++) {
        struct text item = text_of_item(reader, scanner->row.cells.at[c]);
        if (item.length && !text_is_among(item, &reader->options->missing))
            pile_add_item(pile, codebook_add(&pile->labels, item));
    }
    pile_end_basket(pile);
    names_add_number(&pile->names, reader->earlier_lines + scanner->line);
    return true;
}

static bool read_file(struct basket_text *reader, const char *path, struct source *source)
{
    struct scanner *scanner = &reader->scanner;

    if (!scanner_open(scanner, path, source, reader->options->encoding) ||
        !(source || json_text_refuse(scanner, reader->options)) || !open_baskets(reader) ||
        !next_basket(scanner))
        return false;
    if (!scanner->row.cells.count)
        return fail("%s: it holds no baskets; write one a line, as in milk,bread or 1 2 3",
                    scanner->file);
    for (size_t count = 0; scanner->row.cells.count; count++) {
        if (!add_basket(reader) || !next_basket(scanner))
            return false;
        if (count % 4096 == 0)
            progress("reading %s: %zu baskets", scanner->file, count);
    }
    reader->earlier_lines += scanner->lines_read;
    scanner_close(scanner);
    return true;
}

/* The whole input is judged, since among many items few recur in the first lines. */
static void report_lack_of_repeats(const struct pile *pile)
{
    if (pile->items.count >= MANY_LINES &&
        10 * pile->labels.texts.count > 9 * pile->items.indices.count)
        warn("almost no item recurs; check itemize --separator, or use --baskets if that is so");
}

struct reader *basket_text_open(struct source *first, char *const *paths, size_t count,
                                const struct text_options *options)
{
    struct basket_text reader = {.options = options};
    bool ok = true;

    pile_init(&reader.pile);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_file(&reader, paths[i], i ? NULL : first);
    if (ok && !options->surely_baskets)
        report_lack_of_repeats(&reader.pile);
    struct reader *baskets = ok ? reader_of_pile(&reader.pile, NULL) : NULL;
    scanner_close(&reader.scanner);
    charset_free(&reader.charset);
    array_free(&reader.unescaped);
    pile_free(&reader.pile);
    return baskets;
}
