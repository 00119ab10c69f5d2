#include "formats/read/delimited/basket_census.h"

#include "formats/infer/role_infer.h"
#include "formats/read/delimited/basket_sample.h"

bool sample_baskets(struct sample *sample, const struct scanner *scanner, char separator,
                    const struct text_options *options)
{
    struct scanner trial = *scanner;
    size_t kept = 0;

    trial.dialect.separator = separator;
    if (!dialect_detect(sample, &trial, options))
        return false;
    for (size_t i = 0; i < sample->rows.count; i++)
        if (!line_is_comment(sample->rows.at[i].raw))
            sample->rows.at[kept++] = sample->rows.at[i];
    sample->rows.count = kept;
    return true;
}

static void count_cell(struct census *census, struct cell cell, size_t column,
                       const struct text_options *options)
{
    enum spelling spelling = number_parse(cell.text).spelling;

    array_pad(&census->numbers_by_column, column + 1);
    if (cell_is_missing(cell, &options->missing)) {
        census->absent += cell.text.length && !text_is_among(cell.text, &options->missing);
    } else if (spelling == SPELLING_NONE) {
        census->words++;
        census->headings += sounds_like_heading(cell.text);
        census->numbered += is_digit(cell.text.at[cell.text.length - 1]);
    } else {
        census->numbers++;
        census->numbers_by_column.at[column]++;
        census->decimals += spelling == SPELLING_REAL || spelling == SPELLING_COMMA;
    }
}

/* Whether the latest line had the item already. */
static bool count_item(struct census *census, struct text item)
{
    size_t code = dictionary_add(&census->items, item);

    array_pad(&census->latest, code + 1);
    bool repeated = census->latest.at[code] == census->lines;
    census->latest.at[code] = census->lines;
    return repeated;
}

struct census take_census(const struct sample *sample, size_t first, size_t end, size_t width,
                          const struct text_options *options)
{
    struct census census = {0};
    struct row row = {0};

    for (size_t i = first; i < end; i++) {
        const struct sampled_row *line = &sample->rows.at[i];
        bool repeating = false;
        census.lines++;
        if (row_split(&row, sample->dialect, line->raw, true) != SPLIT_ROW)
            continue;
        for (size_t c = 0; c < row.filled; c++) {
            count_cell(&census, row.cells.at[c], c, options);
            if (!cell_is_missing(row.cells.at[c], &options->missing))
                repeating |= count_item(&census, row.cells.at[c].text);
        }
        census.misfits += !row_fits(line, width);
        census.padded += line->filled < width;
        census.repeating += repeating;
        census.led += line->numbers == 1 && line->words && cell_is_number(row.cells.at[0], options);
    }
    array_free(&row.cells);
    return census;
}

void census_free(struct census *census)
{
    dictionary_free(&census->items);
    array_free(&census->latest);
    array_free(&census->numbers_by_column);
}
