/* STEM.names: the classes, and then an entry `NAME: TYPE` for each attribute. */
#include "formats/read/c45/c45.h"
#include "lib/base/codebook.h"

struct declarations {
    struct c45_scanner scanner;
    struct schema *schema;
    struct dictionary names;
    struct dictionary classes;
};

/* Reads on from the list's first token, which `end` ended. */
static bool read_list(struct c45_scanner *scanner, struct text value, char end,
                      struct dictionary *values)
{
    for (;; end = c45_token(scanner, &value)) {
        size_t count = values->count;
        if (end == ':')
            return fail("a colon follows '%.*s' in a list; end the list before it, or write \\:",
                        TEXT_ARGS(value));
        if (!value.length)
            return fail("a value is empty");
        if (dictionary_add(values, value) != count)
            return fail("'%.*s' is listed twice", TEXT_ARGS(value));
        if (end != ',')
            return true;
    }
}

static bool is_open_list(struct text type)
{
    return text_is(text_split(&type, ' '), "discrete") && small_number(type) != SIZE_MAX;
}

static bool read_type(struct c45_scanner *scanner, struct field *field)
{
    struct text type;
    char end = c45_token(scanner, &type);

    if (end == ',' || end == ':')
        return read_list(scanner, type, end, &field->values);
    field->type = text_is(type, "continuous") ? TYPE_FLOAT : TYPE_STRING;
    field->role = text_is(type, "ignore") ? ROLE_ANNOTATION : ROLE_DATA;
    return field->type == TYPE_FLOAT || field->role == ROLE_ANNOTATION || is_open_list(type) ||
           fail("'%.*s' is no type; write continuous, ignore, discrete N, or two or more values",
                TEXT_ARGS(type));
}

static bool read_attribute(struct declarations *found)
{
    struct text name;

    if (c45_token(&found->scanner, &name) != ':' || !name.length)
        return fail("expected an attribute's name and a colon, not '%.*s'", TEXT_ARGS(name));
    size_t code = dictionary_add(&found->names, name);
    if (code != found->schema->count)
        return fail("two attributes are called '%.*s'", TEXT_ARGS(name));
    if (code + 1 == MAX_COLUMNS)
        return fail("there are more than the limit of %zu columns", MAX_COLUMNS);
    const char *kept = dictionary_text(&found->names, code).at;
    return read_type(&found->scanner, schema_add(found->schema, kept, TYPE_NOMINAL, ROLE_DATA));
}

static void add_class_column(struct declarations *found)
{
    byte_array name = {0};

    bytes_printf(&name, "class");
    while (dictionary_find(&found->names, text_of(name.at)) != DICTIONARY_ABSENT)
        bytes_printf(&name, "_");
    struct field *field = schema_add(found->schema, name.at, TYPE_NOMINAL, ROLE_DATA);
    SWAP(struct dictionary, field->values, found->classes);
    array_free(&name);
}

static bool read_declarations(struct declarations *found)
{
    struct text class;

    char end = c45_token(&found->scanner, &class);
    if (!read_list(&found->scanner, class, end, &found->classes))
        return fail_at("expected the classes first");
    while (c45_more(&found->scanner))
        if (!read_attribute(found))
            return false;
    add_class_column(found);
    return found->names.count || fail("no attribute follows the classes");
}

static bool read_whole(const char *path, const char *encoding, byte_array *text)
{
    struct source *source = source_open(path);
    bool ok = source && source_decode(&source, encoding) && source_check_text(source) &&
              c45_prepare(&source);

    for (size_t got = 1; ok && got; text->count += got)
        ok = source_read(source, array_reserve(text, 64 * KIB), 64 * KIB, &got);
    source_close(source);
    return ok || fail_at("%s", source_name(path));
}

bool c45_names_read(const char *path, const char *encoding, struct schema *schema)
{
    struct declarations found = {.scanner.file = source_name(path), .schema = schema};
    byte_array text = {0};
    bool ok = read_whole(path, encoding, &text);

    if (ok) {
        c45_end_text(&text);
        found.scanner.text = (struct text){text.at, text.count};
        ok = c45_start(&found.scanner) &&
             (read_declarations(&found) || c45_fail_here(&found.scanner));
    }
    c45_scanner_free(&found.scanner);
    dictionary_free(&found.names);
    dictionary_free(&found.classes);
    array_free(&text);
    return ok;
}
