/* What a terminal shows of each kind of result. Other records are shown as a table. */
#include "formats/write/buffered.h"
#include "lib/kinds/biclusters/biclusters.h"
#include "lib/kinds/clusters/clusters.h"
#include "lib/kinds/forest/forest.h"
#include "lib/kinds/formula/formula.h"
#include "lib/kinds/predictions/predictions.h"
#include "lib/kinds/print.h"
#include "lib/kinds/rules/rules.h"
#include "lib/kinds/scores/scores.h"
#include "lib/kinds/tree/tree.h"

static const struct {
    bool (*accepts)(const struct head *head);
    struct page_style style;
} views[] = {
    {modules_recognise, {modules_put_view, .most_records = VIEW_MODULES}},
    {rules_recognise, {rules_put_view, .most_records = (size_t)2 * VIEW_RECORDS}},
    {clusters_are_as_mined, {clusters_put_view, .most_records = 0}},
    {formula_check_head, {formula_put_text, .most_records = SIZE_MAX, .most_lines = 100}},
    {tree_check_head, {tree_put_text, .most_records = SIZE_MAX, .most_lines = 40}},
    {forest_check_head, {forest_put_text, .most_records = SIZE_MAX, .most_lines = 60}},
    {class_scores_recognise,
     {class_scores_put_view, .most_records = VIEW_RECORDS, .most_lines = 26}},
    {predictions_come_late, {predictions_put_view, .most_records = VIEW_RECORDS}},
};

struct writer *view_writer_open(struct sink sink, const struct head *head, size_t width)
{
    struct print_options options = {.width = width};
    struct writer *table = buffered_writer_open(
        sink, head, options, (struct page_style){view_put_table, .most_records = VIEW_RECORDS},
        NULL);

    for (size_t i = 0; i < COUNT_OF(views); i++)
        if (views[i].accepts(head))
            return buffered_writer_open(sink, head, options, views[i].style, table);
    return table;
}
