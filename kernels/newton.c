#define FORM(name) name##_portable
#include "kernels/newton_loops.h"

ALWAYS_INLINE uint64_t flags_to_bits(const int32_t *flags)
{
    uint64_t bits = 0;

    for (size_t lane = 0; lane < NEWTON_LANES; lane++)
        bits |= (uint64_t)(flags[lane] & 1) << lane;
    return bits;
}

float cuts_score_portable(float *scores, const uint64_t *bins, size_t count, uint64_t left,
                          uint64_t total, struct cut_limits limits)
{
    float best = 0;

    for (size_t i = 0; i < count; i++) {
        left += bins[i];
        float g[2] = {word_gradient(left), word_gradient(total - left)};
        float h[2] = {word_curvature(left), word_curvature(total - left)};
        float score = g[0] * g[0] / (h[0] + limits.l2) + g[1] * g[1] / (h[1] + limits.l2);
        scores[i] = MIN(h[0], h[1]) >= limits.least_curvature ? score : 0;
        best = MAX(best, scores[i]);
    }
    return best;
}
