/* Where records come from. Each input format embeds a reader as its first member. */
#ifndef ADIT_RECORD_READER_H
#define ADIT_RECORD_READER_H

#include "formats/record/head.h"

/* A batch on its way in. Fetching is serial, so a format may leave the decoding for any thread. */
struct pending_batch {
    struct batch batch;
    byte_array encoded; /* the batch, if it is yet to be decoded */
    const char *file;
    size_t position; /* how many records came before */
    bool filtered;   /* by the format itself, as it decoded */
};

/* Drops records from a batch, on any thread. `position` records came before it. */
struct reader_filter {
    bool (*run)(void *context, struct batch *batch, size_t position);
    void *context;
    byte_array tested; /* flags of the columns that it reads; those past the end have none */
};

struct basket_buffer;

struct reader {
    struct head head;
    struct tail tail;        /* complete once `done` */
    size_t records;          /* fetched so far */
    string_array file_names; /* that it made for itself, such as book.xlsx[May] */
    bool done; /* all of the input was read and verified; the last fetch gave nothing */
    bool wide; /* its format says that each record is one case, and no line of a long table */
    struct pending_batch *peeked; /* for the next fetch to give */
    byte_array used;              /* see reader_use_column */
    struct reader_filter filter;  /* if a tool gives one, reader_decode applies it */

    /*
     * Adds to the empty batch, or fills `encoded`; either way it adds to `records`.
     * Or sets `done`.
     */
    bool (*fetch)(struct reader *reader, struct pending_batch *pending);
    bool (*decode)(const struct reader *reader, struct pending_batch *pending);
    void (*close)(struct reader *reader);

    /*
     * Only if the records are sparse rows, and in place of fetching: reads them all as baskets, in
     * time that follows their items. `name`, which may be NULL, names them; `ignored` give no
     * items.
     */
    bool (*read_baskets)(struct reader *reader, const char *name, const string_array *ignored,
                         struct basket_buffer *buffer);
};

/* Only a stream has been through a tool. */
static inline bool reader_is_stream(const struct reader *reader)
{
    return reader->head.provenance.count;
}

/*
 * Before the first fetch, a tool may name each column whose values it needs. Once it has named one,
 * a format may spare itself the others, and give them as missing.
 */
void reader_use_column(struct reader *reader, size_t column);

static inline bool reader_uses_column(const struct reader *reader, size_t column)
{
    return !reader->used.count || reader->used.at[column];
}

/* Names a column that the filter reads. A format may decode the rest for the kept records alone. */
void reader_test_column(struct reader *reader, size_t column);

static inline bool reader_tests_column(const struct reader *reader, size_t column)
{
    return column < reader->filter.tested.count && reader->filter.tested.at[column];
}

bool reader_fetch(struct reader *reader, struct pending_batch *pending);
bool reader_decode(const struct reader *reader, struct pending_batch *pending);

/* The first batch, decoded, which the first fetch still gives; or NULL. */
const struct batch *reader_peek(struct reader *reader);

/* For a fetch whose records `decode` makes from their position alone. None ends the input. */
void reader_promise(struct reader *reader, struct pending_batch *pending, size_t count);
size_t pending_batch_promised(const struct pending_batch *pending);

/* Frees the reader, which may be NULL. */
void reader_close(struct reader *reader);
void pending_batch_free(struct pending_batch *pending);

/* The side table of that name, once the reader is done. Segments' own ones are joined. */
struct table *reader_find_table(const struct reader *reader, const char *name);

/*
 * For a table of the reader's records: origins that restart in joined streams are
 * made to run on.
 */
void reader_number_table(const struct reader *reader, struct table *table);

/* Reads out a table. */
struct reader *reader_of_table(struct table *table);

/* The same, with their head and tail. It takes over the table and the head. */
struct reader *reader_of_result(struct table *table, struct head *head, const struct tail *tail);

#endif
