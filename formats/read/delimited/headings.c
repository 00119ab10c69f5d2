#include "formats/read/delimited/headings.h"

struct headings {
    const struct sample *sample;
    const struct cell_options *options;
    size_t width;
    struct row rows[MOST_HEADINGS]; /* each with `width` cells or more */
    size_t count;
    size_t end; /* the sample's row after them */
};

static struct text text_at(const struct row *row, size_t c)
{
    return row->cells.at[c].text;
}

/* Gives false if the sample has no such row, or if it does not fit. */
static bool split_row(struct row *row, const struct headings *headings, size_t i)
{
    const struct sample *sample = headings->sample;

    if (i >= sample->rows.count || sample->rows.at[i].open_quote ||
        !row_fits(&sample->rows.at[i], headings->width))
        return false;
    sample_split(sample, i, row);
    return true;
}

static bool has_figure(const struct row *row)
{
    for (size_t c = 0; c < row->filled; c++)
        if (cell_is_figure(row->cells.at[c]))
            return true;
    return false;
}

/* What the records of the sample hold. */
struct body {
    size_t first;    /* the first row with a figure */
    size_t *figures; /* in each column */
    size_t *words;
};

static struct body survey_body(const struct headings *headings)
{
    struct body body = {.first = SIZE_MAX};
    struct row row = {0};

    ALLOCATE(body.figures, headings->width);
    ALLOCATE(body.words, headings->width);
    for (size_t i = headings->end; i < headings->sample->rows.count; i++) {
        if (!split_row(&row, headings, i) || !has_figure(&row))
            continue;
        body.first = MIN(body.first, i);
        for (size_t c = 0; c < row.filled; c++) {
            bool figure = cell_is_figure(row.cells.at[c]);
            body.figures[c] += figure;
            body.words[c] += !figure && !cell_lacks_number(row.cells.at[c], headings->options);
        }
    }
    array_free(&row.cells);
    return body;
}

static bool holds_numbers(const struct body *body, size_t c)
{
    return body->figures[c] > MAX(body->words[c], 1);
}

/* Whether a record after the sample's row `above` starts with this name, or with one alike. */
static bool name_recurs(const struct headings *headings, struct text name, size_t above)
{
    struct row row = {0};
    bool found = false;

    for (size_t i = above + 1; !found && i < headings->sample->rows.count; i++)
        found = split_row(&row, headings, i) && has_figure(&row) &&
                texts_are_alike(name, text_at(&row, 0));
    array_free(&row.cells);
    return found;
}

/*
 * Whether records start with numbers, or with ids such as s1 and s2, among which a word
 * stands out.
 */
static bool names_are_alike(const struct headings *headings, const struct body *body)
{
    struct row row = {0};
    bool alike = holds_numbers(body, 0) ||
                 (split_row(&row, headings, body->first) && text_has_digit(text_at(&row, 0)) &&
                  name_recurs(headings, text_at(&row, 0), body->first));

    array_free(&row.cells);
    return alike && headings->width > 1;
}

/*
 * Whether a record has one of the row's words in the same column. A row with neither a figure nor a
 * name of its own may be this one again, in a file that was joined on.
 */
static bool word_recurs(const struct headings *headings, const struct row *row,
                        const struct body *body)
{
    struct row below = {0};
    bool found = false;

    for (size_t i = body->first; !found && i < headings->sample->rows.count; i++) {
        if (!split_row(&below, headings, i) ||
            (!has_figure(&below) && (text_equal(text_at(&below, 0), text_at(row, 0)) ||
                                     text_equal(text_at(&below, 0), text_at(headings->rows, 0)))))
            continue;
        for (size_t c = 1; c < MIN(row->filled, below.filled); c++)
            found |= text_equal(text_at(row, c), text_at(&below, c)) &&
                     !cell_lacks_number(row->cells.at[c], headings->options);
    }
    array_free(&below.cells);
    return found;
}

static bool is_called_units(const struct row *row)
{
    return text_is_any_case(text_at(row, 0), "unit") || text_is_any_case(text_at(row, 0), "units");
}

/* A record may have one word, such as `absent`, for all its numbers. Then it has a name too. */
static bool has_words_over_numbers(const struct headings *headings, const struct row *row,
                                   const struct body *body)
{
    struct text word = {0};
    bool proved =
        !text_at(row, 0).length || is_called_units(row) || names_are_alike(headings, body);

    for (size_t c = 0; c < row->filled; c++) {
        struct text text = text_at(row, c);
        if (cell_lacks_number(row->cells.at[c], headings->options) || !holds_numbers(body, c))
            continue;
        proved |= (word.length && !text_equal(word, text)) || *text.at == '(' || *text.at == '[';
        word = text;
    }
    return word.length && proved && (is_called_units(row) || !word_recurs(headings, row, body)) &&
           !(text_at(row, 0).length && name_recurs(headings, text_at(row, 0), headings->end));
}

