/* What the scores come to, in a few sentences. */
#include "lib/kinds/scores/scores.h"
#include "lib/plot/phrase.h"

#define ONLY_IF_UNSEEN "This holds for new records only if the model did not learn from these."

/* Adjusted Rand indices from which clusters are said to match the classes. */
#define CLOSE_ARI 0.8
#define PARTIAL_ARI 0.3
#define WEAK_ARI 0.05

struct interval share_interval(double hits, double count)
{
    double z2 = Z_95 * Z_95;
    double centre = (hits + z2 / 2) / (count + z2);
    double half = Z_95 * sqrt(hits * (count - hits) / count + z2 / 4) / (count + z2);

    return (struct interval){fmax(centre - half, 0), fmin(centre + half, 1)};
}

/* Where the class is denser at the top than chance explains. */
static const char *phrase_lift(string_array *pool, const struct class_ranking *ranking)
{
    const char *name = phrase_text(pool, ranking->name);
    struct band top = ranking->tenths.at[0];
    double rate = ranking->hits / ranking->count;

    if (ranking->tenths.count == 1)
        return phrase(pool, "All records get the same probability of %s, which ranks nothing. ",
                      name);
    if (share_interval(top.hits, top.count).low <= rate)
        return phrase(
            pool,
            "The records ranked first for %s have it no more often than chance could explain. ",
            name);
    return phrase(
        pool,
        "The top %s of records by probability of %s hold %s of that class, %.1f times as much as by chance. ",
        phrase_percent(pool, top.count / ranking->count), name,
        phrase_percent(pool, top.hits / ranking->hits), top.hits / top.count / rate);
}

static const char *phrase_accuracy(string_array *pool, const struct table *classes)
{
    const struct column *columns = classes->records.columns.at;
    double records = 0, correct = 0;
    size_t commonest = 0;

    for (size_t row = 0; row < classes->records.count; row++) {
        double count = column_number(&columns[CLASS_COUNT], row);
        records += count;
        correct += round(count * column_number(&columns[CLASS_RECALL], row));
        if (count > column_number(&columns[CLASS_COUNT], commonest))
            commonest = row;
    }
    if (!(records > 0 && correct >= 0 && correct <= records))
        return "";
    struct interval likely = share_interval(correct, records);
    double baseline = column_number(&columns[CLASS_COUNT], commonest) / records;
    const char *verdict = likely.low > baseline    ? "better than"
                          : likely.high < baseline ? "worse than"
                                                   : "no different, beyond chance, from";

    return phrase(
        pool,
        "The predicted class is right for %s of %s record%s (95%% interval %s to %s), which is %s "
        "always saying %s (%s). ",
        phrase_percent(pool, correct / records), phrase_number(pool, records, 4), PLURAL(records),
        phrase_percent(pool, likely.low), phrase_percent(pool, likely.high), verdict,
        phrase_label(pool, classes, commonest), phrase_percent(pool, baseline));
}

const char *class_scores_finding(string_array *pool, const struct side_data *scores)
{
    class_rankings rankings = calibration_read(scores);
    const struct class_ranking *minority = rankings_minority(&rankings);
    const char *finding =
        phrase(pool, "%s%s" ONLY_IF_UNSEEN, minority ? phrase_lift(pool, minority) : "",
               phrase_accuracy(pool, side_data_find(scores, "classes")));

    rankings_free(&rankings);
    return finding;
}

const char *number_scores_finding(string_array *pool, double r2, const char *truth)
{
    return r2 > 0 ? phrase(pool, "The predictions account for %s of the variance of %s. %s",
                           phrase_percent(pool, r2), truth, ONLY_IF_UNSEEN)
                  : phrase(pool, "The predictions are no nearer to %s than its mean is.", truth);
}

/* NaN if there is none of that name. */
static double score_of(const struct table *scores, const char *name)
{
    size_t c = schema_find(&scores->schema, name);

    return c != NO_COLUMN && type_is_number(scores->schema.at[c]->type)
               ? column_number(batch_column(&scores->records, c), 0)
               : NAN;
}

static const char *phrase_agreement(string_array *pool, double ari, double records)
{
    const char *verdict = ari >= CLOSE_ARI     ? "closely match"
                          : ari >= PARTIAL_ARI ? "partly match"
                          : ari >= WEAK_ARI    ? "weakly match"
                                               : "have little or nothing to do with";

    return phrase(pool,
                  "The clusters %s the true classes of %s record%s: the adjusted Rand index is "
                  "%.3f, where 0 is chance and 1 a perfect match. Clusters that part the records "
                  "in another way, or more finely, score low even if they are sound.",
                  verdict, phrase_number(pool, records, 4), PLURAL(records), ari);
}

const char *record_scores_finding(string_array *pool, const struct table *scores)
{
    double records = score_of(scores, "records");
    double mae = score_of(scores, "mae");
    double r2 = score_of(scores, "r2");
    double ari = score_of(scores, "ari");

    if (!(records > 0))
        return NULL;
    if (!isnan(mae) && !isnan(r2))
        return phrase(pool, "Over %s record%s, the mean absolute error is %s. %s",
                      phrase_number(pool, records, 4), PLURAL(records), phrase_number(pool, mae, 4),
                      number_scores_finding(pool, r2, "the target"));
    return isnan(ari) ? NULL : phrase_agreement(pool, ari, records);
}
