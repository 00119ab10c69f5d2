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
    RECIPE_KEEP_ADDRESSES
};

static const struct column_spec headings[] = {{"weight", TYPE_STRING},
                                              {"language", TYPE_STRING},
                                              {"k1", TYPE_FLOAT},
                                              {"b", TYPE_FLOAT},
                                              {"mean_length", TYPE_FLOAT},
                                              {"keep_addresses", TYPE_INT},
                                              {0}};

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
    error_set(ERROR_USAGE, "expected one of %s" NO_LANGUAGE, all.at);
    array_free(&all);
    return false;
}

bool recipe_is_turkish(const struct recipe *recipe)
{
    return strcmp(recipe->language, "turkish") == 0;
}

bool recipe_choose_stop_words(struct recipe *recipe, const char *path)
{
    struct text language = text_of(recipe->language);

    if (path)
        return strcmp(path, "none") == 0 ||
               stop_words_read(&recipe->stop_words, path, recipe_is_turkish(recipe));
    if (text_is(language, "porter") || text_is(language, "english") ||
        text_is(language, NO_LANGUAGE))
        stop_words_add_english(&recipe->stop_words);
    return true;
}

bool recipe_is_in(const struct head *head)
{
    const struct table *table = side_data_find(&head->side_data, "recipe");
    const struct table *stop_words = side_data_find(&head->side_data, "stop_words");

    if (!table || table->records.count != 1 || !stop_words ||
        schema_find_type(&stop_words->schema, TYPE_STRING, "name") != 0)
        return false;
    for (size_t c = 0; headings[c].name; c++)
        if (schema_find(&table->schema, headings[c].name) != c ||
            table->schema.at[c]->type != headings[c].type)
            return false;
    return true;
}

bool recipe_read(struct recipe *recipe, const struct head *head)
{
    const struct batch *record = &side_data_find(&head->side_data, "recipe")->records;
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
    recipe->keep_addresses = column_number(batch_column(record, RECIPE_KEEP_ADDRESSES), 0) > 0;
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
    table_add_numbers(
        table, (double[]){recipe->k1, recipe->b, recipe->mean_length, recipe->keep_addresses});
    for (size_t code = 0; code < recipe->stop_words.count; code++)
        table_add_label(stop_words, dictionary_text(&recipe->stop_words, code));
    side_data_put(&head->side_data, table);
    side_data_put(&head->side_data, stop_words);
}

void recipe_free(struct recipe *recipe)
{
    dictionary_free(&recipe->stop_words);
}
