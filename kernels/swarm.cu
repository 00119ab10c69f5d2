/*
 * The hive stays on one card. A round is one task, which sends what the host's steps wrote,
 * launches the card's steps, and brings back a copy of the bees for the host to read.
 */
#include "kernels/tally.cuh"

extern "C" {
#include "kernels/swarm_search.h"
}

enum { BEFORE, USES, ROWS, MEMBERS, BITSETS, LISTS, BEES, TABU, SELECTIONS, COUNTS, FINDS };

constexpr size_t MOST_WARPS_PER_BEE = 512;

/* One block. No bee may overwrite its best rule before all have seen the winner's. */
static __global__ void __launch_bounds__(BLOCK)
    regions_kernel(flight now, baskets data, const errand *errands, bee *bees)
{
    __shared__ rule reference;

    if (threadIdx.x == 0)
        reference = bees[best_bee(&now, bees)].best;
    __syncthreads();
    for (uint32_t k = threadIdx.x; k < now.bees; k += BLOCK)
        bee_place(&now, &data, &reference, &errands[k], k, &bees[k]);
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
    uint64_t words[TALLIES];

    for (unsigned side = 0; side < SIDES; side++)
        words[side] = itemset_word(data, own.items[side], own.size[side], w);
    words[TALLY_BOTH] = words[ANTECEDENT] & words[CONSEQUENT];
    uint32_t *totals[TALLIES] = {&bees[k].counts.antecedent, &bees[k].counts.consequent,
                                 &bees[k].counts.both};
    for (unsigned tally = 0; tally < TALLIES; tally++) {
        unsigned ones = warp_sum(unsigned(__popcll(words[tally])));
        if (w < data.words)
            selections[(k * TALLIES + tally) * data.words + w] = words[tally];
        if (w == first)
            atomicAdd(totals[tally], ones);
    }
}

/*
 * Each bee has `parts` warps.
 * Neighbouring warps serve different bees, and so read the same column.
 */
