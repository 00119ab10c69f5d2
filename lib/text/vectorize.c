#include "lib/text/vectorize.h"

#include "formats/read/input.h"
#include "formats/record/flow.h"
#include "lib/base/sort.h"
#include "lib/text/corpus.h"

struct vectorizer {
    struct reader base;
    struct recipe recipe;
    struct corpus corpus;
    struct vocabulary vocabulary;
    size_t fetched; /* blocks */
};

static struct selector select_column(const struct schema *schema, size_t column)
{
    return (struct selector){column, NO_COLUMN,
                             column == NO_COLUMN ? TYPE_STRING : schema->at[column]->type};
}

/* The column that was `given`, or else any that has the `usual` name, in whatever case. */
static bool find_column(struct selector *selector, const struct schema *schema, const char *given,
                        const char *usual)
{
    if (given)
        return selector_find_scalar(selector, schema, text_of(given));
    *selector = select_column(schema, NO_COLUMN);
    for (size_t c = schema->count; c--;)
        if (text_is_any_case(text_of(schema->at[c]->name), usual) && !schema->at[c]->labels)
            *selector = select_column(schema, c);
    return true;
}

static bool add_content(size_array *content, const struct schema *schema, const char *given)
{
    struct selector found;

    if (!find_column(&found, schema, given, "text"))
        return false;
    if (found.column == NO_COLUMN)
        found.column = schema_find_type(schema, TYPE_SPARSE, "terms");
    else if (!type_is_text(found.type))
        return fail("column '%s' holds no text; name one that does with --text",
                    schema->at[found.column]->name);
    array_push(content, found.column);
    return found.column != NO_COLUMN ||
           fail("the input is a table with no column 'text'; name the one that holds the documents "
                "with --text COL, or use --lines for one a line or --files for one a file");
}

static bool is_content(const struct corpus_columns *columns, size_t column)
{
    for (size_t i = 0; i < columns->content.count; i++)
        if (columns->content.at[i] == column)
            return true;
    return false;
}

static bool find_columns(struct corpus_columns *columns, const struct schema *schema,
                         const struct vectorize_options *options)
{
    bool ok = options->texts.count || add_content(&columns->content, schema, NULL);

    for (size_t i = 0; ok && i < options->texts.count; i++)
        ok = add_content(&columns->content, schema, options->texts.at[i]);
    if (!ok || !find_column(&columns->name, schema, options->name, "name") ||
        !find_column(&columns->label, schema, options->label, "label"))
        return false;
    for (size_t c = 0; c < schema->count && columns->name.column == NO_COLUMN; c++)
        if (schema->at[c]->role == ROLE_IDENTIFIER && !schema->at[c]->labels &&
            !is_content(columns, c) && c != columns->label.column)
            columns->name = select_column(schema, c);
    return true;
}

static bool follow_earlier_run(struct vectorizer *vectorizer, const char *path)
{
    static const char advice[] = "--like takes what vectorize wrote";
    char *paths[] = {(char *)path};
    struct reader *earlier = input_open_stream(paths, 1, advice);
    bool ok = earlier && flow_copy(earlier, NULL);

    if (ok && !(recipe_is_in(&earlier->head) &&
                vocabulary_adopt(&vectorizer->vocabulary, &earlier->head.schema)))
        ok = fail("%s: it has no vocabulary; %s", source_name(path), advice);
    ok = ok &&
         (recipe_read(&vectorizer->recipe, &earlier->head) || fail_at("%s", source_name(path)));
    reader_close(earlier);
    return ok;
}

/* The terms of a matrix were made elsewhere. If that was here, its recipe says how. */
static bool read_matrix_recipe(struct recipe *origin, const struct head *matrix)
{
    *origin = (struct recipe){.language = NO_LANGUAGE};
    if (!recipe_is_in(matrix))
        return true;
    return recipe_read(origin, matrix) &&
           (origin->weight == WEIGHT_COUNT ||
            fail("these documents are weighted already; pass them to moga-cluster, or start from "
                 "vectorize --weight count"));
}

