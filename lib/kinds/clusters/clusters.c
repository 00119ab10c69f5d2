#include "lib/kinds/clusters/clusters.h"

#include "formats/write/buffered.h"

const struct column_spec solution_columns[] = {
    {"k", TYPE_INT},        {"solution", TYPE_INT},     {"ch", TYPE_FLOAT},
    {"db", TYPE_FLOAT},     {"modularity", TYPE_FLOAT}, {"largest", TYPE_INT},
    {"smallest", TYPE_INT}, {"chosen", TYPE_INT},       {0}};

bool clusters_are_of_text(const struct head *head)
{
    return head_find_stage(head, "vectorize");
}

const char *clustered_noun(const struct head *head)
{
    return clusters_are_of_text(head) ? "document" : "row";
}

bool clusters_are_as_mined(const struct head *head)
{
    if (strcmp(head->kind, "clusters") != 0 || !head->provenance.count)
        return false;
    const char *tool = head->provenance.at[head->provenance.count - 1].tool;
    return strcmp(tool, "moga-cluster") == 0 || strcmp(tool, "adit-merge") == 0;
}

static double number_of(const struct table *table, const char *name, size_t row)
{
    return number_at(table_numbers(table, name), row);
}

static void put_range(const struct table *range, byte_array *out)
{
    bytes_printf(out, "%4s %10s %8s %10s %8s %8s\n", "k", "CH", "DB", "modularity", "largest",
                 "smallest");
    for (size_t row = 0; row < range->records.count; row++)
        bytes_printf(out, "%4.0f %10.4g %8.4g %10.3f %8.0f %8.0f%s\n", number_of(range, "k", row),
                     number_of(range, "ch", row), number_of(range, "db", row),
                     number_of(range, "modularity", row), number_of(range, "largest", row),
                     number_of(range, "smallest", row),
                     number_of(range, "chosen", row) > 0 ? "  chosen" : "");
    bytes_put_char(out, '\n');
}

static void put_cluster(const struct head *head, const struct table *clusters, size_t row,
                        byte_array *out)
{
    double size = number_of(clusters, "size", row);

    bytes_printf(out, "cluster %zu: %.0f %s%s, mean similarity %.2f\n", row + 1, size,
                 clustered_noun(head), PLURAL(size), number_of(clusters, "similarity", row));
    bytes_put_string(out, clusters_are_of_text(head) ? "  words:   " : "  columns: ");
    bytes_put_visible(out, column_text(table_texts(clusters, "words"), row));
    bytes_put_string(out, "\n  central: ");
    bytes_put_visible(out, column_text(table_texts(clusters, "central"), row));
    bytes_put_char(out, '\n');
}

bool clusters_put_view(struct text_page *page)
{
    const struct head *head = page->head;
    byte_array *out = &page->out;
    const struct table *clusters = side_data_find(&head->side_data, "clusters");
    const struct table *range = side_data_find(&head->side_data, "range");

    if (range->records.count > 1)
        put_range(range, out);
    for (size_t row = 0; row < clusters->records.count; row++)
        put_cluster(head, clusters, row, out);
    bytes_printf(out, "... pipe to adit-print%s for every %s\n",
                 schema_find(&head->schema, "name") == NO_COLUMN ? "" : " --columns name,cluster",
                 clustered_noun(head));
    return true;
}
