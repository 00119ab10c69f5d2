/* Precedence climbing, with the types checked on the way. */
#include "lib/base/number.h"
#include "lib/filter/expression.h"
#include "lib/filter/token.h"

enum kind { KIND_CONDITION, KIND_NUMBER, KIND_TEXT, KIND_LIST, KIND_DATE, KIND_TIME };
enum level { LEVEL_OR, LEVEL_AND, LEVEL_NOT, LEVEL_COMPARE, LEVEL_ADD, LEVEL_MULTIPLY, LEVEL_SIGN };

static const char *const kind_names[] = {"a condition", "a number", "text",
                                         "a list",      "a date",   "a time"};

static const struct infix {
    const char *spelling;
    enum level level;
    enum operation operation;
} infixes[] = {
    {"or", LEVEL_OR, OP_OR},
    {"||", LEVEL_OR, OP_OR},
    {"and", LEVEL_AND, OP_AND},
    {"&&", LEVEL_AND, OP_AND},
    {"==", LEVEL_COMPARE, OP_EQUAL},
    {"=", LEVEL_COMPARE, OP_EQUAL},
    {"!=", LEVEL_COMPARE, OP_UNEQUAL},
    {"<>", LEVEL_COMPARE, OP_UNEQUAL},
    {"<", LEVEL_COMPARE, OP_LESS},
    {"<=", LEVEL_COMPARE, OP_AT_MOST},
    {">", LEVEL_COMPARE, OP_MORE},
    {">=", LEVEL_COMPARE, OP_AT_LEAST},
    {"has", LEVEL_COMPARE, OP_CONTAINS},
    {"+", LEVEL_ADD, OP_ADD},
    {"-", LEVEL_ADD, OP_SUBTRACT},
    {"*", LEVEL_MULTIPLY, OP_MULTIPLY},
    {"/", LEVEL_MULTIPLY, OP_DIVIDE},
    {"%", LEVEL_MULTIPLY, OP_REMAINDER},
};

/* What an operator makes of dates and times, apart from comparing two of a kind. */
static const struct {
    enum kind left;
    enum operation operation;
    enum kind right, result;
} time_arithmetic[] = {
    {KIND_DATE, OP_SUBTRACT, KIND_DATE, KIND_TIME}, {KIND_DATE, OP_SUBTRACT, KIND_TIME, KIND_DATE},
    {KIND_DATE, OP_ADD, KIND_TIME, KIND_DATE},      {KIND_TIME, OP_ADD, KIND_DATE, KIND_DATE},
    {KIND_TIME, OP_ADD, KIND_TIME, KIND_TIME},      {KIND_TIME, OP_SUBTRACT, KIND_TIME, KIND_TIME},
};

/* The functions that make a number of a time. */
static const struct {
    const char *name;
    int seconds;
} time_units[] = {{"days", SECONDS_A_DAY}, {"hours", SECONDS_AN_HOUR}, {"seconds", 1}};

/* What a piece of the expression yields. */
struct operand {
    enum kind kind;
    const struct field *field; /* if it is just a column */
    size_t quoted;             /* if it is just a text in quotes: its instruction, from 1 */
};

struct parser {
    const char *source;
    const struct schema *schema;
    struct expression *expression;
    struct token token;
    size_t nesting;
};

static bool parse(struct parser *parser, enum level level, struct operand *result);

static void advance(struct parser *parser)
{
    parser->token = token_scan(parser->token.text.at + parser->token.text.length);
}

static bool accept(struct parser *parser, const char *spelling)
{
    bool found = text_is_any_case(parser->token.text, spelling);

    if (found)
        advance(parser);
    return found;
}

/* What to write in place of the words of SQL that are no operators here. */
static const struct {
    const char *word, *instead;
} sql_words[] = {
    {"in", "x == 1 or x == 2"},
    {"between", "x >= 1 and x <= 2"},
    {"is", "missing(x), or not missing(x)"},
    {"like", "x has 'part'"},
};

static bool fail_expected(const struct parser *parser, const char *what)
{
    struct token token = parser->token;

    for (size_t i = 0; i < COUNT_OF(sql_words); i++)
        if (text_is_any_case(token.text, sql_words[i].word))
            return fail_usage("no operator '%s'; write %s", sql_words[i].word,
                              sql_words[i].instead);
    if (token.kind == TOKEN_END)
        return fail_usage("the expression ends where it needs %s", what);
    return fail_usage("at character %zu of the expression: expected %s, not %s%.*s",
                      (size_t)(token.text.at - parser->source) + 1, what,
                      token.kind == TOKEN_UNCLOSED ? "the open quote " : "", TEXT_ARGS(token.text));
}

static struct instruction *emit(struct parser *parser, enum operation operation)
{
    array_push(&parser->expression->code, (struct instruction){.operation = operation});
    return &parser->expression->code.at[parser->expression->code.count - 1];
}

