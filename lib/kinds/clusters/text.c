/* A clustering in words: its finding, and the terminal's view. */
#include "formats/write/buffered.h"
#include "lib/features/excerpts.h"
#include "lib/kinds/clusters/clusters.h"
#include "lib/plot/markup.h"
#include "lib/plot/phrase.h"

/* Topics are distinct from this lead over chance on. A K within this gap of the best does as well.
 */
#define DISTINCT_LEAD 0.2
#define SCORE_GAP 0.005

enum { HEADLINE_WORDS = 3 };

static double number_of(const struct table *table, const char *name, size_t row)
{
    return number_at(table_numbers(table, name), row);
}

static size_t find_chosen(const struct table *range)
{
    size_t row = 0;

    while (row + 1 < range->records.count && !(number_of(range, "chosen", row) > 0))
        row++;
    return row;
}

const char *clusters_first_words(string_array *pool, struct text words, size_t count)
{
    struct text rest = words;

    for (size_t i = 0; i < count && rest.at; i++)
        text_split(&rest, ',');
    words.length = rest.at ? (size_t)(rest.at - words.at) - 1 : words.length;
    return phrase_text(pool, words);
}

/* An excerpt does not end in a blank, so one that was cut may be a character short. */
const char *clusters_next_example(string_array *pool, struct text *examples)
{
    if (!examples->at || !examples->length)
        return NULL;
    struct text example = text_split(examples, '\n');
    return phrase(pool, "%s%s", phrase_text(pool, example),
                  excerpt_characters(example) + 1 >= EXCERPT_CHARACTERS ? ELLIPSIS : "");
}

static const char *phrase_clusters(string_array *pool, const struct head *head,
                                   const struct table *clusters)
{
    const struct column *words = table_texts(clusters, "words");
    bool text = clusters_are_of_text(head);
    double total = 0;

    for (size_t row = 0; row < clusters->records.count; row++)
        total += fmin(fmax(number_of(clusters, "size", row), 0), (double)MAX_TABLE_RECORDS);
    bool described = words && column_text(words, 0).length;
    return phrase(pool, "%s fall into %s. The largest has %s of them%s%s.",
                  phrase_amount(pool, (size_t)total, clustered_noun(head)),
                  phrase_amount(pool, clusters->records.count, text ? "topic" : "cluster"),
                  phrase_percent(pool, number_of(clusters, "size", 0) / total),
                  !described ? ""
                  : text     ? ", and is about "
                             : ", and stands out in ",
                  described ? clusters_first_words(pool, column_text(words, 0), HEADLINE_WORDS)
                            : "");
}

static const char *phrase_rivals(string_array *pool, const struct table *range, double best)
{
    double least = INFINITY;
    double most = 0;

    for (size_t row = 0; row < range->records.count; row++) {
        if (number_of(range, "score", row) >= best - SCORE_GAP) {
            least = fmin(least, number_of(range, "k", row));
            most = fmax(most, number_of(range, "k", row));
        }
    }
    return least < most
               ? phrase(pool, " Their number is uncertain: from %g to %g score much the same.",
                        least, most)
               : " No other number of them scores as well.";
}

static const char *phrase_trust(string_array *pool, const struct table *range, double chance)
{
    size_t chosen = find_chosen(range);
    double score = number_of(range, "score", chosen);
    bool given = range->records.count == 1;

    if (isnan(score - chance))
        return phrase(pool, " The modularity is %.2f, where a random grouping has 0. %s",
                      number_of(range, "modularity", chosen),
                      given ? "No other number of clusters was tried."
                            : "The number of clusters is a guess; -k gives another.");
    const char *scores =
        phrase(pool, "they score %.2f, where shuffled words would get about %.2f", score, chance);
    if (score < chance + CLEAR_LEAD)
        return given
                   ? phrase(
                         pool,
                         " But so many topics are not clear: %s. Without -k their number is chosen.",
                         scores)
                   : phrase(pool, " But there are no clear topics, and these may be chance: %s.",
                            scores);
    return phrase(pool, " The topics %s: %s.%s",
                  score >= chance + DISTINCT_LEAD ? "are distinct" : "are real, but overlap",
                  scores, given ? "" : phrase_rivals(pool, range, score));
}

const char *clusters_finding(string_array *pool, const struct head *head)
{
    const struct table *clusters = side_data_find(&head->side_data, "clusters");
    const struct table *range = side_data_find(&head->side_data, "range");
    enum cluster_vectors vectors;

    if (!table_numbers(clusters, "size") || !clusters->records.count || !range ||
        !range->records.count)
        return NULL;
    bool standardized = clusters_find_vectors(head, &vectors) && vectors == VECTORS_STANDARDIZED;
    return phrase(
        pool, "%s%s%s", phrase_clusters(pool, head, clusters),
        phrase_trust(pool, range, clusters_chance(head)),
        standardized ? " The columns were standardized, and a minus marks one that is low." : "");
}

static void put_range(const struct table *range, byte_array *out)
{
    bytes_printf(out, "%4s %10s %8s %10s %8s %8s\n", "k", "CH", "DB", "modularity", "largest",
                 "smallest");
    for (size_t row = 0; row < range->records.count; row++)
        bytes_printf(out, "%4.0f %10.4g %8.4g %10.3f %8.0f %8.0f%s\n", number_of(range, "k", row),
                     number_of(range, "ch", row), number_of(range, "db", row),
                     number_of(range, "modularity", row), number_of(range, "largest", row),
                     number_of(range, "smallest", row),
                     number_of(range, "chosen", row) > 0 ? "  chosen" : "");
    bytes_put_char(out, '\n');
}

static void put_line(byte_array *out, const char *heading, struct text text)
{
    bytes_printf(out, "  %-9s", heading);
    bytes_put_visible(out, text);
    bytes_put_char(out, '\n');
}

static void put_cluster(const struct head *head, const struct table *clusters, size_t row,
                        byte_array *out)
{
    double size = number_of(clusters, "size", row);
    struct text words = column_text(table_texts(clusters, "words"), row);
    struct text examples = column_text(table_texts(clusters, "examples"), row);
    string_array pool = {0};

    bytes_printf(out, "cluster %zu: %.0f %s%s, mean similarity %.2f\n", row + 1, size,
                 clustered_noun(head), PLURAL(size), number_of(clusters, "similarity", row));
    put_line(out, clusters_are_of_text(head) ? "words:" : "columns:",
             words.length ? words : text_of("(none stands out)"));
    put_line(out, "central:", column_text(table_texts(clusters, "central"), row));
    for (const char *example; (example = clusters_next_example(&pool, &examples));)
        put_line(out, "example:", text_of(example));
    strings_free(&pool);
}

/* The finding comes last, where it stays on the screen. */
bool clusters_put_view(struct text_page *page)
{
    const struct head *head = page->head;
    byte_array *out = &page->out;
    const struct table *clusters = side_data_find(&head->side_data, "clusters");
    const struct table *range = side_data_find(&head->side_data, "range");
    string_array pool = {0};

    if (range->records.count > 1 && isnan(number_of(range, "score", 0)))
        put_range(range, out);
    for (size_t row = 0; row < clusters->records.count; row++)
        put_cluster(head, clusters, row, out);
    bytes_put_char(out, '\n');
    put_paragraph(out, text_of(clusters_finding(&pool, head)), page->options.width);
    bytes_printf(out, "... pipe to adit-print%s for every %s\n",
                 schema_find(&head->schema, "name") == NO_COLUMN ? "" : " --columns name,cluster",
                 clustered_noun(head));
    strings_free(&pool);
    return true;
}
