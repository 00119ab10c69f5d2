#include "converters/parquet/export.h"

enum { MICROSECONDS = 1000000 };

/* Parquet's text is UTF-8, and a file's name need not be. */
static void put_valid_text(byte_array *out, struct text text)
{
    (text_is_utf8(text) ? bytes_put_text : bytes_put_visible)(out, text);
}

void export_init(struct export *export, const struct field *field, bool by_index)
{
    *export = (struct export){.field = field, .by_index = by_index};
    if (field->type == TYPE_SET || field->type == TYPE_SPARSE)
        labels_init(&export->labels, field->labels, by_index ? NULL : put_valid_text, ',');
}

void export_free(struct export *export)
{
    labels_free(&export->labels);
}

/* Parquet's time is a time of day, where adit's may be any span. */
static bool fits_unit(double seconds, enum unit unit)
{
    return unit == UNIT_TIME ? seconds >= 0 && rint(seconds * MICROSECONDS) < 1e6 * SECONDS_A_DAY
                             : date_in_range(seconds, unit) &&
                                   (unit != UNIT_DATE ||
                                    floor(seconds / SECONDS_A_DAY) * SECONDS_A_DAY == seconds);
}

static void notice_text(struct export *export, struct text text)
{
    enum truth truth = truth_of(text);
    char *spelling = export->spellings[truth];

    if (truth && !*spelling)
        memcpy(spelling, text.at, text.length);
    export->truths |= truth != TRUTH_NONE;
    export->words |= !truth || !text_is(text, spelling);
}

void export_notice(struct export *export, const struct column *column)
{
    for (size_t row = 0; type_is_text(export->field->type) && !export->words && row < column->count;
         row++)
        if (!column_is_missing(column, row))
            notice_text(export, column_text(column, row));
    for (size_t row = 0; export->field->unit && row < column->count; row++)
        export->irregular |= !column_is_missing(column, row) &&
                             !fits_unit(column->reals.at[row], export->field->unit);
}

static duckdb_type scalar_type(const struct export *export)
{
    static const duckdb_type by_unit[] = {[UNIT_NONE] = DUCKDB_TYPE_DOUBLE,
                                          [UNIT_DATE] = DUCKDB_TYPE_DATE,
                                          [UNIT_TIMESTAMP] = DUCKDB_TYPE_TIMESTAMP,
                                          [UNIT_UTC] = DUCKDB_TYPE_TIMESTAMP_TZ,
                                          [UNIT_TIME] = DUCKDB_TYPE_TIME};

    switch (export->field->type) {
    case TYPE_INT:
        return DUCKDB_TYPE_BIGINT;
    case TYPE_FLOAT:
        return export->irregular ? DUCKDB_TYPE_VARCHAR : by_unit[export->field->unit];
    case TYPE_DENSE:
        return DUCKDB_TYPE_DOUBLE;
    case TYPE_SET:
        return export->by_index ? DUCKDB_TYPE_BIGINT : DUCKDB_TYPE_VARCHAR;
    default:
        return export->truths && !export->words ? DUCKDB_TYPE_BOOLEAN : DUCKDB_TYPE_VARCHAR;
    }
}

duckdb_logical_type export_type(const struct export *export)
{
    duckdb_logical_type scalar = duckdb_create_logical_type(scalar_type(export));

    if (!type_has_labels(export->field->type))
        return scalar;
    duckdb_logical_type real = duckdb_create_logical_type(DUCKDB_TYPE_DOUBLE);
    duckdb_logical_type list = export->field->type == TYPE_SPARSE
                                   ? duckdb_create_map_type(scalar, real)
                                   : duckdb_create_list_type(scalar);
    duckdb_destroy_logical_type(&scalar);
    duckdb_destroy_logical_type(&real);
    return list;
}

static void set_null(duckdb_vector vector, size_t row)
{
    duckdb_vector_ensure_validity_writable(vector);
    duckdb_validity_set_row_invalid(duckdb_vector_get_validity(vector), row);
}

