#include "lib/rules/rule_file.h"

#include "formats/read/input.h"
#include "formats/read/jsonl/json.h"
#include "formats/record/flow.h"

bool rule_file_read(struct rule_file *file, const char *path)
{
    char *names[SIDES] = {"antecedent", "consequent"};
    struct read_options options = {.cells.names = {names, SIDES, SIDES}};
    struct reader *reader = input_open((char *const *)&path, 1, &options);

    *file = (struct rule_file){.table = reader ? flow_gather(reader, "rules") : NULL};
    reader_close(reader);
    if (!file->table || !batch_expand(&file->table->records))
        return false;
    const struct schema *schema = &file->table->schema;
    for (unsigned side = 0; side < SIDES; side++) {
        size_t column = schema_find(schema, names[side]);
        if (column == NO_COLUMN || type_is_vector(schema->at[column]->type))
            return fail(
                "%s: there is no column '%s' of items; --rules takes the output of arm-bso, "
                "or a table with the columns antecedent and consequent",
                source_name(path), names[side]);
        file->sides[side] = (struct selector){column, NO_COLUMN, schema->at[column]->type};
    }
    return true;
}

static struct text latest_name(const struct rule_file *file)
{
    return (struct text){file->name.at, file->name.count};
}

static char unescape(char c)
{
    return (char)(c == 't' ? '\t' : c == 'n' ? '\n' : c == 'r' ? '\r' : c);
}

/* As adit-print writes a set: commas divide the names, and a backslash escapes. */
static void split_list(struct rule_file *file, struct text list, const struct dictionary *known)
{
    for (size_t i = 0; i < list.length; i++) {
        file->name.count = 0;
        for (; i < list.length && list.at[i] != ','; i++)
            if (list.at[i] == '\\' && i + 1 < list.length)
                bytes_put_char(&file->name, unescape(list.at[++i]));
            else
                bytes_put_char(&file->name, list.at[i]);
        struct text name = latest_name(file);
        if (name.length && dictionary_find(known, name) == DICTIONARY_ABSENT)
            name = trim_spaces(name);
        if (name.length)
            dictionary_add(&file->names, name);
    }
}

/* A column that keeps its spelling has JSON's arrays as text. False if the text is none. */
static bool split_array(struct rule_file *file, struct text text)
{
    json_members members = {0};
    size_t halves = 0;
    bool is_array =
        text_starts_with(text, "[") && json_split(text, &members) && members.count &&
        (members.at[0].value.kind == JSON_WORDS || members.at[0].value.kind == JSON_LIST);

    for (struct json_value item; is_array && json_take_item(&members.at[0].value.text, &item);)
        dictionary_add(&file->names, json_own_text(item, &file->name, &halves));
    array_free(&members);
    return is_array;
}

const struct dictionary *rule_file_side(struct rule_file *file, size_t row, unsigned side,
                                        const struct dictionary *known)
{
    const struct batch *records = &file->table->records;
    const struct column *column = batch_column(records, file->sides[side].column);

    dictionary_free(&file->names);
    file->names = (struct dictionary){0};
    if (column->field->type != TYPE_SET) {
        struct text text = selector_text(file->sides[side], records, row, &file->digits);
        if (dictionary_find(known, text) != DICTIONARY_ABSENT || !split_array(file, text))
            split_list(file, text, known);
        return &file->names;
    }
    for (size_t i = 0; i < column_size(column, row); i++) {
        file->name.count = 0;
        table_label(column->field->labels, column_indices(column, row)[i], &file->name);
        dictionary_add(&file->names, latest_name(file));
    }
    return &file->names;
}

void rule_file_free(struct rule_file *file)
{
    table_release(file->table);
    dictionary_free(&file->names);
    array_free(&file->name);
    array_free(&file->digits);
}
