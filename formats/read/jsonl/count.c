/*
 * The first pass over JSON Lines, which finds the columns and their types. Blocks are counted in
 * parallel, each under its own numbering of the keys, and joined in order.
 */
#include "formats/infer/string_cells.h"
#include "formats/read/jsonl/reader.h"
#include "lib/base/pipeline.h"

enum {
    FREE_CELLS = 1 << 26,    /* past so many cells... */
    CELLS_PER_MEMBER = 1000, /* ...one in so many must be given */
    MAX_OBJECT_NAME = 1024,  /* since each of its columns repeats it */
};

/* In a block's `columns`, for a member that is an object. */
#define OBJECT DICTIONARY_ABSENT

struct part_column {
    size_t joined;    /* the reader's column */
    size_t line;      /* on which the part first met it */
    size_t outermost; /* the length of the key that it is, or lies within */
    size_t latest;    /* the last record that has the key, by the part's `serial` */
    bool sampled;     /* the stats of its role want more cells */
    struct latest_string string;
    struct json_column found;
    size_array items_latest; /* as `latest` */
};

/* The keys last from one of its blocks to the next, and the counts start anew. */
struct part {
    byte_array text;
    struct place before;
    struct json_block block;

    struct dictionary keys;
    ARRAY(struct part_column) columns;
    size_t joined; /* how many of them the reader knows */
    size_t serial; /* of the record, from 1 */

    struct dictionary objects;
    struct table_stats stats;
    size_t member_count;
    bool whole_table;
    struct place half;
    ARRAY(struct role_cell {
        size_t column;
        size_t length;
    }) role_cells;
    byte_array role_text;
};

struct first_pass {
    struct json_reader *reader;
    struct json_file *file;
    struct scanner scanner;
    struct pipeline pipeline;
    struct part *parts;
    size_t records;
};

static bool cut(void *context, size_t slot)
{
    struct first_pass *run = context;
    struct part *part = &run->parts[slot];

    part->before = (struct place){run->scanner.file, run->scanner.lines_read};
    if (!json_block_cut(&part->text, &run->scanner))
        return false;
    run->pipeline.exhausted = !part->text.count;
    return true;
}

static bool check_key_count(const struct dictionary *keys)
{
    return keys->count <= MAX_COLUMNS ||
           fail("there are more than the limit of %zu keys", MAX_COLUMNS);
}

static bool add_object(struct part *part, struct text name)
{
    if (name.length > MAX_OBJECT_NAME)
        return fail("the name of the object '%.*s' is over the limit of %d bytes", TEXT_ARGS(name),
                    MAX_OBJECT_NAME);
    dictionary_add(&part->objects, name);
    return true;
}

static bool find_column(struct part *part, const struct json_member *member, size_t *c)
{
    struct json_block *block = &part->block;
    struct text name = json_block_name(block, member);

    if ((*c = jsonl_find_column(&part->keys, name, *c)) != DICTIONARY_ABSENT)
        return true;
    if (memchr(name.at, '\0', name.length))
        return fail("a key holds a NUL, which no column's name can");
    *c = dictionary_add(&part->keys, name);
    while (member->parent)
        member = &block->members.at[member->parent - 1];
    array_push(&part->columns,
               (struct part_column){.line = block->lines.number,
                                    .outermost = json_block_name(block, member).length,
                                    .sampled = true});
    array_pad(&part->stats.columns, *c + 1);
    return true;
}

static void keep_first(struct place *first, struct place place)
{
    if (!first->file)
        *first = place;
}

static void count_items(struct part *part, struct part_column *column, struct text rest)
{
    struct json_block *block = &part->block;
    struct dictionary *items = array_stats_add_set(&column->found.arrays);
    size_t halves = block->halves;

    for (struct json_value item; json_take_item(&rest, &item);) {
        if (json_block_is_missing(block, &item))
            continue;
        size_t code = dictionary_add(items, json_block_label(block, &item));
        array_pad(&column->items_latest, code + 1);
        if (column->items_latest.at[code] == part->serial)
            keep_first(&column->found.repeat, json_block_place(block));
        column->items_latest.at[code] = part->serial;
    }
    if (block->halves > halves)
        keep_first(&column->found.half, json_block_place(block));
    block->halves = halves;
}

