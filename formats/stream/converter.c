#include "formats/stream/converter.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/team.h"

const struct converter hdf5_converter = {"adit-hdf5", "HDF5",
                                         "libhdf5-dev, which `make setup` does"};
const struct converter parquet_converter = {"adit-parquet", "Parquet",
                                            "DuckDB's C library, which `make duckdb` does"};

static bool find_program(const struct converter *converter, byte_array *path)
{
    char tool[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", tool, sizeof tool);

    if (length <= 0)
        return fail_errno("cannot find the %s converter: /proc/self/exe", converter->format);
    for (int level = 0; level < 2; level++)
        while (length && tool[--length] != '/')
            continue;
    bytes_printf(path, "%.*s/libexec/adit/%s", (int)length, tool, converter->program);
    return access(path->at, F_OK) == 0 ||
           fail("%s needs the converter %s, which is missing; install %s, and build adit again",
                converter->format, path->at, converter->library);
}

static bool spawn(struct conversion *conversion, char *const *words, int input, int output)
{
    posix_spawn_file_actions_t actions;

    conversion->messages = memfd_create("messages", MFD_CLOEXEC);
    if (conversion->messages < 0)
        return fail_errno("cannot start %s", words[0]);
    signal(SIGCHLD, SIG_DFL); /* were it ignored, the converter's status would be lost */
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, conversion->messages, STDERR_FILENO);
    int cause = posix_spawn(&conversion->process, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (!cause)
        return true;
    close(conversion->messages);
    conversion->process = 0;
    return fail("cannot start %s: %s", words[0], strerror(cause));
}

bool conversion_start(struct conversion *conversion, const string_array *arguments, int input,
                      int output)
{
    byte_array path = {0};
    byte_array threads = {0};
    string_array words = {0};
    bool found = find_program(conversion->converter, &path);

    bytes_printf(&threads, "--threads=%zu", team_size());
    array_push(&words, path.at);
    array_push(&words, threads.at);
    for (size_t i = 0; i < arguments->count; i++)
        array_push(&words, arguments->at[i]);
    array_push(&words, NULL);
    bool ok =
        (found && spawn(conversion, words.at, input, output)) || fail_at("%s", conversion->file);
    array_free(&path);
    array_free(&threads);
    array_free(&words);
    return ok;
}

static bool take_prefix(struct text *text, const char *prefix)
{
    if (!text_starts_with(*text, prefix))
        return false;
    *text = (struct text){text->at + strlen(prefix), text->length - strlen(prefix)};
    return true;
}

/* Only whole lines are taken, as the converter may be writing the last. */
void conversion_relay(struct conversion *conversion)
{
    char room[8 * sizeof error_latest()->message];

    while (conversion->process) {
        ssize_t got = pread(conversion->messages, room, sizeof room, (off_t)conversion->relayed);
        struct text rest = {room, (size_t)MAX(got, 0)};
        struct text line = text_split(&rest, '\n');
        if (!rest.at)
            return;
        conversion->relayed += line.length + 1;
        bool own = take_prefix(&line, conversion->converter->program) && take_prefix(&line, ": ");
        if (own && take_prefix(&line, "warning: "))
            warn("%.*s", (int)line.length, line.at);
        else if (line.length)
            snprintf(conversion->complaint, sizeof conversion->complaint, "%.*s", (int)line.length,
                     line.at);
    }
}

static void reap(struct conversion *conversion)
{
    while (waitpid(conversion->process, &conversion->status, 0) < 0 && errno == EINTR)
        continue;
}

static void release(struct conversion *conversion)
{
    close(conversion->messages);
    conversion->process = 0;
}

static bool check_status(const struct conversion *conversion)
{
    int status = conversion->status;
    const char *message = conversion->complaint;
    const char *format = conversion->converter->format;
    int code = WEXITSTATUS(status);

    if (WIFSIGNALED(status))
        return fail("%s: the %s converter died (%s); %s", conversion->file, format,
                    strsignal(WTERMSIG(status)),
                    WTERMSIG(status) == SIGKILL ? "it may have run out of memory"
                                                : "the data may be damaged");
    if (*message && (code == ERROR_DATA || code == ERROR_USAGE)) {
        error_set((enum error_kind)code, "%s", message);
        return false;
    }
    return !code || fail("%s: the %s converter failed with status %d%s%s", conversion->file, format,
                         code, *message ? ": " : "", message);
}

bool conversion_wait(struct conversion *conversion)
{
    reap(conversion);
    conversion_relay(conversion);
    release(conversion);
    return check_status(conversion);
}

void conversion_stop(struct conversion *conversion)
{
    if (!conversion->process)
        return;
    kill(conversion->process, SIGKILL);
    reap(conversion);
    release(conversion);
}
