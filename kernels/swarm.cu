/*
 * The swarm stays on one card. A round is one task, which sends what the host's steps wrote,
 * launches the card's steps, and brings back a copy of the bees for the host to read.
 */
#include "kernels/team.cuh"

extern "C" {
#include "kernels/swarm.h"
}

enum {
    BEFORE,
    USES,
    ROWS,
    MEMBERS,
    BITSETS,
    LISTS,
    BEES,
    TABU,
    SELECTIONS,
    COUNTS,
    CANDIDATES,
    LOG_FACTORIALS
};

constexpr size_t MOST_WARPS_PER_BEE = 512;

/* Which of the baskets in word `w` hold the item. Here a selection is a plain bitset. */
static __device__ uint64_t item_word(const baskets &data, uint32_t item, size_t w)
{
    if (item < data.common)
        return item_bitset(&data, item)[w];
    const uint32_t *list = item_list(&data, item);
    uint32_t size = item_frequency(&data, item);
    uint32_t first = 0;
    uint64_t word = 0;

    for (uint32_t end = size; first < end;) {
        uint32_t middle = (first + end) / 2;
        if (list[middle] / 64 < w)
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < size && list[first] / 64 == w; first++)
        word |= uint64_t(1) << list[first] % 64;
    return word;
}

static __device__ uint64_t itemset_word(const baskets &data, const uint32_t *items, uint32_t count,
                                        size_t w)
{
    size_t left = data.count > 64 * w ? data.count - 64 * w : 0;
    uint64_t word = left < 64 ? (uint64_t(1) << left) - 1 : ~uint64_t(0);

    for (uint32_t i = 0; i < count && word; i++)
        word &= item_word(data, items[i], w);
    return word;
}

/* Every thread of the warp gets the count. */
static __device__ uint32_t count_column(const baskets &data, const uint64_t *selection,
                                        uint32_t item)
{
    unsigned count = 0;

    if (item < data.common)
        for (size_t w = threadIdx.x % WARP; w < data.words; w += WARP)
            count += unsigned(__popcll(selection[w] & item_bitset(&data, item)[w]));
    else
        for (size_t i = threadIdx.x % WARP; i < item_frequency(&data, item); i += WARP)
            count += bits_test(selection, item_list(&data, item)[i]);
    return warp_sum(count);
}

static __device__ uint64_t drop_ones(uint64_t word, unsigned count)
{
    for (; count && word; count--)
        word &= word - 1;
    return word;
}

/* Adds the rows in one word of a selection. The warp splits into groups, each as wide as a row. */
static __device__ void count_rows(const baskets &data, uint64_t word, size_t w, uint32_t limit,
                                  uint32_t *counts)
{
    unsigned width = word ? row_group_width(data.rows[64 * w].size) : WARP;
    unsigned group = threadIdx.x % WARP / width;

    for (word = drop_ones(word, group); word; word = drop_ones(word, WARP / width)) {
        basket row = data.rows[64 * w + unsigned(__ffsll(static_cast<long long>(word)) - 1)];
        const uint32_t *members = data.members + row.start;
        for (size_t i = threadIdx.x % width; i < row.size && members[i] < limit; i += width)
            atomicAdd(&counts[members[i]], 1);
    }
}

/* One block. No bee may overwrite its best rule before all have read the best one. */
static __global__ void __launch_bounds__(BLOCK)
    regions_kernel(round_params params, baskets data, const assignment *assignments, bee *bees)
{
    __shared__ rule reference;

    if (threadIdx.x == 0)
        reference = bees[best_bee(&params, bees)].best;
    __syncthreads();
    for (uint32_t k = threadIdx.x; k < params.bees; k += BLOCK)
        bee_place(&params, &data, &reference, &assignments[k], k, &bees[k]);
}

