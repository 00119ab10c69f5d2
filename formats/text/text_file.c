#include "formats/text/text_file.h"

#include "formats/text/json_text.h"
#include "formats/text/passage.h"
#include "lib/base/pipeline.h"

/* So many of the last rows, or up to twice that, are searched for totals and notes. */
enum { TAIL_ROWS = 64 };

struct surveying {
    struct text_file *file;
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

bool text_file_open(struct text_file *file, struct scanner *scanner, struct source *prepared,
                    const struct text_options *options)
{
    return scanner_open(scanner, file->reread.path, prepared, options->encoding) &&
           (prepared || json_text_refuse(scanner, options)) &&
           layout_detect(&file->layout, scanner, options) &&
           reread_keep(&file->reread, scanner->source);
}

/*
 * This much text makes about a batch. Each costs a visit to every column, which outweighs very wide
 * rows of short cells unless a few share it: three, of one-digit cells.
 */
static size_t passage_bytes(const struct layout *layout)
{
    return MAX(768 * KIB, 5 * layout->width);
}

static bool cut(void *context, size_t slot)
{
    struct surveying *run = context;
    struct part *part = &run->parts[slot];
    const struct layout *layout = &run->file->layout;

    part->text.count = 0;
    part->lines = run->scanner->lines_read;
    if (!run->failed &&
        !passage_cut(&part->text, passage_bytes(layout), layout, run->scanner, &run->ended)) {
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
    const struct layout *layout = &run->file->layout;
    struct passage passage;
    bool ok;

    survey_begin_part(&part->survey, run->survey);
    passage_start(&passage, &part->text, layout, source_name(run->file->reread.path), part->lines);
    struct excerpt next = part->tail = (struct excerpt){.lines = part->lines};
    while ((ok = layout_next_record(layout, &passage.scanner)) && passage.scanner.row.cells.count) {
        survey_add_record(&part->survey, layout, &passage.scanner);
        if (part->survey.rows % TAIL_ROWS == 0) {
            part->tail = next;
            next = (struct excerpt){passage.source.start, passage.scanner.lines_read};
        }
    }
    passage_end(&passage);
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
        odd_rows_seek_headings(&run->survey->odd, &run->file->layout, run->scanner->file,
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

bool text_file_survey(struct text_file *file, struct scanner *scanner, struct survey *survey)
{
    struct surveying run = {file, scanner, survey, .pipeline.name = "the first look"};
    const struct layout *layout = &file->layout;

    survey_add_names(survey, layout, scanner->file);
    run.pipeline.slot_bytes = layout->width * sizeof(struct makeup);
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
        odd_rows_seek_ending(&survey->odd, layout, scanner->file, &run.last_text, run.tail);
    array_free(&run.last_text);
    if (!ok)
        blame_damage(&run);
    else if (run.failed)
        *error_latest() = run.error;
    else if (layout->format == FORMAT_GCT && run.records != layout->stated_rows)
        warn("%s: it has %zu rows, though its second line says %zu", scanner->file, run.records,
             layout->stated_rows);
    scanner_close(scanner);
    return ok && !run.failed;
}

bool text_file_reopen(const struct text_file *file, struct scanner *scanner)
{
    return reread_open(&file->reread, scanner, file->layout.options->encoding) &&
           layout_skip(&file->layout, scanner);
}

void text_file_free(struct text_file *file)
{
    layout_free(&file->layout);
    spool_free(&file->reread.spool);
    array_free(&file->extents);
}
