/* A connection's two ends are paired by the client's port or inode where the trace has it. Else an
 * accept takes the oldest connect that could be its own, by whom that woke and by where such
 * connects went before. Ends that are older than the trace are paired by their packets, or by a
 * send that wakes the thread which then receives. */
#include "derive/channels/mg-channels.h"

#include "derive/channels/mg-descriptors.h"

/* A connect that no accept has taken by then went outside the trace. */
#define BACKLOG_TIME (INT64_C(10) * 1000000000)
#define BACKLOG_LENGTH 256
/* Clients take their ports from here up. */
#define FIRST_EPHEMERAL_PORT 32768

typedef struct {
    MgEndId end; /* MG_NONE once accepted */
    MgTime time;
    MgResourceId host;
    MgDestination destination;
    MgStringId woken_program; /* or MG_NONE */
    bool is_named;
} Connect;

typedef struct {
    MgEndId end; /* on which a send woke the thread, or MG_NONE */
    int64_t size;
} Suspicion;

typedef struct {
    MgChannels *channels;
    const MgSystemCalls *calls;
    const MgEvidence *evidence;
    MgDescriptors *descriptors;
    MG_VECTOR(Connect) connects;
    MgIntMap connects_by_name;
    MgIntMap listeners;         /* by destination: the program that accepted there */
    MgIntMap outside_listeners; /* by program and descriptor: those with untraced clients */
    MgIntMap ends_by_name;
    Suspicion *suspicions; /* by caller */
} Tracker;

static MgEnd *get_end(const Tracker *tracker, MgEndId id)
{
    return &tracker->channels->ends.items[id];
}

static MgEndId open_end(Tracker *tracker, const MgStep *step, int64_t descriptor, MgEnd end)
{
    end.opened = step->start;
    const MgEndId id = mg_channels_add_end(tracker->channels, end);
    mg_descriptors_set(tracker->descriptors, step->caller, descriptor, id);
    return id;
}

static uint64_t key_destination(const Connect *connect)
{
    return connect->destination.address << 1 | connect->destination.is_unix;
}

static void add_connect(Tracker *tracker, MgStep *step)
{
    const MgCaller *callers = tracker->calls->callers.items;
    MgEndId id = mg_descriptors_get(tracker->descriptors, step->caller, step->descriptor);
    if (id == MG_FILE_END || (step->result < 0 && step->result != -MG_IN_PROGRESS))
        return;
    /* Some programs connect again to learn whether the first call is through. */
    if (id != MG_NONE && get_end(tracker, id)->role != MG_ROLE_UNKNOWN)
        return;
    if (id == MG_NONE)
        id = open_end(tracker, step, step->descriptor, (MgEnd){0});
    MgEnd *end = get_end(tracker, id);
    *end = (MgEnd){MG_END_SOCKET,
                   MG_ROLE_CLIENT,
                   MG_NONE,
                   false,
                   end->is_datagram,
                   true,
                   .opened = end->is_old ? step->start : end->opened};
    if (end->is_datagram)
        return;
    step->target = id;
    const MgEndNames label = mg_evidence_read_connected(tracker->evidence, step);
    const MgCallEffects effects = mg_evidence_find_effects(tracker->evidence, step);
    if (label.own != 0)
        mg_int_map_set(&tracker->connects_by_name, label.own_port != 0 ? label.own_port : label.own,
                       (uint32_t)tracker->connects.length);
    mg_vector_push(&tracker->connects,
                   (Connect){id, step->start, callers[step->caller].host,
                             mg_evidence_read_destination(tracker->evidence, step),
                             effects.n_woken > 0 ? callers[effects.woken[0]].program : MG_NONE,
                             label.own != 0});
}

static Connect *guess_connect(Tracker *tracker, const MgStep *step, bool is_named)
{
    const MgCaller *caller = &tracker->calls->callers.items[step->caller];
    const MgDestination own = mg_evidence_read_destination(tracker->evidence, step);
    const uint64_t socket = mg_pair_key(caller->program, (uint32_t)step->descriptor);
    const bool has_outside_clients = mg_int_map_get(&tracker->outside_listeners, socket) != MG_NONE;
    Connect *best = NULL;
    int best_rank = 0;
    const size_t count = tracker->connects.length;
    for (size_t i = count > BACKLOG_LENGTH ? count - BACKLOG_LENGTH : 0; i < count; i++) {
        Connect *connect = &tracker->connects.items[i];
        if (connect->end == MG_NONE || (connect->is_named && is_named) ||
            step->end - connect->time > BACKLOG_TIME || connect->host != caller->host ||
            connect->destination.is_unix != own.is_unix || connect->destination.is_remote ||
            own.is_remote || get_end(tracker, connect->end)->receives)
            continue;
        /* The call may have woken a thread for another reason, so a known listener counts too. */
        const MgStringId listener = mg_int_map_get(&tracker->listeners, key_destination(connect));
        const bool is_unclaimed =
            !has_outside_clients && listener == MG_NONE && connect->woken_program == MG_NONE;
        const int rank = connect->woken_program == caller->program || listener == caller->program
                             ? 2
                             : is_unclaimed;
        if (rank > best_rank) {
            best = connect;
            best_rank = rank;
        }
    }
    if (best == NULL && step->descriptor != MG_NO_DESCRIPTOR)
        mg_int_map_set(&tracker->outside_listeners, socket, 1);
    tracker->channels->n_guessed += best != NULL && !own.is_unix;
    return best;
}

