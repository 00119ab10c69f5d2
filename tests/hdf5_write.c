/*
 * hdf5_write FILE: makes an HDF5 file from lines of `PATH TYPE SHAPE VALUE...` on standard input.
 *
 * PATH@NAME is an attribute. A later line replaces an earlier one of its path, and the TYPE `none`
 * only removes that. SHAPE is N or ROWSxCOLUMNS, or - for one value; with no values, nothing is
 * written. TYPE is one of `types` below, which +gzip, +shuffle (and gzip), +lzf or +external may
 * follow; or `link`, whose value is another file. A record is spelt NAME:CODE.
 */
#include <hdf5.h>

#include "lib/base/text.h"
#include "tests/unit/check.h"

enum { LZF = 32000, MOST_VALUES = 64 };

struct record {
    char index[8];
    int8_t kind;
};

struct object {
    char *path;
    char *attribute;
    char *type;
    const char *storage;
    int dimensions;
    hsize_t shape[2];
    char *words[MOST_VALUES];
    size_t count;
};

static hid_t file;

static hid_t string_type(size_t size)
{
    hid_t type = H5Tcopy(H5T_C_S1);

    H5Tset_size(type, size);
    H5Tset_cset(type, size == H5T_VARIABLE ? H5T_CSET_UTF8 : H5T_CSET_ASCII);
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    return type;
}

static hid_t stored_type(const char *name)
{
    hid_t boolean = H5Tenum_create(H5T_NATIVE_INT8);
    hid_t record = H5Tcreate(H5T_COMPOUND, sizeof(struct record));

    H5Tenum_insert(boolean, "FALSE", &(int8_t){0});
    H5Tenum_insert(boolean, "TRUE", &(int8_t){1});
    H5Tinsert(record, "index", offsetof(struct record, index), string_type(8));
    H5Tinsert(record, "kind", offsetof(struct record, kind), H5T_NATIVE_INT8);
    const struct {
        const char *name;
        hid_t type;
    } types[] = {{"i4", H5T_STD_I32BE},
                 {"i8", H5T_STD_I64LE},
                 {"f4", H5T_IEEE_F32LE},
                 {"bool", boolean},
                 {"text", string_type(H5T_VARIABLE)},
                 {"fixed", string_type(15)},
                 {"record", record},
                 {"reference", H5T_STD_REF_OBJ}};
    size_t i = 0;

    while (strcmp(types[i].name, name) != 0)
        CHECK(++i < COUNT_OF(types));
    return types[i].type;
}

/* Appends a value, and gives its type in memory. In fixed text, _ stands for a space. */
static hid_t put_value(byte_array *out, char *word, hid_t type)
{
    H5T_class_t class = H5Tget_class(type);

    if (class == H5T_INTEGER || class == H5T_FLOAT) {
        bytes_put(out, &(double){strtod(word, NULL)}, sizeof(double));
        return H5T_NATIVE_DOUBLE;
    }
    char *value = memset(array_extend(out, H5Tget_size(type)), 0, H5Tget_size(type));
    if (class == H5T_ENUM) {
        *value = (char)(*word == '1');
    } else if (class == H5T_REFERENCE) {
        CHECK(H5Rcreate(value, file, word, H5R_OBJECT, -1) >= 0);
    } else if (class == H5T_COMPOUND) {
        memcpy(value, word, strcspn(word, ":"));
        value[offsetof(struct record, kind)] = (char)strtol(strchr(word, ':') + 1, NULL, 10);
    } else if (H5Tis_variable_str(type)) {
        memcpy(value, (void *)&word, sizeof word);
    } else {
        for (size_t i = 0; word[i] && i < H5Tget_size(type); i++)
            value[i] = (char)(word[i] == '_' ? ' ' : word[i]);
    }
    return type;
}

static size_t keep_as_it_is(unsigned flags, size_t count, const unsigned *settings, size_t size,
                            size_t *room, void **bytes) // NOLINT: the library's signature
{
    (void)flags, (void)count, (void)settings, (void)room, (void)bytes;
    return size;
}

static hid_t storage_of(const struct object *object)
{
    static const H5Z_class2_t lzf = {H5Z_CLASS_T_VERS, LZF, 1, 1, "lzf", .filter = keep_as_it_is};
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);

    if (!object->storage)
        return creation;
    if (!strcmp(object->storage, "external")) {
        H5Pset_external(creation, "elsewhere", 0, H5F_UNLIMITED);
        return creation;
    }
    H5Pset_chunk(creation, object->dimensions, (hsize_t[]){2, 1});
    if (!strcmp(object->storage, "lzf"))
        CHECK(H5Zregister(&lzf) >= 0 && H5Pset_filter(creation, LZF, 0, 0, NULL) >= 0);
    if (!strcmp(object->storage, "shuffle"))
        CHECK(H5Pset_shuffle(creation) >= 0);
    CHECK(H5Pset_deflate(creation, 4) >= 0);
    return creation;
}

static void write_object(const struct object *object, hid_t links)
{
    hid_t type = stored_type(object->type);
    hid_t space = H5Screate_simple(object->dimensions, object->shape, NULL);
    hid_t memory = type;
    byte_array values = {0};

    for (size_t i = 0; i < object->count; i++)
        memory = put_value(&values, object->words[i], type);
    if (object->attribute) {
        hid_t owner = H5Oopen(file, object->path, H5P_DEFAULT);
        H5Adelete(owner, object->attribute);
        hid_t attribute = H5Acreate2(owner, object->attribute, type, space, 0, 0);
        CHECK(attribute >= 0 && (!values.count || H5Awrite(attribute, memory, values.at) >= 0));
        H5Aclose(attribute);
    } else {
        hid_t dataset = H5Dcreate2(file, object->path, type, space, links, storage_of(object), 0);
        CHECK(dataset >= 0 &&
              (!values.count || H5Dwrite(dataset, memory, H5S_ALL, H5S_ALL, 0, values.at) >= 0));
        H5Dclose(dataset);
    }
    array_free(&values);
}

static struct object parse(char *line)
{
    struct object object = {.attribute = strsep(&line, " ")};
    char *type = strsep(&line, " ");
    char *shape = strsep(&line, " ");

    object.path = strsep(&object.attribute, "@");
    object.type = strsep(&type, "+");
    object.storage = type;
    while (shape && *shape != '-' && object.dimensions < 2)
        object.shape[object.dimensions++] = strtoull(strsep(&shape, "x"), NULL, 10);
    while (line && object.count < MOST_VALUES)
        object.words[object.count++] = strsep(&line, " ");
    return object;
}

int main(int argc, char **argv)
{
    hid_t links = H5Pcreate(H5P_LINK_CREATE);

    CHECK(argc == 2 && (file = H5Fcreate(argv[1], H5F_ACC_TRUNC, 0, 0)) >= 0);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    H5Pset_create_intermediate_group(links, true);
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        line[strcspn(line, "\n")] = '\0';
        struct object object = parse(line);
        if (!object.attribute)
            H5Ldelete(file, object.path, H5P_DEFAULT);
        if (!strcmp(object.type, "link"))
            CHECK(H5Lcreate_external(object.words[0], object.path, file, object.path, 0, 0) >= 0);
        else if (strcmp(object.type, "none") != 0)
            write_object(&object, links);
    }
    return H5Fclose(file) < 0;
}
