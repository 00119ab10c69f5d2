#include "formats/read/delimited/table_bounds.h"

#include "formats/read/delimited/headings.h"
#include "formats/read/delimited/tick_table.h"

enum { PCL_ANNOTATIONS = 3 };

/* htseq-count writes less than this for any genome. */
#define LONGEST_GENE_LIST (16 * MIB)

struct text table_first_cell(const struct source *source)
{
    static const char before[] = {'\r', '\n', '"', CELL_TEXT};
    struct text start = source_window(source);

    while (start.length && memchr(before, *start.at, sizeof before))
        start = (struct text){start.at + 1, start.length - 1};
    return start;
}

bool table_is_one_column(const struct source *source, const struct read_options *options)
{
    struct dialect whole_lines = {SEPARATOR_NONE, true};
    struct row header = {0};
    bool found = false;

    if (!options->separator && options->header != HEADER_ABSENT &&
        row_split(&header, whole_lines, source_window(source), source->ended) == SPLIT_ROW) {
        struct text line = header.cells.at[0].text;
        found = text_is_any_case(line, "text") || text_is_among(line, &options->cells.texts);
    }
    array_free(&header.cells);
    return found;
}

static bool read_names(struct table_bounds *bounds, struct scanner *scanner)
{
    byte_array name = {0};

    if (!scanner_next(scanner) || !scanner_check_encoding(scanner))
        return false;
    for (size_t c = 0; c < bounds->width; c++)
        array_push(&bounds->names, text_copy(cell_own_text(scanner->row.cells.at[c], &name)));
    array_free(&name);
    return true;
}

static bool lines_are_numbers(const struct sample *sample, size_t first)
{
    for (size_t i = first; i < sample->rows.count; i++) {
        struct text line = sample->rows.at[i].raw;
        while (strchr("\r\n", line.at[line.length - 1]))
            line.length--;
        if (!cell_is_number((struct cell){.text = line}))
            return false;
    }
    return true;
}

/* As `12 kg` and `Ann Lee` do. */
static bool lines_end_in_words(const struct sample *sample, size_t first)
{
    struct row row = {0};
    bool words = true;

    for (size_t i = first; words && i < sample->rows.count; i++)
        sample_split(sample, i, &row);
    words = row.filled && !row.cells.at[0].quoted && !cell_is_number(row.cells.at[row.filled - 1]);
    array_free(&row.cells);
    return words;
}

/* `x` over `1,5`, `1 234` or `12 kg` is R's short header over two columns, or heads just one. */
static bool check_lone_column(const struct sample *sample, struct table_start start,
                              const struct scanner *scanner, const struct read_options *options)
{
    char separator = sample->dialect.separator;

    if (!start.short_header || start.width != 2 || options->separator)
        return true;
    if (separator == SEPARATOR_BLANKS && lines_end_in_words(sample, start.row + 1))
        return fail("%s: its blanks may lie within cells or separate two columns; say which with "
                    "--separator tab or --separator blanks",
                    scanner->file);
    if (!lines_are_numbers(sample, start.row + 1))
        return true;
    if (separator == SEPARATOR_BLANKS)
        return fail("%s: its blanks may separate thousands or two columns; say which with "
                    "--separator tab or --separator blanks",
                    scanner->file);
    return separator != ',' || options->cells.decimal ||
           fail("%s: its commas may be decimal or may separate two columns; say which with "
                "--decimal , or --separator ,",
                scanner->file);
}

static void skip_to_row(struct scanner *scanner, const struct sampled_row *row)
{
    scanner->lines_read += row->line;
    source_consume(scanner->source, (size_t)(row->raw.at - source_window(scanner->source).at));
}

double row_magnitude(const struct row *row)
{
    double sum = 0;

    for (size_t c = 1; c < row->filled; c++) {
        struct number number = number_parse(row->cells.at[c].text);
        sum += number.spelling ? fabs(number.real) : 0;
    }
    return sum;
}

