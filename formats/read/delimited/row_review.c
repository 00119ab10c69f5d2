#include "formats/read/delimited/row_review.h"

#include "formats/read/delimited/headings.h"
#include "formats/read/delimited/total_rows.h"

/* A name such as New York has fewer. */
enum { WORDS_OF_PROSE = 5 };

/* A line that has the shape of a note, and waits to see whether any record follows. */
struct held_line {
    size_t line;
    size_t line_above; /* of the row before it */
    size_t misfit;     /* its number of cells, if the table has another */
    bool statistic;    /* it is labelled as one, and is no note */
    bool plain;        /* it is unlike the records, by its place or its wording */
};

struct review {
    struct table_bounds *bounds;
    struct scanner *scanner;
    struct total_search *searches[2]; /* with a decimal point, and with a comma */
    ARRAY(struct held_line) held;
    size_t line_above;
    size_t end_above;  /* the line on which that row ends */
    bool record_apart; /* the latest record had a blank line above it */
    bool prose;        /* records start with sentences */
    bool marked;       /* records start as notes do */
    byte_array room;
};

/* It shares the row's cells. */
static struct row without_margin(const struct table_bounds *bounds, struct row row)
{
    for (size_t left = bounds->margin; left && row.filled > 1 && !row.cells.at[0].text.length;
         left--) {
        row.cells.at++;
        row.cells.count--;
        row.filled--;
    }
    return row;
}

/* Such as `Source:`. */
static bool starts_with_label(const struct row *row)
{
    static const char *const labels[] = {
        "data source", "footnote",  "footnotes", "n.b.",   "nb",     "note",  "notes", "source",
        "sources",     "anmerkung", "hinweis",   "quelle", "fuente", "fonte", "nota"};
    struct text rest = row->cells.at[0].text;
    struct text label = text_split(&rest, ':');

    for (size_t i = 0; rest.at && i < COUNT_OF(labels); i++)
        if (text_is_any_case(trim_spaces(label), labels[i]))
            return true;
    return false;
}

static bool starts_like_note(const struct row *row)
{
    struct text first = row->cells.at[0].text;

    return text_starts_with(first, "*") || text_starts_with(first, "©") ||
           text_starts_with(first, "†") || starts_with_label(row);
}

static bool starts_with_prose(const struct row *row)
{
    struct text text = row->cells.at[0].text;
    size_t words = 1;

    for (size_t i = 0; i < text.length; i++)
        words += text.at[i] == ' ';
    return words >= WORDS_OF_PROSE || starts_like_note(row) ||
           memmem(text.at, text.length, ": ", 2) ||
           (text.length && text.at[text.length - 1] == ':');
}

/* Words alone: in one cell of several, after a label, or anywhere if records have numbers. */
static bool has_shape_of_note(const struct table_bounds *bounds, const struct row *row)
{
    struct cell first = row->cells.at[0];

    if (!first.text.length || row_has_number(row))
        return false;
    return (bounds->numeric && !cell_lacks_number(first, &bounds->input->options.cells)) ||
           (row->cells.count > 1 &&
            (row->filled == 1 || first.text.at[first.text.length - 1] == ':'));
}

/* Separators in a sentence part it into cells. */
static bool misfit_may_be_note(const struct table_bounds *bounds, const struct row *row)
{
    return row->lines == 1 &&
           (starts_with_prose(row) || (row->filled < bounds->width && !row_has_number(row)));
}

void review_filter_init(struct review_filter *filter, const struct table_bounds *bounds)
{
    *filter = (struct review_filter){.bounds = bounds};
    label_filter_init(&filter->labels);
    for (size_t i = 0; i < bounds->words.count; i++) {
        struct text word = dictionary_text(&bounds->words, i);
        if (word.length && !is_digit(*word.at))
            filter->heading_lengths[(unsigned char)*word.at] |= UINT64_C(1) << word.length % 64;
    }
}

