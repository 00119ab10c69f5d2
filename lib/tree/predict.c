#include "lib/tree/predict.h"

#include "formats/record/flow.h"
#include "formats/record/prediction.h"
#include "formats/text/hints.h"
#include "lib/base/number.h"
#include "lib/tree/matching.h"

enum { PREDICTED, PROBABILITY, PROBABILITIES, MOST_ADDED };

struct testing {
    struct matching matching;
    struct selector truth;
    _Atomic size_t rows;
    _Atomic size_t errors;
    _Atomic size_t strangers; /* rows of a class that the tree never saw */
};

struct tree_predictor {
    struct matching matching;
    const struct schema *schema;
    size_t added;
    size_t places[MOST_ADDED]; /* in the schema */
};

static bool count_errors(void *context, struct batch *batch, size_t slot)
{
    struct testing *testing = context;
    const struct dictionary *classes = &testing->matching.tree->classes;
    const double *probabilities;
    byte_array digits = {0};
    size_t rows = 0;
    size_t errors = 0;
    size_t strangers = 0;

    matching_begin(&testing->matching, batch, slot);
    for (size_t row = 0; row < batch->count; row++) {
        struct text truth = selector_text(testing->truth, batch, row, &digits);
        if (!truth.length)
            continue;
        uint32_t class = matching_classify(&testing->matching, slot, row, &probabilities);
        errors += !text_equal(truth, dictionary_text(classes, class));
        strangers += dictionary_find(classes, truth) == DICTIONARY_ABSENT;
        rows++;
    }
    testing->rows += rows;
    testing->errors += errors;
    testing->strangers += strangers;
    array_free(&digits);
    return true;
}

bool tree_test(const struct tree *tree, struct reader *input, size_t *rows, size_t *errors)
{
    const struct schema *schema = &input->head.schema;
    struct flow flow = {.pipeline.name = "testing"};
    struct testing testing = {0};

    flow_read(&flow, input);
    flow_add_parallel(&flow, "classify", count_errors, &testing);
    bool ok = matching_init(&testing.matching, tree, schema) &&
              selector_find_scalar(&testing.truth, schema, text_of(tree->target)) &&
              flow_run(&flow, NULL);
    size_t classless = input->records - testing.rows;
    size_t strangers = testing.strangers;
    if (ok)
        matching_report(&testing.matching);
    if (ok && classless)
        warn("left %zu row%s with no class out of the test", classless, PLURAL(classless));
    if (ok && strangers)
        warn("counted as errors %zu test row%s of a class that training never saw", strangers,
             PLURAL(strangers));
    matching_free(&testing.matching);
    *rows = testing.rows;
    *errors = testing.errors;
    return (ok && (*rows || fail("no row has a class"))) || fail_at("the test file");
}

/* As they are when they came from a column of numbers, which may have spelt 1 as 1.0 or +1. */
static bool are_spelt_as_numbers(const struct dictionary *classes)
{
    byte_array digits = {0};
    bool same = true;

    for (size_t code = 0; same && code < classes->count; code++) {
        struct number number = number_parse(dictionary_text(classes, code));
        digits.count = 0;
        bytes_put_integer(&digits, number.integer);
        same = number.spelling == SPELLING_INTEGER &&
               text_equal((struct text){digits.at, digits.count}, dictionary_text(classes, code));
    }
    array_free(&digits);
    return same;
}

void tree_list_types(const struct tree *tree, string_array *types)
{
    if (!are_spelt_as_numbers(&tree->classes))
        hint_categories(types, tree->target, &tree->classes);
    for (size_t a = 0; a < tree->attributes.count; a++) {
        const struct tree_attribute *attribute = &tree->attributes.at[a];
        if (attribute->kind == ATTRIBUTE_DISCRETE)
            hint_categories(types, attribute->name, &attribute->values);
        else
            hint_numbers(types, attribute->name);
    }
}

static struct field *add_field(struct tree_predictor *predictor, struct head *head,
                               const char *name, enum type type)
{
    size_t place = head_put_column(head, name, type, ROLE_ANNOTATION);

    predictor->places[predictor->added++] = place;
    return head->schema.at[place];
}

struct tree_predictor *tree_predictor_create(const struct tree *tree, struct head *head,
                                             bool all_probabilities)
{
    struct tree_predictor *predictor = memory_zeroed(1, sizeof *predictor);

    if (!matching_init(&predictor->matching, tree, &head->schema)) {
        matching_free(&predictor->matching);
        free(predictor);
        return NULL;
    }
    predictor->schema = &head->schema;
    struct field *predicted = add_field(predictor, head, "predicted", TYPE_NOMINAL);
    dictionary_add_all(&predicted->values, &tree->classes);
    add_field(predictor, head, "probability", TYPE_FLOAT);
    if (all_probabilities)
        add_field(predictor, head, "probabilities", TYPE_DENSE)->labels = tree_class_labels(tree);
    prediction_note_target(head, tree->target);
    return predictor;
}

static void predict_row(struct tree_predictor *predictor, size_t slot, size_t row,
                        struct column *added)
{
    size_t classes = predictor->matching.tree->classes.count;
    const double *probabilities;
    uint32_t class = matching_classify(&predictor->matching, slot, row, &probabilities);

    column_add_integer(&added[PREDICTED], class);
    column_add_real(&added[PROBABILITY], probabilities[class]);
    if (predictor->added > PROBABILITIES) {
        array_append(&added[PROBABILITIES].reals, probabilities, classes);
        column_end_list(&added[PROBABILITIES], classes);
    }
}

/* The new columns are built behind the rest, since the tree may test those that they replace. */
static bool predict_batch(void *context, struct batch *batch, size_t slot)
{
    struct tree_predictor *predictor = context;
    size_t width = predictor->schema->count;

    for (size_t i = 0; i < predictor->added; i++)
        batch_reset_column(batch, width + i, predictor->schema->at[predictor->places[i]]);
    matching_begin(&predictor->matching, batch, slot);
    for (size_t row = 0; row < batch->count; row++)
        predict_row(predictor, slot, row, batch_column(batch, width));
    for (size_t i = 0; i < predictor->added; i++)
        SWAP(struct column, batch->columns.at[predictor->places[i]], batch->columns.at[width + i]);
    batch->width = width;
    return true;
}

bool tree_predictor_run(struct tree_predictor *predictor, struct reader *input,
                        struct writer *output)
{
    struct flow flow = {0};

    flow_read(&flow, input);
    flow_add_parallel(&flow, "predict", predict_batch, predictor);
    bool ok = flow_run(&flow, output);
    if (ok)
        matching_report(&predictor->matching);
    matching_free(&predictor->matching);
    free(predictor);
    return ok;
}
