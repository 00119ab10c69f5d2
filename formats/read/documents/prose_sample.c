#include "formats/read/documents/prose_sample.h"

#include "formats/read/delimited/header_detect.h"

/* Fewer lines of prose might have equally many commas by chance. */
enum { CONVINCING_ROWS = 3 };

static bool heads_text(const struct sample *sample, const struct text_options *options)
{
    struct table_start start = header_detect(sample, options);
    struct row header = {0};
    bool found = false;

    if (start.row < sample->rows.count)
        row_split(&header, sample->dialect, sample->rows.at[start.row].raw, true);
    for (size_t c = 0; c < header.cells.count; c++)
        found |= text_is_any_case(header.cells.at[c].text, "text");
    array_free(&header.cells);
    return found;
}

bool prose_is_one_column(const struct source *source, const char *name)
{
    struct dialect whole_lines = {SEPARATOR_NONE, true};
    struct row header = {0};
    bool found =
        name &&
        row_split(&header, whole_lines, source_window(source), source->ended) == SPLIT_ROW &&
        text_is_any_case(header.cells.at[0].text, name);

    array_free(&header.cells);
    return found;
}

bool prose_is_table(struct source *source, const char *file, bool alone, bool *table)
{
    static const struct text_options automatic;
    struct scanner scanner = {.source = source, .file = file, .dialect.quotes = true};
    struct sample sample = {0};
    bool ok = dialect_detect(&sample, &scanner, &automatic);
    bool delimited = ok && sample.width > 1 && sample.dialect.separator != SEPARATOR_BLANKS;
    bool regular = sample.agreeing == sample.voting && sample.voting >= CONVINCING_ROWS;

    *table = (ok && prose_is_one_column(source, "text")) ||
             (delimited && ((alone && regular) || heads_text(&sample, &automatic)));
    if (delimited && regular && !*table)
        warn("%s looks like a table, but each file is one document; use --text COL for one a row",
             file);
    array_free(&sample.rows);
    return ok;
}
