/* Rules for reading, a line each. The numbers come first, so that long names disturb nothing. */
#include "formats/write/buffered.h"
#include "lib/base/number.h"
#include "lib/kinds/rules/rules.h"

static size_t last_measure(const struct head *head)
{
    return head->rank.column && strcmp(head->rank.column, "fitness") == 0 ? RULE_FITNESS
                                                                          : RULE_LEVERAGE;
}

static void put_header(const struct head *head, byte_array *out)
{
    double baskets = summary_number(head, "baskets");

    if (!isnan(baskets))
        bytes_printf(out, "Rules from %.0f basket%s; %s.\n", baskets, PLURAL(baskets),
                     summary_number(head, "proved") > 0 ? "the search is proved to have missed none"
                                                        : "the search may have missed some");
    bytes_printf(out, "%7s %7s %10s %7s %9s  rule\n", "count", "support", "confidence", "lift",
                 rule_columns[last_measure(head)].name);
}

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
        bytes_put_string(out, i ? " & " : "");
        bytes_put_visible(out, (struct text){label.at, label.count});
    }
    array_free(&label);
}

static void put_rule(const struct head *head, const struct batch *batch, size_t row, bool by_index,
                     byte_array *out)
{
    double n[RULE_COLUMNS];

    for (size_t c = RULE_COUNT; c < RULE_COLUMNS; c++)
        n[c] = column_number(batch_column(batch, c), row);
    bytes_printf(out, "%7.0f %6.*f%% %9.1f%% %7.*f %9.*f  ", n[RULE_COUNT],
                 n[RULE_SUPPORT] < 0.001 ? 4 : 2, 100 * n[RULE_SUPPORT], 100 * n[RULE_CONFIDENCE],
                 n[RULE_LIFT] < 1000 ? 2 : 0, n[RULE_LIFT],
                 fabs(n[last_measure(head)]) < 0.001 ? 6 : 4, n[last_measure(head)]);
    put_side(batch_column(batch, RULE_ANTECEDENT), row, by_index, out);
    bytes_put_string(out, " -> ");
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
    put_rule(printer->head, batch, row, printer->options.by_index, out);
}

const struct print_style rules_style = {begin, put_record};

bool rules_put_view(struct text_page *page)
{
    put_header(page->head, &page->out);
    for (size_t row = 0; row < page->records->count; row++)
        put_rule(page->head, page->records, row, false, &page->out);
    view_put_footer(page, 0);
    return true;
}
