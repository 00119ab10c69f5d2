#include "lib/cli/options.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "lib/base/number.h"

enum { HELP_INDENT = 26, HELP_WIDTH = 79 };

static const struct option *find_option(const struct arguments *arguments, struct text name)
{
    for (size_t i = 0; i < arguments->options.count; i++)
        if (text_is(name, arguments->options.at[i]->name))
            return arguments->options.at[i];
    return NULL;
}

void options_add(struct arguments *arguments, const struct option *table)
{
    for (; table->name; table++)
        if (!find_option(arguments, text_of(table->name)))
            array_push(&arguments->options, table);
}

static bool check_range(const struct option *option, double value)
{
    if (value < option->least)
        return fail("the least it may be is %.15g", option->least);
    return option->most == 0 || value <= option->most ||
           fail("the most it may be is %.15g", option->most);
}

static bool parse_count(const struct option *option, const char *text)
{
    struct number number = number_parse(text_of(text));

    if (option->or_all && strcmp(text, "all") == 0) {
        *option->count = SIZE_MAX;
        return true;
    }
    if (number.spelling == SPELLING_INTEGER || number.spelling == SPELLING_PADDED)
        *option->count = (size_t)number.integer;
    else if (number_is_plain(number) && fabs(number.real) < 0x1p53 &&
             number.real == floor(number.real))
        *option->count = (size_t)fabs(number.real);
    else
        return fail("expected a whole number%s", option->or_all ? " or 'all'" : "");
    return check_range(option, number.real);
}

static bool parse_bytes(const struct option *option, const char *text)
{
    static const char units[] = "KMGT";
    struct text digits = text_of(text);

    if (digits.length > 1 && toupper(text[digits.length - 1]) == 'B')
        digits.length -= text[digits.length - 2] == 'i' ? 2 : 1;
    const char *unit = digits.length ? strchr(units, toupper(text[digits.length - 1])) : NULL;
    digits.length -= unit != NULL;
    struct number number = number_parse(digits);
    double bytes = ldexp(number.real, unit ? 10 * (int)(unit - units + 1) : 0);
    if (!number_is_plain(number) || !(bytes >= 0 && bytes < 0x1p62))
        return fail("expected a size, such as 512M or 4G");
    *option->bytes = (size_t)bytes;
    return bytes >= option->least || fail("the least it may be is %.0fK", option->least / KIB);
}

static bool parse_real(const struct option *option, const char *text)
{
    struct number number = number_parse(text_of(text));

    *option->real = number.real;
    if (!number_is_plain(number) || !isfinite(number.real))
        return fail("expected a number");
    return check_range(option, number.real);
}

static void put_choices(byte_array *out, const char *const *choices, const char *separator)
{
    for (size_t i = 0; choices[i]; i++)
        bytes_printf(out, "%s%s", i ? separator : "", choices[i]);
}

static bool parse_choice(const struct option *option, const char *text)
{
    byte_array all = {0};

    for (*option->choice = 0; option->choices[*option->choice]; ++*option->choice)
        if (text_is_any_case(text_of(text), option->choices[*option->choice]))
            return true;
    put_choices(&all, option->choices, ", ");
    error_set(ERROR_USAGE, "expected one of %s", all.at);
    array_free(&all);
    return false;
}

static bool store(const struct option *option, const char *text)
{
    bool ok = true;

    if (option->flag)
        *option->flag = true;
    else if (option->string)
        *option->string = text;
    else if (option->list)
        array_push(option->list, (char *)text);
    else if (option->count)
        ok = parse_count(option, text);
    else if (option->bytes)
        ok = parse_bytes(option, text);
    else if (option->real)
        ok = parse_real(option, text);
    else if (option->choice)
        ok = parse_choice(option, text);
    else
        ok = option->parse(text, option->value);
    return ok || fail_usage("--%s '%s': %s", option->name, text, error_latest()->message);
}

/* Says nothing new: the option was given before, and if it has a value, with this one. */
static bool is_said_again(const struct arguments *arguments, struct setting setting)
{
    for (size_t i = 0; i < arguments->settings.count; i++) {
        struct setting earlier = arguments->settings.at[i];
        if (earlier.option == setting.option &&
            (!setting.value || strcmp(earlier.value, setting.value) == 0))
            return true;
    }
    return false;
}

/* `attached` is what followed the option in the same word, if anything. */
static bool take(struct arguments *arguments, const struct option *option, const char *attached,
                 char ***argv)
{
    const char *value = attached;

    if (option->flag && attached)
        return fail_usage("--%s takes no value", option->name);
    if (!option->flag && !value && !(value = *++*argv))
        return fail_usage("--%s needs a value; see --help", option->name);
    if (is_said_again(arguments, (struct setting){option, value}))
        return true;
    if (!option->list && !option->repeatable && options_given(arguments, option->name))
        return fail_usage("--%s takes one value, and '%s' is a second; leave one of them out",
                          option->name, value);
    array_push(&arguments->settings, (struct setting){option, value});
    return store(option, value ? value : "");
}

