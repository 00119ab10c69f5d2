// What the stand-in tells the sanitizers. All of it compiles to nothing without them.
#pragma once

#ifdef __has_feature
#define STAND_IN_HAS_FEATURE(feature) __has_feature(feature)
#else
#define STAND_IN_HAS_FEATURE(feature) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || STAND_IN_HAS_FEATURE(address_sanitizer)
#define STAND_IN_ASAN
#include <sanitizer/asan_interface.h>
#endif

#if defined(__SANITIZE_THREAD__) || STAND_IN_HAS_FEATURE(thread_sanitizer)
#define STAND_IN_TSAN
#include <sanitizer/tsan_interface.h>

// The runtime exports these, but no header declares them.
extern "C" void __tsan_ignore_thread_begin(); // NOLINT(bugprone-reserved-identifier)
extern "C" void __tsan_ignore_thread_end();   // NOLINT(bugprone-reserved-identifier)
#endif

// ThreadSanitizer takes each fiber for a thread, and a switch between fibers orders nothing. So it
// sees just the order that CUDA promises, and must be kept from seeing the scheduler's own state.
namespace stand_in::races
{

// The calling fiber's accesses go unchecked from ignore() to the matching watch().
inline void ignore()
{
#ifdef STAND_IN_TSAN
    __tsan_ignore_thread_begin();
#endif
}

inline void watch()
{
#ifdef STAND_IN_TSAN
    __tsan_ignore_thread_end();
#endif
}

// Whatever precedes a release happens before whatever follows a later acquire of the same token.
inline void release([[maybe_unused]] void *token)
{
#ifdef STAND_IN_TSAN
    __tsan_release(token);
#endif
}

inline void acquire([[maybe_unused]] void *token)
{
#ifdef STAND_IN_TSAN
    __tsan_acquire(token);
#endif
}

} // namespace stand_in::races
