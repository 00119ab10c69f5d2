#include "lib/gmdh/equations.h"

#include "lib/base/simd.h"
#include "lib/base/team.h"

/* A term varies if centring leaves this share of its square, and validation does not dwarf that. */
#define LEAST_VARIATION 1e-12
#define LEAST_BALANCE 1e-100

#define PANEL_BYTES (4 * MIB)
#define HELD_BYTES (256 * MIB)

enum { LEAST_DEPTH = 256, LEAST_ON_DEMAND = 2048, COLUMNS_AT_ONCE = 2 * TILE_WIDTH };

struct forming {
    struct equations *equations;
    const struct terms *terms;
    const struct fit_settings *settings;
    size_t most_depth;
    size_t filled[FITTED_PARTS];

    /* The rows at hand, and where in which panel they go. */
    const struct page *page;
    const uint32_t *rows;
    size_t count;
    struct panel panel;
    size_t first;
};

/* Rows of both matrices that are being made from the panels. */
struct request {
    struct equations *equations;
    index_array terms;
    struct panel chosen[FITTED_PARTS];
};

static bool is_on_demand(double terms, size_t rows)
{
    return rows && terms >= LEAST_ON_DEMAND && terms > 2 * (double)rows;
}

double equations_bytes(double terms, size_t rows)
{
    if (is_on_demand(terms, rows))
        return sizeof(double) * terms * (double)rows + HELD_BYTES;
    return FITTED_PARTS * sizeof(double) * terms * terms;
}

size_t equations_depth(const struct rows *rows)
{
    const struct fit_settings *settings = rows->settings;
    bool all_products = settings->degree > 1 && settings->generator == GENERATOR_EXHAUSTIVE;

    if (all_products || settings->all_terms)
        return 0;
    return MAX(rows->sizes[TRAINING] + rows->sizes[VALIDATION], 1);
}

static void pack_columns(void *context, size_t index)
{
    const struct forming *forming = context;
    size_t first = index * COLUMNS_AT_ONCE;

    for (size_t term = first; term < MIN(first + COLUMNS_AT_ONCE, forming->panel.width); term++)
        term_values(forming->terms, term, forming->page, forming->rows, forming->count,
                    panel_column(&forming->panel, term) + forming->first * STRIP, STRIP);
}

static void pack(struct forming *forming, const uint32_t *rows, size_t count)
{
    forming->rows = rows;
    forming->count = count;
    team_for(divide_up(forming->panel.width, COLUMNS_AT_ONCE), pack_columns, forming);
}

static void multiply_page(void *context, struct pass *pass, const struct page *page)
{
    struct forming *forming = context;

    forming->page = page;
    for (enum part part = 0; part < FITTED_PARTS; part++) {
        const index_array *rows = &page->parts[part];
        double *matrix = forming->equations->parts[working_part(forming->settings, part)].matrix;
        for (size_t done = 0; done < rows->count; done += forming->panel.depth) {
            size_t left = rows->count - done;
            forming->panel.depth = divide_up(left, divide_up(left, forming->most_depth));
            pack(forming, rows->at + done, forming->panel.depth);
            struct normal_update update = {forming->panel, 1, matrix, forming->panel.width};
            pass_for(pass, normal_pieces(&update), normal_add_piece, &update);
        }
    }
}

static void keep_page(void *context, struct pass *pass, const struct page *page)
{
    struct forming *forming = context;

    (void)pass;
    forming->page = page;
    for (size_t part = 0; part < FITTED_PARTS; part++) {
        forming->panel = forming->equations->parts[part].panel;
        forming->first = forming->filled[part];
        size_t count = MIN(page->parts[part].count, forming->panel.depth - forming->first);
        pack(forming, page->parts[part].at, count);
        forming->filled[part] += count;
    }
}

