/* The first sheet of an .xlsx workbook, as a source of typed cells for the formats of tables. */
#include "formats/read/format.h"
#include "formats/read/xlsx/grid.h"

enum { ZIP_NAME_OFFSET = 30, SHEETS_NAMED = 8 };

struct sheet_source {
    struct source base;
    struct spool zip;
    size_t replayed; /* of the zip, if it is no workbook */
    struct grid grid;
    byte_array row;
    size_t given; /* of that row */
};

/* The name of a zip's first member, and all that follows it. */
static struct text first_member(const struct source *source)
{
    struct text start = source_window(source);

    if (start.length < ZIP_NAME_OFFSET || !text_starts_with(start, "PK\3\4"))
        return text_of("");
    return (struct text){start.at + ZIP_NAME_OFFSET, start.length - ZIP_NAME_OFFSET};
}

/* Whether it starts like an Office file: as a zip, with a member that those have. */
static bool is_office_file(const struct source *source)
{
    static const char *const usual[] = {"[Content_Types].xml", "_rels/",       "xl/",
                                        "docProps/",           "docMetadata/", "customXml/",
                                        "customUI/",           "[trash]/",     "_xmlsignatures/"};

    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (text_starts_with(first_member(source), usual[i]))
            return true;
    return false;
}

/* Fails on the kinds of spreadsheet that cannot be read. */
static bool check_kind(const struct source *source)
{
    static const char ods[] = "application/vnd.oasis.opendocument.spreadsheet";
    struct text member = first_member(source);

    if (text_starts_with(source_window(source), "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"))
        return fail("this is an old Office file such as .xls, or one with a password; save it as "
                    "CSV, or as .xlsx without a password");
    return !text_starts_with(member, "mimetype") ||
           !memmem(member.at, MIN(member.length, 128), ods, sizeof ods - 1) ||
           fail("this is an OpenDocument spreadsheet (.ods); save it as .xlsx or CSV");
}

static bool fill_from_zip(struct source *base, char *buffer, size_t size, size_t *got)
{
    struct sheet_source *self = (struct sheet_source *)base;

    *got = MIN(size, spool_size(&self->zip) - self->replayed);
    self->replayed += *got;
    return spool_read(&self->zip, self->replayed - *got, buffer, *got);
}

static bool fill_from_grid(struct source *base, char *buffer, size_t size, size_t *got)
{
    struct sheet_source *self = (struct sheet_source *)base;

    for (*got = 0; *got < size;) {
        if (self->given == self->row.count) {
            self->given = self->row.count = 0;
            if (!grid_put_row(&self->grid, &self->row))
                return false;
            if (!self->row.count)
                break;
        }
        size_t part = MIN(size - *got, self->row.count - self->given);
        memcpy(buffer + *got, self->row.at + self->given, part);
        self->given += part;
        *got += part;
    }
    return true;
}

static void close_sheet(struct source *base)
{
    struct sheet_source *self = (struct sheet_source *)base;

    spool_free(&self->zip);
    spool_free(&self->grid.rows);
    array_free(&self->row);
}

static bool spool_rest(struct source *source, struct spool *spool)
{
    for (;;) {
        if (!source_peek(source, 1))
            return false;
        struct text window = source_window(source);
        if (!window.length)
            return true;
        if (!spool_append(spool, window.at, window.length))
            return false;
        source_consume(source, window.length);
    }
}

static void report(const struct workbook *book, const struct grid *grid, const char *file)
{
    const string_array *others = &book->other_sheets;
    byte_array names = {0};

    for (size_t i = 0; i < MIN(others->count, SHEETS_NAMED); i++)
        bytes_printf(&names, "%s'%.80s'", i ? ", " : "", others->at[i]);
    if (others->count > SHEETS_NAMED)
        bytes_printf(&names, " and %zu more", others->count - SHEETS_NAMED);
    if (others->count)
        warn("%s: read the sheet '%.80s', and not %s", file, book->sheet_name, names.at);
    if (grid->uncomputed)
        warn("%s: %zu formula%s saved without a value, and so missing; open the file in a "
             "spreadsheet and save it",
             file, grid->uncomputed, grid->uncomputed == 1 ? " is" : "s are");
    array_free(&names);
}

static bool read_sheet(struct sheet_source *self, const struct workbook *book, const char *file)
{
    if (!grid_read(&self->grid, book, &self->zip))
        return false;
    if (!self->grid.right)
        return fail("its first sheet, '%.80s', has no values%s", book->sheet_name,
                    book->other_sheets.count ? "; move the one to read to the front" : "");
    report(book, &self->grid, file);
    spool_free(&self->zip);
    self->base.fill = fill_from_grid;
    /* A second pass is far quicker over a spool of the cells than over the XML. */
    self->base.repeatable = false;
    return true;
}

/* Reads a zip to its end, and puts on top its first sheet, or else the same bytes again. */
static bool try_sheet(struct source **source, const char *file)
{
    struct sheet_source *self = source_create(sizeof *self, *source);
    struct workbook book = {0};

    self->base.fill = fill_from_zip;
    self->base.close = close_sheet;
    *source = &self->base;
    bool ok = spool_rest(self->base.below, &self->zip) && workbook_read(&book, &self->zip) &&
              (!book.sheet_part || read_sheet(self, &book, file));
    workbook_free(&book);
    return ok && source_peek(*source, 1);
}

extern const struct input_format xlsx_format;

/* If the user says that it is one, a workbook is found whatever its zip starts with. */
static bool probe(struct input *input, bool *found)
{
    struct source **source = &input->source;
    bool named = input->options.format == &xlsx_format;

    *found = false;
    if (!*source || !(is_office_file(*source) || (named && first_member(*source).length)))
        return !*source || check_kind(*source);
    if (!try_sheet(source, input_file_name(input)))
        return false;
    *found = (*source)->fill == fill_from_grid;
    return true;
}

const struct input_format xlsx_format = {"xlsx", "an .xlsx workbook", LEVEL_BYTES,
                                         OPTION_SEPARATOR | OPTION_ENCODING, .probe = probe};
