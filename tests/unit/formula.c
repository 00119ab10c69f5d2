/* A formula through its side tables and back, whole and with one number spoilt at a time. */
#include "lib/kinds/formula/formula.h"

#include "tests/unit/check.h"

static void add_input(struct formula *formula, const char *column, const char *value, size_t lag)
{
    array_push(&formula->inputs,
               (struct formula_input){value ? INPUT_INDICATOR : INPUT_NUMBER, memory_string(column),
                                      value ? memory_string(value) : NULL, lag, 0.5, 3,
                                      .unseen = false});
}

/* Its records are the scaled terms, which is all the same to the tables. */
static struct reader *store(double intercept)
{
    struct formula formula = {.target = memory_string("y"), .intercept = intercept};

    add_input(&formula, "idle", NULL, 0);
    add_input(&formula, "a*b", NULL, 0);
    add_input(&formula, "colour", "red", 1);
    add_input(&formula, "colour", "blue", 1);
    polynomial_add(&formula.scaled, -2, (uint32_t[]){1, 2, 1}, 3);
    struct reader *reader = reader_of_formula(&formula, &formula.scaled, &(struct head){0});
    formula_free(&formula);
    return reader;
}

static void test_round_trip(void)
{
    struct reader *reader = store(7);
    struct formula formula;
    byte_array name = {0};

    CHECK(formula_read(&formula, reader));
    CHECK(formula.intercept == 7 && formula.scaled.terms.count == 1);
    CHECK(formula.scaled.terms.at[0].coefficient == -2);
    CHECK(formula.inputs.count == 3 && strcmp(formula.inputs.at[2].value, "blue") == 0);
    CHECK(formula.inputs.at[0].centre == 0.5 && formula.inputs.at[0].scale == 3);
    formula_name_term(&formula, polynomial_factors(&formula.scaled, 0), 3, &name);
    CHECK(text_is((struct text){name.at, name.count}, "`a*b`^2*(colour[t-1]=red)"));
    array_free(&name);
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
    test_spoilt("target", "records", -1, "1 of its -1 terms");
    test_spoilt("inputs", "kind", 'l', "unknown kind 'lumber'");
    test_spoilt("inputs", "lag", -1, "the lag -1");
    test_spoilt("inputs", "lag", 1e18, "the lag 1e+18");
    test_spoilt("inputs", "centre", INFINITY, "the centre inf");
    test_spoilt("inputs", "scale", 0, "the scale 0");
    test_spoilt("scaled", "coefficient", NAN, "the coefficient nan");
    test_spoilt("scaled", "powers", 0, "the power 0");
    test_spoilt("scaled", "powers", 1.5, "the power 1.5");
    test_spoilt("scaled", "powers", 1e18, "the power 1e+18");
    return 0;
}
