/* libFuzzer's targets, of which ADIT_FUZZ names one. A reader may refuse its input, but no more. */
#include <fcntl.h>
#include <isa-l/crc.h>
#include <omp.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "formats/read/arrow_schema.h"
#include "formats/read/c45/c45.h"
#include "formats/read/input.h"
#include "formats/record/flow.h"
#include "lib/enrich/term_list.h"
#include "lib/features/matrix.h"
#include "lib/filter/expression.h"
#include "lib/kinds/biclusters/biclusters.h"
#include "lib/kinds/model.h"
#include "lib/kinds/plot.h"
#include "lib/kinds/print.h"
#include "lib/text/html.h"
#include "lib/text/tokenizer.h"
#include "tests/unit/check.h"

/* A file in memory that can be opened by name. */
struct scratch {
    int descriptor;
    char name[32];
    char *path;
};

static struct scratch files[2];
static struct sink nowhere = {.name = "nowhere"};

/* Gives the file as a list of one path. */
static char *const *store(struct scratch *file, struct text text)
{
    if (!file->path) {
        file->descriptor = memfd_create("input", 0);
        snprintf(file->path = file->name, sizeof file->name, "/proc/self/fd/%d", file->descriptor);
    }
    CHECK(ftruncate(file->descriptor, 0) == 0);
    CHECK(pwrite(file->descriptor, text.at, text.length, 0) == (ssize_t)text.length);
    return &file->path;
}

static struct reader *open_as(struct text text, enum want want)
{
    return input_open(store(files, text), 1, &(struct read_options){.want = want});
}

static struct reader *open_stream(struct text text)
{
    return input_open_stream(store(files, text), 1, "no text is wanted");
}

/* Closes the reader, which may be NULL. */
static void print(struct reader *reader, const char *format)
{
    struct writer *writer =
        reader ? print_writer_open(nowhere, &reader->head, format, (struct print_options){0})
               : NULL;

    if (writer && flow_copy(reader, writer))
        writer_finish(writer, &reader->tail);
    writer_close(writer);
    reader_close(reader);
}

static void fuzz_stream(struct text text)
{
    print(open_stream(text), "jsonl");
}

/* A table with the model's own columns, whose rows are small numbers, gaps and large numbers. */
static struct reader *open_cases(const struct model *model)
{
    static const char *const cells[] = {",1", ",", ",1e9"};
    model_feature_array features = {0};
    byte_array table = {0};

    model->kind->list_features(model->data, &features);
    bytes_put_string(&table, "case");
    for (size_t f = 0; f < features.count; f++)
        bytes_printf(&table, ",%s", features.at[f].name);
    for (size_t row = 0; row < COUNT_OF(cells); row++) {
        bytes_put_string(&table, "\nx");
        for (size_t f = 0; f < features.count; f++)
            bytes_put_string(&table, cells[row]);
    }
    struct reader *cases = open_as((struct text){table.at, table.count}, WANT_TABLE);
    array_free(&features);
    array_free(&table);
    return cases;
}

static void predict(const struct model *model)
{
    bool classes = model->kind->options & PREDICT_PROBABILITIES;
    struct predict_options options = {.probabilities = classes, .explain = classes};
    struct reader *cases = open_cases(model);
    struct head head;

    if (!cases)
        return;
    head_copy(&head, &cases->head);
    struct predictor *predictor = predictor_create(model, &options, &head);
    if (predictor) {
        struct writer *writer = print_writer_open(nowhere, &head, "tsv", (struct print_options){0});
        CHECK(writer);
        predictor_run(predictor, cases, writer);
        writer_close(writer);
    }
    head_free(&head);
    reader_close(cases);
}

