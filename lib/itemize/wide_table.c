/* A table with a row for each basket. */
#include "lib/features/features.h"
#include "lib/features/suspects.h"
#include "lib/itemize/earlier.h"
#include "lib/itemize/itemize.h"
#include "lib/itemize/pairs.h"
#include "lib/itemize/presence.h"

/* A set or a sparse vector. */
struct members {
    size_t column;
    index_array items; /* for each label: its code + 1, 0 until it is met, or NO_CODE if ignored */
};

struct wide_table {
    struct table *table;
    struct column_choice choice;
    variable_array variables;
    ARRAY(struct members) members;
    byte_array label;
};

static struct text label_of(struct wide_table *wide, const struct table *labels, size_t index)
{
    wide->label.count = 0;
    table_label(labels, index, &wide->label);
    return (struct text){wide->label.at, wide->label.count};
}

static void add_members_column(struct wide_table *wide, size_t column)
{
    struct members members = {.column = column};

    for (size_t entry = 0; entry < wide->table->schema.at[column]->labels->records.count; entry++)
        array_push(&members.items, choice_ignores(&wide->choice, column, entry) ? NO_CODE : 0);
    array_push(&wide->members, members);
}

static bool start(struct wide_table *wide, const struct schema *schema, const char *name,
                  const string_array *ignored)
{
    *wide = (struct wide_table){.table = table_create("rows")};
    schema_share_all(&wide->table->schema, schema);
    batch_reset(&wide->table->records, schema);
    return choice_init(&wide->choice, schema, name, ignored);
}

