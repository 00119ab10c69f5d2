#include "formats/infer/column_stats.h"

#include <xxhash.h>

enum { LONGEST_CODE = 5 };

#define FORM_IF(condition, form) ((uint64_t) !!(condition) << (form))

static size_t examples_before(const struct column_stats *stats, unsigned form)
{
    return word_ones(stats->seen & (FORM_BIT(form) - 1) & ~FORM_BIT(FORM_NUMBER));
}

const struct example *column_stats_first(const struct column_stats *stats, enum form form)
{
    return form == FORM_NUMBER ? &stats->first_number
                               : &stats->examples[examples_before(stats, form)];
}

/* Adds the forms, and takes the examples of new ones from `part`, or else has `first` for all. */
static void add_forms(struct column_stats *stats, uint64_t forms, const struct column_stats *part,
                      const struct example *first)
{
    uint64_t news = forms & ~stats->seen & (FORM_BIT(FORMS_QUOTED) - 1);

    if (news & FORM_BIT(FORM_NUMBER))
        stats->first_number = part ? part->first_number : *first;
    for (news &= ~FORM_BIT(FORM_NUMBER); news; news &= news - 1) {
        enum form form = word_first(news);
        size_t count = examples_before(stats, FORMS_QUOTED);
        size_t index = examples_before(stats, form);
        stats->examples = memory_resize(stats->examples, count + 1, sizeof *first);
        memmove(stats->examples + index + 1, stats->examples + index,
                (count - index) * sizeof *first);
        stats->examples[index] = part ? *column_stats_first(part, form) : *first;
        stats->seen |= FORM_BIT(form);
    }
    stats->seen |= forms;
}

static uint32_t hash_of(struct text text)
{
    return (uint32_t)XXH3_64bits(text.at, text.length) | 1;
}

/* Keeps the first hash that it is given, and says whether this is another. */
static bool differs(uint32_t *first, uint32_t hash)
{
    if (!*first)
        *first = hash;
    return hash && hash != *first;
}

static uint64_t forms_of_marks(struct formatted_number formatted)
{
    char mark = formatted.mark;

    if (formatted.either)
        return mark == '.' ? FORM_BIT(FORM_EITHER_POINT) | FORM_BIT(FORM_SHORT_GROUP)
                           : FORM_BIT(FORM_EITHER_COMMA);
    bool point = mark == '.' || formatted.grouping == ',';
    bool comma = mark == ',' || formatted.grouping == '.';
    return FORM_IF(point, FORM_POINT) | FORM_IF(comma, FORM_COMMA) |
           FORM_IF(comma && (formatted.grouping || formatted.amount), FORM_SURE_COMMA) |
           FORM_IF(formatted.grouping == ' ' && !mark, FORM_SPACED) |
           FORM_IF(formatted.groups > 2 && !formatted.short_group, FORM_TRIPLES);
}

static uint64_t forms_of_figures(struct formatted_number formatted, struct text text)
{
    static const enum form by_spelling[] = {[SPELLING_INTEGER] = FORM_WHOLE,
                                            [SPELLING_REAL] = FORM_FRACTION,
                                            [SPELLING_COMMA] = FORM_FRACTION,
                                            [SPELLING_PADDED] = FORM_PADDED,
                                            [SPELLING_CODE] = FORM_TOO_LONG};
    enum spelling spelling = formatted.number.spelling;
    bool exponent = spelling == SPELLING_CODE &&
                    (memchr(text.at, 'e', text.length) || memchr(text.at, 'E', text.length));

    return forms_of_marks(formatted) | FORM_IF(formatted.grouping, FORM_GROUPED) |
           FORM_IF(formatted.short_group, FORM_SHORT_GROUP) |
           FORM_IF(!formatted.either, exponent ? FORM_EXPONENT : by_spelling[spelling]);
}

static uint64_t forms_of_number(struct column_stats *stats, struct formatted_number formatted,
                                struct text text)
{
    enum form unit = !formatted.unit         ? FORM_BARE
                     : formatted.unit == '%' ? FORM_PERCENT
                                             : FORM_MONEY;

    return FORM_BIT(formatted.lookalike ? FORM_LOOKALIKE : FORM_NUMBER) | FORM_BIT(unit) |
           FORM_IF(differs(&stats->unit, formatted.unit), FORM_OTHER_UNIT) |
           forms_of_figures(formatted, text);
}

static uint64_t forms_of_plain_number(struct column_stats *stats, struct text text,
                                      enum spelling spelling, bool typed)
{
    if (spelling == SPELLING_INTEGER || (typed && spelling == SPELLING_REAL)) {
        stats->quick[spelling] = true;
        return FORM_BIT(FORM_NUMBER) | FORM_BIT(FORM_BARE) |
               (spelling == SPELLING_INTEGER
                    ? FORM_BIT(FORM_WHOLE)
                    : FORM_BIT(FORM_FRACTION) | FORM_BIT(FORM_TYPED_FRACTION));
    }
    struct formatted_number formatted = formatted_number_of_plain(text, spelling);
    stats->quick[spelling] |= (formatted.mark && !formatted.either) || spelling == SPELLING_PADDED;
    return forms_of_number(stats, formatted, text);
}

