#include "lib/kinds/classes/conditions.h"

#include "lib/kinds/sql/sql.h"

/* The codes that fail a condition on a category. */
static index_array failing_values(const struct condition *condition)
{
    index_array failing = {0};

    for (uint32_t code = 0, passed = 0; code < condition->feature->values->count; code++) {
        if (passed < condition->value_count && condition->values[passed] == code)
            passed++;
        else
            array_push(&failing, code);
    }
    return failing;
}

static bool passes_no_value(const struct condition *condition)
{
    return condition->feature->kind == FEATURE_CATEGORY ? !condition->value_count
                                                        : condition->above == INFINITY;
}

static bool passes_any_number(const struct condition *condition)
{
    return condition->feature->kind != FEATURE_CATEGORY && isnan(condition->above) &&
           !(condition->up_to < INFINITY);
}

static void put_name(byte_array *out, const struct condition *condition)
{
    bytes_put_visible(out, text_of(condition->feature->name));
}

/* In a list, a value that holds a comma is quoted. */
static void put_values(byte_array *out, const struct condition *condition, bool among,
                       const uint32_t *values, size_t count)
{
    static const char *const signs[2][2] = {{" not in {", " != "}, {" in {", " = "}};

    put_name(out, condition);
    bytes_put_string(out, signs[among][count == 1]);
    for (size_t i = 0; i < count; i++) {
        struct text value = dictionary_text(condition->feature->values, values[i]);
        const char *quote =
            count > 1 && value.length && memchr(value.at, ',', value.length) ? "\"" : "";
        bytes_put_string(out, i ? "," : "");
        bytes_put_string(out, quote);
        bytes_put_visible(out, value);
        bytes_put_string(out, quote);
    }
    bytes_put_string(out, count == 1 ? "" : "}");
}

static void put_range(byte_array *out, const struct condition *condition)
{
    enum unit unit = condition->feature->dates.unit;
    bool capped = condition->up_to < INFINITY;

    if (capped && !isnan(condition->above)) {
        bytes_put_iso8601(out, condition->above, unit);
        bytes_put_string(out, " < ");
    }
    put_name(out, condition);
    bytes_put_string(out, capped ? " <= " : " > ");
    bytes_put_iso8601(out, capped ? condition->up_to : condition->above, unit);
}

/* Where gaps pass, the values that fail say it all. They are used unless they are many more. */
static bool put_failing_values(byte_array *out, const struct condition *condition)
{
    if (!condition->gaps || condition->feature->kind != FEATURE_CATEGORY)
        return false;
    index_array failing = failing_values(condition);
    bool shorter = failing.count && failing.count <= condition->value_count + 1;

    if (shorter)
        put_values(out, condition, false, failing.at, failing.count);
    array_free(&failing);
    return shorter;
}

void condition_put(byte_array *out, const struct condition *condition)
{
    if (condition->gaps && passes_no_value(condition)) {
        put_name(out, condition);
        bytes_put_string(out, " is missing");
    } else if (passes_any_number(condition)) {
        put_name(out, condition);
        bytes_put_string(out, condition->gaps ? " is anything" : " is not missing");
    } else if (!put_failing_values(out, condition)) {
        bytes_put_string(out, condition->gaps ? "(" : "");
        if (condition->feature->kind == FEATURE_CATEGORY)
            put_values(out, condition, true, condition->values, condition->value_count);
        else
            put_range(out, condition);
        bytes_put_string(out, condition->gaps ? " or missing)" : "");
    }
}

static void put_range_sql(byte_array *out, const struct condition *condition)
{
    bool capped = condition->up_to < INFINITY;
    bool floored = !isnan(condition->above);

    if (floored)
        sql_put_above(out, condition->feature, condition->above);
    bytes_put_string(out, floored && capped ? " AND " : "");
    if (capped)
        sql_put_at_most(out, condition->feature, condition->up_to);
    if (!floored && !capped) {
        bytes_put_string(out, "NOT ");
        sql_put_is_missing(out, condition->feature);
    }
}

void condition_put_sql(byte_array *out, const struct condition *condition)
{
    const struct model_feature *feature = condition->feature;

    if (!condition->gaps) {
        if (feature->kind == FEATURE_CATEGORY)
            sql_put_among(out, feature, condition->values, condition->value_count);
        else
            put_range_sql(out, condition);
        return;
    }
    bytes_put_char(out, '(');
    sql_put_is_missing(out, feature);
    if (feature->kind == FEATURE_CATEGORY) {
        index_array failing = failing_values(condition);
        bytes_put_string(out, " OR ");
        sql_put_not_among(out, feature, failing.at, failing.count);
        array_free(&failing);
    } else if (!passes_no_value(condition)) {
        bytes_put_string(out, " OR ");
        put_range_sql(out, condition);
    }
    bytes_put_char(out, ')');
}

static void keep_common(index_array *values, const uint32_t *others, size_t count)
{
    size_t kept = 0;

    for (size_t i = 0, other = 0; i < values->count; i++) {
        while (other < count && others[other] < values->at[i])
            other++;
        if (other < count && others[other] == values->at[i])
            values->at[kept++] = values->at[i];
    }
    values->count = kept;
}

void conjunction_add(struct conjunction *conjunction, struct condition condition)
{
    size_t feature = (size_t)(condition.feature - conjunction->features);

    array_pad(&conjunction->places, feature + 1);
    size_t place = conjunction->places.at[feature];
    if (place >= conjunction->conditions.count ||
        conjunction->conditions.at[place].feature != condition.feature)
        place = conjunction->places.at[feature] = (uint32_t)conjunction->conditions.count;
    array_pad(&conjunction->values, place + 1);
    index_array *values = &conjunction->values.at[place];
    if (place == conjunction->conditions.count) {
        array_push(&conjunction->conditions, condition);
        values->count = 0;
        array_append(values, condition.values, condition.value_count);
    } else {
        keep_common(values, condition.values, condition.value_count);
    }
    struct condition *merged = &conjunction->conditions.at[place];
    merged->above = fmax(merged->above, condition.above);
    merged->up_to = fmin(merged->up_to, condition.up_to);
    merged->values = values->at;
    merged->value_count = values->count;
    merged->gaps &= condition.gaps;
}

void conjunction_put(byte_array *out, const struct conjunction *conjunction, const char *always)
{
    if (!conjunction->conditions.count)
        bytes_put_string(out, always);
    for (size_t i = 0; i < conjunction->conditions.count; i++) {
        bytes_put_string(out, i ? " and " : "");
        condition_put(out, &conjunction->conditions.at[i]);
    }
}

void conjunction_free(struct conjunction *conjunction)
{
    for (size_t i = 0; i < conjunction->values.count; i++)
        array_free(&conjunction->values.at[i]);
    array_free(&conjunction->values);
    array_free(&conjunction->conditions);
    array_free(&conjunction->places);
}