/* A thread for each word of each bee's three selections. */
static __global__ void __launch_bounds__(BLOCK)
    select_kernel(uint32_t count, baskets data, bee *bees, uint64_t *selections)
{
    size_t k = team_item<WARP>() % count;
    size_t first = team_item<WARP>() / count * WARP;
    if (first >= data.words)
        return;
    const rule &own = bees[k].rule;
    size_t w = first + threadIdx.x % WARP;
    uint64_t words[ITEMSETS];

    for (unsigned side = 0; side < SIDES; side++)
        words[side] = itemset_word(data, own.items[side], own.size[side], w);
    words[BOTH_SIDES] = words[ANTECEDENT] & words[CONSEQUENT];
    uint32_t *totals[ITEMSETS] = {&bees[k].counts.antecedent, &bees[k].counts.consequent,
                                  &bees[k].counts.both};
    for (unsigned itemset = 0; itemset < ITEMSETS; itemset++) {
        unsigned ones = warp_sum(unsigned(__popcll(words[itemset])));
        if (w < data.words)
            selections[(k * ITEMSETS + itemset) * data.words + w] = words[itemset];
        if (w == first)
            atomicAdd(totals[itemset], ones);
    }
}

/* Each bee has `parts` warps. Neighbouring ones serve different bees, and read the same column. */
static __global__ void __launch_bounds__(BLOCK)
    count_kernel(round_params params, baskets data, const bee *bees, const uint64_t *selections,
                 uint32_t parts, uint32_t *item_counts)
{
    size_t k = team_item<WARP>() % params.bees;
    uint32_t part = uint32_t(team_item<WARP>() / params.bees);
    if (part >= parts)
        return;
    scope wanted = bee_scope(&params, &data, &bees[k]);

    for (unsigned itemset = 0; itemset < ITEMSETS; itemset++) {
        const uint64_t *selection = selections + (k * ITEMSETS + itemset) * data.words;
        uint32_t *counts = item_counts + (k * ITEMSETS + itemset) * params.items;
        if (!(wanted.itemsets >> itemset & 1))
            continue;
        if (cost_by_rows(&data, itemset_baskets(bees[k].counts, itemset), wanted.items) <
            cost_by_columns(&data, data.words / STRIPE_WORDS, wanted.items)) {
            for (size_t w = part; w < data.words; w += parts)
                count_rows(data, selection[w], w, wanted.items, counts);
            continue;
        }
        for (uint32_t item = part; item < wanted.items; item += parts) {
            uint32_t count = count_column(data, selection, item);
            if (threadIdx.x % WARP == 0)
                counts[item] = count;
        }
    }
}

static __global__ void __launch_bounds__(BLOCK)
    mark_kernel(uint32_t count, const bee *bees, uint32_t *tabu)
{
    if (team_item<1>() >= count)
        return;
    uint64_t hash = rule_hash(&bees[team_item<1>()].rule);

    atomicOr(&tabu[tabu_word(hash)], tabu_bit(hash));
}

/* A block for each bee, its threads across the items. Candidates past `room` are only counted. */
static __global__ void __launch_bounds__(BLOCK)
    search_kernel(round_params params, baskets data, uint32_t first, bee *bees,
                  const uint32_t *item_counts, const uint32_t *tabu, candidate *candidates,
                  size_t room, unsigned long long *found)
{
    __shared__ choice choices[BLOCK];
    uint32_t k = first + blockIdx.x;
    scope wanted = bee_scope(&params, &data, &bees[k]);
    neighbourhood neighbours = neighbourhood_of(
        &params, &data, bees, k, item_counts + size_t(k) * ITEMSETS * params.items, tabu);
    choice best = choice_start(&params, &bees[k]);

    for (unsigned move = 0; move < MOVES && threadIdx.x < wanted.items; move++) {
        if (!(wanted.moves >> move & 1))
            continue;
        neighbourhood_set_move(&neighbours, move);
        for (uint32_t item = threadIdx.x; item < wanted.items; item += BLOCK) {
            candidate neighbour = {uint16_t(k), uint16_t(move), item, {}};
            if (item_count(&neighbours, move_itemset(move), item) < params.least ||
                !score_neighbour(&neighbours, item, &neighbour.counts, &best))
                continue;
            size_t place = atomicAdd(found, 1);
            if (place < room)
                candidates[place] = neighbour;
        }
    }
    choices[threadIdx.x] = best;
    __syncthreads();
    if (threadIdx.x)
        return;
    for (uint32_t other = 1; other < BLOCK && other < wanted.items; other++)
        if (choice_beats(choices[other], best))
            best = choices[other];
    bee_move(&params, k, best, &bees[k]);
}

