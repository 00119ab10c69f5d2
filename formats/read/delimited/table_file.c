#include "formats/read/delimited/table_file.h"

#include "formats/read/delimited/record_block.h"
#include "formats/read/delimited/row_review.h"
#include "lib/base/pipeline.h"

struct first_pass {
    struct table_file *file;
    struct scanner *scanner;
    struct table_stats *stats;
    struct review_filter filter;
    struct pipeline pipeline;
    struct part {
        byte_array text;
        size_t lines;
        struct table_stats stats;
        struct role_sample roles;
        bool needs_review;
        bool ends_oddly; /* so that it would, if it were the last */
    } * parts;
    bool ends_oddly;
    size_t records;
    bool ended;
    bool failed; /* in cutting; it waits, as an earlier row may have a fault too */
    struct error error;
};

bool table_file_open(struct table_file *file, struct scanner *scanner, struct input *input)
{
    file->bounds =
        (struct table_bounds){.input = input, .stated_rows = SIZE_MAX, .spare_cells = SIZE_MAX};
    input_scan(input, scanner);
    scanner->dialect = (struct dialect){input->separator, true};
    return scanner_take_separator_line(scanner) &&
           input->format->find_table(&file->bounds, scanner) &&
           reread_keep(&file->reread, input->paths[input->current], scanner);
}

/*
 * This much text makes about a batch. Each costs a visit to every column, which outweighs very wide
 * rows of short cells unless a few share it: three, of one-digit cells.
 */
static size_t row_block_bytes(const struct table_bounds *bounds)
{
    return MAX(768 * KIB, 5 * bounds->width);
}

static bool cut(void *context, size_t slot)
{
    struct first_pass *run = context;
    struct part *part = &run->parts[slot];
    const struct table_bounds *bounds = &run->file->bounds;

    part->text.count = 0;
    part->lines = run->scanner->lines_read;
    if (!run->failed &&
        !row_block_cut(&part->text, row_block_bytes(bounds), bounds, run->scanner, &run->ended)) {
        run->failed = true;
        run->error = *error_latest();
    }
    run->pipeline.exhausted = !part->text.count;
    return true;
}

static bool has_letters(struct text text)
{
    struct text start = {text.at, MIN(text.length, KIB)};

    return text_bits(start) >= 0x40 || text_bits(text) >= 0x40;
}

static bool count_records(struct part *part, const struct review_filter *filter,
                          struct record_block *block)
{
    struct scanner *scanner = &block->rows.scanner;
    bool letters = has_letters(source_window(scanner->source));
    bool ok;

    while ((ok = record_block_take(block, record_block_grid_rows(block))) && block->lines.count) {
        struct cell_grid grid = record_block_grid(block, 0);
        role_sample_add(&part->roles, &grid);
        table_stats_add_grid(&part->stats, &grid);
        part->needs_review = part->needs_review || grid_needs_review(filter, &grid, letters);
    }
    part->needs_review |= block->has_misfits;
    part->ends_oddly = ok && block->last.length &&
                       row_split(&scanner->row, scanner->dialect, block->last, true) == SPLIT_ROW &&
                       last_row_needs_review(block->bounds, &scanner->row);
    return ok;
}

static bool count(void *context, size_t slot)
{
    struct first_pass *run = context;
    struct part *part = &run->parts[slot];
    const struct table_bounds *bounds = &run->file->bounds;
    struct record_block block;

    table_stats_free(&part->stats);
    table_stats_init(&part->stats, run->stats->options, bounds->width);
    part->stats.wanted = run->stats->wanted;
    role_sample_start(&part->roles, &run->stats->roles);
    part->needs_review = false;
    record_block_start(&block, &part->text, bounds, &run->file->reread, part->lines, PASS_INFER);
    bool ok = count_records(part, &run->filter, &block);
    record_block_end(&block);
    return ok;
}

