/* Some rows of the normal matrices, where the whole would cost too much. */
#include "lib/base/simd.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"
#include "lib/gmdh/equations.h"

enum { LEADING_DEPTH = 8 * FACTOR_ROWS };

/* Rows of both matrices that are being made. */
struct request {
    struct equations *equations;
    index_array terms;
    struct panel chosen[FITTED_PARTS];
};

/* Adds the products of `count` columns of `left`, from `top` on, with some columns of `right`. */
static void add_products(double *sums, size_t stride, const struct panel *left, size_t top,
                         size_t count, const struct panel *right, size_t first, size_t end)
{
    tile_add_function *one = SIMD_PICK(tile_add), *four = SIMD_WIDEST(four_tiles_add);
    size_t depth = right->depth;

    for (size_t i = 0, side; i < count; i += side * STRIP) {
        side = four && end - first == COLUMNS_AT_ONCE && i + STRIP < count ? 2 : 1;
        for (size_t j = first; j < end; j += side * TILE_WIDTH)
            (side == 2 ? four : one)(sums + i * stride + (j - first), stride, 1,
                                     panel_column(left, top + i), panel_column(right, j),
                                     depth * STRIP, depth);
    }
}

static void compute_columns(void *context, size_t index)
{
    const struct request *request = context;
    const struct part_equations *part = &request->equations->parts[index % FITTED_PARTS];
    const struct panel *chosen = &request->chosen[index % FITTED_PARTS];
    size_t first = index / FITTED_PARTS * COLUMNS_AT_ONCE;
    size_t end = MIN(first + COLUMNS_AT_ONCE, part->panel.width);

    for (size_t top = 0; top < request->terms.count; top += STRIP) {
        double tiles[STRIP][COLUMNS_AT_ONCE] = {0};
        add_products(*tiles, COLUMNS_AT_ONCE, chosen, top, STRIP, &part->panel, first, end);
        for (size_t i = top; i < MIN(top + STRIP, request->terms.count); i++) {
            memcpy(part->rows[request->terms.at[i]] + first, tiles[i - top],
                   (end - first) * sizeof(double));
            equations_standardise_row(request->equations, part, request->terms.at[i], first, end);
        }
    }
}

void equations_release_rows(struct equations *equations, size_t term)
{
    equations->held -= equations->parts[TRAINING].rows[term] != NULL;
    for (size_t part = 0; part < FITTED_PARTS; part++) {
        free(equations->parts[part].rows[term]);
        equations->parts[part].rows[term] = NULL;
    }
}

static void release_others(struct equations *equations, const uint32_t *terms, size_t count)
{
    bool *wanted = memory_zeroed(equations->width, sizeof *wanted);

    for (size_t i = 0; i < count; i++)
        wanted[terms[i]] = true;
    for (size_t term = 0; term < equations->count; term++)
        if (!wanted[term])
            equations_release_rows(equations, term);
    free(wanted);
}

static struct panel choose_columns(const struct panel *panel, const index_array *terms)
{
    struct panel chosen = {NULL, panel_width(terms->count), panel->depth};

    ALLOCATE(chosen.cells, chosen.width * chosen.depth);
    for (size_t i = 0; i < terms->count; i++)
        for (size_t at = 0; at < panel->depth * STRIP; at += STRIP)
            panel_column(&chosen, i)[at] = panel_column(panel, terms->at[i])[at];
    return chosen;
}

static void compute_from_panels(struct request *request)
{
    const struct equations *equations = request->equations;

    for (size_t part = 0; part < FITTED_PARTS; part++)
        request->chosen[part] = choose_columns(&equations->parts[part].panel, &request->terms);
    team_for(FITTED_PARTS * divide_up(equations->width, COLUMNS_AT_ONCE), compute_columns, request);
    for (size_t part = 0; part < FITTED_PARTS; part++)
        free(request->chosen[part].cells);
}

static void compute_sparse_rows(void *context, size_t index)
{
    const struct request *request = context;
    const struct part_equations *part = &request->equations->parts[index % FITTED_PARTS];
    size_t first = index / FITTED_PARTS * SPARSE_LANES;
    size_t count = MIN(SPARSE_LANES, request->terms.count - first);
    size_t width = request->equations->width;
    size_t filled = part->sparse->count;

    sparse_terms_multiply(part->sparse, request->terms.at + first, count, part->rows);
    for (size_t i = first; i < first + count; i++) {
        memset(part->rows[request->terms.at[i]] + filled, 0, (width - filled) * sizeof(double));
        equations_standardise_row(request->equations, part, request->terms.at[i], 0, width);
    }
}

/* The densest terms go together, as they share most rows. */
static void compute_from_sparse(struct request *request)
{
    const struct sparse_terms *part = request->equations->parts[TRAINING].sparse;
    index_array *terms = &request->terms;
    uint64_t *order = memory_resize(NULL, terms->count, sizeof *order);

    for (size_t i = 0; i < terms->count; i++)
        order[i] =
            (uint64_t)(part->rows - part->columns[terms->at[i]].indices.count) << 32 | terms->at[i];
    words_sort(order, terms->count);
    for (size_t i = 0; i < terms->count; i++)
        terms->at[i] = (uint32_t)order[i];
    free(order);
    team_for(FITTED_PARTS * divide_up(terms->count, SPARSE_LANES), compute_sparse_rows, request);
}

