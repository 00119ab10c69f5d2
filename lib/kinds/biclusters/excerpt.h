/* The part of the matrix that a bicluster's heat map shows, in the order that it is shown. */
#ifndef ADIT_KINDS_BICLUSTERS_EXCERPT_H
#define ADIT_KINDS_BICLUSTERS_EXCERPT_H

#include "lib/kinds/biclusters/strips.h"

enum { MAX_ROWS = 42, MAX_COLS = 160 };
enum { NAMED_COLS = 54 }; /* more are too narrow for their names */

/* The rows or the columns that are drawn: members first. */
struct dimension {
    const struct table *labels;
    size_t size; /* of the bicluster */
    size_t inside, count;
    uint32_t drawn[MAX_COLS];
    const char *names[MAX_COLS];
};

struct excerpt {
    const struct bicluster_list *list;
    index_array members[DIRECTIONS]; /* all of its rows, drawn or not */
    size_t raised;                   /* of the rows that are drawn; the lowered ones follow */
    struct dimension rows, cols;
    struct strips strips;
};

/* The list must have a matrix. */
void excerpt_choose(struct excerpt *excerpt, const struct bicluster_list *list, size_t place);

/* A row of the matrix in the drawn columns, as z-scores or as it is. */
void excerpt_read_row(const struct excerpt *excerpt, size_t row, bool standardized, double *values);

/* The same for the mean of all the members that go one way. It is NaN where none has a value. */
void excerpt_mean(const struct excerpt *excerpt, enum direction direction, bool standardized,
                  double *means);

/* Says what is drawn, and what is left out. */
const char *phrase_excerpt(const struct excerpt *excerpt);
void excerpt_free(struct excerpt *excerpt);

#endif
