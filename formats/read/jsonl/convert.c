/* The second pass over JSON Lines, which makes the records. */
#include "formats/infer/string_cells.h"
#include "formats/read/jsonl/reader.h"
#include "formats/record/baskets.h"
#include "lib/base/byte_search.h"

/* What is fetched is lines, and then this. */
struct label {
    struct place before;
    size_t records;
};

struct decoder {
    const struct json_reader *reader;
    struct json_block block;
    struct cell_converter converter;
    struct batch *batch;
    size_t records;
    struct latest_date {
        struct text text;
        double seconds;
    } * dates; /* for each column */
};

static bool convert_set(struct json_block *block, const struct array_stats *known,
                        const struct json_value *value, struct column *column)
{
    struct text rest = value->text;

    if (value->kind != JSON_WORDS && value->kind != JSON_LIST)
        return reread_fail_changed();
    for (struct json_value item; json_take_item(&rest, &item);) {
        if (json_block_is_missing(block, &item))
            continue;
        size_t code = dictionary_find(known->items, json_block_label(block, &item));
        if (code == DICTIONARY_ABSENT)
            return reread_fail_changed();
        array_push(&column->indices, known->places.at[code]);
    }
    items_end_set(column);
    return true;
}

/* The array is known to hold only numbers and nulls, so each comma parts two. */
static bool convert_vector(const struct cell_options *options, const struct json_value *value,
                           struct column *column)
{
    const char *end = value->text.at + value->text.length - 1;

    if (value->numbers != column->field->labels->records.count)
        return reread_fail_changed();
    for (const char *at = value->text.at + 1, *stop; at < end; at = stop + 1) {
        stop = find_either(at, end, ',', ',');
        at += *at == ' ';
        struct text item = trim_spaces((struct text){at, (size_t)(stop - at)});
        struct number number = {.real = NAN};
        if ((*item.at | ' ') != 'n' && !plain_number_parse(item, &number))
            number = number_parse(item);
        array_push(&column->reals, number_marks_missing(number.real, options) ? NAN : number.real);
    }
    column_end_list(column, value->numbers);
    return true;
}

ALWAYS_INLINE bool convert_cell(struct decoder *decoder, size_t c, const struct json_value *value)
{
    struct cell cell = json_block_cell(&decoder->block, value);

    return cell_convert(&decoder->converter, decoder->batch, c, &cell);
}

static void convert_string(struct json_block *block, const struct json_value *value,
                           struct column *column)
{
    struct text text = json_block_text(block, value);
    bool composed = (block->composed && !value->escaped) || text_is_surely_composed(text);

    column_add_text(column, composed ? text : text_normalize(text, &block->room));
}

/* Records that follow each other often share a date. */
static bool convert_date(struct decoder *decoder, size_t c, const struct json_value *value)
{
    struct column *column = batch_column(decoder->batch, c);
    struct latest_date *latest = &decoder->dates[c];

    if (value->text.length && text_equal(value->text, latest->text))
        column_add_real(column, latest->seconds);
    else if (convert_cell(decoder, c, value))
        *latest = (struct latest_date){value->text, column->reals.at[column->count - 1]};
    else
        return false;
    return true;
}

static bool convert_value(struct decoder *decoder, size_t c, const struct json_value *value)
{
    const struct json_reader *reader = decoder->reader;
    struct column *column = batch_column(decoder->batch, c);

    if (value->kind != JSON_NUMBER && keeps_strings(&decoder->converter, c)) {
        convert_string(&decoder->block, value, column);
        return true;
    }
    if (column->field->type == TYPE_SET)
        return convert_set(&decoder->block, &reader->columns.at[c].arrays, value, column);
    if (column->field->type == TYPE_DENSE)
        return convert_vector(reader->stats.options, value, column);
    return column->field->unit ? convert_date(decoder, c, value) : convert_cell(decoder, c, value);
}

/* Only conversion checks cells against a type that the user gives, so then no column is spared. */
static bool needs_column(const struct json_reader *reader, size_t c)
{
    return reader_uses_column(&reader->base, c) || reader->input.options.cells.types.count;
}

static bool convert_record(struct decoder *decoder)
{
    const struct json_reader *reader = decoder->reader;
    struct json_block *block = &decoder->block;
    struct batch *batch = decoder->batch;
    size_t given = 0;

    for (size_t i = 0, guess = 0; i < block->members.count; i++) {
        const struct json_member *member = &block->members.at[i];
        size_t c = member->repeated ? block->columns.at[i] : DICTIONARY_ABSENT;
        bool has_value =
            member->value.kind != JSON_OBJECT && !json_block_is_missing(block, &member->value);
        if (has_value && c == DICTIONARY_ABSENT)
            c = jsonl_find_column(&reader->keys, json_block_name(block, member), guess);
        block->columns.at[i] = c;
        if (!has_value)
            continue;
        if (c == DICTIONARY_ABSENT || batch_column(batch, c)->count > decoder->records)
            return reread_fail_changed();
        guess = c + 1;
        if (!needs_column(reader, c))
            continue;
        if (!convert_value(decoder, c, &member->value))
            return false;
        given++;
    }
    for (size_t c = 0; given < batch->width && c < batch->width; c++)
        if (batch_column(batch, c)->count == decoder->records)
            column_add_missing(batch_column(batch, c));
    decoder->records++;
    return true;
}

