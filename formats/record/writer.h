/*
 * Where records go. Each output format embeds a writer as its first member. Batches of any size
 * are regrouped into pieces of about BATCH_WEIGHT, or of a few very wide records, by their content
 * alone.
 */
#ifndef ADIT_RECORD_WRITER_H
#define ADIT_RECORD_WRITER_H

#include "formats/record/head.h"
#include "lib/base/file.h"

struct sink {
    int descriptor;
    const char *name;
};

struct piece {
    struct batch batch;
    size_t position; /* how many records came before */
    uint64_t stamp;  /* the format's own */
    byte_array bytes;
};

/* The pieces that one batch completed. */
struct piece_list {
    ARRAY(struct piece) pieces; /* those past `count` are spare */
    size_t count;
};

struct writer {
    struct sink sink;
    struct spool *held; /* if there is one, the pieces go there instead, for `finish` to write */
    const struct schema *schema;
    struct batch pending;
    size_t records; /* in pieces so far */

    /* Any of these may be NULL. `admit` sees the pieces in order; `render` runs on any thread.
     * Both may add to the piece's bytes. */
    bool (*admit)(struct writer *writer, struct piece *piece);
    bool (*render)(const struct writer *writer, struct piece *piece);
    bool (*finish)(struct writer *writer, const struct tail *tail);
    void (*close)(struct writer *writer);
};

bool sink_write(const struct sink *sink, const byte_array *bytes);

/* Starts on records of `schema`, which must outlive the writer. None may be pending. */
void writer_begin(struct writer *writer, const struct schema *schema);

/* A batch's three steps: the first and last in order, the second anywhere. It is used up. */
bool writer_admit(struct writer *writer, struct batch *batch, struct piece_list *completed);
bool writer_render(const struct writer *writer, struct piece_list *completed);
bool writer_emit(const struct writer *writer, const struct piece_list *completed);

/* Writes the records that are pending. */
bool writer_flush(struct writer *writer);

/* Ends the output as a whole one: call it only when all of the input is verified. */
bool writer_finish(struct writer *writer, const struct tail *tail);

/* Frees the writer, which may be NULL. */
void writer_close(struct writer *writer);
void piece_list_free(struct piece_list *completed);

#endif
