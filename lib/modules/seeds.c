#include "lib/modules/seeds.h"

#include "kernels/modules.h"
#include "lib/base/hash_set.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"

/* The rows that vary most give the seeds. Each has a bit row for z above this, and one below. */
enum { SEED_ROWS_USED = 3000 };
#define BIT_THRESHOLD 0.7F

/* The markers of a rare type of cell vary little and share few cells, yet they must get a turn. */
enum { CELL_SEED_ROWS = 20000 };
#define CELL_SEED_WIDTH 8

struct pairing {
    const struct zscores *z;
    word_array varied;  /* rows of z in the low halves */
    index_array *lists; /* two for each of those */

    index_array sources; /* for each bit row, its row of z */
    size_array starts;
    index_array ones;
    struct bit_rows bits;
    uint8_t *blocks;
    void *block_memory;
    float *sizes, *scales;
    struct partner *partners; /* each thread's for each bit row, and in the end the best */
    seed_array all;           /* for each bit row */
};

size_t seeds_rows(const struct zscores *z)
{
    return MIN(z->rows.count, z->skews ? CELL_SEED_ROWS : SEED_ROWS_USED);
}

static void choose_varied(struct pairing *pairing)
{
    const struct zscores *z = pairing->z;

    for (size_t i = 0; i < z->rows.count; i++)
        if (z->deviations[i] > 0)
            array_push(&pairing->varied, falling_key(z->deviations[i], i));
    words_sort_by_key(pairing->varied.at, pairing->varied.count);
    pairing->varied.count = MIN(pairing->varied.count, seeds_rows(z));
}

static void list_ones(void *context, size_t first, size_t end)
{
    struct pairing *pairing = context;
    const struct zscores *z = pairing->z;
    float *cells = memory_zeroed(z->rows.stride, sizeof *cells);
    index_array ones = {0};

    for (size_t at = 2 * first; at < 2 * end; at++) {
        uint32_t row = (uint32_t)pairing->varied.at[at / 2];
        float sign = at % 2 ? -1 : 1;
        zscores_sum_rows(z, &(index_array){&row, 1, 1}, &sign, cells);
        values_choose(&ones, cells, z->rows.length, BIT_THRESHOLD, 0);
        array_append(&pairing->lists[at], ones.at, ones.count);
    }
    array_free(&ones);
    free(cells);
}

/* Gathers the lists that are long enough to hold a seed, the shortest first. */
static void gather_lists(struct pairing *pairing, size_t min_cols)
{
    word_array order = {0};

    for (size_t at = 0; at < 2 * pairing->varied.count; at++)
        array_push(&order, (uint64_t)pairing->lists[at].count << 32 | at);
    words_sort_by_key(order.at, order.count);
    array_push(&pairing->starts, 0);
    for (size_t i = 0; i < order.count; i++) {
        uint32_t at = (uint32_t)order.at[i];
        index_array *list = &pairing->lists[at];
        if (list->count >= min_cols) {
            array_push(&pairing->sources, (uint32_t)pairing->varied.at[at / 2]);
            array_append(&pairing->ones, list->at, list->count);
            array_push(&pairing->starts, pairing->ones.count);
        }
        array_free(list);
    }
    array_free(&order);
}

static void index_rows(void *context, size_t first, size_t end)
{
    struct pairing *pairing = context;
    const size_t *starts = pairing->starts.at;
    size_t cols = pairing->z->cols.count;

    for (size_t row = first; row < end; row++) {
        float size = pairing->sizes[row] = (float)(starts[row + 1] - starts[row]);
        pairing->scales[row] = 1 / sqrtf(size * ((float)cols - size));
        for (size_t k = starts[row]; k < starts[row + 1]; k++)
            pairing->blocks[bit_rows_place(cols, row, pairing->ones.at[k])] = 1;
    }
}

static void index_bits(struct pairing *pairing)
{
    size_t count = pairing->sources.count, cols = pairing->z->cols.count;
    size_t padded = divide_up(count, PARTNER_BLOCK) * PARTNER_BLOCK;

    pairing->blocks =
        (uint8_t *)memory_prefaulted(&pairing->block_memory, padded * cols / sizeof(double));
    ALLOCATE(pairing->sizes, padded);
    ALLOCATE(pairing->scales, padded);
    rows_for(count, index_rows, pairing);
    pairing->bits =
        (struct bit_rows){count,           cols,           pairing->starts.at, pairing->ones.at,
                          pairing->blocks, pairing->sizes, pairing->scales};
}

