#include "lib/tree/training_set.h"

#include "formats/record/flow.h"
#include "formats/record/selector.h"
#include "lib/base/team.h"

#define LEFT_OUT UINT32_MAX
#define NOT_YET_KNOWN UINT32_MAX /* stands for an unknown value until its feature has a size */

/* A column of the input, and the feature of each of its entries, or its own. */
struct origin {
    size_t column;
    index_array features;
};

struct loader {
    struct training_set *set;
    const struct schema *schema;
    struct selector target;
    ARRAY(struct selector) left_out;
    ARRAY(struct origin) origins;
    size_t classless;
    index_array kept;
    byte_array digits;
};

static bool choose_target(struct loader *loader, const char *name)
{
    const struct schema *schema = loader->schema;
    size_t c = schema->count;

    if (name)
        return selector_find_scalar(&loader->target, schema, text_of(name));
    while (c && schema->at[c - 1]->role != ROLE_DATA)
        c--;
    if (!c)
        return fail_usage("there is no data column to be the class; name one with --target");
    if (type_has_labels(schema->at[c - 1]->type))
        return fail_usage(
            "the last data column, '%s', holds lists and cannot be the class; name one with --target, such as label or cluster",
            schema->at[c - 1]->name);
    loader->target = (struct selector){c - 1, NO_COLUMN, schema->at[c - 1]->type};
    return true;
}

static bool is_left_out(const struct loader *loader, size_t column, size_t entry)
{
    for (size_t i = 0; i < loader->left_out.count; i++)
        if (loader->left_out.at[i].column == column && loader->left_out.at[i].entry == entry)
            return true;
    return false;
}

static struct feature feature_of(const struct field *field, size_t entry)
{
    struct feature feature = {.values = field->type == TYPE_NOMINAL ? &field->values : NULL};
    byte_array name = {0};

    if (entry == NO_COLUMN)
        bytes_put_string(&name, field->name);
    else
        table_label(field->labels, entry, &name);
    bytes_put_char(&name, '\0');
    feature.name = name.at;
    if (!type_is_text(field->type))
        feature.kind = field->type == TYPE_SPARSE ? ATTRIBUTE_SPARSE : ATTRIBUTE_CONTINUOUS;
    return feature;
}

static void add_features(struct loader *loader, size_t column)
{
    const struct field *field = loader->schema->at[column];
    struct origin origin = {.column = column};

    for (size_t i = 0; i < (field->labels ? field->labels->records.count : 1); i++) {
        size_t entry = field->labels ? i : NO_COLUMN;
        bool wanted = !is_left_out(loader, column, entry);
        array_push(&origin.features, wanted ? (uint32_t)loader->set->features.count : LEFT_OUT);
        if (wanted)
            array_push(&loader->set->features, feature_of(field, entry));
    }
    array_push(&loader->origins, origin);
}

/* A model knows its attributes by name alone. */
static bool check_names(const struct training_set *set)
{
    struct dictionary names = {0};
    size_t f = 0;

    dictionary_add(&names, text_of(set->target.name));
    while (f < set->features.count &&
           dictionary_add(&names, text_of(set->features.at[f].name)) == f + 1)
        f++;
    dictionary_free(&names);
    return f == set->features.count ||
           fail(
               "several columns are called '%s'; rename them, or if the first line is data, use adit-import --no-header",
               set->features.at[f].name);
}

static bool choose_features(struct loader *loader, const string_array *ignored)
{
    array_push(&loader->left_out, loader->target);
    for (size_t i = 0; i < ignored->count; i++)
        if (!selector_find(array_extend(&loader->left_out, 1), loader->schema,
                           text_of(ignored->at[i])))
            return false;
    for (size_t c = 0; c < loader->schema->count; c++) {
        const struct field *field = loader->schema->at[c];
        if (is_left_out(loader, c, NO_COLUMN) || field->role == ROLE_ANNOTATION)
            continue;
        if (!field_check_numbers(field))
            return false;
        if (field_admit(field))
            add_features(loader, c);
    }
    return check_names(loader->set);
}

static void add_values(struct loader *loader, struct feature *feature, struct selector from,
                       const struct batch *batch)
{
    const struct column *column = batch_column(batch, from.column);
    uint32_t *codes = array_extend(&feature->codes, batch->count);

    for (size_t row = 0; row < batch->count; row++) {
        if (column_is_missing(column, row))
            codes[row] = NOT_YET_KNOWN;
        else if (feature->values)
            codes[row] = (uint32_t)column->integers.at[row];
        else
            codes[row] = (uint32_t)dictionary_add(&feature->own_values,
                                                  selector_text(from, batch, row, &loader->digits));
    }
}

static void add_numbers(struct feature *feature, struct selector from, const struct batch *batch)
{
    double *numbers = array_extend(&feature->numbers, batch->count);

    for (size_t row = 0; row < batch->count; row++)
        numbers[row] = selector_number(from, batch, row);
}

static bool add_sparse(struct loader *loader, const struct origin *origin,
                       const struct batch *batch)
{
    const struct column *column = batch_column(batch, origin->column);

    for (size_t row = 0; row < batch->count; row++) {
        bool known = !column_is_missing(column, row);
        for (size_t i = 0; i < column_size(column, row); i++) {
            uint32_t f = origin->features.at[column_indices(column, row)[i]];
            double number = column_entries(column, row)[i];
            known &= !isnan(number);
            if (f == LEFT_OUT || number == 0)
                continue;
            array_push(&loader->set->features.at[f].rows, (uint32_t)(loader->set->rows + row));
            array_push(&loader->set->features.at[f].numbers, number);
        }
        if (!known)
            return fail(
                "row %lld: the sparse vector '%s' has missing values, which only other columns may have",
                (long long)batch->origins.at[row], column->field->name);
    }
    return true;
}

