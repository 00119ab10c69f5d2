/*
 * CLUTO's matrices. A sparse one is `ROWS COLUMNS ENTRIES`, and then a line of `COLUMN VALUE` pairs
 * a row. A dense one is `ROWS COLUMNS`, and then a line of values a row.
 */
#include <unistd.h>

#include "formats/infer/plain_number.h"
#include "formats/infer/role_infer.h"
#include "formats/read/format.h"
#include "formats/record/documents.h"
#include "lib/base/number.h"
#include "lib/base/sort.h"

/* Each column costs memory, even if no entry is in it. Hashed features leave up to 2^24 so. */
#define MOST_EMPTY_COLUMNS ((size_t)1 << 24)

#define PROBE_SIZE (256 * KIB)

static const struct dialect blanks = {SEPARATOR_BLANKS, false};

struct sizes {
    size_t rows;
    size_t columns;
    size_t entries;
    bool dense;
};

struct cluto_reader {
    struct reader base;
    struct scanner scanner;
    struct sizes stated;
    size_t entries;
    struct table *names, *classes; /* either may be NULL */
    word_array order;
    real_array values;
    byte_array name;
};

/* A cell lies in its source's window, and so has the slack for this. */
ALWAYS_INLINE struct number parse_number(struct text text)
{
    struct number number;

    return plain_number_parse(text, &number) ? number : number_parse(text);
}

static bool parse_size(struct cell cell, size_t *size)
{
    struct number number = parse_number(cell.text);

    *size = (size_t)number.integer;
    return number.spelling == SPELLING_INTEGER && number.integer >= 0;
}

static bool parse_sizes(const struct row *row, struct sizes *sizes)
{
    const struct cell *cells = row->cells.at;

    *sizes = (struct sizes){.dense = row->filled == 2};
    return ((sizes->dense || (row->filled == 3 && parse_size(cells[2], &sizes->entries))) &&
            parse_size(cells[0], &sizes->rows) && parse_size(cells[1], &sizes->columns)) ||
           fail(
               "a CLUTO matrix starts with its numbers of rows and columns, and a sparse one's of entries");
}

static bool parse_value(struct cell cell, real_array *values)
{
    struct number value = parse_number(cell.text);

    array_push(values, value.real);
    return (number_is_plain(value) && isfinite(value.real)) ||
           fail("'%.*s' is not a number", TEXT_ARGS(cell.text));
}

static bool parse_dense_row(const struct row *row, size_t columns, real_array *values)
{
    values->count = 0;
    for (size_t c = 0; c < row->filled; c++)
        if (!parse_value(row->cells.at[c], values))
            return false;
    return row->filled == columns || fail("%zu value%s, where the first line states %zu columns",
                                          row->filled, PLURAL(row->filled), columns);
}

/* Appends the values, and for each a word of its column, from 0, above its place among them. */
static bool parse_pairs(const struct row *row, size_t columns, word_array *order,
                        real_array *values)
{
    if (row->filled % 2)
        return fail("expected pairs of a column and a value, and the last has no value");
    for (const struct cell *pair = row->cells.at; pair < row->cells.at + row->filled; pair += 2) {
        size_t column;
        if (!parse_size(pair[0], &column) || column < 1 || column > columns)
            return fail("'%.*s' is not a column from 1 to %zu", TEXT_ARGS(pair[0].text), columns);
        array_push(order, (uint64_t)(column - 1) << 32 | values->count);
        if (!parse_value(pair[1], values))
            return false;
    }
    return true;
}

static bool take_row(struct row *row, struct text *rest, bool last)
{
    if (row_split(row, blanks, *rest, last) != SPLIT_ROW)
        return false;
    *rest = (struct text){rest->at + row->raw.length, rest->length - row->raw.length};
    return true;
}

/* `seen` counts rows up to the last that is filled. Unless it saw the `last`, more may follow. */
static bool sizes_agree(struct sizes stated, struct sizes seen, size_t lines, bool last)
{
    if (last)
        return seen.rows <= stated.rows && stated.rows <= lines && seen.entries == stated.entries;
    return seen.rows <= stated.rows && seen.entries <= stated.entries;
}

/* Unless the first line counts them, even rows could be a table's, and ragged ones baskets. */
static bool are_sparse_rows(struct row *row, struct text rest, bool last, struct sizes stated,
                            enum want want)
{
    word_array order = {0};
    real_array values = {0};
    struct sizes seen = {0};
    size_t lines = 0;
    size_t width = 0;
    bool ragged = false;
    bool pairs = true;

    while (pairs && take_row(row, &rest, last)) {
        pairs = parse_pairs(row, stated.columns, &order, &values);
        ragged |= width && row->filled && row->filled != width;
        width = MAX(width, row->filled);
        lines++;
        if (row->filled)
            seen = (struct sizes){.rows = lines, .entries = values.count};
    }
    array_free(&order);
    array_free(&values);
    return pairs && ((ragged && want != WANT_BASKETS) || sizes_agree(stated, seen, lines, last));
}

