/* CH and DB against a worked example, and against their definitions by each document's cosine. */
#include "lib/cluster/validity.h"

#include <math.h>

#include "lib/base/memory.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

enum { N = 50, K = 4, D = 6 };

static bool near(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fabs(b);
}

static double dot(const double *a, const double *b)
{
    double total = 0;

    for (size_t j = 0; j < D; j++)
        total += a[j] * b[j];
    return total;
}

static double distance(const double *a, const double *b)
{
    return 1 - dot(a, b) / sqrt(dot(a, a) * dot(b, b));
}

/* {e1, e2} and {e3, e4}: I = 2 sqrt 2 and R = 2, and each cluster's scatter is 1 - 1 / sqrt 2. */
static void check_example(void)
{
    struct validity got = validity_of(2, (size_t[]){2, 2}, (double[]){2, 0, 0, 2});

    CHECK(near(got.ch, M_SQRT2));
    CHECK(near(got.db, 2 - M_SQRT2));

    /* Clusters of identical documents are as good as can be, and still finite. */
    got = validity_of(2, (size_t[]){2, 2}, (double[]){4, 0, 0, 4});
    CHECK(isfinite(got.ch) && got.ch > 1e9 && got.db == 0);
}

static void check_random(struct random *random)
{
    double rows[N][D];
    double sums[K + 1][D] = {0};
    double scatters[K] = {0};
    double products[K * K];
    size_t sizes[K] = {0};
    double between = 0;
    double within = 0;
    double db = 0;

    for (size_t i = 0; i < N; i++) {
        for (size_t j = 0; j < D; j++)
            rows[i][j] = random_normal(random) + (j == i % K);
        double length = sqrt(dot(rows[i], rows[i]));
        for (size_t j = 0; j < D; j++) {
            sums[i % K][j] += rows[i][j] /= length;
            sums[K][j] += rows[i][j];
        }
        sizes[i % K]++;
    }
    for (size_t i = 0; i < N; i++) {
        within += distance(rows[i], sums[i % K]);
        between += distance(rows[i], sums[K]) - distance(rows[i], sums[i % K]);
        scatters[i % K] += distance(rows[i], sums[i % K]) / (double)sizes[i % K];
    }
    for (size_t a = 0; a < K; a++) {
        double worst = 0;
        for (size_t b = 0; b < K; b++) {
            products[a * K + b] = dot(sums[a], sums[b]);
            if (b != a)
                worst = MAX(worst, (scatters[a] + scatters[b]) / distance(sums[a], sums[b]));
        }
        db += worst / K;
    }
    struct validity got = validity_of(K, sizes, products);
    CHECK(near(got.ch, between / (K - 1) / (within / (N - K))));
    CHECK(near(got.db, db));
}

int main(void)
{
    struct random random = random_start(1, 0);

    check_example();
    for (size_t trial = 0; trial < 20; trial++)
        check_random(&random);
    return 0;
}
