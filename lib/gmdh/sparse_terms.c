#include "lib/gmdh/sparse_terms.h"

#include "lib/base/team.h"

enum { TERMS_AT_ONCE = 64 };

struct gathering {
    struct sparse_terms *parts;
    const struct terms *terms;
    const struct page *page;
};

static void add_block(struct sparse_vector *column, const struct terms *terms, size_t term,
                      struct row_block block, size_t first)
{
    double values[FACTOR_ROWS], room[FACTOR_ROWS];
    uint32_t rows[FACTOR_ROWS] = {0};
    const double *roots = block_roots(block, room);
    size_t count = 0;

    term_values(terms, term, block, values);
    for (uint32_t row = 0; row < block.count; row++) {
        rows[count] = row;
        count += values[row] != 0;
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = values[rows[i]] * roots[rows[i]];
        rows[i] += (uint32_t)first;
    }
    array_append(&column->indices, rows, count);
    array_append(&column->values, values, count);
}

static void gather_terms(void *context, size_t index)
{
    const struct gathering *gathering = context;
    struct sparse_terms *part = &gathering->parts[index % FITTED_PARTS];
    const index_array *rows = &gathering->page->parts[index % FITTED_PARTS];
    size_t top = index / FITTED_PARTS * TERMS_AT_ONCE;

    for (size_t first = 0; first < rows->count; first += FACTOR_ROWS)
        for (size_t term = top; term < MIN(top + TERMS_AT_ONCE, part->count); term++)
            add_block(&part->columns[term], gathering->terms, term,
                      block_of(gathering->page, rows->at, rows->count, first), part->rows + first);
}

static void gather_page(void *context, struct pass *pass, const struct page *page)
{
    struct gathering *gathering = context;

    gathering->page = page;
    pass_for(pass, FITTED_PARTS * divide_up(gathering->parts->count, TERMS_AT_ONCE), gather_terms,
             gathering);
    for (size_t part = 0; part < FITTED_PARTS; part++)
        gathering->parts[part].rows += page->parts[part].count;
}

/* While the rows are filled, each one's end stands where the next one's start will. */
static void transpose(void *context, size_t index)
{
    struct sparse_terms *part = (struct sparse_terms *)context + index;
    size_t *starts = ALLOCATE(part->starts, part->rows + 2);

    for (size_t term = 0; term < part->count; term++)
        for (size_t i = 0; i < part->columns[term].indices.count; i++)
            starts[part->columns[term].indices.at[i] + 2]++;
    for (size_t row = 0; row < part->rows; row++)
        starts[row + 2] += starts[row + 1];
    uint32_t *terms = array_resize(&part->by_row.indices, starts[part->rows + 1]);
    double *values = array_resize(&part->by_row.values, starts[part->rows + 1]);
    for (uint32_t term = 0; term < part->count; term++) {
        const struct sparse_vector *column = &part->columns[term];
        for (size_t i = 0; i < column->indices.count; i++) {
            size_t at = starts[column->indices.at[i] + 1]++;
            terms[at] = term;
            values[at] = column->values.at[i];
        }
    }
}

bool sparse_terms_form(struct sparse_terms parts[FITTED_PARTS], const struct terms *terms,
                       struct rows *rows)
{
    for (size_t part = 0; part < FITTED_PARTS; part++) {
        parts[part].count = terms_count(terms) + 2;
        ALLOCATE(parts[part].columns, parts[part].count);
    }
    if (!rows_pass(rows, "arranging the terms", gather_page,
                   &(struct gathering){parts, .terms = terms}))
        return false;
    team_for(FITTED_PARTS, transpose, parts);
    return true;
}

/* A column that has every row needs no search. */
double sparse_terms_product(const struct sparse_terms *part, size_t term, size_t other)
{
    const struct sparse_vector *a = &part->columns[term], *b = &part->columns[other];
    double sum = 0;

    for (size_t i = 0, k = 0; i < a->indices.count; i++) {
        k = b->indices.count == part->rows ? a->indices.at[i] : k;
        while (k < b->indices.count && b->indices.at[k] < a->indices.at[i])
            k++;
        if (k < b->indices.count && b->indices.at[k] == a->indices.at[i])
            sum += a->values.at[i] * b->values.at[k];
    }
    return sum;
}

void sparse_terms_add_products(const struct sparse_terms *part, size_t term,
                               double *restrict products)
{
    const struct sparse_vector *column = &part->columns[term];
    const uint32_t *terms = part->by_row.indices.at;
    const double *values = part->by_row.values.at;

    for (size_t i = 0; i < column->indices.count; i++) {
        const size_t *start = &part->starts[column->indices.at[i]];
        double value = column->values.at[i];
        for (size_t at = start[0]; at < start[1]; at++)
            products[terms[at]] += value * values[at];
    }
}

void sparse_terms_free(struct sparse_terms *part)
{
    for (size_t term = 0; term < part->count; term++) {
        array_free(&part->columns[term].indices);
        array_free(&part->columns[term].values);
    }
    array_free(&part->by_row.indices);
    array_free(&part->by_row.values);
    free(part->columns);
    free(part->starts);
}
