#include "lib/cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "formats/source/source.h"
#include "lib/base/file.h"
#include "lib/base/number.h"

enum { MAX_LINKS = 40, MAX_NAME_TRIES = 1000 };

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

/* The N of /dev/fd/N, to which /dev/stdout and /dev/stderr lead; or -1 for any other name. */
static int descriptor_named(const char *path)
{
    struct text folder = {path, folder_length(path)};
    struct number number = number_parse(text_of(path + folder.length));

    if ((!text_is(folder, "/dev/fd/") && !text_is(folder, "/proc/self/fd/")) ||
        number.spelling != SPELLING_INTEGER || number.integer < 0 || number.integer > INT_MAX)
        return -1;
    return (int)number.integer;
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
        if (length < 0 || descriptor_named(final_path) >= 0)
            return true;
        link[length] = '\0';
        keep = link[0] == '/' ? 0 : folder_length(final_path);
        path = link;
    }
    errno = ELOOP;
    return false;
}

/* Not mkstemp: only a mode that is given to open is narrowed by the umask or the folder's ACL. */
static int create_temporary(mode_t mode)
{
    sigset_t caught;
    sigset_t before;
    int descriptor;
    int tries = 0;

    atexit(output_file_discard); /* OpenMP exits if it cannot get a thread */
    catch_signals(&caught);
    pthread_sigmask(SIG_BLOCK, &caught, &before);
    do {
        snprintf(temporary_path, sizeof temporary_path, "%.*s.adit-%d-%d",
                 (int)folder_length(final_path), final_path, getpid(), tries);
        descriptor = open(temporary_path, O_RDWR | O_CREAT | O_EXCL, mode);
    } while (descriptor < 0 && errno == EEXIST && ++tries < MAX_NAME_TRIES);
    temporary_exists = descriptor >= 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return descriptor;
}

/* Where the old file has no ACL, the one that the folder gave the new file goes. */
static bool copy_acl(int descriptor)
{
    static const char name[] = "system.posix_acl_access";
    static char acl[XATTR_SIZE_MAX];
    ssize_t size = getxattr(final_path, name, acl, sizeof acl);

    if (size >= 0)
        return fsetxattr(descriptor, name, acl, (size_t)size, 0) == 0;
    return errno == ENOTSUP ||
           (errno == ENODATA && (fremovexattr(descriptor, name) == 0 || errno == ENODATA));
}

/* The group's bits mean what they did only for the same group and ACL. */
static void copy_access(int descriptor, const struct stat *old)
{
    bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                      fchown(descriptor, (uid_t)-1, old->st_gid) == 0;

    fchmod(descriptor, old->st_mode & (same_group && copy_acl(descriptor) ? 0777 : 0707));
}

static int open_path(const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;

    if (exists && S_ISREG(old.st_mode))
        source_reserve_for_output(&old);
    if (!follow_links(path))
        return -1;
    if (descriptor_named(final_path) >= 0)
        return dup(descriptor_named(final_path));
    if (!exists)
        return create_temporary(0666);
    if (!S_ISREG(old.st_mode))
        return open(path, O_WRONLY);
    int descriptor = access(path, W_OK) == 0 ? create_temporary(0600) : -1;
    if (descriptor >= 0)
        copy_access(descriptor, &old);
    return descriptor;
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

/* EINVAL is from a file system that has nothing to synchronise. */
static bool reach_disk(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL;
}

/* A mount point, or another user's file in a sticky folder, can be written and not replaced. */
static bool copy_into_place(void)
{
    int descriptor = open(final_path, O_WRONLY | O_TRUNC);
    ssize_t count = descriptor < 0 ? -1 : 1;

    for (off_t offset = 0; count > 0;)
        count = sendfile(descriptor, opened.descriptor, &offset, 1024 * MIB);
    if (count < 0 || !reach_disk(descriptor) || close(descriptor) != 0)
        return fail_errno("%s: the output is left in %s, as this file cannot be written",
                          opened.name, temporary_path);
    unlink(temporary_path);
    return true;
}

/* Some file systems report a full disk only when the file is synchronised or closed. */
bool output_file_commit(void)
{
    if (temporary_exists) {
        if (!reach_disk(opened.descriptor))
            return fail_errno("%s: cannot write", opened.name);
        temporary_exists = false; /* it is whole, and no failure may discard it now */
        if (rename(temporary_path, final_path) != 0 && !copy_into_place())
            return false;
    }
    return close(opened.descriptor) == 0 || fail_errno("%s: cannot write", opened.name);
}
