/*
 * Growable arrays of any type. A zeroed one is empty. The macros take a pointer to the array and
 * may evaluate their arguments more than once.
 */
#ifndef ADIT_BASE_ARRAY_H
#define ADIT_BASE_ARRAY_H

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include "lib/base/error.h"
#include "lib/base/memory.h"

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be parenthesised
#define ARRAY(type)      \
    struct {             \
        type *at;        \
        size_t count;    \
        size_t capacity; \
    }
// NOLINTEND(bugprone-macro-parentheses)

typedef ARRAY(char) byte_array;
typedef ARRAY(uint32_t) index_array;
typedef ARRAY(int64_t) integer_array;
typedef ARRAY(uint64_t) word_array;
typedef ARRAY(double) real_array;
typedef ARRAY(size_t) size_array;
typedef ARRAY(char *) string_array;

void *array_grow(void *at, size_t *capacity, size_t needed, size_t size) NEVER_NULL;

void *array_zero_fill(void *at, size_t *count, size_t *capacity, size_t total,
                      size_t size) NEVER_NULL;

/* Makes room for `more` elements and gives the address of the first, without counting them. */
#define array_reserve(a, more)                                                                 \
    (((a)->at && (a)->capacity - (a)->count > (more)                                           \
          ? (a)->at                                                                            \
          : ((a)->at =                                                                         \
                 array_grow((a)->at, &(a)->capacity, (a)->count + (more), sizeof *(a)->at))) + \
     (a)->count)

/* Adds `more` uninitialised elements and gives the address of the first. */
#define array_extend(a, more)              \
    __extension__({                        \
        size_t extension = (more);         \
        (void)array_reserve(a, extension); \
        (a)->count += extension;           \
        (a)->at + (a)->count - extension;  \
    })

/* Sets the number of elements, leaving their values unspecified, and gives the first. */
#define array_resize(a, total)    \
    __extension__({               \
        size_t resized = (total); \
        (a)->count = 0;           \
        array_extend(a, resized); \
    })

#define array_push(a, ...)                           \
    do {                                             \
        __typeof__(*(a)->at) pushed = (__VA_ARGS__); \
        *array_reserve(a, 1) = pushed;               \
        (a)->count++;                                \
    } while (0)

#define array_append(a, items, more) \
    ((more) > 0 ? (void)memcpy(array_extend(a, more), (items), (more) * sizeof *(a)->at) : (void)0)

/* Adds zeroed elements until there are `total`. */
#define array_pad(a, total)                                                                \
    ((a)->at && (a)->count >= (total)                                                      \
         ? (void)0                                                                         \
         : (void)((a)->at = array_zero_fill((a)->at, &(a)->count, &(a)->capacity, (total), \
                                            sizeof *(a)->at)))

#define array_free(a) (free((a)->at), (a)->at = NULL, (void)((a)->count = (a)->capacity = 0))

#define SWAP(type, a, b)    \
    do {                    \
        type swapped = (a); \
        (a) = (b);          \
        (b) = swapped;      \
    } while (0)

static inline void bytes_put(byte_array *bytes, const void *data, size_t length)
{
    array_append(bytes, data, length);
}

static inline void bytes_put_char(byte_array *bytes, char c)
{
    array_push(bytes, c);
}

static inline void bytes_put_string(byte_array *bytes, const char *string)
{
    bytes_put(bytes, string, strlen(string));
}

/* Leaves a NUL after the last byte, uncounted. */
void bytes_printf(byte_array *bytes, const char *format, ...) PRINTF_LIKE(2, 3);
void bytes_vprintf(byte_array *bytes, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Frees the strings too. */
void strings_free(string_array *strings);

#endif
