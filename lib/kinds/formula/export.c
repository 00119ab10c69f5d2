/* A regression as one expression of SQL, or as the formula of a spreadsheet's cell. */
#include "formats/write/buffered.h"
#include "lib/base/number.h"
#include "lib/kinds/formula/formula.h"
#include "lib/kinds/sql/sql.h"

enum { LONGEST_CELL = 8192, DAYS_BEFORE_1970 = 25569, LETTERS = 26 };

/* The parts of an expression, which the patterns call by these letters after a $. */
enum {
    COLUMN = 'c',
    FILLED = 'f', /* the column, or the fill */
    HELD = 'x',
    FILL = 'm',
    LOW = 'l',
    HIGH = 'h',
    KNOT = 'k',
    GAP_TEST = 'p', /* in SQL whether it is missing, and in a spreadsheet whether it is there */
    IN_GROUP = 'g',
    IN_OTHERS = 'o', /* among the values that the fit saw, but not in the group */
    BLANK_VALUE = 'v',
    SHARE = 's',
    RESULT = 'r',
    SUM = 't'
};

struct writing;

struct dialect {
    const char *shapes[SHAPES];
    const char *category;      /* a group of its values */
    const char *bare_category; /* the same, if it has no fill and no shares */
    const char *filled;
    const char *held, *held_result;
    const char *nothing; /* the result where a value is missing and has no fill */
    const char *sum, *plus, *minus, *times;
    void (*put_real)(byte_array *out, double value);
    void (*put_column)(const struct writing *writing);
    void (*put_gap_test)(const struct writing *writing);
    void (*put_is_among)(const struct writing *writing, const real_array *members);
};

/* The source and the factor are those being written. */
struct writing {
    const struct dialect *dialect;
    const struct formula *formula;
    byte_array *out;
    const struct formula_source *source;
    struct factor factor;
};

static void put_pattern(const struct writing *writing, const char *pattern);

/* Brackets keep a sign from meeting another. */
static void put_constant(const struct writing *writing, double value)
{
    if (isnan(value)) {
        bytes_put_string(writing->out, writing->dialect->nothing);
        return;
    }
    bytes_put_string(writing->out, value < 0 ? "(" : "");
    writing->dialect->put_real(writing->out, value + 0.0);
    bytes_put_string(writing->out, value < 0 ? ")" : "");
}

static void put_membership(const struct writing *writing, bool inside)
{
    real_array members = {0};

    if (inside)
        array_append(&members, writing->factor.members, writing->factor.member_count);
    for (size_t code = 0; !inside && code < writing->source->values.count; code++) {
        size_t i = 0;
        while (i < writing->factor.member_count && writing->factor.members[i] != (double)code)
            i++;
        if (i == writing->factor.member_count)
            array_push(&members, (double)code);
    }
    writing->dialect->put_is_among(writing, &members);
    array_free(&members);
}

static void put_factor(struct writing writing, size_t input)
{
    writing.source = formula_source_of(writing.formula, input);
    writing.factor = formula_factor(writing.formula, input);
    double centre = writing.factor.centre;

    bytes_put_string(writing.out, centre != 0 ? "(" : "");
    if (writing.source->kind != FEATURE_CATEGORY)
        put_pattern(&writing, writing.dialect->shapes[writing.factor.shape]);
    else
        put_pattern(&writing, isnan(writing.factor.fill) ? writing.dialect->bare_category
                                                         : writing.dialect->category);
    if (centre != 0) {
        bytes_put_string(writing.out, centre < 0 ? writing.dialect->plus : writing.dialect->minus);
        put_constant(&writing, fabs(centre));
        bytes_put_char(writing.out, ')');
    }
}

/* The intercept comes last, as it does in adit-predict. */
static void put_term(byte_array *out, const void *context, size_t index)
{
    const struct writing *writing = context;
    const struct formula *formula = writing->formula;

    if (index == formula->scaled.terms.count) {
        put_constant(writing, formula->intercept);
        return;
    }
    const struct formula_term *term = &formula->scaled.terms.at[index];
    const uint32_t *inputs = polynomial_factors(&formula->scaled, index);
    double coefficient = term->coefficient;
    for (size_t f = 0; f < term->degree; f++)
        coefficient /= formula->inputs.at[inputs[f]].scale;
    put_constant(writing, coefficient);
    for (size_t f = 0; f < term->degree; f++) {
        bytes_put_string(out, writing->dialect->times);
        put_factor(*writing, inputs[f]);
    }
}

/* A group's, where the cell is blank. */
static double blank_value(struct factor factor)
{
    double value = 1;

    factor.centre = 0;
    factor.unit = 1;
    factor_multiply_portable(&value, &factor, &(double){NAN}, 1);
    return value;
}

