/* Terms: named sets of genes, or of samples. A zeroed list is empty. */
#ifndef ADIT_ENRICH_TERM_LIST_H
#define ADIT_ENRICH_TERM_LIST_H

#include "lib/base/dictionary.h"

struct term {
    size_t name, description; /* among the words */
    size_t start, size;       /* among the members */
};

struct term_list {
    ARRAY(struct term) list;
    struct dictionary words;
    index_array members; /* each term's ascend */
};

/* Ends a term of the members from `start` on, which may come in any order, and repeat. */
void term_list_end(struct term_list *terms, struct text name, struct text description,
                   size_t start);

static inline const uint32_t *term_list_members(const struct term_list *terms,
                                                const struct term *term)
{
    return terms->members.at + term->start;
}

void term_list_free(struct term_list *terms);

/* The sets of GMT files, whose members are codes of `genes`. Zeroed, it is empty. */
struct gene_sets {
    struct term_list terms;
    struct dictionary genes;
    struct dictionary distinct; /* each set's name and members, so that a repeat counts once */
};

/* ENSG00000141510.16 is ENSG00000141510, whichever file spells it so. Other names stay whole. */
struct text gene_without_version(struct text name);

/* Adds a file's sets. `encoding` may be NULL. */
bool gene_sets_read(struct gene_sets *sets, const char *path, const char *encoding);
void gene_sets_free(struct gene_sets *sets);

#endif
