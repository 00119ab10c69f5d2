#include "lib/enrich/term_list.h"

#include "lib/base/number.h"
#include "lib/base/sort.h"

void term_list_end(struct term_list *terms, struct text name, struct text description, size_t start)
{
    index_array *members = &terms->members;
    struct term term = {.name = dictionary_add(&terms->words, name), .start = start};

    term.description = dictionary_add(&terms->words, description);
    (void)array_reserve(members, 0);
    term.size = indices_sort_distinct(members->at + start, members->count - start);
    members->count = start + term.size;
    array_push(&terms->list, term);
}

void term_list_free(struct term_list *terms)
{
    array_free(&terms->list);
    dictionary_free(&terms->words);
    array_free(&terms->members);
}

struct text gene_without_version(struct text name)
{
    if (!text_starts_with(name, "ENS"))
        return name;
    struct text version = name;
    struct text id = text_split(&version, '.');

    return version.at && number_parse_count(version) ? id : name;
}

void gene_sets_free(struct gene_sets *sets)
{
    term_list_free(&sets->terms);
    dictionary_free(&sets->genes);
    dictionary_free(&sets->distinct);
}
