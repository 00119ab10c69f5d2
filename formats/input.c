#include "formats/input.h"

#include "formats/stream/stream.h"
#include "formats/text/basket_text.h"
#include "formats/text/encoding.h"

struct reader *input_open(char *const *paths, size_t count, const struct text_options *options)
{
    struct source *source = source_open(paths[0]);

    if (source && stream_recognise(source))
        return stream_reader_open(source, paths, count);
    if (source && !source_window(source).length)
        error_set(BLAME_DATA, "it is empty; if a tool wrote it, that tool failed");
    else if (source && options->refusal)
        error_set(BLAME_DATA, "this is not a record stream; %s", options->refusal);
    else if (source && encoding_prepare(&source, options->encoding))
        return (options->baskets ? basket_text_open : table_text_open)(source, paths, count,
                                                                       options);
    error_prefix("%s", source_name(paths[0]));
    source_close(source);
    return NULL;
}
