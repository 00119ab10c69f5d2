/*
 * Every file is read twice: to infer the types, and then to convert it. A pipe is spooled for that.
 * Both passes work on blocks of its rows in parallel, and within a block, column by column.
 */
#include "formats/infer/grid_convert.h"
#include "formats/read/delimited/record_block.h"
#include "formats/read/delimited/table_file.h"

struct table_reader {
    struct reader base;
    struct input input;
    ARRAY(struct table_file) files;
    struct table_stats stats;
    struct inferred_type *inferred;
    size_t margin;     /* empty columns at the left, which the schema lacks */
    byte_array wanted; /* for the stats */
    bool nominals;

    /* The block that is fetched next. The scanner has a source while a file is being read. */
    struct block_index {
        size_t file;
        size_t extent;
    } next;
    struct scanner scanner;
};

static bool fail_file_changed(const struct table_file *file)
{
    return reread_fail_changed() || fail_at("%s", source_name(file->reread.path));
}

/* When a column is converted. */
enum timing { CONVERT_NEVER, CONVERT_AT_ONCE, CONVERT_AFTER_FILTER };

/* Only conversion checks cells against a type that the user gives, so then none is spared. */
static bool converts_all(const struct table_reader *reader)
{
    return reader->input.options.cells.types.count;
}

static bool filters_early(const struct table_reader *reader)
{
    return reader->base.filter.run && !converts_all(reader);
}

static enum timing timing_of(const struct table_reader *reader, size_t c)
{
    if (reader_tests_column(&reader->base, c) || converts_all(reader))
        return CONVERT_AT_ONCE;
    if (!reader_uses_column(&reader->base, c))
        return CONVERT_NEVER;
    return filters_early(reader) ? CONVERT_AFTER_FILTER : CONVERT_AT_ONCE;
}

/* Of the records that the block has taken. The error is that of the first row with one. */
static bool convert_columns(const struct table_reader *reader, const struct record_block *block,
                            enum timing timing, struct batch *batch)
{
    struct cell_converter converter = {&reader->base.head.schema, &reader->stats,
                                       .inferred = reader->inferred};
    bool ok = true;

    for (size_t first = 0; ok && first < block->lines.count;) {
        struct cell_grid grid = record_block_grid(block, first);
        first += grid.rows;
        grid.spans += reader->margin;
        for (size_t c = 0; c < batch->width; c++)
            if (timing_of(reader, c) == timing)
                ok &= grid_convert(&converter, batch, c, &grid);
    }
    array_free(&converter.room);
    return ok;
}

/* The block has taken all its records. */
static bool filter_records(const struct table_reader *reader, struct record_block *block,
                           struct pending_batch *pending)
{
    const struct reader_filter *filter = &reader->base.filter;
    struct batch *batch = &pending->batch;

    pending->filtered = true;
    if (!filter->run(filter->context, batch, pending->position))
        return false;
    record_block_keep(block, &batch->origins, pending->position + 1);
    for (size_t c = 0; c < batch->width; c++)
        if (timing_of(reader, c) == CONVERT_AFTER_FILTER)
            batch_reset_column(batch, c, reader->base.head.schema.at[c]);
    return convert_columns(reader, block, CONVERT_AFTER_FILTER, batch);
}

static bool convert_block(const struct table_reader *reader, struct record_block *block,
                          size_t records, struct pending_batch *pending)
{
    struct batch *batch = &pending->batch;
    size_t most = filters_early(reader) ? records + 1 : record_block_grid_rows(block);
    size_t count = 0;

    do {
        if (!record_block_take(block, most) ||
            !convert_columns(reader, block, CONVERT_AT_ONCE, batch))
            return false;
        count += block->lines.count;
    } while (block->lines.count == most);
    if (count != records)
        return reread_fail_changed() || fail_at("%s", block->rows.scanner.file);
    for (size_t c = 0; c < batch->width; c++)
        if (timing_of(reader, c) != CONVERT_AT_ONCE)
            column_fill_missing(batch_column(batch, c), count);
    batch_end_records(batch, count, pending->position + 1);
    return !filters_early(reader) || filter_records(reader, block, pending);
}

