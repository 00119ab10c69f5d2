/* A clustering: the clusters with their words and examples, their map, each K, and the front. */
#include "lib/kinds/clusters/clusters.h"
#include "lib/kinds/clusters/map.h"
#include "lib/plot/data.h"

enum { MOST_SOLUTIONS = 5000, MOST_MAPPED = 1000, MOST_EXAMPLES = 3, FEW_CLUSTERS = 24 };

#define TEXT_LEFT 190.0
#define LONGEST_BAR 160.0
#define LINE 17.0
#define PADDING 8.0

struct subject {
    const struct table *clusters;
    bool text;
    const char *noun; /* of a record */
    double total;
    struct cluster_map map;
};

static struct text text_in(const struct table *table, const char *name, size_t row)
{
    const struct column *column = table_texts(table, name);

    return column ? column_text(column, row) : (struct text){0};
}

static const char *phrase_title(string_array *pool, const struct subject *subject, size_t row)
{
    return phrase(pool, "%s %s", subject->text ? "Topic" : "Cluster",
                  phrase_label(pool, subject->clusters, row));
}

static void draw_size(struct svg *svg, const struct subject *subject, size_t row, double y)
{
    const struct column *sizes = table_numbers(subject->clusters, "size");
    double size = number_at(sizes, row);
    string_array *pool = &svg->pool;

    svg_text(svg, PADDING, y, phrase_title(pool, subject, row),
             (struct text_style){.size = 13, .room = 75, .bold = true});
    svg_text(
        svg, PADDING + LONGEST_BAR, y,
        phrase(pool, "%s (%.0f%%)", phrase_number(pool, size, 3), 100 * size / subject->total),
        (struct text_style){.size = 11, .room = 90, .colour = DARK_GREY, .anchor = ANCHOR_END});
    svg_rect(svg,
             (struct box){PADDING, y + LINE - 5,
                          LONGEST_BAR * fmin(fmax(size / number_at(sizes, 0), 0.01), 1), 9},
             subject->map.colours[row % subject->map.k], NULL);
}

/* Gives the y below it. */
static double draw_cluster(struct svg *svg, const struct subject *subject, size_t row, double top)
{
    struct text words = text_in(subject->clusters, "words", row);
    struct text rest = text_in(subject->clusters, "examples", row);
    const char *examples[MOST_EXAMPLES];
    double room = FIGURE_WIDTH - TEXT_LEFT - PADDING;
    double y = top + PADDING + LINE / 2;
    size_t count = 0;

    while (count < MOST_EXAMPLES && (examples[count] = clusters_next_example(&svg->pool, &rest)))
        count++;
    double height = 2 * PADDING + LINE * (double)(1 + MAX(count, 1));
    if (row % 2 == 0)
        svg_rect(svg, (struct box){0, top, FIGURE_WIDTH, height}, STRIPE, NULL);
    draw_size(svg, subject, row, y);
    svg_text(svg, TEXT_LEFT, y,
             words.length ? phrase_text(&svg->pool, words) : "Nothing stands out.",
             (struct text_style){.size = 13, .room = room, .bold = words.length});
    for (size_t i = 0; i < count; i++)
        svg_text(svg, TEXT_LEFT, y += LINE, examples[i],
                 (struct text_style){.room = room, .colour = DARK_GREY});
    return top + height;
}

static void draw_clusters(struct svg *svg, const struct subject *subject, size_t most,
                          size_t records)
{
    size_t count = subject->clusters->records.count;
    size_t shown = MIN(most, count);
    string_array *pool = &svg->pool;
    double y = 0;

    for (size_t row = 0; row < shown; row++)
        y = draw_cluster(svg, subject, row, y);
    svg_end_figure(
        svg, y, subject->text ? "The topics" : "The clusters and their columns",
        phrase(pool, "Shows %s, with the %s that set each apart%s.%s",
               phrase_part(pool, "largest", shown, count, subject->text ? "topic" : "cluster"),
               subject->text ? "words" : "columns",
               text_in(subject->clusters, "examples", 0).length
                   ? " and the openings of its most typical documents"
                   : "",
               subject->total > (double)records
                   ? " The sizes are as they were found: records were dropped since."
                   : ""));
}

