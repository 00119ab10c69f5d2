/* The first pass down each column of a grid. Most cells show nothing new, and are just counted. */
#include "formats/infer/grid_numbers.h"
#include "formats/infer/schema_infer.h"

enum { RECENT_CELLS = 32 };

struct tally {
    struct column_stats *stats;
    const struct cell_options *options;
    const struct cell_grid *grid;
    size_t column;

    /* Cells that were looked at in full, by a hash. */
    uint32_t recent; /* a bit for each that is set */
    struct span spans[RECENT_CELLS];
    uint8_t forms[RECENT_CELLS];
};

/* Dates and categories repeat, and then need no second look. */
static void add_cell(struct tally *tally, size_t row)
{
    const struct cell_grid *grid = tally->grid;
    struct span span = grid_span(grid, row, tally->column);
    const char *text = grid->text + span.start;

    if (!span.length)
        return;
    size_t slot = (size_t)(span.length * 5 + *text * 3 + text[span.length - 1]) % RECENT_CELLS;
    if (tally->recent >> slot & 1 && spans_agree(span, tally->spans[slot], grid->text)) {
        if (tally->forms[slot] < FORMS_COUNTED)
            tally->stats->cells[tally->forms[slot]]++;
    } else if (!column_stats_add_quickly(tally->stats, span_text(span, grid->text))) {
        tally->recent |= UINT32_C(1) << slot;
        tally->spans[slot] = span;
        tally->forms[slot] = (uint8_t)column_stats_add(tally->stats, span_cell(span, grid->text),
                                                       tally->options, grid_place(grid, row));
    }
}

/* A bit for each spelling that shows nothing new. */
static unsigned known_spellings(const struct column_stats *stats)
{
    unsigned known = 1U << SPELLING_EMPTY;

    for (enum spelling spelling = SPELLING_INTEGER; spelling <= SPELLING_PADDED; spelling++)
        known |= (unsigned)stats->quick[spelling] << spelling;
    return known;
}

static void add_numbers(struct tally *tally)
{
    uint8_t spellings[GRID_ROWS];
    unsigned known = known_spellings(tally->stats);
    char mark = tally->stats->quick[SPELLING_COMMA] ? ',' : '.';
    size_t numbers = 0;

    SIMD_PICK(grid_spellings)(tally->grid, tally->column, mark, spellings);
    for (size_t row = 0, rows = tally->grid->rows; row < rows; row++) {
        if (known >> spellings[row] & 1) {
            numbers += spellings[row] != SPELLING_EMPTY;
            continue;
        }
        add_cell(tally, row);
        if (spellings[row])
            known = known_spellings(tally->stats);
    }
    tally->stats->cells[FORM_NUMBER] += numbers;
}

/* The column has seen all that a word with or without quotes could show. */
static bool knows_words(const struct column_stats *stats, bool quoted)
{
    uint64_t forms = FORM_BIT(FORM_NO_TRUTH) | FORM_BIT(FORM_NO_CODE) | FORM_BIT(FORM_OTHER_WORD) |
                     FORM_BIT(quoted ? FORM_QUOTED_WORD : FORM_BARE_WORD);

    return (stats->seen & forms) == forms;
}

static void add_words(struct tally *tally)
{
    const struct cell_grid grid = *tally->grid;
    bool no_other_marks = !tally->options->missing.count;
    size_t words = 0;

    for (size_t row = 0; row < grid.rows; row++) {
        struct span span = grid_span(&grid, row, tally->column);
        struct text text = span_text(span, grid.text);
        if (no_other_marks && knows_words(tally->stats, span.notes & NOTE_QUOTED) &&
            !may_be_usual_mark(text) && !may_edge_space[(unsigned char)text.at[text.length - 1]] &&
            is_surely_word(text))
            words++;
        else
            add_cell(tally, row);
    }
    tally->stats->cells[FORM_WORD] += words;
}

void table_stats_add_grid(struct table_stats *stats, const struct cell_grid *grid)
{
    struct tally tally = {.options = stats->options, .grid = grid};

    for (size_t c = 0; c < stats->columns.count; c++) {
        if (stats->wanted && !stats->wanted[c])
            continue;
        tally.stats = &stats->columns.at[c];
        tally.column = c;
        tally.recent = 0;
        grid_prefetch(grid, c);
        if (grid->typed || !stats->quick)
            for (size_t row = 0; row < grid->rows; row++)
                table_stats_add(stats, c, span_cell(grid_span(grid, row, c), grid->text),
                                grid_place(grid, row));
        else if (tally.stats->cells[FORM_WORD] > tally.stats->cells[FORM_NUMBER])
            add_words(&tally);
        else
            add_numbers(&tally);
    }
    stats->rows += grid->rows;
}
