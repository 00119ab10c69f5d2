#include "lib/itemize/wide_table.h"

#include "formats/infer/role_infer.h"
#include "lib/itemize/pairs.h"
#include "lib/itemize/wide_checks.h"

/* A set or a sparse vector. */
struct members {
    size_t column;
    index_array items; /* for each label: its code + 1, 0 until it is met, or NO_CODE if ignored */
};

struct wide_table {
    struct table *table;
    struct coder name;
    bool named;
    ARRAY(struct selector) ignored;
    variable_array variables;
    ARRAY(struct members) members;
    byte_array label;
};

static bool is_ignored(const struct wide_table *wide, size_t column, size_t entry)
{
    for (size_t i = 0; i < wide->ignored.count; i++)
        if (wide->ignored.at[i].column == column && wide->ignored.at[i].entry == entry)
            return true;
    return false;
}

static struct text label_of(struct wide_table *wide, const struct table *labels, size_t index)
{
    wide->label.count = 0;
    table_label(labels, index, &wide->label);
    return (struct text){wide->label.at, wide->label.count};
}

static void add_variable(struct wide_table *wide, struct selector selector, struct text name)
{
    if (!is_ignored(wide, selector.column, selector.entry))
        array_push(&wide->variables,
                   (struct variable){.selector = selector, .name = text_copy(name)});
}

static void add_column(struct wide_table *wide, size_t column)
{
    const struct field *field = wide->table->schema.at[column];
    struct members members = {.column = column};

    if (!type_has_labels(field->type)) {
        add_variable(wide, (struct selector){column, NO_COLUMN, field->type}, text_of(field->name));
    } else if (field->type == TYPE_DENSE) {
        for (size_t entry = 0; entry < field->labels->records.count; entry++)
            add_variable(wide, (struct selector){column, entry, TYPE_FLOAT},
                         label_of(wide, field->labels, entry));
    } else {
        for (size_t entry = 0; entry < field->labels->records.count; entry++)
            array_push(&members.items, is_ignored(wide, column, entry) ? NO_CODE : 0);
        array_push(&wide->members, members);
    }
}

/* The baskets are named by the column called `name`, or else by the first identifier. */
static bool start(struct wide_table *wide, const struct schema *schema, const char *name)
{
    size_t identifier = schema_find_identifier(schema);

    *wide = (struct wide_table){.table = table_create("rows"),
                                .named = name || identifier != NO_COLUMN};
    schema_share_all(&wide->table->schema, schema);
    batch_reset(&wide->table->records, schema);
    if (identifier != NO_COLUMN)
        wide->name.selector =
            (struct selector){identifier, NO_COLUMN, schema->at[identifier]->type};
    return !name || coder_find(&wide->name, schema, name, NULL);
}

static bool choose_columns(struct wide_table *wide, const struct itemize_options *options)
{
    const struct schema *schema = &wide->table->schema;

    if (options->name)
        array_push(&wide->ignored, wide->name.selector);
    for (size_t i = 0; i < options->ignored.count; i++)
        if (!selector_find(array_extend(&wide->ignored, 1), schema,
                           text_of(options->ignored.at[i])))
            return false;
    for (size_t c = 0; c < schema->count; c++)
        if (schema->at[c]->role == ROLE_DATA && !is_ignored(wide, c, NO_COLUMN))
            add_column(wide, c);
    return true;
}

static bool keep_rows(void *table, struct batch *batch, size_t slot)
{
    (void)slot;
    batch_copy(&((struct table *)table)->records, batch, 0, batch->count);
    return true;
}

static bool read_rows(struct wide_table *wide, struct reader *input)
{
    if (!gather_batches(input, keep_rows, wide->table))
        return false;
    reader_number_table(input, wide->table);
    for (size_t i = 0; i < wide->members.count; i++)
        if (!column_expand(batch_column(&wide->table->records, wide->members.at[i].column)))
            return false;
    return true;
}

static bool repeats(struct variable trial, const struct batch *rows, size_t *distinct)
{
    variable_read(&trial, rows, 0);
    *distinct = trial.values.texts.count;
    variable_free(&trial);
    return trial.repeats;
}

/* The reader takes a first column of text for names if over half of it is distinct. */
static void reconsider_identifier(struct wide_table *wide, const struct itemize_options *options)
{
    const struct schema *schema = &wide->table->schema;
    const struct field *field = schema->count ? schema->at[0] : NULL;
    struct variable variable = {.selector = {0, NO_COLUMN, TYPE_STRING},
                                .missing = &options->text->missing};
    size_t distinct;

    if (!field || field->role != ROLE_IDENTIFIER || field->type != TYPE_STRING ||
        sounds_like_ids(text_of(field->name)) ||
        !repeats(variable, &wide->table->records, &distinct))
        return;
    wide->named = options->name;
    if (is_ignored(wide, 0, NO_COLUMN))
        return;
    if (distinct >= ENOUGH_VALUES)
        warn(
            "column '%s' gives items, as some of its values repeat; if it holds ids, use --name or --ignore",
            field->name);
    variable.name = memory_string(field->name);
    array_push(&wide->variables, variable);
}

