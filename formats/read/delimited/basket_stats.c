#include "formats/read/delimited/basket_stats.h"

#include <ctype.h>

#include "formats/infer/heading_words.h"

struct text without_last_digits(struct text text)
{
    while (text.length && is_digit(text.at[text.length - 1]))
        text.length--;
    return text;
}

bool ends_in_digit(struct text text)
{
    return without_last_digits(text).length < text.length;
}

bool is_whole_decimal(struct text text)
{
    struct text whole = text_split(&text, '.');

    return whole.length && !without_last_digits(whole).length && text_is(text, "0");
}

static bool has_small_letter(struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (islower((unsigned char)text.at[i]))
            return true;
    return false;
}

bool spells_no_item(const struct row *row, size_t c, bool ids, const struct cell_options *options)
{
    return cell_is_missing(row->cells.at[c], options) ||
           (c > ids && text_is(row->cells.at[c].text, "None"));
}

static void count_item(struct line_stats *stats, struct cell cell, enum spelling spelling)
{
    stats->numbers += spelling != SPELLING_NONE;
    stats->decimals += spelling == SPELLING_REAL || spelling == SPELLING_COMMA;
    stats->whole_decimals += is_whole_decimal(cell.text);
    if (spelling)
        return;
    stats->words++;
    stats->headings += sounds_like_heading(cell.text);
    stats->numbered += ends_in_digit(cell.text);
    stats->capitals += !has_small_letter(cell.text);
    stats->bare += !cell.quoted;
}

/* It is the line's only number, or the only cell to end in a digit. NAME=3 is an item. */
static bool starts_with_id(const struct row *row, size_t first)
{
    struct cell id = row->cells.at[first];
    bool number = cell_is_number(id);

    for (size_t c = first + 1; c < row->filled; c++)
        if (number ? cell_is_number(row->cells.at[c]) : ends_in_digit(row->cells.at[c].text))
            return false;
    return ends_in_digit(id.text) && !count_marks(id.text, '=');
}

struct line_counter {
    struct line_stats stats;
    size_t next_number;
    size_array numbers; /* in each column */
    size_array latest;  /* the line that had each item last, from 1 */
};

static void count_line(struct line_counter *counter, const struct lines *lines,
                       const struct row *row, size_t line)
{
    struct line_stats *stats = &counter->stats;
    size_t length = lines->ids;
    size_t na = 0;
    bool repeating = false;

    array_pad(&counter->numbers, row->filled);
    for (size_t c = lines->ids; c < row->filled; c++) {
        struct cell cell = row->cells.at[c];
        if (spells_no_item(row, c, lines->ids, lines->options)) {
            stats->marks += cell.text.length > 0;
            stats->bare += cell.text.length && !cell.quoted;
            na += text_is(cell.text, "NA");
            continue;
        }
        enum spelling spelling = number_spelling(cell.text);
        size_t code = dictionary_add(&stats->items, cell.text);
        count_item(stats, cell, spelling);
        stats->number_column |= spelling && ++counter->numbers.at[c] == stats->lines;
        stats->na_before_item |= na > 0;
        stats->gaps += c - length;
        length = c + 1;
        array_pad(&counter->latest, code + 1);
        repeating |= counter->latest.at[code] == line + 1;
        counter->latest.at[code] = line + 1;
    }
    stats->shorter += length < lines->width;
    stats->longer += length > lines->width;
    stats->repeating += repeating;
    stats->na_twice |= na > 1;
    if (row->filled <= lines->ids)
        return;
    size_t number = small_number(row->cells.at[lines->ids].text);
    stats->led += starts_with_id(row, lines->ids);
    stats->counting += line > lines->first && number == counter->next_number;
    counter->next_number = number + 1;
}

struct line_stats line_stats_count(struct lines lines)
{
    const struct sample *sample = lines.sample;
    struct line_counter counter = {.stats.lines = lines.end - lines.first};
    struct row row = {0};

    for (size_t i = lines.first; i < lines.end; i++) {
        sample_split(sample, i, &row);
        count_line(&counter, &lines, &row, i);
        counter.stats.misfits += !row_fits(&sample->rows.at[i], lines.width);
    }
    array_free(&counter.numbers);
    array_free(&counter.latest);
    array_free(&row.cells);
    return counter.stats;
}