static bool has_label(const struct review_filter *filter, const struct cell_grid *grid, size_t row)
{
    for (size_t c = 0, left = LABEL_CELLS; left && c < grid->width; c++) {
        struct text cell = grid_text(grid, row, c);
        if (label_filter_passes(&filter->labels, cell) && label_kind_of(cell))
            return true;
        left -= cell.length > 0;
    }
    return false;
}

static bool is_heading(const struct review_filter *filter, struct text cell)
{
    return filter->heading_lengths[(unsigned char)*cell.at] >> cell.length % 64 & 1 &&
           cell.length && dictionary_find(&filter->bounds->words, cell) != DICTIONARY_ABSENT;
}

/* Among numbers, an empty first cell is mostly just a missing value. */
bool grid_needs_review(const struct review_filter *filter, const struct cell_grid *grid,
                       bool letters)
{
    const struct table_bounds *bounds = filter->bounds;
    struct text last_name = {bounds->last_name.at, bounds->last_name.count};

    for (size_t row = 0; row < grid->rows; row++) {
        struct text cell = grid_text(grid, row, bounds->last_named);
        if ((letters && (has_label(filter, grid, row) || is_heading(filter, cell))) ||
            (bounds->named_rows && !grid_span(grid, row, 0).length) ||
            (last_name.length && *cell.at == *last_name.at && text_equal(cell, last_name)))
            return true;
    }
    return false;
}

bool misfit_needs_review(const struct table_bounds *bounds, const struct row *row)
{
    byte_array room = {0};
    bool heading = headings_include(bounds, row, &room);

    array_free(&room);
    return heading || misfit_is_comment(row) || misfit_may_be_note(bounds, row);
}

/* A total behind an index shows only by its size, which spares other such tables the pass. */
bool last_row_needs_review(const struct table_bounds *bounds, const struct row *row)
{
    struct row inner = without_margin(bounds, *row);

    return has_shape_of_note(bounds, &inner) || starts_with_label(&inner) ||
           row_label(&inner).kind == LABEL_EMPTY || row_joins_words(bounds, row) ||
           (bounds->indexed && row_magnitude(row) >= bounds->greatest);
}

/* The first `count` held lines are records after all. */
static bool release(struct review *review, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct held_line *held = &review->held.at[i];
        if (held->misfit)
            return table_bounds_fail_width(
                review->bounds, (struct place){review->scanner->file, held->line}, held->misfit);
    }
    review->held.count = 0;
    return true;
}

/* Footnotes start at a line that is plainly one, or that follows one of the `totals`. */
static bool end_table(struct review *review, const struct omitted_lines *totals)
{
    const struct held_line *held = review->held.at;
    size_t first = 0;

    while (first < review->held.count && !held[first].plain &&
           !omitted_lines_have(totals, held[first].line_above))
        first++;
    for (size_t i = first; i < review->held.count; i++)
        omitted_lines_add(&review->bounds->omitted, held[i].line,
                          held[i].statistic ? LINE_TOTAL : LINE_FOOTNOTE);
    return release(review, first);
}

/* Of files that were joined, each has as many titles as the first, and may have footnotes. */
static bool start_table_again(struct review *review)
{
    struct table_bounds *bounds = review->bounds;

    for (size_t left = bounds->titles;
         left && review->held.count && !review->held.at[review->held.count - 1].statistic; left--)
        omitted_lines_add(&bounds->omitted, review->held.at[--review->held.count].line, LINE_TITLE);
    omitted_lines_add(&bounds->omitted, review->scanner->line, LINE_HEADER_AGAIN);
    return end_table(review, &(struct omitted_lines){0});
}

/* A row as wide as the table may be a record with a long name, so its wording proves less. */
static bool reads_as_note(const struct review *review, const struct row *row, bool fits)
{
    return fits ? starts_like_note(row) && !review->marked
                : starts_with_prose(row) && !review->prose;
}

