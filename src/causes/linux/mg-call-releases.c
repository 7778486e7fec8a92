#include "causes/linux/mg-call-releases.h"

/* A program makes at most this many calls between its poll and the read that the poll called for.
 */
#define CALLS_AFTER_POLL 16
#define SILENCE_PER_DELAY 10

bool mg_call_was_interrupted(const MgCallFacts *facts, MgCallId call)
{
    const char *result = mg_call_facts_get_result(facts, call);
    return *result == '?' || strstr(result, "EINTR") != NULL;
}

/* Whether the call waits for any of several things, and one of them came. */
static bool is_ended_watch(const MgCallFacts *facts, MgCallId call)
{
    const char *name = mg_call_facts_get_name(facts, call);
    int64_t result = -1;
    if (mg_call_was_interrupted(facts, call))
        return !g_str_has_prefix(name, "exit");
    mg_call_facts_find_number(facts, call, &result);
    return (strstr(name, "poll") != NULL || strstr(name, "select") != NULL ||
            strstr(name, "sigtimedwait") != NULL) &&
           strstr(name, "epoll_c") == NULL && result != 0 &&
           !g_str_has_prefix(mg_call_facts_get_result(facts, call), "0 ");
}

/* With `-e trace=process` and no -T, a call seems to last through the unseen wait that follows it.
 */
static bool hides_watch(const MgCallFacts *facts, MgCallId id, MgTime release)
{
    const MgSystemCall *call = &facts->calls->list.items[id];
    return !facts->steps.has_descriptors && facts->calls->classes[call->name] == MG_CLASS_PROCESS &&
           call->end - release < (call->end - call->start) / SILENCE_PER_DELAY;
}

void mg_call_releases_add(MgCallReleases *releases, MgCallRelease release)
{
    const MgSystemCalls *calls = releases->facts->calls;
    if (release.by.caller == release.caller)
        return;
    mg_vector_push(&releases->list, release);
    if (release.call == MG_NONE || release.by.caller == MG_NONE ||
        release.by.time >= calls->list.items[release.call].start)
        return;
    const MgCallId watch =
        mg_caller_find_call(calls, &calls->callers.items[release.caller], release.by.time);
    if (watch < release.call && (is_ended_watch(releases->facts, watch) ||
                                 hides_watch(releases->facts, watch, release.by.time))) {
        release.call = watch;
        mg_vector_push(&releases->list, release);
    }
}

MgTime mg_call_releases_find_waiting(const MgCallReleases *releases, MgCallerId caller,
                                     MgCallId call)
{
    const MgSystemCalls *calls = releases->facts->calls;
    const MgCallId first = calls->callers.items[caller].first_call;
    for (MgCallId earlier = call; earlier-- > first && call - earlier <= CALLS_AFTER_POLL;) {
        if (is_ended_watch(releases->facts, earlier))
            return calls->list.items[earlier].start;
    }
    return calls->list.items[call].start;
}

MgThreadMoment mg_call_releases_get_death(const MgCallReleases *releases, MgProcessId process)
{
    const MgProcess *own = &releases->processes->list.items[process];
    return (MgThreadMoment){own->last_thread, own->end};
}

static MgStopId add_moment(MgWeaver *weaver, const MgSystemCalls *calls, MgThreadMoment moment)
{
    return mg_weaver_add_stop(weaver, calls->callers.items[moment.caller].resource, moment.time,
                              moment.time, MG_NO_KIND);
}

/* With `-e trace=process`, a parent's poll or read does not show. It was in one if it makes no call
 * until its child has ended, and then reaps it at once. */
static MgTime find_start(const MgCallFacts *facts, const MgCallRelease *release)
{
    const MgSystemCall *call = &facts->calls->list.items[release->call];
    if (facts->steps.has_descriptors || release->by.caller == MG_NONE ||
        release->by.time > call->start ||
        !g_str_has_prefix(mg_call_facts_get_name(facts, release->call), "wait") ||
        release->call == facts->calls->callers.items[release->caller].first_call)
        return call->start;
    const MgTime silence = call->start - call[-1].end;
    return call->start - release->by.time < silence / SILENCE_PER_DELAY ? call[-1].end
                                                                        : call->start;
}

static MgStopId add_call(MgWeaver *weaver, const MgCallFacts *facts, const MgCallRelease *release)
{
    const MgSystemCalls *calls = facts->calls;
    const MgSystemCall *call = &calls->list.items[release->call];
    return mg_weaver_add_stop(weaver, calls->callers.items[release->caller].resource,
                              find_start(facts, release), call->end,
                              mg_strings_find(&calls->trace->kinds, mg_span(mg_call_facts_get_name(
                                                                        facts, release->call))));
}

/* A moment goes before the stop that starts with it, which it would otherwise cut short. strace may
 * date a release just after the end of the call that it released. */
static MgStopId *add_moments(const MgCallReleases *releases, MgWeaver *weaver)
{
    const MgSystemCalls *calls = releases->facts->calls;
    for (MgCallerId id = 0; id < calls->callers.length; id++) {
        const MgThreadLife *life = &releases->processes->threads[id];
        if (life->process == MG_NONE)
            continue;
        add_moment(weaver, calls, (MgThreadMoment){id, life->start});
        add_moment(weaver, calls, (MgThreadMoment){id, life->end});
    }
    MgStopId *moments = g_new0(MgStopId, releases->list.length);
    for (size_t i = 0; i < releases->list.length; i++) {
        MgCallRelease release = releases->list.items[i];
        if (release.call != MG_NONE)
            release.by.time = MIN(release.by.time, calls->list.items[release.call].end);
        moments[i] = release.by.caller != MG_NONE ? add_moment(weaver, calls, release.by) : MG_NONE;
    }
    return moments;
}

void mg_call_releases_finish(MgCallReleases *releases, MgWeaver *weaver)
{
    const MgSystemCalls *calls = releases->facts->calls;
    g_autofree MgStopId *moments = add_moments(releases, weaver);
    g_auto(MgIntMap) stops = {0}; /* by call */
    for (size_t i = 0; i < releases->list.length; i++) {
        const MgCallRelease *release = &releases->list.items[i];
        MgStopId stop =
            release->call != MG_NONE
                ? mg_int_map_get(&stops, release->call)
                : mg_weaver_get_birth(weaver, calls->callers.items[release->caller].resource);
        if (stop == MG_NONE) {
            stop = add_call(weaver, releases->facts, release);
            mg_int_map_set(&stops, release->call, stop);
        }
        if (moments[i] == MG_NONE)
            mg_weaver_wait_outside(weaver, stop);
        else
            mg_weaver_depend(weaver, stop, moments[i], release->pattern);
    }
    g_clear_pointer(&releases->list.items, g_free);
}
