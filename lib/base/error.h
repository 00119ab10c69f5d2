/*
 * Library code neither prints nor exits. A function that fails records why and returns false or
 * NULL; its callers may put the place in front, and the tool prints the result.
 */
#ifndef ADIT_BASE_ERROR_H
#define ADIT_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* The values are the tools' exit statuses. */
enum blame { BLAME_DATA = 1, BLAME_USAGE = 2 };

struct error {
    enum blame blame;
    char message[1024];
};

/* The calling thread's latest failure. */
struct error *error_latest(void);

void error_set(enum blame blame, const char *format, ...) PRINTF_LIKE(2, 3);
void error_set_errno(const char *format, ...) PRINTF_LIKE(1, 2);
void error_prefix(const char *format, ...) PRINTF_LIKE(1, 2);

/* All are false, for `return fail(...)`. fail_at puts "PLACE: " before the latest message. */
#define fail(...) (error_set(BLAME_DATA, __VA_ARGS__), false)
#define fail_usage(...) (error_set(BLAME_USAGE, __VA_ARGS__), false)
#define fail_errno(...) (error_set_errno(__VA_ARGS__), false)
#define fail_at(...) (error_prefix(__VA_ARGS__), false)

enum urgency { URGENCY_WARNING, URGENCY_DETAIL, URGENCY_PROGRESS };

/* Passes on something that the user should know and that stops nothing. */
void notify(enum urgency urgency, const char *format, ...) PRINTF_LIKE(2, 3);
#define warn(...) notify(URGENCY_WARNING, __VA_ARGS__)
#define detail(...) notify(URGENCY_DETAIL, __VA_ARGS__)
#define progress(...) notify(URGENCY_PROGRESS, __VA_ARGS__)

/* Drops this thread's warnings, or lets them through again. For input that is read anew. */
void warnings_hush(bool hush);

/* Gives up with the latest failure. Only for exhausted memory, which no caller could mend. */
__attribute__((noreturn)) void error_fatal(void);

/* Without handlers, notices are dropped and a fatal error aborts. */
void error_set_handlers(void (*on_notice)(enum urgency, const char *), void (*on_fatal)(void));

/* The plural ending for a count in a message. */
#define PLURAL(count) ((count) == 1 ? "" : "s")

#endif
