#include "requests/mg-requests.h"

#include "base/mg-i18n.h"
#include "derive/mg-kernel.h"
#include "derive/mg-span-forest.h"
#include "requests/exchanges/mg-exchanges.h"
#include "requests/mg-part-maker.h"
#include "requests/mg-stages.h"

/* strace adds a duration to a start that it took a little early. */
#define STRACE_SLACK 200000

static MgTime align_hosts(MgRequests *requests)
{
    MgTime slack = requests->calls->source == MG_CALLS_FROM_STRACE ? STRACE_SLACK : 0;
    g_array_unref(requests->clocks);
    requests->clocks = mg_clocks_new(requests->calls);
    for (guint i = 1; i < requests->clocks->len; i++) {
        const MgClock *clock = &g_array_index(requests->clocks, MgClock, i);
        mg_system_calls_shift(requests->calls, clock->host, clock->offset);
        slack = MAX(slack, clock->drifts ? clock->error : 0);
        if (!clock->is_known)
            g_ptr_array_add(
                requests->notes,
                g_strdup_printf(_("No TCP packets tie the clock of %s to the others, so it is "
                                  "taken as it is. Enable net_dev_queue and net_if_receive_skb on "
                                  "each host, or give --offset."),
                                mg_trace_get_resource_name(requests->calls->trace, clock->host)));
    }
    return slack;
}

static void flag_calls(MgRequests *requests, const MgSteps *steps, const MgChannels *channels)
{
    requests->call_flags = g_new0(uint8_t, requests->calls->list.length + 1);
    for (size_t i = 0; i < steps->list.length; i++) {
        const MgStep *step = &steps->list.items[i];
        const MgAction action = step->action;
        if (step->call == MG_NONE)
            continue;
        uint8_t *flags = &requests->call_flags[step->call];
        const bool is_on_channel = action <= MG_DOES_RECEIVE && step->target != MG_NONE;
        if (is_on_channel || action == MG_DOES_IDLE || action == MG_DOES_REAP ||
            action == MG_DOES_AWAKE || action == MG_DOES_EFFECT)
            *flags |= MG_CALL_WAITS;
        if (mg_action_is_pause(action) || action == MG_DOES_WAKE ||
            (is_on_channel && action >= MG_DOES_SEND && step->result < 0))
            *flags |= MG_CALL_BY_CHANCE;
        if (is_on_channel && channels->ends.items[step->target].sort == MG_END_SOCKET)
            *flags |= MG_CALL_ON_SOCKET;
    }
}

static bool has_kind(const MgTrace *trace, const char *name)
{
    return mg_strings_find(&trace->kinds, mg_span(name)) != MG_NONE;
}

static void add_note(MgRequests *requests, const char *note)
{
    g_ptr_array_add(requests->notes, g_strdup(note));
}

static void note_what_is_missing(MgRequests *requests, const MgSteps *steps,
                                 const MgChannels *channels)
{
    const MgSystemCalls *calls = requests->calls;
    const MgTrace *trace = calls->trace;
    const bool is_kernel = calls->source == MG_CALLS_FROM_KERNEL;
    if (is_kernel && !mg_kernel_saw_switches(trace))
        add_note(requests, _("Without sched_switch, waiting for a CPU cannot be told from "
                             "computing or from a slow call. Enable that event."));
    if (is_kernel && steps->has_descriptors && !has_kind(trace, "sched_waking") &&
        !has_kind(trace, "sched_wakeup"))
        add_note(requests, _("Without sched_waking, waiting for a CPU counts as being blocked, and "
                             "Unix sockets are paired by order alone. Enable that event."));
    if (channels->n_guessed > 0)
        add_note(requests, is_kernel ? _("Some TCP connections were paired by order alone. Enable "
                                         "net_dev_queue to pair them by port.")
                                     : _("Some TCP connections were paired by order alone. Record "
                                         "with strace -yy to pair them by port."));
    if (!steps->has_descriptors && channels->ends.length > 1)
        add_note(requests,
                 _("The calls have no descriptors, so sends and receives were paired by order."));
    if (trace->n_gaps > 0)
        add_note(requests, _("The tracer lost events, and the requests across those gaps are "
                             "partial. Give it larger buffers, as with --subbuf-size 8M."));
}

static const char *get_advice(const MgRequests *requests)
{
    if (mg_requests_have_parts(requests))
        return _("No request starts in this range. Widen it.");
    return requests->calls->source == MG_CALLS_NONE
               ? _("There are no system calls to rebuild requests from. Record with “strace -f "
                   "-ttt "
                   "-T -yy”, or in LTTng enable all system calls, sched_switch, sched_waking, "
                   "sched_process_fork and net_dev_queue. Or mark requests with rules of your own.")
               : _("No request shows: nothing is received from a socket or a pipe. Record accept, "
                   "connect, close and the calls that read and write, with their descriptors, as "
                   "LTTng and “strace -f -yy” do. Or mark requests with rules of your own.");
}

