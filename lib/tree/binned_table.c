#include "lib/tree/binned_table.h"

#include "lib/base/team.h"
#include "lib/tree/binning.h"

/* So many columns can be named in a sparse entry. */
#define MOST_COLUMNS (UINT32_MAX / BINS)

/* Kernels read whole vectors of bins. */
enum { SPARE_BINS = 8 };

static void copy_block(void *context, size_t index)
{
    const struct binned_table *table = context;
    struct table_block block = binned_table_block(table, index);
    size_t width = table->width;

    for (size_t c = 0; c < table->varying.count; c++) {
        const struct binned_column *column = &table->columns[table->varying.at[c]];
        if (column->kind == FEATURE_SPARSE)
            continue;
        const uint8_t *bins = column->bins + block.first;
        uint8_t *cells = table->cells + block.first * width + column->place;
        for (size_t row = 0; row < block.base.count; row++)
            cells[row * width] = bins[row];
    }
}

static void list_entries(struct binned_table *table)
{
    size_t *starts = ALLOCATE(table->starts, table->rows + 2);

    for (size_t c = 0; c < table->varying.count; c++) {
        const index_array *rows = &table->columns[table->varying.at[c]].rows;
        for (size_t i = 0; i < rows->count; i++)
            starts[rows->at[i] + 2]++;
    }
    for (size_t row = 0; row < table->rows; row++)
        starts[row + 2] += starts[row + 1];
    ALLOCATE(table->entries, starts[table->rows + 1]);
    for (size_t c = 0; c < table->varying.count; c++) {
        const struct binned_column *column = &table->columns[table->varying.at[c]];
        for (size_t i = 0; i < column->rows.count; i++)
            table->entries[starts[column->rows.at[i] + 1]++] =
                table->varying.at[c] * BINS + column->bins[i];
    }
}

bool binned_table_init(struct binned_table *table, struct binned_features *features,
                       struct training_set *set)
{
    *table = (struct binned_table){set->rows,
                                   set->target.size,
                                   set->target.codes.at,
                                   set->weights.at,
                                   .column_count = set->features.count,
                                   .set = set};
    ALLOCATE(table->columns, table->column_count);
    if (table->column_count > MOST_COLUMNS)
        return fail("there are more than the limit of %u columns and terms", MOST_COLUMNS);
    if (!bin_columns(table->columns, features, set))
        return false;
    for (uint32_t c = 0; c < table->column_count; c++) {
        struct binned_column *column = &table->columns[c];
        if (column->size <= 1)
            continue;
        array_push(&table->varying, c);
        if (column->kind != FEATURE_SPARSE)
            column->place = (uint32_t)table->width++;
    }
    table->cells = memory_resize(NULL, table->rows, table->width + !table->width);
    team_for(binned_table_blocks(table), copy_block, table);
    if (table->width < table->varying.count)
        list_entries(table);
    return true;
}

void binned_table_free(struct binned_table *table)
{
    for (size_t c = 0; c < table->column_count; c++) {
        free(table->columns[c].bins);
        array_free(&table->columns[c].rows);
    }
    free(table->columns);
    array_free(&table->varying);
    free(table->cells);
    free(table->starts);
    free(table->entries);
}

size_t indices_below(const index_array *indices, size_t bound)
{
    size_t below = 0;

    for (size_t step = (size_t)1 << word_width(indices->count); step; step /= 2)
        if (below + step <= indices->count && indices->at[below + step - 1] < bound)
            below += step;
    return below;
}

const uint8_t *binned_column_read(const struct binned_column *column, size_t first, size_t count,
                                  uint8_t *room)
{
    const index_array *rows = &column->rows;

    if (column->kind != FEATURE_SPARSE)
        return column->bins + first;
    memset(room, column->zero, count);
    for (size_t i = indices_below(rows, first); i < rows->count && rows->at[i] < first + count; i++)
        room[rows->at[i] - first] = column->bins[i];
    return room;
}

static const uint8_t *block_bins(const struct bin_block *base, size_t feature, uint8_t *room)
{
    const struct table_block *block = (const struct table_block *)base;

    return binned_column_read(&block->table->columns[feature], block->first, base->count, room);
}

struct table_block binned_table_block(const struct binned_table *table, size_t index)
{
    size_t first = index * BLOCK_ROWS;

    return (struct table_block){{MIN(BLOCK_ROWS, table->rows - first), block_bins}, table, first};
}

/* The entries of the sparse columns that are left out all fall in the first BINS, and are unused.
 */
void histogram_layout_set(struct histogram_layout *layout, const struct binned_table *table,
                          const uint32_t *columns, size_t count)
{
    uint32_t *offsets = array_resize(&layout->offsets, table->column_count);
    size_t size = table->starts ? BINS : 0;

    memset(offsets, 0, table->column_count * sizeof *offsets);
    layout->dense.count = 0;
    for (size_t c = 0; c < count; c++) {
        const struct binned_column *column = &table->columns[columns[c]];
        offsets[columns[c]] = (uint32_t)size;
        if (column->kind != FEATURE_SPARSE)
            array_push(&layout->dense, (struct histogram_column){column->place, (uint32_t)size});
        size += column->size;
    }
    layout->columns = columns;
    layout->column_count = count;
    layout->size = size + SPARE_BINS;
    layout->source = (struct histogram_source){table->cells,
                                               table->width,
                                               layout->dense.at,
                                               layout->dense.count,
                                               layout->dense.count < count ? table->starts : NULL,
                                               table->entries,
                                               offsets};
}

void histogram_layout_free(struct histogram_layout *layout)
{
    array_free(&layout->offsets);
    array_free(&layout->dense);
}

/* A number's bins are in order, up or down, but for gaps, which are at either end. */
static struct bin_set numbers_of_cut(uint8_t last_passed, uint8_t first_failed)
{
    if (last_passed == MISSING_BIN)
        return (struct bin_set){0};
    if (first_failed == MISSING_BIN)
        return bins_above(MISSING_BIN);
    size_t middle = (last_passed + first_failed - 1U) / 2;
    return last_passed < first_failed ? bins_up_to(middle) : bins_above(middle);
}

static void put_bin(struct bin_set *set, size_t bin, bool member)
{
    set->words[bin / 64] &= ~((uint64_t)1 << bin % 64);
    set->words[bin / 64] |= (uint64_t)member << bin % 64;
}

struct bin_set test_of_cut(enum feature_kind kind, const uint8_t *order, size_t count,
                           size_t passed, bool unseen_pass)
{
    struct bin_set set;

    if (kind == FEATURE_CATEGORY) {
        memset(&set, unseen_pass ? 0xff : 0, sizeof set);
        for (size_t i = 0; i < count; i++)
            put_bin(&set, order[i], i < passed);
        return set;
    }
    set = numbers_of_cut(order[passed - 1], order[passed]);
    put_bin(&set, MISSING_BIN,
            order[0] == MISSING_BIN || (unseen_pass && order[count - 1] != MISSING_BIN));
    return set;
}