static bool fail_unknown(const struct arguments *arguments, struct text typed, size_t dashes)
{
    struct nearest nearest = {.typed = {typed.at + dashes, typed.length - dashes}};

    if (nearest.typed.length == 1)
        return fail_usage("unknown option %.*s; see --help", TEXT_ARGS(typed));
    for (size_t i = 0; i < arguments->options.count; i++)
        nearest_offer(&nearest, text_of(arguments->options.at[i]->name));
    return fail_usage("unknown option %.*s; the nearest is --%.*s", TEXT_ARGS(typed),
                      TEXT_ARGS(nearest.best));
}

static bool parse_long(struct arguments *arguments, char ***argv)
{
    struct text value = text_of(**argv);
    struct text typed = text_split(&value, '=');
    const struct option *option =
        find_option(arguments, (struct text){typed.at + 2, typed.length - 2});

    return option ? take(arguments, option, value.at, argv) : fail_unknown(arguments, typed, 2);
}

static bool parse_letters(struct arguments *arguments, char ***argv)
{
    const char *word = **argv;

    for (const char *letter = word + 1; *letter; letter++) {
        const struct option *option = NULL;
        for (size_t i = 0; i < arguments->options.count; i++)
            if (arguments->options.at[i]->letter == *letter)
                option = arguments->options.at[i];
        if (!option)
            return fail_unknown(arguments, text_of(word), 1);
        if (!option->flag)
            return take(arguments, option, letter[1] ? letter + 1 : NULL, argv);
        take(arguments, option, NULL, argv);
    }
    return true;
}

bool options_parse(struct arguments *arguments, char **argv)
{
    bool only_operands = false;

    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct option *option = arguments->options.at[i];
        if (option->real)
            *option->real = NAN;
        if (option->preset && !store(option, option->preset))
            return false;
    }
    for (; *argv; argv++) {
        const char *word = *argv;
        if (only_operands || word[0] != '-' || !word[1])
            array_push(&arguments->operands, *argv);
        else if (strcmp(word, "--") == 0)
            only_operands = true;
        else if (!(word[1] == '-' ? parse_long : parse_letters)(arguments, &argv))
            return false;
    }
    return true;
}

bool options_given(const struct arguments *arguments, const char *name)
{
    for (size_t i = 0; i < arguments->settings.count; i++)
        if (strcmp(arguments->settings.at[i].option->name, name) == 0)
            return true;
    return false;
}

const char *options_find_given(const struct arguments *arguments, const struct option *table)
{
    for (; table->name; table++)
        for (size_t i = 0; i < arguments->settings.count; i++)
            if (arguments->settings.at[i].option == table)
                return table->name;
    return NULL;
}

static char *spell_setting(struct setting setting)
{
    byte_array word = {0};

    bytes_printf(&word, "--%s", setting.option->name);
    if (setting.value)
        bytes_printf(&word, "=%s", setting.value);
    return word.at;
}

void options_describe(const struct arguments *arguments, string_array *words)
{
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct option *option = arguments->options.at[i];
        if (option->incidental)
            continue;
        if (option->preset && !options_given(arguments, option->name))
            array_push(words, spell_setting((struct setting){option, option->preset}));
        for (size_t k = 0; k < arguments->settings.count; k++)
            if (arguments->settings.at[k].option == option)
                array_push(words, spell_setting(arguments->settings.at[k]));
    }
}

static void print_wrapped(struct text rest, int column)
{
    if (column > HELP_INDENT - 2)
        column = HELP_WIDTH;
    while (rest.at) {
        struct text word = text_split(&rest, ' ');
        if (column + 1 + (int)word.length > HELP_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", MAX(HELP_INDENT - column, 1), "", (int)word.length, word.at);
    }
    putchar('\n');
}

void options_print_help(const struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct option *option = arguments->options.at[i];
        byte_array help = {0};
        int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");

        column += printf("--%s", option->name);
        if (option->argument)
            column += printf(" %s", option->argument);
        bytes_printf(&help, "%s", option->help);
        if (option->choices) {
            bytes_put_string(&help, ": ");
            put_choices(&help, option->choices, ", ");
        }
        if (option->preset)
            bytes_printf(&help, " (default: %s)", option->preset);
        print_wrapped((struct text){help.at, help.count}, column);
        array_free(&help);
    }
}

void options_print_list(const struct arguments *arguments)
{
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct option *option = arguments->options.at[i];
        const char letter[] = {'-', option->letter, '\0'};

        printf("--%s %s %s", option->name, option->letter ? letter : ".",
               option->argument ? option->argument : ".");
        for (size_t k = 0; option->choices && option->choices[k]; k++)
            printf(" %s", option->choices[k]);
        for (const char **hint = option->more_hints ? option->more_hints() : NULL; hint && *hint;
             hint++)
            printf(" %s", *hint);
        if (option->hints)
            printf(" %s", option->hints);
        putchar('\n');
    }
}
