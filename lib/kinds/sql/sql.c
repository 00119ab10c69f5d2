#include "lib/kinds/sql/sql.h"

#include <float.h>

#include "formats/infer/cell.h"
#include "lib/base/number.h"

enum { LONGEST_RUN = 32 }; /* of terms without brackets */

/* No query can hold a NUL. */
static void put_quoted(byte_array *out, struct text text, char quote)
{
    bytes_put_char(out, quote);
    for (size_t i = 0; i < text.length; i++) {
        if (text.at[i] == quote)
            bytes_put_char(out, quote);
        if (text.at[i])
            bytes_put_char(out, text.at[i]);
        else
            bytes_put_utf8(out, 0xFFFD);
    }
    bytes_put_char(out, quote);
}

void sql_put_name(byte_array *out, struct text name)
{
    put_quoted(out, name, '"');
}

void sql_put_string(byte_array *out, struct text value)
{
    put_quoted(out, value, '\'');
}

/* Without an exponent, DuckDB would take it for a decimal of limited range. */
void sql_put_real(byte_array *out, double value)
{
    size_t start = out->count;

    bytes_put_real(out, value);
    if (!memchr(out->at + start, 'e', out->count - start))
        bytes_put_string(out, "e0");
}

/* Writes `pattern`, with the column for $c, and for the other $letters the patterns below. */
static void put_pattern(byte_array *out, const char *pattern, const char *column)
{
    /* The three share no function of dates, but each casts a date to the text of ISO 8601. */
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): a long pattern takes several lines
    static const char *const patterns[] = {
        ['t'] = "CAST($c AS TEXT)",
        ['d'] = "'0123456789.'",
        ['f'] = "AS DOUBLE PRECISION",

        /* In years that start in March, the leap day comes last. */
        ['Y'] = "(CAST(SUBSTR($t, 1, 4) AS INTEGER) - "
                "CASE WHEN SUBSTR($t, 6, 2) < '03' THEN 1 ELSE 0 END)",
        ['M'] = "CASE SUBSTR($t, 6, 2) WHEN '03' THEN 0 WHEN '04' THEN 31 WHEN '05' THEN 61 "
                "WHEN '06' THEN 92 WHEN '07' THEN 122 WHEN '08' THEN 153 WHEN '09' THEN 184 "
                "WHEN '10' THEN 214 WHEN '11' THEN 245 WHEN '12' THEN 275 WHEN '01' THEN 306 "
                "WHEN '02' THEN 337 END",
        ['D'] = "31556952e0 * $Y - 21600 * ($Y % 4) + 864 * ($Y % 100) - 216 * ($Y % 400) + "
                "86400 * ($M + CAST(SUBSTR($t, 9, 2) $f) - 719469)",

        /* What follows a timestamp's minutes: the seconds, and then any zone. */
        ['s'] = "SUBSTR($t, 18)",
        ['z'] = "LTRIM($s, $d)",
        ['T'] = "3600 * CAST('0' || SUBSTR($t, 12, 2) $f) + 60 * CAST('0' || SUBSTR($t, 15, 2) $f) "
                "- CASE SUBSTR($z, 1, 1) WHEN '+' THEN 60 WHEN '-' THEN -60 ELSE 0 END * "
                "(60 * CAST('0' || SUBSTR($z, 2, 2) $f) + CAST('0' || SUBSTR($z, 5, 2) $f)) + "
                "CAST('0' || SUBSTR($s, 1, LENGTH($s) - LENGTH($z)) $f)",

        /* What follows the hours of a time, which may have any number of digits. */
        ['m'] = "LTRIM($t, $d)",
        ['H'] = "3600 * CAST(SUBSTR($t, 1, LENGTH($t) - LENGTH($m)) $f) + "
                "60 * CAST(SUBSTR($m, 2, 2) $f) + CAST('0' || SUBSTR($m, 5) $f)",
    };
    // NOLINTEND(bugprone-suspicious-missing-comma)

    for (; *pattern; pattern++) {
        if (*pattern != '$')
            bytes_put_char(out, *pattern);
        else if (*++pattern == 'c')
            sql_put_name(out, text_of(column));
        else
            put_pattern(out, patterns[(unsigned char)*pattern], column);
    }
}

