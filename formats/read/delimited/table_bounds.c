#include "formats/read/delimited/table_bounds.h"

#include "formats/read/delimited/header_detect.h"
#include "formats/read/xlsx/xlsx.h"
#include "lib/base/number.h"

const char *const table_format_names[] = {
    "auto", "table", "gct", "soft", "series-matrix", "arff", "cluto", "c45", "jsonl", "xlsx", NULL};

static bool is_geo(enum table_format format)
{
    return format == FORMAT_SOFT || format == FORMAT_SERIES_MATRIX;
}

static enum table_format recognise(struct text start)
{
    static const char *const soft_entities[] = {"^DATABASE",   "^DATASET",  "^SERIES",
                                                "^SAMPLE",     "^PLATFORM", "^SUBSET",
                                                "^Annotation", "!dataset_"};

    while (start.length && strchr("\r\n\"", *start.at))
        start = (struct text){start.at + 1, start.length - 1};
    if ((text_starts_with(start, "#1.2") || text_starts_with(start, "#1.3")) && start.length > 4 &&
        strchr("\r\n\t,;\"", start.at[4]))
        return FORMAT_GCT;
    if (text_starts_with(start, "!Series_") || text_starts_with(start, "!series_matrix_"))
        return FORMAT_SERIES_MATRIX;
    for (size_t i = 0; i < COUNT_OF(soft_entities); i++)
        if (text_starts_with(start, soft_entities[i]))
            return FORMAT_SOFT;
    return FORMAT_TABLE;
}

/* A line such as !dataset_table_begin. */
static bool is_marker(const struct row *row, const char *ending)
{
    return row->filled && text_starts_with(row->cells.at[0].text, "!") &&
           memmem(row->cells.at[0].text.at, MIN(row->cells.at[0].text.length, 32), ending,
                  strlen(ending));
}

static bool fail_no_values(const struct scanner *scanner)
{
    return fail(
        "%s: this GEO file holds no table of values; look among the series' supplementary files",
        scanner->file);
}

static bool seek_geo_table(struct scanner *scanner, bool *found)
{
    scanner->dialect = (struct dialect){0};
    do {
        if (!scanner_next(scanner))
            return false;
        *found = is_marker(&scanner->row, "_table_begin");
    } while (scanner->row.cells.count && !*found);
    return true;
}

static bool next_filled(struct scanner *scanner)
{
    do {
        scanner_skip_empty_lines(scanner);
        if (!scanner_next(scanner))
            return false;
    } while (scanner->row.cells.count && !scanner->row.filled);
    return true;
}

/* The second line gives rows and samples, and in version 1.3 the annotations of each. */
static bool read_gct_sizes(struct scanner *scanner, size_t sizes[4])
{
    size_t count = 0;

    for (int lines = 0; lines < 2; lines++)
        if (!next_filled(scanner))
            return false;
    struct text line = scanner->row.filled ? scanner->row.cells.at[0].text : text_of("");
    for (size_t i = 0; i < line.length && count < 4; i++) {
        if (!is_digit(line.at[i]))
            continue;
        for (sizes[count] = 0; i < line.length && is_digit(line.at[i]); i++)
            sizes[count] = sizes[count] * 10 + (size_t)(line.at[i] - '0');
        count++;
    }
    return count >= 2 || fail("%s:%zu: a GCT file gives its numbers of rows and samples here",
                              scanner->file, scanner->line);
}

static bool read_names(struct table_bounds *bounds, struct scanner *scanner, bool short_header)
{
    byte_array name = {0};

    if (!scanner_next(scanner))
        return false;
    if (short_header)
        array_push(&bounds->names, memory_string(""));
    for (size_t c = 0; bounds->names.count < bounds->width; c++) {
        name.count = 0;
        if (c < scanner->row.cells.count)
            cell_unescape(scanner->row.cells.at[c], &name);
        array_push(&bounds->names, text_copy((struct text){name.at, name.count}));
    }
    array_free(&name);
    bounds->row_names = bounds->width > 1 && !*bounds->names.at[0];
    return true;
}

static bool lines_are_numbers(const struct sample *sample, size_t first,
                              const struct text_options *options)
{
    for (size_t i = first; i < sample->rows.count; i++) {
        struct text line = sample->rows.at[i].raw;
        while (strchr("\r\n", line.at[line.length - 1]))
            line.length--;
        if (!cell_is_number((struct cell){.text = line}, options))
            return false;
    }
    return true;
}

