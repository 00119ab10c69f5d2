#include "converters/hdf5/values.h"

#include "converters/hdf5/numbers.h"

/* Of entries; or of cells, in a dense matrix. */
struct range {
    size_t first;
    size_t count;
};

/* What SciPy compresses is a line here: a cell or a gene, whose entries have indices across it. */
struct loader {
    struct pipeline pipeline;
    struct gather *gather;
    struct numbers data;
    struct range unread;
    size_t block;         /* how much of that a slot takes */
    struct range *ranges; /* by slot */

    struct numbers indices;
    bool by_cells;
    size_t lines;
    int64_t *starts; /* of each line, and of the end */
};

static bool take_range(void *context, size_t slot)
{
    struct loader *loader = context;
    struct range *unread = &loader->unread;
    size_t count = MIN(loader->block, unread->count);

    loader->ranges[slot] = (struct range){unread->first, count};
    *unread = (struct range){unread->first + count, unread->count - count};
    loader->pipeline.exhausted = !count;
    return true;
}

static void load(struct loader *loader, step_function *read)
{
    ALLOCATE(loader->ranges, pipeline_slots());
    pipeline_add_ordered(&loader->pipeline, "read", take_range, loader);
    pipeline_add_parallel(&loader->pipeline, "read", read, loader);
    require(gather_run(loader->gather, &loader->pipeline));
    free(loader->ranges);
}

/* They are rounded as they are read, so 2^53 itself may have been more. */
static bool read_values(const struct loader *loader, struct range range, real_array *values)
{
    if (!numbers_read(&loader->data, H5T_NATIVE_DOUBLE, sizeof(double), range.first, range.count,
                      values->at))
        return false;
    for (size_t i = 0; loader->data.long_integers && i < values->count; i++)
        if (fabs(values->at[i]) >= (double)MOST_EXACT_INTEGER)
            return fail_inexact_integer();
    return true;
}

static size_t line_of(const struct loader *loader, size_t entry)
{
    size_t line = 0;

    for (size_t count = loader->lines; count > 1; count -= count / 2)
        line += (size_t)loader->starts[line + count / 2] <= entry ? count / 2 : 0;
    return line;
}

/* An index past 31 bits is read as the nearest that fits, which is outside any shape. */
static bool read_indices(const struct loader *loader, struct range range, uint32_t *indices)
{
    size_t across = loader->by_cells ? loader->gather->height : loader->gather->width;
    uint32_t greatest = 0;

    if (!numbers_read(&loader->indices, H5T_NATIVE_INT32, sizeof *indices, range.first, range.count,
                      indices))
        return false;
    for (size_t i = 0; i < range.count; i++)
        greatest = MAX(greatest, indices[i]);
    return greatest < across ||
           fail("an entry has the index %d, which is outside the stated shape of %zu %s",
                (int32_t)greatest, across, loader->by_cells ? "genes" : "cells");
}

static bool read_entries(void *context, size_t slot)
{
    const struct loader *loader = context;
    struct entries *entries = &loader->gather->slots[slot];
    struct range range = loader->ranges[slot];

    entries_resize(entries, range.count);
    uint32_t *lines = loader->by_cells ? entries->columns.at : entries->rows.at;
    for (size_t i = 0, line = line_of(loader, range.first); i < range.count; line++)
        for (size_t end = MIN((size_t)loader->starts[line + 1] - range.first, range.count); i < end;
             i++)
            lines[i] = (uint32_t)line;
    return read_indices(loader, range, loader->by_cells ? entries->rows.at : entries->columns.at) &&
           read_values(loader, range, &entries->values);
}

static void read_starts(struct loader *loader, hid_t starts)
{
    size_t stored = dataset_length(loader->indices.dataset);
    size_t lines = loader->lines;

    require(dataset_length(loader->data.dataset) == stored ||
            fail("%s has %zu values, and there are %zu indices", object_path(loader->data.dataset),
                 dataset_length(loader->data.dataset), stored));
    require(dataset_length(starts) == lines + 1 ||
            fail("%s has %zu values, and the stated shape needs %zu", object_path(starts),
                 dataset_length(starts), lines + 1));
    loader->starts = series_read((struct series){starts, NULL}, H5T_NATIVE_INT64);
    bool sound = loader->starts[0] == 0;
    for (size_t line = 0; line < lines; line++)
        sound &= loader->starts[line] <= loader->starts[line + 1];
    require(sound || fail("%s is damaged: it must start at 0 and never fall", object_path(starts)));
    require((size_t)loader->starts[lines] == stored ||
            fail("%s states %lld entries, and there are %zu", object_path(starts),
                 (long long)loader->starts[lines], stored));
}

void values_read_sparse(hid_t group, bool by_cells, struct stored_matrix *matrix)
{
    struct gather *gather = &matrix->entries;
    struct loader loader = {.gather = gather, .by_cells = by_cells};

    loader.data = numbers_open(object_open(group, "data"));
    loader.indices = numbers_open(object_open(group, "indices"));
    loader.lines = by_cells ? gather->width : gather->height;
    read_starts(&loader, object_open(group, "indptr"));
    loader.unread.count = (size_t)loader.starts[loader.lines];

    size_t chunk = MAX(1, MAX(loader.data.chunk, loader.indices.chunk));
    loader.block = divide_up(BLOCK_ENTRIES, chunk) * chunk;
    load(&loader, read_entries);
    free(loader.starts);
}

static bool read_cells(void *context, size_t slot)
{
    const struct loader *loader = context;
    struct entries *entries = &loader->gather->slots[slot];
    struct range cells = loader->ranges[slot];
    size_t genes = loader->gather->height;

    entries_resize(entries, cells.count * genes);
    if (!read_values(loader, cells, &entries->values))
        return false;
    entries_place(entries, &(struct dense_cursor){genes, .column = cells.first});
    return true;
}

void values_read_dense(hid_t dataset, struct stored_matrix *matrix)
{
    struct gather *gather = &matrix->entries;
    struct loader loader = {.gather = gather, .data = numbers_open(dataset)};

    loader.unread.count = gather->height ? gather->width : 0;
    loader.block = divide_up(BLOCK_ENTRIES, MAX(gather->height, 1));
    load(&loader, read_cells);
    matrix->dense = 2 * gather->count >= gather->height * gather->width;
}
