#include "lib/gmdh/sample.h"

#include "lib/base/random.h"
#include "lib/base/sort.h"
#include "lib/base/team.h"

enum { MOST_ROWS = 200000, MOST_CELLS = 4000000, LEAST_ROWS = 100 };

/* The share of the room that the hash aims to fill, so that the last rows get their turn too. */
#define AIMED_SHARE 0.98

struct taking {
    struct sample *sample;
    size_t room;
    uint64_t most_hash;
    const struct page *page;
    index_array chosen; /* its rows */
    uint32_t *order;
};

static double *column_of(const struct sample *sample, double *cells, size_t place)
{
    return cells + sample->page->offsets[sample->sources.at[place]];
}

static void copy_source(void *context, size_t place)
{
    const struct taking *taking = context;
    const struct sample *sample = taking->sample;
    const double *from = page_cells(taking->page, sample->sources.at[place]);
    double *to = column_of(sample, sample->page->cells, place) + sample->count;

    for (size_t i = 0; i < taking->chosen.count; i++)
        to[i] = from[taking->chosen.at[i]];
}

static void take_page(void *context, struct pass *pass, const struct page *page)
{
    struct taking *taking = context;
    index_array *chosen = &taking->chosen;
    size_t kept = 0;

    taking->page = page;
    page_list_fitted(page, chosen);
    for (size_t i = 0; i < chosen->count; i++) {
        chosen->at[kept] = chosen->at[i];
        kept += word_mix(~(page->position + chosen->at[i])) <= taking->most_hash;
    }
    chosen->count = MIN(kept, taking->room - taking->sample->count);
    pass_for(pass, taking->sample->sources.count, copy_source, taking);
    taking->sample->count += chosen->count;
}

static void shuffle_source(void *context, size_t place)
{
    const struct taking *taking = context;
    const struct sample *sample = taking->sample;
    double *cells = column_of(sample, sample->page->cells, place);
    double *room = memory_resize(NULL, sample->count, sizeof *room);

    for (size_t row = 0; row < sample->count; row++)
        room[row] = cells[taking->order[row]];
    memcpy(cells, room, sample->count * sizeof *room);
    free(room);
}

static void sample_init(struct sample *sample, const struct rows *rows, size_t room)
{
    sample->rows = (struct rows){.settings = rows->settings, .page_rows = room, .pooled = true};
    array_pad(&sample->rows.offsets, rows->sources.count);
    for (size_t place = 0; place < sample->sources.count; place++)
        sample->rows.offsets.at[sample->sources.at[place]] = place * room;
    array_push(&sample->rows.kept,
               (struct page){.cells = memory_zeroed(sample->sources.count * room, sizeof(double)),
                             .offsets = sample->rows.offsets.at,
                             .is_split = true});
    sample->page = sample->rows.kept.at;
}

bool sample_take(struct sample *sample, struct rows *rows, const index_array *sources)
{
    struct taking taking = {sample, rows_fitted(rows), .most_hash = UINT64_MAX};
    index_array *own = &sample->sources;

    array_push(own, TARGET_SOURCE);
    array_append(own, sources->at, sources->count);
    array_append(own, rows->weighting.sources.at, rows->weighting.sources.count);
    own->count = indices_sort_distinct(own->at, own->count);
    size_t most = MAX(MIN(MOST_ROWS, MOST_CELLS / own->count), LEAST_ROWS);
    if (taking.room > most) {
        taking.most_hash = (uint64_t)(AIMED_SHARE * (double)most / (double)taking.room * 0x1p64);
        taking.room = most;
    }
    sample_init(sample, rows, taking.room);
    bool ok = rows_pass(rows, "sampling the rows", take_page, &taking);
    array_free(&taking.chosen);

    sample->rows.count = sample->rows.sizes[TRAINING] = sample->page->count = sample->count;
    for (uint32_t row = 0; row < sample->count; row++)
        array_push(&sample->page->parts[TRAINING], row);
    random_order(&(struct random){0}, ALLOCATE(taking.order, sample->count), sample->count);
    team_for(own->count, shuffle_source, &taking);
    free(taking.order);
    page_weigh(sample->page, &rows->weighting);
    return ok;
}

void sample_narrow(struct subsample *part, const struct sample *whole, size_t first, size_t count)
{
    struct sample *sample = &part->sample;

    *part = (struct subsample){*whole, *whole->page};
    sample->rows.kept.at = sample->page = &part->page;
    part->page.parts[TRAINING].at += first;
    part->page.parts[TRAINING].count = sample->count = sample->rows.sizes[TRAINING] = count;
}

struct filling {
    const struct sample *sample;
    struct formula *formula;
    const index_array *sources;
};

/* Of two in the middle it takes the lower, so that the fill is a value that occurs. */
static void find_fill(void *context, size_t place)
{
    const struct filling *filling = context;
    struct formula_source *source = &filling->formula->sources.at[filling->sources->at[place]];
    const double *cells = page_cells(filling->sample->page, filling->sources->at[place]);
    real_array present = {0};

    if (!isnan(source->fill))
        return;
    (void)array_reserve(&present, filling->sample->count);
    for (size_t row = 0; row < filling->sample->count; row++)
        if (!isnan(cells[row]))
            present.at[present.count++] = cells[row];
    reals_sort(present.at, present.count);
    source->fill = present.count ? present.at[(present.count - 1) / 2] : source->range.low;
    array_free(&present);
}

void sample_find_fills(const struct sample *sample, struct formula *formula,
                       const index_array *sources)
{
    team_for(sources->count, find_fill, &(struct filling){sample, formula, sources});
}

struct logging {
    const struct sample *sample;
    const struct formula *formula;
};

static void take_logs(void *context, size_t place)
{
    const struct logging *logging = context;
    const struct sample *sample = logging->sample;
    const struct formula_source *source = &logging->formula->sources.at[sample->sources.at[place]];
    const double *cells = column_of(sample, sample->page->cells, place);
    double *logs = column_of(sample, sample->page->logs, place);

    for (size_t row = 0; source->range.low > 0 && row < sample->count; row++)
        logs[row] = log(filled_cell(source, cells[row]));
}

void sample_keep_logs(struct sample *sample, const struct formula *formula)
{
    ALLOCATE(sample->page->logs, sample->sources.count * sample->rows.page_rows);
    team_for(sample->sources.count, take_logs, &(struct logging){sample, formula});
}

void sample_free(struct sample *sample)
{
    rows_free(&sample->rows);
    array_free(&sample->sources);
    *sample = (struct sample){0};
}
