#include "formats/read/c45/c45.h"

static const bool needs_care[256] = {
    [','] = true, [':'] = true,  ['|'] = true,  ['.'] = true,  ['\\'] = true,
    [' '] = true, ['\t'] = true, ['\r'] = true, ['\n'] = true,
};

static bool fill_with_feeds(struct source *source, char *buffer, size_t size, size_t *got)
{
    if (!source_read(source->below, buffer, size, got))
        return false;
    for (size_t i = 0; i < *got; i++)
        buffer[i] = (char)(buffer[i] == '\r' ? '\n' : buffer[i]);
    return true;
}

bool c45_prepare(struct source **source)
{
    if (!source_peek(*source, MIB))
        return false;
    struct text rest = source_window(*source);
    struct text line = text_split(&rest, '\n');
    while (line.length && line.at[line.length - 1] == '\r')
        line.length--;
    if (!line.length || !memchr(line.at, '\r', line.length))
        return true;
    *source = source_create(sizeof **source, *source);
    (*source)->fill = fill_with_feeds;
    return source_peek(*source, 1);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static bool is_escape(const char *at)
{
    return *at == '\\' && at[1] != '\n';
}

static const char *skip_blanks_and_comment(const char *at)
{
    while (is_blank(*at))
        at++;
    if (*at == '|')
        while (*at != '\n')
            at++;
    return at;
}

void c45_end_text(byte_array *text)
{
    if (!text->count || text->at[text->count - 1] != '\n')
        bytes_put_char(text, '\n');
    memset(array_reserve(text, sizeof(uint64_t)), 0, sizeof(uint64_t));
}

/* Lines of comment may hold any bytes. */
bool c45_start(struct c45_scanner *scanner)
{
    byte_array room = {0};
    bool ok = true;

    for (struct text rest = text_is_ascii(scanner->text) ? (struct text){0} : scanner->text;
         ok && rest.length;) {
        struct text line = text_split(&rest, '\n');
        scanner->token = line.at;
        ok = encoding_check(line.length && *text_trim(line).at == '|' ? text_of("") : line) ||
             c45_fail_here(scanner);
        bytes_put_text(&scanner->composed, text_normalize(line, &room));
        bytes_put_char(&scanner->composed, '\n');
    }
    array_free(&room);
    if (scanner->composed.count) {
        c45_end_text(&scanner->composed);
        scanner->text = (struct text){scanner->composed.at, scanner->composed.count};
    }
    scanner->token = scanner->at = scanner->text.at;
    return ok;
}

bool c45_more(struct c45_scanner *scanner)
{
    for (; scanner->at < scanner->text.at + scanner->text.length; scanner->at++) {
        scanner->at = skip_blanks_and_comment(scanner->at);
        if (*scanner->at != '\n')
            return true;
    }
    return false;
}

static bool ends_token(const char *at)
{
    if (*at == '.')
        return is_blank(at[1]) || at[1] == '\n' || at[1] == '|';
    return *at == ',' || *at == ':' || *at == '|' || *at == '\n';
}

/* Undoes escapes, and makes one space of each inner run of blanks. Gives the token's end. */
static const char *spell_token(const char *at, byte_array *out)
{
    out->count = 0;
    (void)array_reserve(out, 0);
    for (bool spaced = false; !ends_token(at); at++) {
        bool blank = is_blank(*at);
        if (spaced && !blank)
            bytes_put_char(out, ' ');
        at += is_escape(at);
        if (!blank)
            bytes_put_char(out, *at);
        spaced = blank;
    }
    return at;
}

static char pass_delimiter(struct c45_scanner *scanner, const char *at)
{
    const char *next = skip_blanks_and_comment(at + (*at == '.'));

    if (*at != '.' || *next == '\n')
        at = next;
    scanner->at = at + 1;
    return *at;
}

char c45_token(struct c45_scanner *scanner, struct text *token)
{
    *token = text_of("");
    if (!c45_more(scanner))
        return '\n';
    const char *at = scanner->token = scanner->at;
    while (!needs_care[(unsigned char)*at])
        at++;
    *token = (struct text){scanner->token, (size_t)(at - scanner->token)};
    if (!ends_token(at)) {
        at = spell_token(scanner->token, &scanner->spelt);
        *token = (struct text){scanner->spelt.at, scanner->spelt.count};
    }
    return pass_delimiter(scanner, at);
}

bool c45_fail_here(const struct c45_scanner *scanner)
{
    size_t line = scanner->lines_before + 1;

    for (const char *at = scanner->text.at; at < scanner->token; at++)
        line += *at == '\n';
    return fail_at("%s:%zu", scanner->file, line);
}

void c45_scanner_free(struct c45_scanner *scanner)
{
    array_free(&scanner->composed);
    array_free(&scanner->spelt);
}

static bool plain_line_ends_row(const char *start, const char *end)
{
    while (end > start && is_blank(end[-1]))
        end--;
    return end > start && end[-1] != ',';
}

static bool line_ends_row(const char *at, const char *end)
{
    bool ends = false;

    for (; at < end && *at != '|'; at += 1 + is_escape(at))
        if (!is_blank(*at))
            ends = *at != ',';
    return ends;
}

struct c45_span c45_span_rows(struct text text)
{
    bool plain = !memchr(text.at, '|', text.length) && !memchr(text.at, '\\', text.length);
    const char *last = text.at + text.length;
    struct c45_span span = {0};
    size_t lines = 0;

    for (const char *at = text.at, *end; (end = memchr(at, '\n', (size_t)(last - at)));
         at = end + 1) {
        lines++;
        if (plain ? plain_line_ends_row(at, end) : line_ends_row(at, end))
            span = (struct c45_span){(size_t)(end + 1 - text.at), lines, span.rows + 1};
    }
    return span;
}