/* The commas of `Source: Eurostat, 2020` may part it into as many cells as a record has. */
static bool may_be_note(const struct review *review, const struct row *row, bool fits)
{
    if (!fits)
        return misfit_may_be_note(review->bounds, row);
    return has_shape_of_note(review->bounds, row) ||
           (review->bounds->width > 1 && review->line_above && !review->prose &&
            starts_with_label(row));
}

static bool review_row(struct review *review)
{
    struct table_bounds *bounds = review->bounds;
    const struct scanner *scanner = review->scanner;
    const struct row *row = &scanner->row;
    bool fits = table_bounds_fit(bounds, scanner);
    bool apart = scanner->line > review->end_above + 1;
    bool kept = input_keeps_line(bounds->input, scanner->line);

    if (!kept && headings_include(bounds, row, &review->room))
        return start_table_again(review);
    if (!kept && headings_are_reordered(bounds, row))
        return fail(
            "%s:%zu: this is the header with its columns in another order; put them in one order before joining the files, or if it is a record, use --keep-lines %zu",
            scanner->file, scanner->line, scanner->line);
    if (!kept && !fits && misfit_is_comment(row)) {
        omitted_lines_add(&bounds->omitted, scanner->line, LINE_COMMENT);
        return true;
    }
    struct row inner = without_margin(bounds, *row);
    for (size_t i = 0; fits && i < COUNT_OF(review->searches) && review->searches[i]; i++)
        total_search_add(review->searches[i], row, scanner->line, kept);

    struct held_line held = {scanner->line, review->line_above,
                             .misfit = fits ? 0 : misfit_width(bounds, row)};
    if (!kept && may_be_note(review, &inner, fits)) {
        held.plain = (apart && !review->record_apart) || reads_as_note(review, &inner, fits);
    } else if (!kept && fits && (row_label(row).kind == LABEL_MEAN || row_is_statistic(row))) {
        held.statistic = true;
    } else {
        review->record_apart = apart;
        review->prose = review->prose || starts_with_prose(&inner);
        review->marked = review->marked || starts_like_note(&inner);
        return release(review, review->held.count) &&
               (fits || table_bounds_fail_misfit(bounds, scanner));
    }
    array_push(&review->held, held);
    return true;
}

/* The decimal mark is not settled yet. The right one is that by which more totals add up. */
static void start_searches(struct review *review)
{
    char given = review->bounds->input->options.cells.decimal;

    review->searches[0] = total_search_start(review->bounds, (char)(given ? given : '.'));
    if (!given && review->scanner->dialect.separator != ',')
        review->searches[1] = total_search_start(review->bounds, ',');
}

static struct omitted_lines end_searches(struct review *review)
{
    struct omitted_lines best = {0};

    for (size_t i = 0; i < COUNT_OF(review->searches) && review->searches[i]; i++) {
        struct omitted_lines found = {0};
        total_search_end(review->searches[i], &found);
        if (found.lines.count > best.lines.count)
            SWAP(struct omitted_lines, found, best);
        array_free(&found.lines);
    }
    omitted_lines_sort(&best);
    return best;
}

bool row_review(struct table_bounds *bounds, struct scanner *scanner)
{
    struct review review = {bounds, scanner, .end_above = scanner->lines_read};
    bool ok;

    start_searches(&review);
    while ((ok = table_bounds_next_line(bounds, scanner)) && !scanner_ended(scanner) &&
           (ok = review_row(&review))) {
        review.line_above = scanner->line;
        review.end_above = scanner->lines_read;
    }
    struct omitted_lines totals = end_searches(&review);
    ok = ok && end_table(&review, &totals);
    array_append(&bounds->omitted.lines, totals.lines.at, totals.lines.count);
    omitted_lines_sort(&bounds->omitted);
    array_free(&totals.lines);
    array_free(&review.held);
    array_free(&review.room);
    return ok;
}
