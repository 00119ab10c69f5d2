#include "formats/read/jsonl/keys.h"

#include "formats/infer/role_infer.h"
#include "formats/infer/schema_infer.h"
#include "formats/record/baskets.h"

enum {
    FREE_CELLS = 1 << 26,    /* past so many cells... */
    CELLS_PER_MEMBER = 1000, /* ...one in so many must be given */
};

size_t json_survey_find(struct json_survey *survey, struct json_value key, size_t guess)
{
    struct text text = json_survey_text(survey, key);

    if (guess < survey->keys.count && text_equal(text, dictionary_text(&survey->keys, guess)))
        return guess;
    return dictionary_find(&survey->keys, text);
}

bool json_survey_is_missing(struct json_survey *survey, struct json_value value)
{
    const string_array *missing = &survey->options->missing;

    return value.kind == JSON_NULL ||
           (missing->count && text_is_among(json_survey_text(survey, value), missing));
}

/* An array of numbers is more likely a vector, unless baskets are wanted. */
static bool holds_items(const struct json_survey *survey, enum json_kind kind)
{
    return kind == JSON_WORDS || (kind == JSON_LIST && survey->options->baskets);
}

static void note_items(struct json_survey *survey, struct json_column *column, struct text rest)
{
    if (!column->items)
        ALLOCATE(column->items, 1);
    for (struct json_value item; json_take_item(&rest, &item);)
        if (!json_survey_is_missing(survey, item))
            dictionary_add(column->items, json_survey_text(survey, item));
}

static void note_number(struct json_column *column, struct text text)
{
    enum { SURE_DIGITS = 18 };
    size_t end = *text.at == '-';

    while (end < text.length && is_digit(text.at[end]))
        end++;
    if (end < text.length)
        column->fractions++;
    else if (end > SURE_DIGITS)
        column->giants += number_parse(text).spelling != SPELLING_INTEGER;
}

static void note_value(struct json_survey *survey, struct json_column *column,
                       struct json_value value, struct place place)
{
    column->values[value.kind]++;
    if (value.kind == JSON_NUMBER) {
        note_number(column, value.text);
        return;
    }
    if (value.kind == JSON_STRING && survey->options->matrix)
        column->numerals += number_is_plain(number_parse(value.text));
    if (!column->stray.file) {
        column->stray = place;
        column->stray_text = text_copy((struct text){value.text.at, MIN(value.text.length, 31)});
    }
    if (value.kind >= JSON_WORDS && !column->nested.file)
        column->nested = place;
    if (holds_items(survey, value.kind))
        note_items(survey, column, value.text);
    if (column == survey->columns.at && value.kind == JSON_STRING &&
        column->values[JSON_STRING] <= NAMES_SAMPLED)
        dictionary_add(&survey->names, (struct text){value.text.at, MIN(value.text.length, KIB)});
}

static bool add_column(struct json_survey *survey, struct json_value key, size_t *c)
{
    struct text name = json_survey_text(survey, key);

    if (survey->keys.count == MAX_COLUMNS)
        return fail("there are more than the limit of %zu keys", MAX_COLUMNS);
    if (memchr(name.at, '\0', name.length))
        return fail("a key holds a NUL, which no column's name can");
    *c = dictionary_add(&survey->keys, name);
    array_pad(&survey->columns, *c + 1);
    return true;
}

bool json_survey_add(struct json_survey *survey, const json_members *members, struct place place)
{
    survey->records++;
    survey->members += members->count;
    for (size_t i = 0, c = 0; i < members->count; i++, c++) {
        const struct json_member *member = &members->at[i];
        c = json_survey_find(survey, member->key, c);
        if (c == DICTIONARY_ABSENT && !add_column(survey, member->key, &c))
            return false;
        struct json_column *column = &survey->columns.at[c];
        if (column->latest == survey->records)
            return fail("the key '%.*s' is there twice", TEXT_ARGS(member->key.text));
        column->latest = survey->records;
        if (!json_survey_is_missing(survey, member->value))
            note_value(survey, column, member->value, place);
    }
    return survey->records * survey->keys.count <=
               FREE_CELLS + CELLS_PER_MEMBER * survey->members ||
           fail("%zu keys so far, and nearly all absent from each line, are past the limit for a "
                "table; put what varies in the values",
                survey->keys.count);
}

static size_t count_values(const struct json_column *column)
{
    size_t count = 0;

    for (size_t kind = 0; kind < COUNT_OF(column->values); kind++)
        count += column->values[kind];
    return count;
}

static enum type judge(const struct json_survey *survey, const struct json_column *column)
{
    size_t count = count_values(column);
    size_t lists = holds_items(survey, JSON_LIST) ? column->values[JSON_LIST] : 0;

    if (count && column->values[JSON_WORDS] + lists == count)
        return TYPE_SET;
    if (column->values[JSON_NUMBER] < count)
        return TYPE_STRING;
    if (column->fractions || !count)
        return TYPE_FLOAT;
    return !column->giants ? TYPE_INT : survey->options->matrix ? TYPE_FLOAT : TYPE_STRING;
}

