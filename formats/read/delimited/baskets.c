/* Lists of items, a basket a line: FIMI's numbers between blanks, or names between punctuation. */
#include <ctype.h>

#include "formats/read/delimited/basket_block.h"
#include "formats/read/delimited/basket_detect.h"
#include "lib/base/pipeline.h"

/* In fewer, no item need recur. */
enum { MANY_BASKETS = 20 };

struct basket_reader {
    struct input *input;
    struct scanner scanner;
    char separator; /* of the latest text file */
    struct basket_file file;
    struct spmf_names names;
    struct pipeline pipeline;
    struct basket_block *blocks; /* one for each of its slots */
    struct basket_buffer buffer;
};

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

/* Reads up to the first basket. */
static bool open_file(struct basket_reader *reader)
{
    struct input *input = reader->input;
    struct scanner *scanner = &reader->scanner;
    struct basket_file *file = &reader->file;

    input_scan(input, scanner);
    spmf_names_free(&reader->names);
    file->spmf = spmf_recognise(source_window(scanner->source)) ? &reader->names : NULL;
    if (file->spmf) {
        scanner->dialect = (struct dialect){.separator = SEPARATOR_BLANKS};
        file->layout = (struct basket_layout){0};
        return true;
    }
    scanner->dialect = (struct dialect){input->separator, true};
    if (!scanner_take_separator_line(scanner) || !skip_comments(scanner) ||
        !basket_detect_separator(scanner, reader->separator, input))
        return false;
    if (input->separator != SEPARATOR_TYPED)
        reader->separator = scanner->dialect.separator;
    return basket_layout_detect(&file->layout, scanner, input) &&
           (!file->layout.header || basket_file_next(file, scanner));
}

static bool cut(void *context, size_t slot)
{
    struct basket_reader *reader = context;
    bool ok = basket_block_cut(&reader->blocks[slot], &reader->file, &reader->scanner);

    reader->pipeline.exhausted = !reader->blocks[slot].text.count;
    return ok;
}

static bool parse(void *context, size_t slot)
{
    struct basket_reader *reader = context;

    return basket_block_parse(&reader->blocks[slot], &reader->file);
}

static bool join(void *context, size_t slot)
{
    struct basket_reader *reader = context;

    basket_block_join(&reader->blocks[slot], &reader->buffer);
    progress("reading %s: %zu baskets", reader->scanner.file, reader->buffer.items.count);
    return true;
}

static bool read_file(struct basket_reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct pipeline *pipeline = &reader->pipeline;
    size_t earlier = reader->buffer.items.count;

    if (!open_file(reader))
        return false;
    *pipeline = (struct pipeline){.name = scanner->file};
    pipeline_add_ordered(pipeline, "read", cut, reader);
    (reader->file.spmf ? pipeline_add_ordered : pipeline_add_parallel)(pipeline, "parse", parse,
                                                                       reader);
    pipeline_add_ordered(pipeline, "gather", join, reader);
    if (!pipeline_run(pipeline))
        return false;
    if (reader->buffer.items.count == earlier)
        return fail("%s: it holds no baskets; write one a line, as in milk,bread or 1 2 3",
                    scanner->file);
    reader->file.earlier_lines += scanner->lines_read;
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
    struct basket_reader reader = {.input = input, .file.input = input};
    bool ok = true;

    basket_buffer_init(&reader.buffer);
    ALLOCATE(reader.blocks, pipeline_slots());
    for (size_t i = 0; ok && i < input->count; i++)
        ok = (!i || input->next(input)) && read_file(&reader);
    ok = ok && (reader.file.spmf || check_items_recur(&reader.buffer, input));
    struct reader *baskets = ok ? reader_of_basket_buffer(&reader.buffer, NULL) : NULL;
    scanner_close(&reader.scanner);
    spmf_names_free(&reader.names);
    for (size_t slot = 0; slot < pipeline_slots(); slot++)
        basket_block_free(&reader.blocks[slot]);
    free(reader.blocks);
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
