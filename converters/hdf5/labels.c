#include "converters/hdf5/labels.h"

#include "lib/base/number.h"

struct table *labels_create(const char *name, size_t count)
{
    struct table *labels = table_create(name);

    batch_end_records(&labels->records, count, 1);
    return labels;
}

/* A name that is taken, or that the vector will have, gets underscores. */
static struct column *add_column(struct table *labels, const char *name, enum type type)
{
    size_t column = labels->schema.count;
    byte_array unique = {0};

    bytes_printf(&unique, "%s", name);
    while (schema_find(&labels->schema, unique.at) != NO_COLUMN || !strcmp(unique.at, "values"))
        bytes_printf(&unique, "_");
    struct field *field =
        schema_add(&labels->schema, unique.at, type, column ? ROLE_ANNOTATION : ROLE_IDENTIFIER);
    array_free(&unique);
    return batch_reset_column(&labels->records, column, field);
}

static struct dictionary *latest_values(const struct table *labels)
{
    return &labels->schema.at[labels->schema.count - 1]->values;
}

static void check_length(const struct table *labels, hid_t list)
{
    size_t length = dataset_length(list);

    require(length == labels->records.count ||
            fail("%s has %zu value%s, and the matrix has %zu %s", object_path(list), length,
                 PLURAL(length), labels->records.count,
                 strcmp(labels->name, "columns") == 0 ? "cells" : "genes"));
}

static int64_t *read_integers(const struct table *labels, struct series series)
{
    check_length(labels, series.dataset);
    return series_read(series, H5T_NATIVE_INT64);
}

/* h5py stores booleans as an enumeration of FALSE and TRUE. */
static void add_integers(struct table *labels, const char *name, struct series series,
                         const int64_t *mask)
{
    hid_t type = series_type(series);
    bool boolean = H5Tget_class(type) == H5T_ENUM && H5Tget_nmembers(type) == 2;
    struct column *column = add_column(labels, name, boolean ? TYPE_NOMINAL : TYPE_INT);
    int64_t *integers = read_integers(labels, series);

    if (boolean) {
        dictionary_add(latest_values(labels), text_of("False"));
        dictionary_add(latest_values(labels), text_of("True"));
    }
    for (size_t row = 0; row < labels->records.count; row++)
        if (mask && mask[row])
            column_add_missing(column);
        else
            column_add_integer(column, boolean ? integers[row] != 0 : integers[row]);
    free(integers);
}

static void add_reals(struct table *labels, const char *name, struct series series,
                      const int64_t *mask)
{
    struct column *column = add_column(labels, name, TYPE_FLOAT);
    double *reals = series_read(series, H5T_NATIVE_DOUBLE);

    for (size_t row = 0; row < labels->records.count; row++)
        column_add_real(column, mask && mask[row] ? NAN : reals[row]);
    free(reals);
}

/* False if it holds neither text nor numbers. */
static bool add_plain(struct table *labels, const char *name, struct series series,
                      const int64_t *mask)
{
    H5T_class_t class = H5Tget_class(series_type(series));

    check_length(labels, series.dataset);
    if (class == H5T_STRING)
        series_read_strings(series, mask, add_column(labels, name, TYPE_STRING));
    else if (class == H5T_FLOAT)
        add_reals(labels, name, series, mask);
    else if (class == H5T_INTEGER || class == H5T_ENUM)
        add_integers(labels, name, series, mask);
    else
        return false;
    return true;
}

/* `list` is a dataset, or a group of `values` and the `mask` of those that are missing. */
static bool add_nullable(struct table *labels, const char *name, hid_t list)
{
    if (!object_is_group(list))
        return add_plain(labels, name, (struct series){list, NULL}, NULL);
    if (!object_exists(list, "mask"))
        return false;
    int64_t *mask = read_integers(labels, (struct series){object_open(list, "mask"), NULL});
    bool added = add_plain(labels, name, (struct series){object_open(list, "values"), NULL}, mask);
    free(mask);
    return added;
}

