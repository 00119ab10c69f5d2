/* The lower part of the search, where a node is a bitset over the baskets of one above it. */
#include "lib/base/sort.h"
#include "lib/rules/lcm.h"

struct bitset_search {
    struct lcm *lcm;
    struct weighted_bitsets sets;
    const uint32_t *labels;
};

/*
 * A weight is written in binary, and each digit has words of its own, with a bit for each row that
 * has the digit. The highest digit takes all that is left of a weight, in as many bits. Gives the
 * highest digit that needs the fewest words.
 */
static unsigned choose_digits(const struct conditional_baskets *baskets, size_t *fewest)
{
    unsigned best = 0;

    *fewest = SIZE_MAX;
    for (size_t digit = 0, lower = 0; lower + 1 < *fewest; digit++) {
        size_t ones = 0;
        size_t rest = 0;
        for (size_t row = 0; row < baskets->count; row++) {
            ones += baskets->rows[row].weight >> digit & 1;
            rest += baskets->rows[row].weight >> digit;
        }
        if (lower + bits_words(rest) < *fewest) {
            *fewest = lower + bits_words(rest);
            best = (unsigned)digit;
        }
        if (rest == ones)
            break;
        lower += bits_words(ones);
    }
    return best;
}

size_t lcm_bitset_words(const struct conditional_baskets *baskets)
{
    size_t words;

    choose_digits(baskets, &words);
    return words;
}

static void fill_bitsets(struct weighted_bitsets sets, const struct conditional_baskets *baskets,
                         unsigned highest)
{
    size_t bit = 0;

    for (unsigned digit = 0; digit <= highest; digit++, bit = 64 * bits_words(bit)) {
        for (size_t r = 0; r < baskets->count; r++) {
            struct weighted_row row = baskets->rows[r];
            uint32_t bits = row.weight >> digit & (digit < highest ? 1 : UINT32_MAX);
            for (; bits; bits--, bit++) {
                sets.shifts[bit / 64] = digit;
                for (size_t i = 0; i < row.size; i++)
                    bits_set(weighted_bitset(&sets, baskets->members[row.start + i]), bit);
            }
        }
    }
}

struct node {
    uint32_t count;
    uint64_t *cover;
    uint64_t *extensions;
    size_t candidates, rivals;
};

static void visit_children(const struct bitset_search *search, const struct node *node);

/* Finds the node's extensions among its parent's. Fails if a rival is in all of its baskets. */
static bool find_extensions(const struct bitset_search *search, struct node *node,
                            const uint64_t *candidates, size_t count, const uint64_t *rivals,
                            const uint64_t *end)
{
    struct lcm *lcm = search->lcm;
    uint32_t least = lcm_least(lcm);
    uint64_t *kept = node->extensions + count;

    node->candidates = 0;
    node->rivals =
        lcm->goal.kind == ITEMSETS_FREQUENT
            ? 0
            : lcm->recount(kept, rivals, (size_t)(end - rivals), &search->sets, node->cover, least);
    for (size_t i = 0; i < node->rivals; i++)
        if (extension_count(kept[i]) == node->count)
            return false;
    count = lcm->recount(node->extensions, candidates, count, &search->sets, node->cover, least);
    for (size_t i = 0; i < count; i++)
        if (extension_count(node->extensions[i]) == node->count)
            array_push(&lcm->implied, search->labels[extension_item(node->extensions[i])]);
        else
            node->extensions[node->candidates++] = node->extensions[i];
    if (node->candidates)
        memmove(node->extensions + node->candidates, kept, node->rivals * sizeof *kept);
    return true;
}

/* The parent's first `candidates` extensions are the child's, and its rivals start at `rivals`. */
static void visit(const struct bitset_search *search, struct node *child, const struct node *parent,
                  size_t candidates, size_t rivals)
{
    struct lcm *lcm = search->lcm;
    const uint64_t *from = parent->extensions;
    size_t implied = lcm->implied.count;

    if (lcm_needs_no_counts(lcm))
        lcm_list_node(lcm, child->count, 0, 0);
    else if (find_extensions(search, child, from, candidates, from + rivals,
                             from + parent->candidates + parent->rivals) &&
             lcm_list_node(lcm, child->count, child->candidates, child->rivals))
        visit_children(search, child);
    lcm->implied.count = implied;
}

static void narrow(uint64_t *out, const uint64_t *cover, const struct weighted_bitsets *sets,
                   uint64_t extension)
{
    const uint64_t *bits = weighted_bitset(sets, extension_item(extension));
    size_t words = sets->words;

    for (size_t w = 0; w < words; w++)
        out[w] = cover[w] & bits[w];
}

/* If all the candidates together are frequent, no other set below the node can be maximal. */
static bool take_all(const struct bitset_search *search, struct node *child,
                     const struct node *node)
{
    const struct weighted_bitsets *sets = &search->sets;
    uint64_t whole;

    for (size_t i = 0; i < node->candidates; i++)
        narrow(child->cover, i ? child->cover : node->cover, sets, node->extensions[i]);
    if (!search->lcm->recount(&whole, node->extensions, 1, sets, child->cover,
                              search->lcm->goal.min_count))
        return false;
    child->count = extension_count(whole);
    visit(search, child, node, node->candidates, node->candidates);
    return true;
}

static void visit_children(const struct bitset_search *search, const struct node *node)
{
    struct lcm *lcm = search->lcm;
    size_t words = search->sets.words;
    uint64_t *room = memory_resize(NULL, words + node->candidates + node->rivals, sizeof *room);
    struct node child = {.cover = room, .extensions = room + words};

    if (lcm->goal.kind != ITEMSETS_MAXIMAL || !take_all(search, &child, node)) {
        words_sort(node->extensions, node->candidates);
        for (size_t i = 0; i < node->candidates; i++) {
            uint32_t label = search->labels[extension_item(node->extensions[i])];
            child.count = extension_count(node->extensions[i]);
            if (child.count < lcm->list->cutoff)
                break;
            if (lcm_skips(lcm, label))
                continue;
            narrow(child.cover, node->cover, &search->sets, node->extensions[i]);
            array_push(&lcm->required, label);
            visit(search, &child, node, i, i + 1);
            lcm->required.count--;
        }
    }
    free(room);
}

void lcm_search_bitsets(struct lcm *lcm, const struct conditional_baskets *baskets)
{
    size_t words;
    size_t items = baskets->items;
    unsigned highest = choose_digits(baskets, &words);
    uint64_t *room = memory_zeroed((2 + items) * words + items, sizeof *room);
    struct bitset_search search = {lcm, {words, room + words, room + 2 * words}, baskets->labels};
    struct node node = {.cover = room,
                        .extensions = room + (2 + items) * words,
                        .candidates = baskets->candidates,
                        .rivals = items - baskets->candidates};

    fill_bitsets(search.sets, baskets, highest);
    memset(node.cover, 0xff, words * sizeof *node.cover);
    for (uint32_t item = 0; item < items; item++)
        node.extensions[item] = extension_of(item, baskets->counts[item]);
    visit_children(&search, &node);
    free(room);
}
