/* A topic is a random list of the vocabulary's words, with a Zipf law of its own. */
#include "formats/record/documents.h"
#include "lib/synth/generator.h"

/* How far a document's focus may differ from the mean, as a share of the way to 0 or 1. */
#define FOCUS_SPREAD 0.7

enum {
    VOCABULARY_PER_TOPIC_WORD = 20,
    LISTED_WORDS = 10,
    MAX_TOPICS = 1000000,
    MAX_MEAN_LENGTH = 100000,
    MAX_LENGTH = 10 * MAX_MEAN_LENGTH,
    LONGEST_WORD = 16,
};

struct corpus_data {
    struct generator base;
    struct zipf background;
    struct zipf topical;
};

/*
 * Two syllables or more, and a blank. No suffix that Porter strips ends in a, o or u, and no
 * English stop word is of this form. Each syllable shifts the next, so that neighbours look
 * unalike.
 */
static void put_word(byte_array *out, size_t word)
{
    static const char consonants[] = "bdfgklmnprstvz";
    static const char vowels[] = "aoui";
    enum { CONSONANTS = sizeof consonants - 1, LAST = 3 * CONSONANTS, INNER = 4 * CONSONANTS };
    char *at = array_reserve(out, LONGEST_WORD);
    size_t last = word % LAST;
    size_t syllable = last;

    for (size_t rest = word / LAST + 1; rest--; rest /= INNER) {
        syllable = (5 * syllable + rest) % INNER;
        *at++ = consonants[syllable % CONSONANTS];
        *at++ = vowels[syllable / CONSONANTS];
    }
    *at++ = consonants[last % CONSONANTS];
    *at++ = vowels[last / CONSONANTS];
    *at++ = ' ';
    out->count = (size_t)(at - out->at);
}

/* Topics avoid the commonest words, and may share others by chance. */
static size_t topic_word(const struct corpus_data *data, size_t topic, size_t rank)
{
    struct random random = random_start(~data->base.options.seed, topic << 32 | rank);
    size_t common = data->base.options.words / 100;

    return common + random_below(&random, data->base.options.words - common);
}

/* Drops the last blank. */
static void end_text(struct column *texts)
{
    column_end_list(texts, --texts->text.count - texts->starts.at[texts->count]);
}

static void add_text(const struct corpus_data *data, size_t topic, struct random *random,
                     struct column *texts)
{
    double mean = data->base.options.focus;
    double focus = mean + FOCUS_SPREAD * MIN(mean, 1 - mean) * (2 * random_uniform(random) - 1);

    for (size_t left = draw_length(data->base.options.length, MAX_LENGTH, random); left; left--)
        put_word(&texts->text, random_uniform(random) < focus
                                   ? topic_word(data, topic, zipf_draw(&data->topical, random))
                                   : zipf_draw(&data->background, random));
    end_text(texts);
}

static void make_documents(const struct generator *base, size_t first, size_t end,
                           struct batch *batch)
{
    const struct corpus_data *data = (const struct corpus_data *)base;
    struct column *names = batch_column(batch, DOCUMENT_NAME);

    for (size_t document = first; document < end; document++) {
        struct random random = random_start(data->base.options.seed, document);
        size_t topic = random_below(&random, data->base.options.count);
        bytes_printf(&names->text, "d%zu ", document + 1);
        end_text(names);
        column_add_integer(batch_column(batch, DOCUMENT_LABEL), (int64_t)topic);
        add_text(data, topic, &random, batch_column(batch, DOCUMENT_TEXT));
    }
}

/* Declares the labels too. */
static void list_topics(const struct corpus_data *data, struct head *head)
{
    struct table *planted = table_create("planted");
    struct batch *records = &planted->records;

    schema_add(&planted->schema, "label", TYPE_STRING, ROLE_IDENTIFIER);
    schema_add(&planted->schema, "words", TYPE_STRING, ROLE_DATA);
    batch_reset(records, &planted->schema);
    struct column *labels = batch_column(records, 0);
    struct column *words = batch_column(records, 1);
    for (size_t topic = 0; topic < data->base.options.count; topic++) {
        bytes_printf(&labels->text, "topic%zu ", topic + 1);
        end_text(labels);
        dictionary_add(&head->schema.at[DOCUMENT_LABEL]->values, column_text(labels, topic));
        for (size_t rank = 0; rank < MIN(LISTED_WORDS, data->topical.count); rank++)
            put_word(&words->text, topic_word(data, topic, rank));
        end_text(words);
    }
    batch_end_records(records, data->base.options.count, 1);
    side_data_put(&head->side_data, planted);
}

static bool check_sizes(const struct synth_options *options)
{
    if (options->count < 1 || options->count > MAX_TOPICS)
        return fail_usage("a corpus has 1 to %d topics; change --count", MAX_TOPICS);
    return options->length <= MAX_MEAN_LENGTH ||
           fail_usage("--length may be %d at most for a corpus", MAX_MEAN_LENGTH);
}

struct reader *synth_corpus(const struct synth_options *options)
{
    if (!check_sizes(options))
        return NULL;
    struct corpus_data *data = generator_create(
        sizeof *data, (struct generator){
                          .options = *options,
                          .count = options->documents,
                          .batch_size = divide_up(BATCH_WEIGHT, 32 + 6 * (size_t)options->length),
                          .make = make_documents,
                      });

    data->background = zipf_create(options->words, options->skew);
    data->topical = zipf_create(divide_up(options->words, VOCABULARY_PER_TOPIC_WORD), 1);
    texts_head_init(&data->base.base.head);
    list_topics(data, &data->base.base.head);
    return &data->base.base;
}
