#include "formats/read/scanner.h"

#include "lib/base/bits.h"

struct splitter {
    const char *at;
    const char *end;
    bool last;
    char separator;
    size_t lines;
};

bool separator_parse(const char *name, void *separator)
{
    static const struct {
        const char *name;
        char character;
    } named[] = {{"tab", '\t'},      {"\\t", '\t'}, {"comma", ','},
                 {"semicolon", ';'}, {"bar", '|'},  {"blanks", SEPARATOR_BLANKS}};
    char *found = separator;

    *found =
        (char)(strlen(name) == 1 && text_is_ascii(text_of(name)) && !strchr("\"\r\n", *name) ? *name
                                                                                             : 0);
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (strcmp(name, named[i].name) == 0)
            *found = named[i].character;
    return *found || fail("expected one character, or tab, comma, semicolon, bar or blanks");
}

static bool ends_cell(const struct splitter *splitter, char c)
{
    return c == splitter->separator || is_break(c) ||
           (c == '\t' && splitter->separator == SEPARATOR_BLANKS);
}

/* The blanks around a cell, which do not include a tab that separates. */
static const char *skip_blanks(const struct splitter *splitter, const char *at)
{
    while (at < splitter->end && (*at == ' ' || (*at == '\t' && splitter->separator != '\t')))
        at++;
    return at;
}

/* Eight bytes at a time, up to the first that is the separator or as low as a line break. */
static const char *skip_ordinary(const struct splitter *splitter, const char *at)
{
    const uint64_t ones = UINT64_MAX / 255;

    for (uint64_t word; splitter->end - at >= 8; at += 8) {
        memcpy(&word, at, sizeof word);
        uint64_t apart = word ^ ones * (unsigned char)splitter->separator;
        uint64_t stops =
            (((apart - ones) & ~apart) | ((word - ones * ('\r' + 1)) & ~word)) & ones << 7;
        if (stops)
            return at + word_first(stops) / 8;
    }
    return at;
}

static enum split split_plain(struct splitter *splitter, struct cell *cell)
{
    const char *at = skip_ordinary(splitter, splitter->at);

    while (at < splitter->end && !ends_cell(splitter, *at))
        at++;
    *cell = (struct cell){.text = {splitter->at, (size_t)(at - splitter->at)}};
    cell->text = trim_spaces(cell->text);
    splitter->at = at;
    return SPLIT_ROW;
}

/* Ends the cell at this quote, if nothing else follows that. */
static bool close_quote(struct splitter *splitter, const char *quote, char escape,
                        struct cell *cell)
{
    const char *start = splitter->at + 1;
    bool by_blanks = splitter->separator == SEPARATOR_BLANKS;
    const char *after = by_blanks ? quote + 1 : skip_blanks(splitter, quote + 1);

    if (after < splitter->end && !ends_cell(splitter, *after))
        return false;
    *cell = (struct cell){{start, (size_t)(quote - start)}, true, escape, CELL_UNTYPED};
    splitter->at = after;
    return true;
}

/* R's write.table puts a backslash before a quote in a cell. */
static enum split split_backslashed(struct splitter *splitter, struct cell *cell)
{
    const char *at = splitter->at + 1;

    while (at < splitter->end && !is_break(*at) && (*at != '"' || at[-1] == '\\'))
        at++;
    if (at == splitter->end && !splitter->last)
        return SPLIT_INCOMPLETE;
    if (at < splitter->end && *at == '"' && close_quote(splitter, at, '\\', cell))
        return SPLIT_ROW;
    return split_plain(splitter, cell);
}

/* Counting in single bytes makes for full vectors. */
size_t text_count_breaks(struct text text)
{
    enum { STRETCH = 224 };
    size_t count = text.length && is_break(*text.at);

    for (size_t first = 1; first < text.length; first += STRETCH) {
        const char *at = text.at + first;
        const char *before = at - 1;
        uint8_t breaks = 0;
        for (size_t i = 0; i < MIN(STRETCH, text.length - first); i++)
            breaks += (uint8_t)((at[i] == '\r') | ((at[i] == '\n') & (before[i] != '\r')));
        count += breaks;
    }
    return count;
}

/* The first quote that is not doubled, or `end`. */
static const char *find_lone_quote(const char *at, const char *end, bool *doubled)
{
    for (; (at = memchr(at, '"', (size_t)(end - at))); at += 2) {
        if (at + 1 == end || at[1] != '"')
            return at;
        *doubled = true;
    }
    return end;
}

/* Quotes that do not enclose the whole cell, as in `"Big" Ben`, are part of its text. */
static enum split split_quoted(struct splitter *splitter, struct cell *cell)
{
    bool escaped = false;
    const char *at = find_lone_quote(splitter->at + 1, splitter->end, &escaped);
    struct text inside = {splitter->at + 1, (size_t)(at - splitter->at - 1)};
    size_t breaks = text_count_breaks(inside);

