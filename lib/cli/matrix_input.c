#include "lib/cli/matrix_input.h"

#include "formats/infer/role_infer.h"
#include "lib/features/counts.h"

static struct matrix_options reading;
static bool transpose, counts, no_counts;

const struct option matrix_input_options[] = {
    {"counts", 0, NULL, "the values are counts of reads: even out the depths, and take logarithms",
     .flag = &counts},
    {"no-counts", 0, NULL, "they are not, whatever they look like", .flag = &no_counts},
    {"na", 0, "TOKEN", "TOKEN also marks a missing value, in a stream too; may be repeated",
     .parse = missing_token_parse, .value = &cli.reading.cells, .repeatable = true},
    {"transpose", 0, NULL, "swap rows and columns first", .flag = &transpose},
    {"name", 0, "COL", "name the rows by this column", .string = &reading.name},
    {"ignore", 0, "COL", "leave out this column; may be repeated", .list = &reading.ignored},
    {0},
};

struct table *cli_read_matrix(struct reader **input, struct scale_options *scaling)
{
    if (counts && no_counts)
        die_usage("--counts excludes --no-counts");
    if (scaling->no_log && (scaling->log2 || counts))
        die_usage("--no-log excludes --log2 and --counts");
    cli_keep_names(reading.name);
    reading.missing = cli.reading.cells.missing;
    *input = cli_open_input(WANT_TABLE);
    struct table *matrix = matrix_read(*input, &reading);
    check(matrix);
    scaling->counts = counts;
    scaling->no_counts = no_counts;
    scaling->has_counts =
        counts_drop_summary_rows(matrix) || is_from_featurecounts(&(*input)->head.schema);
    return transpose ? matrix_transpose(matrix) : matrix;
}
