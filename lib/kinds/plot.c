#include "lib/plot/plot.h"

#include <inttypes.h>

#include "lib/kinds/predictions/predictions.h"
#include "lib/plot/page.h"

const char *const plot_format_names[] = {"svg", "html", NULL};
const char *const plot_as_names[] = {"auto", "classes", "numbers", NULL};

enum { USUAL_COLUMNS = 12, MOST_SHARDS = 12 };

struct subject {
    const char *kind;
    const char *title;
    const char *noun; /* for one record; NULL for that of clustered_noun */
    picture_function *picture;
    size_t count; /* unless the options give one */
    bool model;   /* all of its records are needed */
};

static const struct subject subjects[] = {
    {"biclusters", "Biclusters", "bicluster", picture_biclusters, 5, false},
    {"histogram", "Biclusters by size", "size", picture_histogram, 0, false},
    {"rules", "Association rules", "rule", picture_rules, 20, false},
    {"clusters", "Clusters", NULL, picture_clusters, 40, false},
    {"tree", "Decision tree", "node", picture_tree, 60, true},
    {"formula", "Regression", "coefficient", picture_formula, 30, true},
    {"scores", "Scores", "evaluation", picture_scores, 40, false},
    {"baskets", "Baskets", "basket", picture_columns, USUAL_COLUMNS, false},
    {"documents", "Documents", "document", picture_columns, USUAL_COLUMNS, false},
    {"matrix", "Matrix", "row", picture_columns, USUAL_COLUMNS, false},
    {NULL, "Records", "record", picture_columns, USUAL_COLUMNS, false},
};

static const struct subject prediction_subject = {
    .title = "Predictions", .noun = "record", .count = 40};

struct plotter {
    const struct subject *subject;
    struct predictions predictions;
    struct digest digest;
    struct svg svg;
    const char *excuse; /* why the picture is not the usual one */
};

static const struct subject *subject_of(const char *kind)
{
    const struct subject *subject = subjects;

    while (subject->kind && strcmp(subject->kind, kind) != 0)
        subject++;
    return subject;
}

/* The latest failure is no error: it is said, and the picture says it too. */
static void excuse(struct plotter *self, const char *what)
{
    const char *reason = phrase(&self->svg.pool, "%s", error_latest()->message);

    warn("cannot draw %s: %s", what, reason);
    self->excuse = phrase(&self->svg.pool, " Cannot draw %s: %s.", what, reason);
}

static bool choose_subject(struct plotter *self, const struct head *head,
                           const struct plot_options *options)
{
    self->subject = subject_of(head->kind);
    if (!predictions_wanted(head, options))
        return true;
    if (predictions_init(&self->predictions, head, options))
        self->subject = &prediction_subject;
    else if (plot_names_predictions(options))
        return false;
    else
        excuse(self, "predicted against actual");
    return true;
}

static void draw(struct plotter *self, size_t count)
{
    const struct subject *subject = self->subject;
    size_t most = count ? count : subject->count;

    if (!self->digest.input->records) {
        warn("there are no records to draw");
        return;
    }
    if (subject->picture ? subject->picture(&self->svg, &self->digest, most)
                         : predictions_draw(&self->predictions, &self->svg, &self->digest, most))
        return;
    excuse(self, "the usual picture");
    picture_columns(&self->svg, &self->digest, count ? count : USUAL_COLUMNS);
}

static const char *phrase_missing_shards(string_array *pool, const struct digest *digest)
{
    const struct column *shards = table_numbers(digest_table(digest, "missing_shards"), "shard");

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

static const char *phrase_search(string_array *pool, const struct head *head)
{
    return phrase(pool, "%s%s",
                  summary_number(head, "proved") == 0
                      ? " The search is not proved: it may have missed better rules."
                      : "",
                  summary_number(head, "length_limited") > 0
                      ? " Longer rules may matter: see --max-antecedent."
                      : "");
}

static const char *lead_of(struct plotter *self, const struct reader *input)
{
    string_array *pool = &self->svg.pool;
    struct shard shard = input->head.shard;
    const char *noun = self->subject->noun ? self->subject->noun : clustered_noun(&self->digest);

    return phrase(pool, "%s%s.%s%s%s%s",
                  input->records ? phrase_amount(pool, input->records, noun)
                                 : "There are no records",
                  input->tail.cut ? ", the top of a longer list" : "",
                  shard.count ? phrase(pool, " This is only shard %" PRIu64 " of %" PRIu64 ".",
                                       shard.index, shard.count)
                              : "",
                  phrase_missing_shards(pool, &self->digest), phrase_search(pool, &input->head),
                  self->excuse);
}

bool plot(struct reader *input, const struct plot_options *options, byte_array *out)
{
    struct plotter self = {.excuse = ""};
    bool ok = choose_subject(&self, &input->head, options) &&
              digest_read(&self.digest, input,
                          self.subject->model ? SIZE_MAX : MAX(options->count, REPORT_RECORDS),
                          self.subject->picture ? NULL : predictions_add, &self.predictions);

    if (ok) {
        draw(&self, options->count);
        struct page page = {options->title ? options->title : self.subject->title,
                            lead_of(&self, input), &self.svg, &self.digest};
        (options->format == PLOT_HTML ? page_put_report : page_put_sheet)(out, &page);
    }
    predictions_free(&self.predictions);
    digest_free(&self.digest);
    svg_free(&self.svg);
    return ok;
}
