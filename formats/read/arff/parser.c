#include "formats/read/arff/parser.h"

#include <strings.h>

#include "formats/infer/heading_words.h"

/* What is left of a line. */
struct cursor {
    const char *at;
    const char *end;
    byte_array *unquoted; /* has room for the whole line, so what is put there stays put */
};

static bool is_one_of(char c, const char *characters)
{
    while (*characters && *characters != c)
        characters++;
    return *characters;
}

/* The next character that is not a blank; 0 at the end of the line or at a comment. */
static char peek(struct cursor *cursor)
{
    while (cursor->at < cursor->end && (*cursor->at == ' ' || *cursor->at == '\t'))
        cursor->at++;
    return (char)(cursor->at == cursor->end || *cursor->at == '%' ? 0 : *cursor->at);
}

static bool take(struct cursor *cursor, char wanted)
{
    bool found = peek(cursor) == wanted;

    cursor->at += found;
    return found;
}

/* Most of a value's characters are such, and none of them ends a word. */
static bool is_ordinary(char c)
{
    return (c >= '-' && c <= '9') || is_ascii_letter(c);
}

/* A % that touches a word is part of it, as in 5%. */
static struct text take_word(struct cursor *cursor, const char *stops)
{
    bool ended = !peek(cursor);
    const char *start = cursor->at;
    const char *at = start;

    while (
        !ended && at < cursor->end &&
        (is_ordinary(*at) || !(is_one_of(*at, stops) || (*at == '%' && is_one_of(at[-1], " \t")))))
        at++;
    cursor->at = at;
    return text_trim((struct text){start, (size_t)(cursor->at - start)});
}

static bool take_octal_digit(struct cursor *cursor, uint32_t *code)
{
    bool found = cursor->at < cursor->end && is_one_of(*cursor->at, "01234567") && *code < 040;

    if (found)
        *code = 8 * *code + (uint32_t)(*cursor->at++ - '0');
    return found;
}

/* What follows a backslash, as Java's StreamTokenizer reads it. Weka also writes one \u escape. */
static void take_escape(struct cursor *cursor)
{
    static const char letters[] = "abfnrtv";
    uint32_t code = 0;
    int digits = 0;

    while (digits < 3 && take_octal_digit(cursor, &code))
        digits++;
    if (digits) {
        bytes_put_utf8(cursor->unquoted, code);
    } else if (text_starts_with((struct text){cursor->at, (size_t)(cursor->end - cursor->at)},
                                "u001E")) {
        bytes_put_char(cursor->unquoted, '\x1e');
        cursor->at += strlen("u001E");
    } else if (is_one_of(*cursor->at, letters)) {
        bytes_put_char(cursor->unquoted,
                       "\a\b\f\n\r\t\v"[strchr(letters, *cursor->at++) - letters]);
    } else {
        bytes_put_char(cursor->unquoted, *cursor->at++);
    }
}

static bool take_token(struct cursor *cursor, const char *stops, struct cell *token)
{
    char quote = peek(cursor);
    byte_array *room = cursor->unquoted;
    size_t start = room->count;

    if (quote != '\'' && quote != '"') {
        *token = (struct cell){.text = take_word(cursor, stops)};
        return true;
    }
    for (cursor->at++; cursor->at < cursor->end && *cursor->at != quote;) {
        char c = *cursor->at++;
        if (c == '\\' && cursor->at < cursor->end)
            take_escape(cursor);
        else
            room->at[room->count++] = c;
    }
    *token = (struct cell){.text = {room->at + start, room->count - start}, .quoted = true};
    return take(cursor, quote) ||
           fail("a quote opens here and does not close; write \\%c for one in a value", quote);
}

/* Values are parted by commas, and then may hold blanks; or else by blanks. */
static bool has_commas(const struct cursor *cursor)
{
    return memchr(cursor->at, ',', (size_t)(cursor->end - cursor->at));
}

/* Moves to the next line that says something. At the end of the file the cursor is empty. */
static bool next_line(struct arff *arff, struct cursor *cursor)
{
    struct scanner *scanner = &arff->scanner;
    struct text line;

    do {
        if (!scanner_next(scanner))
            return false;
        line = scanner_first_cell(scanner);
    } while (!scanner_ended(scanner) && (!line.length || *line.at == '%'));
    if (!text_is_ascii(line)) {
        if (!scanner_check_encoding(scanner))
            return false;
        line = text_normalize(line, &arff->composed);
    }
    arff->unquoted.count = 0;
    (void)array_reserve(&arff->unquoted, line.length);
    *cursor = (struct cursor){line.at, line.at + line.length, &arff->unquoted};
    return true;
}

static bool read_nominal_values(struct cursor *cursor, struct field *field)
{
    const char *stops = has_commas(cursor) ? ",}" : " \t}";
    struct cell token;

    while (!take(cursor, '}')) {
        if (!peek(cursor))
            return fail("the values of '%s' have no closing brace", field->name);
        if (!take_token(cursor, stops, &token))
            return false;
        if (token.text.length || token.quoted)
            dictionary_add(&field->values, token.text);
        take(cursor, ',');
    }
    return true;
}

