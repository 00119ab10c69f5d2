#include "formats/infer/schema_infer.h"

#include "formats/infer/role_infer.h"
#include "formats/record/selector.h"

void table_stats_init(struct table_stats *stats, const struct cell_options *options, size_t width)
{
    *stats = (struct table_stats){.options = options, .quick = true};
    array_pad(&stats->columns, width);
    for (size_t i = 0; i < options->missing.count; i++)
        stats->quick &= !number_spelling(text_of(options->missing.at[i]));
}

void table_stats_join(struct table_stats *stats, const struct table_stats *part)
{
    stats->rows += part->rows;
    for (size_t c = 0; c < part->columns.count; c++)
        column_stats_join(&stats->columns.at[c], &part->columns.at[c]);
}

void table_stats_free(struct table_stats *stats)
{
    for (size_t c = 0; c < stats->columns.count; c++)
        free(stats->columns.at[c].examples);
    for (size_t i = 0; i < stats->suspects.count; i++)
        free(stats->suspects.at[i].advice);
    array_free(&stats->columns);
    array_free(&stats->suspects);
    role_stats_free(&stats->roles);
}

static const char *advice_on(const struct table_stats *stats, struct place place)
{
    for (size_t i = 0; i < stats->suspects.count; i++) {
        const struct suspect_rows *rows = &stats->suspects.at[i];
        if (strcmp(rows->first.file, place.file) == 0 && rows->first.line <= place.line &&
            place.line <= rows->last_line)
            return rows->advice;
    }
    return NULL;
}

struct non_number {
    char *message;
    size_t place_length;
};

/* The cell that made the column text, or doubtful, and what to do about it. */
static struct non_number describe_cause(const struct table_stats *stats, size_t c,
                                        struct inferred_type inferred, const char *column)
{
    const struct example *first = column_stats_first(&stats->columns.at[c], inferred.cause);
    const char *advice = advice_on(stats, first->place);
    byte_array message = {0};

    bytes_printf(&message, "%s:%zu: ", first->place.file, first->place.line);
    size_t place_length = message.count;
    bytes_printf(&message, "'%s' in column '%s' ", first->text, column);
    if (inferred.cause == SPELLING_NONE && advice)
        bytes_printf(&message, "is not a number; %s", advice);
    else if (inferred.cause == SPELLING_NONE && number_spelling(text_of(first->text)))
        bytes_printf(&message, "is a number in quotes, and so text; use --type '%s=float'", column);
    else
        type_explain(inferred, column, stats->options, &message);
    return (struct non_number){message.at, place_length};
}

static struct inferred_type infer_column(struct schema *schema, size_t c,
                                         const struct table_stats *stats, struct decimal decimal)
{
    struct inferred_type inferred = type_infer(&stats->columns.at[c], decimal);
    struct field *field = schema->at[c];
    bool text = inferred.type == TYPE_STRING && !inferred.mostly_numbers;

    if (field->role != ROLE_DATA || field->type == TYPE_SET)
        return (struct inferred_type){field->type, inferred.mark, inferred.settled,
                                      .verbatim = true};
    field->type = inferred.type;
    field->role =
        role_infer(schema, c, &stats->roles.at[c], text && (c == 0 || !inferred.doubtful));
    inferred.verbatim = field->role != ROLE_DATA ||
                        (c == 0 && sounds_like_ids(text_of(field->name))) ||
                        text_is_among(text_of(field->name), &stats->options->names);
    if (field->type == TYPE_STRING && inferred.mostly_numbers && !inferred.verbatim) {
        struct non_number first = describe_cause(stats, c, inferred, field->name);
        field->first_non_number = first.message;
        field->non_number_place = first.place_length;
    }
    return inferred;
}

static void set_type(struct field *field, enum type type)
{
    field->type = type;
    if (field->role == ROLE_IDENTIFIER && (type == TYPE_FLOAT || type == TYPE_NOMINAL))
        field->role = ROLE_DATA;
    free(field->first_non_number);
    field->first_non_number = NULL;
}

static bool keeps_text(const struct cell_options *options, const char *name)
{
    return text_is_among(text_of(name), &options->texts) ||
           text_is_among(text_of(name), &options->names);
}

bool schema_apply_options(struct schema *schema, const struct cell_options *options)
{
    for (size_t c = 0; c < schema->count; c++)
        if (keeps_text(options, schema->at[c]->name))
            set_type(schema->at[c], TYPE_STRING);
    for (size_t i = 0; i < options->types.count; i++) {
        struct selector selector;
        if (!selector_find(&selector, schema, options->types.at[i].column))
            return false;
        set_type(schema->at[selector.column], options->types.at[i].type);
    }
    return true;
}

static bool has_given_type(const struct cell_options *options, const char *name)
{
    for (size_t i = 0; i < options->types.count; i++)
        if (text_is(options->types.at[i].column, name))
            return true;
    return keeps_text(options, name);
}

static void report_stored_as_text(const struct table_stats *stats, const struct schema *schema)
{
    const struct example *first = NULL;
    const char *name = NULL;
    size_t count = 0;

    for (size_t c = 0; c < schema->count; c++) {
        const struct column_stats *column = &stats->columns.at[c];
        if (column_stats_has(column, FORM_STORED_AS_TEXT) && type_is_number(schema->at[c]->type) &&
            !has_given_type(stats->options, schema->at[c]->name) && !count++) {
            first = column_stats_first(column, FORM_STORED_AS_TEXT);
            name = schema->at[c]->name;
        }
    }
    if (first)
        warn("%s:%zu: read text as numbers in %zu column%s, such as '%s' in '%s'; to keep the "
             "text, use --type '%s=string'",
             first->place.file, first->place.line, count, PLURAL(count), first->text, name, name);
}

/*
 * Tells of the first column with each kind of doubt, unless a tool will, or an option
 * settles it.
 */
static void report_doubts(const struct table_stats *stats, const struct schema *schema,
                          const struct inferred_type *inferred)
{
    size_t counts[FORMS] = {0};
    size_t firsts[FORMS] = {0};

    for (size_t c = 0; c < schema->count; c++) {
        const struct field *field = schema->at[c];
        if (inferred[c].doubtful && !field->first_non_number && field->type == inferred[c].type &&
            !has_given_type(stats->options, field->name) && !counts[inferred[c].cause]++)
            firsts[inferred[c].cause] = c;
    }
    for (size_t form = 0; form < FORMS; form++) {
        if (!counts[form])
            continue;
        size_t c = firsts[form];
        char *message = describe_cause(stats, c, inferred[c], schema->at[c]->name).message;
        if (counts[form] == 1)
            warn("%s", message);
        else
            warn("%s (%zu columns are like this)", message, counts[form]);
        free(message);
    }
}

struct inferred_type *schema_infer(struct schema *schema, const struct table_stats *stats)
{
    struct decimal decimal = decimal_infer(stats->columns.at, stats->columns.count, stats->rows,
                                           stats->options->decimal, stats->separator);
    struct inferred_type *inferred = memory_zeroed(schema->count, sizeof *inferred);

    for (size_t c = 0; c < schema->count; c++)
        inferred[c] = infer_column(schema, c, stats, decimal);
    if (!schema_apply_options(schema, stats->options)) {
        free(inferred);
        return NULL;
    }
    report_stored_as_text(stats, schema);
    report_doubts(stats, schema, inferred);
    for (size_t i = 0; i < stats->suspects.count; i++) {
        const struct suspect_rows *rows = &stats->suspects.at[i];
        warn("%s:%zu: this line is read as a record; %s", rows->first.file, rows->first.line,
             rows->advice);
    }
    return inferred;
}
