#include "lib/text/stemming.h"

#include <libstemmer.h>

#include "lib/base/team.h"

enum { PART_WORDS = 2048 };

/* The stems of PART_WORDS words, end to end. A stop word's is empty. */
struct part {
    byte_array text;
    size_t starts[PART_WORDS + 1];
    bool done;
};

struct stemming {
    const struct recipe *recipe;
    const struct word_list *words;
    struct part *parts;
};

void word_list_add(struct word_list *list, const struct text *words, size_t count, uint32_t *codes)
{
    lexicon_add(&list->lexicon, words, count, codes);
    array_pad(&list->occurrences, list->lexicon.count);
    for (size_t i = 0; i < count; i++)
        list->occurrences.at[codes[i]]++;
}

void word_list_free(struct word_list *list)
{
    lexicon_free(&list->lexicon);
    array_free(&list->occurrences);
    array_free(&list->stem_of);
}

/* Leaves in the list's `stem_of` the codes that its words have in `all`. */
static void merge_list(struct word_list *all, struct word_list *list)
{
    size_t count = list->lexicon.count;
    struct text *words = memory_zeroed(count, sizeof *words);

    for (size_t code = 0; code < count; code++)
        words[code] = lexicon_text(&list->lexicon, code);
    lexicon_add(&all->lexicon, words, count, array_resize(&list->stem_of, count));
    array_pad(&all->occurrences, all->lexicon.count);
    for (size_t code = 0; code < count; code++)
        all->occurrences.at[list->stem_of.at[code]] += list->occurrences.at[code];
    lexicon_free(&list->lexicon);
    free(words);
}

/* Fails only for lack of memory. A word that its stemmer would leave nothing of stays whole. */
static bool put_stem(byte_array *out, struct sb_stemmer *stemmer, struct text word)
{
    const sb_symbol *stem = (const sb_symbol *)word.at;

    if (stemmer && !(stem = sb_stemmer_stem(stemmer, stem, (int)word.length)))
        return false;
    if (stemmer && sb_stemmer_length(stemmer))
        word = (struct text){(const char *)stem, (size_t)sb_stemmer_length(stemmer)};
    bytes_put_text(out, word);
    return true;
}

static size_t part_size(const struct stemming *stemming, size_t part)
{
    return MIN(stemming->words->lexicon.count - part * PART_WORDS, PART_WORDS);
}

static void stem_part(void *context, size_t index)
{
    const struct stemming *stemming = context;
    const struct recipe *recipe = stemming->recipe;
    struct part *part = &stemming->parts[index];
    struct sb_stemmer *stemmer = sb_stemmer_new(recipe->language, "UTF_8");
    bool ok = stemmer || strcmp(recipe->language, NO_LANGUAGE) == 0;

    for (size_t i = 0; ok && i < part_size(stemming, index); i++) {
        struct text word = lexicon_text(&stemming->words->lexicon, index * PART_WORDS + i);
        ok = dictionary_find(&recipe->stop_words, word) != DICTIONARY_ABSENT ||
             put_stem(&part->text, stemmer, word);
        part->starts[i + 1] = part->text.count;
    }
    memset(array_reserve(&part->text, LEXICON_PADDING), 0, LEXICON_PADDING);
    part->done = ok;
    sb_stemmer_delete(stemmer);
}

/* Gives the part's words the codes of their stems, and its stop words UINT32_MAX. */
static void code_part(struct lexicon *stems, const struct part *part, size_t size, uint32_t *out)
{
    struct text texts[PART_WORDS] = {0};
    uint32_t codes[PART_WORDS];
    const size_t *starts = part->starts;
    size_t count = 0;

    for (size_t i = 0; i < size; i++)
        if (starts[i + 1] > starts[i])
            texts[count++] = (struct text){part->text.at + starts[i], starts[i + 1] - starts[i]};
    lexicon_add(stems, texts, count, codes);
    for (size_t i = 0, next = 0; i < size; i++)
        out[i] = starts[i + 1] > starts[i] ? codes[next++] : UINT32_MAX;
}

static bool stem_all(struct lexicon *stems, struct word_list *words, const struct recipe *recipe)
{
    size_t count = divide_up(words->lexicon.count, PART_WORDS);
    struct stemming stemming = {recipe, words, memory_zeroed(count, sizeof *stemming.parts)};
    uint32_t *stem_of = array_resize(&words->stem_of, words->lexicon.count);
    bool ok = true;

    team_for(count, stem_part, &stemming);
    for (size_t i = 0; i < count; i++) {
        ok = ok && (stemming.parts[i].done || fail("out of memory for the stemmer"));
        if (ok)
            code_part(stems, &stemming.parts[i], part_size(&stemming, i), stem_of + i * PART_WORDS);
        array_free(&stemming.parts[i].text);
    }
    free(stemming.parts);
    return ok;
}

/* Of words that are equally frequent, the first in order of bytes wins. */
static void name_stems(struct stems *stems, const struct word_list *words)
{
    size_t *most = memory_zeroed(stems->count, sizeof *most);

    for (size_t code = 0; code < words->lexicon.count; code++) {
        struct text word = lexicon_text(&words->lexicon, code);
        size_t occurrences = words->occurrences.at[code];
        size_t s = words->stem_of.at[code];
        if (s >= stems->count)
            continue;
        struct stem *stem = &stems->at[s];
        stem->text = lexicon_text(&stems->texts, s);
        stem->occurrences += (double)occurrences;
        if (occurrences > most[s] || (occurrences == most[s] && text_compare(word, stem->name) < 0))
            stem->name = word;
        most[s] = MAX(most[s], occurrences);
    }
    free(most);
}

bool stems_of_words(struct stems *stems, struct word_list *const *lists, size_t count,
                    const struct recipe *recipe)
{
    struct word_list all = {0};

    SWAP(struct word_list, all, *lists[0]);
    for (uint32_t code = 0; code < all.lexicon.count; code++)
        array_push(&lists[0]->stem_of, code);
    for (size_t i = 1; i < count; i++)
        merge_list(&all, lists[i]);
    bool ok = stem_all(&stems->texts, &all, recipe);
    if (ok) {
        ALLOCATE(stems->at, stems->count = stems->texts.count);
        name_stems(stems, &all);
        SWAP(byte_array, stems->names, all.lexicon.text);
    }
    for (size_t i = 0; ok && i < count; i++) {
        index_array *codes = &lists[i]->stem_of;
        for (size_t k = 0; k < codes->count; k++)
            codes->at[k] = MIN(all.stem_of.at[codes->at[k]], (uint32_t)stems->count);
    }
    word_list_free(&all);
    return ok;
}

void stems_of_labels(struct stems *stems, const struct table *labels)
{
    size_t column = schema_find(&labels->schema, "stem");
    bool stemmed = column != NO_COLUMN && type_is_text(labels->schema.at[column]->type);

    ALLOCATE(stems->at, stems->count = labels->records.count);
    (void)array_reserve(&stems->names, 0);
    for (size_t s = 0; s < stems->count; s++) {
        size_t start = stems->names.count;
        table_label(labels, s, &stems->names);
        stems->at[s].name.length = stems->names.count - start;
    }
    for (size_t s = 0, start = 0; s < stems->count; start += stems->at[s++].name.length) {
        struct stem *stem = &stems->at[s];
        stem->name.at = stems->names.at + start;
        stem->text = stemmed ? column_text(batch_column(&labels->records, column), s) : stem->name;
        stem->origin = (size_t)labels->records.origins.at[s];
    }
}

void stems_free(struct stems *stems)
{
    free(stems->at);
    array_free(&stems->names);
    lexicon_free(&stems->texts);
}
