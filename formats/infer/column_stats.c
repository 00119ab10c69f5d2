#include "formats/infer/column_stats.h"

/* How many forms before this one have an example. No message is about an integer. */
static size_t index_of(const struct column_stats *stats, unsigned form)
{
    return word_ones(stats->seen & ~(1U << SPELLING_INTEGER) & ((1U << form) - 1));
}

const struct example *column_stats_first(const struct column_stats *stats, unsigned form)
{
    return &stats->examples[index_of(stats, form)];
}

static void add_example(struct column_stats *stats, unsigned form, const struct example *first)
{
    size_t count = index_of(stats, FORMS);
    size_t index = index_of(stats, form);
    struct example *all = memory_resize(stats->examples, count + 1, sizeof *all);

    memmove(all + index + 1, all + index, (count - index) * sizeof *all);
    all[index] = *first;
    stats->examples = all;
    stats->seen |= 1U << form;
}

static void note(struct column_stats *stats, unsigned form, struct text text, struct place place)
{
    if (form < COUNT_OF(stats->cells))
        stats->cells[form]++;
    if (!column_stats_has(stats, form) && form != SPELLING_INTEGER) {
        struct example first = {place, ""};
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

static struct formatted_number parse_formatted(struct text text, enum spelling spelling)
{
    struct formatted_number formatted = {.number.spelling = spelling};

    if (spelling == SPELLING_REAL || spelling == SPELLING_COMMA)
        formatted.either = could_be_thousands(text, spelling == SPELLING_REAL ? '.' : ',');
    else if (spelling == SPELLING_NONE)
        return formatted_number_parse(text, 0);
    return formatted;
}

static void note_formatted(struct column_stats *stats, struct formatted_number formatted,
                           struct text text, struct place place)
{
    unsigned form = form_of(formatted);
    enum spelling spelling = formatted.number.spelling;
    bool point =
        spelling == SPELLING_REAL && (!formatted.amount || memchr(text.at, '.', text.length));
    bool fraction = point || spelling == SPELLING_COMMA;

    note(stats, form, text, place);
    if (fraction && !formatted.either)
        note(stats, point ? FORM_SURE_POINT : FORM_SURE_COMMA, text, place);
    if (formatted.grouping && spelling == SPELLING_CODE)
        note(stats, SPELLING_CODE, text, place);
    else if (form == FORM_BY_MARKS)
        stats->lengths |= 1U << formatted.digits;
    if (form < COUNT_OF(stats->sure) && !formatted.either)
        stats->sure[form] = true;
}

void column_stats_add_slowly(struct column_stats *stats, struct cell cell, enum spelling spelling,
                             const struct cell_options *options, struct place place)
{
    bool exponent = spelling == SPELLING_CODE && (memchr(cell.text.at, 'e', cell.text.length) ||
                                                  memchr(cell.text.at, 'E', cell.text.length));

    if (cell.type == CELL_NUMBER && (spelling == SPELLING_REAL || exponent)) {
        /* Such a fraction agrees with whichever decimal mark is given for the text beside it. */
        bool comma = options->decimal == ',';
        note(stats, comma ? SPELLING_COMMA : SPELLING_REAL, cell.text, place);
        note(stats, comma ? FORM_SURE_COMMA : FORM_SURE_POINT, cell.text, place);
        stats->sure[SPELLING_REAL] |= !comma;
        return;
    }
    struct formatted_number formatted = {0};
    if (cell.type != CELL_STRING)
        formatted = parse_formatted(text_trim(cell.text), spelling);
    note_formatted(stats, formatted, cell.text, place);
    if (formatted.number.spelling == SPELLING_CODE && !exponent)
        note(stats, FORM_TOO_LONG, cell.text, place);
    if (cell.type == CELL_TEXT && formatted.number.spelling != SPELLING_NONE)
        note(stats, FORM_STORED_AS_TEXT, cell.text, place);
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
