#include "lib/base/array.h"

#include <stdarg.h>
#include <stdio.h>

void *array_grow(void *at, size_t *capacity, size_t needed, size_t size)
{
    *capacity = MAX(needed + 1, *capacity * 2);
    return memory_resize(at, *capacity, size);
}

void *array_zero_fill(void *at, size_t *count, size_t *capacity, size_t total, size_t size)
{
    if (total >= *capacity)
        at = array_grow(at, capacity, total, size);
    memset((char *)at + *count * size, 0, (total - *count) * size);
    *count = total;
    return at;
}

void bytes_printf(byte_array *bytes, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    va_start(arguments, format);
    vsnprintf(array_reserve(bytes, length + 1), length + 1, format, arguments);
    va_end(arguments);
    bytes->count += length;
}

void strings_free(string_array *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        free(strings->at[i]);
    array_free(strings);
}