/* A run of the card's steps. Only the search is ever repeated, for some of the bees. */
struct round_job {
    swarm *host;
    unsigned steps;
    bool repeated;
    uint32_t first;
    uint32_t count;
    bee *bees;                 /* where the copy goes */
    unsigned long long *found; /* and the number of candidates */
};

/* Enough for any one bee. */
static size_t candidates_room(const swarm *host)
{
    return size_t(MOVES) * host->baskets->items + size_t(32) * host->params.bees;
}

/* Built up from nothing, so that no host pointer can slip in. */
static baskets baskets_on(const queue *queue, const baskets *from)
{
    baskets data = {};

    data.count = from->count;
    data.items = from->items;
    data.common = from->common;
    data.words = from->words;
    data.bias = from->bias;
    data.before = queue_resident<size_t>(queue, BEFORE);
    data.uses = queue_resident<uint8_t>(queue, USES);
    data.rows = queue_resident<basket>(queue, ROWS);
    data.members = queue_resident<uint32_t>(queue, MEMBERS);
    data.bitsets = queue_resident<uint64_t>(queue, BITSETS);
    data.lists = queue_resident<uint32_t>(queue, LISTS);
    data.log_factorials = queue_resident<double>(queue, LOG_FACTORIALS);
    return data;
}

static void launch_evaluation(queue *queue, const round_params &params, const baskets &data)
{
    bee *bees = queue_resident<bee>(queue, BEES);
    uint64_t *selections = queue_resident<uint64_t>(queue, SELECTIONS);
    uint32_t *item_counts = queue_resident<uint32_t>(queue, COUNTS);
    size_t jobs = params.items > data.words ? params.items : data.words;
    size_t parts = jobs / 16 < MOST_WARPS_PER_BEE ? jobs / 16 + 1 : MOST_WARPS_PER_BEE;

    queue_clear(queue, item_counts, size_t(params.bees) * ITEMSETS * params.items);
    QUEUE_LAUNCH(queue, select_kernel, (data.words + WARP - 1) / WARP * WARP * params.bees,
                 params.bees, data, bees, selections);
    QUEUE_LAUNCH(queue, count_kernel, parts * params.bees * WARP, params, data, bees, selections,
                 uint32_t(parts), item_counts);
}

static void launch_search(queue *queue, const round_job *job, const baskets &data)
{
    const round_params &params = job->host->params;
    bee *bees = queue_resident<bee>(queue, BEES);
    uint32_t *tabu = queue_resident<uint32_t>(queue, TABU);
    unsigned long long *found = queue_receive(queue, job->found, 1);

    queue_clear(queue, found, 1);
    if (!job->repeated)
        QUEUE_LAUNCH(queue, mark_kernel, params.bees, params.bees, bees, tabu);
    QUEUE_LAUNCH(queue, search_kernel, size_t(job->count) * BLOCK, params, data, job->first, bees,
                 queue_resident<uint32_t>(queue, COUNTS), tabu,
                 queue_resident<candidate>(queue, CANDIDATES), candidates_room(job->host), found);
}

