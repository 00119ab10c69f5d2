#include "lib/kinds/plot.h"

#include <inttypes.h>

#include "lib/features/excerpts.h"
#include "lib/kinds/biclusters/biclusters.h"
#include "lib/kinds/clusters/clusters.h"
#include "lib/kinds/forest/forest.h"
#include "lib/kinds/formula/forecast.h"
#include "lib/kinds/rules/rules.h"
#include "lib/kinds/scores/scores.h"
#include "lib/kinds/tree/tree.h"
#include "lib/plot/page.h"

const char *const plot_format_names[] = {"svg", "html", NULL};

enum { USUAL_COLUMNS = 12, USUAL_CLASSES = 40, MOST_SHARDS = 12 };

struct picture {
    const char *kind;
    const char *title;
    const char *noun; /* for one record */
    plot_function *draw;
    size_t count; /* unless the options give one */
    bool model;   /* all of its records are needed, in their order */
    bool made;    /* its columns are a result's own, whatever the input had of the same names */

    /* For a kind whose head decides the noun, or has something to warn of. */
    const char *(*noun_of)(const struct head *head);
    const char *(*caveats)(string_array *pool, const struct head *head);

    bool (*accepts)(const struct head *head); /* for a row that takes only some of its kind */
};

static const struct picture pictures[] = {
    {"biclusters", "Modules", "module", biclusters_plot, .count = 10, .made = true,
     .caveats = modules_caveats, .accepts = modules_recognise},
    {"biclusters", "Biclusters", "bicluster", biclusters_plot, .count = 5, .made = true},
    {"histogram", "Biclusters by size", "size", histogram_plot, .made = true},
    {"rules", "Association rules", "rule", rules_plot, .count = 20, .made = true,
     .caveats = rules_caveats},
    {"clusters", "Topics", "document", clusters_plot, .count = 100,
     .accepts = clusters_are_of_text},
    {"clusters", "Clusters", NULL, clusters_plot, .count = 40, .noun_of = clustered_noun},
    {"tree", "Decision tree", "node", tree_plot, .count = 60, .model = true, .made = true},
    {"forest", "Model of classes", "node", forest_plot, .count = 40, .model = true, .made = true},
    {"formula", "Regression", "coefficient", formula_plot, .count = 30, .model = true,
     .made = true},
    {"scores", "Scores", "evaluation", scores_plot, .count = USUAL_CLASSES, .made = true},
    {"baskets", "Baskets", "basket", columns_plot, .count = USUAL_COLUMNS, .made = true},
    {"documents", "Documents", "document", columns_plot, .count = USUAL_COLUMNS},
    {"matrix", "Matrix", "row", columns_plot, .count = USUAL_COLUMNS},
    {NULL, "Records", "record", columns_plot, .count = USUAL_COLUMNS},
};

struct plotter {
    struct picture picture;
    struct prediction_plot *predictions; /* drawn in place of the kind's own picture; or NULL */
    struct forecast_plot *forecast;      /* the same, and in place of that */
    size_t score_column;
    struct bicluster_sets sets;
    struct plot_data data;
    struct svg svg;
    const char *fallback_note; /* why the picture is not the usual one */
};

/* The latest failure is no error: it is said, and the picture says it too. */
static void note_fallback(struct plotter *self, const char *what)
{
    const char *reason = phrase(&self->svg.pool, "%s", error_latest()->message);

    warn("cannot draw %s: %s", what, reason);
    self->fallback_note = phrase(&self->svg.pool, " Cannot draw %s: %s.", what, reason);
}

static bool choose_picture(struct plotter *self, const struct head *head,
                           const struct prediction_options *options)
{
    const struct picture *picture = pictures;
    bool asked = options->truth || options->predicted || options->as;

    while (picture->kind && (strcmp(picture->kind, head->kind) != 0 ||
                             (picture->accepts && !picture->accepts(head))))
        picture++;
    self->picture = *picture;
    if (!asked && prediction_column(head) == NO_COLUMN)
        return true;
    if (!asked && (self->forecast = forecast_plot_create(head, prediction_target(head))))
        self->picture = (struct picture){.title = "Forecast", .noun = "record"};
    else if ((self->predictions = prediction_plot_create(head, options)))
        self->picture = (struct picture){.title = "Predictions",
                                         .noun = "record",
                                         .count = USUAL_CLASSES,
                                         .caveats = picture->caveats};
    else if (!asked)
        note_fallback(self, "predicted against actual");
    return self->predictions || !asked;
}

