#include "lib/gmdh/equations.h"

#include "lib/base/simd.h"
#include "lib/base/team.h"
#include "lib/gmdh/pooled.h"

/* A term varies if centring leaves this share of its square, and validation does not dwarf that. */
#define LEAST_VARIATION 1e-12
#define LEAST_BALANCE 1e-100

/* Sparse rows pay if at most this share of the terms is not 0: if they are held, and for a panel.
 */
#define MOST_DENSITY 0.2
#define MOST_PANEL_DENSITY 0.1

/* A narrow panel stays in the cache. A wide one is deep, as each costs a sweep over a matrix. */
#define PANEL_BYTES (MIB / 2)
#define WIDE_PANEL_BYTES (4 * MIB)

enum { LEAST_DEPTH = 256, LEAST_ON_DEMAND = 2048 };

struct forming {
    struct equations *equations;
    const struct terms *terms;
    const struct rows *all;
    size_t most_depth;
    size_t filled[FITTED_PARTS];
    struct sparse_terms *sparse; /* in place of the panel, unless it is NULL */

    /* The rows at hand, and where in which panel they go. */
    struct row_block rows;
    struct panel panel;
    size_t first;
};

enum storage { WHOLE_MATRICES, DENSE_ROWS, SPARSE_ROWS };

/* In a row, each column gives one input that is not 0, and a number with a gap two. */
static double nonzero_terms(const struct rows *rows)
{
    double inputs = 0;

    for (size_t v = 0; v < rows->variables.list.count; v++) {
        const struct variable *variable = &rows->variables.list.at[v];
        inputs += (double)(variable->lags * (variable->missing ? 2 : 1));
    }
    return terms_expected(inputs, rows->settings->degree);
}

static enum storage choose_storage(double terms, const struct rows *rows)
{
    const struct fit_settings *settings = rows->settings;

    if (rows->pooled || terms < LEAST_ON_DEMAND)
        return WHOLE_MATRICES;
    if (settings->degree == 1 || settings->generator == GENERATOR_DIRECTED)
        return terms > 2 * (double)rows_fitted(rows) ? DENSE_ROWS : WHOLE_MATRICES;
    double nonzero = nonzero_terms(rows);
    return nonzero < MOST_DENSITY * terms && sparse_terms_bytes(nonzero * (double)rows->count) <
                                                 sizeof(double) * terms * terms
               ? SPARSE_ROWS
               : WHOLE_MATRICES;
}

double equations_bytes(double terms, const struct rows *rows)
{
    enum storage storage = choose_storage(terms, rows);

    if (storage == WHOLE_MATRICES)
        return FITTED_PARTS * sizeof(double) * terms * terms;
    return HELD_BYTES + (storage == DENSE_ROWS
                             ? sizeof(double) * terms * (double)rows_fitted(rows)
                             : sparse_terms_bytes(nonzero_terms(rows) * (double)rows->count));
}

static void pack_columns(void *context, size_t index)
{
    const struct forming *forming = context;
    size_t first = index * COLUMNS_AT_ONCE;

    for (size_t term = first; term < MIN(first + COLUMNS_AT_ONCE, forming->panel.width);
         term += STRIP)
        terms_pack_strip(forming->terms, (size_t[]){term, term + 1, term + 2, term + 3},
                         forming->rows,
                         panel_column(&forming->panel, term) + forming->first * STRIP, NULL);
}

static void pack(struct forming *forming, struct row_block rows)
{
    forming->rows = rows;
    team_for(divide_up(forming->panel.width, COLUMNS_AT_ONCE), pack_columns, forming);
}

static void multiply_rows(struct forming *forming, struct pass *pass, struct row_block rows,
                          double *matrix)
{
    if (forming->sparse) {
        sparse_terms_clear(forming->sparse);
        sparse_terms_add_rows(forming->sparse, pass, rows);
        sparse_terms_transpose(forming->sparse);
        sparse_terms_add_normal(forming->sparse, matrix, forming->panel.width);
        return;
    }
    forming->panel.depth = rows.count;
    pack(forming, rows);
    struct normal_update update = {forming->panel, 1, matrix, forming->panel.width};
    pass_for(pass, normal_pieces(&update), normal_add_piece, &update);
}

static void multiply_page(void *context, struct pass *pass, const struct page *page)
{
    struct forming *forming = context;

    for (enum part part = 0; part < FITTED_PARTS; part++) {
        const index_array *rows = &page->parts[part];
        double *matrix = forming->equations->parts[working_part(forming->all, part)].matrix;
        for (size_t done = 0, depth; done < rows->count; done += depth) {
            size_t left = rows->count - done;
            depth = divide_up(left, divide_up(left, forming->most_depth));
            multiply_rows(forming, pass, (struct row_block){page, rows->at + done, depth}, matrix);
        }
    }
}