/* Rows of two could be a table's under their like, and any could be baskets, unless they are
 * counted. */
static bool are_dense_rows(struct row *row, struct text rest, bool last, struct sizes stated,
                           enum want want)
{
    real_array values = {0};
    size_t rows = 0;
    bool fit = true;

    for (; fit && take_row(row, &rest, last); rows += row->filled > 0)
        fit = !row->filled || parse_dense_row(row, stated.columns, &values);
    array_free(&values);
    if (!fit || (last && !rows))
        return false;
    return (last && rows == stated.rows) || (stated.columns > 2 && want != WANT_BASKETS);
}

static bool probe(struct input *input, bool *found)
{
    struct source *source = input->source;
    struct text rest = source_window(source);
    struct row row = {0};
    struct sizes sizes;
    bool likely = !input->options.by_lines && take_row(&row, &rest, source->ended) &&
                  parse_sizes(&row, &sizes);
    bool ok = !likely || source_peek(source, PROBE_SIZE);

    rest = source_window(source);
    bool last = rest.length < PROBE_SIZE;
    rest.length = MIN(rest.length, PROBE_SIZE);
    *found = ok && likely && take_row(&row, &rest, last) &&
             (sizes.dense ? are_dense_rows : are_sparse_rows)(&row, rest, last, sizes,
                                                              input->options.want);
    array_free(&row.cells);
    return ok;
}

/* For news.mat.gz it tries news.mat.gz.ENDING, news.mat.ENDING and news.ENDING. */
static bool find_sibling(const char *path, const char *ending, byte_array *found)
{
    const char *end = strcmp(path, "-") == 0 ? NULL : path + strlen(path);
    const char *name = strrchr(path, '/') ? strrchr(path, '/') : path;

    for (; end; end = memrchr(name, '.', (size_t)(end - name))) {
        found->count = 0;
        bytes_printf(found, "%.*s.%s", (int)(end - path), path, ending);
        if (access(found->at, F_OK) == 0)
            return true;
    }
    return false;
}

static bool read_labels(const char *path, const char *encoding, size_t count, struct table *labels)
{
    struct scanner scanner = {0};
    byte_array room = {0};
    bool ok = scanner_open(&scanner, path, encoding);

    while (ok && (ok = scanner_next(&scanner) && scanner_check_encoding(&scanner)) &&
           !scanner_ended(&scanner))
        if (scanner.row.filled || labels->records.count < count)
            table_add_label(labels, text_normalize(scanner_first_cell(&scanner), &room));
    scanner_close(&scanner);
    array_free(&room);
    return ok && (labels->records.count == count ||
                  fail("%s: it has %zu lines, and the matrix beside it needs %zu", path,
                       labels->records.count, count));
}

/* Leaves `*labels` NULL if there is no such file. */
static bool read_sibling(const struct input *input, const char *ending, size_t count,
                         struct table **labels)
{
    byte_array sibling = {0};

    *labels = find_sibling(*input->paths, ending, &sibling) ? table_create_labels("terms") : NULL;
    bool ok = !*labels || read_labels(sibling.at, input->options.encoding, count, *labels);
    array_free(&sibling);
    return ok;
}

static struct table *number_terms(size_t count)
{
    struct table *terms = table_create("terms");

    batch_end_records(&terms->records, count, 1);
    return terms;
}

static struct text label_at(const struct table *labels, size_t row)
{
    return labels ? column_text(batch_column(&labels->records, 0), row) : (struct text){0};
}

/* Its label, or else its number. A NUL follows it. */
static struct text name_at(const struct table *labels, size_t row, byte_array *room)
{
    struct text label = label_at(labels, row);

    room->count = 0;
    if (label.length)
        bytes_put_text(room, label);
    else
        bytes_put_integer(room, (int64_t)row + 1);
    *array_reserve(room, 1) = '\0';
    return (struct text){room->at, room->count};
}

static bool check_columns(struct sizes stated)
{
    size_t most = stated.dense ? MAX_COLUMNS - DOCUMENT_TERMS
                               : MIN(MAX_TABLE_RECORDS, stated.entries + MOST_EMPTY_COLUMNS);

    return (stated.columns <= most || fail("it states more than the limit of %zu columns", most)) &&
           memory_check_fits(64 * (double)stated.columns, "a table of its columns");
}

static void describe_table(struct cluto_reader *reader, const struct table *columns)
{
    struct schema *schema = &reader->base.head.schema;

    document_heading_init(schema);
    for (size_t c = 0; c < reader->stated.columns; c++)
        schema_add(schema, name_at(columns, c, &reader->name).at, TYPE_FLOAT, ROLE_DATA);
}

