/* Reads the cells of one column as text, whatever their type, and numbers the distinct ones. */
#ifndef ADIT_ITEMIZE_CODER_H
#define ADIT_ITEMIZE_CODER_H

#include "formats/record/selector.h"
#include "lib/base/codebook.h"

#define NO_CODE UINT32_MAX

struct coder {
    struct selector selector;
    struct codebook *codebook; /* several coders may share one */
    struct text text;          /* the cell, without outer blanks; empty if it is missing */

    size_t value;         /* the cell's own code, if it is nominal */
    index_array by_value; /* code + 1 */
    byte_array digits;
};

/* Fails if the column holds sets or vectors. */
bool coder_init(struct coder *coder, const struct schema *schema, struct selector selector,
                struct codebook *codebook);

/* The same for a column as users name it. */
bool coder_find(struct coder *coder, const struct schema *schema, const char *name,
                struct codebook *codebook);

/* Moves to a cell, and says whether it holds anything. */
bool coder_read(struct coder *coder, const struct batch *batch, size_t row);

/* The code of that cell, which joins the codebook if it is new. */
uint32_t coder_code(struct coder *coder);
void coder_free(struct coder *coder);

#endif
