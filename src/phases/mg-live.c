#include "phases/mg-live.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "derive/mg-calls.h"
#include "import/ctf/mg-ctf-pipe.h"
#include "phases/mg-follower.h"
#include "record/mg-daemons.h"
#include "record/mg-switchboard.h"

#define POLL_MS 20
/* In a row, without a window between them. */
#define MAX_REJOINS 5
/* A relay takes one viewer at a time, and must first notice that the last one has gone. */
#define REJOIN_PAUSE_US 20000
#define TIMERS_PER_WINDOW 10
#define LEAST_TIMER ((MgTime)1000 * 1000)

typedef struct {
    MgPolicy *policy;
    const MgLiveOptions *options;
    const char *session;
    MgWindowing windowing;
    MgLiveResult *result;
    MgSwitchboard *board;
    MgFollower *follower;
    MG_VECTOR(MgTime) switches; /* from the origin; the first turns detail on */
    size_t n_past;              /* of them, at the start of the last window */
    size_t n_rejoins;
    size_t rejoined_at; /* a count of windows */
    bool is_attached;
    GError *failure;        /* to switch */
    GError *stream_failure; /* of the latest stream */
} Steering;

static void say(const Steering *steering, char *taken)
{
    if (steering->options->say != NULL)
        steering->options->say(taken, steering->options->data);
    g_free(taken);
}

static MgTime get_now(const Steering *steering)
{
    return g_get_real_time() * 1000 - mg_follower_get_origin(steering->follower);
}

static void take_window(MgTimeWindow *window, void *data)
{
    Steering *steering = data;
    MgDecision decision = mg_policy_take(steering->policy, window);
    while (steering->n_past < steering->switches.length &&
           steering->switches.items[steering->n_past] <= window->start)
        steering->n_past++;
    decision.had_detail = steering->n_past % 2 == 1;
    if (decision.wants_detail != (steering->switches.length % 2 == 1) &&
        steering->failure == NULL &&
        mg_switchboard_set(steering->board, decision.wants_detail, &steering->failure))
        mg_vector_push(&steering->switches, get_now(steering));
    mg_vector_push(&steering->result->reactions,
                   get_now(steering) - window->start - steering->windowing.length);
    mg_vector_push(&steering->result->decisions, decision);
    if (decision.lesson != MG_NO_LESSON)
        say(steering,
            g_strdup(decision.lesson == MG_RETRAINED
                         ? _("Too many predictions were incorrect: the network was retrained.")
                         : _("Too many outliers were unknown: the phases were found anew.")));
}

/* Only a relay on this machine is followed: its clock and its processes must be ours. */
static char *find_url(Steering *steering, GError **error)
{
    MgSessionFacts facts;
    if (!mg_lttng_describe(steering->session, &facts, error))
        return NULL;
    g_autofree char *name = mg_text_dup_excerpt(mg_span(steering->session));
    g_autofree char *timer = mg_time_format(facts.live_timer);
    const MgTime fitting = MAX(steering->windowing.length / TIMERS_PER_WINDOW, LEAST_TIMER) / 1000;
    MgSpan rest = mg_span(facts.destination);
    if (facts.live_timer == 0 ||
        !(mg_span_take(&rest, "tcp4://127.0.0.1:") || mg_span_take(&rest, "tcp6://[::1]:"))) {
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    _("“%s” is not a live session with a relay on this machine. Create it with "
                      "“lttng create --live=%d”."),
                    name, (int)fitting);
        return NULL;
    }
    steering->result->live_timer = facts.live_timer;
    if (facts.live_timer > steering->windowing.length / 2)
        say(steering, g_strdup_printf(_("The live timer of “%s” is %s, so detail will come late. "
                                        "Create the session with --live=%d."),
                                      name, timer, (int)fitting));
    const uint32_t port =
        steering->options->live_port > 0
            ? steering->options->live_port
            : (uint32_t)g_ascii_strtoull(rest.data, NULL, 10) + MG_RELAY_LIVE_STEP;
    return g_strdup_printf("net://127.0.0.1:%u/host/%s/%s", port, g_get_host_name(),
                           steering->session);
}

