/* Each thread numbers the words that it meets in its own way, until all are known and stemmed. */
#include "lib/text/corpus.h"

#include "formats/record/flow.h"
#include "lib/base/number.h"
#include "lib/base/team.h"
#include "lib/features/excerpts.h"
#include "lib/text/html.h"
#include "lib/text/language.h"
#include "lib/text/tokenizer.h"

/* So many documents, spread over the corpus, show its language. */
enum { LANGUAGE_SAMPLE = 1000 };

/* How many documents have a stem, and the latest that had. */
struct document_frequency {
    uint32_t documents;
    uint32_t latest;
};

struct worker {
    _Alignas(CACHE_LINE) struct tokenizer tokenizer;
    struct word_list words;
    index_array codes;
    byte_array plain, excerpt;
    ARRAY(struct document_frequency) frequencies; /* for each stem, and one for the stop words */
    uint32_t documents;
};

struct loader {
    struct corpus *corpus;
    const struct corpus_columns *columns;
    struct recipe *recipe;
    struct document_block **in_slot;
    struct worker *workers;
    byte_array name, label;
};

static struct text text_or_empty(struct selector selector, const struct batch *batch, size_t row,
                                 byte_array *digits)
{
    return selector.column == NO_COLUMN ? (struct text){0}
                                        : selector_text(selector, batch, row, digits);
}

static void add_kept_fields(struct schema *schema, const struct schema *input,
                            const size_array *kept)
{
    for (size_t i = 0; i < kept->count; i++) {
        const struct field *from = input->at[kept->at[i]];
        struct field *field = schema_add(schema, from->name, from->type, ROLE_ANNOTATION);
        field->unit = from->unit;
        field->date_order = from->date_order;
        field->labels = from->labels ? table_share(from->labels) : NULL;
    }
}

/* A nominal's values are all known only at the end. They keep their codes. */
static void add_kept_values(struct schema *schema, const struct schema *input,
                            const size_array *kept)
{
    for (size_t i = 0; i < kept->count; i++)
        dictionary_add_all(&schema->at[DOCUMENT_TERMS + 1 + i]->values,
                           &input->at[kept->at[i]]->values);
}

static bool copy_kept(struct batch *to, struct batch *from, const size_array *kept)
{
    for (size_t i = 0; i < kept->count; i++) {
        struct column *column = batch_column(from, kept->at[i]);
        if (!column_expand(column))
            return false;
        column_copy(batch_column(to, DOCUMENT_TERMS + 1 + i), column, 0, from->count);
    }
    return true;
}

static bool start_block(void *context, struct batch *batch, size_t slot)
{
    struct loader *loader = context;
    struct corpus *corpus = loader->corpus;
    struct document_block *block = memory_zeroed(1, sizeof *block);
    byte_array *digits = &loader->name;

    array_push(&corpus->blocks, loader->in_slot[slot] = block);
    batch_reset(&block->batch, &corpus->schema);
    for (size_t row = 0; row < batch->count; row++) {
        struct text name = text_or_empty(loader->columns->name, batch, row, digits);
        if (!name.length) {
            digits->count = 0;
            bytes_put_integer(digits, batch->origins.at[row]);
            name = (struct text){digits->at, digits->count};
        }
        document_add_heading(&block->batch, &corpus->schema, name,
                             text_or_empty(loader->columns->label, batch, row, &loader->label));
        batch_end_records(&block->batch, 1, (size_t)batch->origins.at[row]);
    }
    corpus->count += batch->count;
    if (corpus->count > MAX_TABLE_RECORDS)
        return fail("there are more than the limit of %zu documents", MAX_TABLE_RECORDS);
    return copy_kept(&block->batch, batch, &loader->columns->kept);
}

static void add_text(const struct loader *loader, struct worker *worker, struct text text)
{
    const struct tokenizer *tokenizer = &worker->tokenizer;

    if (loader->recipe->drop_markup)
        text = html_strip(text, &worker->plain);
    if (loader->corpus->excerpts)
        excerpt_append(&worker->excerpt, text);
    tokenize(&worker->tokenizer, text);
    word_list_add(&worker->words, tokenizer->words.at, tokenizer->words.count,
                  array_extend(&worker->codes, tokenizer->words.count));
}

static bool tokenize_texts(void *context, struct batch *batch, size_t slot)
{
    const struct loader *loader = context;
    const size_array *content = &loader->columns->content;
    struct document_block *block = loader->in_slot[slot];
    struct column *terms = batch_column(&block->batch, DOCUMENT_TERMS);
    struct worker *worker = &loader->workers[block->thread = team_member()];
    const struct table *excerpts = loader->corpus->excerpts;

    if (excerpts)
        column_reset(&block->excerpts, excerpts->schema.at[EXCERPT_TEXT]);
    worker->codes.count = 0;
    for (size_t row = 0; row < batch->count; row++) {
        size_t start = worker->codes.count;
        worker->excerpt.count = 0;
        for (size_t i = 0; i < content->count; i++)
            add_text(loader, worker, column_text(batch_column(batch, content->at[i]), row));
        if (excerpts)
            column_add_text(&block->excerpts,
                            (struct text){worker->excerpt.at, worker->excerpt.count});
        column_end_list(terms, worker->codes.count - start);
    }
    array_append(&terms->indices, worker->codes.at, worker->codes.count);
    return true;
}