/* A model is loaded to be spelt out, drawn and applied. */
static void fuzz_model(struct text text)
{
    byte_array picture = {0};

    print(open_stream(text), "text");
    print(open_stream(text), "spreadsheet");
    print(open_stream(text), "sql");
    struct reader *reader = open_stream(text);
    if (reader)
        plot(reader, &(struct plot_options){.format = PLOT_HTML}, &picture);
    reader_close(reader);
    array_free(&picture);

    struct model model;
    reader = open_stream(text);
    bool loaded = reader && model_read(&model, reader);
    reader_close(reader);
    if (!loaded)
        return;
    if (model.kind->list_features && !model.kind->convert)
        predict(&model);
    model_free(&model);
}

/* Any format that is told by its content. Its seeds steer it to one. */
static void fuzz_table(struct text text)
{
    print(open_as(text, WANT_TABLE), "tsv");
}

static void put_little(byte_array *out, size_t value, size_t width)
{
    for (size_t i = 0; i < width; i++, value >>= 8)
        bytes_put_char(out, (char)value);
}

/* What a stored member's header has in common with its entry in the zip's directory. */
static void put_description(byte_array *out, const char *name, struct text content)
{
    put_little(out, 10, 10); /* version 1.0, and no flags, method or time */
    put_little(out, crc32_gzip_refl(0, (const uint8_t *)content.at, content.length), 4);
    put_little(out, content.length, 4);
    put_little(out, content.length, 4);
    put_little(out, strlen(name), 4); /* and no extra field */
}

/* Form feeds part the members of a zip, whose CRCs the fuzzer could never guess. */
static void fuzz_zip(struct text text, const char *const *names, void (*fuzz)(struct text text))
{
    byte_array zip = {0};
    byte_array directory = {0};
    size_t count = 0;

    for (; text.at && names[count]; count++) {
        struct text content = text_split(&text, '\f');
        bytes_put_string(&directory, "PK\1\2\12\3");
        put_description(&directory, names[count], content);
        put_little(&directory, 0, 10); /* comment, disk and attributes */
        put_little(&directory, zip.count, 4);
        bytes_put_string(&directory, names[count]);
        bytes_put_string(&zip, "PK\3\4");
        put_description(&zip, names[count], content);
        bytes_put_string(&zip, names[count]);
        bytes_put_text(&zip, content);
    }
    size_t start = zip.count;
    bytes_put(&zip, directory.at, directory.count);
    bytes_put(&zip, "PK\5\6\0\0\0", 8);
    put_little(&zip, count, 2);
    put_little(&zip, count, 2);
    put_little(&zip, directory.count, 4);
    put_little(&zip, start, 6); /* and no comment */
    fuzz((struct text){zip.at, zip.count});
    array_free(&zip);
    array_free(&directory);
}

static void fuzz_xlsx(struct text text)
{
    static const char *const names[] = {"_rels/.rels",
                                        "xl/_rels/workbook.xml.rels",
                                        "xl/workbook.xml",
                                        "xl/sheet",
                                        "xl/strings",
                                        "xl/styles",
                                        NULL};

    fuzz_zip(text, names, fuzz_table);
}

/* A few bytes may state millions of empty rows, so only the first batch is made. */
static void fuzz_matrix(struct text text)
{
    struct reader *reader = open_as(text, WANT_TABLE);
    struct pending_batch pending = {0};

    if (reader && reader_fetch(reader, &pending))
        reader_decode(reader, &pending);
    pending_batch_free(&pending);
    reader_close(reader);
}

static void fuzz_tenx(struct text text)
{
    static const char *const names[] = {"features.tsv", "barcodes.tsv", "matrix.mtx", NULL};

    fuzz_zip(text, names, fuzz_matrix);
}

static void fuzz_arrow(struct text text)
{
    for (size_t i = 0; i < 10; i++) {
        struct arrow_field field = arrow_schema_field(text, i);
        CHECK(field.decimals <= 9);
        free(text_copy(field.extension));
        free(text_copy(field.settings));
    }
}

static void fuzz_baskets(struct text text)
{
    print(open_as(text, WANT_BASKETS), "tsv");
}