/* The last blocks take longest, and so start first. */
static void pair_block(void *context, size_t index)
{
    struct pairing *pairing = context;
    size_t count = pairing->bits.count;

    SIMD_PICK(partners_find)
    (pairing->partners + team_member() * count, &pairing->bits,
     ((count - 1) / PARTNER_BLOCK - index) * PARTNER_BLOCK);
}

static void find_partners(struct pairing *pairing, struct multiplier *multiplier)
{
    size_t count = pairing->bits.count;
    struct residents residents = partners_residents(&pairing->bits);

    ALLOCATE(pairing->partners, team_size() * count);
    multiplier_load(multiplier, &residents);
    if (multiplier_run(multiplier, partners_find_gpu,
                       &(struct partners_job){&pairing->bits, pairing->partners}))
        return;
    team_for(divide_up(count, PARTNER_BLOCK), pair_block, pairing);
    for (size_t at = count; at < team_size() * count; at++)
        partner_offer(&pairing->partners[at % count], pairing->partners[at]);
}

static struct seed seed_of(const struct pairing *pairing, size_t row)
{
    const struct bit_rows *bits = &pairing->bits;
    size_t other = pairing->partners[row].row;
    struct seed seed = {.rows = {pairing->sources.at[row], pairing->sources.at[other]}};
    uint32_t *cols = array_reserve(&seed.cols, bits->starts[row + 1] - bits->starts[row]);

    for (size_t k = bits->starts[row]; k < bits->starts[row + 1]; k++) {
        cols[seed.cols.count] = bits->ones[k];
        seed.cols.count += bits->blocks[bit_rows_place(bits->cols, other, bits->ones[k])];
    }
    return seed;
}

static void make_seeds(void *context, size_t first, size_t end)
{
    struct pairing *pairing = context;

    for (size_t row = first; row < end; row++)
        pairing->all.at[row] = seed_of(pairing, row);
}

/* In falling order of phi * width^(1/4), since narrow seeds reach a high phi by chance. */
static seed_array rank_seeds(const struct pairing *pairing, size_t min_cols)
{
    seed_array all = pairing->all, seeds = {0};
    struct hash_set seen = {0};
    word_array order = {0};
    float widest = pairing->z->skews ? CELL_SEED_WIDTH : INFINITY;

    for (size_t row = 0; row < pairing->bits.count; row++) {
        float phi = pairing->partners[row].phi, width = (float)all.at[row].cols.count;
        if (phi > 0 && all.at[row].cols.count >= min_cols)
            array_push(&order, falling_key(phi * sqrtf(sqrtf(MIN(width, widest))), row));
    }
    words_sort_by_key(order.at, order.count);
    for (size_t i = 0; i < order.count; i++) {
        struct seed *seed = &all.at[(uint32_t)order.at[i]];
        if (hash_set_add(&seen, indices_hash(&seed->cols))) {
            array_push(&seeds, *seed);
            *seed = (struct seed){0};
        }
    }
    hash_set_free(&seen);
    array_free(&order);
    return seeds;
}

seed_array seeds_find(const struct zscores *z, size_t min_cols, struct multiplier *multiplier)
{
    struct pairing pairing = {.z = z};

    choose_varied(&pairing);
    ALLOCATE(pairing.lists, 2 * pairing.varied.count);
    rows_for(pairing.varied.count, list_ones, &pairing);
    gather_lists(&pairing, min_cols);
    index_bits(&pairing);
    find_partners(&pairing, multiplier);
    array_pad(&pairing.all, pairing.bits.count);
    rows_for(pairing.all.count, make_seeds, &pairing);
    seed_array seeds = rank_seeds(&pairing, min_cols);

    seeds_free(&pairing.all);
    array_free(&pairing.varied);
    array_free(&pairing.sources);
    array_free(&pairing.starts);
    array_free(&pairing.ones);
    free(pairing.lists);
    free(pairing.block_memory);
    free(pairing.sizes);
    free(pairing.scales);
    free(pairing.partners);
    return seeds;
}

void seeds_free(seed_array *seeds)
{
    for (size_t i = 0; i < seeds->count; i++)
        array_free(&seeds->at[i].cols);
    array_free(seeds);
}
