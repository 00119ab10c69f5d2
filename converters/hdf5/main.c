/* Reads the count matrix of an AnnData file (.h5ad), or of an .h5 from 10x Genomics' Cell Ranger.
 */
#include "converters/hdf5/labels.h"
#include "converters/hdf5/values.h"

static void set_shape(struct stored_matrix *matrix, uint64_t genes, uint64_t cells, size_t entries)
{
    require(gather_check_shape(genes, cells, entries));
    matrix->entries.height = genes;
    matrix->entries.width = cells;
    matrix->rows = labels_create("rows", genes);
    matrix->columns = labels_create("columns", cells);
}

static void add_features(struct table *genes, hid_t features)
{
    labels_add(genes, "name", object_open(features, "name"));
    labels_add(genes, "gene_id", object_open(features, "id"));
    if (object_exists(features, "feature_type"))
        labels_add_nominal(genes, "feature_type", object_open(features, "feature_type"));
    if (object_exists(features, "genome"))
        labels_add_nominal(genes, "genome", object_open(features, "genome"));
}

/* Since version 3 of Cell Ranger the group is /matrix. Before, there was one for each genome. */
static void read_tenx(hid_t group, struct stored_matrix *matrix)
{
    hid_t stated = object_open(group, "shape");

    require(dataset_length(stated) == 2 || fail("%s is not two numbers", object_path(stated)));
    uint64_t *shape = series_read((struct series){stated, NULL}, H5T_NATIVE_UINT64);
    set_shape(matrix, shape[0], shape[1], dataset_length(object_open(group, "data")));
    free(shape);
    if (object_exists(group, "features")) {
        add_features(matrix->rows, object_open(group, "features"));
    } else {
        labels_add(matrix->rows, "name", object_open(group, "gene_names"));
        labels_add(matrix->rows, "gene_id", object_open(group, "genes"));
    }
    labels_add(matrix->columns, "name", object_open(group, "barcodes"));
    values_read_sparse(group, true, matrix);
}

/* Whether it is CSR, and not CSC. Before AnnData 0.7, the attributes had other names. */
static bool read_sparse_shape(hid_t group, struct stored_matrix *matrix)
{
    string_array format = {0};
    int64_t shape[2];

    if (!attribute_strings(group, "encoding-type", &format))
        attribute_strings(group, "h5sparse_format", &format);
    bool by_rows = format.count && text_starts_with(text_of(format.at[0]), "csr");
    bool by_columns = format.count && text_starts_with(text_of(format.at[0]), "csc");
    strings_free(&format);
    require(((by_rows || by_columns) && (attribute_integers(group, "shape", shape, 2) ||
                                         attribute_integers(group, "h5sparse_shape", shape, 2))) ||
            fail("%s is not a matrix in CSR or CSC form", object_path(group)));
    set_shape(matrix, (uint64_t)shape[1], (uint64_t)shape[0],
              dataset_length(object_open(group, "data")));
    return by_rows;
}

/* Whatever the file holds must be gone through, though only what is not 0 is kept. */
static void read_dense_shape(hid_t dataset, struct stored_matrix *matrix)
{
    hsize_t shape[2];

    dataset_shape(dataset, 2, shape);
    double size = (double)H5Tget_size(series_type((struct series){dataset, NULL}));
    require(memory_check_fits(size * (double)shape[0] * (double)shape[1], "it") ||
            fail_at("a dense matrix of %llu by %llu is too large", (unsigned long long)shape[1],
                    (unsigned long long)shape[0]));
    set_shape(matrix, shape[1], shape[0], 0);
}

/* AnnData has a row for each cell. Its `raw` may have other genes than the rest. */
static void read_anndata(hid_t root, const char *path, struct stored_matrix *matrix)
{
    hid_t values = object_open(root, path);
    bool sparse = object_is_group(values);
    bool by_cells = sparse && read_sparse_shape(values, matrix);

    if (!sparse)
        read_dense_shape(values, matrix);
    labels_add_frame(matrix->rows, root,
                     !strcmp(path, "raw/X")   ? "raw/var"
                     : !strcmp(path, "raw.X") ? "raw.var"
                                              : "var");
    labels_add_frame(matrix->columns, root, "obs");
    if (sparse)
        values_read_sparse(values, by_cells, matrix);
    else
        values_read_dense(values, matrix);
}

