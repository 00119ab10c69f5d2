/* Gathers a matrix from the columns of a table, or from its vector. */
#include "formats/infer/role_infer.h"
#include "formats/record/baskets.h"
#include "formats/record/flow.h"
#include "lib/base/number.h"
#include "lib/features/annotations.h"
#include "lib/features/features.h"
#include "lib/features/matrix.h"
#include "lib/features/suspects.h"
#include "lib/features/totals.h"

struct loader {
    const struct matrix_options *options;
    struct column_choice choice;
    struct table *matrix; /* NULL until the columns are chosen */
    size_t vector;        /* or NO_COLUMN, for... */
    size_array numbers;
    size_array texts; /* data columns that are left out */
    real_array missing;
    byte_array label;
};

/* How many cells of a text column are of each sort. Codes are numbers too. */
struct spellings {
    size_t numbers;
    size_t codes;
    size_t words;
};

static struct spellings count_spellings(const struct column *column)
{
    struct spellings counts = {0};

    for (size_t row = 0; row < column->count; row++) {
        enum spelling spelling = number_spelling(column_text(column, row));
        counts.numbers += spelling != SPELLING_NONE;
        counts.codes += spelling == SPELLING_CODE || spelling == SPELLING_PADDED;
        counts.words += spelling == SPELLING_NONE && !cell_marks_missing(column_text(column, row));
    }
    return counts;
}

bool column_has_codes(const struct column *column)
{
    struct spellings counts = count_spellings(column);

    return counts.codes && !counts.words;
}

static void choose_name(struct column_choice *choice, const struct batch *batch)
{
    const struct field *first = batch->width ? batch_column(batch, 0)->field : NULL;
    bool text = first && type_is_text(first->type) && !first->first_non_number;

    if (text ? first->role == ROLE_DATA || choice->name.column == NO_COLUMN
             : first && first->type == TYPE_INT && sounds_like_ids(text_of(first->name)))
        choice->name = (struct selector){0, NO_COLUMN, first->type};
    if (first && first->unit && choice->name.column == NO_COLUMN)
        choice->name = (struct selector){0, NO_COLUMN, first->type};
    if (choice_ignores(choice, choice->name.column, NO_COLUMN))
        choice->name.column = NO_COLUMN;
}

/*
 * A sample must not vanish for a word among its numbers, so it is taken, and fails when it is read.
 * Only gene symbols in front of the samples may include numbers.
 */
static bool is_sample(const struct column *column, bool in_front)
{
    struct spellings counts = count_spellings(column);

    return counts.numbers > (in_front ? counts.words : 0);
}

