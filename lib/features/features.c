#include "lib/features/features.h"

#include "formats/infer/cell.h"
#include "formats/infer/role_infer.h"
#include "lib/base/name_list.h"
#include "lib/base/number.h"

static struct selector whole_column(const struct schema *schema, size_t column)
{
    return (struct selector){column, NO_COLUMN,
                             column == NO_COLUMN ? TYPE_INT : schema->at[column]->type};
}

bool choice_init(struct column_choice *choice, const struct schema *schema, const char *name,
                 const string_array *ignored)
{
    *choice = (struct column_choice){schema, whole_column(schema, schema_find_identifier(schema)),
                                     .target = whole_column(schema, NO_COLUMN),
                                     .weight = whole_column(schema, NO_COLUMN)};
    if (name && !selector_find_scalar(&choice->name, schema, text_of(name)))
        return false;
    for (size_t i = 0; i < ignored->count; i++)
        if (!selector_find(array_extend(&choice->ignored, 1), schema, text_of(ignored->at[i])))
            return false;
    if (!name && choice_ignores(choice, choice->name.column, NO_COLUMN))
        choice->name = whole_column(schema, NO_COLUMN);
    return true;
}

/* A column that is an identifier for its values alone, or with little help from its heading. */
static bool only_counts(const struct column_choice *choice, size_t column)
{
    const struct field *field = choice->schema->at[column];

    return field->role == ROLE_IDENTIFIER && type_is_number(field->type) &&
           !sounds_like_key(text_of(field->name)) && column != choice->target.column &&
           !choice_ignores(choice, column, NO_COLUMN);
}

static bool selects(struct selector selector, size_t column, size_t entry)
{
    return selector.column == column && selector.entry == entry;
}

static bool choose_weight(struct column_choice *choice, const char *name)
{
    if (!name)
        return true;
    if (!selector_find_number(&choice->weight, choice->schema, text_of(name)))
        return false;
    array_push(&choice->ignored, choice->weight);
    return !choice->schema->at[choice->weight.column]->unit ||
           fail_usage("'%s' holds dates or times, and cannot be the weight", name);
}

static bool choose_target(struct column_choice *choice, const char *name, enum target_kind kind)
{
    const struct schema *schema = choice->schema;
    size_t c = schema->count;

    if (name && kind == TARGET_NUMBER)
        return selector_find_number(&choice->target, schema, text_of(name));
    if (name)
        return selector_find_scalar(&choice->target, schema, text_of(name));
    for (; c && (schema->at[c - 1]->role != ROLE_DATA || selects(choice->weight, c - 1, NO_COLUMN));
         c--)
        if (only_counts(choice, c - 1))
            return fail("the last column, '%s', counts the rows; name the column to predict with "
                        "--target",
                        schema->at[c - 1]->name);
    if (!c)
        return fail_usage("there is no data column to be the target; name one with --target");
    const struct field *field = schema->at[c - 1];
    choice->target = whole_column(schema, c - 1);
    if (kind == TARGET_NUMBER && field->first_non_number)
        return field_lacks_numbers(field);
    return (type_is_number(field->type) && !unit_has_date(field->unit)) ||
           (kind == TARGET_CLASS && type_is_text(field->type)) ||
           fail_usage("the last data column, '%s', has the type %s and cannot be the target; name "
                      "one with --target",
                      field->name, field_type_name(field));
}

bool choice_ignores(const struct column_choice *choice, size_t column, size_t entry)
{
    for (size_t i = 0; i < choice->ignored.count; i++)
        if (selects(choice->ignored.at[i], column, entry))
            return true;
    return false;
}

bool choice_is_input(const struct column_choice *choice, size_t column, size_t entry)
{
    return choice->schema->at[column]->role == ROLE_DATA && !selects(choice->name, column, entry) &&
           !selects(choice->target, column, entry) && !choice_ignores(choice, column, entry);
}

void choice_free(struct column_choice *choice)
{
    array_free(&choice->ignored);
}

bool choice_check_counters(const struct column_choice *choice)
{
    for (size_t c = 0; c < choice->schema->count; c++) {
        const char *name = choice->schema->at[c]->name;
        if (only_counts(choice, c) && !sounds_like_row_numbers(text_of(name)))
            return fail("column '%s' counts in steps of one; if it numbers the rows, use --ignore "
                        "'%s'; if it is data, read the table with --type '%s=float'",
                        name, name, name);
    }
    return true;
}

void choice_report_identifiers(const struct column_choice *choice)
{
    struct name_list names = {
        .advice = "to use one, read the table with --type COL=float or COL=nominal"};

    for (size_t c = 0; c < choice->schema->count; c++) {
        const struct field *field = choice->schema->at[c];
        if (field->role != ROLE_IDENTIFIER || c == choice->target.column ||
            choice_ignores(choice, c, NO_COLUMN))
            continue;
        if (sounds_like_ids(text_of(field->name)) || (c == 0 && type_is_text(field->type))) {
            detail("left out the identifier column '%s'", field->name);
            continue;
        }
        byte_array *out = name_list_next(&names);
        if (out)
            bytes_put_string(out, field->name);
    }
    name_list_warn(&names, "left out", "column", "of row numbers or identifiers");
}

