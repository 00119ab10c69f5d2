/* The record stream, as adit(5) specifies it. */
#ifndef ADIT_STREAM_STREAM_H
#define ADIT_STREAM_STREAM_H

#include "formats/record/reader.h"
#include "formats/record/writer.h"
#include "formats/source/source.h"

/* Whether a newly opened source starts like a stream. */
bool stream_recognise(const struct source *source);

/*
 * Reads these files as one stream. It takes over `first`, which is paths[0] opened. A table that
 * equals a `known` one is shared, and not held twice. That may be NULL, and must outlive the
 * reading.
 */
struct reader *stream_reader_open(struct source *first, char *const *paths, size_t count,
                                  const table_array *known);

/* Writes the head and its tables at once. `head` must outlive the writer. */
struct writer *stream_writer_open(struct sink sink, const struct head *head);

/* The same without compression, for the pipe between a tool and a converter. */
struct writer *stream_writer_open_plain(struct sink sink, const struct head *head);

#endif
