#include "converters/parquet/frame.h"

#include <inttypes.h>

#include "formats/read/arrow_schema.h"
#include "formats/read/jsonl/json.h"
#include "lib/base/number.h"

/* The member of that name in a JSON object; null if there is none. */
static struct json_value find_member(struct text object, const char *name)
{
    json_members members = {0};
    struct json_value found = {text_of(""), .kind = JSON_NULL};

    if (json_split(object, &members))
        for (size_t i = 0; i < members.count; i++)
            if (!members.at[i].parent && text_is(members.at[i].key.text, name))
                found = members.at[i].value;
    array_free(&members);
    return found;
}

static void move_selection(struct layout *layout, size_t from, size_t to)
{
    for (; from > to; from--)
        SWAP(struct selection, layout->selections.at[from], layout->selections.at[from - 1]);
}

/* pandas stores its index last, and makes up names for the levels that have none. */
static void put_index_first(struct layout *layout, struct text names)
{
    byte_array room = {0};
    size_t moved = 0;

    for (struct json_value item; json_take_item(&names, &item);) {
        struct text name = json_own_text(item, &room, &(size_t){0});
        for (size_t c = moved; c < layout->selections.count; c++) {
            if (!text_is(name, layout->selections.at[c].name))
                continue;
            if (text_starts_with(name, "__index_level_"))
                *layout->selections.at[c].name = '\0';
            move_selection(layout, c, moved++);
            break;
        }
    }
    array_free(&room);
}

/* An index that counts is not stored at all. One that has a name was a column, and is one again. */
static void add_range_index(struct layout *layout, struct text range)
{
    struct json_value name = find_member(range, "name");
    struct number start = number_parse(find_member(range, "start").text);
    struct number step = number_parse(find_member(range, "step").text);
    byte_array room = {0};
    byte_array expression = {0};

    if (name.kind != JSON_STRING || start.spelling != SPELLING_INTEGER ||
        step.spelling != SPELLING_INTEGER)
        return;
    bytes_printf(&expression,
                 "((%" PRId64 ") + (%" PRId64 ") * (row_number() OVER () - 1))::BIGINT",
                 start.integer, step.integer);
    array_push(&layout->selections,
               (struct selection){text_copy(json_own_text(name, &room, &(size_t){0})),
                                  expression.at, value_type_of(DUCKDB_TYPE_BIGINT)});
    move_selection(layout, layout->selections.count - 1, 0);
    array_free(&room);
}

static void apply_pandas_note(struct layout *layout, struct text note)
{
    struct json_value index = find_member(note, "index_columns");

    layout->from_pandas = true;
    if (index.kind == JSON_WORDS)
        put_index_first(layout, index.text);
    else if (index.kind == JSON_NESTED)
        add_range_index(layout, (struct text){index.text.at + 1, index.text.length - 2});
}

/* A period is stored as a count of such since 1970. It stands for its first day, or its year. */
static void select_period(const struct layout *layout, struct selection *selection,
                          struct text frequency)
{
    static const struct {
        const char *frequency;
        const char *formula; /* which the count ends */
        duckdb_type result;
    } periods[] = {
        {"D", "DATE '1970-01-01' + INTERVAL 1 DAY *", DUCKDB_TYPE_DATE},
        {"W-SUN", "DATE '1969-12-22' + INTERVAL 7 DAY *", DUCKDB_TYPE_DATE},
        {"M", "DATE '1970-01-01' + INTERVAL 1 MONTH *", DUCKDB_TYPE_DATE},
        {"Q-DEC", "DATE '1970-01-01' + INTERVAL 3 MONTH *", DUCKDB_TYPE_DATE},
        {"Y-DEC", "1970 +", DUCKDB_TYPE_BIGINT},
        {"A-DEC", "1970 +", DUCKDB_TYPE_BIGINT},
    };
    byte_array expression = {0};
    size_t i = 0;

