#include "converters/hdf5/file.h"

#include <stdio.h>

/* A prime, well above the number of chunks in a row of them. */
enum { CACHE_SLOTS = 10007 };

static const char *file_name;

void file_refuse(void)
{
    error_prefix("%s", file_name);
    die();
}

static herr_t note_cause(unsigned depth, const H5E_error2_t *error, void *unused)
{
    (void)unused;
    if (!depth)
        error_set(ERROR_DATA, "it is damaged or cut short (%s); make or fetch it again",
                  error->desc);
    return 0;
}

/* Of a call to the library, whose deepest complaint is the most telling. */
static bool succeeded(int64_t result)
{
    if (result >= 0)
        return true;
    error_set(ERROR_DATA, "it is damaged; make or fetch it again");
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_cause, NULL);
    return false;
}

static hid_t checked(hid_t result)
{
    require(succeeded(result));
    return result;
}

static bool fail_elsewhere(const char *what)
{
    return fail("%s is stored in other files, which are not read; save it as one file", what);
}

/* A file may name plugins to load and other files to read, and gets neither. */
hid_t file_open(const struct converter_file *file)
{
    file_name = file->name;
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    H5PLset_loading_state(0);
    H5Lunregister(H5L_TYPE_EXTERNAL);

    hid_t access = checked(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_fapl_stdio(access);
    H5Pset_file_locking(access, false, true);
    return checked(
        H5Gopen2(checked(H5Fopen(file->path, H5F_ACC_RDONLY, access)), "/", H5P_DEFAULT));
}

const char *object_path(hid_t object)
{
    static char path[256];

    return H5Iget_name(object, path, sizeof path) > 0 ? path : "an object";
}

bool object_exists(hid_t group, const char *path)
{
    char *part = memory_string(path);
    bool exists = object_is_group(group);

    for (char *slash = part; exists && (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        exists = checked(H5Lexists(group, part, H5P_DEFAULT)) &&
                 object_is_group(checked(H5Oopen(group, part, H5P_DEFAULT)));
    }
    free(part);
    return exists && checked(H5Lexists(group, path, H5P_DEFAULT));
}

static void check_storage(hid_t dataset, hid_t creation)
{
    require((H5Pget_layout(creation) != H5D_VIRTUAL && H5Pget_external_count(creation) == 0) ||
            fail_elsewhere(object_path(dataset)));
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        char name[64] = "";
        H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, sizeof name - 1, name, NULL);
        require(H5Zfilter_avail(filter) > 0 ||
                fail("%s has the compression '%.*s' (filter %d), which is not supported; save the "
                     "file with gzip, or with none",
                     object_path(dataset), (int)strcspn(name, ";:"), name, filter));
    }
}

/* Room for two rows of chunks, as threads read a little out of order, lest each unpack them anew.
 */
static size_t cache_size(hid_t dataset, hid_t creation)
{
    hid_t space = checked(H5Dget_space(dataset));
    hsize_t shape[H5S_MAX_RANK] = {0};
    hsize_t chunk[H5S_MAX_RANK] = {0};

    if (H5Pget_layout(creation) != H5D_CHUNKED)
        return 0;
    checked(H5Sget_simple_extent_dims(space, shape, NULL));
    checked(H5Pget_chunk(creation, H5S_MAX_RANK, chunk));
    double size = (double)H5Tget_size(checked(H5Dget_type(dataset))) * (double)chunk[0] *
                  (chunk[1] ? (double)shape[1] + (double)chunk[1] : 1);
    return (size_t)fmin(2 * size, memory_limit() / 4);
}

hid_t object_open(hid_t group, const char *path)
{
    require(object_exists(group, path) ||
            fail("%s has no '%s'; the file is incomplete", object_path(group), path));
    H5L_info_t link;
    checked(H5Lget_info(group, path, &link, H5P_DEFAULT));
    require(link.type != H5L_TYPE_EXTERNAL || fail_elsewhere(path));
    hid_t object = checked(H5Oopen(group, path, H5P_DEFAULT));
    if (object_is_group(object))
        return object;

    hid_t creation = checked(H5Dget_create_plist(object));
    hid_t access = checked(H5Pcreate(H5P_DATASET_ACCESS));
    check_storage(object, creation);
    checked(H5Pset_chunk_cache(access, CACHE_SLOTS, cache_size(object, creation), 1));
    H5Oclose(object);
    return checked(H5Dopen2(group, path, access));
}

static herr_t list_member(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    string_array *names = context;

    (void)group;
    (void)link;
    array_push(names, memory_string(name));
    return 0;
}

void group_list(hid_t group, string_array *names)
{
    checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, list_member, names));
}

/* Strings are read as they are stored: each a pointer, or of one size and padded with NULs. */
static hid_t string_type(hid_t stored)
{
    hid_t type = checked(H5Tcopy(H5T_C_S1));

    checked(H5Tset_size(type, H5Tis_variable_str(stored) > 0 ? H5T_VARIABLE : H5Tget_size(stored)));
    checked(H5Tset_cset(type, H5Tget_cset(stored)));
    checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
    return type;
}

static void *allocate(size_t count, hid_t type)
{
    size_t size = MAX(H5Tget_size(type), 1);

    require(memory_check_fits((double)count * (double)size, "a list in it"));
    return memory_zeroed(count, size);
}

