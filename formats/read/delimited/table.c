/*
 * Every file is read twice: to survey it, and then to convert it. A pipe is spooled for that.
 * Both passes work on its blocks in parallel.
 */
#include "formats/read/delimited/table.h"

#include "formats/infer/plain_number.h"
#include "formats/read/delimited/row_block.h"
#include "formats/read/delimited/table_file.h"

struct text_reader {
    struct reader base;
    struct text_options options;
    ARRAY(struct table_file) files;
    struct survey survey;
    bool nominals;

    /* The block that is fetched next. The scanner has a source while a file is being read. */
    struct bookmark {
        size_t file;
        size_t extent;
    } next;
    struct scanner scanner;
};

/* One thread's work on a block. */
struct converter {
    const struct text_reader *reader;
    bool sheet;
    struct row_block block;
    struct charset charset;
    byte_array unescaped;
};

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

static bool survey_file(struct text_reader *reader, struct table_file *file, struct source *source)
{
    return table_file_open(file, &reader->scanner, source, &reader->options) &&
           check_same_columns(&reader->files.at[0], file) &&
           table_file_survey(file, &reader->scanner, &reader->survey);
}

static struct text text_of_cell(struct converter *converter, struct cell cell)
{
    return charset_recode(&converter->charset, cell_own_text(cell, &converter->unescaped));
}

ALWAYS_INLINE bool add_number(struct column *column, struct number number, char decimal)
{
    enum spelling foreign = decimal == ',' ? SPELLING_REAL : SPELLING_COMMA;
    bool whole = number.spelling == SPELLING_INTEGER || number.spelling == SPELLING_PADDED;
    enum type type = column->field->type;

    if (type == TYPE_FLOAT && number.spelling != SPELLING_NONE && number.spelling != foreign)
        column_add_real(column, number.real);
    else if (type == TYPE_INT && whole)
        column_add_integer(column, number.integer);
    else
        return false;
    return true;
}

static bool fail_cell(const struct text_reader *reader, const struct field *field, struct text text,
                      unsigned cause)
{
    byte_array reason = {0};

    type_explain((struct inferred_type){.type = field->type, .cause = cause}, field->name,
                 &reader->options, &reason);
    error_set(ERROR_DATA, "'%.*s' in column '%s' %s", TEXT_ARGS(text), field->name, reason.at);
    array_free(&reason);
    return false;
}

/* An amount is a number only where the user has said so. */
static bool add_formatted(const struct text_reader *reader, struct column *column, struct text text,
                          struct inferred_type inferred)
{
    struct formatted_number formatted = formatted_number_parse(text, inferred.mark);
    bool unsure = !inferred.settled && (formatted.grouping || formatted.amount);
    bool needs_other_mark =
        !formatted.number.spelling && formatted_number_parse(text, 0).number.spelling;

    if (needs_other_mark || (unsure && formatted_number_parse(text, 0).either))
        return fail_cell(reader, column->field, text, SPELLING_COMMA);
    if (formatted.number.spelling && formatted.amount && reader->options.types_are_hints)
        return fail_cell(reader, column->field, text, FORM_AMOUNT);
    return add_number(column, formatted.number, inferred.mark) ||
           fail_cell(reader, column->field, text, SPELLING_NONE);
}

static bool is_missing(const struct text_reader *reader, struct cell cell, size_t c)
{
    if (type_is_number(reader->base.head.schema.at[c]->type))
        return cell_lacks_number(cell, &reader->options);
    return reader->survey.verbatim.at[c] ? !cell.text.length
                                         : cell_is_missing(cell, &reader->options.missing);
}

static bool convert_cell(struct converter *converter, struct column *column, size_t c)
{
    const struct text_reader *reader = converter->reader;
    struct cell cell = converter->block.scanner.row.cells.at[c];
    struct field *field = reader->base.head.schema.at[c];
    struct inferred_type inferred = reader->survey.verdicts.at[c];

    if (converter->sheet && !cell.quoted)
        inferred.mark = '.';
    if (is_missing(reader, cell, c))
        column_add_missing(column);
    else if (field->type == TYPE_STRING)
        column_add_text(column, text_of_cell(converter, cell));
    else if (field->type == TYPE_NOMINAL)
        column_add_integer(column,
                           (int64_t)dictionary_add(&field->values, text_of_cell(converter, cell)));
    else if (!add_number(column, number_parse(text_trim(cell.text)), inferred.mark))
        return add_formatted(reader, column, cell.text, inferred);
    return true;
}

static bool convert_record(struct converter *converter, struct batch *batch)
{
    const struct text_reader *reader = converter->reader;
    const struct cell *cells = converter->block.scanner.row.cells.at;

    for (size_t c = 0; c < batch->width; c++) {
        struct column *column = batch_column(batch, c);
        struct number number;
        if (reader->survey.quick && type_is_number(column->field->type) &&
            plain_number_parse(cells[c].text, &number) &&
            add_number(column, number, reader->survey.verdicts.at[c].mark))
            continue;
        if (!convert_cell(converter, column, c))
            return fail_in_row(&converter->block.scanner);
    }
    return true;
}

