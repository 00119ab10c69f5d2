/* The records of the kind "baskets", whoever makes them. */
#ifndef ADIT_RECORD_BASKETS_H
#define ADIT_RECORD_BASKETS_H

#include "formats/record/reader.h"
#include "lib/base/codebook.h"

enum { BASKET_NAME, BASKET_ITEMS };

/* The table "items", sorted: numbers by value, then text. `places` gets each code's index in it. */
struct table *items_create(const struct dictionary *labels, index_array *places);

/* Ends a set of the indices added since the last one, which may repeat and be in any order. */
void items_end_set(struct column *items);

/* Adds a name for a basket that has only a number. */
void names_add_number(struct column *names, size_t number);

/* How a cell of a one-hot table reads: 0 and 1, true and false, or t and f, in any case. */
enum flag { FLAG_FALSE, FLAG_TRUE, FLAG_NEITHER };
enum flag flag_parse(struct text text);
bool values_are_flags(const struct dictionary *values);

/* A reader that can make any of its baskets at any time, and so makes them on all threads. */
struct basket_maker {
    struct reader base;
    size_t count;

    /* About how many items a basket has. */
    size_t (*size)(const struct basket_maker *maker, size_t basket);

    /* Adds these baskets to both columns. */
    void (*make)(const struct basket_maker *maker, size_t first, size_t end, struct column *names,
                 struct column *items);
};

/* Fills in `base`, but for its `close`. It takes over `items`, and `from` may be NULL. */
void basket_maker_init(struct basket_maker *maker, const struct head *from, struct table *items);

/* Baskets held in memory, because their items cannot be numbered until all are known. */
struct basket_buffer {
    struct codebook labels;
    struct column names;
    struct column items; /* codes of `labels`, which may repeat and be in any order */
    byte_array label;
};

void basket_buffer_init(struct basket_buffer *buffer);

/* The code of the item NAME=VALUE. */
uint32_t basket_buffer_code_value(struct basket_buffer *buffer, const char *name,
                                  struct text value);

static inline void basket_buffer_add_item(struct basket_buffer *buffer, uint32_t code)
{
    array_push(&buffer->items.indices, code);
}

/* Ends a basket of the items added since the last one. Its name is added apart. */
void basket_buffer_end_basket(struct basket_buffer *buffer);

/* Reads out the baskets, and takes over the buffer. `from` may be NULL. */
struct reader *reader_of_basket_buffer(struct basket_buffer *buffer, const struct head *from);
void basket_buffer_free(struct basket_buffer *buffer);

#endif
