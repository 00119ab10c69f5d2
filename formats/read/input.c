#include "formats/read/input.h"

#include "formats/read/arff/arff.h"
#include "formats/read/c45/c45.h"
#include "formats/read/c45/names.h"
#include "formats/read/cluto.h"
#include "formats/read/delimited/baskets.h"
#include "formats/read/documents/documents.h"
#include "formats/read/documents/prose_sample.h"
#include "formats/read/jsonl/jsonl.h"
#include "formats/read/xlsx/xlsx.h"
#include "formats/source/walk.h"
#include "formats/stream/stream.h"

/* Tells the formats that have readers of their own. Any other stays as it is. */
static bool recognise(struct source *source, const struct text_options *options,
                      enum table_format *format)
{
    bool table = options->baskets || options->separator || options->header;
    bool arff = false;
    bool cluto = false;

    if (!*format && (!arff_recognise(source, &arff) ||
                     !(table || cluto_recognise(source, options->even_cluto, &cluto))))
        return false;
    *format = arff ? FORMAT_ARFF : cluto ? FORMAT_CLUTO : *format;
    return true;
}

static bool check_not_empty(const struct source *source)
{
    return source_window(source).length ||
           fail("it is empty; if a tool wrote it, that tool failed");
}

static bool check_skip(const struct text_options *options, enum table_format format)
{
    return !options->skipped.count || format_is_delimited(format) ||
           fail_usage("the format %s takes no --skip; for a plain table, use --from table",
                      table_format_names[format]);
}

static bool prepare_text(struct source **source, const struct text_options *options,
                         enum table_format *format)
{
    enum json_shape json;

    if (!check_not_empty(*source))
        return false;
    if (options->refusal)
        return fail("this is not a record stream; %s", options->refusal);
    if (source_is_sheet(*source))
        return format_is_delimited(*format) || fail("this is an .xlsx workbook; use --from xlsx");
    if (!encoding_prepare(source, options->encoding) || !json_text_detect(*source, options, &json))
        return false;
    if (json != JSON_UNLIKE)
        *format = FORMAT_JSONL;
    return recognise(*source, options, format) && check_skip(options, *format);
}

static struct reader *give_up(struct source *source, const char *path)
{
    error_prefix("%s", source_name(path));
    source_close(source);
    return NULL;
}

static struct reader *open_table(struct source *source, char *const *paths, size_t count,
                                 struct text_options options)
{
    if (prose_is_one_column(source, options.text_column)) {
        options.separator = SEPARATOR_NONE;
        options.header = HEADER_PRESENT;
    }
    return table_text_open(source, paths, count, &options);
}

static struct reader *open_records(struct source *source, char *const *paths, size_t count,
                                   const struct text_options *options)
{
    enum table_format format = options->format;

    if (source && stream_recognise(source) && options->skipped.count) {
        error_set(ERROR_USAGE, "a record stream has no lines, so it takes no --skip");
        return give_up(source, paths[0]);
    }
    if (source && stream_recognise(source))
        return stream_reader_open(source, paths, count, NULL);
    if (!source || !prepare_text(&source, options, &format))
        return give_up(source, paths[0]);
    if (format == FORMAT_JSONL)
        return json_text_open(source, paths, count, options);
    if (format == FORMAT_ARFF)
        return arff_text_open(source, paths, count, options);
    if (format == FORMAT_CLUTO)
        return cluto_text_open(source, paths, count);
    if (options->baskets)
        return basket_text_open(source, paths, count, options);
    return open_table(source, paths, count, *options);
}

/* Many a STEM.names is prose about a table, and not C4.5's. */
static bool has_c45_names(const char *path)
{
    char *names = c45_names_beside(path);
    struct schema schema = {0};
    bool sound = names && c45_names_read(names, &schema);

    if (names && !sound)
        warn("%s is read as a plain table, since its names are not in C4.5's form: %s", path,
             error_latest()->message);
    schema_free(&schema);
    free(names);
    return sound;
}

