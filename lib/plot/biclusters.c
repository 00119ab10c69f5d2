/* Biclusters: the shapes of all of them, and then the best one by one. */
#include "lib/plot/picture.h"

static void mark_shapes(struct scatter *scatter, const struct table *table, size_t count,
                        bool ringed)
{
    const struct column *rows = table_sets(table, "rows");
    const struct column *cols = table_sets(table, "cols");
    const struct column *score = scatter->shade ? table_numbers(table, scatter->shade) : NULL;

    for (size_t row = 0; row < count; row++)
        array_push(&scatter->marks,
                   (struct mark){(double)column_size(cols, row), (double)column_size(rows, row),
                                 number_at(score, row), NULL, ringed});
}

static void draw_shapes(struct svg *svg, const struct digest *digest, size_t shown)
{
    struct scatter scatter = {.x = "columns", .y = "rows", .ring = "the best"};

    scatter.shade = table_numbers(digest->sample, "msr") ? "msr" : NULL;
    mark_shapes(&scatter, digest->sample, digest->sample->records.count, false);
    mark_shapes(&scatter, digest->leaders, shown, true);
    svg_end_figure(svg, scatter_draw(svg, &scatter), "Sizes of the biclusters",
                   phrase(&svg->pool, "Shows %s; those of one size hide each other. Rings mark %s.",
                          phrase_sample(&svg->pool, digest, "bicluster"),
                          phrase_leaders(&svg->pool, digest, shown, "bicluster")));
}

bool picture_biclusters(struct svg *svg, const struct digest *digest, size_t most)
{
    size_t shown = MIN(most, digest->leaders->records.count);

    if (!table_sets(digest->leaders, "rows") || !table_sets(digest->leaders, "cols"))
        return fail("the sets 'rows' and 'cols' are needed");
    if (shown < digest->input->records)
        draw_shapes(svg, digest, shown);
    for (size_t place = 0; place < shown; place++) {
        if (picture_heat_map(svg, digest, place))
            continue;
        if (!svg->figures.count)
            draw_shapes(svg, digest, shown);
        svg_end_figure(svg, 0, "No heat maps", "The biclusters come without their matrix.");
        break;
    }
    return true;
}
