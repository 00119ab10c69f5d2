/* The two charts that most pictures are made of. A zeroed chart with its names set is empty. */
#ifndef ADIT_PLOT_CHART_H
#define ADIT_PLOT_CHART_H

#include "lib/plot/axis.h"

enum { MAX_MEASURES = 4 };

struct bar_row {
    const char *label;
    const char *detail; /* a second line; may be NULL */
    double values[MAX_MEASURES];
};

/* A row for each thing, and side by side a panel for each measure. */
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

struct scatter {
    const char *x, *y;
    const char *shade; /* NULL for one colour */
    const char *ring;  /* what a ring means; NULL if there is none */
    enum guide guide;  /* where perfect predictions lie. It makes both scales linear */
    ARRAY(struct mark) marks;
};

/* Draws across the figure from the top, frees the marks, and gives the y below the chart. */
double scatter_draw(struct svg *svg, struct scatter *scatter);

#endif
