#include "lib/cluster/validity.h"

#include <math.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/base/team.h"
#include "lib/base/top_k.h"

#define TINY 1e-9

enum { SAMPLE = 2000, AT_ONCE = 32 };

/*
 * With S_k a cluster's sum, r_k = |S_k|, I the sum of the r_k, and R the length of the whole sum:
 *
 *     CH = ((I - R) / (K - 1)) / ((n - I) / (n - K))
 *     DB = mean over k of the max over l of (s_k + s_l) / (1 - cos(S_k, S_l)),  s_k = 1 - r_k / n_k
 */
struct validity validity_of(size_t k, const size_t *sizes, const double *products)
{
    double lengths[MAX_CLUSTERS];
    double scatters[MAX_CLUSTERS];
    double n = 0;
    double inside = 0;
    double whole = 0;
    double db = 0;

    for (size_t a = 0; a < k; a++) {
        lengths[a] = sqrt(products[a * k + a]);
        scatters[a] = MAX(1 - lengths[a] / (double)sizes[a], 0);
        n += (double)sizes[a];
        inside += lengths[a];
    }
    for (size_t a = 0; a < k; a++) {
        double worst = 0;
        for (size_t b = 0; b < k; b++) {
            double apart = 1 - products[a * k + b] / MAX(lengths[a] * lengths[b], TINY);
            whole += products[a * k + b];
            if (b != a)
                worst = MAX(worst, (scatters[a] + scatters[b]) / MAX(apart, TINY));
        }
        db += worst;
    }
    double between = MAX(inside - sqrt(MAX(whole, 0)), 0) / (double)(k - 1);
    double within = MAX(n - inside, TINY) / MAX(n - (double)k, 1);
    return (struct validity){between / within, db / (double)k};
}

struct posting {
    uint32_t row;
    float weight;
};

/* The sample, term by term. */
struct inverted_index {
    const struct vectors *vectors;
    struct neighbours *neighbours;
    size_t *starts;
    struct posting *postings;
};

static void build_index(struct inverted_index *index)
{
    const struct vectors *vectors = index->vectors;
    size_t entries = vectors->starts[index->neighbours->count];
    size_t *ends = ALLOCATE(index->starts, vectors->terms + 1);

    ALLOCATE(index->postings, entries);
    for (size_t i = 0; i < entries; i++)
        ends[vectors->indices[i]]++;
    for (size_t term = 0; term < vectors->terms; term++)
        ends[term + 1] += ends[term];
    for (uint32_t row = (uint32_t)index->neighbours->count; row--;)
        for (size_t i = vectors->starts[row]; i < vectors->starts[row + 1]; i++)
            index->postings[--ends[vectors->indices[i]]] =
                (struct posting){row, vectors->weights[i]};
}

static void keep_nearest(const float *dots, size_t count, uint32_t *nearest)
{
    struct scored_id best[NEIGHBOURS];

    top_k_clear(best, NEIGHBOURS, 0);
    for (size_t row = 0; row < count; row++)
        top_k_offer(best, NEIGHBOURS, dots[row], row);
    for (size_t place = 0; place < NEIGHBOURS; place++)
        nearest[place] = best[place].score > 0 ? (uint32_t)best[place].id : NO_NEIGHBOUR;
}

static void search_some(void *context, size_t part)
{
    const struct inverted_index *index = context;
    const struct vectors *vectors = index->vectors;
    size_t count = index->neighbours->count;
    float dots[SAMPLE];

    for (size_t row = part * AT_ONCE; row < MIN((part + 1) * AT_ONCE, count); row++) {
        memset(dots, 0, count * sizeof *dots);
        for (size_t i = vectors->starts[row]; i < vectors->starts[row + 1]; i++) {
            const size_t *range = index->starts + vectors->indices[i];
            float weight = vectors->weights[i];
            for (size_t p = range[0]; p < range[1]; p++)
                dots[index->postings[p].row] += weight * index->postings[p].weight;
        }
        dots[row] = 0;
        keep_nearest(dots, count, index->neighbours->nearest[row]);
    }
}

void neighbours_find(struct neighbours *neighbours, const struct vectors *vectors)
{
    struct inverted_index index = {.vectors = vectors, .neighbours = neighbours};

    neighbours->count = MIN(vectors->count, SAMPLE);
    ALLOCATE(neighbours->nearest, neighbours->count);
    build_index(&index);
    team_for(divide_up(neighbours->count, AT_ONCE), search_some, &index);
    free(index.starts);
    free(index.postings);
}

void neighbours_free(struct neighbours *neighbours)
{
    free(neighbours->nearest);
}

double neighbours_modularity(const struct neighbours *neighbours, const label *labels, size_t k,
                             const size_t *sizes)
{
    size_t links = 0;
    size_t inside = 0;
    size_t total = 0;
    size_t squares = 0;

    for (size_t row = 0; row < neighbours->count; row++) {
        for (size_t i = 0; i < NEIGHBOURS && neighbours->nearest[row][i] != NO_NEIGHBOUR; i++) {
            inside += labels[neighbours->nearest[row][i]] == labels[row];
            links++;
        }
    }
    for (size_t c = 0; c < k; c++) {
        total += sizes[c];
        squares += sizes[c] * sizes[c];
    }
    return links ? (double)inside / (double)links - (double)squares / (double)(total * total) : 0;
}
