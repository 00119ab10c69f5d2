/*
 * The layout is by stochastic gradient descent, as in LargeVis and UMAP: each link pulls its ends
 * together, and random pairs push apart. It never looks at the clusters.
 */
#include "lib/kinds/clusters/map.h"

#include "lib/base/random.h"

enum { LEAST_POINTS = 30, MOST_POINTS = 5000, AVERAGINGS = 60, EPOCHS = 120, PUSHES = 5 };

#define MAP_HEIGHT 600.0
#define MAP_MARGIN 30.0
#define START_SPREAD 4.0
#define LONGEST_STEP 4.0
#define PUSH 4.0
#define GRAVITY 0.02 /* keeps groups that have no links to the rest from drifting away */
#define LABEL_HEIGHT 17.0

struct link {
    size_t from, to;
};

typedef ARRAY(struct link) link_array;

static bool read_links(struct cluster_map *map, const struct table *table, link_array *links)
{
    size_t count = table->records.count;

    ALLOCATE(map->clusters, count);
    for (size_t c = 0; c < table->schema.count; c++) {
        for (size_t row = 0; row < count; row++) {
            const struct column *column = batch_column(&table->records, c);
            double number = column->field->type == TYPE_INT ? column_number(column, row) : 0;
            if (c && isnan(number))
                continue;
            if (!(number >= 1 && number <= (double)(c ? count : map->k)))
                return false;
            if (c)
                array_push(links, (struct link){row, (size_t)number - 1});
            else
                map->clusters[row] = (size_t)number - 1;
        }
    }
    return links->count;
}

/* Makes x and y uncorrelated, each with a mean of 0 and a deviation of START_SPREAD. */
static void whiten(struct point *points, size_t count)
{
    double n = (double)count;
    double x = 0, y = 0, xx = 0, xy = 0, yy = 0;

    for (const struct point *p = points; p < points + count; p++) {
        x += p->x / n;
        y += p->y / n;
    }
    for (struct point *p = points; p < points + count; p++) {
        *p = (struct point){p->x - x, p->y - y};
        xx += p->x * p->x / n;
        xy += p->x * p->y / n;
        yy += p->y * p->y / n;
    }
    double slope = xy / fmax(xx, 1e-12);
    double across = START_SPREAD / sqrt(fmax(xx, 1e-12));
    double down = START_SPREAD / sqrt(fmax(yy - slope * xy, 1e-12));
    for (struct point *p = points; p < points + count; p++)
        *p = (struct point){p->x * across, (p->y - slope * p->x) * down};
}

/* Repeated averaging over the links leaves only the largest structure of a random start. */
static void start_points(struct point *points, size_t count, const link_array *links,
                         struct random *random)
{
    for (size_t i = 0; i < count; i++)
        points[i] = (struct point){random_uniform(random), random_uniform(random)};
    for (size_t round = 0; round < AVERAGINGS; round++) {
        for (const struct link *link = links->at; link < links->at + links->count; link++) {
            struct point *own = &points[link->from];
            struct point *other = &points[link->to];
            struct point step = {(other->x - own->x) / 20, (other->y - own->y) / 20};
            *own = (struct point){own->x + step.x, own->y + step.y};
            *other = (struct point){other->x - step.x, other->y - step.y};
        }
        whiten(points, count);
    }
    for (size_t i = 0; i < count; i++)
        points[i] = (struct point){points[i].x + random_uniform(random),
                                   points[i].y + random_uniform(random)};
}

/* A step up the log of 1 / (1 + d^2) for a link, or of 1 less that for a random pair. */
static void step_point(struct point *own, struct point other, bool linked, double rate)
{
    struct point away = {own->x - other.x, own->y - other.y};
    double square = away.x * away.x + away.y * away.y;
    double force = linked ? -1 / (1 + square) : PUSH / ((0.1 + square) * (1 + square));

    own->x += rate * MAX(MIN(force * away.x, LONGEST_STEP), -LONGEST_STEP);
    own->y += rate * MAX(MIN(force * away.y, LONGEST_STEP), -LONGEST_STEP);
}

static void lay_out(struct point *points, size_t count, const link_array *links)
{
    struct random random = random_start(0, 0);

    start_points(points, count, links, &random);
    for (size_t epoch = 0; epoch < EPOCHS; epoch++) {
        double rate = 0.5 * (1 - (double)epoch / EPOCHS);
        for (const struct link *link = links->at; link < links->at + links->count; link++) {
            step_point(&points[link->from], points[link->to], true, rate);
            step_point(&points[link->to], points[link->from], true, rate);
            for (size_t push = 0; push < PUSHES; push++)
                step_point(&points[link->from], points[random_below(&random, count)], false, rate);
        }
        for (struct point *p = points; p < points + count; p++)
            *p = (struct point){p->x * (1 - GRAVITY * rate), p->y * (1 - GRAVITY * rate)};
    }
}

