#include "lib/cluster/columns.h"

#include "formats/record/documents.h"

/* A column with so many blanks to a row holds documents, not names. */
enum { PROSE_BLANKS = 8 };

static bool has_numbers(const struct schema *schema)
{
    for (size_t c = 0; c < schema->count; c++)
        if (type_is_number(schema->at[c]->type) || type_is_vector(schema->at[c]->type) ||
            schema->at[c]->first_non_number)
            return true;
    return false;
}

static bool is_outcome(const char *name)
{
    static const char *const names[] = {"label", "class", "target", "cluster", "similarity"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is_any_case(text_of(name), names[i]))
            return true;
    return false;
}

/* Whoever gives a table of documents most likely wants their topics. */
static void warn_of_prose(const struct column *column)
{
    size_t blanks = 0;

    for (size_t row = 0; row < column->count; row++) {
        struct text text = column_text(column, row);
        for (size_t i = 0; i < text.length; i++)
            blanks += text.at[i] == ' ';
    }
    if (blanks > PROSE_BLANKS * column->count)
        warn(
            "left the text of column '%s' out of the clustering; for its topics, use vectorize --text first",
            column->field->name);
}

/* Names and labels pass through to the output, so leaving them out needs no warning. */
static void warn_of_column(const struct field *field)
{
    bool replaced = strcmp(field->name, "cluster") == 0 || strcmp(field->name, "similarity") == 0;

    if (replaced && field->role != ROLE_ANNOTATION)
        warn(
            "left column '%s' out of the clustering, and the output replaces it; rename it to keep it",
            field->name);
    else if (field->role == ROLE_DATA && type_is_number(field->type) && is_outcome(field->name))
        warn("left column '%s' out of the clustering, for its name; rename it to have it in",
             field->name);
}

/* Dates have no zero, so they give a row no direction until they are standardized. */
static bool take_dates(struct schema *schema, const struct field *field, bool standardize)
{
    if (schema_find_type(schema, TYPE_SPARSE, "") != NO_COLUMN ||
        schema_find_type(schema, TYPE_DENSE, "") != NO_COLUMN)
        return false;
    if (standardize)
        schema_put(schema, field->name, TYPE_FLOAT, ROLE_DATA);
    else
        warn("left column '%s' out of the clustering; dates and times need --standardize",
             field->name);
    return standardize;
}

/* The first column of this type that is to be clustered, or NO_COLUMN. */
static size_t find_data(const struct schema *schema, enum type type, const string_array *ignored)
{
    for (size_t c = 0; c < schema->count; c++)
        if (schema->at[c]->type == type && schema->at[c]->role == ROLE_DATA &&
            !text_is_among(text_of(schema->at[c]->name), ignored))
            return c;
    return NO_COLUMN;
}

static size_t count_numbers(const struct schema *schema, const string_array *ignored)
{
    size_t count = 0;

    for (size_t c = 0; c < schema->count; c++)
        count += type_is_number(schema->at[c]->type) && schema->at[c]->role == ROLE_DATA &&
                 !is_outcome(schema->at[c]->name) &&
                 !text_is_among(text_of(schema->at[c]->name), ignored);
    return count;
}

/* Tells documents, embeddings and measurements apart. */
static void classify(struct dataset *dataset, const struct schema *schema,
                     const struct dataset_options *options)
{
    size_t dense = find_data(schema, TYPE_DENSE, &options->ignored);
    size_t width = dense == NO_COLUMN ? count_numbers(schema, &options->ignored)
                                      : schema->at[dense]->labels->records.count;

    dataset->words = find_data(schema, TYPE_SPARSE, &options->ignored);
    dataset->documents = dataset->words != NO_COLUMN;
    dataset->standardized = options->standardize == STANDARDIZE_MEASUREMENTS
                                ? !dataset->documents && width <= MOST_MEASUREMENTS
                                : options->standardize == STANDARDIZE_ALWAYS;
    dataset->embeddings =
        dense != NO_COLUMN &&
        (dataset->documents ? strcmp(schema->at[dense]->name, EMBEDDING) == 0
                            : width > MOST_MEASUREMENTS && !dataset->standardized);
}

/* An outcome is no feature, and does not name the rows either. */
static struct table *read_matrix(const struct dataset *dataset, struct table *records,
                                 const struct dataset_options *options)
{
    struct matrix_options reading = {.measurements = true};
    struct reader *reader = reader_of_table(records);
    bool named = false;

    array_append(&reading.ignored, options->ignored.at, options->ignored.count);
    for (size_t c = 0; c < records->schema.count; c++) {
        const struct field *field = records->schema.at[c];
        bool text = type_is_text(field->type) && !field->first_non_number;
        bool outcome = (text || type_is_number(field->type)) && is_outcome(field->name);
        bool words =
            field->role == ROLE_DATA &&
            (field->unit || (text && !column_has_codes(batch_column(&records->records, c))));
        named |= field->role == ROLE_IDENTIFIER;
        if (text_is_among(text_of(field->name), &options->ignored))
            continue;
        warn_of_column(field);
        if (text && !dataset->documents && !dataset->embeddings)
            warn_of_prose(batch_column(&records->records, c));
        if (words && field->unit && !outcome && schema_find(&records->schema, field->name) == c &&
            take_dates(&reader->head.schema, field, dataset->standardized))
            continue;
        if (outcome || (words && (c || named)) || (dataset->embeddings && c == dataset->words))
            array_push(&reading.ignored, field->name);
    }
    struct table *matrix = matrix_read(reader, &reading);
    array_free(&reading.ignored);
    reader_close(reader);
    return matrix;
}

struct table *columns_read(struct dataset *dataset, struct table *records,
                           const struct dataset_options *options)
{
    classify(dataset, &records->schema, options);
    if (!has_numbers(&records->schema))
        error_set(
            ERROR_DATA,
            "the input has no vectors and no columns of numbers; make them from text with vectorize");
    else if (dataset->standardized && dataset->documents)
        error_set(ERROR_USAGE,
                  "--standardize is for tables of numbers and dense vectors, not sparse ones");
    else
        return read_matrix(dataset, records, options);
    return NULL;
}