static void put_part(const struct writing *writing, char letter)
{
    const struct dialect *dialect = writing->dialect;
    const struct factor *factor = &writing->factor;

    if (letter == COLUMN)
        dialect->put_column(writing);
    else if (letter == GAP_TEST)
        dialect->put_gap_test(writing);
    else if (letter == IN_GROUP || letter == IN_OTHERS)
        put_membership(writing, letter == IN_GROUP);
    else if (letter == FILLED)
        put_pattern(writing, dialect->filled);
    else if (letter == HELD)
        put_pattern(writing, isfinite(factor->high - factor->low) ? dialect->held : "$f");
    else if (letter == RESULT)
        put_pattern(writing, writing->formula->link == LINK_LOG ? "EXP($t)" : "($t)");
    else if (letter == SUM)
        sql_put_joined(writing->out, dialect->sum, writing->formula->scaled.terms.count + 1,
                       put_term, writing);
    else if (letter == BLANK_VALUE)
        put_constant(writing, blank_value(*factor));
    else if (letter == LOW || letter == HIGH)
        put_constant(writing, letter == LOW ? factor->low : factor->high);
    else
        put_constant(writing, letter == FILL   ? factor->fill
                              : letter == KNOT ? factor->knot
                                               : factor->unseen);
}

static void put_pattern(const struct writing *writing, const char *pattern)
{
    for (; *pattern; pattern++)
        if (*pattern == '$')
            put_part(writing, *++pattern);
        else
            bytes_put_char(writing->out, *pattern);
}

static void put_result(const struct dialect *dialect, const struct formula *formula,
                       byte_array *out)
{
    struct writing writing = {dialect, formula, out,
                              .factor = {.low = formula->limits.low, .high = formula->limits.high}};

    put_pattern(&writing,
                isfinite(formula->limits.high - formula->limits.low) ? dialect->held_result : "$r");
}

static bool load_without_lags(struct formula *formula, const struct text_page *page)
{
    if (!formula_load(formula, page->head, page->total, page->tail))
        return false;
    for (size_t s = 0; s < formula->sources.count; s++) {
        if (formula->sources.at[s].lag) {
            error_set(ERROR_DATA,
                      "the formula reads '%s' from earlier rows, which an expression for one row "
                      "cannot; use adit-predict",
                      formula->sources.at[s].column);
            formula_free(formula);
            return false;
        }
    }
    return true;
}

static void put_sql_column(const struct writing *writing)
{
    struct model_feature feature = formula_feature(writing->source);

    sql_put_number(writing->out, &feature);
}

static void put_sql_gap_test(const struct writing *writing)
{
    struct model_feature feature = formula_feature(writing->source);

    sql_put_is_missing(writing->out, &feature);
}

static void put_sql_is_among(const struct writing *writing, const real_array *members)
{
    struct model_feature feature = formula_feature(writing->source);
    index_array codes = {0};

    if (feature.kind == FEATURE_CATEGORY) {
        for (size_t i = 0; i < members->count; i++)
            array_push(&codes, (uint32_t)members->at[i]);
        sql_put_among(writing->out, &feature, codes.at, codes.count);
        array_free(&codes);
        return;
    }
    put_pattern(writing, "$f IN (");
    for (size_t i = 0; i < members->count; i++) {
        put_constant(writing, members->at[i]);
        bytes_put_string(writing->out, i + 1 < members->count ? ", " : ")");
    }
}

bool formula_put_sql(struct text_page *page)
{
    static const struct dialect sql = {
        {"$x", "LN(CASE WHEN $x > 0 THEN $x ELSE $k END)", "GREATEST($x - $k, 0e0)",
         "GREATEST($k - $x, 0e0)", "CASE WHEN $x > $k THEN 1e0 ELSE 0e0 END",
         "CASE WHEN $x <= $k THEN 1e0 ELSE 0e0 END", "CASE WHEN $g THEN 1e0 ELSE 0e0 END",
         "CASE WHEN $p THEN 1e0 ELSE 0e0 END"},
        "CASE WHEN $p THEN $v WHEN $g THEN 1e0 WHEN $o THEN 0e0 ELSE $s END",
        "CASE WHEN $p THEN $v WHEN $g THEN 1e0 ELSE 0e0 END",
        "COALESCE($c, $m)",
        "LEAST(GREATEST($f, $l), $h)",
        "LEAST(GREATEST($r, $l), $h)",
        "NULL",
        "\n + ",
        " + ",
        " - ",
        " * ",
        sql_put_real,
        put_sql_column,
        put_sql_gap_test,
        put_sql_is_among};
    struct formula formula;

    if (!load_without_lags(&formula, page))
        return false;
    put_result(&sql, &formula, &page->out);
    bytes_put_char(&page->out, '\n');
    formula_free(&formula);
    return true;
}

static void put_letters(byte_array *out, size_t place)
{
    if (place > LETTERS)
        put_letters(out, (place - 1) / LETTERS);
    bytes_put_char(out, (char)('A' + (place - 1) % LETTERS));
}

static void put_reference(const struct writing *writing)
{
    put_letters(writing->out, writing->source->place);
    bytes_put_char(writing->out, '2');
}

