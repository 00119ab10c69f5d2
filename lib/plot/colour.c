#include "lib/plot/colour.h"

#include <math.h>

#include "lib/base/memory.h"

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