    while (i < COUNT_OF(periods) && !text_is(frequency, periods[i].frequency))
        i++;
    if (i == COUNT_OF(periods)) {
        warn("%s: the periods in column '%s' are read as a count since 1970; for their times, save "
             "them with to_timestamp()",
             layout->file.name, selection->name);
        return;
    }
    bytes_printf(&expression, "(%s %s)::%s", periods[i].formula, selection->expression,
                 periods[i].result == DUCKDB_TYPE_DATE ? "DATE" : "BIGINT");
    free(selection->expression);
    selection->expression = expression.at;
    selection->type = value_type_of(periods[i].result);
}

static void apply_arrow_note(struct layout *layout, struct text note)
{
    for (size_t s = 0; s < layout->selections.count; s++) {
        struct selection *selection = &layout->selections.at[s];
        struct arrow_field field = arrow_schema_field(note, s);
        if (selection->type.id != DUCKDB_TYPE_BIGINT)
            continue;
        if (field.duration) {
            selection->type.kind = VALUE_REAL;
            selection->type.unit = UNIT_TIME;
            selection->type.decimals = field.decimals;
        } else if (text_is(field.extension, "pandas.period")) {
            select_period(layout, selection, find_member(field.settings, "freq").text);
        }
    }
}

/* Arrow's note goes by the columns' places, which pandas' changes. */
bool frame_read_notes(struct layout *layout, const struct database *database, int descriptor)
{
    static const struct {
        const char *key;
        const char *bytes;
        void (*apply)(struct layout *layout, struct text note);
    } notes[] = {{"ARROW:schema", "try(from_base64(decode(value)))", apply_arrow_note},
                 {"pandas", "value", apply_pandas_note}};
    const struct value_type text_type = value_type_of(DUCKDB_TYPE_VARCHAR);
    bool ok = true;

    for (size_t i = 0; ok && i < COUNT_OF(notes); i++) {
        duckdb_data_chunk chunk = NULL;
        struct query query;
        ok = query_start(&query, database,
                         "SELECT coalesce(%s, '') FROM parquet_kv_metadata('/dev/fd/%d') "
                         "WHERE key = '%s'",
                         notes[i].bytes, descriptor, notes[i].key) &&
             query_next(&query, &chunk);
        if (chunk) {
            struct values values = values_of(&text_type, duckdb_data_chunk_get_vector(chunk, 0));
            notes[i].apply(layout, value_text(&values, 0, NULL));
        }
        duckdb_destroy_data_chunk(&chunk);
        query_end(&query);
    }
    return ok;
}

static bool has_only_midnights(const struct values *values, size_t rows)
{
    int64_t day = SECONDS_A_DAY * (int64_t)powers_of_ten[values->type->decimals];

    for (size_t row = 0; row < rows; row++)
        if (!value_is_null(values, row) && (int64_t)value_integer(values, row) % day)
            return false;
    return true;
}

bool frame_find_dates(struct layout *layout, const struct database *database)
{
    duckdb_data_chunk chunk = NULL;
    size_array leaves = {0};
    struct scan scan = {0};

    for (size_t c = 0; layout->from_pandas && c < layout->leaves.count; c++)
        if (layout->leaves.at[c].type->unit == UNIT_TIMESTAMP &&
            !layout->leaves.at[c].members.count)
            array_push(&leaves, c);
    bool ok = !leaves.count || scan_start(&scan, layout, database, &leaves);
    while (leaves.count && ok && (ok = scan_next(&scan, &chunk)) && chunk) {
        for (size_t i = leaves.count; i--;) {
            struct values values = leaf_values(layout, leaves.at[i], chunk, scan.places.at);
            if (!has_only_midnights(&values, duckdb_data_chunk_get_size(chunk)))
                leaves.at[i] = leaves.at[--leaves.count];
        }
    }
    for (size_t i = 0; i < leaves.count; i++)
        layout->selections.at[layout->leaves.at[leaves.at[i]].selection].type.unit = UNIT_DATE;
    duckdb_destroy_data_chunk(&chunk);
    scan_end(&scan);
    array_free(&leaves);
    return ok;
}
