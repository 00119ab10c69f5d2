/* One bicluster amid some of the rest of its matrix: a heat map, and its rows' profiles. */
#include "lib/kinds/biclusters/excerpt.h"
#include "lib/plot/chart.h"

#define ROW_HEIGHT 12.0
#define PROFILE_HEIGHT 170.0
#define MEANS_HEIGHT 110.0
#define DEVIATIONS 2.0 /* from a row's mean to the ends of the colours */

struct heat_map {
    struct excerpt excerpt;
    double values[MAX_ROWS * MAX_COLS];
    struct range range;
    struct box box;
    bool module;
    bool standardized; /* the profiles are, as the rows were for the search or for the scores */
    bool each_row;     /* has a profile, besides their means */
    bool profile;      /* the module follows one */
};

static const struct text_style names = {.size = SMALL_TEXT_SIZE, .room = 170, .anchor = ANCHOR_END};

static bool is_binary(const struct heat_map *map)
{
    return !map->module && !map->range.fractions && map->range.low >= 0 && map->range.high <= 1;
}

static double col_x(const struct heat_map *map, double col)
{
    return map->box.x + map->box.width * col / (double)map->excerpt.cols.count;
}

static void draw_cells(struct svg *svg, const struct heat_map *map)
{
    const struct dimension *rows = &map->excerpt.rows;
    size_t width = map->excerpt.cols.count;
    struct range deviations = {.count = 2, .low = -DEVIATIONS, .high = DEVIATIONS};
    struct scale scale = scale_linear(deviations, 4);
    double levels[MAX_ROWS * MAX_COLS] = {0};

    if (is_binary(map)) {
        svg_cells(svg, map->box, map->values, rows->count, width, ramp_blues);
        return;
    }
    for (size_t i = 0; i < rows->count; i++)
        excerpt_read_row(&map->excerpt, rows->drawn[i], true, levels + i * width);
    for (size_t cell = 0; cell < rows->count * width; cell++)
        levels[cell] = 0.5 + levels[cell] / (2 * DEVIATIONS);
    svg_cells(svg, map->box, levels, rows->count, width, ramp_diverging);
    legend_ramp(svg, &scale, map->box, "z-score in its row", ramp_diverging);
}

static void draw_names_and_frame(struct svg *svg, const struct heat_map *map)
{
    const struct dimension *rows = &map->excerpt.rows;
    struct box box = map->box;
    double row_height = box.height / (double)MAX(rows->count, 1);
    double border = box.y + row_height * (double)map->excerpt.raised;

    for (size_t i = 0; i < rows->count; i++) {
        struct text_style style = names;
        style.colour = i < rows->inside ? 0 : DARK_GREY;
        svg_text(svg, box.x - 6, box.y + ((double)i + 0.5) * row_height, rows->names[i], style);
    }
    if (map->excerpt.raised && map->excerpt.raised < rows->inside)
        svg_line(svg, box.x, border, box.x + box.width, border,
                 (struct stroke){.colour = WHITE, .width = 3});
    box.width = col_x(map, (double)map->excerpt.cols.inside) - box.x;
    box.height = row_height * (double)rows->inside;
    svg_frame(svg, box, (struct stroke){.colour = is_binary(map) ? VERMILION : BLACK, .width = 2});
}

static void draw_profile(struct svg *svg, const struct heat_map *map, const double *values,
                         const struct scale *scale, struct box box, struct stroke stroke)
{
    struct point points[MAX_COLS + 1];
    size_t count = 0;

    for (size_t j = 0; j < map->excerpt.cols.count; j++) {
        if (j == map->excerpt.cols.inside)
            points[count++] = (struct point){0, NAN};
        points[count++] =
            (struct point){col_x(map, (double)j + 0.5), scale_y(scale, box, values[j])};
    }
    svg_curve(svg, points, count, stroke);
}

static void draw_profiles(struct svg *svg, const struct heat_map *map, struct box box)
{
    static const uint32_t colours[DIRECTIONS] = {VERMILION, BLUE};
    const struct excerpt *excerpt = &map->excerpt;
    size_t lines = map->each_row ? excerpt->rows.inside : 0;
    double profiles[MAX_ROWS + DIRECTIONS][MAX_COLS] = {0};
    struct range range = {0};

    for (size_t i = 0; i < lines + DIRECTIONS; i++) {
        if (i < lines)
            excerpt_read_row(excerpt, excerpt->rows.drawn[i], map->standardized, profiles[i]);
        else
            excerpt_mean(excerpt, (enum direction)(i - lines), map->standardized, profiles[i]);
        for (size_t j = 0; j < excerpt->cols.count; j++)
            range_add(&range, profiles[i][j]);
    }
    struct scale scale = scale_linear(range, map->each_row ? 5 : 3);

    svg_rect(
        svg,
        (struct box){box.x, box.y, col_x(map, (double)excerpt->cols.inside) - box.x, box.height},
        STRIPE, NULL);
    axis_left(svg, &scale, box,
              !map->each_row      ? "mean z-score"
              : map->standardized ? "z-score in its row"
                                  : "value");
    for (size_t i = 0; i < lines; i++)
        draw_profile(svg, map, profiles[i], &scale, box,
                     (struct stroke){.colour = map->module ? colours[i >= excerpt->raised] : BLUE,
                                     .width = 1,
                                     .opacity = 0.4});
    for (size_t direction = 0; direction < DIRECTIONS; direction++)
        if (excerpt->members[direction].count)
            draw_profile(svg, map, profiles[lines + direction], &scale, box,
                         (struct stroke){.colour = colours[direction], .width = 2.5});
}

