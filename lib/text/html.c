/* No step lengthens the text, so all of them work in place. */
#include "lib/text/html.h"

#include <pthread.h>
#include <strings.h>
#include <utf8proc.h>

#include "lib/base/dictionary.h"

enum { LONGEST_NAME = 10, LAST_CHARACTER = 0x10ffff };

static const char element_names[] =
    "a abbr acronym address area article aside audio b base bdi bdo big blockquote body br button "
    "canvas caption center cite code col colgroup dd del details dfn div dl dt em embed fieldset "
    "figcaption figure font footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr html i "
    "iframe img input ins kbd label legend li link main map mark meta nav nobr noscript object ol "
    "optgroup option p param path picture pre q s samp script section select small source span "
    "strike strong style sub summary sup svg table tbody td textarea tfoot th thead time title tr "
    "tt u ul var video wbr";

/* The entities of Latin-1, the Greek letters and the usual signs, in runs of adjacent characters.
 */
static const struct {
    uint32_t first;
    const char *names;
} entity_runs[] = {
    {'"', "quot"},
    {'&', "amp apos"},
    {'<', "lt equals gt"},
    {0xa0, "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg "
           "plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 "
           "iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml "
           "Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash "
           "Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring "
           "aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve "
           "oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml"},
    {0x152, "OElig oelig"},
    {0x160, "Scaron scaron"},
    {0x178, "Yuml"},
    {0x391, "Alpha Beta Gamma Delta Epsilon Zeta Eta Theta Iota Kappa Lambda Mu Nu Xi Omicron Pi "
            "Rho"},
    {0x3a3, "Sigma Tau Upsilon Phi Chi Psi Omega"},
    {0x3b1, "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi "
            "rho sigmaf sigma tau upsilon phi chi psi omega"},
    {0x2002, "ensp emsp"},
    {0x2009, "thinsp hairsp"},
    {0x200c, "zwnj zwj lrm rlm hyphen"},
    {0x2013, "ndash mdash"},
    {0x2018, "lsquo rsquo sbquo"},
    {0x201c, "ldquo rdquo bdquo"},
    {0x2020, "dagger Dagger bull"},
    {0x2026, "hellip"},
    {0x2030, "permil"},
    {0x2032, "prime Prime"},
    {0x2039, "lsaquo rsaquo"},
    {0x20ac, "euro"},
    {0x2122, "trade"},
    {0x2190, "larr uarr rarr darr harr"},
    {0x2212, "minus"},
    {0x221e, "infin"},
    {0x2248, "asymp"},
    {0x2260, "ne equiv"},
    {0x2264, "le ge"},
    {0x2665, "hearts"},
};

static struct {
    struct dictionary elements;
    struct dictionary entities;
    index_array characters; /* of the entities */
} known;

static void index_names(void)
{
    for (struct text rest = text_of(element_names); rest.at;)
        dictionary_add(&known.elements, text_split(&rest, ' '));
    for (size_t i = 0; i < COUNT_OF(entity_runs); i++) {
        uint32_t character = entity_runs[i].first;
        for (struct text rest = text_of(entity_runs[i].names); rest.at; character++) {
            dictionary_add(&known.entities, text_split(&rest, ' '));
            array_push(&known.characters, character);
        }
    }
}

/* The text ends in a NUL, here and below. */
static struct text name_at(const char *at)
{
    size_t length = 0;

    while (length <= LONGEST_NAME && (is_ascii_letter(at[length]) || is_digit(at[length])))
        length++;
    return (struct text){at, length};
}

/* Controls become blanks. Pages mean Windows's punctuation by those from 128 on. */
static uint32_t numbered_character(struct text name)
{
    bool hexadecimal = (*name.at | ' ') == 'x';
    char *end;
    unsigned long number = strtoul(name.at + hexadecimal, &end, hexadecimal ? 16 : 10);

    if (end != name.at + name.length || number > LAST_CHARACTER ||
        !utf8proc_codepoint_valid((int32_t)number))
        return 0;
    return number < ' ' || (number >= 0x7f && number < 0xa0) ? ' ' : (uint32_t)number;
}