static void offer(hid_t root, const char *path, string_array *paths)
{
    if (object_exists(root, path) && !text_is_among(text_of(path), paths))
        array_push(paths, memory_string(path));
}

/* X is often scaled, so counts come first. Says whether the first may be read unasked. */
static bool list_anndata(hid_t root, string_array *paths)
{
    static const char *const usual[] = {"layers/counts", "raw/X", "raw.X", "X"};
    string_array layers = {0};
    byte_array path = {0};

    for (size_t i = 0; i < COUNT_OF(usual); i++)
        offer(root, usual[i], paths);
    bool has_usual = paths->count;
    if (object_exists(root, "layers"))
        group_list(object_open(root, "layers"), &layers);
    for (size_t i = 0; i < layers.count; i++) {
        path.count = 0;
        bytes_printf(&path, "layers/%s", layers.at[i]);
        offer(root, path.at, paths);
    }
    strings_free(&layers);
    array_free(&path);
    return has_usual;
}

static void list_tenx(hid_t root, string_array *paths)
{
    string_array groups = {0};
    byte_array path = {0};

    group_list(root, &groups);
    for (size_t i = 0; i < groups.count; i++) {
        path.count = 0;
        bytes_printf(&path, "%s/indptr", groups.at[i]);
        if (object_exists(root, path.at))
            offer(root, groups.at[i], paths);
    }
    strings_free(&groups);
    array_free(&path);
}

/* What --layer calls it. The whole path will do too. */
static const char *short_name(const char *path)
{
    if (!strcmp(path, "raw/X") || !strcmp(path, "raw.X"))
        return "raw";
    bool hidden = !strcmp(path, "layers/raw") || !strcmp(path, "layers/X");
    return text_starts_with(text_of(path), "layers/") && !hidden ? strchr(path, '/') + 1 : path;
}

static const char *choose(const string_array *paths, bool has_default)
{
    const char *wanted = cli.reading.layer;
    byte_array names = {0};

    if (!wanted && (has_default || paths->count == 1))
        return paths->at[0];
    for (size_t i = 0; wanted && i < paths->count; i++)
        if (!strcmp(wanted, paths->at[i]) || !strcmp(wanted, short_name(paths->at[i])))
            return paths->at[i];
    for (size_t i = 0; i < paths->count; i++)
        bytes_printf(&names, "%s%s", i ? ", " : "", short_name(paths->at[i]));
    if (wanted)
        error_set(ERROR_USAGE, "it has no matrix '%s'; --layer may name %s", wanted, names.at);
    else
        error_set(ERROR_DATA, "it has several matrices; choose with --layer among %s", names.at);
    array_free(&names);
    file_refuse();
}

static struct reader *read_matrix(hid_t root)
{
    static struct stored_matrix matrix;
    static string_array paths;
    bool anndata = object_exists(root, "obs");
    bool has_default = anndata && list_anndata(root, &paths);

    if (!anndata)
        list_tenx(root, &paths);
    require(paths.count ||
            fail("this HDF5 file holds no matrix of 10x Genomics or of AnnData; save it as .h5ad, "
                 "Matrix Market or .npy"));
    const char *path = choose(&paths, has_default);
    if (anndata)
        read_anndata(root, path, &matrix);
    else
        read_tenx(object_open(root, path), &matrix);
    strings_free(&paths);
    return stored_matrix_reader(&matrix);
}

int main(int argc, char **argv)
{
    const struct converter_job *job = converter_start("adit-hdf5", argc, argv);

    if (job->writes)
        die_usage("HDF5 is only read");
    check(job->files.count == 1 ||
          fail("%s: an HDF5 file must be the only input", job->files.at->name));
    struct reader *matrix = read_matrix(file_open(job->files.at));
    struct writer *output = converter_open_output(&matrix->head);
    check(flow_copy(matrix, output));
    return cli_finish(matrix, NULL, output);
}