bool row_joins_words(const struct table_bounds *bounds, const struct row *row)
{
    const byte_array *words = &bounds->first_words;

    return words->count && bounds->word_column < row->filled &&
           row->cells.at[bounds->word_column].text.length >= words->count &&
           memcmp(row->cells.at[bounds->word_column].text.at, words->at, words->count) == 0;
}

static void find_first_words(struct table_bounds *bounds, const struct sample *sample, size_t first)
{
    struct row row = {0};
    size_t words = 0;
    size_t c = 0;

    for (size_t i = first; i < sample->rows.count && words < 2 && c < bounds->width; i++) {
        if (!row_fits(&sample->rows.at[i], bounds->width))
            continue;
        sample_split(sample, i, &row);
        while (!words && c < bounds->width &&
               (c >= row.filled || !cell_is_word(row.cells.at[c], &bounds->input->options.cells) ||
                truth_of(row.cells.at[c].text)))
            c++;
        if (c < row.filled && row.cells.at[c].text.length) {
            bytes_put_text(&bounds->first_words, row.cells.at[c].text);
            words++;
        }
    }
    bounds->word_column = words == 2 ? c : 0;
    if (words < 2)
        array_free(&bounds->first_words);
    array_free(&row.cells);
}

/* A sheet whose table starts in column B is saved with an empty column in front. */
static size_t find_margin(const struct table_bounds *bounds, const struct sample *sample,
                          size_t first)
{
    size_t margin = 0;

    while (margin < bounds->names.count && !*bounds->names.at[margin])
        margin++;
    for (size_t i = first; i < sample->rows.count; i++)
        margin = MIN(margin, sample->rows.at[i].indent);
    return margin < bounds->width && first < sample->rows.count ? margin : 0;
}

/* Separators at the ends of lines are padding if the header has them, or every record does. */
static void survey_records(struct table_bounds *bounds, const struct sample *sample,
                           struct heading_rows headings)
{
    size_t fewest = SIZE_MAX;
    size_t records = 0;
    size_t numeric = 0;
    bool unnamed = bounds->names.count > 2 && !*bounds->names.at[0] && !bounds->margin;
    struct row row = {0};

    for (size_t i = headings.end; i < sample->rows.count; i++) {
        if (!row_fits(&sample->rows.at[i], bounds->width))
            continue;
        fewest = MIN(fewest, sample->rows.at[i].cells);
        records++;
        numeric += sample->rows.at[i].numbers > 0;
        if (bounds->named_rows)
            continue;
        sample_split(sample, i, &row);
        bounds->named_rows = cell_is_word(row.cells.at[0], &bounds->input->options.cells);
        if (unnamed)
            bounds->greatest = fmax(bounds->greatest, row_magnitude(&row));
    }
    bounds->numeric = numeric && 2 * numeric >= records;
    bounds->indexed = unnamed && !bounds->named_rows;
    if (!dialect_is_typed(sample->dialect))
        bounds->spare_cells = MAX(fewest, sample->rows.at[headings.first].cells) - bounds->width;
    array_free(&row.cells);
}

/* PCL has an id, a description and a weight in front of each gene's values. */
static void add_roles(struct table_bounds *bounds)
{
    char *const *names = bounds->names.at;
    size_t annotations = 0;

    for (size_t c = 1; c < MIN(bounds->names.count, PCL_ANNOTATIONS + 1); c++)
        if (strcmp(names[c], "GWEIGHT") == 0 || strcmp(names[c], "GORDER") == 0)
            annotations = c;
    if (annotations || (bounds->names.count > 1 && !*names[0]))
        array_push(&bounds->roles, ROLE_IDENTIFIER);
    while (annotations--)
        array_push(&bounds->roles, ROLE_ANNOTATION);
}

/* Leaves the scanner after the headings, which must be sound text. */
static bool pass_headings(struct scanner *scanner, const struct sample *sample,
                          struct heading_rows headings)
{
    size_t first_line = scanner->lines_read + 1;

    for (size_t i = headings.first; i < headings.end; i++)
        if (!dialect_check_encoding(sample->dialect, sample->rows.at[i].raw))
            return fail_at("%s:%zu", scanner->file, first_line + sample->rows.at[i].line);
    skip_to_row(scanner, &sample->rows.at[MAX(headings.first + 1, headings.end) - 1]);
    return headings.first == headings.end || scanner_next(scanner);
}

