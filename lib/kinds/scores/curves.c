/* How probabilities rank the records, and whether they come true. */
#include "lib/kinds/scores/scores.h"
#include "lib/plot/data.h"

#define PANEL_WIDTH 360.0
#define PANEL_HEIGHT 300.0
#define PANEL_TOP 30.0

enum { LISTED_TENTHS = 5 };

static const struct stroke guide = {.colour = GREY, .width = 1.2, .dashed = true};

/* The classes that are drawn, each in the colour of its place. */
struct chosen {
    const struct class_ranking *at[CATEGORY_COLOURS];
    size_t count;
    const char *note; /* on those that are left out */
};

struct panel {
    struct box box;
    struct scale x, y;
};

/* Of two classes one is enough, as the other's curves mirror it. */
static struct chosen choose(string_array *pool, const class_rankings *rankings, size_t most)
{
    struct chosen chosen = {{rankings_minority(rankings)}, 1, ""};
    weighted_rows classes = {0};

    if (chosen.at[0])
        return chosen;
    for (size_t k = 0; k < rankings->count; k++)
        if (rankings->at[k].hits > 0 && rankings->at[k].hits < rankings->at[k].count)
            array_push(&classes, (struct weighted_row){rankings->at[k].hits, k});
    size_t total = classes.count;
    weighted_rows_keep_top(&classes, MIN(most, CATEGORY_COLOURS));
    for (chosen.count = 0; chosen.count < classes.count; chosen.count++)
        chosen.at[chosen.count] = &rankings->at[classes.at[chosen.count].row];
    if (chosen.count < total)
        chosen.note = phrase(pool, " Shows the commonest %zu of %s classes.", chosen.count,
                             phrase_count(pool, total));
    array_free(&classes);
    return chosen;
}

/* Both axes are in per cent, from 0 to at least these shares. */
static struct panel open_panel(struct svg *svg, bool second, const char *title, const char *x,
                               const char *y, struct point most)
{
    struct panel panel = {
        {second ? FIGURE_WIDTH - PANEL_WIDTH - 16 : 60, PANEL_TOP, PANEL_WIDTH, PANEL_HEIGHT},
        scale_linear((struct range){2, .high = 100 * most.x, .fractions = true}, 5),
        scale_linear((struct range){2, .high = 100 * most.y, .fractions = true}, 5)};

    svg_text(svg, panel.box.x, PANEL_TOP / 2, title, (struct text_style){.bold = true});
    axis_bottom(svg, &panel.x, panel.box, x);
    axis_left(svg, &panel.y, panel.box, y);
    return panel;
}

static struct point place(const struct panel *panel, double x, double y)
{
    return (struct point){scale_x(&panel->x, panel->box, 100 * x),
                          scale_y(&panel->y, panel->box, 100 * y)};
}

static void draw_diagonal(struct svg *svg, const struct panel *panel)
{
    struct box box = panel->box;

    svg_line(svg, box.x, box.y + box.height, box.x + box.width, box.y, guide);
}

/* The share of the class that is found, against that of all records or of the other records. */
static void draw_found(struct svg *svg, const struct panel *panel, const struct chosen *chosen,
                       bool against_others)
{
    ARRAY(struct point) points = {0};

    draw_diagonal(svg, panel);
    for (size_t k = chosen->count; k--;) {
        const struct class_ranking *ranking = chosen->at[k];
        const band_array *bands = ranking->curve.count ? &ranking->curve : &ranking->tenths;
        double all = ranking->count - against_others * ranking->hits;
        struct point sum = {0};
        points.count = 0;
        array_push(&points, place(panel, 0, 0));
        for (size_t i = 0; i < bands->count; i++) {
            sum.x += bands->at[i].count - against_others * bands->at[i].hits;
            sum.y += bands->at[i].hits;
            array_push(&points, place(panel, sum.x / fmax(all, 1), sum.y / ranking->hits));
        }
        svg_curve(svg, points.at, points.count,
                  (struct stroke){.colour = colour_of_category(k), .width = 2});
    }
    array_free(&points);
}

