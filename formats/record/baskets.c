#include "formats/record/baskets.h"

#include "lib/base/number.h"
#include "lib/base/sort.h"

struct label {
    double value; /* infinite for text */
    struct text text;
    size_t code;
};

static int compare_labels(const void *first, const void *second)
{
    const struct label *a = first;
    const struct label *b = second;

    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return text_compare(a->text, b->text);
}

struct table *items_create(const struct dictionary *labels, index_array *places)
{
    struct table *items = table_create_labels("items");
    struct label *sorted = memory_zeroed(labels->count, sizeof *sorted);

    for (size_t code = 0; code < labels->count; code++) {
        struct text text = dictionary_text(labels, code);
        struct number number = number_parse(text);
        bool numeric = number_is_plain(number) && isfinite(number.real);
        sorted[code] = (struct label){numeric ? number.real : INFINITY, text, code};
    }
    qsort(sorted, labels->count, sizeof *sorted, compare_labels);
    (void)array_resize(places, labels->count);
    for (size_t i = 0; i < labels->count; i++) {
        table_add_label(items, sorted[i].text);
        places->at[sorted[i].code] = (uint32_t)i;
    }
    free(sorted);
    return items;
}

void items_end_set(struct column *items)
{
    size_t start = items->starts.at[items->count];
    size_t size = indices_sort_distinct(items->indices.at + start, items->indices.count - start);

    items->indices.count = start + size;
    column_end_list(items, size);
}

void names_add_number(struct column *names, size_t number)
{
    size_t start = names->text.count;

    bytes_put_integer(&names->text, (int64_t)number);
    column_end_list(names, names->text.count - start);
}

enum flag flag_parse(struct text text)
{
    if (text_is(text, "1") || text_is_any_case(text, "t") || text_is_any_case(text, "true"))
        return FLAG_TRUE;
    if (text_is(text, "0") || text_is_any_case(text, "f") || text_is_any_case(text, "false"))
        return FLAG_FALSE;
    return FLAG_NEITHER;
}

bool values_are_flags(const struct dictionary *values)
{
    for (size_t code = 0; code < values->count; code++)
        if (flag_parse(dictionary_text(values, code)) == FLAG_NEITHER)
            return false;
    return true;
}

static bool fetch_baskets(struct reader *base, struct pending_batch *pending)
{
    const struct basket_maker *maker = (const struct basket_maker *)base;
    size_t end = base->records;

    for (size_t weight = 0; weight < BATCH_WEIGHT && end < maker->count;)
        weight += 32 + 4 * maker->size(maker, end++);
    reader_promise(base, pending, end - base->records);
    return true;
}

static bool make_baskets(const struct reader *base, struct pending_batch *pending)
{
    const struct basket_maker *maker = (const struct basket_maker *)base;
    struct batch *batch = &pending->batch;
    size_t end = pending->position + pending_batch_promised(pending);

    maker->make(maker, pending->position, end, batch_column(batch, BASKET_NAME),
                batch_column(batch, BASKET_ITEMS));
    batch_end_records(batch, end - pending->position, pending->position + 1);
    return true;
}

void basket_maker_init(struct basket_maker *maker, const struct head *from, struct table *items)
{
    struct head *head = &maker->base.head;

    maker->base.fetch = fetch_baskets;
    maker->base.decode = make_baskets;
    head_init(head, "baskets", from);
    schema_add(&head->schema, "name", TYPE_STRING, ROLE_IDENTIFIER);
    schema_add_labelled(&head->schema, "items", TYPE_SET, items);
    table_release(items);
}

void basket_buffer_init(struct basket_buffer *buffer)
{
    static const struct field names = {.type = TYPE_STRING};
    static const struct field items = {.type = TYPE_SET};

    *buffer = (struct basket_buffer){0};
    column_reset(&buffer->names, &names);
    column_reset(&buffer->items, &items);
}

uint32_t basket_buffer_code_value(struct basket_buffer *buffer, const char *name, struct text value)
{
    buffer->label.count = 0;
    bytes_put_string(&buffer->label, name);
    bytes_put_char(&buffer->label, '=');
    bytes_put_text(&buffer->label, value);
    return codebook_add(&buffer->labels, (struct text){buffer->label.at, buffer->label.count});
}

void basket_buffer_end_basket(struct basket_buffer *buffer)
{
    struct column *items = &buffer->items;

    column_end_list(items, items->indices.count - items->starts.at[items->count]);
}

void basket_buffer_free(struct basket_buffer *buffer)
{
    codebook_free(&buffer->labels);
    column_free(&buffer->names);
    column_free(&buffer->items);
    array_free(&buffer->label);
}

struct basket_buffer_reader {
    struct basket_maker base;
    struct basket_buffer buffer;
    index_array places;
};

static size_t size_in_buffer(const struct basket_maker *maker, size_t basket)
{
    return column_size(&((const struct basket_buffer_reader *)maker)->buffer.items, basket);
}

static void make_from_buffer(const struct basket_maker *maker, size_t first, size_t end,
                             struct column *names, struct column *items)
{
    const struct basket_buffer_reader *reader = (const struct basket_buffer_reader *)maker;

    column_copy(names, &reader->buffer.names, first, end - first);
    for (size_t basket = first; basket < end; basket++) {
        const uint32_t *codes = column_indices(&reader->buffer.items, basket);
        size_t size = column_size(&reader->buffer.items, basket);
        uint32_t *indices = array_extend(&items->indices, size);
        for (size_t i = 0; i < size; i++)
            indices[i] = reader->places.at[codes[i]];
        items_end_set(items);
    }
}

static void close_buffer(struct reader *base)
{
    struct basket_buffer_reader *reader = (struct basket_buffer_reader *)base;

    basket_buffer_free(&reader->buffer);
    array_free(&reader->places);
}

struct reader *reader_of_basket_buffer(struct basket_buffer *buffer, const struct head *from)
{
    struct basket_buffer_reader *reader = memory_zeroed(1, sizeof *reader);

    reader->base = (struct basket_maker){.base.close = close_buffer,
                                         .count = buffer->items.count,
                                         .size = size_in_buffer,
                                         .make = make_from_buffer};
    basket_maker_init(&reader->base, from, items_create(&buffer->labels.texts, &reader->places));
    codebook_free(&buffer->labels);
    SWAP(struct basket_buffer, reader->buffer, *buffer);
    return &reader->base.base;
}
