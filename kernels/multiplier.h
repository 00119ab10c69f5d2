/*
 * A series of dense products that share one large factor, on the GPUs or on the CPU as --device
 * says. The results have the same bits on either. Other kernels may use the same GPUs in between.
 *
 *     multiplier_init(&multiplier, request, rounds * multiplier_saving(rows, depth, columns));
 *     multiplier_keep(&multiplier, matrix, cells);
 *     for (size_t round = 0; round < rounds && multiplier_check(&multiplier); round++)
 *         multiplier_compute(&multiplier, &product);
 *     return multiplier_end(&multiplier);
 */
#ifndef ADIT_KERNELS_MULTIPLIER_H
#define ADIT_KERNELS_MULTIPLIER_H

#include "kernels/offload.h"
#include "kernels/product.h"
#include "lib/base/error.h"

struct multiplier {
    const struct device_request *request;
    enum gpu_need need;
    struct devices *devices; /* NULL while the CPU does the work */
    const float *kept;       /* NULL unless every device holds it */
    size_t kept_bytes;
    bool choosy; /* nobody asked for the GPUs, so they get only the products that they gain on */
    struct error failure; /* its kind is 0 if there was none */
    pthread_mutex_t lock;
};

/*
 * About the seconds that the GPUs would save one core on a product whose larger factor they hold.
 * It is below 0 if moving the rest takes longer than multiplying, so make products large.
 */
double multiplier_saving(size_t rows, size_t depth, size_t columns);

/* Decides from the whole job's saving whether `auto` wants the GPUs, and makes no CUDA call. */
void multiplier_init(struct multiplier *multiplier, const struct device_request *request,
                     double saving);

/*
 * Opens the GPUs if they are wanted, and copies an array to them. A `left` or `right` that lies in
 * it is then read there; if it does not fit, it is sent in chunks with each product. Call this
 * again whenever the array has changed, or for another one.
 */
void multiplier_keep(struct multiplier *multiplier, const float *cells, size_t count);

/* As product_compute, from any thread. If a GPU fails, the CPU gives the result. */
void multiplier_compute(struct multiplier *multiplier, const struct product *product);

/* For another kernel: as multiplier_keep for the first of these arrays, but all of them must fit.
 */
void multiplier_load(struct multiplier *multiplier, const struct residents *residents);

/* Waits for a kernel. If this is false, the CPU must do the job, which may be half written. */
bool multiplier_run(struct multiplier *multiplier,
                    bool (*submit)(struct devices *devices, const void *job, struct fence *fence),
                    const void *job);

/* Fails if `--device gpu` could not be obeyed at some point. So does multiplier_end. */
bool multiplier_check(const struct multiplier *multiplier);
bool multiplier_end(struct multiplier *multiplier);

#endif
