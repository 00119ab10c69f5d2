/* Which of many sources the search for shapes looks at. */
#include "lib/base/sort.h"
#include "lib/gmdh/bins.h"
#include "lib/gmdh/candidates.h"

enum { LEAST_OTHERS = 16, MOST_SOURCES = 128 };

/* A number's bins are about equal, by so many of the first page's rows. */
enum { COARSE_BINS = 8, PROBES = 4 * COARSE_BINS, SOURCES_AT_ONCE = 16 };

struct coarse_source {
    double centre, unit; /* bring a number within what floats can tell apart */
    float edges[COARSE_BINS - 1];
    struct coarse_bin {
        double weight, residual;
    } * bins;
    size_t count;
};

struct ranking {
    const struct solution *line;
    const struct terms *terms;
    struct coarse_source *sources;
    size_t count;
    double squares; /* of the residuals */

    const struct page *page;
    index_array rows;
    real_array weights;
    real_array residuals; /* times the weights */
};

static void start_source(const struct ranking *ranking, size_t index)
{
    const struct formula_source *source = &ranking->terms->inputs->formula->sources.at[index];
    const double *cells = page_cells(ranking->page, index);
    struct coarse_source *coarse = &ranking->sources[index];
    const struct inputs *inputs = ranking->terms->inputs;
    struct factor own = formula_factor(inputs->formula, inputs->sources[index].first);
    double probes[PROBES];

    coarse->centre = own.centre;
    coarse->unit = own.unit;
    coarse->count = MAX(source->values.count, COARSE_BINS);
    ALLOCATE(coarse->bins, coarse->count);
    for (size_t i = 0; i < PROBES; i++)
        probes[i] = filled_cell(source, cells[ranking->rows.at[i * ranking->rows.count / PROBES]]);
    reals_sort(probes, PROBES);
    for (size_t i = 1; i < COARSE_BINS; i++)
        coarse->edges[i - 1] =
            (float)((probes[i * PROBES / COARSE_BINS - 1] - own.centre) * own.unit);
}

static void add_source(const struct ranking *ranking, size_t index)
{
    const struct formula_source *source = &ranking->terms->inputs->formula->sources.at[index];
    const double *cells = page_cells(ranking->page, index);
    const struct coarse_source coarse = ranking->sources[index];
    bool is_text = source->kind == FEATURE_CATEGORY;

    for (size_t first = 0; first < ranking->rows.count; first += FACTOR_ROWS) {
        const uint32_t *rows = ranking->rows.at + first;
        size_t count = MIN(ranking->rows.count - first, FACTOR_ROWS);
        float xs[FACTOR_ROWS];
        int32_t bins[FACTOR_ROWS];
        for (size_t i = 0; i < count; i++)
            xs[i] = (float)((filled_cell(source, cells[rows[i]]) - coarse.centre) * coarse.unit);
        for (size_t i = 0; i < count; i++) {
            bins[i] = 0;
            for (size_t edge = 0; edge + 1 < COARSE_BINS; edge++)
                bins[i] += xs[i] > coarse.edges[edge];
        }
        for (size_t i = 0; i < count; i++) {
            struct coarse_bin *bin = &coarse.bins[is_text ? (int32_t)xs[i] : bins[i]];
            bin->weight += ranking->weights.at[first + i];
            bin->residual += ranking->residuals.at[first + i];
        }
    }
}

static void add_sources(void *context, size_t index)
{
    const struct ranking *ranking = context;
    size_t first = index * SOURCES_AT_ONCE;

    for (size_t s = MAX(first, FIRST_SOURCE); s < MIN(first + SOURCES_AT_ONCE, ranking->count);
         s++) {
        if (!ranking->sources[s].bins)
            start_source(ranking, s);
        add_source(ranking, s);
    }
}

