#include "kernels/line_split.h"

size_t line_split_portable(const struct split_request *request, struct span *spans,
                           struct split_line *lines)
{
    const char *text = request->text;
    struct split_line line = {0};
    uint32_t start = request->start;
    size_t count = 0;

    for (uint32_t at = start; at < request->end; at++) {
        bool last = text[at] == '\n' || text[at] == '\r';
        if (!last && (text[at] != request->separator || line.quotes % 2)) {
            line.quotes += text[at] == '"';
            line.foreign += (signed char)text[at] < 0;
            continue;
        }
        spans[line.cells++] = (struct span){start, (at - start) & SPAN_LONGEST, 0};
        line.edges += at > start && !(is_bare_edge(text[start]) && is_bare_edge(text[at - 1]));
        if (last) {
            line.end = at;
            lines[count++] = line;
            at = line_after(text, at) - 1;
        }
        if (count == request->most_lines || line.cells >= request->most_cells)
            break;
        start = at + 1;
    }
    return count;
}
