#include "import/paraver/mg-prv-timeline.h"

#include "import/paraver/mg-prv-collectives.h"

typedef struct {
    MgBuilder *builder;
    MgPlace place;
    MgPrvEvents *events;
    MgStringId track;
    MG_VECTOR(MgPrvCollectiveCall) collectives;
    bool is_cut;

    /* The thread at hand. */
    MgPrvThread *thread;
    MG_VECTOR(size_t) collective_calls; /* for each of its last `collectives`, the call */
    MgLaneId lane;
    MgTime filled; /* the end of what the lane has so far */
    bool has_overlap;
} PrvTimeline;

/* Both states and marks begin with their time. */
static int compare_times(const void *first, const void *second, void *unused)
{
    const MgTime *a = first;
    const MgTime *b = second;
    return (*a > *b) - (*a < *b);
}

/* Records of one instant keep their order. */
static void sort_by_time(void *items, size_t count, size_t size)
{
    for (size_t i = 1; i < count; i++) {
        const char *item = (const char *)items + i * size;
        if (compare_times(item - size, item, NULL) > 0) {
            g_qsort_with_data(items, (int)count, size, compare_times, NULL);
            return;
        }
    }
}

/* A call such as MPI_Iallreduce returns at once, and the trace does not say which wait ends it. */
static void note_collective(PrvTimeline *timeline, const MgPrvMark *const *details, size_t index)
{
    const MgPrvThread *thread = timeline->thread;
    const MgPrvCall *call = &thread->calls.items[index];
    if (details[MG_PRV_COMMUNICATOR] == NULL ||
        g_str_has_prefix(mg_builder_get_kind_name(timeline->builder, call->kind), "MPI_I"))
        return;
    const MgCollectiveRecord record = {
        mg_pair_key(thread->application, (uint32_t)details[MG_PRV_COMMUNICATOR]->value), call->kind,
        thread->task, thread->resource,
        details[MG_PRV_ROOT] != NULL && details[MG_PRV_ROOT]->value != 0};
    mg_vector_push(&timeline->collectives, (MgPrvCollectiveCall){record, call->start});
    mg_vector_push(&timeline->collective_calls, index);
}

/* Gives the call that `edge` has just begun what the marks around it say. */
static void describe_call(PrvTimeline *timeline, const MgPrvMark *edge, const MgPrvMark *first,
                          const MgPrvMark *end)
{
    MgPrvThread *thread = timeline->thread;
    const MgPrvMark *details[MG_PRV_N_MARKS] = {0};
    for (const MgPrvMark *mark = first; mark < end; mark++)
        details[mark->sort] = mark;
    for (int sort = MG_PRV_EDGE + 1; sort < MG_PRV_N_MARKS; sort++) {
        if (details[sort] != NULL)
            mg_prv_events_add_field(timeline->events, details[sort]);
    }
    mg_vector_last(&thread->calls).fields = mg_builder_take_fields(timeline->builder);
    if (edge->type == MG_PRV_COLLECTIVE_TYPE)
        note_collective(timeline, details, thread->calls.length - 1);
}

static bool enters_call(const MgPrvMark *mark)
{
    return mark->sort == MG_PRV_EDGE && mark->value != MG_NONE;
}

/* The marks from `first` on that tell of one call at most: those of one instant, up to a second
 * entry. */
static const MgPrvMark *find_group_end(const MgPrvMark *first, const MgPrvMark *end)
{
    int n_entries = 0;
    const MgPrvMark *mark = first;
    while (mark < end && mark->time == first->time && (n_entries += enters_call(mark)) < 2)
        mark++;
    return mark;
}

/* `open` has, for each type, the index of the call under way, or SIZE_MAX. As in Paraver, a value
 * holds until the next of its type. */