void equations_require(struct equations *equations, const uint32_t *terms, size_t count)
{
    struct request request = {.equations = equations};
    size_t width = equations->width;

    if (!equations->on_demand)
        return;
    if (equations->held * width * FITTED_PARTS * sizeof(double) > HELD_BYTES)
        release_others(equations, terms, count);
    for (size_t i = 0; i < count; i++) {
        if (equations->parts[TRAINING].rows[terms[i]])
            continue;
        for (size_t part = 0; part < FITTED_PARTS; part++)
            equations->parts[part].rows[terms[i]] = memory_resize(NULL, width, sizeof(double));
        array_push(&request.terms, terms[i]);
    }
    if (!request.terms.count)
        return;
    equations->held += request.terms.count;
    if (equations->parts[TRAINING].sparse)
        compute_from_sparse(&request);
    else
        compute_from_panels(&request);
    array_free(&request.terms);
}

/* The chosen columns are the leading terms, the target and the constant. */
struct leading_pass {
    struct equations *equations;
    const struct terms *terms;
    size_t leading;
    size_t chosen; /* rounded up to whole strips */
    double *products[FITTED_PARTS];
    double *panels; /* of those columns, one for each block of the rows at hand */

    enum part part;
    const struct page *page;
    const uint32_t *rows;
    size_t count;
};

static size_t chosen_term(const struct leading_pass *forming, size_t column)
{
    return column < forming->leading ? column
                                     : forming->equations->count + (column - forming->leading);
}

static struct panel chosen_panel(const struct leading_pass *forming, size_t first, size_t depth)
{
    return (struct panel){forming->panels + first * forming->chosen, forming->chosen, depth};
}

static void pack_chosen(void *context, size_t index)
{
    const struct leading_pass *forming = context;
    size_t first = index * FACTOR_ROWS;
    struct row_block block = block_of(forming->page, forming->rows, forming->count, first);
    struct panel panel = chosen_panel(forming, first, block.count);

    for (size_t column = 0; column < forming->chosen; column += STRIP) {
        size_t terms[STRIP];
        for (size_t i = 0; i < STRIP; i++)
            terms[i] = chosen_term(forming, column + i);
        terms_pack_strip(forming->terms, terms, block, panel_column(&panel, column), NULL);
    }
}

/* The other columns are multiplied as soon as they are made, while they are in the cache. */
static void multiply_columns(void *context, size_t index)
{
    const struct leading_pass *forming = context;
    size_t width = forming->equations->width;
    size_t left = index * COLUMNS_AT_ONCE;
    double *squares = forming->equations->parts[forming->part].squares + left;
    _Alignas(CACHE_LINE) double cells[COLUMNS_AT_ONCE * FACTOR_ROWS];

    for (size_t first = 0; first < forming->count; first += FACTOR_ROWS) {
        struct row_block block = block_of(forming->page, forming->rows, forming->count, first);
        struct panel chosen = chosen_panel(forming, first, block.count);
        struct panel panel = {cells, MIN(COLUMNS_AT_ONCE, width - left), block.count};
        for (size_t j = 0, term = left; j < panel.width; j += STRIP, term += STRIP)
            terms_pack_strip(forming->terms, (size_t[]){term, term + 1, term + 2, term + 3}, block,
                             panel_column(&panel, j), squares + j);
        add_products(forming->products[forming->part] + left, width, &chosen, 0, chosen.width,
                     &panel, 0, panel.width);
    }
}

static void multiply_leading(void *context, struct pass *pass, const struct page *page)
{
    struct leading_pass *forming = context;

    forming->page = page;
    for (forming->part = 0; forming->part < FITTED_PARTS; forming->part++) {
        const index_array *rows = &page->parts[forming->part];
        for (size_t done = 0; done < rows->count; done += LEADING_DEPTH) {
            forming->rows = rows->at + done;
            forming->count = MIN(LEADING_DEPTH, rows->count - done);
            team_for(divide_up(forming->count, FACTOR_ROWS), pack_chosen, forming);
            pass_for(pass, divide_up(forming->equations->width, COLUMNS_AT_ONCE), multiply_columns,
                     forming);
        }
    }
}

bool equations_form_leading(struct equations *equations, const struct terms *terms,
                            struct rows *rows, size_t leading)
{
    struct leading_pass forming = {equations, terms, leading,
                                   .chosen = divide_up(leading + 2, STRIP) * STRIP};

    equations_init(equations, terms, rows);
    size_t width = equations->width;
    size_t depth = MIN(LEADING_DEPTH, rows_fitted(rows));
    forming.panels =
        memory_prefaulted(&equations->memory, (depth + FITTED_PARTS * width) * forming.chosen);
    for (size_t part = 0; part < FITTED_PARTS; part++)
        forming.products[part] = forming.panels + (depth + part * width) * forming.chosen;
    if (!rows_pass(rows, "multiplying the terms", multiply_leading, &forming))
        return false;
    for (size_t p = 0; p < FITTED_PARTS; p++) {
        struct part_equations *part = &equations->parts[p];
        for (size_t i = 0; i <= leading; i++)
            part->rows[chosen_term(&forming, i)] = forming.products[p] + i * width;
        memcpy(part->sums, forming.products[p] + (leading + 1) * width, width * sizeof(double));
        part->size = part->sums[equations->count + 1];
    }
    equations_find_standard(equations, terms);
    for (size_t p = 0; p < FITTED_PARTS; p++)
        for (size_t i = 0; i <= leading; i++)
            equations_standardise_row(equations, &equations->parts[p], chosen_term(&forming, i), 0,
                                      width);
    return true;
}