static void note_attachment(Steering *steering)
{
    g_autofree char *name = mg_text_dup_printable(steering->session);
    steering->result->n_breaks += steering->is_attached;
    say(steering, steering->is_attached
                      ? g_strdup(_("The stream broke off and was joined again. The events in "
                                   "between were recorded, but not judged."))
                      : g_strdup_printf(_("Following the session %s. Ctrl+C stops."), name));
    steering->is_attached = true;
}

/* False once the stream has ended. */
static bool take_messages(Steering *steering, MgCtfPipe *pipe)
{
    mg_ctf_pipe_wait(pipe, POLL_MS);
    for (const MgCtfHeader *message; (message = mg_ctf_pipe_take(pipe)) != NULL;) {
        if (message->sort == MG_CTF_DONE)
            return false;
        const char *text = (const char *)(message + 1);
        if (message->sort == MG_CTF_FAILURE && steering->stream_failure == NULL)
            g_set_error(&steering->stream_failure, MG_ERROR, MG_ERROR_INPUT,
                        _("%s cannot be followed (%s). Check that lttng-relayd runs, give its "
                          "--live-port, and close any other viewer."),
                        text, text + strlen(text) + 1);
        if (message->sort == MG_CTF_STAGE)
            note_attachment(steering);
        steering->result->n_lost += message->sort == MG_CTF_GAP ? (uint64_t)message->pid : 0;
        mg_follower_take(steering->follower, message);
    }
    return !pipe->is_broken && steering->failure == NULL;
}

static bool open_stream(MgCtfPipe *pipe, const char *url, GError **error)
{
    return mg_ctf_pipe_open(pipe, (const char *[]){MG_CTF_LIVE_OPTION, url, NULL}, error);
}

/* A session that was destroyed meanwhile has simply ended. */
static bool is_over(const Steering *steering, const MgProgress *stop)
{
    return mg_progress_is_cancelled(stop) ||
           !mg_lttng_describe(steering->session, &(MgSessionFacts){0}, NULL);
}

/* libbabeltrace2 gives up on a healthy session when one CPU's event turns out older than another's
 * sign of life, or a packet comes before its metadata. Both happen under load. */
static bool rejoin(Steering *steering, MgCtfPipe *pipe, const char *url)
{
    const size_t n_windows = steering->result->decisions.length;
    steering->n_rejoins = n_windows > steering->rejoined_at ? 1 : steering->n_rejoins + 1;
    steering->rejoined_at = n_windows;
    if (!steering->is_attached || steering->failure != NULL || steering->n_rejoins > MAX_REJOINS)
        return false;
    mg_ctf_pipe_clear(pipe);
    g_clear_error(&steering->stream_failure);
    mg_follower_resume(steering->follower);
    g_usleep(REJOIN_PAUSE_US * steering->n_rejoins);
    return open_stream(pipe, url, &steering->stream_failure);
}

static bool keep_up(Steering *steering, MgCtfPipe *pipe, const char *url, const MgProgress *stop)
{
    return take_messages(steering, pipe) ||
           (!is_over(steering, stop) && rejoin(steering, pipe, url));
}

