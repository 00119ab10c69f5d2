#include "lib/plot/page.h"

#include "lib/plot/markup.h"

enum { MOST_COLUMNS = 40, MOST_TABLES = 20, SIDE_RECORDS = 50, MOST_STAGES = 100, CELL_EMS = 160 };

#define MARGIN 20.0

static const char html_head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n"
    "<style>\n"
    "body { max-width: 920px; margin: 2em auto; padding: 0 20px; color: #1f2933;\n"
    "  background: #fff; font: 15px/1.45 Helvetica, Arial, sans-serif; overflow-wrap: break-word }\n"
    "h1 { margin: 0; font-size: 26px }\n"
    "h2 { margin: 1.8em 0 0; padding-top: .8em; border-top: 1px solid #e4e7eb; font-size: 18px }\n"
    "p { margin: .3em 0 .9em; color: #5f6b76 }\n"
    "h1 + strong { display: block; margin: .5em 0; font-size: 17px; font-weight: normal }\n"
    "section { break-inside: avoid }\n"
    "svg { max-width: 100%; height: auto }\n"
    "div { max-height: 32em; overflow: auto }\n"
    "table { border-collapse: collapse; font-size: 13px }\n"
    "th, td { padding: 4px 9px; text-align: left; vertical-align: top; white-space: nowrap }\n"
    "th { position: sticky; top: 0; background: #e4e7eb }\n"
    "tr:nth-child(odd) { background: #f5f7f9 }\n"
    ".number { text-align: right; font-variant-numeric: tabular-nums }\n"
    ".long { min-width: 14em; white-space: normal; overflow-wrap: anywhere }\n"
    "summary { margin: .4em 0; cursor: pointer }\n"
    "li { margin: .3em 0; font: 13px/1.5 monospace }\n"
    "</style>\n";

static void put_section(byte_array *out, const char *title, const char *caption)
{
    bytes_put_string(out, "<section>\n");
    markup_put_element(out, "h2", title);
    markup_put_element(out, "p", caption);
    bytes_put_char(out, '\n');
}

static void put_figure(byte_array *out, const struct figure *figure)
{
    put_section(out, figure->title, figure->caption);
    if (figure->body.count) {
        svg_put_opening(out, FIGURE_WIDTH, figure->height, figure->title);
        bytes_put(out, figure->body.at, figure->body.count);
        bytes_put_string(out, "</svg>\n");
    }
    bytes_put_string(out, "</section>\n");
}

static void put_cell(byte_array *out, const char *tag, const struct field *field, const char *cell)
{
    struct text whole = text_of(cell);
    struct text start = markup_fit(whole, CELL_EMS);

    bytes_printf(out, "<%s%s>", tag,
                 type_is_number(field->type) ? " class=\"number\""
                 : markup_width(start) > 16  ? " class=\"long\""
                                             : "");
    markup_put(out, start);
    bytes_printf(out, "%s</%s>", start.length < whole.length ? ELLIPSIS : "", tag);
}

/* With no `columns`, all of the table's. */
static void put_table(byte_array *out, const struct table *table, const size_array *columns,
                      size_t rows)
{
    size_t total = columns ? columns->count : table->schema.count;
    size_t width = MIN(total, MOST_COLUMNS);
    const struct column *shown[MOST_COLUMNS];
    string_array pool = {0};

    bytes_put_string(out, "<div><table>\n<tr>");
    for (size_t c = 0; c < width; c++) {
        shown[c] = batch_column(&table->records, columns ? columns->at[c] : c);
        put_cell(out, "th", shown[c]->field, shown[c]->field->name);
    }
    for (size_t row = 0; row < rows; row++) {
        bytes_put_string(out, "</tr>\n<tr>");
        for (size_t c = 0; c < width; c++)
            put_cell(out, "td", shown[c]->field, phrase_cell(&pool, shown[c], row));
        strings_free(&pool);
    }
    bytes_put_string(out, "</tr>\n</table></div>\n");
    if (width < total)
        bytes_printf(out, "<p>Shows the first %zu of %zu columns.</p>\n", width, total);
}

static void put_records(byte_array *out, string_array *pool, const struct plot_data *data)
{
    size_t shown = MIN(data->best->records.count, REPORT_RECORDS);

    if (!shown)
        return;
    put_section(out, "The records",
                phrase(pool,
                       "Shows %s, with numbers rounded and long lists cut. "
                       "adit-print gives them in full.",
                       phrase_best(pool, data, shown, "record")));
    put_table(out, data->best, &data->shown, shown);
    bytes_put_string(out, "</section>\n");
}

