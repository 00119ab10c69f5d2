/* One bicluster amid some of the rest of its matrix: a heat map, and its rows' profiles. */
#include "lib/kinds/biclusters/biclusters.h"
#include "lib/plot/data.h"

enum { MEMBER_ROWS = 36, OTHER_ROWS = 6, MAX_ROWS = MEMBER_ROWS + OTHER_ROWS };
enum { MAX_COLS = 54, LEAST_OTHER_COLS = 10 };

#define ROW_HEIGHT 12.0
#define PROFILE_HEIGHT 170.0
#define DEVIATIONS 2.0 /* from a row's mean to the ends of the colours */

/* The rows or the columns that are drawn: members first. */
struct dimension {
    const struct table *labels;
    const uint32_t *members;
    size_t size;
    size_t inside, count;
    uint32_t drawn[MAX_COLS];
    const char *names[MAX_COLS];
};

struct heat_map {
    const struct column *matrix; /* vectors, or sets of bits */
    struct dimension rows, cols;
    double values[MAX_ROWS * MAX_COLS];
    struct range range;
    struct box box;
    bool normalized; /* the scores are of standardized rows, and so the profiles are too */
};

/* A value's z-score is its distance from the mean, in deviations. */
struct moments {
    long double mean, deviation;
};

static const struct text_style names = {.size = SMALL_TEXT_SIZE, .room = 170, .anchor = ANCHOR_END};

static const struct column *find_matrix(const struct table *rows, const struct table *cols)
{
    const struct column *found = NULL;

    for (size_t c = rows->schema.count; c--;)
        if (rows->schema.at[c]->labels == cols &&
            (!found || type_is_vector(rows->schema.at[c]->type)))
            found = batch_column(&rows->records, c);
    return found;
}

static int compare_indices(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;

    return (a > b) - (a < b);
}

static double value_at(const struct column *matrix, size_t row, uint32_t col)
{
    if (matrix->field->type != TYPE_SET)
        return column_entry(matrix, row, col);
    return column_size(matrix, row) &&
           bsearch(&col, column_indices(matrix, row), column_size(matrix, row), sizeof col,
                   compare_indices);
}

static struct dimension dimension_of(const struct column *sets, size_t row)
{
    size_t size = column_size(sets, row);

    return (struct dimension){.labels = sets->field->labels,
                              .members = size ? column_indices(sets, row) : NULL,
                              .size = size};
}

static size_t others_of(const struct dimension *dimension)
{
    return dimension->labels->records.count - dimension->size;
}

/* Takes at most so many members and so many others, evenly spaced among each. */
static void dimension_choose(struct svg *svg, struct dimension *dimension, size_t inside,
                             size_t outside)
{
    size_t passed = 0;

    dimension->inside = MIN(inside, dimension->size);
    outside = MIN(outside, others_of(dimension));
    for (size_t i = 0; i < dimension->inside; i++)
        dimension->drawn[dimension->count++] =
            dimension->members[i * dimension->size / dimension->inside];
    for (size_t i = 0; i < outside; i++) {
        size_t other = i * others_of(dimension) / outside;
        while (passed < dimension->size && dimension->members[passed] <= other + passed)
            passed++;
        dimension->drawn[dimension->count++] = (uint32_t)(other + passed);
    }
    for (size_t i = 0; i < dimension->count; i++)
        dimension->names[i] = phrase_label(&svg->pool, dimension->labels, dimension->drawn[i]);
}

static bool is_binary(const struct heat_map *map)
{
    return !map->range.fractions && map->range.low >= 0 && map->range.high <= 1;
}

/* Over the whole of a row of the matrix. A constant row gets a deviation of 1. */
static struct moments moments_of(const struct heat_map *map, size_t row)
{
    size_t width = map->cols.labels->records.count;
    long double mean = 0, squares = 0, count = 0;

    for (uint32_t col = 0; col < width; col++) {
        double value = value_at(map->matrix, row, col);
        if (!is_drawable(value))
            continue;
        long double step = value - mean;
        mean += step / ++count;
        squares += step * (value - mean);
    }
    return (struct moments){mean, squares > 0 ? sqrtl(squares / count) : 1};
}

/* A row of the matrix in the drawn columns, as z-scores or as it is. */
static void read_row(const struct heat_map *map, size_t row, bool standardized, double *values)
{
    struct moments moments = standardized ? moments_of(map, row) : (struct moments){0, 1};

    for (size_t j = 0; j < map->cols.count; j++)
        values[j] = (double)((value_at(map->matrix, row, map->cols.drawn[j]) - moments.mean) /
                             moments.deviation);
}

static double col_x(const struct heat_map *map, double col)
{
    return map->box.x + map->box.width * col / (double)map->cols.count;
}