static double column_score(const void *column, const struct batch *batch, size_t row)
{
    return column_number(batch_column(batch, *(const size_t *)column), row);
}

static struct plot_ranking choose_ranking(struct plotter *self, const struct head *head)
{
    struct sort_key rank = head->rank;

    self->score_column = rank.column ? schema_find(&head->schema, rank.column) : NO_COLUMN;
    if (self->score_column != NO_COLUMN &&
        type_is_number(head->schema.at[self->score_column]->type))
        return (struct plot_ranking){rank.column, rank.descending, column_score,
                                     &self->score_column};
    if (bicluster_sets_find(&self->sets, &head->schema, "ranking by area"))
        return (struct plot_ranking){"area", true, bicluster_area, &self->sets};
    return (struct plot_ranking){0};
}

static bool read_data(struct plotter *self, struct reader *input, size_t count)
{
    if (self->picture.model)
        return plot_data_read(&self->data, input, (struct plot_ranking){0}, SIZE_MAX, NULL, NULL);
    if (self->forecast)
        return plot_data_read(&self->data, input, (struct plot_ranking){0}, REPORT_RECORDS,
                              forecast_plot_add, self->forecast);
    return plot_data_read(&self->data, input, choose_ranking(self, &input->head),
                          MAX(count, REPORT_RECORDS),
                          self->predictions ? prediction_plot_add : NULL, self->predictions);
}

static void draw(struct plotter *self, size_t count)
{
    size_t most = count ? count : self->picture.count;

    if (!self->data.input->records) {
        warn("there are no records to draw");
        return;
    }
    if (self->forecast) {
        forecast_plot_draw(self->forecast, &self->svg);
        return;
    }
    if (self->predictions ? prediction_plot_draw(self->predictions, &self->svg, &self->data, most)
                          : self->picture.draw(&self->svg, &self->data, most))
        return;
    note_fallback(self, "the usual picture");
    columns_plot(&self->svg, &self->data, count ? count : USUAL_COLUMNS);
}

static const char *phrase_missing_shards(string_array *pool, const struct plot_data *data)
{
    const struct column *shards = table_numbers(plot_data_table(data, "missing_shards"), "shard");

    if (!shards || !shards->count)
        return "";
    size_t shown = MIN(shards->count, MOST_SHARDS);
    const char *list = phrase_cell(pool, shards, 0);

    for (size_t i = 1; i < shown; i++)
        list = phrase(pool, "%s%s%s", list, i + 1 < shards->count ? ", " : " and ",
                      phrase_cell(pool, shards, i));
    if (shown < shards->count)
        list = phrase(pool, "%s and %s more", list, phrase_count(pool, shards->count - shown));
    return phrase(pool, " This is a partial merge, without shard%s %s.", PLURAL(shards->count),
                  list);
}

static const char *phrase_intro(struct plotter *self, const struct reader *input)
{
    const struct picture *picture = &self->picture;
    string_array *pool = &self->svg.pool;
    struct shard shard = input->head.shard;
    const char *noun = picture->noun ? picture->noun : picture->noun_of(&input->head);

    return phrase(
        pool, "%s%s.%s%s%s%s",
        input->records ? phrase_amount(pool, input->records, noun) : "There are no records",
        input->tail.cut ? ", the top of a longer list" : "",
        shard.count ? phrase(pool, " This is only shard %" PRIu64 " of %" PRIu64 ".", shard.index,
                             shard.count)
                    : "",
        phrase_missing_shards(pool, &self->data),
        picture->caveats ? picture->caveats(pool, &input->head) : "", self->fallback_note);
}

bool plot(struct reader *input, const struct plot_options *options, byte_array *out)
{
    struct plotter self = {.fallback_note = ""};
    bool ok = choose_picture(&self, &input->head, &options->predictions) &&
              read_data(&self, input, options->count);

    if (ok) {
        side_data_drop(&input->head.side_data, EXCERPTS);
        side_data_drop(&input->tail.side_data, EXCERPTS);
        if (!self.picture.made)
            plot_data_hide_ignored(&self.data);
        draw(&self, options->count);
        struct page page = {options->title ? options->title : self.picture.title,
                            phrase_intro(&self, input), &self.svg, &self.data};
        (options->format == PLOT_HTML ? page_put_html : page_put_svg)(out, &page);
    }
    prediction_plot_free(self.predictions);
    forecast_plot_free(self.forecast);
    plot_data_free(&self.data);
    svg_free(&self.svg);
    return ok;
}
