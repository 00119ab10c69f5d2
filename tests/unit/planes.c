/* Each form of the planes kernels, against their definitions. */
#include "kernels/planes.h"
#include "lib/base/number.h"
#include "lib/base/random.h"
#include "lib/base/simd.h"
#include "tests/unit/check.h"

enum { MOST = 100 };

static void check_integers(struct planes_kernels form, struct random *random, size_t count,
                           size_t width, bool steps)
{
    uint64_t base = random_word(random);
    uint64_t values[MOST + 1] = {base}, numbers[MOST], joined[MOST];
    struct integer_range wanted = {INT64_MAX, INT64_MIN};
    uint8_t planes[8 * MOST];

    for (size_t i = 0; i < count; i++) {
        numbers[i] = base + (width ? random_word(random) >> (64 - 8 * width) : 0);
        values[i + steps] = numbers[i] + (steps ? values[i] : 0);
        wanted.low = MIN(wanted.low, (int64_t)numbers[i]);
        wanted.high = MAX(wanted.high, (int64_t)numbers[i]);
    }
    struct integer_range range = form.range(values, count, steps);
    CHECK(range.low == wanted.low && range.high == wanted.high);
    form.split(values, count, steps, base, width, planes);
    for (size_t k = 0; k < width * count; k++)
        CHECK(planes[k] == (uint8_t)((numbers[k % count] - base) >> 8 * (k / count)));
    form.join(planes, count, base, width, joined);
    CHECK(memcmp(joined, numbers, count * sizeof *joined) == 0);
}

static void check_reals(struct planes_kernels form, struct random *random, double odd, double scale)
{
    double values[MOST], back[MOST];
    int64_t scaled[MOST], wanted = SCALED_NAN;
    size_t place = random_below(random, MOST);

    for (size_t i = 0; i < MOST; i++)
        values[i] = i == place ? odd : ((double)random_below(random, 2000) - 1000) / scale;
    bool exact =
        isnan(odd) || (number_scales_exactly(odd, scale, &wanted) && (wanted || !signbit(odd)));
    CHECK(form.scale(values, MOST, scale, scaled) == exact);
    if (!exact)
        return;
    CHECK(scaled[place] == wanted);
    if (isnan(odd))
        scaled[place] = -2000;
    form.unscale(scaled, MOST, scale, -2000, back);
    for (size_t i = 0; i < MOST; i++)
        CHECK(back[i] == values[i] || (isnan(back[i]) && isnan(values[i])));
    scaled[place] = INT64_MIN;
    form.unscale(scaled, MOST, scale, -2000, back);
    CHECK(back[place] == -0x1p63 / scale);
}

int main(void)
{
    static const double odd[] = {0,      -0.0,     0.25,      -0.1,       1e-20,
                                 0x1p50, -0x1p50,  -0x1p52,   0x1p50 - 1, 1 - 0x1p50,
                                 1e300,  INFINITY, -INFINITY, NAN};
    const struct planes_kernels forms[] = {planes_portable, SIMD_PICK(planes)};
    struct random random = random_start(1, 0);

    for (size_t f = 0; f < COUNT_OF(forms); f++) {
        for (size_t count = 0; count <= MOST; count++)
            for (size_t width = 0; width <= 8; width++)
                check_integers(forms[f], &random, count, width, random_below(&random, 2));
        for (size_t i = 0; i < COUNT_OF(odd); i++)
            for (size_t decimals = 0; decimals < 16; decimals++)
                check_reals(forms[f], &random, odd[i], powers_of_ten[decimals]);
    }
    return 0;
}
