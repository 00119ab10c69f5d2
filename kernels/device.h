/* GPUs, as C sees them. Use them from one thread at a time. */
#ifndef ADIT_KERNELS_DEVICE_H
#define ADIT_KERNELS_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/simd.h"

enum { MAX_DEVICES = 64, MAX_RESIDENTS = 12 };

enum device_choice { DEVICE_AUTO, DEVICE_CPU, DEVICE_GPU };

struct device_request {
    unsigned choice;
    int numbers[MAX_DEVICES]; /* a number may repeat: that card is then shared */
    size_t count;             /* 0 for all that there are */
};

/* Arrays that go to every device once, and stay. */
struct residents {
    const void *data[MAX_RESIDENTS]; /* NULL for zeros */
    size_t bytes[MAX_RESIDENTS];
    size_t scratch; /* bytes that each queue has on its device alone */
    bool one_card;  /* kernels change them, so only the first card is opened */
    bool optional;  /* a card that has no room for them is opened without */
};

struct devices;

/*
 * Starts CUDA on a thread of its own, so that devices_open has less to wait for. Only the first
 * call counts, `request` must last, and any failure is left for devices_open to meet and report.
 */
void devices_start(const struct device_request *request);
bool devices_are_starting(void);

/* If no card was named, those that cannot be used are passed over, as long as one is left. */
struct devices *devices_open(const struct device_request *request,
                             const struct residents *residents);

/* `devices` may be NULL. */
void devices_close(struct devices *devices);

/* How many chunks the devices can work on at once. */
size_t devices_queues(const struct devices *devices);

bool devices_hold_residents(const struct devices *devices);

/* How far a job has come. Start with a zeroed one, and keep it until the job is collected. */
struct fence {
    bool submitted; /* all of it */
    size_t pending; /* chunks */
};

/* Waits for the job's results. After any failure the devices are good only for closing. */
bool devices_collect(struct devices *devices, const struct fence *fence);

#endif