/* Those that describe the result, and not those that only name the members of sets. */
static void put_side_tables(byte_array *out, string_array *pool, const struct reader *input)
{
    table_array tables = {0};

    tables_add_referred(&tables, &input->head.schema);
    for (size_t i = 0; i < input->head.side_data.tables.count; i++)
        tables_add_referred(&tables, &input->head.side_data.tables.at[i]->schema);
    size_t first = tables.count;
    tables_add_all(&tables, &input->head.side_data.tables);
    tables_add_all(&tables, &input->tail.side_data.tables);
    size_t shown = MIN(tables.count - first, MOST_TABLES);

    if (shown)
        put_section(out, "Side tables",
                    phrase(pool, "Shows %s that came with the records.",
                           phrase_part(pool, "first", shown, tables.count - first, "table")));
    for (size_t i = first; i < first + shown; i++) {
        const struct table *table = tables.at[i];
        size_t rows = MIN(table->records.count, SIDE_RECORDS);
        bytes_put_string(out, strcmp(table->name, "summary") ? "<details>" : "<details open=\"\">");
        markup_put_element(
            out, "summary",
            phrase(pool, "%s: %s", phrase_text(pool, text_of(table->name)),
                   phrase_part(pool, "first", rows, table->records.count, "record")));
        put_table(out, table, NULL, rows);
        bytes_put_string(out, "</details>\n");
    }
    bytes_put_string(out, shown ? "</section>\n" : "");
    tables_free(&tables);
}

static void put_provenance(byte_array *out, string_array *pool, const struct head *head)
{
    size_t total = head->provenance.count;
    size_t shown = MIN(total, MOST_STAGES);

    put_section(out, "Provenance",
                total ? phrase(pool, "Shows %s that made the records, with the options in force.",
                               phrase_part(pool, "first", shown, total, "tool"))
                      : "The records came from text, through no other tool.");
    bytes_put_string(out, "<ol>\n");
    for (size_t i = 0; i < shown; i++) {
        const struct stage *stage = &head->provenance.at[i];
        byte_array words = {0};
        bytes_put_string(&words, stage->version);
        for (size_t k = 0; k < stage->options.count; k++)
            bytes_printf(&words, " %s", stage->options.at[k]);
        bytes_put_string(out, "<li>");
        markup_put_element(out, "strong", phrase_text(pool, text_of(stage->tool)));
        bytes_put_char(out, ' ');
        markup_put(out, text_of(phrase_text(pool, (struct text){words.at, words.count})));
        bytes_put_string(out, "</li>\n");
        array_free(&words);
    }
    bytes_put_string(out, "</ol>\n</section>\n");
}

void page_put_html(byte_array *out, const struct page *page)
{
    string_array pool = {0};

    bytes_put_string(out, html_head);
    markup_put_element(out, "title", page->title);
    bytes_put_string(out, "\n</head>\n<body>\n");
    markup_put_element(out, "h1", page->title);
    if (page->svg->finding)
        markup_put_element(out, "strong", page->svg->finding);
    markup_put_element(out, "p", page->intro);
    for (size_t i = 0; i < page->svg->figures.count; i++)
        put_figure(out, &page->svg->figures.at[i]);
    put_records(out, &pool, page->data);
    put_side_tables(out, &pool, page->data->input);
    put_provenance(out, &pool, &page->data->input->head);
    bytes_put_string(out, "</body>\n</html>\n");
    strings_free(&pool);
}

/* Gives the y below them. The finding may be NULL. */
static double draw_headings(struct svg *whole, double y, const char *title, double size,
                            const char *finding, const char *caption)
{
    svg_text(whole, MARGIN, y + size / 2, title,
             (struct text_style){.size = size, .room = FIGURE_WIDTH, .bold = true});
    y += size + 13;
    if (finding)
        y = svg_paragraph(whole, MARGIN, y + 4, finding,
                          (struct text_style){.size = 14, .room = FIGURE_WIDTH});
    return svg_paragraph(whole, MARGIN, y, caption,
                         (struct text_style){.room = FIGURE_WIDTH, .colour = DARK_GREY});
}

void page_put_svg(byte_array *out, const struct page *page)
{
    struct svg whole = {0};
    double y = draw_headings(&whole, MARGIN, page->title, 20, page->svg->finding, page->intro);

    for (size_t i = 0; i < page->svg->figures.count; i++) {
        const struct figure *figure = &page->svg->figures.at[i];
        y = ceil(draw_headings(&whole, y + 12, figure->title, 14, NULL, figure->caption));
        bytes_printf(&whole.out, "<g transform=\"translate(%g %.0f)\">\n", MARGIN, y);
        bytes_put(&whole.out, figure->body.at, figure->body.count);
        bytes_put_string(&whole.out, "</g>\n");
        y += figure->height + 12;
    }
    svg_put_opening(out, FIGURE_WIDTH + 2 * MARGIN, y + 8, page->title);
    bytes_put(out, whole.out.at, whole.out.count);
    bytes_put_string(out, "</svg>\n");
    svg_free(&whole);
}
