/* A unit test is a program that stops at its first false check. */
#ifndef ADIT_TESTS_CHECK_H
#define ADIT_TESTS_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include "lib/base/error.h"

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: %s is false (latest error: %s)\n", __FILE__, __LINE__, \
                            #condition, error_latest()->message),                                  \
                    exit(EXIT_FAILURE)))

#endif
