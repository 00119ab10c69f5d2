#include "formats/infer/role_stats.h"

#include <xxhash.h>

#include "formats/infer/heading_words.h"
#include "lib/base/number.h"

enum {
    MOST_ROWS = 20000,
    MOST_COLUMNS = 20000,
    AMOUNTS_PROVED = 3, /* by so many numbers that do not count */
};

void role_stats_add_column(role_stats_array *columns, struct text heading)
{
    if (columns->count == MOST_COLUMNS)
        return;
    bool may_be_key =
        !columns->count || sounds_like_key(heading) ||
        (heading.length && is_ascii_letter(*heading.at) && sounds_like_row_numbers(heading));
    array_pad(columns, columns->count + 1);
    columns->at[columns->count - 1].may_be_key = may_be_key;
}

static void add_value(struct role_stats *stats, struct text cell)
{
    struct number number = number_parse(text_trim(cell));

    if (!stats->values)
        stats->first = number.real;
    bool whole = number_is_plain(number) && number.real == floor(number.real);
    stats->unnatural |= !whole || number.real < 0;
    stats->greatest = MAX(stats->greatest, number.real);
    stats->rises |= stats->values && number.real > stats->last;
    stats->falls |= stats->values && number.real < stats->last;
    stats->uneven |= !whole || fabs(number.real - stats->first) != (double)stats->values ||
                     (stats->values && fabs(number.real - stats->last) != 1);
    stats->last = number.real;
    stats->values++;
    stats->has_words |= number.spelling == SPELLING_NONE;
    if (stats->may_be_key || stats->has_words)
        stats->repeats |= !hash_set_add(&stats->seen, XXH3_64bits(cell.at, cell.length));
}

static void add_cell(struct role_stats *stats, struct text cell)
{
    if (stats->settled)
        return;
    if (cell.length)
        add_value(stats, cell);
    bool amounts =
        stats->uneven && !stats->may_be_key && !stats->has_words && stats->values >= AMOUNTS_PROVED;
    if (amounts || stats->repeats || ++stats->rows == MOST_ROWS) {
        hash_set_free(&stats->seen);
        stats->settled = true;
    }
}

void role_stats_add(role_stats_array *columns, size_t column, struct text cell)
{
    if (column < columns->count)
        add_cell(&columns->at[column], cell);
}

void role_stats_free(role_stats_array *columns)
{
    for (size_t c = 0; c < columns->count; c++)
        hash_set_free(&columns->at[c].seen);
    array_free(columns);
}

void role_sample_start(struct role_sample *sample, const role_stats_array *stats)
{
    sample->stats = stats;
    sample->rows = sample->columns.count = sample->cells.count = 0;
    for (uint32_t c = 0; c < stats->count; c++)
        if (!stats->at[c].settled)
            array_push(&sample->columns, c);
}

/* The first blocks are read before any is joined, so each must see for itself what is amounts. */
static void drop_settled_columns(struct role_sample *sample)
{
    size_t width = sample->columns.count;

    sample->columns.count = 0;
    for (size_t k = 0; k < width; k++) {
        uint32_t c = sample->columns.at[k];
        struct role_stats trial = {.may_be_key = sample->stats->at[c].may_be_key};
        for (size_t row = 0; row < sample->rows; row++)
            add_cell(&trial, sample->cells.at[row * width + k].text);
        if (!trial.settled)
            sample->columns.at[sample->columns.count++] = c;
        hash_set_free(&trial.seen);
    }
}

void role_sample_add(struct role_sample *sample, const struct cell_grid *grid)
{
    for (size_t row = 0; row < grid->rows && sample->columns.count; row++) {
        if (sample->rows == AMOUNTS_PROVED)
            drop_settled_columns(sample);
        if (sample->rows++ == MOST_ROWS)
            sample->columns.count = 0;
        for (size_t k = 0; k < sample->columns.count; k++) {
            size_t c = sample->columns.at[k];
            array_push(&sample->cells, (struct sampled_cell){grid_text(grid, row, c), c});
        }
    }
}

void role_stats_join(role_stats_array *stats, const struct role_sample *sample)
{
    for (size_t i = 0; i < sample->cells.count; i++)
        add_cell(&stats->at[sample->cells.at[i].column], sample->cells.at[i].text);
}

void role_sample_free(struct role_sample *sample)
{
    array_free(&sample->columns);
    array_free(&sample->cells);
}
