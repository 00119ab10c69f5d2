/* What a terminal shows of modules: a few lines on each of the first. */
#include "formats/write/buffered.h"
#include "lib/kinds/biclusters/bicluster.h"

enum { LABEL_WIDTH = 13, VIEW_TERMS = 2 };

/* Cut to the terminal's width, in characters. */
static void put_line(struct text_page *page, const char *label, const char *text)
{
    size_t room = page->options.width - (label ? LABEL_WIDTH : 0);
    size_t characters = 0;
    size_t cut = 0;
    size_t end = 0;

    for (; text[end] && characters <= room; end++) {
        bool starts = (text[end] & 0xc0) != 0x80;
        cut = starts && characters + strlen("...") <= room ? end : cut;
        characters += starts;
    }
    if (label)
        bytes_printf(&page->out, "  %-*s", LABEL_WIDTH - 2, label);
    bytes_put(&page->out, text, characters > room ? cut : end);
    bytes_put_string(&page->out, characters > room ? "...\n" : "\n");
}

/* More than `width` bytes of them, or all. Probes go by their genes, each once. */
static const char *phrase_names(const struct bicluster_list *list, enum side side,
                                const uint32_t *members, size_t count, size_t width)
{
    const struct table *labels = (side == SIDE_ROWS ? list->rows : list->cols)->field->labels;
    struct dictionary listed = {0};
    const char *all = "";

    for (size_t k = 0; k < count && strlen(all) <= 4 * width; k++) {
        const char *gene = side == SIDE_ROWS ? bicluster_gene(list, members[k]) : NULL;
        const char *name = gene ? gene : phrase_label(list->pool, labels, members[k]);
        size_t known = listed.count;
        if (dictionary_add(&listed, text_of(name)) == known || !gene)
            all = phrase(list->pool, "%s%s%s", all, k ? ", " : "", name);
    }
    dictionary_free(&listed);
    return all;
}

static void put_terms(struct text_page *page, const struct bicluster_list *list, size_t place,
                      enum side side, const char *label)
{
    struct term_range terms = bicluster_terms(list, place, side);

    for (size_t i = 0; i < MIN(terms.count, VIEW_TERMS); i++)
        put_line(page, i ? "" : label,
                 phrase(list->pool, "%s: %s", phrase_term_evidence(list, terms.first + i),
                        phrase_term(list, terms.first + i)));
}

static void put_module(struct text_page *page, const struct bicluster_list *list, size_t place)
{
    static const char *const labels[][DIRECTIONS] = {{"raised", "lowered"},
                                                     {"following", "mirrored"}};
    const struct column *scores = table_numbers(list->records, "score");
    size_t width = page->options.width;

    put_line(page, NULL,
             phrase(list->pool, "%s, score %s", phrase_bicluster(list, place),
                    phrase_number(list->pool, number_at(scores, place), 3)));
    put_terms(page, list, place, SIDE_COLS, "matches");
    put_terms(page, list, place, SIDE_ROWS, "rich in");
    for (enum direction direction = 0; direction < DIRECTIONS; direction++) {
        index_array rows = bicluster_rows(list, place, direction);
        if (rows.count)
            put_line(page, labels[bicluster_is_profile(list, place)][direction],
                     phrase_names(list, SIDE_ROWS, rows.at, rows.count, width));
        array_free(&rows);
    }
    if (column_size(list->cols, place))
        put_line(page, phrase(list->pool, "%ss", list->col_noun),
                 phrase_names(list, SIDE_COLS, column_indices(list->cols, place),
                              column_size(list->cols, place), width));
}

bool modules_put_view(struct text_page *page)
{
    struct table shown = {.schema = page->head->schema, .records = *page->records};
    struct bicluster_list list;
    string_array pool = {0};

    if (!bicluster_list_init(&list, page->head, page->tail, &shown, page->total, &pool))
        return false;
    for (size_t place = 0; place < shown.records.count; place++) {
        put_module(page, &list, place);
        bytes_put_string(&page->out, place + 1 < page->total ? "\n" : "");
    }
    view_put_footer(page, 0);
    bicluster_list_free(&list);
    strings_free(&pool);
    return true;
}