static bool require(struct operand operand, enum kind kind, const char *user)
{
    if (operand.kind == kind)
        return true;
    if (operand.field && operand.field->first_non_number && kind == KIND_NUMBER)
        return field_lacks_numbers(operand.field);
    if (operand.field)
        return fail_usage("%s needs %s, and column '%s' is %s", user, kind_names[kind],
                          operand.field->name, kind_names[operand.kind]);
    return fail_usage("%s needs %s, not %s", user, kind_names[kind], kind_names[operand.kind]);
}

static enum kind kind_of_unit(enum unit unit)
{
    return unit_has_date(unit) ? KIND_DATE : unit ? KIND_TIME : KIND_NUMBER;
}

static bool parse_column(struct parser *parser, struct text name, struct operand *result)
{
    struct selector column;

    if (!selector_find(&column, parser->schema, name))
        return false;
    emit(parser, OP_COLUMN)->column = column;
    result->kind = type_is_number(column.type)
                       ? kind_of_unit(parser->schema->at[column.column]->unit)
                   : type_is_text(column.type) ? KIND_TEXT
                                               : KIND_LIST;
    result->field = column.entry == NO_COLUMN ? parser->schema->at[column.column] : NULL;
    return true;
}

static bool parse_group(struct parser *parser, struct operand *result)
{
    return parse(parser, LEVEL_OR, result) && (accept(parser, ")") || fail_expected(parser, "')'"));
}

static bool parse_call(struct parser *parser, struct text name, struct operand *result)
{
    struct operand argument;

    if (!parse_group(parser, &argument))
        return false;
    *result = (struct operand){.kind = KIND_NUMBER};
    if (text_is(name, "size"))
        return require(argument, KIND_LIST, "size");
    if (text_is(name, "abs")) {
        emit(parser, OP_ABS);
        result->kind = argument.kind == KIND_TIME ? KIND_TIME : KIND_NUMBER;
        return require(argument, result->kind, "abs");
    }
    for (size_t i = 0; i < COUNT_OF(time_units); i++) {
        if (text_is(name, time_units[i].name)) {
            emit(parser, OP_NUMBER)->constant.number = time_units[i].seconds;
            emit(parser, OP_DIVIDE);
            return require(argument, KIND_TIME, time_units[i].name);
        }
    }
    if (text_is(name, "missing")) {
        emit(parser, OP_MISSING);
        result->kind = KIND_CONDITION;
        return true;
    }
    return fail_usage("no function '%.*s'; there are abs, missing, size, days, hours and seconds",
                      TEXT_ARGS(name));
}

static bool parse_atom(struct parser *parser, struct operand *result)
{
    struct token token = parser->token;
    struct number number = number_parse(token.text);

    *result = (struct operand){.kind = KIND_NUMBER};
    if (accept(parser, "("))
        return parse_group(parser, result);
    if (token.kind == TOKEN_END || token.kind == TOKEN_SYMBOL || token.kind == TOKEN_UNCLOSED)
        return fail_expected(parser, "a value");
    advance(parser);
    if (token.kind == TOKEN_NUMBER && number.spelling) {
        emit(parser, OP_NUMBER)->constant.number =
            number.spelling == SPELLING_INTEGER ? (long double)number.integer : number.real;
    } else if (token.kind == TOKEN_TEXT) {
        emit(parser, OP_TEXT)->constant.text = text_of(token_unquote(token));
        *result = (struct operand){KIND_TEXT, .quoted = parser->expression->code.count};
    } else if (token.kind == TOKEN_COLUMN) {
        char *name = token_unquote(token);
        bool ok = parse_column(parser, text_of(name), result);
        free(name);
        return ok;
    } else if (accept(parser, "(")) {
        return parse_call(parser, token.text, result);
    } else if (text_is(token.text, "row") && schema_find(parser->schema, "row") == NO_COLUMN) {
        emit(parser, OP_ROW);
    } else if (!parse_column(parser, token.text, result)) {
        return fail_usage("%s (text needs quotes, and an odd column name `backquotes`)",
                          error_latest()->message);
    }
    return true;
}

static bool parse_prefixed(struct parser *parser, struct operand *result)
{
    bool negation = accept(parser, "not") || accept(parser, "!");
    enum kind kind = negation ? KIND_CONDITION : KIND_NUMBER;

    if (!negation && !accept(parser, "-"))
        return parse_atom(parser, result);
    if (!parse(parser, negation ? LEVEL_NOT : LEVEL_SIGN, result) ||
        !require(*result, kind, negation ? "not" : "-"))
        return false;
    emit(parser, negation ? OP_NOT : OP_NEGATE);
    result->field = NULL;
    return true;
}

/* Folds the last two instructions, a list and a constant, into one test of membership. */
static bool compile_membership(struct parser *parser, const struct field *list)
{
    struct expression *expression = parser->expression;
    struct instruction *member = &expression->code.at[expression->code.count - 1];
    const struct table *labels = list->labels;
    byte_array label = {0};
    bool any = false;

    if (list->type == TYPE_DENSE ||
        (member->operation != OP_TEXT && member->operation != OP_NUMBER))
        return fail_usage(
            "has needs a set on its left, and a name in quotes or an index on its right");
    struct instruction *test = member - 1;
    test->operation = OP_HAS_MEMBER;
    ALLOCATE(test->members, bits_words(labels->records.count));
    for (size_t i = 0; i < labels->records.count; i++) {
        label.count = 0;
        table_label(labels, i, &label);
        if (member->operation == OP_TEXT
                ? text_equal(member->constant.text, (struct text){label.at, label.count})
                : member->constant.number == (long double)labels->records.origins.at[i]) {
            bits_set(test->members, i);
            any = true;
        }
    }
    if (!any)
        warn("'%s has ...' names nothing in table '%s', so it is never true", list->name,
             labels->name);
    array_free(&label);
    free((char *)member->constant.text.at);
    expression->code.count--;
    return true;
}

