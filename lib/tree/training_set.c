#include "lib/tree/training_set.h"

#include "formats/record/flow.h"
#include "lib/base/team.h"

#define LEFT_OUT UINT32_MAX
#define NOT_YET_KNOWN UINT32_MAX /* stands for an unknown value until its feature has a size */

/* The dense numbers that a spooling set holds before it puts them aside. */
#define RUN_BYTES (16 * MIB)

/* A class is in doubt if most of over so many rows have a value of their own, */
enum { FEW_ROWS = 20 };

/* or if nobody named it and it has more whole numbers than this. */
enum { MOST_NUMBERED_CLASSES = 100 };

/* A sparse column of the input, and the feature of each of its entries. */
struct sparse_column {
    size_t column;
    uint32_t *features;
};

struct loader {
    struct training_set *set;
    struct column_choice choice;
    const char *weight_name; /* or NULL */
    feature_array features;  /* the target, and then the set's */
    ARRAY(struct sparse_column) sparse;
    size_t classless;
    size_t held_rows; /* whose dense numbers are not in the spool */
    index_array kept;
    byte_array digits;
};

static struct coded_feature empty_feature(const struct schema *schema, struct feature from)
{
    const struct field *field = schema->at[from.from.column];
    struct coded_feature feature = {memory_string(from.name), .dates = date_reading_of(field),
                                    .values = field->type == TYPE_NOMINAL ? &field->values : NULL};

    if (!from.category)
        feature.kind = field->type == TYPE_SPARSE ? FEATURE_SPARSE : FEATURE_NUMBER;
    return feature;
}

/* The entries of one column come together. */
static void note_sparse(struct loader *loader, struct selector from, uint32_t feature)
{
    if (!loader->sparse.count ||
        loader->sparse.at[loader->sparse.count - 1].column != from.column) {
        size_t size = loader->choice.schema->at[from.column]->labels->records.count;
        uint32_t *features = memory_resize(NULL, size, sizeof *features);
        memset(features, 0xff, size * sizeof *features);
        array_push(&loader->sparse, (struct sparse_column){from.column, features});
    }
    loader->sparse.at[loader->sparse.count - 1].features[from.entry] = feature;
}

static bool choose_features(struct loader *loader, const struct schema *schema,
                            const struct feature_options *columns)
{
    struct training_set *set = loader->set;

    if (!features_choose(&loader->features, &loader->choice, schema, columns, TARGET_CLASS))
        return false;
    set->target = empty_feature(schema, loader->features.at[0]);
    for (uint32_t f = 0; f + 1 < loader->features.count; f++) {
        array_push(&set->features, empty_feature(schema, loader->features.at[f + 1]));
        if (set->features.at[f].kind == FEATURE_SPARSE)
            note_sparse(loader, loader->features.at[f + 1].from, f);
        if (set->features.at[f].kind == FEATURE_NUMBER)
            set->features.at[f].place = set->dense_numbers++;
    }
    return true;
}