static void fit_to_figure(struct point *points, size_t count)
{
    struct point low = points[0];
    struct point high = points[0];

    for (const struct point *p = points; p < points + count; p++) {
        low = (struct point){fmin(low.x, p->x), fmin(low.y, p->y)};
        high = (struct point){fmax(high.x, p->x), fmax(high.y, p->y)};
    }
    for (struct point *p = points; p < points + count; p++) {
        p->x = MAP_MARGIN +
               (FIGURE_WIDTH - 2 * MAP_MARGIN) * (p->x - low.x) / fmax(high.x - low.x, 1e-9);
        p->y = MAP_MARGIN +
               (MAP_HEIGHT - 2 * MAP_MARGIN) * (p->y - low.y) / fmax(high.y - low.y, 1e-9);
    }
}

static double distance(struct point a, struct point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* The member that is nearest to the others, which unlike their mean lies among them. */
static void find_centres(struct cluster_map *map)
{
    double *least = memory_zeroed(map->k, sizeof *least);

    for (size_t i = 0; i < map->count; i++) {
        size_t c = map->clusters[i];
        double total = 0;
        for (size_t j = 0; j < map->count; j++)
            if (map->clusters[j] == c)
                total += distance(map->points[i], map->points[j]);
        if (isnan(map->centres[c].x) || total < least[c]) {
            map->centres[c] = map->points[i];
            least[c] = total;
        }
    }
    free(least);
}

/* Once the colours run out, a cluster takes the one whose nearest use is farthest away. */
static uint32_t choose_colour(const struct cluster_map *map, size_t c)
{
    uint32_t best = colour_of_category(c % CATEGORY_COLOURS);
    double farthest = 0;

    for (size_t i = 0; c >= CATEGORY_COLOURS && !isnan(map->centres[c].x) && i < CATEGORY_COLOURS;
         i++) {
        double nearest = INFINITY;
        for (size_t other = 0; other < c; other++)
            if (map->colours[other] == colour_of_category(i))
                nearest = fmin(nearest, distance(map->centres[c], map->centres[other]));
        best = nearest > farthest ? colour_of_category(i) : best;
        farthest = fmax(farthest, nearest);
    }
    return best;
}

void cluster_map_init(struct cluster_map *map, const struct table *neighbours, size_t k)
{
    size_t count = neighbours ? neighbours->records.count : 0;
    link_array links = {0};

    map->k = k;
    ALLOCATE(map->centres, k);
    ALLOCATE(map->colours, k);
    for (size_t c = 0; c < k; c++)
        map->centres[c].x = NAN;
    if (count >= LEAST_POINTS && count <= MOST_POINTS && read_links(map, neighbours, &links)) {
        ALLOCATE(map->points, map->count = count);
        lay_out(map->points, count, &links);
        fit_to_figure(map->points, count);
        find_centres(map);
    }
    for (size_t c = 0; c < k; c++)
        map->colours[c] = choose_colour(map, c);
    array_free(&links);
}

static bool is_free(struct box box, const struct box *taken, size_t count)
{
    for (const struct box *other = taken; other < taken + count; other++)
        if (box.x < other->x + other->width && other->x < box.x + box.width &&
            box.y < other->y + other->height && other->y < box.y + box.height)
            return false;
    return true;
}

/* A label lies over its centre, or else just above or below it. */
static void draw_labels(struct svg *svg, const struct cluster_map *map, const char *const *labels)
{
    static const double shifts[] = {0, -LABEL_HEIGHT - 1, LABEL_HEIGHT + 1};
    const struct text_style style = {.size = 11, .room = 170, .anchor = ANCHOR_MIDDLE};
    struct box *taken = memory_zeroed(map->k, sizeof *taken);
    size_t count = 0;

    for (size_t c = 0; c < map->k; c++) {
        double width = fmin(svg_text_width(labels[c], style), style.room) + 6;
        for (size_t i = 0; i < COUNT_OF(shifts) && !isnan(map->centres[c].x); i++) {
            struct box box = {
                fmin(fmax(map->centres[c].x - width / 2, 2), FIGURE_WIDTH - width - 2),
                map->centres[c].y + shifts[i] - LABEL_HEIGHT / 2, width, LABEL_HEIGHT};
            if (!is_free(box, taken, count))
                continue;
            svg_rect(svg, taken[count++] = box, WHITE, NULL);
            svg_frame(svg, box, (struct stroke){.colour = map->colours[c], .width = 1.5});
            svg_text(svg, box.x + width / 2, box.y + LABEL_HEIGHT / 2, labels[c], style);
            break;
        }
    }
    free(taken);
}

double cluster_map_draw(struct svg *svg, const struct cluster_map *map, const char *const *labels,
                        const char *const *tooltips)
{
    svg_frame(svg, (struct box){0.5, 0.5, FIGURE_WIDTH - 1, MAP_HEIGHT - 1},
              (struct stroke){.colour = GRID, .width = 1});
    for (size_t i = 0; i < map->count; i++)
        svg_dot(svg, map->points[i], map->count > 500 ? 2.8 : 4, map->colours[map->clusters[i]],
                0.7, tooltips[map->clusters[i]]);
    draw_labels(svg, map, labels);
    return MAP_HEIGHT;
}

void cluster_map_free(struct cluster_map *map)
{
    free(map->clusters);
    free(map->points);
    free(map->centres);
    free(map->colours);
}
