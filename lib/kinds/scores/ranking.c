#include "lib/kinds/scores/ranking.h"

enum { BAND_CLASS, BAND_COUNT, BAND_PROBABILITY, BAND_OBSERVED };

static const struct column_spec calibration_columns[] = {
    {"class", TYPE_STRING},
    {"count", TYPE_INT},
    {"probability", TYPE_FLOAT},
    {"observed", TYPE_FLOAT},
    {0},
};

double rankings_auc(const class_rankings *rankings)
{
    double sum = 0, known = 0;

    for (size_t k = 0; k < rankings->count; k++) {
        if (!isnan(rankings->at[k].auc)) {
            sum += rankings->at[k].auc;
            known++;
        }
    }
    return known > 0 ? sum / known : NAN;
}

void rankings_free(class_rankings *rankings)
{
    for (size_t k = 0; k < rankings->count; k++) {
        array_free(&rankings->at[k].tenths);
        array_free(&rankings->at[k].curve);
    }
    array_free(rankings);
}

struct table *calibration_table(const class_rankings *rankings)
{
    struct table *table = table_create_report("calibration", calibration_columns);

    for (size_t k = 0; k < rankings->count; k++) {
        for (size_t i = 0; i < rankings->at[k].tenths.count; i++) {
            struct band band = rankings->at[k].tenths.at[i];
            column_add_text(batch_column(&table->records, BAND_CLASS), rankings->at[k].name);
            table_add_numbers(table,
                              (double[]){band.count, band.probability, band.hits / band.count});
        }
    }
    return table;
}

static bool read_band(class_rankings *rankings, const struct column *columns, size_t row)
{
    struct text name = column_text(&columns[BAND_CLASS], row);
    double observed = column_number(&columns[BAND_OBSERVED], row);
    struct band band = {.count = column_number(&columns[BAND_COUNT], row),
                        .probability = column_number(&columns[BAND_PROBABILITY], row)};

    band.hits = round(band.count * observed);
    if (!row || !text_equal(name, rankings->at[rankings->count - 1].name))
        array_push(rankings, (struct class_ranking){name, .auc = NAN});
    struct class_ranking *ranking = &rankings->at[rankings->count - 1];
    array_push(&ranking->tenths, band);
    ranking->count += band.count;
    ranking->hits += band.hits;
    return band.count > 0 && observed >= 0 && observed <= 1 && band.probability >= 0 &&
           band.probability <= 1;
}

class_rankings calibration_read(const struct side_data *side_data)
{
    const struct table *table = side_data_find(side_data, "calibration");
    class_rankings rankings = {0};
    bool ok = table && schema_follows(&table->schema, calibration_columns);

    for (size_t row = 0; ok && row < table->records.count; row++)
        ok = read_band(&rankings, table->records.columns.at, row);
    if (!ok)
        rankings_free(&rankings);
    return rankings;
}

const struct class_ranking *rankings_minority(const class_rankings *rankings)
{
    const struct class_ranking *rarest = NULL;
    size_t occurring = 0;

    for (size_t k = 0; k < rankings->count; k++) {
        const struct class_ranking *ranking = &rankings->at[k];
        occurring += ranking->hits > 0;
        if (ranking->hits > 0 && (!rarest || ranking->hits <= rarest->hits))
            rarest = ranking;
    }
    return occurring == 2 ? rarest : NULL;
}
