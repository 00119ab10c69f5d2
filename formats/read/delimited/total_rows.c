#include "formats/read/delimited/total_rows.h"

#include "formats/read/delimited/total_label.h"
#include "lib/base/dictionary.h"

/* Subtotals may be nested so deep, counting the grand total. */
enum { LEVELS = 5 };

/* A figure that is rounded by a greater share than this proves nothing. */
#define COARSEST_ROUNDING 0.02

/* What two sums of the same numbers may differ by, as a share of the greatest. */
#define SUMMING_ERROR 1e-9

/* The numbers of one row, from left to right. */
typedef ARRAY(struct figure {
    size_t column;
    double value;
}) figure_array;

/* The numbers of one column, in a run of records. */
struct summary {
    double sum;
    double least;
    double greatest;
    size_t count;
    size_t nonzero;
};

/* A row that is called a total but sums nothing above it, and so may head the rows that it sums. */
struct leading_total {
    size_t line; /* 0 if there is none */
    size_t label;
    figure_array figures;
    struct summary *below;
};

enum agreement {
    AGREEMENT_NONE,
    AGREEMENT_COPY, /* the row only repeats a group's one record */
    AGREEMENT_WEAK, /* it is called a mean, and just one of its numbers shows that */
    AGREEMENT_MEAN,
    AGREEMENT_SUM,
};

struct finding {
    size_t line;
    size_t label; /* its code */
    enum agreement agreement;
};

struct total_search {
    const struct table_bounds *bounds;
    size_t width;
    char decimal;
    bool nameless; /* the latest row has an index and no word, or only joins the others' words */
    size_t word_bytes;    /* in the bounds' word_column so far */
    figure_array figures; /* of the latest row */
    size_t last_line;
    size_t last_record; /* the line of the latest with a number, once a row agrees weakly */
    size_t records;
    size_t weak_rows;
    bool named; /* a record has a word in its first cell */

    /* Level k has the records since the last total of that level or above. */
    struct summary *levels[LEVELS];
    struct summary *with_weak_rows; /* all records, if those rows are records too */
    size_t ended_levels;            /* by the totals since the last record */
    struct leading_total first_row;
    struct leading_total latest;

    struct dictionary labels;
    integer_array votes; /* of each label: its rows that agree, less those that do not */
    ARRAY(struct finding) findings;
};

struct total_search *total_search_start(const struct table_bounds *bounds, char decimal)
{
    struct total_search *search = memory_zeroed(1, sizeof *search);
    size_t width = bounds->width;

    search->bounds = bounds;
    search->width = width;
    search->decimal = decimal;
    for (size_t level = 0; level < LEVELS; level++)
        ALLOCATE(search->levels[level], width);
    ALLOCATE(search->with_weak_rows, width);
    ALLOCATE(search->first_row.below, width);
    ALLOCATE(search->latest.below, width);
    return search;
}

static void add_figure(figure_array *figures, size_t column, struct cell cell, char decimal)
{
    struct number number = number_parse(cell.text);

    if (cell.type != CELL_NUMBER && number.spelling != SPELLING_INTEGER &&
        number.spelling != (decimal == ',' ? SPELLING_COMMA : SPELLING_REAL))
        number = formatted_number_parse(cell.text, decimal).number;
    if (number.spelling && isfinite(number.real))
        array_push(figures, (struct figure){column, number.real});
}

static void add_to_summaries(struct summary *summaries, const figure_array *figures)
{
    for (size_t i = 0; i < figures->count; i++) {
        struct summary *summary = &summaries[figures->at[i].column];
        double value = figures->at[i].value;
        summary->sum += value;
        summary->least = summary->count ? MIN(summary->least, value) : value;
        summary->greatest = summary->count ? MAX(summary->greatest, value) : value;
        summary->nonzero += value != 0;
        summary->count++;
    }
}

/* The least and the greatest stay as they are. */
static void remove_from_summaries(struct summary *summaries, const figure_array *figures)
{
    for (size_t i = 0; i < figures->count; i++) {
        struct summary *summary = &summaries[figures->at[i].column];
        if (!summary->count)
            continue;
        summary->sum -= figures->at[i].value;
        summary->nonzero -= figures->at[i].value != 0;
        summary->count--;
    }
}

/* What the last digit of a number is worth. */
static double last_place(double value)
{
    size_t places = 0;

    for (int64_t scaled; places + 1 < EXACT_POWERS &&
                         !number_scales_exactly(value, powers_of_ten[places], &scaled);)
        places++;
    return 1 / powers_of_ten[places];
}

/* What a row's number is to its column's summary. */
enum relation {
    RELATION_NONE,     /* there are no others, or all are zero */
    RELATION_OUTSIDE,  /* it is none of the below */
    RELATION_WITHIN,   /* the range, as a rate in a row of totals is */
    RELATION_CONSTANT, /* it equals every one of them */
    RELATION_MEAN,
    RELATION_SUM,
    RELATION_GREAT_SUM, /* which is outside the range */
    RELATIONS
};

