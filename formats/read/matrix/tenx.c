/*
 * A Matrix Market file with the lists that name its genes and cells, as 10x Genomics' Cell Ranger
 * writes them: in a folder or an archive, or beside a file that is named itself.
 */
#include <dirent.h>

#include "formats/read/matrix/market.h"
#include "formats/source/walk.h"

enum part { PART_GENES, PART_CELLS, PART_MATRIX, PART_NONE };

static const char *const usual_names[] = {"features.tsv or genes.tsv", "barcodes.tsv"};

struct sample {
    const char *encoding;
    byte_array key;         /* see part_of */
    char *paths[PART_NONE]; /* of the parts that have been read */
    struct stored_matrix matrix;
};

static bool is_ending(const char *rest, const char *ending)
{
    static const char *const packings[] = {"", ".gz", ".bz2", ".xz", ".zst", NULL};

    return text_starts_with(text_of(rest), ending) &&
           packings[text_find_name(text_of(rest + strlen(ending)), packings)];
}

/*
 * What a file is by its name, which may have more around its word, as GSM1_barcodes.tsv.gz has.
 * `key` gets the path without the word and the endings, which the parts of one sample share.
 */
static enum part part_of(const char *path, byte_array *key)
{
    static const struct {
        const char *word;
        const char *ending;
        enum part part;
    } names[] = {{"matrix", ".mtx", PART_MATRIX},
                 {"barcodes", ".tsv", PART_CELLS},
                 {"features", ".tsv", PART_GENES},
                 {"genes", ".tsv", PART_GENES}};
    const char *name = strrchr(path, '/') ? strrchr(path, '/') : path;

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *word = NULL;
        for (const char *at = name; (at = strstr(at, names[i].word)); at++)
            word = at;
        const char *ending = word ? strstr(word, names[i].ending) : NULL;
        if (!ending || !is_ending(ending, names[i].ending))
            continue;
        const char *after = word + strlen(names[i].word);
        key->count = 0;
        bytes_printf(key, "%.*s*%.*s", (int)(word - path), path, (int)(ending - after), after);
        return names[i].part;
    }
    return PART_NONE;
}

/* A gene's line has its id, its symbol and its type, of which the symbol names it. */
static void describe_list(struct table *list, enum part part, size_t cells)
{
    static const struct column_spec genes[] = {{"gene_id", TYPE_STRING},
                                               {"feature_type", TYPE_NOMINAL}};

    for (size_t c = 1; c < cells; c++) {
        bool known = part == PART_GENES && c <= COUNT_OF(genes);
        byte_array number = {0};
        bytes_printf(&number, "%zu", c + 1);
        schema_add(&list->schema, known ? genes[c - 1].name : number.at,
                   known ? genes[c - 1].type : TYPE_STRING, ROLE_ANNOTATION);
        array_free(&number);
    }
    batch_reset(&list->records, &list->schema);
}

static bool add_name(struct table *list, enum part part, const struct row *row, byte_array *room)
{
    struct batch *records = &list->records;

    if (!records->count)
        describe_list(list, part, row->filled);
    if (row->filled > records->width)
        return fail("it has %zu cells, and the first line has %zu", row->filled, records->width);
    bool symbol = part == PART_GENES && row->filled > 1 && row->cells.at[1].text.length;
    for (size_t c = 0; c < records->width; c++) {
        size_t from = c == 0 ? symbol : c == 1 && part == PART_GENES ? 0 : c;
        struct text text = from < row->filled ? row->cells.at[from].text : text_of("");
        struct field *field = list->schema.at[c];
        text = text_normalize(text, room);
        if (!text.length)
            column_add_missing(batch_column(records, c));
        else if (field->type == TYPE_NOMINAL)
            column_add_integer(batch_column(records, c),
                               (int64_t)dictionary_add(&field->values, text));
        else
            column_add_text(batch_column(records, c), text);
    }
    batch_end_records(records, 1, records->count + 1);
    return true;
}

/* Ids and symbols with commas or spaces between them would pass for long names. */
static bool has_other_separator(const struct table *genes)
{
    bool all = genes->records.width == 1 && genes->records.count;

    for (size_t row = 0; all && row < genes->records.count; row++) {
        struct text name = column_text(batch_column(&genes->records, 0), row);
        all = memchr(name.at, ',', name.length) || memchr(name.at, ';', name.length) ||
              memchr(name.at, ' ', name.length);
    }
    return all;
}

