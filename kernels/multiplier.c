#include "kernels/multiplier.h"

/* One core's seconds for a term, and the host's for a cell that it copies and for a launch. */
#define TERM_SECONDS 2.5e-11
#define COPY_SECONDS 5e-10
#define LAUNCH_SECONDS 5e-5

/* The other cores wait while one copies. */
static double saving_of(size_t rows, size_t depth, size_t columns, size_t lines_sent)
{
    double cells = (double)rows * (double)columns;
    double copied = cells + (double)lines_sent * (double)depth;

    return cells * (double)depth * TERM_SECONDS -
           TYPICAL_CORES * (copied * COPY_SECONDS + LAUNCH_SECONDS);
}

double multiplier_saving(size_t rows, size_t depth, size_t columns)
{
    return saving_of(rows, depth, columns, MIN(rows, columns));
}

void multiplier_init(struct multiplier *multiplier, const struct device_request *request,
                     double saving)
{
    *multiplier =
        (struct multiplier){request, .need = gpu_need(request, false, saving >= WORTH_A_GPU)};
    multiplier->choosy = multiplier->need == GPU_WORTHWHILE;
    pthread_mutex_init(&multiplier->lock, NULL);
}

static void give_up(struct multiplier *multiplier, bool allowed)
{
    multiplier->need = GPU_UNNEEDED;
    if (!allowed)
        multiplier->failure = *error_latest();
}

void multiplier_load(struct multiplier *multiplier, const struct residents *residents)
{
    if (!multiplier->need)
        return;
    devices_close(multiplier->devices);
    multiplier->devices = devices_open(multiplier->request, residents);
    if (!multiplier->devices) {
        give_up(multiplier, gpu_fall_back(multiplier->need));
        return;
    }
    multiplier->kept = devices_hold_residents(multiplier->devices) ? residents->data[0] : NULL;
    multiplier->kept_bytes = multiplier->kept ? residents->bytes[0] : 0;
}

void multiplier_keep(struct multiplier *multiplier, const float *cells, size_t count)
{
    multiplier_load(multiplier,
                    &(struct residents){{cells}, {count * sizeof *cells}, .optional = true});
}

bool multiplier_run(struct multiplier *multiplier,
                    bool (*submit)(struct devices *devices, const void *job, struct fence *fence),
                    const void *job)
{
    struct fence fence = {0};

    pthread_mutex_lock(&multiplier->lock);
    bool done = multiplier->devices && submit(multiplier->devices, job, &fence) &&
                devices_collect(multiplier->devices, &fence);
    if (multiplier->devices && !done)
        give_up(multiplier, gpu_close_and_fall_back(multiplier->request, &multiplier->devices));
    pthread_mutex_unlock(&multiplier->lock);
    return done;
}

static const float *kept_around(const struct multiplier *multiplier, const float *factor)
{
    size_t offset = (uintptr_t)factor - (uintptr_t)multiplier->kept;

    return offset < multiplier->kept_bytes ? multiplier->kept : NULL;
}

void multiplier_compute(struct multiplier *multiplier, const struct product *product)
{
    struct product_job job = {product, kept_around(multiplier, product->left),
                              kept_around(multiplier, product->right)};
    size_t sent = (job.left_kept ? 0 : product->rows) + (job.right_kept ? 0 : product->columns);
    bool loses = saving_of(product->rows, product->depth, product->columns, sent) <= 0;

    if ((multiplier->choosy && loses) || !multiplier_run(multiplier, product_gpu, &job))
        product_compute(product);
}

bool multiplier_check(const struct multiplier *multiplier)
{
    if (multiplier->failure.kind)
        *error_latest() = multiplier->failure;
    return !multiplier->failure.kind;
}

bool multiplier_end(struct multiplier *multiplier)
{
    devices_close(multiplier->devices);
    pthread_mutex_destroy(&multiplier->lock);
    return multiplier_check(multiplier);
}
