#include "lib/tree/sapling.h"

#include "lib/base/team.h"

#define LARGEST_BLOCK (4 * MIB)

struct pool {
    _Alignas(CACHE_LINE) string_array blocks;
    char *next;
    size_t left;
    size_t taken;
};

void sapling_init(struct sapling *sapling)
{
    *sapling = (struct sapling){.pools = memory_aligned(team_size(), sizeof(struct pool))};
}

void sapling_free(struct sapling *sapling)
{
    for (size_t thread = 0; sapling->pools && thread < team_size(); thread++)
        strings_free(&sapling->pools[thread].blocks);
    free(sapling->pools);
}

void *sapling_take(struct sapling *sapling, size_t count, size_t size)
{
    struct pool *pool = &sapling->pools[team_member()];
    size_t bytes = divide_up(count * size, sizeof(void *)) * sizeof(void *);

    if (bytes > pool->left) {
        pool->left = bytes + MIN(pool->taken, LARGEST_BLOCK);
        pool->next = memory_zeroed(pool->left, 1);
        array_push(&pool->blocks, pool->next);
    }
    pool->taken += bytes;
    pool->left -= bytes;
    pool->next += bytes;
    return pool->next - bytes;
}

float bud_weigh(struct bud *bud, struct sapling *sapling, const double *weights, size_t classes)
{
    uint32_t held = 0;
    double total = 0;

    for (uint32_t c = 0; c < classes; c++) {
        held += weights[c] > 0;
        total += weights[c];
        bud->class = (float)weights[c] > (float)weights[bud->class] ? c : bud->class;
    }
    if (held > bud->share_count)
        bud->shares = sapling_take(sapling, held, sizeof *bud->shares);
    bud->share_count = 0;
    for (uint32_t c = 0; c < classes; c++)
        if (weights[c] > 0)
            bud->shares[bud->share_count++] = (struct share){c, (float)weights[c]};
    bud->weight = (float)total;
    return bud->weight - (float)weights[bud->class];
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_TREE_DEPTH deep
size_t bud_size(const struct bud *bud)
{
    size_t size = 1;

    for (uint32_t b = 0; b < bud->branches; b++)
        size += bud_size(&bud->children[b]);
    return size;
}