/* PCL's weights and order of the samples, and the last heading of a survey by Qualtrics. */
static bool is_marked_heading(const struct row *row)
{
    struct text first = text_at(row, 0);

    return text_is(first, "EWEIGHT") || text_is(first, "EORDER") ||
           (text_starts_with(first, "{\"") && memmem(first.at, first.length, "ImportId", 8));
}

/* pandas ends a header of several rows with one that holds only the name of the index. */
static bool names_index(const struct headings *headings, const struct row *row)
{
    return headings->count > 1 && row->filled == 1 &&
           !name_recurs(headings, text_at(row, 0), headings->end);
}

/* The first run of columns under one heading, as in `A,A,B,B` or a merged `A,,B,`. */
static bool find_span(const struct row *header, size_t width, size_t *start, size_t *end)
{
    for (*start = 0; *start < width; *start = *end) {
        struct text name = text_at(header, *start);
        for (*end = *start + 1; *end < width && name.length; ++*end)
            if (text_at(header, *end).length && !text_equal(text_at(header, *end), name))
                break;
        if (*end > *start + 1)
            return true;
    }
    return false;
}

/* Such as 1,2,1,2 or 2023,2024,2023,2024, from column `start` on. */
static bool counts_off_spans(const struct row *row, size_t start, size_t span, size_t width)
{
    size_t first = number_parse_count(text_at(row, start));

    for (size_t c = start; c < width; c++)
        if (!first || number_parse_count(text_at(row, c)) != first + (c - start) % span)
            return false;
    return width - start > span;
}

/* Numbers are headings only where they tell apart the columns that share one above. */
static bool subdivides_header(const struct headings *headings, const struct row *row)
{
    struct row below = {0};
    size_t start;
    size_t end;

    if (headings->count > 1 || !find_span(&headings->rows[0], headings->width, &start, &end))
        return false;
    bool counts = counts_off_spans(row, start, end - start, headings->width);
    bool found = counts || (start && !text_at(row, 0).length);
    for (size_t i = headings->end + 1; found && i < headings->sample->rows.count; i++)
        if (split_row(&below, headings, i) && has_figure(&below))
            found = counts ? !counts_off_spans(&below, start, end - start, headings->width)
                           : text_at(&below, 0).length > 0;
    array_free(&below.cells);
    return found && headings->end + 1 < headings->sample->rows.count;
}

static bool is_heading(const struct headings *headings, const struct row *row)
{
    struct row next = {0};
    bool marked = is_marked_heading(row) ||
                  (!has_figure(row) && split_row(&next, headings, headings->end + 1) &&
                   is_marked_heading(&next));

    array_free(&next.cells);
    if (marked || has_figure(row))
        return marked || subdivides_header(headings, row);
    struct body body = survey_body(headings);
    bool found = body.first - headings->end <= MOST_HEADINGS - headings->count &&
                 (names_index(headings, row) || has_words_over_numbers(headings, row, &body));
    free(body.figures);
    free(body.words);
    return found;
}

static void add_header(struct headings *headings, bool short_header)
{
    struct row *row = &headings->rows[headings->count++];

    sample_split(headings->sample, headings->end++, row);
    array_pad(&row->cells, headings->width);
    if (short_header) {
        memmove(row->cells.at + 1, row->cells.at, (headings->width - 1) * sizeof *row->cells.at);
        row->cells.at[0] = (struct cell){.text = text_of("")};
        row->filled++;
    }
}

/* Whether the row has a name of its own for each column from `first` on. */
static bool names_columns(const struct row *row, size_t first, size_t width)
{
    struct dictionary names = {0};

    for (size_t c = first; c < width && text_at(row, c).length; c++)
        dictionary_add(&names, text_at(row, c));
    bool distinct = names.count == width - first;
    dictionary_free(&names);
    return distinct && !is_called_units(row) && !is_marked_heading(row);
}

/* The one row that names the columns, or `count` if it takes them all. */
static size_t choose_header(const struct headings *headings)
{
    if (headings->count == 1 || is_marked_heading(&headings->rows[1]))
        return 0;
    for (size_t i = 0; i < headings->count; i++)
        if (names_columns(&headings->rows[i], 0, headings->width))
            return i;
    return names_columns(&headings->rows[0], 1, headings->width) ? 0 : headings->count;
}

