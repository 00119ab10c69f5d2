#include "lib/text/recipe.h"

#include <libstemmer.h>

#include "lib/text/stop_words.h"

const char *const weight_names[] = {"bm25", "tfidf", "count", NULL};

enum {
    RECIPE_WEIGHT,
    RECIPE_LANGUAGE,
    RECIPE_K1,
    RECIPE_B,
    RECIPE_MEAN_LENGTH,
    RECIPE_KEEP_ADDRESSES,
    REQUIRED_COLUMNS /* those that follow are off if they are absent */
};

static const struct column_spec headings[] = {
    {"weight", TYPE_STRING},   {"language", TYPE_STRING},   {"k1", TYPE_FLOAT},
    {"b", TYPE_FLOAT},         {"mean_length", TYPE_FLOAT}, {"keep_addresses", TYPE_INT},
    {"drop_markup", TYPE_INT}, {"codes", TYPE_INT},         {0}};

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

    *(const char **)language = text_is_any_case(text_of(name), AUTO_LANGUAGE)
                                   ? AUTO_LANGUAGE
                                   : find_language(text_of(name));
    if (*(const char **)language)
        return true;
    for (const char **known = sb_stemmer_list(); *known; known++)
        bytes_printf(&all, "%s, ", *known);
    error_set(ERROR_USAGE, "expected one of " AUTO_LANGUAGE ", %s" NO_LANGUAGE, all.at);
    array_free(&all);
    return false;
}

bool recipe_is_turkish(const struct recipe *recipe)
{
    return strcmp(recipe->language, "turkish") == 0;
}

bool recipe_read_stop_words(struct recipe *recipe, const char *path)
{
    recipe->has_stop_words = true;
    return strcmp(path, "none") == 0 ||
           stop_words_read(&recipe->stop_words, path, recipe_is_turkish(recipe));
}

void recipe_settle_stop_words(struct recipe *recipe, unsigned lists)
{
    struct text language = text_of(recipe->language);

    if (text_is(language, "english") || text_is(language, NO_LANGUAGE))
        lists |= 1 << ENGLISH_LIST;
    for (size_t list = 0; list < STOP_LISTS && !recipe->has_stop_words; list++)
        if (lists >> list & 1 || text_is(language, stop_lists[list].language))
            stop_words_add(&recipe->stop_words, list);
    recipe->has_stop_words = true;
}

bool recipe_is_in(const struct head *head)
{
    const struct table *table = side_data_find(&head->side_data, "recipe");
    const struct table *stop_words = side_data_find(&head->side_data, "stop_words");

    if (!table || table->records.count != 1 || !stop_words ||
        schema_find_type(&stop_words->schema, TYPE_STRING, "name") != 0)
        return false;
    for (size_t c = 0; c < REQUIRED_COLUMNS; c++)
        if (schema_find(&table->schema, headings[c].name) != c ||
            table->schema.at[c]->type != headings[c].type)
            return false;
    return true;
}

static bool is_set(const struct table *table, const char *name)
{
    size_t c = schema_find(&table->schema, name);

    return c != NO_COLUMN && table->schema.at[c]->type == TYPE_INT &&
           column_number(batch_column(&table->records, c), 0) > 0;
}

bool recipe_read(struct recipe *recipe, const struct head *head)
{
    const struct table *table = side_data_find(&head->side_data, "recipe");
    const struct batch *record = &table->records;
    const struct column *stop_words =
        batch_column(&side_data_find(&head->side_data, "stop_words")->records, 0);
    struct text weight = column_text(batch_column(record, RECIPE_WEIGHT), 0);
    struct text language = column_text(batch_column(record, RECIPE_LANGUAGE), 0);

    while (weight_names[recipe->weight] && !text_is(weight, weight_names[recipe->weight]))
        recipe->weight++;
    recipe->language = find_language(language);
    recipe->k1 = column_number(batch_column(record, RECIPE_K1), 0);
    recipe->b = column_number(batch_column(record, RECIPE_B), 0);
    recipe->mean_length = column_number(batch_column(record, RECIPE_MEAN_LENGTH), 0);
    recipe->keep_addresses = is_set(table, "keep_addresses");
    recipe->drop_markup = is_set(table, "drop_markup");
    recipe->codes = is_set(table, "codes");
    recipe->has_stop_words = true;
    for (size_t row = 0; row < stop_words->count; row++)
        dictionary_add(&recipe->stop_words, column_text(stop_words, row));
    return (weight_names[recipe->weight] && recipe->language) ||
           fail("it was made with --weight %.*s --language %.*s, which this build lacks",
                TEXT_ARGS(weight), TEXT_ARGS(language));
}

void recipe_write(const struct recipe *recipe, struct head *head)
{
    struct table *table = table_create_report("recipe", headings);
    struct table *stop_words = table_create_labels("stop_words");
    struct batch *record = &table->records;

    column_add_text(batch_column(record, RECIPE_WEIGHT), text_of(weight_names[recipe->weight]));
    column_add_text(batch_column(record, RECIPE_LANGUAGE), text_of(recipe->language));
    table_add_numbers(table,
                      (double[]){recipe->k1, recipe->b, recipe->mean_length, recipe->keep_addresses,
                                 recipe->drop_markup, recipe->codes});
    for (size_t code = 0; code < recipe->stop_words.count; code++)
        table_add_label(stop_words, dictionary_text(&recipe->stop_words, code));
    side_data_put(&head->side_data, table);
    side_data_put(&head->side_data, stop_words);
}

void recipe_free(struct recipe *recipe)
{
    dictionary_free(&recipe->stop_words);
}
