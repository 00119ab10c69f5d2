/*
 * Library code neither prints nor exits. A function that fails records why and returns false or
 * NULL; its callers may put the place in front, and the tool prints the result.
 */
#ifndef ADIT_BASE_ERROR_H
#define ADIT_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* The values are the tools' exit statuses. */
enum error_kind { ERROR_DATA = 1, ERROR_USAGE = 2 };

struct error {
    enum error_kind kind;
    char message[1024];
};

/* The calling thread's latest failure. */
struct error *error_latest(void);

void error_set(enum error_kind kind, const char *format, ...) PRINTF_LIKE(2, 3);
void error_set_errno(const char *format, ...) PRINTF_LIKE(1, 2);
void error_prefix(const char *format, ...) PRINTF_LIKE(1, 2);

/* All are false, for `return fail(...)`. fail_at puts "PLACE: " before the latest message. */
#define fail(...) (error_set(ERROR_DATA, __VA_ARGS__), false)
#define fail_usage(...) (error_set(ERROR_USAGE, __VA_ARGS__), false)
#define fail_errno(...) (error_set_errno(__VA_ARGS__), false)
#define fail_at(...) (error_prefix(__VA_ARGS__), false)

enum notice_level { NOTICE_WARNING, NOTICE_NOTE, NOTICE_DETAIL, NOTICE_PROGRESS };

/* Passes on something that the user should know and that stops nothing. */
void notify(enum notice_level level, const char *format, ...) PRINTF_LIKE(2, 3);
#define warn(...) notify(NOTICE_WARNING, __VA_ARGS__)
#define note(...) notify(NOTICE_NOTE, __VA_ARGS__)
#define detail(...) notify(NOTICE_DETAIL, __VA_ARGS__)
#define progress(...) notify(NOTICE_PROGRESS, __VA_ARGS__)

/* Drops this thread's warnings, or lets them through again. For input that is read anew. */
void warnings_suppress(bool suppress);

/* Gives up with the latest failure. Only for exhausted memory, which no caller could mend. */
__attribute__((noreturn)) void error_fatal(void);

/* Without handlers, notices are dropped and a fatal error aborts. */
void error_set_handlers(void (*on_notice)(enum notice_level, const char *), void (*on_fatal)(void));

/* The plural ending for a count in a message. */
#define PLURAL(count) ((count) == 1 ? "" : "s")

#endif