static void add_feature(feature_array *features, const struct schema *schema, struct selector from)
{
    const struct field *field = schema->at[from.column];
    byte_array name = {0};

    if (from.entry == NO_COLUMN)
        bytes_put_string(&name, field->name);
    else
        table_label(field->labels, from.entry, &name);
    bytes_put_char(&name, '\0');
    bool ids = field->type == TYPE_INT && sounds_like_ids(text_of(field->name));
    array_push(features, (struct feature){name.at, from, ids || type_is_text(field->type)});
}

void features_add(feature_array *features, const struct column_choice *choice, size_t column)
{
    const struct table *labels = choice->schema->at[column]->labels;

    if (!labels)
        add_feature(features, choice->schema, whole_column(choice->schema, column));
    for (size_t entry = 0; labels && entry < labels->records.count; entry++)
        if (choice_is_input(choice, column, entry))
            add_feature(features, choice->schema, (struct selector){column, entry, TYPE_FLOAT});
}

bool features_check_names(const feature_array *features)
{
    struct dictionary names = {0};
    size_t f = 0;

    while (f < features->count && dictionary_add(&names, text_of(features->at[f].name)) == f)
        f++;
    dictionary_free(&names);
    return f == features->count ||
           fail("several columns are called '%s'; rename them, or if the first line is data, read "
                "the file with --no-header",
                features->at[f].name);
}

/* A word of a vocabulary may well be "label", and then that name means the column. */
static void drop_shadowed_entries(feature_array *features, const struct schema *schema)
{
    struct dictionary columns = {0};
    size_t kept = 0;

    for (size_t f = 0; f < features->count; f++)
        if (features->at[f].from.entry == NO_COLUMN)
            dictionary_add(&columns, text_of(features->at[f].name));
    for (size_t f = 0; f < features->count; f++) {
        struct feature feature = features->at[f];
        if (feature.from.entry == NO_COLUMN ||
            dictionary_find(&columns, text_of(feature.name)) == DICTIONARY_ABSENT) {
            features->at[kept++] = feature;
            continue;
        }
        warn("left out the entry '%s' of '%s', since a column has that name", feature.name,
             schema->at[feature.from.column]->name);
        free(feature.name);
    }
    features->count = kept;
    dictionary_free(&columns);
}

bool features_choose(feature_array *features, struct column_choice *choice,
                     const struct schema *schema, const struct feature_options *options,
                     enum target_kind kind)
{
    if (!choice_init(choice, schema, NULL, &options->ignored) ||
        !choose_weight(choice, options->weight) || !choose_target(choice, options->target, kind) ||
        !choice_check_counters(choice))
        return false;
    if (selects(choice->weight, choice->target.column, choice->target.entry))
        return fail_usage("'%s' cannot be both the target and the weight", options->weight);
    add_feature(features, schema, choice->target);
    features->at[0].category &= kind == TARGET_CLASS;
    for (size_t c = 0; c < schema->count; c++) {
        const struct field *field = schema->at[c];
        if (!choice_is_input(choice, c, NO_COLUMN))
            continue;
        if (field->first_non_number)
            return fail_doubtful_input(field);
        if (field->type == TYPE_SET)
            warn("left out column '%s', which holds sets", field->name);
        else
            features_add(features, choice, c);
    }
    choice_report_identifiers(choice);
    drop_shadowed_entries(features, schema);
    return features_check_names(features);
}

void features_free(feature_array *features)
{
    for (size_t f = 0; f < features->count; f++)
        free(features->at[f].name);
    array_free(features);
}

bool fail_doubtful_input(const struct field *field)
{
    if (strstr(field->first_non_number, "=string'"))
        return fail("%s; or --ignore it", field->first_non_number);
    return fail("%s; or make it a category with --type '%s=string', or --ignore it",
                field->first_non_number, field->name);
}

bool fail_constant_target(const char *name)
{
    return fail("the last data column, '%s', has the same value in every row; name the column to "
                "predict with --target",
                name);
}

static const struct cell_options no_options;

bool cell_marks_missing(struct text cell)
{
    return cell_is_missing((struct cell){.text = cell}, &no_options);
}

static bool fail_not_number(const struct batch *batch, size_t column, size_t row)
{
    const struct column *cells = batch_column(batch, column);

    if (cells->field->first_non_number)
        return field_lacks_numbers(cells->field);
    return fail("row %lld: '%.*s' in column '%s' is not a number; mend it, or use --na",
                (long long)batch->origins.at[row], TEXT_ARGS(column_text(cells, row)),
                cells->field->name);
}

bool column_parse_numbers(const struct batch *batch, size_t column, double *numbers, size_t step)
{
    for (size_t row = 0; row < batch->count; row++) {
        struct text cell = text_trim(column_text(batch_column(batch, column), row));
        struct number number = number_parse(cell);
        bool ambiguous = number.spelling == SPELLING_REAL && could_be_thousands(cell, '.') &&
                         batch_column(batch, column)->field->first_non_number;
        if (ambiguous || (!number_is_plain(number) && !text_lacks_number(cell, &no_options)))
            return fail_not_number(batch, column, row);
        numbers[row * step] = number_is_plain(number) ? number.real : NAN;
    }
    return true;
}
