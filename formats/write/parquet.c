#include "formats/stream/converter.h"
#include "formats/write/printer.h"

struct writer *parquet_writer_open(struct sink sink, const struct head *head,
                                   struct print_options options)
{
    char *index[] = {"--index"};

    if (options.terminal) {
        error_set(ERROR_USAGE, "Parquet is no text for a terminal; use -o FILE.parquet");
        return NULL;
    }
    return converter_writer_open(&parquet_converter, &(string_array){index, options.by_index, 0},
                                 sink, head);
}
