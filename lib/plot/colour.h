/* Colours, as 0xRRGGBB, that readers with any common kind of colour blindness can tell apart. */
#ifndef ADIT_PLOT_COLOUR_H
#define ADIT_PLOT_COLOUR_H

#include <stddef.h>
#include <stdint.h>

enum {
    INK = 0x1f2933,
    PALE_INK = 0x5f6b76,
    GREY = 0xa6adb4,
    GRID = 0xe4e7eb,
    STRIPE = 0xf5f7f9,
    PAPER = 0xffffff,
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

#endif
