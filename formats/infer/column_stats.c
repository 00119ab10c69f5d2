#include "formats/infer/column_stats.h"

/* How many forms before this one have a example. No message is about an integer. */
static size_t place_of(const struct column_stats *stats, unsigned form)
{
    return word_ones(stats->seen & ~(1U << SPELLING_INTEGER) & ((1U << form) - 1));
}

const struct example *column_stats_first(const struct column_stats *stats, unsigned form)
{
    return &stats->examples[place_of(stats, form)];
}

static void add_example(struct column_stats *stats, unsigned form, const struct example *first)
{
    size_t count = place_of(stats, FORMS);
    size_t place = place_of(stats, form);
    struct example *all = memory_resize(stats->examples, count + 1, sizeof *all);

    memmove(all + place + 1, all + place, (count - place) * sizeof *all);
    all[place] = *first;
    stats->examples = all;
    stats->seen |= 1U << form;
}

static void note(struct column_stats *stats, unsigned form, struct text text,
                 const struct scanner *scanner)
{
    if (form < COUNT_OF(stats->cells))
        stats->cells[form]++;
    if (!column_stats_has(stats, form) && form != SPELLING_INTEGER) {
        struct example first = {scanner->file, scanner->line, ""};
        memcpy(first.text, text.at, MIN(text.length, sizeof first.text - 1));
        add_example(stats, form, &first);
    }
    stats->seen |= 1U << form;
}

static unsigned form_of(struct formatted_number formatted)
{
    enum spelling spelling = formatted.number.spelling;

    if (spelling == SPELLING_NONE)
        return spelling;
    if (formatted.amount)
        return formatted.bracketed ? FORM_BRACKETED : FORM_AMOUNT;
    if (!formatted.grouping)
        return spelling;
    if (spelling == SPELLING_REAL || spelling == SPELLING_COMMA)
        return FORM_GROUPED_FRACTION;
    if (formatted.grouping == '.')
        return formatted.address ? FORM_ADDRESS : FORM_BY_POINTS;
    if (formatted.grouping == ',')
        return FORM_BY_COMMAS;
    return formatted.grouping == ' ' ? FORM_BY_SPACES : FORM_BY_MARKS;
}

static struct formatted_number look_at(struct text text, enum spelling spelling)
{
    struct formatted_number formatted = {.number.spelling = spelling};

    if (spelling == SPELLING_REAL || spelling == SPELLING_COMMA)
        formatted.either = could_be_thousands(text, spelling == SPELLING_REAL ? '.' : ',');
    else if (spelling == SPELLING_NONE)
        return formatted_number_parse(text, 0);
    return formatted;
}

static void note_formatted(struct column_stats *stats, struct formatted_number formatted,
                           struct text text, const struct scanner *scanner)
{
    unsigned form = form_of(formatted);
    enum spelling spelling = formatted.number.spelling;
    bool point =
        spelling == SPELLING_REAL && (!formatted.amount || memchr(text.at, '.', text.length));
    bool fraction = point || spelling == SPELLING_COMMA;

    note(stats, form, text, scanner);
    if (fraction && !formatted.either)
        note(stats, point ? FORM_SURE_POINT : FORM_SURE_COMMA, text, scanner);
    if (formatted.grouping && spelling == SPELLING_CODE)
        note(stats, SPELLING_CODE, text, scanner);
    else if (form == FORM_BY_MARKS)
        stats->lengths |= 1U << formatted.digits;
    if (form < COUNT_OF(stats->sure) && !formatted.either)
        stats->sure[form] = true;
}

void column_stats_add_slowly(struct column_stats *stats, struct cell cell, enum spelling spelling,
                             const struct table_bounds *bounds, const struct scanner *scanner)
{
    /* A workbook's true numbers have no decimal mark, so they agree with the one that is given. */
    if (bounds->sheet && !cell.quoted && spelling == SPELLING_REAL) {
        bool comma = bounds->options->decimal == ',';
        note(stats, comma ? SPELLING_COMMA : SPELLING_REAL, cell.text, scanner);
        note(stats, comma ? FORM_SURE_COMMA : FORM_SURE_POINT, cell.text, scanner);
        return;
    }
    struct formatted_number formatted = look_at(text_trim(cell.text), spelling);
    note_formatted(stats, formatted, cell.text, scanner);
    if (bounds->sheet && cell.quoted && formatted.number.spelling != SPELLING_NONE)
        note(stats, FORM_STORED_AS_TEXT, cell.text, scanner);
}

void column_stats_join(struct column_stats *stats, const struct column_stats *part)
{
    unsigned news = part->seen & ~stats->seen & ~(1U << SPELLING_INTEGER);

    for (; news; news &= news - 1)
        add_example(stats, word_first(news), column_stats_first(part, word_first(news)));
    for (size_t form = 0; form < COUNT_OF(stats->cells); form++)
        stats->cells[form] += part->cells[form];
    for (size_t spelling = 0; spelling < COUNT_OF(stats->sure); spelling++)
        stats->sure[spelling] |= part->sure[spelling];
    stats->seen |= part->seen;
    stats->lengths |= part->lengths;
}
