#include "lib/gmdh/measure.h"

enum { SOURCES_AT_ONCE = 8 };

/* In a column of few values, one is common if it has so many rows, and one row in FEW_VALUES. */
enum { FEW_VALUES = 50, LEAST_COMMON = 5 };

/* A page's cells, each times this, have a finite sum. */
#define SHRINK 0x1p-17

struct measuring {
    const struct rows *rows;
    struct source_measure *measures;
    size_t sizes[PARTS];
    const struct page *page;
};

static const struct variable *variable_of(const struct rows *rows, size_t source)
{
    return &rows->variables.list.at[rows->sources.at[source].variable];
}

static void measure_numbers(struct source_measure *measure, enum part part, const double *cells,
                            const index_array *rows)
{
    struct limits range = measure->ranges[part];
    size_t present = 0;
    double sum = 0;

    for (size_t i = 0; i < rows->count; i++) {
        double value = cells[rows->at[i]];
        if (isnan(value))
            continue;
        range = (struct limits){MIN(range.low, value), MAX(range.high, value)};
        sum += value * SHRINK;
        present++;
    }
    measure->ranges[part] = range;
    measure->counts[0][part] += rows->count - present;
    if (part != TRAINING || !present)
        return;
    measure->present += present;
    measure->mean += (sum / (double)present / SHRINK - measure->mean) *
                     ((double)present / (double)measure->present);
}

/* Values are listed as they come, so those after the training rows' own are in none of them. */
static bool hides_value(const struct rows *rows, const struct page *page, const double *cells)
{
    double values[FEW_VALUES + 1] = {0};
    size_t counts[FEW_VALUES] = {0};
    size_t listed = 0;
    size_t trained = 0;
    size_t common = MAX(LEAST_COMMON, MIN(rows->count, rows->page_rows) / FEW_VALUES);

    for (enum part part = 0; part < PARTS; part++) {
        for (size_t i = 0; i < page->parts[part].count; i++) {
            double value = cells[page->parts[part].at[i]];
            size_t at = 0;
            values[listed] = value = isnan(value) ? INFINITY : value;
            while (values[at] != value)
                at++;
            if (at == FEW_VALUES)
                return false;
            listed += at == listed;
            counts[at]++;
        }
        trained = working_part(rows, part) == TRAINING ? listed : trained;
    }
    while (trained < listed && counts[trained] < common)
        trained++;
    return trained < listed;
}

static void measure_source(const struct measuring *measuring, size_t source)
{
    const struct rows *all = measuring->rows;
    const struct page *page = measuring->page;
    const double *cells = page_cells(page, source);
    struct source_measure *measure = &measuring->measures[source];

    for (enum part part = 0; part < PARTS; part++) {
        const index_array *rows = &page->parts[part];
        if (!variable_of(all, source)->category)
            measure_numbers(measure, working_part(all, part), cells, rows);
        else
            for (size_t i = 0; i < rows->count; i++)
                measure->counts[(size_t)cells[rows->at[i]]][working_part(all, part)]++;
    }
    if (source != TARGET_SOURCE && !all->split.ordered && !all->split.rotated && !measure->hidden)
        measure->hidden = hides_value(all, page, cells);
}

static void measure_some(void *context, size_t index)
{
    const struct measuring *measuring = context;
    size_t first = index * SOURCES_AT_ONCE;

    for (size_t s = first; s < MIN(first + SOURCES_AT_ONCE, measuring->rows->sources.count); s++)
        measure_source(measuring, s);
}

static void measure_page(void *context, struct pass *pass, const struct page *page)
{
    struct measuring *measuring = context;

    measuring->page = page;
    for (size_t part = 0; part < PARTS; part++)
        measuring->sizes[part] += page->parts[part].count;
    pass_for(pass, divide_up(measuring->rows->sources.count, SOURCES_AT_ONCE), measure_some,
             measuring);
}

struct source_measure *sources_measure(struct rows *rows)
{
    struct measuring measuring = {.rows = rows};
    size_t count = rows->sources.count;
    size_t hidden = 0;

    ALLOCATE(measuring.measures, count);
    for (size_t s = 0; s < count; s++) {
        ALLOCATE(measuring.measures[s].counts, MAX(variable_of(rows, s)->levels.count, 1));
        for (size_t part = 0; part < PARTS; part++)
            measuring.measures[s].ranges[part] = (struct limits){INFINITY, -INFINITY};
    }
    bool ok = rows_pass(rows, "measuring the columns", measure_page, &measuring);
    while (hidden < count && !measuring.measures[hidden].hidden)
        hidden++;
    if (ok && hidden == count) {
        rows_count_parts(rows, measuring.sizes);
        return measuring.measures;
    }
    source_measures_free(measuring.measures, count);
    if (!ok)
        return NULL;
    warn("the split would keep a common value of '%s' from the training rows, so its parts are "
         "rotated in each period",
         variable_of(rows, hidden)->name);
    rows->split.rotated = true;
    rows_split_anew(rows);
    return sources_measure(rows);
}

void source_measures_free(struct source_measure *measures, size_t count)
{
    for (size_t s = 0; s < count; s++)
        free(measures[s].counts);
    free(measures);
}
