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
    {"median", LABEL_OTHER, ALONE},
    {"min", LABEL_OTHER, ALONE},
    {"max", LABEL_OTHER, ALONE},
    {"sd", LABEL_OTHER, ALONE},
    {"std", LABEL_OTHER, ALONE},
    {"stdev", LABEL_OTHER, ALONE},
    {"count", LABEL_OTHER, ALONE},
};

static bool is_letter(char c)
{
    return (unsigned char)((c | ' ') - 'a') < 26 || c & 0x80;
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
    while (first < cell.length && is_letter(cell.at[first]))
        first++;
    if (first == cell.length)
        return find_word(cell, ALONE);
    while (is_letter(cell.at[cell.length - 1 - last]))
        last++;
    enum label_kind kind = find_word((struct text){cell.at, first}, FIRST);
    return kind ? kind : find_word((struct text){cell.at + cell.length - last, last}, LAST);
}