static bool check_kept_lines(const struct table_bounds *bounds, const char *file)
{
    for (size_t i = 0; i < bounds->omitted.lines.count; i++)
        if (input_keeps_line(bounds->input, bounds->omitted.lines.at[i].line))
            return fail(
                "%s:%zu: --keep-lines names this line, but the table starts below it; add --no-header if it is a record",
                file, bounds->omitted.lines.at[i].line);
    return true;
}

static bool start_table(struct table_bounds *bounds, struct scanner *scanner,
                        const struct sample *sample, struct table_start start,
                        const struct read_options *options)
{
    struct heading_rows headings = {start.row, start.row};
    const struct sampled_row *rows = sample->rows.at;
    size_t first_line = scanner->lines_read + 1;

    scanner->dialect = sample->dialect;
    if (start.row == sample->rows.count)
        return scanner_next_filled(scanner) && fail("%s: it holds no table", scanner->file);
    if (rows[start.row].open_quote) {
        skip_to_row(scanner, &rows[start.row]);
        return scanner_next(scanner); /* which fails, and names the line */
    }
    if (!check_lone_column(sample, start, scanner, options))
        return false;
    if (start.doubtful)
        return fail("%s:%zu: this line could be the header or a record; say which with --header "
                    "or --no-header (in front of adit-print, use adit-import for that)",
                    scanner->file, first_line + rows[start.row].line);
    bounds->width = start.width;
    if (start.header)
        headings = headings_read(bounds, sample, start, first_line);
    bounds->titles = scanner->lines_read; /* Excel's sep= */
    for (size_t i = 0; i < headings.first; i++) {
        omitted_lines_add(&bounds->omitted, first_line + rows[i].line,
                          rows[i].hashed ? LINE_COMMENT : LINE_TITLE);
        bounds->titles += !rows[i].hashed || row_fits(&rows[i], bounds->width);
    }
    omitted_lines_sort(&bounds->omitted);
    bounds->margin = find_margin(bounds, sample, headings.end);
    survey_records(bounds, sample, headings);
    find_first_words(bounds, sample, headings.end);
    add_roles(bounds);
    bool ticks = tick_table_recognise(sample, headings.end, bounds->width);
    return check_kept_lines(bounds, scanner->file) && pass_headings(scanner, sample, headings) &&
           (!ticks || tick_table_find_end(bounds, scanner));
}

/*
 * htseq-count writes no header, and is known only by its last lines. Looking there moves
 * the text.
 */
static bool look_for_htseq_count(struct sample *sample, struct table_start *start,
                                 const struct scanner *scanner, const struct input *input)
{
    static const char mark[] = "\n__no_feature\t";

    if (!start->doubtful || start->width != 2 || sample->dialect.separator != '\t')
        return true;
    if (!source_peek(scanner->source, LONGEST_GENE_LIST))
        return fail_at("%s", scanner->file);
    struct text text = source_window(scanner->source);
    start->doubtful = !memmem(text.at, text.length, mark, strlen(mark));
    array_free(&sample->rows);
    return dialect_detect(sample, scanner, input);
}

bool table_bounds_detect(struct table_bounds *bounds, struct scanner *scanner)
{
    struct read_options options = bounds->input->options;
    struct sample sample = {0};

    if (!scanner->dialect.separator && table_is_one_column(scanner->source, &options)) {
        scanner->dialect.separator = SEPARATOR_NONE;
        options.header = HEADER_PRESENT;
    }
    bounds->free_form = true;
    bool ok = dialect_detect(&sample, scanner, bounds->input);
    if (ok) {
        struct table_start start = header_detect(&sample, &options);
        ok = look_for_htseq_count(&sample, &start, scanner, bounds->input) &&
             start_table(bounds, scanner, &sample, start, &options);
    }
    array_free(&sample.rows);
    return ok;
}

