/* Every file is read twice, since the last line may bring a key or change a type. */
#include "formats/read/jsonl/jsonl.h"

#include "formats/read/jsonl/keys.h"
#include "formats/read/reread.h"
#include "formats/read/xlsx/xlsx.h"
#include "formats/record/baskets.h"
#include "lib/base/number.h"

#define FIRST_LOOK (64 * KIB)

struct json_file {
    struct reread reread;
    size_t records; /* yet to be converted */
};

struct json_reader {
    struct reader base;
    struct text_options options;
    ARRAY(struct json_file) files;
    size_t current;
    struct scanner scanner; /* has a source while a file is being read */
    json_members members;
    struct json_survey survey;
    byte_array recoded;
    bool told_of_halves, told_of_repeats;
};

bool json_text_detect(struct source *source, const struct text_options *options,
                      enum json_shape *shape)
{
    *shape = JSON_UNLIKE;
    if (options->format || options->separator || options->header || options->decimal ||
        source_is_sheet(source))
        return true;
    for (size_t size = FIRST_LOOK;; size *= 2) {
        if (!source_peek(source, size))
            return false;
        *shape = json_shape_of(source_window(source), source->ended || size >= MAX_LINE);
        if (*shape != JSON_UNDECIDED)
            return true;
    }
}

bool json_text_refuse(const struct scanner *scanner, const struct text_options *options)
{
    enum json_shape shape;

    if (!json_text_detect(scanner->source, options, &shape))
        return fail_at("%s", scanner->file);
    return shape != JSON_LINES ||
           fail("%s: this is JSON Lines, and the first file is not; read each kind on its own, and "
                "give the streams to the next tool",
                scanner->file);
}

/* Adds to the latest error, if the format was only guessed. Always false. */
static bool fail_unless_table(const struct text_options *options)
{
    struct error cause = *error_latest();

    return !options->format &&
           fail("%s; if the file is no JSON, use %s", cause.message,
                options->baskets ? "itemize --separator" : "adit-import --from table");
}

static bool at_end(const struct json_reader *reader)
{
    return !reader->scanner.row.cells.count;
}

/* Splits the next line that is neither blank nor a comment, if there is one. */
static bool next_record(struct json_reader *reader)
{
    struct scanner *scanner = &reader->scanner;

    do {
        if (!scanner_next(scanner))
            return false;
    } while (!at_end(reader) &&
             (!scanner->row.filled || json_is_comment(scanner->row.cells.at[0].text)));
    if (at_end(reader))
        return true;
    struct text line = scanner->row.cells.at[0].text;
    if (reader->options.encoding == ENCODING_WINDOWS_1252) {
        reader->recoded.count = 0;
        bytes_put_windows_1252(&reader->recoded, line);
        line = (struct text){reader->recoded.at, reader->recoded.count};
    } else if (!text_is_ascii(line) && !text_is_utf8(line)) {
        return fail("%s:%zu: this is not UTF-8, as JSON must be; try adit-import --encoding "
                    "windows-1252",
                    scanner->file, scanner->line);
    }
    return json_split(line, &reader->members) || fail_unless_table(&reader->options) ||
           fail_in_row(scanner);
}

static bool survey_file(struct json_reader *reader, struct json_file *file, struct source *source)
{
    struct scanner *scanner = &reader->scanner;

    if (!scanner_open(scanner, file->reread.path, source, reader->options.encoding) ||
        !reread_keep(&file->reread, scanner->source))
        return false;
    for (;; file->records++) {
        if (!next_record(reader))
            return false;
        if (at_end(reader))
            break;
        if (!json_survey_add(&reader->survey, &reader->members,
                             (struct place){scanner->file, scanner->line}))
            return fail_in_row(scanner);
        if (file->records % 4096 == 0)
            progress("looking through %s: %zu records", scanner->file, file->records);
    }
    scanner_close(scanner);
    return true;
}

static bool convert_number(struct column *column, struct text text)
{
    struct number number = number_parse(text_trim(text));
    bool integers = column->field->type == TYPE_INT;

    if (!integers && number_is_plain(number))
        column_add_real(column, number.real);
    else if (number.spelling == SPELLING_INTEGER || number.spelling == SPELLING_PADDED ||
             (number_is_plain(number) && number_scales_exactly(number.real, 1, &number.integer)))
        column_add_integer(column, number.integer);
    else
        return fail("'%.*s' in column '%s' is not a %s", TEXT_ARGS(text), column->field->name,
                    integers ? "whole number" : "number");
    return true;
}

static bool convert_set(struct json_reader *reader, const struct json_column *known,
                        struct json_value value, struct column *column)
{
    size_t given = 0;

