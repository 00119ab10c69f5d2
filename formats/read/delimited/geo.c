/* GEO's SOFT and series matrix files: a table between two marker lines, among lines of metadata. */
#include "formats/read/delimited/geo_samples.h"
#include "formats/read/delimited/table_bounds.h"
#include "formats/record/flow.h"

static bool probe_soft(struct input *input, bool *found)
{
    static const char *const entities[] = {"^DATABASE", "^DATASET", "^SERIES",     "^SAMPLE",
                                           "^PLATFORM", "^SUBSET",  "^Annotation", "!dataset_"};

    *found = false;
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        *found |= text_starts_with(table_first_cell(input->source), entities[i]);
    return true;
}

static bool probe_series_matrix(struct input *input, bool *found)
{
    struct text start = table_first_cell(input->source);

    *found = text_starts_with(start, "!Series_") || text_starts_with(start, "!series_matrix_");
    return true;
}

/* A line such as !dataset_table_begin. */
static bool is_marker(const struct scanner *scanner, const char *ending)
{
    struct text line = scanner_first_cell(scanner);

    return text_starts_with(line, "!") &&
           memmem(line.at, MIN(line.length, 32), ending, strlen(ending));
}

/* Stops on the line that begins a table, or else at the end. Tells if it passed a sample. */
static bool seek_table(struct scanner *scanner, bool *samples)
{
    *samples = false;
    do {
        if (!scanner_next_line(scanner))
            return false;
        *samples |= text_starts_with(scanner_first_cell(scanner), "^SAMPLE");
    } while (!scanner_ended(scanner) && !is_marker(scanner, "_table_begin"));
    return true;
}

static bool fail_no_values(const struct scanner *scanner)
{
    return fail(
        "%s: this GEO file holds no table of values; look among the series' supplementary files",
        scanner->file);
}

/* A family file describes its platform in a table, whether or not its samples have any. */
static bool check_only_table(struct scanner *scanner)
{
    bool of_sample = text_starts_with(scanner_first_cell(scanner), "!sample");
    bool samples;

    if (!seek_table(scanner, &samples))
        return false;
    if (scanner_ended(scanner))
        return of_sample || !samples || fail_no_values(scanner);
    return fail(
        "%s:%zu: a second table starts here; use GEO's DataSet or series matrix file, which has one",
        scanner->file, scanner->line);
}

static bool next_row(struct scanner *scanner)
{
    if (!scanner_next(scanner))
        return false;
    if (scanner_ended(scanner))
        return fail("%s:%zu: the file is cut short: its table has no end line", scanner->file,
                    scanner->lines_read);
    return !is_marker(scanner, "_table_end") || check_only_table(scanner);
}

/* Where the samples have GEO's accessions, those tell them from the annotations. */
static void add_roles(struct table_bounds *bounds)
{
    bool accessions = false;

    for (size_t c = 0; c < bounds->width; c++)
        accessions |= text_starts_with(text_of(bounds->names.at[c]), "GSM");
    for (size_t c = 1; c < bounds->width; c++) {
        struct text name = text_of(bounds->names.at[c]);
        bool sample = accessions ? text_starts_with(name, "GSM") : !text_is(name, "IDENTIFIER");
        array_push(&bounds->roles, sample ? ROLE_DATA : ROLE_ANNOTATION);
    }
}

static bool find_series_matrix(struct table_bounds *bounds, struct scanner *scanner)
{
    bool samples;

    if (!seek_table(scanner, &samples) ||
        !(scanner_ended(scanner) || table_bounds_take_header(bounds, scanner)))
        return false;
    if (scanner_ended(scanner) || text_starts_with(table_first_cell(scanner->source), "!"))
        return fail_no_values(scanner);
    add_roles(bounds);
    bounds->next_row = next_row;
    return true;
}

/* Its titles of genes hold lone quotes. */
static bool find_soft(struct table_bounds *bounds, struct scanner *scanner)
{
    scanner->dialect.quotes = false;
    return find_series_matrix(bounds, scanner);
}

/*
 * Gives the records a side table `probes`, with the gene of each probe. It must come before them,
 * so they are all read here. Closes `reader`.
 */
static struct reader *put_genes_first(struct reader *reader, size_t gene_column)
{
    struct table *all = flow_gather(reader, "records");
    struct reader *result = NULL;

    if (all) {
        const struct column *symbols = batch_column(&all->records, gene_column);
        struct table *probes = table_create_labels("probes");
        struct column *column = batch_reset_column(
            &probes->records, 1, schema_add(&probes->schema, "gene", TYPE_STRING, ROLE_ANNOTATION));
        byte_array probe = {0};
        for (size_t row = 0; row < symbols->count; row++) {
            probe.count = 0;
            table_label(all, row, &probe);
            column_add_text(column, column_text(symbols, row));
            table_add_label(probes, (struct text){probe.at, probe.count});
        }
        array_free(&probe);
        side_data_put(&reader->head.side_data, probes);
        result = reader_of_result(all, &reader->head, &reader->tail);
    }
    reader_close(reader);
    return result;
}

static struct reader *open_geo(struct input *input)
{
    struct table *samples;

    if (!geo_samples_peek(input, &samples)) {
        source_close(input->source);
        return NULL;
    }
    struct reader *reader = table_open(input);
    if (!reader) {
        table_release(samples);
        return NULL;
    }
    if (samples)
        side_data_put(&reader->head.side_data, samples);
    size_t genes = schema_find(&reader->head.schema, "IDENTIFIER");
    bool named = genes != NO_COLUMN && type_is_text(reader->head.schema.at[genes]->type);
    return named ? put_genes_first(reader, genes) : reader;
}

const struct input_format soft_format = {"soft",           "a SOFT file",
                                         LEVEL_CELLS,      .probe = probe_soft,
                                         .open = open_geo, .find_table = find_soft};

const struct input_format series_matrix_format = {
    "series-matrix",  "a series matrix",
    LEVEL_CELLS,      .probe = probe_series_matrix,
    .open = open_geo, .find_table = find_series_matrix};