static bool fail_changed(const struct table_file *file)
{
    return reread_fail_changed() || fail_at("%s", source_name(file->reread.path));
}

/* What was fetched is a block, and then its bookmark. */
static bool decode(const struct reader *base, struct pending_batch *pending)
{
    const struct text_reader *reader = (const struct text_reader *)base;
    struct converter converter = {.reader = reader};
    struct scanner *scanner = &converter.block.scanner;
    struct bookmark mark;
    size_t count = 0;
    bool ok;

    pending->encoded.count -= sizeof mark;
    memcpy(&mark, pending->encoded.at + pending->encoded.count, sizeof mark);
    const struct table_file *file = &reader->files.at[mark.file];
    struct extent extent = file->extents.at[mark.extent];
    converter.sheet = file->bounds.sheet;
    converter.charset.windows_1252 = reader->survey.charset.windows_1252 && !converter.sheet;
    row_block_start(&converter.block, &pending->encoded, &file->bounds,
                    source_name(file->reread.path), extent.lines);
    while ((ok = table_bounds_next_record(&file->bounds, scanner)) && scanner->row.cells.count &&
           (ok = convert_record(&converter, &pending->batch)))
        count++;
    batch_end_records(&pending->batch, count, pending->position + 1);
    pending->encoded.count = 0;
    row_block_end(&converter.block);
    charset_free(&converter.charset);
    array_free(&converter.unescaped);
    return ok && (count == extent.records || fail_changed(file));
}

static bool leave_file(struct text_reader *reader, struct table_file *file)
{
    if (!table_bounds_next_row(&file->bounds, &reader->scanner))
        return false;
    if (reader->scanner.row.cells.count)
        return fail_changed(file);
    scanner_close(&reader->scanner);
    spool_free(&file->reread.spool);
    reader->next = (struct bookmark){reader->next.file + 1, 0};
    return true;
}

/* It gives nothing for a block without records. */
static bool fetch_passage(struct text_reader *reader, const struct table_file *file,
                          byte_array *out)
{
    struct extent extent = file->extents.at[reader->next.extent];
    size_t got;

    if (!source_read(reader->scanner.source, array_resize(out, extent.bytes), extent.bytes, &got))
        return fail_at("%s", reader->scanner.file);
    bytes_put(out, &reader->next, sizeof reader->next);
    out->count = extent.records ? out->count : 0;
    reader->next.extent++;
    reader->base.records += extent.records;
    return got == extent.bytes || fail_changed(file);
}

/* Nominals are numbered as they come, so they are converted at once. */
static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct text_reader *reader = (struct text_reader *)base;

    while (!pending->encoded.count) {
        if ((base->done = reader->next.file == reader->files.count))
            return true;
        struct table_file *file = &reader->files.at[reader->next.file];
        if ((!reader->scanner.source && !table_file_reopen(file, &reader->scanner)) ||
            !(reader->next.extent < file->extents.count
                  ? fetch_passage(reader, file, &pending->encoded)
                  : leave_file(reader, file)))
            return false;
    }
    return !reader->nominals || decode(base, pending);
}

static void close_reader(struct reader *base)
{
    struct text_reader *reader = (struct text_reader *)base;

    scanner_close(&reader->scanner);
    for (size_t i = 0; i < reader->files.count; i++)
        table_file_free(&reader->files.at[i]);
    array_free(&reader->files);
    survey_free(&reader->survey);
}

struct reader *table_text_open(struct source *first, char *const *paths, size_t count,
                               const struct text_options *options)
{
    struct text_reader *reader = memory_zeroed(1, sizeof *reader);
    struct schema *schema = &reader->base.head.schema;
    bool ok = true;

    reader->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_reader};
    reader->options = *options;
    reader->options.several_files = count > 1;
    reader->survey.options = &reader->options;
    head_init(&reader->base.head, "table", NULL);
    if (count > 1 && options->skipped.count)
        warn(
            "--skip leaves those lines out of each of the %zu files; if they hold records in some, import the files one by one",
            count);
    array_pad(&reader->files, count);
    for (size_t i = 0; ok && i < count; i++) {
        reader->files.at[i].reread.path = paths[i];
        ok = survey_file(reader, &reader->files.at[i], i ? NULL : first);
    }
    if (!ok || !survey_conclude(&reader->survey, &reader->files.at[0].bounds, schema)) {
        reader_close(&reader->base);
        return NULL;
    }
    for (size_t c = 0; c < schema->count; c++)
        reader->nominals |= schema->at[c]->type == TYPE_NOMINAL;
    return &reader->base;
}
