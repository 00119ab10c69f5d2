#include "lib/gmdh/rows.h"

#include <sys/stat.h>

#include "formats/read/input.h"
#include "formats/record/flow.h"
#include "lib/base/team.h"

#define KEEP_BYTES (96 * MIB)

/* The temporary folder may itself be in memory, of which a file's pages take at most this. */
#define SPOOL_SHARE 0.125

static size_t page_bytes(const struct rows *rows)
{
    return rows->variables.list.count * rows->stride * sizeof(double);
}

/* Empties the page for the rows after `before`, which may be itself, or NULL at the start. */
static void page_begin(const struct rows *rows, struct page *page, const struct page *before)
{
    size_t lags = rows->settings->lags;

    if (!page->cells)
        page->cells = memory_zeroed(page_bytes(rows), 1);
    for (size_t v = 0; before && lags && v < rows->variables.list.count; v++)
        memmove(page->cells + v * rows->stride, before->cells + v * rows->stride + before->count,
                lags * sizeof(double));
    page->position = before ? before->position + before->count : 0;
    page->count = 0;
    page->is_split = false;
}

/* Takes the batch's rows from `*taken` on, until either ends. */
static bool page_fill(struct rows *rows, struct page *page, const struct batch *batch,
                      size_t *taken)
{
    size_t count = MIN(batch->count - *taken, rows->page_rows - page->count);
    double *cells = page->cells + rows->settings->lags + page->count;

    page->count += count;
    *taken += count;
    return !count ||
           variables_fill(&rows->variables, batch, *taken - count, count, cells, rows->stride);
}

static void page_split(const struct rows *rows, struct page *page)
{
    size_t lags = rows->settings->lags;

    page->offsets = rows->offsets.at;
    const double *target = page_cells(page, TARGET_SOURCE);
    for (size_t part = 0; part < PARTS; part++)
        page->parts[part].count = 0;
    for (size_t row = 0; row < page->count; row++) {
        if (isnan(target[row]) || page->position + row < lags)
            continue;
        enum part part = split_part(&rows->split, page->position + row - lags, rows->count - lags);
        array_push(&page->parts[part], (uint32_t)row);
    }
    page_weigh(page, &rows->weighting);
    page->is_split = true;
}

static bool are_repeatable(const string_array *files)
{
    struct stat status;

    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->at[i], "-") == 0 || stat(files->at[i], &status) != 0 ||
            !S_ISREG(status.st_mode))
            return false;
    return true;
}

bool rows_open(struct rows *rows, const struct reader *input, const string_array *files,
               const struct fit_settings *settings)
{
    *rows = (struct rows){.settings = settings,
                          .files = are_repeatable(files) ? files : NULL,
                          .schema = &input->head.schema,
                          .split = settings->split,
                          .pooled = settings->all_terms};
    rows->spool.limit = rows->files ? (size_t)(memory_limit() * SPOOL_SHARE) : 0;
    if (!variables_choose(&rows->variables, rows->schema, settings))
        return false;

    /* Each page costs a sweep over the normal matrices, so a wide one may be larger. */
    size_t row_bytes = rows->variables.list.count * sizeof(double);
    size_t least = MAX(MIN(128 * MIB / row_bytes, 1024), 16);
    rows->page_rows = MAX(MIN(8 * MIB / row_bytes, 65536), least);
    rows->stride = settings->lags + rows->page_rows;
    return memory_check_fits(2 * (double)page_bytes(rows), "a page of rows");
}

/* A large input keeps only the page at hand. */
static bool release_pages(struct rows *rows)
{
    bool ok = true;

    for (size_t i = 0; ok && i < rows->kept.count; i++)
        ok = spool_append(&rows->spool, rows->kept.at[i].cells, page_bytes(rows));
    SWAP(struct page, rows->kept.at[0], rows->kept.at[rows->kept.count - 1]);
    while (rows->kept.count > 1)
        page_free(&rows->kept.at[--rows->kept.count]);
    return ok;
}

static bool next_page(struct rows *rows)
{
    size_t count = rows->kept.count;

    rows->large |= count && (count + 1) * page_bytes(rows) > KEEP_BYTES;
    if (rows->large) {
        bool ok = release_pages(rows);
        page_begin(rows, rows->kept.at, rows->kept.at);
        return ok;
    }
    array_pad(&rows->kept, count + 1);
    page_begin(rows, &rows->kept.at[count], count ? &rows->kept.at[count - 1] : NULL);
    return true;
}

static bool gather(void *context, struct batch *batch, size_t slot)
{
    struct rows *rows = context;

    (void)slot;
    for (size_t taken = 0; taken < batch->count;)
        if (((rows->count + taken) % rows->page_rows == 0 && !next_page(rows)) ||
            !page_fill(rows, &rows->kept.at[rows->kept.count - 1], batch, &taken))
            return false;
    rows->count += batch->count;
    return true;
}

static void add_source(struct rows *rows, size_t variable, size_t lag)
{
    array_push(&rows->sources, (struct lagged_variable){variable, lag});
    array_push(&rows->offsets, variable * rows->stride + rows->settings->lags - lag);
}

