/* Every file is read twice: to survey it, and then to convert it. A pipe is spooled for that. */
#include "formats/text/table_text.h"

#include "formats/text/survey.h"

struct text_file {
    const char *path;
    struct layout layout;
    bool spooled;
    struct spool spool;
    size_t rows; /* yet to be converted */
};

struct text_reader {
    struct reader base;
    struct text_options options;
    ARRAY(struct text_file) files;
    size_t current;
    struct scanner scanner; /* has a source while a file is being read */
    struct survey survey;
    size_array strings; /* the columns of that type */
    byte_array unescaped;
};

static bool check_same_columns(const struct text_file *first, const struct text_file *file)
{
    const struct layout *a = &first->layout;
    const struct layout *b = &file->layout;
    bool same = a->width == b->width && a->names.count == b->names.count;

    for (size_t c = 0; same && c < a->names.count; c++)
        same = strcmp(a->names.at[c], b->names.at[c]) == 0;
    return same || fail("%s: its columns are not those of %s; files that are read together need "
                        "the same header",
                        source_name(file->path), source_name(first->path));
}

static bool survey_file(struct text_reader *reader, struct text_file *file, struct source *source)
{
    struct scanner *scanner = &reader->scanner;
    const struct layout *layout = &file->layout;

    if (!scanner_open(scanner, file->path, source, reader->options.encoding) ||
        !layout_detect(&file->layout, scanner, &reader->options) ||
        !check_same_columns(&reader->files.at[0], file))
        return false;
    file->spooled = !scanner->source->repeatable;
    if (file->spooled && !source_copy_to(scanner->source, &file->spool))
        return false;
    survey_add_names(&reader->survey, layout, scanner->file);
    for (;; file->rows++) {
        if (!layout_next_record(layout, scanner))
            return false;
        if (!scanner->row.cells.count)
            break;
        survey_add_record(&reader->survey, scanner);
        if (file->rows % 4096 == 0)
            progress("looking through %s: %zu rows", scanner->file, file->rows);
    }
    if (layout->format == FORMAT_GCT && file->rows != layout->stated_rows)
        warn("%s: it has %zu rows, though its second line says %zu", scanner->file, file->rows,
             layout->stated_rows);
    scanner_close(scanner);
    return true;
}

static struct text text_of_cell(struct text_reader *reader, struct cell cell)
{
    return charset_recode(&reader->survey.charset, cell_own_text(cell, &reader->unescaped));
}

static bool convert_number(const struct text_reader *reader, struct column *column,
                           struct cell cell)
{
    struct number number = number_parse(cell.quoted ? text_trim(cell.text) : cell.text);
    enum spelling foreign = reader->survey.decimal == ',' ? SPELLING_REAL : SPELLING_COMMA;
    bool whole = number.spelling == SPELLING_INTEGER || number.spelling == SPELLING_PADDED;
    bool integers = column->field->type == TYPE_INT;

    if (integers && whole)
        column_add_integer(column, number.integer);
    else if (!integers && number.spelling != SPELLING_NONE && number.spelling != foreign)
        column_add_real(column, number.real);
    else
        return fail("'%.*s' in column '%s' is not a %s", TEXT_ARGS(cell.text), column->field->name,
                    integers ? "whole number" : "number");
    return true;
}

static bool convert_record(struct text_reader *reader, struct batch *batch)
{
    const struct cell *cells = reader->scanner.row.cells.at;

    for (size_t c = 0; c < batch->width; c++) {
        struct column *column = batch_column(batch, c);
        struct field *field = reader->base.head.schema.at[c];
        if (reader->survey.verbatim.at[c] ? !cells[c].text.length
                                          : cell_is_missing(cells[c], &reader->options.missing))
            column_add_missing(column);
        else if (field->type == TYPE_STRING)
            column_add_text(column, text_of_cell(reader, cells[c]));
        else if (field->type == TYPE_NOMINAL)
            column_add_integer(
                column, (int64_t)dictionary_add(&field->values, text_of_cell(reader, cells[c])));
        else if (!convert_number(reader, column, cells[c]))
            return fail_in_row(&reader->scanner);
    }
    batch_end_records(batch, 1, ++reader->base.records);
    return true;
}

static bool reopen_file(struct text_reader *reader, const struct text_file *file)
{
    struct scanner *scanner = &reader->scanner;

    if (file->spooled) {
        scanner->file = source_name(file->path);
        scanner->source = source_of_spool(&file->spool);
        scanner->source->position = file->layout.offset;
    }
    return (file->spooled || scanner_open(scanner, file->path, NULL, reader->options.encoding)) &&
           layout_skip(&file->layout, scanner);
}

static bool fetch(struct reader *base, struct delivery *delivery)
{
    struct text_reader *reader = (struct text_reader *)base;
    struct scanner *scanner = &reader->scanner;
    struct batch *batch = &delivery->batch;

    for (size_t weight = 0; weight < BATCH_WEIGHT && reader->current < reader->files.count;) {
        struct text_file *file = &reader->files.at[reader->current];
        if ((!scanner->source && !reopen_file(reader, file)) ||
            !layout_next_record(&file->layout, scanner))
            return false;
        if (!scanner->row.cells.count != !file->rows)
            return fail("%s: it changed while it was being read", scanner->file);
        if (!file->rows) {
            scanner_close(scanner);
            spool_free(&file->spool);
            reader->current++;
            continue;
        }
        if (!convert_record(reader, batch))
            return false;
        file->rows--;
        weight += 8 + 8 * batch->width;
        for (size_t i = 0; i < reader->strings.count; i++)
            weight += scanner->row.cells.at[reader->strings.at[i]].text.length;
    }
    base->done = !batch->count;
    return true;
}

static void close_reader(struct reader *base)
{
    struct text_reader *reader = (struct text_reader *)base;

    scanner_close(&reader->scanner);
    for (size_t i = 0; i < reader->files.count; i++) {
        layout_free(&reader->files.at[i].layout);
        spool_free(&reader->files.at[i].spool);
    }
    array_free(&reader->files);
    array_free(&reader->strings);
    array_free(&reader->unescaped);
    survey_free(&reader->survey);
}

struct reader *table_text_open(struct source *first, char *const *paths, size_t count,
                               const struct text_options *options)
{
    struct text_reader *reader = memory_zeroed(1, sizeof *reader);
    struct schema *schema = &reader->base.head.schema;
    bool ok = true;

    reader->base = (struct reader){.fetch = fetch, .close = close_reader};
    reader->options = *options;
    reader->survey.options = &reader->options;
    head_init(&reader->base.head, "table", NULL);
    array_pad(&reader->files, count);
    for (size_t i = 0; ok && i < count; i++) {
        reader->files.at[i].path = paths[i];
        ok = survey_file(reader, &reader->files.at[i], i ? NULL : first);
    }
    if (!ok || !survey_conclude(&reader->survey, &reader->files.at[0].layout, schema)) {
        reader_close(&reader->base);
        return NULL;
    }
    for (size_t c = 0; c < schema->count; c++)
        if (schema->at[c]->type == TYPE_STRING)
            array_push(&reader->strings, c);
    return &reader->base;
}