/* Turns a block's words into stems, drops the stop words, and counts documents. */
static void stem_block(void *context, size_t index)
{
    const struct loader *loader = context;
    struct document_block *block = loader->corpus->blocks.at[index];
    struct column *terms = batch_column(&block->batch, DOCUMENT_TERMS);
    struct worker *worker = &loader->workers[team_member()];
    const uint32_t *stem_of = loader->workers[block->thread].words.stem_of.at;
    size_t stop_word = loader->corpus->stems.count;
    size_t kept = 0;

    array_pad(&worker->frequencies, stop_word + 1);
    for (size_t row = 0, i = 0; row < terms->count; terms->starts.at[++row] = kept) {
        uint32_t document = ++worker->documents;
        for (size_t end = terms->starts.at[row + 1]; i < end; i++) {
            uint32_t stem = stem_of[terms->indices.at[i]];
            struct document_frequency *df = &worker->frequencies.at[stem];
            *df = (struct document_frequency){df->documents + (df->latest != document), document};
            terms->indices.at[kept] = stem;
            kept += stem != stop_word;
        }
    }
    terms->indices.count = kept;
}

/* Gives a bit for each stop list that the documents call for. */
static unsigned detect_language(const struct loader *loader)
{
    const struct corpus *corpus = loader->corpus;
    size_t step = divide_up(corpus->count, LANGUAGE_SAMPLE);
    struct language_survey *survey = language_survey_create();

    for (size_t b = 0, row = 0; b < corpus->blocks.count; b++) {
        const struct document_block *block = corpus->blocks.at[b];
        const struct column *words = batch_column(&block->batch, DOCUMENT_TERMS);
        for (; row < words->count; row += step)
            language_survey_add(survey, &loader->workers[block->thread].words.lexicon,
                                column_indices(words, row), column_size(words, row));
        row -= words->count;
    }
    return language_survey_finish(survey, &loader->recipe->language);
}

static bool stem_corpus(struct loader *loader)
{
    struct recipe *recipe = loader->recipe;
    struct stems *stems = &loader->corpus->stems;
    struct word_list **lists = memory_zeroed(team_size(), sizeof *lists);

    recipe_settle_stop_words(recipe,
                             strcmp(recipe->language, AUTO_LANGUAGE) ? 0 : detect_language(loader));
    for (size_t t = 0; t < team_size(); t++)
        lists[t] = &loader->workers[t].words;
    bool ok = stems_of_words(stems, lists, team_size(), recipe);
    free(lists);
    if (!ok)
        return false;
    team_for(loader->corpus->blocks.count, stem_block, loader);
    for (size_t t = 0; t < team_size(); t++)
        for (size_t s = 0; s + 1 < loader->workers[t].frequencies.count; s++)
            stems->at[s].documents += loader->workers[t].frequencies.at[s].documents;
    return true;
}

static bool take_counts(void *context, struct batch *batch, size_t slot)
{
    const struct loader *loader = context;
    const struct column *counts = batch_column(batch, loader->columns->content.at[0]);

    column_copy(batch_column(&loader->in_slot[slot]->batch, DOCUMENT_TERMS), counts, 0,
                batch->count);
    for (size_t i = 0; i < counts->indices.count; i++) {
        struct stem *stem = &loader->corpus->stems.at[counts->indices.at[i]];
        double count = counts->reals.at[i];
        if (!(count >= 0 && count < 0x1p53))
            return fail("term '%.*s' has the value %g, and only counts can be weighted",
                        TEXT_ARGS(stem->name), count);
        stem->documents += count > 0;
        stem->occurrences += count;
    }
    return true;
}

static void loader_free(struct loader *loader)
{
    for (size_t t = 0; t < team_size(); t++) {
        struct worker *worker = &loader->workers[t];
        tokenizer_free(&worker->tokenizer);
        word_list_free(&worker->words);
        array_free(&worker->codes);
        array_free(&worker->plain);
        array_free(&worker->excerpt);
        array_free(&worker->frequencies);
    }
    free(loader->workers);
    free(loader->in_slot);
    array_free(&loader->name);
    array_free(&loader->label);
}

bool corpus_read(struct corpus *corpus, struct reader *input, const struct corpus_columns *columns,
                 struct recipe *recipe)
{
    struct loader loader = {.corpus = corpus, .columns = columns, .recipe = recipe};
    const struct table *labels = input->head.schema.at[columns->content.at[0]]->labels;
    struct flow flow = {.pipeline.name = "words"};

    document_schema_init(&corpus->schema, NULL);
    add_kept_fields(&corpus->schema, &input->head.schema, &columns->kept);
    corpus->excerpts = columns->excerpts && !labels ? excerpts_create() : NULL;
    ALLOCATE(loader.in_slot, pipeline_slots());
    loader.workers = memory_aligned(team_size(), sizeof *loader.workers);
    for (size_t t = 0; t < team_size(); t++)
        loader.workers[t].tokenizer = (struct tokenizer){.skips_addresses = !recipe->keep_addresses,
                                                         .takes_codes = recipe->codes,
                                                         .turkish = recipe_is_turkish(recipe)};
    flow_read(&flow, input);
    flow_add_ordered(&flow, "name", start_block, &loader);
    if (labels) {
        stems_of_labels(&corpus->stems, labels);
        flow_add_ordered(&flow, "count", take_counts, &loader);
    } else {
        flow_add_parallel(&flow, "split", tokenize_texts, &loader);
    }
    bool ok = flow_run(&flow, NULL) && (labels || stem_corpus(&loader));
    add_kept_values(&corpus->schema, &input->head.schema, &columns->kept);
    loader_free(&loader);
    return ok;
}

void corpus_free(struct corpus *corpus)
{
    for (size_t i = 0; i < corpus->blocks.count; i++) {
        batch_free(&corpus->blocks.at[i]->batch);
        column_free(&corpus->blocks.at[i]->excerpts);
        free(corpus->blocks.at[i]);
    }
    array_free(&corpus->blocks);
    schema_free(&corpus->schema);
    stems_free(&corpus->stems);
    table_release(corpus->excerpts);
}