static bool join(void *context, size_t slot)
{
    struct first_pass *run = context;
    struct part *part = &run->parts[slot];
    struct table_file *file = run->file;
    size_t rows = part->stats.rows;

    table_stats_join(run->stats, &part->stats);
    role_stats_join(&run->stats->roles, &part->roles);
    array_push(&file->extents, (struct extent){part->text.count, part->lines, rows});
    file->needs_review |= part->needs_review;
    if (rows)
        run->ends_oddly = part->ends_oddly;
    run->records += rows;
    progress("looking through %s: %zu rows", source_name(file->reread.path), run->records);
    return true;
}

/* Damage to packed data garbles rows before a checksum shows it, and is then the fault to name. */
static void prefer_damage_error(const struct first_pass *run)
{
    struct source *source = run->scanner->source;

    if (!source->origin->unpacked)
        return;
    if (source->broken)
        *error_latest() = run->error;
    else if (!source_skip(source, 256 * MIB))
        error_prefix("%s", run->scanner->file);
}

static bool check_stated_rows(const struct table_bounds *bounds, size_t rows, const char *file)
{
    return bounds->stated_rows == SIZE_MAX || rows >= bounds->stated_rows ||
           bounds->input->options.skipped.count ||
           fail(
               "%s: it has %zu row%s, though its second line says %zu; if it is cut short, fetch it again, and otherwise mend that line",
               file, rows, PLURAL(rows), bounds->stated_rows);
}

bool table_file_count(struct table_file *file, struct scanner *scanner, struct table_stats *stats)
{
    struct first_pass run = {file, scanner, stats, .pipeline.name = "the first pass"};
    const struct table_bounds *bounds = &file->bounds;

    review_filter_init(&run.filter, bounds);
    run.pipeline.slot_bytes = bounds->width * sizeof(struct column_stats);
    for (size_t c = stats->roles.count; c < bounds->width; c++)
        role_stats_add_column(&stats->roles,
                              text_of(bounds->names.count ? bounds->names.at[c] : ""));
    ALLOCATE(run.parts, pipeline_slots());
    pipeline_add_ordered(&run.pipeline, "read", cut, &run);
    pipeline_add_parallel(&run.pipeline, "infer", count, &run);
    pipeline_add_ordered(&run.pipeline, "infer", join, &run);
    bool ok = pipeline_run(&run.pipeline);
    for (size_t slot = 0; slot < pipeline_slots(); slot++) {
        array_free(&run.parts[slot].text);
        role_sample_free(&run.parts[slot].roles);
        table_stats_free(&run.parts[slot].stats);
    }
    free(run.parts);
    file->needs_review |= run.ends_oddly;
    if (!ok)
        prefer_damage_error(&run);
    else if (run.failed)
        *error_latest() = run.error;
    else
        ok = check_stated_rows(bounds, run.records, scanner->file);
    scanner_close(scanner);
    return ok && !run.failed;
}

bool table_file_review(struct table_file *file, bool *miscounted)
{
    struct table_bounds *bounds = &file->bounds;
    struct scanner scanner = {0};
    size_t known = bounds->omitted.lines.count;
    bool ok = !file->needs_review || !bounds->free_form ||
              (reread_open(&file->reread, &scanner, bounds->input->options.encoding) &&
               row_review(bounds, &scanner));

    scanner_close(&scanner);
    *miscounted |= bounds->omitted.lines.count > known;
    if (ok)
        omitted_lines_report(&bounds->omitted, source_name(file->reread.path));
    return ok;
}

bool table_file_recount(struct table_file *file, struct table_stats *stats)
{
    struct scanner scanner;

    file->extents.count = 0;
    bool ok = reread_open(&file->reread, &scanner, file->bounds.input->options.encoding) &&
              table_file_count(file, &scanner, stats);
    scanner_close(&scanner);
    return ok;
}

void table_file_free(struct table_file *file)
{
    table_bounds_free(&file->bounds);
    spool_free(&file->reread.spool);
    array_free(&file->extents);
}