static void add_page(void *context, struct pass *pass, const struct page *page)
{
    struct ranking *ranking = context;
    index_array *rows = &ranking->rows;
    double room[FACTOR_ROWS];

    ranking->page = page;
    page_list_fitted(page, rows);
    double *weights = array_resize(&ranking->weights, rows->count);
    double *residuals = array_resize(&ranking->residuals, rows->count);
    for (size_t first = 0; first < rows->count; first += FACTOR_ROWS) {
        struct row_block block = block_of(page, rows->at, rows->count, first);
        const double *roots = block_roots(block, room);
        solution_residuals(ranking->line, ranking->terms, block, residuals + first);
        for (size_t row = 0, at = first; row < block.count; row++, at++) {
            weights[at] = roots[row] * roots[row];
            ranking->squares += weights[at] * residuals[at] * residuals[at];
            residuals[at] *= weights[at];
        }
    }
    if (rows->count)
        pass_for(pass, divide_up(ranking->count, SOURCES_AT_ONCE), add_sources, ranking);
}

/* Less what chance gives each bin. */
static double gain_of(const struct coarse_source *coarse, double mean_square)
{
    double gain = 0;

    for (const struct coarse_bin *bin = coarse->bins; bin < coarse->bins + coarse->count; bin++)
        gain += bin->weight > 0 ? bin->residual * bin->residual / bin->weight - mean_square : 0;
    return gain;
}

/* The line's own come first, by the sizes of their weights. Gives how many those are. */
static size_t put_line_first(const struct ranking *ranking, double *gains)
{
    const struct solution *line = ranking->line;
    size_t count = 0;

    for (size_t i = 0; i < line->terms.count; i++) {
        size_t source = term_input(ranking->terms, line->terms.at[i], 0)->source;
        count += gains[source] < 2 * ranking->squares;
        gains[source] = fmax(gains[source], (2 + fabs(line->weights[i].high)) * ranking->squares);
    }
    return count;
}

static void keep_best(index_array *chosen, const struct ranking *ranking, size_t rows)
{
    double *gains = memory_zeroed(ranking->count, sizeof *gains);
    candidate *order = memory_resize(NULL, chosen->count, sizeof *order);

    for (size_t s = FIRST_SOURCE; s < ranking->count; s++)
        gains[s] = gain_of(&ranking->sources[s], ranking->squares / (double)rows);
    size_t own = put_line_first(ranking, gains);
    size_t wanted = MIN(MIN(MAX(own + LEAST_OTHERS, USUAL_SOURCES), MOST_SOURCES), chosen->count);
    for (size_t i = 0; i < chosen->count; i++)
        order[i] = candidate_of(-gains[chosen->at[i]], 0, chosen->at[i]);
    candidates_select(order, chosen->count, wanted, false);
    for (chosen->count = 0; chosen->count < wanted; chosen->count++)
        chosen->at[chosen->count] = candidate_term(order[chosen->count]);
    indices_sort(chosen->at, chosen->count);
    free(gains);
    free(order);
}

static bool source_varies(const struct inputs *inputs, size_t source)
{
    const struct source_facts *facts = &inputs->sources[source];

    if (inputs->formula->sources.at[source].kind == FEATURE_CATEGORY)
        return facts->values > 1;
    return !inputs->facts.at[facts->first].constant ||
           (facts->gaps && !inputs->facts.at[facts->first + 1].constant);
}

bool bins_choose_sources(index_array *chosen, const struct solution *line,
                         const struct terms *terms, struct rows *rows)
{
    struct ranking ranking = {line, terms, .count = rows->sources.count};

    for (uint32_t s = FIRST_SOURCE; s < ranking.count; s++)
        if (source_varies(terms->inputs, s))
            array_push(chosen, s);
    if (chosen->count <= USUAL_SOURCES)
        return true;
    ALLOCATE(ranking.sources, ranking.count);
    bool ok = rows_pass(rows, "ranking the columns", add_page, &ranking);
    if (ok)
        keep_best(chosen, &ranking, rows_fitted(rows));
    for (size_t s = 0; s < ranking.count; s++)
        free(ranking.sources[s].bins);
    free(ranking.sources);
    array_free(&ranking.rows);
    array_free(&ranking.weights);
    array_free(&ranking.residuals);
    return ok;
}
