/* Parquet to and from the record stream. DuckDB does all of the decoding and encoding. */
#include <malloc.h>

#include "converters/parquet/reader.h"
#include "converters/parquet/writer.h"
#include "lib/base/team.h"

/* Each holds pages of every column, and the pipe to the tool could take no more from others. */
enum { MOST_THREADS = 4 };

int main(int argc, char **argv)
{
    const struct converter_job *job = converter_start("adit-parquet", argc, argv);

#ifdef __GLIBC__
    /* A chunk of long vectors takes megabytes, which are better kept than faulted in anew. */
    mallopt(M_MMAP_THRESHOLD, 32 * MIB);
    mallopt(M_TRIM_THRESHOLD, 256 * MIB);
#endif
    team_resize(MIN(team_size(), MOST_THREADS));
    if (job->writes) {
        parquet_write((struct sink){cli_sink().descriptor, job->files.at[0].name}, job->by_index);
        return cli_finish(NULL, NULL, NULL);
    }
    struct reader *input = parquet_reader_open(job, &cli.reading.cells);
    check(input);
    struct writer *output = converter_open_output(&input->head);
    check(flow_copy(input, output));
    return cli_finish(input, NULL, output);
}
