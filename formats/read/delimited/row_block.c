#include "formats/read/delimited/row_block.h"

#include "kernels/line_split.h"

#define LOOKAHEAD KIB

/*
 * A line that ends within quotes has an opening one at a cell's start, and only doubled ones after
 * that. So its last run of an odd number of quotes comes after a separator, a blank, a byte
 * order mark or nothing.
 */
static bool may_end_in_quotes(const char *start, const char *end, char separator)
{
    for (const char *last; (last = memrchr(start, '"', (size_t)(end - start)));) {
        for (end = last; end > start && end[-1] == '"';)
            end--;
        if ((last - end) % 2 == 0)
            return end == start || end[-1] == separator || end[-1] == ' ' || end[-1] == '\t' ||
                   end[-1] == '\xbf';
    }
    return false;
}

/* Where the line that starts at `at` breaks, or `end`. It looks no further than it must. */
static const char *find_break(const char *at, const char *end)
{
    for (size_t size; (size = MIN((size_t)(end - at), LOOKAHEAD)); at += size) {
        const char *feed = memchr(at, '\n', size);
        const char *carriage = memchr(at, '\r', feed ? (size_t)(feed - at) : size);
        if (carriage || feed)
            return carriage ? carriage : feed;
    }
    return end;
}

/* Passes over the lines that end before `stop`, all at once. */
static const char *pass_lines(struct scanner *scanner, const char *at, const char *stop)
{
    const char *feed = memrchr(at, '\n', (size_t)(stop - at));

    if (!feed)
        return at;
    scanner->lines_read += text_count_breaks((struct text){at, (size_t)(feed + 1 - at)});
    return feed + 1;
}

/*
 * Takes the buffered lines that are surely whole rows, unsplit, up to `enough` bytes. Says whether
 * it stopped at a line that runs on past the buffer.
 */
static bool take_plain_lines(byte_array *out, struct scanner *scanner, size_t enough)
{
    struct text window = source_window(scanner->source);
    const char *end = window.at + window.length;
    const char *limit = window.at + MIN(enough, window.length);
    const char *at = window.at;
    bool runs_on = false;

    for (const char *quote = at; (size_t)(at - window.at) < enough; scanner->lines_read++) {
        if (at >= quote && at < limit) {
            quote = memchr(at, '"', (size_t)(limit - at));
            quote = quote ? quote : limit;
            at = pass_lines(scanner, at, quote - (quote > at));
        }
        const char *stop = find_break(at, end);
        runs_on = end - stop < 2;
        if (runs_on ||
            (scanner->dialect.quotes && may_end_in_quotes(at, stop, scanner->dialect.separator)))
            break;
        at = stop + 1 + (*stop == '\r' && stop[1] == '\n');
    }
    bytes_put(out, window.at, (size_t)(at - window.at));
    source_consume(scanner->source, (size_t)(at - window.at));
    return runs_on;
}

bool row_block_cut(byte_array *out, size_t enough, const struct table_bounds *bounds,
                   struct scanner *scanner, bool *ended)
{
    struct source *source = scanner->source;
    bool plain = !bounds->next_row && !dialect_is_typed(scanner->dialect);

    while (!*ended && out->count < enough) {
        bool runs_on = plain && take_plain_lines(out, scanner, enough - out->count);
        size_t buffered = source_window(source).length;
        if (out->count >= enough)
            break;
        if (runs_on && !source->ended && buffered < MAX_LINE / 4) {
            if (!source_peek(source, 2 * buffered + 1))
                return fail_at("%s", scanner->file);
            continue;
        }
        if (!table_bounds_next_row(bounds, scanner))
            return false;
        *ended = scanner_ended(scanner);
        if (!*ended)
            bytes_put_text(out, scanner->row.raw);
    }
    return true;
}

void row_block_start(struct row_block *block, byte_array *text, const struct reread *file,
                     size_t lines)
{
    memset(array_reserve(text, LINE_SPLIT_SLACK), '\n', LINE_SPLIT_SLACK);
    block->source = (struct source){.buffer = *text, .ended = true};
    block->scanner = (struct scanner){&block->source, source_name(file->path), file->dialect,
                                      .lines_read = lines};
}

void row_block_end(struct row_block *block)
{
    array_free(&block->scanner.row.cells);
}