/* The product of two terms, before they are made standard. */
static double raw_product(const struct part_equations *part, size_t term, size_t other)
{
    if (part->matrix)
        return part->rows[MIN(term, other)][MAX(term, other)];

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

static void standardise_row(const struct equations *equations, const struct part_equations *part,
                            size_t term, size_t first, size_t end)
{
    const struct equations own = *equations;
    const struct part_equations own_part = *part;
    double *row = part->rows[term];

#pragma omp simd
    for (size_t j = first; j < end; j++)
        row[j] = standard_product(&own, &own_part, term, j, row[j]);
}

static void find_standard(struct equations *equations, size_t term)
{
    struct part_equations *parts = equations->parts;
    double raw[FITTED_PARTS];

    for (size_t part = 0; part < FITTED_PARTS; part++) {
        raw[part] = raw_product(&parts[part], term, term);
        if (equations->centred)
            parts[part].sums[term] = raw_product(&parts[part], term, equations->count + 1);
    }
    equations->means[term] = parts[TRAINING].sums[term] / parts[TRAINING].size;
    double square = raw[TRAINING] - equations->means[term] * parts[TRAINING].sums[term];
    bool dwarfed = raw[TRAINING] < LEAST_BALANCE * raw[VALIDATION];
    bool varies = !dwarfed && square > fmax(LEAST_VARIATION * raw[TRAINING], 1e-300);

    equations->units[term] = varies ? 1 / sqrt(square) : term == equations->count;
    parts[TRAINING].squares[term] = varies && term < equations->count;
    parts[VALIDATION].squares[term] =
        dwarfed ? 1 / LEAST_BALANCE
                : standard_product(equations, &parts[VALIDATION], term, term, raw[VALIDATION]);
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
        standardise_row(equations, part, i, i, width);
    for (size_t j = top; j < width; j++)
        for (size_t i = top; i < MIN(bottom, j); i++)
            part->matrix[j * width + i] = part->matrix[i * width + j];
}

static bool form_whole(struct forming *forming, struct rows *rows)
{
    struct equations *equations = forming->equations;
    size_t width = equations->width;
    size_t depth = MAX(PANEL_BYTES / sizeof(double) / width, LEAST_DEPTH);

    forming->most_depth = MIN(depth, MAX(rows->sizes[TRAINING], rows->sizes[VALIDATION]));
    double *cells =
        memory_prefaulted(&equations->memory, (FITTED_PARTS * width + forming->most_depth) * width);
    for (size_t part = 0; part < FITTED_PARTS; part++) {
        equations->parts[part].matrix = cells;
        for (size_t term = 0; term < width; term++, cells += width)
            equations->parts[part].rows[term] = cells;
    }
    forming->panel = (struct panel){cells, width, 0};
    return rows_pass(rows, "forming the normal matrices", multiply_page, forming);
}

static bool form_panels(struct forming *forming, struct rows *rows)
{
    struct equations *equations = forming->equations;
    double *cells = memory_prefaulted(&equations->memory, equations->width * equations_depth(rows));

    for (size_t part = 0; part < FITTED_PARTS; part++) {
        equations->parts[part].panel = (struct panel){cells, equations->width, rows->sizes[part]};
        cells += equations->width * rows->sizes[part];
    }
    return rows_pass(rows, "arranging the terms", keep_page, forming);
}

bool equations_form(struct equations *equations, const struct terms *terms, struct rows *rows)
{
    struct forming forming = {.equations = equations, .terms = terms, .settings = rows->settings};
    size_t count = terms_count(terms);
    size_t width = panel_width(count + 2);

    *equations =
        (struct equations){count, width, .centred = !rows->settings->no_intercept,
                           .on_demand = is_on_demand((double)count, equations_depth(rows))};
    ALLOCATE(equations->means, width);
    ALLOCATE(equations->units, width);
    for (enum part part = 0; part < FITTED_PARTS; part++) {
        equations->parts[working_part(rows->settings, part)].size += (double)rows->sizes[part];
        ALLOCATE(equations->parts[part].rows, width);
        equations->parts[part].squares = memory_aligned(width, sizeof(double));
        ALLOCATE(equations->parts[part].sums, width);
    }
    if (!(equations->on_demand ? form_panels : form_whole)(&forming, rows))
        return false;
    for (size_t term = 0; term <= count; term++)
        find_standard(equations, term);
    if (equations->on_demand)
        equations_require(equations, &(uint32_t){(uint32_t)count}, 1);
    else
        team_for(FITTED_PARTS * divide_up(width, COLUMNS_AT_ONCE), complete_band, equations);
    return true;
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
        for (size_t j = first; j < end; j += TILE_WIDTH)
            SIMD_PICK(tile_add)
        (&tiles[0][j - first], COLUMNS_AT_ONCE, 1, panel_column(chosen, top),
         panel_column(&part->panel, j), chosen->depth * STRIP, chosen->depth);
        for (size_t i = top; i < MIN(top + STRIP, request->terms.count); i++) {
            memcpy(part->rows[request->terms.at[i]] + first, tiles[i - top],
                   (end - first) * sizeof(double));
            standardise_row(request->equations, part, request->terms.at[i], first, end);
        }
    }
}

static void release_rows(struct equations *equations, size_t term)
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
            release_rows(equations, term);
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
    for (size_t part = 0; part < FITTED_PARTS; part++)
        request.chosen[part] = choose_columns(&equations->parts[part].panel, &request.terms);
    team_for(FITTED_PARTS * divide_up(width, COLUMNS_AT_ONCE), compute_columns, &request);
    for (size_t part = 0; part < FITTED_PARTS; part++)
        free(request.chosen[part].cells);
    array_free(&request.terms);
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
        release_rows(equations, term);
    for (size_t part = 0; part < FITTED_PARTS; part++) {
        free(equations->parts[part].rows);
        free(equations->parts[part].squares);
        free(equations->parts[part].sums);
    }
    free(equations->means);
    free(equations->units);
    free(equations->memory);
    *equations = (struct equations){0};
}