static void sample_for_role(struct part *part, size_t c, const struct json_value *value)
{
    struct text text = json_block_text(&part->block, value);

    array_push(&part->role_cells, (struct role_cell){c, text.length});
    bytes_put_text(&part->role_text, text);
}

/* An array of numbers is more likely a vector, unless baskets are wanted. */
static void count_array(struct part *part, struct part_column *column,
                        const struct json_value *value)
{
    array_stats_add(&column->found.arrays, value->numbers, json_block_place(&part->block));
    if (value->kind == JSON_WORDS ||
        (value->kind == JSON_LIST && part->block.options->want == WANT_BASKETS))
        count_items(part, column, value->text);
}

static void count_value(struct part *part, size_t c, const struct json_value *value)
{
    struct part_column *column = &part->columns.at[c];
    struct column_stats *stats = &part->stats.columns.at[c];
    const struct cell_options *options = part->stats.options;
    struct place place = json_block_place(&part->block);

    column->found.arrays.values++;
    if (value->kind != JSON_NUMBER && !value->escaped)
        column_stats_add_string(stats, &column->string, value->text, options, place);
    else if (value->escaped || !part->stats.quick || !column_stats_add_quickly(stats, value->text))
        column_stats_add(stats, json_block_cell(&part->block, value), options, place);
    if (value->kind <= JSON_STRING && column->sampled)
        sample_for_role(part, c, value);
    if (value->kind > JSON_STRING && *value->text.at == '[')
        count_array(part, column, value);
}

/* Whether the keys could be a table's columns: all hold arrays, or objects of one size. */
static bool could_be_table(const json_members *members)
{
    size_t keys = 0;

    for (size_t i = 0; i < members->count; i += members->at[i].inner + 1, keys++) {
        const struct json_member *member = &members->at[i];
        bool is_array = member->value.kind >= JSON_WORDS && *member->value.text.at == '[';
        if (member->inner != members->at[0].inner || !(is_array || member->inner > 1))
            return false;
    }
    return keys > 1;
}

static bool count_record(struct part *part)
{
    struct json_block *block = &part->block;

    part->serial++;
    part->member_count += block->members.count;
    part->whole_table = ++part->stats.rows == 1 && could_be_table(&block->members);
    for (size_t i = 0, c = 0; i < block->members.count; i++) {
        const struct json_member *member = &block->members.at[i];
        size_t *known = &block->columns.at[i];
        if (member->value.kind == JSON_OBJECT) {
            if (!(member->repeated && *known == OBJECT) &&
                !add_object(part, json_block_name(block, member)))
                return false;
            *known = OBJECT;
            continue;
        }
        if (member->repeated && *known != OBJECT)
            c = *known;
        else if (!find_column(part, member, &c))
            return false;
        if (part->columns.at[c].latest == part->serial)
            return fail("the key '%.*s' is there twice",
                        TEXT_ARGS(dictionary_text(&part->keys, c)));
        part->columns.at[c].latest = part->serial;
        if (!json_block_is_missing(block, &member->value))
            count_value(part, c, &member->value);
        *known = c++;
    }
    if (block->halves)
        keep_first(&part->half, json_block_place(block));
    return true;
}

static void free_counts(struct part *part)
{
    for (size_t c = 0; c < part->columns.count; c++) {
        struct part_column *column = &part->columns.at[c];
        array_stats_free(&column->found.arrays);
        array_free(&column->items_latest);
        column->found = (struct json_column){0};
        column->string = (struct latest_string){0};
    }
    dictionary_free(&part->objects);
    table_stats_free(&part->stats);
    part->member_count = part->role_cells.count = part->role_text.count = 0;
}

static bool count(void *context, size_t slot)
{
    struct first_pass *run = context;
    struct part *part = &run->parts[slot];
    const struct read_options *options = &run->reader->input.options;
    struct json_block *block = &part->block;
    bool ok;

    free_counts(part);
    table_stats_init(&part->stats, &options->cells, part->columns.count);
    (void)array_reserve(&part->role_text, 0);
    json_block_start(block, &part->text, part->before, options);
    while ((ok = json_block_next(block)) && !block->ended &&
           (ok = count_record(part) || fail_in_block(block)))
        ;
    json_block_end(block);
    return ok;
}

