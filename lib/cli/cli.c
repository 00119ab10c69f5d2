#include "lib/cli/cli.h"

#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "formats/read/scanner.h"
#include "formats/stream/stream.h"
#include "lib/base/cgroup.h"
#include "lib/base/number.h"
#include "lib/base/simd.h"
#include "lib/base/team.h"
#include "lib/cli/output_file.h"
#include "lib/features/excerpts.h"

enum { MAX_THREADS = 1024 };

/* A thread's stack and batches take up to half of this, and the rest is left for the job. */
#define MEMORY_PER_THREAD (64 * MIB)

static const char *const record_formats[] = {"stream", "tsv",     "csv", "jsonl",
                                             "gmt",    "parquet", NULL};
static unsigned record_format;

struct cli cli;

static const struct tool *running;
static struct arguments arguments;
static struct sink sink;
static size_t threads;
static bool quiet, verbose, help, version, list_options, header, no_header;

static bool parse_gpus(const char *list, void *value)
{
    struct device_request *request = value;

    request->count = 0;
    for (struct text rest = text_of(list); rest.at;) {
        struct number number = number_parse(text_trim(text_split(&rest, ',')));
        if (number.spelling != SPELLING_INTEGER || number.integer < 0 || number.integer > INT16_MAX)
            return fail("expected device numbers from 0, as in 0,1");
        if (request->count == MAX_DEVICES)
            return fail("the limit is %d devices", MAX_DEVICES);
        request->numbers[request->count++] = (int)number.integer;
    }
    return true;
}

static const char *const device_choice_names[] = {"auto", "cpu", "gpu", NULL};

static const struct option device_options[] = {
    {"device", 0, "WHERE", "where the kernels run", "auto", .choice = &cli.device.choice,
     .choices = device_choice_names, .incidental = true},
    {"gpus", 0, "LIST", "the GPUs to use, by number from 0 (default: all)", .parse = parse_gpus,
     .value = &cli.device, .incidental = true},
    {0},
};

static const struct option shard_options[] = {
    {"shard", 0, "I/N", "do part I of N, from 1; adit-merge joins the parts", .parse = shard_parse,
     .value = &cli.shard},
    {0},
};

static struct option seed_options[] = {
    {"seed", 0, "N", "the seed of any random choices", "1", .count = &cli.seed},
    {0},
};

static bool parse_decimal(const char *name, void *value)
{
    bool point = strcmp(name, ".") == 0 || strcmp(name, "point") == 0;

    *(char *)value = point ? '.' : ',';
    return point || strcmp(name, ",") == 0 || strcmp(name, "comma") == 0 ||
           fail("expected '.', ',', point or comma");
}

static bool parse_date_order(const char *name, void *value)
{
    enum date_order *order = value;

    for (*order = DATE_DMY; *order < DATE_ORDERS; ++*order)
        if (strcmp(name, date_order_names[*order]) == 0)
            return true;
    return fail("expected dmy, mdy or ymd");
}

static bool parse_lines(const char *list, void *value)
{
    for (struct text rest = text_of(list); rest.at;) {
        struct text last = text_split(&rest, ',');
        struct line_range range = {.first = number_parse_count(text_split(&last, '-'))};
        range.last = !last.at ? range.first : last.length ? number_parse_count(last) : SIZE_MAX;
        if (!range.first || range.last < range.first)
            return fail("expected lines from 1, such as 2 or 2-3,40-");
        array_push((line_range_array *)value, range);
    }
    return true;
}

