#include "lib/cli/report.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/base/pipeline.h"
#include "lib/base/text.h"
#include "lib/cli/output_file.h"

#define PROGRESS_DELAY 1.0
#define PROGRESS_INTERVAL 0.25
#define ERASE_LINE "\r\033[K"

static struct {
    const char *tool;
    enum verbosity verbosity;
    bool progress_wanted;
    bool progress_shown;
    double progress_due;
    pthread_mutex_t lock;
} report = {.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};

/* One write, so that the tools of a pipeline do not mix their lines. It must not allocate. */
static void say(const char *label, const char *message, const char *ending)
{
    char room[4 * sizeof error_latest()->message + 16];
    byte_array visible = {room, 0, sizeof room};

    bytes_put_visible(&visible, text_of(message));
    fprintf(stderr, "%s%s: %s%.*s%s", report.progress_shown ? ERASE_LINE : "", report.tool, label,
            (int)visible.count, visible.at, ending);
    report.progress_shown = !*ending;
}

static void on_notice(enum notice_level level, const char *message)
{
    pthread_mutex_lock(&report.lock);
    if (level == NOTICE_WARNING && report.verbosity > VERBOSITY_QUIET)
        say("warning: ", message, "\n");
    if ((level == NOTICE_NOTE && report.verbosity > VERBOSITY_QUIET) ||
        (level == NOTICE_DETAIL && report.verbosity == VERBOSITY_VERBOSE))
        say("", message, "\n");
    if (level == NOTICE_PROGRESS && report.progress_wanted &&
        clock_seconds() >= report.progress_due && tcgetpgrp(STDERR_FILENO) == getpgrp()) {
        report.progress_shown = true;
        say("", message, "");
        report.progress_due = clock_seconds() + PROGRESS_INTERVAL;
    }
    pthread_mutex_unlock(&report.lock);
}

void report_start(const char *tool, enum verbosity verbosity)
{
    report.tool = tool;
    report.verbosity = verbosity;
    report.progress_wanted = verbosity > VERBOSITY_QUIET && isatty(STDERR_FILENO);
    report.progress_due = clock_seconds() + PROGRESS_DELAY;
    error_set_handlers(on_notice, die);
}

void report_end_progress(void)
{
    if (report.progress_shown)
        fputs(ERASE_LINE, stderr);
    report.progress_wanted = report.progress_shown = false;
}

/* Other threads may be at work, so no exit handlers run. */
void die(void)
{
    pthread_mutex_lock(&report.lock);
    output_file_discard();
    say("", error_latest()->message, "\n");
    _exit((int)error_latest()->kind);
}