static void fill_reals(const double *reals, size_t count, duckdb_vector vector)
{
    if (count)
        memcpy(duckdb_vector_get_data(vector), reals, count * sizeof *reals);
    for (size_t i = 0; i < count; i++)
        if (isnan(reals[i]))
            set_null(vector, i);
}

static void fill_members(const struct export *export, const uint32_t *indices, size_t count,
                         duckdb_vector vector)
{
    const size_t *starts = export->labels.starts.at;
    const int64_t *origins = export->field->labels->records.origins.at;
    int64_t *numbers = duckdb_vector_get_data(vector);
    bool numbered = scalar_type(export) == DUCKDB_TYPE_BIGINT;

    for (size_t i = 0; i < count; i++) {
        size_t index = indices[i];
        if (numbered)
            numbers[i] = origins[index];
        else
            duckdb_vector_assign_string_element_len(vector, i,
                                                    export->labels.text.at + starts[index],
                                                    starts[index + 1] - starts[index] - 1);
    }
}

static void fill_lists(const struct export *export, const struct column *column, size_t first,
                       size_t count, duckdb_vector vector)
{
    const size_t *starts = column->starts.at + first;
    size_t total = starts[count] - starts[0];
    duckdb_list_entry *lists = duckdb_vector_get_data(vector);

    for (size_t i = 0; i < count; i++) {
        lists[i] = (duckdb_list_entry){starts[i] - starts[0], starts[i + 1] - starts[i]};
        if (column_is_missing(column, first + i))
            set_null(vector, i);
    }
    duckdb_list_vector_reserve(vector, total);
    duckdb_list_vector_set_size(vector, total);
    duckdb_vector members = duckdb_list_vector_get_child(vector);
    duckdb_vector entries = members;
    if (export->field->type == TYPE_SPARSE) {
        entries = duckdb_struct_vector_get_child(members, 1);
        members = duckdb_struct_vector_get_child(members, 0);
    }
    if (export->field->type != TYPE_DENSE)
        fill_members(export, column_indices(column, first), total, members);
    if (export->field->type != TYPE_SET)
        fill_reals(column_entries(column, first), total, entries);
}

static void fill_texts(const struct column *column, size_t first, size_t count,
                       duckdb_vector vector)
{
    byte_array text = {0};

    for (size_t i = 0; i < count; i++) {
        if (column_is_missing(column, first + i)) {
            set_null(vector, i);
            continue;
        }
        (void)array_resize(&text, 0);
        if (column->field->unit)
            put_number(&text, column, first + i);
        else
            put_valid_text(&text, column_text(column, first + i));
        duckdb_vector_assign_string_element_len(vector, i, text.at, text.count);
    }
    array_free(&text);
}

static int64_t microseconds_of(double seconds)
{
    double whole = floor(seconds);

    return (int64_t)whole * MICROSECONDS + llrint((seconds - whole) * MICROSECONDS);
}

void export_fill(const struct export *export, const struct column *column, size_t first,
                 size_t count, duckdb_vector vector)
{
    duckdb_type type = scalar_type(export);
    void *data = duckdb_vector_get_data(vector);

    if (type_has_labels(export->field->type)) {
        fill_lists(export, column, first, count, vector);
    } else if (type == DUCKDB_TYPE_VARCHAR) {
        fill_texts(column, first, count, vector);
    } else if (type == DUCKDB_TYPE_DOUBLE) {
        fill_reals(column->reals.at + first, count, vector);
    } else {
        for (size_t i = 0, row = first; i < count; i++, row++) {
            if (column_is_missing(column, row))
                set_null(vector, i);
            else if (type == DUCKDB_TYPE_BOOLEAN)
                ((bool *)data)[i] = truth_of(column_text(column, row)) == TRUTH_TRUE;
            else if (type == DUCKDB_TYPE_DATE)
                ((int32_t *)data)[i] = (int32_t)(column->reals.at[row] / SECONDS_A_DAY);
            else
                ((int64_t *)data)[i] = type == DUCKDB_TYPE_BIGINT
                                           ? column->integers.at[row]
                                           : microseconds_of(column->reals.at[row]);
        }
    }
}