static void fuzz_documents(struct text text)
{
    struct tokenizer tokenizer = {.takes_codes = true};
    byte_array room = {0};

    print(open_as(text, WANT_DOCUMENTS), "tsv");
    if (text_is_utf8(text)) {
        struct text plain = html_strip(text, &room);
        CHECK(plain.length <= text.length && text_is_utf8(plain));
        tokenize(&tokenizer, plain);
    }
    tokenizer_free(&tokenizer);
    array_free(&room);
}

/* A form feed parts the names from the data. */
static void fuzz_c45(struct text text)
{
    const char *names = *store(files, text_split(&text, '\f'));
    struct c45_scanner scanner = {.file = "data"};
    struct schema schema = {0};
    struct c45_layout layout = {0};
    struct batch batch = {0};
    byte_array data = {0};

    bytes_put_text(&data, text);
    c45_end_text(&data);
    scanner.text = (struct text){data.at, data.count};
    if (c45_names_read(names, NULL, &schema, &layout)) {
        batch_reset(&batch, &schema);
        if (c45_rows_parse(&scanner, &batch, 1, layout.target, data.count % 2 ? &schema : NULL))
            CHECK(batch.count == c45_span_rows(scanner.text).rows);
    }
    c45_scanner_free(&scanner);
    batch_free(&batch);
    schema_free(&schema);
    array_free(&data);
}

static const char sample[] = "name,a,b,c\nx,1,2.5,3\ny,,4,-1\nz,7,8,9\n";

static void fuzz_biclusters(struct text text)
{
    struct reader *cells = open_as(text_of(sample), WANT_TABLE);
    struct table *matrix = matrix_read(cells, &(struct matrix_options){0});

    print(bicluster_text_open(store(files + 1, text), 1, matrix, matrix_columns(matrix)), "tsv");
    table_release(matrix);
    reader_close(cells);
}

static void fuzz_gmt(struct text text)
{
    struct gene_sets sets = {0};

    if (gene_sets_read(&sets, *store(files, text), NULL))
        CHECK(sets.terms.list.count && sets.genes.count);
    for (size_t k = 0; k < sets.terms.members.count; k++)
        CHECK(sets.terms.members.at[k] < sets.genes.count);
    gene_sets_free(&sets);
}

static void fuzz_expression(struct text text)
{
    struct reader *reader = open_as(text_of(sample), WANT_TABLE);
    struct table *table = flow_gather(reader, "records");
    struct expression expression = {0};
    char *source = text_copy(text);

    if (expression_compile(&expression, source, &table->schema))
        expression_filter(&expression, &table->records, 0);
    expression_free(&expression);
    free(source);
    table_release(table);
    reader_close(reader);
}

static const struct {
    const char *name;
    void (*run)(struct text text);
} targets[] = {{"stream", fuzz_stream},
               {"model", fuzz_model},
               {"table", fuzz_table},
               {"arff", fuzz_table},
               {"cluto", fuzz_table},
               {"jsonl", fuzz_table},
               {"xlsx", fuzz_xlsx},
               {"baskets", fuzz_baskets},
               {"documents", fuzz_documents},
               {"c45", fuzz_c45},
               {"biclusters", fuzz_biclusters},
               {"expression", fuzz_expression},
               {"market", fuzz_matrix},
               {"npy", fuzz_matrix},
               {"tenx", fuzz_tenx},
               {"arrow", fuzz_arrow},
               {"gmt", fuzz_gmt}};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static size_t chosen;

    if (!nowhere.descriptor) {
        const char *name = getenv("ADIT_FUZZ");
        while (name && chosen < COUNT_OF(targets) && strcmp(name, targets[chosen].name) != 0)
            chosen++;
        CHECK(name && chosen < COUNT_OF(targets));
        nowhere.descriptor = open("/dev/null", O_WRONLY);
        omp_set_num_threads(1);
    }
    targets[chosen].run((struct text){(const char *)data, size});
    return 0;
}
