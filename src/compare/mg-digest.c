#include "compare/mg-digest.h"

#include "causes/mg-work-walk.h"
#include "compare/mg-cutter.h"
#include "derive/mg-kind-names.h"

static MgStringId get_kind(MgDigest *digest, const char *name)
{
    g_autofree char *common = mg_kind_dup_common_name(name);
    const MgStringId id = mg_strings_intern(&digest->kinds, mg_span(common));
    if (id == digest->by_kind.length) {
        mg_strings_intern(&digest->spellings, mg_span(name));
        mg_vector_push(&digest->by_kind, (MgKindWork){.busiest = MG_NONE});
    }
    return id;
}

/* The work of one resource at a time. */
typedef struct {
    MgStringId *ids; /* by the trace's kind, and one more for work in no state; or MG_NONE */
    double *times;   /* by the digest's kind */
    MG_VECTOR(MgStringId) touched;
} Counter;

static void count_actor(Counter *counter, MgDigest *digest, const MgGraph *graph,
                        const MgActor *actor, MgInterval range)
{
    const uint32_t n_kinds = mg_strings_count(&graph->trace->kinds);
    g_auto(MgWorkWalk) walk = mg_work_walk_begin(graph, actor);
    for (MgStopId stop = actor->first_stop + 1; stop < actor->end_stop; stop++) {
        MgInterval rest = mg_stop_get_work_span(&graph->stops[stop], range);
        for (MgWorkStretch stretch; mg_work_walk_next(&walk, &rest, &stretch);) {
            MgStringId *id = &counter->ids[MIN(stretch.kind, n_kinds)];
            if (*id == MG_NONE)
                *id = get_kind(digest, mg_trace_get_work_name(graph->trace, stretch.kind));
            if (counter->times[*id] == 0)
                mg_vector_push(&counter->touched, *id);
            counter->times[*id] += (double)(stretch.end - stretch.start);
        }
    }
    g_autofree char *path = mg_trace_dup_path(graph->trace, actor->resource);
    for (; counter->touched.length > 0; counter->touched.length--) {
        const MgStringId id = mg_vector_last(&counter->touched);
        MgKindWork *work = &digest->by_kind.items[id];
        work->total += counter->times[id];
        digest->work += counter->times[id];
        if (counter->times[id] > work->most) {
            work->most = counter->times[id];
            work->busiest = mg_strings_intern(&digest->resources, mg_span(path));
        }
        counter->times[id] = 0;
    }
}

static void count_states(MgDigest *digest, const MgGraph *graph, MgInterval range)
{
    const size_t n_kinds = mg_strings_count(&graph->trace->kinds) + 1;
    Counter counter = {memset(g_new(MgStringId, n_kinds), 0xFF, n_kinds * sizeof(MgStringId)),
                       g_new0(double, n_kinds)};
    for (const MgActor *actor = graph->actors; actor < graph->actors + graph->n_actors; actor++) {
        if (actor->has_peers == digest->efficiency.are_peers)
            count_actor(&counter, digest, graph, actor, range);
    }
    g_free(counter.ids);
    g_free(counter.times);
    g_free(counter.touched.items);
}

static void count_samples(MgDigest *digest, MgTrace *trace, const MgScope *range,
                          MgProgress *progress)
{
    g_autoptr(MgExecutions) threads = mg_executions_new(
        &(MgTracePart){trace, *range}, 1, &(MgDefinition){MG_EXECUTION_THREAD}, progress, NULL);
    if (threads == NULL)
        return;
    const uint32_t n_names = mg_strings_count(&threads->names);
    g_autofree MgStringId *ids = g_new0(MgStringId, n_names);
    for (MgStringId name = 1; name < n_names; name++)
        ids[name] = get_kind(digest, mg_strings_get(&threads->names, name));
    digest->size = (uint32_t)threads->list.length;
    for (size_t i = 0; i < threads->costs.length; i++) {
        const MgPathCost *cost = &threads->costs.items[i];
        const MgStringId name = threads->paths.items[cost->path].name;
        if (name == 0)
            continue;
        MgKindWork *work = &digest->by_kind.items[ids[name]];
        work->total += cost->self;
        work->most = work->total / digest->size;
        digest->work += cost->self;
    }
    if (mg_trace_is_profile(trace)) {
        digest->duration = digest->work;
        digest->unit = threads->runs[0].unit;
    }
}

MgDigest *mg_digest_new(const MgGraph *graph, const MgScope *range, MgProgress *progress)
{
    g_return_val_if_fail(graph != NULL && range != NULL, NULL);
    const MgInterval interval = mg_interval_from_scope(range, graph->trace);
    MgDigest *digest = g_atomic_rc_box_new0(MgDigest);
    digest->name = g_strdup(graph->trace->name);
    digest->duration = (double)(interval.to - interval.from);
    digest->unit = MG_WEIGHT_TIME;
    if (graph->trace->records[MG_RECORD_STATE].n_rows > 0) {
        digest->efficiency = mg_efficiency_measure(graph, range);
        digest->size = digest->efficiency.n_actors;
        count_states(digest, graph, interval);
    }
    if (digest->work == 0)
        count_samples(digest, graph->trace, range, progress);
    digest->size = MAX(digest->size, 1);
    return digest;
}

static void digest_clear(void *data)
{
    MgDigest *digest = data;
    g_free(digest->name);
    mg_strings_clear(&digest->kinds);
    mg_strings_clear(&digest->spellings);
    mg_strings_clear(&digest->resources);
    g_free(digest->by_kind.items);
}

MgDigest *mg_digest_ref(MgDigest *digest)
{
    return g_atomic_rc_box_acquire(digest);
}

void mg_digest_unref(MgDigest *digest)
{
    g_atomic_rc_box_release_full(digest, digest_clear);
}

MgKindWork mg_digest_get_work(const MgDigest *digest, const char *kind)
{
    const MgStringId id = mg_strings_find(&digest->kinds, mg_span(kind));
    return id != MG_NONE ? digest->by_kind.items[id] : (MgKindWork){.busiest = MG_NONE};
}
