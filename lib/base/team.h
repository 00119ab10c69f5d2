/*
 * Parallel loops for work that comes in thousands of short rounds. OpenMP's own barriers wait for
 * every thread to arrive, which costs a wake-up a round, or a time slice if the cores are shared.
 * Here the caller starts at once, the others join in if they are awake, and idle ones soon sleep.
 */
#ifndef ADIT_BASE_TEAM_H
#define ADIT_BASE_TEAM_H

#include <stdbool.h>
#include <stddef.h>

/* Runs `work` on this thread, while the rest of the OpenMP team waits for its loops. */
bool team_run(bool (*work)(void *context), void *context);

/*
 * Runs `job` for each index under `count`, lowest first. Outside team_run it starts a team of its
 * own, and inside another loop it runs on that thread alone.
 */
void team_for(size_t count, void (*job)(void *context, size_t index), void *context);

/* Sets the number of threads, for OpenMP too. Not while any are at work. */
void team_resize(size_t size);

/* For data that each thread keeps to itself. */
size_t team_size(void);
size_t team_member(void);

#endif