    /* Programs that write tabs seldom quote, and a lone quote there must not swallow rows. */
    if (breaks && splitter->separator == '\t' && memchr(inside.at, '\t', inside.length))
        return split_plain(splitter, cell);
    if (at == splitter->end && !splitter->last)
        return SPLIT_INCOMPLETE;
    if (at < splitter->end && close_quote(splitter, at, escaped ? '"' : '\0', cell)) {
        splitter->lines += breaks;
        return SPLIT_ROW;
    }
    if ((at == splitter->end || breaks) && splitter->separator != '\t')
        return SPLIT_OPEN_QUOTE;
    return at[-1] == '\\' ? split_backslashed(splitter, cell) : split_plain(splitter, cell);
}

/* A bit for each of 64 bytes that is the separator, as low as a quote, or beyond ASCII. */
static uint64_t mark_special(const char *at, char separator)
{
    uint8_t special[64];
    uint64_t marks = 0;

    for (size_t i = 0; i < sizeof special; i++)
        special[i] = (at[i] == separator) | ((signed char)at[i] <= '"');
    for (size_t i = 0; i < sizeof special; i += 8) {
        uint64_t word;
        memcpy(&word, special + i, sizeof word);
        marks |= word * 0x0102040810204080 >> 56 << i;
    }
    return marks;
}

/* Takes cells while only separators are special, as between numbers. Says if it took any. */
static bool split_simple(struct splitter *splitter, struct row *row)
{
    const char *start = splitter->at;
    size_t had = row->cells.count;
    bool simple = true;

    for (const char *at = start;
         simple && splitter->end - at >= 64 && row->cells.count <= MAX_COLUMNS; at += 64) {
        struct cell *cell = array_reserve(&row->cells, 64);
        for (uint64_t marks = mark_special(at, splitter->separator); marks; marks &= marks - 1) {
            const char *stop = at + word_first(marks);
            if (!(simple = *stop == splitter->separator))
                break;
            *cell++ = (struct cell){.text = {start, (size_t)(stop - start)}};
            start = stop + 1;
        }
        row->cells.count = (size_t)(cell - row->cells.at);
    }
    splitter->at = start;
    return row->cells.count > had;
}

static void count_filled(struct row *row)
{
    for (row->filled = row->cells.count;
         row->filled && !row->cells.at[row->filled - 1].text.length;)
        row->filled--;
}

static enum split split_typed(struct row *row, struct text text)
{
    const char *end = text.at + text.length;
    const char *at = text.at;

    for (const char *stop; at < end && *at != '\n'; at = stop + 1) {
        if (!(stop = memchr(at, SEPARATOR_TYPED, (size_t)(end - at))))
            return SPLIT_INCOMPLETE;
        struct cell cell = {.text = {at, 0}};
        if (stop > at)
            cell = (struct cell){trim_spaces((struct text){at + 1, (size_t)(stop - at - 1)}),
                                 .type = (uint8_t)*at};
        array_push(&row->cells, cell);
    }
    if (at == end)
        return SPLIT_INCOMPLETE;
    if (!row->cells.count)
        array_push(&row->cells, (struct cell){.text = {at, 0}});
    count_filled(row);
    row->raw = (struct text){text.at, (size_t)(at + 1 - text.at)};
    row->lines = 1;
    return SPLIT_ROW;
}

enum split row_split(struct row *row, struct dialect dialect, struct text text, bool last)
{
    struct splitter splitter = {text.at, text.at + text.length, last,
                                (char)(dialect.separator ? dialect.separator : '\n'), 1};

    row->cells.count = row->filled = 0;
    if (!text.length)
        return last ? SPLIT_END : SPLIT_INCOMPLETE;
    if (dialect_is_typed(dialect))
        return split_typed(row, text);
    if (text_starts_with(text, BYTE_ORDER_MARK)) /* of a file that was joined on */
        splitter.at += strlen(BYTE_ORDER_MARK);
    bool simple = splitter.separator != SEPARATOR_BLANKS && splitter.separator != SEPARATOR_NONE;
    for (;; splitter.at++) {
        /* It gets a second chance after the row's name. */
        simple = simple && (split_simple(&splitter, row) || !row->cells.count);
        struct cell *cell = array_extend(&row->cells, 1);
        enum split split;

        splitter.at = skip_blanks(&splitter, splitter.at);
        if (dialect.quotes && splitter.at < splitter.end && *splitter.at == '"')
            split = split_quoted(&splitter, cell);
        else
            split = split_plain(&splitter, cell);
        if (split != SPLIT_ROW) {
            row->cells.count = 0;
            return split;
        }
        if (row->cells.count > MAX_COLUMNS)
            return SPLIT_TOO_WIDE;
        if (splitter.at == splitter.end || is_break(*splitter.at))
            break;
    }
    count_filled(row);
    if (splitter.end - splitter.at < 2 && !last)
        return SPLIT_INCOMPLETE;
    if (splitter.end - splitter.at >= 2 && memcmp(splitter.at, "\r\n", 2) == 0)
        splitter.at++;
    if (dialect.separator == SEPARATOR_BLANKS && row->cells.count > 1 &&
        row->filled < row->cells.count && !row->cells.at[row->cells.count - 1].quoted)
        row->cells.count--;
    row->raw = (struct text){text.at, MIN((size_t)(splitter.at - text.at) + 1, text.length)};
    row->lines = splitter.lines;
    return SPLIT_ROW;
}

