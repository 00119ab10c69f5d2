#include "lib/kinds/print.h"

#include "formats/write/buffered.h"
#include "lib/kinds/biclusters/biclusters.h"
#include "lib/kinds/forest/forest.h"
#include "lib/kinds/formula/formula.h"
#include "lib/kinds/rules/rules.h"
#include "lib/kinds/scores/scores.h"
#include "lib/kinds/tree/tree.h"

struct format {
    const char *name;
    bool (*accepts)(const struct head *head); /* NULL for any records */

    /* A row has one of these three. */
    const struct print_style *style; /* for one record at a time */
    text_function *put;              /* for all of them at once */
    struct writer *(*open)(struct sink sink, const struct head *head, struct print_options options);
};

/* A format's rows stand together, and the first that accepts the records writes them. */
static const struct format formats[] = {
    {"tsv", .style = &tsv_style},
    {"csv", .style = &csv_style},
    {"jsonl", .style = &jsonl_style},
    {"parquet", .open = parquet_writer_open},
    {"text", rules_recognise, .style = &rules_style},
    {"text", class_scores_recognise, .style = &class_scores_style},
    {"text", formula_check_head, .put = formula_put_text},
    {"text", tree_check_head, .put = tree_put_text},
    {"text", forest_check_head, .put = forest_put_text},
    {"text", .style = &paragraph_style},
    {"gmt", .style = &gmt_style},
    {"gmsr", .style = &gmsr_style},
    {"cluto", .open = cluto_writer_open},
    {"dot", tree_check_head, .put = tree_put_dot},
    {"rules", rules_recognise, .style = &rules_style},
    {"rules", forest_check_head, .put = forest_put_rules},
    {"rules", tree_check_head, .put = tree_put_rules},
    {"sql", forest_check_head, .put = forest_put_sql},
    {"sql", formula_check_head, .put = formula_put_sql},
    {"sql", tree_check_head, .put = tree_put_sql},
    {"spreadsheet", formula_check_head, .put = formula_put_spreadsheet},
};

const char *const *print_format_names(void)
{
    static const char *names[COUNT_OF(formats) + 1];

    for (size_t i = 0, count = 0; i < COUNT_OF(formats); i++)
        if (!i || strcmp(formats[i].name, formats[i - 1].name) != 0)
            names[count++] = formats[i].name;
    return names;
}

/* From the row `first` on. If none accepts the records, the last one's reason is the error. */
static struct writer *open_from(size_t first, struct sink sink, const struct head *head,
                                const char *name, struct print_options options)
{
    for (size_t i = first; i < COUNT_OF(formats); i++) {
        const struct format *format = &formats[i];
        if (strcmp(format->name, name) != 0 || (format->accepts && !format->accepts(head)))
            continue;
        if (format->style)
            return printer_open(sink, head, options, format->style);
        if (format->open)
            return format->open(sink, head, options);
        /* Records that prove to be no whole model are left to a later row. */
        return buffered_writer_open(sink, head, options,
                                    (struct page_style){format->put, SIZE_MAX, SIZE_MAX},
                                    open_from(i + 1, sink, head, name, options));
    }
    return NULL;
}

struct writer *print_writer_open(struct sink sink, const struct head *head, const char *format,
                                 struct print_options options)
{
    return open_from(0, sink, head, format, options);
}
