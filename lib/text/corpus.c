/* Each thread numbers the words that it meets in its own way, until all are known and stemmed. */
#include "lib/text/corpus.h"

#include "formats/record/flow.h"
#include "lib/base/number.h"
#include "lib/base/team.h"
#include "lib/text/splitter.h"

/* How many documents have a stem, and the latest that had. */
struct spread {
    uint32_t documents;
    uint32_t latest;
};

struct worker {
    _Alignas(CACHE_LINE) struct splitter splitter;
    struct word_list words;
    index_array codes;
    ARRAY(struct spread) spreads; /* for each stem, and one for the stop words */
    uint32_t documents;
};

struct gathering {
    struct corpus *corpus;
    struct corpus_columns columns;
    struct bundle **in_slot;
    struct worker *workers;
    byte_array name, label;
};

static struct text heading_text(struct selector selector, const struct batch *batch, size_t row,
                                byte_array *digits)
{
    return selector.column == NO_COLUMN ? (struct text){0}
                                        : selector_text(selector, batch, row, digits);
}

static bool start_bundle(void *context, struct batch *batch, size_t slot)
{
    struct gathering *gathering = context;
    struct corpus *corpus = gathering->corpus;
    struct bundle *bundle = memory_zeroed(1, sizeof *bundle);
    byte_array *digits = &gathering->name;

    array_push(&corpus->bundles, gathering->in_slot[slot] = bundle);
    batch_reset(&bundle->batch, &corpus->schema);
    for (size_t row = 0; row < batch->count; row++) {
        struct text name = heading_text(gathering->columns.name, batch, row, digits);
        if (!name.length) {
            digits->count = 0;
            bytes_put_integer(digits, batch->origins.at[row]);
            name = (struct text){digits->at, digits->count};
        }
        document_add_heading(&bundle->batch, &corpus->schema, name,
                             heading_text(gathering->columns.label, batch, row, &gathering->label));
        batch_end_records(&bundle->batch, 1, (size_t)batch->origins.at[row]);
    }
    corpus->count += batch->count;
    return corpus->count <= MAX_TABLE_RECORDS ||
           fail("there are more than the limit of %zu documents", MAX_TABLE_RECORDS);
}

static bool split_texts(void *context, struct batch *batch, size_t slot)
{
    const struct gathering *gathering = context;
    const struct column *texts = batch_column(batch, gathering->columns.content.column);
    struct bundle *bundle = gathering->in_slot[slot];
    struct column *terms = batch_column(&bundle->batch, DOCUMENT_TERMS);
    struct worker *worker = &gathering->workers[bundle->thread = team_member()];
    const struct splitter *splitter = &worker->splitter;

    worker->codes.count = 0;
    for (size_t row = 0; row < batch->count; row++) {
        splitter_split(&worker->splitter, column_text(texts, row));
        word_list_add(&worker->words, splitter->words.at, splitter->words.count,
                      array_extend(&worker->codes, splitter->words.count));
        column_end_list(terms, splitter->words.count);
    }
    array_append(&terms->indices, worker->codes.at, worker->codes.count);
    return true;
}

/* Turns a bundle's words into stems, drops the stop words, and counts documents. */
static void stem_bundle(void *context, size_t index)
{
    const struct gathering *gathering = context;
    struct bundle *bundle = gathering->corpus->bundles.at[index];
    struct column *terms = batch_column(&bundle->batch, DOCUMENT_TERMS);
    struct worker *worker = &gathering->workers[team_member()];
    const uint32_t *stem_of = gathering->workers[bundle->thread].words.stem_of.at;
    size_t stop_word = gathering->corpus->stems.count;
    size_t kept = 0;

    array_pad(&worker->spreads, stop_word + 1);
    for (size_t row = 0, i = 0; row < terms->count; terms->starts.at[++row] = kept) {
        uint32_t document = ++worker->documents;
        for (size_t end = terms->starts.at[row + 1]; i < end; i++) {
            uint32_t stem = stem_of[terms->indices.at[i]];
            struct spread *spread = &worker->spreads.at[stem];
            *spread = (struct spread){spread->documents + (spread->latest != document), document};
            terms->indices.at[kept] = stem;
            kept += stem != stop_word;
        }
    }
    terms->indices.count = kept;
}