/* Moves the strings to a column, and frees them. */
static void take_strings(char *strings, hid_t type, size_t count, const int64_t *mask,
                         struct column *column)
{
    bool variable = H5Tis_variable_str(type) > 0;
    size_t size = H5Tget_size(type);
    byte_array room = {0};

    for (size_t i = 0; i < count; i++) {
        char *own = NULL;
        struct text text = {strings + i * size, strnlen(strings + i * size, size)};
        if (variable) {
            memcpy((void *)&own, text.at, sizeof own);
            text = text_of(own ? own : "");
        }
        require(text_is_ascii(text) || text_is_utf8(text) ||
                fail("'%s' holds text that is not UTF-8", column->field->name));
        if (mask && mask[i])
            column_add_missing(column);
        else
            column_add_text(column, text_normalize(text, &room));
        H5free_memory(own);
    }
    array_free(&room);
    free(strings);
}

static hid_t attribute_open(hid_t object, const char *name, size_t *count)
{
    if (!checked(H5Aexists(object, name)))
        return H5I_INVALID_HID;
    hid_t attribute = checked(H5Aopen(object, name, H5P_DEFAULT));
    *count = (size_t)checked(H5Sget_simple_extent_npoints(checked(H5Aget_space(attribute))));
    return attribute;
}

static void require_attribute(bool sound, hid_t object, const char *name)
{
    require(sound || fail("the attribute '%s' of %s is damaged", name, object_path(object)));
}

bool attribute_strings(hid_t object, const char *name, string_array *strings)
{
    size_t count = 0;
    hid_t attribute = attribute_open(object, name, &count);

    if (!count)
        return attribute >= 0;
    hid_t stored = checked(H5Aget_type(attribute));
    require_attribute(H5Tget_class(stored) == H5T_STRING, object, name);
    hid_t type = string_type(stored);
    char *buffer = allocate(count, type);
    checked(H5Aread(attribute, type, buffer));

    struct field field = {.name = (char *)name, .type = TYPE_STRING};
    struct column column = {0};
    column_reset(&column, &field);
    take_strings(buffer, type, count, NULL, &column);
    for (size_t i = 0; i < count; i++)
        array_push(strings, text_copy(column_text(&column, i)));
    column_free(&column);
    return true;
}

bool attribute_integers(hid_t object, const char *name, int64_t *values, size_t count)
{
    size_t present = 0;
    hid_t attribute = attribute_open(object, name, &present);

    if (attribute >= 0)
        require_attribute(present == count && H5Aread(attribute, H5T_NATIVE_INT64, values) >= 0,
                          object, name);
    return attribute >= 0;
}

hid_t attribute_target(hid_t object, const char *name)
{
    size_t count = 0;
    hid_t attribute = attribute_open(object, name, &count);
    hobj_ref_t reference = 0;

    if (attribute < 0)
        return attribute;
    require_attribute(count == 1 && H5Aread(attribute, H5T_STD_REF_OBJ, &reference) >= 0, object,
                      name);
    hid_t target = checked(H5Rdereference2(object, H5P_DEFAULT, H5R_OBJECT, &reference));
    check_storage(target, checked(H5Dget_create_plist(target)));
    return target;
}

void dataset_shape(hid_t dataset, int dimensions, hsize_t *shape)
{
    hid_t space = object_is_group(dataset) ? H5I_INVALID_HID : checked(H5Dget_space(dataset));

    require((space >= 0 && H5Sget_simple_extent_ndims(space) == dimensions) ||
            fail("%s is not a %s", object_path(dataset), dimensions == 1 ? "list" : "matrix"));
    checked(H5Sget_simple_extent_dims(space, shape, NULL));
}

size_t dataset_length(hid_t dataset)
{
    hsize_t length = 0;

    dataset_shape(dataset, 1, &length);
    return length;
}

bool dataset_read_rows(hid_t dataset, hid_t type, size_t first, size_t count, void *buffer)
{
    hsize_t start[2] = {first, 0};
    hsize_t shape[2] = {0, 0};

    H5Eset_auto2(H5E_DEFAULT, NULL, NULL); /* each thread has its own */
    hid_t stored = H5Dget_space(dataset);
    int dimensions = H5Sget_simple_extent_dims(stored, shape, NULL);
    shape[0] = count;
    hid_t memory = H5Screate_simple(dimensions, shape, NULL);
    bool ok = succeeded(H5Sselect_hyperslab(stored, H5S_SELECT_SET, start, NULL, shape, NULL)) &&
              succeeded(H5Dread(dataset, type, memory, stored, H5P_DEFAULT, buffer));
    H5Sclose(memory);
    H5Sclose(stored);
    return ok;
}

hid_t series_type(struct series series)
{
    hid_t type = checked(H5Dget_type(series.dataset));

    if (!series.member)
        return type;
    return checked(
        H5Tget_member_type(type, (unsigned)checked(H5Tget_member_index(type, series.member))));
}

void *series_read(struct series series, hid_t type)
{
    void *buffer = allocate(dataset_length(series.dataset), type);

    if (series.member) {
        hid_t record = checked(H5Tcreate(H5T_COMPOUND, H5Tget_size(type)));
        checked(H5Tinsert(record, series.member, 0, type));
        type = record;
    }
    checked(H5Dread(series.dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer));
    return buffer;
}

void series_read_strings(struct series series, const int64_t *mask, struct column *column)
{
    hid_t type = string_type(series_type(series));

    take_strings(series_read(series, type), type, dataset_length(series.dataset), mask, column);
}