static bool read_type(struct cursor *cursor, struct field *field)
{
    static const struct {
        const char *name;
        enum type type;
    } types[] = {{"numeric", TYPE_FLOAT},
                 {"real", TYPE_FLOAT},
                 {"integer", TYPE_FLOAT},
                 {"string", TYPE_STRING}};

    if (take(cursor, '{'))
        return read_nominal_values(cursor, field);
    struct text word = take_word(cursor, " \t[");
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (text_is_any_case(word, types[i].name)) {
            field->type = types[i].type;
            return true;
        }
    }
    if (text_is_any_case(word, "date")) {
        struct cell format;
        if (!take_token(cursor, "", &format))
            return false;
        arff_apply_date_format(field, format.text);
        return true;
    }
    if (text_is_any_case(word, "relational"))
        return fail("'%s' is a relational attribute, which no column can hold; flatten it first",
                    field->name);
    return fail("'%s' has the type '%.*s'; expected numeric, real, integer, string, date or "
                "{VALUE,...}, and quotes around a name with blanks",
                field->name, TEXT_ARGS(word));
}

static bool read_attribute(struct cursor *cursor, struct schema *attributes)
{
    struct cell token;

    if (attributes->count == MAX_COLUMNS)
        return fail("there are more than the limit of %zu attributes", MAX_COLUMNS);
    if (!take_token(cursor, " \t{", &token))
        return false;
    char *name = text_copy(token.text);
    struct field *field = schema_add(attributes, name, TYPE_NOMINAL, ROLE_DATA);
    free(name);
    return read_type(cursor, field);
}

static bool read_header(struct arff *arff, struct schema *attributes)
{
    const struct scanner *scanner = &arff->scanner;
    struct cursor cursor;

    while (next_line(arff, &cursor)) {
        struct text keyword = take_word(&cursor, " \t'\"");
        if (scanner_ended(scanner))
            return fail("%s: it has no @data line, as ARFF must; is it cut short?", scanner->file);
        if (text_is_any_case(keyword, "@data"))
            return attributes->count ||
                   fail("%s:%zu: no @attribute comes before @data", scanner->file, scanner->line);
        if (text_is_any_case(keyword, "@relation"))
            continue;
        if (!text_is_any_case(keyword, "@attribute"))
            return fail("%s:%zu: expected ARFF's @relation, @attribute or @data, not '%.*s'",
                        scanner->file, scanner->line, TEXT_ARGS(keyword));
        if (!read_attribute(&cursor, attributes))
            return fail_in_row(scanner);
    }
    return false;
}

static bool check_same_values(const struct field *field, const struct field *other)
{
    bool same = field->values.count == other->values.count;

    for (size_t code = 0; same && code < field->values.count; code++)
        same = dictionary_find(&other->values, dictionary_text(&field->values, code)) == code;
    return same || fail("it declares other values for '%s'", field->name);
}

static bool check_same_attributes(const struct arff *arff, const struct schema *other)
{
    bool same = schema_agrees(&arff->attributes, other);

    for (size_t a = 0; same && a < other->count; a++)
        same = check_same_values(arff->attributes.at[a], other->at[a]);
    return same ||
           fail_at("%s: its attributes are not those of the first file", arff->scanner.file);
}

static bool open_file(struct arff *arff, struct schema *attributes)
{
    input_scan(&arff->input, &arff->scanner);
    return read_header(arff, attributes);
}

static bool open_next(struct arff *arff)
{
    struct schema attributes = {0};

    scanner_close(&arff->scanner);
    bool ok = arff->input.next(&arff->input) && open_file(arff, &attributes) &&
              check_same_attributes(arff, &attributes);
    schema_free(&attributes);
    return ok;
}

static bool read_value(struct arff *arff, struct cursor *cursor, const char *stops,
                       size_t attribute)
{
    struct cell token;

    if (!take_token(cursor, stops, &token))
        return false;
    bool missing = text_is_among(token.text, &arff->input.options.cells.missing) ||
                   (!token.quoted && (!token.text.length || text_is(token.text, "?")));
    array_push(&arff->values, (struct arff_value){attribute, token.text, missing});
    return true;
}

static bool check_row_end(struct cursor *cursor)
{
    while (take(cursor, ','))
        continue;
    if (peek(cursor) == '{')
        return fail("the row ends in a weight, which no tool would heed; remove it");
    return !peek(cursor) || fail("the row goes on past its last attribute; is a quote missing?");
}

static bool read_values(struct arff *arff, struct cursor cursor, bool keep_empty)
{
    const char *stops = has_commas(&cursor) ? "," : " \t";
    bool parted = false; /* a comma promises a value, if only an empty one */

    arff->values.count = arff->unquoted.count = 0;
    for (size_t a; (a = arff->values.count) < arff->attributes.count; parted = take(&cursor, ',')) {
        if (!parted && !peek(&cursor))
            return fail("%zu value%s, where %zu attributes are declared", a, PLURAL(a),
                        arff->attributes.count);
        if (!read_value(arff, &cursor, stops, a))
            return false;
        if (!arff->values.at[a].text.length && arff->values.at[a].missing && !keep_empty)
            arff->values.count--;
    }
    return check_row_end(&cursor);
}

