/* Lists of numbers to and from planes: the bytes of one significance, stored together. */
#ifndef ADIT_KERNELS_PLANES_H
#define ADIT_KERNELS_PLANES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of no numbers, `low` is INT64_MAX and `high` is INT64_MIN. */
struct integer_range {
    int64_t low, high;
};

/* What `scale` makes of a NaN. */
#define SCALED_NAN INT64_MAX

/*
 * With `steps`, the numbers are values[i + 1] - values[i], so there is one more value than `count`.
 * All arithmetic on integers wraps.
 */
struct planes_kernels {
    struct integer_range (*range)(const uint64_t *values, size_t count, bool steps);

    /* Writes `width` planes of `count` bytes, for the numbers less `base`. */
    void (*split)(const uint64_t *values, size_t count, bool steps, uint64_t base, size_t width,
                  uint8_t *planes);
    void (*join)(const uint8_t *planes, size_t count, uint64_t base, size_t width,
                 uint64_t *numbers);

    /* False unless each value is a NaN, or is not -0 and passes number_scales_exactly. */
    bool (*scale)(const double *values, size_t count, double scale, int64_t *scaled);

    /* Divides by `scale`, but makes a NaN of `gap`. */
    void (*unscale)(const int64_t *scaled, size_t count, double scale, int64_t gap, double *values);
};

extern const struct planes_kernels planes_portable, planes_avx2;

#endif
