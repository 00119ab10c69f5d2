/* The second pass over JSON Lines, which makes the records. */
#include "formats/infer/cell_convert.h"
#include "formats/read/jsonl/reader.h"
#include "formats/record/baskets.h"

static bool convert_set(struct json_reader *reader, const struct array_stats *known,
                        struct json_value value, struct column *column)
{
    size_t given = 0;

    if (value.kind != JSON_WORDS && value.kind != JSON_LIST)
        return reread_fail_changed();
    for (struct json_value item; json_take_item(&value.text, &item);) {
        if (jsonl_is_missing(reader, item))
            continue;
        size_t code = dictionary_find(known->items, jsonl_label(reader, item));
        if (code == DICTIONARY_ABSENT)
            return reread_fail_changed();
        array_push(&column->indices, known->places.at[code]);
        given++;
    }
    items_end_set(column);
    if (column_size(column, column->count - 1) < given && !reader->told_of_repeats &&
        reader->input.options.want != WANT_BASKETS) {
        reader->told_of_repeats = true;
        warn_of_repeated_item(column->field, scanner_place(&reader->scanner));
    }
    return true;
}

static bool convert_vector(const struct cell_options *options, struct json_value value,
                           struct column *column)
{
    if (value.numbers != column->field->labels->records.count)
        return reread_fail_changed();
    for (struct json_value item; json_take_item(&value.text, &item);) {
        struct number number = {.real = NAN};
        if (item.kind == JSON_NUMBER && !plain_number_parse(item.text, &number))
            number = number_parse(item.text);
        array_push(&column->reals, number_marks_missing(number.real, options) ? NAN : number.real);
    }
    column_end_list(column, value.numbers);
    return true;
}

static bool convert_value(struct json_reader *reader, struct batch *batch, size_t c,
                          struct json_value value)
{
    struct cell_converter converter = {&reader->base.head.schema, &reader->stats,
                                       .inferred = reader->inferred};
    struct column *column = batch_column(batch, c);

    if (column->field->type == TYPE_SET)
        return convert_set(reader, &reader->columns.at[c].arrays, value, column);
    if (column->field->type == TYPE_DENSE)
        return convert_vector(reader->stats.options, value, column);
    struct cell cell = jsonl_cell(jsonl_text(reader, value), value.kind);
    bool ok = cell_convert(&converter, batch, c, &cell);
    array_free(&converter.room);
    return ok;
}

static bool convert_record(struct json_reader *reader, struct batch *batch)
{
    for (size_t i = 0, c = 0; i < reader->members.count; i++) {
        const struct json_member *member = &reader->members.at[i];
        if (member->value.kind == JSON_OBJECT || jsonl_is_missing(reader, member->value)) {
            c += member->value.kind != JSON_OBJECT;
            continue;
        }
        c = jsonl_find_column(reader, jsonl_name(reader, member), c);
        if (c == DICTIONARY_ABSENT || batch_column(batch, c)->count > batch->count)
            return reread_fail_changed();
        if (!convert_value(reader, batch, c++, member->value))
            return false;
    }
    for (size_t c = 0; c < batch->width; c++)
        if (batch_column(batch, c)->count == batch->count)
            column_add_missing(batch_column(batch, c));
    batch_end_records(batch, 1, ++reader->base.records);
    if (reader->halves && !reader->told_of_halves) {
        reader->told_of_halves = true;
        warn("%s:%zu: half a surrogate pair is no character, and is read as U+FFFD",
             reader->scanner.file, reader->scanner.line);
    }
    return true;
}

bool jsonl_fetch(struct reader *base, struct pending_batch *pending)
{
    struct json_reader *reader = (struct json_reader *)base;
    struct scanner *scanner = &reader->scanner;
    struct batch *batch = &pending->batch;

    for (size_t weight = 0; weight < BATCH_WEIGHT && reader->current < reader->files.count;) {
        struct json_file *file = &reader->files.at[reader->current];
        if ((!scanner->source &&
             !reread_open(&file->reread, scanner, reader->input.options.encoding)) ||
            !jsonl_next_record(reader))
            return false;
        if (scanner_ended(scanner) != !file->records)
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
