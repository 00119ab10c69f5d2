#include "lib/text/language.h"

#include "lib/base/bits.h"
#include "lib/text/stop_words.h"

/* A document's opening shows its language, and a corpus needs so many words to show its own. */
enum { OPENING_WORDS = 200, LEAST_WORDS = 200 };

/* The right list covers 30% to 50% of running text, and a related one up to half as much. */
#define LEAST_COVERAGE 0.2

/* A second language counts once it has this share of the words. */
#define LEAST_MINORITY 0.05

/* A document is in a second language if that has twice the hits of the first, and so many more. */
enum { LEAST_LEAD = 3 };

/* Of a document or of many: the words, and how many of them each list has. */
struct tally {
    size_t words;
    size_t hits[STOP_LISTS];
};

struct language_survey {
    struct dictionary stop_words;
    index_array lists; /* for each of those, a bit for each list that has it */
    ARRAY(struct tally) documents;
};

struct language_survey *language_survey_create(void)
{
    struct language_survey *survey = memory_zeroed(1, sizeof *survey);

    for (size_t list = 0; list < STOP_LISTS; list++) {
        struct dictionary own = {0};
        stop_words_add(&own, list);
        for (size_t i = 0; i < own.count; i++) {
            size_t code = dictionary_add(&survey->stop_words, dictionary_text(&own, i));
            array_pad(&survey->lists, code + 1);
            survey->lists.at[code] |= 1U << list;
        }
        dictionary_free(&own);
    }
    return survey;
}

void language_survey_add(struct language_survey *survey, const struct lexicon *lexicon,
                         const uint32_t *words, size_t count)
{
    struct tally tally = {.words = MIN(count, OPENING_WORDS)};

    for (size_t i = 0; i < tally.words; i++) {
        size_t code = dictionary_find(&survey->stop_words, lexicon_text(lexicon, words[i]));
        for (uint32_t lists = code == DICTIONARY_ABSENT ? 0 : survey->lists.at[code]; lists;
             lists &= lists - 1)
            tally.hits[word_first(lists)]++;
    }
    array_push(&survey->documents, tally);
}

static void tally_add(struct tally *total, const struct tally *more)
{
    total->words += more->words;
    for (size_t list = 0; list < STOP_LISTS; list++)
        total->hits[list] += more->hits[list];
}

static size_t best_list(const struct tally *tally)
{
    size_t best = ENGLISH_LIST;

    for (size_t list = 0; list < STOP_LISTS; list++)
        best = tally->hits[list] > tally->hits[best] ? list : best;
    return best;
}

static bool covers(const struct tally *tally, size_t list)
{
    return tally->words >= LEAST_WORDS &&
           (double)tally->hits[list] >= LEAST_COVERAGE * (double)tally->words;
}

static const char *name_of(size_t list)
{
    return list == ENGLISH_LIST ? "english" : stop_lists[list].language;
}

static void report(size_t first, unsigned others)
{
    byte_array names = {0};

    for (size_t list = 0; list < STOP_LISTS; list++)
        if (others >> list & 1)
            bytes_printf(&names, "%s%s", others >> list > 1 ? ", " : " and ", name_of(list));
    if (others)
        warn("the documents mix %s%s, so clusters will follow their languages; all are stemmed as "
             "%s. Take one language at a time, or bring multilingual --embeddings",
             name_of(first), names.at, name_of(first));
    else if (first != ENGLISH_LIST)
        note("took the language to be %s; if it is not, name it with --language", name_of(first));
    array_free(&names);
}

unsigned language_survey_finish(struct language_survey *survey, const char **language)
{
    struct tally all = {0};
    struct tally groups[STOP_LISTS] = {0};
    unsigned others = 0;

    for (size_t i = 0; i < survey->documents.count; i++)
        tally_add(&all, &survey->documents.at[i]);
    size_t first = best_list(&all);
    for (size_t i = 0; i < survey->documents.count; i++) {
        const struct tally *own = &survey->documents.at[i];
        size_t best = best_list(own);
        size_t usual = own->hits[first];
        tally_add(&groups[own->hits[best] >= usual + MAX(usual, LEAST_LEAD) ? best : first], own);
    }
    for (size_t list = 0; list < STOP_LISTS; list++)
        if (covers(&groups[list], list) &&
            (double)groups[list].words >= LEAST_MINORITY * (double)all.words)
            others |= 1U << list;
    first = covers(&groups[first], first) || covers(&all, first) ? first : ENGLISH_LIST;
    others &= ~(1U << first);
    report(first, others);
    *language = stop_lists[first].language;
    dictionary_free(&survey->stop_words);
    array_free(&survey->lists);
    array_free(&survey->documents);
    free(survey);
    return others;
}
