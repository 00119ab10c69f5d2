#include "kernels/refine_dense.h"

#include "kernels/multiplier.h"
#include "lib/base/array.h"

#define FORM(name) name##_portable
#include "kernels/refine_dense_loops.h"

/* Rows are passed over only where their products cost more than gathering the others. */
enum { LEAST_K_TO_SKIP = 48 };

/* A pass over all rows takes so many steps: with fewer, more proposals are out of date. */
enum { STEPS = 32 };

/* While clusters grow, a step adds about one row for so many that they have. */
enum { STEADY_STEPS = 16 };

/* GPUs multiply the rows between those that are due too, if that is at most so many times the work.
 */
enum { MOST_SPAN = 2 };

/* A margin loses this much of the mean change of all clusters. */
#define MEAN_DRIFT_WEIGHT 0.4F

static const struct dense_loops *dense_loops(void)
{
#ifdef __x86_64__
    if (simd_level() > SIMD_SCALAR)
        return simd_level() == SIMD_AVX512 ? &dense_loops_avx512 : &dense_loops_avx2;
#endif
    return &dense_loops_portable;
}

static size_t step_size(size_t count)
{
    return divide_up(count, (size_t)STEPS * BLOCK_LANES) * BLOCK_LANES;
}

double dense_saving(size_t count, size_t terms, size_t k)
{
    return STEPS * multiplier_saving(step_size(count), terms, k);
}

static void state_init(struct dense_state *state, const struct vectors *vectors, size_t k)
{
    state->exact = memory_aligned(k * vectors->stride, sizeof *state->exact);
    state->changes = memory_aligned(k, sizeof *state->changes);
    if (k >= LEAST_K_TO_SKIP)
        ALLOCATE(state->margins, vectors->count);
}

static void state_copy(const struct dense_search *search, struct dense_state *to,
                       const struct dense_state *from)
{
    memcpy(to->exact, from->exact, search->k * search->vectors->stride * sizeof *to->exact);
    memcpy(to->changes, from->changes, search->k * sizeof *to->changes);
    if (to->margins)
        memcpy(to->margins, from->margins, search->vectors->count * sizeof *to->margins);
}

void dense_state_free(struct dense_state *state)
{
    free(state->exact);
    free(state->changes);
    free(state->margins);
}

void dense_save(const struct dense_search *search, struct dense_state *state)
{
    if (!state->exact)
        state_init(state, search->vectors, search->k);
    state_copy(search, state, &search->state);
}

void dense_init(struct dense_search *search, const struct vectors *vectors, size_t k)
{
    size_t step = step_size(vectors->count);

    *search = (struct dense_search){.vectors = vectors, .k = k};
    state_init(&search->state, vectors, k);
    search->sums = memory_aligned(k * vectors->stride, sizeof *search->sums);
    search->sizes = memory_aligned(k, sizeof *search->sizes);
    search->squares = memory_aligned(k, sizeof *search->squares);
    search->shapes = memory_aligned(k, sizeof *search->shapes);
    search->rows = memory_aligned(step, sizeof *search->rows);
    search->proposals = memory_aligned(step, sizeof *search->proposals);
    search->block = memory_aligned(vectors->stride * BLOCK_LANES, sizeof *search->block);
    search->dots = memory_aligned(k * BLOCK_LANES, sizeof *search->dots);
    if (vectors->multiplier) {
        search->transposed = memory_aligned(vectors->terms * product_padded(k), sizeof(float));
        search->span = memory_aligned(MOST_SPAN * step * product_padded(k), sizeof(float));
    }
}

void dense_free(struct dense_search *search)
{
    dense_state_free(&search->state);
    free(search->sums);
    free(search->sizes);
    free(search->squares);
    free(search->shapes);
    free(search->rows);
    free(search->proposals);
    free(search->block);
    free(search->dots);
    free(search->transposed);
    free(search->span);
}

void dense_start(struct dense_search *search, label *labels)
{
    struct dense_state *state = &search->state;

    search->labels = labels;
    dense_loops()->sum(search, search->vectors->count, NULL);
    memset(state->changes, 0, search->k * sizeof *state->changes);
    if (state->margins)
        memset(state->margins, 0, search->vectors->count * sizeof *state->margins);
}

/* The rows that differ count as moves, and are due. */
void dense_resume(struct dense_search *search, label *labels, const struct partition *parent)
{
    const struct dense_state *state = &parent->state;
    const label *former = parent->labels;

    search->labels = labels;
    state_copy(search, &search->state, state);
    dense_loops()->sum(search, search->vectors->count, former);
    for (size_t row = 0; state->margins && row < search->vectors->count; row++) {
        if (labels[row] != former[row]) {
            search->state.margins[row].share = 0;
            search->state.changes[labels[row]]++;
            search->state.changes[former[row]]++;
        }
    }
}

