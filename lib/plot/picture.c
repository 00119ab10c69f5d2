#include "lib/plot/picture.h"

const char *phrase_part(string_array *pool, const char *which, size_t shown, size_t total,
                        const char *noun)
{
    if (shown < total)
        return phrase(pool, "the %s%s of %s", which,
                      shown == 1 ? "" : phrase(pool, " %s", phrase_count(pool, shown)),
                      phrase_amount(pool, total, noun));
    if (total == 2)
        return phrase(pool, "both %ss", noun);
    return total == 1 ? phrase(pool, "the one %s", noun)
                      : phrase(pool, "all %s", phrase_amount(pool, total, noun));
}

const char *phrase_sample(string_array *pool, const struct digest *digest, const char *noun)
{
    size_t shown = digest->sample->records.count;
    size_t total = digest->input->records;

    if (shown == total)
        return phrase_part(pool, "", shown, total, noun);
    return phrase(pool, "a random %s of the %s", phrase_count(pool, shown),
                  phrase_amount(pool, total, noun));
}

const char *phrase_leaders(string_array *pool, const struct digest *digest, size_t shown,
                           const char *noun)
{
    const char *part = phrase_part(pool, "first", shown, digest->input->records, noun);

    if (!digest->ranked_by || digest->input->records == 1)
        return part;
    return phrase(pool, "%s, by %s %s", part, digest->descending ? "largest" : "smallest",
                  phrase_text(pool, text_of(digest->ranked_by)));
}

static int compare_rows(const void *left, const void *right)
{
    const struct standing *a = left;
    const struct standing *b = right;

    return (a->row > b->row) - (a->row < b->row);
}

static int compare_weights(const void *left, const void *right)
{
    double a = fmax(((const struct standing *)left)->weight, -INFINITY);
    double b = fmax(((const struct standing *)right)->weight, -INFINITY);

    return a == b ? compare_rows(left, right) : a > b ? -1 : 1;
}

void standings_keep(standing_array *standings, size_t most)
{
    if (standings->count)
        qsort(standings->at, standings->count, sizeof *standings->at, compare_weights);
    standings->count = MIN(standings->count, most);
}

void standings_restore(standing_array *standings)
{
    if (standings->count)
        qsort(standings->at, standings->count, sizeof *standings->at, compare_rows);
}