/* What was fetched is a block, and then its index. */
static bool decode(const struct reader *base, struct pending_batch *pending)
{
    const struct table_reader *reader = (const struct table_reader *)base;
    struct block_index index;
    struct record_block block;

    pending->encoded.count -= sizeof index;
    memcpy(&index, pending->encoded.at + pending->encoded.count, sizeof index);
    const struct table_file *file = &reader->files.at[index.file];
    struct extent extent = file->extents.at[index.extent];
    record_block_start(&block, &pending->encoded, &file->bounds, &file->reread, extent.lines,
                       PASS_CONVERT);
    bool ok = convert_block(reader, &block, extent.records, pending);
    pending->encoded.count = 0;
    record_block_end(&block);
    return ok;
}

static bool leave_file(struct table_reader *reader, struct table_file *file)
{
    if (!table_bounds_next_row(&file->bounds, &reader->scanner))
        return false;
    if (!scanner_ended(&reader->scanner))
        return fail_file_changed(file);
    scanner_close(&reader->scanner);
    spool_free(&file->reread.spool);
    reader->next = (struct block_index){reader->next.file + 1, 0};
    return true;
}

/* It gives nothing for a block without records. */
static bool fetch_block(struct table_reader *reader, const struct table_file *file, byte_array *out)
{
    struct extent extent = file->extents.at[reader->next.extent];
    size_t got;

    if (!source_read(reader->scanner.source, array_resize(out, extent.bytes), extent.bytes, &got))
        return fail_at("%s", reader->scanner.file);
    bytes_put(out, &reader->next, sizeof reader->next);
    out->count = extent.records ? out->count : 0;
    reader->next.extent++;
    reader->base.records += extent.records;
    return got == extent.bytes || fail_file_changed(file);
}

/* Nominals are numbered as they come, so they are converted at once. */
static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct table_reader *reader = (struct table_reader *)base;

    while (!pending->encoded.count) {
        if ((base->done = reader->next.file == reader->files.count))
            return true;
        struct table_file *file = &reader->files.at[reader->next.file];
        if ((!reader->scanner.source &&
             !reread_open(&file->reread, &reader->scanner, reader->input.options.encoding)) ||
            !(reader->next.extent < file->extents.count
                  ? fetch_block(reader, file, &pending->encoded)
                  : leave_file(reader, file)))
            return false;
    }
    return !reader->nominals || decode(base, pending);
}

static void close_reader(struct reader *base)
{
    struct table_reader *reader = (struct table_reader *)base;

    scanner_close(&reader->scanner);
    for (size_t i = 0; i < reader->files.count; i++)
        table_file_free(&reader->files.at[i]);
    array_free(&reader->files);
    table_stats_free(&reader->stats);
    free(reader->inferred);
    array_free(&reader->wanted);
}

static bool check_same_columns(const struct table_file *first, const struct table_file *file)
{
    const struct table_bounds *a = &first->bounds;
    const struct table_bounds *b = &file->bounds;
    bool same = a->width == b->width && a->names.count == b->names.count;

    for (size_t c = 0; same && c < a->names.count; c++)
        same = strcmp(a->names.at[c], b->names.at[c]) == 0;
    return same || fail("%s: its columns are not those of %s; files that are read together need "
                        "the same header",
                        source_name(file->reread.path), source_name(first->reread.path));
}

/*
 * Where only some columns are used, and as text, the others are not typed. That is sound unless a
 * cell such as NA turns up, whose meaning depends on the whole table.
 */
static void want_only_texts(struct table_reader *reader, const struct table_bounds *bounds)
{
    const struct cell_options *options = &reader->input.options.cells;

    if (!options->only_texts || options->types.count || options->missing.count || bounds->margin)
        return;
    for (size_t i = 0; i < options->texts.count; i++)
        if (!text_is_among(text_of(options->texts.at[i]), &bounds->names))
            return;
    for (size_t c = 0; c < bounds->names.count; c++)
        array_push(&reader->wanted, text_is_among(text_of(bounds->names.at[c]), &options->texts));
    reader->stats.wanted = reader->wanted.at;
}