static bool read_list(struct source *source, const char *path, enum part part, struct table **list)
{
    struct scanner scanner = {source, path, .dialect = {'\t', true}};
    byte_array room = {0};
    bool ok;

    *list = table_create_labels(part == PART_CELLS ? "columns" : "rows");
    while ((ok = scanner_next_filled(&scanner) && scanner_check_encoding(&scanner)) &&
           !scanner_ended(&scanner))
        if (!(ok = add_name(*list, part, &scanner.row, &room) || fail_in_row(&scanner)))
            break;
    array_free(&scanner.row.cells);
    array_free(&room);
    return ok && (part != PART_GENES || !has_other_separator(*list) ||
                  fail("%s: its cells must be parted by tabs", path));
}

/* Of a file and its packed copy, the first is read. */
static bool read_part(struct sample *sample, enum part part, struct source **source,
                      const char *path)
{
    struct stored_matrix *matrix = &sample->matrix;

    if (sample->paths[part])
        return true;
    sample->paths[part] = memory_string(path);
    if (!*source || !source_decode(source, sample->encoding) || !source_check_text(*source))
        return fail_at("%s", path);
    if (part == PART_MATRIX)
        return market_read(*source, path, matrix);
    return read_list(*source, path, part, part == PART_GENES ? &matrix->rows : &matrix->columns);
}

static bool check_list(const struct sample *sample, enum part part, bool needed)
{
    const struct stored_matrix *matrix = &sample->matrix;
    const struct table *list = part == PART_GENES ? matrix->rows : matrix->columns;
    size_t count = part == PART_GENES ? matrix->entries.height : matrix->entries.width;
    const char *named = part == PART_GENES ? "row" : "column";
    const char *file = sample->paths[PART_MATRIX];

    if (!list && needed)
        return fail("%s: there is no %s beside it; to read it without, name this file itself", file,
                    usual_names[part]);
    if (!list && (matrix->rows || matrix->columns))
        warn("%s: there is no %s beside it, so its %ss are numbered", file, usual_names[part],
             named);
    return !list || list->records.count == count ||
           fail("%s: it has %zu line%s, and %s has %zu %s%s; the list must have a line for each, "
                "and no header",
                sample->paths[part], list->records.count, PLURAL(list->records.count), file, count,
                named, PLURAL(count));
}

/* Frees the sample. NULL unless it was `read` and its lists fit. */
static struct reader *finish_sample(struct sample *sample, bool read, bool needs_lists)
{
    bool ok = read && check_list(sample, PART_GENES, needs_lists) &&
              check_list(sample, PART_CELLS, needs_lists);
    struct reader *reader = ok ? stored_matrix_reader(&sample->matrix) : NULL;

    stored_matrix_free(&sample->matrix);
    array_free(&sample->key);
    for (size_t part = 0; part < PART_NONE; part++)
        free(sample->paths[part]);
    return reader;
}

static bool read_lists_beside(struct sample *sample, const char *matrix)
{
    int folder_length = strrchr(matrix, '/') ? (int)(strrchr(matrix, '/') + 1 - matrix) : 0;
    struct dirent **entries = NULL;
    byte_array path = {0};
    byte_array key = {0};
    bool ok = true;

    bytes_printf(&path, "%.*s.", folder_length, matrix);
    for (int i = 0, count = scandir(path.at, &entries, NULL, alphasort); i < count; i++) {
        path.count = (size_t)folder_length;
        bytes_printf(&path, "%s", entries[i]->d_name);
        free(entries[i]);
        enum part part = part_of(path.at, &key);
        if (!ok || part >= PART_MATRIX || strcmp(key.at, sample->key.at) != 0)
            continue;
        struct source *source = source_open(path.at);
        ok = read_part(sample, part, &source, path.at);
        source_close(source);
    }
    free(entries);
    array_free(&path);
    array_free(&key);
    return ok;
}

static bool read_with_lists(struct sample *sample, const char *path, struct source **source)
{
    return (part_of(path, &sample->key) != PART_MATRIX || read_lists_beside(sample, path)) &&
           read_part(sample, PART_MATRIX, source, path);
}

