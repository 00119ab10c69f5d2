/* What adit-eval found. */
#include "lib/kinds/scores/scores.h"

#include "lib/plot/picture.h"

static bool draw_measures(struct svg *svg, const struct digest *digest, size_t most)
{
    const struct table *scores = digest->leaders;
    size_t shown = MIN(most, scores->records.count);
    struct bars bars = {0};
    size_t count = 0;

    array_pad(&bars.rows, shown);
    for (size_t c = 0; c < scores->schema.count && count < MAX_MEASURES; c++) {
        const struct column *column = batch_column(&scores->records, c);
        const char *name = column->field->name;
        if (column->field->type != TYPE_FLOAT)
            continue;
        bars.measures[count] = name;
        bars.fractions[count] = strcmp(name, "rmse") != 0 && strcmp(name, "mae") != 0;
        for (size_t row = 0; row < shown; row++)
            bars.rows.at[row].values[count] = number_at(column, row);
        count++;
    }
    if (!count) {
        array_free(&bars.rows);
        return fail("a column of scores is needed");
    }
    for (size_t row = 0; row < shown; row++)
        bars.rows.at[row].label = shown > 1 ? phrase_count(&svg->pool, row + 1) : "";
    svg_end_figure(svg, bars_draw(svg, &bars, (struct point){0}, FIGURE_WIDTH), "The scores",
                   digest->input->records == 1
                       ? "adit-eval(1) defines them."
                       : phrase(&svg->pool, "Shows %s.",
                                phrase_leaders(&svg->pool, digest, shown, "evaluation")));
    return true;
}

bool picture_scores(struct svg *svg, const struct digest *digest, size_t most)
{
    const struct reader *input = digest->input;

    if (!draw_measures(svg, digest, most))
        return false;
    if (class_scores_recognise(&input->head) && !input->tail.joined)
        picture_confusion(svg, &input->head.side_data, most, "");
    return true;
}
