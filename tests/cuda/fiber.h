// Stacks that take turns on one thread, with the sanitizers told of every switch.
#pragma once

#include <stddef.h>

// The portable switch makes system calls, and one shuffle takes 32 switches. Defining
// STAND_IN_UCONTEXT selects it all the same, to test it.
#if defined(__x86_64__) && !defined(STAND_IN_UCONTEXT)
#define STAND_IN_FAST_SWITCH
#else
#include <ucontext.h>
#endif

namespace stand_in
{

struct fiber {
#ifdef STAND_IN_FAST_SWITCH
    void *stack_pointer;
#else
    ucontext_t context;
#endif
    void (*entry)();
    const void *stack;
    size_t stack_size;
    void *tsan_fiber;
};

// Gives `self` a stack for the life of the process. The first switch to it calls `entry`, with
// races ignored; `entry` must not return.
void fiber_create(fiber &self, void (*entry)());

// Makes `self` stand for the calling thread, so that fibers can switch back to it.
void fiber_adopt_thread(fiber &self);

// Suspends the caller, which is `from`, until something switches back to it.
void fiber_switch(fiber &from, fiber &to);

} // namespace stand_in
