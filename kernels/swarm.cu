/*
 * The swarm stays on one card. A round is one task, which sends what the host's steps wrote,
 * launches the card's steps, and brings back a copy of the bees for the host to read.
 */
#include "kernels/selection.cuh"

extern "C" {
#include "kernels/swarm.h"
}

enum { BEFORE, USES, ROWS, MEMBERS, BITSETS, LISTS, BEES, TABU, SELECTIONS, COUNTS, CANDIDATES };

constexpr size_t MOST_WARPS_PER_BEE = 512;

/* One block. No bee may overwrite its best rule before all have seen the winner's. */
static __global__ void __launch_bounds__(BLOCK)
    regions_kernel(round_params now, baskets data, const assignment *assignments, bee *bees)
{
    __shared__ rule reference;

    if (threadIdx.x == 0)
        reference = bees[best_bee(&now, bees)].best;
    __syncthreads();
    for (uint32_t k = threadIdx.x; k < now.bees; k += BLOCK)
        bee_place(&now, &data, &reference, &assignments[k], k, &bees[k]);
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
    count_kernel(round_params now, baskets data, const bee *bees, const uint64_t *selections,
                 uint32_t parts, uint32_t *item_counts)
{
    size_t k = team_item<WARP>() % now.bees;
    uint32_t part = uint32_t(team_item<WARP>() / now.bees);
    if (part >= parts)
        return;
    scope wanted = bee_scope(&now, &data, &bees[k]);

    for (unsigned itemset = 0; itemset < ITEMSETS; itemset++) {
        const uint64_t *selection = selections + (k * ITEMSETS + itemset) * data.words;
        uint32_t *counts = item_counts + (k * ITEMSETS + itemset) * now.items;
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

/* A block for each bee, and its threads across the items. Candidates past `room` are only counted.
 */
static __global__ void __launch_bounds__(BLOCK)
    search_kernel(round_params now, baskets data, uint32_t first, bee *bees,
                  const uint32_t *item_counts, const uint32_t *tabu, candidate *candidates,
                  size_t room, unsigned long long *found)
{
    __shared__ choice choices[BLOCK];
    uint32_t k = first + blockIdx.x;
    scope wanted = bee_scope(&now, &data, &bees[k]);
    neighbourhood neighbours = neighbourhood_of(
        &now, &data, bees, k, item_counts + size_t(k) * ITEMSETS * now.items, tabu);
    choice best = choice_start(&now, &bees[k]);

    for (unsigned move = 0; move < MOVES && threadIdx.x < wanted.items; move++) {
        if (!(wanted.moves >> move & 1))
            continue;
        neighbourhood_set_move(&neighbours, move);
        for (uint32_t item = threadIdx.x; item < wanted.items; item += BLOCK) {
            candidate neighbour = {uint16_t(k), uint16_t(move), item, {}};
            if (item_count(&neighbours, move_itemset(move), item) < now.least ||
                !consider(&neighbours, item, &neighbour.counts, &best))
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
    bee_move(&now, k, best, &bees[k]);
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
static baskets baskets_on(const lane *lane, const baskets *from)
{
    baskets data = {};

    data.count = from->count;
    data.items = from->items;
    data.common = from->common;
    data.words = from->words;
    data.bias = from->bias;
    data.before = lane_resident<size_t>(lane, BEFORE);
    data.uses = lane_resident<uint8_t>(lane, USES);
    data.rows = lane_resident<basket>(lane, ROWS);
    data.members = lane_resident<uint32_t>(lane, MEMBERS);
    data.bitsets = lane_resident<uint64_t>(lane, BITSETS);
    data.lists = lane_resident<uint32_t>(lane, LISTS);
    return data;
}

static void launch_evaluation(lane *lane, const round_params &now, const baskets &data)
{
    bee *bees = lane_resident<bee>(lane, BEES);
    uint64_t *selections = lane_resident<uint64_t>(lane, SELECTIONS);
    uint32_t *item_counts = lane_resident<uint32_t>(lane, COUNTS);
    size_t jobs = now.items > data.words ? now.items : data.words;
    size_t parts = jobs / 16 < MOST_WARPS_PER_BEE ? jobs / 16 + 1 : MOST_WARPS_PER_BEE;

    lane_clear(lane, item_counts, size_t(now.bees) * ITEMSETS * now.items);
    LANE_LAUNCH(lane, select_kernel, (data.words + WARP - 1) / WARP * WARP * now.bees, now.bees,
                data, bees, selections);
    LANE_LAUNCH(lane, count_kernel, parts * now.bees * WARP, now, data, bees, selections,
                uint32_t(parts), item_counts);
}

static void launch_search(lane *lane, const round_job *job, const baskets &data)
{
    const round_params &now = job->host->params;
    bee *bees = lane_resident<bee>(lane, BEES);
    uint32_t *tabu = lane_resident<uint32_t>(lane, TABU);
    unsigned long long *found = lane_expect(lane, job->found, 1);

    lane_clear(lane, found, 1);
    if (!job->repeated)
        LANE_LAUNCH(lane, mark_kernel, now.bees, now.bees, bees, tabu);
    LANE_LAUNCH(lane, search_kernel, size_t(job->count) * BLOCK, now, data, job->first, bees,
                lane_resident<uint32_t>(lane, COUNTS), tabu,
                lane_resident<candidate>(lane, CANDIDATES), candidates_room(job->host), found);
}

static void submit_round(const void *context, size_t, size_t, lane *lane)
{
    const round_job *job = static_cast<const round_job *>(context);
    const swarm *host = job->host;
    const round_params &now = host->params;
    baskets data = baskets_on(lane, host->baskets);
    bee *bees = lane_resident<bee>(lane, BEES);
    uint32_t *item_counts = lane_resident<uint32_t>(lane, COUNTS);
    size_t counts = size_t(now.bees) * ITEMSETS * now.items;

    if (job->steps != ALL_STEPS && !job->repeated)
        lane_copy(lane, bees, host->bees, now.bees);
    if (job->steps == STEP_SEARCH && !job->repeated)
        lane_copy(lane, item_counts, host->item_counts, counts);
    if (job->steps & STEP_REGIONS) {
        const assignment *assignments = lane_send(lane, host->assignments, now.bees);
        LANE_LAUNCH(lane, regions_kernel, BLOCK, now, data, assignments, bees);
    }
    if (job->steps & STEP_EVALUATION)
        launch_evaluation(lane, now, data);
    if (job->steps & STEP_SEARCH)
        launch_search(lane, job, data);
    if (job->steps == STEP_EVALUATION)
        lane_copy(lane, host->item_counts, item_counts, counts);
    if (!job->repeated)
        lane_copy(lane, lane_expect(lane, job->bees, now.bees), bees, now.bees);
}

static void submit_fetch(const void *context, size_t, size_t, lane *lane)
{
    const round_job *job = static_cast<const round_job *>(context);

    lane_copy(lane, swarm_extend_candidates(job->host, *job->found),
              lane_resident<candidate>(lane, CANDIDATES), *job->found);
}

static size_t round_bytes(const void *context, size_t, size_t count)
{
    return count * static_cast<const round_job *>(context)->host->params.bees *
           (sizeof(bee) + sizeof(assignment));
}

static bool run(devices *devices, const round_job &job, decltype(gpu_task::submit) submit)
{
    ticket pending = {};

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

template <typename T> static void reside(residents *all, size_t number, const T *data, size_t count)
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
    reside(&all, BEFORE, data->before, data->items + 1);
    reside(&all, USES, data->uses, data->items);
    reside(&all, BEES, host->bees, host->params.bees);
    if (steps & STEP_EVALUATION) {
        reside(&all, ROWS, data->rows, data->count);
        reside(&all, MEMBERS, data->members, data->capacity);
        reside(&all, BITSETS, data->bitsets, data->common * data->words);
        reside(&all, LISTS, data->lists, data->before[data->items] - data->before[data->common]);
        reside<uint64_t>(&all, SELECTIONS, nullptr, itemsets * data->words);
    }
    if (steps != STEP_REGIONS)
        reside<uint32_t>(&all, COUNTS, nullptr, itemsets * data->items);
    if (steps & STEP_SEARCH) {
        reside(&all, TABU, host->tabu, TABU_BITS / 32);
        reside<candidate>(&all, CANDIDATES, nullptr, candidates_room(host));
    }
    return devices_open(request, &all);
}
