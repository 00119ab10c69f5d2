/* Which part of the data a row belongs to. */
#include "lib/base/number.h"
#include "lib/base/random.h"
#include "lib/gmdh/settings.h"

#define MOST_SHARE 1e9

bool split_parse(const char *text, void *value)
{
    struct split *split = value;
    struct text rest = text_of(text);
    double shares[PARTS];
    double scale = 1;

    for (size_t part = 0; part < PARTS; part++) {
        struct number share = number_parse(rest.at ? text_split(&rest, ':') : text_of(""));
        if (!number_is_plain(share) || !(share.real >= 0) || (part == HOLDOUT && rest.at))
            return fail("expected three shares, as in 60:20:20");
        shares[part] = share.real;
        scale = share.real == floor(share.real) ? scale : 1e6;
    }
    for (size_t part = 0; part < PARTS; part++) {
        if (shares[part] * scale > MOST_SHARE)
            return fail("a share can be at most %.0f", MOST_SHARE / scale);
        split->shares[part] = (uint64_t)llround(shares[part] * scale);
    }
    return split->shares[TRAINING] || fail("the first share, for training, cannot be 0");
}

/* Whether this row brings the number due, at `share` rows in `total`, to the next whole one. */
static bool is_due(uint64_t row, uint64_t share, uint64_t total)
{
    return row * share % total + share >= total;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

enum part split_part(const struct split *split, size_t row, size_t rows)
{
    const uint64_t *shares = split->shares;
    uint64_t fitted = shares[TRAINING] + shares[VALIDATION];
    uint64_t total = fitted + shares[HOLDOUT];

    if (split->ordered) {
        uint128_t place = (uint128_t)row * total;
        if (place < (uint128_t)rows * shares[TRAINING])
            return TRAINING;
        return place < (uint128_t)rows * fitted ? VALIDATION : HOLDOUT;
    }
    if (split->rotated) {
        uint64_t period = total / common_divisor(common_divisor(total, fitted), shares[TRAINING]);
        row = row % period + word_scale(word_mix(row / period + 1), period);
    }
    row %= total;
    if (is_due(row, shares[HOLDOUT], total))
        return HOLDOUT;
    row -= row * shares[HOLDOUT] / total;
    return is_due(row, shares[VALIDATION], fitted) ? VALIDATION : TRAINING;
}
