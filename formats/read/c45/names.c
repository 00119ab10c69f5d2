/*
 * STEM.names: the classes, and then an entry `NAME: TYPE` for each attribute. In C5.0's form, the
 * first entry may name the attribute that holds the class.
 */
#include "formats/read/c45/c45.h"
#include "lib/base/codebook.h"

struct declarations {
    struct c45_scanner scanner;
    struct schema *schema;
    struct c45_layout *layout;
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

/* C5.0's [ordered] says only that the order of the values means something. */
static struct text skip_ordered(struct text value)
{
    size_t length = text_starts_with(value, "[ordered]") ? strlen("[ordered]") : 0;

    return text_trim((struct text){value.at + length, value.length - length});
}

static bool read_type(struct c45_scanner *scanner, struct field *field, bool *is_keyword)
{
    static const struct {
        const char *name;
        enum type type;
        enum role role;
        enum unit unit;
    } types[] = {{"continuous", TYPE_FLOAT, ROLE_DATA, UNIT_NONE},
                 {"date", TYPE_FLOAT, ROLE_DATA, UNIT_DATE},
                 {"time", TYPE_FLOAT, ROLE_DATA, UNIT_TIME},
                 {"timestamp", TYPE_FLOAT, ROLE_DATA, UNIT_TIMESTAMP},
                 {"ignore", TYPE_STRING, ROLE_ANNOTATION, UNIT_NONE},
                 {"label", TYPE_STRING, ROLE_IDENTIFIER, UNIT_NONE}};
    struct text type;
    char end = c45_token(scanner, &type);

    if (end == ',' || end == ':')
        return read_list(scanner, skip_ordered(type), end, &field->values);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (text_is(type, types[i].name)) {
            field->type = types[i].type;
            field->role = types[i].role;
            field->unit = types[i].unit;
            return *is_keyword = true;
        }
    }
    field->type = TYPE_STRING;
    return is_open_list(type) ||
           fail(
               "'%.*s' is no type; write continuous, date, time, timestamp, label, ignore, discrete N, or two or more values",
               TEXT_ARGS(type));
}

/* The attribute that C5.0's first entry names, or DICTIONARY_ABSENT. */
static size_t find_target(const struct declarations *found)
{
    return found->classes.count == 1
               ? dictionary_find(&found->names, dictionary_text(&found->classes, 0))
               : DICTIONARY_ABSENT;
}

/* C5.0's last entry may list the only attributes to use, or those to leave out. */
static bool read_selection(struct declarations *found, bool included)
{
    struct dictionary listed = {0};
    struct text name;
    char end = c45_token(&found->scanner, &name);
    bool ok = read_list(&found->scanner, name, end, &listed);

    for (size_t i = 0; ok && i < listed.count; i++) {
        name = dictionary_text(&listed, i);
        ok = dictionary_find(&found->names, name) != DICTIONARY_ABSENT ||
             fail("no attribute is called '%.*s'", TEXT_ARGS(name));
    }
    for (size_t a = 0; a < found->names.count; a++) {
        struct field *field = found->schema->at[a];
        bool is_listed =
            dictionary_find(&listed, dictionary_text(&found->names, a)) != DICTIONARY_ABSENT;
        if (is_listed != included && field->role == ROLE_DATA && a != find_target(found))
            field->role = ROLE_ANNOTATION;
    }
    dictionary_free(&listed);
    return ok;
}

static bool read_attribute(struct declarations *found)
{
    struct text name;

    if (c45_token(&found->scanner, &name) != ':' || !name.length)
        return fail("expected an attribute's name and a colon, not '%.*s'", TEXT_ARGS(name));
    bool defined = *found->scanner.at == '=';
    bool weight = text_is(name, "case weight");
    bool included = text_is(name, "attributes included");
    bool selection = included || text_is(name, "attributes excluded");
    found->layout->sure_form |= defined || weight || selection;
    if (defined)
        return fail("'%.*s' is defined by a formula, which is not read; remove the entry",
                    TEXT_ARGS(name));
    if (weight)
        return fail(
            "no tool would heed the weights of cases; rename the attribute, and declare it ignore");
    if (selection)
        return read_selection(found, included);
    size_t code = dictionary_add(&found->names, name);
    if (code != found->schema->count)
        return fail("two attributes are called '%.*s'", TEXT_ARGS(name));
    if (code + 1 == MAX_COLUMNS)
        return fail("there are more than the limit of %zu columns", MAX_COLUMNS);
    const char *kept = dictionary_text(&found->names, code).at;
    return read_type(&found->scanner, schema_add(found->schema, kept, TYPE_NOMINAL, ROLE_DATA),
                     &found->layout->sure_form);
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

static void put_target_last(struct declarations *found)
{
    struct schema *schema = found->schema;
    size_t target = find_target(found);

    if (target == DICTIONARY_ABSENT) {
        target = schema->count;
        add_class_column(found);
    }
    for (size_t c = found->layout->target = target; c + 1 < schema->count; c++)
        SWAP(struct field *, schema->at[c], schema->at[c + 1]);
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
    put_target_last(found);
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

bool c45_names_read(const char *path, const char *encoding, struct schema *schema,
                    struct c45_layout *layout)
{
    struct declarations found = {
        .scanner.file = source_name(path), .schema = schema, .layout = layout};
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