/* Items that occur once each make no rule. */
static void drop_unique(struct wide_table *wide)
{
    size_t kept = 0;

    for (size_t v = 0; v < wide->variables.count; v++) {
        struct variable *variable = &wide->variables.at[v];
        if (!variable->unique) {
            wide->variables.at[kept++] = *variable;
            continue;
        }
        warn("left out column '%s': its values all differ, as ids do", variable->name);
        variable_free(variable);
    }
    wide->variables.count = kept;
}

/* From here on a variable's codes are those of the pile. */
static void make_items(struct variable *variable, bool one_hot, struct pile *pile)
{
    const struct dictionary *values = &variable->values.texts;
    uint32_t *items = memory_zeroed(values->count, sizeof *items);

    for (size_t code = 0; code < values->count; code++) {
        struct text value = dictionary_text(values, code);
        if (!one_hot)
            items[code] = pile_code_value(pile, variable->name, value);
        else if (flag_parse(value) == FLAG_TRUE)
            items[code] = codebook_add(&pile->labels, text_of(variable->name));
        else
            items[code] = NO_CODE;
    }
    for (size_t row = 0; row < variable->codes.count; row++)
        if (variable->codes.at[row] != NO_CODE)
            variable->codes.at[row] = items[variable->codes.at[row]];
    free(items);
}

static bool code_variables(struct wide_table *wide, const struct reader *input,
                           const struct itemize_options *options, struct pile *pile)
{
    bool one_hot = true;

    reconsider_identifier(wide, options);
#pragma omp parallel for schedule(dynamic)
    for (size_t v = 0; v < wide->variables.count; v++)
        variable_read(&wide->variables.at[v], &wide->table->records, options->bins);
    if (!variables_check(&wide->variables, input, options))
        return false;
    drop_unique(wide);
    for (size_t v = 0; v < wide->variables.count; v++)
        one_hot &= values_are_flags(&wide->variables.at[v].values.texts);
    for (size_t v = 0; v < wide->variables.count; v++)
        make_items(&wide->variables.at[v], one_hot, pile);
    return wide->variables.count || wide->members.count ||
           fail("no data column is left to make items of");
}

static void add_members(struct wide_table *wide, const struct members *members, size_t row,
                        struct pile *pile)
{
    const struct column *column = batch_column(&wide->table->records, members->column);

    for (size_t i = 0; i < column_size(column, row); i++) {
        size_t index = column_indices(column, row)[i];
        uint32_t *item = &members->items.at[index];
        if (*item == NO_CODE ||
            (column->field->type == TYPE_SPARSE && !(fabs(column_entries(column, row)[i]) > 0)))
            continue;
        if (!*item)
            *item = codebook_add(&pile->labels, label_of(wide, column->field->labels, index)) + 1;
        pile_add_item(pile, *item - 1);
    }
}

static void fill_pile(struct wide_table *wide, struct pile *pile)
{
    const struct batch *rows = &wide->table->records;

    for (size_t row = 0; row < rows->count; row++) {
        for (size_t v = 0; v < wide->variables.count; v++)
            if (wide->variables.at[v].codes.at[row] != NO_CODE)
                pile_add_item(pile, wide->variables.at[v].codes.at[row]);
        for (size_t i = 0; i < wide->members.count; i++)
            add_members(wide, &wide->members.at[i], row, pile);
        pile_end_basket(pile);
        if (wide->named && coder_read(&wide->name, rows, row))
            column_add_text(&pile->names, wide->name.text);
        else
            names_add_number(&pile->names, (size_t)rows->origins.at[row]);
    }
}

static void wide_table_free(struct wide_table *wide)
{
    for (size_t v = 0; v < wide->variables.count; v++)
        variable_free(&wide->variables.at[v]);
    for (size_t i = 0; i < wide->members.count; i++)
        array_free(&wide->members.at[i].items);
    array_free(&wide->variables);
    array_free(&wide->members);
    array_free(&wide->ignored);
    array_free(&wide->label);
    coder_free(&wide->name);
    table_release(wide->table);
}

bool wide_table_gather(struct pile *pile, struct reader *input,
                       const struct itemize_options *options)
{
    struct wide_table wide;
    bool ok = start(&wide, &input->head.schema, options->name) && choose_columns(&wide, options) &&
              read_rows(&wide, input) && code_variables(&wide, input, options, pile);

    if (ok)
        fill_pile(&wide, pile);
    wide_table_free(&wide);
    return ok;
}

bool sets_gather(struct pile *pile, struct reader *input, size_t column)
{
    struct wide_table wide;

    start(&wide, &input->head.schema, NULL);
    add_column(&wide, column);
    bool ok = read_rows(&wide, input);
    if (ok)
        fill_pile(&wide, pile);
    wide_table_free(&wide);
    return ok;
}
