/* How words become weights. It is stored in side tables, so that a later run can follow it. */
#ifndef ADIT_TEXT_RECIPE_H
#define ADIT_TEXT_RECIPE_H

#include "formats/record/head.h"

#define NO_LANGUAGE "none"
#define AUTO_LANGUAGE "auto"

enum weight { WEIGHT_BM25, WEIGHT_TFIDF, WEIGHT_COUNT };

/* Follows the enum, and ends in NULL. */
extern const char *const weight_names[];

struct recipe {
    enum weight weight;
    double k1;
    double b;
    const char *language; /* as language_parse gives it */
    bool keep_addresses;
    bool drop_markup;
    bool codes;          /* such as H5N1 are words */
    bool has_stop_words; /* they are chosen, even if there are none */
    struct dictionary stop_words;
    double mean_length; /* in terms, of the documents that gave the vocabulary */
};

/* For an option's `parse`: the name of a Snowball stemmer, NO_LANGUAGE or AUTO_LANGUAGE. */
bool language_parse(const char *name, void *language);

/* That language has its own pairs of small and capital letters. */
bool recipe_is_turkish(const struct recipe *recipe);

/* Takes the stop words from a file, or none for "none". */
bool recipe_read_stop_words(struct recipe *recipe, const char *path);

/* Unless it has stop words, takes its language's and those of the lists whose bits are set. */
void recipe_settle_stop_words(struct recipe *recipe, unsigned lists);

/* Whether the records come with a recipe. If so, recipe_read fills a zeroed one. */
bool recipe_is_in(const struct head *head);
bool recipe_read(struct recipe *recipe, const struct head *head);

/* Adds the tables `recipe` and `stop_words`, in place of any earlier ones. */
void recipe_write(const struct recipe *recipe, struct head *head);
void recipe_free(struct recipe *recipe);

#endif