static void list_sources(struct rows *rows)
{
    add_source(rows, TARGET_VARIABLE, 0);
    for (size_t v = 0; v < rows->variables.list.count; v++)
        for (size_t i = 0; i < rows->variables.list.at[v].lags; i++)
            add_source(rows, v, rows->variables.list.at[v].first_lag + i);
}

bool rows_load(struct rows *rows, struct reader *input)
{
    struct flow flow = {.pipeline.name = "loading"};

    flow_read(&flow, input);
    flow_add_ordered(&flow, "gather", gather, rows);
    if (!flow_run(&flow, NULL) || (rows->large && !release_pages(rows)))
        return false;
    if (rows->large) {
        page_free(&rows->kept.at[--rows->kept.count]);
        detail("the rows are too many to keep, so each pass reads %s",
               rows->spool.dropped ? "the input again" : "a temporary file");
    }
    if (!variables_finish(&rows->variables, rows->count))
        return false;
    list_sources(rows);
    return true;
}

void rows_count_parts(struct rows *rows, const size_t sizes[PARTS])
{
    size_t unused = rows->count - MIN(rows->count, rows->settings->lags);

    for (size_t part = 0; part < PARTS; part++)
        unused -= rows->sizes[part] = sizes[part];
    if (unused)
        warn("left out %zu of %zu rows that have no value of the target '%s'", unused, rows->count,
             rows->variables.list.at[TARGET_VARIABLE].name);
}

void rows_split_anew(struct rows *rows)
{
    for (size_t i = 0; i < rows->kept.count; i++)
        rows->kept.at[i].is_split = false;
}

void rows_free(struct rows *rows)
{
    for (size_t i = 0; i < rows->kept.count; i++)
        page_free(&rows->kept.at[i]);
    array_free(&rows->kept);
    array_free(&rows->sources);
    array_free(&rows->offsets);
    array_free(&rows->weighting.sources);
    spool_free(&rows->spool);
    variables_free(&rows->variables);
}

struct pass {
    struct rows *rows;
    struct page pages[2]; /* taken in turn */
    size_t loaded;        /* how many so far */
    bool ahead;           /* the next one is among them, or there is none */
    bool failed;
    struct error error;

    struct reader *reader;
    struct pending_batch pending;
    size_t taken;

    void (*job)(void *context, size_t index);
    void *context;
};

static bool fail_changed(void)
{
    return fail("the input changed while it was being read");
}

static bool reread_page(struct pass *pass, struct page *page, size_t count)
{
    struct rows *rows = pass->rows;

    if (!pass->reader) {
        pass->reader = input_open(rows->files->at, rows->files->count, rows->settings->reading);
        if (!pass->reader)
            return false;
        if (!schema_agrees(rows->schema, &pass->reader->head.schema))
            return fail_changed();
    }
    while (page->count < count && !pass->reader->done) {
        if (pass->taken == pass->pending.batch.count) {
            pass->taken = 0;
            if (!reader_fetch(pass->reader, &pass->pending) ||
                !reader_decode(pass->reader, &pass->pending))
                return false;
        }
        if (!page_fill(rows, page, &pass->pending.batch, &pass->taken))
            return false;
    }
    return page->count == count || fail_changed();
}

/* Runs on any thread, so a failure is kept for the one that leads. */
static void load_page(struct pass *pass)
{
    struct rows *rows = pass->rows;
    size_t number = pass->loaded++;
    struct page *page = &pass->pages[number % 2];
    size_t count = MIN(rows->page_rows, rows->count - number * rows->page_rows);

    page_begin(rows, page, number ? &pass->pages[(number - 1) % 2] : NULL);
    if (rows->spool.dropped) {
        warnings_suppress(true);
        pass->failed = !reread_page(pass, page, count);
        warnings_suppress(false);
    } else {
        pass->failed =
            !spool_read(&rows->spool, number * page_bytes(rows), page->cells, page_bytes(rows));
        page->count = count;
    }
    if (pass->failed)
        pass->error = *error_latest();
    else
        page_split(rows, page);
}

bool rows_pass(struct rows *rows, const char *purpose, page_function *visit, void *context)
{
    struct pass pass = {.rows = rows};
    size_t pages = divide_up(rows->count, rows->page_rows);

    for (size_t number = 0; number < pages; number++) {
        struct page *page = rows->large ? &pass.pages[number % 2] : &rows->kept.at[number];
        if (rows->large && pass.loaded == number)
            load_page(&pass);
        if (pass.failed)
            break;
        if (!page->is_split)
            page_split(rows, page);
        pass.ahead = !rows->large || number + 1 == pages;
        progress("%s: %zu of %zu rows", purpose, page->position, rows->count);
        visit(context, &pass, page);
    }
    page_free(&pass.pages[0]);
    page_free(&pass.pages[1]);
    pending_batch_free(&pass.pending);
    reader_close(pass.reader);
    if (pass.failed)
        *error_latest() = pass.error;
    return !pass.failed;
}

static void load_or_work(void *context, size_t index)
{
    struct pass *pass = context;

    if (index)
        pass->job(pass->context, index - 1);
    else
        load_page(pass);
}

void pass_for(struct pass *pass, size_t count, void (*job)(void *context, size_t index),
              void *context)
{
    pass->job = job;
    pass->context = context;
    if (pass->ahead)
        team_for(count, job, context);
    else
        team_for(count + 1, load_or_work, pass);
    pass->ahead = true;
}