/* `x` over `1,5` or `1 234` is R's short header over two columns, or one column of such numbers. */
static bool check_lone_column(const struct sample *sample, struct table_start start,
                              const struct scanner *scanner, const struct text_options *options)
{
    char separator = sample->dialect.separator;

    if (!start.short_header || start.width != 2 || options->separator ||
        !lines_are_numbers(sample, start.row + 1, options))
        return true;
    if (separator == SEPARATOR_BLANKS)
        warn(
            "%s: took its blanks to separate two columns; if they separate thousands, use adit-import --separator tab",
            scanner->file);
    return separator != ',' || options->decimal ||
           fail("%s: its commas may be decimal or may separate two columns; say which with "
                "adit-import --decimal , or --separator ,",
                scanner->file);
}

static void report_opening(const struct sample *sample, struct table_start start,
                           const struct scanner *scanner, const struct text_options *options)
{
    size_t line = scanner->lines_read + 1 + sample->rows.at[start.row].line;
    size_t titles = 0;

    for (size_t i = 0; i < start.row; i++)
        titles += !sample->rows.at[i].comment;
    if (titles)
        warn("%s:%zu: the table starts here; skipped %zu title line%s above it", scanner->file,
             line, titles, PLURAL(titles));
    if (start.doubtful)
        warn("%s:%zu: took this line as %s; if it is not, use %s %s", scanner->file, line,
             start.header ? "the header" : "data", tool_to_advise(options),
             start.header ? "--no-header" : "--header");
}

static void skip_to_row(struct scanner *scanner, const struct sampled_row *row)
{
    scanner->lines_read += row->line;
    source_consume(scanner->source, (size_t)(row->raw.at - source_window(scanner->source).at));
}

static bool open_table(struct table_bounds *bounds, struct scanner *scanner,
                       const struct sample *sample, const struct text_options *options)
{
    struct table_start start = header_detect(sample, options);

    scanner->dialect = bounds->dialect = sample->dialect;
    if (start.row == sample->rows.count)
        return next_filled(scanner) && fail("%s: it holds no table", scanner->file);
    if (!check_lone_column(sample, start, scanner, options))
        return false;
    report_opening(sample, start, scanner, options);
    bounds->width = start.width;
    skip_to_row(scanner, &sample->rows.at[start.row]);
    return !start.header || read_names(bounds, scanner, start.short_header);
}

/* In the field's formats the header comes at once. */
static bool open_fixed(struct table_bounds *bounds, struct scanner *scanner,
                       const struct sample *sample)
{
    if (!sample->rows.count || *sample->rows.at[0].raw.at == '!')
        return fail("%s:%zu: the table has no header", scanner->file, scanner->lines_read + 1);
    if (is_geo(bounds->format) && sample->rows.count > 1 && *sample->rows.at[1].raw.at == '!')
        return fail_no_values(scanner);
    scanner->dialect = bounds->dialect = sample->dialect;
    bounds->width = sample->rows.at[0].filled;
    skip_to_row(scanner, &sample->rows.at[0]);
    return read_names(bounds, scanner, false);
}

static bool finish_gct(struct table_bounds *bounds, struct scanner *scanner, const size_t sizes[4])
{
    bounds->stated_rows = sizes[0];
    bounds->annotations = sizes[2];
    if (bounds->width != 1 + sizes[2] + sizes[1])
        warn("%s:%zu: the header has %zu columns, though the line above calls for %zu",
             scanner->file, scanner->line, bounds->width, 1 + sizes[2] + sizes[1]);
    for (size_t left = sizes[3]; left && scanner->row.cells.count; left--)
        if (!next_filled(scanner))
            return false;
    if (sizes[3])
        warn("%s: left out %zu line%s of sample annotations", scanner->file, sizes[3],
             PLURAL(sizes[3]));
    return true;
}

/* In a Matrix Market file, the line under the comments gives only sizes. */
static bool skip_percent_comments(struct scanner *scanner)
{
    bool sizes = text_starts_with(source_window(scanner->source), "%%MatrixMarket");

    scanner->dialect = (struct dialect){0};
    for (;;) {
        if (!source_peek(scanner->source, 1))
            return fail_at("%s", scanner->file);
        struct text rest = source_window(scanner->source);
        if (!rest.length || !strchr("%\r\n", *rest.at))
            return !sizes || scanner_next(scanner);
        if (!scanner_next(scanner))
            return false;
    }
}

