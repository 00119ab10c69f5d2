/* Runs of whole lines of a basket file, cut from it in order, for any thread to parse. */
#ifndef ADIT_READ_DELIMITED_BASKET_BLOCK_H
#define ADIT_READ_DELIMITED_BASKET_BLOCK_H

#include "formats/read/delimited/basket_layout.h"
#include "formats/read/delimited/basket_spmf.h"
#include "formats/read/delimited/row_block.h"
#include "formats/record/baskets.h"

/* How one file's lines are read. */
struct basket_file {
    const struct input *input;
    struct basket_layout layout;
    struct spmf_names *spmf; /* or NULL. Parsing adds to them, and must then go in order */
    size_t earlier_lines;    /* of the files before it */
};

/* Scans to the next row that is a basket, or to the end. */
bool basket_file_next(const struct basket_file *file, struct scanner *scanner);

/* A zeroed one is empty. It is used for one run of lines after another. */
struct basket_block {
    byte_array text;
    struct reread file; /* only its path and its dialect */
    size_t lines;       /* that came before the text */
    struct column names;
    struct column items;     /* small numbers as they are, and above those the codes of `words` */
    struct dictionary words; /* of this run and of some earlier ones */
    index_array codes;       /* for each of those: its code in the buffer + 1, or 0 */
    byte_array unescaped;

    /* Words that wait to be looked up together, and their places in `items`. */
    struct text waiting[MOST_PREFETCHED];
    size_t places[MOST_PREFETCHED];
    size_t waiting_count;
};

/* Takes the next lines from `from`. At the end of the file, the block gets no text. */
bool basket_block_cut(struct basket_block *block, const struct basket_file *file,
                      struct scanner *from);
bool basket_block_parse(struct basket_block *block, const struct basket_file *file);

/* Adds its baskets to the buffer, which must be the same each time. */
void basket_block_join(struct basket_block *block, struct basket_buffer *buffer);
void basket_block_free(struct basket_block *block);

#endif
