#include "formats/read/delimited/table_file.h"

#include "formats/read/delimited/row_block.h"
#include "formats/read/jsonl/jsonl.h"
#include "lib/base/pipeline.h"

/* So many of the last rows, or up to twice that, are searched for totals and notes. */
enum { TAIL_ROWS = 64 };

struct surveying {
    struct table_file *file;
    struct scanner *scanner;
    struct survey *survey;
    struct pipeline pipeline;
    struct part {
        byte_array text;
        size_t lines;
        struct survey survey;
        struct excerpt tail; /* its last rows */
    } * parts;
    byte_array last_text; /* of the last part with records */
    struct excerpt tail;
    size_t records;
    bool ended;
    bool failed; /* in cutting; it waits, as an earlier row may have a fault too */
    struct error error;
};

bool table_file_open(struct table_file *file, struct scanner *scanner, struct source *prepared,
                     const struct text_options *options)
{
    return scanner_open(scanner, file->reread.path, prepared, options->encoding) &&
           (prepared || json_text_refuse(scanner, options)) &&
           table_bounds_detect(&file->bounds, scanner, options) &&
           reread_keep(&file->reread, scanner->source);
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
    struct surveying *run = context;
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

static bool look(void *context, size_t slot)
{
    struct surveying *run = context;
    struct part *part = &run->parts[slot];
    const struct table_bounds *bounds = &run->file->bounds;
    struct row_block block;
    bool ok;

    survey_begin_part(&part->survey, run->survey);
    row_block_start(&block, &part->text, bounds, source_name(run->file->reread.path), part->lines);
    struct excerpt next = part->tail = (struct excerpt){.lines = part->lines};
    while ((ok = table_bounds_next_record(bounds, &block.scanner)) &&
           block.scanner.row.cells.count) {
        survey_add_record(&part->survey, bounds, &block.scanner);
        if (part->survey.rows % TAIL_ROWS == 0) {
            part->tail = next;
            next = (struct excerpt){block.source.start, block.scanner.lines_read};
        }
    }
    row_block_end(&block);
    return ok;
}

static bool join(void *context, size_t slot)
{
    struct surveying *run = context;
    struct part *part = &run->parts[slot];

    survey_join(run->survey, &part->survey);
    array_push(&run->file->extents,
               (struct extent){part->text.count, part->lines, part->survey.rows});
    if (!run->records && part->survey.rows)
        summary_rows_seek_headings(&run->survey->odd, &run->file->bounds, run->scanner->file,
                                   &part->text, (struct excerpt){.lines = part->lines});
    if (part->survey.rows) {
        SWAP(byte_array, run->last_text, part->text);
        run->tail = part->tail;
    }
    run->records += part->survey.rows;
    progress("looking through %s: %zu rows", source_name(run->file->reread.path), run->records);
    return true;
}

/* Damage to packed data garbles rows before a checksum shows it, and is then the fault to name. */
static void blame_damage(const struct surveying *run)
{
    struct source *source = run->scanner->source;

    if (!source->origin->unpacked)
        return;
    if (source->broken)
        *error_latest() = run->error;
    else if (!source_skip(source, 256 * MIB))
        error_prefix("%s", run->scanner->file);
}

bool table_file_survey(struct table_file *file, struct scanner *scanner, struct survey *survey)
{
    struct surveying run = {file, scanner, survey, .pipeline.name = "the first look"};
    const struct table_bounds *bounds = &file->bounds;

    survey_add_names(survey, bounds, scanner->file);
    run.pipeline.slot_bytes = bounds->width * sizeof(struct column_stats);
    ALLOCATE(run.parts, pipeline_slots());
    pipeline_add_ordered(&run.pipeline, "read", cut, &run);
    pipeline_add_parallel(&run.pipeline, "survey", look, &run);
    pipeline_add_ordered(&run.pipeline, "survey", join, &run);
    bool ok = pipeline_run(&run.pipeline);
    for (size_t slot = 0; slot < pipeline_slots(); slot++) {
        array_free(&run.parts[slot].text);
        survey_free(&run.parts[slot].survey);
    }
    free(run.parts);
    if (ok && !run.failed && run.records)
        summary_rows_seek_ending(&survey->odd, bounds, scanner->file, &run.last_text, run.tail);
    array_free(&run.last_text);
    if (!ok)
        blame_damage(&run);
    else if (run.failed)
        *error_latest() = run.error;
    else if (bounds->format == FORMAT_GCT && run.records != bounds->stated_rows)
        warn("%s: it has %zu rows, though its second line says %zu", scanner->file, run.records,
             bounds->stated_rows);
    scanner_close(scanner);
    return ok && !run.failed;
}

bool table_file_reopen(const struct table_file *file, struct scanner *scanner)
{
    return reread_open(&file->reread, scanner, file->bounds.options->encoding) &&
           table_bounds_skip(&file->bounds, scanner);
}

void table_file_free(struct table_file *file)
{
    table_bounds_free(&file->bounds);
    spool_free(&file->reread.spool);
    array_free(&file->extents);
}