static struct option reading_options[] = {
    {"separator", 0, "CHAR",
     "what parts the cells: a character, tab, comma, semicolon, bar or blanks",
     .parse = separator_parse, .value = &cli.reading.separator},
    {"header", 0, NULL, "the first line of a table names the columns", .flag = &header},
    {"no-header", 0, NULL, "the first line of a table is data", .flag = &no_header},
    {"skip", 0, "LINES", "leave out these lines of a table, such as 2 or 2-3,40-",
     .parse = parse_lines, .value = &cli.reading.skipped, .repeatable = true},
    {"keep-lines", 0, "LINES", "read these lines as records, though they look like totals or notes",
     .parse = parse_lines, .value = &cli.reading.kept, .repeatable = true},
    {"type", 0, "COL=TYPE", "make COL an int, float, string or nominal; may be repeated",
     .parse = column_type_parse, .value = &cli.reading.cells, .repeatable = true},
    {"na", 0, "TOKEN", "TOKEN also marks a missing value; may be repeated",
     .parse = missing_token_parse, .value = &cli.reading.cells, .repeatable = true},
    {"decimal", 0, "CHAR", "the decimal mark: . or ,", .parse = parse_decimal,
     .value = &cli.reading.cells.decimal},
    {"date-order", 0, "ORDER", "how to read a date such as 03/04/2023: dmy, mdy or ymd",
     .parse = parse_date_order, .value = &cli.reading.cells.date_order, .hints = "dmy mdy ymd"},
    {"encoding", 0, "NAME", "the encoding of text, by any name that iconv knows (default: UTF-8)",
     .parse = encoding_parse, .value = &cli.reading.encoding,
     .hints = "utf-8 utf-16le utf-16be windows-1252"},
    {"sheet", 0, "NAME", "read this sheet of a workbook, or all that hold tables",
     .string = &cli.reading.sheet, .hints = "all"},
    {"layer", 0, "NAME", "read this matrix of an .h5ad file: X, raw or the name of a layer",
     .string = &cli.reading.layer, .hints = "X raw counts"},
    {"from", 0, "FORMAT", "the format of the input (default: what its content shows)",
     .parse = input_format_parse, .value = &cli.reading.format, .more_hints = input_format_names},
    {0},
};

static const struct option common_options[] = {
    {"output", 'o', "FILE", "write FILE, which is replaced only on success", .string = &cli.output,
     .incidental = true},
    {"threads", 'j', "N", "use N threads (default: OMP_NUM_THREADS, or every CPU)",
     .count = &threads, .least = 1, .most = MAX_THREADS, .incidental = true},
    {"quiet", 'q', NULL, "no progress and no warnings", .flag = &quiet, .incidental = true},
    {"verbose", 'v', NULL, "report the device and the stages' times", .flag = &verbose,
     .incidental = true},
    {"help", 'h', NULL, "show this help", .flag = &help, .incidental = true},
    {"version", 0, NULL, "show the version", .flag = &version, .incidental = true},
    {"list-options", 0, NULL, "list the options for a shell's completion", .flag = &list_options,
     .incidental = true},
    {0},
};

static void answer_and_exit(void)
{
    if (help) {
        printf("Usage: %s [OPTION]... %s\n%s\n\n", running->name, running->operands,
               running->purpose);
        options_print_help(&arguments);
        printf("\nSee %s(1) for more, and adit(7) for what all the tools share.\n", running->name);
    } else if (list_options) {
        options_print_list(&arguments);
    } else {
        printf("%s %s (%s)\n", running->name, ADIT_VERSION, simd_name());
    }
    check(fflush(stdout) == 0 || fail_errno("standard output: cannot write"));
    exit(EXIT_SUCCESS);
}

/*
 * Before OpenMP starts. Threads that spin at a barrier take the core from the one they wait for.
 * Under `ulimit -s unlimited` their stacks would be too small for the deepest trees.
 */
__attribute__((constructor(101))) static void prepare_openmp(void)
{
    setenv("OMP_STACKSIZE", "8M", false);
    setenv("OMP_WAIT_POLICY", "passive", false);
}

static void prepare_process(void)
{
    /* Were one of these closed, a file would get its number, and messages would end up in it. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
    /* Scratch memory comes and goes with every batch: keep it, rather than fault it in anew. */
    mallopt(M_MMAP_THRESHOLD, 4 * MIB);
    mallopt(M_TRIM_THRESHOLD, 32 * MIB);

    /* A heap for each thread would reserve 64 MiB apiece of what `ulimit -v` allows. */
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
#endif
}

static void choose_threads(void)
{
    double wanted = threads ? (double)threads : fmin(omp_get_max_threads(), MAX_THREADS);
    const char *variable = getenv("OMP_NUM_THREADS");

    if (!threads && !(variable && *variable))
        wanted = fmin(wanted, ceil(cgroup_limits().cpus));
    team_resize((size_t)fmax(1, fmin(wanted, memory_limit() / MEMORY_PER_THREAD)));
    detail("%zu thread%s, %s kernels, %.0f MiB of memory", team_size(), PLURAL(team_size()),
           simd_name(), memory_limit() / MIB);
}

