/* The paper's regions change just the digits that it says they do. */
#include "kernels/bee.h"
#include "tests/unit/check.h"

enum { ITEMS = 12 };

/* Gives a bit for each digit that bee k changes, and how far their sum moves. */
static unsigned changes(unsigned regions, uint32_t k, int *shift)
{
    uint8_t uses[ITEMS];
    struct baskets baskets = {.items = ITEMS, .uses = uses};
    struct round_params params = {.goal.max_size = {ITEMS, ITEMS},
                                  .regions = regions,
                                  .bees = ITEMS,
                                  .flip = 3,
                                  .distance = 4,
                                  .items = ITEMS};
    const struct rule reference = {{4, 4}, {{0, 1, 2, 3}, {4, 5, 6, 7}}};
    struct bee bee = {0};
    unsigned changed = 0;

    for (size_t item = 0; item < ITEMS; item++)
        uses[item] = MAY_PRECEDE | MAY_FOLLOW;
    bee_place(&params, &baskets, &reference, &(struct assignment){0}, k, &bee);
    *shift = 0;
    for (uint32_t item = 0; item < ITEMS; item++) {
        int step = digit_of_side(rule_side_of(&bee.rule, item)) -
                   digit_of_side(rule_side_of(&reference, item));
        changed |= (unsigned)(step != 0) << item;
        *shift += step;
    }
    return changed;
}

int main(void)
{
    int shift;

    CHECK(changes(REGIONS_NEXT, 0, &shift) == 0x007);
    CHECK(changes(REGIONS_NEXT, 3, &shift) == 0x038);
    CHECK(changes(REGIONS_NEXT, 11, &shift) == 0x803);
    CHECK(changes(REGIONS_MODULO, 0, &shift) == 0x249);
    CHECK(changes(REGIONS_MODULO, 4, &shift) == 0x490);

    /* From the eighth on every digit is 0, so each change adds 1 or 2. */
    unsigned changed = changes(REGIONS_SYNTACTIC, 8, &shift);
    CHECK((shift == 4 || shift == 5) && (changed == 0x300 || changed == 0x700 || changed == 0xf00));
    return 0;
}