bool mg_requests_check_any(const MgRequests *requests, GError **error)
{
    g_return_val_if_fail(requests != NULL, false);
    return requests->list.length > 0 || mg_fail(error, MG_ERROR_INPUT, "%s: %s",
                                                requests->calls->trace->name, get_advice(requests));
}

/* Rules that mark requests, or carry them by fields, are followed only by the stitcher. */
static bool has_own_stitching(const MgRules *rules)
{
    bool has = false;
    for (size_t i = 0; i < rules->triggers.length; i++)
        has |= rules->triggers.items[i].action == MG_DOES_BEGIN ||
               rules->triggers.items[i].action == MG_DOES_CAUSE;
    return has;
}

static void stitch(MgRequests *requests, const MgRules *rules, MgTime from, MgTime to,
                   MgProgress *progress)
{
    g_auto(MgSteps) steps = {0};
    g_auto(MgChannels) channels = {0};
    mg_steps_init(&steps, requests->calls, rules, align_hosts(requests));
    mg_progress_set(progress, 0.35);
    if (mg_progress_is_cancelled(progress))
        return;
    g_autoptr(MgEvidence) evidence = mg_evidence_new(&steps);
    mg_channels_init(&channels, &steps, evidence);
    mg_progress_set(progress, 0.45);
    flag_calls(requests, &steps, &channels);
    note_what_is_missing(requests, &steps, &channels);
    g_auto(MgExchanges) exchanges = {0};
    mg_exchanges_init(&exchanges, requests, &steps, &channels);
    if (!has_own_stitching(rules) && mg_exchanges_tell_requests(&exchanges)) {
        mg_exchanges_attribute(&exchanges, progress);
        mg_exchanges_make_requests(&exchanges, from, to);
        return;
    }
    mg_requests_stitch(requests, &steps, &channels, evidence);
    mg_requests_arrange(requests, from, to);
    mg_exchanges_name_requests(&exchanges);
    mg_requests_find_paths(requests);
}

MgRequests *mg_requests_new(MgTrace *trace, const MgRules *rules, MgTime from, MgTime to,
                            MgProgress *progress, GError **error)
{
    g_return_val_if_fail(trace != NULL && rules != NULL, NULL);
    static void (*const stages[])(MgRequests *) = {mg_requests_measure, mg_requests_cluster,
                                                   mg_requests_score, mg_requests_group_odd_ones};
    mg_progress_begin(progress, _("Rebuilding the requests"));
    g_autoptr(MgRequests) requests = g_atomic_rc_box_new0(MgRequests);
    requests->notes = g_ptr_array_new_with_free_func(g_free);
    requests->calls = mg_system_calls_new(trace);
    mg_progress_set(progress, 0.15);
    mg_strings_intern(&requests->texts, mg_span(""));
    requests->clocks = g_array_new(FALSE, FALSE, sizeof(MgClock));
    if (mg_trace_has_spans(trace))
        mg_requests_read_spans(requests, from, to, progress);
    else
        stitch(requests, rules, from, to, progress);
    if (!mg_progress_check(progress, error))
        return NULL;
    /* The offsets between hosts are a result in themselves. */
    if (requests->clocks->len == 0 && !mg_requests_check_any(requests, error))
        return NULL;
    if (requests->list.length == 0)
        add_note(requests, get_advice(requests));
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++) {
        mg_progress_set(progress, 0.6 + 0.1 * (double)i);
        stages[i](requests);
        if (!mg_progress_check(progress, error))
            return NULL;
    }
    return g_steal_pointer(&requests);
}

static void requests_clear(void *data)
{
    MgRequests *requests = data;
    for (uint32_t id = 0; id < requests->n_clusters; id++) {
        g_free(requests->clusters[id].name);
        g_free(requests->clusters[id].norms);
    }
    mg_system_calls_free(requests->calls);
    g_array_unref(requests->clocks);
    g_ptr_array_unref(requests->notes);
    mg_strings_clear(&requests->texts);
    mg_int_map_clear(&requests->feature_ids);
    g_free(requests->parts.items);
    g_free(requests->part_kinds.items);
    g_free(requests->odd_groups.items);
    g_free(requests->call_flags);
    g_free(requests->list.items);
    g_free(requests->slices.items);
    g_free(requests->arrows.items);
    g_free(requests->stretches.items);
    g_free(requests->features.items);
    g_free(requests->amounts.items);
    g_free(requests->first_amounts);
    g_free(requests->ranking);
}

MgRequests *mg_requests_ref(MgRequests *requests)
{
    g_return_val_if_fail(requests != NULL, NULL);
    return g_atomic_rc_box_acquire(requests);
}

void mg_requests_unref(MgRequests *requests)
{
    g_return_if_fail(requests != NULL);
    g_atomic_rc_box_release_full(requests, requests_clear);
}