static bool add_origin(struct loader *loader, const struct origin *origin,
                       const struct batch *batch)
{
    enum type type = loader->schema->at[origin->column]->type;

    if (type == TYPE_SPARSE)
        return add_sparse(loader, origin, batch);
    for (size_t i = 0; i < origin->features.count; i++) {
        struct selector from = {origin->column, type == TYPE_DENSE ? i : NO_COLUMN, type};
        if (origin->features.at[i] == LEFT_OUT)
            continue;
        if (type_is_text(type))
            add_values(loader, &loader->set->features.at[origin->features.at[i]], from, batch);
        else
            add_numbers(&loader->set->features.at[origin->features.at[i]], from, batch);
    }
    return true;
}

/* Drops the rows without a class. */
static bool check_classes(struct loader *loader, struct batch *batch)
{
    loader->kept.count = 0;
    for (uint32_t row = 0; row < batch->count; row++) {
        double number =
            loader->target.type == TYPE_FLOAT ? selector_number(loader->target, batch, row) : 0;
        if (isnan(number) || column_is_missing(batch_column(batch, loader->target.column), row))
            continue;
        if (number != floor(number))
            return fail(
                "the class '%s' holds measurements, such as %g in row %lld; name another with --target, or use adit-import --type",
                loader->set->target.name, number, (long long)batch->origins.at[row]);
        array_push(&loader->kept, row);
    }
    loader->classless += batch->count - loader->kept.count;
    if (loader->kept.count < batch->count)
        batch_keep(batch, loader->kept.at, loader->kept.count);
    return true;
}

/* A heading such as `gene` makes an identifier of a column that may be worth learning from. */
static void check_identifier(struct loader *loader, const struct batch *batch, size_t c)
{
    const struct field *field = loader->schema->at[c];
    struct dictionary values = {0};

    if (field->role != ROLE_IDENTIFIER || field->labels || is_left_out(loader, c, NO_COLUMN))
        return;
    for (size_t row = 0; row < batch->count; row++)
        dictionary_add(&values, selector_text((struct selector){c, NO_COLUMN, field->type}, batch,
                                              row, &loader->digits));
    if (2 * values.count <= batch->count)
        warn(
            "left out '%s' as an identifier, though its values repeat; rename it to learn from it, or --ignore it",
            field->name);
    dictionary_free(&values);
}

static bool add_batch(void *context, struct batch *batch, size_t slot)
{
    struct loader *loader = context;

    (void)slot;
    if (!check_classes(loader, batch))
        return false;
    for (size_t c = 0; !loader->set->rows && batch->count && c < batch->width; c++)
        check_identifier(loader, batch, c);
    add_values(loader, &loader->set->target, loader->target, batch);
    for (size_t i = 0; i < loader->origins.count; i++)
        if (!add_origin(loader, &loader->origins.at[i], batch))
            return false;
    loader->set->rows += batch->count;
    return loader->set->rows <= MAX_ROWS ||
           fail("there are more than the limit of %zu rows", MAX_ROWS);
}

static void finish_values(struct feature *feature)
{
    feature->values = feature->values ? feature->values : &feature->own_values;
    feature->size = (uint32_t)feature->values->count;
    for (size_t row = 0; row < feature->codes.count; row++) {
        feature->has_unknowns |= feature->codes.at[row] == NOT_YET_KNOWN;
        feature->codes.at[row] = MIN(feature->codes.at[row], feature->size);
    }
}

static void finish_feature(void *context, size_t f)
{
    struct training_set *set = context;
    struct feature *feature = &set->features.at[f];

    if (feature->kind == ATTRIBUTE_DISCRETE)
        finish_values(feature);
    else
        feature_rank(feature, set->rows);
    feature_narrow(feature);
}

static bool finish(const struct loader *loader)
{
    struct training_set *set = loader->set;

    finish_values(&set->target);
    if (!set->rows)
        return fail("no row has a class in '%s', so there is nothing to learn from",
                    set->target.name);
    if (set->target.size > MAX_CLASSES)
        return fail("'%s' has %u classes, and the limit is %d; name another with --target",
                    set->target.name, set->target.size, MAX_CLASSES);
    if (loader->classless)
        warn("left out %zu row%s with no class", loader->classless, PLURAL(loader->classless));
    team_for(set->features.count, finish_feature, set);
    set->complete = true;
    for (size_t f = 0; f < set->features.count; f++)
        set->complete &= !set->features.at[f].has_unknowns;
    return true;
}

bool training_set_read(struct training_set *set, struct reader *input,
                       const struct training_columns *columns)
{
    struct loader loader = {.set = set, .schema = &input->head.schema};
    struct flow flow = {.pipeline.name = "loading"};

    if (!choose_target(&loader, columns->target))
        return false;
    set->target = feature_of(loader.schema->at[loader.target.column], loader.target.entry);
    flow_read(&flow, input);
    flow_add_ordered(&flow, "gather", add_batch, &loader);
    bool ok =
        choose_features(&loader, &columns->ignored) && flow_run(&flow, NULL) && finish(&loader);
    for (size_t i = 0; i < loader.origins.count; i++)
        array_free(&loader.origins.at[i].features);
    array_free(&loader.origins);
    array_free(&loader.left_out);
    array_free(&loader.kept);
    array_free(&loader.digits);
    return ok;
}

void training_set_free(struct training_set *set)
{
    for (size_t f = 0; f < set->features.count; f++)
        feature_free(&set->features.at[f]);
    array_free(&set->features);
    feature_free(&set->target);
}
