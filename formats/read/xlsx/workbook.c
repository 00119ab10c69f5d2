#include "formats/read/xlsx/workbook.h"

#include "formats/read/xlsx/dates.h"
#include "formats/read/xlsx/rich_text.h"
#include "lib/base/number.h"

#define MAX_STRINGS (512 * MIB)
enum { MAX_SHEETS = 4096 };

/* The parts that one part refers to. Each name is the loader's to free. */
struct relations {
    struct text folder; /* of that part, with its slash */
    char *document, *strings, *styles;
    struct dictionary sheet_ids;
    string_array sheets; /* for each id */
};

struct loader {
    struct workbook *book;
    struct relations relations;
    struct dictionary format_ids;
    byte_array format_looks; /* for each id */
    bool in_formats, in_styles;
    struct rich_text text;
};

static char *resolve(struct text folder, struct text target)
{
    byte_array path = {0};

    if (!text_starts_with(target, "/"))
        bytes_put_text(&path, folder);
    while (target.at) {
        struct text step = text_split(&target, '/');
        if (text_is(step, "..")) {
            path.count -= path.count > 0;
            while (path.count && path.at[path.count - 1] != '/')
                path.count--;
        } else if (step.length && !text_is(step, ".")) {
            bytes_put_text(&path, step);
            bytes_put_string(&path, target.at ? "/" : "");
        }
    }
    bytes_put_char(&path, '\0');
    return path.at;
}

/* A type is an address, which differs between the strict format and the usual but for its end. */
static bool start_relation(void *context, const char *name, const char **attributes)
{
    struct relations *relations = context;
    const char *type = strrchr(xml_attribute(attributes, "Type").at, '/');
    char **part = NULL;

    if (!xml_is(name, "Relationship") || !type)
        return true;
    if (xml_is(type, "/worksheet")) {
        size_t code = dictionary_add(&relations->sheet_ids, xml_attribute(attributes, "Id"));
        array_pad(&relations->sheets, code + 1);
        part = &relations->sheets.at[code];
    } else if (xml_is(type, "/officeDocument")) {
        part = &relations->document;
    } else if (xml_is(type, "/sharedStrings")) {
        part = &relations->strings;
    } else if (xml_is(type, "/styles")) {
        part = &relations->styles;
    }
    if (part && !*part)
        *part = resolve(relations->folder, xml_attribute(attributes, "Target"));
    return true;
}

/* The part "" is the package itself. */
static bool read_relations(struct relations *relations, const struct spool *zip, const char *part)
{
    static const struct xml_handlers handlers = {.start = start_relation};
    const char *slash = strrchr(part, '/');
    const char *name = slash ? slash + 1 : part;
    byte_array path = {0};

    relations->folder = (struct text){part, (size_t)(name - part)};
    if (strlen(part) > 256)
        return fail("the name of its main part is over the limit of 256 bytes");
    bytes_printf(&path, "%.*s_rels/%s.rels", (int)(name - part), part, name);
    bool ok = package_parse(zip, path.at, &handlers, relations);
    array_free(&path);
    return ok;
}

static void relations_free(struct relations *relations)
{
    free(relations->document);
    free(relations->strings);
    free(relations->styles);
    dictionary_free(&relations->sheet_ids);
    strings_free(&relations->sheets);
}

static bool add_sheet(struct loader *loader, const char **attributes)
{
    struct workbook *book = loader->book;
    size_t code = dictionary_find(&loader->relations.sheet_ids, xml_attribute(attributes, "id"));
    struct text state = xml_attribute(attributes, "state");

    if (code == DICTIONARY_ABSENT)
        return true;
    size_t part = dictionary_add(&book->parts, text_of(loader->relations.sheets.at[code]));
    if (part < book->sheets.count)
        return fail("two sheets have the same part; save or fetch it again");
    array_push(&book->sheets, (struct sheet_entry){text_copy(xml_attribute(attributes, "name")),
                                                   dictionary_text(&book->parts, part).at,
                                                   state.length && !text_is(state, "visible")});
    return book->sheets.count <= MAX_SHEETS ||
           fail("it has more than the limit of %d sheets", MAX_SHEETS);
}

static bool is_set(const char **attributes, const char *name)
{
    struct text value = xml_attribute(attributes, name);

    return text_is(value, "1") || text_is(value, "true");
}

