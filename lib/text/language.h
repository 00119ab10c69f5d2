/* Tells the language of a corpus by the stop list that covers most of a sample of its words. */
#ifndef ADIT_TEXT_LANGUAGE_H
#define ADIT_TEXT_LANGUAGE_H

#include "lib/text/lexicon.h"

struct language_survey *language_survey_create(void);

/* Adds one document, whose words are codes in the lexicon. */
void language_survey_add(struct language_survey *survey, const struct lexicon *lexicon,
                         const uint32_t *words, size_t count);

/*
 * Sets the language, which is English if none is clear, and says so unless it is. Gives a bit for
 * each other stop list in whose language many of the documents are, and frees the survey.
 */
unsigned language_survey_finish(struct language_survey *survey, const char **language);

#endif
