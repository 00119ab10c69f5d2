#include "lib/cluster/neighbours.h"

#include <float.h>
#include <string.h>

#include "kernels/product.h"
#include "lib/base/team.h"
#include "lib/base/top_k.h"

enum { SAMPLE = 2000, AT_ONCE = 48 };

/* Going over all rows' products is this much quicker for each than going over the postings again.
 */
enum { SCAN_ADVANTAGE = 8 };

struct search {
    size_t places;
    struct sparse found; /* with all `places` in each row, until the vacant ones are dropped */

    const struct sparse *rows;
    const struct sparse *postings;
    size_t most_walked;
    float **dots; /* for each thread: zeros between rows */

    const struct vectors *dense;
};

static void keep(struct search *search, size_t row, const struct scored_id *best)
{
    for (size_t place = 0; place < search->places; place++) {
        search->found.indices[row * search->places + place] = (uint32_t)best[place].id;
        search->found.weights[row * search->places + place] = (float)best[place].score;
    }
}

/* Offers BLOCK_LANES products, of which hardly any are good enough. */
static void offer_block(struct scored_id *best, size_t places, const float *dots, size_t first)
{
    for (size_t start = 0; start < BLOCK_LANES; start += PRODUCT_LANES) {
        float least = (float)best[places - 1].score;
        int better = 0;
#pragma GCC unroll 1
        for (size_t i = start; i < start + PRODUCT_LANES; i++)
            better |= -(dots[i] > least);
        for (size_t i = start; better && i < start + PRODUCT_LANES; i++)
            if (dots[i] > least)
                top_k_offer(best, places, dots[i], first + i);
    }
}

/* The start and end of the postings for an entry of the rows. */
static const size_t *postings_of(const struct search *search, size_t entry)
{
    return search->postings->starts + search->rows->indices[entry];
}

static size_t count_postings(const struct search *search, size_t entry)
{
    return postings_of(search, entry)[1] - postings_of(search, entry)[0];
}

/* Lists the row's entries whose postings are to be walked, and gives the number of those. */
static size_t choose_entries(const struct search *search, size_t row, word_array *entries)
{
    size_t start = search->rows->starts[row];
    size_t total = 0;
    size_t walked = 0;
    size_t chosen = 0;

    for (size_t i = start; i < search->rows->starts[row + 1]; i++)
        total += count_postings(search, i);
    sparse_order_row(search->rows, row, total > search->most_walked, entries);
    for (; chosen < entries->count && walked < search->most_walked; chosen++) {
        entries->at[chosen] += start;
        walked += count_postings(search, entries->at[chosen]);
    }
    entries->count = chosen;
    return walked;
}

static void add_products(const struct search *search, const word_array *entries,
                         float *restrict dots)
{
    const uint32_t *others = search->postings->indices;
    const float *weights = search->postings->weights;

    for (size_t i = 0; i < entries->count; i++) {
        const size_t *range = postings_of(search, entries->at[i]);
        float weight = search->rows->weights[entries->at[i]];
#pragma GCC unroll 4
        for (size_t p = range[0]; p < range[1]; p++)
            dots[others[p]] += weight * weights[p];
    }
}

static void take_by_postings(const struct search *search, const word_array *entries, float *dots,
                             struct scored_id *best)
{
    const uint32_t *others = search->postings->indices;
    float least = FLT_TRUE_MIN;

    for (size_t i = 0; i < entries->count; i++) {
        const size_t *range = postings_of(search, entries->at[i]);
        for (size_t p = range[0]; p < range[1]; p++) {
            float dot = dots[others[p]];
            dots[others[p]] = 0;
            if (dot >= least) {
                top_k_offer(best, search->places, dot, others[p]);
                least = MAX(least, (float)best[search->places - 1].score);
            }
        }
    }
}

static void search_postings(void *context, size_t part)
{
    struct search *search = context;
    size_t count = search->found.rows;
    float **dots = &search->dots[team_member()];
    struct scored_id best[MOST_NEIGHBOURS] = {0};
    word_array entries = {0};

    if (!*dots)
        *dots = memory_aligned(count + BLOCK_LANES, sizeof **dots);
    for (size_t row = part * AT_ONCE; row < MIN((part + 1) * AT_ONCE, count); row++) {
        size_t walked = choose_entries(search, row, &entries);
        add_products(search, &entries, *dots);
        (*dots)[row] = 0;
        top_k_clear(best, search->places, 0);
        if (walked * SCAN_ADVANTAGE < count) {
            take_by_postings(search, &entries, *dots, best);
        } else {
            for (size_t first = 0; first < count; first += BLOCK_LANES)
                offer_block(best, search->places, *dots + first, first);
            memset(*dots, 0, count * sizeof **dots);
        }
        keep(search, row, best);
    }
    array_free(&entries);
}

