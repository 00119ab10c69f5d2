/* A clustering: the clusters' sizes and words, the Pareto front, and each K that was tried. */
#include "lib/kinds/clusters/clusters.h"
#include "lib/plot/data.h"

enum { MOST_SOLUTIONS = 5000 };

static void draw_sizes(struct svg *svg, const struct plot_data *data, size_t most)
{
    const struct table *clusters = plot_data_table(data, "clusters");
    const struct column *sizes = table_numbers(clusters, "size");
    const struct column *similarity = table_numbers(clusters, "similarity");
    const struct column *words = table_texts(clusters, "words");
    const char *features = clusters_are_of_text(&data->input->head) ? "words" : "columns";
    string_array *pool = &svg->pool;
    struct bars bars = {.measures = {phrase(pool, "%ss", clustered_noun(&data->input->head)),
                                     similarity ? "mean similarity" : NULL}};
    double total = 0;

    if (!sizes || !sizes->count)
        return;
    size_t shown = MIN(most, sizes->count);
    for (size_t row = 0; row < shown; row++)
        array_push(&bars.rows,
                   (struct bar_row){phrase(pool, "Cluster %s", phrase_label(pool, clusters, row)),
                                    words ? phrase_cell(pool, words, row) : NULL,
                                    {number_at(sizes, row), number_at(similarity, row)}});
    for (size_t row = 0; row < sizes->count; row++)
        total += number_at(sizes, row);
    svg_end_figure(svg, bars_draw(svg, &bars, (struct point){0}, FIGURE_WIDTH),
                   phrase(pool, "The clusters and their %s", features),
                   phrase(pool, "Shows %s, with the %s that set each apart.%s",
                          phrase_part(pool, "largest", shown, sizes->count, "cluster"), features,
                          total > (double)data->input->records
                              ? " The sizes are as they were found: records were dropped since."
                              : ""));
}

static void draw_front(struct svg *svg, const struct table *front)
{
    const struct column *ch = table_numbers(front, "ch");
    const struct column *db = table_numbers(front, "db");
    const struct column *k = table_numbers(front, "k");
    const struct column *chosen = table_numbers(front, "chosen");
    struct scatter scatter = {.x = "Calinski-Harabasz index (higher is better)",
                              .y = "Davies-Bouldin index (lower is better)",
                              .ring = "chosen"};
    string_array *pool = &svg->pool;

    if (!ch || !db || !ch->count)
        return;
    size_t shown = MIN(ch->count, MOST_SOLUTIONS);
    for (size_t row = 0; row < shown; row++) {
        const char *tooltip = phrase(pool, "solution %zu, K = %g", row + 1, number_at(k, row));
        array_push(&scatter.marks,
                   (struct mark){number_at(ch, row), number_at(db, row), number_at(k, row), tooltip,
                                 number_at(chosen, row) > 0,
                                 row && number_at(k, row) == number_at(k, row - 1)});
        if (k && number_at(k, row) != number_at(k, 0))
            scatter.shade = "number of clusters";
    }
    svg_end_figure(svg, scatter_draw(svg, &scatter), "The Pareto front",
                   phrase(pool, "Shows %s that no other%s beats on both indices.",
                          phrase_part(pool, "first", shown, ch->count, "solution"),
                          scatter.shade ? " with as many clusters" : ""));
}

static void draw_range(struct svg *svg, const struct table *range, size_t most)
{
    const struct column *k = table_numbers(range, "k");
    struct bars bars = {.measures = {"Calinski-Harabasz", "Davies-Bouldin", "modularity"}};

    if (!k || k->count < 2)
        return;
    size_t shown = MIN(most, k->count);
    for (size_t row = 0; row < shown; row++) {
        bool chosen = number_at(table_numbers(range, "chosen"), row) > 0;
        array_push(&bars.rows,
                   (struct bar_row){
                       phrase(&svg->pool, "K = %g%s", number_at(k, row), chosen ? " (chosen)" : ""),
                       NULL,
                       {number_at(table_numbers(range, "ch"), row),
                        number_at(table_numbers(range, "db"), row),
                        number_at(table_numbers(range, "modularity"), row)}});
    }
    svg_end_figure(
        svg, bars_draw(svg, &bars, (struct point){0}, FIGURE_WIDTH), "Each number of clusters",
        phrase(&svg->pool, "Shows %s, one for each K. Davies-Bouldin is better when low.",
               phrase_part(&svg->pool, "first", shown, k->count, "picked solution")));
}

bool clusters_plot(struct svg *svg, const struct plot_data *data, size_t most)
{
    draw_sizes(svg, data, most);
    draw_front(svg, plot_data_table(data, "front"));
    draw_range(svg, plot_data_table(data, "range"), most);
    return svg->figures.count || fail("the side table 'clusters' or 'front' is needed");
}