bool row_has_number(const struct row *row)
{
    for (size_t c = 0; c < row->filled; c++)
        if (cell_is_number(row->cells.at[c]))
            return true;
    return false;
}

static bool fail_split(const struct scanner *scanner, enum split split)
{
    if (split == SPLIT_OPEN_QUOTE)
        error_set(ERROR_DATA,
                  "a quote opens here and does not close; write a quote in a cell twice");
    else if (split == SPLIT_TOO_WIDE)
        error_set(ERROR_DATA, "the line has more than the limit of %zu cells", MAX_COLUMNS);
    else
        error_set(ERROR_DATA,
                  "the line, or a quote that opens in it, runs past the limit of %zu MiB",
                  MAX_LINE / MIB);
    return fail_in_row(scanner);
}

bool scanner_open(struct scanner *scanner, const char *path, const char *encoding)
{
    scanner->file = source_name(path);
    scanner->source = source_open(path);
    return (scanner->source && source_decode(&scanner->source, encoding) &&
            source_check_text(scanner->source)) ||
           fail_at("%s", scanner->file);
}

void scanner_skip_empty_lines(struct scanner *scanner)
{
    struct text window = source_window(scanner->source);
    size_t length = 0;
    size_t lines = 0;

    /* It stops short of the window's end, which may split a CRLF. */
    for (; length + 2 < window.length && is_break(window.at[length]); lines++)
        length += window.at[length] == '\r' && window.at[length + 1] == '\n' ? 2 : 1;
    source_consume(scanner->source, length);
    scanner->lines_read += lines;
}

bool scanner_next(struct scanner *scanner)
{
    struct source *source = scanner->source;

    scanner->line = scanner->lines_read + 1;
    for (;;) {
        struct text window = source_window(source);
        enum split split = row_split(&scanner->row, scanner->dialect, window, source->ended);
        if (split == SPLIT_ROW) {
            source_consume(source, scanner->row.raw.length);
            scanner->lines_read += scanner->row.lines;
        }
        if (split == SPLIT_ROW || split == SPLIT_END)
            return true;
        if (split != SPLIT_INCOMPLETE || window.length > MAX_LINE)
            return fail_split(scanner, split);
        if (!source_peek(source, MIN(2 * window.length, MAX_LINE) + 1))
            return fail_at("%s", scanner->file);
    }
}

bool scanner_next_line(struct scanner *scanner)
{
    struct dialect dialect = scanner->dialect;

    if (!dialect_is_typed(dialect))
        scanner->dialect = (struct dialect){0};
    bool ok = scanner_next(scanner);
    scanner->dialect = dialect;
    return ok;
}

bool scanner_next_filled(struct scanner *scanner)
{
    do {
        scanner_skip_empty_lines(scanner);
        if (!scanner_next(scanner))
            return false;
    } while (!scanner_ended(scanner) && !scanner->row.filled);
    return true;
}

bool scanner_check_encoding(const struct scanner *scanner)
{
    return scanner_ended(scanner) || dialect_check_encoding(scanner->dialect, scanner->row.raw) ||
           fail_in_row(scanner);
}

bool scanner_take_separator_line(struct scanner *scanner)
{
    struct text start = source_window(scanner->source);

    if (!text_starts_with(start, "sep=") || start.length < 6 || is_break(start.at[4]) ||
        !is_break(start.at[5]))
        return true;
    if (!scanner->dialect.separator && text_is_ascii((struct text){start.at + 4, 1}) &&
        start.at[4] != '"')
        scanner->dialect.separator = start.at[4];
    return scanner_next_line(scanner);
}

void scanner_close(struct scanner *scanner)
{
    source_close(scanner->source);
    array_free(&scanner->row.cells);
    *scanner = (struct scanner){0};
}

bool reread_keep(struct reread *file, const char *path, struct scanner *scanner)
{
    struct source *source = scanner->source;

    *file = (struct reread){path, !source->repeatable, .offset = source->position,
                            .lines = scanner->lines_read, .dialect = scanner->dialect};
    if (source->repeatable && source->below && scanner->alone) {
        file->spooled = true;
        /* The temporary folder may itself be in memory. */
        file->spool.limit = MIN((size_t)memory_limit() / 8, 1024 * MIB);
    }
    return !file->spooled || source_copy_to(source, &file->spool);
}

bool reread_open(const struct reread *file, struct scanner *scanner, const char *encoding)
{
    *scanner = (struct scanner){
        .file = source_name(file->path), .dialect = file->dialect, .lines_read = file->lines};
    if (file->spooled && !file->spool.dropped) {
        scanner->source = source_of_spool(&file->spool);
        return true;
    }
    if (!scanner_open(scanner, file->path, encoding))
        return false;
    for (struct source *source = scanner->source; source->position < file->offset;) {
        if (!source_peek(source, 1) || !(source_window(source).length || reread_fail_changed()))
            return fail_at("%s", scanner->file);
        source_consume(source, MIN(source_window(source).length, file->offset - source->position));
    }
    return true;
}