    if (value.kind != JSON_WORDS && value.kind != JSON_LIST)
        return reread_fail_changed();
    for (struct json_value item; json_take_item(&value.text, &item);) {
        if (json_survey_is_missing(&reader->survey, item))
            continue;
        size_t code = dictionary_find(known->items, json_survey_text(&reader->survey, item));
        if (code == DICTIONARY_ABSENT)
            return reread_fail_changed();
        array_push(&column->indices, known->places.at[code]);
        given++;
    }
    items_end_set(column);
    if (column_size(column, column->count - 1) < given && !reader->told_of_repeats &&
        !reader->options.baskets) {
        reader->told_of_repeats = true;
        warn("%s:%zu: column '%s' is a set, which holds a repeated item once; to keep the arrays "
             "as text, use adit-import --type '%s=string'",
             reader->scanner.file, reader->scanner.line, column->field->name, column->field->name);
    }
    return true;
}

static bool convert_value(struct json_reader *reader, size_t c, struct json_value value,
                          struct column *column)
{
    struct json_survey *survey = &reader->survey;
    struct field *field = reader->base.head.schema.at[c];

    if (json_survey_is_missing(survey, value))
        column_add_missing(column);
    else if (field->type == TYPE_STRING)
        column_add_text(column, json_survey_text(survey, value));
    else if (field->type == TYPE_NOMINAL)
        column_add_integer(
            column, (int64_t)dictionary_add(&field->values, json_survey_text(survey, value)));
    else if (field->type == TYPE_SET)
        return convert_set(reader, &survey->columns.at[c], value, column);
    else
        return convert_number(column, json_survey_text(survey, value));
    return true;
}

static bool convert_record(struct json_reader *reader, struct batch *batch)
{
    for (size_t i = 0, c = 0; i < reader->members.count; i++, c++) {
        const struct json_member *member = &reader->members.at[i];
        c = json_survey_find(&reader->survey, member->key, c);
        if (c == DICTIONARY_ABSENT || batch_column(batch, c)->count > batch->count)
            return reread_fail_changed();
        if (!convert_value(reader, c, member->value, batch_column(batch, c)))
            return false;
    }
    for (size_t c = 0; c < batch->width; c++)
        if (batch_column(batch, c)->count == batch->count)
            column_add_missing(batch_column(batch, c));
    batch_end_records(batch, 1, ++reader->base.records);
    if (reader->survey.halves && !reader->told_of_halves) {
        reader->told_of_halves = true;
        warn("%s:%zu: half a surrogate pair is no character, and is read as U+FFFD",
             reader->scanner.file, reader->scanner.line);
    }
    return true;
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct json_reader *reader = (struct json_reader *)base;
    struct scanner *scanner = &reader->scanner;
    struct batch *batch = &pending->batch;

    for (size_t weight = 0; weight < BATCH_WEIGHT && reader->current < reader->files.count;) {
        struct json_file *file = &reader->files.at[reader->current];
        if ((!scanner->source && !reread_open(&file->reread, scanner, reader->options.encoding)) ||
            !next_record(reader))
            return false;
        if (at_end(reader) != !file->records)
            return reread_fail_changed() || fail_in_row(scanner);
        if (!file->records) {
            scanner_close(scanner);
            spool_free(&file->reread.spool);
            reader->current++;
            continue;
        }
        if (!convert_record(reader, batch))
            return fail_in_row(scanner);
        file->records--;
        weight += 8 * batch->width + scanner->row.raw.length;
    }
    base->done = !batch->count;
    return true;
}

static void close_reader(struct reader *base)
{
    struct json_reader *reader = (struct json_reader *)base;

    scanner_close(&reader->scanner);
    for (size_t i = 0; i < reader->files.count; i++)
        spool_free(&reader->files.at[i].reread.spool);
    array_free(&reader->files);
    array_free(&reader->members);
    array_free(&reader->recoded);
    json_survey_free(&reader->survey);
}

struct reader *json_text_open(struct source *first, char *const *paths, size_t count,
                              const struct text_options *options)
{
    struct json_reader *reader = memory_zeroed(1, sizeof *reader);
    bool ok = true;

    reader->base = (struct reader){.fetch = fetch, .close = close_reader};
    reader->options = *options;
    reader->survey.options = &reader->options;
    head_init(&reader->base.head, "table", NULL);
    array_pad(&reader->files, count);
    for (size_t i = 0; ok && i < count; i++) {
        reader->files.at[i].reread.path = paths[i];
        ok = survey_file(reader, &reader->files.at[i], i ? NULL : first);
    }
    if (!ok ||
        !json_survey_conclude(&reader->survey, source_name(paths[0]), &reader->base.head.schema)) {
        reader_close(&reader->base);
        return NULL;
    }
    reader->survey.halves = 0;
    return &reader->base;
}
