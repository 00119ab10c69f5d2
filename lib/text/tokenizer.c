/*
 * Text is folded so that its words lie between NULs, and their edges are then found 64 bytes at a
 * time. Only the runs that go beyond ASCII take the slow way, through utf8proc.
 */
#include "lib/text/tokenizer.h"

#include <utf8proc.h>

#include "lib/base/bits.h"
#include "lib/text/hyphenation.h"

#define FOLDING \
    (UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE)

enum { BLOCK = 64 };

enum script { SCRIPT_NONE, SCRIPT_SPACED, SCRIPT_UNSPACED };

/* Lowers ASCII's letters and zeroes the rest of it. Says whether that was all there was. */
static bool fold_ascii(struct text text, byte_array *folded)
{
    uint8_t *restrict out = (uint8_t *)array_resize(folded, text.length);
    uint8_t all = 0;

    for (size_t i = 0; i < text.length; i++) {
        uint8_t byte = (uint8_t)text.at[i];
        uint8_t lower = byte | 0x20;
        uint8_t letter = (uint8_t)(lower - 'a') < 26 ? lower : 0;
        out[i] = byte >= 0x80 ? byte : letter;
        all |= byte;
    }
    return all < 0x80;
}

/* A bit for each byte that is not NUL. In folded text those have one of their two top bits set. */
static uint64_t filled_bytes(const char *block)
{
    uint64_t bits = 0;

    for (unsigned i = 0; i < BLOCK; i += 8) {
        uint64_t bytes;
        memcpy(&bytes, block + i, sizeof bytes);
        bits |= ((bytes >> 7 | bytes >> 6) & UINT64_MAX / 255) * 0x0102040810204080 >> 56 << i;
    }
    return bits;
}

/* Lists the runs of two bytes or more. */
static void list_runs(struct tokenizer *tokenizer, byte_array *folded)
{
    index_array *edges = &tokenizer->edges;
    uint64_t before = 0;

    memset(array_reserve(folded, BLOCK), 0, BLOCK);
    edges->count = 0;
    for (size_t at = 0; at <= folded->count; at += BLOCK) {
        uint64_t filled = filled_bytes(folded->at + at);
        uint32_t *next = array_reserve(edges, BLOCK);
        edges->count += (size_t)(word_list(filled ^ (filled << 1 | before), at, next) - next);
        before = filled >> 63;
    }
    struct text *word = array_resize(&tokenizer->words, edges->count / 2);
    for (size_t i = 0; i < edges->count; i += 2) {
        *word = (struct text){folded->at + edges->at[i], edges->at[i + 1] - edges->at[i]};
        word += word->length > 1;
    }
    tokenizer->words.count = (size_t)(word - tokenizer->words.at);
}

static bool is_letter(int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);

    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

static bool is_mark(int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);

    return category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
}

static bool is_unspaced(int32_t character)
{
    /* Thai and Lao, Myanmar, Khmer, and then kana and the ideographs. */
    static const int32_t unspaced[][2] = {
        {0x0e00, 0x0eff}, {0x1000, 0x109f}, {0x1780, 0x17ff},   {0x3005, 0x30ff},
        {0x31f0, 0x9fff}, {0xf900, 0xfaff}, {0x20000, 0x3ffff},
    };

    for (size_t i = 0; i < COUNT_OF(unspaced) && character >= unspaced[i][0]; i++)
        if (character <= unspaced[i][1])
            return true;
    return false;
}

static enum script script_of(int32_t character)
{
    if (!is_letter(character))
        return SCRIPT_NONE;
    return is_unspaced(character) ? SCRIPT_UNSPACED : SCRIPT_SPACED;
}

/* The length of the character at `at`, or 0 if no address has it. Unspaced text would be lost. */
static size_t address_character(const char *at, const char *end)
{
    uint32_t code;

    if ((uint8_t)*at < 0x80)
        return *at > ' ' && *at < 0x7f && !strchr("\"',;<>()[]", *at);
    size_t length = text_decode((struct text){at, (size_t)(end - at)}, &code);
    if (!length || is_unspaced((int32_t)code))
        return 0;
    return is_letter((int32_t)code) || is_mark((int32_t)code) ? length : 0;
}

