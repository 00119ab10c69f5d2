/*
 * A population's products, in the paper's two layouts. Both first add each document to its
 * cluster's sum, and then add its similarity to every sum to that cluster's row of products.
 * Threads stride, so neither the documents nor the terms are limited by the size of a block.
 */
#include "kernels/team.cuh"

extern "C" {
#include "kernels/centroids.h"
}

enum { STARTS, INDICES, WEIGHTS };

/* The partitions of one chunk. Products are signed, but atomics add them as unsigned. */
struct partitions {
    const size_t *starts;
    const uint32_t *indices;
    const float *weights;
    const label *labels;
    int *sums;
    unsigned long long *products;
    size_t documents, terms, k, count;

    /* Both of these take the document's entries from `first` on, in steps. */
    __device__ void add(size_t member, size_t document, size_t first, size_t step) const
    {
        int *own = sums + member * terms * k + labels[member * documents + document];

        for (size_t i = starts[document] + first; i < starts[document + 1]; i += step)
            atomicAdd(&own[indices[i] * k], int(weights[i]));
    }

    __device__ unsigned long long dot(size_t member, size_t document, size_t cluster, size_t first,
                                      size_t step) const
    {
        const int *other = sums + member * terms * k + cluster;
        long long total = 0;

        for (size_t i = starts[document] + first; i < starts[document + 1]; i += step)
            total += static_cast<long long>(weights[i]) * other[indices[i] * k];
        return static_cast<unsigned long long>(total);
    }

    __device__ unsigned long long *row(size_t member, size_t document) const
    {
        return products + (member * k + labels[member * documents + document]) * k;
    }
};

/* Document-Threads: a block for each partition, and its threads over the documents. */
static __global__ void __launch_bounds__(BLOCK) document_kernel(partitions all)
{
    for (size_t document = threadIdx.x; document < all.documents; document += BLOCK)
        all.add(blockIdx.x, document, 0, 1);
    __syncthreads();
    for (size_t document = threadIdx.x; document < all.documents; document += BLOCK)
        for (size_t cluster = 0; cluster < all.k; cluster++)
            atomicAdd(all.row(blockIdx.x, document) + cluster,
                      all.dot(blockIdx.x, document, cluster, 0, 1));
}

/* Term-Threads: a block for each document, and its threads over the terms. */
static __global__ void __launch_bounds__(BLOCK) term_sum_kernel(partitions all)
{
    for (size_t member = 0; member < all.count; member++)
        all.add(member, blockIdx.x, threadIdx.x, BLOCK);
}

static __global__ void __launch_bounds__(BLOCK) term_product_kernel(partitions all)
{
    if (all.starts[blockIdx.x] + threadIdx.x / WARP * WARP >= all.starts[blockIdx.x + 1])
        return;
    for (size_t member = 0; member < all.count; member++) {
        for (size_t cluster = 0; cluster < all.k; cluster++) {
            unsigned long long dot =
                warp_sum(all.dot(member, blockIdx.x, cluster, threadIdx.x, BLOCK));
            if (threadIdx.x % WARP == 0)
                atomicAdd(all.row(member, blockIdx.x) + cluster, dot);
        }
    }
}

static size_t chunk_bytes(const void *context, size_t, size_t count)
{
    const products_job *job = static_cast<const products_job *>(context);

    return count > job->at_once
               ? SIZE_MAX
               : count * (job->vectors->count * sizeof(label) + job->k * job->k * sizeof(int64_t));
}

static void submit_chunk(const void *context, size_t first, size_t count, lane *lane)
{
    const products_job *job = static_cast<const products_job *>(context);
    size_t documents = job->vectors->count;
    size_t square = job->k * job->k;
    partitions all = {
        lane_resident<size_t>(lane, STARTS),
        lane_resident<uint32_t>(lane, INDICES),
        lane_resident<float>(lane, WEIGHTS),
        lane_send(lane, job->labels + first * documents, count * documents),
        static_cast<int *>(lane->scratch),
        reinterpret_cast<unsigned long long *>(
            lane_expect(lane, job->products + first * square, count * square)),
        documents,
        job->vectors->terms,
        job->k,
        count,
    };

    lane_clear(lane, all.sums, count * all.terms * all.k);
    lane_clear(lane, all.products, count * square);
    if (job->layout == LAYOUT_DOCUMENT) {
        LANE_LAUNCH(lane, document_kernel, count * BLOCK, all);
    } else {
        LANE_LAUNCH(lane, term_sum_kernel, documents * BLOCK, all);
        LANE_LAUNCH(lane, term_product_kernel, documents * BLOCK, all);
    }
}

bool products_gpu(devices *devices, const products_job *job, ticket *ticket)
{
    return devices_submit(devices, {job, job->count, chunk_bytes, submit_chunk}, ticket);
}