static void draw_map(struct svg *svg, const struct subject *subject)
{
    const struct cluster_map *map = &subject->map;
    const char **labels = memory_zeroed(2 * map->k, sizeof *labels);
    const char **tooltips = labels + map->k;
    string_array *pool = &svg->pool;

    for (size_t c = 0; c < map->k; c++) {
        struct text words = text_in(subject->clusters, "words", c);
        labels[c] = phrase(pool, "%zu %s", c + 1,
                           clusters_first_words(pool, words, map->k > FEW_CLUSTERS ? 1 : 2));
        tooltips[c] = phrase(pool, "%s: %s", phrase_title(pool, subject, c),
                             clusters_first_words(pool, words, 3));
    }
    svg_end_figure(
        svg, cluster_map_draw(svg, map, labels, tooltips),
        phrase(pool, "A map of the %ss", subject->noun),
        phrase(
            pool,
            "Shows %s%s, each drawn near those that are most like it. Colours that mix show where %s overlap. "
            "The axes and long distances mean nothing%s.",
            subject->total > (double)map->count ? "a sample of " : "all ",
            phrase_amount(pool, map->count, subject->noun), subject->text ? "topics" : "clusters",
            map->k > CATEGORY_COLOURS ? ", and colours repeat" : ""));
    free(labels);
}

static void draw_overview(struct svg *svg, const struct plot_data *data, size_t most)
{
    const struct head *head = &data->input->head;
    struct subject subject = {plot_data_table(data, "clusters"),
                              clusters_are_of_text(head),
                              clustered_noun(head),
                              0,
                              {0}};
    const struct column *sizes = table_numbers(subject.clusters, "size");

    if (!sizes || !sizes->count)
        return;
    for (size_t row = 0; row < sizes->count; row++)
        subject.total += number_at(sizes, row);
    cluster_map_init(&subject.map, plot_data_table(data, "neighbours"),
                     MIN(sizes->count, MOST_MAPPED));
    draw_clusters(svg, &subject, most, data->input->records);
    if (subject.map.count)
        draw_map(svg, &subject);
    cluster_map_free(&subject.map);
}

static void draw_scores(struct svg *svg, const struct table *range)
{
    struct scatter scatter = {
        .x = "number of topics", .y = "score (higher is better)", .ring = "chosen"};
    string_array *pool = &svg->pool;

    for (size_t row = 0; row < MIN(range->records.count, MOST_SOLUTIONS); row++) {
        double k = number_at(table_numbers(range, "k"), row);
        array_push(&scatter.marks,
                   (struct mark){k, number_at(table_numbers(range, "score"), row), 0,
                                 phrase(pool, "K = %g", k),
                                 number_at(table_numbers(range, "chosen"), row) > 0, row > 0});
    }
    svg_end_figure(
        svg, scatter_draw(svg, &scatter), "How many topics",
        "The score is how closely the documents fit their topics, less a price for the number of topics. "
        "A sharp peak is a clear number. Where the top is flat, give -k to get finer or coarser topics.");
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
    if (!isnan(number_at(table_numbers(range, "score"), 0))) {
        draw_scores(svg, range);
        return;
    }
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
               phrase_part(&svg->pool, "first", shown, k->count, "solution")));
}

bool clusters_plot(struct svg *svg, const struct plot_data *data, size_t most)
{
    draw_overview(svg, data, most);
    draw_range(svg, plot_data_table(data, "range"), most);
    draw_front(svg, plot_data_table(data, "front"));
    svg->finding = clusters_finding(&svg->pool, &data->input->head);
    return svg->figures.count || fail("the side table 'clusters' or 'front' is needed");
}
