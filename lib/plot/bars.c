#include "lib/plot/chart.h"

#define PANEL_GAP 22.0

static const struct text_style figures = {.size = 11, .colour = DARK_GREY};

static void draw_panel(struct svg *svg, const struct bars *bars, size_t measure, struct box box)
{
    double row_height = box.height / (double)bars->rows.count;
    struct range range = {0};
    double widest = 0;

    range_add(&range, 0);
    range_add(&range, bars->fractions[measure]);
    range.fractions = bars->fractions[measure];
    for (size_t i = 0; i < bars->rows.count; i++) {
        double value = bars->rows.at[i].values[measure];
        range_add(&range, value);
        widest = fmax(widest, svg_text_width(phrase_number(&svg->pool, value, 3), figures));
    }
    box.width -= widest + 5;
    struct scale scale = scale_linear(range, fmin(fmax(box.width / 70, 2), 8));
    double zero = scale_x(&scale, box, 0);

    axis_bottom(svg, &scale, box, bars->measures[measure]);
    for (size_t i = 0; i < bars->rows.count; i++) {
        double value = bars->rows.at[i].values[measure];
        double end = is_drawable(value) ? scale_x(&scale, box, value) : zero;
        double y = box.y + ((double)i + 0.5) * row_height;
        svg_rect(svg, (struct box){fmin(zero, end), y - 6.5, fabs(end - zero), 13},
                 value < 0 ? VERMILION : BLUE, NULL);
        svg_text(svg, fmax(zero, end) + 4, y, phrase_number(&svg->pool, value, 3), figures);
    }
    svg_line(svg, zero, box.y, zero, box.y + box.height,
             (struct stroke){.colour = DARK_GREY, .width = 1});
}

static void draw_labels(struct svg *svg, const struct bars *bars, struct box box, double room)
{
    double row_height = box.height / (double)bars->rows.count;

    for (size_t i = 0; i < bars->rows.count; i++) {
        const struct bar_row *row = &bars->rows.at[i];
        double y = box.y + ((double)i + 0.5) * row_height;
        if (i % 2 == 0)
            svg_rect(svg, (struct box){box.x, y - row_height / 2, box.width, row_height}, STRIPE,
                     NULL);
        svg_text(svg, box.x + 6, row->detail ? y - 7.5 : y, row->label,
                 (struct text_style){.room = room});
        if (row->detail)
            svg_text(svg, box.x + 6, y + 7.5, row->detail,
                     (struct text_style){.room = room, .colour = DARK_GREY});
    }
}

double bars_draw(struct svg *svg, struct bars *bars, struct point corner, double width)
{
    double row_height = 21;
    double room = 20;
    double panels = 0;

    if (!bars->rows.count)
        return corner.y;
    for (size_t measure = 0; measure < MAX_MEASURES; measure++)
        panels += bars->measures[measure] != NULL;
    for (size_t i = 0; i < bars->rows.count; i++) {
        const struct bar_row *row = &bars->rows.at[i];
        room = fmax(room, svg_widest((const char *[]){row->label, row->detail}, row->detail ? 2 : 1,
                                     (struct text_style){0}));
        row_height = row->detail ? 36 : row_height;
    }
    room = fmin(room, fmin(0.64 * width, width - 12 - fmax(155 * panels, 230)));

    struct box box = {corner.x, corner.y, width, row_height * (double)bars->rows.count};
    draw_labels(svg, bars, box, room);
    box.x += room + PANEL_GAP;
    box.width = (width - room) / fmax(panels, 1) - PANEL_GAP;
    for (size_t measure = 0; measure < MAX_MEASURES; measure++) {
        if (bars->measures[measure]) {
            draw_panel(svg, bars, measure, box);
            box.x += box.width + PANEL_GAP;
        }
    }
    array_free(&bars->rows);
    return box.y + box.height + BOTTOM_AXIS_HEIGHT;
}
