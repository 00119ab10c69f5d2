#include "formats/read/jsonl/json.h"

#include <float.h>

#include "formats/infer/array_stats.h"
#include "formats/read/jsonl/escapes.h"
#include "lib/base/byte_search.h"

enum { MAX_DEPTH = 256 };

/* Keeps a branch, so that the CPU may move the cursor on before the byte under it is loaded. */
#define USUALLY(condition) __builtin_expect_with_probability(!!(condition), true, 0.999)

struct cursor {
    const char *at;
    const char *end;
    size_t members_before; /* on the line before */
};

static struct cursor cursor_over(struct text text)
{
    return (struct cursor){text.at, text.at + text.length, 0};
}

ALWAYS_INLINE struct text rest_of(const struct cursor *cursor)
{
    return (struct text){cursor->at, (size_t)(cursor->end - cursor->at)};
}

/* The next character that is no blank, or NUL at the end. */
ALWAYS_INLINE char peek(struct cursor *cursor)
{
    if (USUALLY(cursor->at < cursor->end && ' ' < *cursor->at))
        return *cursor->at;
    for (; cursor->at < cursor->end; cursor->at++)
        if (*cursor->at != ' ' && *cursor->at != '\t' && *cursor->at != '\n' && *cursor->at != '\r')
            return *cursor->at;
    return '\0';
}

ALWAYS_INLINE bool take(struct cursor *cursor, char wanted)
{
    if (!USUALLY(peek(cursor) == wanted))
        return false;
    cursor->at++;
    return true;
}

ALWAYS_INLINE bool take_word(struct cursor *cursor, const char *word)
{
    if (rest_of(cursor).length < strlen(word) || memcmp(cursor->at, word, strlen(word)) != 0)
        return false;
    cursor->at += strlen(word);
    return true;
}

static void set_error_expecting(struct text rest, const char *what)
{
    if (!rest.length)
        error_set(ERROR_DATA,
                  "the line ends where JSON needs %s; if the file is not cut short, put each "
                  "object on one line, as jq -c does",
                  what);
    else
        error_set(ERROR_DATA, "JSON needs %s, and here is '%.*s'", what, (int)MIN(rest.length, 24),
                  rest.at);
}

#define fail_expecting(cursor, what) (set_error_expecting(rest_of(cursor), what), false)

ALWAYS_INLINE bool scan_string(struct cursor *cursor, struct json_value *value)
{
    const char *start = cursor->at;
    const char *at = start;
    bool escaped = false;

    for (; (at = find_either(at, cursor->end, '"', '\\')) < cursor->end && *at != '"'; at += 2) {
        cursor->at = at;
        escaped = true;
        if (!json_is_escape(at, cursor->end))
            return fail_expecting(cursor, "an escape such as \\\\ or \\u00e9");
    }
    *value = (struct json_value){{start, (size_t)(at - start)}, JSON_STRING, escaped, 0};
    cursor->at = at;
    if (!USUALLY(at < cursor->end))
        return fail_expecting(cursor, "a closing quote");
    cursor->at++;
    return true;
}

ALWAYS_INLINE bool take_digits(struct cursor *cursor)
{
    const char *start = cursor->at;

    cursor->at = find_non_digit(start, cursor->end);
    return cursor->at > start;
}

ALWAYS_INLINE bool take_number(struct cursor *cursor)
{
    cursor->at += cursor->at < cursor->end && *cursor->at == '-';
    const char *start = cursor->at;
    if (!take_digits(cursor))
        return take_word(cursor, "Infinity");
    if ((*start == '0' && cursor->at > start + 1) ||
        (take_word(cursor, ".") && !take_digits(cursor)))
        return false;
    if (!take_word(cursor, "e") && !take_word(cursor, "E"))
        return true;
    if (!take_word(cursor, "+"))
        take_word(cursor, "-");
    return take_digits(cursor);
}

ALWAYS_INLINE bool scan_scalar(struct cursor *cursor, struct json_value *value)
{
    char first = peek(cursor);
    struct cursor start = *cursor;
    enum json_kind kind = JSON_NUMBER;

    if (first == '"') {
        cursor->at++;
        return scan_string(cursor, value);
    }
    if (first > '9' && (take_word(cursor, "null") || take_word(cursor, "NaN")))
        kind = JSON_NULL;
    else if (first > '9' && (take_word(cursor, "true") || take_word(cursor, "false")))
        kind = JSON_BOOLEAN;
    else if (!take_number(cursor))
        return fail_expecting(&start, "a value");
    *value = (struct json_value){{start.at, (size_t)(cursor->at - start.at)}, .kind = kind};
    return true;
}