/* Takes the latest pass's changes out of the margins. Of many clusters, a row is far from most. */
static void drift_margins(struct dense_search *search)
{
    float drifts[MAX_CLUSTERS];
    float total = 0;

    take_drifts(search->state.changes, search->sizes, search->k, drifts);
    for (size_t c = 0; c < search->k; c++)
        total += drifts[c];
    float others = MEAN_DRIFT_WEIGHT * total / (float)search->k;
    for (size_t row = 0; row < search->vectors->count; row++)
        margin_drift(&search->state.margins[row], drifts, search->labels[row], others);
}

/* One product for the whole step, whose cells have the bits that the CPU's blocks would. */
static bool multiply_on_gpus(struct dense_search *search)
{
    const struct vectors *vectors = search->vectors;
    size_t width = product_padded(search->k);
    size_t span = search->rows[search->count - 1] - search->rows[0] + 1;

    if (span > MOST_SPAN * search->count)
        return false;
    for (size_t term = 0; term < vectors->terms; term++)
        for (size_t c = 0; c < search->k; c++)
            search->transposed[term * width + c] = search->sums[c * vectors->stride + term];
    multiplier_compute(
        vectors->multiplier,
        &(struct product){span, vectors->terms, search->k,
                          .left = vectors->weights + search->rows[0] * vectors->stride,
                          .row_step = vectors->stride, .depth_step = 1, .right = search->transposed,
                          .right_stride = width, .out = search->span, .out_stride = width});
    return true;
}

/* Begins a step from `row` on, with the rows that are due or else with all. Gives the next row. */
static size_t begin_step(struct dense_search *search, const struct margin *margins, size_t row,
                         size_t end)
{
    size_t most = step_size(search->vectors->count);
    size_t count = 0;

    if (margins) {
        for (; row < end && count < most; row++) {
            search->rows[count] = (uint32_t)row;
            count += margins[row].share <= 0;
        }
    } else {
        for (most = MIN(most, end - row); count < most; row++)
            search->rows[count++] = (uint32_t)row;
    }
    search->count = count;
    search->spanned = search->span && count && multiply_on_gpus(search);
    return row;
}

static size_t move_range(struct dense_search *search, size_t row, size_t end)
{
    size_t moves = 0;

    while (row < end) {
        row = begin_step(search, search->state.margins, row, end);
        moves += dense_loops()->move(search);
    }
    return moves;
}

/* The rows are in random order already, so a pass begins at any block and goes round. */
static size_t any_block(size_t count, struct random *random)
{
    return random_below(random, divide_up(count, BLOCK_LANES)) * BLOCK_LANES;
}

size_t dense_pass(struct dense_search *search, struct random *random)
{
    size_t count = search->vectors->count;
    size_t first = any_block(count, random);

    if (search->state.margins)
        drift_margins(search);
    size_t moves = move_range(search, first, count);
    return moves + move_range(search, 0, first);
}

void dense_multiply(const struct dense_search *search, const struct partition *parent,
                    int64_t *products)
{
    const struct dense_loops *loops = dense_loops();
    const int32_t *sums = search->state.exact;
    size_t stride = search->vectors->stride;
    size_t k = search->k;
    bool same[MAX_CLUSTERS];

    for (size_t a = 0; a < k; a++) {
        same[a] = parent && !memcmp(sums + a * stride, parent->state.exact + a * stride,
                                    stride * sizeof *sums);
        for (size_t b = 0; b <= a; b++)
            products[a * k + b] = products[b * k + a] =
                same[a] && same[b]
                    ? parent->products[a * k + b]
                    : loops->multiply_sums(sums + a * stride, sums + b * stride, stride);
    }
}

bool dense_has_empty(const struct dense_search *search)
{
    for (size_t c = 0; c < search->k; c++)
        if (!search->sizes[c])
            return true;
    return false;
}

/* Steps lengthen as the sums steady. A seed is added twice, and stays so that no cluster is empty.
 */
void dense_grow(struct dense_search *search, label *labels, struct random *random)
{
    const struct dense_loops *loops = dense_loops();
    size_t count = search->vectors->count;
    size_t first = any_block(count, random);
    uint32_t *seeds = memory_resize(NULL, count, sizeof *seeds);

    random_order(random, seeds, count);
    search->labels = labels;
    loops->sum(search, 0, NULL);
    search->count = 1;
    for (size_t c = 0; c < search->k; c++) {
        labels[search->rows[0] = seeds[c]] = (label)c;
        loops->add(search);
    }
    for (size_t done = 0; done < count; done += search->count) {
        size_t row = (first + done) % count;
        size_t size = (done / BLOCK_LANES / STEADY_STEPS + 1) * BLOCK_LANES;
        begin_step(search, NULL, row, MIN(row + MIN(size, count - done), count));
        loops->assign(search);
        loops->add(search);
    }
    for (size_t c = 0; c < search->k; c++)
        labels[seeds[c]] = (label)c;
    free(seeds);
}

void dense_extend(struct dense_search *search, label *labels, size_t labelled)
{
    search->labels = labels;
    dense_loops()->sum(search, labelled, NULL);
    for (size_t row = labelled; row < search->vectors->count;) {
        row = begin_step(search, NULL, row, search->vectors->count);
        dense_loops()->assign(search);
    }
}
