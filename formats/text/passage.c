#include "formats/text/passage.h"

#include "formats/text/decimal.h"

#define LOOKAHEAD KIB

/*
 * A line that ends within quotes has an opening one at a cell's start, and only doubled ones after
 * that. So its last run of an odd number of quotes comes after a separator, a blank or nothing.
 */
static bool may_end_in_quotes(const char *start, const char *end, char separator)
{
    for (const char *last; (last = memrchr(start, '"', (size_t)(end - start)));) {
        for (end = last; end > start && end[-1] == '"';)
            end--;
        if ((last - end) % 2 == 0)
            return end == start || end[-1] == separator || end[-1] == ' ' || end[-1] == '\t';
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

/* Takes the buffered lines that are surely whole rows, unsplit, up to `enough` bytes. */
static void skim(byte_array *out, struct scanner *scanner, size_t enough)
{
    struct text window = source_window(scanner->source);
    const char *end = window.at + window.length;
    const char *at = window.at;

    for (; (size_t)(at - window.at) < enough; scanner->lines_read++) {
        const char *stop = find_break(at, end);
        if (end - stop < 2 ||
            (scanner->dialect.quotes && may_end_in_quotes(at, stop, scanner->dialect.separator)))
            break;
        at = stop + 1 + (*stop == '\r' && stop[1] == '\n');
    }
    bytes_put(out, window.at, (size_t)(at - window.at));
    source_consume(scanner->source, (size_t)(at - window.at));
}

bool passage_cut(byte_array *out, size_t enough, const struct layout *layout,
                 struct scanner *scanner, bool *ended)
{
    while (!*ended && out->count < enough) {
        if (!layout_has_end_line(layout))
            skim(out, scanner, enough - out->count);
        if (out->count >= enough)
            break;
        if (!layout_next_row(layout, scanner))
            return false;
        *ended = !scanner->row.cells.count;
        if (!*ended)
            bytes_put_text(out, scanner->row.raw);
    }
    return true;
}

void passage_start(struct passage *passage, byte_array *text, const struct layout *layout,
                   const char *file, size_t lines)
{
    memset(array_reserve(text, DECIMAL_SLACK + 1), 0, DECIMAL_SLACK + 1);
    passage->source = (struct source){.buffer = *text, .ended = true};
    passage->scanner =
        (struct scanner){&passage->source, file, layout->dialect, .lines_read = lines};
}

void passage_end(struct passage *passage)
{
    array_free(&passage->scanner.row.cells);
}