static bool holds_quoted_numbers(const struct json_column *column)
{
    return column->numerals &&
           column->numerals + column->values[JSON_NUMBER] == count_values(column);
}

static enum role choose_role(const struct json_survey *survey, size_t c, enum type type)
{
    const struct json_column *column = &survey->columns.at[c];
    size_t strings = column->values[JSON_STRING];

    if (c == 0 && survey->columns.count > 1 && 2 * strings > count_values(column) &&
        !holds_quoted_numbers(column) && are_mostly_distinct(survey->names.count, strings))
        return ROLE_IDENTIFIER;
    return role_by_heading(dictionary_text(&survey->keys, c), c, type, survey->options->matrix);
}

static char *describe_stray(const struct json_survey *survey, const struct json_column *column,
                            const char *name)
{
    byte_array message = {0};

    bytes_printf(&message, "%s:%zu: '%s' in column '%s' ", column->stray.file, column->stray.line,
                 column->stray_text, name);
    if (holds_quoted_numbers(column))
        bytes_printf(&message,
                     "is a number in quotes, and so text; use adit-import --type '%s=float'", name);
    else
        bytes_printf(&message,
                     "is not a JSON number; mend it, or use %s --na if it marks a missing value, "
                     "or adit-import --type",
                     tool_to_advise(survey->options));
    return message.at;
}

static void add_field(const struct json_survey *survey, size_t c, struct schema *schema)
{
    const struct text_options *options = survey->options;
    const struct json_column *column = &survey->columns.at[c];
    struct text key = dictionary_text(&survey->keys, c);
    enum type type = judge(survey, column);
    enum role role = choose_role(survey, c, type);
    bool verbatim =
        options->verbatim || (options->name_column && text_is(key, options->name_column));
    byte_array number = {0};

    bytes_printf(&number, "%zu", c + 1);
    struct field *field =
        schema_add(schema, key.length ? key.at : number.at, verbatim ? TYPE_STRING : type, role);
    if (role == ROLE_DATA && !verbatim && column->stray.file &&
        (2 * column->values[JSON_NUMBER] >= count_values(column) || holds_quoted_numbers(column)))
        field->first_non_number = describe_stray(survey, column, field->name);
    array_free(&number);
}

static void label_set(struct json_column *column, struct field *field)
{
    field->labels = items_create(column->items, &column->places);
    free(field->labels->name);
    field->labels->name = memory_string(field->name);
}

static void report_nested(const struct json_survey *survey, const struct schema *schema)
{
    size_t first = 0;
    size_t count = 0;

    for (size_t c = schema->count; c--;) {
        if (survey->columns.at[c].nested.file && type_is_text(schema->at[c]->type)) {
            first = c;
            count++;
        }
    }
    struct place place = survey->columns.at[first].nested;
    if (count == 1)
        warn("%s:%zu: arrays and objects in column '%s' are kept as JSON text", place.file,
             place.line, schema->at[first]->name);
    else if (count)
        warn("%s:%zu: arrays and objects in column '%s' and %zu more are kept as JSON text",
             place.file, place.line, schema->at[first]->name, count - 1);
}

/* itemize takes one set of a text for its baskets, and nothing else. */
static bool check_baskets(const struct text_options *options, const struct schema *schema)
{
    size_t items = schema_find_type(schema, TYPE_SET, "items");

    if (options->baskets && items == NO_COLUMN)
        return fail("no key holds an array of items on every line; use itemize --basket COL --item "
                    "COL for one item a line, or --wide for one basket a row");
    if (options->sparse_baskets && items != NO_COLUMN)
        return fail("column '%s' holds arrays; drop --wide for those alone, or pass the file "
                    "through adit-import for all columns",
                    schema->at[items]->name);
    for (size_t c = 0; options->baskets && c < schema->count; c++)
        if (c != items && schema->at[c]->type == TYPE_SET)
            warn("the baskets are the arrays in column '%s', and not those in '%s'",
                 schema->at[items]->name, schema->at[c]->name);
    return true;
}

bool json_survey_conclude(struct json_survey *survey, const char *file, struct schema *schema)
{
    if (!survey->columns.count)
        return fail("%s: it holds no JSON object with a key", file);
    for (size_t c = 0; c < survey->columns.count; c++)
        add_field(survey, c, schema);
    if (!schema_force_types(schema, survey->options))
        return false;
    for (size_t c = 0; c < schema->count; c++)
        if (schema->at[c]->type == TYPE_SET)
            label_set(&survey->columns.at[c], schema->at[c]);
    if (!check_baskets(survey->options, schema))
        return fail_at("%s", file);
    report_nested(survey, schema);
    return true;
}

void json_survey_free(struct json_survey *survey)
{
    for (size_t c = 0; c < survey->columns.count; c++) {
        struct json_column *column = &survey->columns.at[c];
        if (column->items)
            dictionary_free(column->items);
        free(column->items);
        free(column->stray_text);
        array_free(&column->places);
    }
    array_free(&survey->columns);
    array_free(&survey->room);
    dictionary_free(&survey->keys);
    dictionary_free(&survey->names);
}
