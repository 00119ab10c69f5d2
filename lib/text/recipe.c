#include "lib/text/recipe.h"

#include <libstemmer.h>

#include "lib/text/stop_words.h"

const char *const weight_names[] = {"bm25", "tfidf", "count", NULL};

enum { RECIPE_WEIGHT, RECIPE_LANGUAGE, RECIPE_K1, RECIPE_B, RECIPE_MEAN_LENGTH };

static const char *const column_names[] = {"weight", "language", "k1", "b", "mean_length"};

static enum type column_type(size_t column)
{
    return column < RECIPE_K1 ? TYPE_STRING : TYPE_FLOAT;
}

static const char *find_language(struct text name)
{
    for (const char **language = sb_stemmer_list(); *language; language++)
        if (text_is_any_case(name, *language))
            return *language;
    return text_is_any_case(name, NO_LANGUAGE) ? NO_LANGUAGE : NULL;
}

bool language_parse(const char *name, void *language)
{
    byte_array all = {0};

    if ((*(const char **)language = find_language(text_of(name))))
        return true;
    for (const char **known = sb_stemmer_list(); *known; known++)
        bytes_printf(&all, "%s, ", *known);
    error_set(BLAME_USAGE, "expected one of %s" NO_LANGUAGE, all.at);
    array_free(&all);
    return false;
}

bool recipe_choose_stop_words(struct recipe *recipe, const char *path)
{
    struct text language = text_of(recipe->language);

    if (path)
        return strcmp(path, "none") == 0 || stop_words_read(&recipe->stop_words, path);
    if (text_is(language, "porter") || text_is(language, "english") ||
        text_is(language, NO_LANGUAGE))
        stop_words_add_english(&recipe->stop_words);
    return true;
}

static const struct table *find_table(const struct head *head, const char *name)
{
    const table_array *tables = &head->baggage.tables;

    for (size_t i = 0; i < tables->count; i++)
        if (strcmp(tables->at[i]->name, name) == 0)
            return tables->at[i];
    return NULL;
}

bool recipe_is_in(const struct head *head)
{
    const struct table *table = find_table(head, "recipe");
    const struct table *stop_words = find_table(head, "stop_words");

    if (!table || table->records.count != 1 || !stop_words ||
        schema_find_type(&stop_words->schema, TYPE_STRING, "name") != 0)
        return false;
    for (size_t c = 0; c < COUNT_OF(column_names); c++)
        if (schema_find(&table->schema, column_names[c]) != c ||
            table->schema.at[c]->type != column_type(c))
            return false;
    return true;
}

bool recipe_read(struct recipe *recipe, const struct head *head)
{
    const struct batch *record = &find_table(head, "recipe")->records;
    const struct column *stop_words = batch_column(&find_table(head, "stop_words")->records, 0);
    struct text weight = column_text(batch_column(record, RECIPE_WEIGHT), 0);
    struct text language = column_text(batch_column(record, RECIPE_LANGUAGE), 0);

    while (weight_names[recipe->weight] && !text_is(weight, weight_names[recipe->weight]))
        recipe->weight++;
    recipe->language = find_language(language);
    recipe->k1 = column_number(batch_column(record, RECIPE_K1), 0);
    recipe->b = column_number(batch_column(record, RECIPE_B), 0);
    recipe->mean_length = column_number(batch_column(record, RECIPE_MEAN_LENGTH), 0);
    for (size_t row = 0; row < stop_words->count; row++)
        dictionary_add(&recipe->stop_words, column_text(stop_words, row));
    return (weight_names[recipe->weight] && recipe->language) ||
           fail("it was made with --weight %.*s --language %.*s, which this build lacks",
                TEXT_ARGS(weight), TEXT_ARGS(language));
}

/* It takes over the table. */
static void put_table(struct head *head, struct table *table)
{
    table_array *tables = &head->baggage.tables;
    table_array others = {0};

    for (size_t i = 0; i < tables->count; i++)
        if (strcmp(tables->at[i]->name, table->name) != 0)
            tables_add(&others, tables->at[i]);
    tables_free(tables);
    *tables = others;
    array_push(tables, table);
}

void recipe_write(const struct recipe *recipe, struct head *head)
{
    struct table *table = table_create("recipe");
    struct table *stop_words = table_create_labels("stop_words");
    struct batch *record = &table->records;

    for (size_t c = 0; c < COUNT_OF(column_names); c++)
        schema_add(&table->schema, column_names[c], column_type(c), ROLE_DATA);
    batch_reset(record, &table->schema);
    column_add_text(batch_column(record, RECIPE_WEIGHT), text_of(weight_names[recipe->weight]));
    column_add_text(batch_column(record, RECIPE_LANGUAGE), text_of(recipe->language));
    column_add_real(batch_column(record, RECIPE_K1), recipe->k1);
    column_add_real(batch_column(record, RECIPE_B), recipe->b);
    column_add_real(batch_column(record, RECIPE_MEAN_LENGTH), recipe->mean_length);
    batch_end_records(record, 1, 1);
    for (size_t code = 0; code < recipe->stop_words.count; code++)
        table_add_label(stop_words, dictionary_text(&recipe->stop_words, code));
    put_table(head, table);
    put_table(head, stop_words);
}

void recipe_free(struct recipe *recipe)
{
    dictionary_free(&recipe->stop_words);
}
