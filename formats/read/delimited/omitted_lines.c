#include "formats/read/delimited/omitted_lines.h"

enum { RANGES_SHOWN = 6 }; /* of each kind */

static int compare_lines(const void *a, const void *b)
{
    size_t first = ((const struct omitted_line *)a)->line;
    size_t second = ((const struct omitted_line *)b)->line;

    return (first > second) - (first < second);
}

void omitted_lines_sort(struct omitted_lines *omitted)
{
    struct omitted_line *lines = omitted->lines.at;
    size_t kept = 0;

    if (!omitted->lines.count)
        return;
    qsort(lines, omitted->lines.count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < omitted->lines.count; i++)
        if (!kept || lines[i].line != lines[kept - 1].line)
            lines[kept++] = lines[i];
    omitted->lines.count = kept;
    omitted->last = lines[kept - 1].line;
}

bool omitted_lines_search(const struct omitted_lines *omitted, size_t line)
{
    struct omitted_line wanted = {.line = line};

    return omitted->lines.count &&
           bsearch(&wanted, omitted->lines.at, omitted->lines.count, sizeof wanted, compare_lines);
}

/* Appends such as `3-4, 9`, and gives whether there were any. */
static bool put_ranges(byte_array *out, const struct omitted_lines *omitted, enum line_kind kind)
{
    const struct omitted_line *lines = omitted->lines.at;
    size_t ranges = 0;
    size_t unshown = 0;

    for (size_t i = 0, end; i < omitted->lines.count; i = end) {
        for (end = i + 1; end < omitted->lines.count && lines[end].kind == lines[i].kind &&
                          lines[end].line == lines[end - 1].line + 1;)
            end++;
        if (lines[i].kind != kind)
            continue;
        if (++ranges > RANGES_SHOWN) {
            unshown += end - i;
            continue;
        }
        bytes_printf(out, "%s%zu", out->count ? ", " : "", lines[i].line);
        if (end > i + 1)
            bytes_printf(out, "-%zu", lines[end - 1].line);
    }
    if (unshown)
        bytes_printf(out, " and %zu more", unshown);
    return ranges;
}

void omitted_lines_report(const struct omitted_lines *omitted, const char *file)
{
    static const char *const names[LINE_KINDS] = {
        "title", "comment", "units or headings", "the header again", "totals", "footnote"};
    byte_array list = {0};
    bool keepable = false;

    for (enum line_kind kind = 0; kind < LINE_KINDS; kind++)
        if (put_ranges(&list, omitted, kind)) {
            bytes_printf(&list, " (%s)", names[kind]);
            keepable = kind != LINE_TITLE && kind != LINE_COMMENT;
        }
    if (list.count)
        warn("%s: left out line%s %s%s", file, PLURAL(omitted->lines.count), list.at,
             keepable ? "; if any is a record, name it with --keep-lines" : "");
    array_free(&list);
}
