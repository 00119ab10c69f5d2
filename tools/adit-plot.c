#include <unistd.h>

#include "lib/cli/cli.h"
#include "lib/kinds/plot.h"

static struct plot_options settings;

static const struct option options[] = {
    {"format", 'f', "FORMAT", "a picture or a report, unless --output's ending tells", "svg",
     .choice = &settings.format, .choices = plot_format_names},
    {"count", 'n', "N", "draw at most N things one by one (default: by the kind of records)",
     .count = &settings.count, .least = 1, .most = MAX_PLOT_COUNT},
    {"title", 0, "TEXT", "the heading (default: the kind of records)", .string = &settings.title},
    {"truth", 't', "COL", "the true values, beside predictions (default: the model's target)",
     .string = &settings.predictions.truth},
    {"predicted", 'p', "COL", "the predictions (default: predicted)",
     .string = &settings.predictions.predicted},
    {"as", 0, "WHAT", "what those two columns hold", "auto", .choice = &settings.predictions.as,
     .choices = plot_as_names},
    {0},
};

static const struct tool tool = {
    .name = "adit-plot",
    .operands = "[FILE]...",
    .purpose = "Draw records as an SVG picture, or as a one-file HTML report.",
    .options = options,
    .formats = {plot_format_names, &settings.format},
};

int main(int argc, char **argv)
{
    byte_array file = {0};

    cli_start(&tool, argc, argv);
    if (!cli.output && isatty(STDOUT_FILENO))
        die_usage("a terminal cannot show pictures; add -o FILE.svg or -o FILE.html, and open "
                  "that in a browser");
    struct reader *input = cli_open_input(WANT_TABLE);
    check(plot(input, &settings, &file));

    struct sink sink = cli_sink();
    check(sink_write(&sink, &file));
    array_free(&file);
    return cli_finish(input, NULL, NULL);
}
