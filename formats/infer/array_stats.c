#include "formats/infer/array_stats.h"

#include "formats/record/baskets.h"

void array_stats_add(struct array_stats *stats, size_t numbers, struct place place)
{
    if (!stats->arrays++) {
        stats->first = place;
        stats->length = numbers;
    }
    stats->vectors += numbers && numbers == stats->length;
}

struct dictionary *array_stats_add_set(struct array_stats *stats)
{
    if (!stats->sets++)
        ALLOCATE(stats->items, 1);
    return stats->items;
}

bool has_given_type(const struct cell_options *options, struct text name)
{
    for (size_t i = 0; i < options->types.count; i++)
        if (text_equal(name, options->types.at[i].column))
            return true;
    return false;
}

/* A vector passes for a set, which schema_infer leaves alone. */
void array_stats_add_field(const struct array_stats *stats, struct schema *schema, const char *name,
                           const struct cell_options *options)
{
    bool only_arrays = stats->arrays && stats->arrays == stats->values;

    if (only_arrays && MAX(stats->sets, stats->vectors) == stats->arrays)
        schema_add(schema, name, TYPE_SET, ROLE_DATA);
    else if (only_arrays && !has_given_type(options, text_of(name)))
        schema_add(schema, name, TYPE_STRING, ROLE_ANNOTATION);
    else
        schema_add(schema, name, TYPE_STRING, ROLE_DATA);
}

static void label_set(struct array_stats *stats, struct field *field)
{
    field->labels = items_create(stats->items, &stats->places);
    free(field->labels->name);
    field->labels->name = memory_string(field->name);
}

static void label_vector(const struct array_stats *stats, struct field *field)
{
    byte_array label = {0};

    field->type = TYPE_DENSE;
    field->labels = table_create_labels(field->name);
    for (size_t i = 0; i < stats->length; i++) {
        label.count = 0;
        bytes_printf(&label, "%s.%zu", field->name, i + 1);
        table_add_label(field->labels, (struct text){label.at, label.count});
    }
    array_free(&label);
}

void array_stats_settle(struct array_stats *stats, struct field *field, struct text_arrays *texts)
{
    if (field->type == TYPE_SET && stats->sets == stats->arrays)
        label_set(stats, field);
    else if (field->type == TYPE_SET)
        label_vector(stats, field);
    else if (stats->arrays && type_is_text(field->type) && !texts->count++)
        *texts = (struct text_arrays){1, field->name, stats->first};
}

void text_arrays_warn(const struct text_arrays *texts)
{
    struct place place = texts->place;

    if (texts->count == 1)
        warn("%s:%zu: arrays in column '%s' are kept as JSON text", place.file, place.line,
             texts->first);
    else if (texts->count)
        warn("%s:%zu: arrays in column '%s' and %zu more are kept as JSON text", place.file,
             place.line, texts->first, texts->count - 1);
}

void warn_of_repeated_item(const struct field *field, struct place place)
{
    warn("%s:%zu: column '%s' is a set, which holds a repeated item once; to keep the arrays as "
         "text, use --type '%s=string'",
         place.file, place.line, field->name, field->name);
}

void array_stats_free(struct array_stats *stats)
{
    if (stats->items)
        dictionary_free(stats->items);
    free(stats->items);
    array_free(&stats->places);
}
