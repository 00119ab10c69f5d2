/* Rules for reading, a line each. The numbers come first, so that long names disturb nothing. */
#include "formats/write/buffered.h"
#include "lib/base/number.h"
#include "lib/kinds/rules/rules.h"

/* Rules that were measured again show their old lift in place of the measure that ranks. */
static size_t last_measure(const struct head *head)
{
    if (head->schema.count > RULE_OLD_LIFT)
        return RULE_OLD_LIFT;
    return head->rank.column && strcmp(head->rank.column, "fitness") == 0 ? RULE_FITNESS
                                                                          : RULE_LEVERAGE;
}

static void put_origin(const struct head *head, double baskets, byte_array *out)
{
    double level = summary_number(head, "significance");

    if (rules_were_measured_again(head)) {
        bytes_printf(out, "Earlier rules, measured in %.0f basket%s.\n", baskets, PLURAL(baskets));
        return;
    }
    bytes_printf(out, "Rules from %.0f basket%s, ", baskets, PLURAL(baskets));
    if (level > 0)
        bytes_printf(out, "tested against chance at %g", level);
    else
        bytes_put_string(out, "not tested against chance");
    if (side_data_find(&head->side_data, "item_counts"))
        bytes_put_string(out, "; each item's best.\n");
    else
        bytes_printf(out, "; the search %s.\n",
                     summary_number(head, "proved") > 0 ? "missed none" : "may have missed some");
}

static void put_header(const struct head *head, byte_array *out)
{
    double baskets = summary_number(head, "baskets");

    if (!isnan(baskets))
        put_origin(head, baskets, out);
    bytes_printf(out, "%7s %7s %10s %7s %9s", "count", "support", "confidence", "lift",
                 rule_columns[last_measure(head)].name);
    if (head->schema.count > RULE_P_VALUE)
        bytes_printf(out, " %7s", "p_value");
    bytes_put_string(out, "  rule\n");
}

/* An item that would read as two is put in quotes. */
static void put_side(const struct column *column, size_t row, bool by_index, byte_array *out)
{
    const struct table *items = column->field->labels;
    byte_array label = {0};

    for (size_t i = 0; i < column_size(column, row); i++) {
        uint32_t item = column_indices(column, row)[i];
        label.count = 0;
        if (by_index)
            bytes_put_integer(&label, items->records.origins.at[item]);
        else
            table_label(items, item, &label);
        const char *quote = label.count && memmem(label.at, label.count, " & ", 3) ? "\"" : "";
        bytes_printf(out, "%s%s", i ? " & " : "", quote);
        bytes_put_visible(out, (struct text){label.at, label.count});
        bytes_put_string(out, quote);
    }
    array_free(&label);
}

/* After a blank, in so many places. A missing one is a dash. */
static void put_figure(double value, int places, int decimals, const char *unit, byte_array *out)
{
    if (isnan(value))
        bytes_printf(out, " %*s", places, "-");
    else
        bytes_printf(out, " %*.*f%s", places - (int)strlen(unit), decimals, value, unit);
}

static void put_p_value(double p, byte_array *out)
{
    if (p < 0.001)
        bytes_printf(out, " %7s", p < 1e-9 ? "<1e-9" : p < 1e-6 ? "<1e-6" : "<0.001");
    else
        put_figure(p, 7, 3, "", out);
}

/* `mirror` is the row of the same rule turned round, or else `row`. */
static void put_rule(const struct head *head, const struct batch *batch, size_t row, size_t mirror,
                     bool by_index, byte_array *out)
{
    size_t last = last_measure(head);
    double n[RULE_COLUMNS] = {0};

    for (size_t c = RULE_COUNT; c < head->schema.count; c++)
        n[c] = column_number(batch_column(batch, c), row);
    bytes_printf(out, "%7.0f", n[RULE_COUNT]);
    put_figure(100 * n[RULE_SUPPORT], 7, n[RULE_SUPPORT] < 0.001 ? 4 : 2, "%", out);
    if (mirror == row)
        put_figure(100 * n[RULE_CONFIDENCE], 10, 1, "%", out);
    else
        bytes_printf(out, " %4.0f%% %3.0f%%", 100 * n[RULE_CONFIDENCE],
                     100 * column_number(batch_column(batch, RULE_CONFIDENCE), mirror));
    put_figure(n[RULE_LIFT], 7, n[RULE_LIFT] < 1000 ? 2 : 0, "", out);
    put_figure(n[last], 9, last == RULE_OLD_LIFT ? 2 : fabs(n[last]) < 0.001 ? 6 : 4, "", out);
    if (head->schema.count > RULE_P_VALUE)
        put_p_value(n[RULE_P_VALUE], out);
    bytes_put_string(out, "  ");
    put_side(batch_column(batch, RULE_ANTECEDENT), row, by_index, out);
    bytes_put_string(out, mirror == row ? " -> " : " <-> ");
    put_side(batch_column(batch, RULE_CONSEQUENT), row, by_index, out);
    bytes_put_char(out, '\n');
}

static bool begin(struct printer *printer, byte_array *out)
{
    put_header(printer->head, out);
    return true;
}

static void put_record(const struct printer *printer, const struct batch *batch, size_t row,
                       byte_array *out)
{
    put_rule(printer->head, batch, row, row, printer->options.by_index, out);
}

const struct print_style rules_style = {begin, put_record};

/* A rule and its mirror share a line, so twice as many records are held as there are lines. */
bool rules_put_view(struct text_page *page)
{
    const struct batch *records = page->records;
    struct batch shown = {0};
    rule_lines lines = {0};

    put_header(page->head, &page->out);
    if (records->count)
        rule_lines_find(&lines, batch_column(records, RULE_ANTECEDENT),
                        batch_column(records, RULE_CONSEQUENT), VIEW_RECORDS);
    for (size_t i = 0; i < lines.count; i++)
        put_rule(page->head, records, lines.at[i].row, lines.at[i].mirror, false, &page->out);
    shown.count = rule_lines_rules(&lines);
    page->records = &shown;
    view_put_footer(page, 0);
    page->records = records;
    if (shown.count > lines.count)
        bytes_put_string(
            &page->out,
            "A <-> B is two rules, with the confidence of A -> B and then of B -> A.\n");
    array_free(&lines);
    return true;
}
