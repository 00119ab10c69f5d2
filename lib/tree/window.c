
#include "lib/base/sort.h"
#include "lib/tree/grow.h"
#include "lib/tree/tree_export.h"

struct window {
    index_array inside;
    index_array outside; /* shuffled */
    bool *chosen;        /* for each of those */
};

/* Takes in the first `most` of the chosen. */
static void widen(struct window *window, size_t most)
{
    size_t kept = 0;

    for (size_t i = 0; i < window->outside.count; i++) {
        if (window->chosen[i] && most) {
            array_push(&window->inside, window->outside.at[i]);
            most--;
        } else {
            window->outside.at[kept++] = window->outside.at[i];
        }
    }
    window->outside.count = kept;
    indices_sort(window->inside.at, window->inside.count);
}

/* The classes get places as equal as their sizes allow, from the rarest up. */
static void choose_first(struct window *window, const struct coded_feature *target, size_t places)
{
    uint64_t *sizes = memory_zeroed(target->size, sizeof *sizes);
    size_t *quotas = memory_zeroed(target->size, sizeof *quotas);

    for (size_t c = 0; c < target->size; c++)
        sizes[c] = c;
    for (size_t i = 0; i < window->outside.count; i++)
        sizes[target->codes.at[window->outside.at[i]]] += (uint64_t)1 << 32;
    words_sort(sizes, target->size);
    for (size_t i = 0; i < target->size; i++)
        places -= quotas[(uint32_t)sizes[i]] = MIN(sizes[i] >> 32, places / (target->size - i));
    for (size_t i = 0; i < window->outside.count; i++) {
        size_t *quota = &quotas[target->codes.at[window->outside.at[i]]];
        window->chosen[i] = *quota;
        *quota -= window->chosen[i];
    }
    free(sizes);
    free(quotas);
}

/* Chooses the rows outside that the tree gets wrong, and counts them. */
static size_t choose_wrong(struct window *window, struct draft_tree *draft,
                           const struct training_set *set)
{
    struct exported_tree exported;

    tree_export(&exported, draft, set, false);
    size_t wrong = exported_tree_errors(&exported, set, window->outside.at, window->outside.count,
                                        window->chosen, NULL);
    exported_tree_free(&exported);
    return wrong;
}

bool grow_by_window(struct draft_tree *best, const struct criteria *criteria, const uint32_t *rows,
                    size_t count, struct window_sizes sizes, struct random *random)
{
    size_t first =
        sizes.first ? sizes.first : (size_t)MAX(2 * sqrt((double)count), (double)count / 5);
    size_t increment = sizes.increment ? sizes.increment : MAX(first / 5, 1);
    struct window window = {.chosen = memory_zeroed(count, sizeof(bool))};
    double fewest = INFINITY;
    bool ok = true;

    random_order(random, array_resize(&window.outside, count), count);
    for (size_t i = 0; i < count; i++)
        window.outside.at[i] = rows[window.outside.at[i]];
    choose_first(&window, &criteria->set->target, first);
    *best = (struct draft_tree){0};
    for (size_t more = count; ok && more;) {
        struct draft_tree draft;
        widen(&window, more);
        ok = draft_tree_grow(&draft, criteria, window.inside.at, window.inside.count, count);
        size_t wrong = ok ? choose_wrong(&window, &draft, criteria->set) : 0;
        double errors = roundf(draft.root.errors) + (double)wrong;
        if (errors < fewest) {
            fewest = errors;
            SWAP(struct draft_tree, *best, draft);
        }
        draft_tree_free(&draft);
        more = MAX(MIN(wrong, increment), wrong / 2);
    }
    array_free(&window.inside);
    array_free(&window.outside);
    free(window.chosen);
    return ok;
}