ALWAYS_INLINE bool scan_key(struct cursor *cursor, struct json_value *key)
{
    if (!take(cursor, '"'))
        return fail_expecting(cursor, "a key in double quotes");
    return scan_string(cursor, key) && (take(cursor, ':') || fail_expecting(cursor, "a colon"));
}

static bool is_opener(char c)
{
    return c == '[' || c == '{';
}

static bool check_depth(size_t depth)
{
    return depth < MAX_DEPTH || fail("a value is nested deeper than the limit of %d", MAX_DEPTH);
}

/* What a value becomes by holding an item of this kind. */
static enum json_kind widen(enum json_kind whole, enum json_kind item)
{
    return MAX(whole, item == JSON_STRING   ? JSON_WORDS
                      : item == JSON_NUMBER ? JSON_LIST
                                            : JSON_NESTED);
}

ALWAYS_INLINE bool fits_vector(enum json_kind kind, const char *at, const char *end)
{
    if (kind != JSON_NUMBER)
        return kind == JSON_NULL;
    if (end - at <= DBL_DIG || find_non_digit(at + 1, end) < end)
        return true;
    struct number number = number_parse((struct text){at, (size_t)(end - at)});
    return number.spelling == SPELLING_INTEGER && integer_is_exact(number.integer);
}

/* Each round takes an opening bracket or a scalar, and the closing brackets after it. */
static bool scan_nested(struct cursor *cursor, struct json_value *value)
{
    const char *start = cursor->at;
    char closers[MAX_DEPTH];
    size_t depth = 0;
    struct json_value item = {0};
    bool vector = *start == '[';

    *value = (struct json_value){.kind = *start == '[' ? JSON_WORDS : JSON_NESTED};
    do {
        if (depth && closers[depth - 1] == '}' && !scan_key(cursor, &item))
            return false;
        if (is_opener(peek(cursor))) {
            if (!check_depth(depth))
                return false;
            value->kind = depth ? JSON_NESTED : value->kind;
            vector &= !depth;
            closers[depth++] = *cursor->at++ == '[' ? ']' : '}';
            if (peek(cursor) != closers[depth - 1])
                continue;
        } else if (scan_scalar(cursor, &item)) {
            value->kind = widen(value->kind, item.kind);
            vector = vector && fits_vector(item.kind, item.text.at, cursor->at);
            value->numbers++;
        } else {
            return false;
        }
        while (depth && take(cursor, closers[depth - 1]))
            depth--;
        if (depth && !take(cursor, ','))
            return fail_expecting(cursor, "a comma or a closing bracket");
    } while (depth);
    value->numbers = vector ? value->numbers : 0;
    value->text = (struct text){start, (size_t)(cursor->at - start)};
    return true;
}

static bool scan_members(struct cursor *shared, json_members *members, size_t depth);

/* The value of the last member, which is an array or an object. */
static bool scan_inner(struct cursor *cursor, json_members *members, size_t depth)
{
    size_t count = members->count;
    const char *start = cursor->at;

    if (*start == '[')
        return scan_nested(cursor, &members->at[count - 1].value);
    cursor->at++;
    if (!check_depth(depth) || !scan_members(cursor, members, depth + 1))
        return false;
    struct json_member *object = &members->at[count - 1];
    object->value = (struct json_value){{start, (size_t)(cursor->at - start)}, .kind = JSON_OBJECT};
    object->inner = (uint32_t)(members->count - count);
    return true;
}

/* Takes a key of the line before and its colon, if they come next. */
ALWAYS_INLINE bool take_same_key(struct cursor *cursor, const char *key, size_t length)
{
    if (peek(cursor) != '"' || rest_of(cursor).length < length + strlen("\"\":"))
        return false;
    const char *at = cursor->at + 1;
    if (USUALLY(length <= sizeof(byte_vector) && rest_of(cursor).length > sizeof(byte_vector))
            ? byte_vector_first(byte_vector_load(at) != byte_vector_load(key)) < length
            : memcmp(at, key, length) != 0)
        return false;
    if (!USUALLY(memcmp(at + length, "\":", 2) == 0))
        return false;
    cursor->at = at + length + 2;
    return true;
}

