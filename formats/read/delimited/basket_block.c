#include "formats/read/delimited/basket_block.h"

#include "formats/read/delimited/dialect_detect.h"
#include "lib/base/bits.h"
#include "lib/base/digits.h"

#define BLOCK_BYTES (256 * KIB)

enum {
    FIRST_WORD = 10000000, /* above every small_number */
    MOST_KEPT_WORDS = 1 << 16,
};

/* Comments are not split, since a quote in one need not close. */
static bool next_row(struct scanner *scanner)
{
    if (!source_peek(scanner->source, 2))
        return fail_at("%s", scanner->file);
    return line_is_comment(source_window(scanner->source)) ? scanner_next_line(scanner)
                                                           : scanner_next(scanner);
}

static bool is_basket(const struct basket_file *file, const struct scanner *scanner)
{
    const struct row *row = &scanner->row;

    return row->filled && !line_is_comment(row->raw) &&
           !input_skips_line(file->input, scanner->line) &&
           !(file->spmf && scanner_check_encoding(scanner) &&
             spmf_take_remark(file->spmf, row->raw));
}

bool basket_file_next(const struct basket_file *file, struct scanner *scanner)
{
    do {
        scanner_skip_empty_lines(scanner);
        if (!next_row(scanner))
            return false;
    } while (!scanner_ended(scanner) && !is_basket(file, scanner));
    return text_is_ascii(scanner->row.raw) || scanner_check_encoding(scanner);
}

static bool may_have_comments(struct text text)
{
    const char *end = text.at + text.length;

    for (const char *at = text.at; (at = memchr(at, '#', (size_t)(end - at))); at++)
        if (at == text.at || is_break(at[-1]))
            return true;
    return false;
}

bool basket_block_cut(struct basket_block *block, const struct basket_file *file,
                      struct scanner *from)
{
    struct table_bounds bounds = {0};
    bool ended = false;

    block->text.count = 0;
    block->file =
        (struct reread){file->input->paths[file->input->current], .dialect = from->dialect};
    block->lines = from->lines_read;
    if (!source_peek(from->source, BLOCK_BYTES))
        return fail_at("%s", from->file);
    if (may_have_comments(source_window(from->source)))
        bounds.next_row = next_row;
    return row_block_cut(&block->text, BLOCK_BYTES, &bounds, from, &ended);
}

static void end_basket(struct basket_block *block)
{
    struct column *items = &block->items;

    column_end_list(items, items->indices.count - items->starts.at[items->count]);
}

static void code_waiting_words(struct basket_block *block)
{
    if (dictionary_is_large(&block->words))
        dictionary_prefetch(&block->words, block->waiting, block->waiting_count);
    for (size_t i = 0; i < block->waiting_count; i++)
        block->items.indices.at[block->places[i]] =
            FIRST_WORD + (uint32_t)dictionary_add(&block->words, block->waiting[i]);
    block->waiting_count = 0;
}

/* Only an item that lies in the block's own text can wait. */
static void add_item(struct basket_block *block, struct text item, bool can_wait)
{
    size_t number = small_number(item);

    array_push(&block->items.indices, (uint32_t)number);
    if (number != SIZE_MAX)
        return;
    block->waiting[block->waiting_count] = item;
    block->places[block->waiting_count++] = block->items.indices.count - 1;
    if (block->waiting_count == MOST_PREFETCHED || !can_wait)
        code_waiting_words(block);
}

static bool add_basket(struct basket_block *block, const struct basket_file *file,
                       struct scanner *scanner)
{
    struct row *row = &scanner->row;
    const struct cell_options *options = &file->input->options.cells;

    if (file->spmf && !spmf_name_items(file->spmf, row))
        return fail_in_row(scanner);
    if (file->layout.padded)
        basket_layout_unpad(&file->layout, row, options);
    bool plain = !file->spmf && text_is_ascii(row->raw);
    for (size_t c = file->layout.ids; c < row->filled; c++) {
        struct cell cell = row->cells.at[c];
        block->unescaped.count = 0;
        struct text item =
            plain && !cell.quoted ? cell.text : text_trim(cell_own_text(cell, &block->unescaped));
        if (item.length && !text_is_among(item, &options->missing))
            add_item(block, item, !file->spmf && !block->unescaped.count);
    }
    end_basket(block);
    if (file->layout.ids && row->cells.at[0].text.length)
        column_add_text(&block->names, cell_own_text(row->cells.at[0], &block->unescaped));
    else
        names_add_number(&block->names, file->earlier_lines + scanner->line);
    return true;
}

