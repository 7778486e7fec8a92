#include "cli/mg-terminal.h"

#include "base/mg-text.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define REFRESH_US (300 * G_TIME_SPAN_MILLISECOND)
#define ERASE_LINE "\r\033[K"

/* There is one standard error, so its state is static. The lock guards all of it. */
static GMutex lock;
static GCond stopped;
static GThread *ticker;
static bool should_stop;
static bool is_line_dirty;
static bool is_muted;

static void erase_progress(void)
{
    if (is_line_dirty)
        fputs(ERASE_LINE, stderr);
    is_line_dirty = false;
}

void mg_terminal_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = mg_text_dup_printable(text);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    erase_progress();
    if (!is_muted)
        fprintf(stderr, "%s\n", printable);
}

static void *tick(void *progress)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    while (!should_stop) {
        if (g_cond_wait_until(&stopped, &lock, g_get_monotonic_time() + REFRESH_US))
            continue;
        const double fraction = mg_progress_get_fraction(progress);
        g_autofree char *percent =
            fraction >= 0.01 ? mg_text_format_percent(fraction) : g_strdup("");
        fprintf(stderr, ERASE_LINE "%s… %s", mg_progress_get_stage(progress), percent);
        is_line_dirty = true;
    }
    erase_progress();
    return NULL;
}

void mg_terminal_watch(MgProgress *progress)
{
    g_mutex_lock(&lock);
    should_stop = true;
    g_cond_signal(&stopped);
    g_mutex_unlock(&lock);
    g_clear_pointer(&ticker, g_thread_join);

    should_stop = false;
    if (progress != NULL && !is_muted && isatty(STDERR_FILENO))
        ticker = g_thread_new("progress", tick, progress);
}

void mg_terminal_mute(void)
{
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0)
        return;
    dup2(nowhere, STDOUT_FILENO);
    is_muted = true;
    close(nowhere);
}
