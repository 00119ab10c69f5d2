#include "formats/read/matrix/gather.h"

#include "formats/record/table.h"
#include "lib/base/real_bits.h"
#include "lib/base/sort.h"

/* Rows and columns cost memory and time, even if no entry is in them. */
#define MOST_EMPTY ((size_t)1 << 24)

#define LARGEST_STORE (32 * MIB)

enum { PREFETCH_AHEAD = 32 };

/* With the high half of its double. The low half is 0 for every count under two million. */
struct entry {
    uint32_t column;
    uint32_t high;
};

/* A row's entries reach from `start` to that of the next run. */
struct run {
    uint32_t row;
    uint32_t start;
};

struct sorted_block {
    ARRAY(struct run) runs; /* and a last one, below every row */
    struct entry *entries;
    uint32_t *lows; /* NULL if all are 0 */
};

/* Each slot has one. Its blocks lie side by side in stores that are large enough for huge pages. */
struct sorter {
    struct sorted_block block;
    string_array stores;
    size_t size; /* of the latest */
    size_t used;
};

void entries_resize(struct entries *entries, size_t count)
{
    (void)array_resize(&entries->rows, count);
    (void)array_resize(&entries->columns, count);
    (void)array_resize(&entries->values, count);
}

void entries_free(struct entries *entries)
{
    array_free(&entries->rows);
    array_free(&entries->columns);
    array_free(&entries->values);
}

void entries_place(struct entries *entries, struct dense_cursor *cursor)
{
    struct dense_cursor at = *cursor;
    size_t kept = 0;

    entries_resize(entries, entries->values.count);
    for (size_t i = 0; i < entries->values.count; i++) {
        double value = entries->values.at[i];
        entries->rows.at[kept] = (uint32_t)at.row;
        entries->columns.at[kept] = (uint32_t)at.column;
        entries->values.at[kept] = value;
        kept += value != 0;
        if (++at.row < at.height)
            continue;
        at.column++;
        at.row = at.triangle ? at.column + (at.triangle == TRIANGLE_STRICTLY_LOWER) : 0;
    }
    entries_resize(entries, kept);
    *cursor = at;
}

bool gather_check_shape(size_t height, size_t width, size_t entries)
{
    size_t longer = MAX(height, width);

    if (!memory_check_fits((double)entries * sizeof(struct entry) +
                               ((double)height + (double)width) * sizeof(size_t),
                           "it"))
        return fail_at("a matrix of %zu by %zu with %zu entries is too large", height, width,
                       entries);
    if (longer > MAX_TABLE_RECORDS)
        return fail("a matrix of %zu by %zu is too large: the limit is %zu rows and columns",
                    height, width, MAX_TABLE_RECORDS);
    return longer <= entries + MOST_EMPTY ||
           fail("a matrix of %zu by %zu is too large for its %zu entries: the limit is %zu more "
                "rows or columns than entries",
                height, width, entries, MOST_EMPTY);
}

/* Both of these list the runs, and replace each row with the place where its entry belongs. */
static void place_by_counting(index_array *rows, uint32_t top, size_t span,
                              struct sorted_block *block)
{
    uint32_t *restrict row = rows->at;
    uint32_t *restrict next = memory_zeroed(span, sizeof *next);
    struct run *run = array_reserve(&block->runs, MIN(span, rows->count) + 1);

    for (size_t i = 0, count = rows->count; i < count; i++)
        next[row[i] - top]++;
    for (uint32_t r = 0, start = 0; r < span; r++) {
        uint32_t size = next[r];
        *run = (struct run){top + r, next[r] = start};
        run += size > 0;
        start += size;
    }
    block->runs.count = (size_t)(run - block->runs.at);
    for (size_t i = 0, count = rows->count; i < count; i++)
        row[i] = next[row[i] - top]++;
    free(next);
}

static void place_by_sorting(index_array *rows, struct sorted_block *block)
{
    uint64_t *order = memory_resize(NULL, rows->count, sizeof *order);

    for (size_t i = 0; i < rows->count; i++)
        order[i] = (uint64_t)rows->at[i] << 32 | i;
    words_sort_by_key(order, rows->count);
    for (uint32_t place = 0; place < rows->count; place++) {
        if (!place || order[place] >> 32 != order[place - 1] >> 32)
            array_push(&block->runs, (struct run){(uint32_t)(order[place] >> 32), place});
        rows->at[(uint32_t)order[place]] = place;
    }
    free(order);
}

