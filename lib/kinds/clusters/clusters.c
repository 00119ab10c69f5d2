#include "lib/kinds/clusters/clusters.h"

const struct column_spec solution_columns[] = {
    {"k", TYPE_INT},        {"solution", TYPE_INT},     {"ch", TYPE_FLOAT},
    {"db", TYPE_FLOAT},     {"modularity", TYPE_FLOAT}, {"largest", TYPE_INT},
    {"smallest", TYPE_INT}, {"chosen", TYPE_INT},       {0}};

const struct column_spec range_columns[] = {{"k", TYPE_INT},
                                            {"solution", TYPE_INT},
                                            {"ch", TYPE_FLOAT},
                                            {"db", TYPE_FLOAT},
                                            {"modularity", TYPE_FLOAT},
                                            {"largest", TYPE_INT},
                                            {"smallest", TYPE_INT},
                                            {"chosen", TYPE_INT},
                                            {"score", TYPE_FLOAT},
                                            {0}};

const char *const cluster_vectors_names[] = {"unchanged", "smoothed", "standardized", "embeddings",
                                             NULL};
const struct column_spec method_columns[] = {{"vectors", TYPE_STRING}, {"chance", TYPE_FLOAT}, {0}};
const struct column_spec scale_columns[] = {
    {"column", TYPE_STRING}, {"mean", TYPE_FLOAT}, {"deviation", TYPE_FLOAT}, {0}};

bool clusters_find_vectors(const struct head *head, enum cluster_vectors *vectors)
{
    const struct table *method = side_data_find(&head->side_data, "method");

    *vectors = VECTORS_UNCHANGED;
    if (!method)
        return true;
    if (!schema_follows(&method->schema, method_columns) || method->records.count != 1)
        return fail("its side table 'method' is malformed");
    struct text name = column_text(batch_column(&method->records, 0), 0);
    size_t place = text_find_name(name, cluster_vectors_names);
    if (!cluster_vectors_names[place])
        return fail("its vectors were '%.*s', which this adit does not know", TEXT_ARGS(name));
    *vectors = (enum cluster_vectors)place;
    return true;
}

double clusters_chance(const struct head *head)
{
    const struct column *chance =
        table_numbers(side_data_find(&head->side_data, "method"), "chance");

    return chance && chance->count ? column_number(chance, 0) : NAN;
}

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
