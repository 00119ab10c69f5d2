/* Lists of items, a basket a line: FIMI's numbers between blanks, or names between punctuation. */
#include "formats/record/baskets.h"

#include <ctype.h>

#include "formats/read/delimited/basket_detect.h"
#include "formats/read/delimited/basket_layout.h"
#include "formats/read/delimited/basket_spmf.h"

/* In fewer, no item need recur. */
enum { MANY_BASKETS = 20 };

struct basket_reader {
    struct input *input;
    struct scanner scanner;
    char separator; /* of the latest text file */
    struct basket_layout layout;
    bool ascii; /* the latest row is */
    bool spmf;
    struct spmf_names names;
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
             (!scanner->row.filled || input_skips_line(reader->input, scanner->line) ||
              (reader->spmf && scanner_check_encoding(scanner) &&
               spmf_take_remark(&reader->names, scanner->row.raw))));
    reader->ascii = text_is_ascii(scanner->row.raw);
    return reader->ascii || scanner_check_encoding(scanner);
}

/* Reads up to the first basket. */
static bool open_file(struct basket_reader *reader)
{
    struct input *input = reader->input;
    struct scanner *scanner = &reader->scanner;

    input_scan(input, scanner);
    spmf_names_free(&reader->names);
    if ((reader->spmf = spmf_recognise(source_window(scanner->source)))) {
        scanner->dialect = (struct dialect){.separator = SEPARATOR_BLANKS};
        reader->layout = (struct basket_layout){0};
        return true;
    }
    scanner->dialect = (struct dialect){input->separator, true};
    if (!scanner_take_separator_line(scanner) || !skip_comments(scanner) ||
        !basket_detect_separator(scanner, reader->separator, input))
        return false;
    if (input->separator != SEPARATOR_TYPED)
        reader->separator = scanner->dialect.separator;
    return basket_layout_detect(&reader->layout, scanner, input) &&
           (!reader->layout.header || next_basket(reader));
}

static bool add_basket(struct basket_reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct row *row = &scanner->row;
    struct basket_buffer *buffer = &reader->buffer;
    const struct cell_options *options = &reader->input->options.cells;

    if (reader->spmf && !spmf_name_items(&reader->names, row))
        return fail_in_row(scanner);
    if (reader->layout.padded)
        basket_layout_unpad(&reader->layout, row, options);
    bool plain = reader->ascii && !reader->spmf;
    for (size_t c = reader->layout.ids; c < row->filled; c++) {
        struct cell cell = row->cells.at[c];
        struct text item =
            plain && !cell.quoted ? cell.text : text_trim(cell_own_text(cell, &reader->unescaped));
        if (item.length && !text_is_among(item, &options->missing))
            basket_buffer_add_item(buffer, codebook_add(&buffer->labels, item));
    }
    basket_buffer_end_basket(buffer);
    if (reader->layout.ids && row->cells.at[0].text.length)
        column_add_text(&buffer->names, cell_own_text(row->cells.at[0], &reader->unescaped));
    else
        names_add_number(&buffer->names, reader->earlier_lines + scanner->line);
    return true;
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
        if (!add_basket(reader) || !next_basket(reader))
            return false;
        if (count % 4096 == 0)
            progress("reading %s: %zu baskets", scanner->file, count);
    }
    reader->earlier_lines += scanner->lines_read;
    scanner_close(scanner);
    return true;
}

/* Where no item recurs, any blank or punctuation in the items may be the true separator. */
static bool check_items_recur(const struct basket_buffer *buffer, const struct input *input)
{
    const struct dictionary *items = &buffer->labels.texts;

    if (input->options.by_lines || input->options.separator || buffer->items.count < MANY_BASKETS ||
        items->count < buffer->items.indices.count)
        return true;
    for (size_t code = 0; code < items->count; code++) {
        struct text item = dictionary_text(items, code);
        for (size_t i = 0; i < item.length; i++)
            if (item.at[i] == ' ' || ispunct((unsigned char)item.at[i]))
                return fail("%s: no item recurs, so '%.*s' may be several; say what parts them "
                            "with --separator, or use itemize --baskets if it is one",
                            input_file_name(input), TEXT_ARGS(item));
    }
    return true;
}

static struct reader *open_baskets(struct input *input)
{
    struct basket_reader reader = {.input = input};
    bool ok = true;

    basket_buffer_init(&reader.buffer);
    for (size_t i = 0; ok && i < input->count; i++)
        ok = (!i || input->next(input)) && read_file(&reader);
    ok = ok && (reader.spmf || check_items_recur(&reader.buffer, input));
    struct reader *baskets = ok ? reader_of_basket_buffer(&reader.buffer, NULL) : NULL;
    scanner_close(&reader.scanner);
    spmf_names_free(&reader.names);
    array_free(&reader.unescaped);
    basket_buffer_free(&reader.buffer);
    return baskets;
}

static bool probe(struct input *input, bool *found)
{
    *found = input->options.want == WANT_BASKETS || spmf_recognise(source_window(input->source));
    return true;
}

const struct input_format baskets_format = {.title = "a list of baskets",
                                            .level = LEVEL_CELLS,
                                            .excludes = OPTION_DECIMAL | OPTION_TYPE,
                                            .probe = probe,
                                            .open = open_baskets};
