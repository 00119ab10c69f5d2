#include "formats/infer/schema_infer.h"

#include "formats/infer/role_infer.h"
#include "formats/record/selector.h"

void table_stats_init(struct table_stats *stats, const struct cell_options *options, size_t width)
{
    *stats = (struct table_stats){.options = options, .quick = !options->missing_numbers.count};
    array_pad(&stats->columns, width);
}

void table_stats_join(struct table_stats *stats, const struct table_stats *part)
{
    stats->rows += part->rows;
    for (size_t c = 0; c < part->columns.count; c++)
        column_stats_join(&stats->columns.at[c], &part->columns.at[c]);
}

size_t table_stats_drop_empty(struct table_stats *stats, size_t most)
{
    size_t empty = 0;

    while (empty < MIN(most, stats->roles.count) && !stats->columns.at[empty].seen)
        hash_set_free(&stats->roles.at[empty++].seen);
    if (!empty)
        return 0;
    stats->columns.count -= empty;
    stats->roles.count -= empty;
    memmove(stats->columns.at, stats->columns.at + empty,
            stats->columns.count * sizeof *stats->columns.at);
    memmove(stats->roles.at, stats->roles.at + empty, stats->roles.count * sizeof *stats->roles.at);
    return empty;
}

void table_stats_free(struct table_stats *stats)
{
    for (size_t c = 0; c < stats->columns.count; c++)
        free(stats->columns.at[c].examples);
    array_free(&stats->columns);
    role_stats_free(&stats->roles);
}

/* The cell that shows a column's doubt, and what to do about it. Gives the length of its place. */
static size_t describe_doubt(const struct table_stats *stats, size_t c,
                             struct inferred_type inferred, const char *column, byte_array *message)
{
    const struct example *first = column_stats_first(&stats->columns.at[c], inferred.cause);

    bytes_printf(message, "%s:%zu: ", first->place.file, first->place.line);
    size_t place_length = message->count;
    bytes_printf(message, "'%s' in column '%s' ", first->text, column);
    doubt_explain(inferred.doubt, column, message);
    if (stats->skippable && inferred.cause == FORM_WORD &&
        stats->columns.at[c].cells[FORM_WORD] == 1)
        bytes_printf(message, "; if its line is no record, leave that out with --skip");
    return place_length;
}

/* Under a heading such as id, 007 is surely a code, and so are 1E5, 1 234 and JSON's "7". */
static bool holds_codes(const struct column_stats *stats, struct inferred_type inferred)
{
    return inferred.doubt || inferred.unit || column_stats_has(stats, FORM_EXPONENT) ||
           column_stats_has(stats, FORM_GROUPED) || column_stats_has(stats, FORM_IN_STRING);
}

/* In the first column, 007 and 12h may name the rows. */
static bool may_hold_names(const struct column_stats *stats, size_t c,
                           struct inferred_type inferred)
{
    return inferred.type == TYPE_STRING &&
           (!inferred.doubt || (c == 0 && (column_stats_has(stats, FORM_PADDED) ||
                                           column_stats_has(stats, FORM_LABEL))));
}

static struct inferred_type infer_column(struct schema *schema, size_t c,
                                         const struct table_stats *stats, struct conventions table)
{
    const struct column_stats *column = &stats->columns.at[c];
    struct inferred_type inferred = type_infer(column, table);
    struct field *field = schema->at[c];
    bool ids = sounds_like_ids(text_of(field->name));

    if (field->role != ROLE_DATA || field->type == TYPE_SET)
        return (struct inferred_type){field->type, .verbatim = true};
    if (ids && holds_codes(column, inferred))
        inferred = (struct inferred_type){.type = TYPE_STRING};
    field->type = inferred.type;
    field->unit = inferred.unit;
    field->date_order = inferred.order;
    field->role =
        role_infer(schema, c, &stats->roles, stats->rows, may_hold_names(column, c, inferred));
    inferred.verbatim = field->role != ROLE_DATA ||
                        (c == 0 && (ids || sounds_like_genes(text_of(field->name)))) ||
                        text_is_among(text_of(field->name), &stats->options->names);
    if (inferred.doubt && !inferred.verbatim) {
        byte_array message = {0};
        field->non_number_place = describe_doubt(stats, c, inferred, field->name, &message);
        field->first_non_number = message.at;
    }
    return inferred;
}

static void set_type(struct field *field, enum type type)
{
    field->type = type;
    field->unit = UNIT_NONE;
    field->date_order = DATE_ORDER_NONE;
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

/* Brings what was inferred into line with a type that the user has given. */
static bool follow_given_type(struct inferred_type *inferred, const struct field *field, size_t c,
                              const struct table_stats *stats, struct conventions table)
{
    byte_array message = {0};

    if (!type_is_number(field->type) || type_is_number(inferred->type))
        return true;
    *inferred = type_infer_given(&stats->columns.at[c], table);
    if (!inferred->doubt)
        return true;
    describe_doubt(stats, c, *inferred, field->name, &message);
    error_set(ERROR_DATA, "%s", message.at);
    array_free(&message);
    return false;
}

struct inferred_type *schema_infer(struct schema *schema, const struct table_stats *stats)
{
    struct conventions table = conventions_infer(stats->columns.at, stats->columns.count,
                                                 stats->options, stats->separator);
    struct inferred_type *inferred = memory_zeroed(schema->count, sizeof *inferred);

    for (size_t c = 0; c < schema->count; c++)
        inferred[c] = infer_column(schema, c, stats, table);
    bool ok = schema_apply_options(schema, stats->options);
    for (size_t c = 0; ok && c < schema->count; c++)
        ok = follow_given_type(&inferred[c], schema->at[c], c, stats, table);
    if (!ok) {
        free(inferred);
        return NULL;
    }
    return inferred;
}
