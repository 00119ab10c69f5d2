#include "lib/cluster/neighbours.h"

#include <string.h>

#include "lib/base/memory.h"
#include "lib/base/team.h"
#include "lib/base/top_k.h"

enum { SAMPLE = 2000, AT_ONCE = 32 };

struct posting {
    uint32_t row;
    float weight;
};

/* The sample, term by term. */
struct search {
    const struct vectors *vectors;
    struct neighbours *neighbours;
    size_t *starts;
    struct posting *postings;
};

static void invert(struct search *search)
{
    const struct vectors *vectors = search->vectors;
    size_t entries = vectors->starts[search->neighbours->count];
    size_t *ends = ALLOCATE(search->starts, vectors->terms + 1);

    ALLOCATE(search->postings, entries);
    for (size_t i = 0; i < entries; i++)
        ends[vectors->indices[i]]++;
    for (size_t term = 0; term < vectors->terms; term++)
        ends[term + 1] += ends[term];
    for (uint32_t row = (uint32_t)search->neighbours->count; row--;)
        for (size_t i = vectors->starts[row]; i < vectors->starts[row + 1]; i++)
            search->postings[--ends[vectors->indices[i]]] =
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
    const struct search *search = context;
    const struct vectors *vectors = search->vectors;
    size_t count = search->neighbours->count;
    float dots[SAMPLE];

    for (size_t row = part * AT_ONCE; row < MIN((part + 1) * AT_ONCE, count); row++) {
        memset(dots, 0, count * sizeof *dots);
        for (size_t i = vectors->starts[row]; i < vectors->starts[row + 1]; i++) {
            const size_t *range = search->starts + vectors->indices[i];
            float weight = vectors->weights[i];
            for (size_t p = range[0]; p < range[1]; p++)
                dots[search->postings[p].row] += weight * search->postings[p].weight;
        }
        dots[row] = 0;
        keep_nearest(dots, count, search->neighbours->nearest[row]);
    }
}

void neighbours_find(struct neighbours *neighbours, const struct vectors *vectors)
{
    struct search search = {.vectors = vectors, .neighbours = neighbours};

    neighbours->count = MIN(vectors->count, SAMPLE);
    ALLOCATE(neighbours->nearest, neighbours->count);
    invert(&search);
    team_for(divide_up(neighbours->count, AT_ONCE), search_some, &search);
    free(search.starts);
    free(search.postings);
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