static void search_dense(void *context, size_t part)
{
    struct search *search = context;
    const struct vectors *vectors = search->dense;
    size_t start = part * AT_ONCE;
    size_t count = MIN(search->found.rows - start, AT_ONCE);
    struct scored_id best[AT_ONCE][MOST_NEIGHBOURS] = {0};
    _Alignas(CACHE_LINE) float dots[AT_ONCE][BLOCK_LANES];

    for (size_t i = 0; i < count; i++)
        top_k_clear(best[i], search->places, 0);
    for (size_t first = 0; first < search->found.columns; first += BLOCK_LANES) {
        product_compute(&(struct product){
            count, vectors->terms, BLOCK_LANES, .left = vectors->weights + start * vectors->stride,
            .row_step = vectors->stride, .depth_step = 1,
            .right = vectors_block(vectors, first / BLOCK_LANES), .right_stride = BLOCK_LANES,
            .out = *dots, .out_stride = BLOCK_LANES});
        for (size_t i = 0; i < count; i++) {
            for (size_t lane = search->found.columns - first; lane < BLOCK_LANES; lane++)
                dots[i][lane] = 0;
            if (start + i >= first && start + i < first + BLOCK_LANES)
                dots[i][start + i - first] = 0;
            offer_block(best[i], search->places, dots[i], first);
        }
    }
    for (size_t i = 0; i < count; i++)
        keep(search, start + i, best[i]);
}

static struct sparse run(struct search *search, void (*job)(void *context, size_t part))
{
    struct sparse *found = &search->found;

    ALLOCATE(found->starts, found->rows + 1);
    ALLOCATE(found->indices, found->rows * search->places);
    ALLOCATE(found->weights, found->rows * search->places);
    team_for(divide_up(found->rows, AT_ONCE), job, search);
    for (size_t row = 0, end = 0; row < found->rows; found->starts[++row] = end) {
        for (size_t i = row * search->places; i < (row + 1) * search->places; i++) {
            found->indices[end] = found->indices[i];
            found->weights[end] = found->weights[i];
            end += found->weights[i] > 0;
        }
    }
    return *found;
}

struct sparse neighbours_by_postings(const struct sparse *rows, const struct sparse *postings,
                                     size_t most_walked, size_t places)
{
    struct search search = {places,
                            {.rows = rows->rows, .columns = rows->rows},
                            .rows = rows,
                            .postings = postings,
                            .most_walked = most_walked};

    ALLOCATE(search.dots, team_size());
    struct sparse found = run(&search, search_postings);
    for (size_t thread = 0; thread < team_size(); thread++)
        free(search.dots[thread]);
    free(search.dots);
    return found;
}

struct sparse neighbours_of_dense(const struct vectors *vectors, size_t count, size_t candidates,
                                  size_t places)
{
    return run(&(struct search){places, {.rows = count, .columns = candidates}, .dense = vectors},
               search_dense);
}

struct sparse neighbours_of_sample(const struct vectors *vectors)
{
    size_t count = MIN(vectors->count, SAMPLE);

    if (vectors->stride)
        return neighbours_of_dense(vectors, count, count, SAMPLE_NEIGHBOURS);
    struct sparse sample = sparse_view(vectors, count);
    struct sparse postings = sparse_transpose(&sample);
    struct sparse found = neighbours_by_postings(&sample, &postings, SIZE_MAX, SAMPLE_NEIGHBOURS);
    sparse_free(&postings);
    return found;
}

double neighbours_inside(const struct sparse *neighbours, const label *labels)
{
    size_t links = neighbours->starts[neighbours->rows];
    size_t inside = 0;

    for (size_t row = 0; row < neighbours->rows; row++)
        for (size_t i = neighbours->starts[row]; i < neighbours->starts[row + 1]; i++)
            inside += labels[neighbours->indices[i]] == labels[row];
    return (double)inside / (double)MAX(links, 1);
}

double neighbours_modularity(const struct sparse *neighbours, const label *labels, size_t k,
                             const size_t *sizes)
{
    size_t total = 0;
    size_t squares = 0;

    if (!neighbours->starts[neighbours->rows])
        return 0;
    for (size_t c = 0; c < k; c++) {
        total += sizes[c];
        squares += sizes[c] * sizes[c];
    }
    return neighbours_inside(neighbours, labels) - (double)squares / (double)(total * total);
}
