/* Reads biclusters as other programs write them. */
#include "formats/read/scanner.h"
#include "formats/stream/stream.h"
#include "lib/base/number.h"
#include "lib/base/sort.h"
#include "lib/kinds/biclusters/biclusters.h"

#define AMBIGUOUS UINT32_MAX

/* Finds the matrix's rows, or its columns, by number or by name. */
struct label_index {
    const char *noun;
    const struct table *table;
    word_array by_origin; /* sorted, each with its index in the low half */
    struct dictionary names;
    index_array by_name; /* index + 1 */
};

struct bicluster_reader {
    struct reader base;
    char *const *paths;
    size_t paths_left;
    struct scanner scanner;
    size_t earlier_lines;
    bool named; /* the file is BiBit's */
    struct label_index rows, cols;
};

static void label_index_init(struct label_index *labels, const char *noun,
                             const struct table *table)
{
    byte_array label = {0};

    *labels = (struct label_index){.noun = noun, .table = table};
    for (size_t i = 0; i < table->records.count; i++) {
        size_t origin = (size_t)table->records.origins.at[i];
        if (origin <= MAX_TABLE_RECORDS)
            array_push(&labels->by_origin, origin << 32 | i);
        label.count = 0;
        table_label(table, i, &label);
        size_t code = dictionary_add(&labels->names, (struct text){label.at, label.count});
        array_pad(&labels->by_name, code + 1);
        labels->by_name.at[code] = labels->by_name.at[code] ? AMBIGUOUS : (uint32_t)i + 1;
    }
    words_sort(labels->by_origin.at, labels->by_origin.count);
    array_free(&label);
}