static void open_output_file(void)
{
    struct output_formats formats = running->formats;

    if (!formats.names)
        formats = (struct output_formats){record_formats, &record_format};
    check(!cli.output || output_name_choose(cli.output, formats, cli_given("format")));
    check(output_file_open(cli.output, &sink));
}

static void note_reading_options(void)
{
    struct arguments reading = {.settings = arguments.settings};

    if (header && no_header)
        die_usage("--header and --no-header exclude each other");
    cli.reading.header = header ? HEADER_PRESENT : no_header ? HEADER_ABSENT : HEADER_AUTO;
    cli.reading_option = options_find_given(&arguments, reading_options);
    options_add(&reading, reading_options);
    options_describe(&reading, &cli.reading.given);
    array_free(&reading.options);
}

void cli_start(const struct tool *tool, int argc, char **argv)
{
    running = tool;
    prepare_process();
    report_start(tool->name, VERBOSITY_NORMAL);
    seed_options[0].incidental = !tool->random;
    reading_options[0].letter = tool->separator_letter;
    options_add(&arguments, tool->options);
    if (tool->shared_options)
        options_add(&arguments, tool->shared_options);
    if (!tool->no_text)
        options_add(&arguments, reading_options);
    if (tool->shards)
        options_add(&arguments, shard_options);
    if (tool->kernels)
        options_add(&arguments, device_options);
    options_add(&arguments, seed_options);
    options_add(&arguments, common_options);
    check(options_parse(&arguments, argv + (argc > 0)));
    if (help || version || list_options)
        answer_and_exit();

    note_reading_options();
    cli.operands = arguments.operands;
    cli.seed = shard_seed(cli.shard, cli.seed);
    report_start(tool->name, quiet     ? VERBOSITY_QUIET
                             : verbose ? VERBOSITY_VERBOSE
                                       : VERBOSITY_NORMAL);
    choose_threads();
    open_output_file();
}

bool cli_given(const char *option)
{
    return options_given(&arguments, option);
}

const char *cli_take_operand(const char *what)
{
    if (!cli.operands.count)
        die_usage("expected %s; see --help", what);
    cli.operands.count--;
    return *cli.operands.at++;
}

static size_t terminal_width(void)
{
    struct winsize size;

    return ioctl(sink.descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col >= 20 ? size.ws_col : 80;
}

struct writer *cli_open_output(struct head *head)
{
    string_array words = {0};
    struct writer *writer;

    for (char **taken = arguments.operands.at; taken != cli.operands.at; taken++)
        array_push(&words, memory_string(*taken));
    options_describe(&arguments, &words);
    excerpts_check(&head->side_data, &head->schema);
    head_add_stage(head, running->name, ADIT_VERSION, words);
    shard_hash_stage(&head->shard, &head->provenance.at[head->provenance.count - 1]);
    if (record_format)
        writer =
            print_writer_open(sink, head, record_formats[record_format], (struct print_options){0});
    else if (isatty(sink.descriptor))
        writer = view_writer_open(sink, head, terminal_width());
    else
        writer = stream_writer_open(sink, head);
    check(writer);
    return writer;
}

struct sink cli_sink(void)
{
    if (isatty(sink.descriptor))
        report_end_progress();
    return sink;
}

int cli_finish(struct reader *input, struct head *head, struct writer *output)
{
    report_end_progress();
    if (input && head)
        excerpts_check(&input->tail.side_data, &head->schema);
    check(!output || writer_finish(output, input ? &input->tail : &(struct tail){0}));
    check(output_file_commit());
    writer_close(output);
    if (head)
        head_free(head);
    reader_close(input);
    return EXIT_SUCCESS;
}

int cli_write_result(struct reader *input, struct reader *result)
{
    struct head head;

    head_copy(&head, &result->head);
    struct writer *output = cli_open_output(&head);
    check(flow_copy(result, output));
    reader_close(result);
    input->tail.joined = input->tail.cut = false; /* those were said of the input's records */
    return cli_finish(input, &head, output);
}
