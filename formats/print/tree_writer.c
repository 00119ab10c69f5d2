/* A tree can be drawn only when all of it is known, so its records are held until the end. */
#include "formats/print/print.h"
#include "formats/print/tree_page.h"
#include "formats/record/flow.h"

struct tree_writer {
    struct writer base;
    const struct head *head;
    struct print_options options;
    size_t most;
    struct writer *fallback;
    struct table *nodes;
};

static bool flush(struct tree_page *page)
{
    bool ok = sink_write(&page->sink, &page->out);

    page->out.count = 0;
    return ok;
}

bool tree_page_end_line(struct tree_page *page)
{
    bytes_put_char(&page->out, '\n');
    return ++page->lines < page->most && (page->out.count < MIB || flush(page));
}

static bool put_tree(const struct tree_writer *writer, struct tree_page *page)
{
    if (writer->options.format == PRINT_DOT)
        return tree_put_dot(page);
    if (writer->options.format == PRINT_RULES)
        return tree_put_rules(page);
    if (!writer->options.no_header)
        tree_put_heading(page, writer->head);
    if (tree_put_text(page))
        return true;

    size_t left = page->tree->nodes.count - 1 - page->lines;
    if (page->lines == page->most && left)
        bytes_printf(&page->out, "... and %zu more line%s; pipe to adit-print -f text for all\n",
                     left, PLURAL(left));
    return page->lines == page->most;
}

static bool admit(struct writer *base, struct piece *piece)
{
    batch_copy(&((struct tree_writer *)base)->nodes->records, &piece->batch, 0, piece->batch.count);
    return true;
}

static bool finish(struct writer *base, const struct tail *tail)
{
    struct tree_writer *writer = (struct tree_writer *)base;
    struct tree tree;
    struct tree_page page = {.tree = &tree, .sink = base->sink, .most = writer->most};

    if (!tree_load(&tree, writer->head, &writer->nodes->records))
        return writer->fallback && flow_copy_table(writer->nodes, writer->fallback) &&
               writer_finish(writer->fallback, tail);
    bool ok = put_tree(writer, &page) && flush(&page);
    array_free(&page.out);
    tree_free(&tree);
    return ok;
}

static void close_writer(struct writer *base)
{
    writer_close(((struct tree_writer *)base)->fallback);
    table_release(((struct tree_writer *)base)->nodes);
}

struct writer *tree_writer_open(struct sink sink, const struct head *head,
                                struct print_options options, size_t most, struct writer *fallback)
{
    if (!tree_check_head(head))
        return NULL;
    struct tree_writer *writer = memory_zeroed(1, sizeof *writer);

    *writer = (struct tree_writer){
        .base = {.sink = sink, .admit = admit, .finish = finish, .close = close_writer},
        .head = head,
        .options = options,
        .most = most,
        .fallback = fallback,
        .nodes = table_create("nodes"),
    };
    schema_share_all(&writer->nodes->schema, &head->schema);
    batch_reset(&writer->nodes->records, &head->schema);
    writer_begin(&writer->base, &head->schema);
    return &writer->base;
}