static void add_accept(Tracker *tracker, MgStep *step)
{
    step->target = open_end(tracker, step, step->result,
                            (MgEnd){MG_END_SOCKET, MG_ROLE_SERVER, .is_labelled = true});
    const MgEndNames label = mg_evidence_read_accepted(tracker->evidence, step);
    const uint64_t name = label.peer_port != 0 ? label.peer_port : label.peer;
    const uint32_t index = mg_int_map_get(&tracker->connects_by_name, name);
    Connect *connect = index != MG_NONE ? &tracker->connects.items[index] : NULL;
    if (connect == NULL || connect->end == MG_NONE || step->end - connect->time > BACKLOG_TIME)
        connect = guess_connect(tracker, step, name != 0);
    if (connect == NULL)
        return;
    mg_channels_join(tracker->channels, connect->end, step->target);
    mg_int_map_set(&tracker->listeners, key_destination(connect),
                   tracker->calls->callers.items[step->caller].program);
    connect->end = MG_NONE;
}

static void add_pair(Tracker *tracker, const MgStep *step)
{
    const bool is_pipe = step->action == MG_DOES_PIPE;
    const MgEndSort sort = is_pipe ? MG_END_PIPE : MG_END_SOCKET;
    int64_t pair[2];
    if (!mg_evidence_read_pair(tracker->evidence, step, pair))
        return;
    const MgEndId first =
        open_end(tracker, step, pair[0],
                 (MgEnd){sort, is_pipe ? MG_ROLE_SERVER : MG_ROLE_UNKNOWN, .is_labelled = true});
    const MgEndId second =
        open_end(tracker, step, pair[1],
                 (MgEnd){sort, is_pipe ? MG_ROLE_CLIENT : MG_ROLE_UNKNOWN, .is_labelled = true});
    mg_channels_join(tracker->channels, first, second);
}

/* Returns the end that the descriptor turns out to be. */
static MgEndId apply_label(Tracker *tracker, const MgStep *step, MgEndId id)
{
    const MgEndNames label = mg_evidence_read_label(tracker->evidence, step);
    MgEnd *end = get_end(tracker, id);
    if (label.sort == MG_END_FILE)
        return MG_FILE_END;
    if (label.sort == MG_END_PIPE)
        return mg_descriptors_get_pipe(tracker->descriptors, step->caller, label,
                                       step->action == MG_DOES_SEND);
    const MgStringId call = tracker->calls->list.items[step->call].name;
    if (label.sort != MG_END_UNKNOWN || tracker->calls->classes[call] == MG_CLASS_NETWORK)
        end->sort = label.sort != MG_END_UNKNOWN ? label.sort : MG_END_SOCKET;
    end->peer = end->sort == MG_END_COUNTER ? id : end->peer;
    if (label.peer == 0)
        return id;
    end->is_labelled = true;
    if ((label.own_port < FIRST_EPHEMERAL_PORT) != (label.peer_port < FIRST_EPHEMERAL_PORT))
        end->role = label.own_port < FIRST_EPHEMERAL_PORT ? MG_ROLE_SERVER : MG_ROLE_CLIENT;
    const MgEndId peer = mg_int_map_get(&tracker->ends_by_name, label.peer);
    if (peer != MG_NONE && get_end(tracker, peer)->peer == MG_NONE && end->peer == MG_NONE)
        mg_channels_join(tracker->channels, id, peer);
    mg_int_map_set(&tracker->ends_by_name, label.own, id);
    return id;
}

static void pair_by_waking(Tracker *tracker, const MgStep *step)
{
    MgEnd *end = get_end(tracker, step->target);
    const bool is_single = end->peer == MG_NONE && end->is_old;
    Suspicion *own = &tracker->suspicions[step->caller];
    if (step->action == MG_DOES_SEND && is_single) {
        const MgCallEffects effects = mg_evidence_find_effects(tracker->evidence, step);
        for (uint32_t i = 0; i < effects.n_woken; i++)
            tracker->suspicions[effects.woken[i]] = (Suspicion){step->target, step->result};
    }
    if (step->action != MG_DOES_RECEIVE || own->end == MG_NONE)
        return;
    MgEnd *sender = get_end(tracker, own->end);
    if (is_single && sender->peer == MG_NONE && sender != end && step->result == own->size &&
        !(end->is_labelled && sender->is_labelled)) {
        end->sort = sender->sort = MG_END_SOCKET;
        mg_channels_join(tracker->channels, own->end, step->target);
    }
    own->end = MG_NONE;
}