static bool choose_columns(struct wide_table *wide)
{
    const struct schema *schema = &wide->table->schema;
    feature_array features = {0};

    for (size_t c = 0; c < schema->count; c++) {
        if (!choice_is_input(&wide->choice, c, NO_COLUMN))
            continue;
        if (schema->at[c]->type == TYPE_SET || schema->at[c]->type == TYPE_SPARSE)
            add_members_column(wide, c);
        else
            features_add(&features, &wide->choice, c);
    }
    for (size_t f = 0; f < features.count; f++)
        array_push(&wide->variables, (struct variable){features.at[f].from,
                                                       .name = memory_string(features.at[f].name),
                                                       .category = features.at[f].category});
    bool ok = choice_check_counters(&wide->choice) && features_check_names(&features);
    if (ok)
        choice_report_identifiers(&wide->choice);
    features_free(&features);
    return ok;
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

/* Refuses text that would give other items if it were read as it may be meant. */
static bool check_variables(const variable_array *variables, const struct schema *schema,
                            const struct itemize_options *options)
{
    for (size_t v = 0; v < variables->count; v++) {
        const struct variable *variable = &variables->at[v];
        const struct dictionary *values = &variable->values.texts;
        const struct field *field = schema->at[variable->selector.column];
        if (field->first_non_number && values->count > options->bins)
            return fail_doubtful_input(field);
        if (variable->selector.type == TYPE_STRING && !options->no_split &&
            !lists_check(variable->name, values, variables->count == 1))
            return false;
    }
    return true;
}

/* From here on a variable's codes are those of the buffer. */
static void make_items(struct variable *variable, struct basket_buffer *buffer)
{
    const struct dictionary *values = &variable->values.texts;
    uint32_t *items = memory_zeroed(values->count, sizeof *items);

    for (size_t code = 0; code < values->count; code++)
        items[code] =
            basket_buffer_code_value(buffer, variable->name, dictionary_text(values, code));
    for (size_t row = 0; row < variable->codes.count; row++)
        if (variable->codes.at[row] != NO_CODE)
            variable->codes.at[row] = items[variable->codes.at[row]];
    free(items);
}

/* The same, where its only item is its name. */
static void make_item(struct variable *variable, const struct batch *rows,
                      struct basket_buffer *buffer)
{
    uint32_t item = NO_CODE;

    presence_recode(variable, rows);
    for (size_t row = 0; row < rows->count; row++) {
        if (variable->codes.at[row] == NO_CODE)
            continue;
        if (item == NO_CODE)
            item = codebook_add(&buffer->labels, text_of(variable->name));
        variable->codes.at[row] = item;
    }
}

static bool guess_presence(const struct wide_table *wide, const struct itemize_options *options)
{
    if (presence_is_one_hot(&wide->variables))
        return true;
    const char *cells =
        options->bins_given ? NULL : presence_guess(&wide->variables, &wide->table->records);
    if (cells)
        warn(
            "the cells look like %s, so the items are the names of the columns; --values gives COL=VALUE instead",
            cells);
    return cells;
}

static bool code_variables(struct wide_table *wide, const struct reader *input,
                           const struct itemize_options *options, struct basket_buffer *buffer)
{
    const struct batch *rows = &wide->table->records;
    struct suspects suspects = {0};
    bool presence = options->presence;

    if (options->like && !earlier_read(options->like, &wide->variables, &presence))
        return false;
#pragma omp parallel for schedule(dynamic)
    for (size_t v = 0; v < wide->variables.count; v++)
        variable_read(&wide->variables.at[v], rows, options->bins);
    if (!check_variables(&wide->variables, &input->head.schema, options))
        return false;
    if (!options->like && !options->values && !presence)
        presence = guess_presence(wide, options);
    for (size_t v = 0; v < wide->variables.count; v++) {
        struct variable *variable = &wide->variables.at[v];
        if (presence && (!variable_is_numbered_category(variable) ||
                         values_are_flags(&variable->values.texts))) {
            make_item(variable, rows, buffer);
        } else {
            suspects_check_values(&suspects, text_of(variable->name), &variable->values.texts);
            make_items(variable, buffer);
        }
    }
    suspects_report(&suspects);
    return wide->variables.count || wide->members.count ||
           fail("no data column is left to make items of");
}

static void add_members(struct wide_table *wide, const struct members *members, size_t row,
                        struct basket_buffer *buffer)
{
    const struct column *column = batch_column(&wide->table->records, members->column);

    for (size_t i = 0; i < column_size(column, row); i++) {
        size_t index = column_indices(column, row)[i];
        uint32_t *item = &members->items.at[index];
        if (*item == NO_CODE ||
            (column->field->type == TYPE_SPARSE && !(fabs(column_entries(column, row)[i]) > 0)))
            continue;
        if (!*item)
            *item = codebook_add(&buffer->labels, label_of(wide, column->field->labels, index)) + 1;
        basket_buffer_add_item(buffer, *item - 1);
    }
}

static void fill_buffer(struct wide_table *wide, struct basket_buffer *buffer)
{
    const struct batch *rows = &wide->table->records;
    struct coder name = {.selector = wide->choice.name};

    for (size_t row = 0; row < rows->count; row++) {
        for (size_t v = 0; v < wide->variables.count; v++)
            if (wide->variables.at[v].codes.at[row] != NO_CODE)
                basket_buffer_add_item(buffer, wide->variables.at[v].codes.at[row]);
        for (size_t i = 0; i < wide->members.count; i++)
            add_members(wide, &wide->members.at[i], row, buffer);
        basket_buffer_end_basket(buffer);
        if (name.selector.column != NO_COLUMN && coder_read(&name, rows, row))
            column_add_text(&buffer->names, name.text);
        else
            names_add_number(&buffer->names, (size_t)rows->origins.at[row]);
    }
    coder_free(&name);
}

static void wide_table_free(struct wide_table *wide)
{
    for (size_t v = 0; v < wide->variables.count; v++)
        variable_free(&wide->variables.at[v]);
    for (size_t i = 0; i < wide->members.count; i++)
        array_free(&wide->members.at[i].items);
    array_free(&wide->variables);
    array_free(&wide->members);
    choice_free(&wide->choice);
    array_free(&wide->label);
    table_release(wide->table);
}

static bool keep_lone_tick(struct reader *input)
{
    const struct schema *schema = &input->head.schema;

    if (!schema->count || schema->at[0]->role != ROLE_IDENTIFIER ||
        schema->at[0]->type != TYPE_STRING)
        return true;
    const struct batch *rows = reader_peek(input);
    if (rows && rows->count && presence_is_lone_tick(batch_column(rows, 0)))
        schema->at[0]->role = ROLE_DATA;
    return rows;
}

bool wide_table_gather(struct basket_buffer *buffer, struct reader *input,
                       const struct itemize_options *options)
{
    struct wide_table wide;

    if (!keep_lone_tick(input))
        return false;
    bool ok = start(&wide, &input->head.schema, options->name, &options->ignored) &&
              choose_columns(&wide) && read_rows(&wide, input) &&
              code_variables(&wide, input, options, buffer);

    if (ok)
        fill_buffer(&wide, buffer);
    wide_table_free(&wide);
    return ok;
}

bool sets_gather(struct basket_buffer *buffer, struct reader *input, size_t column)
{
    struct wide_table wide;

    start(&wide, &input->head.schema, NULL, &(string_array){0});
    add_members_column(&wide, column);
    bool ok = read_rows(&wide, input);
    if (ok)
        fill_buffer(&wide, buffer);
    wide_table_free(&wide);
    return ok;
}
