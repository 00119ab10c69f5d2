/* Text that is laid out only once all of the records are read: a model, or a terminal's view. */
#ifndef ADIT_WRITE_BUFFERED_H
#define ADIT_WRITE_BUFFERED_H

#include "formats/write/printer.h"

enum { VIEW_RECORDS = 20 };

struct text_page {
    const struct head *head;
    const struct tail *tail;
    const struct batch *records; /* those that were held, with their sets expanded */
    size_t total;                /* of records, held or not */
    struct print_options options;
    size_t most_lines;
    byte_array out;

    /* For text_page_end_line. */
    struct sink sink;
    size_t lines;
    bool write_failed;
};

struct page_style {
    /* Appends to `out`. If the records do not suit it, it appends nothing and fails. */
    bool (*put)(struct text_page *page);
    size_t most_records; /* to hold */
    size_t most_lines;
};

/* Records that do not suit the style go to `fallback`, which it takes over. That may be NULL. */
struct writer *buffered_writer_open(struct sink sink, const struct head *head,
                                    struct print_options options, struct page_style style,
                                    struct writer *fallback);

/* For long texts, which it writes as they grow. False when no more lines are wanted. */
bool text_page_end_line(struct text_page *page);

/* At most VIEW_RECORDS records, aligned and cut to fit the terminal, and then the footer. */
bool view_put_table(struct text_page *page);

/* Says how much a view leaves out. */
void view_put_footer(struct text_page *page, size_t more_columns);

#endif