static void take_edge(PrvTimeline *timeline, const MgPrvMark *mark, size_t *open)
{
    MgPrvThread *thread = timeline->thread;
    size_t *call = &open[mark->type - MG_PRV_FIRST_MPI_TYPE];
    if (*call != SIZE_MAX) {
        thread->calls.items[*call].end = mark->time;
    } else if (!enters_call(mark)) {
        mg_builder_repair(timeline->builder, &mg_repair_stray_end, 1, timeline->place);
        timeline->is_cut |= mark->type == MG_PRV_COLLECTIVE_TYPE && thread->calls.length == 0;
    }
    *call = enters_call(mark) ? thread->calls.length : SIZE_MAX;
    if (enters_call(mark))
        mg_vector_push(&thread->calls,
                       (MgPrvCall){mark->time, thread->last_time, (MgKindId)mark->value});
}

static void make_calls(PrvTimeline *timeline)
{
    MgPrvThread *thread = timeline->thread;
    if (thread->marks.length == 0)
        return;
    sort_by_time(thread->marks.items, thread->marks.length, sizeof(MgPrvMark));
    size_t open[MG_PRV_N_MPI_TYPES];
    memset(open, 0xFF, sizeof open);
    const MgPrvMark *end = thread->marks.items + thread->marks.length;
    for (const MgPrvMark *first = thread->marks.items, *next; first < end; first = next) {
        next = find_group_end(first, end);
        const MgPrvMark *entry = NULL;
        for (const MgPrvMark *mark = first; mark < next; mark++) {
            entry = enters_call(mark) ? mark : entry;
            if (mark->sort == MG_PRV_EDGE)
                take_edge(timeline, mark, open);
        }
        if (entry != NULL)
            describe_call(timeline, entry, first, next);
        for (const MgPrvMark *mark = first; mark < next && entry == NULL; mark++) {
            if (mark->sort != MG_PRV_EDGE)
                mg_prv_events_add_mark(timeline->events, thread, mark);
        }
    }
    for (int i = 0; i < MG_PRV_N_MPI_TYPES; i++)
        mg_builder_repair(timeline->builder, &mg_repair_unfinished, open[i] != SIZE_MAX,
                          timeline->place);
}

/* Steps keep the order of states that take no time; only those that overlap need to be whole. */
static void add_state(PrvTimeline *timeline, MgTime start, MgTime end, MgKindId kind,
                      MgFieldsId fields)
{
    if (start < timeline->filled) {
        mg_builder_add_state(timeline->builder, timeline->lane, start, end, kind, fields);
        timeline->has_overlap = true;
        return;
    }
    mg_builder_push_state(timeline->builder, timeline->lane, start, kind, fields);
    mg_builder_pop_state(timeline->builder, timeline->lane, end);
    timeline->filled = end;
}

/* Returns the later of `busy` and the call's end. */
static MgTime add_call(PrvTimeline *timeline, MgPrvCall *call, MgTime busy)
{
    add_state(timeline, call->start, call->end, call->kind, call->fields);
    call->hint = MG_OPEN_STATE + mg_builder_count_states(timeline->builder, timeline->lane);
    return MAX(busy, call->end);
}

/* A call stands for the states inside it, such as Group Communication. */
static void add_states(PrvTimeline *timeline)
{
    const MgPrvThread *thread = timeline->thread;
    sort_by_time(thread->states.items, thread->states.length, sizeof(MgPrvState));
    MgPrvCall *calls = thread->calls.items;
    size_t next = 0;
    MgTime busy = -1; /* when the calls so far end */
    for (size_t i = 0; i < thread->states.length; i++) {
        MgPrvState state = thread->states.items[i];
        if (state.end == MG_PRV_OPEN_END)
            state.end = i + 1 < thread->states.length ? thread->states.items[i + 1].start
                                                      : thread->last_time;
        const bool is_instant = state.start == state.end;
        for (; next < thread->calls.length && calls[next].start < state.end + is_instant; next++) {
            if (calls[next].start > MAX(state.start, busy))
                add_state(timeline, MAX(state.start, busy), calls[next].start, state.kind,
                          MG_NO_FIELDS);
            busy = add_call(timeline, &calls[next], busy);
        }
        if (state.end > busy)
            add_state(timeline, MAX(state.start, busy), state.end, state.kind, MG_NO_FIELDS);
    }
    for (; next < thread->calls.length; next++)
        add_call(timeline, &calls[next], busy);
    /* The builder will sort such a lane, so its states' numbers are not known yet. */
    for (size_t i = 0; i < thread->calls.length && timeline->has_overlap; i++)
        calls[i].hint = 0;
}

