/* A formula through its side tables and back, whole and with one number spoilt at a time. */
#include "lib/kinds/formula/formula.h"

#include "tests/unit/check.h"

static void add_source(struct formula *formula, const char *column, enum feature_kind kind,
                       size_t lag)
{
    struct formula_source source = {memory_string(column), kind, lag, .fill = 2, .range = {1, 9},
                                    .limits = {0.5, 11}};

    for (size_t i = 0; kind == FEATURE_CATEGORY && i < 3; i++) {
        dictionary_add(&source.values, text_of((const char *[]){"red", "blue", "green"}[i]));
        array_push(&source.shares, i ? 0.25 : 0.5);
    }
    array_push(&formula->sources, source);
}

/* Its records are the scaled terms, which is all the same to the tables. */
static struct reader *store(double intercept)
{
    static const struct formula_input inputs[] = {
        {0, SHAPE_PLAIN, .scale = 1},
        {1, SHAPE_BEND_UP, -3, .scale = 1},
        {1, SHAPE_PLAIN, .centre = 0.5, .scale = 2},
        {2, SHAPE_GROUP, .members = 2, .scale = 1},
        {1, SHAPE_LOG, .scale = 1},
    };
    struct formula formula = {memory_string("y"), .limits = {-900, 900}, .intercept = intercept};

    add_source(&formula, "idle", FEATURE_NUMBER, 0);
    add_source(&formula, "a*b", FEATURE_NUMBER, 0);
    add_source(&formula, "colour", FEATURE_CATEGORY, 1);
    array_append(&formula.inputs, inputs, COUNT_OF(inputs));
    array_append(&formula.members, ((double[]){0, 1}), 2);
    array_pad(&formula.bands, 1);
    polynomial_add(&formula.scaled, -2, (uint32_t[]){2, 3, 2}, 3);
    polynomial_add(&formula.scaled, 1, (uint32_t[]){1, 4}, 2);
    struct reader *reader =
        reader_of_formula(&formula, &formula.scaled, (double[]){0, 0}, &(struct head){0});
    formula_free(&formula);
    return reader;
}

static bool is_named(const struct formula *formula, size_t term, const char *wanted)
{
    byte_array name = {0};

    formula_name_term(formula, polynomial_factors(&formula->scaled, term),
                      formula->scaled.terms.at[term].degree, &name);
    bool same = text_is((struct text){name.at, name.count}, wanted);
    array_free(&name);
    return same;
}

/* The rows have a member, a gap with an unseen value, and a number beyond its limit. */
static void test_round_trip(void)
{
    struct reader *reader = store(7);
    struct formula formula;
    double sums[3];

    CHECK(formula_read(&formula, reader));
    CHECK(formula.sources.count == 2 && formula.inputs.count == 4 && formula.bands.count == 1);
    CHECK(is_named(&formula, 0, "`a*b`^2*(colour[t-1]=blue|red)"));
    CHECK(is_named(&formula, 1, "log(`a*b`)*max(`a*b`+3,0)"));
    formula_sum_terms(&formula,
                      (const double *[]){(double[]){1, NAN, 50}, (double[]){1, UNSEEN_VALUE, 2}}, 0,
                      3, sums);
    CHECK(sums[0] == 7 - 2 * 0.25 * 0.25);
    CHECK(fabs(sums[1] - (7 - 2 * 0.75 * 0.75 * 0.75 + 5 * log(2))) < 1e-12);
    CHECK(fabs(sums[2] - (7 + 14 * log(11))) < 1e-12);
    CHECK(formula_result(&formula, 1e9) == 900);
    formula_free(&formula);
    reader_close(reader);
}

static void test_spoilt(const char *table_name, const char *column_name, double value,
                        const char *complaint)
{
    struct reader *reader = store(7);
    const struct table *table = side_data_find(&reader->head.side_data, table_name);
    struct column *column = batch_column(&table->records, schema_find(&table->schema, column_name));
    struct formula formula;

    if (column->field->type == TYPE_INT)
        column->integers.at[0] = (int64_t)value;
    else if (column->field->type == TYPE_STRING)
        column->text.at[0] = (char)value;
    else
        column->reals.at[0] = value;
    CHECK(!formula_read(&formula, reader) && strstr(error_latest()->message, complaint));
    reader_close(reader);
}

int main(void)
{
    test_round_trip();
    CHECK(!store(INFINITY));
    test_spoilt("target", "records", -1, "2 of its -1 terms");
    test_spoilt("target", "link", 'o', "unknown link 'odentity'");
    test_spoilt("target", "low", 1e9, "limits from 1e+09 to 900");
    test_spoilt("sources", "kind", 'l', "unknown kind 'lumber'");
    test_spoilt("sources", "lag", -1, "the lag -1");
    test_spoilt("sources", "lag", 1e18, "the lag 1e+18");
    test_spoilt("sources", "place", -1, "the place -1");
    test_spoilt("sources", "fill", NAN, "the fill nan");
    test_spoilt("sources", "least", 0, "no input of the kind 'log'");
    test_spoilt("values", "source", 1, "cannot have the value 'red'");
    test_spoilt("values", "share", 2, "with the share 2");
    test_spoilt("inputs", "kind", 'l', "unknown kind 'lend_up'");
    test_spoilt("inputs", "source", 3, "refers to source 3");
    test_spoilt("inputs", "source", 2, "no input of the kind 'bend_up'");
    test_spoilt("inputs", "knot", NAN, "the knot nan");
    test_spoilt("inputs", "centre", INFINITY, "the centre inf");
    test_spoilt("inputs", "scale", 0, "the scale 0");
    test_spoilt("members", "input", 1, "member 1 does not suit");
    test_spoilt("members", "value", 'b', "member 1 does not suit");
    test_spoilt("errors", "error", 1, "ascending quantiles");
    test_spoilt("scaled", "coefficient", NAN, "the coefficient nan");
    test_spoilt("scaled", "powers", 0, "the power 0");
    test_spoilt("scaled", "powers", 1.5, "the power 1.5");
    test_spoilt("scaled", "powers", 1e18, "the power 1e+18");
    return 0;
}
