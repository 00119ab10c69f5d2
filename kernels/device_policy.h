/* What --device makes of a GPU that is wanted, missing or failing. */
#ifndef ADIT_KERNELS_DEVICE_POLICY_H
#define ADIT_KERNELS_DEVICE_POLICY_H

#include "kernels/device.h"

/* What starting and ending CUDA adds to a process, as docs/benchmarks.md measures it. */
#define GPU_START_SECONDS 0.4

enum gpu_wish { GPU_UNWANTED, GPU_WORTHWHILE, GPU_ASKED, GPU_DEMANDED };

/* `asked` says that an option of the tool's own calls for a GPU, as --gpus does. */
enum gpu_wish gpu_wish(const struct device_request *request, bool asked, bool worthwhile);

/* After devices failed to open, or failed at work: says whether the CPU may take over. */
bool gpu_do_without(enum gpu_wish wish);
bool gpu_give_up(const struct device_request *request, struct devices **devices);

#endif