static bool choose_recipe(struct vectorizer *vectorizer, const struct head *input, bool matrix,
                          const struct vectorize_options *options)
{
    struct recipe *recipe = &vectorizer->recipe;
    struct recipe origin = {0};

    if (matrix && options->word_option)
        return fail_usage(
            "--%s applies only to text, and the input is a matrix, whose terms are made already",
            options->word_option);
    bool ok = !matrix || read_matrix_recipe(&origin, input);
    if (options->like) {
        ok = ok && follow_earlier_run(vectorizer, options->like);
    } else if (matrix) {
        *recipe = options->recipe;
        recipe->language = origin.language;
        recipe->keep_addresses = origin.keep_addresses;
        SWAP(struct dictionary, recipe->stop_words, origin.stop_words);
    } else {
        *recipe = options->recipe;
        ok = recipe_choose_stop_words(recipe, options->stop_words);
    }
    recipe_free(&origin);
    return ok;
}

static bool choose_vocabulary(struct vectorizer *vectorizer,
                              const struct vectorize_options *options)
{
    struct vocabulary *vocabulary = &vectorizer->vocabulary;
    const struct corpus *corpus = &vectorizer->corpus;

    if (options->like) {
        vocabulary_match(vocabulary, &corpus->stems);
        return true;
    }
    if (!vocabulary_choose(vocabulary, &corpus->stems, corpus->count, options->min_df,
                           options->max_df))
        return false;
    vectorizer->recipe.mean_length = vocabulary->occurrences / (double)corpus->count;
    return true;
}

/* `stems` is the column of terms in a block of the corpus. */
static double count_at(const struct column *stems, size_t place)
{
    return stems->reals.count ? stems->reals.at[place] : 1;
}

static bool has_terms(const struct vocabulary *vocabulary, const struct column *stems, size_t row)
{
    for (size_t i = stems->starts.at[row]; i < stems->starts.at[row + 1]; i++)
        if (vocabulary->term_of.at[stems->indices.at[i]] != NO_TERM && count_at(stems, i) > 0)
            return true;
    return false;
}

/* Lists a document's distinct terms in order, and gives how many. `counts` must start as zeros. */
static size_t count_terms(const struct vocabulary *vocabulary, const struct column *stems,
                          size_t row, double *counts, uint32_t *terms)
{
    size_t size = 0;

    for (size_t i = stems->starts.at[row]; i < stems->starts.at[row + 1]; i++) {
        uint32_t term = vocabulary->term_of.at[stems->indices.at[i]];
        double count = count_at(stems, i);
        if (term == NO_TERM || count == 0)
            continue;
        terms[size] = term;
        size += counts[term] == 0;
        counts[term] += count;
    }
    indices_sort(terms, size);
    return size;
}

/* BM25's tf (k1 + 1) / (tf + k1 (1 - b + b length / mean length)), less the constant factor. */
static void saturate(const struct recipe *recipe, double *entries, size_t size)
{
    double length = 0;

    for (size_t i = 0; i < size; i++)
        length += entries[i];
    double damping = recipe->k1 * (1 - recipe->b + recipe->b * length / recipe->mean_length);
    for (size_t i = 0; i < size; i++)
        entries[i] /= entries[i] + damping;
}

static void scale_to_unit(const double *idf, const uint32_t *terms, double *entries, size_t size)
{
    double squares = 0;

    for (size_t i = 0; i < size; i++) {
        entries[i] *= idf[terms[i]];
        squares += entries[i] * entries[i];
    }
    double norm = sqrt(squares);
    for (size_t i = 0; i < size; i++)
        entries[i] /= norm;
}

/* Adds a vector for each document of `stems`. */
static void weigh_documents(const struct recipe *recipe, const struct vocabulary *vocabulary,
                            const struct column *stems, struct column *vectors)
{
    double *counts = memory_zeroed(vocabulary->terms->records.count, sizeof *counts);

    for (size_t row = 0; row < stems->count; row++) {
        uint32_t *terms = array_reserve(&vectors->indices, column_size(stems, row));
        size_t size = count_terms(vocabulary, stems, row, counts, terms);
        double *entries = array_extend(&vectors->reals, size);
        for (size_t i = 0; i < size; i++) {
            entries[i] = counts[terms[i]];
            counts[terms[i]] = 0;
        }
        if (recipe->weight == WEIGHT_BM25)
            saturate(recipe, entries, size);
        if (recipe->weight != WEIGHT_COUNT)
            scale_to_unit(vocabulary->idf, terms, entries, size);
        vectors->indices.count += size;
        column_end_list(vectors, size);
    }
    free(counts);
}

