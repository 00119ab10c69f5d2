#include "kernels/line_split.h"

static bool is_bare(char edge)
{
    return (signed char)edge > '\'';
}

struct line_summary line_split_portable(const char *text, uint32_t start, char separator,
                                        struct span *spans, size_t most)
{
    struct line_summary line = {.end = start, .ascii = true, .bare = true};

    for (; line.cells <= most; line.end++) {
        char c = text[line.end];
        bool last = c == '\n' || c == '\r';
        if (last || (c == separator && line.quotes % 2 == 0)) {
            spans[line.cells++] = (struct span){start, (line.end - start) & SPAN_LONGEST, 0};
            line.bare &= line.end == start || (is_bare(text[start]) && is_bare(text[line.end - 1]));
            start = line.end + 1;
        }
        if (last)
            break;
        line.quotes += c == '"';
        line.ascii &= (signed char)c >= 0;
    }
    return line;
}
