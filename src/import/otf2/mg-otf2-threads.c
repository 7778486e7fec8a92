#include "import/otf2/mg-otf2-threads.h"

#include "base/mg-i18n.h"
#include "derive/mg-link-tracks.h"

/* Sets the made-up communicators of barriers apart from those of the archive. */
#define MADE_UP 0x80000000U

static const MgRepairSort paired_by_time = {
    "link-by-time", N_("The trace does not say which thread a lock, a start or a join waited for; "
                       "the order of the calls decided.")};

typedef MgOtf2ThreadStep Step;

static int compare_objects(const Step *a, const Step *b)
{
    MG_OTF2_ORDER_BY(a, b, tie);
    MG_OTF2_ORDER_BY(a, b, process);
    MG_OTF2_ORDER_BY(a, b, object);
    return 0;
}

static int compare_steps(const void *first, const void *second, void *unused)
{
    const Step *a = first;
    const Step *b = second;
    const int order = compare_objects(a, b);
    if (order != 0)
        return order;
    MG_OTF2_ORDER_BY(a, b, number);
    MG_OTF2_ORDER_BY(a, b, point.time);
    return 0;
}

static void link_steps(MgOtf2Linker linker, const Step *from, const Step *to)
{
    if (from->point.resource == to->point.resource)
        return;
    MgOtf2Point end = to->point;
    if (to->tie == MG_OTF2_TIMED_CRITICAL)
        end.time = MAX(end.time, from->point.time);
    mg_otf2_link(linker, from->point, end, MG_NO_FIELDS);
    mg_builder_repair(linker.builder, &paired_by_time, to->tie >= MG_OTF2_TIMED_LOCK, MG_NOWHERE);
}

/* In each run of one number, one step releases all the others, or waits for them. */
static void link_numbered(MgOtf2Linker linker, const Step *first, const Step *end, bool fans_out)
{
    for (const Step *limit = first; first < end; first = limit) {
        const Step *hub = NULL;
        for (; limit < end && limit->number == first->number; limit++)
            hub = limit->releases == fans_out ? limit : hub;
        for (const Step *step = first; hub != NULL && step < limit; step++) {
            if (step->releases != fans_out)
                link_steps(linker, fans_out ? hub : step, fans_out ? step : hub);
        }
    }
}

/* A thread that holds a lock several times over lets it go with its latest release. */
static void link_lock(MgOtf2Linker linker, const Step *first, const Step *end)
{
    const Step *release = NULL;
    for (const Step *step = first; step < end; step++) {
        if (release != NULL && release->point.resource != step->point.resource) {
            if (!step->releases)
                link_steps(linker, release, step);
            release = NULL;
        }
        if (step->releases && (release == NULL || release->point.time <= step->point.time))
            release = step;
    }
}

/* Threads begin in the order of their making. */
static void link_beginnings(MgOtf2Linker linker, const Step *first, const Step *end)
{
    const Step *maker = first;
    for (const Step *step = first; step < end; step++) {
        while (maker < step && !maker->releases)
            maker++;
        if (!step->releases && maker < step)
            link_steps(linker, maker++, step);
    }
}

/* A join takes the last thread that ended before it did. */
static void link_ends(MgOtf2Linker linker, const Step *first, const Step *end)
{
    MG_VECTOR(const Step *) ended = {0};
    for (const Step *step = first; step < end; step++) {
        if (step->releases)
            mg_vector_push(&ended, step);
        else if (ended.length > 0)
            link_steps(linker, ended.items[--ended.length], step);
    }
    g_free(ended.items);
}

/* Nobody leaves a barrier before all have entered, and other threads may use it the next time. */
static void join_barriers(MgBuilder *builder, const Step *first, const Step *end, uint32_t *count)
{
    const MgKindId barrier = mg_builder_intern_kind(builder, mg_span("Barrier"));
    g_auto(MgIntMap) last_by_thread = {0};
    MgTime first_exit = -1;
    for (const Step *step = first; step < end; step++) {
        const MgOtf2Point exit = step->point;
        if ((MgTime)step->number > first_exit ||
            mg_int_map_get(&last_by_thread, exit.resource) == *count) {
            ++*count;
            first_exit = exit.time;
        }
        first_exit = MIN(first_exit, exit.time);
        mg_int_map_set(&last_by_thread, exit.resource, *count);
        mg_builder_add_collective_call(
            builder,
            &(MgCollectiveRecord){mg_pair_key(MADE_UP | step->process, *count), barrier,
                                  exit.resource, exit.resource, false, exit.time, exit.hint});
    }
}

static void tie_object(MgBuilder *builder, const Step *first, const Step *end, uint32_t *n_barriers)
{
    switch (first->tie) {
    case MG_OTF2_TEAM_BEGINS:
    case MG_OTF2_THREAD_BEGINS:
        link_numbered(mg_otf2_make_linker(builder, "Fork", MG_FORK_TRACK), first, end, true);
        break;
    case MG_OTF2_TEAM_ENDS:
    case MG_OTF2_THREAD_ENDS:
        link_numbered(mg_otf2_make_linker(builder, "Join", MG_JOIN_TRACK), first, end, false);
        break;
    case MG_OTF2_NUMBERED_LOCK:
    case MG_OTF2_TIMED_LOCK:
    case MG_OTF2_TIMED_CRITICAL:
        link_lock(mg_otf2_make_linker(builder, "Lock", MG_LOCK_TRACK), first, end);
        break;
    case MG_OTF2_TIMED_BEGINNING:
        link_beginnings(mg_otf2_make_linker(builder, "Fork", MG_FORK_TRACK), first, end);
        break;
    case MG_OTF2_TIMED_END:
        link_ends(mg_otf2_make_linker(builder, "Join", MG_JOIN_TRACK), first, end);
        break;
    case MG_OTF2_TIMED_BARRIER:
        join_barriers(builder, first, end, n_barriers);
        break;
    }
}

void mg_otf2_threads_finish(MgOtf2ThreadSteps *steps, MgBuilder *builder)
{
    Step *items = steps->items;
    for (size_t i = 0; i < steps->length; i++)
        items[i].process = mg_builder_get_parent(builder, items[i].point.resource);
    g_qsort_with_data(items, (int)steps->length, sizeof(Step), compare_steps, NULL);
    uint32_t n_barriers = 0;
    for (size_t first = 0, end = 1; first < steps->length; first = end++) {
        while (end < steps->length && compare_objects(&items[first], &items[end]) == 0)
            end++;
        if (end - first > 1)
            tie_object(builder, items + first, items + end, &n_barriers);
    }
    g_free(items);
    *steps = (MgOtf2ThreadSteps){0};
}
