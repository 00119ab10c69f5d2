#include "lib/base/number.h"
#include "lib/base/random.h"
#include "tests/unit/check.h"

static const char *spell(double value)
{
    static byte_array text;

    text.count = 0;
    bytes_put_real(&text, value);
    bytes_put_char(&text, '\0');
    return text.at;
}

static int significant_digits(const char *text)
{
    int digits = 0;
    int zeros = 0;

    for (; *text && *text != 'e'; text++) {
        if (*text == '0') {
            zeros += digits > 0;
        } else if (is_digit(*text)) {
            digits += zeros + 1;
            zeros = 0;
        }
    }
    return digits;
}

static void check_round_trip(double value)
{
    const char *text = spell(value);
    int digits = significant_digits(text);
    char shorter[40];

    CHECK(strtod(text, NULL) == value);
    CHECK(number_parse(text_of(text)).real == value);
    snprintf(shorter, sizeof shorter, "%.*e", MAX(digits - 2, 0), value);
    CHECK(digits <= 1 || strtod(shorter, NULL) != value);
}

static void test_round_trips(void)
{
    struct random random = random_start(1, 0);

    for (int i = 0; i < 30000; i++) {
        uint64_t bits = random_word(&random);
        double any;
        memcpy(&any, &bits, sizeof any);
        if (isfinite(any))
            check_round_trip(any);
        check_round_trip(random_normal(&random) * pow(10, (double)random_below(&random, 36) - 18));
        check_round_trip((double)random_below(&random, 10000000) / 1000);
    }
    for (int exponent = -1074; exponent < 1024; exponent++)
        check_round_trip(ldexp(1, exponent));
}

static void test_integers(void)
{
    struct random random = random_start(2, 0);
    byte_array text = {0};
    char wanted[24];

    for (unsigned i = 0; i < 20000; i++, text.count = 0) {
        int64_t value = i ? (int64_t)random_word(&random) >> i % 64 : INT64_MIN;
        bytes_put_integer(&text, value);
        snprintf(wanted, sizeof wanted, "%lld", (long long)value);
        CHECK(text_is((struct text){text.at, text.count}, wanted));
    }
    array_free(&text);
}

static void test_forms(void)
{
    static const char *const texts[] = {"0",          "-0",
                                        "0.1",        "100",
                                        "0.0001",     "1e-05",
                                        "1.5e+16",    "123456.789",
                                        "5e-324",     "Inf",
                                        "-Inf",       "1000000000000000",
                                        "1e+23",      "9999999.99999999",
                                        "10000000.5", "0.000123456789",
                                        "2.5e-300"};

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        CHECK(strcmp(spell(number_parse(text_of(texts[i])).real), texts[i]) == 0);
}

static void test_spellings(void)
{
    static const struct {
        const char *text;
        enum spelling spelling;
    } cases[] = {
        {"-12", SPELLING_INTEGER},
        {"+0", SPELLING_INTEGER},
        {"-9223372036854775808", SPELLING_INTEGER},
        {"9223372036854775808", SPELLING_CODE},
        {"1E5", SPELLING_CODE},
        {"007", SPELLING_PADDED},
        {"1e-07", SPELLING_REAL},
        {".5", SPELLING_REAL},
        {"5.", SPELLING_REAL},
        {"1,5", SPELLING_COMMA},
        {"", SPELLING_NONE},
        {"-", SPELLING_NONE},
        {".", SPELLING_NONE},
        {"1e", SPELLING_NONE},
        {"1e+", SPELLING_NONE},
        {"0x10", SPELLING_NONE},
        {"1.2.3", SPELLING_NONE},
        {"nan", SPELLING_NONE},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK(number_parse(text_of(cases[i].text)).spelling == cases[i].spelling);
    CHECK(number_parse(text_of("-9223372036854775808")).integer == INT64_MIN);
}

int main(void)
{
    test_round_trips();
    test_integers();
    test_forms();
    test_spellings();
    return 0;
}
