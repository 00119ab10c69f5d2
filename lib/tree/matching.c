#include "lib/tree/matching.h"

#include "formats/record/entries.h"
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

static bool match(struct selector *selector, const struct tree_attribute *attribute,
                  struct entries *entries)
{
    struct text name = text_of(attribute->name);

    if (attribute->kind == ATTRIBUTE_DISCRETE)
        return selector_find_scalar(selector, entries->schema, name);
    if (attribute->kind == ATTRIBUTE_CONTINUOUS)
        return selector_find_number(selector, entries->schema, name);
    return entries_find(entries, selector, name);
}

static bool match_all(struct matching *matching, const struct schema *schema)
{
    const struct tree *tree = matching->tree;
    struct entries entries;
    bool ok = true;

    entries_init(&entries, schema);
    for (size_t a = 0; ok && a < tree->attributes.count; a++)
        ok = match(&matching->selectors[a], &tree->attributes.at[a], &entries);
    if (ok)
        entries_report(&entries);
    entries_free(&entries);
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
