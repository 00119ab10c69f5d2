/*
 * Each column that the formula reads becomes a series of doubles, led by as many of the records
 * before the batch as its lags reach. Handing those on is the only step that must go in order.
 */
#include "lib/formula/predict.h"

#include "formats/record/entries.h"
#include "formats/record/flow.h"
#include "formats/record/prediction.h"
#include "formats/text/hints.h"

#define NEW_VALUE (-1.0)

enum { BLOCK = 256 };

struct source {
    const char *name;
    enum input_kind kind;
    struct dictionary values; /* of a text column, whose series holds their codes */
    size_t reach;             /* its greatest lag */
    struct selector selector;
    double *latest; /* so many values from the end of the batches so far */
    _Atomic size_t unseen;
};

/* Where one of the formula's inputs comes from. */
struct feed {
    size_t source;
    double code; /* of an indicator's value */
    bool used;
};

struct workspace {
    real_array *series;      /* for each source */
    double (*scaled)[BLOCK]; /* for each input */
};

struct formula_predictor {
    const struct formula *formula;
    struct source *sources;
    size_t source_count;
    struct feed *feeds;
    size_t reach;
    const struct field *predicted;
    size_t place; /* of that field */
    struct workspace *slots;
    _Atomic size_t unpredicted;
};

static void add_feed(struct formula_predictor *predictor, struct dictionary *keys, size_t index)
{
    const struct formula_input *input = &predictor->formula->inputs.at[index];
    struct feed *feed = &predictor->feeds[index];
    byte_array key = {0};

    bytes_printf(&key, "%s %s", input_kind_names[input->kind], input->column);
    feed->source = dictionary_add(keys, text_of(key.at));
    struct source *source = &predictor->sources[feed->source];
    source->name = input->column;
    source->kind = input->kind;
    if (input->value)
        feed->code = (double)dictionary_add(&source->values, text_of(input->value));
    if (feed->used)
        source->reach = MAX(source->reach, input->lag);
    predictor->reach = MAX(predictor->reach, source->reach);
    array_free(&key);
}

struct formula_predictor *formula_predictor_create(const struct formula *formula)
{
    struct formula_predictor *predictor = memory_zeroed(1, sizeof *predictor);
    struct dictionary keys = {0};

    predictor->formula = formula;
    ALLOCATE(predictor->sources, formula->inputs.count);
    ALLOCATE(predictor->feeds, formula->inputs.count);
    for (size_t f = 0; f < formula->scaled.factors.count; f++)
        predictor->feeds[formula->scaled.factors.at[f]].used = true;
    for (size_t i = 0; i < formula->inputs.count; i++)
        add_feed(predictor, &keys, i);
    predictor->source_count = keys.count;
    dictionary_free(&keys);
    return predictor;
}

void formula_predictor_list_types(const struct formula_predictor *predictor, string_array *types)
{
    for (size_t s = 0; s < predictor->source_count; s++) {
        const struct source *source = &predictor->sources[s];
        if (source->kind == INPUT_INDICATOR)
            hint_categories(types, source->name, &source->values);
        else
            hint_numbers(types, source->name);
    }
}

static bool match(struct source *source, struct entries *entries)
{
    struct text name = text_of(source->name);

    if (source->kind == INPUT_INDICATOR)
        return selector_find_scalar(&source->selector, entries->schema, name);
    if (source->kind == INPUT_NUMBER)
        return selector_find_number(&source->selector, entries->schema, name);
    return entries_find(entries, &source->selector, name);
}

bool formula_predictor_match(struct formula_predictor *predictor, struct head *head)
{
    struct entries entries;
    bool ok = true;

    entries_init(&entries, &head->schema);
    for (size_t s = 0; ok && s < predictor->source_count; s++)
        ok = match(&predictor->sources[s], &entries);
    if (ok)
        entries_report(&entries);
    entries_free(&entries);
    if (!ok)
        return fail_at("the input does not suit the model");
    predictor->place = head_put_column(head, "predicted", TYPE_FLOAT, ROLE_ANNOTATION);
    predictor->predicted = head->schema.at[predictor->place];
    prediction_note_target(head, predictor->formula->target);
    return true;
}

static void read_codes(struct source *source, const struct batch *batch, double *codes)
{
    byte_array digits = {0};
    size_t unseen = 0;

    for (size_t row = 0; row < batch->count; row++) {
        struct text text = selector_text(source->selector, batch, row, &digits);
        size_t code = dictionary_find(&source->values, text);
        codes[row] = code != DICTIONARY_ABSENT ? (double)code : text.length ? NEW_VALUE : NAN;
        unseen += codes[row] == NEW_VALUE;
    }
    source->unseen += unseen;
    array_free(&digits);
}

static void read_numbers(struct selector selector, const struct batch *batch, double *numbers)
{
    for (size_t row = 0; row < batch->count; row++)
        numbers[row] = selector.column == NO_COLUMN ? 0 : selector_number(selector, batch, row);
}

static bool gather(void *context, struct batch *batch, size_t slot)
{
    struct formula_predictor *predictor = context;

    for (size_t s = 0; s < predictor->source_count; s++) {
        struct source *source = &predictor->sources[s];
        double *series =
            array_resize(&predictor->slots[slot].series[s], source->reach + batch->count);
        if (source->kind == INPUT_INDICATOR)
            read_codes(source, batch, series + source->reach);
        else
            read_numbers(source->selector, batch, series + source->reach);
    }
    return true;
}

