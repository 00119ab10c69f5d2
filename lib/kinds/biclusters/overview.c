/* A line for each of the first biclusters, with its size and its best terms. */
#include "lib/kinds/biclusters/bicluster.h"
#include "lib/plot/data.h"

#define LINE_HEIGHT 22.0
#define TALL_LINE_HEIGHT 36.0 /* for a term above its evidence */
#define ID_END 52.0
#define BARS_MIDDLE 165.0
#define LONGEST_BAR 58.0
#define WIDTH_END 335.0
#define TERMS_START 360.0
#define ANNOTATION_SHARE 0.4 /* of the room for terms, if there are gene sets too */

struct overview {
    const struct bicluster_list *list;
    double most_rows; /* of one direction */
    double starts[SIDES], rooms[SIDES];
    double line_height;
};

static const struct text_style faint = {.size = 11, .colour = DARK_GREY};

static void draw_headings(struct svg *svg, const struct overview *self)
{
    static const char *const headings[SIDES] = {"best gene set", "best annotation"};
    const struct bicluster_list *list = self->list;
    struct text_style left = {.bold = true};
    struct text_style right = {.bold = true, .anchor = ANCHOR_END};
    double y = LINE_HEIGHT / 2;

    svg_text(svg, ID_END, y, list->down ? "module" : "", right);
    svg_text(svg, BARS_MIDDLE - 5, y, list->down ? "lowered" : "", right);
    svg_text(svg, BARS_MIDDLE + 5, y, list->down ? "raised" : "rows", left);
    svg_text(svg, WIDTH_END, y, phrase(list->pool, "%ss", list->col_noun), right);
    for (size_t side = 0; side < SIDES; side++)
        if (self->rooms[side] > 0)
            svg_text(svg, self->starts[side], y, headings[side], left);
}

static void draw_bar(struct svg *svg, const struct overview *self, size_t count,
                     enum direction direction, double y)
{
    double length = LONGEST_BAR * (double)count / self->most_rows;
    double sign = direction == RAISED ? 1 : -1;
    struct text_style style = faint;

    if (!count)
        return;
    style.anchor = direction == RAISED ? ANCHOR_START : ANCHOR_END;
    svg_rect(svg, (struct box){fmin(BARS_MIDDLE, BARS_MIDDLE + sign * length), y - 6, length, 12},
             direction == RAISED ? VERMILION : BLUE, NULL);
    svg_text(svg, BARS_MIDDLE + sign * (length + 4), y, phrase_count(&svg->pool, count), style);
}

static void draw_line(struct svg *svg, const struct overview *self, size_t place, double y)
{
    const struct bicluster_list *list = self->list;
    struct text_style number = {.anchor = ANCHOR_END};
    size_t lowered = bicluster_lowered(list, place);
    int64_t id = list->down ? enrichment_id(&list->records->schema, &list->records->records, place)
                            : (int64_t)place + 1;

    if (place % 2 == 0)
        svg_rect(svg, (struct box){0, y - self->line_height / 2, FIGURE_WIDTH, self->line_height},
                 STRIPE, NULL);
    svg_text(
        svg, ID_END, y,
        phrase(&svg->pool, "%lld%s", (long long)id, bicluster_is_profile(list, place) ? "*" : ""),
        number);
    draw_bar(svg, self, column_size(list->rows, place) - lowered, RAISED, y);
    draw_bar(svg, self, lowered, LOWERED, y);
    svg_text(svg, WIDTH_END, y, phrase_count(&svg->pool, column_size(list->cols, place)), number);
    for (enum side side = 0; side < SIDES; side++) {
        struct term_range terms = bicluster_terms(list, place, side);
        if (terms.count) {
            svg_text(svg, self->starts[side], y - 7, phrase_term(list, terms.first),
                     (struct text_style){.room = self->rooms[side]});
            svg_text(svg, self->starts[side], y + 8, phrase_term_evidence(list, terms.first),
                     faint);
        } else if (self->rooms[side] > 0) {
            svg_text(svg, self->starts[side], y, "none", faint);
        }
    }
}

static struct overview lay_out(const struct bicluster_list *list, size_t lines)
{
    struct overview self = {list, 1,
                            .line_height = list->enrichment ? TALL_LINE_HEIGHT : LINE_HEIGHT};
    bool genes = !isnan(tested_number(list, SIDE_ROWS, "terms"));
    bool samples = !isnan(tested_number(list, SIDE_COLS, "terms"));
    double room = FIGURE_WIDTH - TERMS_START;
    double border = !samples ? 0 : genes ? room * ANNOTATION_SHARE : room;

    for (size_t place = 0; place < lines; place++) {
        size_t lowered = bicluster_lowered(list, place);
        self.most_rows =
            fmax(self.most_rows, (double)MAX(lowered, column_size(list->rows, place) - lowered));
    }
    self.starts[SIDE_COLS] = TERMS_START;
    self.rooms[SIDE_COLS] = border - 10;
    self.starts[SIDE_ROWS] = TERMS_START + border;
    self.rooms[SIDE_ROWS] = genes ? room - border : 0;
    return self;
}

static const char *phrase_tests(const struct bicluster_list *list)
{
    string_array *pool = list->pool;
    double fdr = fmin(tested_number(list, SIDE_ROWS, "fdr"), tested_number(list, SIDE_COLS, "fdr"));
    double sets = tested_number(list, SIDE_ROWS, "terms");

    if (isnan(fdr))
        return " adit-enrich would add the gene sets and annotations that each is rich in.";
    return phrase(pool,
                  " A term is shown if its false discovery rate q is at most %g; \"8 of 9\" means "
                  "that the %s has 8 of the term's 9 members.%s",
                  fdr, list->noun,
                  isnan(sets)
                      ? ""
                      : phrase(pool, " Gene sets tested: %s, over %s of the %s rows.",
                               phrase_number(pool, sets, 1),
                               phrase_number(pool, tested_number(list, SIDE_ROWS, "matched"), 1),
                               phrase_number(pool, tested_number(list, SIDE_ROWS, "names"), 1)));
}

void biclusters_draw_overview(struct svg *svg, const struct bicluster_list *list)
{
    size_t lines = MIN(list->records->records.count, OVERVIEW_LINES);
    struct overview self = lay_out(list, lines);
    bool profiles = false;

    draw_headings(svg, &self);
    for (size_t place = 0; place < lines; place++) {
        draw_line(svg, &self, place, LINE_HEIGHT + ((double)place + 0.5) * self.line_height);
        profiles |= bicluster_is_profile(list, place);
    }
    svg_end_figure(
        svg, LINE_HEIGHT + (double)lines * self.line_height, "Overview",
        phrase(&svg->pool, "Shows %s.%s%s",
               phrase_part(&svg->pool, "first", lines, list->total, list->noun),
               profiles ? " A star marks a profile, whose rows follow one pattern or mirror it."
                        : "",
               phrase_tests(list)));
}
