#include "formats/record/matrix.h"

#include "formats/record/flow.h"
#include "formats/record/selector.h"
#include "lib/base/number.h"

struct loader {
    const struct schema *schema;
    struct table *matrix;
    size_t name;   /* or NO_COLUMN */
    size_t vector; /* or NO_COLUMN, for... */
    size_array numbers;
    size_array texts; /* data columns that are left out */
    real_array missing;
    byte_array label;
    bool lacks_na;
};

struct table *matrix_create(struct table *columns, enum type type)
{
    struct table *matrix = table_create("matrix");

    schema_add(&matrix->schema, "name", TYPE_STRING, ROLE_IDENTIFIER);
    schema_add_labelled(&matrix->schema, "values", type, columns);
    batch_reset(&matrix->records, &matrix->schema);
    return matrix;
}

static bool find_whole_column(const struct schema *schema, const char *name, size_t *column)
{
    struct selector selector;

    if (!selector_find(&selector, schema, text_of(name)))
        return false;
    *column = selector.column;
    return selector.entry == NO_COLUMN ||
           fail_usage("'%s' is an entry of the vector '%s', not a column of its own", name,
                      schema->at[selector.column]->name);
}

static bool choose_name(struct loader *loader, const char *wanted)
{
    const struct schema *schema = loader->schema;

    if (wanted)
        return find_whole_column(schema, wanted, &loader->name) &&
               (!schema->at[loader->name]->labels ||
                fail_usage("column '%s' holds lists, which cannot name rows", wanted));
    loader->name = schema_find_identifier(schema);
    if (loader->name == NO_COLUMN && schema->count && type_is_text(schema->at[0]->type) &&
        !schema->at[0]->first_non_number)
        loader->name = 0;
    return true;
}

static bool choose_data(struct loader *loader, const bool *ignored)
{
    const struct schema *schema = loader->schema;

    loader->vector = NO_COLUMN;
    for (size_t c = 0; c < schema->count; c++) {
        const struct field *field = schema->at[c];
        if (c == loader->name || ignored[c] || field->role != ROLE_DATA)
            continue;
        if (field->first_non_number)
            return field_lacks_numbers(field);
        if (type_is_number(field->type))
            array_push(&loader->numbers, c);
        else if (type_is_text(field->type))
            array_push(&loader->texts, c);
        else if (type_is_vector(field->type) && loader->vector == NO_COLUMN)
            loader->vector = c;
        else if (type_is_vector(field->type))
            return fail(
                "the input has several vector columns; leave all but one out with --ignore");
    }
    if (loader->vector != NO_COLUMN && loader->numbers.count)
        return fail("the input has both a vector and the column '%s'; leave one out with --ignore",
                    schema->at[loader->numbers.at[0]]->name);
    return loader->vector != NO_COLUMN || loader->numbers.count ||
           fail("the input has no columns of numbers; adit-info shows how it is read");
}

static bool choose_columns(struct loader *loader, const struct matrix_options *options)
{
    bool *ignored = memory_zeroed(loader->schema->count, sizeof *ignored);
    bool ok = choose_name(loader, options->name);

    for (size_t i = 0, c; ok && i < options->ignored.count; i++)
        if ((ok = find_whole_column(loader->schema, options->ignored.at[i], &c)))
            ignored[c] = true;
    if (ok && !options->name && loader->name != NO_COLUMN && ignored[loader->name])
        loader->name = NO_COLUMN;
    ok = ok && choose_data(loader, ignored);
    free(ignored);
    return ok;
}

static struct table *create_for(const struct loader *loader)
{
    if (loader->vector != NO_COLUMN)
        return matrix_create(loader->schema->at[loader->vector]->labels,
                             loader->schema->at[loader->vector]->type);

    struct table *columns = table_create_labels("columns");
    for (size_t i = 0; i < loader->numbers.count; i++)
        table_add_label(columns, text_of(loader->schema->at[loader->numbers.at[i]]->name));
    struct table *matrix = matrix_create(columns, TYPE_DENSE);
    table_release(columns);
    return matrix;
}

/* A sample must not vanish for being taken as text. Only symbols in front may include numbers. */
static bool check_left_out(const struct loader *loader, const struct batch *batch, size_t c)
{
    const struct column *column = batch_column(batch, c);
    bool in_front = !loader->numbers.count || c < loader->numbers.at[0];
    size_t numbers = 0;
    size_t words = 0;
    size_t first_word = 0;

    for (size_t row = 0; row < column->count; row++) {
        if (number_parse(column_text(column, row)).spelling != SPELLING_NONE)
            numbers++;
        else if (!column_is_missing(column, row) && !words++)
            first_word = row;
    }
    if (numbers <= (in_front ? words : 0))
        warn("left out column '%s', which holds text; --ignore it, or --name the rows by it",
             column->field->name);
    else if (words)
        return fail(
            "row %lld: '%.*s' in column '%s' is not a number; mend it, or use adit-import --na",
            (long long)batch->origins.at[first_word], TEXT_ARGS(column_text(column, first_word)),
            column->field->name);
    else
        return fail("column '%s' holds numbers as text; use adit-import --type, or --ignore it",
                    column->field->name);
    return true;
}