static bool follow(Steering *steering, MgRecording *recording, const MgProgress *stop,
                   GError **error)
{
    g_autofree char *url = find_url(steering, error);
    g_autoptr(MgSwitchboard) board = steering->board =
        url != NULL ? mg_switchboard_new(steering->session,
                                         (const char *const *)steering->windowing.details, error)
                    : NULL;
    g_auto(MgCtfPipe) pipe = {0};
    if (board == NULL || !mg_switchboard_set(board, false, error) ||
        !open_stream(&pipe, url, error))
        return false;
    g_autoptr(MgFollower) follower = steering->follower =
        mg_follower_new(&steering->windowing, take_window, steering);
    bool is_open = true;
    /* A viewer gets only what comes after it attaches, so the command waits for that. */
    while (is_open && !steering->is_attached && !mg_progress_is_cancelled(stop))
        is_open = keep_up(steering, &pipe, url, stop);
    if (recording != NULL && is_open && !mg_progress_is_cancelled(stop) &&
        !mg_recording_launch(recording, error))
        return false;
    while (is_open && !mg_progress_is_cancelled(stop) &&
           (recording == NULL || mg_recording_is_running(recording)))
        is_open = keep_up(steering, &pipe, url, stop);
    steering->result->origin = mg_follower_get_origin(follower);
    steering->result->n_switches = steering->switches.length;

    if (is_open || is_over(steering, stop))
        return true;
    GError **cause = steering->failure != NULL ? &steering->failure : &steering->stream_failure;
    if (*cause != NULL)
        g_propagate_error(error, g_steal_pointer(cause));
    else
        g_set_error(error, MG_ERROR, MG_ERROR_INPUT,
                    steering->is_attached ? _("%s broke off. Check that lttng-relayd still runs.")
                                          : _("%s is not known to its relay. Start the session "
                                              "first, and check --live-port."),
                    url);
    return false;
}

static bool check_windowing(const MgWindowing *windowing, GError **error)
{
    if (windowing->basis == MG_BASIS_STATES)
        return mg_fail(
            error, MG_ERROR_INPUT,
            _("The model goes by states, and a live session has only events. Train it on "
              "an LTTng trace, with --signature events or calls."));
    return windowing->details != NULL ||
           mg_fail(error, MG_ERROR_USAGE,
                   _("Name the events to switch, as in --detail 'app:verbose'."));
}

bool mg_live_adapt(MgPolicy *policy, const MgLiveOptions *options, MgLiveResult *result,
                   MgProgress *stop, GError **error)
{
    g_auto(MgWindowing) windowing = mg_windowing_copy(&mg_policy_get_model(policy)->windowing);
    if (!check_windowing(&windowing, error))
        return false;
    MgRecordOptions record = options->record;
    g_autoptr(MgPatterns) details = mg_patterns_new((const char *const *)windowing.details);
    const bool has_functions = mg_patterns_match(details, MG_FUNCTION_ENTRY);
    record.preset = windowing.basis == MG_BASIS_CALLS ? "phases"
                    : has_functions                   ? "functions"
                                                      : "events";
    record.tracer = windowing.basis == MG_BASIS_CALLS ? MG_TRACER_KERNEL : MG_TRACER_UST;
    record.live_timer = MAX(windowing.length / TIMERS_PER_WINDOW, LEAST_TIMER);
    const GQuark *names = mg_policy_get_model(policy)->maps->space.names;
    const char *events[MG_MAX_NAMES + 1] = {0};
    for (size_t i = 0; names[i] != 0; i++)
        events[i] = g_quark_to_string(names[i]);
    record.events = events;
    g_autoptr(MgRecording) recording =
        record.command != NULL ? mg_recording_new(&record, error) : NULL;
    if (record.command != NULL && recording == NULL)
        return false;
    Steering steering = {policy, options,
                         recording != NULL ? mg_recording_get_facts(recording)->session
                                           : record.session,
                         windowing, result};
    const bool is_followed = follow(&steering, recording, stop, error);
    g_free(steering.switches.items);
    g_clear_error(&steering.failure);
    g_clear_error(&steering.stream_failure);
    if (!is_followed)
        mg_progress_cancel(stop);
    /* What was recorded before a failure is kept. */
    return (recording == NULL ||
            mg_recording_finish(recording, stop, is_followed ? error : NULL)) &&
           is_followed;
}

void mg_live_result_clear(MgLiveResult *result)
{
    g_free(result->decisions.items);
    g_free(result->reactions.items);
}
