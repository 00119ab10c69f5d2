#include "lib/enrich/lookup_table.h"

#include "formats/record/flow.h"
#include "formats/record/selector.h"

struct table *lookup_table_read(const char *path, const struct read_options *options)
{
    struct reader *reader = input_open((char *const *)&path, 1, options);
    struct table *table = reader ? flow_gather(reader, "lookup") : NULL;

    reader_close(reader);
    if (!table || (table->records.count && table->schema.count > 1))
        return table;
    error_set(ERROR_DATA,
              "%s: expected a table with names in one column, and what they stand for in another; "
              "adit-info shows how it is read",
              source_name(path));
    table_release(table);
    return NULL;
}

struct text lookup_table_cell(const struct table *table, size_t column, size_t row,
                              byte_array *digits)
{
    struct selector selector = {column, NO_COLUMN, table->schema.at[column]->type};

    return type_has_labels(selector.type) ? text_of("")
                                          : selector_text(selector, &table->records, row, digits);
}

static size_t count_names(const struct table *table, size_t column, const struct dictionary *names)
{
    bool *seen = memory_zeroed(names->count, sizeof *seen);
    byte_array digits = {0};
    size_t count = 0;

    for (size_t row = 0; row < table->records.count; row++) {
        size_t code = dictionary_find(names, lookup_table_cell(table, column, row, &digits));
        if (code != DICTIONARY_ABSENT && !seen[code]) {
            seen[code] = true;
            count++;
        }
    }
    array_free(&digits);
    free(seen);
    return count;
}

size_t lookup_table_find_column(const struct table *table, const struct dictionary *names,
                                size_t taken)
{
    size_t best = NO_COLUMN;
    size_t most = 0;

    for (size_t c = 0; c < table->schema.count; c++) {
        size_t count = count_names(table, c, names);
        if (c != taken && (best == NO_COLUMN || count > most)) {
            best = c;
            most = count;
        }
    }
    return best;
}

void table_copy_label(struct table *labels, const struct table *from, size_t row)
{
    byte_array label = {0};

    table_label(from, row, &label);
    table_add_label(labels, (struct text){label.at, label.count});
    array_free(&label);
}