static void draw_cells(struct svg *svg, const struct heat_map *map)
{
    struct range deviations = {.count = 2, .low = -DEVIATIONS, .high = DEVIATIONS};
    struct scale scale = scale_linear(deviations, 4);
    struct box box = map->box;
    double levels[MAX_ROWS * MAX_COLS] = {0};

    if (is_binary(map)) {
        svg_cells(svg, box, map->values, map->rows.count, map->cols.count, ramp_blues);
    } else {
        for (size_t i = 0; i < map->rows.count; i++)
            read_row(map, map->rows.drawn[i], true, levels + i * map->cols.count);
        for (size_t cell = 0; cell < map->rows.count * map->cols.count; cell++)
            levels[cell] = 0.5 + levels[cell] / (2 * DEVIATIONS);
        svg_cells(svg, box, levels, map->rows.count, map->cols.count, ramp_diverging);
        legend_ramp(svg, &scale, box, "z-score in its row", ramp_diverging);
    }
    double row_height = box.height / (double)map->rows.count;
    for (size_t i = 0; i < map->rows.count; i++) {
        struct text_style style = names;
        style.colour = i < map->rows.inside ? 0 : DARK_GREY;
        svg_text(svg, box.x - 6, box.y + ((double)i + 0.5) * row_height, map->rows.names[i], style);
    }
    box.width = col_x(map, (double)map->cols.inside) - box.x;
    box.height = row_height * (double)map->rows.inside;
    svg_frame(svg, box, (struct stroke){.colour = is_binary(map) ? VERMILION : BLACK, .width = 2});
}

/* Over all of the bicluster's rows, drawn or not. */
static void mean_profile(const struct heat_map *map, double *means)
{
    long double sums[MAX_COLS] = {0};
    size_t counts[MAX_COLS] = {0};
    double values[MAX_COLS];

    for (size_t i = 0; i < map->rows.size; i++) {
        read_row(map, map->rows.members[i], map->normalized, values);
        for (size_t j = 0; j < map->cols.count; j++) {
            sums[j] += is_drawable(values[j]) ? values[j] : 0;
            counts[j] += is_drawable(values[j]);
        }
    }
    for (size_t j = 0; j < map->cols.count; j++)
        means[j] = counts[j] ? (double)(sums[j] / counts[j]) : NAN;
}

static void draw_profile(struct svg *svg, const struct heat_map *map, const double *values,
                         const struct scale *scale, struct box box, struct stroke stroke)
{
    struct point points[MAX_COLS + 1];
    size_t count = 0;

    for (size_t j = 0; j < map->cols.count; j++) {
        if (j == map->cols.inside)
            points[count++] = (struct point){0, NAN};
        points[count++] =
            (struct point){col_x(map, (double)j + 0.5), scale_y(scale, box, values[j])};
    }
    svg_curve(svg, points, count, stroke);
}

static void draw_profiles(struct svg *svg, const struct heat_map *map, struct box box)
{
    size_t width = map->cols.count;
    double profiles[MEMBER_ROWS][MAX_COLS];
    double means[MAX_COLS];
    struct range range = {0};

    mean_profile(map, means);
    for (size_t j = 0; j < width; j++)
        range_add(&range, means[j]);
    for (size_t i = 0; i < map->rows.inside; i++) {
        read_row(map, map->rows.drawn[i], map->normalized, profiles[i]);
        for (size_t j = 0; j < width; j++)
            range_add(&range, profiles[i][j]);
    }
    struct scale scale = scale_linear(range, 5);

    svg_rect(svg,
             (struct box){box.x, box.y, col_x(map, (double)map->cols.inside) - box.x, box.height},
             STRIPE, NULL);
    axis_left(svg, &scale, box, map->normalized ? "z-score in its row" : "value");
    for (size_t i = 0; i < map->rows.inside; i++)
        draw_profile(svg, map, profiles[i], &scale, box,
                     (struct stroke){.colour = BLUE, .width = 1, .opacity = 0.4});
    draw_profile(svg, map, means, &scale, box, (struct stroke){.colour = VERMILION, .width = 2.5});
}

static double draw_keys(struct svg *svg, const struct heat_map *map, struct point cursor)
{
    bool binary = is_binary(map);
    bool gaps = false;

    for (size_t cell = 0; cell < map->rows.count * map->cols.count; cell++)
        gaps |= isnan(map->values[cell]);
    legend_key(svg, &cursor, binary ? KEY_SQUARE : KEY_LINE, binary ? ramp_blues(1) : BLUE,
               binary ? "1" : "a row of the bicluster");
    legend_key(svg, &cursor, binary ? KEY_SQUARE : KEY_LINE, binary ? ramp_blues(0) : VERMILION,
               binary ? "0" : "the mean of all its rows");
    if (gaps)
        legend_key(svg, &cursor, KEY_SQUARE, GREY, "missing");
    return cursor.y + KEY_HEIGHT / 2;
}

