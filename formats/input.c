#include "formats/input.h"

#include "formats/stream/stream.h"
#include "formats/text/arff_text.h"
#include "formats/text/basket_text.h"

static bool prepare_text(struct source **source, const struct text_options *options, bool *arff)
{
    if (!source_window(*source).length)
        return fail("it is empty; if a tool wrote it, that tool failed");
    if (options->refusal)
        return fail("this is not a record stream; %s", options->refusal);
    *arff = options->format == FORMAT_ARFF;
    return encoding_prepare(source, options->encoding) &&
           (options->format || arff_recognise(*source, arff));
}

struct reader *input_open(char *const *paths, size_t count, const struct text_options *options)
{
    struct source *source = source_open(paths[0]);
    bool arff;

    if (source && stream_recognise(source))
        return stream_reader_open(source, paths, count);
    if (!source || !prepare_text(&source, options, &arff)) {
        error_prefix("%s", source_name(paths[0]));
        source_close(source);
        return NULL;
    }
    if (arff)
        return arff_text_open(source, paths, count, options);
    if (options->baskets)
        return basket_text_open(source, paths, count, options);
    return table_text_open(source, paths, count, options);
}
