/* All that a tool says on standard error, and its ways of giving up. */
#ifndef ADIT_CLI_REPORT_H
#define ADIT_CLI_REPORT_H

#include "lib/base/error.h"

enum verbosity { VERBOSITY_QUIET, VERBOSITY_NORMAL, VERBOSITY_VERBOSE };

/* From now on the library's notices and fatal errors come here. */
void report_start(const char *tool, enum verbosity verbosity);

/* Erases the progress line, for good. */
void report_end_progress(void);

/* Prints the latest error and exits with its status. */
__attribute__((noreturn)) void die(void);

/* For the result of a library call, a bool or a pointer. */
#define check(result) ((result) ? (void)0 : die())

#define die_usage(...) (error_set(ERROR_USAGE, __VA_ARGS__), die())

#endif
