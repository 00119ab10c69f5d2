#include "lib/features/excerpts.h"

#include <xxhash.h>

enum { MOST_BYTES = 4 * (EXCERPT_CHARACTERS + 1) };

static const struct column_spec headings[] = {{"key", TYPE_INT}, {"text", TYPE_STRING}, {0}};

static bool starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

size_t excerpt_characters(struct text excerpt)
{
    size_t characters = 0;

    for (size_t i = 0; i < excerpt.length; i++)
        characters += starts_character(excerpt.at[i]);
    return characters;
}

void excerpt_append(byte_array *excerpt, struct text text)
{
    char *out = array_reserve(excerpt, MOST_BYTES);
    const char *end = out + MOST_BYTES;
    size_t characters = excerpt_characters((struct text){excerpt->at, excerpt->count});
    bool blank = true;

    for (size_t i = 0; i < text.length && out + 1 < end; i++) {
        if ((uint8_t)text.at[i] <= ' ') {
            blank = true;
            continue;
        }
        blank &= out > excerpt->at;
        characters += (size_t)blank + starts_character(text.at[i]);
        if (characters > EXCERPT_CHARACTERS)
            break;
        if (blank)
            *out++ = ' ';
        *out++ = text.at[i];
        blank = false;
    }
    excerpt->count = (size_t)(out - excerpt->at);
}

int64_t excerpt_key(struct text name, uint32_t lowest, uint32_t highest)
{
    return (int64_t)(XXH3_64bits_withSeed(name.at, name.length, (uint64_t)highest << 32 | lowest) >>
                     16);
}

int64_t excerpt_key_of(struct text name, const struct column *terms, size_t row)
{
    size_t size = column_size(terms, row);

    return size ? excerpt_key(name, column_indices(terms, row)[0],
                              column_indices(terms, row)[size - 1])
                : excerpt_key(name, UINT32_MAX, 0);
}

struct table *excerpts_create(void)
{
    return table_create_report(EXCERPTS, headings);
}

void excerpts_gather(table_array *excerpts, const struct side_data *side_data)
{
    for (size_t i = 0; i < side_data->tables.count; i++) {
        struct table *table = side_data->tables.at[i];
        if (strcmp(table->name, EXCERPTS) == 0 && schema_follows(&table->schema, headings))
            tables_add(excerpts, table);
    }
}

void excerpts_add(struct table *excerpts, int64_t key, struct text text)
{
    struct batch *records = &excerpts->records;

    column_add_integer(batch_column(records, EXCERPT_KEY), key);
    column_add_text(batch_column(records, EXCERPT_TEXT), text);
    batch_end_records(records, 1, records->count + 1);
}

static struct text bytes_of(const int64_t *key)
{
    return (struct text){(const char *)key, sizeof *key};
}

void excerpts_find(const table_array *excerpts, const int64_t *keys, size_t count,
                   struct text *texts)
{
    struct dictionary wanted = {0};
    struct text *found = memory_zeroed(count, sizeof *found);

    for (size_t i = 0; i < count; i++)
        dictionary_add(&wanted, bytes_of(&keys[i]));
    for (size_t t = 0; t < excerpts->count; t++) {
        const struct batch *records = &excerpts->at[t]->records;
        const int64_t *own = batch_column(records, EXCERPT_KEY)->integers.at;
        for (size_t row = 0; row < records->count; row++) {
            size_t code = dictionary_find(&wanted, bytes_of(&own[row]));
            if (code != DICTIONARY_ABSENT)
                found[code] = column_text(batch_column(records, EXCERPT_TEXT), row);
        }
    }
    for (size_t i = 0; i < count; i++)
        texts[i] = found[dictionary_find(&wanted, bytes_of(&keys[i]))];
    dictionary_free(&wanted);
    free(found);
}

static size_t find_typed(const struct schema *schema, const char *name, enum type type)
{
    size_t c = schema_find(schema, name);

    return c != NO_COLUMN && schema->at[c]->type == type ? c : NO_COLUMN;
}

/* Tables are shared, so this is a copy. */
static struct table *without_texts(const struct table *table, size_t column)
{
    struct table *copy = table_create(table->name);

    schema_share_all(&copy->schema, &table->schema);
    batch_reset(&copy->records, &copy->schema);
    batch_copy(&copy->records, &table->records, 0, table->records.count);
    struct column *texts = batch_reset_column(&copy->records, column, copy->schema.at[column]);
    for (size_t row = 0; row < copy->records.count; row++)
        column_add_missing(texts);
    return copy;
}

void excerpts_drop(struct side_data *side_data)
{
    side_data_drop(side_data, EXCERPTS);
    for (size_t i = 0; i < side_data->tables.count; i++) {
        struct table *table = side_data->tables.at[i];
        size_t examples = find_typed(&table->schema, "examples", TYPE_STRING);
        if (strcmp(table->name, "clusters") == 0 && examples != NO_COLUMN) {
            side_data->tables.at[i] = without_texts(table, examples);
            table_release(table);
        }
    }
}

void excerpts_check(struct side_data *side_data, const struct schema *schema)
{
    if (find_typed(schema, "name", TYPE_STRING) == NO_COLUMN ||
        find_typed(schema, "terms", TYPE_SPARSE) == NO_COLUMN)
        excerpts_drop(side_data);
}

static bool note_keys(void *context, struct batch *batch, size_t slot)
{
    struct excerpt_filter *filter = context;

    (void)slot;
    for (size_t row = 0; row < batch->count; row++)
        array_push(&filter->keys,
                   excerpt_key_of(column_text(batch_column(batch, filter->name), row),
                                  batch_column(batch, filter->terms), row));
    return true;
}

void excerpt_filter_watch(struct excerpt_filter *filter, struct head *head, struct flow *flow)
{
    filter->name = find_typed(&head->schema, "name", TYPE_STRING);
    filter->terms = find_typed(&head->schema, "terms", TYPE_SPARSE);
    excerpts_gather(&filter->excerpts, &head->side_data);
    excerpts_drop(&head->side_data);
    if (filter->name != NO_COLUMN && filter->terms != NO_COLUMN)
        flow_add_ordered(flow, "excerpts", note_keys, filter);
}

void excerpt_filter_apply(struct excerpt_filter *filter, struct tail *tail)
{
    excerpts_gather(&filter->excerpts, &tail->side_data);
    excerpts_drop(&tail->side_data);
    if (filter->excerpts.count) {
        struct table *kept = excerpts_create();
        struct text *texts = memory_zeroed(filter->keys.count, sizeof *texts);
        excerpts_find(&filter->excerpts, filter->keys.at, filter->keys.count, texts);
        for (size_t i = 0; i < filter->keys.count; i++)
            excerpts_add(kept, filter->keys.at[i], texts[i]);
        side_data_put(&tail->side_data, kept);
        free(texts);
    }
    tables_free(&filter->excerpts);
    array_free(&filter->keys);
}
