#include "base/mg-rescue.h"

#include "base/mg-i18n.h"
#include "base/mg-litter.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#define RESERVE_BYTES ((size_t)16 << 20)

/* All is prepared beforehand, since nothing can be allocated or translated at the time. */
static const char *program_name = "margay";
static const char *messages[MG_N_MISHAPS] = {"Out of memory.", "A file was cut short."};
static MgRescueFunc last_chance;
static void *last_chance_data;
static _Atomic(void *) reserve;
static struct sigaction earlier_actions[NSIG];

static void wait_for_the_end(void)
{
    for (;;)
        pause();
}

static void call_hook(MgMishap mishap)
{
    static atomic_bool has_failed;
    static _Thread_local bool is_in_hook;
    if (is_in_hook)
        return;
    if (atomic_exchange(&has_failed, true) && gettid() != getpid())
        wait_for_the_end();
    void *memory = atomic_exchange(&reserve, NULL);
    if (memory != NULL)
        munmap(memory, RESERVE_BYTES);
    is_in_hook = true;
    last_chance(mishap, messages[mishap], last_chance_data);
}

static struct iovec to_piece(const char *text)
{
    return (struct iovec){(void *)text, strlen(text)};
}

void mg_rescue_give_up(MgMishap mishap)
{
    static atomic_bool is_ending;
    if (last_chance != NULL)
        call_hook(mishap);
    if (atomic_exchange(&is_ending, true))
        wait_for_the_end();
    mg_litter_sweep();
    /* A terminal may be showing a line of progress. */
    const struct iovec line[] = {to_piece(isatty(STDERR_FILENO) ? "\r\033[K" : ""),
                                 to_piece(program_name), to_piece(": "), to_piece(messages[mishap]),
                                 to_piece("\n")};
    G_GNUC_UNUSED const ssize_t written = writev(STDERR_FILENO, line, G_N_ELEMENTS(line));
    _exit(EXIT_FAILURE);
}

/* GLib tells of a failed allocation only in words. A thread needs memory for its stack. */
static void hear_fatal_error(const char *domain, GLogLevelFlags level, const char *message,
                             void *data)
{
    if (strstr(message, "allocat") != NULL || strstr(message, "creating thread") != NULL)
        mg_rescue_give_up(MG_MISHAP_MEMORY);
    g_log_default_handler(domain, level, message, data);
}

static void end_by_signal(int number)
{
    mg_litter_sweep();
    signal(number, SIG_DFL);
    raise(number);
}

/* A library that is refused memory may abort, or use the null pointer, with no word of why. */
static void hear_fault(int number, siginfo_t *info, void *context)
{
    if (number == SIGBUS && info->si_code == BUS_ADRERR)
        mg_rescue_give_up(MG_MISHAP_CUT_FILE);
    if (errno == ENOMEM)
        mg_rescue_give_up(MG_MISHAP_MEMORY);
    mg_litter_sweep();
    sigaction(number, &earlier_actions[number], NULL);
    /* A faulty instruction runs again by itself, which keeps its address for a debugger. */
    if (info->si_code <= 0 || number == SIGTRAP)
        raise(number);
}

/* Unlike SIG_IGN, a handler is not handed down to the programs that Margay starts. */
static void do_nothing(int number)
{
}

void mg_rescue_watch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};
    struct sigaction action = {.sa_handler = end_by_signal};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction present;
        /* What nohup has turned off stays off. A shell does that to Ctrl+C unasked. */
        if (sigaction(numbers[i], NULL, &present) == 0 &&
            (present.sa_handler != SIG_IGN || numbers[i] == SIGINT))
            sigaction(numbers[i], &action, NULL);
    }
}

void mg_rescue_install(const char *program)
{
    static const int faults[] = {SIGBUS, SIGSEGV, SIGABRT, SIGTRAP};
    program_name = program;
    messages[MG_MISHAP_MEMORY] =
        _("There is not enough memory to go on. Allow Margay more, as with “ulimit -v”, or work "
          "on a part of the trace.");
    messages[MG_MISHAP_CUT_FILE] =
        _("A file in use, probably the trace’s copy in the cache, was cut short or became "
          "unreadable. Open the trace again.");
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      hear_fatal_error, NULL);
    const struct sigaction action = {.sa_sigaction = hear_fault,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        sigaction(faults[i], &action, &earlier_actions[faults[i]]);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART}, NULL);
    mg_rescue_watch_signals();
}

void mg_rescue_set_hook(MgRescueFunc hook, void *data)
{
    last_chance = hook;
    last_chance_data = data;
    void *memory = reserve == NULL ? mmap(NULL, RESERVE_BYTES, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                   : MAP_FAILED;
    if (memory != MAP_FAILED)
        reserve = memory;
}