static bool choose_data(struct loader *loader, const struct batch *batch)
{
    const struct schema *schema = loader->choice.schema;

    if (!loader->options->name)
        choose_name(&loader->choice, batch);
    for (size_t c = 0; c < schema->count; c++) {
        const struct field *field = schema->at[c];
        if (!choice_is_input(&loader->choice, c, NO_COLUMN))
            continue;
        if (field->first_non_number)
            return field_lacks_numbers(field);
        if (field->type == TYPE_INT && sounds_like_ids(text_of(field->name)))
            detail("left out column '%s', which holds ids", field->name);
        else if (field->unit)
            array_push(&loader->texts, c);
        else if (type_is_number(field->type))
            array_push(&loader->numbers, c);
        else if (type_is_text(field->type))
            array_push(is_sample(batch_column(batch, c), !loader->numbers.count) ? &loader->numbers
                                                                                 : &loader->texts,
                       c);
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

/* What a text column is for depends on its values, which are judged by the first batch. */
static bool start_matrix(struct loader *loader, const struct batch *batch)
{
    struct field *const *fields = loader->choice.schema->at;

    if (!choose_data(loader, batch) ||
        (loader->options->measurements && !choice_check_counters(&loader->choice)))
        return false;
    if (!loader->options->name)
        choice_report_identifiers(&loader->choice);
    for (size_t i = 0; i < loader->texts.count; i++)
        warn("left out column '%s', which holds %s; --ignore it, or --name the rows by it",
             fields[loader->texts.at[i]]->name,
             fields[loader->texts.at[i]]->unit ? "dates or times" : "text");
    if (loader->vector != NO_COLUMN) {
        loader->matrix =
            matrix_create(fields[loader->vector]->labels, fields[loader->vector]->type);
        return true;
    }
    struct table *columns = table_create_labels("columns");
    for (size_t i = 0; i < loader->numbers.count; i++)
        table_add_label(columns, text_of(fields[loader->numbers.at[i]]->name));
    loader->matrix = matrix_create(columns, TYPE_DENSE);
    table_release(columns);
    return true;
}

static void add_names(struct loader *loader, const struct batch *batch)
{
    struct column *names = batch_column(&loader->matrix->records, MATRIX_NAME);
    struct selector from = loader->choice.name;

    for (size_t row = 0; row < batch->count; row++) {
        if (from.column == NO_COLUMN)
            names_add_number(names, (size_t)batch->origins.at[row]);
        else if (column_is_missing(batch_column(batch, from.column), row))
            column_add_missing(names);
        else
            column_add_text(names, selector_text(from, batch, row, &loader->label));
    }
}

static bool add_values(struct loader *loader, const struct batch *batch)
{
    struct column *values = matrix_values(loader->matrix);
    size_t width = matrix_width(loader->matrix);

    if (values->field->type == TYPE_SPARSE) {
        column_copy(values, batch_column(batch, loader->vector), 0, batch->count);
        return true;
    }
    double *cells = array_extend(&values->reals, batch->count * width);
    for (size_t row = 0; row < batch->count; row++) {
        for (size_t j = 0; loader->vector != NO_COLUMN && j < width; j++)
            cells[row * width + j] = column_entry(batch_column(batch, loader->vector), row, j);
        column_end_list(values, width);
    }
    for (size_t j = 0; j < loader->numbers.count; j++) {
        const struct column *column = batch_column(batch, loader->numbers.at[j]);
        if (type_is_number(column->field->type))
            for (size_t row = 0; row < batch->count; row++)
                cells[row * width + j] = column_number(column, row);
        else if (!column_parse_numbers(batch, loader->numbers.at[j], cells + j, width))
            return false;
    }
    return true;
}

static bool fail_infinite(struct loader *loader, size_t row, size_t entry)
{
    const struct column *values = matrix_values(loader->matrix);

    loader->label.count = 0;
    table_label(matrix_columns(loader->matrix),
                values->field->type == TYPE_SPARSE ? column_indices(values, row)[entry] : entry,
                &loader->label);
    return fail("row %lld is infinite in column '%.*s'; mend it, or make it missing with "
                "--na=%sInf",
                (long long)loader->matrix->records.origins.at[row], (int)loader->label.count,
                loader->label.at, column_entries(values, row)[entry] < 0 ? "-" : "");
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

    (void)slot;
    if (!batch->count)
        return true;
    if (!loader->matrix && !start_matrix(loader, batch))
        return false;
    struct batch *records = &loader->matrix->records;
    if (records->count + batch->count > MAX_TABLE_RECORDS)
        return fail("the matrix has more than the limit of %zu rows", MAX_TABLE_RECORDS);
    add_names(loader, batch);
    if (!add_values(loader, batch))
        return false;
    array_append(&records->origins, batch->origins.at, batch->count);
    while (records->count < records->origins.count)
        if (!clean_row(loader, records->count++))
            return false;
    return true;
}

static bool check_ignored(const struct loader *loader)
{
    const struct column_choice *choice = &loader->choice;

    for (size_t i = 0; i < choice->ignored.count; i++)
        if (choice->ignored.at[i].entry != NO_COLUMN)
            return fail_usage("'%s' is an entry of the vector '%s', not a column of its own",
                              loader->options->ignored.at[i],
                              choice->schema->at[choice->ignored.at[i].column]->name);
    return true;
}

static bool load(struct loader *loader, struct reader *reader)
{
    struct flow flow = {.pipeline.name = "loading"};
    struct batch empty = {0};

    flow_read(&flow, reader);
    flow_add_ordered(&flow, "gather", add_batch, loader);
    batch_reset(&empty, &reader->head.schema);
    bool ok = flow_run(&flow, NULL) && (loader->matrix || start_matrix(loader, &empty));
    batch_free(&empty);
    return ok;
}

/* A band of rows at a time, which stays in the cache. */
static void report_sentinels(const struct table *matrix)
{
    enum { BAND = 64 };
    const struct column *values = matrix_values(matrix);
    size_t width = matrix_width(matrix);
    struct extremes *extremes = memory_zeroed(width, sizeof *extremes);
    struct suspects suspects = {0};

    for (size_t j = 0; j < width; j++)
        extremes[j] = NO_EXTREMES;
    for (size_t row = 0; row < values->count; row += BAND)
        for (size_t j = 0; j < width; j++)
            extremes_add(&extremes[j], column_entries(values, row) + j,
                         MIN(BAND, values->count - row), width);
    for (size_t j = 0; j < width; j++)
        suspects_check_numbers(&suspects,
                               column_text(batch_column(&matrix_columns(matrix)->records, 0), j),
                               &extremes[j]);
    suspects_report(&suspects);
    free(extremes);
}

struct table *matrix_read(struct reader *reader, const struct matrix_options *options)
{
    struct loader loader = {options, .vector = NO_COLUMN};

    for (size_t i = 0; i < options->missing.count; i++) {
        struct number number = number_parse(text_of(options->missing.at[i]));
        if (number_is_plain(number))
            array_push(&loader.missing, number.real);
    }
    if (choice_init(&loader.choice, &reader->head.schema, options->name, &options->ignored) &&
        check_ignored(&loader) && load(&loader, reader)) {
        reader_number_table(reader, loader.matrix);
        if (loader.vector == NO_COLUMN) {
            annotations_adopt(matrix_columns(loader.matrix), &reader->head);
            totals_drop(loader.matrix);
            report_sentinels(loader.matrix);
        }
    } else {
        table_release(loader.matrix);
        loader.matrix = NULL;
    }
    choice_free(&loader.choice);
    array_free(&loader.numbers);
    array_free(&loader.texts);
    array_free(&loader.missing);
    array_free(&loader.label);
    return loader.matrix;
}