/* Adds a nominal that declares the list's values, and gives the code of each. */
static struct column *declare(struct table *labels, const char *name, hid_t list,
                              integer_array *codes)
{
    size_t count = dataset_length(object_is_group(list) ? object_open(list, "values") : list);
    byte_array text = {0};

    require(memory_check_fits(16 * (double)count, "a list in it"));
    struct table *values = labels_create("categories", count);
    require(add_nullable(values, name, list) ||
            fail("%s holds neither text nor numbers", object_path(list)));
    const struct column *from = batch_column(&values->records, 0);
    struct column *column = add_column(labels, name, TYPE_NOMINAL);
    for (size_t i = 0; i < count; i++) {
        text.count = 0;
        if (from->field->type == TYPE_FLOAT)
            bytes_put_real(&text, from->reals.at[i]);
        else
            table_label(values, i, &text);
        array_push(codes,
                   (int64_t)dictionary_add(latest_values(labels),
                                           (struct text){text.at ? text.at : "", text.count}));
    }
    array_free(&text);
    table_release(values);
    return column;
}

static void add_categorical(struct table *labels, const char *name, struct series series,
                            hid_t categories)
{
    integer_array codes = {0};
    int64_t *stored = read_integers(labels, series);
    struct column *column = declare(labels, name, categories, &codes);

    for (size_t row = 0; row < labels->records.count; row++) {
        require(stored[row] < (int64_t)codes.count ||
                fail("the column '%s' has the code %lld, and only %zu categories", name,
                     (long long)stored[row], codes.count));
        if (stored[row] < 0)
            column_add_missing(column);
        else
            column_add_integer(column, codes.at[stored[row]]);
    }
    array_free(&codes);
    free(stored);
}

void labels_add_nominal(struct table *labels, const char *name, hid_t list)
{
    integer_array codes = {0};

    check_length(labels, list);
    struct column *column = declare(labels, name, list, &codes);
    for (size_t row = 0; row < codes.count; row++)
        column_add_integer(column, codes.at[row]);
    array_free(&codes);
}

/* Without its names, the first annotation would pass for them. */
static void pass_over(const struct table *labels, const char *name, hid_t list)
{
    require(labels->schema.count || fail("%s holds no names", object_path(list)));
    warn("left out the annotation '%s', which holds neither text nor numbers", name);
}

/* AnnData 0.7 has an attribute refer to the categories, and later ones put them beside the codes.
 */
void labels_add(struct table *labels, const char *name, hid_t list)
{
    bool grouped = object_exists(list, "codes");
    hid_t categories =
        grouped ? object_open(list, "categories") : attribute_target(list, "categories");

    if (categories >= 0)
        add_categorical(labels, name,
                        (struct series){grouped ? object_open(list, "codes") : list, NULL},
                        categories);
    else if (!add_nullable(labels, name, list))
        pass_over(labels, name, list);
}

/* Before AnnData 0.7, a frame is a list of records, with their categories in /uns. */
static void add_members(struct table *labels, hid_t root, hid_t frame)
{
    hid_t type = series_type((struct series){frame, NULL});
    byte_array path = {0};

    require((H5Tget_class(type) == H5T_COMPOUND && H5Tget_nmembers(type) > 0) ||
            fail("%s is not a data frame", object_path(frame)));
    for (int i = 0; i < H5Tget_nmembers(type); i++) {
        char *member = H5Tget_member_name(type, (unsigned)i);
        struct series series = {frame, member};
        const char *name = i ? member : "name";
        path.count = 0;
        bytes_printf(&path, "uns/%s_categories", member);
        if (object_exists(root, path.at) && H5Tget_class(series_type(series)) == H5T_INTEGER)
            add_categorical(labels, name, series, object_open(root, path.at));
        else if (!add_plain(labels, name, series, NULL))
            pass_over(labels, name, frame);
        H5free_memory(member);
    }
    array_free(&path);
}

void labels_add_frame(struct table *labels, hid_t root, const char *path)
{
    hid_t frame = object_open(root, path);
    string_array names = {0};

    if (!object_is_group(frame)) {
        add_members(labels, root, frame);
        return;
    }
    attribute_strings(frame, "_index", &names);
    require(names.count == 1 || fail("%s is not a data frame", object_path(frame)));
    attribute_strings(frame, "column-order", &names);
    for (size_t i = 0; i < names.count; i++)
        labels_add(labels, i ? names.at[i] : "name", object_open(frame, names.at[i]));
    strings_free(&names);
}
