/* Biclusters and their terms in words, for captions and for the terminal. */
#include "lib/kinds/biclusters/bicluster.h"

enum { CAPTION_TERMS = 3 };

/* Smaller values lose their digits, and then become 0. */
#define LEAST_Q 1e-300

double tested_number(const struct bicluster_list *list, enum side side, const char *name)
{
    const struct table *tested = side_data_find(&list->head->side_data, "tested");
    const struct column *sides = table_texts(tested, "side");

    for (size_t row = 0; sides && list->enrichment && row < sides->count; row++)
        if (text_is(column_text(sides, row), side_columns[side].set))
            return number_at(table_numbers(tested, name), row);
    return NAN;
}

static const struct column *term_column(const struct bicluster_list *list, size_t column)
{
    return batch_column(&list->enrichment->records, column);
}

static double term_number(const struct bicluster_list *list, size_t column, size_t record)
{
    return column_number(term_column(list, column), record);
}

static bool term_belongs(const struct bicluster_list *list, size_t record, int64_t id,
                         enum side side)
{
    return term_column(list, ENRICHMENT_ID)->integers.at[record] == id &&
           text_is(column_text(term_column(list, ENRICHMENT_SIDE), record), side_columns[side].set);
}

/* Ids repeat in streams that were joined, so the best term's q must agree with the record's too. */
struct term_range bicluster_terms(const struct bicluster_list *list, size_t place, enum side side)
{
    int64_t id = enrichment_id(&list->records->schema, &list->records->records, place);
    const struct column *own_q = table_numbers(list->records, side_columns[side].q_value);
    double fdr = tested_number(list, side, "fdr");
    size_t end = isnan(fdr) ? 0 : list->enrichment->records.count;
    size_t first = 0;

    while (first < end && !(term_belongs(list, first, id, side) &&
                            (!own_q || term_number(list, ENRICHMENT_Q_VALUE, first) ==
                                           column_number(own_q, place))))
        first++;
    size_t next = first;
    while (next < end && term_belongs(list, next, id, side) &&
           term_number(list, ENRICHMENT_Q_VALUE, next) <= fdr)
        next++;
    return (struct term_range){first, next - first};
}

/* MSigDB's names say it all, and its descriptions are addresses. */
const char *phrase_term(const struct bicluster_list *list, size_t record)
{
    struct text name = column_text(term_column(list, ENRICHMENT_TERM), record);
    struct text words = column_text(term_column(list, ENRICHMENT_DESCRIPTION), record);

    if (!words.length || text_is_any_case(words, "na") || text_starts_with(words, "http") ||
        memmem(name.at, name.length, words.at, words.length))
        return phrase_text(list->pool, name);
    return phrase(list->pool, "%s [%s]", phrase_text(list->pool, words),
                  phrase_text(list->pool, name));
}

const char *phrase_term_evidence(const struct bicluster_list *list, size_t record)
{
    double q = term_number(list, ENRICHMENT_Q_VALUE, record);

    return phrase(list->pool, "%s of %s, q %c %.2g",
                  phrase_number(list->pool, term_number(list, ENRICHMENT_OVERLAP, record), 1),
                  phrase_number(list->pool, term_number(list, ENRICHMENT_SIZE, record), 1),
                  q < LEAST_Q ? '<' : '=', fmax(q, LEAST_Q));
}

const char *phrase_terms(const struct bicluster_list *list, size_t place, enum side side,
                         size_t most)
{
    struct term_range terms = bicluster_terms(list, place, side);
    const char *all = NULL;

    for (size_t record = terms.first; record < terms.first + MIN(terms.count, most); record++)
        all = phrase(list->pool, "%s%s%s (%s)", all ? all : "", all ? "; " : "",
                     phrase_term(list, record), phrase_term_evidence(list, record));
    return all;
}

static const char *phrase_side(const struct bicluster_list *list, size_t place, enum side side)
{
    static const char *const nouns[SIDES] = {"gene set", "annotation"};
    static const char *const headings[SIDES] = {"Gene sets", "Annotations"};
    double fdr = tested_number(list, side, "fdr");
    size_t count = bicluster_terms(list, place, side).count;

    if (isnan(fdr))
        return "";
    if (!count)
        return phrase(list->pool, "No %s has q ≤ %g. ", nouns[side], fdr);
    return phrase(list->pool, "%s: %s%s. ", headings[side],
                  phrase_terms(list, place, side, CAPTION_TERMS),
                  count > CAPTION_TERMS ? phrase(list->pool, "; and %s more",
                                                 phrase_count(list->pool, count - CAPTION_TERMS))
                                        : "");
}

