/* Chooses a workbook's sheets, and makes each a source of typed cells for the formats of tables. */
#include "formats/read/format.h"
#include "formats/read/xlsx/grid.h"
#include "formats/source/zip.h"

#define SMALL_SHEETS (128 * MIB)
enum { SHEETS_NAMED = 8 };

struct sheet_source {
    struct source base;
    const struct sheet_entry *entry; /* while the workbook is open */
    struct grid grid;
    byte_array row;
    size_t given; /* of that row */
};

struct choice {
    struct workbook book;
    const struct spool *zip;
    size_t budget; /* what is left for the cells of further sheets */
    ARRAY(struct sheet_source *) sheets;
};

static bool fill_from_grid(struct source *base, char *buffer, size_t size, size_t *got)
{
    struct sheet_source *self = (struct sheet_source *)base;

    for (*got = 0; *got < size;) {
        if (self->given == self->row.count) {
            self->given = 0;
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

    grid_free(&self->grid);
    array_free(&self->row);
}

/* One without values is not kept. */
static bool add_sheet(struct choice *choice, const struct sheet_entry *entry)
{
    struct sheet_source *self = source_create(sizeof *self, NULL);

    self->base.fill = fill_from_grid;
    self->base.close = close_sheet;
    self->entry = entry;
    self->grid.budget = choice->budget;
    bool ok = grid_read(&self->grid, &choice->book, choice->zip, entry->part) &&
              source_peek(&self->base, 1);
    choice->budget -= MIN(choice->budget, spool_size(&self->grid.rows));
    if (ok && self->grid.right)
        array_push(&choice->sheets, self);
    else
        source_close(&self->base);
    return ok;
}

/* Lists the first few of `count` names, as each is given. */
static void put_name(byte_array *list, const char *name, size_t i, size_t count)
{
    if (i < SHEETS_NAMED)
        bytes_printf(list, "%s'%.80s'", i ? ", " : "", name);
    else if (i == SHEETS_NAMED)
        bytes_printf(list, " and %zu more", count - SHEETS_NAMED);
}

static const struct sheet_entry *find_sheet(const struct workbook *book, const char *name)
{
    for (size_t i = 0; i < book->sheets.count; i++)
        if (text_is_any_case(text_of(name), book->sheets.at[i].name))
            return &book->sheets.at[i];
    return NULL;
}

static bool fail_unknown_sheet(const struct workbook *book, const char *name)
{
    byte_array names = {0};

    for (size_t i = 0; i < book->sheets.count; i++)
        put_name(&names, book->sheets.at[i].name, i, book->sheets.count);
    error_set(ERROR_USAGE, "--sheet: it has no sheet '%.80s', only %s", name, names.at);
    array_free(&names);
    return false;
}

static bool fail_several_tables(const struct choice *choice)
{
    byte_array names = {0};

    for (size_t i = 0; i < choice->sheets.count; i++)
        put_name(&names, choice->sheets.at[i]->entry->name, i, choice->sheets.count);
    error_set(
        ERROR_DATA,
        "the sheets %s all hold tables; read one with --sheet NAME, or join them with --sheet all",
        names.at);
    array_free(&names);
    return false;
}

/* A cover or a page of notes is told only beside a table, since it could be a column of text. */
static void drop_covers(struct choice *choice, const char *file)
{
    size_t count = choice->sheets.count;
    size_t covers = 0;
    byte_array names = {0};

    for (size_t i = 0; i < count; i++)
        covers += !choice->sheets.at[i]->grid.tabular;
    if (!covers || covers == count)
        return;
    choice->sheets.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct sheet_source *sheet = choice->sheets.at[i];
        if (sheet->grid.tabular) {
            choice->sheets.at[choice->sheets.count++] = sheet;
        } else {
            put_name(&names, sheet->entry->name, i - choice->sheets.count, covers);
            source_close(&sheet->base);
        }
    }
    warn("%s: passed over the sheet%s %s, with only lines of text; to read one, use --sheet NAME",
         file, PLURAL(covers), names.at);
    array_free(&names);
}

static bool choose_sheets(struct choice *choice, const char *name, const char *file)
{
    const struct workbook *book = &choice->book;
    const struct sheet_entry *named = name ? find_sheet(book, name) : NULL;

    if (named)
        return add_sheet(choice, named) &&
               (choice->sheets.count || fail("the sheet '%.80s' has no values", named->name));
    if (name && strcmp(name, "all") != 0)
        return fail_unknown_sheet(book, name);
    for (size_t i = 0; i < book->sheets.count; i++)
        if (!book->sheets.at[i].hidden && !add_sheet(choice, &book->sheets.at[i]))
            return false;
    drop_covers(choice, file);
    if (!choice->sheets.count)
        return fail("no visible sheet has values");
    return name || choice->sheets.count == 1 || fail_several_tables(choice);
}

static void report_uncomputed(const struct choice *choice, const char *file)
{
    size_t count = 0;

    for (size_t i = 0; i < choice->sheets.count; i++)
        count += choice->sheets.at[i]->grid.uncomputed;
    if (count)
        warn("%s: %zu formula%s never computed, and so missing; recalculate the file in a "
             "spreadsheet and save it",
             file, count, count == 1 ? " was" : "s were");
}

/* The sheets take the workbook's place among the files, as book.xlsx[May] and so on. */
static void list_as_files(const struct choice *choice, struct input *input)
{
    string_array paths = {0};
    string_array *earlier = &input->sheets->paths;

    /* Messages may yet name the files that have been read. */
    for (size_t i = 0; i < input->count; i++) {
        if (i != input->current)
            array_push(&paths, earlier->count ? earlier->at[i] : memory_string(input->paths[i]));
        for (size_t k = 0; i == input->current && k < choice->sheets.count; k++) {
            byte_array path = {0};
            bytes_printf(&path, "%s[%s]", input_file_name(input),
                         choice->sheets.at[k]->entry->name);
            array_push(&paths, path.at);
        }
    }
    if (earlier->count)
        free(earlier->at[input->current]);
    array_free(earlier);
    *earlier = paths;
    input->paths = paths.at;
    input->count = paths.count;
}

static void hand_over(struct choice *choice, struct input *input)
{
    report_uncomputed(choice, input_file_name(input));
    if (input->sheets && choice->sheets.count > 1) {
        list_as_files(choice, input);
        while (choice->sheets.count > 1)
            array_push(&input->sheets->waiting, &choice->sheets.at[--choice->sheets.count]->base);
    }
    source_close(input->source);
    input->source = &choice->sheets.at[--choice->sheets.count]->base;
}

static bool probe(struct input *input, bool *found)
{
    struct choice choice = {0};

    *found = false;
    if (!input->source || !zip_recognise(input->source))
        return true;
    if (!(choice.zip = source_whole(input->source)))
        return false;
    choice.budget = SMALL_SHEETS + MAX_EXPANSION * spool_size(choice.zip);
    bool ok = workbook_read(&choice.book, choice.zip);
    *found = ok && choice.book.sheets.count;
    if (*found && (ok = choose_sheets(&choice, input->options.sheet, input_file_name(input))))
        hand_over(&choice, input);
    for (size_t i = 0; i < choice.sheets.count; i++)
        source_close(&choice.sheets.at[i]->base);
    array_free(&choice.sheets);
    workbook_free(&choice.book);
    return ok;
}

const struct input_format xlsx_format = {"xlsx", "an .xlsx workbook", LEVEL_BYTES,
                                         OPTION_SEPARATOR | OPTION_ENCODING, .probe = probe};
