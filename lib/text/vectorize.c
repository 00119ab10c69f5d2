#include "lib/text/vectorize.h"

#include "formats/read/input.h"
#include "formats/record/flow.h"
#include "lib/base/sort.h"
#include "lib/features/excerpts.h"
#include "lib/text/columns.h"
#include "lib/text/embeddings.h"

struct vectorizer {
    struct reader base;
    struct recipe recipe;
    struct corpus corpus;
    struct vocabulary vocabulary;
    struct table *embeddings; /* or NULL */
    size_t fetched;           /* blocks */
};

bool vectorize_can_follow(const struct head *earlier)
{
    return recipe_is_in(earlier) && vocabulary_find(&earlier->schema);
}

static bool follow(struct vectorizer *vectorizer, const struct head *earlier)
{
    vocabulary_adopt(&vectorizer->vocabulary, vocabulary_find(&earlier->schema));
    return recipe_read(&vectorizer->recipe, earlier);
}

static bool follow_file(struct vectorizer *vectorizer, const char *path)
{
    static const char advice[] = "--like takes what vectorize wrote";
    char *paths[] = {(char *)path};
    struct reader *earlier = input_open_stream(paths, 1, advice);
    bool ok = earlier && flow_copy(earlier, NULL);

    if (ok && !vectorize_can_follow(&earlier->head))
        ok = fail("%s: it has no vocabulary; %s", source_name(path), advice);
    ok = ok && (follow(vectorizer, &earlier->head) || fail_at("%s", source_name(path)));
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
        ok = ok && follow_file(vectorizer, options->like);
    } else if (options->earlier) {
        ok = ok && follow(vectorizer, options->earlier);
    } else if (matrix) {
        *recipe = options->recipe;
        recipe->language = origin.language;
        recipe->keep_addresses = origin.keep_addresses;
        recipe->drop_markup = origin.drop_markup;
        recipe->codes = origin.codes;
        SWAP(struct dictionary, recipe->stop_words, origin.stop_words);
    } else {
        *recipe = options->recipe;
        recipe->codes = true;
        ok = !options->stop_words || recipe_read_stop_words(recipe, options->stop_words);
    }
    recipe_free(&origin);
    return ok;
}

static bool choose_vocabulary(struct vectorizer *vectorizer,
                              const struct vectorize_options *options)
{
    struct vocabulary *vocabulary = &vectorizer->vocabulary;
    const struct corpus *corpus = &vectorizer->corpus;

    if (vocabulary->terms) {
        vocabulary_match(vocabulary, &corpus->stems);
        return true;
    }
    if (!vocabulary_choose(vocabulary, &corpus->stems, corpus->count, options->min_df,
                           options->max_df, vectorizer->recipe.stop_words.count))
        return false;
    vectorizer->recipe.mean_length = vocabulary->occurrences / (double)corpus->count;
    return true;
}

/* `stems` is the column of terms in a block of the corpus. */
static double count_at(const struct column *stems, size_t place)
{
    return stems->reals.count ? stems->reals.at[place] : 1;
}

struct term_range {
    uint32_t lowest; /* NO_TERM if there are none */
    uint32_t highest;
};

static struct term_range range_of(const struct vocabulary *vocabulary, const struct column *stems,
                                  size_t row)
{
    struct term_range range = {NO_TERM, 0};

    for (size_t i = stems->starts.at[row]; i < stems->starts.at[row + 1]; i++) {
        uint32_t term = vocabulary->term_of.at[stems->indices.at[i]];
        if (term != NO_TERM && count_at(stems, i) > 0)
            range = (struct term_range){MIN(range.lowest, term), MAX(range.highest, term)};
    }
    return range;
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
    for (size_t c = 0; c < held->width; c++)
        if (c != DOCUMENT_TERMS)
            column_copy(batch_column(batch, c), batch_column(held, c), 0, held->count);
    if (vectorizer->embeddings)
        column_copy(batch_column(batch, held->width), matrix_values(vectorizer->embeddings),
                    pending->position, held->count);
    weigh_documents(&vectorizer->recipe, &vectorizer->vocabulary,
                    batch_column(held, DOCUMENT_TERMS), batch_column(batch, DOCUMENT_TERMS));
    array_append(&batch->origins, held->origins.at, held->count);
    batch->count = held->count;
    return true;
}