static void draw_module_keys(struct svg *svg, const struct heat_map *map, struct point *cursor)
{
    static const char *const words[][DIRECTIONS] = {{"raised ", "lowered "}, {"", "mirrored "}};

    for (size_t direction = 0; direction < DIRECTIONS; direction++) {
        size_t count = map->excerpt.members[direction].count;
        if (count)
            legend_key(svg, cursor, KEY_LINE, direction == RAISED ? VERMILION : BLUE,
                       phrase(&svg->pool, "the mean of %s %s%s%s", phrase_count(&svg->pool, count),
                              words[map->profile][direction], map->excerpt.list->row_noun,
                              PLURAL(count)));
    }
}

static double draw_keys(struct svg *svg, const struct heat_map *map, struct point cursor)
{
    bool binary = is_binary(map);
    bool gaps = false;

    for (size_t cell = 0; cell < map->excerpt.rows.count * map->excerpt.cols.count; cell++)
        gaps |= isnan(map->values[cell]);
    if (map->module) {
        draw_module_keys(svg, map, &cursor);
    } else {
        legend_key(svg, &cursor, binary ? KEY_SQUARE : KEY_LINE, binary ? ramp_blues(1) : BLUE,
                   binary ? "1" : "a row of the bicluster");
        legend_key(svg, &cursor, binary ? KEY_SQUARE : KEY_LINE, binary ? ramp_blues(0) : VERMILION,
                   binary ? "0" : "the mean of all its rows");
    }
    if (gaps)
        legend_key(svg, &cursor, KEY_SQUARE, GREY, "missing");
    return cursor.y + KEY_HEIGHT / 2;
}

/* The strips' keys, and then the strips. Gives the y below them. */
static double draw_strips(struct svg *svg, const struct heat_map *map, double left, double width)
{
    const struct strips *strips = &map->excerpt.strips;
    const struct dimension *cols = &map->excerpt.cols;

    if (!strips->count)
        return 10;
    double y = strips_draw_keys(svg, strips, (struct point){left, 0}, cols->drawn, cols->count) + 8;
    struct box box = {left, y, width, STRIP_HEIGHT * (double)strips->count};
    strips_draw(svg, strips, box, cols->drawn, cols->count);
    return y + box.height + 3;
}

static double left_margin(const struct excerpt *excerpt)
{
    double widest = svg_widest(excerpt->rows.names, excerpt->rows.count, names);
    struct text_style bold = names;

    bold.bold = true;
    for (size_t i = 0; i < excerpt->strips.count; i++)
        widest = fmax(widest, svg_text_width(excerpt->strips.at[i].name, bold) + 1);
    return fmax(fmin(widest, names.room) + 8, LEFT_AXIS_WIDTH);
}

/* Gives the figure's height. */
static double draw(struct svg *svg, struct heat_map *map)
{
    const struct dimension *cols = &map->excerpt.cols;
    double left = left_margin(&map->excerpt);
    double width = FIGURE_WIDTH - RAMP_LEGEND_WIDTH - left;
    double rows = (double)map->excerpt.rows.count;

    map->box = (struct box){left, draw_strips(svg, map, left, width), width,
                            fmax(rows * ROW_HEIGHT, fmin(rows * 32, 160))};
    draw_cells(svg, map);
    draw_names_and_frame(svg, map);

    double y = map->box.y + map->box.height;
    if (!is_binary(map)) {
        double height = map->each_row ? PROFILE_HEIGHT : MEANS_HEIGHT;
        draw_profiles(svg, map, (struct box){left, y + 18, width, height});
        y += 18 + height;
    }
    for (size_t j = 0; j < cols->count; j++) {
        struct text_style style = names;
        style.upwards = true;
        style.colour = j < cols->inside ? 0 : DARK_GREY;
        svg_text(svg, col_x(map, (double)j + 0.5), y + 6, cols->names[j], style);
    }
    y += fmin(svg_widest(cols->names, cols->count, names), names.room);
    return draw_keys(svg, map, (struct point){left, y + 24});
}

bool bicluster_heat_map(struct svg *svg, const struct bicluster_list *list, size_t place)
{
    const struct stage *scoring = head_find_stage(list->head, "msr-score");
    struct heat_map map = {.module = list->down, .profile = bicluster_is_profile(list, place)};
    const struct excerpt *excerpt = &map.excerpt;

    if (!list->matrix)
        return fail("the biclusters come without their matrix");
    excerpt_choose(&map.excerpt, list, place);
    map.standardized = map.module || (scoring && stage_option(scoring, "--normalize"));
    map.each_row = !map.module || map.profile;
    for (size_t i = 0; i < excerpt->rows.count; i++)
        excerpt_read_row(excerpt, excerpt->rows.drawn[i], false,
                         map.values + i * excerpt->cols.count);
    for (size_t cell = 0; cell < excerpt->rows.count * excerpt->cols.count; cell++)
        range_add(&map.range, map.values[cell]);
    svg_end_figure(
        svg, draw(svg, &map), phrase_bicluster(list, place),
        phrase(&svg->pool, "%s%s", phrase_enrichment(list, place), phrase_excerpt(excerpt)));
    excerpt_free(&map.excerpt);
    return true;
}