static bool needs_all_columns(const struct table_stats *stats)
{
    for (size_t c = 0; stats->wanted && c < stats->columns.count; c++)
        if (stats->columns.at[c].has_marks)
            return true;
    return false;
}

static bool count_file(struct table_reader *reader, struct table_file *file)
{
    struct table_stats *stats = &reader->stats;

    if (!table_file_open(file, &reader->scanner, &reader->input) ||
        !check_same_columns(reader->files.at, file))
        return false;
    if (file == reader->files.at)
        want_only_texts(reader, &file->bounds);
    array_pad(&stats->columns, file->bounds.width);
    if (stats->separator != ',')
        stats->separator = file->reread.dialect.separator;
    return table_file_count(file, &reader->scanner, stats);
}

/* Lines that prove to be no records must not count in the types, so the rest are counted anew. */
static bool review_files(struct table_reader *reader)
{
    struct table_stats *stats = &reader->stats;
    char separator = stats->separator;
    bool miscounted = needs_all_columns(stats);

    for (size_t i = 0; i < reader->files.count; i++)
        if (!table_file_review(&reader->files.at[i], &miscounted))
            return false;
    if (!miscounted)
        return true;
    table_stats_free(stats);
    table_stats_init(stats, &reader->input.options.cells, reader->files.at[0].bounds.width);
    stats->separator = separator;
    for (size_t i = 0; i < reader->files.count; i++)
        if (!table_file_recount(&reader->files.at[i], stats))
            return false;
    return true;
}

/* A column with no name has its number, unless it names the rows. */
static void name_columns(struct schema *schema, const struct table_bounds *bounds, size_t margin)
{
    byte_array number = {0};

    for (size_t c = margin; c < bounds->width; c++) {
        enum role role = c < bounds->roles.count ? bounds->roles.at[c] : ROLE_DATA;
        const char *name = bounds->names.count ? bounds->names.at[c] : "";
        if (margin && c == margin && !*name)
            role = ROLE_IDENTIFIER;
        if (!*name) {
            number.count = 0;
            bytes_printf(&number, "%zu", c + 1);
            name = role == ROLE_IDENTIFIER && bounds->width > 1 ? "name" : number.at;
        }
        schema_add(schema, name, TYPE_STRING, role);
    }
    array_free(&number);
}

struct reader *table_open(struct input *input)
{
    struct table_reader *reader = memory_zeroed(1, sizeof *reader);
    struct schema *schema = &reader->base.head.schema;
    bool ok = true;

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    reader->input = *input;
    head_init(&reader->base.head, "table", NULL);
    table_stats_init(&reader->stats, &reader->input.options.cells, 0);
    if (input->count > 1 && input->options.skipped.count)
        warn(
            "--skip leaves those lines out of each of the %zu files; if they hold records in some, import the files one by one",
            input->count);
    for (size_t i = 0; ok && i < reader->input.count; i++) {
        array_pad(&reader->files, i + 1);
        ok = (!i || input->next(&reader->input)) && count_file(reader, &reader->files.at[i]);
    }
    ok = ok && review_files(reader);
    reader->stats.skippable = true;
    if (ok) {
        reader->margin = table_stats_drop_empty(&reader->stats, reader->files.at[0].bounds.margin);
        name_columns(schema, &reader->files.at[0].bounds, reader->margin);
    }
    if (!ok || !(reader->inferred = schema_infer(schema, &reader->stats))) {
        reader_close(&reader->base);
        return NULL;
    }
    for (size_t c = 0; c < schema->count; c++)
        reader->nominals |= schema->at[c]->type == TYPE_NOMINAL;
    return &reader->base;
}

const struct input_format table_format = {"table", "a table", LEVEL_CELLS, .open = table_open,
                                          .find_table = table_bounds_detect};
