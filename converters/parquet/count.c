/* The first pass over Parquet files, which settles the types and roles of their columns. */
#include "converters/parquet/reader.h"
#include "formats/infer/string_cells.h"
#include "lib/base/sort.h"

struct count {
    struct parquet_reader *reader;
    struct place place; /* of the chunk's first row */
    byte_array room;

    index_array codes;
    struct place repeat; /* of the first list that has an item twice */
    size_t repeat_column;
};

static struct place place_of(const struct count *count, size_t row)
{
    return (struct place){count->place.file, count->place.line + row};
}

/* All values of such a type show the same, so one stands for them. Other types give NULL. */
static const char *typical_value(const struct value_type *type)
{
    static const char *const reals[] = {[UNIT_NONE] = "0.5",
                                        [UNIT_DATE] = "1970-01-31",
                                        [UNIT_TIMESTAMP] = "1970-01-31T12:30:45",
                                        [UNIT_UTC] = "1970-01-31T12:30:45Z",
                                        [UNIT_TIME] = "12:30:45"};

    return type->kind == VALUE_INTEGER ? "1" : type->kind == VALUE_REAL ? reals[type->unit] : NULL;
}

static bool wants_role_cells(const struct parquet_reader *reader, size_t c)
{
    return c < reader->stats.roles.count && !reader->stats.roles.at[c].settled;
}

static void count_strings(struct count *count, size_t c, const struct values *values, size_t rows)
{
    struct table_stats *stats = &count->reader->stats;
    struct latest_string latest = {0};
    size_t present = 0;

    for (size_t row = 0; row < rows; row++) {
        if (value_is_null(values, row))
            continue;
        present++;
        column_stats_add_string(&stats->columns.at[c], &latest, value_string(values, row),
                                stats->options, place_of(count, row));
    }
    count->reader->arrays.at[c].values += present;
}

static void count_cells(struct count *count, size_t c, const struct values *values, size_t rows)
{
    struct parquet_reader *reader = count->reader;
    struct table_stats *stats = &reader->stats;
    bool typed = typical_value(values->type);

    if (holds_plain_strings(values, stats->options) && !wants_role_cells(reader, c)) {
        count_strings(count, c, values, rows);
        return;
    }
    for (size_t row = 0; row < rows && (!typed || wants_role_cells(reader, c)); row++) {
        struct cell cell;
        bool present = parquet_take_cell(values, row, stats->options, &count->room, &cell);
        if (wants_role_cells(reader, c))
            role_stats_add(&stats->roles, c, present ? cell.text : text_of(""));
        reader->arrays.at[c].values += present;
        if (present && !typed)
            column_stats_add(&stats->columns.at[c], cell, stats->options, place_of(count, row));
    }
}

static bool fits_vector(const struct values *elements, duckdb_list_entry list)
{
    if (!value_type_is_amount(elements->type))
        return false;
    for (size_t i = list.offset;
         elements->type->kind != VALUE_REAL && i < list.offset + list.length; i++) {
        int128_t value = value_is_null(elements, i) ? 0 : value_integer(elements, i);
        if (value != (int64_t)value || !integer_is_exact((int64_t)value))
            return false;
    }
    return true;
}

/* Says whether one of them is there twice. */
static bool count_items(struct count *count, struct dictionary *items,
                        const struct values *elements, duckdb_list_entry list)
{
    index_array *codes = &count->codes;
    struct cell cell;

    codes->count = 0;
    for (size_t i = list.offset; i < list.offset + list.length; i++)
        if (parquet_take_cell(elements, i, count->reader->stats.options, &count->room, &cell))
            array_push(codes, (uint32_t)dictionary_add(items, cell_own_text(cell, &count->room)));
    return !count->reader->baskets && !count->repeat.file && codes->count &&
           indices_sort_distinct(codes->at, codes->count) < codes->count;
}

/* A list of numbers is more likely a vector, unless baskets are wanted. */
static void count_lists(struct count *count, size_t c, const struct values *values, size_t rows)
{
    struct array_stats *arrays = &count->reader->arrays.at[c];
    struct values elements = values_member(values, 0);

    if (is_sparse_vector(values->type))
        elements = values_member(&elements, 0);
    bool items = elements.type->id == DUCKDB_TYPE_VARCHAR ||
                 (count->reader->baskets && value_type_is_amount(elements.type));
    for (size_t row = 0; row < rows; row++) {
        if (value_is_null(values, row))
            continue;
        duckdb_list_entry list = value_list(values, row);
        arrays->values++;
        array_stats_add(arrays, fits_vector(&elements, list) ? list.length : 0,
                        place_of(count, row));
        if ((items || !list.length) &&
            count_items(count, array_stats_add_set(arrays), &elements, list)) {
            count->repeat = place_of(count, row);
            count->repeat_column = c;
        }
    }
}