static uint64_t forms_of_date(struct column_stats *stats, struct date date)
{
    uint64_t forms = FORM_BIT(FORM_DATE) | FORM_IF(date.has_order, FORM_ORDERED) |
                     FORM_IF(date.may_lack_year, FORM_MONTH_OR_DAY) |
                     FORM_IF(date.unit == UNIT_TIME, FORM_TIME);
    double earlier = NAN;

    if (unit_has_date(date.unit))
        stats->date_unit = (uint8_t)MAX(stats->date_unit, date.unit);
    for (enum date_order order = DATE_DMY; date.has_order && order < DATE_ORDERS; order++) {
        if (isnan(date.seconds[order])) {
            forms |= FORM_BIT(form_against(order));
            continue;
        }
        forms |= FORM_IF(!isnan(earlier) && earlier != date.seconds[order], FORM_EITHER_ORDER);
        earlier = date.seconds[order];
    }
    return forms;
}

/* A year and the last digits of the next. */
static bool is_season(struct text text)
{
    if (text.length != strlen("2008-09") || text.at[4] != '-')
        return false;
    return (number_parse((struct text){text.at, 4}).integer + 1) % 100 ==
           number_parse((struct text){text.at + 5, 2}).integer;
}

/* Of a formatted number, a date or a measure, and otherwise none. */
static uint64_t forms_of_quantity(struct column_stats *stats, struct text text)
{
    struct formatted_number formatted = formatted_number_parse(text, 0);

    if (formatted.number.spelling)
        return forms_of_number(stats, formatted, text);
    struct date date = date_parse(text);
    if (date.unit)
        return forms_of_date(stats, date) | FORM_IF(!is_season(text), FORM_NO_SEASON);
    struct measurement measure = measurement_split(text);
    if (!measure.unit.length ||
        !(formatted = formatted_number_parse(measure.number, 0)).number.spelling)
        return 0;
    formatted.amount = true;
    return FORM_BIT(measure.label_like && !formatted.mark ? FORM_LABEL : FORM_MEASURE) |
           FORM_IF(differs(&stats->unit, hash_of(measure.unit)), FORM_OTHER_UNIT) |
           forms_of_figures(formatted, measure.number);
}

/* R writes NA among TRUE and FALSE, and people among YES and NO, though NO is Norway too. */
static bool is_code(struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (text.at[i] < 'A' || text.at[i] > 'Z')
            return false;
    return text.length > 1 && text.length <= LONGEST_CODE && !text_is(text, "YES") &&
           !truth_of(text);
}

static uint64_t forms_of_word(struct column_stats *stats, struct cell cell)
{
    static const enum form by_truth[] = {
        [TRUTH_NONE] = FORM_NO_TRUTH, [TRUTH_FALSE] = FORM_FALSE, [TRUTH_TRUE] = FORM_TRUE};
    uint64_t forms =
        FORM_BIT(FORM_WORD) | FORM_BIT(cell.quoted ? FORM_QUOTED_WORD : FORM_BARE_WORD);

    if (*cell.text.at == '<' || *cell.text.at == '>')
        forms |= FORM_IF(
            number_spelling(text_trim((struct text){cell.text.at + 1, cell.text.length - 1})),
            FORM_BOUND);
    if (!column_stats_has(stats, FORM_NO_TRUTH))
        forms |= FORM_BIT(by_truth[truth_of(cell.text)]);
    if (!column_stats_has(stats, FORM_NO_CODE))
        forms |= FORM_IF(!is_code(cell.text), FORM_NO_CODE);
    if (!column_stats_has(stats, FORM_OTHER_WORD))
        forms |= FORM_IF(differs(&stats->word, hash_of(cell.text)), FORM_OTHER_WORD);
    return forms;
}

static uint64_t forms_of(struct column_stats *stats, struct cell cell,
                         const struct cell_options *options)
{
    struct text text = cell.quoted || cell.type ? trim_spaces(cell.text) : cell.text;

    if (!text.length)
        return FORM_IF(cell.type == CELL_STRING, FORM_GAP);
    if (text_lacks_number(text, options))
        return cell_is_missing(cell, options) ? FORM_IF(!cell.quoted && !cell.type, FORM_BARE_NA)
                                              : FORM_BIT(FORM_GAP);
    if (is_surely_word(text))
        return forms_of_word(stats, cell);
    enum spelling spelling = number_spelling(text);
    if (spelling)
        return forms_of_plain_number(stats, text, spelling, cell.type == CELL_NUMBER) |
               FORM_IF(cell.type == CELL_STRING, FORM_IN_STRING);
    uint64_t forms = forms_of_quantity(stats, text);
    return forms ? forms : forms_of_word(stats, cell);
}

enum form column_stats_add(struct column_stats *stats, struct cell cell,
                           const struct cell_options *options, struct place place)
{
    uint64_t forms = forms_of(stats, cell, options);
    enum form counted = word_first(forms | FORM_BIT(FORMS_COUNTED));

    if (counted < FORMS_COUNTED)
        stats->cells[counted]++;
    else
        stats->has_marks |= cell.text.length > 0;
    if (forms & ~stats->seen) {
        struct example first = {place, ""};
        memcpy(first.text, cell.text.at, MIN(cell.text.length, sizeof first.text - 1));
        add_forms(stats, forms, NULL, &first);
    }
    return counted;
}

void column_stats_join(struct column_stats *stats, const struct column_stats *part)
{
    for (size_t form = 0; form < FORMS_COUNTED; form++)
        stats->cells[form] += part->cells[form];
    stats->has_marks |= part->has_marks;
    stats->date_unit = MAX(stats->date_unit, part->date_unit);
    add_forms(stats,
              part->seen | FORM_IF(differs(&stats->word, part->word), FORM_OTHER_WORD) |
                  FORM_IF(differs(&stats->unit, part->unit), FORM_OTHER_UNIT),
              part, NULL);
}
