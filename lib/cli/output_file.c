#include "lib/cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/file.h"

enum { MAX_LINKS = 40 };

static struct sink opened;
static char final_path[PATH_MAX];
static char temporary_path[PATH_MAX + 32];
static volatile sig_atomic_t temporary_exists;

void output_file_discard(void)
{
    if (temporary_exists)
        unlink(temporary_path);
}

static void on_signal(int number)
{
    output_file_discard();
    raise(number);
}

/* A signal that is ignored, as under nohup, or that a sanitizer handles, stays so. */
static void catch_signals(sigset_t *caught)
{
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGABRT,
                                SIGALRM, SIGUSR1, SIGUSR2, SIGILL,  SIGFPE,  SIGBUS,  SIGSEGV};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND};

    sigemptyset(caught);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction before;
        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal[i], &action, NULL);
        sigaddset(caught, fatal[i]);
    }
}

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static bool follow_links(const char *path)
{
    char link[PATH_MAX];
    size_t keep = 0;

    for (int links = 0; links < MAX_LINKS; links++) {
        if ((size_t)snprintf(final_path + keep, PATH_MAX - keep, "%s", path) >= PATH_MAX - keep) {
            errno = ENAMETOOLONG;
            return false;
        }
        ssize_t length = readlink(final_path, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        keep = link[0] == '/' ? 0 : folder_length(final_path);
        path = link;
    }
    errno = ELOOP;
    return false;
}

static int create_temporary(mode_t mode)
{
    sigset_t caught;
    sigset_t before;

    snprintf(temporary_path, sizeof temporary_path, "%.*s.adit-XXXXXX",
             (int)folder_length(final_path), final_path);
    atexit(output_file_discard); /* OpenMP exits if it cannot get a thread */
    catch_signals(&caught);
    pthread_sigmask(SIG_BLOCK, &caught, &before);
    int descriptor = mkstemp(temporary_path);
    temporary_exists = descriptor >= 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (descriptor >= 0)
        fchmod(descriptor, mode);
    return descriptor;
}

static bool is_standard_output(const struct stat *status)
{
    struct stat output;

    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == status->st_dev &&
           output.st_ino == status->st_ino;
}

static int open_path(const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    mode_t mask = umask(0);

    umask(mask);
    if (exists && is_standard_output(&status))
        return STDOUT_FILENO;
    if (exists && !S_ISREG(status.st_mode))
        return open(path, O_WRONLY);
    if ((exists && access(path, W_OK) != 0) || !follow_links(path))
        return -1;
    return create_temporary(exists ? status.st_mode & 0777 : 0666 & ~mask);
}

bool output_file_open(const char *path, struct sink *sink)
{
    opened = (struct sink){STDOUT_FILENO, "standard output"};
    if (path && strcmp(path, "-") != 0)
        opened = (struct sink){open_path(path), path};
    *sink = opened;
    if (opened.descriptor < 0)
        return fail_errno("%s: cannot create", path);
    file_widen_pipe(opened.descriptor);
    return true;
}

/* Some file systems report a full disk only when the file is closed. */
bool output_file_commit(void)
{
    if (close(opened.descriptor) != 0 ||
        (temporary_exists && rename(temporary_path, final_path) != 0))
        return fail_errno("%s: cannot write", opened.name);
    temporary_exists = false;
    return true;
}