typedef size_t character_test(const char *at, const char *end);

/* The bounds of the run around `at` whose characters pass the test. */
static const char *run_start(const char *start, const char *at, character_test *test)
{
    for (const char *before = at; before > start;) {
        if ((*--before & 0xc0) == 0x80)
            continue;
        if (!test(before, at))
            break;
        at = before;
    }
    return at;
}

static const char *run_end(const char *at, const char *end, character_test *test)
{
    for (size_t length; at < end && (length = test(at, end));)
        at += length;
    return at;
}

/* Zeroes each stretch of address characters that has `sign` inside it. */
static void blank_addresses(struct text text, const char *sign, char *folded)
{
    const char *end = text.at + text.length;
    size_t length = strlen(sign);

    for (const char *at = text.at; at < end && (at = memchr(at, *sign, (size_t)(end - at)));) {
        bool opens = (size_t)(end - at) > length && memcmp(at, sign, length) == 0 &&
                     address_character(at + length, end);
        const char *first = opens ? run_start(text.at, at, address_character) : at;
        if (first == at) {
            at++;
            continue;
        }
        at = run_end(at + length, end, address_character);
        memset(folded + (first - text.at), 0, (size_t)(at - first));
    }
}

/*
 * Symbols go before NFKC can spell them in letters, as it would a trade mark sign. Soft hyphens and
 * joiners stay, for it to drop. Turkish İ would fold to an i with a second dot.
 */
static int32_t prepare_character(int32_t character, void *keeps_digits)
{
    bool joins = character == 0xad || character == 0x200c || character == 0x200d;

    if (*(const bool *)keeps_digits && character >= '0' && character <= '9')
        return character;
    if (character == 0x130)
        return 'i';
    return joins || is_letter(character) || is_mark(character) ? character : ' ';
}

/* Fills `characters`. Readers give only UTF-8; anything else has none. */
static void normalise(struct tokenizer *tokenizer, struct text run, bool keeps_digits)
{
    utf8proc_ssize_t count = (utf8proc_ssize_t)run.length;
    utf8proc_ssize_t room;

    do {
        room = count;
        count = utf8proc_decompose_custom((const uint8_t *)run.at, (utf8proc_ssize_t)run.length,
                                          array_resize(&tokenizer->characters, (size_t)room), room,
                                          FOLDING, prepare_character, &keeps_digits);
    } while (count > room);
    if (count > 0)
        count = utf8proc_normalize_utf32(tokenizer->characters.at, count, FOLDING);
    tokenizer->characters.count = (size_t)MAX(count, 0);
}

static void put_word(byte_array *out, const int32_t *at, const int32_t *end)
{
    for (; at < end; at++)
        bytes_put_utf8(out, (uint32_t)*at);
    bytes_put_char(out, '\0');
}

/* What follows a character and its marks. */
static const int32_t *skip_marks(const int32_t *at, const int32_t *end)
{
    do
        at++;
    while (at < end && is_mark(*at));
    return at;
}

/* Puts the words of the characters from `at` on that share its script, and gives their end. */
static const int32_t *put_words_of_script(byte_array *out, const int32_t *at, const int32_t *end)
{
    enum script script = script_of(*at);
    const int32_t *latest = at;
    const int32_t *next = skip_marks(at, end);

    while (next < end && script_of(*next) == script) {
        const int32_t *previous = latest;
        latest = next;
        next = skip_marks(next, end);
        if (script == SCRIPT_UNSPACED)
            put_word(out, previous, next);
    }
    if (script == (latest == at ? SCRIPT_UNSPACED : SCRIPT_SPACED))
        put_word(out, at, next);
    return next;
}

static void put_run(struct tokenizer *tokenizer, struct text run)
{
    if (text_is_ascii(run)) {
        bytes_put(&tokenizer->normal, run.at, run.length + 1);
        return;
    }
    normalise(tokenizer, run, false);
    const int32_t *end = tokenizer->characters.at + tokenizer->characters.count;
    for (const int32_t *at = tokenizer->characters.at; at < end;)
        at = put_words_of_script(&tokenizer->normal, at, end);
}