static void add_names(struct loader *loader, const struct batch *batch)
{
    const struct column *names =
        loader->name == NO_COLUMN ? NULL : batch_column(batch, loader->name);

    for (size_t row = 0; row < batch->count; row++) {
        loader->label.count = 0;
        if (!names || column_is_missing(names, row))
            bytes_put_integer(&loader->label, batch->origins.at[row]);
        else if (type_is_text(names->field->type))
            bytes_put_text(&loader->label, column_text(names, row));
        else if (names->field->type == TYPE_INT)
            bytes_put_integer(&loader->label, names->integers.at[row]);
        else
            bytes_put_real(&loader->label, names->reals.at[row]);
        column_add_text(batch_column(&loader->matrix->records, MATRIX_NAME),
                        (struct text){loader->label.at, loader->label.count});
    }
}

static void add_values(struct loader *loader, const struct batch *batch)
{
    struct column *values = matrix_values(loader->matrix);
    size_t width = matrix_columns(loader->matrix)->records.count;

    if (values->field->type == TYPE_SPARSE) {
        column_copy(values, batch_column(batch, loader->vector), 0, batch->count);
        return;
    }
    for (size_t row = 0; row < batch->count; row++) {
        double *cells = array_extend(&values->reals, width);
        for (size_t j = 0; j < width; j++)
            cells[j] = loader->vector == NO_COLUMN
                           ? column_number(batch_column(batch, loader->numbers.at[j]), row)
                           : column_entry(batch_column(batch, loader->vector), row, j);
        column_end_list(values, width);
    }
}

static bool fail_infinite(struct loader *loader, size_t row, size_t entry)
{
    const struct column *values = matrix_values(loader->matrix);
    const char *option = column_entries(values, row)[entry] < 0 ? "--na=-Inf" : "--na=Inf";

    loader->label.count = 0;
    table_label(matrix_columns(loader->matrix),
                values->field->type == TYPE_SPARSE ? column_indices(values, row)[entry] : entry,
                &loader->label);
    return fail("row %lld is infinite in column '%.*s'; mend it, or make it missing with %s",
                (long long)loader->matrix->records.origins.at[row], (int)loader->label.count,
                loader->label.at, loader->lacks_na ? "adit-import --na" : option);
}

static bool clean_row(struct loader *loader, size_t row)
{
    struct column *values = matrix_values(loader->matrix);
    double *cells = values->reals.at + values->starts.at[row];

    for (size_t j = 0, size = column_size(values, row); j < size; j++) {
        for (size_t i = 0; i < loader->missing.count; i++)
            if (cells[j] == loader->missing.at[i])
                cells[j] = NAN;
        if (isinf(cells[j]))
            return fail_infinite(loader, row, j);
    }
    return true;
}

static bool add_batch(void *context, struct batch *batch, size_t slot)
{
    struct loader *loader = context;
    struct batch *records = &loader->matrix->records;

    (void)slot;
    for (size_t i = 0; i < loader->texts.count && !records->count && batch->count; i++)
        if (!check_left_out(loader, batch, loader->texts.at[i]))
            return false;
    if (records->count + batch->count > MAX_TABLE_RECORDS)
        return fail("the matrix has more than the limit of %zu rows", MAX_TABLE_RECORDS);
    add_names(loader, batch);
    add_values(loader, batch);
    array_append(&records->origins, batch->origins.at, batch->count);
    while (records->count < records->origins.count)
        if (!clean_row(loader, records->count++))
            return false;
    return true;
}

struct table *matrix_read(struct reader *reader, const struct matrix_options *options)
{
    struct loader loader = {.schema = &reader->head.schema, .lacks_na = options->lacks_na};
    struct flow flow = {.pipeline.name = "loading"};

    for (size_t i = 0; i < options->missing.count; i++) {
        struct number number = number_parse(text_of(options->missing.at[i]));
        if (number_is_plain(number))
            array_push(&loader.missing, number.real);
    }
    if (choose_columns(&loader, options)) {
        loader.matrix = create_for(&loader);
        flow_read(&flow, reader);
        flow_add_ordered(&flow, "gather", add_batch, &loader);
        if (flow_run(&flow, NULL)) {
            reader_number_table(reader, loader.matrix);
        } else {
            table_release(loader.matrix);
            loader.matrix = NULL;
        }
    }
    array_free(&loader.numbers);
    array_free(&loader.texts);
    array_free(&loader.missing);
    array_free(&loader.label);
    return loader.matrix;
}
