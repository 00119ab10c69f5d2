#include "formats/read/delimited/total_label.h"

/* Where a word may stand in a cell that has others, as in Total sales and North Average. */
enum { ALONE = 0, FIRST = 1, LAST = 2 };

static const struct {
    const char *word;
    enum label_kind kind;
    unsigned places;
} labels[] = {
    {"total", LABEL_SUM, FIRST | LAST},
    {"totals", LABEL_SUM, FIRST | LAST},
    {"totaal", LABEL_SUM, FIRST | LAST},
    {"totale", LABEL_SUM, FIRST | LAST},
    {"totalt", LABEL_SUM, FIRST | LAST},
    {"subtotal", LABEL_SUM, FIRST | LAST},
    {"sum", LABEL_SUM, FIRST | LAST},
    {"summe", LABEL_SUM, FIRST | LAST},
    {"somme", LABEL_SUM, FIRST | LAST},
    {"gesamt", LABEL_SUM, FIRST | LAST},
    {"insgesamt", LABEL_SUM, FIRST | LAST},
    {"ergebnis", LABEL_SUM, LAST},
    {"gesamtergebnis", LABEL_SUM, ALONE},
    {"Итого", LABEL_SUM, FIRST | LAST},
    {"合計", LABEL_SUM, FIRST | LAST},
    {"合计", LABEL_SUM, FIRST | LAST},
    {"all", LABEL_MEAN, ALONE},
    {"overall", LABEL_MEAN, ALONE},
    {"average", LABEL_MEAN, LAST},
    {"avg", LABEL_MEAN, LAST},
    {"mean", LABEL_MEAN, LAST},
    {"mittelwert", LABEL_MEAN, LAST},
    {"moyenne", LABEL_MEAN, LAST},
};

void label_filter_init(struct label_filter *filter)
{
    *filter = (struct label_filter){0};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        const char *word = labels[i].word;
        filter->known[label_filter_hash(word)] = true;
        filter->known[label_filter_hash(word + strlen(word) - 3)] = true;
    }
}

static bool is_in_word(char c)
{
    return is_ascii_letter(c) || c & 0x80;
}

/* Unrolled, the loop is a test of the length and the initial, and reads no table. */
static enum label_kind find_word(struct text word, unsigned place)
{
#pragma GCC unroll 64
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (word.length == strlen(labels[i].word) && (*word.at | ' ') == (*labels[i].word | ' ') &&
            (labels[i].places & place) == place && text_is_any_case(word, labels[i].word))
            return labels[i].kind;
    return LABEL_NONE;
}

enum label_kind label_kind_of_part(struct text word)
{
    return find_word(word, LAST);
}

enum label_kind label_kind_of_words(struct text cell)
{
    size_t first = 0;
    size_t last = 0;

    cell.length -= cell.at[cell.length - 1] == ':';
    while (first < cell.length && is_in_word(cell.at[first]))
        first++;
    if (first == cell.length)
        return find_word(cell, ALONE);
    while (is_in_word(cell.at[cell.length - 1 - last]))
        last++;
    enum label_kind kind = find_word((struct text){cell.at, first}, FIRST);
    return kind ? kind : find_word((struct text){cell.at + cell.length - last, last}, LAST);
}

/* Blanks and stops do not count, so that Std Dev and std.dev. are one name. */
static bool names_statistic(struct text cell)
{
    static const char *const names[] = {"count",
                                        "cv",
                                        "iqr",
                                        "kurtosis",
                                        "max",
                                        "maximum",
                                        "median",
                                        "min",
                                        "minimum",
                                        "mode",
                                        "n",
                                        "range",
                                        "sd",
                                        "se",
                                        "sem",
                                        "skewness",
                                        "standarddeviation",
                                        "standarderror",
                                        "std",
                                        "stddev",
                                        "stddeviation",
                                        "stderr",
                                        "stderror",
                                        "stdev",
                                        "stdevp",
                                        "stdevs",
                                        "var",
                                        "variance"};
    char letters[sizeof "standarddeviation"];
    size_t length = 0;

    for (size_t i = 0; i < cell.length && length < sizeof letters; i++)
        if (is_in_word(cell.at[i]) || is_digit(cell.at[i]))
            letters[length++] = cell.at[i];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (length == strlen(names[i]) &&
            text_is_any_case((struct text){letters, length}, names[i]))
            return true;
    return false;
}

bool row_is_statistic(const struct row *row)
{
    const struct cell *cells = row->cells.at;
    size_t c = 0;

    while (c < row->filled && !cells[c].text.length)
        c++;
    if (c == row->filled || !names_statistic(cells[c].text))
        return false;
    while (++c < row->filled) /* `Max,Smith,5` is a person */
        if (cells[c].text.length && is_ascii_letter(*cells[c].text.at) &&
            !cell_lacks_number(cells[c], &(struct cell_options){0}))
            return false;
    return true;
}