/* The first place whose origin is no less. Where none was dropped, that is the origin's own. */
static size_t seek_origin(const word_array *sorted, uint64_t origin)
{
    size_t low = 0;

    if (origin > 1 && origin <= sorted->count && sorted->at[origin - 2] >> 32 < origin &&
        sorted->at[origin - 1] >> 32 >= origin)
        return origin - 1;
    for (size_t high = sorted->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (sorted->at[middle] >> 32 < origin)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void label_index_free(struct label_index *labels)
{
    array_free(&labels->by_origin);
    array_free(&labels->by_name);
    dictionary_free(&labels->names);
}

static bool label_index_find(const struct label_index *labels, struct text member, bool named,
                             uint32_t *index)
{
    uint32_t found = 0;

    if (named) {
        size_t code = dictionary_find(&labels->names, member);
        if (code == DICTIONARY_ABSENT && member.length > 2 && *member.at == '"')
            code = dictionary_find(&labels->names, (struct text){member.at + 1, member.length - 2});
        if (code == DICTIONARY_ABSENT)
            return fail("the matrix has no %s called '%.*s'", labels->noun, TEXT_ARGS(member));
        found = labels->by_name.at[code];
    } else {
        struct number number = number_parse(member);
        if (number.spelling != SPELLING_INTEGER && number.spelling != SPELLING_PADDED)
            return fail("'%.*s' is not a %s number", TEXT_ARGS(member), labels->noun);
        const word_array *sorted = &labels->by_origin;
        uint64_t origin = (uint64_t)number.integer;
        size_t place = seek_origin(sorted, origin);
        if (!origin || place == sorted->count)
            return fail("%s %.*s is outside the matrix, which has %zu, counted from 1",
                        labels->noun, TEXT_ARGS(member), labels->table->records.count);
        if (sorted->at[place] >> 32 != origin)
            return fail("%s %.*s was dropped from the matrix", labels->noun, TEXT_ARGS(member));
        bool twice = place + 1 < sorted->count && sorted->at[place + 1] >> 32 == origin;
        found = twice ? AMBIGUOUS : (uint32_t)sorted->at[place] + 1;
    }
    *index = found - 1;
    return found != AMBIGUOUS ||
           fail("'%.*s' fits several %ss of the matrix; give them distinct names",
                TEXT_ARGS(member), labels->noun);
}

static bool read_members(const struct label_index *labels, struct text list, bool named,
                         struct column *column, size_t *count)
{
    size_t start = column->indices.count;

    while (list.at) {
        struct text member = text_trim(text_split(&list, ','));
        if (member.length &&
            !label_index_find(labels, member, named, array_extend(&column->indices, 1)))
            return false;
    }
    uint32_t *indices = column->indices.at + start;
    *count = column->indices.count - start;
    indices_sort(indices, *count);
    for (size_t i = 1; i < *count; i++)
        if (indices[i] == indices[i - 1])
            return fail("%s %lld is listed twice", labels->noun,
                        (long long)labels->table->records.origins.at[indices[i]]);
    return *count || fail("the bicluster has no %ss", labels->noun);
}

static bool read_bicluster(struct bicluster_reader *reader, struct batch *batch)
{
    const struct row *row = &reader->scanner.row;
    size_t first = reader->named ? 2 : 0;
    size_t n_rows;
    size_t n_cols;

    if (row->filled != first + 2)
        return fail("expected %s", reader->named ? "BiBit's ROWS;COLUMNS;NAME,NAME;NAME,NAME"
                                                 : "rows and columns, as in 1,2,3;4,5");
    if (!read_members(&reader->rows, row->cells.at[first].text, reader->named,
                      batch_column(batch, BICLUSTER_ROWS), &n_rows) ||
        !read_members(&reader->cols, row->cells.at[first + 1].text, reader->named,
                      batch_column(batch, BICLUSTER_COLS), &n_cols))
        return false;
    if (reader->named && (number_parse(row->cells.at[0].text).real != (double)n_rows ||
                          number_parse(row->cells.at[1].text).real != (double)n_cols))
        return fail("it lists %zu rows and %zu columns, which is not what it states", n_rows,
                    n_cols);
    bicluster_add(batch, reader->earlier_lines + reader->scanner.line, n_rows, n_cols);
    batch_end_records(batch, 1, ++reader->base.records);
    return true;
}

static bool open_next(struct bicluster_reader *reader)
{
    struct scanner *scanner = &reader->scanner;

    *scanner = (struct scanner){.file = source_name(*reader->paths), .dialect = {';', true}};
    scanner->source = source_open(*reader->paths++);
    reader->paths_left--;
    if (scanner->source && stream_recognise(scanner->source))
        return fail_usage("%s: a record stream carries its own matrix; leave out --matrix",
                          scanner->file);
    if (!scanner->source || !source_decode(&scanner->source, NULL) ||
        !source_check_text(scanner->source))
        return fail_at("%s", scanner->file);
    if (!source_window(scanner->source).length)
        return fail("%s: it is empty", scanner->file);
    reader->named = text_starts_with(source_window(scanner->source), "NumOfRows;");
    return !reader->named || scanner_next(scanner);
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct bicluster_reader *reader = (struct bicluster_reader *)base;
    struct scanner *scanner = &reader->scanner;
    struct batch *batch = &pending->batch;

    while (batch_weight(batch, 0, batch->count) < BATCH_WEIGHT &&
           (scanner->source || reader->paths_left)) {
        if ((!scanner->source && !open_next(reader)) || !scanner_next(scanner))
            return false;
        if (!scanner->row.cells.count) {
            reader->earlier_lines += scanner->lines_read;
            scanner_close(scanner);
        } else if (scanner->row.filled && *scanner->row.raw.at != '#' &&
                   !read_bicluster(reader, batch)) {
            return fail_in_row(scanner);
        }
    }
    base->done = !batch->count;
    return true;
}

static void close_reader(struct reader *base)
{
    struct bicluster_reader *reader = (struct bicluster_reader *)base;

    scanner_close(&reader->scanner);
    label_index_free(&reader->rows);
    label_index_free(&reader->cols);
}

struct reader *bicluster_text_open(char *const *paths, size_t count, struct table *matrix,
                                   struct table *columns)
{
    struct bicluster_reader *reader = memory_zeroed(1, sizeof *reader);

    reader->base = (struct reader){.fetch = fetch, .close = close_reader};
    reader->paths = paths;
    reader->paths_left = count;
    bicluster_head_init(&reader->base.head, NULL, matrix, columns);
    label_index_init(&reader->rows, "row", matrix);
    label_index_init(&reader->cols, "column", columns);
    if (open_next(reader))
        return &reader->base;
    reader_close(&reader->base);
    return NULL;
}
