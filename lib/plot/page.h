/* Puts the figures together, as one file. */
#ifndef ADIT_PLOT_PAGE_H
#define ADIT_PLOT_PAGE_H

#include "lib/plot/data.h"
#include "lib/plot/svg.h"

enum { REPORT_RECORDS = 100 };

struct page {
    const char *title;
    const char *intro; /* what the records are, and what to know before reading on */
    const struct svg *svg;
    const struct plot_data *data;
};

/* One SVG, with the figures below each other. */
void page_put_svg(byte_array *out, const struct page *page);

/* HTML that is also well-formed XML, with the figures, the tables and the provenance. */
void page_put_html(byte_array *out, const struct page *page);

#endif
