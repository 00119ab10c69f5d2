#include "kernels/refine_dense.h"

#include "kernels/multiplier.h"
#include "lib/base/array.h"
#include "lib/base/top_k.h"

#define FORM(name) name##_portable
#include "kernels/refine_dense_loops.h"

/* Rows are passed over only where their products cost more than gathering the others. */
enum { LEAST_K_TO_SKIP = 48 };

/* A pass over all rows takes so many steps: with fewer, more proposals are out of date. */
enum { STEPS = 32 };

/* GPUs multiply the rows between those that are due too, if that is at most so many times the work.
 */
enum { MOST_SPAN = 2 };

/* A cluster that changed by a smaller share is not worth a product with all rows. */
#define LEAST_DRIFT 0.1F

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

/* Takes the latest pass's changes out of the margins. */
static void drift_margins(struct dense_search *search)
{
    size_t count = search->vectors->count;
    struct scored_id greatest[MOST_CHANGED + 1];
    float drifts[MAX_CLUSTERS];
    label changed[MOST_CHANGED];
    size_t changes = 0;
    size_t due = 0;

    take_drifts(search->state.changes, search->sizes, search->k, drifts);
    top_k_clear(greatest, COUNT_OF(greatest), 0);
    for (size_t c = 0; c < search->k; c++)
        top_k_offer(greatest, COUNT_OF(greatest), drifts[c], c);
    for (; changes < MOST_CHANGED && greatest[changes].score > LEAST_DRIFT; changes++)
        changed[changes] = (label)greatest[changes].id;
    for (size_t row = 0; row < count; row++)
        due += margin_drift(&search->state.margins[row], drifts, search->labels[row],
                            (float)greatest[changes].score);
    if (changes && due < count)
        dense_loops()->compare(search, changed, changes);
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
size_t dense_pass(struct dense_search *search, struct random *random)
{
    size_t count = search->vectors->count;
    size_t first = random_below(random, divide_up(count, BLOCK_LANES)) * BLOCK_LANES;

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

void dense_extend(struct dense_search *search, label *labels, size_t labelled)
{
    search->labels = labels;
    dense_loops()->sum(search, labelled, NULL);
    for (size_t row = labelled; row < search->vectors->count;) {
        row = begin_step(search, NULL, row, search->vectors->count);
        dense_loops()->assign(search);
    }
}
