/* The state of open GPUs, which device.cu sets up and queue.cu works with. */
#ifndef ADIT_KERNELS_CARDS_CUH
#define ADIT_KERNELS_CARDS_CUH

#include "kernels/device.cuh"

/* A batch of large biclusters fills a quarter of an H100. */
constexpr size_t QUEUES_PER_DEVICE = 4;

constexpr size_t QUEUE_PADDING = MAX_QUEUE_ARRAYS * QUEUE_ALIGNMENT;

struct card {
    int number;
    bool holds_residents;
    void *residents[MAX_RESIDENTS];
    cudaEvent_t latest;
};

struct devices {
    card cards[MAX_DEVICES]; /* each once, however often it was named */
    size_t card_count;
    queue queues[MAX_DEVICES * QUEUES_PER_DEVICE];
    size_t queue_count;
    size_t turn; /* the queue that gets the next chunk */
    size_t chunks;
    double kernel_seconds;
};

static inline bool succeeded(cudaError_t status, int device, const char *action)
{
    return status == cudaSuccess ||
           fail("GPU %d: cannot %s: %s", device, action, cudaGetErrorString(status));
}

bool queue_allocate_buffers(queue *queue, size_t capacity);
void queue_free_buffers(queue *queue);

#endif
