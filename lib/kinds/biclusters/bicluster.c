#include "lib/kinds/biclusters/bicluster.h"

#include "lib/plot/data.h"

/* So many of a module's columns tell how strong each of its rows is. */
enum { STRENGTH_COLS = 2000 };

static const struct column *find_matrix(const struct table *rows, const struct table *cols)
{
    const struct column *found = NULL;

    for (size_t c = rows->schema.count; c--;)
        if (rows->schema.at[c]->labels == cols &&
            (!found || type_is_vector(rows->schema.at[c]->type)))
            found = batch_column(&rows->records, c);
    return rows->records.count && cols->records.count ? found : NULL;
}

static void index_probes(struct bicluster_list *list)
{
    const struct table *table = side_data_find(&list->head->side_data, "probes");
    const struct column *names = table_texts(table, "name");

    list->genes = names ? table_texts(table, "gene") : NULL;
    for (size_t row = 0; list->genes && row < names->count; row++)
        if (dictionary_add(&list->probes, column_text(names, row)) == list->probe_records.count)
            array_push(&list->probe_records, row);
}

bool bicluster_list_init(struct bicluster_list *list, const struct head *head,
                         const struct tail *tail, const struct table *records, size_t total,
                         string_array *pool)
{
    const struct table *enrichment = side_data_find(&tail->side_data, "enrichment");

    *list =
        (struct bicluster_list){head,
                                records,
                                total,
                                table_sets(records, "rows"),
                                table_sets(records, "cols"),
                                modules_recognise(head) ? table_sets(records, "down") : NULL,
                                .enrichment = enrichment_recognise(enrichment) ? enrichment : NULL,
                                .pool = pool};
    if (!list->rows || !list->cols)
        return fail("the sets 'rows' and 'cols' are needed");
    list->matrix = find_matrix(list->rows->field->labels, list->cols->field->labels);
    index_probes(list);
    annotations_list(&list->annotations, list->cols->field->labels, head);
    bool sparse = list->matrix && list->matrix->field->type == TYPE_SPARSE;
    bool probes = list->rows->field->labels->records.count && bicluster_gene(list, 0);
    list->noun = list->down ? "module" : "bicluster";
    list->row_noun = !list->down ? "row" : probes ? "probe" : "gene";
    list->col_noun = !list->down ? "column" : sparse ? "cell" : "sample";
    return true;
}

void bicluster_list_free(struct bicluster_list *list)
{
    dictionary_free(&list->probes);
    array_free(&list->probe_records);
    array_free(&list->annotations);
}

static int compare_indices(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;

    return (a > b) - (a < b);
}

static bool set_has(const struct column *sets, size_t row, uint32_t index)
{
    return column_size(sets, row) && bsearch(&index, column_indices(sets, row),
                                             column_size(sets, row), sizeof index, compare_indices);
}

double bicluster_cell(const struct bicluster_list *list, size_t row, uint32_t col)
{
    return list->matrix->field->type == TYPE_SET ? set_has(list->matrix, row, col)
                                                 : column_entry(list->matrix, row, col);
}

/* Welford's method over the values that are stored, and then one step for all the zeros. */
struct moments bicluster_row_moments(const struct bicluster_list *list, size_t row)
{
    const struct column *matrix = list->matrix;
    size_t stored = column_size(matrix, row);
    long double zeros = (long double)(matrix->field->labels->records.count - stored);
    long double mean = 0, squares = 0, count = 0;

    for (size_t k = 0; k < stored; k++) {
        double value = matrix->field->type == TYPE_SET ? 1 : column_entries(matrix, row)[k];
        if (!is_drawable(value))
            continue;
        long double step = value - mean;
        mean += step / ++count;
        squares += step * (value - mean);
    }
    if (zeros > 0) {
        squares += mean * mean * count * zeros / (count + zeros);
        mean *= count / (count + zeros);
        count += zeros;
    }
    return (struct moments){mean, squares > 0 ? sqrtl(squares / count) : 1};
}

bool bicluster_is_profile(const struct bicluster_list *list, size_t place)
{
    const struct column *models = table_texts(list->records, "model");

    return list->down && models && text_is(column_text(models, place), "profile");
}

/* How far its z-scores in the module's columns lie from 0, or in a profile from each other. */
static double strength_of(const struct bicluster_list *list, size_t place, size_t row)
{
    struct moments moments = bicluster_row_moments(list, row);
    size_t width = column_size(list->cols, place);
    size_t taken = MIN(width, STRENGTH_COLS);
    double sum = 0, squares = 0;

    for (size_t k = 0; k < taken; k++) {
        double value =
            bicluster_cell(list, row, column_indices(list->cols, place)[k * width / taken]);
        double z = is_drawable(value) ? (double)((value - moments.mean) / moments.deviation) : 0;
        sum += z;
        squares += z * z;
    }
    return bicluster_is_profile(list, place) ? squares * (double)taken - sum * sum : fabs(sum);
}

index_array bicluster_rows(const struct bicluster_list *list, size_t place,
                           enum direction direction)
{
    bool ranked = list->down && list->matrix;
    weighted_rows members = {0};
    index_array rows = {0};

    for (size_t k = 0; k < column_size(list->rows, place); k++) {
        uint32_t row = column_indices(list->rows, place)[k];
        if ((list->down && set_has(list->down, place, row)) == (direction == LOWERED))
            array_push(&members,
                       (struct weighted_row){ranked ? strength_of(list, place, row) : 0, row});
    }
    if (ranked)
        weighted_rows_keep_top(&members, SIZE_MAX);
    for (size_t k = 0; k < members.count; k++)
        array_push(&rows, (uint32_t)members.at[k].row);
    array_free(&members);
    return rows;
}

const char *bicluster_gene(const struct bicluster_list *list, size_t row)
{
    byte_array name = {0};

    table_label(list->rows->field->labels, row, &name);
    struct text own = {name.at, name.count};
    size_t probe = dictionary_find(&list->probes, own);
    struct text gene =
        probe == DICTIONARY_ABSENT ? own : column_text(list->genes, list->probe_records.at[probe]);
    bool differs = gene.length && !text_equal(gene, own);
    array_free(&name);
    return differs ? phrase_text(list->pool, gene) : NULL;
}
