#include "formats/record/column.h"

#include "formats/record/table.h"
#include "kernels/cover.h"

/* The arrays that a field uses. */
struct storage {
    bool integers, lists, text, indices, entries;
};

static struct storage storage_of(const struct field *field)
{
    enum type type = field->type;

    return (struct storage){
        .integers = type == TYPE_INT || type == TYPE_NOMINAL || field->seeding,
        .lists = type == TYPE_STRING || type_has_labels(type),
        .text = type == TYPE_STRING,
        .indices = (type == TYPE_SET && !field->seeding) || type == TYPE_SPARSE,
        .entries = type_is_vector(type),
    };
}

double column_entry(const struct column *column, size_t row, size_t index)
{
    if (column_is_missing(column, row))
        return NAN;
    if (column->field->type == TYPE_DENSE)
        return column_entries(column, row)[index];

    const uint32_t *indices = column_indices(column, row);
    size_t low = 0;
    for (size_t high = column_size(column, row); low < high;) {
        size_t middle = (low + high) / 2;
        if (indices[middle] == index)
            return column_entries(column, row)[middle];
        if (indices[middle] < index)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

void column_reset(struct column *column, const struct field *field)
{
    column->field = field;
    column->count = column->missing.count = column->integers.count = column->reals.count = 0;
    column->starts.count = column->text.count = column->indices.count = 0;
    if (storage_of(field).lists) {
        array_push(&column->starts, 0);
        /* So that even an empty list has an address. */
        (void)array_reserve(&column->text, 0);
        (void)array_reserve(&column->indices, 0);
        (void)array_reserve(&column->reals, 0);
    }
}

void column_add_missing(struct column *column)
{
    struct storage uses = storage_of(column->field);

    if (column->field->type == TYPE_FLOAT) {
        column_add_real(column, NAN);
        return;
    }
    array_pad(&column->missing, column->count);
    array_push(&column->missing, true);
    if (uses.integers)
        array_push(&column->integers, 0);
    if (uses.lists)
        column_end_list(column, 0);
    else
        column->count++;
}

void column_add_all_missing(struct column *column, size_t count)
{
    struct storage uses = storage_of(column->field);

    if (column->field->type == TYPE_FLOAT) {
        double *reals = array_extend(&column->reals, count);
        for (size_t i = 0; i < count; i++)
            reals[i] = NAN;
    } else {
        array_pad(&column->missing, column->count);
        memset(array_extend(&column->missing, count), true, count);
    }
    if (uses.integers)
        array_pad(&column->integers, column->count + count);
    if (uses.lists) {
        size_t end = column->starts.at[column->count];
        size_t *ends = array_extend(&column->starts, count);
        for (size_t i = 0; i < count; i++)
            ends[i] = end;
    }
    column->count += count;
}

void column_add_text(struct column *column, struct text text)
{
    bytes_put_text(&column->text, text);
    column_end_list(column, text.length);
}

static void copy_lists(struct column *column, const struct column *from, size_t first, size_t count)
{
    struct storage uses = storage_of(column->field);
    const size_t *starts = from->starts.at + first;
    size_t size = starts[count] - starts[0];
    size_t shift = column->starts.at[column->count] - starts[0];
    size_t *ends = array_extend(&column->starts, count);

    for (size_t i = 0; i < count; i++)
        ends[i] = starts[i + 1] + shift;
    if (uses.text)
        array_append(&column->text, from->text.at + starts[0], size);
    if (uses.indices)
        array_append(&column->indices, from->indices.at + starts[0], size);
    if (uses.entries)
        array_append(&column->reals, from->reals.at + starts[0], size);
}

void column_copy(struct column *column, const struct column *from, size_t first, size_t count)
{
    struct storage uses = storage_of(column->field);

    if (first < from->missing.count) {
        size_t flags = MIN(count, from->missing.count - first);
        array_pad(&column->missing, column->count);
        array_append(&column->missing, from->missing.at + first, flags);
    }
    if (column->field->type == TYPE_FLOAT)
        array_append(&column->reals, from->reals.at + first, count);
    if (uses.integers)
        array_append(&column->integers, from->integers.at + first, count);
    if (uses.lists)
        copy_lists(column, from, first, count);
    column->count += count;
}

/* Most texts are copied in one move of this many bytes, where both sides have room for it. */
enum { STRIDE = 48 };

static void gather_text(byte_array *text, const struct column_cell *cells, size_t count,
                        size_t total)
{
    char *at = array_reserve(text, total + STRIDE);

    for (size_t i = 0; i < count; i++) {
        const struct column *from = cells[i].column;
        size_t start = from->starts.at[cells[i].row];
        size_t size = column_size(from, cells[i].row);
        if (size <= STRIDE && start + STRIDE <= from->text.capacity)
            memcpy(at, from->text.at + start, STRIDE);
        else
            memcpy(at, from->text.at + start, size);
        at += size;
    }
    text->count += total;
}

static void gather_lists(struct column *column, const struct column_cell *cells, size_t count)
{
    struct storage uses = storage_of(column->field);
    size_t start = column->starts.at[column->count];
    size_t *ends = array_extend(&column->starts, count);
    size_t end = start;

    for (size_t i = 0; i < count; i++)
        ends[i] = end += column_size(cells[i].column, cells[i].row);
    if (uses.text)
        gather_text(&column->text, cells, count, end - start);
    for (size_t i = 0; uses.indices && i < count; i++)
        array_append(&column->indices, column_indices(cells[i].column, cells[i].row),
                     column_size(cells[i].column, cells[i].row));
    for (size_t i = 0; uses.entries && i < count; i++)
        array_append(&column->reals, column_entries(cells[i].column, cells[i].row),
                     column_size(cells[i].column, cells[i].row));
}

static void gather_flags(struct column *column, const struct column_cell *cells, size_t count)
{
    size_t i = 0;

    while (i < count && cells[i].row >= cells[i].column->missing.count)
        i++;
    if (i == count)
        return;
    array_pad(&column->missing, column->count + count);
    for (char *flags = column->missing.at + column->count; i < count; i++)
        flags[i] = (char)column_is_missing(cells[i].column, cells[i].row);
}

void column_gather(struct column *column, const struct column_cell *cells, size_t count)
{
    struct storage uses = storage_of(column->field);

    if (column->field->type == TYPE_FLOAT) {
        double *reals = array_extend(&column->reals, count);
        for (size_t i = 0; i < count; i++)
            reals[i] = cells[i].column->reals.at[cells[i].row];
    } else {
        gather_flags(column, cells, count);
    }
    if (uses.integers) {
        int64_t *integers = array_extend(&column->integers, count);
        for (size_t i = 0; i < count; i++)
            integers[i] = cells[i].column->integers.at[cells[i].row];
    }
    if (uses.lists)
        gather_lists(column, cells, count);
    column->count += count;
}

/* Neighbouring records move together. */
static void keep_lists(struct column *column, const uint32_t *rows, size_t count)
{
    struct storage uses = storage_of(column->field);
    size_t *starts = column->starts.at;
    size_t end = 0;

    for (size_t i = 0; i < count;) {
        size_t start = starts[rows[i]];
        size_t size;
        do {
            size = starts[rows[i] + 1] - start;
            starts[i] = starts[rows[i]] - start + end;
        } while (++i < count && rows[i] == rows[i - 1] + 1);
        if (uses.text)
            memmove(column->text.at + end, column->text.at + start, size);
        if (uses.indices)
            memmove(column->indices.at + end, column->indices.at + start, size * sizeof(uint32_t));
        if (uses.entries)
            memmove(column->reals.at + end, column->reals.at + start, size * sizeof(double));
        end += size;
    }
    column->starts.at[count] = end;
    column->starts.count = count + 1;
    column->text.count = uses.text ? end : 0;
    column->indices.count = uses.indices ? end : 0;
    column->reals.count = uses.entries ? end : 0;
}

void column_keep(struct column *column, const uint32_t *rows, size_t count)
{
    struct storage uses = storage_of(column->field);
    size_t flags = 0;

    for (; flags < count && rows[flags] < column->missing.count; flags++)
        column->missing.at[flags] = column->missing.at[rows[flags]];
    column->missing.count = flags;
    if (column->field->type == TYPE_FLOAT) {
        for (size_t i = 0; i < count; i++)
            column->reals.at[i] = column->reals.at[rows[i]];
        column->reals.count = count;
    }
    if (uses.integers) {
        for (size_t i = 0; i < count; i++)
            column->integers.at[i] = column->integers.at[rows[i]];
        column->integers.count = count;
    }
    if (uses.lists)
        keep_lists(column, rows, count);
    column->count = count;
}

size_t column_weight(const struct column *column, size_t first, size_t count)
{
    struct storage uses = storage_of(column->field);
    size_t size = uses.lists ? column->starts.at[first + count] - column->starts.at[first] : 0;

    if (column->field->seeding)
        return 8 * count + size / 4;
    return 8 * count + size * (uses.text + 4U * uses.indices + 8U * uses.entries);
}

/* Expands the records from `first` on that share its anchor, and gives how many; 0 on failure. */
static size_t expand_run(struct column *column, size_t first, index_array *partners,
                         index_array *scratch)
{
    const struct bit_matrix *matrix = column->field->seeds->bits;
    size_t anchor = (size_t)column->integers.at[first] / matrix->rows;

    partners->count = 0;
    for (size_t row = first; row < column->count && !column_is_missing(column, row); row++) {
        size_t partner = (size_t)column->integers.at[row] - anchor * matrix->rows;
        if (partner >= matrix->rows)
            break;
        array_push(partners, (uint32_t)partner);
    }
    size_t count = partners->count;
    uint32_t *found = array_resize(scratch, MAX(count, matrix->cols));

    if (column->field->seeding == SEED_ROWS)
        cover_find(&(struct cover_job){matrix, anchor, partners->at, count, found, NULL,
                                       column->indices.at, column->starts.at + first});
    for (size_t k = 0; k < count; k++) {
        bool pattern = column->field->seeding == SEED_COLS;
        size_t size = pattern ? cover_pattern(matrix, anchor, partners->at[k], found) : found[k];
        if (size != column_size(column, first + k))
            return 0;
        if (pattern)
            memcpy(column->indices.at + column->starts.at[first + k], found, size * sizeof *found);
    }
    return count;
}

bool column_expand(struct column *column)
{
    index_array partners = {0};
    index_array scratch = {0};
    size_t done = 1;

    if (!column->field->seeding || column->indices.count == column->starts.at[column->count])
        return true;
    (void)array_resize(&column->indices, column->starts.at[column->count]);
    for (size_t row = 0; row < column->count && done; row += done)
        done = column_is_missing(column, row) ? 1 : expand_run(column, row, &partners, &scratch);
    array_free(&partners);
    array_free(&scratch);
    return done ||
           fail("damaged stream: a seed in column '%s' does not give a set of its stated size",
                column->field->name);
}

static void put_word(byte_array *bytes, uint64_t word)
{
    bytes_put(bytes, &word, sizeof word);
}

static void put_reals(byte_array *bytes, const double *reals, size_t count)
{
    char *out = array_extend(bytes, count * sizeof *reals);

    for (size_t i = 0; i < count; i++) {
        double real = isnan(reals[i]) ? NAN : reals[i];
        memcpy(out + i * sizeof real, &real, sizeof real);
    }
}

void column_put_canonical(byte_array *bytes, const struct column *column, size_t row)
{
    enum type type = column->field->type;

    bytes_put_char(bytes, (char)!column_is_missing(column, row));
    if (column_is_missing(column, row))
        return;
    if (type == TYPE_INT) {
        put_word(bytes, (uint64_t)column->integers.at[row]);
    } else if (type == TYPE_FLOAT) {
        put_reals(bytes, &column->reals.at[row], 1);
    } else if (type_is_text(type)) {
        put_word(bytes, column_text(column, row).length);
        bytes_put_text(bytes, column_text(column, row));
    } else {
        put_word(bytes, column_size(column, row));
        if (type != TYPE_DENSE)
            bytes_put(bytes, column_indices(column, row), column_size(column, row) * 4);
        if (type != TYPE_SET)
            put_reals(bytes, column_entries(column, row), column_size(column, row));
    }
}

void column_free(struct column *column)
{
    array_free(&column->missing);
    array_free(&column->integers);
    array_free(&column->reals);
    array_free(&column->starts);
    array_free(&column->text);
    array_free(&column->indices);
}
