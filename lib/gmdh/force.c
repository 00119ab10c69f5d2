/* Reads the terms that the user forces, which are spelt as formula_name_term spells them. */
#include "lib/base/number.h"
#include "lib/gmdh/terms.h"

/* N stands for the source, K for a knot, J for its negative, and V for values between bars. */
static const struct spelling_of_shape {
    const char *pattern;
    enum shape shape;
} spellings[] = {
    {"N", SHAPE_PLAIN},
    {"log(N)", SHAPE_LOG},
    {"missing(N)", SHAPE_MISSING},
    {"max(N,0)", SHAPE_BEND_UP},
    {"max(N-K,0)", SHAPE_BEND_UP},
    {"max(N+J,0)", SHAPE_BEND_UP},
    {"max(-N,0)", SHAPE_BEND_DOWN},
    {"max(K-N,0)", SHAPE_BEND_DOWN},
    {"N>K", SHAPE_ABOVE},
    {"N<=K", SHAPE_AT_MOST},
    {"N=V", SHAPE_GROUP},
};

/* One way to read the factor that a text starts with. */
struct reading {
    size_t source;
    enum shape shape;
    double knot;
    real_array members;
    const char *end; /* NULL if there is none */
};

struct matcher {
    const struct formula_source *source;
    struct text name;
    bool bracketed;
    struct reading found;
};

static bool match(struct matcher *matcher, const char *pattern, const char *at);

static const char *skip(const char *at, struct text start)
{
    return strncmp(at, start.at, start.length) == 0 ? at + start.length : NULL;
}

static bool match_after_member(struct matcher *matcher, const char *pattern, const char *at,
                               double member)
{
    array_push(&matcher->found.members, member);
    if (*at == '|' ? match(matcher, pattern, at + 1) : match(matcher, pattern + 1, at))
        return true;
    matcher->found.members.count--;
    return false;
}

static bool match_number(struct matcher *matcher, const char *pattern, const char *at)
{
    struct date_reading dates = matcher->source->dates;

    for (struct text text = {at, strcspn(at, "|*^),")}; text.length; text.length--) {
        struct number number = number_parse(text);
        double value = number_is_plain(number) ? number.real : NAN;
        if (dates.unit)
            value = date_parse_as(text, dates.unit, dates.order);
        if (!isfinite(value))
            continue;
        matcher->found.knot = *pattern == 'J' ? -value : value;
        if (*pattern == 'V' ? match_after_member(matcher, pattern, at + text.length, value)
                            : match(matcher, pattern + 1, at + text.length))
            return true;
    }
    return false;
}

static bool match_value(struct matcher *matcher, const char *pattern, const char *at)
{
    byte_array name = {0};
    bool found = false;

    for (size_t code = 0; !found && code < matcher->source->values.count; code++) {
        name.count = 0;
        formula_name_value(matcher->source, (double)code, &name);
        const char *rest = skip(at, (struct text){name.at, name.count});
        found = rest && match_after_member(matcher, pattern, rest, (double)code);
    }
    array_free(&name);
    return found;
}

static bool match(struct matcher *matcher, const char *pattern, const char *at)
{
    if (!at)
        return false;
    if (*pattern == 'N')
        return match(matcher, pattern + 1, skip(at, matcher->name));
    if (*pattern == 'V' && matcher->source->kind == FEATURE_CATEGORY)
        return match_value(matcher, pattern, at);
    if (*pattern == 'K' || *pattern == 'J' || *pattern == 'V')
        return match_number(matcher, pattern, at);
    if (*pattern)
        return *at == *pattern && match(matcher, pattern + 1, at + 1);
    if (matcher->bracketed && *at++ != ')')
        return false;
    matcher->found.end = at;
    return strchr("*^", *at);
}

/* Keeps a reading that is longer than the best so far. */
static void try_name(struct reading *best, const struct formula *formula, size_t source,
                     struct text name, const char *text)
{
    for (size_t i = 0; i < 2 * COUNT_OF(spellings); i++) {
        struct spelling_of_shape spelling = spellings[i / 2];
        struct matcher matcher = {&formula->sources.at[source], name, .bracketed = i % 2,
                                  .found = {source, .shape = spelling.shape}};
        if ((matcher.source->kind != FEATURE_CATEGORY || spelling.shape == SHAPE_GROUP) &&
            (!matcher.bracketed || *text == '(') &&
            match(&matcher, spelling.pattern, text + matcher.bracketed) &&
            (!best->end || matcher.found.end > best->end))
            SWAP(struct reading, *best, matcher.found);
        array_free(&matcher.found.members);
    }
}

/* A name may lack its backquotes, but then yields to a factor that is written so. */
static struct reading read_factor(const struct formula *formula, const char *text)
{
    struct reading best = {0};
    byte_array name = {0};

    for (size_t s = FIRST_SOURCE; s < formula->sources.count; s++) {
        name.count = 0;
        formula_name_source(&formula->sources.at[s], &name);
        try_name(&best, formula, s, (struct text){name.at, name.count}, text);
    }
    for (size_t s = FIRST_SOURCE; s < formula->sources.count; s++)
        if (!formula->sources.at[s].lag)
            try_name(&best, formula, s, text_of(formula->sources.at[s].column), text);
    array_free(&name);
    return best;
}