static void add_thread(PrvTimeline *timeline, MgPrvThread *thread)
{
    timeline->thread = thread;
    timeline->lane =
        mg_builder_get_lane(timeline->builder, MG_RECORD_STATE, thread->resource, timeline->track);
    timeline->filled = 0;
    timeline->has_overlap = false;
    timeline->collective_calls.length = 0;
    const size_t first = timeline->collectives.length;
    make_calls(timeline);
    add_states(timeline);
    for (size_t i = 0; i < timeline->collective_calls.length; i++) {
        const MgPrvCall *call = &thread->calls.items[timeline->collective_calls.items[i]];
        timeline->collectives.items[first + i].record.end = call->end;
        timeline->collectives.items[first + i].record.hint = call->hint;
    }
    mg_prv_events_end_thread(timeline->events, thread);
    g_clear_pointer(&thread->states.items, g_free);
    g_clear_pointer(&thread->marks.items, g_free);
}

void mg_prv_timeline_add(const MgImportJob *job, MgPrvThreads *threads, MgPrvEvents *events,
                         bool is_cut)
{
    g_return_if_fail(job != NULL && threads != NULL && events != NULL);
    PrvTimeline timeline = {job->builder,
                            {job->label, 0},
                            events,
                            mg_builder_intern(job->builder, mg_span("States")),
                            .is_cut = is_cut};
    for (size_t i = 0; i < threads->items.length && !mg_progress_is_cancelled(job->progress); i++)
        add_thread(&timeline, &threads->items.items[i]);
    /* An application's first task tells it from those of all inputs. */
    for (size_t i = 0; i < timeline.collectives.length; i++) {
        uint64_t *communicator = &timeline.collectives.items[i].record.communicator;
        const uint32_t task = threads->first_tasks.items[*communicator >> 32];
        *communicator = mg_pair_key(threads->tasks.items[task].resource, (uint32_t)*communicator);
    }
    mg_prv_add_collectives(job->builder, timeline.collectives.items, timeline.collectives.length,
                           timeline.is_cut);
    g_free(timeline.collectives.items);
    g_free(timeline.collective_calls.items);
}

/* The last call to begin by `time`, if it has not ended before; or NULL. */
static const MgPrvCall *find_call(const MgPrvThread *thread, MgTime time)
{
    size_t low = 0;
    for (size_t high = thread->calls.length; low < high;) {
        const size_t middle = (low + high) / 2;
        if (thread->calls.items[middle].start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && thread->calls.items[low - 1].end >= time ? &thread->calls.items[low - 1]
                                                               : NULL;
}

/* Where two calls meet, `time` belongs to the later one only if it `is_start`. */
static MgStateHint name_call(const MgPrvThread *thread, MgTime time, bool is_start)
{
    const MgPrvCall *call = is_start ? NULL : find_call(thread, time - 1);
    call = call != NULL && call->end >= time ? call : find_call(thread, time);
    return call != NULL ? call->hint : 0;
}

void mg_prv_timeline_add_messages(const MgPrvThreads *threads, const MgPrvMessage *messages,
                                  size_t count)
{
    g_return_if_fail(threads != NULL);
    if (count == 0)
        return;
    MgBuilder *builder = threads->builder;
    const MgKindId kind = mg_builder_intern_kind(builder, mg_span("Message"));
    const MgStringId track = mg_builder_intern(builder, mg_span("Messages"));
    for (const MgPrvMessage *message = messages; message < messages + count; message++) {
        const MgPrvThread *sender = &threads->items.items[message->sender];
        const MgPrvThread *receiver = &threads->items.items[message->receiver];
        const MgTime end = MAX(message->logical_receive, message->physical_receive);
        const bool was_early = message->physical_receive < message->logical_receive;
        mg_builder_add_link(builder, &(MgLink){message->logical_send,
                                               end,
                                               sender->resource,
                                               receiver->resource,
                                               kind,
                                               track,
                                               message->fields,
                                               {name_call(sender, message->logical_send, true),
                                                name_call(receiver, end, was_early)}});
    }
}