static void *take_room(struct sorter *sorter, size_t bytes)
{
    if (sorter->used + bytes >= sorter->size) {
        sorter->size = MAX(bytes, MIN(4 * sorter->size, LARGEST_STORE));
        sorter->used = 0;
        array_push(&sorter->stores, memory_resize(NULL, sorter->size, 1));
    }
    sorter->used += bytes;
    return sorter->stores.at[sorter->stores.count - 1] + sorter->used - bytes;
}

static void move_entries(const struct entries *entries, struct sorter *sorter)
{
    struct sorted_block *block = &sorter->block;
    const uint32_t *places = entries->rows.at;
    const uint32_t *columns = entries->columns.at;
    const double *values = entries->values.at;
    size_t count = entries->values.count;
    struct entry *sorted = block->entries = take_room(sorter, count * sizeof *sorted);
    uint32_t any_low = 0;

    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&sorted[places[MIN(i + PREFETCH_AHEAD, count - 1)]], 1);
        sorted[places[i]] = (struct entry){columns[i], (uint32_t)(bits_of_double(values[i]) >> 32)};
        any_low |= (uint32_t)bits_of_double(values[i]);
    }
    if (!any_low)
        return;
    block->lows = take_room(sorter, count * sizeof *block->lows);
    for (size_t i = 0; i < count; i++)
        block->lows[places[i]] = (uint32_t)bits_of_double(values[i]);
}

static bool sort_block(void *context, size_t slot)
{
    struct gather *gather = context;
    struct entries *entries = &gather->slots[slot];
    struct sorted_block *block = &gather->sorters[slot].block;
    size_t count = entries->rows.count;
    int32_t top = INT32_MAX;
    int32_t bottom = 0;

    for (size_t i = 0; i < count; i++) {
        top = MIN(top, (int32_t)entries->rows.at[i]);
        bottom = MAX(bottom, (int32_t)entries->rows.at[i]);
    }
    size_t span = count ? (size_t)(bottom - top) + 1 : 0;
    if (span <= 2 * count)
        place_by_counting(&entries->rows, (uint32_t)top, span, block);
    else
        place_by_sorting(&entries->rows, block);
    array_push(&block->runs, (struct run){UINT32_MAX, (uint32_t)count});
    move_entries(entries, &gather->sorters[slot]);
    return true;
}

static bool keep_block(void *context, size_t slot)
{
    struct gather *gather = context;

    array_push(&gather->blocks, gather->sorters[slot].block);
    gather->sorters[slot].block = (struct sorted_block){0};
    gather->count += gather->slots[slot].values.count;
    progress("%zu entries", gather->count);
    return true;
}

static void find_starts(struct gather *gather)
{
    size_t *starts = ALLOCATE(gather->starts, gather->height + 1);

    for (size_t b = 0; b < gather->blocks.count; b++)
        for (const struct run *run = gather->blocks.at[b].runs.at; run->row != UINT32_MAX; run++)
            starts[run->row + 1] += run[1].start - run->start;
    for (size_t row = 0; row < gather->height; row++)
        starts[row + 1] += starts[row];
}

bool gather_run(struct gather *gather, struct pipeline *pipeline)
{
    size_t slots = pipeline_slots();

    ALLOCATE(gather->slots, slots);
    ALLOCATE(gather->sorters, slots);
    pipeline->name = "entries";
    pipeline->slot_bytes = 48 * BLOCK_ENTRIES;
    pipeline_add_parallel(pipeline, "sort", sort_block, gather);
    pipeline_add_ordered(pipeline, "sort", keep_block, gather);
    bool ok = pipeline_run(pipeline);
    for (size_t slot = 0; slot < slots; slot++) {
        entries_free(&gather->slots[slot]);
        struct sorter *sorter = &gather->sorters[slot];
        array_append(&gather->stores, sorter->stores.at, sorter->stores.count);
        array_free(&sorter->stores);
        array_free(&sorter->block.runs);
    }
    free(gather->slots);
    free(gather->sorters);
    if (ok)
        find_starts(gather);
    return ok;
}

/* The first run that is not above `row`. */
static const struct run *find_run(const struct sorted_block *block, size_t row)
{
    const struct run *run = block->runs.at;

    for (size_t count = block->runs.count; count > 1; count -= count / 2)
        run += run[count / 2 - 1].row < row ? count / 2 : 0;
    return run;
}

