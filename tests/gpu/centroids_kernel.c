/* A population's products on the GPU, in both layouts, against their definition. */
#include "tests/unit/check.h"
#include "tests/unit/random_vectors.h"

static void check_shape(unsigned layout, size_t documents, size_t terms, size_t most, size_t k,
                        size_t count)
{
    struct random random = random_start(documents, terms);
    struct vector_sample sample = random_vectors(&random, documents, terms, most);
    label *labels = random_labels(&random, count * documents, k);
    struct products_job job = {&sample.vectors, layout, k, count, .labels = labels};
    struct residents residents = products_residents(&job);
    struct devices *devices = devices_open(&(struct device_request){0}, &residents);
    struct fence fence = {0};

    job.at_once = MIN(job.at_once, count / 2 + 1);
    ALLOCATE(job.products, count * k * k);
    CHECK(devices && products_gpu(devices, &job, &fence) && devices_collect(devices, &fence));
    for (size_t i = 0; i < count; i++)
        CHECK(
            are_products_of(job.products + i * k * k, &sample.vectors, k, labels + i * documents));
    devices_close(devices);
    free(job.products);
    free(labels);
    vector_sample_free(&sample);
}

int main(void)
{
    for (unsigned layout = LAYOUT_DOCUMENT; layout <= LAYOUT_TERM; layout++) {
        check_shape(layout, 1, 1, 1, 2, 1);
        check_shape(layout, 7, 40, 33, 9, 11);
        check_shape(layout, 3, 5, 4, 2, 68);      /* a chunk's partitions span warps */
        check_shape(layout, 3, 1500, 1100, 2, 2); /* past the paper's 1,024 terms... */
        check_shape(layout, 1025, 9, 3, 2, 1);    /* ...and documents */
    }
    return 0;
}
