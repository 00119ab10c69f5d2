#include "formats/read/xlsx/grid.h"

#include "formats/read/scanner.h"
#include "formats/read/xlsx/dates.h"
#include "formats/read/xlsx/rich_text.h"
#include "lib/base/number.h"

enum { LAST_ROW = 1 << 24, LAST_COLUMN = 1 << 14 };

/* In the spool, this is followed by the row's text. */
struct row_head {
    uint32_t number;
    uint32_t left, right; /* the columns of its first and last values */
    uint32_t length;
};

enum stored_type { STORED_NUMBER, STORED_SHARED, STORED_BOOLEAN, STORED_TEXT };

struct sheet {
    struct grid *grid;
    const struct workbook *book;
    size_t rows; /* that have a value */
    bool in_data, in_cell;
    size_t formulas, zeros; /* that have a value, and those whose value is 0 */
    bool zeros_are_placeholders;

    struct row_head row;
    byte_array line;

    uint32_t column;
    enum stored_type type;
    enum look look;
    bool formula;
    bool awaits_result; /* it is one, and no value has come */
    bool has_inline_string;
    struct rich_text text;
    byte_array value;
};

static bool start_row(struct sheet *sheet, const char **attributes)
{
    struct text given = xml_attribute(attributes, "r");
    size_t number = given.length ? number_parse_count(given) : sheet->row.number + 1U;

    if (number <= sheet->row.number || number > LAST_ROW)
        return fail("the row after row %u is out of order, or past the limit of %d",
                    sheet->row.number, LAST_ROW);
    sheet->row = (struct row_head){.number = (uint32_t)number};
    sheet->line.count = sheet->column = 0;
    return true;
}

static bool check_budget(const struct grid *grid, size_t size)
{
    return size <= grid->budget ||
           fail("as a table it is over the limit of %d times the file's size; delete any stray "
                "cells far to the right, or save the sheet as CSV",
                MAX_EXPANSION);
}

static bool end_row(struct sheet *sheet)
{
    struct grid *grid = sheet->grid;

    if (!sheet->line.count)
        return true;
    grid->left = grid->left ? MIN(grid->left, sheet->row.left) : sheet->row.left;
    grid->right = MAX(grid->right, sheet->row.right);
    if (sheet->rows++ % 4096 == 0)
        progress("reading the sheet: %zu rows", sheet->rows);
    if (!check_budget(grid, spool_size(&grid->rows) + sheet->rows * (grid->right - grid->left)))
        return false;
    grid->tabular |= sheet->row.left < sheet->row.right;
    sheet->row.length = (uint32_t)sheet->line.count;
    sheet->line.count = 0;
    return spool_append(&grid->rows, &sheet->row, sizeof sheet->row) &&
           spool_append(&grid->rows, sheet->line.at, sheet->row.length);
}

/* AB12 is in column 28. */
static uint32_t column_of(const char *reference)
{
    uint32_t column = 0;

    for (; *reference >= 'A' && *reference <= 'Z' && column <= LAST_COLUMN; reference++)
        column = 26 * column + (uint32_t)(*reference - 'A' + 1);
    return column;
}

static uint32_t row_of(struct text reference)
{
    while (reference.length && !is_digit(*reference.at))
        reference = (struct text){reference.at + 1, reference.length - 1};
    return (uint32_t)MIN(number_parse_count(reference), LAST_ROW);
}

/* A2:B5. */
static void add_merged_range(struct grid *grid, struct text last)
{
    struct text first = text_split(&last, ':');

    if (last.at)
        array_push(&grid->merged.ranges,
                   (struct cell_range){row_of(first), row_of(last), column_of(first.at),
                                       column_of(last.at)});
}

static bool start_cell(struct sheet *sheet, const char **attributes)
{
    const byte_array *looks = &sheet->book->looks;
    struct text reference = xml_attribute(attributes, "r");
    struct text type = xml_attribute(attributes, "t");
    size_t style = number_parse_count(xml_attribute(attributes, "s"));
    uint32_t column = reference.length ? column_of(reference.at) : sheet->column + 1;

    if (sheet->in_cell || column <= sheet->column || column > LAST_COLUMN)
        return fail("row %u: a cell is out of order, or past the limit of %d columns",
                    sheet->row.number, LAST_COLUMN);
    sheet->in_cell = true;
    sheet->column = column;
    sheet->look = style < looks->count ? (enum look)looks->at[style] : LOOK_NUMBER;
    sheet->type = !type.length || text_is(type, "n") ? STORED_NUMBER
                  : text_is(type, "s")               ? STORED_SHARED
                  : text_is(type, "b")               ? STORED_BOOLEAN
                                                     : STORED_TEXT;
    sheet->formula = sheet->awaits_result = sheet->has_inline_string = false;
    return true;
}

static void put_text(byte_array *line, struct text text)
{
    bytes_put_char(line, CELL_TEXT);
    bytes_put_text(line, text);
}

/* A date is ISO 8601 text. Excel writes 0.1 as 0.10000000000000001, which would spoil a name. */
static void put_number(struct sheet *sheet, struct text text)
{
    struct number number = number_parse(text_trim(text));
    byte_array *line = &sheet->line;
    size_t type = line->count;

    put_text(line, number_is_plain(number) ? text_of("") : text);
    if (!number_is_plain(number) ||
        (sheet->look && bytes_put_date(line, number.real, sheet->look, sheet->book->from_1904)))
        return;
    line->at[type] = CELL_NUMBER;
    if (number.spelling == SPELLING_INTEGER)
        bytes_put_integer(line, number.integer);
    else
        bytes_put_real(line, number.real);
}

