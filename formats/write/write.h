/* Records as text. */
#ifndef ADIT_WRITE_WRITE_H
#define ADIT_WRITE_WRITE_H

#include "formats/record/writer.h"

enum print_format {
    PRINT_TSV,
    PRINT_CSV,
    PRINT_JSONL,
    PRINT_TEXT,
    PRINT_GMT,
    PRINT_GMSR,
    PRINT_CLUTO,
    PRINT_DOT,
    PRINT_RULES
};

/* Follows the enum, and ends in NULL. */
extern const char *const print_format_names[];

struct print_options {
    enum print_format format;
    bool by_index; /* members as numbers, not labels */
    bool no_header;
    bool terminal; /* control characters must be made visible */
};

/* In all of these, `head` must outlive the writer. */
struct writer *print_writer_open(struct sink sink, const struct head *head,
                                 struct print_options options);

/* What print_writer_open gives for PRINT_CLUTO. */
struct writer *cluto_writer_open(struct sink sink, const struct head *head, bool no_header);

/*
 * A tree as PRINT_DOT, PRINT_RULES, or at most `most` lines of PRINT_TEXT. Records that are no
 * whole tree go to `fallback`, which it takes over, or are an error if that is NULL.
 */
struct writer *tree_writer_open(struct sink sink, const struct head *head,
                                struct print_options options, size_t most, struct writer *fallback);

/* A regression's equation, with at most `most` terms. The fallback is as for a tree. */
struct writer *formula_writer_open(struct sink sink, const struct head *head,
                                   struct print_options options, size_t most,
                                   struct writer *fallback);

/* For a terminal that is `width` wide: the first records, aligned and cut to fit. */
struct writer *view_writer_open(struct sink sink, const struct head *head, size_t width);

#endif