static void keep_page(void *context, struct pass *pass, const struct page *page)
{
    struct forming *forming = context;

    (void)pass;
    for (size_t part = 0; part < FITTED_PARTS; part++) {
        forming->panel = forming->equations->parts[part].panel;
        forming->first = forming->filled[part];
        size_t count = MIN(page->parts[part].count, forming->panel.depth - forming->first);
        pack(forming, (struct row_block){page, page->parts[part].at, count});
        forming->filled[part] += count;
    }
}

/* The product of two terms, before they are made standard. */
static double raw_product(const struct part_equations *part, size_t term, size_t other)
{
    if (part->matrix)
        return part->rows[MIN(term, other)][MAX(term, other)];
    if (part->sparse)
        return sparse_terms_product(part->sparse, term, other);

    const double *a = panel_column(&part->panel, term);
    const double *b = panel_column(&part->panel, other);
    double sum = 0;
    for (size_t at = 0; at < part->panel.depth * STRIP; at += STRIP)
        sum += a[at] * b[at];
    return sum;
}

ALWAYS_INLINE double standard_product(const struct equations *equations,
                                      const struct part_equations *part, size_t i, size_t j,
                                      double raw)
{
    const double *means = equations->means;

    return (raw - (means[i] * part->sums[j] + means[j] * part->sums[i]) +
            part->size * (means[i] * means[j])) *
           (equations->units[i] * equations->units[j]);
}

void equations_standardise_row(const struct equations *equations, const struct part_equations *part,
                               size_t term, size_t first, size_t end)
{
    const struct equations own = *equations;
    const struct part_equations own_part = *part;
    double *row = part->rows[term];

#pragma omp simd
    for (size_t j = first; j < end; j++)
        row[j] = standard_product(&own, &own_part, term, j, row[j]);
}

static void find_standard(struct equations *equations, size_t term, bool validation_only)
{
    struct part_equations *parts = equations->parts;
    double raw[FITTED_PARTS] = {parts[TRAINING].squares[term], parts[VALIDATION].squares[term]};

    for (size_t part = 0; !equations->centred && part < FITTED_PARTS; part++)
        parts[part].sums[term] = 0;
    equations->means[term] = parts[TRAINING].sums[term] / parts[TRAINING].size;
    double square = raw[TRAINING] - equations->means[term] * parts[TRAINING].sums[term];
    bool dwarfed = !validation_only && raw[TRAINING] < LEAST_BALANCE * raw[VALIDATION];
    bool varies = !dwarfed && square > fmax(LEAST_VARIATION * raw[TRAINING], 1e-300);

    equations->units[term] = varies ? 1 / sqrt(square) : term == equations->count;
    if (validation_only && !varies) {
        equations->units[term] = 1;
        square = standard_product(equations, &parts[VALIDATION], term, term, raw[VALIDATION]);
        equations->validation_only[term] = square > 1e-300;
        equations->units[term] = square > 1e-300 ? 1 / sqrt(square) : 0;
    }
    parts[TRAINING].squares[term] = varies && term < equations->count;
    parts[VALIDATION].squares[term] =
        dwarfed ? 1 / LEAST_BALANCE
                : standard_product(equations, &parts[VALIDATION], term, term, raw[VALIDATION]);
}

void equations_find_standard(struct equations *equations, const struct terms *terms)
{
    for (size_t term = 0; term <= equations->count; term++) {
        find_standard(equations, term,
                      term < equations->count && term_degree(terms, term) == 1 &&
                          terms->inputs->facts.at[*term_factors(terms, term)].validation_only);
        equations->shifts[term] =
            (pooled_mean(equations, term) - equations->means[term]) * equations->units[term];
    }
}

static void take_raw_sums(const struct equations *equations, struct part_equations *part)
{
    size_t constant = equations->count + 1;

    part->size = raw_product(part, constant, constant);
    for (size_t term = 0; term < constant; term++) {
        part->squares[term] = raw_product(part, term, term);
        part->sums[term] = raw_product(part, term, constant);
    }
}

bool term_is_dwarfed(const struct equations *equations, size_t term)
{
    return equations->units[term] == 0 && equations->parts[VALIDATION].squares[term] > 0;
}

/* Makes a band of the upper triangle standard, and copies it to the lower. */
static void complete_band(void *context, size_t index)
{
    const struct equations *equations = context;
    const struct part_equations *part = &equations->parts[index % FITTED_PARTS];
    size_t top = index / FITTED_PARTS * COLUMNS_AT_ONCE;
    size_t width = equations->width;
    size_t bottom = MIN(top + COLUMNS_AT_ONCE, width);

    for (size_t i = top; i < bottom; i++)
        equations_standardise_row(equations, part, i, i, width);
    for (size_t j = top; j < width; j++)
        for (size_t i = top; i < MIN(bottom, j); i++)
            part->matrix[j * width + i] = part->matrix[i * width + j];
}