static void add_values(struct loader *loader, struct coded_feature *feature, struct selector from,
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

static void add_numbers(struct coded_feature *feature, struct selector from,
                        const struct batch *batch)
{
    double *numbers = array_extend(&feature->numbers, batch->count);

    if (from.entry == NO_COLUMN && from.type == TYPE_FLOAT && batch->count) {
        memcpy(numbers, batch_column(batch, from.column)->reals.at, batch->count * sizeof *numbers);
        return;
    }
    for (size_t row = 0; row < batch->count; row++)
        numbers[row] = selector_number(from, batch, row);
}

static bool add_sparse(struct loader *loader, struct sparse_column sparse,
                       const struct batch *batch)
{
    const struct column *column = batch_column(batch, sparse.column);

    for (size_t row = 0; row < batch->count; row++) {
        bool known = !column_is_missing(column, row);
        for (size_t i = 0; i < column_size(column, row); i++) {
            uint32_t f = sparse.features[column_indices(column, row)[i]];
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

static bool add_features(struct loader *loader, const struct batch *batch)
{
    for (size_t f = 0; f < loader->set->features.count; f++) {
        struct coded_feature *feature = &loader->set->features.at[f];
        if (feature->kind == FEATURE_CATEGORY)
            add_values(loader, feature, loader->features.at[f + 1].from, batch);
        else if (feature->kind == FEATURE_NUMBER)
            add_numbers(feature, loader->features.at[f + 1].from, batch);
    }
    for (size_t i = 0; i < loader->sparse.count; i++)
        if (!add_sparse(loader, loader->sparse.at[i], batch))
            return false;
    return true;
}

static bool check_weight(const struct loader *loader, const struct batch *batch, size_t row,
                         double weight)
{
    if (isnan(weight))
        return fail("row %lld has no weight in '%s'; give it one, or drop it with adit-filter",
                    (long long)batch->origins.at[row], loader->weight_name);
    return (weight >= 0 && isfinite(weight)) ||
           fail("row %lld has the weight %g in '%s'; a weight must be finite, and 0 or more",
                (long long)batch->origins.at[row], weight, loader->weight_name);
}

/* Drops the rows without a class, and those that weigh nothing. */
static bool choose_rows(struct loader *loader, struct batch *batch)
{
    struct selector target = loader->choice.target;
    struct selector weights = loader->choice.weight;

    loader->kept.count = 0;
    for (uint32_t row = 0; row < batch->count; row++) {
        double number = target.type == TYPE_FLOAT ? selector_number(target, batch, row) : 0;
        if (isnan(number) || column_is_missing(batch_column(batch, target.column), row)) {
            loader->classless++;
            continue;
        }
        if (number != floor(number))
            return fail(
                "the class '%s' holds measurements, such as %g in row %lld; name another with --target, use --type, or predict it with gria-fit",
                loader->set->target.name, number, (long long)batch->origins.at[row]);
        double weight = loader->weight_name ? selector_number(weights, batch, row) : 1;
        if (!check_weight(loader, batch, row, weight))
            return false;
        if (weight == 0)
            continue;
        array_push(&loader->kept, row);
        if (loader->weight_name)
            array_push(&loader->set->weights, weight);
    }
    if (loader->kept.count < batch->count)
        batch_keep(batch, loader->kept.at, loader->kept.count);
    return true;
}

static bool spool_run(struct loader *loader)
{
    struct training_set *set = loader->set;

    for (size_t f = 0; f < set->features.count; f++) {
        real_array *numbers = &set->features.at[f].numbers;
        if (set->features.at[f].kind != FEATURE_NUMBER)
            continue;
        if (!spool_append(&set->spool, numbers->at, numbers->count * sizeof *numbers->at))
            return false;
        numbers->count = 0;
    }
    array_push(&set->run_rows, loader->held_rows);
    loader->held_rows = 0;
    return true;
}

bool training_set_numbers(const struct training_set *set, size_t feature, real_array *numbers)
{
    const struct coded_feature *own = &set->features.at[feature];

    numbers->count = 0;
    for (size_t run = 0; run < set->run_rows.count; run++) {
        size_t rows = set->run_rows.at[run];
        size_t offset = numbers->count * set->dense_numbers + rows * own->place;
        if (!spool_read(&set->spool, offset * sizeof(double), array_extend(numbers, rows),
                        rows * sizeof(double)))
            return false;
    }
    array_append(numbers, own->numbers.at, own->numbers.count);
    return true;
}

static bool add_batch(void *context, struct batch *batch, size_t slot)
{
    struct loader *loader = context;

    (void)slot;
    if (!choose_rows(loader, batch))
        return false;
    add_values(loader, &loader->set->target, loader->choice.target, batch);
    if (!add_features(loader, batch))
        return false;
    loader->set->rows += batch->count;
    loader->held_rows += batch->count;
    if (loader->set->spooling &&
        loader->held_rows * loader->set->dense_numbers * sizeof(double) >= RUN_BYTES &&
        !spool_run(loader))
        return false;
    return loader->set->rows <= MAX_ROWS ||
           fail("there are more than the limit of %zu rows", MAX_ROWS);
}

static void finish_values(struct coded_feature *feature)
{
    feature->values = feature->values ? feature->values : &feature->own_values;
    feature->size = (uint32_t)feature->values->count;
    for (size_t row = 0; row < feature->codes.count; row++) {
        feature->has_unknowns |= feature->codes.at[row] == NOT_YET_KNOWN;
        feature->codes.at[row] = MIN(feature->codes.at[row], feature->size);
    }
}

static void finish_category(void *context, size_t f)
{
    struct training_set *set = context;

    if (set->features.at[f].kind == FEATURE_CATEGORY)
        finish_values(&set->features.at[f]);
}

void training_set_report_suspects(const struct training_set *set, const struct extremes *extremes)
{
    struct suspects suspects = {0};

    suspects_check_values(&suspects, text_of(set->target.name), set->target.values);
    for (size_t f = 0; f < set->features.count; f++) {
        const struct coded_feature *feature = &set->features.at[f];
        if (feature->kind == FEATURE_CATEGORY)
            suspects_check_values(&suspects, text_of(feature->name), feature->values);
        else if (feature->kind == FEATURE_NUMBER)
            suspects_check_numbers(&suspects, text_of(feature->name), &extremes[f]);
    }
    suspects_report(&suspects);
}

static void code_feature(void *context, size_t f)
{
    struct training_set *set = context;

    if (set->features.at[f].kind != FEATURE_CATEGORY)
        feature_rank(&set->features.at[f], set->rows);
    feature_narrow(&set->features.at[f]);
}

void training_set_code(struct training_set *set)
{
    struct extremes *extremes = memory_zeroed(set->features.count, sizeof *extremes);

    team_for(set->features.count, code_feature, set);
    set->complete = true;
    for (size_t f = 0; f < set->features.count; f++) {
        const real_array *numbers = &set->features.at[f].numbers; /* which ascend */
        size_t ends = MIN(numbers->count, 2);
        set->complete &= !set->features.at[f].has_unknowns;
        extremes[f] = NO_EXTREMES;
        if (!ends)
            continue;
        extremes_add(&extremes[f], numbers->at, ends, 1);
        extremes_add(&extremes[f], numbers->at + numbers->count - ends, ends, 1);
    }
    training_set_report_suspects(set, extremes);
    free(extremes);
}

/* By way of the greatest, so that no sum overflows. */
static void scale_to_mean_1(real_array *weights)
{
    double most = 0;
    double sum = 0;

    for (size_t row = 0; row < weights->count; row++)
        most = fmax(most, weights->at[row]);
    for (size_t row = 0; row < weights->count; row++)
        sum += weights->at[row] /= most;
    for (size_t row = 0; row < weights->count; row++)
        weights->at[row] *= (double)weights->count / sum;
}

static void warn_of_many_classes(const struct loader *loader, bool named)
{
    const struct training_set *set = loader->set;
    bool numbers = type_is_number(loader->choice.target.type);

    if ((set->rows > FEW_ROWS && set->target.size > set->rows / 2) ||
        (numbers && !named && set->target.size > MOST_NUMBERED_CLASSES))
        warn("the class '%s' has %u values in %zu rows; check --target%s", set->target.name,
             set->target.size, set->rows, numbers ? ", or predict a quantity with gria-fit" : "");
}

static bool finish(const struct loader *loader, const struct feature_options *columns)
{
    struct training_set *set = loader->set;

    finish_values(&set->target);
    if (!set->rows)
        return fail("no row has a class in '%s'%s, so there is nothing to learn from",
                    set->target.name, columns->weight ? " and a weight above 0" : "");
    if (set->target.size == 1 && !columns->target)
        return fail_constant_target(set->target.name);
    if (set->target.size > MAX_CLASSES)
        return fail("'%s' has %u classes, and the limit is %d; name another with --target",
                    set->target.name, set->target.size, MAX_CLASSES);
    if (loader->classless)
        warn("left out %zu row%s with no class", loader->classless, PLURAL(loader->classless));
    warn_of_many_classes(loader, columns->target);
    team_for(set->features.count, finish_category, set);
    scale_to_mean_1(&set->weights);
    return true;
}

bool training_set_read(struct training_set *set, struct reader *input,
                       const struct feature_options *columns)
{
    struct loader loader = {.set = set, .weight_name = columns->weight};
    struct flow flow = {.pipeline.name = "loading"};

    flow_read(&flow, input);
    flow_add_ordered(&flow, "gather", add_batch, &loader);
    bool ok = choose_features(&loader, &input->head.schema, columns) && flow_run(&flow, NULL) &&
              finish(&loader, columns);
    for (size_t i = 0; i < loader.sparse.count; i++)
        free(loader.sparse.at[i].features);
    array_free(&loader.sparse);
    features_free(&loader.features);
    choice_free(&loader.choice);
    array_free(&loader.kept);
    array_free(&loader.digits);
    return ok;
}

void training_set_free(struct training_set *set)
{
    free(set->originals);
    for (size_t f = 0; f < set->features.count; f++)
        feature_free(&set->features.at[f]);
    array_free(&set->features);
    feature_free(&set->target);
    array_free(&set->weights);
    spool_free(&set->spool);
    array_free(&set->run_rows);
}
