#include "converters/parquet/layout.h"

#include <fcntl.h>
#include <unistd.h>

#include "converters/parquet/frame.h"
#include "converters/parquet/partition.h"
#include "formats/infer/array_stats.h"

#define READ_FILE "read_parquet('/dev/fd/%d', hive_partitioning = false)"

static const struct value_type text_type = {DUCKDB_TYPE_VARCHAR, .kind = VALUE_TEXT};

static bool fail_unreadable(const struct layout *layout)
{
    struct error cause = *error_latest();

    return fail("%s: this Parquet file is cut short, damaged or of a kind that is not read: %s",
                layout->file.name, cause.message);
}

static bool open_file(struct scan *scan, const struct layout *layout)
{
    *scan = (struct scan){layout, .descriptor = open(layout->file.path, O_RDONLY)};
    return scan->descriptor >= 0 || fail_errno("%s: cannot open", layout->file.name);
}

static bool read_types(struct layout *layout, const struct database *database, struct scan *scan)
{
    duckdb_result *result = &scan->query.result;
    bool ok = query_start(&scan->query, database, "FROM " READ_FILE " LIMIT 0", scan->descriptor);

    for (size_t c = 0; ok && c < duckdb_column_count(result); c++) {
        struct selection selection = {.name = memory_string(duckdb_column_name(result, c))};
        byte_array expression = {0};
        value_type_init(&selection.type, duckdb_column_logical_type(result, c));
        bytes_printf(&expression, "#%zu", c + 1);
        if (selection.type.kind == VALUE_UNKNOWN) {
            value_type_free(&selection.type);
            selection.type = text_type;
            bytes_printf(&expression, "::VARCHAR");
        }
        selection.expression = expression.at;
        array_push(&layout->selections, selection);
    }
    query_end(&scan->query);
    return ok;
}

/*
 * A query renames a column that differs from another only in case, so the names are taken from the
 * file's tree of fields, which lists each before its children.
 */
static bool read_names(struct layout *layout, const struct database *database, struct scan *scan)
{
    duckdb_data_chunk chunk = NULL;
    size_t named = 0;
    int64_t nested = 0;
    bool ok = query_start(&scan->query, database,
                          "SELECT name, coalesce(num_children, 0)::BIGINT "
                          "FROM parquet_schema('/dev/fd/%d') OFFSET 1",
                          scan->descriptor);

    while (ok && (ok = query_next(&scan->query, &chunk)) && chunk) {
        struct values names = values_of(&text_type, duckdb_data_chunk_get_vector(chunk, 0));
        const int64_t *children = duckdb_vector_get_data(duckdb_data_chunk_get_vector(chunk, 1));
        for (size_t row = 0; row < duckdb_data_chunk_get_size(chunk); row++) {
            if (nested) {
                nested--;
            } else if (named < layout->selections.count) {
                free(layout->selections.at[named].name);
                layout->selections.at[named++].name = text_copy(value_text(&names, row, NULL));
            }
            nested += children[row];
        }
    }
    query_end(&scan->query);
    return ok;
}

static bool read_row_count(struct layout *layout, const struct database *database,
                           struct scan *scan)
{
    duckdb_data_chunk chunk = NULL;
    bool ok =
        query_start(&scan->query, database, "SELECT count(*) FROM " READ_FILE, scan->descriptor) &&
        query_next(&scan->query, &chunk);

    if (chunk)
        layout->rows =
            *(const uint64_t *)duckdb_vector_get_data(duckdb_data_chunk_get_vector(chunk, 0));
    duckdb_destroy_data_chunk(&chunk);
    query_end(&scan->query);
    return ok;
}