/* Reads these columns to the end, or if `for_roles`, only while they have more to show of those. */
static bool count_columns(struct count *count, const struct layout *layout,
                          const size_array *columns, bool for_roles)
{
    duckdb_data_chunk chunk = NULL;
    struct scan scan = {0};
    bool more = columns->count;
    bool ok = !more || scan_start(&scan, layout, &count->reader->database, columns);

    count->place = (struct place){layout->file.name, 1};
    while (more && ok && (ok = scan_next(&scan, &chunk)) && chunk) {
        size_t rows = duckdb_data_chunk_get_size(chunk);
        more = !for_roles;
        for (size_t i = 0; i < columns->count; i++) {
            size_t c = columns->at[i];
            struct values values = leaf_values(layout, c, chunk, scan.places.at);
            (values.type->kind == VALUE_LIST ? count_lists : count_cells)(count, c, &values, rows);
            more |= wants_role_cells(count->reader, c);
        }
        count->place.line += rows;
    }
    duckdb_destroy_data_chunk(&chunk);
    scan_end(&scan);
    return ok;
}

static bool count_file(struct count *count, const struct layout *layout)
{
    struct table_stats *stats = &count->reader->stats;
    size_array typed = {0};
    size_array others = {0};

    stats->rows += layout->rows;
    for (size_t c = 0; c < layout->leaves.count; c++) {
        const struct value_type *type = layout->leaves.at[c].type;
        const char *typical = typical_value(type);
        if (!typical) {
            array_push(&others, c);
            continue;
        }
        column_stats_add(
            &stats->columns.at[c],
            (struct cell){text_of(typical), .type = type->unit ? CELL_STRING : CELL_NUMBER},
            &(struct cell_options){0}, (struct place){layout->file.name, 1});
        if (wants_role_cells(count->reader, c))
            array_push(&typed, c);
    }
    bool ok =
        count_columns(count, layout, &typed, true) && count_columns(count, layout, &others, false);
    array_free(&typed);
    array_free(&others);
    return ok;
}

/* As in a delimited table, a column with no name has its number, unless it names the rows. */
static void add_fields(struct parquet_reader *reader)
{
    struct schema *schema = &reader->base.head.schema;
    const struct layout *layout = reader->files.at;
    byte_array number = {0};

    for (size_t c = 0; c < layout->leaves.count; c++) {
        const char *name = layout->leaves.at[c].name;
        number.count = 0;
        bytes_printf(&number, "%zu", c + 1);
        if (!c && !*name && layout->leaves.count > 1)
            schema_add(schema, "name", TYPE_STRING, ROLE_IDENTIFIER);
        else
            array_stats_add_field(&reader->arrays.at[c], schema, *name ? name : number.at,
                                  reader->stats.options);
    }
    array_free(&number);
}

static bool settle_lists(struct parquet_reader *reader)
{
    struct text_arrays texts = {0};

    for (size_t c = 0; c < reader->arrays.count; c++) {
        struct field *field = reader->base.head.schema.at[c];
        size_t maps = 0;
        array_stats_settle(&reader->arrays.at[c], field, &texts);
        if (field->type != TYPE_SET)
            continue;
        for (size_t i = 0; i < reader->files.count; i++)
            maps += is_sparse_vector(reader->files.at[i].leaves.at[c].type);
        if (maps && maps < reader->files.count)
            return fail("column '%s' is a map in only some of the files; read them apart",
                        field->name);
        field->type = maps ? TYPE_SPARSE : TYPE_SET;
    }
    text_arrays_warn(&texts);
    return true;
}

bool parquet_infer_columns(struct parquet_reader *reader)
{
    const struct layout *first = reader->files.at;
    struct schema *schema = &reader->base.head.schema;
    struct count count = {.reader = reader};
    bool ok = true;

    array_pad(&reader->arrays, first->leaves.count);
    array_pad(&reader->stats.columns, first->leaves.count);
    for (size_t c = 0; c < first->leaves.count; c++)
        role_stats_add_column(&reader->stats.roles, text_of(first->leaves.at[c].name));
    for (size_t i = 0; ok && i < reader->files.count; i++)
        ok = count_file(&count, &reader->files.at[i]);
    array_free(&count.room);
    array_free(&count.codes);
    if (!ok)
        return false;
    add_fields(reader);
    if (!(reader->inferred = schema_infer(schema, &reader->stats)) || !settle_lists(reader))
        return false;
    if (count.repeat.file && schema->at[count.repeat_column]->type == TYPE_SET)
        warn_of_repeated_item(schema->at[count.repeat_column], count.repeat);
    return true;
}
