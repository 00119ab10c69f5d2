/* The message is a FlatBuffer, laid out as Arrow's Message.fbs and Schema.fbs say. */
#include "formats/read/arrow_schema.h"

/* The slots of each kind of table. */
enum { MESSAGE_HEADER = 2 };
enum { SCHEMA_FIELDS = 1 };
enum { FIELD_KIND = 2, FIELD_TYPE = 3, FIELD_METADATA = 6 };
enum { DURATION_UNIT = 0 };
enum { PAIR_KEY = 0, PAIR_VALUE = 1 };

enum { KIND_DURATION = 18 };
enum { SECONDS, MILLISECONDS, MICROSECONDS, NANOSECONDS };
enum { MESSAGE_START = 8 }; /* after a mark and the length */

/* Here place 0 is nowhere, and whatever lies there or past the end is 0. */
static size_t load(struct text message, size_t place, size_t size)
{
    size_t value = 0;

    if (!place || place > message.length || size > message.length - place)
        return 0;
    while (size--)
        value = value << 8 | (unsigned char)message.at[place + size];
    return value;
}

static size_t follow(struct text message, size_t place)
{
    size_t offset = load(message, place, 4);

    return offset ? place + offset : 0;
}

/* A table starts with the distance back to the list of its slots' offsets. */
static size_t find_slot(struct text message, size_t table, size_t slot)
{
    size_t offsets = table - (size_t)(int32_t)load(message, table, 4);
    size_t entry = 4 + 2 * slot;
    size_t offset = entry < load(message, offsets, 2) ? load(message, offsets + entry, 2) : 0;

    return offset ? table + offset : 0;
}

static size_t follow_slot(struct text message, size_t table, size_t slot)
{
    return follow(message, find_slot(message, table, slot));
}

static size_t follow_element(struct text message, size_t vector, size_t index)
{
    return index < load(message, vector, 4) ? follow(message, vector + 4 + 4 * index) : 0;
}

static struct text text_in_slot(struct text message, size_t table, size_t slot)
{
    size_t string = follow_slot(message, table, slot);
    size_t length = load(message, string, 4);

    return length && length <= message.length - string - 4
               ? (struct text){message.at + string + 4, length}
               : text_of("");
}

static struct text find_value(struct text message, size_t pairs, const char *key)
{
    for (size_t i = 0, pair; (pair = follow_element(message, pairs, i)); i++)
        if (text_is(text_in_slot(message, pair, PAIR_KEY), key))
            return text_in_slot(message, pair, PAIR_VALUE);
    return text_of("");
}

struct arrow_field arrow_schema_field(struct text message, size_t index)
{
    size_t schema = follow_slot(message, follow(message, MESSAGE_START), MESSAGE_HEADER);
    size_t field = follow_element(message, follow_slot(message, schema, SCHEMA_FIELDS), index);
    size_t pairs = follow_slot(message, field, FIELD_METADATA);
    size_t stated = find_slot(message, follow_slot(message, field, FIELD_TYPE), DURATION_UNIT);
    size_t unit = stated ? load(message, stated, 2) : MILLISECONDS;
    bool duration = load(message, find_slot(message, field, FIELD_KIND), 1) == KIND_DURATION &&
                    unit <= NANOSECONDS;

    return (struct arrow_field){duration, duration ? 3 * (unsigned)unit : 0,
                                find_value(message, pairs, "ARROW:extension:name"),
                                find_value(message, pairs, "ARROW:extension:metadata")};
}