static void submit_round(const void *context, size_t, size_t, queue *queue)
{
    const round_job *job = static_cast<const round_job *>(context);
    const swarm *host = job->host;
    const round_params &params = host->params;
    baskets data = baskets_on(queue, host->baskets);
    bee *bees = queue_resident<bee>(queue, BEES);
    uint32_t *item_counts = queue_resident<uint32_t>(queue, COUNTS);
    size_t counts = size_t(params.bees) * ITEMSETS * params.items;

    if (job->steps != ALL_STEPS && !job->repeated)
        queue_copy(queue, bees, host->bees, params.bees);
    if (job->steps == STEP_SEARCH && !job->repeated)
        queue_copy(queue, item_counts, host->item_counts, counts);
    if (job->steps & STEP_REGIONS) {
        const assignment *assignments = queue_send(queue, host->assignments, params.bees);
        QUEUE_LAUNCH(queue, regions_kernel, BLOCK, params, data, assignments, bees);
    }
    if (job->steps & STEP_EVALUATION)
        launch_evaluation(queue, params, data);
    if (job->steps & STEP_SEARCH)
        launch_search(queue, job, data);
    if (job->steps == STEP_EVALUATION)
        queue_copy(queue, host->item_counts, item_counts, counts);
    if (!job->repeated)
        queue_copy(queue, queue_receive(queue, job->bees, params.bees), bees, params.bees);
}

static void submit_fetch(const void *context, size_t, size_t, queue *queue)
{
    const round_job *job = static_cast<const round_job *>(context);

    queue_copy(queue, swarm_extend_candidates(job->host, *job->found),
               queue_resident<candidate>(queue, CANDIDATES), *job->found);
}

static size_t round_bytes(const void *context, size_t, size_t count)
{
    return count * static_cast<const round_job *>(context)->host->params.bees *
           (sizeof(bee) + sizeof(assignment));
}

static bool run(devices *devices, const round_job &job, decltype(gpu_task::submit) submit)
{
    fence pending = {};

    return devices_submit(devices, {&job, 1, round_bytes, submit}, &pending) &&
           devices_collect(devices, &pending);
}

/* If the candidates do not fit, each half of the bees searches again, and moves no further. */
// NOLINTNEXTLINE(misc-no-recursion): it halves
static bool run_and_fetch(devices *devices, round_job job)
{
    if (!run(devices, job, submit_round))
        return false;
    if (*job.found <= candidates_room(job.host))
        return !*job.found || run(devices, job, submit_fetch);
    uint32_t half = job.count / 2;
    return run_and_fetch(devices,
                         {job.host, STEP_SEARCH, true, job.first, half, nullptr, job.found}) &&
           run_and_fetch(devices, {job.host, STEP_SEARCH, true, job.first + half, job.count - half,
                                   nullptr, job.found});
}

bool swarm_step_gpu(devices *devices, swarm *host, unsigned steps)
{
    unsigned long long found = 0;

    if (!run_and_fetch(devices,
                       {host, steps, false, 0, host->params.bees, host->spare_bees, &found}))
        return false;
    bee *moved = host->spare_bees;
    host->spare_bees = host->bees;
    host->bees = moved;
    return true;
}

template <typename T>
static void set_resident(residents *all, size_t number, const T *data, size_t count)
{
    all->data[number] = data;
    all->bytes[number] = count * sizeof(T);
}

devices *swarm_open_gpu(const swarm *host, const device_request *request, unsigned steps)
{
    const baskets *data = host->baskets;
    size_t itemsets = size_t(host->params.bees) * ITEMSETS;
    residents all = {};

    all.one_card = true;
    set_resident(&all, BEFORE, data->before, data->items + 1);
    set_resident(&all, USES, data->uses, data->items);
    set_resident(&all, BEES, host->bees, host->params.bees);
    if (steps & STEP_EVALUATION) {
        set_resident(&all, ROWS, data->rows, data->count);
        set_resident(&all, MEMBERS, data->members, data->capacity);
        set_resident(&all, BITSETS, data->bitsets, data->common * data->words);
        set_resident(&all, LISTS, data->lists,
                     data->before[data->items] - data->before[data->common]);
        set_resident<uint64_t>(&all, SELECTIONS, nullptr, itemsets * data->words);
    }
    if (steps != STEP_REGIONS)
        set_resident<uint32_t>(&all, COUNTS, nullptr, itemsets * data->items);
    if (steps & STEP_SEARCH) {
        set_resident(&all, TABU, host->tabu, TABU_BITS / 32);
        set_resident<candidate>(&all, CANDIDATES, nullptr, candidates_room(host));
        set_resident(&all, LOG_FACTORIALS, data->log_factorials, data->factorials);
    }
    return devices_open(request, &all);
}
