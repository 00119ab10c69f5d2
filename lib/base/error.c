#include "lib/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local struct error latest;
static _Thread_local bool suppressed;
static void (*notice_handler)(enum notice_level, const char *);
static void (*fatal_handler)(void);

struct error *error_latest(void)
{
    return &latest;
}

/* The arguments and `cause` may point into the latest message. */
static void compose(const char *cause, const char *format, va_list arguments)
{
    char message[sizeof latest.message];
    size_t length = (size_t)vsnprintf(message, sizeof message, format, arguments);

    if (cause && length < sizeof message)
        snprintf(message + length, sizeof message - length, ": %s", cause);
    memcpy(latest.message, message, sizeof message);
}

void error_set(enum error_kind kind, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    latest.kind = kind;
    compose(NULL, format, arguments);
    va_end(arguments);
}

void error_set_errno(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    latest.kind = ERROR_DATA;
    compose(strerror(errno), format, arguments);
    va_end(arguments);
}

void error_prefix(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    compose(latest.message, format, arguments);
    va_end(arguments);
}

void notify(enum notice_level level, const char *format, ...)
{
    char message[sizeof latest.message];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (notice_handler && !(suppressed && level == NOTICE_WARNING))
        notice_handler(level, message);
}

void warnings_suppress(bool suppress)
{
    suppressed = suppress;
}

void error_fatal(void)
{
    if (fatal_handler)
        fatal_handler();
    abort();
}

void error_set_handlers(void (*on_notice)(enum notice_level, const char *), void (*on_fatal)(void))
{
    notice_handler = on_notice;
    fatal_handler = on_fatal;
}