/* Marks the ends of the tenths, and spells out those of the first half in the empty corner. */
static void label_gains(struct svg *svg, const struct panel *panel,
                        const struct class_ranking *ranking)
{
    struct point corner = place(panel, 0.98, 0.27);
    struct point sum = {0};

    for (size_t i = 0; i + 1 < ranking->tenths.count; i++) {
        sum.x += ranking->tenths.at[i].count / ranking->count;
        sum.y += ranking->tenths.at[i].hits / ranking->hits;
        const char *label =
            phrase(&svg->pool, "the top %.0f%% hold %.0f%%", 100 * sum.x, 100 * sum.y);
        svg_dot(svg, place(panel, sum.x, sum.y), 3.5, BLUE, 1, label);
        if (i < LISTED_TENTHS && (!i || sum.x < 0.55))
            svg_text(svg, corner.x, corner.y + 17 * (double)i, label,
                     (struct text_style){.anchor = ANCHOR_END});
    }
}

static const char *phrase_key(string_array *pool, const struct class_ranking *ranking, bool auc)
{
    const char *name = phrase_text(pool, ranking->name);

    return auc && !isnan(ranking->auc) ? phrase(pool, "%s: AUC %.3f", name, ranking->auc) : name;
}

/* Gives the figure's height. */
static double draw_keys(struct svg *svg, const struct chosen *chosen, enum key_shape shape,
                        const char *dashes)
{
    struct point cursor = {60, PANEL_TOP + PANEL_HEIGHT + BOTTOM_AXIS_HEIGHT + 12};

    for (size_t k = 0; k < chosen->count; k++)
        legend_key(svg, &cursor, shape, colour_of_category(k),
                   phrase_key(&svg->pool, chosen->at[k], shape == KEY_LINE));
    legend_key(svg, &cursor, KEY_DASHES, GREY, dashes);
    return cursor.y + KEY_HEIGHT / 2;
}

static const char *phrase_auc(string_array *pool, const class_rankings *rankings)
{
    const struct class_ranking *minority = rankings_minority(rankings);
    double auc = rankings_auc(rankings);

    if (isnan(auc))
        return "Both curves join tenths of the records.";
    if (!minority)
        return phrase(
            pool,
            "The mean AUC of each class against the rest is %.3f, where 0.5 is chance and 1 is perfect.",
            auc);
    double margin = Z_95 * minority->auc_error;
    return phrase(
        pool,
        "AUC %.3f (95%% interval %.3f to %.3f) is the chance that a case of %s ranks above a record of the other class.",
        minority->auc, fmax(minority->auc - margin, 0), fmin(minority->auc + margin, 1),
        phrase_text(pool, minority->name));
}

static void draw_ranking(struct svg *svg, const class_rankings *rankings,
                         const struct chosen *chosen)
{
    struct point whole = {1, 1};
    struct panel gains = open_panel(svg, false, "Gains", "% of all records, from the most probable",
                                    "% of the class found", whole);

    draw_found(svg, &gains, chosen, false);
    if (chosen->count == 1)
        label_gains(svg, &gains, chosen->at[0]);
    struct panel roc = open_panel(svg, true, "ROC curve", "% of the other records taken with them",
                                  "% of the class found", whole);
    draw_found(svg, &roc, chosen, true);
    svg_end_figure(
        svg, draw_keys(svg, chosen, KEY_LINE, "a ranking by chance"), "The ranking",
        phrase(&svg->pool,
               "%s Work down the list: the higher a curve, the sooner its class is found.%s",
               phrase_auc(&svg->pool, rankings), chosen->note));
}

static const char *phrase_band(string_array *pool, const struct class_ranking *ranking,
                               struct band band)
{
    return phrase(pool, "%s: %s predicted and %s observed, in %s records",
                  phrase_text(pool, ranking->name), phrase_percent(pool, band.probability),
                  phrase_percent(pool, band.hits / band.count), phrase_number(pool, band.count, 4));
}

