#include "lib/plot/svg.h"

#include "lib/plot/markup.h"

enum { SHADES = 33 };

uint32_t colour_of_category(size_t category)
{
    static const uint32_t colours[CATEGORY_COLOURS] = {BLUE,     0xe69f00,  0x009e73, 0xcc79a7,
                                                       0x56b4e9, VERMILION, 0xf0e442};

    return category < CATEGORY_COLOURS ? colours[category] : GREY;
}

static uint32_t blend(const uint32_t *stops, size_t count, double level)
{
    double place = fmin(fmax(level, 0), 1) * (double)(count - 1);
    size_t stop = MIN((size_t)place, count - 2);
    uint32_t colour = 0;

    for (int shift = 0; shift < 24; shift += 8) {
        double from = stops[stop] >> shift & 0xff;
        double to = stops[stop + 1] >> shift & 0xff;
        colour |= (uint32_t)lround(from + (to - from) * (place - (double)stop)) << shift;
    }
    return colour;
}

uint32_t ramp_marks(double level)
{
    static const uint32_t stops[] = {0xe8c726, 0x66bd63, 0x21918c, 0x3b528b, 0x440154};

    return blend(stops, COUNT_OF(stops), level);
}

uint32_t ramp_blues(double level)
{
    static const uint32_t stops[] = {0xeaf2fa, 0x6fb0d8, BLUE, 0x08386b};

    return blend(stops, COUNT_OF(stops), level);
}

uint32_t ramp_diverging(double level)
{
    static const uint32_t stops[] = {0x0b4f8a, 0x6fb0d8, 0xf7f7f5, 0xf2a55c, 0xa33b00};

    return blend(stops, COUNT_OF(stops), level);
}

static double size_of(struct text_style style)
{
    return style.size > 0 ? style.size : TEXT_SIZE;
}

static double em_of(struct text_style style)
{
    return size_of(style) * (style.bold ? 1.13 : 1);
}

static double tenths(double value)
{
    return round(10 * value) / 10 + 0.0;
}

double svg_text_width(const char *text, struct text_style style)
{
    return markup_width(text_of(text)) * em_of(style);
}

double svg_widest(const char *const *texts, size_t count, struct text_style style)
{
    double widest = 0;

    for (size_t i = 0; i < count; i++)
        widest = fmax(widest, svg_text_width(texts[i], style));
    return widest;
}

static void open_text(byte_array *out, double x, double y, struct text_style style)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    double drop = 0.35 * size_of(style);

    if (style.upwards)
        bytes_printf(out, "<text transform=\"translate(%g %g) rotate(-90)\"", tenths(x + drop),
                     tenths(y));
    else
        bytes_printf(out, "<text x=\"%g\" y=\"%g\"", tenths(x), tenths(y + drop));
    if (style.size > 0)
        bytes_printf(out, " font-size=\"%g\"", style.size);
    if (style.colour)
        bytes_printf(out, " fill=\"#%06x\"", style.colour);
    bytes_printf(out, "%s%s>", anchors[style.anchor], style.bold ? " font-weight=\"bold\"" : "");
}

/* The middle goes, since names that start alike often differ at the end. */
static void put_shortened(byte_array *out, struct text text, double ems)
{
    size_t dropped = markup_fit(text, markup_width(text) - fmin(ems / 5, 4)).length;
    struct text end = {text.at + dropped, text.length - dropped};

    markup_put(out, markup_fit(text, ems - 1 - markup_width(end)));
    bytes_put_string(out, ELLIPSIS);
    markup_put(out, end);
}

void svg_text(struct svg *svg, double x, double y, const char *text, struct text_style style)
{
    double ems = style.room > 0 ? style.room / em_of(style) : INFINITY;
    struct text whole = text_of(text);

    if (!whole.length)
        return;
    open_text(&svg->out, x, y, style);
    if (markup_fit(whole, ems).length == whole.length) {
        markup_put(&svg->out, whole);
    } else {
        put_shortened(&svg->out, whole, ems);
        markup_put_element(&svg->out, "title", text);
    }
    bytes_put_string(&svg->out, "</text>\n");
}

double svg_paragraph(struct svg *svg, double x, double y, const char *text, struct text_style style)
{
    while (*text) {
        size_t length = markup_fit(text_of(text), style.room / em_of(style)).length;
        const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;
        const char *end = space ? space : text + length + strcspn(text + length, " ");
        svg_text(svg, x, y, phrase(&svg->pool, "%.*s", (int)(end - text), text), style);
        text = end + (*end == ' ');
        y += 1.45 * size_of(style);
    }
    return y;
}

static void close_shape(byte_array *out, const char *tag, const char *tooltip)
{
    if (!tooltip) {
        bytes_put_string(out, "/>\n");
        return;
    }
    bytes_put_char(out, '>');
    markup_put_element(out, "title", tooltip);
    bytes_printf(out, "</%s>\n", tag);
}

