/* Formats that are not read, and are refused by name so as not to be taken for another. */
#include "formats/read/format.h"
#include "lib/base/number.h"

#define PROBE_SIZE (64 * KIB)

/* Among other documents, a binary file is only skipped. */
static bool probe_bytes(struct input *input, bool *found)
{
    static const struct {
        struct text signature;
        const char *refusal;
    } kinds[] = {
        {{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 8},
         "an old Office file such as .xls, or one with a password; save it as CSV, or as .xlsx without a password"},
        {{"ARROW1\0", 7}, "a Feather or Arrow file; save it as Parquet or CSV"},
        {{"\x80\x04\x95", 3}, "a Python pickle; save it as Parquet or CSV"},
        {{"\x80\x05\x95", 3}, "a Python pickle; save it as Parquet or CSV"},
    };
    static const char ods[] = "application/vnd.oasis.opendocument.spreadsheet";
    struct text start = input->source ? source_window(input->source) : text_of("");

    *found = false;
    if (input->options.want == WANT_DOCUMENTS && input->count > 1)
        return true;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal((struct text){start.at, MIN(start.length, kinds[i].signature.length)},
                       kinds[i].signature))
            return fail("this is %s", kinds[i].refusal);
    return !text_starts_with(start, "PK\3\4") ||
           !memmem(start.at, MIN(start.length, 160), ods, sizeof ods - 1) ||
           fail("this is an OpenDocument spreadsheet (.ods); save it as .xlsx or CSV");
}

const struct input_format unread_bytes_format = {.level = LEVEL_BYTES, .probe = probe_bytes};

static bool is_number(struct text text)
{
    return number_spelling(text) != SPELLING_NONE;
}

static bool is_index(struct text text)
{
    return number_spelling(text) == SPELLING_INTEGER && is_digit(*text.at);
}

/* What a line says of a file's being in some format. */
enum evidence { AGAINST, NEUTRAL, FOR };

/* `LABEL[,LABEL]... [qid:N] [INDEX:VALUE]... [# COMMENT]`. A time of day has that form too. */
static enum evidence libsvm_evidence(struct text line)
{
    struct text words = text_split(&line, '#');
    enum evidence evidence = NEUTRAL;

    for (struct text labels = text_take_word(&words); labels.at;)
        if (!is_number(text_split(&labels, ',')))
            return AGAINST;
    for (struct text value; (value = text_take_word(&words)).length;) {
        struct text index = text_split(&value, ':');
        if (!value.at || !(is_number(index) || text_is(index, "qid")) || !is_number(value))
            return AGAINST;
        if (index.length > 2 || value.length != 2 || !is_digit(value.at[0]) ||
            !is_digit(value.at[1]))
            evidence = FOR;
    }
    return evidence;
}

/* Items, with -1 after each set of them and -2 at the end. A set may have a time, as <3>. */
static enum evidence sequence_evidence(struct text line)
{
    struct text word;

    while (is_index(word = text_take_word(&line)) || text_is(word, "-1") ||
           text_starts_with(word, "<"))
        continue;
    return text_is(word, "-2") && !text_take_word(&line).length ? FOR : AGAINST;
}

/* `ITEM...:TOTAL:UTILITY...`, with a utility for each item. */
static enum evidence utility_evidence(struct text line)
{
    struct text items = text_split(&line, ':');
    size_t count = 0;

    if (!line.at || !is_number(text_split(&line, ':')) || !line.at)
        return AGAINST;
    for (struct text item; (item = text_take_word(&items)).length; count++)
        if (!is_index(item) || !is_number(text_take_word(&line)))
            return AGAINST;
    return text_take_word(&line).length ? AGAINST : count > 1 ? FOR : NEUTRAL;
}

/* Whether some line speaks for the format, and none against it. Comments say nothing. */
static bool lines_show(struct text text, enum evidence (*evidence_of)(struct text line))
{
    bool shown = false;

    while (text.at) {
        struct text line = text_split(&text, '\n');
        line = text_trim(text_split(&line, '\r'));
        enum evidence evidence =
            !line.length || strchr("#%@", *line.at) ? NEUTRAL : evidence_of(line);
        if (evidence == AGAINST)
            return false;
        shown |= evidence == FOR;
    }
    return shown;
}

/* The whole lines within PROBE_SIZE, or else the whole words of a longer first line. */
static struct text first_lines(const struct source *source)
{
    struct text start = source_window(source);

    if (start.length < PROBE_SIZE)
        return start;
    const char *end = memrchr(start.at, '\n', PROBE_SIZE);
    end = end ? end : memrchr(start.at, ' ', PROBE_SIZE);
    return (struct text){start.at, end ? (size_t)(end - start.at) : 0};
}

static bool probe_text(struct input *input, bool *found)
{
    static const struct {
        enum evidence (*evidence_of)(struct text line);
        const char *title;
    } layouts[] = {
        {libsvm_evidence, "LIBSVM's format"},
        {sequence_evidence, "SPMF's format of sequences"},
        {utility_evidence, "SPMF's format of utilities"},
    };

    *found = false;
    if (input->options.want == WANT_DOCUMENTS && input->count > 1)
        return true;
    if (!source_peek(input->source, PROBE_SIZE))
        return false;
    struct text start = first_lines(input->source);
    for (size_t i = 0; i < COUNT_OF(layouts) && !input->options.by_lines; i++)
        if (lines_show(start, layouts[i].evidence_of))
            return fail("its lines are in %s, which is not read; if they only look so, use %s",
                        layouts[i].title,
                        input->options.want == WANT_BASKETS ? "--baskets" : "--from table");
    return true;
}

const struct input_format unread_text_format = {.level = LEVEL_TEXT, .probe = probe_text};
