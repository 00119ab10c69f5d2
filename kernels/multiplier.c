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
    pthread_mutex_init(&multiplier->lock, NULL);
}

static void give_up(struct multiplier *multiplier, bool allowed)
{
    multiplier->need = GPU_UNNEEDED;
    if (!allowed)
        multiplier->failure = *error_latest();
}

void multiplier_keep(struct multiplier *multiplier, const float *cells, size_t count)
{
    struct residents residents = {{cells}, {count * sizeof *cells}, .optional = true};

    if (!multiplier->need)
        return;
    devices_close(multiplier->devices);
    multiplier->devices = devices_open(multiplier->request, &residents);
    if (!multiplier->devices) {
        give_up(multiplier, gpu_fall_back(multiplier->need));
        return;
    }
    multiplier->kept = devices_hold_residents(multiplier->devices) ? cells : NULL;
    multiplier->kept_cells = multiplier->kept ? count : 0;
}

static const float *kept_around(const struct multiplier *multiplier, const float *factor)
{
    size_t offset = (uintptr_t)factor - (uintptr_t)multiplier->kept;

    return offset < multiplier->kept_cells * sizeof *factor ? multiplier->kept : NULL;
}

/* Unless the user asked for them, the GPUs get only the products that they gain on. */
static bool compute_on_devices(struct multiplier *multiplier, const struct product *product)
{
    const float *left = kept_around(multiplier, product->left);
    const float *right = kept_around(multiplier, product->right);
    size_t sent = (left ? 0 : product->rows) + (right ? 0 : product->columns);
    struct fence fence = {0};

    if (multiplier->need == GPU_WORTHWHILE &&
        saving_of(product->rows, product->depth, product->columns, sent) <= 0)
        return false;
    if (product_gpu(multiplier->devices, product, left, right, &fence) &&
        devices_collect(multiplier->devices, &fence))
        return true;
    give_up(multiplier, gpu_close_and_fall_back(multiplier->request, &multiplier->devices));
    return false;
}

void multiplier_compute(struct multiplier *multiplier, const struct product *product)
{
    pthread_mutex_lock(&multiplier->lock);
    bool done = multiplier->devices && compute_on_devices(multiplier, product);
    pthread_mutex_unlock(&multiplier->lock);
    if (!done)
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
