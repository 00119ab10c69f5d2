/* Picks a tree's form, and writes its lines. */
#include "formats/write/buffered.h"
#include "lib/kinds/tree/text.h"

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

static bool put_tree(const struct model_buffer *writer, struct tree_page *page)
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

static bool finish(struct writer *base, const struct tail *tail)
{
    struct model_buffer *writer = (struct model_buffer *)base;
    struct tree tree;
    struct tree_page page = {.tree = &tree, .sink = base->sink, .most = writer->most};

    if (!tree_load(&tree, writer->head, &writer->held->records))
        return model_buffer_fall_back(writer, tail);
    bool ok = put_tree(writer, &page) && flush(&page);
    array_free(&page.out);
    tree_free(&tree);
    return ok;
}

struct writer *tree_writer_open(struct sink sink, const struct head *head,
                                struct print_options options, size_t most, struct writer *fallback)
{
    if (!tree_check_head(head))
        return NULL;
    return model_buffer_open((struct model_buffer){.base = {.sink = sink, .finish = finish},
                                                   .head = head,
                                                   .options = options,
                                                   .most = most,
                                                   .fallback = fallback});
}
