/* What adit-eval found: the scores, and for classes the confusion matrix and each one's own. */
#include "lib/kinds/scores/scores.h"
#include "lib/plot/data.h"

enum { MAX_CLASSES = 24, MAX_SIDE = MAX_CLASSES + 2, ROWS_OF_MEASURES = 2 };

/* After the classes may come a row and a column for the rest, and a column for no prediction. */
struct confusion {
    size_t classes, rows, cols;
    const char *names[MAX_SIDE];
    double counts[MAX_SIDE][MAX_SIDE];
};

static size_t place_of(const struct table *classes, const weighted_rows *shown, struct text name)
{
    const struct column *names = batch_column(&classes->records, CLASS_NAME);
    size_t place = 0;

    while (place < shown->count && !text_equal(name, column_text(names, shown->at[place].row)))
        place++;
    return place;
}

static void count_pairs(struct svg *svg, struct confusion *self, const struct table *classes,
                        const weighted_rows *shown, const struct table *pairs)
{
    const struct column *truths = batch_column(&pairs->records, CONFUSION_TRUTH);
    const struct column *predictions = batch_column(&pairs->records, CONFUSION_PREDICTED);

    self->classes = shown->count;
    self->rows = self->cols = shown->count + (shown->count < classes->records.count);
    for (size_t i = 0; i < shown->count; i++)
        self->names[i] = phrase_label(&svg->pool, classes, shown->at[i].row);
    self->names[shown->count] = "(others)";
    self->names[self->rows] = "(none)";
    for (size_t row = 0; row < pairs->records.count; row++) {
        size_t i = place_of(classes, shown, column_text(truths, row));
        size_t j = column_is_missing(predictions, row)
                       ? self->rows
                       : place_of(classes, shown, column_text(predictions, row));
        self->counts[i][j] +=
            fmax(number_at(batch_column(&pairs->records, CONFUSION_COUNT), row), 0);
        self->cols = MAX(self->cols, j + 1);
    }
}

static void draw_row(struct svg *svg, const struct confusion *self, size_t i, struct box cell)
{
    struct text_style figure = {.anchor = ANCHOR_MIDDLE};
    string_array *pool = &svg->pool;
    double total = 0;

    for (size_t j = 0; j < self->cols; j++)
        total += self->counts[i][j];
    for (size_t j = 0; j < self->cols; j++, cell.x += cell.width) {
        if (self->counts[i][j] <= 0)
            continue;
        const char *count = phrase_number(pool, self->counts[i][j], 4);
        double share = self->counts[i][j] / total;
        svg_rect(svg, cell, ramp_blues(share),
                 phrase(pool, "%s, predicted as %s: %s", self->names[i], self->names[j], count));
        figure.colour = share > 0.5 ? WHITE : 0;
        figure.size =
            floor((cell.width - 2) / svg_text_width(count, (struct text_style){.size = 1}));
        figure.size = fmin(figure.size, cell.width < 44 ? 9 : TEXT_SIZE);
        if (figure.size >= 5)
            svg_text(svg, cell.x + cell.width / 2, cell.y + cell.height / 2, count, figure);
    }
}

static double draw_matrix(struct svg *svg, const struct confusion *self)
{
    struct text_style names = {.size = 11, .room = 170, .anchor = ANCHOR_END};
    double room = fmin(svg_widest(self->names, self->cols, names), names.room);
    double left = room + 36;
    double width = fmin((FIGURE_WIDTH - RAMP_LEGEND_WIDTH - left) / (double)self->cols, 150);
    double height = fmin(fmax(380 / (double)self->rows, 22), 80);
    struct box box = {left, 10, width * (double)self->cols, height * (double)self->rows};
    struct scale shares = scale_linear((struct range){.count = 2, .high = 100}, 5);

    for (size_t i = 0; i < self->rows; i++) {
        double y = box.y + height * (double)i;
        svg_text(svg, left - 7, y + height / 2, self->names[i], names);
        draw_row(svg, self, i, (struct box){left, y, width, height});
    }
    svg_frame(svg, box, (struct stroke){.colour = GREY, .width = 1});
    for (size_t i = 0; i < self->classes; i++)
        svg_frame(svg,
                  (struct box){left + width * (double)i, box.y + height * (double)i, width, height},
                  (struct stroke){.colour = BLACK, .width = 1});
    names.upwards = room > width - 4;
    names.anchor = names.upwards ? ANCHOR_END : ANCHOR_MIDDLE;
    double y = box.y + box.height + (names.upwards ? 7 : 13);
    for (size_t j = 0; j < self->cols; j++)
        svg_text(svg, left + width * ((double)j + 0.5), y, self->names[j], names);
    y += names.upwards ? room + 12 : 22;
    svg_text(svg, left + box.width / 2, y, "predicted class",
             (struct text_style){.anchor = ANCHOR_MIDDLE});
    svg_text(svg, 10, box.y + box.height / 2, "true class",
             (struct text_style){.anchor = ANCHOR_MIDDLE, .upwards = true});
    legend_ramp(svg, &shares, box, "% of the true class", ramp_blues);
    return fmax(y + 12, 185);
}

