#include "import/otf2/mg-otf2-thread-events.h"

#include "import/otf2/mg-otf2-location.h"

static MgOtf2Point locate(const MgOtf2Location *location, OTF2_TimeStamp ticks)
{
    return mg_otf2_get_point(location, mg_otf2_convert(location, ticks));
}

/* A thread that begins has no call yet, so the link leads to its first state. */
static MgOtf2Point locate_beginning(const MgOtf2Location *location, OTF2_TimeStamp ticks)
{
    return (MgOtf2Point){mg_otf2_convert(location, ticks), location->resource, MG_NEXT_STATE};
}

static void add_step(MgOtf2Location *location, MgOtf2Tie tie, bool releases, uint64_t object,
                     uint64_t number, MgOtf2Point point)
{
    mg_vector_push(&location->thread_steps,
                   (MgOtf2ThreadStep){tie, releases, object, number, point});
}

static OTF2_CallbackCode on_create(MG_OTF2_EVENT, OTF2_CommRef contingent, uint64_t sequence)
{
    add_step(data, MG_OTF2_THREAD_BEGINS, true, contingent, sequence, locate(data, ticks));
    return mg_otf2_add_event(data, ticks, attributes, "Thread created");
}

/* EZTrace names no contingent, and numbers the main thread 0. */
static OTF2_CallbackCode on_begin(MG_OTF2_EVENT, OTF2_CommRef contingent, uint64_t sequence)
{
    MgOtf2Location *location = data;
    const MgOtf2Point point = locate_beginning(location, ticks);
    location->has_ended = false;
    if (contingent != OTF2_UNDEFINED_COMM)
        add_step(location, MG_OTF2_THREAD_BEGINS, false, contingent, sequence, point);
    else if (sequence > 0)
        add_step(location, MG_OTF2_TIMED_BEGINNING, false, 0, (uint64_t)point.time, point);
    return mg_otf2_add_event(data, ticks, attributes, "Thread begins");
}

static OTF2_CallbackCode on_end(MG_OTF2_EVENT, OTF2_CommRef contingent, uint64_t sequence)
{
    MgOtf2Location *location = data;
    const MgOtf2Point point = locate(location, ticks);
    location->has_ended = true;
    if (contingent != OTF2_UNDEFINED_COMM)
        add_step(location, MG_OTF2_THREAD_ENDS, true, contingent, sequence, point);
    else if (sequence > 0)
        add_step(location, MG_OTF2_TIMED_END, true, 0, (uint64_t)point.time, point);
    return mg_otf2_add_event(data, ticks, attributes, "Thread ends");
}

static OTF2_CallbackCode on_wait(MG_OTF2_EVENT, OTF2_CommRef contingent, uint64_t sequence)
{
    if (sequence != OTF2_UNDEFINED_UINT64)
        add_step(data, MG_OTF2_THREAD_ENDS, false, contingent, sequence, locate(data, ticks));
    return mg_otf2_add_event(data, ticks, attributes, "Thread joined");
}

static OTF2_CallbackCode on_fork(MG_OTF2_EVENT, OTF2_Paradigm model, uint32_t n_threads)
{
    MgOtf2Location *location = data;
    location->fork = locate(location, ticks);
    mg_otf2_add_number(data, "threads", n_threads);
    return mg_otf2_add_event(data, ticks, attributes, "Fork");
}

/* A fork does not name its team, which is the next that the same thread begins. */
static OTF2_CallbackCode on_team_begin(MG_OTF2_EVENT, OTF2_CommRef team)
{
    MgOtf2Location *location = data;
    const uint32_t n_runs = mg_int_map_get(&location->n_runs, team);
    const MgOtf2Membership membership = {team, n_runs != MG_NONE ? n_runs : 0,
                                         location->fork.time != MG_TIME_MAX};
    mg_int_map_set(&location->n_runs, team, membership.number + 1);
    mg_vector_push(&location->teams, membership);
    add_step(location, MG_OTF2_TEAM_BEGINS, membership.is_master, team, membership.number,
             membership.is_master ? location->fork : locate_beginning(location, ticks));
    location->fork.time = MG_TIME_MAX;
    return mg_otf2_add_event(data, ticks, attributes, "Thread team");
}

static OTF2_CallbackCode on_team_end(MG_OTF2_EVENT, OTF2_CommRef team)
{
    MgOtf2Location *location = data;
    if (location->teams.length > 0) {
        const MgOtf2Membership left = location->teams.items[--location->teams.length];
        location->last_team = left;
        if (!left.is_master)
            add_step(location, MG_OTF2_TEAM_ENDS, true, left.team, left.number,
                     locate(location, ticks));
    }
    return mg_otf2_add_event(data, ticks, attributes, "Thread team");
}