static bool stem_corpus(struct gathering *gathering, const struct recipe *recipe)
{
    struct stems *stems = &gathering->corpus->stems;
    struct word_list **lists = memory_zeroed(team_size(), sizeof *lists);

    for (size_t t = 0; t < team_size(); t++)
        lists[t] = &gathering->workers[t].words;
    bool ok = stems_of_words(stems, lists, team_size(), recipe);
    free(lists);
    if (!ok)
        return false;
    team_for(gathering->corpus->bundles.count, stem_bundle, gathering);
    for (size_t t = 0; t < team_size(); t++)
        for (size_t s = 0; s + 1 < gathering->workers[t].spreads.count; s++)
            stems->at[s].documents += gathering->workers[t].spreads.at[s].documents;
    return true;
}

static bool take_counts(void *context, struct batch *batch, size_t slot)
{
    const struct gathering *gathering = context;
    const struct column *counts = batch_column(batch, gathering->columns.content.column);

    column_copy(batch_column(&gathering->in_slot[slot]->batch, DOCUMENT_TERMS), counts, 0,
                batch->count);
    for (size_t i = 0; i < counts->indices.count; i++) {
        struct stem *stem = &gathering->corpus->stems.at[counts->indices.at[i]];
        double count = counts->reals.at[i];
        if (!(count >= 0 && count < 0x1p53))
            return fail("term '%.*s' has the value %g, and only counts can be weighted",
                        TEXT_ARGS(stem->name), count);
        stem->documents += count > 0;
        stem->occurrences += count;
    }
    return true;
}

static void gathering_free(struct gathering *gathering)
{
    for (size_t t = 0; t < team_size(); t++) {
        struct worker *worker = &gathering->workers[t];
        splitter_free(&worker->splitter);
        word_list_free(&worker->words);
        array_free(&worker->codes);
        array_free(&worker->spreads);
    }
    free(gathering->workers);
    free(gathering->in_slot);
    array_free(&gathering->name);
    array_free(&gathering->label);
}

bool corpus_read(struct corpus *corpus, struct reader *input, struct corpus_columns columns,
                 const struct recipe *recipe)
{
    struct gathering gathering = {.corpus = corpus, .columns = columns};
    const struct table *labels = input->head.schema.at[columns.content.column]->labels;
    struct flow flow = {.pipeline.name = "words"};

    document_schema_init(&corpus->schema, NULL);
    ALLOCATE(gathering.in_slot, pipeline_slots());
    gathering.workers = memory_aligned(team_size(), sizeof *gathering.workers);
    for (size_t t = 0; t < team_size(); t++)
        gathering.workers[t].splitter.skips_addresses = !recipe->keep_addresses;
    flow_read(&flow, input);
    flow_add_ordered(&flow, "name", start_bundle, &gathering);
    if (labels) {
        stems_of_labels(&corpus->stems, labels);
        flow_add_ordered(&flow, "count", take_counts, &gathering);
    } else {
        flow_add_parallel(&flow, "split", split_texts, &gathering);
    }
    bool ok = flow_run(&flow, NULL) && (labels || stem_corpus(&gathering, recipe));
    gathering_free(&gathering);
    return ok;
}

void corpus_free(struct corpus *corpus)
{
    for (size_t i = 0; i < corpus->bundles.count; i++) {
        batch_free(&corpus->bundles.at[i]->batch);
        free(corpus->bundles.at[i]);
    }
    array_free(&corpus->bundles);
    schema_free(&corpus->schema);
    stems_free(&corpus->stems);
}
