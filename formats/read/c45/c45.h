/*
 * C4.5's own files: STEM.names declares the classes and the attributes of
 * STEM.data and STEM.test.
 */
#ifndef ADIT_READ_C45_C45_H
#define ADIT_READ_C45_C45_H

#include "formats/record/reader.h"

/*
 * Gives a table with a float or nominal column for each attribute, and last the nominal class.
 * Nominals have all of their declared values, in order. Ignored attributes are annotations.
 */
struct reader *c45_text_open(const char *names, const char *data);

/* The same, for several files as one table. New cases may have any text, and may lack a class. */
struct reader *c45_text_open_all(const char *names, char *const *paths, size_t count,
                                 bool new_cases);

#endif