/* The cast also serves SQLite's columns of text, which would otherwise be compared as text. */
void sql_put_number(byte_array *out, const struct model_feature *feature)
{
    static const char *const by_unit[] = {[UNIT_NONE] = "CAST($c $f)",
                                          [UNIT_DATE] = "($D)",
                                          [UNIT_TIMESTAMP] = "($D + $T)",
                                          [UNIT_UTC] = "($D + $T)",
                                          [UNIT_TIME] = "($H)"};

    put_pattern(out, by_unit[feature->dates.unit], feature->name);
}

static void put_comparison(byte_array *out, const struct model_feature *feature, const char *sign,
                           double threshold)
{
    if (feature->dates.unit == UNIT_DATE && date_in_range(threshold, UNIT_DATE) &&
        fmod(threshold, SECONDS_A_DAY) == 0) {
        sql_put_name(out, text_of(feature->name));
        bytes_printf(out, " %s '", sign);
        bytes_put_iso8601(out, threshold, UNIT_DATE);
        bytes_put_char(out, '\'');
        return;
    }
    sql_put_number(out, feature);
    bytes_printf(out, " %s ", sign);
    sql_put_real(out, fmax(-DBL_MAX, fmin(threshold, DBL_MAX)));
}

void sql_put_at_most(byte_array *out, const struct model_feature *feature, double threshold)
{
    put_comparison(out, feature, "<=", threshold);
}

void sql_put_above(byte_array *out, const struct model_feature *feature, double threshold)
{
    put_comparison(out, feature, ">", threshold);
}

/* The value that a category's gaps are taken for, or an empty one. */
static struct text value_of_gaps(const struct model_feature *feature)
{
    for (size_t code = 0; feature->kind == FEATURE_CATEGORY && code < feature->values->count;
         code++) {
        struct text value = dictionary_text(feature->values, code);
        if (value.length && cell_marks_missing(value))
            return value;
    }
    return text_of("");
}

static void put_category(byte_array *out, const struct model_feature *feature)
{
    struct text gaps = value_of_gaps(feature);

    put_pattern(out, gaps.length ? "COALESCE($t, " : "$c", feature->name);
    if (gaps.length) {
        sql_put_string(out, gaps);
        bytes_put_char(out, ')');
    }
}

static void put_membership(byte_array *out, const struct model_feature *feature, bool among,
                           const uint32_t *codes, size_t count)
{
    put_category(out, feature);
    if (!count) {
        bytes_put_string(out, among ? " <> " : " = ");
        put_category(out, feature);
        return;
    }
    bytes_put_string(out, among ? " IN (" : " NOT IN (");
    for (size_t i = 0; i < count; i++) {
        sql_put_string(out, dictionary_text(feature->values, codes[i]));
        bytes_put_string(out, i + 1 < count ? ", " : ")");
    }
}

void sql_put_among(byte_array *out, const struct model_feature *feature, const uint32_t *codes,
                   size_t count)
{
    put_membership(out, feature, true, codes, count);
}

void sql_put_not_among(byte_array *out, const struct model_feature *feature, const uint32_t *codes,
                       size_t count)
{
    put_membership(out, feature, false, codes, count);
}

void sql_put_is_missing(byte_array *out, const struct model_feature *feature)
{
    put_category(out, feature);
    bytes_put_string(out, " IS NULL");
}

struct terms {
    const char *joint;
    sql_term_function *put;
    const void *context;
};

static void put_run(byte_array *out, const struct terms *terms, size_t first, size_t count)
{
    if (count <= LONGEST_RUN) {
        for (size_t i = 0; i < count; i++) {
            bytes_put_string(out, i ? terms->joint : "");
            terms->put(out, terms->context, first + i);
        }
        return;
    }
    bytes_put_char(out, '(');
    put_run(out, terms, first, count / 2);
    bytes_printf(out, ")%s(", terms->joint);
    put_run(out, terms, first + count / 2, count - count / 2);
    bytes_put_char(out, ')');
}

void sql_put_joined(byte_array *out, const char *joint, size_t count, sql_term_function *put_term,
                    const void *context)
{
    put_run(out, &(struct terms){joint, put_term, context}, 0, count);
}