static bool form_whole(struct forming *forming, struct rows *rows)
{
    struct equations *equations = forming->equations;
    size_t width = equations->width;
    size_t bytes =
        width * LEAST_DEPTH * sizeof(double) > PANEL_BYTES ? WIDE_PANEL_BYTES : PANEL_BYTES;
    size_t depth = MAX(bytes / sizeof(double) / width, LEAST_DEPTH);

    forming->most_depth = MIN(depth, MAX(rows->sizes[TRAINING], rows->sizes[VALIDATION]));
    double *cells =
        memory_prefaulted(&equations->memory, (FITTED_PARTS * width + forming->most_depth) * width);
    for (size_t part = 0; part < FITTED_PARTS; part++) {
        equations->parts[part].matrix = cells;
        for (size_t term = 0; term < width; term++, cells += width)
            equations->parts[part].rows[term] = cells;
    }
    forming->panel = (struct panel){cells, width, 0};
    if (terms_density(forming->terms) < MOST_PANEL_DENSITY)
        sparse_terms_init(forming->sparse = equations->sparse, forming->terms);
    return rows_pass(rows, "forming the normal matrices", multiply_page, forming);
}

static bool form_panels(struct forming *forming, struct rows *rows)
{
    struct equations *equations = forming->equations;
    double *cells = memory_prefaulted(&equations->memory, equations->width * rows_fitted(rows));

    for (size_t part = 0; part < FITTED_PARTS; part++) {
        equations->parts[part].panel = (struct panel){cells, equations->width, rows->sizes[part]};
        cells += equations->width * rows->sizes[part];
    }
    return rows_pass(rows, "arranging the terms", keep_page, forming);
}

static void keep_sparse_page(void *context, struct pass *pass, const struct page *page)
{
    struct sparse_terms *parts = context;

    for (size_t part = 0; part < FITTED_PARTS; part++)
        sparse_terms_add_rows(
            &parts[part], pass,
            (struct row_block){page, page->parts[part].at, page->parts[part].count});
}

static void transpose_part(void *parts, size_t part)
{
    sparse_terms_transpose((struct sparse_terms *)parts + part);
}

static bool form_sparse(struct forming *forming, struct rows *rows)
{
    struct equations *equations = forming->equations;

    for (size_t part = 0; part < FITTED_PARTS; part++) {
        sparse_terms_init(&equations->sparse[part], forming->terms);
        equations->parts[part].sparse = &equations->sparse[part];
    }
    if (!rows_pass(rows, "arranging the terms", keep_sparse_page, equations->sparse))
        return false;
    team_for(FITTED_PARTS, transpose_part, equations->sparse);
    return true;
}

void equations_init(struct equations *equations, const struct terms *terms, const struct rows *rows)
{
    size_t width = panel_width(terms_count(terms) + 2);

    *equations = (struct equations){terms_count(terms), width, rows_fitted(rows),
                                    .centred = !rows->settings->no_intercept};
    ALLOCATE(equations->means, width);
    ALLOCATE(equations->units, width);
    ALLOCATE(equations->shifts, width);
    ALLOCATE(equations->validation_only, width);
    for (size_t part = 0; part < FITTED_PARTS; part++) {
        ALLOCATE(equations->parts[part].rows, width);
        equations->parts[part].squares = memory_aligned(width, sizeof(double));
        ALLOCATE(equations->parts[part].sums, width);
    }
}

bool equations_form(struct equations *equations, const struct terms *terms, struct rows *rows)
{
    static bool (*const forms[])(struct forming *, struct rows *) = {
        [WHOLE_MATRICES] = form_whole, [DENSE_ROWS] = form_panels, [SPARSE_ROWS] = form_sparse};
    struct forming forming = {.equations = equations, .terms = terms, .all = rows};
    size_t count = terms_count(terms);
    enum storage storage = choose_storage((double)count, rows);

    equations_init(equations, terms, rows);
    equations->on_demand = storage != WHOLE_MATRICES;
    if (!forms[storage](&forming, rows))
        return false;
    for (size_t part = 0; part < FITTED_PARTS; part++)
        take_raw_sums(equations, &equations->parts[part]);
    equations_find_standard(equations, terms);
    if (equations->on_demand)
        equations_require(equations, &(uint32_t){(uint32_t)count}, 1);
    else
        team_for(FITTED_PARTS * divide_up(equations->width, COLUMNS_AT_ONCE), complete_band,
                 equations);
    return true;
}

double equations_correlation(const struct equations *equations, size_t term, size_t other)
{
    const struct part_equations *training = &equations->parts[TRAINING];

    if (training->matrix)
        return training->rows[term][other];
    return standard_product(equations, training, term, other, raw_product(training, term, other));
}

void equations_free(struct equations *equations)
{
    for (size_t term = 0; equations->on_demand && term <= equations->count; term++)
        equations_release_rows(equations, term);
    for (size_t part = 0; part < FITTED_PARTS; part++) {
        sparse_terms_free(&equations->sparse[part]);
        free(equations->parts[part].rows);
        free(equations->parts[part].squares);
        free(equations->parts[part].sums);
    }
    free(equations->means);
    free(equations->units);
    free(equations->shifts);
    free(equations->validation_only);
    free(equations->memory);
    *equations = (struct equations){0};
}
