/*
 * A population's products, in the paper's two layouts. Both first add each document to its
 * cluster's sum, and then add its similarity to every sum to that cluster's row of products.
 * A team serves one document in one partition. In Document-Threads it is a thread, and in
 * Term-Threads a warp, whose threads stride over the terms.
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
};

/*
 * Neighbouring teams take one document in different partitions. So they read the same entries,
 * finish together, and never add to the same number.
 */
template <unsigned TEAM> struct team_work {
    size_t member;
    size_t first; /* of this thread's entries */
    size_t end;
    size_t cluster;
    int *sums;

    __device__ explicit team_work(const partitions &all)
        : member(team_item<TEAM>() % all.count), sums(all.sums + member * all.terms * all.k)
    {
        size_t document = team_item<TEAM>() / all.count;

        first = all.starts[document] + threadIdx.x % TEAM;
        end = all.starts[document + 1];
        cluster = all.labels[member * all.documents + document];
    }
};

template <unsigned TEAM> static __global__ void __launch_bounds__(BLOCK) sum_kernel(partitions all)
{
    if (team_item<TEAM>() >= all.count * all.documents)
        return;
    team_work<TEAM> own(all);

    for (size_t i = own.first; i < own.end; i += TEAM)
        atomicAdd(&own.sums[all.indices[i] * all.k + own.cluster], int(all.weights[i]));
}

template <unsigned TEAM>
static __global__ void __launch_bounds__(BLOCK) product_kernel(partitions all)
{
    if (team_item<TEAM>() >= all.count * all.documents)
        return;
    team_work<TEAM> own(all);

    for (size_t done = 0; done < all.k; done += SUMS_PER_VECTOR) {
        unsigned long long *row = all.products + (own.member * all.k + own.cluster) * all.k + done;
        unsigned width = unsigned(min(all.k - done, size_t(SUMS_PER_VECTOR)));
        long long dots[SUMS_PER_VECTOR] = {};

        for (size_t i = own.first; i < own.end; i += TEAM) {
            const int *sums = &own.sums[all.indices[i] * all.k + done];
            long long weight = int(all.weights[i]);
            for (unsigned c = 0; c < SUMS_PER_VECTOR; c++)
                dots[c] += c < width ? weight * sums[c] : 0;
        }
        for (unsigned c = 0; c < SUMS_PER_VECTOR; c++) {
            long long dot = TEAM == WARP && c < width ? warp_sum(dots[c]) : dots[c];
            if (c < width && threadIdx.x % TEAM == 0)
                atomicAdd(&row[c], static_cast<unsigned long long>(dot));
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

static void submit_chunk(const void *context, size_t first, size_t count, queue *queue)
{
    const products_job *job = static_cast<const products_job *>(context);
    size_t documents = job->vectors->count;
    size_t square = job->k * job->k;
    size_t teams = count * documents;
    partitions all = {
        queue_resident<size_t>(queue, STARTS),
        queue_resident<uint32_t>(queue, INDICES),
        queue_resident<float>(queue, WEIGHTS),
        queue_send(queue, job->labels + first * documents, count * documents),
        static_cast<int *>(queue->scratch),
        reinterpret_cast<unsigned long long *>(
            queue_receive(queue, job->products + first * square, count * square)),
        documents,
        job->vectors->terms,
        job->k,
        count,
    };

    queue_clear(queue, all.sums, count * all.terms * all.k);
    queue_clear(queue, all.products, count * square);
    if (job->layout == LAYOUT_DOCUMENT) {
        QUEUE_LAUNCH(queue, sum_kernel<1>, teams, all);
        QUEUE_LAUNCH(queue, product_kernel<1>, teams, all);
    } else {
        QUEUE_LAUNCH(queue, sum_kernel<WARP>, teams * WARP, all);
        QUEUE_LAUNCH(queue, product_kernel<WARP>, teams * WARP, all);
    }
}

bool products_gpu(devices *devices, const products_job *job, fence *fence)
{
    return devices_submit(devices, {job, job->count, chunk_bytes, submit_chunk}, fence);
}
