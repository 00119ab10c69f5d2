#include "formats/read/delimited/basket_detect.h"

#include "lib/base/bits.h"

bool basket_sample(struct sample *sample, const struct scanner *scanner, char separator,
                   const struct input *input)
{
    struct scanner trial = *scanner;
    size_t kept = 0;

    trial.dialect.separator = separator;
    if (!dialect_detect(sample, &trial, input))
        return false;
    for (size_t i = 0; i < sample->rows.count; i++)
        if (!sample->rows.at[i].comment)
            sample->rows.at[kept++] = sample->rows.at[i];
    sample->rows.count = kept;
    return true;
}

static const char separators[] = PUNCTUATION " ";
enum { BLANKS = sizeof separators - 2, NO_VOTE };

/* The first separator that the line has outside quotes. Between whole numbers, a tab is a blank. */
static size_t vote_of(struct text line)
{
    unsigned found = 1U << NO_VOTE;
    bool digits = true;
    bool quoted = false;

    while (line.length && is_break(line.at[line.length - 1]))
        line.length--;
    line = text_trim(line);
    for (size_t i = 0; i < line.length; i++) {
        const char *mark = memchr(separators, line.at[i], BLANKS + 1);
        quoted ^= line.at[i] == '"';
        found |= mark && !quoted ? 1U << (mark - separators) : 0;
        digits &= is_digit(line.at[i]) || line.at[i] == ' ' || line.at[i] == '\t';
    }
    return word_first(digits ? found >> BLANKS << BLANKS : found);
}

/*
 * Names hold blanks, so a line with only those may be one item: a majority of them
 * proves nothing.
 */
bool basket_detect_separator(struct scanner *scanner, char earlier, const struct input *input)
{
    size_t votes[NO_VOTE + 1] = {0};
    size_t best = 0;
    struct sample sample;

    if (scanner->dialect.separator)
        return true;
    if (!basket_sample(&sample, scanner, SEPARATOR_NONE, input))
        return false;
    for (size_t i = 0; i < sample.rows.count; i++)
        votes[vote_of(sample.rows.at[i].raw)]++;
    array_free(&sample.rows);
    for (size_t k = 1; k < BLANKS; k++)
        best = votes[k] > votes[best] ? k : best;
    scanner->dialect.separator = (char)(votes[best] ? separators[best]
                                        : earlier   ? earlier
                                                    : SEPARATOR_BLANKS);
    return !votes[best] || votes[best] >= votes[BLANKS] || earlier == separators[best] ||
           fail(
               "%s: some lines have a %s, and more have only blanks; say which part the items with "
               "--separator %s or --separator blanks",
               scanner->file, separator_name(separators[best]), separator_name(separators[best]));
}

/* A name may hold one comma. An item with several on every line, or with quotes for itself, is a
 * list. */
static bool holds_lists(const struct sample *sample, char mark)
{
    size_t lists = 0;
    size_t quoted = 0;
    size_t split = 0;

    for (size_t i = 0; i < sample->rows.count; i++) {
        const struct sampled_row *line = &sample->rows.at[i];
        size_t marks = count_marks(line->raw, mark);
        lists += marks > 1;
        quoted += marks && line->filled == 1 && *line->raw.at == '"';
        split += line->filled > 1;
    }
    return (lists >= FEW_LINES && lists == sample->rows.count) ||
           (quoted && (!split || sample->dialect.separator == SEPARATOR_BLANKS));
}

bool basket_check_separator(const struct sample *sample, const char *file)
{
    for (const char *mark = PUNCTUATION; *mark; mark++)
        if (*mark != sample->dialect.separator && holds_lists(sample, *mark))
            return fail("%s: its items hold a %s, and may be lists; say what parts them with "
                        "--separator, or for a list in one cell use itemize --item COL --split %s",
                        file, separator_name(*mark), separator_name(*mark));
    return true;
}
