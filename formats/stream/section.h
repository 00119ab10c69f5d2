/* The records of a segment or of a table. Their nominal codes are mapped onto the fields' own. */
#ifndef ADIT_STREAM_SECTION_H
#define ADIT_STREAM_SECTION_H

#include "formats/record/batch.h"

/* A zeroed section has ended. */
struct section {
    const struct schema *schema;
    index_array *codes; /* for each column; NULL if none is nominal */
    size_t width;
};

/* Ends the one before. */
void section_begin(struct section *section, const struct schema *schema);
void section_end(struct section *section);

/* Takes the payload of a DICT chunk, and adds its new values to the field. */
bool section_declare(struct section *section, const byte_array *payload);

/* Appends the records of a ROWS chunk to the batch. */
bool section_decode(const struct section *section, const byte_array *payload, struct batch *batch);

#endif