/* Reads small numbers between separators, and gives the place of whatever else comes. */
static const char *read_numbers(const char *at, char separator, uint32_t **numbers)
{
    for (;; at++) {
        uint64_t others;
        uint64_t digits = load_eight_digits(at, &others);
        size_t length = others ? word_first(others) / 8 : sizeof digits;
        if ((length > CODEBOOK_DIGITS) | ((length > 1) & (*at == '0')))
            return at;
        **numbers = (uint32_t)join_eight_digits(digits << 8 << 8 * (CODEBOOK_DIGITS - length));
        *numbers += length > 0;
        at += length;
        if (*at != separator)
            return at;
    }
}

/* Takes the lines that have nothing but small numbers, as FIMI's do, without making cells. */
static void add_number_lines(struct basket_block *block, const struct basket_file *file,
                             struct scanner *scanner)
{
    index_array *items = &block->items.indices;

    for (;;) {
        struct text rest = source_window(scanner->source);
        uint32_t *first = array_reserve(items, rest.length / 2 + 1);
        uint32_t *end = first;
        const char *stop = read_numbers(rest.at, scanner->dialect.separator, &end);
        size_t length = (size_t)(stop - rest.at);
        if (end == first || !is_break(*stop) || length + 1 >= MIN(rest.length, MAX_COLUMNS))
            return;
        source_consume(scanner->source, length + 1 + (stop[0] == '\r' && stop[1] == '\n'));
        items->count += (size_t)(end - first);
        end_basket(block);
        names_add_number(&block->names, file->earlier_lines + ++scanner->lines_read);
    }
}

/* Whether every number on every line is an item. */
static bool numbers_are_items(const struct basket_file *file, char separator)
{
    const struct read_options *options = &file->input->options;

    return !file->spmf && !file->layout.ids && !options->skipped.count &&
           !options->cells.missing.count && separator && separator != SEPARATOR_NONE &&
           separator != SEPARATOR_TYPED && !is_digit(separator);
}

static bool add_baskets(struct basket_block *block, const struct basket_file *file,
                        struct scanner *scanner)
{
    bool numbers = numbers_are_items(file, scanner->dialect.separator);

    do {
        if (numbers)
            add_number_lines(block, file, scanner);
        if (!basket_file_next(file, scanner))
            return false;
    } while (!scanner_ended(scanner) && add_basket(block, file, scanner));
    return scanner_ended(scanner);
}

bool basket_block_parse(struct basket_block *block, const struct basket_file *file)
{
    static const struct field names = {.type = TYPE_STRING};
    static const struct field items = {.type = TYPE_SET};
    struct row_block rows;

    column_reset(&block->names, &names);
    column_reset(&block->items, &items);
    if (block->words.count > MOST_KEPT_WORDS) {
        dictionary_free(&block->words);
        block->codes.count = 0;
    }
    row_block_start(&rows, &block->text, &block->file, block->lines);
    bool ok = add_baskets(block, file, &rows.scanner);
    code_waiting_words(block);
    row_block_end(&rows);
    return ok;
}

static uint32_t code_of_word(struct basket_block *block, size_t word, struct codebook *labels)
{
    uint32_t *known = &block->codes.at[word];

    if (!*known)
        *known = codebook_add(labels, dictionary_text(&block->words, word)) + 1;
    return *known - 1;
}

void basket_block_join(struct basket_block *block, struct basket_buffer *buffer)
{
    index_array *items = &block->items.indices;

    array_pad(&block->codes, block->words.count);
    for (uint32_t *item = items->at; item < items->at + items->count; item++)
        *item = *item < FIRST_WORD ? codebook_add_number(&buffer->labels, *item)
                                   : code_of_word(block, *item - FIRST_WORD, &buffer->labels);
    column_copy(&buffer->items, &block->items, 0, block->items.count);
    column_copy(&buffer->names, &block->names, 0, block->names.count);
}

void basket_block_free(struct basket_block *block)
{
    array_free(&block->text);
    column_free(&block->names);
    column_free(&block->items);
    dictionary_free(&block->words);
    array_free(&block->codes);
    array_free(&block->unescaped);
}