static bool fail_unknown(const struct inputs *inputs, const char *text, const struct schema *schema)
{
    struct nearest nearest = {.typed = {text, strcspn(text, "*^")}};
    struct dictionary names = {0};
    byte_array name = {0};

    for (size_t c = 0; c < schema->count; c++)
        if (schema->at[c]->role == ROLE_IDENTIFIER && text_is(nearest.typed, schema->at[c]->name))
            return fail_usage(
                "'%s' is an identifier, and so no input; to use it, read the table with --type '%s=float'",
                schema->at[c]->name, schema->at[c]->name);
    for (uint32_t i = FIRST_INPUT; i < inputs->listed; i++) {
        name.count = 0;
        formula_name_term(inputs->formula, &i, 1, &name);
        size_t code = dictionary_add(&names, (struct text){name.at, name.count});
        nearest_offer(&nearest, dictionary_text(&names, code));
    }
    if (nearest.best.at)
        error_set(ERROR_USAGE, "no input '%.*s'; the nearest is '%.*s'", TEXT_ARGS(nearest.typed),
                  TEXT_ARGS(nearest.best));
    else
        error_set(ERROR_USAGE, "no input '%.*s': there are none", TEXT_ARGS(nearest.typed));
    dictionary_free(&names);
    array_free(&name);
    return false;
}

static bool check_varies(const struct inputs *inputs, uint32_t input)
{
    byte_array name = {0};

    if (!inputs->facts.at[input].constant)
        return true;
    formula_name_term(inputs->formula, &input, 1, &name);
    error_set(ERROR_DATA, "'%.*s' is constant in the fitted rows", (int)name.count, name.at);
    array_free(&name);
    return false;
}

static bool find_group(struct inputs *inputs, struct reading *reading, uint32_t *input)
{
    const real_array *members = &reading->members;
    bool is_text = inputs->formula->sources.at[reading->source].kind == FEATURE_CATEGORY;

    *input = inputs_group(inputs, reading->source, members->at, members->count);
    for (size_t i = 0; i < members->count; i++) {
        if (i && members->at[i] == members->at[i - 1])
            return fail_usage("a group has a value twice");
        if (is_text &&
            !check_varies(inputs, inputs_group(inputs, reading->source, &members->at[i], 1)))
            return false;
    }
    return true;
}

/* The default search multiplies numbers as they are, and the others centre them first. */
static bool find_input(struct inputs *inputs, struct reading *reading, bool alone, uint32_t *input)
{
    const struct formula_source *source = &inputs->formula->sources.at[reading->source];

    if (reading->shape == SHAPE_GROUP)
        return find_group(inputs, reading, input);
    if (reading->shape == SHAPE_LOG && !(source->range.low > 0))
        return fail("'%s' has no logarithm, as it goes down to %g", source->column,
                    source->range.low);
    *input = inputs->sources[reading->source].first;
    if (reading->shape != SHAPE_MISSING && !check_varies(inputs, *input))
        return false;
    if (reading->shape != SHAPE_PLAIN || (inputs->settings->shapes && !alone))
        *input = inputs_shape(inputs, reading->source, reading->shape, reading->knot);
    return true;
}

static bool force_product(struct terms *terms, const char *name, const struct schema *schema)
{
    struct inputs *inputs = terms->inputs;
    uint32_t factors[MAX_FORMULA_DEGREE];
    size_t degree = 0;

    for (struct text rest = text_of(name); rest.at;) {
        struct reading reading = read_factor(inputs->formula, rest.at);
        uint32_t input = 0;
        if (!reading.end)
            return fail_unknown(inputs, rest.at, schema);
        bool ok = find_input(inputs, &reading, !degree && !*reading.end, &input);
        array_free(&reading.members);
        if (!ok)
            return false;
        rest = text_of(reading.end);
        struct text suffix = text_split(&rest, '*');
        size_t power =
            suffix.length ? number_parse_count((struct text){suffix.at + 1, suffix.length - 1}) : 1;
        if (!power || power > MAX_FORMULA_DEGREE - degree)
            return fail_usage("expected a term such as x, x^2 or a*b, of a degree up to %d",
                              MAX_FORMULA_DEGREE);
        while (power--)
            factors[degree++] = input;
    }
    if (factors_are_degenerate(inputs, factors, degree))
        return fail_usage("a term can have only one indicator of a column, and then no more of it");
    terms_add(terms, factors, degree);
    return true;
}

bool terms_force(struct terms *terms, const char *name, const struct schema *schema)
{
    const struct inputs *inputs = terms->inputs;
    bool is_text = false;

    for (uint32_t i = FIRST_INPUT; i < inputs->listed; i++) {
        const struct formula_source *source = formula_source_of(inputs->formula, i);
        if (source->kind != FEATURE_CATEGORY || strcmp(source->column, name) != 0)
            continue;
        is_text = true;
        if (!inputs->facts.at[i].implied && !inputs->facts.at[i].constant)
            terms_add(terms, &i, 1);
    }
    bool ok = is_text || force_product(terms, name, schema) || fail_at("--force %s", name);
    terms->forced = terms_count(terms);
    return ok;
}
