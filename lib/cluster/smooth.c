#include "lib/cluster/smooth.h"

#include <math.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/cluster/latent.h"
#include "lib/cluster/neighbours.h"

/* These keep the search for neighbours linear: for each term, each sparse row and each dense one.
 */
enum { MOST_POSTINGS = 300, MOST_WALKED = 4000, MOST_CANDIDATES = 4096 };

#define OWN_WEIGHT 0.4

bool unit_rows_are_weights(const struct unit_rows *rows)
{
    bool negative = false;

    for (size_t i = 0; rows->indices && i < rows->starts[rows->count]; i++)
        negative |= rows->values[i] < 0;
    return rows->indices && !negative;
}

/* Says whether the row has a direction. */
static bool scale_to_unit(float *row)
{
    double square = 0;

    for (size_t j = 0; j < DIRECTIONS; j++)
        square += (double)row[j] * row[j];
    float factor = square > 1e-60 ? (float)(1 / sqrt(square)) : 0;
    for (size_t j = 0; j < DIRECTIONS; j++)
        row[j] *= factor;
    return factor > 0;
}

/* unit(W own), where W is the links plus their transpose. A row with no link keeps its own. */
static float *borrow(const struct sparse *links, const float *own)
{
    struct sparse back = sparse_transpose(links);
    float *out = latent_create(links->rows);
    float *more = latent_create(links->rows);

    sparse_multiply(links, own, DIRECTIONS, out);
    sparse_multiply(&back, own, DIRECTIONS, more);
    for (size_t i = 0; i < links->rows * DIRECTIONS; i++)
        out[i] += more[i];
    for (size_t i = 0; i < links->rows * DIRECTIONS; i += DIRECTIONS)
        if (!scale_to_unit(out + i))
            memcpy(out + i, own + i, DIRECTIONS * sizeof *out);
    sparse_free(&back);
    free(more);
    return out;
}

/* Turns G into H. The rows' means are left as sums, since only their directions count. */
static void pass_through_terms(const struct sparse *rows, const struct sparse *terms, float *own)
{
    float *means = latent_create(terms->rows);

    sparse_multiply(terms, own, DIRECTIONS, means);
    for (size_t term = 0; term < terms->rows; term++) {
        double total = 0;
        for (size_t i = terms->starts[term]; i < terms->starts[term + 1]; i++)
            total += terms->weights[i];
        for (size_t j = 0; j < DIRECTIONS; j++)
            means[term * DIRECTIONS + j] /= (float)MAX(total, 1);
    }
    sparse_multiply(rows, means, DIRECTIONS, own);
    free(means);
}

static struct sparse find_links(const struct vectors *x, const struct sparse *terms)
{
    if (x->stride)
        return neighbours_of_dense(x, x->count, MIN(x->count, MOST_CANDIDATES), MOST_NEIGHBOURS);
    struct sparse rows = sparse_view(x, x->count);
    struct sparse postings = sparse_heaviest(terms, MOST_POSTINGS);
    struct sparse links = neighbours_by_postings(&rows, &postings, MOST_WALKED, MOST_NEIGHBOURS);
    sparse_free(&postings);
    return links;
}

static void round_centred(const struct unit_rows *rows, struct vectors *vectors)
{
    struct unit_rows centred = unit_rows_create_dense(rows->count, rows->terms);

    memcpy(centred.values, rows->values, rows->count * rows->terms * sizeof *rows->values);
    unit_rows_centre(&centred);
    unit_rows_round(&centred, vectors);
    unit_rows_free(&centred);
}

/* Frees the matrix. */
static struct unit_rows centre(float *matrix, size_t count)
{
    struct unit_rows rows = unit_rows_create_dense(count, DIRECTIONS);

    for (size_t i = 0; i < count * DIRECTIONS; i++)
        rows.values[i] = matrix[i];
    free(matrix);
    unit_rows_centre(&rows);
    return rows;
}

static struct unit_rows blend(float *borrowed, float *own, size_t count)
{
    struct unit_rows y = centre(borrowed, count);
    struct unit_rows u = centre(own, count);

    for (size_t i = 0; i < count * DIRECTIONS; i++)
        y.values[i] += OWN_WEIGHT * u.values[i];
    unit_rows_free(&u);
    unit_rows_normalize(&y);
    return y;
}

struct unit_rows unit_rows_smooth(const struct unit_rows *rows)
{
    struct vectors x;

    (rows->indices ? unit_rows_round : round_centred)(rows, &x);
    struct sparse by_rows = sparse_view(&x, x.count);
    struct sparse by_terms = x.stride ? (struct sparse){0} : sparse_transpose(&by_rows);
    struct sparse links = find_links(&x, &by_terms);
    float *u = latent_coordinates(&x, &by_terms);

    for (size_t row = 0; row < x.count; row++)
        scale_to_unit(u + row * DIRECTIONS);
    float *h = borrow(&links, u);
    if (unit_rows_are_weights(rows))
        pass_through_terms(&by_rows, &by_terms, h);
    sparse_free(&links);
    sparse_free(&by_terms);
    vectors_free(&x);
    return blend(h, u, rows->count);
}

void unit_rows_smooth_and_round(const struct unit_rows *rows, struct vectors *vectors)
{
    struct unit_rows smoothed = unit_rows_smooth(rows);

    unit_rows_round(&smoothed, vectors);
    unit_rows_free(&smoothed);
}