bool table_bounds_detect(struct table_bounds *bounds, struct scanner *scanner,
                         const struct text_options *options)
{
    enum table_format format =
        options->format ? options->format : recognise(source_window(scanner->source));
    bool sheet = source_is_sheet(scanner->source);
    struct dialect dialect = {source_separator(scanner->source, options->separator),
                              sheet || format != FORMAT_SOFT};
    size_t gct_sizes[4] = {0, 0, 1, 0};
    struct sample sample = {0};
    bool found = true;

    *bounds = (struct table_bounds){.options = options, .format = format, .sheet = sheet};
    if ((options->percent_comments && !skip_percent_comments(scanner)) ||
        !scanner_take_separator_line(scanner, &dialect.separator) ||
        (is_geo(format) && !seek_geo_table(scanner, &found)) ||
        (format == FORMAT_GCT && !read_gct_sizes(scanner, gct_sizes)))
        return false;
    if (!found)
        return fail_no_values(scanner);
    scanner->dialect = dialect;
    bool ok = dialect_detect(&sample, scanner, options) &&
              (format == FORMAT_TABLE ? open_table(bounds, scanner, &sample, options)
                                      : open_fixed(bounds, scanner, &sample)) &&
              (format != FORMAT_GCT || finish_gct(bounds, scanner, gct_sizes));
    array_free(&sample.rows);
    bounds->offset = scanner->source->position;
    bounds->lines = scanner->lines_read;
    for (size_t c = 0; is_geo(format) && c < bounds->names.count; c++)
        bounds->gsm_samples |= text_starts_with(text_of(bounds->names.at[c]), "GSM");
    return ok;
}

bool table_bounds_skip(const struct table_bounds *bounds, struct scanner *scanner)
{
    struct source *source = scanner->source;

    while (source->position < bounds->offset) {
        if (!source_peek(source, 1))
            return fail_at("%s", scanner->file);
        if (!source_window(source).length)
            break;
        source_consume(source,
                       MIN(source_window(source).length, bounds->offset - source->position));
    }
    scanner->dialect = bounds->dialect;
    scanner->lines_read = bounds->lines;
    return true;
}

static bool end_geo_table(struct scanner *scanner)
{
    bool another;

    if (!scanner->row.cells.count)
        return fail("%s:%zu: the file is cut short: its table has no end line", scanner->file,
                    scanner->lines_read);
    return seek_geo_table(scanner, &another) &&
           (!another || fail("%s:%zu: a second table starts here; use GEO's DataSet or series "
                             "matrix file, which has one",
                             scanner->file, scanner->line));
}

bool table_bounds_has_end_line(const struct table_bounds *bounds)
{
    return is_geo(bounds->format);
}

bool table_bounds_next_row(const struct table_bounds *bounds, struct scanner *scanner)
{
    const struct row *row = &scanner->row;

    if (!scanner_next(scanner))
        return false;
    return !is_geo(bounds->format) || (row->cells.count && !is_marker(row, "_table_end")) ||
           end_geo_table(scanner);
}

/* A row that starts with #REF! or #N/A is no comment, and is reported if it is faulty. */
static bool is_comment(const struct table_bounds *bounds, const struct row *row, bool fits)
{
    if (*row->raw.at == '%')
        return bounds->options->percent_comments;
    if (*row->raw.at != '#')
        return false;
    if (text_starts_with(row->raw, "# "))
        return !fits || row->filled == 1;
    for (size_t c = 0; c < row->filled; c++)
        if (cell_is_number(row->cells.at[c], bounds->options))
            return false;
    return !fits;
}

static bool fail_misfit(const struct table_bounds *bounds, const struct scanner *scanner)
{
    const struct row *row = &scanner->row;
    size_t count = row->filled > bounds->width ? row->filled : row->cells.count;

    return fail(
        "%s:%zu: %zu field%s, where the table has %zu; mend the line, or check %s "
        "--separator; %sleave out a note with adit-import --skip %zu, or all from here with %zu-",
        scanner->file, scanner->line, count, PLURAL(count), bounds->width,
        tool_to_advise(bounds->options), skip_proviso(bounds->options), scanner->line,
        scanner->line);
}

bool table_bounds_next_record(const struct table_bounds *bounds, struct scanner *scanner)
{
    const struct row *row = &scanner->row;

    for (;;) {
        if (!next_filled(scanner))
            return false;
        bool fits = row->filled <= bounds->width && bounds->width <= row->cells.count;
        if (row->cells.count &&
            (is_comment(bounds, row, fits) || line_is_skipped(bounds->options, scanner->line)))
            continue;
        if (fits || !row->cells.count)
            return true;
        return fail_misfit(bounds, scanner);
    }
}

enum role table_bounds_role(const struct table_bounds *bounds, size_t column)
{
    struct text name = text_of(bounds->names.count ? bounds->names.at[column] : "");

    if (column == 0)
        return bounds->row_names || bounds->format != FORMAT_TABLE ? ROLE_IDENTIFIER : ROLE_DATA;
    if (bounds->gsm_samples)
        return text_starts_with(name, "GSM") ? ROLE_DATA : ROLE_ANNOTATION;
    if (column <= bounds->annotations || (is_geo(bounds->format) && text_is(name, "IDENTIFIER")))
        return ROLE_ANNOTATION;
    return ROLE_DATA;
}

void table_bounds_free(struct table_bounds *bounds)
{
    strings_free(&bounds->names);
}
