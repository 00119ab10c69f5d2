/* GPUs, as C sees them. Use them from one thread at a time. */
#ifndef ADIT_KERNELS_DEVICE_H
#define ADIT_KERNELS_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For a small function in a header that both C and CUDA include. */
#ifdef __cplusplus
#define HOST_AND_DEVICE static inline __host__ __device__
#else
#define HOST_AND_DEVICE static inline
#endif

enum { MAX_DEVICES = 64, MAX_RESIDENTS = 4 };

enum device_choice { DEVICE_AUTO, DEVICE_CPU, DEVICE_GPU };

struct device_request {
    unsigned choice;
    int numbers[MAX_DEVICES]; /* a number may repeat: that card is then shared */
    size_t count;             /* 0 for all that there are */
};

/* Arrays that go to every device once, and stay. */
struct residents {
    const void *data[MAX_RESIDENTS];
    size_t bytes[MAX_RESIDENTS];
};

struct devices;

struct devices *devices_open(const struct device_request *request,
                             const struct residents *residents);

/* `devices` may be NULL. */
void devices_close(struct devices *devices);

/* Applies --device to a job that comes in pieces. Start with `request` and `residents` set. */
struct offload {
    const struct device_request *request;
    struct residents residents;
    struct devices *devices;
    double seconds; /* that one core would need for the pieces so far */
    bool given_up;
};

/* Under `gpu`, opens the devices, so that a job fails before it starts if it cannot have them. */
bool offload_begin(struct offload *offload);

/*
 * The devices for the next piece, which one core would do in about `seconds`; or NULL for the CPU.
 * The size of a stream is unknown, so `auto` moves to the GPU once the work so far would have paid
 * for starting it, or at once if --gpus named any. That depends on the input alone, never on
 * timing.
 */
struct devices *offload_next(struct offload *offload, double seconds);

/* After a piece failed on the devices: true if the CPU is to do it, and all that follow. */
bool offload_recover(struct offload *offload);
void offload_end(struct offload *offload);

#endif
