/* From the distinct words of a corpus to its stems. */
#ifndef ADIT_TEXT_STEMMING_H
#define ADIT_TEXT_STEMMING_H

#include "lib/text/lexicon.h"
#include "lib/text/recipe.h"

/* The words that one thread has met. A zeroed list is empty. */
struct word_list {
    struct lexicon lexicon;
    size_array occurrences;
    index_array stem_of; /* from stems_of_words; a stop word's is the number of stems */
};

/* As lexicon_add, and counts them. */
void word_list_add(struct word_list *list, const struct text *words, size_t count, uint32_t *codes);
void word_list_free(struct word_list *list);

struct stem {
    struct text text;
    struct text name; /* its most frequent word */
    double occurrences;
    size_t documents; /* left for the caller to count */
    size_t origin;    /* its column in a matrix, from 1; 0 if it comes from text */
};

/* Those from text are in an order that depends on the threads. */
struct stems {
    struct stem *at;
    size_t count;
    byte_array names; /* what their texts point into */
    struct lexicon texts;
};

/* Stems each distinct word once, on all threads. It uses up the lists, but for their `stem_of`. */
bool stems_of_words(struct stems *stems, struct word_list *const *lists, size_t count,
                    const struct recipe *recipe);

/* A stem for each column of a matrix. The table must outlive them. */
void stems_of_labels(struct stems *stems, const struct table *labels);
void stems_free(struct stems *stems);

#endif