/* A spreadsheet counts days, from the end of 1899. */
static void put_cell_column(const struct writing *writing)
{
    enum unit unit = writing->source->dates.unit;

    bytes_put_string(writing->out, unit_has_date(unit) ? "(" : "");
    put_reference(writing);
    if (unit_has_date(unit))
        bytes_printf(writing->out, "-%d)", DAYS_BEFORE_1970);
    if (unit)
        bytes_printf(writing->out, "*%d", SECONDS_A_DAY);
}

static void put_cell_equals(const struct writing *writing, struct text value)
{
    bytes_put_string(writing->out, "EXACT(");
    put_reference(writing);
    bytes_put_string(writing->out, ",\"");
    for (const char *at = value.at; at < value.at + value.length; at++)
        if ((unsigned char)*at < ' ')
            bytes_printf(writing->out, "\"&CHAR(%d)&\"", *at);
        else
            bytes_printf(writing->out, "%c%s", *at, *at == '"' ? "\"" : "");
    bytes_put_string(writing->out, "\")");
}

/* Excel reads true or True as a truth value, whose text is TRUE. */
static void put_cell_is_value(const struct writing *writing, size_t code)
{
    static const char *const truths[] = {"TRUE", "FALSE"};
    const struct dictionary *values = &writing->source->values;
    struct text value = dictionary_text(values, code);

    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        struct text truth = text_of(truths[i]);
        if (value.length != truth.length || strncasecmp(value.at, truth.at, truth.length) != 0 ||
            dictionary_find(values, truth) != DICTIONARY_ABSENT)
            continue;
        bytes_put_string(writing->out, "OR(");
        put_cell_equals(writing, value);
        bytes_put_char(writing->out, ',');
        put_cell_equals(writing, truth);
        bytes_put_char(writing->out, ')');
        return;
    }
    put_cell_equals(writing, value);
}

static void put_cell_gap_test(const struct writing *writing)
{
    bool is_text = writing->source->kind == FEATURE_CATEGORY;

    bytes_put_string(writing->out, is_text ? "IF(EXACT(" : "ISNUMBER(");
    put_reference(writing);
    bytes_put_string(writing->out, is_text ? ",\"\"),0,1)" : ")");
}

static void put_cell_is_among(const struct writing *writing, const real_array *members)
{
    const struct formula_source *source = writing->source;

    bytes_put_string(writing->out, members->count > 1 ? "OR(" : members->count ? "" : "0");
    for (size_t i = 0; i < members->count; i++) {
        bytes_put_string(writing->out, i ? "," : "");
        if (source->kind == FEATURE_CATEGORY) {
            put_cell_is_value(writing, (size_t)members->at[i]);
        } else {
            put_pattern(writing, "$f=");
            put_constant(writing, members->at[i]);
        }
    }
    bytes_put_string(writing->out, members->count > 1 ? ")" : "");
}

/* A model that does not know its columns' places takes them to be the first, in its own order. */
static void assume_places(struct formula *formula)
{
    byte_array list = {0};

    for (size_t s = 0; s < formula->sources.count; s++) {
        if (formula->sources.at[s].place)
            continue;
        bytes_put_string(&list, list.count ? ", " : "");
        put_letters(&list, formula->sources.at[s].place = s + 1);
        bytes_printf(&list, " for '%s'", formula->sources.at[s].column);
    }
    if (list.count)
        warn("the model does not say where its columns stood, so the formula has %s", list.at);
    array_free(&list);
}

bool formula_put_spreadsheet(struct text_page *page)
{
    static const struct dialect cell = {{"$x", "LN(IF($x>0,$x,$k))", "MAX($x-$k,0)", "MAX($k-$x,0)",
                                         "IF($x>$k,1,0)", "IF($x<=$k,1,0)", "IF($g,1,0)",
                                         "IF($p,0,1)"},
                                        "IF($g,1,IF($o,0,$s))",
                                        "IF($p,IF($g,1,0),\"\")",
                                        "IF($p,$c,$m)",
                                        "MIN(MAX($f,$l),$h)",
                                        "MIN(MAX($r,$l),$h)",
                                        "\"\"",
                                        "+",
                                        "+",
                                        "-",
                                        "*",
                                        bytes_put_real,
                                        put_cell_column,
                                        put_cell_gap_test,
                                        put_cell_is_among};
    struct formula formula;

    if (!load_without_lags(&formula, page))
        return false;
    assume_places(&formula);
    bytes_put_char(&page->out, '=');
    put_result(&cell, &formula, &page->out);
    if (formula.target_dates.unit)
        bytes_printf(&page->out, "/%d+%d", SECONDS_A_DAY,
                     unit_has_date(formula.target_dates.unit) ? DAYS_BEFORE_1970 : 0);
    if (page->out.count > LONGEST_CELL)
        warn("the formula has %zu characters, and Excel takes %d; fit it with fewer --max-terms",
             page->out.count, LONGEST_CELL);
    bytes_put_char(&page->out, '\n');
    formula_free(&formula);
    return true;
}
