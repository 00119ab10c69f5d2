#include "formats/write/buffered.h"

#include "formats/record/flow.h"

struct buffered_writer {
    struct writer base;
    const struct head *head;
    struct print_options options;
    struct page_style style;
    struct writer *fallback;
    struct table *held;
};

static bool flush(struct text_page *page)
{
    page->write_failed = page->write_failed || !sink_write(&page->sink, &page->out);
    page->out.count = 0;
    return !page->write_failed;
}

bool text_page_end_line(struct text_page *page)
{
    bytes_put_char(&page->out, '\n');
    return ++page->lines < page->most_lines && (page->out.count < MIB || flush(page));
}

static bool admit(struct writer *base, struct piece *piece)
{
    struct buffered_writer *writer = (struct buffered_writer *)base;
    struct batch *held = &writer->held->records;

    batch_copy(held, &piece->batch, 0,
               MIN(piece->batch.count, writer->style.most_records - held->count));
    return true;
}

static bool finish(struct writer *base, const struct tail *tail)
{
    struct buffered_writer *writer = (struct buffered_writer *)base;
    struct text_page page = {.head = writer->head,
                             .tail = tail,
                             .records = &writer->held->records,
                             .total = base->records,
                             .options = writer->options,
                             .most_lines = writer->style.most_lines,
                             .sink = base->sink};

    if (!batch_expand(&writer->held->records))
        return false;
    if (!writer->style.put(&page))
        return writer->fallback && flow_copy_table(writer->held, writer->fallback) &&
               writer_finish(writer->fallback, tail);
    bool ok = flush(&page);
    array_free(&page.out);
    return ok;
}

static void close_writer(struct writer *base)
{
    writer_close(((struct buffered_writer *)base)->fallback);
    table_release(((struct buffered_writer *)base)->held);
}

struct writer *buffered_writer_open(struct sink sink, const struct head *head,
                                    struct print_options options, struct page_style style,
                                    struct writer *fallback)
{
    struct buffered_writer *writer = memory_zeroed(1, sizeof *writer);

    *writer = (struct buffered_writer){
        .base = {.sink = sink, .admit = admit, .finish = finish, .close = close_writer},
        .head = head,
        .options = options,
        .style = style,
        .fallback = fallback,
        .held = table_create("held")};
    schema_share_all(&writer->held->schema, &head->schema);
    batch_reset(&writer->held->records, &head->schema);
    writer_begin(&writer->base, &head->schema);
    return &writer->base;
}