static bool hand_on(void *context, struct batch *batch, size_t slot)
{
    const struct formula_predictor *predictor = context;

    for (size_t s = 0; s < predictor->source_count; s++) {
        const struct source *source = &predictor->sources[s];
        double *series = predictor->slots[slot].series[s].at;
        memcpy(series, source->latest, source->reach * sizeof *series);
        memcpy(source->latest, series + batch->count, source->reach * sizeof *series);
    }
    return true;
}

static void scale_inputs(const struct formula_predictor *predictor, const struct workspace *space,
                         size_t first, size_t count)
{
    for (size_t i = 0; i < predictor->formula->inputs.count; i++) {
        struct formula_input input = predictor->formula->inputs.at[i];
        struct feed feed = predictor->feeds[i];
        if (!feed.used)
            continue;
        const double *series = space->series[feed.source].at +
                               predictor->sources[feed.source].reach - input.lag + first;
        for (size_t row = 0; row < count; row++) {
            double x = input.value && !isnan(series[row]) ? series[row] == feed.code : series[row];
            space->scaled[i][row] = (x - input.centre) / input.scale;
        }
    }
}

/* The intercept comes last, since it may dwarf the rest. */
static void sum_terms(const struct formula *formula, double (*scaled)[BLOCK], size_t count,
                      double *restrict sums)
{
    double products[BLOCK];

    memset(sums, 0, count * sizeof *sums);
    for (size_t t = 0; t < formula->scaled.terms.count; t++) {
        const struct formula_term *term = &formula->scaled.terms.at[t];
        const uint32_t *factors = polynomial_factors(&formula->scaled, t);
        for (size_t row = 0; row < count; row++)
            products[row] = term->coefficient;
        for (size_t f = 0; f < term->degree; f++)
            for (size_t row = 0; row < count; row++)
                products[row] *= scaled[factors[f]][row];
        for (size_t row = 0; row < count; row++)
            sums[row] += products[row];
    }
    for (size_t row = 0; row < count; row++)
        sums[row] += formula->intercept;
}

static bool predict(void *context, struct batch *batch, size_t slot)
{
    struct formula_predictor *predictor = context;
    struct column *column = batch_reset_column(batch, predictor->place, predictor->predicted);
    double *predictions = array_resize(&column->reals, batch->count);
    size_t unpredicted = 0;

    column->count = batch->count;
    for (size_t first = 0; first < batch->count; first += BLOCK) {
        size_t count = MIN(batch->count - first, BLOCK);
        scale_inputs(predictor, &predictor->slots[slot], first, count);
        sum_terms(predictor->formula, predictor->slots[slot].scaled, count, predictions + first);
    }
    for (size_t row = 0; row < batch->count; row++) {
        if (!isfinite(predictions[row])) {
            predictions[row] = NAN;
            unpredicted++;
        }
    }
    predictor->unpredicted += unpredicted;
    return true;
}

static bool prepare(struct formula_predictor *predictor)
{
    double values = 0;

    for (size_t s = 0; s < predictor->source_count; s++)
        values += (double)predictor->sources[s].reach;
    if (!memory_check_fits(values * sizeof(double) * (double)(pipeline_slots() + 1),
                           "the past that the model's lags reach"))
        return false;
    for (size_t s = 0; s < predictor->source_count; s++) {
        struct source *source = &predictor->sources[s];
        ALLOCATE(source->latest, source->reach);
        for (size_t i = 0; i < source->reach; i++)
            source->latest[i] = NAN;
    }
    ALLOCATE(predictor->slots, pipeline_slots());
    for (size_t slot = 0; slot < pipeline_slots(); slot++) {
        ALLOCATE(predictor->slots[slot].series, predictor->source_count);
        ALLOCATE(predictor->slots[slot].scaled, predictor->formula->inputs.count);
    }
    return true;
}

static void report(const struct formula_predictor *predictor, size_t records)
{
    size_t early = MIN(predictor->reach, records);
    size_t others = predictor->unpredicted - early;

    for (size_t s = 0; s < predictor->source_count; s++) {
        size_t unseen = predictor->sources[s].unseen;
        if (unseen)
            warn(
                "column '%s' has %zu value%s that the model never saw, for which its indicators are 0",
                predictor->sources[s].name, unseen, PLURAL(unseen));
    }
    if (early)
        warn("no prediction for the first %zu record%s, since the model looks %zu back", early,
             PLURAL(early), predictor->reach);
    if (others)
        warn("no prediction for %zu record%s, where a value is missing or too large", others,
             PLURAL(others));
}

bool formula_predictor_run(struct formula_predictor *predictor, struct reader *input,
                           struct writer *output)
{
    struct flow flow = {0};

    flow_read(&flow, input);
    flow_add_parallel(&flow, "gather", gather, predictor);
    if (predictor->reach)
        flow_add_ordered(&flow, "lags", hand_on, predictor);
    flow_add_parallel(&flow, "predict", predict, predictor);
    if (!prepare(predictor) || !flow_run(&flow, output))
        return false;
    report(predictor, input->records);
    return true;
}

void formula_predictor_free(struct formula_predictor *predictor)
{
    for (size_t slot = 0; predictor->slots && slot < pipeline_slots(); slot++) {
        for (size_t s = 0; s < predictor->source_count; s++)
            array_free(&predictor->slots[slot].series[s]);
        free(predictor->slots[slot].series);
        free(predictor->slots[slot].scaled);
    }
    for (size_t s = 0; s < predictor->source_count; s++) {
        dictionary_free(&predictor->sources[s].values);
        free(predictor->sources[s].latest);
    }
    free(predictor->slots);
    free(predictor->sources);
    free(predictor->feeds);
    free(predictor);
}
