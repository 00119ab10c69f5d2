#include "formats/read/xlsx/package.h"

#include <expat.h>
#include <strings.h>

#include "formats/source/zip.h"

enum { BLOCK = 64 * 1024, MAX_DEPTH = 64 };
#define MAX_TAG (4 * MIB)
#define MAX_PART (64 * MIB)
#define SMALL_PART (16 * MIB)

struct member {
    struct archive_handle handle;
    struct zip_cursor cursor; /* counts what it takes once the member is found */
};

struct parse {
    XML_Parser parser;
    const struct xml_handlers *handlers;
    void *context;
    size_t depth;
    size_t pending; /* the bytes given to the parser since it last reported anything */
    bool stopped;
};

static bool fail_damaged(const struct member *member)
{
    const char *cause = archive_error_string(member->handle.archive);

    return archive_had_memory() &&
           fail("the zip is cut short or damaged (%.*s); save or fetch it again",
                cause ? (int)strcspn(cause, "\n") : 80, cause ? cause : "it cannot be read");
}

static bool find_member(struct member *member, const char *part, bool *found)
{
    struct archive_handle *handle = &member->handle;

    *found = false;
    if (!zip_handle_init(handle, &member->cursor))
        return false;
    if (archive_read_open1(handle->archive) != ARCHIVE_OK)
        return fail_damaged(member);
    while (!*found) {
        int status = archive_read_next_header2(handle->archive, handle->entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return status == ARCHIVE_EOF || fail_damaged(member);
        const char *path = archive_entry_pathname(handle->entry);
        *found = path && strcasecmp(path + (*path == '/'), part) == 0;
    }
    member->cursor.taken = 0;
    return true;
}

static void member_free(struct member *member)
{
    archive_handle_free(&member->handle);
    array_free(&member->cursor.block);
}

bool package_has(const struct spool *zip, const char *part, bool *found)
{
    struct member member = {.cursor.bytes = zip};
    bool ok = find_member(&member, part, found);

    member_free(&member);
    return ok;
}

static const char *local_name(const char *name)
{
    for (const char *at = name; *at; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

struct text xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (xml_is(local_name(*attributes), name) && strncmp(*attributes, "xmlns", 5) != 0)
            return text_of(attributes[1]);
    return text_of("");
}

/* Expat may report a little more after it has been stopped. */
static void go_on_if(struct parse *parse, bool ok)
{
    parse->pending = 0;
    if (ok)
        return;
    parse->stopped = true;
    XML_StopParser(parse->parser, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct parse *parse = context;

    if (++parse->depth > MAX_DEPTH)
        go_on_if(parse, fail("its XML is nested deeper than the limit of %d", MAX_DEPTH));
    else if (!parse->stopped)
        go_on_if(parse, parse->handlers->start(parse->context, local_name(name), attributes));
}

static void on_end(void *context, const char *name)
{
    struct parse *parse = context;

    parse->depth--;
    if (!parse->stopped)
        go_on_if(parse,
                 !parse->handlers->end || parse->handlers->end(parse->context, local_name(name)));
}

static void on_text(void *context, const char *text, int length)
{
    struct parse *parse = context;

    if (!parse->stopped)
        go_on_if(parse,
                 !parse->handlers->text ||
                     parse->handlers->text(parse->context, (struct text){text, (size_t)length}));
}

/* Without a DTD there are no entities, to expand or to fetch. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int internal)
{
    (void)name, (void)system, (void)public, (void)internal;
    go_on_if(context, fail("it has a DTD, which no spreadsheet writes; that is refused"));
}

static bool check_size(const struct parse *parse, const struct member *member, size_t size)
{
    if (parse->pending > MAX_TAG)
        return fail("a tag or a comment is over the limit of %zu MiB", MAX_TAG / MIB);
    if (size > MAX_PART && !parse->handlers->unbounded)
        return fail("it is over the limit of %zu MiB", MAX_PART / MIB);
    return size <= SMALL_PART + MAX_EXPANSION * member->cursor.taken ||
           fail("it unpacks to over the limit of %d times its size; save the sheet as CSV",
                MAX_EXPANSION);
}

/* libarchive only warns of a wrong CRC, but does so with a negative count. */
static bool feed(struct parse *parse, struct member *member)
{
    for (size_t size = 0;;) {
        void *buffer = XML_GetBuffer(parse->parser, BLOCK);
        if (!buffer)
            return fail("out of memory for its XML");
        la_ssize_t got = archive_read_data(member->handle.archive, buffer, BLOCK);
        if (got < 0)
            return fail_damaged(member);
        size += (size_t)got;
        parse->pending += (size_t)got;
        if (!check_size(parse, member, size))
            return false;
        if (XML_ParseBuffer(parse->parser, (int)got, !got) != XML_STATUS_OK)
            return !parse->stopped && fail("its XML is damaged (%s); save or fetch it again",
                                           XML_ErrorString(XML_GetErrorCode(parse->parser)));
        if (!got)
            return true;
    }
}

static bool parse_member(struct member *member, const struct xml_handlers *handlers, void *context)
{
    struct parse parse = {
        .parser = XML_ParserCreate(NULL), .handlers = handlers, .context = context};

    if (!parse.parser)
        return fail("out of memory for its XML");
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, on_start, on_end);
    XML_SetCharacterDataHandler(parse.parser, on_text);
    XML_SetStartDoctypeDeclHandler(parse.parser, on_doctype);
    bool ok = feed(&parse, member);
    XML_ParserFree(parse.parser);
    return ok;
}

bool package_parse(const struct spool *zip, const char *part, const struct xml_handlers *handlers,
                   void *context)
{
    struct member member = {.cursor.bytes = zip};
    bool found;
    bool ok = find_member(&member, part, &found) &&
              (found || fail("this part of the workbook is missing; save or fetch it again")) &&
              parse_member(&member, handlers, context);

    member_free(&member);
    return ok || fail_at("%.80s", part);
}