static void close_stroke(byte_array *out, struct stroke stroke)
{
    bytes_printf(out, " fill=\"none\" stroke=\"#%06x\"", stroke.colour);
    if (stroke.width != 1)
        bytes_printf(out, " stroke-width=\"%g\"", stroke.width);
    if (stroke.opacity > 0)
        bytes_printf(out, " opacity=\"%g\"", stroke.opacity);
    bytes_put_string(out, stroke.dashed ? " stroke-dasharray=\"5 4\"/>\n" : "/>\n");
}

static void open_rect(byte_array *out, struct box box)
{
    bytes_printf(out, "<rect x=\"%g\" y=\"%g\" width=\"%g\" height=\"%g\"", tenths(box.x),
                 tenths(box.y), tenths(box.width), tenths(box.height));
}

static void open_circle(byte_array *out, struct point centre, double radius)
{
    bytes_printf(out, "<circle cx=\"%g\" cy=\"%g\" r=\"%g\"", tenths(centre.x), tenths(centre.y),
                 tenths(radius));
}

void svg_rect(struct svg *svg, struct box box, uint32_t fill, const char *tooltip)
{
    open_rect(&svg->out, box);
    bytes_printf(&svg->out, " fill=\"#%06x\"", fill);
    close_shape(&svg->out, "rect", tooltip);
}

void svg_dot(struct svg *svg, struct point centre, double radius, uint32_t fill, double opacity,
             const char *tooltip)
{
    open_circle(&svg->out, centre, radius);
    bytes_printf(&svg->out, " fill=\"#%06x\"", fill);
    if (opacity < 1)
        bytes_printf(&svg->out, " fill-opacity=\"%g\"", opacity);
    close_shape(&svg->out, "circle", tooltip);
}

void svg_ring(struct svg *svg, struct point centre, double radius)
{
    open_circle(&svg->out, centre, radius);
    close_stroke(&svg->out, (struct stroke){.colour = BLACK, .width = 1.2});
}

void svg_frame(struct svg *svg, struct box box, struct stroke stroke)
{
    open_rect(&svg->out, box);
    close_stroke(&svg->out, stroke);
}

void svg_line(struct svg *svg, double x1, double y1, double x2, double y2, struct stroke stroke)
{
    svg_curve(svg, (struct point[]){{x1, y1}, {x2, y2}}, 2, stroke);
}

void svg_curve(struct svg *svg, const struct point *points, size_t count, struct stroke stroke)
{
    bytes_put_string(&svg->out, "<path d=\"");
    for (size_t i = 0; i < count; i++) {
        bool starts = !i || isnan(points[i - 1].y);
        bool ends = i + 1 == count || isnan(points[i + 1].y);
        if (!isnan(points[i].y))
            bytes_printf(&svg->out, "%c%g %g%s", starts ? 'M' : 'L', tenths(points[i].x),
                         tenths(points[i].y), starts && ends ? "m-2 0h4" : "");
    }
    bytes_put_char(&svg->out, '"');
    close_stroke(&svg->out, stroke);
}

static size_t shade_of(double level)
{
    return isnan(level) ? SHADES : (size_t)lround(fmin(fmax(level, 0), 1) * (SHADES - 1));
}

/* A cell is a stroke of length 1, and each shade has one path: a tenth the size of rectangles. */
void svg_cells(struct svg *svg, struct box box, const double *levels, size_t rows, size_t cols,
               ramp_function *ramp)
{
    byte_array paths[SHADES + 1] = {0};

    if (!rows || !cols)
        return;
    for (size_t i = 0; i < rows * cols; i++)
        bytes_printf(&paths[shade_of(levels[i])], "M%zu %zuh1", i % cols, i / cols);
    double height = box.height / (double)rows;
    bytes_printf(&svg->out,
                 "<g transform=\"matrix(%g 0 0 %g %g %g)\" shape-rendering=\"crispEdges\">\n",
                 box.width / (double)cols, height, box.x, box.y + height / 2);
    for (size_t shade = 0; shade <= SHADES; shade++) {
        if (paths[shade].count)
            bytes_printf(&svg->out, "<path stroke=\"#%06x\" d=\"%s\"/>\n",
                         shade == SHADES ? GREY : ramp((double)shade / (SHADES - 1)),
                         paths[shade].at);
        array_free(&paths[shade]);
    }
    bytes_put_string(&svg->out, "</g>\n");
}

void svg_end_figure(struct svg *svg, double height, const char *title, const char *caption)
{
    array_push(&svg->figures, (struct figure){title, caption, ceil(height), svg->out});
    svg->out = (byte_array){0};
}

void svg_put_opening(byte_array *out, double width, double height, const char *title)
{
    bytes_printf(out,
                 "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%.0f\" "
                 "height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" font-size=\"%g\" fill=\"#%06x\" "
                 "font-family=\"Helvetica, Arial, sans-serif\" aria-label=\"",
                 width, height, width, height, TEXT_SIZE, BLACK);
    markup_put(out, text_of(title));
    bytes_printf(out, "\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#%06x\"/>\n", WHITE);
}

void svg_free(struct svg *svg)
{
    for (size_t i = 0; i < svg->figures.count; i++)
        array_free(&svg->figures.at[i].body);
    array_free(&svg->figures);
    array_free(&svg->out);
    strings_free(&svg->pool);
}