/* The length of the character at `at`, or 0 if no code has it. */
static size_t code_character(const char *at, const char *end)
{
    return (uint8_t)*at < 0x80 ? is_digit(*at) || is_ascii_letter(*at) : address_character(at, end);
}

static void put_code(struct tokenizer *tokenizer, struct text code)
{
    if (text_is_ascii(code)) {
        for (size_t i = 0; i < code.length; i++)
            bytes_put_char(&tokenizer->codes, (char)(code.at[i] | ' '));
        bytes_put_char(&tokenizer->codes, '\0');
        return;
    }
    normalise(tokenizer, code, true);
    put_word(&tokenizer->codes, tokenizer->characters.at,
             tokenizer->characters.at + tokenizer->characters.count);
}

/* The first digit from `from` on that follows a letter which folding kept; or the text's length. */
static size_t find_digit(struct text text, const char *folded, size_t from)
{
    for (; from + BLOCK <= text.length; from += BLOCK) {
        uint8_t any = 0;
        for (size_t i = from; i < from + BLOCK; i++)
            any |= (uint8_t)(text.at[i] - '0') < 10 ? (uint8_t)folded[i - 1] : 0;
        if (any)
            break;
    }
    while (from < text.length && !(is_digit(text.at[from]) && folded[from - 1]))
        from++;
    return MIN(from, text.length);
}

static void collect_codes(struct tokenizer *tokenizer, struct text text)
{
    const char *end = text.at + text.length;

    for (size_t at = 0; (at = find_digit(text, tokenizer->folded.at, at + 1)) < text.length;) {
        const char *first = run_start(text.at, text.at + at, code_character);
        const char *last = run_end(text.at + at, end, code_character);
        if (!is_digit(*first))
            put_code(tokenizer, (struct text){first, (size_t)(last - first)});
        at = (size_t)(last - text.at);
    }
}

static void add_codes(struct tokenizer *tokenizer)
{
    byte_array *codes = &tokenizer->codes;

    memset(array_reserve(codes, LEXICON_PADDING), 0, LEXICON_PADDING);
    for (size_t at = 0; at < codes->count; at += strlen(codes->at + at) + 1)
        if (codes->at[at])
            array_push(&tokenizer->words, text_of(codes->at + at));
    codes->count = 0;
}

/* Before folding, which would give every I a dot. An I with a combining dot keeps it. */
static struct text lower_turkish_i(struct text rest, byte_array *out)
{
    out->count = 0;
    for (bytes_put_text(out, text_split(&rest, 'I')); rest.at;) {
        struct text after = text_split(&rest, 'I');
        size_t dot = text_starts_with(after, "\u0307") ? strlen("\u0307") : 0;
        bytes_put_string(out, dot ? "i" : "\u0131");
        bytes_put(out, after.at + dot, after.length - dot);
    }
    return (struct text){out->at, out->count};
}

void tokenize(struct tokenizer *tokenizer, struct text text)
{
    text = hyphenation_undo(text, &tokenizer->joined);
    if (tokenizer->turkish)
        text = lower_turkish_i(text, &tokenizer->dotless);
    bool ascii = fold_ascii(text, &tokenizer->folded);

    if (tokenizer->skips_addresses) {
        blank_addresses(text, "@", tokenizer->folded.at);
        blank_addresses(text, "://", tokenizer->folded.at);
    }
    if (tokenizer->takes_codes && text.length)
        collect_codes(tokenizer, text);
    list_runs(tokenizer, &tokenizer->folded);
    if (!ascii) {
        tokenizer->normal.count = 0;
        for (size_t i = 0; i < tokenizer->words.count; i++)
            put_run(tokenizer, tokenizer->words.at[i]);
        list_runs(tokenizer, &tokenizer->normal);
    }
    if (tokenizer->codes.count)
        add_codes(tokenizer);
}

void tokenizer_free(struct tokenizer *tokenizer)
{
    array_free(&tokenizer->words);
    array_free(&tokenizer->joined);
    array_free(&tokenizer->dotless);
    array_free(&tokenizer->folded);
    array_free(&tokenizer->normal);
    array_free(&tokenizer->codes);
    array_free(&tokenizer->edges);
    array_free(&tokenizer->characters);
}