static bool probe_market(struct input *input, bool *found)
{
    *found = market_recognise(input->source) &&
             !(input->options.want == WANT_DOCUMENTS && input->count > 1);
    return true;
}

static struct reader *open_market(struct input *input)
{
    struct sample sample = {.encoding = input->options.encoding};
    bool ok = matrix_check_alone(input) &&
              read_with_lists(&sample, input_file_name(input), &input->source);

    source_close(input->source);
    return finish_sample(&sample, ok, false);
}

const struct input_format market_format = {.title = "a Matrix Market file",
                                           .level = LEVEL_TEXT,
                                           .excludes = MATRIX_EXCLUDES | OPTION_NA,
                                           .probe = probe_market,
                                           .open = open_market};

/*
 * An archive is opened a second time, and so cannot come through a pipe. Where other files are
 * likely to be many, or costly to pass over, the first of them ends the search.
 */
static bool is_matrix(const char *path)
{
    byte_array key = {0};
    enum part part = part_of(path, &key);

    array_free(&key);
    return part == PART_MATRIX;
}

/* Where documents may be meant, their reader is left to report what is wrong. */
static bool probe_tenx(struct input *input, bool *found)
{
    struct source *source = input->source;
    bool thorough = !source && input->options.want != WANT_DOCUMENTS;
    byte_array key = {0};
    struct walk walk;
    bool ok = true;

    *found = false;
    if (input->options.format || (source && !(source->repeatable && archive_recognise(source))))
        return true;
    walk_start(&walk, NULL, input->paths + input->current, 1);
    walk.wanted = thorough ? is_matrix : NULL;
    while (!*found && (ok = walk_next(&walk)) && walk.file) {
        enum part part = part_of(walk.path.at, &key);
        *found = part == PART_MATRIX;
        if (part == PART_NONE && !thorough)
            break;
    }
    walk_free(&walk);
    array_free(&key);
    return ok || !thorough;
}

static bool fail_several(const char *first, const char *second, bool archive)
{
    return fail("%s and %s are of different samples; %sname the matrix of one", first, second,
                archive ? "unpack the archive, and " : "");
}

static bool read_folder(struct sample *sample, struct walk *walk)
{
    byte_array first = {0};
    byte_array key = {0};
    bool ok;

    while ((ok = walk_next(walk)) && walk->file) {
        if (part_of(walk->path.at, &key) != PART_MATRIX)
            continue;
        if (!first.count) {
            bytes_printf(&first, "%s", walk->path.at);
            SWAP(byte_array, sample->key, key);
        } else if (!(ok = !strcmp(key.at, sample->key.at) ||
                          fail_several(first.at, walk->path.at, false))) {
            break;
        }
    }
    ok = ok && (first.count || reread_fail_changed());
    struct source *source = ok ? source_open(first.at) : NULL;
    ok = ok && read_with_lists(sample, first.at, &source);
    source_close(source);
    array_free(&first);
    array_free(&key);
    return ok;
}

/* In one pass, whatever the order of its members. */
static bool read_archive(struct sample *sample, struct walk *walk)
{
    const char *first = NULL;
    byte_array key = {0};
    bool ok = true;

    while (ok && (ok = walk_next(walk)) && walk->file) {
        enum part part = part_of(walk->path.at, first ? &key : &sample->key);
        if (part == PART_NONE)
            continue;
        ok = (!first || !strcmp(key.at, sample->key.at) ||
              fail_several(first, walk->path.at, true)) &&
             read_part(sample, part, &walk->file, walk->path.at);
        first = first ? first : sample->paths[part];
    }
    array_free(&key);
    return ok && (sample->paths[PART_MATRIX] || reread_fail_changed());
}

static struct reader *open_tenx(struct input *input)
{
    struct sample sample = {.encoding = input->options.encoding};
    bool folder = !input->source;
    struct walk walk;

    walk_start(&walk, input->source, input->paths, 1);
    walk.wanted = is_matrix;
    bool ok = matrix_check_alone(input) && (folder ? read_folder : read_archive)(&sample, &walk);
    walk_free(&walk);
    return finish_sample(&sample, ok, folder);
}

const struct input_format tenx_format = {.title = "a 10x matrix",
                                         .level = LEVEL_BYTES,
                                         .excludes = MATRIX_EXCLUDES | OPTION_NA,
                                         .probe = probe_tenx,
                                         .open = open_tenx};
