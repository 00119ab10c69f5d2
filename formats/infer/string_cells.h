/* Quick ways with a CELL_STRING that is not missing. They give what the general ones would. */
#ifndef ADIT_INFER_STRING_CELLS_H
#define ADIT_INFER_STRING_CELLS_H

#include "formats/infer/cell_convert.h"
#include "lib/base/composed.h"

/* Records that follow each other often share a value. Start from zero; the text must last. */
struct latest_string {
    struct text text;
    enum form form;
};

ALWAYS_INLINE void column_stats_add_string(struct column_stats *stats, struct latest_string *latest,
                                           struct text text, const struct cell_options *options,
                                           struct place place)
{
    if (!text.length || !text_equal(text, latest->text))
        *latest = (struct latest_string){
            text,
            column_stats_add(stats, (struct cell){text, .type = CELL_STRING}, options, place)};
    else if (latest->form < FORMS_COUNTED)
        stats->cells[latest->form]++;
}

/* Whether the column's value is the cell's text in NFC, whatever that is. */
static inline bool keeps_strings(const struct cell_converter *converter, size_t c)
{
    return converter->schema->at[c]->type == TYPE_STRING && !converter->inferred[c].truths;
}

#endif
