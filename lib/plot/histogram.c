/* The counts of biclusters by shape, from bibit-gen --histogram. */
#include "lib/plot/picture.h"

static bool draw_counts(struct svg *svg, const struct digest *digest, const char *name,
                        const char *title, const char *meaning)
{
    const struct column *rows = table_numbers(digest->sample, "n_rows");
    const struct column *cols = table_numbers(digest->sample, "n_cols");
    const struct column *counts = table_numbers(digest->sample, name);
    struct scatter scatter = {.x = "columns", .y = "rows", .shade = "biclusters"};

    if (!rows || !cols || !counts)
        return fail("the columns 'n_rows', 'n_cols' and 'count' are needed");
    for (size_t row = 0; row < counts->count; row++) {
        struct mark mark = {
            .x = number_at(cols, row), .y = number_at(rows, row), .shade = number_at(counts, row)};
        mark.tip = phrase(&svg->pool, "%g × %g: %s", mark.y, mark.x,
                          phrase_number(&svg->pool, mark.shade, 4));
        array_push(&scatter.marks, mark);
    }
    svg_end_figure(
        svg, scatter_draw(svg, &scatter), title,
        phrase(&svg->pool, "%s Shows %s.", meaning, phrase_sample(&svg->pool, digest, "size")));
    return true;
}

bool picture_histogram(struct svg *svg, const struct digest *digest, size_t most)
{
    (void)most;
    draw_counts(svg, digest, "count", "Biclusters of each size",
                "How many have just so many rows and columns.");
    draw_counts(svg, digest, "at_least", "Biclusters of at least each size",
                "How many would pass these values of --min-rows and --min-cols.");
    return svg->figures.count;
}