static double draw_scores(struct svg *svg, const struct table *classes, const weighted_rows *shown)
{
    struct bars bars = {.measures = {"records", "precision", "recall", "F1"},
                        .fractions = {false, true, true, true}};
    const struct column *columns = classes->records.columns.at;

    for (size_t i = 0; i < shown->count; i++) {
        size_t row = shown->at[i].row;
        array_push(&bars.rows, (struct bar_row){phrase_label(&svg->pool, classes, row),
                                                NULL,
                                                {number_at(&columns[CLASS_COUNT], row),
                                                 number_at(&columns[CLASS_PRECISION], row),
                                                 number_at(&columns[CLASS_RECALL], row),
                                                 number_at(&columns[CLASS_F1], row)}});
    }
    return bars_draw(svg, &bars, (struct point){0}, FIGURE_WIDTH);
}

/* The commonest, in the table's order. Gives the phrase for them. */
static const char *choose_classes(struct svg *svg, const struct table *classes, size_t most,
                                  weighted_rows *shown)
{
    size_t total = classes->records.count;

    shown->count = 0;
    for (size_t row = 0; row < total; row++)
        array_push(shown, (struct weighted_row){
                              number_at(batch_column(&classes->records, CLASS_COUNT), row), row});
    weighted_rows_keep_top(shown, most);
    weighted_rows_sort_by_row(shown);
    return shown->count == total ? ""
                                 : phrase(&svg->pool, " Shows the commonest %zu of %s classes.",
                                          shown->count, phrase_count(&svg->pool, total));
}

void class_scores_plot(struct svg *svg, const struct side_data *scores, size_t most,
                       const char *intro)
{
    const struct table *classes = side_data_find(scores, "classes");
    struct confusion confusion = {0};
    weighted_rows shown = {0};

    if (!classes->records.count)
        return;
    const char *cut = choose_classes(svg, classes, MIN(most, MAX_CLASSES), &shown);
    count_pairs(svg, &confusion, classes, &shown, side_data_find(scores, "confusion"));
    svg_end_figure(
        svg, draw_matrix(svg, &confusion), "Predicted against true classes",
        phrase(&svg->pool, "%sCells count records, and the framed ones are right.%s", intro, cut));
    cut = choose_classes(svg, classes, most, &shown);
    svg_end_figure(svg, draw_scores(svg, classes, &shown), "Each class",
                   phrase(&svg->pool,
                          "Precision is the share of a class's predictions that are right, and "
                          "recall the share of its records that are found.%s",
                          cut));
    array_free(&shown);
}

/* The next few columns of scores, from `*next` on. Gives the y below them. */
static double draw_some_measures(struct svg *svg, const struct table *scores, size_t shown,
                                 size_t *next, double y)
{
    static const char *const unbounded[] = {"rmse", "mae", "log_loss", NULL};
    struct bars bars = {0};

    for (size_t count = 0; *next < scores->schema.count && count < MAX_MEASURES; ++*next) {
        const struct column *column = batch_column(&scores->records, *next);
        const char *name = column->field->name;
        if (column->field->type != TYPE_FLOAT)
            continue;
        array_pad(&bars.rows, shown);
        bars.measures[count] = name;
        bars.fractions[count] = !unbounded[text_find_name(text_of(name), unbounded)];
        for (size_t row = 0; row < shown; row++) {
            bars.rows.at[row].label = shown > 1 ? phrase_count(&svg->pool, row + 1) : "";
            bars.rows.at[row].values[count] = number_at(column, row);
        }
        count++;
    }
    return bars_draw(svg, &bars, (struct point){0, y}, FIGURE_WIDTH);
}

static bool draw_measures(struct svg *svg, const struct plot_data *data, size_t most)
{
    size_t shown = MIN(most, data->best->records.count);
    size_t next = 0;
    double y = 0;

    for (int row = 0; row < ROWS_OF_MEASURES; row++)
        y = draw_some_measures(svg, data->best, shown, &next, y);
    if (y == 0)
        return fail("a column of scores is needed");
    svg_end_figure(
        svg, y, "The scores",
        data->input->records == 1
            ? "adit-eval(1) defines them."
            : phrase(&svg->pool, "Shows %s.", phrase_best(&svg->pool, data, shown, "evaluation")));
    return true;
}

bool scores_plot(struct svg *svg, const struct plot_data *data, size_t most)
{
    const struct reader *input = data->input;

    if (!draw_measures(svg, data, most))
        return false;
    if (input->records == 1 && data->best->records.count)
        svg->finding = record_scores_finding(&svg->pool, data->best);
    if (!class_scores_recognise(&input->head) || input->tail.joined)
        return true;
    class_rankings rankings = calibration_read(&input->head.side_data);

    svg->finding = class_scores_finding(&svg->pool, &input->head.side_data);
    rankings_plot(svg, &rankings, most);
    class_scores_plot(svg, &input->head.side_data, most, "");
    rankings_free(&rankings);
    return true;
}
