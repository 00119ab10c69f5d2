#include "lib/tree/matching.h"

#include "lib/base/pipeline.h"

/* A discrete attribute's values in one batch. */
struct coded_column {
    real_array codes;   /* as a value_function gives them */
    size_array nominal; /* for each of a nominal's codes met so far: the tree's, plus 2; else 0 */
    size_t unseen;      /* in all of this slot's batches */
};

struct case_reader {
    _Alignas(CACHE_LINE) const struct matching *matching;
    const struct batch *batch;
    size_t row;
    struct coded_column *coded; /* for each attribute */
    struct classifier classifier;
    byte_array digits;
};

/* The entries of all sparse vectors, by their labels. */
struct terms {
    bool offered;
    struct dictionary labels;
    ARRAY(struct selector) selectors;
};

static void add_terms(struct terms *terms, const struct table *labels, size_t column)
{
    byte_array label = {0};

    terms->offered = true;
    for (size_t entry = 0; entry < labels->records.count; entry++) {
        label.count = 0;
        table_label(labels, entry, &label);
        size_t code = dictionary_add(&terms->labels, (struct text){label.at, label.count});
        if (code == terms->selectors.count)
            array_push(&terms->selectors, (struct selector){column, entry, TYPE_FLOAT});
    }
    array_free(&label);
}

static bool match(struct selector *selector, const struct tree_attribute *attribute,
                  const struct schema *schema, const struct terms *terms)
{
    struct text name = text_of(attribute->name);

    if (attribute->kind == ATTRIBUTE_DISCRETE)
        return selector_find_scalar(selector, schema, name);
    if (attribute->kind == ATTRIBUTE_CONTINUOUS || !terms->offered)
        return selector_find_number(selector, schema, name);
    size_t code = dictionary_find(&terms->labels, name);
    *selector = code < terms->selectors.count ? terms->selectors.at[code]
                                              : (struct selector){.column = NO_COLUMN};
    return true;
}

static bool match_all(struct matching *matching, const struct schema *schema)
{
    const struct tree *tree = matching->tree;
    struct terms terms = {0};
    size_t absent = 0;
    bool ok = true;

    for (size_t c = 0; c < schema->count; c++)
        if (schema->at[c]->type == TYPE_SPARSE)
            add_terms(&terms, schema->at[c]->labels, c);
    for (size_t a = 0; ok && a < tree->attributes.count; a++) {
        ok = match(&matching->selectors[a], &tree->attributes.at[a], schema, &terms);
        absent += matching->selectors[a].column == NO_COLUMN;
    }
    if (ok && absent)
        warn("the input's vocabulary lacks %zu term%s that the model tests, taken as 0", absent,
             PLURAL(absent));
    dictionary_free(&terms.labels);
    array_free(&terms.selectors);
    return ok || fail_at("the input does not suit the model");
}

bool matching_init(struct matching *matching, const struct tree *tree, const struct schema *schema)
{
    matching->tree = tree;
    ALLOCATE(matching->selectors, tree->attributes.count);
    matching->slots = memory_aligned(pipeline_slots(), sizeof *matching->slots);
    for (size_t slot = 0; slot < pipeline_slots(); slot++) {
        matching->slots[slot].matching = matching;
        matching->slots[slot].classifier.tree = tree;
        ALLOCATE(matching->slots[slot].coded, tree->attributes.count);
    }
    return match_all(matching, schema);
}

/* Each of a nominal's values is looked up once. Adding 2 wraps DICTIONARY_ABSENT round to 1. */
static size_t translate(size_array *known, const struct dictionary *values,
                        const struct column *column, size_t row)
{
    size_t code = (size_t)column->integers.at[row];

    array_pad(known, code + 1);
    if (!known->at[code])
        known->at[code] = dictionary_find(values, column_text(column, row)) + 2;
    return known->at[code] - 2;
}

static void code_values(struct case_reader *reader, size_t attribute)
{
    const struct dictionary *values = &reader->matching->tree->attributes.at[attribute].values;
    struct selector selector = reader->matching->selectors[attribute];
    const struct batch *batch = reader->batch;
    const struct column *column = batch_column(batch, selector.column);
    struct coded_column *coded = &reader->coded[attribute];
    double *codes = array_resize(&coded->codes, batch->count);

    for (size_t row = 0; row < batch->count; row++) {
        codes[row] = NAN;
        if (column_is_missing(column, row))
            continue;
        size_t code =
            selector.type == TYPE_NOMINAL
                ? translate(&coded->nominal, values, column, row)
                : dictionary_find(values, selector_text(selector, batch, row, &reader->digits));
        if (code == DICTIONARY_ABSENT)
            coded->unseen++;
        else
            codes[row] = (uint32_t)code;
    }
}

void matching_begin(struct matching *matching, const struct batch *batch, size_t slot)
{
    matching->slots[slot].batch = batch;
    for (size_t a = 0; a < matching->tree->attributes.count; a++)
        if (matching->tree->attributes.at[a].kind == ATTRIBUTE_DISCRETE)
            code_values(&matching->slots[slot], a);
}

static double value_of(void *context, size_t attribute)
{
    const struct case_reader *reader = context;
    const struct selector *selector = &reader->matching->selectors[attribute];

    if (reader->coded[attribute].codes.at)
        return reader->coded[attribute].codes.at[reader->row];
    if (selector->column == NO_COLUMN)
        return 0;
    return selector_number(*selector, reader->batch, reader->row);
}

uint32_t matching_classify(struct matching *matching, size_t slot, size_t row,
                           const double **probabilities)
{
    struct case_reader *reader = &matching->slots[slot];

    reader->row = row;
    uint32_t class = tree_classify(&reader->classifier, value_of, reader);
    *probabilities = reader->classifier.totals.at;
    return class;
}

void matching_report(const struct matching *matching)
{
    for (size_t a = 0; a < matching->tree->attributes.count; a++) {
        size_t unseen = 0;
        for (size_t slot = 0; slot < pipeline_slots(); slot++)
            unseen += matching->slots[slot].coded[a].unseen;
        if (unseen)
            warn("column '%s' has %zu value%s that the model never saw, taken as unknown",
                 matching->tree->attributes.at[a].name, unseen, PLURAL(unseen));
    }
}

void matching_free(struct matching *matching)
{
    for (size_t slot = 0; slot < pipeline_slots(); slot++) {
        struct case_reader *reader = &matching->slots[slot];
        for (size_t a = 0; a < matching->tree->attributes.count; a++) {
            array_free(&reader->coded[a].codes);
            array_free(&reader->coded[a].nominal);
        }
        free(reader->coded);
        classifier_free(&reader->classifier);
        array_free(&reader->digits);
    }
    free(matching->slots);
    free(matching->selectors);
}
