#include "formats/read/delimited/table_bounds.h"

#include "formats/read/delimited/header_detect.h"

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

static bool read_names(struct table_bounds *bounds, struct scanner *scanner, bool short_header)
{
    byte_array name = {0};

    if (!scanner_next(scanner) || !scanner_check_encoding(scanner))
        return false;
    if (short_header)
        array_push(&bounds->names, memory_string(""));
    for (size_t c = 0; bounds->names.count < bounds->width; c++) {
        bool given = c < scanner->row.cells.count;
        array_push(&bounds->names,
                   text_copy(given ? cell_own_text(scanner->row.cells.at[c], &name) : text_of("")));
    }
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

/* `x` over `1,5` or `1 234` is R's short header over two columns, or one column of such numbers. */
static bool check_lone_column(const struct sample *sample, struct table_start start,
                              const struct scanner *scanner, const struct read_options *options)
{
    char separator = sample->dialect.separator;

    if (!start.short_header || start.width != 2 || options->separator ||
        !lines_are_numbers(sample, start.row + 1))
        return true;
    if (separator == SEPARATOR_BLANKS)
        warn(
            "%s: took its blanks to separate two columns; if they separate thousands, use --separator tab",
            scanner->file);
    return separator != ',' || options->cells.decimal ||
           fail("%s: its commas may be decimal or may separate two columns; say which with "
                "--decimal , or --separator ,",
                scanner->file);
}

static void report_table_start(const struct sample *sample, struct table_start start,
                               const struct scanner *scanner)
{
    size_t line = scanner->lines_read + 1 + sample->rows.at[start.row].line;
    size_t titles = 0;

    for (const struct sampled_row *row = sample->rows.at; row < sample->rows.at + start.row; row++)
        titles += !row->hashed || (!row->comment && row_fits(row, sample->width));
    if (titles)
        warn("%s:%zu: the table starts here; skipped %zu title line%s above it", scanner->file,
             line, titles, PLURAL(titles));
    if (start.doubtful)
        warn("%s:%zu: took this line as %s; if it is not, use %s", scanner->file, line,
             start.header ? "the header" : "data", start.header ? "--no-header" : "--header");
}

static void skip_to_row(struct scanner *scanner, const struct sampled_row *row)
{
    scanner->lines_read += row->line;
    source_consume(scanner->source, (size_t)(row->raw.at - source_window(scanner->source).at));
}

static bool start_table(struct table_bounds *bounds, struct scanner *scanner,
                        const struct sample *sample, const struct read_options *options)
{
    struct table_start start = header_detect(sample, options);

    scanner->dialect = sample->dialect;
    if (start.row == sample->rows.count)
        return scanner_next_filled(scanner) && fail("%s: it holds no table", scanner->file);
    if (!check_lone_column(sample, start, scanner, options))
        return false;
    report_table_start(sample, start, scanner);
    bounds->width = start.width;
    skip_to_row(scanner, &sample->rows.at[start.row]);
    if (start.header && !read_names(bounds, scanner, start.short_header))
        return false;
    if (start.header && bounds->width > 1 && !*bounds->names.at[0])
        array_push(&bounds->roles, ROLE_IDENTIFIER);
    return true;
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
    bool ok = dialect_detect(&sample, scanner, bounds->input) &&
              start_table(bounds, scanner, &sample, &options);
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
    return ok && read_names(bounds, scanner, false);
}

/* Of a line that does not fit. One that starts with #REF! or #N/A is a faulty row. */
static bool is_comment(const struct row *row)
{
    for (size_t c = 0; c < row->filled; c++)
        if (cell_is_number(row->cells.at[c]))
            return line_is_comment(row->raw);
    return *row->raw.at == '#';
}

static bool fail_misfit(const struct table_bounds *bounds, const struct scanner *scanner)
{
    const struct row *row = &scanner->row;
    size_t count = row->filled > bounds->width ? row->filled : row->cells.count;

    return fail("%s:%zu: %zu field%s, where the table has %zu; mend the line, or check "
                "--separator; %sleave out a note with --skip %zu, or all from here with %zu-",
                scanner->file, scanner->line, count, PLURAL(count), bounds->width,
                skip_proviso(bounds), scanner->line, scanner->line);
}

bool table_bounds_next_record(const struct table_bounds *bounds, struct scanner *scanner)
{
    const struct row *row = &scanner->row;

    while (scanner_next_filled(scanner)) {
        if (scanner_ended(scanner))
            return true;
        if (input_skips_line(bounds->input, scanner->line) ||
            (bounds->comment && *row->raw.at == bounds->comment))
            continue;
        if (row->filled <= bounds->width && bounds->width <= row->cells.count)
            return true;
        if (!is_comment(row))
            return fail_misfit(bounds, scanner);
    }
    return false;
}