/* Reads what follows an &. Gives its length with the semicolon, or 0 if it is no entity. */
static size_t read_entity(const char *at, uint32_t *character)
{
    bool numbered = *at == '#';
    struct text name = name_at(at + numbered);

    if (!name.length || name.at[name.length] != ';')
        return 0;
    size_t code = dictionary_find(&known.entities, name);
    *character = numbered                    ? numbered_character(name)
                 : code == DICTIONARY_ABSENT ? 0
                                             : known.characters.at[code];
    return *character ? numbered + name.length + 1 : 0;
}

struct rewriter {
    char *out;
    const char *at;
    const char *end;
    bool unclosed[3]; /* there is no further end of a comment, of a script, of a style */
};

/* Copies what precedes the next `sign`, and says whether there is one. */
static bool copy_until(struct rewriter *text, char sign)
{
    const char *found = memchr(text->at, sign, (size_t)(text->end - text->at));
    size_t length = (size_t)((found ? found : text->end) - text->at);

    memmove(text->out, text->at, length);
    text->out += length;
    text->at += length;
    return found;
}

static void decode_entities(struct rewriter *text)
{
    while (copy_until(text, '&')) {
        uint32_t character = 0;
        size_t length = read_entity(++text->at, &character);
        text->out += utf8proc_encode_char(length ? (int32_t)character : '&', (uint8_t *)text->out);
        text->at += length;
    }
}

/* In small letters or in capitals, so that List<Object> is no tag. */
static bool is_element(struct text name)
{
    char lower[LONGEST_NAME + 1];

    for (size_t i = 0; i < name.length; i++) {
        if (is_ascii_letter(name.at[i]) && (name.at[i] ^ name.at[0]) & ' ')
            return false;
        lower[i] = (char)(name.at[i] | ' ');
    }
    return dictionary_find(&known.elements, (struct text){lower, name.length}) != DICTIONARY_ABSENT;
}

/* What follows a tag's name, if it has no attributes or some have values: `a<b or c>d` is no tag.
 */
static const char *skip_attributes(const char *at)
{
    size_t length = strcspn(at, "<>");
    size_t blanks = strspn(at, " \t\r\n/");

    if (at[length] != '>' || (blanks < length && (!blanks || !memchr(at, '=', length))))
        return NULL;
    return at + length + 1;
}

/* Where the comment, script or style that starts at the cursor ends; or NULL. */
static const char *skip_hidden(struct rewriter *text)
{
    static const char *const marks[][2] = {
        {"<!--", "-->"}, {"<script", "</script>"}, {"<style", "</style>"}};

    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        size_t length = strlen(marks[i][0]);
        if (text->unclosed[i] || strncasecmp(text->at, marks[i][0], length) != 0 ||
            (i && name_at(text->at + length).length))
            continue;
        const char *end = strcasestr(text->at + length, marks[i][1]);
        if (end)
            return end + strlen(marks[i][1]);
        text->unclosed[i] = true;
    }
    return NULL;
}

/* Where the tag that starts here ends; or NULL. */
static const char *skip_tag(const char *at)
{
    struct text name = name_at(at + 1 + (at[1] == '/'));

    if (strncasecmp(at, "<!doctype ", strlen("<!doctype ")) == 0) {
        at += 1 + strcspn(at + 1, "<>");
        return *at == '>' ? at + 1 : NULL;
    }
    return is_element(name) ? skip_attributes(name.at + name.length) : NULL;
}

static void drop_tags(struct rewriter *text)
{
    while (copy_until(text, '<')) {
        const char *end = skip_hidden(text);
        end = end ? end : skip_tag(text->at);
        *text->out++ = end ? ' ' : '<';
        text->at = end ? end : text->at + 1;
    }
}

/* Some feeds have a blank in place of each &. Of the usual entities, only this one is no word. */
static void mend_quotes(char *text)
{
    while ((text = strstr(text, " quot;")))
        *text = '&';
}

struct text html_strip(struct text text, byte_array *room)
{
    static void (*const steps[])(struct rewriter *) = {decode_entities, decode_entities, drop_tags};
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (!text.length || (!memchr(text.at, ';', text.length) && !memchr(text.at, '<', text.length)))
        return text;
    pthread_once(&once, index_names);
    memcpy(array_resize(room, text.length + 1), text.at, text.length);
    room->at[text.length] = '\0';
    mend_quotes(room->at);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct rewriter rewriter = {.out = room->at, .at = room->at, .end = room->at + text.length};
        steps[i](&rewriter);
        *rewriter.out = '\0';
        text.length = (size_t)(rewriter.out - room->at);
    }
    return (struct text){room->at, text.length};
}
