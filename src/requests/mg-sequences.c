#include "requests/mg-sequences.h"

static MgStringId *translate_names(MgSequences *sequences, const MgSystemCalls *calls)
{
    MgStringId *names = g_new0(MgStringId, mg_strings_count(&calls->names) + 1);
    for (MgStringId name = 0; name < mg_strings_count(&calls->names); name++)
        names[name] =
            mg_strings_intern(&sequences->names, mg_strings_get_span(&calls->names, name));
    mg_vector_reserve(&sequences->calls, 1);
    mg_vector_reserve(&sequences->times, 1);
    mg_vector_reserve(&sequences->breaks, 1);
    return names;
}

/* Clears `*is_first`. */
static void add_call(MgSequences *sequences, MgStringId name, MgTime time, bool *is_first)
{
    mg_vector_push(&sequences->calls, name);
    mg_vector_push(&sequences->times, time);
    mg_vector_push(&sequences->breaks, *is_first);
    *is_first = false;
}

void mg_sequences_add_requests(MgSequences *sequences, const MgRequests *requests)
{
    const MgSystemCalls *calls = requests->calls;
    const MgSlice *slices = requests->slices.items;
    g_autofree MgStringId *names = translate_names(sequences, calls);
    if (requests->origin == MG_REQUESTS_FROM_SPANS)
        return;
    g_autofree MgTime *on_path = g_new0(MgTime, calls->list.length + 1);
    g_autofree MgSliceId *later = g_new0(MgSliceId, requests->slices.length + 1); /* 0 for none */
    for (size_t i = 0; i < requests->stretches.length; i++) {
        const MgStretch *stretch = &requests->stretches.items[i];
        if (stretch->call != MG_NONE && stretch->spending != MG_SPENT_RUNNABLE)
            on_path[stretch->call] += stretch->end - stretch->start;
    }
    for (MgSliceId id = 0; id < requests->slices.length; id++) {
        if (slices[id].earlier != MG_NONE)
            later[slices[id].earlier] = id;
    }
    for (MgRequestId id = 0; id < requests->list.length; id++) {
        const MgRequest *request = &requests->list.items[id];
        const size_t first_call = sequences->calls.length;
        if (request->is_partial)
            continue;
        for (MgSliceId first = request->first_slice; first < request->end_slice; first++) {
            bool is_first = true;
            for (MgSliceId slice = first; slices[first].earlier == MG_NONE; slice = later[slice]) {
                for (MgCallId call = slices[slice].first_call; call < slices[slice].end_call;
                     call++)
                    add_call(sequences, names[calls->list.items[call].name], on_path[call],
                             &is_first);
                if (later[slice] == 0)
                    break;
            }
        }
        const MgCallerId entry = mg_request_find_entry(requests, request)->caller;
        mg_vector_push(&sequences->list,
                       (MgSequence){first_call, sequences->calls.length, id,
                                    mg_requests_get_caller(requests, entry)->resource,
                                    request->start, request->latency});
    }
}

void mg_sequences_add_executions(MgSequences *sequences, const MgExecutions *executions,
                                 uint32_t run, const MgSystemCalls *calls)
{
    g_autofree MgStringId *names = translate_names(sequences, calls);
    for (uint32_t id = 0; id < executions->list.length; id++) {
        const MgExecution *execution = &executions->list.items[id];
        if (execution->run != run || !mg_execution_counts(executions, execution))
            continue;
        const MgTime end = execution->start + execution->duration;
        const size_t first_call = sequences->calls.length;
        const bool is_whole = execution->resource == MG_ROOT;
        const MgCallerId own = calls->by_resource[execution->resource];
        for (size_t i = is_whole ? 0 : own; i < calls->callers.length && (is_whole || i == own);
             i++) {
            const MgCaller *caller = &calls->callers.items[i];
            bool is_first = true;
            for (MgCallId at = mg_caller_find_call(calls, caller, execution->start - 1);
                 at < caller->end_call && calls->list.items[at].end <= end; at++) {
                const MgSystemCall *call = &calls->list.items[at];
                if (call->start >= execution->start)
                    add_call(sequences, names[call->name], call->end - call->start, &is_first);
            }
        }
        mg_vector_push(&sequences->list,
                       (MgSequence){first_call, sequences->calls.length, id, execution->resource,
                                    execution->start, execution->duration});
    }
}

void mg_sequences_clear(MgSequences *sequences)
{
    mg_strings_clear(&sequences->names);
    g_free(sequences->list.items);
    g_free(sequences->calls.items);
    g_free(sequences->times.items);
    g_free(sequences->breaks.items);
}
