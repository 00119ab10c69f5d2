#include "lib/base/array.h"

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

void bytes_vprintf(byte_array *bytes, const char *format, va_list arguments)
{
    va_list again;

    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    vsnprintf(array_reserve(bytes, length + 1), length + 1, format, again);
    va_end(again);
    bytes->count += length;
}

void bytes_printf(byte_array *bytes, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    bytes_vprintf(bytes, format, arguments);
    va_end(arguments);
}

void strings_free(string_array *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        free(strings->at[i]);
    array_free(strings);
}
