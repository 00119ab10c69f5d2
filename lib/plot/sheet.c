#include "lib/plot/markup.h"
#include "lib/plot/page.h"

#define MARGIN 20.0

/* Gives the y below them. */
static double draw_headings(struct svg *sheet, double y, const char *title, double size,
                            const char *caption)
{
    svg_text(sheet, MARGIN, y + size / 2, title,
             (struct lettering){.size = size, .room = FIGURE_WIDTH, .bold = true});
    return svg_paragraph(sheet, MARGIN, y + size + 13, caption,
                         (struct lettering){.room = FIGURE_WIDTH, .colour = PALE_INK});
}

void page_put_sheet(byte_array *out, const struct page *page)
{
    struct svg sheet = {0};
    double y = draw_headings(&sheet, MARGIN, page->title, 20, page->lead);

    for (size_t i = 0; i < page->svg->figures.count; i++) {
        const struct figure *figure = &page->svg->figures.at[i];
        y = ceil(draw_headings(&sheet, y + 12, figure->title, 14, figure->caption));
        bytes_printf(&sheet.out, "<g transform=\"translate(%g %.0f)\">\n", MARGIN, y);
        bytes_put(&sheet.out, figure->body.at, figure->body.count);
        bytes_put_string(&sheet.out, "</g>\n");
        y += figure->height + 12;
    }
    svg_put_opening(out, FIGURE_WIDTH + 2 * MARGIN, y + 8, page->title);
    bytes_put(out, sheet.out.at, sheet.out.count);
    bytes_put_string(out, "</svg>\n");
    svg_free(&sheet);
}