bool table_bounds_take_header(struct table_bounds *bounds, struct scanner *scanner)
{
    struct sample sample = {0};
    bool ok = dialect_detect(&sample, scanner, bounds->input) &&
              ((sample.rows.count && *sample.rows.at[0].raw.at != '!') ||
               fail("%s:%zu: the table has no header", scanner->file, scanner->lines_read + 1));

    if (ok) {
        scanner->dialect = sample.dialect;
        bounds->width = sample.rows.at[0].filled;
        array_push(&bounds->roles, ROLE_IDENTIFIER);
        skip_to_row(scanner, &sample.rows.at[0]);
    }
    array_free(&sample.rows);
    return ok && read_names(bounds, scanner);
}

/* In text such a record has its separators, but a workbook's is an empty line. */
bool table_bounds_take_blank(const struct table_bounds *bounds, struct scanner *scanner)
{
    struct row *row = &scanner->row;

    if (scanner->line >= bounds->last_ticks ||
        (row->cells.count < bounds->width && !dialect_is_typed(scanner->dialect)))
        return false;
    for (row->cells.count = 0; row->cells.count < bounds->width;)
        array_push(&row->cells, (struct cell){.text = {row->raw.at, 0}});
    return true;
}

/* Ditto marks are each alone in a cell, so that the text between two starts and ends with a gap. */
static bool has_ditto_marks(const struct row *row, char separator)
{
    for (size_t c = 0; c < row->filled; c++) {
        struct text text = row->cells.at[c].text;
        if (text.length > 2 && (*text.at == separator || is_break(*text.at)) &&
            (text.at[text.length - 1] == separator || (!c && is_break(text.at[text.length - 1]))))
            return true;
    }
    return false;
}

/* The lines of an address may have as many commas as a record, but then no numbers in step. */
bool row_swallows_records(const struct row *row, struct dialect dialect, size_t width)
{
    struct text rest = row->raw;
    struct row line = {0};
    size_array numbers = {0};
    bool in_step = false;

    dialect.quotes = false;
    for (;
         row_split(&line, dialect, rest, true) == SPLIT_ROW && line.cells.count == row->cells.count;
         rest = (struct text){rest.at + line.raw.length, rest.length - line.raw.length}) {
        array_pad(&numbers, width);
        for (size_t c = 0; c < width; c++)
            in_step |= cell_is_figure(line.cells.at[c]) && ++numbers.at[c] == row->lines;
    }
    array_free(&line.cells);
    array_free(&numbers);
    return width > 1 && !rest.length && (in_step || has_ditto_marks(row, dialect.separator));
}

bool misfit_is_comment(const struct row *row)
{
    if (row->lines > 1)
        return false;
    return row_has_number(row) ? line_is_comment(row->raw) : *row->raw.at == '#';
}

bool table_bounds_fail_width(const struct table_bounds *bounds, struct place place, size_t cells)
{
    /* --skip would leave records out of the other files. */
    const char *proviso = bounds->input->count > 1 ? "import this file alone, and " : "";

    return fail("%s:%zu: %zu field%s, where the table has %zu; mend the line, or check "
                "--separator; %sleave out a note with --skip %zu, or all from here with %zu-",
                place.file, place.line, cells, PLURAL(cells), bounds->width, proviso, place.line,
                place.line);
}

bool table_bounds_fail_misfit(const struct table_bounds *bounds, const struct scanner *scanner)
{
    const struct row *row = &scanner->row;

    if (row->lines > 1 && row->cells.count == bounds->width)
        return fail("%s:%zu: a quote opens here and closes on line %zu, though each of those lines "
                    "fits the table; write a cell that is one quote as \"\"\"\"",
                    scanner->file, scanner->line, scanner->lines_read);
    return table_bounds_fail_width(bounds, scanner_place(scanner), misfit_width(bounds, row));
}

void table_bounds_free(struct table_bounds *bounds)
{
    strings_free(&bounds->names);
    array_free(&bounds->roles);
    array_free(&bounds->omitted.lines);
    dictionary_free(&bounds->headings);
    array_free(&bounds->last_name);
    array_free(&bounds->first_words);
    dictionary_free(&bounds->words);
}
