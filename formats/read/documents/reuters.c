#include "formats/read/documents/reuters.h"

#include <ctype.h>

#include "lib/base/codebook.h"

#define STORY_TAG "<REUTERS "

enum { LONGEST_ENTITY = 10 };

/* What starts at the first `mark`. Here and below, `at` is NULL for what is not there. */
static struct text from(struct text text, const char *mark)
{
    const char *found = text.at ? memmem(text.at, text.length, mark, strlen(mark)) : NULL;

    return (struct text){found, found ? text.length - (size_t)(found - text.at) : 0};
}

static struct text after(struct text text, const char *mark)
{
    text = from(text, mark);
    return text.at ? (struct text){text.at + strlen(mark), text.length - strlen(mark)} : text;
}

static struct text between(struct text text, const char *opening, const char *closing)
{
    struct text inside = after(text, opening);
    struct text end = from(inside, closing);

    return end.at ? (struct text){inside.at, inside.length - end.length} : end;
}

bool reuters_recognise(struct text start)
{
    while (start.length && isspace((unsigned char)*start.at))
        start = (struct text){start.at + 1, start.length - 1};
    return text_starts_with(start, STORY_TAG) ||
           (text_starts_with(start, "<!DOCTYPE lewis") && from(start, STORY_TAG).at);
}

/* 0 if it is none. The newswire's control characters become blanks. */
static uint32_t entity_character(struct text name)
{
    static const char *const names[] = {"lt", "gt", "amp", "quot", "apos"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is(name, names[i]))
            return (uint32_t) "<>&\"'"[i];
    if (!text_starts_with(name, "#"))
        return 0;
    size_t number = small_number((struct text){name.at + 1, name.length - 1});
    return number > ' ' && number < 0xd800 ? (uint32_t)number : ' ';
}

static void put_decoded(byte_array *out, struct text rest)
{
    bytes_put_text(out, text_split(&rest, '&'));
    while (rest.at) {
        struct text name =
            between((struct text){rest.at - 1, MIN(rest.length, LONGEST_ENTITY) + 1}, "&", ";");
        uint32_t character = entity_character(name);
        bytes_put_utf8(out, character ? character : '&');
        if (character)
            rest = after(rest, ";");
        bytes_put_text(out, text_split(&rest, '&'));
    }
    bytes_put_char(out, '\n');
}

/* A story of the type UNPROC has neither title nor body, but only bare text. */
static void take_text(struct text element, byte_array *out)
{
    struct text title = between(element, "<TITLE>", "</TITLE>");
    struct text body = between(element, "<BODY>", "</BODY>");

    out->count = 0;
    put_decoded(out, title);
    put_decoded(out, title.at || body.at ? body : between(from(element, "<TEXT"), ">", "</TEXT>"));
}

bool reuters_next(struct text *rest, struct story *story)
{
    struct text element = between(*rest, STORY_TAG, "</REUTERS>");
    struct text topics = between(element, "<TOPICS>", "</TOPICS>");

    story->id = between(between(*rest, STORY_TAG, ">"), "NEWID=\"", "\"");
    if (!element.at || from(element, STORY_TAG).at)
        return fail("the story with NEWID \"%.*s\" has no </REUTERS>; the file is cut or damaged",
                    TEXT_ARGS(story->id.at ? story->id : text_of("")));
    if (!story->id.length)
        return fail("a <REUTERS> tag has no NEWID");
    story->topic = between(topics, "<D>", "</D>");
    if (from(after(topics, "</D>"), "<D>").at)
        story->topic.length = 0;
    take_text(element, &story->text);
    *rest = from(after(*rest, "</REUTERS>"), STORY_TAG);
    return true;
}