static bool join_keys(struct json_reader *reader, struct part *part)
{
    for (; part->joined < part->columns.count; part->joined++) {
        struct part_column *column = &part->columns.at[part->joined];
        struct text name = dictionary_text(&part->keys, part->joined);
        if ((column->joined = dictionary_add(&reader->keys, name)) < reader->columns.count)
            continue;
        size_t outermost =
            dictionary_add(&reader->outermost_keys, (struct text){name.at, column->outermost});
        array_push(&reader->columns, (struct json_column){.outermost = outermost});
        array_pad(&reader->stats.columns, reader->columns.count);
        role_stats_add_column(&reader->stats.roles, name);
        if (!check_key_count(&reader->keys))
            return fail_at("%s:%zu", part->before.file, column->line);
    }
    dictionary_add_all(&reader->objects, &part->objects);
    return check_key_count(&reader->objects) || fail_in_block(&part->block);
}

static void join_arrays(struct array_stats *stats, const struct array_stats *part)
{
    if (!stats->arrays) {
        stats->first = part->first;
        stats->length = part->length;
    }
    stats->values += part->values;
    stats->arrays += part->arrays;
    stats->vectors += part->length == stats->length ? part->vectors : 0;
    if (part->sets) {
        dictionary_add_all(array_stats_add_set(stats), part->items);
        stats->sets += part->sets - 1;
    }
}

static void join_columns(struct json_reader *reader, struct part *part)
{
    role_stats_array *roles = &reader->stats.roles;
    const char *text = part->role_text.at;

    for (size_t i = 0; i < part->role_cells.count; i++) {
        struct role_cell cell = part->role_cells.at[i];
        role_stats_add(roles, part->columns.at[cell.column].joined,
                       (struct text){text, cell.length});
        text += cell.length;
    }
    for (size_t own = 0; own < part->columns.count; own++) {
        struct part_column *column = &part->columns.at[own];
        size_t c = column->joined;
        column_stats_join(&reader->stats.columns.at[c], &part->stats.columns.at[own]);
        join_arrays(&reader->columns.at[c].arrays, &column->found.arrays);
        keep_first(&reader->columns.at[c].repeat, column->found.repeat);
        keep_first(&reader->columns.at[c].half, column->found.half);
        column->sampled = c < roles->count && !roles->at[c].settled;
    }
}

static bool check_density(const struct json_reader *reader)
{
    return reader->stats.rows * reader->keys.count <=
               FREE_CELLS + CELLS_PER_MEMBER * reader->member_count ||
           fail(
               "%zu keys so far, and nearly all absent from each line, are past the limit for a "
               "table; put what varies in the values, or keep an object of such keys as text with --type COL=string",
               reader->keys.count);
}

static bool join(void *context, size_t slot)
{
    struct first_pass *run = context;
    struct json_reader *reader = run->reader;
    struct part *part = &run->parts[slot];
    size_t records = part->stats.rows;

    if (!join_keys(reader, part))
        return false;
    join_columns(reader, part);
    keep_first(&reader->half, part->half);
    if (records)
        reader->whole_table = !reader->stats.rows && part->whole_table;
    reader->stats.rows += records;
    reader->member_count += part->member_count;
    array_push(&run->file->extents,
               (struct json_extent){part->text.count, part->before.line, records});
    run->records += records;
    progress("looking through %s: %zu records", part->before.file, run->records);
    return check_density(reader) || fail_in_block(&part->block);
}

bool jsonl_count_file(struct json_reader *reader, struct json_file *file)
{
    struct first_pass run = {reader, file, .pipeline.name = "the first pass"};

    input_scan(&reader->input, &run.scanner);
    ALLOCATE(run.parts, pipeline_slots());
    pipeline_add_ordered(&run.pipeline, "read", cut, &run);
    pipeline_add_parallel(&run.pipeline, "infer", count, &run);
    pipeline_add_ordered(&run.pipeline, "infer", join, &run);
    bool ok =
        reread_keep(&file->reread, reader->input.paths[reader->input.current], &run.scanner) &&
        pipeline_run(&run.pipeline);
    for (struct part *part = run.parts; part < run.parts + pipeline_slots(); part++) {
        free_counts(part);
        dictionary_free(&part->keys);
        array_free(&part->text);
        array_free(&part->columns);
        array_free(&part->role_cells);
        array_free(&part->role_text);
    }
    free(run.parts);
    scanner_close(&run.scanner);
    return ok;
}
