#include <stdio.h>

#include "lib/cli/cli.h"
#include "lib/synth/synth.h"

static struct synth_options settings;

static struct option options[] = {
    {"rows", 0, "N", "the rows of the table; 4000 for a regression unless given", "1000",
     .count = &settings.rows, .least = 1, .most = MAX_TABLE_RECORDS},
    {"cols", 0, "N", "its columns; 1000 for a regression unless given", "60",
     .count = &settings.cols, .least = 1, .most = MAX_COLUMNS - 1},
    {"count", 'n', "N",
     "how many biclusters, rules, topics, classes (2 unless given) or true variables (10) to make",
     "5", .count = &settings.count},
    {"height", 0, "N", "the rows of each", "30", .count = &settings.height, .least = 1},
    {"width", 0, "N", "the columns of each", "20", .count = &settings.width, .least = 1},
    {"noise", 0, "SD",
     "the standard deviation within a planted bicluster or of a regression's error (0 unless given), or the share of wrong classes",
     "0.05", .real = &settings.noise},
    {"missing", 0, "F", "the share of the other cells that are missing", "0",
     .real = &settings.missing, .most = 1},
    {"linear", 0, NULL, "give intensities, not their base-2 logarithms", .flag = &settings.linear},
    {"baskets", 0, "N", "how many baskets to make", "10000", .count = &settings.baskets,
     .least = 1},
    {"items", 0, "N", "the items to fill them from", "1000", .count = &settings.items, .least = 1,
     .most = MAX_TABLE_RECORDS},
    {"length", 0, "MEAN",
     "the mean number of words in a document, 100 unless given, or of items in a basket", "10",
     .real = &settings.length, .least = 1},
    {"skew", 0, "S", "the exponent of the items' or words' Zipf law; 0 makes all alike", "1",
     .real = &settings.skew, .most = 10},
    {"support", 0, "F", "the share of baskets that hold a planted rule's antecedent", "0.1",
     .real = &settings.support, .most = 1},
    {"documents", 0, "N", "how many documents to make", "1000", .count = &settings.documents,
     .least = 1},
    {"words", 0, "N", "the size of their vocabulary", "10000", .count = &settings.words, .least = 1,
     .most = MAX_TABLE_RECORDS},
    {"focus", 0, "F", "the mean share of a document's words that come from its topic", "0.2",
     .real = &settings.focus, .most = 1},
    {0},
};

/* Where a kind has a default of its own, the provenance must tell that one. */
static void change_preset(const char *name, size_t value)
{
    static char presets[COUNT_OF(options)][24];
    size_t i = 0;

    if (cli_given(name))
        return;
    while (strcmp(options[i].name, name) != 0)
        i++;
    snprintf(presets[i], sizeof presets[i], "%zu", value);
    options[i].preset = presets[i];
    if (options[i].count)
        *options[i].count = value;
    else
        *options[i].real = (double)value;
}

static void preset_corpus(void)
{
    change_preset("length", 100);
}

static void preset_classes(void)
{
    change_preset("count", 2);
}

static void preset_regression(void)
{
    change_preset("rows", 4000);
    change_preset("cols", 1000);
    change_preset("count", MIN(settings.cols, 10));
    change_preset("noise", settings.count ? 0 : 1);
}

#define KIND_NAMES "matrix, biclusters, baskets, corpus, poker, classes or regression"
#define MATRIX_OPTIONS "rows cols count height width noise missing linear"

static const struct kind {
    const char *name;
    struct reader *(*make)(const struct synth_options *options);
    void (*change_presets)(void); /* or NULL */
    const char *options;
} kinds[] = {
    {"matrix", synth_matrix, NULL, MATRIX_OPTIONS},
    {"biclusters", synth_biclusters, NULL, MATRIX_OPTIONS},
    {"baskets", synth_baskets, NULL, "count baskets items length skew support"},
    {"corpus", synth_corpus, preset_corpus, "count documents words length skew focus"},
    {"poker", synth_poker, NULL, "rows"},
    {"classes", synth_classes, preset_classes, "rows cols count noise"},
    {"regression", synth_regression, preset_regression, "rows cols count noise"},
};

static const struct tool tool = {
    .name = "adit-synth",
    .operands = "KIND",
    .purpose = "Make test data with a known answer. KIND is " KIND_NAMES ".",
    .options = options,
    .no_text = true,
    .random = true,
};

static const struct kind *take_kind(void)
{
    const char *name = cli_take_operand("a kind of data: " KIND_NAMES);

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(name, kinds[i].name) == 0)
            return &kinds[i];
    die_usage("no kind '%s'; choose " KIND_NAMES, name);
}

static bool is_listed(const char *word, const char *list)
{
    for (struct text rest = text_of(list); rest.at;)
        if (text_is(text_split(&rest, ' '), word))
            return true;
    return false;
}

/* Other kinds' options stay out of the provenance. Any kind accepts those of a matrix. */
static void set_aside_options(const struct kind *kind)
{
    for (struct option *option = options; option->name; option++) {
        option->incidental = !is_listed(option->name, kind->options);
        if (!option->incidental || !cli_given(option->name))
            continue;
        if (!is_listed(option->name, MATRIX_OPTIONS))
            die_usage("--%s does not apply to the kind '%s'", option->name, kind->name);
        warn("--%s has no effect on the kind '%s'", option->name, kind->name);
    }
}

int main(int argc, char **argv)
{
    struct head head;

    cli_start(&tool, argc, argv);
    const struct kind *kind = take_kind();
    if (cli.operands.count)
        die_usage("unexpected '%s'; sizes are options, as in --rows 100", cli.operands.at[0]);
    set_aside_options(kind);
    settings.seed = cli.seed;
    if (kind->change_presets)
        kind->change_presets();
    struct reader *data = kind->make(&settings);
    check(data);

    head_copy(&head, &data->head);
    struct writer *output = cli_open_output(&head);
    check(flow_copy(data, output));
    return cli_finish(data, &head, output);
}
