#include "formats/read/delimited/dialect_detect.h"

enum {
    SAMPLE_BYTES = 64 * 1024,
    SAMPLE_MIN_ROWS = 12,
    SAMPLE_MAX_ROWS = 200,
    SAMPLE_MAX_GAP = 1000000, /* lines */
};

static struct sampled_row describe(const struct row *row, size_t line, bool touches,
                                   const struct input *input)
{
    struct sampled_row sampled = {.raw = row->raw,
                                  .line = line,
                                  .cells = row->cells.count,
                                  .filled = row->filled,
                                  .touches = touches};

    while (sampled.indent < row->filled && !row->cells.at[sampled.indent].text.length)
        sampled.indent++;
    for (size_t c = 0; c < row->filled; c++) {
        sampled.numbers += cell_is_number(row->cells.at[c]);
        sampled.words += cell_is_word(row->cells.at[c], &input->options.cells);
    }
    sampled.hashed = *row->raw.at == '#' && cell_is_word(row->cells.at[0], &input->options.cells);
    sampled.comment = line_is_comment(row->raw);
    return sampled;
}

/* Lines that start with # may be comments, so they vote only if there are no others. */
static bool votes(const struct sampled_row *row, bool all_hashed)
{
    return !row->comment && (all_hashed || !row->hashed);
}

