/* C4.5's STEM.names: the classes, and then an entry `NAME: TYPE` for each attribute. */
#ifndef ADIT_READ_C45_NAMES_H
#define ADIT_READ_C45_NAMES_H

#include "formats/record/schema.h"

/* Fills an empty schema with the columns that c45_text_open describes. */
bool c45_names_read(const char *path, struct schema *schema);

/* The STEM.names beside STEM.data or STEM.test, packed or not, to be freed; or NULL. */
char *c45_names_beside(const char *data);

#endif
