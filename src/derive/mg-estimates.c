#include "derive/mg-estimates.h"

typedef enum {
    CONSERVATIVE,
    AGGRESSIVE,
    N_BOUNDS,
} Bound;

typedef struct {
    MgLaneId lanes[N_BOUNDS];
    MgTime last_seen;
    MG_VECTOR(MgKindId) open; /* outermost first */
} SampledThread;

struct MgEstimates {
    MgBuilder *builder;
    MG_VECTOR(SampledThread) threads;
    MgIntMap thread_by_resource;
};

MgEstimates *mg_estimates_new(MgBuilder *builder)
{
    return g_memdup2(&(MgEstimates){builder}, sizeof(MgEstimates));
}

static SampledThread *get_thread(MgEstimates *estimates, MgResourceId resource)
{
    static const char *const tracks[N_BOUNDS] = {MG_CONSERVATIVE_TRACK, MG_AGGRESSIVE_TRACK};
    uint32_t index = mg_int_map_get(&estimates->thread_by_resource, resource);
    if (index >= estimates->threads.length) {
        SampledThread thread = {.last_seen = -MG_TIME_MAX};
        for (Bound bound = 0; bound < N_BOUNDS; bound++) {
            const MgStringId track = mg_builder_intern(estimates->builder, mg_span(tracks[bound]));
            mg_builder_set_track_role(estimates->builder, track, MG_TRACK_ASIDE);
            thread.lanes[bound] =
                mg_builder_get_lane(estimates->builder, MG_RECORD_STATE, resource, track);
        }
        index = (uint32_t)estimates->threads.length;
        mg_int_map_set(&estimates->thread_by_resource, resource, index);
        mg_vector_push(&estimates->threads, thread);
    }
    return &estimates->threads.items[index];
}

static void end_calls(const MgEstimates *estimates, SampledThread *thread, size_t n_kept,
                      MgTime now)
{
    for (; thread->open.length > n_kept; thread->open.length--) {
        mg_builder_pop_state(estimates->builder, thread->lanes[CONSERVATIVE], thread->last_seen);
        mg_builder_pop_state(estimates->builder, thread->lanes[AGGRESSIVE], now);
    }
}

void mg_estimates_add(MgEstimates *estimates, MgResourceId resource, MgTime time,
                      const MgKindId *functions, size_t count)
{
    if (count == 0)
        return;
    SampledThread *thread = get_thread(estimates, resource);
    time = MAX(time, thread->last_seen);
    size_t depth = 0;
    while (depth < MIN(count, thread->open.length) &&
           thread->open.items[depth] == functions[count - 1 - depth])
        depth++;
    end_calls(estimates, thread, depth, time);
    for (; depth < MIN(count, MG_MAX_STATE_DEPTH); depth++) {
        mg_vector_push(&thread->open, functions[count - 1 - depth]);
        for (Bound bound = 0; bound < N_BOUNDS; bound++)
            mg_builder_push_state(estimates->builder, thread->lanes[bound], time,
                                  functions[count - 1 - depth], MG_NO_FIELDS);
    }
    thread->last_seen = time;
}

void mg_estimates_finish(MgEstimates *estimates)
{
    for (size_t i = 0; i < estimates->threads.length; i++) {
        SampledThread *thread = &estimates->threads.items[i];
        end_calls(estimates, thread, 0, thread->last_seen);
        g_free(thread->open.items);
    }
    g_free(estimates->threads.items);
    mg_int_map_clear(&estimates->thread_by_resource);
    g_free(estimates);
}
