/* Makes a term COLUMN=VALUE of each value of each of the samples' annotations. */
#include "lib/base/name_list.h"
#include "lib/base/sort.h"
#include "lib/enrich/lookup_table.h"
#include "lib/enrich/universe.h"
#include "lib/features/annotations.h"
#include "lib/kinds/biclusters/enrichment.h"

static bool check_names(const struct table *sheet, size_t key, const struct dictionary *samples,
                        const char *file)
{
    byte_array digits = {0};
    size_t row = 0;

    while (row < sheet->records.count &&
           dictionary_find(samples, lookup_table_cell(sheet, key, row, &digits)) ==
               DICTIONARY_ABSENT)
        row++;
    struct text theirs = lookup_table_cell(sheet, key, 0, &digits);
    struct text ours = samples->count ? dictionary_text(samples, 0) : text_of("");
    bool ok = row < sheet->records.count ||
              fail("no column of the matrix is among the samples: it has names like '%.*s', and %s "
                   "has names like '%.*s'",
                   TEXT_ARGS(ours), file, TEXT_ARGS(theirs));
    array_free(&digits);
    return ok;
}

static bool check_header(const char *heading, const struct dictionary *samples, const char *file)
{
    return dictionary_find(samples, text_of(heading)) == DICTIONARY_ABSENT ||
           fail("%s: its first line is about the sample '%s'; add a header, or give --no-header",
                file, heading);
}

static bool check_annotations(const struct table *sheet, size_t key, const char *file)
{
    struct name_list numbers = {.advice = "--type COLUMN=string makes terms of a column's values"};

    for (size_t c = 0; c < sheet->schema.count; c++) {
        byte_array *list =
            c == key || type_is_text(sheet->schema.at[c]->type) ? NULL : name_list_next(&numbers);
        if (list)
            bytes_put_string(list, sheet->schema.at[c]->name);
    }
    if (numbers.count + 1 < sheet->schema.count) {
        name_list_warn(&numbers, "left out", "annotation", "with no text");
        return true;
    }
    array_free(&numbers.names);
    return fail("%s: it has no column of text besides the names; %s", file, numbers.advice);
}

/* The user's table, with a record for each column of the matrix. */
static struct table *read_annotations(const struct table *columns,
                                      const struct enrich_options *options)
{
    const char *file = source_name(options->samples);
    struct table *sheet = lookup_table_read(options->samples, options->reading);

    if (!sheet)
        return NULL;
    struct table *table = table_create_labels("annotations");
    struct dictionary samples = {0};
    for (size_t j = 0; j < columns->records.count; j++) {
        table_copy_label(table, columns, j);
        dictionary_add(&samples, column_text(batch_column(&table->records, 0), j));
    }
    size_t key = lookup_table_find_column(sheet, &samples, NO_COLUMN);
    if ((options->reading->header || check_header(sheet->schema.at[key]->name, &samples, file)) &&
        check_names(sheet, key, &samples, file) && check_annotations(sheet, key, file)) {
        annotations_join(table, sheet, key);
    } else {
        table_release(table);
        table = NULL;
    }
    dictionary_free(&samples);
    table_release(sheet);
    return table;
}

/* In the order in which the values first occur. */
static void add_terms(struct universe *universe, const struct column *annotation)
{
    struct term_list *terms = &universe->terms;
    struct dictionary values = {0};
    word_array sorted = {0};
    byte_array name = {0};

    for (size_t j = 0; j < annotation->count; j++)
        if (column_text(annotation, j).length)
            array_push(&sorted, dictionary_add(&values, column_text(annotation, j)) << 32 |
                                    universe->item_of.at[j]);
    words_sort(sorted.at, sorted.count);
    for (size_t value = 0, k = 0; value < values.count; value++) {
        size_t start = terms->members.count;
        for (; k < sorted.count && sorted.at[k] >> 32 == value; k++)
            array_push(&terms->members, (uint32_t)sorted.at[k]);
        name.count = 0;
        bytes_printf(&name, "%s=", annotation->field->name);
        bytes_put_text(&name, dictionary_text(&values, value));
        term_list_end(terms, (struct text){name.at, name.count}, text_of(""), start);
    }
    dictionary_free(&values);
    array_free(&sorted);
    array_free(&name);
}

static bool is_annotated(const annotation_array *annotations, size_t sample)
{
    for (size_t i = 0; i < annotations->count; i++)
        if (column_text(annotations->at[i], sample).length)
            return true;
    return false;
}

bool universe_of_samples(struct universe *universe, struct table *names,
                         const struct table *columns, struct head *head,
                         const struct enrich_options *options)
{
    annotation_array annotations = {0};

    if (options->samples) {
        struct table *given = read_annotations(columns, options);
        if (!given)
            return false;
        side_data_put(&head->side_data, given);
    }
    annotations_list(&annotations, columns, head);
    for (size_t j = 0; j < columns->records.count; j++) {
        bool annotated = is_annotated(&annotations, j);
        array_push(&universe->item_of, annotated ? (uint32_t)universe->size++ : NO_ITEM);
        if (annotated)
            table_copy_label(names, columns, j);
    }
    universe->matched = universe->size;
    for (size_t i = 0; i < annotations.count; i++)
        add_terms(universe, annotations.at[i]);
    if (options->samples && universe->size < columns->records.count)
        warn("%zu of the %zu columns have annotations; the others are left out of the tests",
             universe->size, columns->records.count);
    array_free(&annotations);
    return true;
}