/* Gives each document's excerpt its key, and may warn of those that have no terms. */
static void review_documents(const struct vectorizer *vectorizer, bool warns_of_empty)
{
    const struct corpus *corpus = &vectorizer->corpus;
    struct text first = {0};
    size_t empty = 0;

    for (size_t i = 0; i < corpus->blocks.count; i++) {
        struct document_block *block = corpus->blocks.at[i];
        for (size_t row = 0; row < block->batch.count; row++) {
            struct text name = column_text(batch_column(&block->batch, DOCUMENT_NAME), row);
            struct term_range range =
                range_of(&vectorizer->vocabulary, batch_column(&block->batch, DOCUMENT_TERMS), row);
            if (range.lowest == NO_TERM && !empty++)
                first = name;
            if (corpus->excerpts)
                excerpts_add(corpus->excerpts, excerpt_key(name, range.lowest, range.highest),
                             column_text(&block->excerpts, row));
        }
        column_free(&block->excerpts);
        block->excerpts = (struct column){0};
    }
    detail("%zu documents, %zu stems, %zu terms", corpus->count, corpus->stems.count,
           vectorizer->vocabulary.terms->records.count);
    if (!corpus->count)
        warn("the input holds no documents");
    if (empty && warns_of_empty)
        warn("%zu of %zu documents %s no terms, and an empty vector; the first is '%.*s'", empty,
             corpus->count, empty == 1 ? "has" : "have", TEXT_ARGS(first));
}

static void make_head(struct vectorizer *vectorizer, const struct head *input)
{
    struct head *head = &vectorizer->base.head;

    head_init(head, "documents", input);
    schema_share_all(&head->schema, &vectorizer->corpus.schema);
    head->schema.at[DOCUMENT_TERMS]->labels = table_share(vectorizer->vocabulary.terms);
    if (vectorizer->embeddings)
        schema_add_labelled(&head->schema, EMBEDDING, TYPE_DENSE,
                            matrix_columns(vectorizer->embeddings));
    recipe_write(&vectorizer->recipe, head);
    side_data_drop(&head->side_data, EXCERPTS);
    if (vectorizer->corpus.excerpts)
        side_data_put(&head->side_data, table_share(vectorizer->corpus.excerpts));
}

static void close_vectorizer(struct reader *base)
{
    struct vectorizer *vectorizer = (struct vectorizer *)base;

    recipe_free(&vectorizer->recipe);
    corpus_free(&vectorizer->corpus);
    vocabulary_free(&vectorizer->vocabulary);
    table_release(vectorizer->embeddings);
}

struct reader *vectorize(struct reader *input, const struct vectorize_options *options)
{
    struct vectorizer *vectorizer = memory_zeroed(1, sizeof *vectorizer);
    const struct schema *schema = &input->head.schema;
    struct corpus_columns columns = {0};

    vectorizer->base = (struct reader){.fetch = fetch, .decode = decode, .close = close_vectorizer};
    bool ok =
        columns_find(&columns, schema, options) &&
        (!options->embeddings || (vectorizer->embeddings = embeddings_read(options->embeddings))) &&
        choose_recipe(vectorizer, &input->head,
                      schema->at[columns.content.at[0]]->type == TYPE_SPARSE, options) &&
        corpus_read(&vectorizer->corpus, input, &columns, &vectorizer->recipe) &&
        (!vectorizer->embeddings ||
         embeddings_check_count(vectorizer->embeddings, options->embeddings,
                                vectorizer->corpus.count)) &&
        choose_vocabulary(vectorizer, options);
    array_free(&columns.content);
    array_free(&columns.kept);
    if (!ok) {
        reader_close(&vectorizer->base);
        return NULL;
    }
    review_documents(vectorizer, !options->earlier); /* a model counts them itself */
    make_head(vectorizer, &input->head);
    return &vectorizer->base;
}