/* A struct gives a column for each member, user.age, unless the user has given it a type. */
static void add_leaves(struct layout *layout, struct leaf leaf, const struct cell_options *options)
{
    byte_array room = {0};
    struct text name = text_normalize(text_of(leaf.name), &room);

    if (leaf.type->kind != VALUE_STRUCT || has_given_type(options, name)) {
        struct leaf own = {text_copy(name), leaf.selection, .type = leaf.type};
        array_append(&own.members, leaf.members.at, leaf.members.count);
        array_push(&layout->leaves, own);
    } else {
        struct leaf member = {.selection = leaf.selection};
        array_append(&member.members, leaf.members.at, leaf.members.count);
        size_t *last = array_extend(&member.members, 1);
        for (*last = 0; *last < leaf.type->members.count; ++*last) {
            member.type = &leaf.type->members.at[*last];
            room.count = 0;
            bytes_printf(&room, "%s.%s", leaf.name, member.type->name);
            member.name = room.at;
            add_leaves(layout, member, options);
        }
        array_free(&member.members);
    }
    array_free(&room);
}

bool layout_read(struct layout *layout, const struct database *database,
                 const struct converter_job *job, const struct cell_options *options)
{
    struct scan scan;
    bool ok = open_file(&scan, layout) &&
              ((read_types(layout, database, &scan) && read_names(layout, database, &scan) &&
                read_row_count(layout, database, &scan) &&
                frame_read_notes(layout, database, scan.descriptor)) ||
               fail_unreadable(layout));

    scan_end(&scan);
    partition_add_columns(layout, job);
    for (size_t s = 0; ok && s < layout->selections.count; s++) {
        const struct selection *selection = &layout->selections.at[s];
        add_leaves(layout, (struct leaf){selection->name, s, .type = &selection->type}, options);
    }
    return ok &&
           (layout->leaves.count <= MAX_COLUMNS ||
            fail("%s: it has more than the limit of %zu columns", layout->file.name,
                 MAX_COLUMNS)) &&
           frame_find_dates(layout, database);
}

void layout_free(struct layout *layout)
{
    for (size_t s = 0; s < layout->selections.count; s++) {
        free(layout->selections.at[s].name);
        free(layout->selections.at[s].expression);
        value_type_free(&layout->selections.at[s].type);
    }
    for (size_t c = 0; c < layout->leaves.count; c++) {
        free(layout->leaves.at[c].name);
        array_free(&layout->leaves.at[c].members);
    }
    array_free(&layout->selections);
    array_free(&layout->leaves);
}

bool scan_start(struct scan *scan, const struct layout *layout, const struct database *database,
                const size_array *leaves)
{
    byte_array list = {0};
    size_t selected = 0;
    size_t latest = SIZE_MAX;

    if (!open_file(scan, layout))
        return false;
    array_pad(&scan->places, layout->selections.count);
    for (size_t i = 0; i < (leaves ? leaves->count : layout->selections.count); i++) {
        size_t s = leaves ? layout->leaves.at[leaves->at[i]].selection : i;
        if (s == latest)
            continue;
        bytes_printf(&list, "%s%s", selected ? ", " : "", layout->selections.at[s].expression);
        scan->places.at[latest = s] = selected++;
    }
    bool ok =
        query_start(&scan->query, database, "SELECT %s FROM " READ_FILE, list.at, scan->descriptor);
    array_free(&list);
    return ok || fail_unreadable(layout);
}

bool scan_next(struct scan *scan, duckdb_data_chunk *chunk)
{
    return query_next(&scan->query, chunk) || fail_unreadable(scan->layout);
}

void scan_end(struct scan *scan)
{
    query_end(&scan->query);
    if (scan->layout && scan->descriptor >= 0)
        close(scan->descriptor);
    array_free(&scan->places);
    scan->layout = NULL;
}

struct values leaf_values(const struct layout *layout, size_t leaf, duckdb_data_chunk chunk,
                          const size_t *places)
{
    const struct leaf *wanted = &layout->leaves.at[leaf];
    size_t s = wanted->selection;
    struct values values = values_of(&layout->selections.at[s].type,
                                     duckdb_data_chunk_get_vector(chunk, places ? places[s] : s));

    for (size_t i = 0; i < wanted->members.count; i++)
        values = values_member(&values, wanted->members.at[i]);
    return values;
}
