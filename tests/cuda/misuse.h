// How the stand-in exposes a mistake: it stops the program, or it spoils the result.
#pragma once

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

namespace stand_in
{

// All ones would pass for NaN, a missing value, and most other patterns for a double near 0.
constexpr unsigned char poison_byte = 0x7b;
constexpr uint64_t poison_word = poison_byte * UINT64_C(0x0101010101010101);

[[noreturn, gnu::format(printf, 1, 2)]] inline void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("cuda stand-in: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

} // namespace stand_in
