/* The products of sparse terms against those of a dense panel. */
#include "lib/gmdh/sparse_terms.h"

#include "lib/base/random.h"
#include "lib/base/simd.h"
#include "lib/base/team.h"
#include "tests/unit/check.h"

enum { ROWS = 1000 };

static struct table *make_table(void)
{
    static const char *const names[] = {"p", "q", "a", "gappy", "y"};
    struct random random = random_start(1, 0);
    struct table *table = table_create("table");

    for (size_t c = 0; c < COUNT_OF(names); c++)
        schema_add(&table->schema, names[c], c < 2 ? TYPE_STRING : TYPE_FLOAT, ROLE_DATA);
    batch_reset(&table->records, &table->schema);
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t c = 0; c < 2; c++)
            column_add_text(batch_column(&table->records, c),
                            (struct text){&"abcdefghi"[random_below(&random, c ? 2 : 9)], 1});
        table_add_numbers(table,
                          (double[]){random_normal(&random), row % 7 ? random_normal(&random) : NAN,
                                     random_normal(&random)});
    }
    return table;
}

static double *dense_normal(const struct terms *terms, struct row_block rows, size_t width)
{
    struct normal_update update = {{NULL, width, rows.count}, 1, .stride = width};

    ALLOCATE(update.panel.cells, width * rows.count);
    ALLOCATE(update.matrix, width * width);
    for (size_t term = 0; term < width; term += STRIP)
        terms_pack_strip(terms, (size_t[]){term, term + 1, term + 2, term + 3}, rows,
                         panel_column(&update.panel, term), NULL);
    team_for(normal_pieces(&update), normal_add_piece, &update);
    free(update.panel.cells);
    return update.matrix;
}

static void check_rows(const struct sparse_terms *part, const double *dense, size_t width)
{
    double *cells = memory_zeroed(width * width, sizeof *cells);
    double **products = memory_zeroed(width, sizeof *products);
    uint32_t *terms = memory_zeroed(width, sizeof *terms);

    for (uint32_t term = 0; term < width; term++)
        products[terms[term] = term] = cells + term * width;
    for (size_t first = 0; first < part->count; first += SPARSE_LANES)
        sparse_terms_multiply(part, terms + first, MIN(SPARSE_LANES, part->count - first),
                              products);
    for (size_t i = 0; i < part->count; i++)
        for (size_t j = i; j < part->count; j++)
            CHECK(fabs(products[i][j] - dense[i * width + j]) < 1e-10 &&
                  products[j][i] == sparse_terms_product(part, i, j));
    free(cells);
    free(products);
    free(terms);
}

static void check_page(void *terms, struct pass *pass, const struct page *page)
{
    struct row_block rows = {page, page->parts[TRAINING].at, page->parts[TRAINING].count};
    size_t width = panel_width(terms_count(terms) + 2);
    double *dense = dense_normal(terms, rows, width);
    double *sparse = memory_zeroed(width * width, sizeof *sparse);
    struct sparse_terms part;

    sparse_terms_init(&part, terms);
    sparse_terms_add_rows(&part, pass, (struct row_block){page, rows.rows + 9, 50});
    sparse_terms_clear(&part);
    sparse_terms_add_rows(&part, pass, (struct row_block){page, rows.rows, 70});
    sparse_terms_add_rows(&part, pass, (struct row_block){page, rows.rows + 70, rows.count - 70});
    sparse_terms_transpose(&part);
    sparse_terms_add_normal(&part, sparse, width);
    CHECK(part.count > 50 && dense[0] > 0);
    for (size_t i = 0; i < part.count; i++)
        for (size_t j = i; j < part.count; j++)
            CHECK(sparse[i * width + j] == dense[i * width + j]);
    check_rows(&part, dense, width);
    sparse_terms_free(&part);
    free(dense);
    free(sparse);
}

int main(void)
{
    struct fit_settings settings = {.split.shares = {3, 1, 1}, .degree = 2};
    struct table *table = make_table();
    struct reader *input = reader_of_table(table);
    struct formula formula = {0};
    struct inputs inputs;
    struct terms terms = {.inputs = &inputs};
    struct rows rows;

    CHECK(rows_open(&rows, input, &(string_array){0}, &settings) && rows_load(&rows, input));
    CHECK(inputs_measure(&inputs, &formula, &rows));
    formula.sources.at[formula.sources.count - 1].fill = 0.25;
    rows.weighting.per_target = 1;
    rows_split_anew(&rows);
    terms_add_all(&terms, 2, true);
    for (enum simd level = SIMD_SCALAR; level < SIMD_LEVELS; level++) {
        simd_limit(level);
        CHECK(rows_pass(&rows, "testing", check_page, &terms));
    }
    terms_free(&terms);
    inputs_free(&inputs);
    formula_free(&formula);
    rows_free(&rows);
    reader_close(input);
    table_release(table);
}
