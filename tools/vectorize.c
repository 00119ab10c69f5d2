#include <libstemmer.h>

#include "lib/cli/cli.h"
#include "lib/text/vectorize.h"

static struct vectorize_options settings;
static bool keep_markup;

/* Those that follow --like are the ones that it settles. */
static struct option options[] = {
    {"lines", 'l', NULL, "each line is a document", .flag = &cli.reading.by_lines},
    {"files", 0, NULL, "each file is a document, whatever it looks like",
     .flag = &cli.reading.by_files},
    {"text", 't', "COL", "read a table, with a document in COL of each row; may be repeated",
     .list = &settings.texts},
    {"name", 0, "COL", "name its documents by this column", .string = &settings.name},
    {"label", 0, "COL", "and label them by this one", .string = &settings.label},
    {"keep", 0, "COL", "pass this column on, as an annotation; may be repeated",
     .list = &settings.kept},
    {"embeddings", 0, "FILE", "add row i of this .npy file or table to document i, as 'embedding'",
     .string = &settings.embeddings},
    {"no-excerpts", 0, NULL,
     "leave out the documents' opening words, which clusters show as examples",
     .flag = &settings.no_excerpts},
    {"like", 0, "FILE", "use the vocabulary, weights and settings of this earlier output",
     .string = &settings.like},
    {"weight", 'w', "NAME", "what a term's entry is", "bm25", .choice = &settings.recipe.weight,
     .choices = weight_names},
    {"k1", 0, "X", "how long repeats of a term keep adding to its BM25 weight", "8",
     .real = &settings.recipe.k1, .most = 1e6},
    {"b", 0, "F", "how far BM25 allows for a document's length", "0.75", .real = &settings.recipe.b,
     .most = 1},
    {"min-df", 0, "N|P%",
     "drop terms that are in fewer documents than this (default: 2, from 20 documents on)",
     .parse = df_limit_parse, .value = &settings.min_df},
    {"max-df", 0, "N|P%",
     "and those that are in more (default: 90%, or 50% with no stop words, from 20 documents on)",
     .parse = df_limit_parse, .value = &settings.max_df},
    {"language", 0, "NAME",
     "the stemmer and the stop words: auto, porter, french, german and so on, or none", "auto",
     .parse = language_parse, .value = &settings.recipe.language, .hints = "auto none",
     .more_hints = sb_stemmer_list},
    {"stop-words", 0, "FILE", "leave out the words in FILE, or none (default: the language's own)",
     .string = &settings.stop_words},
    {"keep-addresses", 0, NULL, "cut mail and web addresses into words, and do not skip them",
     .flag = &settings.recipe.keep_addresses},
    {"keep-markup", 0, NULL, "take HTML's tags and entities for text", .flag = &keep_markup},
    {0},
};

static const struct tool tool = {
    .name = "vectorize",
    .operands = "[FILE|FOLDER]...",
    .purpose = "Make vectors of weighted terms from documents.",
    .options = options,
};

static bool names_columns(void)
{
    return settings.texts.count || settings.name || settings.label;
}

static void settle_options(void)
{
    static const char *const word_options[] = {"language", "stop-words", "keep-addresses",
                                               "keep-markup"};
    bool settled = false;

    for (struct option *option = options; option->name; option++) {
        if (settled && cli_given(option->name))
            die_usage("--like takes --%s from the earlier run; leave one of them out",
                      option->name);
        option->incidental = settled;
        settled |= option->string == &settings.like && settings.like;
    }
    for (size_t i = 0; i < COUNT_OF(word_options); i++)
        if (cli_given(word_options[i]))
            settings.word_option = word_options[i];
    if (cli.reading.by_lines + cli.reading.by_files + names_columns() > 1)
        die_usage("choose one of --lines, --files, and a table's --text, --name and --label");
    if (settings.recipe.weight != WEIGHT_BM25 && (cli_given("k1") || cli_given("b")))
        die_usage("--k1 and --b apply only to --weight bm25");
    if (settings.embeddings && strcmp(settings.embeddings, "-") == 0 &&
        text_is_among(text_of("-"), cli_files()))
        die_usage("the embeddings and the documents cannot both be standard input; name a FILE");
    settings.recipe.drop_markup = !keep_markup;
}

int main(int argc, char **argv)
{
    struct head head;

    cli_start(&tool, argc, argv);
    settle_options();
    for (size_t i = 0; i < settings.texts.count; i++)
        cli_keep_text(settings.texts.at[i]);
    cli_keep_names(settings.name);
    struct reader *input = cli_open_input(names_columns() ? WANT_TABLE : WANT_DOCUMENTS);
    struct reader *documents = vectorize(input, &settings);
    check(documents);

    head_copy(&head, &documents->head);
    struct writer *output = cli_open_output(&head);
    check(flow_copy(documents, output));
    reader_close(documents);
    return cli_finish(input, &head, output);
}
