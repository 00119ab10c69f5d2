#include "formats/read/jsonl/block.h"

#include "formats/infer/array_stats.h"
#include "lib/base/composed.h"

#define BLOCK_BYTES (512 * KIB)

bool json_block_cut(byte_array *out, struct scanner *scanner)
{
    if (!source_read(scanner->source, array_resize(out, BLOCK_BYTES), BLOCK_BYTES, &out->count))
        return fail_at("%s", scanner->file);
    scanner->lines_read += text_count_breaks((struct text){out->at, out->count});
    if (!scanner_next(scanner))
        return false;
    if (!scanner_ended(scanner)) {
        scanner->lines_read -= out->at[out->count - 1] == '\r' && *scanner->row.raw.at == '\n';
        bytes_put_text(out, scanner->row.raw);
    }
    return true;
}

static const char *find(const char *at, const char *end, char wanted)
{
    const char *found = memchr(at, wanted, (size_t)(end - at));

    return found ? found : end;
}

struct json_lines json_lines_of(struct text text, size_t before)
{
    const char *end = text.at + text.length;

    return (struct json_lines){text.at, end, find(text.at, end, '\n'), find(text.at, end, '\r'),
                               before};
}

struct text json_lines_take(struct json_lines *lines)
{
    while (lines->at < lines->end) {
        if (lines->feed < lines->at)
            lines->feed = find(lines->at, lines->end, '\n');
        if (lines->carriage < lines->at)
            lines->carriage = find(lines->at, lines->end, '\r');
        const char *stop = MIN(lines->feed, lines->carriage);
        struct text line = {lines->at, (size_t)(stop - lines->at)};

        stop += stop + 1 == lines->feed;
        lines->at = MIN(stop + 1, lines->end);
        lines->number++;
        if (text_starts_with(line, BYTE_ORDER_MARK)) /* of a file that was joined on */
            line = (struct text){line.at + strlen(BYTE_ORDER_MARK),
                                 line.length - strlen(BYTE_ORDER_MARK)};
        line = trim_spaces(line);
        if (line.length && (*line.at == '{' || !json_is_comment(line)))
            return line;
    }
    return text_of("");
}

void json_block_start(struct json_block *block, byte_array *text, struct place before,
                      const struct read_options *options)
{
    memset(array_reserve(text, PLAIN_NUMBER_SLACK + 1), 0, PLAIN_NUMBER_SLACK + 1);
    struct text lines = {text->at, text->count};
    *block = (struct json_block){options, before.file, json_lines_of(lines, before.line),
                                 .all_ascii = text_is_ascii(lines)};
}

static void put_name(struct json_block *block, const struct json_member *member)
{
    if (member->parent) {
        put_name(block, &block->members.at[member->parent - 1]);
        bytes_put_char(&block->name, '.');
    }
    bytes_put_text(&block->name, json_block_label(block, &member->key));
}

struct text json_block_name(struct json_block *block, const struct json_member *member)
{
    if (!member->parent)
        return json_block_label(block, &member->key);
    block->name.count = 0;
    put_name(block, member);
    return (struct text){block->name.at, block->name.count};
}

/* An object that the user has given a type is one value. Its members get no column. */
static void keep_typed_objects(struct json_block *block)
{
    const struct cell_options *options = &block->options->cells;

    for (size_t i = 0; options->types.count && i < block->members.count; i++) {
        struct json_member *member = &block->members.at[i];
        if (member->value.kind != JSON_OBJECT ||
            !has_given_type(options, json_block_name(block, member)))
            continue;
        member->value.kind = JSON_NESTED;
        for (size_t end = i + member->inner; i < end;)
            block->members.at[++i].value.kind = JSON_OBJECT;
    }
}

/* Adds to the latest error, if the format was only guessed. Always false. */
static bool fail_unless_table(const struct read_options *options)
{
    struct error cause = *error_latest();

    return !options->format && fail("%s; if the file is no JSON, use %s", cause.message,
                                    options->want == WANT_BASKETS ? "--separator" : "--from table");
}

bool json_block_next(struct json_block *block)
{
    struct text line = json_lines_take(&block->lines);

    if ((block->ended = !line.length))
        return true;
    block->composed = block->all_ascii || text_is_surely_composed(line);
    if (!block->composed && !encoding_check(line))
        return fail_in_block(block);
    if (!json_split(line, &block->members))
        return fail_unless_table(block->options) || fail_in_block(block);
    keep_typed_objects(block);
    array_pad(&block->columns, block->members.count);
    return true;
}

void json_block_end(struct json_block *block)
{
    array_free(&block->members);
    array_free(&block->columns);
    array_free(&block->room);
    array_free(&block->name);
}