/* It works on a copy of the cursor, which can stay in registers. */
static bool scan_members(struct cursor *shared, json_members *members, size_t depth)
{
    struct cursor cursor = *shared;
    uint32_t parent = (uint32_t)members->count;
    size_t comparable = !parent || members->at[parent - 1].repeated ? cursor.members_before : 0;

    for (bool more = peek(&cursor) != '}'; more; more = take(&cursor, ',')) {
        struct json_member *member = members->at + members->count;
        if (USUALLY(members->count < comparable && member->parent == parent &&
                    take_same_key(&cursor, member->key.text.at, member->key.text.length))) {
            members->count++;
            member->repeated = true;
            member->inner = 0;
        } else {
            if (members->count == MAX_COLUMNS)
                return fail("the object has more than the limit of %zu keys", MAX_COLUMNS);
            *(member = array_extend(members, 1)) = (struct json_member){.parent = parent};
            if (!scan_key(&cursor, &member->key))
                return false;
        }
        if (is_opener(peek(&cursor))) {
            shared->at = cursor.at;
            if (!scan_inner(shared, members, depth))
                return false;
            cursor.at = shared->at;
        } else if (!scan_scalar(&cursor, &member->value)) {
            return false;
        }
    }
    shared->at = cursor.at;
    return take(shared, '}') || fail_expecting(shared, "a comma or a closing brace");
}

static bool scan_items(struct cursor *cursor, json_members *members)
{
    static const char key[sizeof(byte_vector)] = "items";
    struct json_member member = {.key = {text_of(key), .kind = JSON_STRING}};
    struct cursor inside = {cursor->at + 1, cursor->end, 0};

    if (!peek(&inside) || is_opener(*inside.at))
        return fail(
            "this is one JSON array, and not an object a line; convert it with jq -c '.[]'");
    if (!scan_nested(cursor, &member.value))
        return false;
    array_push(members, member);
    return true;
}

bool json_split(struct text line, json_members *members)
{
    struct cursor cursor = cursor_over(line);
    bool object = take(&cursor, '{');

    cursor.members_before = members->count;
    members->count = 0;
    (void)array_reserve(members, 0);
    if (!object && peek(&cursor) != '[')
        return fail_expecting(&cursor, "an object on each line");
    if (!(object ? scan_members(&cursor, members, 0) : scan_items(&cursor, members)))
        return false;
    peek(&cursor);
    return cursor.at == cursor.end || fail_expecting(&cursor, "the line to end with its object");
}

bool json_take_item(struct text *rest, struct json_value *item)
{
    struct cursor cursor = cursor_over(*rest);
    bool found = (take(&cursor, '[') || take(&cursor, ',')) && peek(&cursor) != ']' &&
                 scan_scalar(&cursor, item);

    *rest = rest_of(&cursor);
    return found;
}

struct text json_own_text(struct json_value value, byte_array *room, size_t *halves)
{
    if (!value.escaped)
        return value.text;
    room->count = 0;
    json_unescape(value.text, room, halves);
    return (struct text){room->at, room->count};
}

static struct text first_line(struct text text)
{
    struct text line = text_split(&text, '\n');

    return text_split(&line, '\r');
}

static struct text skip_comments(struct text text)
{
    struct cursor cursor = cursor_over(text);

    while (peek(&cursor) && json_is_comment(rest_of(&cursor)))
        while (cursor.at < cursor.end && *cursor.at != '\n' && *cursor.at != '\r')
            cursor.at++;
    return rest_of(&cursor);
}

static bool is_one_value(struct text line)
{
    struct cursor cursor = cursor_over(line);
    struct json_value value;

    return scan_nested(&cursor, &value) && !peek(&cursor);
}

static bool starts_like_record(struct text line)
{
    struct cursor cursor = cursor_over(line);
    struct json_value value;

    if (take(&cursor, '{'))
        return take(&cursor, '"') || take(&cursor, '}');
    return take(&cursor, '[') && (take(&cursor, ']') || is_opener(peek(&cursor)) ||
                                  take(&cursor, '"') || scan_scalar(&cursor, &value));
}

/* The text may be cut anywhere, so a fault in its last line does not count. */
static bool is_spread(struct text text, bool last)
{
    struct cursor cursor = cursor_over(text);
    struct json_value value;

    take(&cursor, '[');
    if (!take(&cursor, '{') || !scan_key(&cursor, &value))
        return false;
    cursor = cursor_over(text);
    if (scan_nested(&cursor, &value))
        return value.text.length > first_line(text).length;
    return cursor.at == cursor.end ||
           (!last && first_line(rest_of(&cursor)).length == rest_of(&cursor).length);
}

enum json_shape json_shape_of(struct text text, bool last)
{
    struct text start = skip_comments(text);

    if (!start.length || !is_opener(*start.at))
        return JSON_UNLIKE;
    struct text line = first_line(start);
    struct text rest =
        skip_comments((struct text){line.at + line.length, start.length - line.length});
    if (!last && first_line(rest).length == rest.length)
        return JSON_UNDECIDED;
    if (is_one_value(line))
        return !rest.length                           ? JSON_ONE_LINE
               : starts_like_record(first_line(rest)) ? JSON_LINES
                                                      : JSON_UNLIKE;
    return is_spread(start, last) ? JSON_SPREAD : JSON_UNLIKE;
}