static void vote_on_width(struct sample *sample)
{
    const struct sampled_row *rows = sample->rows.at;
    size_t count = sample->rows.count;
    size_t widest = 1;
    bool all_hashed = true;

    for (size_t i = 0; i < count; i++)
        all_hashed &= rows[i].hashed;
    for (size_t i = 0; i < count; i++) {
        size_t width = rows[i].cells;
        size_t agreeing = 0;
        if (!votes(&rows[i], all_hashed))
            continue;
        sample->voting++;
        for (size_t k = 0; k < count; k++)
            agreeing += votes(&rows[k], all_hashed) && row_fits(&rows[k], width);
        if (agreeing > sample->agreeing ||
            (agreeing == sample->agreeing && width > sample->width)) {
            sample->agreeing = agreeing;
            sample->width = width;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (row_fits(&rows[i], sample->width))
            widest = MAX(widest, rows[i].filled);
    sample->width = widest;
}

static void sample_with(struct sample *sample, struct dialect dialect,
                        const struct scanner *scanner, const struct input *input)
{
    const struct source *source = scanner->source;
    bool touches = false;
    struct text rest = source_window(source);
    struct row row = {0};

    *sample = (struct sample){.dialect = dialect};
    for (size_t line = 0; sample->rows.count < SAMPLE_MAX_ROWS; line += row.lines) {
        if (sample->rows.count &&
            line - sample->rows.at[sample->rows.count - 1].line > SAMPLE_MAX_GAP)
            break;
        enum split split = row_split(&row, dialect, rest, source->ended);
        /* A stray quote is reported later, if it matters. */
        bool open_quote = split == SPLIT_OPEN_QUOTE;
        if (open_quote)
            split =
                row_split(&row, (struct dialect){dialect.separator, false}, rest, source->ended);
        if (split == SPLIT_TOO_WIDE)
            sample->width = MAX_COLUMNS + 1;
        if (split != SPLIT_ROW)
            break;
        size_t number = scanner->lines_read + 1 + line;
        if (!input_skips_line(input, number)) {
            if (row.filled) {
                struct sampled_row sampled = describe(&row, line, touches, input);
                sampled.kept = input_keeps_line(input, number);
                sampled.open_quote = open_quote;
                array_push(&sample->rows, sampled);
            }
            touches = row.filled && row.lines == 1;
        }
        rest = (struct text){rest.at + row.raw.length, rest.length - row.raw.length};
    }
    if (!sample->width)
        vote_on_width(sample);
    array_free(&row.cells);
}

/* Long rows and long preambles need a long window. Comments are not counted. */
bool dialect_widen_window(struct source *source)
{
    size_t rows = 0;

    for (size_t size = SAMPLE_BYTES, i = 1; size <= MAX_LINE; size *= 2) {
        if (!source_peek(source, size))
            return false;
        for (struct text text = source_window(source); i < text.length; i++)
            rows += (int)is_break(text.at[i - 1]) & !is_break(text.at[i]) & (text.at[i] != '#');
        if (rows >= SAMPLE_MIN_ROWS || source->ended)
            break;
    }
    return true;
}

enum suitability {
    UNSUITABLE,
    POSSIBLE,  /* given titles or faulty rows */
    MAJORITY,  /* it splits most rows alike */
    UNANIMOUS, /* and all of them, the header too */
};

static enum suitability suitability(const struct sample *sample)
{
    const struct sampled_row *rows = sample->rows.at;
    size_t count = sample->rows.count;

    if (sample->width > MAX_COLUMNS || (sample->width >= 2 && sample->agreeing == sample->voting))
        return UNANIMOUS;
    if (sample->width >= 2 && 2 * sample->agreeing > sample->voting)
        return MAJORITY;
    if (sample->dialect.separator == SEPARATOR_BLANKS || !count)
        return UNSUITABLE;
    bool splits_first = rows[0].filled >= 2 && !rows[0].hashed;
    bool splits_last_two = count > 1 && rows[count - 1].filled >= 2 && rows[count - 2].filled >= 2;
    bool one_short_header = count == 2 && rows[0].filled == 1 && rows[1].filled == 2;
    return splits_first || splits_last_two || one_short_header ? POSSIBLE : UNSUITABLE;
}

static size_t count_numbers(const struct sample *sample)
{
    size_t numbers = 0;

    for (size_t i = 0; i < sample->rows.count; i++)
        numbers += sample->rows.at[i].numbers;
    return numbers;
}

/*
 * The first separator that splits most rows wins, unless it is only part of the cells, as the bar
 * is in `A1BG|1,0.5,2`. That shows when a later one splits every row, and finds more numbers.
 */
static bool is_better(const struct sample *later, const struct sample *best)
{
    if (suitability(best) < MAJORITY)
        return suitability(later) > suitability(best);
    if (suitability(later) < UNANIMOUS)
        return false;
    if (suitability(best) == MAJORITY && later->dialect.separator != SEPARATOR_BLANKS)
        return count_numbers(later) > count_numbers(best);
    return count_numbers(later) > 2 * count_numbers(best) + best->rows.count;
}

/* Where commas are decimal, they part cells too only if they part words, or numbers in quotes. */
static bool splits_text(const struct sample *sample)
{
    for (size_t i = 0; i < sample->rows.count; i++) {
        const struct sampled_row *row = &sample->rows.at[i];
        if (row_fits(row, sample->width) &&
            (row->words > 1 || memchr(row->raw.at, '"', row->raw.length)))
            return true;
    }
    return false;
}

void dialect_choose(struct sample *sample, const struct scanner *scanner, const struct input *input)
{
    struct dialect dialect = scanner->dialect;

    sample_with(sample, dialect, scanner, input);
    for (const char *separator = "\t;|, "; !dialect.separator && *separator; separator++) {
        struct sample trial;
        sample_with(&trial, (struct dialect){*separator, dialect.quotes}, scanner, input);
        if (*separator == input->options.cells.decimal
                ? suitability(sample) < MAJORITY && suitability(&trial) >= MAJORITY &&
                      splits_text(&trial)
                : is_better(&trial, sample))
            SWAP(struct sample, trial, *sample);
        array_free(&trial.rows);
    }
}

bool dialect_detect(struct sample *sample, const struct scanner *scanner, const struct input *input)
{
    if (!dialect_widen_window(scanner->source))
        return fail_at("%s", scanner->file);
    dialect_choose(sample, scanner, input);
    return true;
}
