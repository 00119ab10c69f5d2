/* Draws figures into a buffer. All have one width, and each has its own y, downwards from 0. */
#ifndef ADIT_PLOT_SVG_H
#define ADIT_PLOT_SVG_H

#include "lib/plot/phrase.h"

#define FIGURE_WIDTH 920.0
#define TEXT_SIZE 12.0
#define SMALL_TEXT_SIZE 10.0

/* Colours, as 0xRRGGBB, that readers with any common kind of colour blindness can tell apart. */
enum {
    BLACK = 0x1f2933,
    DARK_GREY = 0x5f6b76,
    GREY = 0xa6adb4,
    GRID = 0xe4e7eb,
    STRIPE = 0xf5f7f9,
    WHITE = 0xffffff,
    BLUE = 0x0072b2,
    VERMILION = 0xd55e00
};

enum { CATEGORY_COLOURS = 7 };

/* Okabe and Ito's palette, and then grey for all the rest. */
uint32_t colour_of_category(size_t category);

/* The colour at a level from 0 to 1. */
typedef uint32_t ramp_function(double level);

ramp_function ramp_marks;     /* ever darker, and all of it shows on white */
ramp_function ramp_blues;     /* from nearly white */
ramp_function ramp_diverging; /* blue, white in the middle, and orange */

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
    const char *finding; /* opens the page: the result, and how far to trust it. May be NULL */
};

struct point {
    double x, y;
};

struct box {
    double x, y, width, height;
};

enum anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END };

/* Zeros give black, the usual size, and all the room that the text needs. */
struct text_style {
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
double svg_text_width(const char *text, struct text_style style);
double svg_widest(const char *const *texts, size_t count, struct text_style style);

/* The middle of the letters' height is at `y`. */
void svg_text(struct svg *svg, double x, double y, const char *text, struct text_style style);

/* Breaks the text into lines that fit the style's room. Gives the y of the next line. */
double svg_paragraph(struct svg *svg, double x, double y, const char *text,
                     struct text_style style);

/* A `tooltip` shows when the pointer rests on the shape. It may be NULL. */
void svg_rect(struct svg *svg, struct box box, uint32_t fill, const char *tooltip);
void svg_dot(struct svg *svg, struct point centre, double radius, uint32_t fill, double opacity,
             const char *tooltip);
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