/* Weka takes a run of commas for one. Where that leaves too few values, some are missing. */
static bool read_dense_row(struct arff *arff, struct cursor *cursor)
{
    return read_values(arff, *cursor, false) || read_values(arff, *cursor, true);
}

static bool read_sparse_row(struct arff *arff, struct cursor *cursor)
{
    for (size_t least = 0; !take(cursor, '}');) {
        if (!peek(cursor))
            return fail("the sparse row has no closing brace");
        struct text word = take_word(cursor, " \t,}");
        struct number index = number_parse(word);
        if (index.spelling != SPELLING_INTEGER || (size_t)index.integer >= arff->attributes.count)
            return fail("'%.*s' is no attribute's index; they run from 0 to %zu", TEXT_ARGS(word),
                        arff->attributes.count - 1);
        if ((size_t)index.integer < least)
            return fail("index %.*s is out of order; a sparse row's must ascend", TEXT_ARGS(word));
        if (is_one_of(peek(cursor), ",}"))
            return fail("index %.*s has no value", TEXT_ARGS(word));
        if (!read_value(arff, cursor, ",}", (size_t)index.integer))
            return false;
        least = (size_t)index.integer + 1;
        take(cursor, ',');
    }
    return check_row_end(cursor);
}

bool arff_next(struct arff *arff)
{
    struct cursor cursor;

    for (;;) {
        if (!next_line(arff, &cursor))
            return false;
        arff->ended = scanner_ended(&arff->scanner);
        if (!arff->ended || arff->input.current + 1 == arff->input.count)
            break;
        if (!open_next(arff))
            return false;
    }
    arff->values.count = 0;
    arff->sparse = take(&cursor, '{');
    return arff->ended || (arff->sparse ? read_sparse_row : read_dense_row)(arff, &cursor) ||
           fail_in_row(&arff->scanner);
}

static struct text skip_comments(struct text text)
{
    bool in_comment = false;

    for (; text.length; text.at++, text.length--) {
        in_comment = *text.at == '%' || (in_comment && !is_one_of(*text.at, "\r\n"));
        if (!in_comment && !is_one_of(*text.at, " \t\r\n"))
            break;
    }
    return text;
}

bool arff_probe(struct input *input, bool *found)
{
    static const char keyword[] = "@relation";
    struct source *source = input->source;
    struct text rest = skip_comments(source_window(source));

    while (rest.length < sizeof keyword && !source->ended &&
           source_window(source).length < MAX_LINE) {
        if (!source_peek(source, 2 * source_window(source).length + 1))
            return false;
        rest = skip_comments(source_window(source));
    }
    *found = rest.length >= sizeof keyword && strncasecmp(rest.at, keyword, strlen(keyword)) == 0 &&
             is_one_of(rest.at[strlen(keyword)], " \t'\"\r\n");
    return true;
}

bool arff_open(struct arff *arff, const struct input *input)
{
    *arff = (struct arff){.input = *input};
    return open_file(arff, &arff->attributes) && arff_next(arff);
}

void arff_close(struct arff *arff)
{
    scanner_close(&arff->scanner);
    schema_free(&arff->attributes);
    array_free(&arff->values);
    array_free(&arff->composed);
    array_free(&arff->unquoted);
}

bool arff_has_ids(const struct arff *arff)
{
    const struct field *first = arff->attributes.at[0];

    return first->type != TYPE_NOMINAL && sounds_like_ids(text_of(first->name));
}

struct arff_value arff_absent(const struct arff *arff, size_t attribute)
{
    const struct field *field = arff->attributes.at[attribute];

    if (field->values.count)
        return (struct arff_value){attribute, dictionary_text(&field->values, 0), false};
    return (struct arff_value){attribute, text_of("0"),
                               !type_is_number(field->type) || field->unit};
}

bool arff_number(const struct arff *arff, struct arff_value value, struct number *number)
{
    *number = number_parse(text_trim(value.text));
    if (number->spelling ? number_marks_missing(number->real, &arff->input.options.cells)
                         : text_is_any_case(value.text, "NaN"))
        *number = (struct number){.spelling = SPELLING_REAL, .real = NAN};
    return number_is_plain(*number) ||
           fail("'%.*s' in attribute '%s' is not a number; write ? for a missing value",
                TEXT_ARGS(value.text), arff->attributes.at[value.attribute]->name);
}

bool arff_code(const struct arff *arff, struct arff_value value, size_t *code)
{
    const struct field *field = arff->attributes.at[value.attribute];

    *code = dictionary_find(&field->values, value.text);
    return *code != DICTIONARY_ABSENT ||
           fail("'%.*s' is not among the values that attribute '%s' declares",
                TEXT_ARGS(value.text), field->name);
}
