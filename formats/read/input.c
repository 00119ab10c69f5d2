#include "formats/read/input.h"

#include "formats/read/format.h"
#include "formats/source/walk.h"
#include "formats/stream/stream.h"
#include "lib/base/bits.h"

/* In the order in which they are probed. The row NAME stands for NAME_format. */
#define EACH_FORMAT(ROW) \
    ROW(stream)          \
    ROW(tenx)            \
    ROW(npy)             \
    ROW(hdf5)            \
    ROW(parquet)         \
    ROW(unread_bytes)    \
    ROW(xlsx)            \
    ROW(collection)      \
    ROW(market)          \
    ROW(c45)             \
    ROW(jsonl)           \
    ROW(arff)            \
    ROW(cluto)           \
    ROW(gct)             \
    ROW(soft)            \
    ROW(series_matrix)   \
    ROW(unread_text)     \
    ROW(baskets)         \
    ROW(prose)           \
    ROW(table)

#define DECLARATION(name) extern const struct input_format name##_format;
#define ADDRESS(name) &name##_format,

EACH_FORMAT(DECLARATION)
static const struct input_format *const formats[] = {EACH_FORMAT(ADDRESS)};

static bool probe_stream(struct input *input, bool *found)
{
    *found = input->source && stream_recognise(input->source);
    return true;
}

static struct reader *open_stream(struct input *input)
{
    return stream_reader_open(input->source, input->paths, input->count, NULL);
}

const struct input_format stream_format = {.title = "a record stream",
                                           .level = LEVEL_BYTES,
                                           .excludes = OPTION_SKIP,
                                           .probe = probe_stream,
                                           .open = open_stream};

const char **input_format_names(void)
{
    static const char *names[COUNT_OF(formats) + 2] = {"auto"};

    for (size_t i = 0, count = 1; i < COUNT_OF(formats); i++)
        if (formats[i]->name)
            names[count++] = formats[i]->name;
    return names;
}

bool input_format_parse(const char *name, void *format)
{
    const struct input_format **found = format;
    byte_array all = {0};

    *found = NULL;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!formats[i]->name)
            continue;
        bytes_printf(&all, ", %s", formats[i]->name);
        if (text_is_any_case(text_of(name), formats[i]->name))
            *found = formats[i];
    }
    bool ok =
        *found || text_is_any_case(text_of(name), "auto") || fail("expected one of auto%s", all.at);
    array_free(&all);
    return ok;
}

static unsigned given_options(const struct read_options *options)
{
    return (options->separator ? OPTION_SEPARATOR : 0U) | (options->header ? OPTION_HEADER : 0U) |
           (options->cells.decimal ? OPTION_DECIMAL : 0U) |
           (options->cells.types.count ? OPTION_TYPE : 0U) |
           (options->cells.missing.count ? OPTION_NA : 0U) |
           (options->encoding ? OPTION_ENCODING : 0U) |
           (options->skipped.count ? OPTION_SKIP : 0U) | (options->layer ? OPTION_LAYER : 0U);
}

static bool check_options(const struct input_format *format, unsigned given)
{
    static const char *const names[] = {"--separator", "--header or --no-header",
                                        "--decimal",   "--type",
                                        "--na",        "--encoding",
                                        "--skip",      "--layer"};
    unsigned refused = given & (format->excludes | (OPTIONS_RARE & ~format->admits));

    return !refused || fail_usage("%s takes no %s%s", format->title, names[word_first(refused)],
                                  format->level == LEVEL_BYTES || refused & OPTIONS_RARE
                                      ? ""
                                      : "; to read it as a plain table, use --from table");
}

static bool probe(struct input *input, const struct input_format *format)
{
    bool found = true;

    if (format->probe && !format->probe(input, &found))
        return false;
    input->format = found ? format : NULL;
    return true;
}

/* Archives of one file are opened until a format knows the bytes, or none is left. */
static bool identify_bytes(struct input *input)
{
    const struct input_format *named = input->options.format;

    for (;;) {
        for (size_t i = 0; !input->format && formats[i]->level == LEVEL_BYTES; i++)
            if (!probe(input, formats[i]))
                return false;
        if (input->format)
            return true;
        if (!input->source)
            return fail(
                "this is a folder; name the tables in it, or read its files as documents with vectorize, which then takes no option about columns");
        if (!archive_recognise(input->source) || (named && named->level == LEVEL_BYTES))
            return true;
        if (!source_try_archive(&input->source) || !source_decompress(&input->source))
            return false;
    }
}

