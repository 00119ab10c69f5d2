/* The formats that a converter reads (formats/stream/converter.h). One run takes all the files. */
#include "formats/read/format.h"
#include "formats/stream/converter.h"

typedef ARRAY(struct source *) source_array;

static bool has_signature(const struct input *input, const char *signature)
{
    return input->source && text_starts_with(source_window(input->source), signature);
}

static void add_options(string_array *arguments, const char *prefix, const string_array *values)
{
    for (size_t i = 0; i < values->count; i++) {
        byte_array word = {0};
        bytes_printf(&word, "%s%s", prefix, values->at[i]);
        array_push(arguments, word.at);
    }
}

/*
 * Adds the current file's name, and a path where its bytes can be read in any order. Those of a
 * pipe or a packed file are first copied to a file that has no name, which the converter inherits.
 */
static bool add_file(struct input *input, string_array *arguments, source_array *copied)
{
    struct source *source = input->source;
    byte_array path = {0};

    input->source = NULL;
    if (source->repeatable && !source->packings) {
        source_close(source);
        bytes_printf(&path, "%s", input->paths[input->current]);
    } else {
        array_push(copied, source);
        if (!source_whole(source) || !spool_flush(&source->whole))
            return fail_at("%s", input_file_name(input));
        bytes_printf(&path, "/dev/fd/%d", source->whole.descriptor);
    }
    array_push(arguments, memory_string(input_file_name(input)));
    array_push(arguments, path.at);
    return true;
}

static bool add_files(struct input *input, string_array *arguments, source_array *copied)
{
    while (add_file(input, arguments, copied)) {
        if (input->current + 1 == input->count)
            return true;
        if (!input->next(input))
            return false;
    }
    return false;
}

static struct reader *open_converted(struct input *input, const struct converter *converter)
{
    const char *first = input_file_name(input);
    string_array arguments = {0};
    source_array copied = {0};

    add_options(&arguments, "", &input->options.given);
    add_options(&arguments, "--keep-text=", &input->options.cells.texts);
    add_options(&arguments, "--keep-names=", &input->options.cells.names);
    if (input->options.want == WANT_BASKETS)
        array_push(&arguments, memory_string("--baskets"));
    array_push(&arguments, memory_string("--"));
    struct reader *reader = add_files(input, &arguments, &copied)
                                ? converter_reader_open(converter, &arguments, first)
                                : NULL;
    for (size_t i = 0; i < copied.count; i++)
        source_close(copied.at[i]);
    array_free(&copied);
    strings_free(&arguments);
    return reader;
}

/* Among other documents, a matrix is only skipped. */
static bool probe_hdf5(struct input *input, bool *found)
{
    *found = has_signature(input, "\x89HDF\r\n\x1a\n") &&
             (input->options.want != WANT_DOCUMENTS || input->count == 1);
    return true;
}

static struct reader *open_hdf5(struct input *input)
{
    return open_converted(input, &hdf5_converter);
}

const struct input_format hdf5_format = {
    .title = "an HDF5 file",
    .level = LEVEL_BYTES,
    .excludes = OPTION_SEPARATOR | OPTION_HEADER | OPTION_DECIMAL | OPTION_TYPE | OPTION_NA |
                OPTION_ENCODING | OPTION_SKIP,
    .admits = OPTION_LAYER,
    .probe = probe_hdf5,
    .open = open_hdf5,
};

/* What follows the magic word is a page's header or the footer, and both start with this byte. */
static bool probe_parquet(struct input *input, bool *found)
{
    *found = has_signature(input, "PAR1\x15") && !(input->options.by_files && input->count > 1);
    return true;
}

static struct reader *open_parquet(struct input *input)
{
    return open_converted(input, &parquet_converter);
}

const struct input_format parquet_format = {
    .title = "a Parquet file",
    .level = LEVEL_BYTES,
    .excludes = OPTION_SEPARATOR | OPTION_HEADER | OPTION_ENCODING | OPTION_SKIP,
    .probe = probe_parquet,
    .open = open_parquet,
};