bool jsonl_decode(const struct reader *base, struct pending_batch *pending)
{
    const struct json_reader *reader = (const struct json_reader *)base;
    struct decoder decoder = {
        reader, .converter = {&base->head.schema, &reader->stats, .inferred = reader->inferred},
        .batch = &pending->batch};
    struct json_block *block = &decoder.block;
    struct label label;
    bool ok;

    pending->encoded.count -= sizeof label;
    memcpy(&label, pending->encoded.at + pending->encoded.count, sizeof label);
    ALLOCATE(decoder.dates, pending->batch.width);
    json_block_start(block, &pending->encoded, label.before, &reader->input.options);
    while ((ok = json_block_next(block)) && !block->ended &&
           (ok = convert_record(&decoder) || fail_in_block(block)))
        ;
    batch_end_records(&pending->batch, decoder.records, pending->position + 1);
    pending->encoded.count = 0;
    json_block_end(block);
    array_free(&decoder.converter.room);
    free(decoder.dates);
    return ok &&
           (decoder.records == label.records || reread_fail_changed() || fail_in_block(block));
}

static void put_label(struct json_reader *reader, byte_array *out, size_t lines, size_t records)
{
    struct label label = {{reader->scanner.file, lines}, records};

    bytes_put(out, &label, sizeof label);
    reader->base.records += records;
}

/* Absent keys take room in a batch too, so a block may make several. */
static size_t batch_records(const struct json_reader *reader)
{
    enum { MOST_WEIGHT = 4 * BATCH_WEIGHT };

    return MOST_WEIGHT / (sizeof(double) * reader->keys.count) + 1;
}

static void fetch_from_rest(struct json_reader *reader, byte_array *out)
{
    struct json_lines start = reader->rest;
    size_t records = MIN(reader->records_left, batch_records(reader));

    reader->records_left -= records;
    for (size_t i = 0; i < records; i++)
        json_lines_take(&reader->rest);
    bytes_put(out, start.at,
              (size_t)((reader->records_left ? reader->rest.at : start.end) - start.at));
    put_label(reader, out, start.number, records);
}

/* It gives nothing for a block without records, or for one that it leaves as the rest. */
static bool fetch_block(struct json_reader *reader, struct json_extent extent, byte_array *out)
{
    size_t got;

    if (!source_read(reader->scanner.source, array_resize(out, extent.bytes), extent.bytes, &got) ||
        (got < extent.bytes && !reread_fail_changed()))
        return fail_at("%s", reader->scanner.file);
    if (extent.records && extent.records <= batch_records(reader)) {
        put_label(reader, out, extent.lines, extent.records);
        return true;
    }
    SWAP(byte_array, *out, reader->block);
    out->count = 0;
    reader->rest = json_lines_of((struct text){reader->block.at, got}, extent.lines);
    reader->records_left = extent.records;
    return true;
}

static bool leave_file(struct json_reader *reader, struct json_file *file)
{
    struct scanner *scanner = &reader->scanner;

    if (!scanner_next_filled(scanner))
        return false;
    if (!scanner_ended(scanner))
        return reread_fail_changed() || fail_at("%s", scanner->file);
    scanner_close(scanner);
    spool_free(&file->reread.spool);
    reader->next_file++;
    reader->next_extent = 0;
    return true;
}

/* Nominals are numbered as they come, so they are converted at once. */
bool jsonl_fetch(struct reader *base, struct pending_batch *pending)
{
    struct json_reader *reader = (struct json_reader *)base;

    while (!pending->encoded.count) {
        if ((base->done = reader->next_file == reader->files.count))
            return true;
        struct json_file *file = &reader->files.at[reader->next_file];
        if (reader->records_left)
            fetch_from_rest(reader, &pending->encoded);
        else if ((!reader->scanner.source &&
                  !reread_open(&file->reread, &reader->scanner, reader->input.options.encoding)) ||
                 !(reader->next_extent < file->extents.count
                       ? fetch_block(reader, file->extents.at[reader->next_extent++],
                                     &pending->encoded)
                       : leave_file(reader, file)))
            return false;
    }
    return !reader->nominals || jsonl_decode(base, pending);
}