const char *phrase_enrichment(const struct bicluster_list *list, size_t place)
{
    return phrase(list->pool, "%s%s", phrase_side(list, place, SIDE_COLS),
                  phrase_side(list, place, SIDE_ROWS));
}

/* "40 genes raised and 12 lowered in", to be followed by the columns. */
static const char *phrase_module_rows(const struct bicluster_list *list, size_t place)
{
    string_array *pool = list->pool;
    size_t size = column_size(list->rows, place);
    size_t lowered = bicluster_lowered(list, place);
    const char *all = phrase_amount(pool, size, list->row_noun);

    if (bicluster_is_profile(list, place))
        return phrase(pool, "%s with one profile%s across", all,
                      lowered ? phrase(pool, ", %s of them mirrored,", phrase_count(pool, lowered))
                              : "");
    if (!lowered || lowered == size)
        return phrase(pool, "%s %s in", all, lowered ? "lowered" : "raised");
    return phrase(pool, "%s raised and %s lowered in",
                  phrase_amount(pool, size - lowered, list->row_noun), phrase_count(pool, lowered));
}

static const char *phrase_shape(const struct bicluster_list *list, size_t place)
{
    string_array *pool = list->pool;
    const struct column *msr = table_numbers(list->records, "msr");
    size_t width = column_size(list->cols, place);
    const char *score =
        msr ? phrase(pool, ", MSR %s", phrase_number(pool, number_at(msr, place), 3)) : "";

    if (!list->down)
        return phrase(pool, "%s × %s%s", phrase_amount(pool, column_size(list->rows, place), "row"),
                      phrase_amount(pool, width, "column"), score);
    return phrase(pool, "%s %s of %s%s", phrase_module_rows(list, place), phrase_count(pool, width),
                  phrase_amount(pool, list->cols->field->labels->records.count, list->col_noun),
                  score);
}

const char *phrase_bicluster(const struct bicluster_list *list, size_t place)
{
    string_array *pool = list->pool;
    const struct column *ids = table_numbers(list->records, "id");
    const char *id = ids ? phrase_cell(pool, ids, place) : NULL;

    if (list->down && id)
        return phrase(pool, "Module %s: %s", id, phrase_shape(list, place));
    return phrase(pool, "%s %zu%s: %s", list->down ? "Module" : "Bicluster", place + 1,
                  id ? phrase(pool, " (id %s)", id) : "", phrase_shape(list, place));
}

static const char *phrase_trust(const struct bicluster_list *list)
{
    string_array *pool = list->pool;
    double score = number_at(table_numbers(list->records, "score"), 0);
    double bar = summary_number(list->head, "score_to_beat");
    const char *search = "Noise has biclusters too, and these were not tested against it.";

    if (list->down && !isnan(score) && !isnan(bar))
        search = phrase(pool,
                        "It scores %s, where a search of the shuffled matrix set the bar at %s; a "
                        "batch effect would pass that too.",
                        phrase_number(pool, score, 3), phrase_number(pool, bar, 3));
    else if (list->down)
        search = "A module stands out from a shuffled matrix, as a batch effect would too.";
    if (!list->enrichment)
        return search;
    return phrase(pool,
                  "%s Each q allows for the number of terms, but not for the number of %ss or for "
                  "genes that move together, so take the terms as leads.",
                  search, list->noun);
}

const char *phrase_finding(const struct bicluster_list *list)
{
    string_array *pool = list->pool;
    const char *samples = phrase_terms(list, 0, SIDE_COLS, 1);
    const char *genes = phrase_terms(list, 0, SIDE_ROWS, 1);
    const struct column *ids = list->down ? table_numbers(list->records, "id") : NULL;
    const char *subject = ids ? phrase(pool, "Module %s", phrase_cell(pool, ids, 0))
                              : phrase(pool, "The first %s", list->noun);

    return phrase(pool, "%s has %s. %s%s%s", subject, phrase_shape(list, 0),
                  samples ? phrase(pool, "Its %ss match %s. ", list->col_noun, samples) : "",
                  genes ? phrase(pool, "Its genes are rich in %s. ", genes) : "",
                  phrase_trust(list));
}

const char *modules_caveats(string_array *pool, const struct head *head)
{
    double searched = summary_number(head, "searched_cols");

    if (summary_number(head, "modules") == 0)
        return " No module stood out from what the same search finds in the shuffled matrix. More "
               "--seeds may find a small one, and --transpose is for samples in rows.";
    if (searched < summary_number(head, "cols"))
        return phrase(pool, " The search took a sample of %s columns, and may miss rare modules.",
                      phrase_number(pool, searched, 1));
    return "";
}
