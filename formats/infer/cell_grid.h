/* The cells of some records, as spans of one text, for work that goes down each column. */
#ifndef ADIT_INFER_CELL_GRID_H
#define ADIT_INFER_CELL_GRID_H

#include "formats/infer/cell.h"
#include "kernels/line_split.h"
#include "lib/base/bits.h"

enum {
    GRID_ROWS = 256, /* at most */
    GRID_SLACK = 32, /* bytes that are readable from the end of any cell on */
};

struct cell_grid {
    const char *text;
    const struct span *spans; /* row by row */
    size_t width;
    size_t rows;
    const char *file;
    const size_t *lines; /* on which each row starts */
    bool ascii;          /* if this is set, all of its text is */
    bool typed;          /* its cells may have a cell_type */
};

/* A span's `notes`. The cell_type is in the lowest bits. */
enum { NOTE_TYPE = 3, NOTE_QUOTED = 4, NOTE_DOUBLED = 8, NOTE_BACKSLASHED = 16 };

static inline struct span span_of_cell(struct cell cell, const char *text)
{
    unsigned escape = !cell.escape ? 0 : cell.escape == '"' ? NOTE_DOUBLED : NOTE_BACKSLASHED;

    return (struct span){(uint32_t)(cell.text.at - text), cell.text.length & SPAN_LONGEST,
                         (cell.type | (cell.quoted ? NOTE_QUOTED : 0) | escape) & 31};
}

static inline struct text span_text(struct span span, const char *text)
{
    return (struct text){text + span.start, span.length};
}

static inline struct cell span_cell(struct span span, const char *text)
{
    return (struct cell){span_text(span, text), span.notes & NOTE_QUOTED,
                         (char)(span.notes & NOTE_DOUBLED       ? '"'
                                : span.notes & NOTE_BACKSLASHED ? '\\'
                                                                : '\0'),
                         span.notes & NOTE_TYPE};
}

/* Whether they are the same cell, written alike. */
static inline bool spans_agree(struct span a, struct span b, const char *text)
{
    if (a.length != b.length || a.notes != b.notes)
        return false;
    for (size_t at = 0; at < a.length; at += sizeof(uint64_t)) {
        uint64_t first, second;
        memcpy(&first, text + a.start + at, sizeof first);
        memcpy(&second, text + b.start + at, sizeof second);
        if (first != second)
            return at + word_first(first ^ second) / 8 >= a.length;
    }
    return true;
}

static inline struct span grid_span(const struct cell_grid *grid, size_t row, size_t column)
{
    return grid->spans[row * grid->width + column];
}

static inline struct text grid_text(const struct cell_grid *grid, size_t row, size_t column)
{
    return span_text(grid_span(grid, row, column), grid->text);
}

/* Call it for each column in turn. The rows of a wide grid are more than the CPU can follow. */
static inline void grid_prefetch(const struct cell_grid *grid, size_t column)
{
    enum { SPANS_A_LINE = CACHE_LINE / sizeof(struct span), AHEAD = 2 * SPANS_A_LINE };

    if (column % SPANS_A_LINE || column + 2 * AHEAD >= grid->width)
        return;
    for (size_t row = 0; row < grid->rows; row++) {
        const struct span *span = grid->spans + row * grid->width + column;
        __builtin_prefetch(span + 2 * AHEAD);
        __builtin_prefetch(grid->text + span[AHEAD].start);
    }
}

static inline struct place grid_place(const struct cell_grid *grid, size_t row)
{
    return (struct place){grid->file, grid->lines[row]};
}

#endif
