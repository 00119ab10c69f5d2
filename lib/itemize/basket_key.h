/* Tells the baskets of a long table apart, by one column or several. */
#ifndef ADIT_ITEMIZE_BASKET_KEY_H
#define ADIT_ITEMIZE_BASKET_KEY_H

#include "lib/itemize/coder.h"

/* What becomes of a line that does not name its basket. */
enum unnamed { UNNAMED_AUTO, UNNAMED_ABOVE, UNNAMED_SKIP };

struct key_column {
    struct coder coder;
    struct codebook values;
    uint32_t code; /* of the latest cell that was filled, or NO_CODE */
};

struct basket_key {
    struct key_column *columns;
    size_t count;
    enum unnamed unnamed;
    struct dictionary combined; /* the columns' codes for each basket, if there are several */
    index_array codes;
    bool named_twice;  /* some basket was, in full */
    bool looked_above; /* for the basket of some line */
};

/* Free it in any case. */
bool basket_key_init(struct basket_key *key, const struct schema *schema, const string_array *names,
                     enum unnamed unnamed);

/* The basket of the next line, or NO_CODE. They are numbered in order of appearance. */
uint32_t basket_key_read(struct basket_key *key, const struct batch *batch, size_t row);

/* Lines were given to the basket above them, and then a basket turned out to be named twice. */
static inline bool basket_key_is_unclear(const struct basket_key *key)
{
    return key->unnamed == UNNAMED_AUTO && key->looked_above && key->named_twice;
}

size_t basket_key_count(const struct basket_key *key);

/* Adds the basket's values, with blanks between them. */
void basket_key_add_name(const struct basket_key *key, size_t basket, struct column *names);
void basket_key_free(struct basket_key *key);

#endif
