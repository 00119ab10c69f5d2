/* What a terminal shows in place of a record stream. Its looks are no contract. */
#include <wchar.h>

#include "formats/write/write.h"
#include "lib/base/number.h"
#include "lib/kinds/clusters/text.h"
#include "lib/kinds/formula/formula.h"
#include "lib/kinds/rules/text.h"
#include "lib/kinds/scores/text.h"
#include "lib/kinds/tree/tree.h"

enum {
    SHOWN_RECORDS = 20,
    SHOWN_BRANCHES = 40,
    SHOWN_TERMS = 100,
    SHOWN_CLASSES = 26,
    GAP = 2,
    NARROWEST_TEXT = 12,
    LONGEST_LIST = 200, /* elements: more than any terminal has room for */
};

struct view {
    struct writer base;
    const struct head *head;
    size_t width;
    struct batch shown;
};

/* A column as it will be shown: its name, then its cells. */
struct panel {
    byte_array lines[1 + SHOWN_RECORDS];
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

static void spell_real(byte_array *out, double value)
{
    if (isnan(value))
        bytes_put_string(out, "NA");
    else
        bytes_printf(out, fabs(value) >= 1e6 && fabs(value) < 1e15 ? "%.0f" : "%.6g", value);
}

static void spell_list(byte_array *out, const struct column *column, size_t row)
{
    enum type type = column->field->type;

    for (size_t i = 0; i < MIN(column_size(column, row), LONGEST_LIST); i++) {
        bytes_put_string(out, i ? "," : "");
        if (type != TYPE_DENSE)
            table_label(column->field->labels, column_indices(column, row)[i], out);
        if (type == TYPE_SPARSE)
            bytes_put_char(out, ':');
        if (type != TYPE_SET)
            spell_real(out, column_entries(column, row)[i]);
    }
}

static void spell_cell(byte_array *out, const struct column *column, size_t row)
{
    enum type type = column->field->type;

    if (column_is_missing(column, row))
        return;
    if (type == TYPE_INT)
        bytes_put_integer(out, column->integers.at[row]);
    else if (type == TYPE_FLOAT)
        spell_real(out, column->reals.at[row]);
    else if (type_is_text(type))
        bytes_put_text(out, column_text(column, row));
    else
        spell_list(out, column, row);
}

static void fill_panel(struct panel *panel, const struct column *column)
{
    byte_array raw = {0};

    panel->numeric = type_is_number(column->field->type);
    for (size_t line = 0; line <= column->count; line++) {
        raw.count = 0;
        if (line)
            spell_cell(&raw, column, line - 1);
        else
            bytes_put_string(&raw, column->field->name);
        bytes_put_visible(&panel->lines[line], (struct text){raw.at, raw.count});
        size_t width =
            fit(&(struct text){panel->lines[line].at, panel->lines[line].count}, SIZE_MAX);
        panel->wanted = MAX(panel->wanted, width);
    }
    panel->width = panel->numeric ? panel->wanted : MIN(panel->wanted, NARROWEST_TEXT);
    array_free(&raw);
}

/* Numbers are never cut, and the texts share what room is left. Gives how many panels fit. */
static size_t share_width(struct panel *panels, size_t count, size_t room)
{
    size_t used = 0;
    size_t fitting = 0;

    while (fitting < count && (!fitting || used + panels[fitting].width <= room))
        used += panels[fitting++].width + GAP;
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t c = 0; c < fitting && used < room + GAP; c++) {
            if (panels[c].width < panels[c].wanted) {
                panels[c].width++;
                used++;
                grew = true;
            }
        }
    }
    return fitting;
}

static void put_cell(byte_array *out, const struct panel *panel, size_t line)
{
    struct text text = {panel->lines[line].at, panel->lines[line].count};
    size_t width = fit(&text, SIZE_MAX);
    bool cut = width > panel->width;

    if (cut)
        width = fit(&text, panel->width - 3) + 3;
    int padding = (int)(panel->width - width);
    bytes_printf(out, "%*s", panel->numeric ? padding : 0, "");
    bytes_put_text(out, text);
    bytes_printf(out, "%s%*s", cut ? "..." : "", (panel->numeric ? 0 : padding) + GAP, "");
}

static void put_footer(byte_array *out, size_t records, size_t more_records, size_t more_columns)
{
    if (!records)
        bytes_put_string(out, "(no records)\n");
    if (!more_records && !more_columns)
        return;
    bytes_put_string(out, "...");
    if (more_records)
        bytes_printf(out, " and %zu more record%s", more_records, PLURAL(more_records));
    if (more_columns)
        bytes_printf(out, " and %zu more column%s", more_columns, PLURAL(more_columns));
    bytes_put_string(out, "; pipe to adit-print for all\n");
}

static void put_view(const struct view *view, byte_array *out)
{
    const struct batch *shown = &view->shown;
    size_t count = MIN(shown->width, view->width / GAP);
    struct panel *panels = memory_zeroed(count, sizeof *panels);

    for (size_t c = 0; c < count; c++)
        fill_panel(&panels[c], batch_column(shown, c));
    size_t fitting = share_width(panels, count, view->width);
    for (size_t line = 0; line <= shown->count; line++) {
        for (size_t c = 0; c < fitting; c++)
            put_cell(out, &panels[c], line);
        while (out->count && out->at[out->count - 1] == ' ')
            out->count--;
        bytes_put_char(out, '\n');
        for (size_t c = 0; c < count; c++)
            array_free(&panels[c].lines[line]);
    }
    put_footer(out, shown->count, view->base.records - shown->count, shown->width - fitting);
    free(panels);
}

static void put_rules(const struct view *view, byte_array *out)
{
    rule_text_open(view->head, out);
    for (size_t row = 0; row < view->shown.count; row++)
        rule_text_line(view->head, &view->shown, row, false, out);
    put_footer(out, view->shown.count, view->base.records - view->shown.count, 0);
}

static bool admit(struct writer *base, struct piece *piece)
{
    struct batch *shown = &((struct view *)base)->shown;

    batch_copy(shown, &piece->batch, 0, MIN(piece->batch.count, SHOWN_RECORDS - shown->count));
    return true;
}

static bool finish(struct writer *base, const struct tail *tail)
{
    struct view *view = (struct view *)base;
    byte_array out = {0};

    (void)tail;
    if (!batch_expand(&view->shown))
        return false;
    if (class_scores_recognise(view->head))
        score_text_open(view->head, SHOWN_CLASSES, &out);
    locale_t before = uselocale(text_utf8_locale());
    if (clusters_are_fresh(view->head))
        cluster_text_put(view->head, &out);
    else if (rules_recognise(view->head))
        put_rules(view, &out);
    else
        put_view(view, &out);
    uselocale(before);
    bool ok = sink_write(&base->sink, &out);
    array_free(&out);
    return ok;
}

static void close_view(struct writer *base)
{
    batch_free(&((struct view *)base)->shown);
}

struct writer *view_writer_open(struct sink sink, const struct head *head, size_t width)
{
    struct view *view = memory_zeroed(1, sizeof *view);
    struct print_options text = {.format = PRINT_TEXT};

    view->base =
        (struct writer){.sink = sink, .admit = admit, .finish = finish, .close = close_view};
    view->head = head;
    view->width = width;
    writer_begin(&view->base, &head->schema);
    batch_reset(&view->shown, &head->schema);
    if (formula_check_head(head))
        return formula_writer_open(sink, head, text, SHOWN_TERMS, &view->base);
    if (tree_check_head(head))
        return tree_writer_open(sink, head, text, SHOWN_BRANCHES, &view->base);
    return &view->base;
}
