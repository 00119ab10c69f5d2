/* Expands seeds on a device that holds cover_residents. */
#ifndef ADIT_KERNELS_COVER_CUH
#define ADIT_KERNELS_COVER_CUH

#include "kernels/device.cuh"

extern "C" {
#include "kernels/cover.h"
}

/* On the device: list k is to go from indices[starts[k] - starts[0]] up to the next. */
struct device_lists {
    const size_t *starts;
    uint32_t *indices;
};

/*
 * valid[k] says whether both lists had room for just their members.
 * Either way they are in range, and never descend.
 */
void cover_expand_on(queue *queue, const bit_matrix *matrix, const int64_t *seeds, size_t count,
                     device_lists rows, device_lists cols, bool *valid);

#endif