static bool fetch(struct reader *base, struct pending_batch *pending)
{
    struct vectorizer *vectorizer = (struct vectorizer *)base;

    base->done = vectorizer->fetched == vectorizer->corpus.blocks.count;
    if (!base->done) {
        bytes_put(&pending->encoded, &vectorizer->fetched, sizeof vectorizer->fetched);
        base->records += vectorizer->corpus.blocks.at[vectorizer->fetched++]->batch.count;
    }
    return true;
}

static bool decode(const struct reader *base, struct pending_batch *pending)
{
    const struct vectorizer *vectorizer = (const struct vectorizer *)base;
    struct batch *batch = &pending->batch;
    size_t index;

    memcpy(&index, pending->encoded.at, sizeof index);
    const struct batch *held = &vectorizer->corpus.blocks.at[index]->batch;
    for (size_t c = 0; c < DOCUMENT_TERMS; c++)
        column_copy(batch_column(batch, c), batch_column(held, c), 0, held->count);
    weigh_documents(&vectorizer->recipe, &vectorizer->vocabulary,
                    batch_column(held, DOCUMENT_TERMS), batch_column(batch, DOCUMENT_TERMS));
    array_append(&batch->origins, held->origins.at, held->count);
    batch->count = held->count;
    return true;
}

static void report(const struct vectorizer *vectorizer)
{
    const struct corpus *corpus = &vectorizer->corpus;
    struct text first = {0};
    size_t empty = 0;

    for (size_t i = 0; i < corpus->blocks.count; i++) {
        const struct batch *batch = &corpus->blocks.at[i]->batch;
        for (size_t row = 0; row < batch->count; row++)
            if (!has_terms(&vectorizer->vocabulary, batch_column(batch, DOCUMENT_TERMS), row) &&
                !empty++)
                first = column_text(batch_column(batch, DOCUMENT_NAME), row);
    }
    detail("%zu documents, %zu stems, %zu terms", corpus->count, corpus->stems.count,
           vectorizer->vocabulary.terms->records.count);
    if (!corpus->count)
        warn("the input holds no documents");
    if (empty)
        warn("%zu of %zu documents %s no terms, and an empty vector; the first is '%.*s'", empty,
             corpus->count, empty == 1 ? "has" : "have", TEXT_ARGS(first));
}

static void make_head(struct vectorizer *vectorizer, const struct head *input)
{
    struct head *head = &vectorizer->base.head;

    head_init(head, "documents", input);
    schema_share_all(&head->schema, &vectorizer->corpus.schema);
    head->schema.at[DOCUMENT_TERMS]->labels = table_share(vectorizer->vocabulary.terms);
    recipe_write(&vectorizer->recipe, head);
}

static void close_vectorizer(struct reader *base)
{
    struct vectorizer *vectorizer = (struct vectorizer *)base;

    recipe_free(&vectorizer->recipe);
    corpus_free(&vectorizer->corpus);
    vocabulary_free(&vectorizer->vocabulary);
}

struct reader *vectorize(struct reader *input, const struct vectorize_options *options)
{
    struct vectorizer *vectorizer = memory_zeroed(1, sizeof *vectorizer);
    const struct schema *schema = &input->head.schema;
    struct corpus_columns columns = {0};

    vectorizer->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_vectorizer};
    bool ok = find_columns(&columns, schema, options) &&
              choose_recipe(vectorizer, &input->head,
                            schema->at[columns.content.at[0]]->type == TYPE_SPARSE, options) &&
              corpus_read(&vectorizer->corpus, input, &columns, &vectorizer->recipe) &&
              choose_vocabulary(vectorizer, options);
    array_free(&columns.content);
    if (!ok) {
        reader_close(&vectorizer->base);
        return NULL;
    }
    report(vectorizer);
    make_head(vectorizer, &input->head);
    return &vectorizer->base;
}
