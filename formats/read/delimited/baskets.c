/* Lists of items, a basket a line: FIMI's numbers between blanks, or names between punctuation. */
#include "formats/record/baskets.h"

#include "formats/read/delimited/basket_detect.h"

/* In fewer, no item need recur. */
enum { MANY_BASKETS = 20 };

struct basket_reader {
    struct input *input;
    struct scanner scanner;
    char separator; /* of the latest text file */
    size_t earlier_lines;
    byte_array unescaped;
    struct basket_buffer buffer;
};

/* Comments are not split, since a quote in one need not close. */
static bool skip_comments(struct scanner *scanner)
{
    for (;;) {
        if (!source_peek(scanner->source, 2))
            return fail_at("%s", scanner->file);
        if (!line_is_comment(source_window(scanner->source)))
            return true;
        if (!scanner_next_line(scanner))
            return false;
    }
}

static bool next_basket(struct basket_reader *reader)
{
    struct scanner *scanner = &reader->scanner;

    do {
        scanner_skip_empty_lines(scanner);
        if (!skip_comments(scanner) || !scanner_next(scanner))
            return false;
    } while (!scanner_ended(scanner) &&
             (!scanner->row.filled || input_skips_line(reader->input, scanner->line)));
    return scanner_check_encoding(scanner);
}

/* Reads up to the first basket. */
static bool open_file(struct basket_reader *reader)
{
    struct input *input = reader->input;
    struct scanner *scanner = &reader->scanner;

    input_scan(input, scanner);
    scanner->dialect = (struct dialect){input->separator, true};
    if (!scanner_take_separator_line(scanner) || !skip_comments(scanner) ||
        !basket_detect_separator(scanner, reader->separator, input))
        return false;
    if (input->separator != SEPARATOR_TYPED)
        reader->separator = scanner->dialect.separator;
    return (input->options.header != HEADER_PRESENT || next_basket(reader)) &&
           (input->options.by_lines || basket_detect_table(scanner, input));
}

static void add_basket(struct basket_reader *reader)
{
    const struct scanner *scanner = &reader->scanner;
    struct basket_buffer *buffer = &reader->buffer;

    for (size_t c = 0; c < scanner->row.filled; c++) {
        struct cell cell = scanner->row.cells.at[c];
        struct text item = cell_own_text(cell, &reader->unescaped);
        item = cell.quoted ? text_trim(item) : item;
        if (item.length && !text_is_among(item, &reader->input->options.cells.missing))
            basket_buffer_add_item(buffer, codebook_add(&buffer->labels, item));
    }
    basket_buffer_end_basket(buffer);
    names_add_number(&buffer->names, reader->earlier_lines + scanner->line);
}

static bool read_file(struct basket_reader *reader)
{
    struct scanner *scanner = &reader->scanner;

    if (!open_file(reader) || !next_basket(reader))
        return false;
    if (scanner_ended(scanner))
        return fail("%s: it holds no baskets; write one a line, as in milk,bread or 1 2 3",
                    scanner->file);
    for (size_t count = 0; !scanner_ended(scanner); count++) {
        add_basket(reader);
        if (!next_basket(reader))
            return false;
        if (count % 4096 == 0)
            progress("reading %s: %zu baskets", scanner->file, count);
    }
    reader->earlier_lines += scanner->lines_read;
    scanner_close(scanner);
    return true;
}

static struct reader *open_baskets(struct input *input)
{
    struct basket_reader reader = {.input = input};
    const struct basket_buffer *buffer = &reader.buffer;
    bool ok = true;

    basket_buffer_init(&reader.buffer);
    for (size_t i = 0; ok && i < input->count; i++)
        ok = (!i || input->next(input)) && read_file(&reader);
    if (ok && !input->options.by_lines && buffer->items.count >= MANY_BASKETS &&
        buffer->labels.texts.count == buffer->items.indices.count)
        warn("no item recurs; check --separator, or use itemize --baskets if that is so");
    struct reader *baskets = ok ? reader_of_basket_buffer(&reader.buffer, NULL) : NULL;
    scanner_close(&reader.scanner);
    array_free(&reader.unescaped);
    basket_buffer_free(&reader.buffer);
    return baskets;
}

static bool probe(struct input *input, bool *found)
{
    *found = input->options.want == WANT_BASKETS;
    return true;
}

const struct input_format baskets_format = {.title = "a list of baskets",
                                            .level = LEVEL_CELLS,
                                            .excludes = OPTION_DECIMAL | OPTION_TYPE,
                                            .probe = probe,
                                            .open = open_baskets};