static void add_transfer(Tracker *tracker, MgStep *step)
{
    MgEndId id = mg_descriptors_get(tracker->descriptors, step->caller, step->descriptor);
    if (step->descriptor == MG_NO_DESCRIPTOR || id == MG_FILE_END)
        return;
    if (id == MG_NONE)
        id = open_end(tracker, step, step->descriptor, (MgEnd){.is_old = true});
    const MgEnd *known = get_end(tracker, id);
    if (known->is_old && !known->is_labelled && known->sort <= MG_END_SOCKET) {
        id = apply_label(tracker, step, id);
        mg_descriptors_set(tracker->descriptors, step->caller, step->descriptor, id);
    }
    step->target = id != MG_FILE_END ? id : MG_NONE;
    if (id == MG_FILE_END || step->result <= 0)
        return;
    MgEnd *end = get_end(tracker, id);
    end->sends |= step->action == MG_DOES_SEND;
    end->receives |= step->action == MG_DOES_RECEIVE;
    pair_by_waking(tracker, step);
}

static void add_child(Tracker *tracker, MgStep *step)
{
    step->target = mg_evidence_find_child(tracker->evidence, step);
    if (step->target != MG_NONE)
        mg_descriptors_inherit(tracker->descriptors, step->caller, step->target);
}

static void follow(Tracker *tracker, MgStep *step)
{
    MgDescriptors *descriptors = tracker->descriptors;
    const MgAction action = step->action;
    const MgEndId known = mg_descriptors_get(descriptors, step->caller, step->descriptor);
    if (action == MG_DOES_SEND || action == MG_DOES_RECEIVE) {
        add_transfer(tracker, step);
    } else if (action == MG_DOES_CONNECT) {
        add_connect(tracker, step);
    } else if (action == MG_DOES_CLOSE) {
        step->target = known != MG_FILE_END ? known : MG_NONE;
        mg_descriptors_set(descriptors, step->caller, step->descriptor, MG_NONE);
    } else if (step->result < 0) {
        return;
    } else if (action == MG_DOES_SOCKET || action == MG_DOES_DATAGRAM) {
        open_end(tracker, step, step->result,
                 (MgEnd){MG_END_SOCKET, .is_datagram = action == MG_DOES_DATAGRAM});
    } else if (action == MG_DOES_COUNTER) {
        open_end(tracker, step, step->result, (MgEnd){MG_END_COUNTER});
    } else if (action == MG_DOES_ACCEPT) {
        add_accept(tracker, step);
    } else if (action == MG_DOES_PIPE || action == MG_DOES_SOCKET_PAIR) {
        add_pair(tracker, step);
    } else if (action == MG_DOES_FILE || action == MG_DOES_COPY) {
        mg_descriptors_set(descriptors, step->caller, step->result,
                           action == MG_DOES_FILE ? MG_FILE_END : known);
    } else if (action == MG_DOES_SPAWN && step->result > 0) {
        add_child(tracker, step);
    }
}

/* Where nothing else tells, the end that speaks first is the client. Descriptors that never showed
 * themselves to be more than files lose their steps. */
static void settle_roles(MgChannels *channels, MgSteps *steps)
{
    MgEnd *ends = channels->ends.items;
    for (size_t i = 0; i < steps->list.length; i++) {
        MgStep *step = &steps->list.items[i];
        if (step->action > MG_DOES_RECEIVE || step->target == MG_NONE)
            continue;
        MgEnd *end = &ends[step->target];
        const MgEndRole other = end->peer != MG_NONE ? ends[end->peer].role : MG_ROLE_UNKNOWN;
        if (end->sort == MG_END_UNKNOWN)
            step->target = MG_NONE;
        else if (end->role == MG_ROLE_UNKNOWN && step->action >= MG_DOES_SEND && step->result > 0)
            end->role = other == MG_ROLE_SERVER ||
                                (other == MG_ROLE_UNKNOWN && step->action == MG_DOES_SEND)
                            ? MG_ROLE_CLIENT
                            : MG_ROLE_SERVER;
    }
}

void mg_channels_init(MgChannels *channels, MgSteps *steps, const MgEvidence *evidence)
{
    *channels = (MgChannels){0};
    mg_channels_add_end(channels, (MgEnd){MG_END_FILE});
    if (!steps->has_descriptors) {
        mg_channels_pair_by_order(channels, steps);
        return;
    }
    const size_t n_callers = steps->calls->callers.length;
    g_autoptr(MgDescriptors) descriptors = mg_descriptors_new(channels, steps, evidence);
    g_autofree Suspicion *suspicions = g_new0(Suspicion, n_callers);
    for (size_t i = 0; i < n_callers; i++)
        suspicions[i] = (Suspicion){MG_NONE};
    Tracker tracker = {channels, steps->calls, evidence, descriptors, .suspicions = suspicions};
    for (size_t i = 0; i < steps->list.length; i++) {
        follow(&tracker, &steps->list.items[i]);
        mg_descriptors_pass(descriptors, steps->list.items[i].caller);
    }
    settle_roles(channels, steps);
    g_free(tracker.connects.items);
    mg_int_map_clear(&tracker.connects_by_name);
    mg_int_map_clear(&tracker.listeners);
    mg_int_map_clear(&tracker.outside_listeners);
    mg_int_map_clear(&tracker.ends_by_name);
}

void mg_channels_clear(MgChannels *channels)
{
    g_free(channels->ends.items);
}
