/* Biclusters for other programs: GMT for enrichment tools, and gMSR's lists of indices. */
#include "formats/write/printer.h"
#include "lib/base/number.h"
#include "lib/kinds/biclusters/biclusters.h"

enum { ROWS, COLS }; /* among the printer's columns */

static bool find_columns(struct printer *printer, const char *user)
{
    struct bicluster_sets sets;
    bool found = bicluster_sets_find(&sets, printer->base.schema, user);

    printer->columns[ROWS] = sets.rows;
    printer->columns[COLS] = sets.cols;
    return found;
}

/* Among names, a row's number would pass for a gene's. So a nameless row gets an empty label. */
static void label_genes(struct labels *labels, const struct table *matrix)
{
    const struct column *names = batch_column(&matrix->records, 0);
    byte_array name = {0};
    size_t nameless = 0;

    for (size_t row = 0; row < names->count; row++) {
        name.count = 0;
        if (!column_is_missing(names, row))
            table_label(matrix, row, &name);
        nameless += !name.count;
        escape_tsv(&labels->text, (struct text){name.at, name.count});
        labels_end(labels, '\t');
    }
    if (nameless)
        warn("the gene sets leave out the matrix's %zu row%s with no name", nameless,
             PLURAL(nameless));
    array_free(&name);
}

static bool begin_gmt(struct printer *printer, byte_array *out)
{
    const struct schema *schema = printer->base.schema;
    const size_t *columns = printer->columns;

    (void)out;
    if (!find_columns(printer, "--format gmt"))
        return false;
    const struct table *matrix = schema->at[columns[ROWS]]->labels;
    if (printer->options.by_index || !matrix->schema.count)
        labels_init(&printer->labels.at[columns[ROWS]], matrix, NULL, '\t');
    else
        label_genes(&printer->labels.at[columns[ROWS]], matrix);
    labels_init(&printer->labels.at[columns[COLS]], schema->at[columns[COLS]]->labels,
                printer->options.by_index ? NULL : escape_member, ',');
    return true;
}

/* Several probes may carry one symbol, and a gene set lists it once. */
static void put_distinct_genes(const struct labels *labels, const struct column *rows, size_t row,
                               byte_array *out)
{
    struct dictionary listed = {0};

    for (size_t i = 0; i < column_size(rows, row); i++) {
        const size_t *start = &labels->starts.at[column_indices(rows, row)[i]];
        struct text gene = {labels->text.at + start[0], start[1] - start[0] - 1};
        size_t known = listed.count;
        if (gene.length && dictionary_add(&listed, gene) == known) {
            bytes_put_char(out, '\t');
            bytes_put_text(out, gene);
        }
    }
    dictionary_free(&listed);
}

/* `side` is ROWS or COLS. */
static void put_members(const struct printer *printer, const struct batch *batch, size_t side,
                        size_t row, byte_array *out)
{
    size_t column = printer->columns[side];

    put_list(out, batch_column(batch, column), row, &printer->labels.at[column], put_entry);
}

static void put_gmt_record(const struct printer *printer, const struct batch *batch, size_t row,
                           byte_array *out)
{
    size_t id = schema_find(printer->base.schema, "id");
    const size_t *columns = printer->columns;

    bytes_put_string(out, "bicluster_");
    if (id != NO_COLUMN && !batch_column(batch, id)->field->labels &&
        !column_is_missing(batch_column(batch, id), row))
        printer_put_value(printer, batch, id, row, escape_tsv, out);
    else
        bytes_put_integer(out, batch->origins.at[row]);
    bytes_put_char(out, '\t');
    put_members(printer, batch, COLS, row, out);
    put_distinct_genes(&printer->labels.at[columns[ROWS]], batch_column(batch, columns[ROWS]), row,
                       out);
    bytes_put_char(out, '\n');
}

const struct print_style gmt_style = {begin_gmt, put_gmt_record};

static bool begin_gmsr(struct printer *printer, byte_array *out)
{
    (void)out;
    printer->options.by_index = true;
    printer_escape_labels(printer, NULL, NULL);
    return find_columns(printer, "--format gmsr");
}

static void put_gmsr_record(const struct printer *printer, const struct batch *batch, size_t row,
                            byte_array *out)
{
    put_members(printer, batch, ROWS, row, out);
    bytes_put_char(out, ';');
    put_members(printer, batch, COLS, row, out);
    bytes_put_char(out, '\n');
}

const struct print_style gmsr_style = {begin_gmsr, put_gmsr_record};