static bool read_sizes_and_labels(struct cluto_reader *reader, const struct input *input)
{
    struct sizes *stated = &reader->stated;
    struct table *terms = NULL;

    if (!scanner_next(&reader->scanner))
        return false;
    if (!parse_sizes(&reader->scanner.row, stated) || !check_columns(*stated))
        return fail_in_row(&reader->scanner);
    head_init(&reader->base.head, stated->dense ? "table" : "documents", NULL);
    bool ok = read_sibling(input, "clabel", stated->columns, &terms) &&
              read_sibling(input, "rlabel", stated->rows, &reader->names) &&
              read_sibling(input, "rclass", stated->rows, &reader->classes);
    if (ok && stated->dense)
        describe_table(reader, terms);
    else if (ok)
        document_schema_init(&reader->base.head.schema,
                             terms = terms ? terms : number_terms(stated->columns));
    table_release(terms);
    return ok;
}

static bool add_entries(struct cluto_reader *reader, struct column *terms)
{
    word_array *order = &reader->order;

    order->count = reader->values.count = 0;
    if (!parse_pairs(&reader->scanner.row, reader->stated.columns, order, &reader->values))
        return false;
    words_sort(order->at, order->count);
    for (size_t i = 0; i < order->count; i++) {
        uint32_t column = (uint32_t)(order->at[i] >> 32);
        if (i && column == order->at[i - 1] >> 32)
            return fail("column %u occurs twice", column + 1);
        array_push(&terms->indices, column);
        array_push(&terms->reals, reader->values.at[(uint32_t)order->at[i]]);
    }
    column_end_list(terms, order->count);
    reader->entries += order->count;
    return true;
}

static bool add_values(struct cluto_reader *reader, struct batch *batch)
{
    if (!parse_dense_row(&reader->scanner.row, reader->stated.columns, &reader->values))
        return false;
    for (size_t c = 0; c < reader->values.count; c++)
        column_add_real(batch_column(batch, DOCUMENT_TERMS + c), reader->values.at[c]);
    return true;
}

static bool add_row(struct cluto_reader *reader, struct batch *batch)
{
    size_t row = reader->base.records;

    if (!reader->scanner.row.filled && (reader->stated.dense || row == reader->stated.rows))
        return true;
    if (row == reader->stated.rows)
        return fail("there are more rows than the %zu that the first line states", row);
    document_add_heading(batch, &reader->base.head.schema,
                         name_at(reader->names, row, &reader->name),
                         label_at(reader->classes, row));
    batch_end_records(batch, 1, ++reader->base.records);
    return reader->stated.dense ? add_values(reader, batch)
                                : add_entries(reader, batch_column(batch, DOCUMENT_TERMS));
}

static bool check_counts(const struct cluto_reader *reader)
{
    struct sizes stated = reader->stated;
    size_t rows = reader->base.records;

    if (stated.dense)
        return rows == stated.rows || fail("it has %zu row%s, though its first line says %zu", rows,
                                           PLURAL(rows), stated.rows);
    return (rows == stated.rows && reader->entries == stated.entries) ||
           fail("it has %zu rows and %zu entries, though its first line says %zu and %zu", rows,
                reader->entries, stated.rows, stated.entries);
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct cluto_reader *reader = (struct cluto_reader *)base;
    struct scanner *scanner = &reader->scanner;
    struct batch *batch = &pending->batch;

    while (batch_weight(batch, 0, batch->count) < BATCH_WEIGHT) {
        if (!scanner_next(scanner))
            return false;
        if (scanner_ended(scanner))
            break;
        if (!add_row(reader, batch))
            return fail_in_row(scanner);
    }
    base->done = !batch->count;
    return !base->done || check_counts(reader) || fail_at("%s", scanner->file);
}

static void close_reader(struct reader *base)
{
    struct cluto_reader *reader = (struct cluto_reader *)base;

    scanner_close(&reader->scanner);
    table_release(reader->names);
    table_release(reader->classes);
    array_free(&reader->order);
    array_free(&reader->values);
    array_free(&reader->name);
}

static struct reader *open_cluto(struct input *input)
{
    struct cluto_reader *reader = memory_zeroed(1, sizeof *reader);

    reader->base = (struct reader){.fetch = fetch, .close = close_reader};
    input_scan(input, &reader->scanner);
    reader->scanner.dialect = blanks;
    if (input->count > 1)
        error_set(ERROR_DATA, "%s: a CLUTO matrix must be the only input", reader->scanner.file);
    else if (read_sizes_and_labels(reader, input) &&
             (!reader->stated.dense ||
              roles_infer_declared(&reader->base, reader->base.head.schema.count,
                                   &input->options.cells)))
        return &reader->base;
    reader_close(&reader->base);
    return NULL;
}

const struct input_format cluto_format = {
    "cluto",        "a CLUTO matrix",  LEVEL_TEXT, OPTION_SEPARATOR | OPTION_HEADER | OPTION_SKIP,
    .probe = probe, .open = open_cluto};