static struct reader *open_c45(char *const *paths, size_t count, bool new_cases)
{
    char *names = c45_names_beside(paths[0]);
    struct reader *reader = names ? c45_text_open_all(names, paths, count, new_cases) : NULL;

    if (!names)
        error_set(ERROR_DATA, "%s: expected STEM.data or STEM.test, with STEM.names beside it",
                  source_name(paths[0]));
    free(names);
    return reader;
}

/* This finds a workbook whatever its zip starts with. */
static struct reader *open_xlsx(char *const *paths, size_t count, struct text_options options)
{
    struct source *source = source_open_whole(paths[0]);
    bool ok = source && check_not_empty(source) && sheet_check_kind(source);

    options.format = FORMAT_AUTO;
    if (ok && text_starts_with(source_window(source), "PK"))
        ok = source_try_sheet(&source, source_name(paths[0]));
    if (!ok || !(source_is_sheet(source) || stream_recognise(source) ||
                 fail("this is not an .xlsx workbook")))
        return give_up(source, paths[0]);
    return open_records(source, paths, count, &options);
}

struct reader *input_open(char *const *paths, size_t count, const struct text_options *options)
{
    bool c45 = options->format == FORMAT_C45 || (options->heed_names && has_c45_names(paths[0]));

    if (!check_skip(options, c45 ? FORMAT_C45 : options->format))
        return NULL;
    if (c45)
        return open_c45(paths, count, options->types_are_hints);
    if (options->format == FORMAT_XLSX)
        return open_xlsx(paths, count, *options);
    return open_records(source_open(paths[0]), paths, count, options);
}

enum content { CONTENT_RECORDS, CONTENT_DOCUMENTS, CONTENT_TABLE_OR_PROSE };

static bool classify(struct source **source, const char *file, bool alone,
                     const struct text_options *options, bool by_lines, enum content *content)
{
    enum table_format format = FORMAT_AUTO;
    enum json_shape json;

    *content = stream_recognise(*source) ? CONTENT_RECORDS : CONTENT_DOCUMENTS;
    if (*content == CONTENT_RECORDS)
        return !by_lines || fail("this is a record stream, which has no lines; use --text COL");
    if (sheet_is_likely(*source) && !source_try_sheet(source, file))
        return false;
    if (source_is_sheet(*source)) {
        *content = CONTENT_RECORDS;
        return !by_lines || fail("this is a workbook, which has no lines; use --text COL");
    }
    if (by_lines || archive_recognise(*source))
        return true;
    if (!encoding_convert(source, options->encoding) || !recognise(*source, options, &format) ||
        !json_text_detect(*source, options, &json))
        return false;
    /* A lone document gets a warning of its own. */
    if (json == JSON_LINES && !alone)
        warn(
            "%s looks like JSON Lines, but each file is one document; use --text KEY for one a line",
            file);
    if (json != JSON_LINES && !encoding_is_binary(*source))
        *content = format ? CONTENT_RECORDS : CONTENT_TABLE_OR_PROSE;
    return true;
}

struct reader *input_open_documents(char *const *paths, size_t count,
                                    const struct text_options *options, bool by_lines)
{
    enum content content;
    bool table = false;

    if (path_is_folder(paths[0]))
        return document_text_open(NULL, paths, count, by_lines);
    struct source *source = source_open_whole(paths[0]);
    if (!source || (count == 1 && !check_not_empty(source)) ||
        !classify(&source, source_name(paths[0]), count == 1, options, by_lines, &content))
        return give_up(source, paths[0]);
    if (content == CONTENT_TABLE_OR_PROSE &&
        !prose_is_table(source, source_name(paths[0]), count == 1, &table)) {
        source_close(source);
        return NULL;
    }
    return table || content == CONTENT_RECORDS ? open_records(source, paths, count, options)
                                               : document_text_open(source, paths, count, by_lines);
}