/* Gives the figure's height. */
static double draw(struct svg *svg, struct heat_map *map)
{
    double left = fmin(svg_widest(map->rows.names, map->rows.count, names), names.room) + 8;
    double rows = (double)map->rows.count;

    left = fmax(left, LEFT_AXIS_WIDTH);
    map->box = (struct box){left, 10, FIGURE_WIDTH - RAMP_LEGEND_WIDTH - left,
                            fmax(rows * ROW_HEIGHT, fmin(rows * 32, 160))};
    draw_cells(svg, map);

    double y = map->box.y + map->box.height;
    if (!is_binary(map)) {
        draw_profiles(svg, map, (struct box){left, y + 18, map->box.width, PROFILE_HEIGHT});
        y += 18 + PROFILE_HEIGHT;
    }
    for (size_t j = 0; j < map->cols.count; j++) {
        struct text_style style = names;
        style.upwards = true;
        style.colour = j < map->cols.inside ? 0 : DARK_GREY;
        svg_text(svg, col_x(map, (double)j + 0.5), y + 6, map->cols.names[j], style);
    }
    y += fmin(svg_widest(map->cols.names, map->cols.count, names), names.room);
    return draw_keys(svg, map, (struct point){left, y + 24});
}

static const char *phrase_share(string_array *pool, size_t shown, size_t total, const char *whose,
                                const char *noun)
{
    if (!total)
        return phrase(pool, "no %ss", noun);
    if (shown < total)
        return phrase(pool, "%zu of %s %s", shown, whose, phrase_amount(pool, total, noun));
    return phrase(pool, "%s %s", whose, total == 1 ? noun : phrase_amount(pool, total, noun));
}

static const char *caption_of(string_array *pool, const struct heat_map *map)
{
    const struct dimension *rows = &map->rows;
    const struct dimension *cols = &map->cols;
    bool cut =
        rows->count < rows->labels->records.count || cols->count < cols->labels->records.count;
    const char *held =
        rows->inside == rows->size && cols->inside == cols->size
            ? "the whole bicluster"
            : phrase(pool, "%s and %s", phrase_share(pool, rows->inside, rows->size, "its", "row"),
                     phrase_share(pool, cols->inside, cols->size, "its", "column"));

    return phrase(
        pool, "The frame holds %s. Outside it are %s and %s.%s", held,
        phrase_share(pool, rows->count - rows->inside, others_of(rows), "the other", "row"),
        phrase_share(pool, cols->count - cols->inside, others_of(cols), "the other", "column"),
        cut ? " Those shown are evenly spaced." : "");
}

static const char *title_of(string_array *pool, const struct heat_map *map,
                            const struct table *best, size_t place)
{
    const struct column *id = table_numbers(best, "id");
    const struct column *msr = table_numbers(best, "msr");

    return phrase(
        pool, "Bicluster %zu%s: %s × %s%s", place + 1,
        id ? phrase(pool, " (id %s)", phrase_cell(pool, id, place)) : "",
        phrase_amount(pool, map->rows.size, "row"), phrase_amount(pool, map->cols.size, "column"),
        msr ? phrase(pool, ", MSR %s", phrase_number(pool, number_at(msr, place), 3)) : "");
}

bool bicluster_heat_map(struct svg *svg, const struct plot_data *data, size_t place)
{
    const struct stage *scoring = head_find_stage(&data->input->head, "msr-score");
    struct heat_map map = {.rows = dimension_of(table_sets(data->best, "rows"), place),
                           .cols = dimension_of(table_sets(data->best, "cols"), place),
                           .normalized = scoring && stage_option(scoring, "--normalize")};

    map.matrix = find_matrix(map.rows.labels, map.cols.labels);
    if (!map.matrix || !map.rows.labels->records.count || !map.cols.labels->records.count)
        return fail("the biclusters come without their matrix");
    size_t inside = MIN(map.cols.size, MAX_COLS - MIN(others_of(&map.cols), LEAST_OTHER_COLS));
    dimension_choose(svg, &map.rows, MEMBER_ROWS, OTHER_ROWS);
    dimension_choose(svg, &map.cols, inside, MIN(MAX_COLS - inside, MAX(inside, LEAST_OTHER_COLS)));
    for (size_t cell = 0; cell < map.rows.count * map.cols.count; cell++) {
        map.values[cell] = value_at(map.matrix, map.rows.drawn[cell / map.cols.count],
                                    map.cols.drawn[cell % map.cols.count]);
        range_add(&map.range, map.values[cell]);
    }
    svg_end_figure(svg, draw(svg, &map), title_of(&svg->pool, &map, data->best, place),
                   caption_of(&svg->pool, &map));
    return true;
}
