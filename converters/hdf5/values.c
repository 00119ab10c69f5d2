#include "converters/hdf5/values.h"

/* What SciPy compresses is a line here: a cell or a gene, whose entries have indices across it. */
struct loader {
    struct pipeline pipeline;
    struct gather *gather;
    hid_t data;
    bool long_integers;
    size_t next;   /* entry to be read; or cell, if it is dense */
    size_t *first; /* for each slot, what that was */

    hid_t indices;
    bool by_cells;
    size_t lines;
    int64_t *starts; /* of each line, and of the end */
};

static void open_data(struct loader *loader, hid_t data)
{
    hid_t type = series_type((struct series){data, NULL});
    H5T_class_t class = H5Tget_class(type);

    require(class == H5T_INTEGER || class == H5T_FLOAT || class == H5T_ENUM ||
            fail("%s holds no real numbers", object_path(data)));
    loader->data = data;
    loader->long_integers = class == H5T_INTEGER && H5Tget_size(type) > sizeof(int32_t);
}

/* They have been rounded, so 2^53 itself may have been more. */
static bool check_exact(const struct loader *loader, const real_array *values)
{
    for (size_t i = 0; loader->long_integers && i < values->count; i++)
        if (fabs(values->at[i]) >= (double)MOST_EXACT_INTEGER)
            return fail_inexact_integer();
    return true;
}

static void load(struct loader *loader, step_function *read, step_function *place)
{
    ALLOCATE(loader->first, pipeline_slots());
    pipeline_add_ordered(&loader->pipeline, "read", read, loader);
    pipeline_add_parallel(&loader->pipeline, "place", place, loader);
    require(gather_run(loader->gather, &loader->pipeline));
    free(loader->first);
}

/* An index past 31 bits is read as the nearest that fits, which is outside any shape. */
static bool read_entries(void *context, size_t slot)
{
    struct loader *loader = context;
    struct entries *entries = &loader->gather->slots[slot];
    size_t first = loader->first[slot] = loader->next;
    size_t count = MIN(BLOCK_ENTRIES, (size_t)loader->starts[loader->lines] - first);

    entries_resize(entries, count);
    loader->next += count;
    loader->pipeline.exhausted = !count;
    return !count ||
           (dataset_read_rows(loader->indices, H5T_NATIVE_INT32, first, count,
                              loader->by_cells ? entries->rows.at : entries->columns.at) &&
            dataset_read_rows(loader->data, H5T_NATIVE_DOUBLE, first, count, entries->values.at));
}

static size_t line_of(const struct loader *loader, size_t entry)
{
    size_t line = 0;

    for (size_t count = loader->lines; count > 1; count -= count / 2)
        line += (size_t)loader->starts[line + count / 2] <= entry ? count / 2 : 0;
    return line;
}

static bool place_entries(void *context, size_t slot)
{
    const struct loader *loader = context;
    struct entries *entries = &loader->gather->slots[slot];
    uint32_t *lines = loader->by_cells ? entries->columns.at : entries->rows.at;
    const uint32_t *indices = loader->by_cells ? entries->rows.at : entries->columns.at;
    size_t across = loader->by_cells ? loader->gather->height : loader->gather->width;
    size_t first = loader->first[slot];
    size_t count = entries->values.count;
    uint32_t greatest = 0;

    for (size_t i = 0, line = line_of(loader, first); i < count; line++)
        for (size_t end = MIN((size_t)loader->starts[line + 1] - first, count); i < end; i++)
            lines[i] = (uint32_t)line;
    for (size_t i = 0; i < count; i++)
        greatest = MAX(greatest, indices[i]);
    if (greatest >= across)
        return fail("an entry has the index %d, which is outside the stated shape of %zu %s",
                    (int32_t)greatest, across, loader->by_cells ? "genes" : "cells");
    return check_exact(loader, &entries->values);
}

static void read_starts(struct loader *loader, hid_t starts)
{
    size_t stored = dataset_length(loader->indices);
    size_t lines = loader->lines;

    require(dataset_length(loader->data) == stored ||
            fail("%s has %zu values, and there are %zu indices", object_path(loader->data),
                 dataset_length(loader->data), stored));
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
    struct loader loader = {.gather = gather,
                            .indices = object_open(group, "indices"),
                            .by_cells = by_cells,
                            .lines = by_cells ? gather->width : gather->height};

    open_data(&loader, object_open(group, "data"));
    read_starts(&loader, object_open(group, "indptr"));
    load(&loader, read_entries, place_entries);
    free(loader.starts);
}

static bool read_cells(void *context, size_t slot)
{
    struct loader *loader = context;
    struct gather *gather = loader->gather;
    size_t first = loader->first[slot] = loader->next;
    size_t count =
        gather->height ? MIN(divide_up(BLOCK_ENTRIES, gather->height), gather->width - first) : 0;
    double *values = array_resize(&gather->slots[slot].values, count * gather->height);

    loader->next += count;
    loader->pipeline.exhausted = !count;
    return !count || dataset_read_rows(loader->data, H5T_NATIVE_DOUBLE, first, count, values);
}

static bool place_cells(void *context, size_t slot)
{
    const struct loader *loader = context;
    struct entries *entries = &loader->gather->slots[slot];

    entries_place(entries,
                  &(struct dense_cursor){loader->gather->height, .column = loader->first[slot]});
    return check_exact(loader, &entries->values);
}

void values_read_dense(hid_t dataset, struct stored_matrix *matrix)
{
    struct gather *gather = &matrix->entries;
    struct loader loader = {.gather = gather};

    open_data(&loader, dataset);
    load(&loader, read_cells, place_cells);
    matrix->dense = 2 * gather->count >= gather->height * gather->width;
}