/* Joins the cells of each column. Above the last row, a heading spans the empty cells after it. */
static void put_names(struct table_bounds *bounds, const struct row *rows, size_t count,
                      char separator)
{
    struct cell spans[MOST_HEADINGS] = {0};
    byte_array name = {0};
    byte_array room = {0};

    for (size_t c = 0; c < bounds->width; c++, name.count = 0) {
        for (size_t i = 0; i < count; i++) {
            if (text_at(&rows[i], c).length || i + 1 == count || !text_at(&rows[i + 1], c).length)
                spans[i] = rows[i].cells.at[c];
            if (!spans[i].text.length || (i && text_equal(spans[i].text, spans[i - 1].text)))
                continue;
            bytes_put(&name, " ", name.count > 0);
            bytes_put_text(&name, cell_own_text(cell_unguarded(spans[i], separator), &room));
        }
        array_push(&bounds->names, text_copy((struct text){name.at, name.count}));
    }
    array_free(&name);
    array_free(&room);
}

/* The cells from the first that is filled, however they are quoted. */
static struct text spell_row(const struct row *row, byte_array *room)
{
    room->count = 0;
    for (size_t c = 0; c < row->filled; c++) {
        bytes_put_text(room, text_at(row, c));
        bytes_put(room, "\n", room->count > 0);
    }
    return (struct text){room->at, room->count};
}

/* A wider table has numbers, among which any heading is refused as a word. */
enum { WIDEST_TEXT = 10000 };

static void remember_headings(struct table_bounds *bounds, const struct headings *headings)
{
    const struct row *first = &headings->rows[0];
    byte_array room = {0};

    for (size_t i = 0; i < headings->count; i++)
        dictionary_add(&bounds->headings, spell_row(&headings->rows[i], &room));
    bounds->last_named = first->filled - (first->filled > 0);
    bytes_put_text(&bounds->last_name, text_at(first, bounds->last_named));
    for (size_t c = 0; first->filled <= WIDEST_TEXT && c < first->filled; c++)
        dictionary_add(&bounds->words, text_at(first, c));
    array_free(&room);
}

bool headings_are_reordered(const struct table_bounds *bounds, const struct row *row)
{
    struct dictionary seen = {0};
    bool all = row->filled > 1 && row->filled == bounds->words.count;

    for (size_t c = 0; all && c < row->filled; c++)
        all = dictionary_find(&bounds->words, text_at(row, c)) != DICTIONARY_ABSENT &&
              dictionary_add(&seen, text_at(row, c)) == c;
    dictionary_free(&seen);
    return all;
}

bool headings_include(const struct table_bounds *bounds, const struct row *row, byte_array *room)
{
    return dictionary_find(&bounds->headings, spell_row(row, room)) != DICTIONARY_ABSENT;
}

/* A title reaches no further than the header's first name. */
static bool has_heading_above(const struct sample *sample, struct table_start start)
{
    const struct sampled_row *row = &sample->rows.at[start.row];

    return start.row && row->touches && !start.short_header && !row[-1].hashed &&
           !row[-1].open_quote && row[-1].filled > row->indent + 1 &&
           row_fits(&row[-1], start.width);
}

struct heading_rows headings_read(struct table_bounds *bounds, const struct sample *sample,
                                  struct table_start start, size_t first_line)
{
    struct heading_rows found = {.first = start.row - has_heading_above(sample, start)};
    struct headings headings = {sample, &bounds->input->options.cells, start.width,
                                .end = found.first};

    while (headings.end <= start.row)
        add_header(&headings, start.short_header);
    for (; headings.count < MOST_HEADINGS; headings.count++, headings.end++) {
        struct row *row = &headings.rows[headings.count];
        if (!split_row(row, &headings, headings.end) || sample->rows.at[headings.end].kept ||
            !is_heading(&headings, row))
            break;
    }
    size_t header = choose_header(&headings);
    if (header == headings.count)
        put_names(bounds, headings.rows, headings.count, sample->dialect.separator);
    else
        put_names(bounds, &headings.rows[header], 1, sample->dialect.separator);
    for (size_t i = 0; header < headings.count && i < headings.count; i++)
        if (i != header)
            omitted_lines_add(&bounds->omitted, first_line + sample->rows.at[found.first + i].line,
                              LINE_HEADING);
    if (!start.like_records && !cell_is_number(headings.rows[0].cells.at[0]))
        remember_headings(bounds, &headings);
    for (size_t i = 0; i < MOST_HEADINGS; i++)
        array_free(&headings.rows[i].cells);
    found.end = headings.end;
    return found;
}
