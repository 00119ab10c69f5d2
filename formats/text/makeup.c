#include "formats/text/makeup.h"

/* How many forms before this one have a sighting. No message is about an integer. */
static size_t place_of(const struct makeup *makeup, unsigned form)
{
    return word_ones(makeup->seen & ~(1U << SPELLING_INTEGER) & ((1U << form) - 1));
}

const struct sighting *makeup_first(const struct makeup *makeup, unsigned form)
{
    return &makeup->sightings[place_of(makeup, form)];
}

static void add_sighting(struct makeup *makeup, unsigned form, const struct sighting *first)
{
    size_t count = place_of(makeup, FORMS);
    size_t place = place_of(makeup, form);
    struct sighting *all = memory_resize(makeup->sightings, count + 1, sizeof *all);

    memmove(all + place + 1, all + place, (count - place) * sizeof *all);
    all[place] = *first;
    makeup->sightings = all;
    makeup->seen |= 1U << form;
}

static void note(struct makeup *makeup, unsigned form, struct text text,
                 const struct scanner *scanner)
{
    if (form < COUNT_OF(makeup->cells))
        makeup->cells[form]++;
    if (!makeup_has(makeup, form) && form != SPELLING_INTEGER) {
        struct sighting first = {scanner->file, scanner->line, ""};
        memcpy(first.text, text.at, MIN(text.length, sizeof first.text - 1));
        add_sighting(makeup, form, &first);
    }
    makeup->seen |= 1U << form;
}

static unsigned form_of(struct numeral numeral)
{
    enum spelling spelling = numeral.number.spelling;

    if (spelling == SPELLING_NONE)
        return spelling;
    if (numeral.amount)
        return numeral.bracketed ? FORM_BRACKETED : FORM_AMOUNT;
    if (!numeral.grouping)
        return spelling;
    if (spelling == SPELLING_REAL || spelling == SPELLING_COMMA)
        return FORM_GROUPED_FRACTION;
    if (numeral.grouping == '.')
        return numeral.address ? FORM_ADDRESS : FORM_BY_POINTS;
    if (numeral.grouping == ',')
        return FORM_BY_COMMAS;
    return numeral.grouping == ' ' ? FORM_BY_SPACES : FORM_BY_MARKS;
}

static struct numeral look_at(struct text text, enum spelling spelling)
{
    struct numeral numeral = {.number.spelling = spelling};

    if (spelling == SPELLING_REAL || spelling == SPELLING_COMMA)
        numeral.either = could_be_thousands(text, spelling == SPELLING_REAL ? '.' : ',');
    else if (spelling == SPELLING_NONE)
        return numeral_parse(text, 0);
    return numeral;
}

static void note_numeral(struct makeup *makeup, struct numeral numeral, struct text text,
                         const struct scanner *scanner)
{
    unsigned form = form_of(numeral);
    enum spelling spelling = numeral.number.spelling;
    bool point =
        spelling == SPELLING_REAL && (!numeral.amount || memchr(text.at, '.', text.length));
    bool fraction = point || spelling == SPELLING_COMMA;

    note(makeup, form, text, scanner);
    if (fraction && !numeral.either)
        note(makeup, point ? FORM_SURE_POINT : FORM_SURE_COMMA, text, scanner);
    if (numeral.grouping && spelling == SPELLING_CODE)
        note(makeup, SPELLING_CODE, text, scanner);
    else if (form == FORM_BY_MARKS)
        makeup->lengths |= 1U << numeral.digits;
    if (form < COUNT_OF(makeup->sure) && !numeral.either)
        makeup->sure[form] = true;
}

void makeup_add_slowly(struct makeup *makeup, struct cell cell, enum spelling spelling,
                       const struct layout *layout, const struct scanner *scanner)
{
    /* A workbook's true numbers have no decimal mark, so they agree with the one that is given. */
    if (layout->sheet && !cell.quoted && spelling == SPELLING_REAL) {
        bool comma = layout->options->decimal == ',';
        note(makeup, comma ? SPELLING_COMMA : SPELLING_REAL, cell.text, scanner);
        note(makeup, comma ? FORM_SURE_COMMA : FORM_SURE_POINT, cell.text, scanner);
        return;
    }
    struct numeral numeral = look_at(text_trim(cell.text), spelling);
    note_numeral(makeup, numeral, cell.text, scanner);
    if (layout->sheet && cell.quoted && numeral.number.spelling != SPELLING_NONE)
        note(makeup, FORM_STORED_AS_TEXT, cell.text, scanner);
}

void makeup_join(struct makeup *makeup, const struct makeup *part)
{
    unsigned news = part->seen & ~makeup->seen & ~(1U << SPELLING_INTEGER);

    for (; news; news &= news - 1)
        add_sighting(makeup, word_first(news), makeup_first(part, word_first(news)));
    for (size_t form = 0; form < COUNT_OF(makeup->cells); form++)
        makeup->cells[form] += part->cells[form];
    for (size_t spelling = 0; spelling < COUNT_OF(makeup->sure); spelling++)
        makeup->sure[spelling] |= part->sure[spelling];
    makeup->seen |= part->seen;
    makeup->lengths |= part->lengths;
}
