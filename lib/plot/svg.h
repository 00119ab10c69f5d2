/* Draws figures into a buffer. All have one width, and each has its own y, downwards from 0. */
#ifndef ADIT_PLOT_SVG_H
#define ADIT_PLOT_SVG_H

#include "lib/plot/colour.h"
#include "lib/plot/format.h"

#define FIGURE_WIDTH 920.0
#define TEXT_SIZE 12.0
#define SMALL_TEXT_SIZE 10.0

struct figure {
    const char *title;
    const char *caption; /* how to read it, and what it leaves out */
    double height;
    byte_array body;
};

/* A zeroed one is empty. */
struct svg {
    byte_array out; /* the figure being drawn */
    ARRAY(struct figure) figures;
    string_array pool;
};

struct point {
    double x, y;
};

struct box {
    double x, y, width, height;
};

enum anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END };

/* Zeros give ink, the usual size, and all the room that the text needs. */
struct lettering {
    double size;
    double room; /* a longer text gets an ellipsis, and its tooltip has all of it */
    uint32_t colour;
    enum anchor anchor;
    bool bold;
    bool upwards;
};

struct stroke {
    uint32_t colour;
    double width;
    double opacity; /* 0 stands for 1 */
    bool dashed;
};

/* The room that a text needs. */
double svg_text_width(const char *text, struct lettering lettering);
double svg_widest(const char *const *texts, size_t count, struct lettering lettering);

/* The middle of the letters' height is at `y`. */
void svg_text(struct svg *svg, double x, double y, const char *text, struct lettering lettering);

/* Breaks the text into lines that fit the lettering's room. Gives the y of the next line. */
double svg_paragraph(struct svg *svg, double x, double y, const char *text,
                     struct lettering lettering);

/* A `tip` shows when the pointer rests on the shape. It may be NULL. */
void svg_rect(struct svg *svg, struct box box, uint32_t fill, const char *tip);
void svg_dot(struct svg *svg, struct point centre, double radius, uint32_t fill, double opacity,
             const char *tip);
void svg_ring(struct svg *svg, struct point centre, double radius);
void svg_frame(struct svg *svg, struct box box, struct stroke stroke);
void svg_line(struct svg *svg, double x1, double y1, double x2, double y2, struct stroke stroke);

/* A point whose y is NaN leaves a gap. */
void svg_curve(struct svg *svg, const struct point *points, size_t count, struct stroke stroke);

/* Fills the box with cells, row by row, at levels from 0 to 1. NaN is grey. */
void svg_cells(struct svg *svg, struct box box, const double *levels, size_t rows, size_t cols,
               ramp_function *ramp);

/* Makes a figure of what was drawn since the last. */
void svg_end_figure(struct svg *svg, double height, const char *title, const char *caption);

/* The start tag of a drawing of that size, on white. */
void svg_put_opening(byte_array *out, double width, double height, const char *title);
void svg_free(struct svg *svg);

#endif