static bool is_rounded(double value, double exact, double rounding, double error)
{
    return fabs(value - exact) <= MIN(rounding, COARSEST_ROUNDING * fabs(exact)) + error;
}

/* The terms may be shown rounded too, and their errors add up as the root of their number. */
static enum relation relate(double value, const struct summary *summary)
{
    if (!summary->count || (value == 0 && !summary->nonzero))
        return RELATION_NONE;
    double count = (double)summary->count;
    double place = last_place(value);
    double error = SUMMING_ERROR * MAX(fabs(summary->least), fabs(summary->greatest));
    bool within = summary->least <= value && value <= summary->greatest;

    if (value != 0 && is_rounded(value, summary->sum, place * (0.5 + sqrt(count)), error * count) &&
        (summary->nonzero > 1 || value == summary->sum))
        return summary->nonzero == 1 ? RELATION_CONSTANT
               : within              ? RELATION_SUM
                                     : RELATION_GREAT_SUM;
    if (within && summary->least == summary->greatest)
        return RELATION_CONSTANT;
    if (fabs(value - summary->sum / count) <= place * (value == floor(value) ? 0.5 : 1) + error)
        return RELATION_MEAN;
    return within ? RELATION_WITHIN : RELATION_OUTSIDE;
}

/* A row with no name has only its arithmetic to show, and so must show more of it. */
static enum agreement compare(const struct total_search *search, const figure_array *figures,
                              const struct summary *summaries, enum label_kind label)
{
    size_t columns[RELATIONS] = {0};
    size_t terms = 0;
    size_t fractions = 0;

    for (size_t i = 0; i < figures->count; i++) {
        const struct summary *summary = &summaries[figures->at[i].column];
        double value = figures->at[i].value;
        enum relation relation = relate(value, summary);
        columns[relation]++;
        terms += relation >= RELATION_SUM ? summary->nonzero : 0;
        fractions += relation == RELATION_MEAN && value != floor(value);
    }
    size_t sums = columns[RELATION_SUM] + columns[RELATION_GREAT_SUM];
    size_t others = columns[RELATION_WITHIN] + columns[RELATION_OUTSIDE];
    bool most = sums + columns[RELATION_CONSTANT] + columns[RELATION_MEAN] >= others;
    bool weak = label == LABEL_MEAN && sums + columns[RELATION_MEAN] == 1;

    if (label == LABEL_EMPTY
            ? terms > 2 && sums > others
            : (sums && most) || columns[RELATION_GREAT_SUM] > columns[RELATION_OUTSIDE])
        return weak ? AGREEMENT_WEAK : AGREEMENT_SUM;
    if (others || sums)
        return AGREEMENT_NONE;
    if (!columns[RELATION_MEAN])
        return columns[RELATION_CONSTANT] && label != LABEL_EMPTY ? AGREEMENT_COPY : AGREEMENT_NONE;
    if (weak)
        return AGREEMENT_WEAK;
    bool enough = label == LABEL_MEAN || fractions > (label == LABEL_EMPTY);
    return enough && (search->named || label != LABEL_EMPTY) ? AGREEMENT_MEAN : AGREEMENT_NONE;
}

/* Of totals that follow one another, each is likely a level above the one before. */
static enum agreement compare_above(struct total_search *search, enum label_kind label)
{
    size_t first = label == LABEL_MEAN ? 0 : search->ended_levels;

    for (size_t k = 0; k < LEVELS; k++) {
        size_t level = (first + k) % LEVELS;
        enum agreement agreement = compare(search, &search->figures, search->levels[level], label);
        if (agreement) {
            search->ended_levels = MAX(search->ended_levels, MIN(level + 1, LEVELS - 1));
            return agreement;
        }
    }
    return search->weak_rows && label != LABEL_MEAN
               ? compare(search, &search->figures, search->with_weak_rows, label)
               : AGREEMENT_NONE;
}

/* Till now it counted as a record, and against its label. */
static void settle_leading_total(struct total_search *search, struct leading_total *total)
{
    size_t line = total->line;

    total->line = 0;
    if (!line || compare(search, &total->figures, total->below, LABEL_SUM) != AGREEMENT_SUM)
        return;
    array_push(&search->findings, (struct finding){line, total->label, AGREEMENT_SUM});
    search->votes.at[total->label] += 2;
    for (size_t level = 0; level < LEVELS; level++)
        remove_from_summaries(search->levels[level], &total->figures);
    if (search->first_row.line == line)
        search->first_row.line = 0;
    else
        remove_from_summaries(search->first_row.below, &total->figures);
}

static void hold_leading_total(const struct total_search *search, struct leading_total *total,
                               size_t label)
{
    total->line = search->last_line;
    total->label = label;
    total->figures.count = 0;
    array_append(&total->figures, search->figures.at, search->figures.count);
    memset(total->below, 0, search->width * sizeof *total->below);
}

