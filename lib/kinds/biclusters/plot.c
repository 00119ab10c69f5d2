/* Biclusters: the sizes and scores of all of them, and then the best one by one. Or their
 * histogram. */
#include "lib/kinds/biclusters/bicluster.h"
#include "lib/plot/data.h"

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

static void draw_all(struct svg *svg, const struct plot_data *data, size_t shown)
{
    bool scored = table_numbers(data->sample, "msr");
    struct scatter scatter = {.x = scored ? "cells (rows × columns)" : "columns",
                              .y = scored ? "MSR (lower is more coherent)" : "rows",
                              .shade = scored ? "columns" : NULL,
                              .ring = "the best"};

    mark_biclusters(&scatter, data->sample, data->sample->records.count, false);
    mark_biclusters(&scatter, data->best, shown, true);
    svg_end_figure(svg, scatter_draw(svg, &scatter), scored ? "Size and coherence" : "Sizes",
                   phrase(&svg->pool, "Shows %s%s. Rings mark %s.",
                          phrase_sample(&svg->pool, data, "bicluster"),
                          scored ? "" : "; those of one size hide each other",
                          phrase_best(&svg->pool, data, shown, "bicluster")));
}

bool biclusters_plot(struct svg *svg, const struct plot_data *data, size_t most)
{
    const struct reader *input = data->input;
    size_t shown = MIN(most, data->best->records.count);
    struct bicluster_list list;

    if (!bicluster_list_init(&list, &input->head, &input->tail, data->best, input->records,
                             &svg->pool))
        return false;
    svg->finding = phrase_finding(&list);
    if (list.down || list.enrichment)
        biclusters_draw_overview(svg, &list);
    if (!list.down && (list.enrichment ? OVERVIEW_LINES : shown) < input->records)
        draw_all(svg, data, shown);
    for (size_t place = 0; place < shown; place++) {
        if (bicluster_heat_map(svg, &list, place))
            continue;
        if (!svg->figures.count)
            draw_all(svg, data, shown);
        svg_end_figure(svg, 0, "No heat maps", "The biclusters come without their matrix.");
        break;
    }
    bicluster_list_free(&list);
    return true;
}

static bool draw_counts(struct svg *svg, const struct plot_data *data, const char *name,
                        const char *title, const char *meaning)
{
    const struct column *rows = table_numbers(data->sample, "n_rows");
    const struct column *cols = table_numbers(data->sample, "n_cols");
    const struct column *counts = table_numbers(data->sample, name);
    struct scatter scatter = {.x = "columns", .y = "rows", .shade = "biclusters"};

    if (!rows || !cols || !counts)
        return fail("the columns 'n_rows', 'n_cols' and 'count' are needed");
    for (size_t row = 0; row < counts->count; row++) {
        struct mark mark = {
            .x = number_at(cols, row), .y = number_at(rows, row), .shade = number_at(counts, row)};
        mark.tooltip = phrase(&svg->pool, "%g × %g: %s", mark.y, mark.x,
                              phrase_number(&svg->pool, mark.shade, 4));
        array_push(&scatter.marks, mark);
    }
    svg_end_figure(
        svg, scatter_draw(svg, &scatter), title,
        phrase(&svg->pool, "%s Shows %s.", meaning, phrase_sample(&svg->pool, data, "size")));
    return true;
}

bool histogram_plot(struct svg *svg, const struct plot_data *data, size_t most)
{
    (void)most;
    draw_counts(svg, data, "count", "Biclusters of each size",
                "How many have just so many rows and columns.");
    draw_counts(svg, data, "at_least", "Biclusters of at least each size",
                "How many would pass these values of --min-rows and --min-cols.");
    return svg->figures.count;
}
