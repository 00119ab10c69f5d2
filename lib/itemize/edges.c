/* An edge list over baskets, each of which is the node of its name. */
#include "formats/infer/heading_words.h"
#include "formats/read/delimited/basket_detect.h"
#include "formats/read/delimited/table_bounds.h"
#include "lib/itemize/itemize.h"
#include "lib/itemize/pairs.h"

struct edge_list {
    struct pair_file file;
    struct codebook nodes;
    size_t known; /* the first nodes, which have baskets */
    pair_array edges;
    bool touches_known;
    size_t incomplete;
    bool past_first;
    char *header[2];
};

/* In a Matrix Market file, the line under the comments gives only sizes. */
static bool find_edges(struct table_bounds *bounds, struct scanner *scanner)
{
    bool sizes = text_starts_with(source_window(scanner->source), "%%MatrixMarket");

    bounds->comment = '%';
    for (;;) {
        if (!source_peek(scanner->source, 1))
            return fail_at("%s", scanner->file);
        struct text rest = source_window(scanner->source);
        if (!rest.length || !strchr("%\r\n", *rest.at))
            return (!sizes || scanner_next_line(scanner)) && table_bounds_detect(bounds, scanner);
        if (!scanner_next_line(scanner))
            return false;
    }
}

static const struct input_format edges_format = {
    .title = "a list of edges", .level = LEVEL_CELLS, .open = table_open, .find_table = find_edges};

/* The traits of a name, as bits. */
enum { HAS_DIGITS = 1, HAS_OTHERS = 2, LIKE_HEADING = 4 };

static unsigned traits_of(struct text name)
{
    unsigned traits = 0;

    for (size_t i = 0; i < name.length; i++)
        traits |= is_digit(name.at[i]) ? HAS_DIGITS : HAS_OTHERS;
    return traits | (traits & HAS_OTHERS && sounds_like_heading(name) ? LIKE_HEADING : 0);
}

static bool is_node(const struct edge_list *list, struct text name)
{
    return dictionary_find(&list->nodes.texts, name) != DICTIONARY_ABSENT;
}

/* Being words is not enough, as nodes may be too: a header is unlike every node that is known. */
static bool is_header(const struct edge_list *list, struct text from, struct text to)
{
    unsigned both = traits_of(from) & traits_of(to);
    unsigned either = traits_of(from) | traits_of(to);
    unsigned every = ~0U;
    unsigned some = 0;

    if (is_node(list, from) || is_node(list, to))
        return false;
    for (size_t node = 0; node < list->known; node++) {
        unsigned traits = traits_of(dictionary_text(&list->nodes.texts, node));
        every &= traits;
        some |= traits;
    }
    return both & ~some & HAS_OTHERS || every & ~either & HAS_DIGITS ||
           either & ~some & LIKE_HEADING;
}

static void add_edge(struct edge_list *list, uint32_t from, uint32_t to)
{
    list->touches_known |= from < list->known || to < list->known;
    if (from != to)
        array_push(&list->edges, (struct pair){from, to});
}

static void add_line(struct edge_list *list, struct coder *from, struct coder *to)
{
    if (!list->past_first && is_header(list, from->text, to->text)) {
        list->header[0] = text_copy(from->text);
        list->header[1] = text_copy(to->text);
    } else {
        uint32_t start = coder_code(from);
        add_edge(list, start, coder_code(to));
    }
    list->past_first = true;
}

static bool gather_edges(void *context, struct batch *batch, size_t slot)
{
    struct edge_list *list = context;
    struct coder *from = &list->file.first;
    struct coder *to = &list->file.second;

    (void)slot;
    for (size_t row = 0; row < batch->count; row++) {
        if (!coder_read(from, batch, row) || !coder_read(to, batch, row))
            list->incomplete++;
        else if (!line_is_comment(from->text))
            add_line(list, from, to);
    }
    return true;
}

/* What seemed a header was an edge after all, if other edges have one of its ends. */
static void add_header_if_edge(struct edge_list *list)
{
    if (!list->header[0])
        return;
    struct text from = text_of(list->header[0]);
    struct text to = text_of(list->header[1]);
    if (is_node(list, from) || is_node(list, to)) {
        uint32_t start = codebook_add(&list->nodes, from);
        add_edge(list, start, codebook_add(&list->nodes, to));
    }
}

static bool add_known_nodes(struct edge_list *list, const struct column *names)
{
    for (; list->known < names->count; list->known++) {
        struct text name = column_text(names, list->known);
        if (codebook_add(&list->nodes, name) != list->known)
            return fail("two baskets are called '%.*s', but --edges needs one for each node",
                        TEXT_ARGS(name));
    }
    return true;
}

static bool finish_edges(struct edge_list *list, struct basket_buffer *buffer)
{
    const struct dictionary *nodes = &list->nodes.texts;
    const char *file = source_name(list->file.path);

    if (!list->touches_known)
        return fail(
            "%s: no edge touches a known node; its first two columns must hold the names of baskets",
            file);
    if (list->incomplete)
        warn("%s: skipped %zu edge%s with a missing end", file, list->incomplete,
             PLURAL(list->incomplete));
    add_header_if_edge(list);
    size_t unknown = nodes->count - list->known;
    if (unknown)
        warn("%s: %zu node%s, such as '%.*s', had no items, and got a basket from the edges alone",
             file, unknown, PLURAL(unknown), TEXT_ARGS(dictionary_text(nodes, list->known)));
    for (size_t node = list->known; node < nodes->count; node++) {
        column_add_text(&buffer->names, dictionary_text(nodes, node));
        basket_buffer_end_basket(buffer);
    }
    return true;
}

bool edges_read(const char *path, bool directed, struct basket_buffer *buffer,
                struct column *neighbours)
{
    struct edge_list list = {0};
    bool ok =
        add_known_nodes(&list, &buffer->names) &&
        pair_file_open(&list.file, path, "the ends of each edge", &edges_format, &list.nodes) &&
        gather_batches(list.file.reader, gather_edges, &list) && finish_edges(&list, buffer);

    pair_file_close(&list.file);
    codebook_free(&list.nodes);
    free(list.header[0]);
    free(list.header[1]);
    if (ok) {
        pairs_group(&list.edges, buffer->items.count, !directed, neighbours);
        lists_make_distinct(neighbours);
    }
    array_free(&list.edges);
    return ok;
}