static bool look_up(const struct sheet *sheet, struct text *text)
{
    const struct workbook *book = sheet->book;
    struct number index = number_parse(text_trim(*text));

    if (index.spelling != SPELLING_INTEGER || (size_t)index.integer >= book->string_ends.count)
        return fail("row %u: a cell refers to string '%.*s', which the workbook lacks",
                    sheet->row.number, TEXT_ARGS(*text));
    size_t start = index.integer ? book->string_ends.at[index.integer - 1] : 0;
    *text = (struct text){book->strings.at + start, book->string_ends.at[index.integer] - start};
    return true;
}

static void end_cells(byte_array *out, size_t count)
{
    memset(array_extend(out, count), SEPARATOR_TYPED, count);
}

static bool end_cell(struct sheet *sheet)
{
    sheet->in_cell = false;
    sheet->value.count = 0;
    rich_text_take(&sheet->text, &sheet->value);
    struct text text = {sheet->value.at, sheet->value.count};
    bool zero = sheet->formula && sheet->type == STORED_NUMBER && text_is(text, "0");

    sheet->formulas += sheet->formula && text.length;
    sheet->zeros += zero;
    if ((sheet->awaits_result && !text.length) || (zero && sheet->zeros_are_placeholders)) {
        sheet->grid->uncomputed++;
        return true;
    }
    if (text.length && sheet->type == STORED_SHARED && !look_up(sheet, &text))
        return false;
    if (!text.length)
        return true;
    if (sheet->line.count)
        end_cells(&sheet->line, sheet->column - sheet->row.right);
    else
        sheet->row.left = sheet->column;
    sheet->row.right = sheet->column;
    sheet->grid->tabular |= sheet->type == STORED_NUMBER;
    merged_cells_note_value(&sheet->grid->merged, sheet->column);
    if (sheet->type == STORED_NUMBER)
        put_number(sheet, text);
    else if (sheet->type == STORED_BOOLEAN)
        put_text(&sheet->line,
                 text_of(text_is(text, "0") || text_is(text, "false") ? "FALSE" : "TRUE"));
    else
        put_text(&sheet->line, text);
    return sheet->line.count <= MAX_LINE ||
           fail("row %u is over the limit of %zu MiB", sheet->row.number, MAX_LINE / MIB);
}

/* Some programs write an inline string's text as its value too. */
static void start_in_cell(struct sheet *sheet, const char *name)
{
    if (xml_is(name, "f"))
        sheet->formula = sheet->awaits_result = true;
    else if (sheet->type == STORED_TEXT)
        sheet->awaits_result = false; /* an empty text is a result too */
    if (xml_is(name, "is")) {
        sheet->has_inline_string = true;
        sheet->text.raw.count = 0;
    }
    if (!sheet->has_inline_string || !xml_is(name, "v"))
        rich_text_see(&sheet->text, name, true);
}

static bool start_element(void *context, const char *name, const char **attributes)
{
    struct sheet *sheet = context;

    if (!sheet->in_data && xml_is(name, "mergeCell"))
        add_merged_range(sheet->grid, xml_attribute(attributes, "ref"));
    else if (!sheet->in_data)
        sheet->in_data = xml_is(name, "sheetData");
    else if (xml_is(name, "c"))
        return start_cell(sheet, attributes);
    else if (sheet->in_cell)
        start_in_cell(sheet, name);
    else if (xml_is(name, "row"))
        return end_row(sheet) && start_row(sheet, attributes);
    return true;
}

static bool end_element(void *context, const char *name)
{
    struct sheet *sheet = context;

    if (!sheet->in_cell) {
        sheet->in_data &= !xml_is(name, "sheetData");
        return true;
    }
    rich_text_see(&sheet->text, name, false);
    return !xml_is(name, "c") || end_cell(sheet);
}

static bool add_text(void *context, struct text text)
{
    return rich_text_add(&((struct sheet *)context)->text, text);
}

static bool read_sheet(struct sheet *sheet, const struct spool *zip, const char *part)
{
    static const struct xml_handlers handlers = {start_element, end_element, add_text,
                                                 .unbounded = true};
    bool ok = package_parse(zip, part, &handlers, sheet) && end_row(sheet);

    array_free(&sheet->line);
    array_free(&sheet->value);
    array_free(&sheet->text.raw);
    return ok;
}

/* Programs that compute no formula save each as 0, and leave the rest to the spreadsheet. */
bool grid_read(struct grid *grid, const struct workbook *book, const struct spool *zip,
               const char *part)
{
    struct sheet sheet = {.grid = grid, .book = book};

    if (!read_sheet(&sheet, zip, part))
        return false;
    if (!book->awaits_computing || !sheet.zeros || sheet.zeros < sheet.formulas)
        return true;
    grid_free(grid);
    *grid = (struct grid){.budget = grid->budget};
    sheet = (struct sheet){.grid = grid, .book = book, .zeros_are_placeholders = true};
    return read_sheet(&sheet, zip, part);
}

void grid_free(struct grid *grid)
{
    spool_free(&grid->rows);
    merged_cells_free(&grid->merged);
}

bool grid_put_row(struct grid *grid, byte_array *out)
{
    struct row_head row;

    out->count = 0;
    if (grid->offset == spool_size(&grid->rows))
        return true;
    if (!spool_read(&grid->rows, grid->offset, &row, sizeof row))
        return false;
    while (++grid->lines < row.number)
        bytes_put_char(out, '\n');
    size_t start = out->count;
    end_cells(out, row.left - grid->left);
    if (!spool_read(&grid->rows, grid->offset + sizeof row, array_extend(out, row.length),
                    row.length))
        return false;
    end_cells(out, grid->right - row.right + 1);
    if (!merged_cells_fill(&grid->merged, row.number, grid->left, out, start))
        return false;
    bytes_put_char(out, '\n');
    grid->offset += sizeof row + row.length;
    return check_budget(grid, grid->merged.filled);
}