/* Where the team's closing barrier is not recorded, the master's wait for it has no region. It gets
 * a state, or it would count as the work of the region around it. */
static OTF2_CallbackCode on_join(MG_OTF2_EVENT, OTF2_Paradigm model)
{
    MgOtf2Location *location = data;
    MgBuilder *builder = location->definitions->builder;
    const MgOtf2Membership team = location->last_team;
    MgOtf2Point point = locate(location, ticks);
    if (team.is_master && !team.has_implicit_barrier && location->last_time < point.time) {
        mg_builder_add_state(builder, location->regions, location->last_time, point.time,
                             mg_builder_intern_kind(builder, mg_span("Join")), MG_NO_FIELDS);
        point.hint = MG_OPEN_STATE | mg_builder_count_states(builder, location->regions);
    }
    if (team.is_master)
        add_step(location, MG_OTF2_TEAM_ENDS, false, team.team, team.number, point);
    location->last_team.is_master = false;
    return mg_otf2_add_event(data, ticks, attributes, "Join");
}

static OTF2_CallbackCode use_lock(MgOtf2Location *location, OTF2_TimeStamp ticks,
                                  const OTF2_AttributeList *attributes, bool releases,
                                  uint64_t lock, uint32_t order)
{
    add_step(location, MG_OTF2_NUMBERED_LOCK, releases, lock, order, locate(location, ticks));
    mg_otf2_add_number(location, "lock", (uint32_t)lock);
    mg_otf2_add_number(location, "order", order);
    return mg_otf2_add_event(location, ticks, attributes,
                             releases ? "Lock released" : "Lock acquired");
}

static OTF2_CallbackCode on_acquire(MG_OTF2_EVENT, OTF2_Paradigm model, uint32_t lock,
                                    uint32_t order)
{
    return use_lock(data, ticks, attributes, false, mg_pair_key(model, lock), order);
}

static OTF2_CallbackCode on_release(MG_OTF2_EVENT, OTF2_Paradigm model, uint32_t lock,
                                    uint32_t order)
{
    return use_lock(data, ticks, attributes, true, mg_pair_key(model, lock), order);
}

/* Before version 1.2, OpenMP had records of its own. */
static OTF2_CallbackCode on_omp_fork(MG_OTF2_EVENT, uint32_t n_threads)
{
    return on_fork(id, ticks, position, data, attributes, OTF2_PARADIGM_OPENMP, n_threads);
}

static OTF2_CallbackCode on_omp_join(MG_OTF2_EVENT)
{
    return on_join(id, ticks, position, data, attributes, OTF2_PARADIGM_OPENMP);
}

static OTF2_CallbackCode on_omp_acquire(MG_OTF2_EVENT, uint32_t lock, uint32_t order)
{
    return on_acquire(id, ticks, position, data, attributes, OTF2_PARADIGM_OPENMP, lock, order);
}

static OTF2_CallbackCode on_omp_release(MG_OTF2_EVENT, uint32_t lock, uint32_t order)
{
    return on_release(id, ticks, position, data, attributes, OTF2_PARADIGM_OPENMP, lock, order);
}

void mg_otf2_set_thread_callbacks(OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_EvtReaderCallbacks_SetThreadCreateCallback(callbacks, on_create);
    OTF2_EvtReaderCallbacks_SetThreadBeginCallback(callbacks, on_begin);
    OTF2_EvtReaderCallbacks_SetThreadEndCallback(callbacks, on_end);
    OTF2_EvtReaderCallbacks_SetThreadWaitCallback(callbacks, on_wait);
    OTF2_EvtReaderCallbacks_SetThreadForkCallback(callbacks, on_fork);
    OTF2_EvtReaderCallbacks_SetThreadTeamBeginCallback(callbacks, on_team_begin);
    OTF2_EvtReaderCallbacks_SetThreadTeamEndCallback(callbacks, on_team_end);
    OTF2_EvtReaderCallbacks_SetThreadJoinCallback(callbacks, on_join);
    OTF2_EvtReaderCallbacks_SetThreadAcquireLockCallback(callbacks, on_acquire);
    OTF2_EvtReaderCallbacks_SetThreadReleaseLockCallback(callbacks, on_release);
    OTF2_EvtReaderCallbacks_SetOmpForkCallback(callbacks, on_omp_fork);
    OTF2_EvtReaderCallbacks_SetOmpJoinCallback(callbacks, on_omp_join);
    OTF2_EvtReaderCallbacks_SetOmpAcquireLockCallback(callbacks, on_omp_acquire);
    OTF2_EvtReaderCallbacks_SetOmpReleaseLockCallback(callbacks, on_omp_release);
}
