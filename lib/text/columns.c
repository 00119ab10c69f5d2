#include "lib/text/columns.h"

static struct selector select_column(const struct schema *schema, size_t column)
{
    return (struct selector){column, NO_COLUMN,
                             column == NO_COLUMN ? TYPE_STRING : schema->at[column]->type};
}

/* The column that was `given`, or else any that has the `usual` name, in whatever case. */
static bool find_column(struct selector *selector, const struct schema *schema, const char *given,
                        const char *usual)
{
    if (given)
        return selector_find_scalar(selector, schema, text_of(given));
    *selector = select_column(schema, NO_COLUMN);
    for (size_t c = schema->count; c--;)
        if (text_is_any_case(text_of(schema->at[c]->name), usual) && !schema->at[c]->labels)
            *selector = select_column(schema, c);
    return true;
}

static bool add_content(size_array *content, const struct schema *schema, const char *given)
{
    struct selector found;

    if (!find_column(&found, schema, given, "text"))
        return false;
    if (found.column == NO_COLUMN)
        found.column = schema_find_type(schema, TYPE_SPARSE, "terms");
    else if (!type_is_text(found.type))
        return fail("column '%s' holds no text; name one that does with --text",
                    schema->at[found.column]->name);
    array_push(content, found.column);
    return found.column != NO_COLUMN ||
           fail("the input is a table with no column 'text'; name the one that holds the documents "
                "with --text COL, or use --lines for one a line or --files for one a file");
}

static bool is_content(const struct corpus_columns *columns, size_t column)
{
    for (size_t i = 0; i < columns->content.count; i++)
        if (columns->content.at[i] == column)
            return true;
    return false;
}

/* Whether the output has a column of that name anyway. */
static bool is_made(const char *name, const struct vectorize_options *options)
{
    static const char *const made[] = {"name", "label", "terms", NULL};

    return made[text_find_name(text_of(name), made)] ||
           (options->embeddings && strcmp(name, EMBEDDING) == 0);
}

static bool check_kept(const struct corpus_columns *columns, const struct schema *schema,
                       const char *name, const struct vectorize_options *options)
{
    struct selector found;

    if (!selector_find(&found, schema, text_of(name)))
        return false;
    if (found.entry != NO_COLUMN)
        return fail_usage("--keep %s: that is an entry of a vector, not a column of its own", name);
    return !is_made(name, options) ||
           found.column == (strcmp(name, "name") ? columns->label : columns->name).column ||
           fail_usage("--keep %s: the output has a column of its own by that name; rename yours",
                      name);
}

static bool find_kept(struct corpus_columns *columns, const struct schema *schema,
                      const struct vectorize_options *options)
{
    for (size_t i = 0; i < options->kept.count; i++)
        if (!check_kept(columns, schema, options->kept.at[i], options))
            return false;
    for (size_t c = 0; c < schema->count; c++)
        if ((options->keep_all || text_is_among(text_of(schema->at[c]->name), &options->kept)) &&
            !is_made(schema->at[c]->name, options))
            array_push(&columns->kept, c);
    return true;
}

bool columns_find(struct corpus_columns *columns, const struct schema *schema,
                  const struct vectorize_options *options)
{
    bool ok = options->texts.count || add_content(&columns->content, schema, NULL);

    for (size_t i = 0; ok && i < options->texts.count; i++)
        ok = add_content(&columns->content, schema, options->texts.at[i]);
    if (!ok || !find_column(&columns->name, schema, options->name, "name") ||
        !find_column(&columns->label, schema, options->label, "label"))
        return false;
    for (size_t c = 0; c < schema->count && columns->name.column == NO_COLUMN; c++)
        if (schema->at[c]->role == ROLE_IDENTIFIER && !schema->at[c]->labels &&
            !is_content(columns, c) && c != columns->label.column)
            columns->name = select_column(schema, c);
    columns->excerpts = !options->no_excerpts;
    return find_kept(columns, schema, options);
}
