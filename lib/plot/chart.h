/* Scales with round ticks, axes and legends, and the two charts that most pictures are made of. */
#ifndef ADIT_PLOT_CHART_H
#define ADIT_PLOT_CHART_H

#include "lib/base/date.h"
#include "lib/plot/svg.h"

/* The room that axes and legends take beside a chart. */
#define LEFT_AXIS_WIDTH 84.0
#define BOTTOM_AXIS_HEIGHT 46.0
#define RAMP_LEGEND_WIDTH 110.0
#define KEY_HEIGHT 20.0

enum { MAX_TICKS = 24 };

/* Missing values have no place on a scale, nor have those whose differences may overflow. */
static inline bool is_drawable(double value)
{
    return fabs(value) <= 1e300;
}

/* The values that a scale must hold. A zeroed one is empty. */
struct range {
    size_t count;
    double low, high;
    bool fractions; /* not all are whole numbers */
    enum unit unit;
};

/* Passes over a value that is not drawable. */
void range_add(struct range *range, double value);

struct scale {
    double low, high;
    bool logarithmic;
    enum unit unit;
    int digits; /* that tell its ticks apart; for dates, the characters of their ISO 8601 */
    size_t count;
    double ticks[MAX_TICKS];
};

/* Ends at ticks, of which there are about `steps` + 1. Those of dates follow the calendar. */
struct scale scale_linear(struct range range, double steps);

/* The same, but logarithmic if the values are positive and lie far apart. */
struct scale scale_fitting(struct range range, double steps);

/* From 0 at its low end to 1 at its high end. NaN if the value is not drawable. */
double scale_level(const struct scale *scale, double value);

static inline double scale_x(const struct scale *scale, struct box box, double value)
{
    return box.x + box.width * scale_level(scale, value);
}

static inline double scale_y(const struct scale *scale, struct box box, double value)
{
    return box.y + box.height * (1 - scale_level(scale, value));
}

/* Grid lines across the box, and the ticks and the name beside it. */
void axis_bottom(struct svg *svg, const struct scale *scale, struct box box, const char *name);
void axis_left(struct svg *svg, const struct scale *scale, struct box box, const char *name);

/* To the right of the box. */
void legend_ramp(struct svg *svg, const struct scale *scale, struct box box, const char *name,
                 ramp_function *ramp);

enum key_shape { KEY_SQUARE, KEY_DOT, KEY_RING, KEY_LINE, KEY_DASHES };

/* Adds a key at the cursor, or on a new line if this one is full, and moves the cursor on. */
void legend_key(struct svg *svg, struct point *cursor, enum key_shape shape, uint32_t colour,
                const char *name);

enum { MAX_MEASURES = 4 };

struct bar_row {
    const char *label;
    const char *detail; /* a second line; may be NULL */
    double values[MAX_MEASURES];
};

/* A row for each thing, and side by side a panel for each measure. Start with the names set. */
struct bars {
    const char *measures[MAX_MEASURES]; /* those that are NULL have no panel */
    bool fractions[MAX_MEASURES];       /* the axis reaches 1 */
    ARRAY(struct bar_row) rows;
};

/* Draws from `corner` on, frees the rows, and gives the y below the chart. */
double bars_draw(struct svg *svg, struct bars *bars, struct point corner, double width);

struct mark {
    double x, y, shade;
    const char *tooltip; /* may be NULL */
    bool ringed;
    bool linked; /* by a line, to the mark before */
};

enum guide { GUIDE_NONE, GUIDE_DIAGONAL, GUIDE_ZERO };

/* Start with the names set. */
struct scatter {
    const char *x, *y;
    enum unit x_unit, y_unit;
    const char *shade; /* NULL for one colour */
    const char *ring;  /* what a ring means; NULL if there is none */
    enum guide guide;  /* where perfect predictions lie. It makes both scales linear */
    ARRAY(struct mark) marks;
};

/* Draws across the figure from the top, frees the marks, and gives the y below the chart. */
double scatter_draw(struct svg *svg, struct scatter *scatter);

#endif
