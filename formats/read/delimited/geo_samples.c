#include "formats/read/delimited/geo_samples.h"

/* Free text with colons in it would otherwise make an annotation of every sentence. */
enum { MOST_ANNOTATIONS = 256 };

struct samples {
    struct dictionary names, annotations, values;
    index_array codes[MOST_ANNOTATIONS]; /* by sample: its value's code + 1, or 0 */
    size_array order;                    /* of a series matrix's samples, along its lines */

    /* The subset at hand, whose lines may come in any order. */
    struct subset {
        struct text type, description, members;
    } subset;

    byte_array spelling, normal, mended;
};

/* Submitters write in any encoding, which is no reason to refuse their values. */
static size_t add_text(struct samples *self, struct dictionary *dictionary, struct text text)
{
    self->mended.count = 0;
    bytes_put_mended(&self->mended, text_trim(text));
    return dictionary_add(dictionary, (struct text){self->mended.at, self->mended.count});
}

/* The first value stands. */
static void annotate(struct samples *self, size_t sample, struct text annotation, struct text value)
{
    if (!text_trim(annotation).length ||
        cell_is_missing((struct cell){.text = text_trim(value)}, &(struct cell_options){0}))
        return;
    size_t column = add_text(self, &self->annotations, annotation);
    if (column >= MOST_ANNOTATIONS)
        return;
    index_array *codes = &self->codes[column];
    array_pad(codes, sample + 1);
    if (!codes->at[sample])
        codes->at[sample] = (uint32_t)add_text(self, &self->values, value) + 1;
}

static void take_subset_line(struct samples *self, struct text line)
{
    struct subset *subset = &self->subset;
    struct text key = text_trim(text_split(&line, '='));

    if (text_is(key, "^SUBSET"))
        *subset = (struct subset){0};
    else if (text_is(key, "!subset_type"))
        subset->type = line;
    else if (text_is(key, "!subset_description"))
        subset->description = line;
    else if (text_is(key, "!subset_sample_id"))
        subset->members = line;
    while (subset->type.at && subset->description.at && subset->members.at)
        annotate(self, add_text(self, &self->names, text_split(&subset->members, ',')),
                 subset->type, subset->description);
}

/* A characteristic reads "tissue: liver". Those of a second channel say so in their names. */
static void take_characteristic(struct samples *self, size_t sample, struct text key,
                                struct text cell)
{
    bool source = text_starts_with(key, "!Sample_source_name");
    struct text value = cell;
    struct text name = text_split(&value, ':');

    if (source || !value.at) {
        name = text_of(source ? "source" : "characteristics");
        value = cell;
    }
    self->spelling.count = 0;
    bytes_put_text(&self->spelling, text_trim(name));
    bytes_put_string(&self->spelling, key.at[key.length - 1] == '2' ? " (channel 2)" : "");
    annotate(self, sample, (struct text){self->spelling.at, self->spelling.count}, value);
}

static void take_series_line(struct samples *self, const struct row *row)
{
    struct text key = row->cells.at[0].text;
    bool names = text_is(key, "!Sample_geo_accession");
    bool describes = text_starts_with(key, "!Sample_characteristics") ||
                     text_starts_with(key, "!Sample_source_name");

    for (size_t c = 1; c < row->filled; c++) {
        struct text cell = cell_own_text(row->cells.at[c], &self->normal);
        if (names)
            array_push(&self->order, add_text(self, &self->names, cell));
        else if (describes && c <= self->order.count)
            take_characteristic(self, self->order.at[c - 1], key, cell);
    }
}

/* The text before the table's marker line, or as much of it as a line may hold. */
static bool peek_preamble(struct source *source, struct text *preamble)
{
    static const char marker[] = "_table_begin";

    for (size_t size = 64 * KIB;; size *= 2) {
        if (!source_peek(source, size))
            return false;
        *preamble = source_window(source);
        const char *end = memmem(preamble->at, preamble->length, marker, strlen(marker));
        if (end)
            preamble->length = (size_t)(end - preamble->at);
        if (end || source->ended || size >= MAX_LINE)
            return true;
    }
}

static void take_lines(struct samples *self, struct text rest, char separator)
{
    struct dialect lines = {.separator = (char)(separator == SEPARATOR_TYPED ? separator : 0)};
    struct dialect cells = {(char)(separator ? separator : '\t'), true};
    struct row row = {0};

    while (row_split(&row, lines, rest, true) == SPLIT_ROW) {
        struct text line = row.raw;
        struct text start = row.cells.at[0].text;
        rest = (struct text){rest.at + line.length, rest.length - line.length};
        if (!text_starts_with(start, "!Sample_"))
            take_subset_line(self, start);
        else if (row_split(&row, cells, line, true) == SPLIT_ROW)
            take_series_line(self, &row);
    }
    array_free(&row.cells);
}

static struct table *table_of(const struct samples *self)
{
    struct table *table = table_create_labels("columns");

    for (size_t i = 0; i < self->names.count; i++)
        table_add_label(table, dictionary_text(&self->names, i));
    for (size_t c = 0; c < MIN(self->annotations.count, MOST_ANNOTATIONS); c++) {
        const index_array *codes = &self->codes[c];
        struct field *field = schema_add(&table->schema, dictionary_text(&self->annotations, c).at,
                                         TYPE_STRING, ROLE_ANNOTATION);
        struct column *column = batch_reset_column(&table->records, c + 1, field);
        for (size_t i = 0; i < self->names.count; i++)
            if (i < codes->count && codes->at[i])
                column_add_text(column, dictionary_text(&self->values, codes->at[i] - 1));
            else
                column_add_missing(column);
    }
    return table;
}

bool geo_samples_peek(const struct input *input, struct table **table)
{
    struct samples self = {0};
    struct text preamble;

    if (!peek_preamble(input->source, &preamble))
        return fail_at("%s", input_file_name(input));
    take_lines(&self, preamble, input->separator);
    *table = self.annotations.count ? table_of(&self) : NULL;
    if (self.annotations.count > MOST_ANNOTATIONS)
        warn("%s: kept only the first %d of the samples' %zu annotations", input_file_name(input),
             MOST_ANNOTATIONS, self.annotations.count);
    for (size_t c = 0; c < MOST_ANNOTATIONS; c++)
        array_free(&self.codes[c]);
    dictionary_free(&self.names);
    dictionary_free(&self.annotations);
    dictionary_free(&self.values);
    array_free(&self.order);
    array_free(&self.spelling);
    array_free(&self.normal);
    array_free(&self.mended);
    return true;
}
