/* What a terminal shows in place of a record stream. Its looks are no contract. */
#include <wchar.h>

#include "formats/write/buffered.h"
#include "lib/base/number.h"

enum {
    GAP = 2,
    NARROWEST_TEXT = 12,
    LONGEST_LIST = 200, /* elements: more than any terminal has room for */
};

/* A column as it will be shown: its name, then its cells. */
struct view_column {
    byte_array lines[1 + VIEW_RECORDS];
    size_t wanted;
    size_t width;
    bool numeric;
};

/* Gives how much of the terminal the text takes, after shortening it to take at most `limit`. */
static size_t fit(struct text *text, size_t limit)
{
    size_t width = 0;

    for (size_t at = 0, length; at < text->length; at += length) {
        uint32_t character;
        length = MAX(text_decode((struct text){text->at + at, text->length - at}, &character), 1);
        int cells = wcwidth((wchar_t)character);
        size_t more = cells < 0 ? 1 : (size_t)cells;
        if (width + more > limit) {
            text->length = at;
            break;
        }
        width += more;
    }
    return width;
}

static void put_real(byte_array *out, double value)
{
    if (isnan(value))
        bytes_put_string(out, "NA");
    else
        bytes_printf(out, fabs(value) >= 1e6 && fabs(value) < 1e15 ? "%.0f" : "%.6g", value);
}

static void put_elements(byte_array *out, const struct column *column, size_t row)
{
    enum type type = column->field->type;

    for (size_t i = 0; i < MIN(column_size(column, row), LONGEST_LIST); i++) {
        bytes_put_string(out, i ? "," : "");
        if (type != TYPE_DENSE)
            table_label(column->field->labels, column_indices(column, row)[i], out);
        if (type == TYPE_SPARSE)
            bytes_put_char(out, ':');
        if (type != TYPE_SET)
            put_real(out, column_entries(column, row)[i]);
    }
}

static void put_value(byte_array *out, const struct column *column, size_t row)
{
    enum type type = column->field->type;

    if (column_is_missing(column, row))
        return;
    if (type == TYPE_INT)
        bytes_put_integer(out, column->integers.at[row]);
    else if (column->field->unit)
        bytes_put_iso8601(out, column->reals.at[row], column->field->unit);
    else if (type == TYPE_FLOAT)
        put_real(out, column->reals.at[row]);
    else if (type_is_text(type))
        bytes_put_text(out, column_text(column, row));
    else
        put_elements(out, column, row);
}

static void fill_column(struct view_column *column, const struct column *values)
{
    byte_array raw = {0};

    column->numeric = type_is_number(values->field->type);
    for (size_t line = 0; line <= values->count; line++) {
        raw.count = 0;
        if (line)
            put_value(&raw, values, line - 1);
        else
            bytes_put_string(&raw, values->field->name);
        bytes_put_visible(&column->lines[line], (struct text){raw.at, raw.count});
        size_t width =
            fit(&(struct text){column->lines[line].at, column->lines[line].count}, SIZE_MAX);
        column->wanted = MAX(column->wanted, width);
    }
    column->width = column->numeric ? column->wanted : MIN(column->wanted, NARROWEST_TEXT);
    array_free(&raw);
}

/* Numbers are never cut, and the texts share what room is left. Gives how many columns fit. */
static size_t share_width(struct view_column *columns, size_t count, size_t room)
{
    size_t used = 0;
    size_t fitting = 0;

    while (fitting < count && (!fitting || used + columns[fitting].width <= room))
        used += columns[fitting++].width + GAP;
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t c = 0; c < fitting && used < room + GAP; c++) {
            if (columns[c].width < columns[c].wanted) {
                columns[c].width++;
                used++;
                grew = true;
            }
        }
    }
    return fitting;
}

static void put_cell(byte_array *out, const struct view_column *column, size_t line)
{
    struct text text = {column->lines[line].at, column->lines[line].count};
    size_t width = fit(&text, SIZE_MAX);
    bool cut = width > column->width;

    if (cut)
        width = fit(&text, column->width - 3) + 3;
    int padding = (int)(column->width - width);
    bytes_printf(out, "%*s", column->numeric ? padding : 0, "");
    bytes_put_text(out, text);
    bytes_printf(out, "%s%*s", cut ? "..." : "", (column->numeric ? 0 : padding) + GAP, "");
}

void view_put_footer(struct text_page *page, size_t more_columns)
{
    size_t more_records = page->total - page->records->count;
    byte_array *out = &page->out;

    if (!page->total)
        bytes_put_string(out, "(no records)\n");
    if (!page->total || (!more_records && !more_columns))
        return;
    bytes_put_string(out, "...");
    if (more_records)
        bytes_printf(out, " and %zu more record%s", more_records, PLURAL(more_records));
    if (more_columns)
        bytes_printf(out, " and %zu more column%s", more_columns, PLURAL(more_columns));
    bytes_put_string(out, "; pipe to adit-print for all\n");
}

/* The first columns, of which `*fitting` fit. Column `leading` goes before the others. */
static struct view_column *lay_out(const struct text_page *page, size_t count, size_t leading,
                                   size_t *fitting)
{
    struct view_column *columns = memory_zeroed(count, sizeof *columns);

    for (size_t c = 0; c < count; c++)
        fill_column(&columns[c], batch_column(page->records, c ? c - (c <= leading) : leading));
    *fitting = share_width(columns, count, page->options.width);
    return columns;
}

static void free_columns(struct view_column *columns, size_t count)
{
    for (size_t c = 0; c < count; c++)
        for (size_t line = 0; line < COUNT_OF(columns[c].lines); line++)
            array_free(&columns[c].lines[line]);
    free(columns);
}

/* The column that the records are in order of is never left out. */
bool view_put_table(struct text_page *page)
{
    const struct head *head = page->head;
    const struct batch *shown = page->records;
    byte_array *out = &page->out;
    locale_t before = uselocale(text_utf8_locale());
    size_t count = MIN(shown->width, page->options.width / GAP);
    size_t key = head->order.count ? schema_find(&head->schema, head->order.at[0].column) : 0;
    size_t fitting;
    struct view_column *columns = lay_out(page, count, 0, &fitting);

    if (key >= fitting && key < shown->width) {
        free_columns(columns, count);
        columns = lay_out(page, count, key, &fitting);
    }
    for (size_t line = 0; line <= shown->count; line++) {
        for (size_t c = 0; c < fitting; c++)
            put_cell(out, &columns[c], line);
        while (out->count && out->at[out->count - 1] == ' ')
            out->count--;
        bytes_put_char(out, '\n');
    }
    view_put_footer(page, shown->width - fitting);
    uselocale(before);
    free_columns(columns, count);
    return true;
}