static double value_at(const struct sorted_block *block, size_t place)
{
    uint64_t bits =
        (uint64_t)block->entries[place].high << 32 | (block->lows ? block->lows[place] : 0);
    double value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

static void add_dense(const struct gather *gather, size_t first, size_t count,
                      struct column *vectors)
{
    size_t width = gather->width;
    double *cells = array_extend(&vectors->reals, count * width);

    memset(cells, 0, count * width * sizeof *cells);
    for (size_t b = 0; b < gather->blocks.count; b++) {
        const struct sorted_block *block = &gather->blocks.at[b];
        for (const struct run *run = find_run(block, first); run->row < first + count; run++)
            for (size_t i = run->start; i < run[1].start; i++)
                cells[(run->row - first) * width + block->entries[i].column] += value_at(block, i);
    }
    for (size_t row = 0; row < count; row++)
        column_end_list(vectors, width);
}

/* Lays out the rows' entries one after another, each row's in the order in which they came. */
static void collect(const struct gather *gather, size_t first, size_t count,
                    uint32_t *restrict columns, double *restrict values)
{
    size_t *next = memory_resize(NULL, count, sizeof *next);

    for (size_t row = 0; row < count; row++)
        next[row] = gather->starts[first + row] - gather->starts[first];
    for (size_t b = 0; b < gather->blocks.count; b++) {
        const struct sorted_block block = gather->blocks.at[b];
        for (const struct run *run = find_run(&block, first); run->row < first + count; run++) {
            size_t to = next[run->row - first];
            for (size_t i = run->start, end = run[1].start; i < end; i++, to++) {
                columns[to] = block.entries[i].column;
                values[to] = value_at(&block, i);
            }
            next[run->row - first] = to;
        }
    }
    free(next);
}

static bool is_canonical(const uint32_t *columns, const double *values, size_t size)
{
    uint32_t faults = size && values[0] == 0;

    for (size_t i = 1; i < size; i++)
        faults |= (columns[i] <= columns[i - 1]) |
                  ((uint32_t)(bits_of_double(values[i]) >> 32) << 1 == 0);
    return !faults;
}

/* Sorts a row, adds up the entries of one column, drops zeros, and gives how many are left. */
static size_t make_canonical(uint32_t *columns, double *values, size_t size)
{
    uint64_t *order = memory_resize(NULL, size, sizeof *order);
    double *given = memcpy(memory_resize(NULL, size, sizeof *given), values, size * sizeof *given);
    size_t kept = 0;

    for (size_t i = 0; i < size; i++)
        order[i] = (uint64_t)columns[i] << 32 | i;
    words_sort_by_key(order, size);
    for (size_t i = 0; i < size; kept += values[kept] != 0) {
        columns[kept] = (uint32_t)(order[i] >> 32);
        for (values[kept] = 0; i < size && order[i] >> 32 == columns[kept]; i++)
            values[kept] += given[(uint32_t)order[i]];
    }
    free(order);
    free(given);
    return kept;
}

static void add_sparse(const struct gather *gather, size_t first, size_t count,
                       struct column *vectors)
{
    const size_t *starts = gather->starts + first;
    uint32_t *columns = array_reserve(&vectors->indices, starts[count] - starts[0]);
    double *values = array_reserve(&vectors->reals, starts[count] - starts[0]);
    size_t end = 0;

    collect(gather, first, count, columns, values);
    for (size_t row = 0; row < count; row++) {
        size_t start = starts[row] - starts[0];
        size_t size = starts[row + 1] - starts[row];
        if (!is_canonical(columns + start, values + start, size))
            size = make_canonical(columns + start, values + start, size);
        if (end < start) {
            memmove(columns + end, columns + start, size * sizeof *columns);
            memmove(values + end, values + start, size * sizeof *values);
        }
        column_end_list(vectors, size);
        end += size;
    }
    vectors->indices.count += end;
    vectors->reals.count += end;
}

void gather_rows(const struct gather *gather, size_t first, size_t count, struct column *vectors)
{
    (vectors->field->type == TYPE_DENSE ? add_dense : add_sparse)(gather, first, count, vectors);
}

void gather_free(struct gather *gather)
{
    for (size_t b = 0; b < gather->blocks.count; b++)
        array_free(&gather->blocks.at[b].runs);
    strings_free(&gather->stores);
    array_free(&gather->blocks);
    free(gather->starts);
    *gather = (struct gather){0};
}
