#include "formats/read/xlsx/grid.h"

#include "formats/read/scanner.h"
#include "formats/read/xlsx/dates.h"
#include "formats/read/xlsx/rich_text.h"
#include "lib/base/number.h"

enum { LAST_ROW = 1 << 24, LAST_COLUMN = 1 << 14 };
#define MAX_ROW_TEXT (64 * MIB)
#define SMALL_SHEET (128 * MIB)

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
    size_t budget; /* for the text: a shared string or a gap can make far more of it than of XML */
    size_t rows;   /* that have a value */
    bool in_data, in_cell;

    struct row_head row;
    byte_array line;

    uint32_t column;
    enum stored_type type;
    enum look look;
    bool awaits_result; /* it is a formula, and no value has come */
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

static bool end_row(struct sheet *sheet)
{
    struct grid *grid = sheet->grid;

    if (!sheet->line.count)
        return true;
    grid->left = grid->left ? MIN(grid->left, sheet->row.left) : sheet->row.left;
    grid->right = MAX(grid->right, sheet->row.right);
    if (sheet->rows++ % 4096 == 0)
        progress("reading the sheet: %zu rows", sheet->rows);
    if (spool_size(&grid->rows) + sheet->rows * (grid->right - grid->left) > sheet->budget)
        return fail("as a table it is over the limit of %d times the file's size; delete any stray "
                    "cells far to the right, or save the sheet as CSV",
                    MAX_EXPANSION);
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
    sheet->awaits_result = false;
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

    sheet->grid->uncomputed += sheet->awaits_result && !text.length;
    if (text.length && sheet->type == STORED_SHARED && !look_up(sheet, &text))
        return false;
    if (!text.length)
        return true;
    if (sheet->line.count)
        end_cells(&sheet->line, sheet->column - sheet->row.right);
    else
        sheet->row.left = sheet->column;
    sheet->row.right = sheet->column;
    if (sheet->type == STORED_NUMBER)
        put_number(sheet, text);
    else if (sheet->type == STORED_BOOLEAN)
        put_text(&sheet->line,
                 text_of(text_is(text, "0") || text_is(text, "false") ? "FALSE" : "TRUE"));
    else
        put_text(&sheet->line, text);
    return sheet->line.count <= MAX_ROW_TEXT ||
           fail("row %u is over the limit of %zu MiB", sheet->row.number, MAX_ROW_TEXT / MIB);
}

static bool start_element(void *context, const char *name, const char **attributes)
{
    struct sheet *sheet = context;

    if (!sheet->in_data)
        sheet->in_data = xml_is(name, "sheetData");
    else if (xml_is(name, "c"))
        return start_cell(sheet, attributes);
    else if (!sheet->in_cell)
        return !xml_is(name, "row") || (end_row(sheet) && start_row(sheet, attributes));
    else if (xml_is(name, "f"))
        sheet->awaits_result = true;
    else if (sheet->type == STORED_TEXT)
        sheet->awaits_result = false; /* an empty text is a result too */
    if (sheet->in_cell)
        rich_text_see(&sheet->text, name, true);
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

bool grid_read(struct grid *grid, const struct workbook *book, const struct spool *zip)
{
    static const struct xml_handlers handlers = {start_element, end_element, add_text,
                                                 .unbounded = true};
    struct sheet sheet = {
        .grid = grid, .book = book, .budget = SMALL_SHEET + MAX_EXPANSION * spool_size(zip)};
    bool ok = package_parse(zip, book->sheet_part, &handlers, &sheet) && end_row(&sheet);

    array_free(&sheet.line);
    array_free(&sheet.value);
    array_free(&sheet.text.raw);
    return ok;
}

bool grid_put_row(struct grid *grid, byte_array *out)
{
    struct row_head row;

    if (grid->offset == spool_size(&grid->rows))
        return true;
    if (!spool_read(&grid->rows, grid->offset, &row, sizeof row))
        return false;
    while (++grid->lines < row.number)
        bytes_put_char(out, '\n');
    end_cells(out, row.left - grid->left);
    if (!spool_read(&grid->rows, grid->offset + sizeof row, array_extend(out, row.length),
                    row.length))
        return false;
    end_cells(out, grid->right - row.right + 1);
    bytes_put_char(out, '\n');
    grid->offset += sizeof row + row.length;
    return true;
}