static bool start_in_workbook(void *context, const char *name, const char **attributes)
{
    struct loader *loader = context;

    loader->book->from_1904 |= xml_is(name, "workbookPr") && is_set(attributes, "date1904");
    loader->book->awaits_computing |=
        xml_is(name, "calcPr") && is_set(attributes, "fullCalcOnLoad");
    return !xml_is(name, "sheet") || add_sheet(loader, attributes);
}

static enum look look_of_format(const struct loader *loader, struct text id)
{
    size_t code = dictionary_find(&loader->format_ids, id);

    return code == DICTIONARY_ABSENT ? look_of_builtin(number_parse_count(id))
                                     : (enum look)loader->format_looks.at[code];
}

/* Named styles have <xf> too, and conditional ones <numFmt>. */
static bool start_in_styles(void *context, const char *name, const char **attributes)
{
    struct loader *loader = context;
    struct text id = xml_attribute(attributes, "numFmtId");

    loader->in_formats |= xml_is(name, "numFmts");
    loader->in_styles |= xml_is(name, "cellXfs");
    if (loader->in_formats && xml_is(name, "numFmt")) {
        size_t code = dictionary_add(&loader->format_ids, id);
        array_pad(&loader->format_looks, code + 1);
        loader->format_looks.at[code] =
            (char)look_of_code(xml_attribute(attributes, "formatCode").at);
    } else if (loader->in_styles && xml_is(name, "xf")) {
        array_push(&loader->book->looks, (char)look_of_format(loader, id));
    }
    return true;
}

static bool end_in_styles(void *context, const char *name)
{
    struct loader *loader = context;

    loader->in_formats &= !xml_is(name, "numFmts");
    loader->in_styles &= !xml_is(name, "cellXfs");
    return true;
}

static bool start_in_strings(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    rich_text_see(&((struct loader *)context)->text, name, true);
    return true;
}

static bool text_in_strings(void *context, struct text text)
{
    return rich_text_add(&((struct loader *)context)->text, text);
}

static bool end_in_strings(void *context, const char *name)
{
    struct loader *loader = context;
    struct workbook *book = loader->book;

    rich_text_see(&loader->text, name, false);
    if (!xml_is(name, "si"))
        return true;
    rich_text_take(&loader->text, &book->strings);
    array_push(&book->string_ends, (uint32_t)book->strings.count);
    return book->strings.count + sizeof(uint32_t) * book->string_ends.count <= MAX_STRINGS ||
           fail("its strings are over the limit of %zu MiB; save the sheet as CSV",
                MAX_STRINGS / MIB);
}

static bool load(struct loader *loader, const struct spool *zip, const char *document)
{
    static const struct xml_handlers workbook = {.start = start_in_workbook};
    static const struct xml_handlers styles = {.start = start_in_styles, .end = end_in_styles};
    static const struct xml_handlers strings = {start_in_strings, end_in_strings, text_in_strings,
                                                .unbounded = true};
    const struct relations *parts = &loader->relations;

    if (strstr(document, ".bin"))
        return fail("this is a binary .xlsb workbook; save it as .xlsx or CSV");
    return read_relations(&loader->relations, zip, document) &&
           package_parse(zip, document, &workbook, loader) &&
           (loader->book->sheets.count || fail("the workbook has no sheet of cells")) &&
           (!parts->styles || package_parse(zip, parts->styles, &styles, loader)) &&
           (!parts->strings || package_parse(zip, parts->strings, &strings, loader));
}

bool workbook_read(struct workbook *book, const struct spool *zip)
{
    struct relations root = {0};
    struct loader loader = {.book = book};
    bool office;
    bool ok =
        package_has(zip, "_rels/.rels", &office) && (!office || read_relations(&root, zip, ""));

    (void)array_reserve(&book->strings, 0);
    if (ok && root.document &&
        (strncmp(root.document, "xl/", 3) == 0 || strcasestr(root.document, "workbook")))
        ok = load(&loader, zip, root.document);
    relations_free(&root);
    relations_free(&loader.relations);
    dictionary_free(&loader.format_ids);
    array_free(&loader.format_looks);
    array_free(&loader.text.raw);
    return ok;
}

void workbook_free(struct workbook *book)
{
    for (size_t i = 0; i < book->sheets.count; i++)
        free(book->sheets.at[i].name);
    array_free(&book->sheets);
    dictionary_free(&book->parts);
    array_free(&book->looks);
    array_free(&book->strings);
    array_free(&book->string_ends);
}