static void add_record(struct total_search *search, struct cell name)
{
    while (search->ended_levels)
        memset(search->levels[--search->ended_levels], 0, search->width * sizeof(struct summary));
    for (size_t level = 0; level < LEVELS; level++)
        add_to_summaries(search->levels[level], &search->figures);
    add_to_summaries(search->with_weak_rows, &search->figures);
    if (search->first_row.line)
        add_to_summaries(search->first_row.below, &search->figures);
    if (search->latest.line)
        add_to_summaries(search->latest.below, &search->figures);
    search->named = search->named || (name.text.length && !cell_is_number(name));
    search->records++;
}

static bool has_word(const struct row *row)
{
    for (size_t c = 0; c < row->filled; c++)
        if (cell_is_word(row->cells.at[c], &(struct cell_options){0}))
            return true;
    return false;
}

static bool is_nameless(const struct total_search *search, const struct row *row)
{
    const struct table_bounds *bounds = search->bounds;

    if (row_joins_words(bounds, row))
        return row->cells.at[bounds->word_column].text.length == search->word_bytes;
    return bounds->indexed && !has_word(row);
}

void total_search_add(struct total_search *search, const struct row *row, size_t line, bool kept)
{
    const struct cell *cells = row->cells.at;
    struct label label = kept ? (struct label){LABEL_NONE, 0} : row_label(row);

    search->last_line = line;
    search->figures.count = 0;
    for (size_t c = label.column; c < search->width; c++) /* what precedes names the group */
        if (cells[c].text.length)
            add_figure(&search->figures, c, cells[c], search->decimal);
    search->nameless = !kept && label.kind == LABEL_NONE && is_nameless(search, row);
    search->word_bytes += cells[search->bounds->word_column].text.length;
    if (label.kind == LABEL_NONE) {
        if (search->weak_rows && row_has_number(row) && !row_is_statistic(row))
            search->last_record = line;
        add_record(search, cells[0]);
        return;
    }
    if (label.kind == LABEL_SUM)
        settle_leading_total(search, &search->latest);
    size_t code = dictionary_add(&search->labels, cells[label.column].text);
    enum agreement agreement = compare_above(search, label.kind);
    array_pad(&search->votes, code + 1);
    search->votes.at[code] += agreement ? 1 : -1;
    if (agreement == AGREEMENT_WEAK) {
        search->weak_rows++;
        add_to_summaries(search->with_weak_rows, &search->figures);
    }
    if (agreement) {
        array_push(&search->findings, (struct finding){line, code, agreement});
        return;
    }
    add_record(search, cells[0]);
    if (label.kind == LABEL_SUM)
        hold_leading_total(search, &search->latest, code);
    if (label.kind == LABEL_SUM && search->records == 1)
        hold_leading_total(search, &search->first_row, code);
}

/*
 * One number amid the records may agree by chance. Where most rows with a label disagree, it is a
 * value, and only a sum of the whole is no chance.
 */
static bool is_proved(const struct total_search *search, const struct finding *finding)
{
    if (finding->agreement == AGREEMENT_WEAK && search->weak_rows == 1 &&
        finding->line < search->last_record)
        return false;
    return search->votes.at[finding->label] >= 0 ||
           (finding->line == search->last_line &&
            compare(search, &search->figures, search->levels[LEVELS - 1], LABEL_EMPTY) ==
                AGREEMENT_SUM);
}

/* Any row may lack a name behind an index, so only the last can be a nameless total. */
static bool ends_in_nameless_total(struct total_search *search)
{
    struct summary *all = search->levels[LEVELS - 1];

    if (!search->nameless)
        return false;
    if (search->bounds->indexed) /* the index is no figure */
        all[0] = (struct summary){0};
    remove_from_summaries(all, &search->figures);
    return compare(search, &search->figures, all, LABEL_EMPTY) == AGREEMENT_SUM;
}

static void free_search(struct total_search *search)
{
    array_free(&search->figures);
    for (size_t level = 0; level < LEVELS; level++)
        free(search->levels[level]);
    free(search->with_weak_rows);
    array_free(&search->first_row.figures);
    free(search->first_row.below);
    array_free(&search->latest.figures);
    free(search->latest.below);
    dictionary_free(&search->labels);
    array_free(&search->votes);
    array_free(&search->findings);
    free(search);
}

/* A copy of one record is a subtotal only in a table that has others. */
void total_search_end(struct total_search *search, struct omitted_lines *found)
{
    bool any = false;

    settle_leading_total(search, &search->latest);
    settle_leading_total(search, &search->first_row);
    for (size_t i = 0; i < search->findings.count; i++)
        any |= search->findings.at[i].agreement != AGREEMENT_COPY &&
               is_proved(search, &search->findings.at[i]);
    for (size_t i = 0; any && i < search->findings.count; i++)
        if (is_proved(search, &search->findings.at[i]))
            omitted_lines_add(found, search->findings.at[i].line, LINE_TOTAL);
    if (ends_in_nameless_total(search))
        omitted_lines_add(found, search->last_line, LINE_TOTAL);
    free_search(search);
}