/* Makes a date or a time of a text in quotes, in the order of the column that stands beside it. */
static bool read_quoted_date(struct parser *parser, struct operand *operand,
                             const struct field *beside)
{
    if (!operand->quoted)
        return true;
    struct instruction *step = &parser->expression->code.at[operand->quoted - 1];
    struct text text = step->constant.text;
    struct date date = date_parse(text);
    double seconds = date.seconds[beside ? beside->date_order : DATE_ORDER_NONE];

    if (isnan(seconds))
        return fail_usage(
            "'%.*s' is not plainly a date or a time; write one as '2024-03-01' or '18:00:00'",
            TEXT_ARGS(text));
    free((char *)text.at);
    *step = (struct instruction){OP_NUMBER, .constant.number = seconds};
    *operand = (struct operand){.kind = kind_of_unit(date.unit)};
    return true;
}

/* No date or time mixes with a number, so that 2024-03-01 without quotes cannot pass for 2020. */
static bool combine_times(struct parser *parser, const struct infix *infix, struct operand left,
                          struct operand right, struct operand *result)
{
    if (infix->operation != OP_CONTAINS && !(read_quoted_date(parser, &left, right.field) &&
                                             read_quoted_date(parser, &right, left.field)))
        return false;
    emit(parser, infix->operation);
    if (infix->level == LEVEL_COMPARE && infix->operation != OP_CONTAINS && left.kind == right.kind)
        return true;
    for (size_t i = 0; i < COUNT_OF(time_arithmetic); i++) {
        if (time_arithmetic[i].left == left.kind && time_arithmetic[i].right == right.kind &&
            time_arithmetic[i].operation == infix->operation) {
            result->kind = time_arithmetic[i].result;
            return true;
        }
    }
    return fail_usage(
        "%s cannot take %s and %s; write when >= '2024-03-01' in quotes, or days(end - start) > 7",
        infix->spelling, kind_names[left.kind], kind_names[right.kind]);
}

static bool combine(struct parser *parser, const struct infix *infix, struct operand *left,
                    struct operand right)
{
    struct operand first = *left;
    enum kind kind = infix->level <= LEVEL_AND ? KIND_CONDITION : KIND_NUMBER;

    *left = (struct operand){.kind = infix->level <= LEVEL_COMPARE ? KIND_CONDITION : KIND_NUMBER};
    if (infix->operation == OP_CONTAINS && first.kind == KIND_LIST && first.field)
        return compile_membership(parser, first.field);
    if (first.kind >= KIND_DATE || right.kind >= KIND_DATE)
        return combine_times(parser, infix, first, right, left);
    if (infix->operation == OP_CONTAINS ||
        (infix->level == LEVEL_COMPARE && first.kind == KIND_TEXT && right.kind != KIND_NUMBER))
        kind = KIND_TEXT;
    emit(parser, infix->operation);
    return require(first, kind, infix->spelling) && require(right, kind, infix->spelling);
}

static const struct infix *next_infix(struct parser *parser, enum level level)
{
    for (const struct infix *infix = infixes; infix < infixes + COUNT_OF(infixes); infix++)
        if (infix->level >= level && accept(parser, infix->spelling))
            return infix;
    return NULL;
}

/* Parses as far as the operators bind at least as tightly as `level`. */
static bool parse(struct parser *parser, enum level level, struct operand *result)
{
    if (++parser->nesting > MAX_NESTING)
        return fail_usage("the expression is nested deeper than the limit of %d", MAX_NESTING);
    if (!parse_prefixed(parser, result))
        return false;
    for (const struct infix *infix; (infix = next_infix(parser, level));) {
        struct operand right;
        if (!parse(parser, infix->level + 1, &right) || !combine(parser, infix, result, right))
            return false;
    }
    parser->nesting--;
    return true;
}

bool expression_compile(struct expression *expression, const char *source,
                        const struct schema *schema)
{
    struct parser parser = {source, schema, expression, token_scan(source), 0};
    struct operand result;

    *expression = (struct expression){0};
    return parse(&parser, LEVEL_OR, &result) &&
           (parser.token.kind == TOKEN_END || fail_expected(&parser, "an operator")) &&
           require(result, KIND_CONDITION, "a filter");
}

void expression_free(struct expression *expression)
{
    for (size_t i = 0; i < expression->code.count; i++) {
        free((char *)expression->code.at[i].constant.text.at);
        free(expression->code.at[i].members);
    }
    array_free(&expression->code);
}