static void draw_reliability(struct svg *svg, const struct panel *panel,
                             const struct class_ranking *ranking, uint32_t colour)
{
    for (size_t i = 0; i < ranking->tenths.count; i++) {
        struct band band = ranking->tenths.at[i];
        struct interval likely = share_interval(band.hits, band.count);
        svg_curve(svg,
                  (struct point[]){place(panel, band.probability, likely.low),
                                   place(panel, band.probability, likely.high)},
                  2, (struct stroke){colour, .width = 1.2, .opacity = 0.6});
        svg_dot(svg, place(panel, band.probability, band.hits / band.count), 4, colour, 1,
                phrase_band(&svg->pool, ranking, band));
    }
}

/* One class has bars, with a dash for what was predicted. Several have a line of steps each. */
static void draw_rates(struct svg *svg, const struct panel *panel,
                       const struct class_ranking *ranking, uint32_t colour, bool alone)
{
    ARRAY(struct point) steps = {0};
    double done = 0;

    for (size_t i = 0; i < ranking->tenths.count; i++) {
        struct band band = ranking->tenths.at[i];
        struct point left = place(panel, done / ranking->count, band.hits / band.count);
        done += band.count;
        struct point right = place(panel, done / ranking->count, band.probability);
        array_push(&steps, left);
        array_push(&steps, (struct point){right.x, left.y});
        if (!alone)
            continue;
        svg_rect(svg,
                 (struct box){left.x + 0.5, left.y, fmax(right.x - left.x - 1, 0.5),
                              place(panel, 0, 0).y - left.y},
                 ramp_blues(0.33), phrase_band(&svg->pool, ranking, band));
        svg_line(svg, left.x, right.y, right.x, right.y,
                 (struct stroke){.colour = BLACK, .width = 2});
    }
    if (!alone)
        svg_curve(svg, steps.at, steps.count, (struct stroke){.colour = colour, .width = 2});
    array_free(&steps);
}

static void draw_calibration(struct svg *svg, const struct chosen *chosen)
{
    size_t bands = 0, astray = 0;
    double most = 0;

    for (size_t k = 0; k < chosen->count; k++) {
        for (size_t i = 0; i < chosen->at[k]->tenths.count; i++, bands++) {
            struct band band = chosen->at[k]->tenths.at[i];
            struct interval likely = share_interval(band.hits, band.count);
            most = fmax(most, fmax(band.probability, likely.high));
            astray += band.probability < likely.low || band.probability > likely.high;
        }
    }
    struct panel reliability =
        open_panel(svg, false, "Observed against predicted", "mean probability, %",
                   "% that have the class", (struct point){most, most});
    struct panel rates =
        open_panel(svg, true,
                   chosen->count == 1 ? "Down the list: observed (bars) and predicted (lines)"
                                      : "Observed, down the list",
                   "% of all records, from the most probable", "% that have the class",
                   (struct point){1, most});
    draw_diagonal(svg, &reliability);
    for (size_t k = chosen->count; k--;) {
        draw_reliability(svg, &reliability, chosen->at[k], colour_of_category(k));
        draw_rates(svg, &rates, chosen->at[k], colour_of_category(k), chosen->count == 1);
    }
    svg_end_figure(
        svg, draw_keys(svg, chosen, KEY_DOT, "probabilities that come true"), "Calibration",
        phrase(
            &svg->pool,
            "In %zu of %s, the mean probability lies within the 95%% interval of what was observed. "
            "A group is about a tenth of the records. Below the diagonal, the model overstates the class.%s",
            bands - astray, phrase_amount(&svg->pool, bands, "group"), chosen->note));
}

void rankings_plot(struct svg *svg, const class_rankings *rankings, size_t most)
{
    struct chosen chosen = choose(&svg->pool, rankings, most);

    if (!chosen.count)
        return;
    draw_ranking(svg, rankings, &chosen);
    draw_calibration(svg, &chosen);
}