/* Only the options that describe a delimited table say what a file is. */
static bool identify_text(struct input *input, enum format_level level)
{
    unsigned given =
        given_options(&input->options) & (OPTION_SEPARATOR | OPTION_HEADER | OPTION_DECIMAL);

    input->format = NULL;
    for (size_t i = 0; !input->format; i++)
        if (formats[i]->level >= level && !(formats[i]->excludes & given) &&
            !probe(input, formats[i]))
            return false;
    return true;
}

static bool check_not_empty(const struct source *source)
{
    return source_window(source).length ||
           fail("it is empty; if a tool wrote it, that tool failed");
}

static bool take_waiting_sheet(struct input *input)
{
    struct sheet_files *sheets = input->sheets;

    if (!sheets || !sheets->waiting.count)
        return false;
    input->source = sheets->waiting.at[--sheets->waiting.count];
    input->format = sheets->format;
    return true;
}

static bool identify(struct input *input)
{
    const struct input_format *named = input->options.format;
    const char *path = input->paths[input->current];

    input->format = NULL;
    if (!take_waiting_sheet(input) &&
        ((!path_is_folder(path) && !(input->source = source_open_whole(path))) ||
         !identify_bytes(input)))
        return false;
    if (input->format && input->format->open)
        return true;

    const struct input_format *sheet = input->format;
    if (input->sheets)
        input->sheets->format = sheet;
    if (!sheet && named && named->level == LEVEL_BYTES)
        return fail("this is not %s", named->title);
    input->separator = (char)(sheet ? SEPARATOR_TYPED : input->options.separator);
    if (!sheet && !((input->current || check_not_empty(input->source)) &&
                    source_decode(&input->source, input->options.encoding) &&
                    source_check_text(input->source)))
        return false;
    if (!named || named == sheet)
        return identify_text(input, sheet ? LEVEL_CELLS : LEVEL_TEXT);
    input->format = named;
    return !sheet || named->level == LEVEL_CELLS ||
           fail("this is %s; use --from %s", sheet->title, sheet->name);
}

static bool check_lines(const struct input *input)
{
    const struct read_options *options = &input->options;

    return !options->by_lines || options->want != WANT_DOCUMENTS || input->format->has_lines ||
           fail("this is %s, which has no lines; use --text COL",
                input_is_sheet(input) ? "a workbook" : input->format->title);
}

static bool give_up(struct input *input)
{
    source_close(input->source);
    input->source = NULL;
    return fail_at("%s", input_file_name(input));
}

/* A file that no probe knows is left for the first one's reader to judge. */
static bool next_file(struct input *input)
{
    const struct input_format *earlier = input->format;

    input->current++;
    if (!identify(input))
        return give_up(input);
    if (input->format->open == earlier->open || (input->format->find_table && earlier->find_table))
        return true;
    if (!input->format->probe && !input_is_sheet(input) && earlier->level != LEVEL_BYTES) {
        input->format = earlier;
        return true;
    }
    error_set(
        ERROR_DATA,
        "this is %s, which cannot follow %s; pass each kind through adit-import on its own, and give the streams to the next tool",
        input->format->title, earlier->title);
    return give_up(input);
}

static struct reader *open_files(struct input *input)
{
    unsigned given = given_options(&input->options);

    if (input->options.format && !check_options(input->options.format, given))
        return NULL;
    if (!identify(input) || !check_options(input->format, given) || !check_lines(input)) {
        give_up(input);
        return NULL;
    }
    if (input->format->level != LEVEL_CELLS)
        input->sheets = NULL;
    return input->format->open(input);
}

struct reader *input_open(char *const *paths, size_t count, const struct read_options *options)
{
    struct sheet_files sheets = {0};
    struct reader *reader =
        open_files(&(struct input){*options, paths, count, .sheets = &sheets, .next = next_file});

    if (reader) {
        /* As they would be in its stream. */
        tables_add_referred(&reader->head.side_data.tables, &reader->head.schema);
        SWAP(string_array, reader->file_names, sheets.paths);
    }
    while (sheets.waiting.count)
        source_close(sheets.waiting.at[--sheets.waiting.count]);
    array_free(&sheets.waiting);
    strings_free(&sheets.paths);
    return reader;
}

struct reader *input_open_stream(char *const *paths, size_t count, const char *advice)
{
    struct input input = {.paths = paths, .count = count, .source = source_open(paths[0])};

    if (input.source && check_not_empty(input.source) &&
        (stream_recognise(input.source) || fail("this is not a record stream; %s", advice)))
        return open_stream(&input);
    give_up(&input);
    return NULL;
}
