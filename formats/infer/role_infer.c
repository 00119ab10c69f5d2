#include "formats/infer/role_infer.h"

#include "formats/record/selector.h"
#include "lib/base/number.h"

/* Fewer values than this may all differ, or count up, by chance. */
enum { ENOUGH_VALUES = 10 };

/* Numbers that count up from elsewhere may be ages, temperatures, years or Unix times. */
enum { LEAST_SERIAL = 101, GREATEST_SERIAL = 999999999, FIRST_YEAR = 1600, LAST_YEAR = 2100 };

static const char *const featurecounts_annotations[] = {"Chr", "Start", "End", "Strand", "Length"};

bool is_from_featurecounts(const struct schema *schema)
{
    for (size_t i = 0; i < COUNT_OF(featurecounts_annotations); i++)
        if (i + 1 >= schema->count ||
            !text_is_any_case(text_of(schema->at[i + 1]->name), featurecounts_annotations[i]))
            return false;
    return true;
}

static bool counts_rows(const struct role_stats *stats)
{
    double least = MIN(stats->first, stats->last);
    double most = MAX(stats->first, stats->last);
    bool years = least >= FIRST_YEAR && most <= LAST_YEAR;

    return !stats->uneven && (least == 0 || least == 1 ||
                              (least >= LEAST_SERIAL && most <= GREATEST_SERIAL && !years));
}

/* Only where it `may_be_key` are its numbers known to differ. */
static bool has_shuffled_row_numbers(const struct role_stats *stats, size_t rows)
{
    return stats->may_be_key && !stats->unnatural && stats->values == stats->rows && stats->rises &&
           stats->falls && stats->greatest <= (double)rows;
}

/* Beside just one other column, numbers that count are the steps of a series. */
static bool is_series(const struct schema *schema)
{
    size_t data = 0;

    for (size_t c = schema->count; c-- && data <= 2;)
        data += schema->at[c]->role == ROLE_DATA;
    return data <= 2;
}

enum role role_infer(const struct schema *schema, size_t column, const role_stats_array *columns,
                     size_t rows, bool text)
{
    const struct field *field = schema->at[column];
    struct text name = text_of(field->name);

    if (column && column <= COUNT_OF(featurecounts_annotations) && is_from_featurecounts(schema))
        return ROLE_ANNOTATION;
    if (column >= columns->count || columns->at[column].repeats || field->unit)
        return ROLE_DATA;
    const struct role_stats *stats = &columns->at[column];
    bool discrete = field->type != TYPE_FLOAT || (stats->values && !stats->unnatural);
    bool names = column == 0 && ((discrete && sounds_like_ids(name)) ||
                                 (text && stats->values && schema->count > 1));
    if (stats->values >= ENOUGH_VALUES && schema->count > 1)
        names |=
            (text && stats->has_words) || (discrete && sounds_like_key(name)) ||
            ((counts_rows(stats) || has_shuffled_row_numbers(stats, rows)) && !is_series(schema));
    return names ? ROLE_IDENTIFIER : ROLE_DATA;
}

static void add_cells(role_stats_array *stats, size_t c, const struct column *column)
{
    byte_array number = {0};

    for (size_t row = 0; row < column->count && !stats->at[c].settled; row++) {
        bool missing = column_is_missing(column, row);
        number.count = 0;
        if (!missing && type_is_number(column->field->type))
            bytes_put_real(&number, column_number(column, row));
        role_stats_add(stats, c,
                       missing || number.count ? (struct text){number.at, number.count}
                                               : column_text(column, row));
    }
    array_free(&number);
}

static bool keep_typed_columns(const struct schema *schema, const struct cell_options *options,
                               bool *kept)
{
    for (size_t i = 0; i < options->types.count; i++) {
        struct selector selector;
        if (!selector_find(&selector, schema, options->types.at[i].column))
            return false;
        const struct field *field = schema->at[selector.column];
        if (field->type != options->types.at[i].type)
            return fail_usage("the file declares '%s' as %s, which --type cannot change",
                              field->name, field_type_name(field));
        kept[selector.column] = field->type == TYPE_FLOAT;
    }
    return true;
}

bool roles_infer_declared(struct reader *reader, size_t count, const struct cell_options *options)
{
    const struct schema *schema = &reader->head.schema;
    bool *kept = memory_zeroed(schema->count, sizeof *kept);
    const struct batch *batch =
        keep_typed_columns(schema, options, kept) ? reader_peek(reader) : NULL;
    role_stats_array stats = {0};

    for (size_t c = 0; batch && batch->count >= ENOUGH_VALUES && c < count; c++) {
        struct field *field = schema->at[c];
        role_stats_add_column(&stats, text_of(field->name));
        if (c >= stats.count || kept[c] || field->role != ROLE_DATA || field->type == TYPE_NOMINAL)
            continue;
        add_cells(&stats, c, batch_column(batch, c));
        field->role = role_infer(schema, c, &stats, batch->count, field->type == TYPE_STRING);
    }
    role_stats_free(&stats);
    free(kept);
    return batch;
}
