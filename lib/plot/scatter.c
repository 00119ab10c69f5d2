#include "lib/plot/chart.h"

struct frame {
    struct box box;
    struct scale x, y, shade;
    double only_shade; /* if all marks that have a shade have the same; else NaN */
};

/* Drops the marks that have no place, and gives how many of those there were, rings apart. */
static size_t keep_drawable(struct scatter *scatter)
{
    size_t kept = 0;
    size_t dropped = 0;

    for (size_t i = 0; i < scatter->marks.count; i++) {
        struct mark mark = scatter->marks.at[i];
        if (is_drawable(mark.x) && is_drawable(mark.y))
            scatter->marks.at[kept++] = mark;
        else
            dropped += !mark.ringed;
    }
    scatter->marks.count = kept;
    return dropped;
}

static struct frame frame_marks(const struct scatter *scatter)
{
    struct box box = {LEFT_AXIS_WIDTH, 12, FIGURE_WIDTH - LEFT_AXIS_WIDTH - RAMP_LEGEND_WIDTH,
                      scatter->guide == GUIDE_DIAGONAL ? 460 : 340};
    struct range x = {.unit = scatter->x_unit}, y = {.unit = scatter->y_unit}, shade = {0};

    for (size_t i = 0; i < scatter->marks.count; i++) {
        struct mark mark = scatter->marks.at[i];
        range_add(&x, mark.x);
        range_add(scatter->guide == GUIDE_DIAGONAL ? &x : &y, mark.y);
        range_add(&shade, mark.shade);
    }
    if (scatter->guide == GUIDE_DIAGONAL)
        return (struct frame){.box = box, .x = scale_linear(x, 8), .y = scale_linear(x, 8)};
    if (scatter->guide == GUIDE_NONE)
        return (struct frame){box, scale_fitting(x, 8), scale_fitting(y, 7),
                              scale_fitting(shade, 5),
                              shade.count && shade.low == shade.high ? shade.low : NAN};
    range_add(&y, 0);
    return (struct frame){.box = box, .x = scale_linear(x, 8), .y = scale_linear(y, 7)};
}

static struct point place_of(const struct frame *frame, struct mark mark)
{
    return (struct point){scale_x(&frame->x, frame->box, mark.x),
                          scale_y(&frame->y, frame->box, mark.y)};
}

static uint32_t colour_of(const struct frame *frame, double shade)
{
    if (!is_drawable(shade))
        return GREY;
    return isnan(frame->only_shade) ? ramp_marks(scale_level(&frame->shade, shade)) : BLUE;
}

/* Gives whether any was grey, for want of a shade. */
static bool draw_marks(struct svg *svg, const struct scatter *scatter, const struct frame *frame)
{
    size_t count = scatter->marks.count;
    double radius = count > 1500 ? 2.4 : count > 200 ? 3.2 : 4.5;
    double opacity = count <= 200 ? 0.85 : scatter->shade ? 0.7 : 0.4;
    bool any_grey = false;

    for (size_t i = 1; i < count; i++) {
        const struct mark *marks = scatter->marks.at;
        if (marks[i].linked)
            svg_curve(svg,
                      (struct point[]){place_of(frame, marks[i - 1]), place_of(frame, marks[i])}, 2,
                      (struct stroke){.colour = GREY, .width = 1});
    }
    for (size_t i = 0; i < count; i++) {
        struct mark mark = scatter->marks.at[i];
        struct point centre = place_of(frame, mark);
        uint32_t colour = scatter->shade ? colour_of(frame, mark.shade) : BLUE;
        svg_dot(svg, centre, radius, colour, mark.ringed ? 1 : opacity, mark.tooltip);
        if (mark.ringed)
            svg_ring(svg, centre, radius + 2.5);
        any_grey |= colour == GREY;
    }
    return any_grey;
}

static void draw_guide(struct svg *svg, enum guide guide, const struct frame *frame)
{
    struct box box = frame->box;
    double left = guide == GUIDE_ZERO ? scale_y(&frame->y, box, 0) : box.y + box.height;

    svg_line(svg, box.x, left, box.x + box.width, guide == GUIDE_ZERO ? left : box.y,
             (struct stroke){.colour = VERMILION, .width = 1.5, .dashed = true});
}

double scatter_draw(struct svg *svg, struct scatter *scatter)
{
    size_t dropped = keep_drawable(scatter);
    struct frame frame = frame_marks(scatter);
    struct point cursor = {frame.box.x, frame.box.y + frame.box.height + BOTTOM_AXIS_HEIGHT + 10};

    axis_bottom(svg, &frame.x, frame.box, scatter->x);
    axis_left(svg, &frame.y, frame.box, scatter->y);
    if (draw_marks(svg, scatter, &frame))
        legend_key(svg, &cursor, KEY_DOT, GREY, phrase(&svg->pool, "no %s", scatter->shade));
    if (scatter->shade && isnan(frame.only_shade))
        legend_ramp(svg, &frame.shade, frame.box, scatter->shade, ramp_marks);
    else if (scatter->shade)
        legend_key(svg, &cursor, KEY_DOT, BLUE,
                   phrase(&svg->pool, "%s: %s", scatter->shade,
                          phrase_number(&svg->pool, frame.only_shade, 3)));
    if (scatter->ring)
        legend_key(svg, &cursor, KEY_RING, BLACK, scatter->ring);
    if (scatter->guide) {
        draw_guide(svg, scatter->guide, &frame);
        legend_key(svg, &cursor, KEY_DOT, BLUE, "a record");
        legend_key(svg, &cursor, KEY_DASHES, VERMILION, "a perfect prediction");
    }
    if (dropped)
        svg_text(svg, FIGURE_WIDTH, cursor.y += KEY_HEIGHT,
                 phrase(&svg->pool, "Left out: %s with a missing or infinite value.",
                        phrase_amount(&svg->pool, dropped, "point")),
                 (struct text_style){.colour = DARK_GREY, .anchor = ANCHOR_END});
    array_free(&scatter->marks);
    return cursor.y + (cursor.x > frame.box.x || dropped ? KEY_HEIGHT / 2 : -10);
}