static __global__ void __launch_bounds__(BLOCK)
    tally_kernel(flight now, baskets data, const bee *bees, const uint64_t *selections,
                 uint32_t parts, uint32_t *tallies)
{
    size_t k = team_item<WARP>() % now.bees;
    uint32_t part = uint32_t(team_item<WARP>() / now.bees);
    if (part >= parts)
        return;
    scope wanted = bee_scope(&now, &data, &bees[k]);

    for (unsigned tally = 0; tally < TALLIES; tally++) {
        const uint64_t *selection = selections + (k * TALLIES + tally) * data.words;
        uint32_t *counts = tallies + (k * TALLIES + tally) * now.items;
        if (!(wanted.tallies >> tally & 1))
            continue;
        if (cost_by_rows(&data, tally_baskets(bees[k].counts, tally), wanted.items) <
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

/* A block for each bee, and its threads across the items. Finds past `room` are only counted. */
static __global__ void __launch_bounds__(BLOCK)
    search_kernel(flight now, baskets data, uint32_t first, bee *bees, const uint32_t *tallies,
                  const uint32_t *tabu, find *finds, size_t room, unsigned long long *found)
{
    __shared__ choice choices[BLOCK];
    uint32_t k = first + blockIdx.x;
    scope wanted = bee_scope(&now, &data, &bees[k]);
    outlook look =
        outlook_of(&now, &data, bees, k, tallies + size_t(k) * TALLIES * now.items, tabu);
    choice best = choice_start(&now, &bees[k]);

    for (unsigned move = 0; move < MOVES && threadIdx.x < wanted.items; move++) {
        if (!(wanted.moves >> move & 1))
            continue;
        outlook_turn(&look, move);
        for (uint32_t item = threadIdx.x; item < wanted.items; item += BLOCK) {
            find neighbour = {uint16_t(k), uint16_t(move), item, {}};
            if (outlook_tally(&look, move_tally(move), item) < now.least ||
                !consider(&look, item, &neighbour.counts, &best))
                continue;
            size_t place = atomicAdd(found, 1);
            if (place < room)
                finds[place] = neighbour;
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
struct sortie {
    hive *home;
    unsigned steps;
    bool repeated;
    uint32_t first;
    uint32_t count;
    bee *bees;                 /* where the copy goes */
    unsigned long long *found; /* and the number of finds */
};

/* Enough for any one bee. */
static size_t finds_room(const hive *home)
{
    return size_t(MOVES) * home->baskets->items + size_t(32) * home->flight.bees;
}

/* Built up from nothing, so that no host pointer can slip in. */
static baskets baskets_on(const lane *lane, const baskets *host)
{
    baskets data = {};

    data.count = host->count;
    data.items = host->items;
    data.common = host->common;
    data.words = host->words;
    data.bias = host->bias;
    data.before = lane_resident<size_t>(lane, BEFORE);
    data.uses = lane_resident<uint8_t>(lane, USES);
    data.rows = lane_resident<basket>(lane, ROWS);
    data.members = lane_resident<uint32_t>(lane, MEMBERS);
    data.bitsets = lane_resident<uint64_t>(lane, BITSETS);
    data.lists = lane_resident<uint32_t>(lane, LISTS);
    return data;
}

static void launch_evaluation(lane *lane, const flight &now, const baskets &data)
{
    bee *bees = lane_resident<bee>(lane, BEES);
    uint64_t *selections = lane_resident<uint64_t>(lane, SELECTIONS);
    uint32_t *tallies = lane_resident<uint32_t>(lane, COUNTS);
    size_t jobs = now.items > data.words ? now.items : data.words;
    size_t parts = jobs / 16 < MOST_WARPS_PER_BEE ? jobs / 16 + 1 : MOST_WARPS_PER_BEE;

    lane_clear(lane, tallies, size_t(now.bees) * TALLIES * now.items);
    LANE_LAUNCH(lane, select_kernel, (data.words + WARP - 1) / WARP * WARP * now.bees, now.bees,
                data, bees, selections);
    LANE_LAUNCH(lane, tally_kernel, parts * now.bees * WARP, now, data, bees, selections,
                uint32_t(parts), tallies);
}

static void launch_search(lane *lane, const sortie *job, const baskets &data)
{
    const flight &now = job->home->flight;
    bee *bees = lane_resident<bee>(lane, BEES);
    uint32_t *tabu = lane_resident<uint32_t>(lane, TABU);
    unsigned long long *found = lane_expect(lane, job->found, 1);

    lane_clear(lane, found, 1);
    if (!job->repeated)
        LANE_LAUNCH(lane, mark_kernel, now.bees, now.bees, bees, tabu);
    LANE_LAUNCH(lane, search_kernel, size_t(job->count) * BLOCK, now, data, job->first, bees,
                lane_resident<uint32_t>(lane, COUNTS), tabu, lane_resident<find>(lane, FINDS),
                finds_room(job->home), found);
}

static void submit_sortie(const void *context, size_t, size_t, lane *lane)
{
    const sortie *job = static_cast<const sortie *>(context);
    const hive *home = job->home;
    const flight &now = home->flight;
    baskets data = baskets_on(lane, home->baskets);
    bee *bees = lane_resident<bee>(lane, BEES);
    uint32_t *tallies = lane_resident<uint32_t>(lane, COUNTS);
    size_t counts = size_t(now.bees) * TALLIES * now.items;

    if (job->steps != ALL_STEPS && !job->repeated)
        lane_copy(lane, bees, home->bees, now.bees);
    if (job->steps == STEP_SEARCH && !job->repeated)
        lane_copy(lane, tallies, home->tallies, counts);
    if (job->steps & STEP_REGIONS) {
        const errand *errands = lane_send(lane, home->errands, now.bees);
        LANE_LAUNCH(lane, regions_kernel, BLOCK, now, data, errands, bees);
    }
    if (job->steps & STEP_EVALUATION)
        launch_evaluation(lane, now, data);
    if (job->steps & STEP_SEARCH)
        launch_search(lane, job, data);
    if (job->steps == STEP_EVALUATION)
        lane_copy(lane, home->tallies, tallies, counts);
    if (!job->repeated)
        lane_copy(lane, lane_expect(lane, job->bees, now.bees), bees, now.bees);
}

static void submit_fetch(const void *context, size_t, size_t, lane *lane)
{
    const sortie *job = static_cast<const sortie *>(context);

    lane_copy(lane, hive_extend_finds(job->home, *job->found), lane_resident<find>(lane, FINDS),
              *job->found);
}

static size_t sortie_bytes(const void *context, size_t, size_t count)
{
    return count * static_cast<const sortie *>(context)->home->flight.bees *
           (sizeof(bee) + sizeof(errand));
}

static bool run(devices *devices, const sortie &job, decltype(gpu_task::submit) submit)
{
    ticket receipt = {};

    return devices_submit(devices, {&job, 1, sortie_bytes, submit}, &receipt) &&
           devices_collect(devices, &receipt);
}

/*
 * If the finds do not fit, each half of the bees searches again,
 * which moves none of them further.
 */
// NOLINTNEXTLINE(misc-no-recursion): it halves
static bool run_and_fetch(devices *devices, sortie job)
{
    if (!run(devices, job, submit_sortie))
        return false;
    if (*job.found <= finds_room(job.home))
        return !*job.found || run(devices, job, submit_fetch);
    uint32_t half = job.count / 2;
    return run_and_fetch(devices,
                         {job.home, STEP_SEARCH, true, job.first, half, nullptr, job.found}) &&
           run_and_fetch(devices, {job.home, STEP_SEARCH, true, job.first + half, job.count - half,
                                   nullptr, job.found});
}

bool hive_fly_gpu(devices *devices, hive *home, unsigned steps)
{
    unsigned long long found = 0;

    if (!run_and_fetch(devices,
                       {home, steps, false, 0, home->flight.bees, home->spare_bees, &found}))
        return false;
    bee *flown = home->spare_bees;
    home->spare_bees = home->bees;
    home->bees = flown;
    return true;
}

template <typename T> static void reside(residents *all, size_t number, const T *data, size_t count)
{
    all->data[number] = data;
    all->bytes[number] = count * sizeof(T);
}

devices *hive_open_gpu(const hive *home, const device_request *request, unsigned steps)
{
    const baskets *data = home->baskets;
    size_t tallies = size_t(home->flight.bees) * TALLIES;
    residents all = {};

    all.one_card = true;
    reside(&all, BEFORE, data->before, data->items + 1);
    reside(&all, USES, data->uses, data->items);
    reside(&all, BEES, home->bees, home->flight.bees);
    if (steps & STEP_EVALUATION) {
        reside(&all, ROWS, data->rows, data->count);
        reside(&all, MEMBERS, data->members, data->capacity);
        reside(&all, BITSETS, data->bitsets, data->common * data->words);
        reside(&all, LISTS, data->lists, data->before[data->items] - data->before[data->common]);
        reside<uint64_t>(&all, SELECTIONS, nullptr, tallies * data->words);
    }
    if (steps != STEP_REGIONS)
        reside<uint32_t>(&all, COUNTS, nullptr, tallies * data->items);
    if (steps & STEP_SEARCH) {
        reside(&all, TABU, home->tabu, TABU_BITS / 32);
        reside<find>(&all, FINDS, nullptr, finds_room(home));
    }
    return devices_open(request, &all);
}
