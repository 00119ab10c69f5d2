/* Biclusters: the sizes and scores of all of them, and then the best one by one. */
#include "lib/plot/picture.h"

static void mark_biclusters(struct scatter *scatter, const struct table *table, size_t count,
                            bool ringed)
{
    const struct column *rows = table_sets(table, "rows");
    const struct column *cols = table_sets(table, "cols");
    const struct column *msr = table_numbers(table, "msr");

    for (size_t row = 0; row < count; row++) {
        double height = (double)column_size(rows, row);
        double width = (double)column_size(cols, row);
        array_push(&scatter->marks,
                   msr ? (struct mark){height * width, number_at(msr, row), width, .ringed = ringed}
                       : (struct mark){width, height, .ringed = ringed});
    }
}

static void draw_all(struct svg *svg, const struct digest *digest, size_t shown)
{
    bool scored = table_numbers(digest->sample, "msr");
    struct scatter scatter = {.x = scored ? "cells (rows × columns)" : "columns",
                              .y = scored ? "MSR (lower is more coherent)" : "rows",
                              .shade = scored ? "columns" : NULL,
                              .ring = "the best"};

    mark_biclusters(&scatter, digest->sample, digest->sample->records.count, false);
    mark_biclusters(&scatter, digest->leaders, shown, true);
    svg_end_figure(svg, scatter_draw(svg, &scatter), scored ? "Size and coherence" : "Sizes",
                   phrase(&svg->pool, "Shows %s%s. Rings mark %s.",
                          phrase_sample(&svg->pool, digest, "bicluster"),
                          scored ? "" : "; those of one size hide each other",
                          phrase_leaders(&svg->pool, digest, shown, "bicluster")));
}

bool picture_biclusters(struct svg *svg, const struct digest *digest, size_t most)
{
    size_t shown = MIN(most, digest->leaders->records.count);

    if (!table_sets(digest->leaders, "rows") || !table_sets(digest->leaders, "cols"))
        return fail("the sets 'rows' and 'cols' are needed");
    if (shown < digest->input->records)
        draw_all(svg, digest, shown);
    for (size_t place = 0; place < shown; place++) {
        if (picture_heat_map(svg, digest, place))
            continue;
        if (!svg->figures.count)
            draw_all(svg, digest, shown);
        svg_end_figure(svg, 0, "No heat maps", "The biclusters come without their matrix.");
        break;
    }
    return true;
}
