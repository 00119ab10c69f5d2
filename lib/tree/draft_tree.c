#include "lib/tree/draft_tree.h"

#include "lib/base/team.h"

#define LARGEST_BLOCK (4 * MIB)

struct arena {
    _Alignas(CACHE_LINE) string_array blocks;
    char *next;
    size_t left;
    size_t taken;
};

void draft_tree_init(struct draft_tree *draft)
{
    *draft = (struct draft_tree){.arenas = memory_aligned(team_size(), sizeof(struct arena))};
}

void draft_tree_free(struct draft_tree *draft)
{
    for (size_t thread = 0; draft->arenas && thread < team_size(); thread++)
        strings_free(&draft->arenas[thread].blocks);
    free(draft->arenas);
}

void *draft_tree_allocate(struct draft_tree *draft, size_t count, size_t size)
{
    struct arena *arena = &draft->arenas[team_member()];
    size_t bytes = divide_up(count * size, sizeof(void *)) * sizeof(void *);

    if (bytes > arena->left) {
        arena->left = bytes + MIN(arena->taken, LARGEST_BLOCK);
        arena->next = memory_zeroed(arena->left, 1);
        array_push(&arena->blocks, arena->next);
    }
    arena->taken += bytes;
    arena->left -= bytes;
    arena->next += bytes;
    return arena->next - bytes;
}

float draft_node_weigh(struct draft_node *node, struct draft_tree *draft, const double *weights,
                       size_t classes)
{
    uint32_t held = 0;
    double total = 0;

    for (uint32_t c = 0; c < classes; c++) {
        held += weights[c] > 0;
        total += weights[c];
        node->class = (float)weights[c] > (float)weights[node->class] ? c : node->class;
    }
    if (held > node->class_count)
        node->class_weights = draft_tree_allocate(draft, held, sizeof *node->class_weights);
    node->class_count = 0;
    for (uint32_t c = 0; c < classes; c++)
        if (weights[c] > 0)
            node->class_weights[node->class_count++] = (struct class_weight){c, (float)weights[c]};
    node->weight = (float)total;
    return node->weight - (float)weights[node->class];
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_TREE_DEPTH deep
size_t draft_node_size(const struct draft_node *node)
{
    size_t size = 1;

    for (uint32_t b = 0; b < node->branches; b++)
        size += draft_node_size(&node->children[b]);
    return size;
}
