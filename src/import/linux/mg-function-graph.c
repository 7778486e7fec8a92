#include "import/linux/mg-function-graph.h"

#include "derive/mg-calls.h"
#include "derive/mg-kernel.h"

typedef struct {
    size_t indent;
    MgTime start;
} GraphCall;

/* A thread, or a CPU's idle task. Times are printed more coarsely than durations, or not at all, so
 * nothing begins before `now`, where the last thing ended. */
typedef struct {
    MgLaneId lane;
    MgTime now;
    MG_VECTOR(GraphCall) open;
} GraphCaller;

struct MgFunctionGraph {
    MgTasks *tasks;
    MG_VECTOR(GraphCaller) callers;
    MgIntMap caller_by_resource;
    MG_VECTOR(MgTaskEvent) turns;  /* by CPU: the thread of lines that name none */
    MG_VECTOR(MgThreadId) unnamed; /* by CPU: stands for that thread until a turn names it */
};

MgFunctionGraph *mg_function_graph_new(MgTasks *tasks)
{
    MgFunctionGraph *graph = g_new0(MgFunctionGraph, 1);
    graph->tasks = tasks;
    return graph;
}

void mg_function_graph_free(MgFunctionGraph *graph)
{
    for (size_t i = 0; i < graph->callers.length; i++)
        g_free(graph->callers.items[i].open.items);
    g_free(graph->callers.items);
    mg_int_map_clear(&graph->caller_by_resource);
    g_free(graph->turns.items);
    g_free(graph->unnamed.items);
    g_free(graph);
}

static MgTaskEvent *get_turn(MgFunctionGraph *graph, int64_t cpu)
{
    mg_vector_cover(&graph->turns, (size_t)cpu, (MgTaskEvent){.tid = MG_NO_TID});
    mg_vector_cover(&graph->unnamed, (size_t)cpu, MG_NONE);
    return &graph->turns.items[cpu];
}

static MgResourceId find_resource(MgFunctionGraph *graph, const MgTaskEvent *event)
{
    MgTasks *tasks = graph->tasks;
    const int64_t cpu = event->cpu;
    const MgTaskEvent *turn = get_turn(graph, cpu);
    const MgTaskEvent *task = event->tid != MG_NO_TID ? event : turn;
    if (task->tid != MG_NO_TID) {
        const MgThreadId id = mg_tasks_note_event(tasks, task);
        return id != MG_NONE ? mg_tasks_get_resource(tasks, id) : mg_tasks_get_cpu(tasks, cpu);
    }
    if (graph->unnamed.items[cpu] == MG_NONE) {
        g_autofree char *name = g_strdup_printf("on CPU %" G_GINT64_FORMAT, cpu);
        const MgThreadId id = graph->unnamed.items[cpu] = mg_tasks_add(tasks, MG_NO_TID);
        tasks->threads.items[id].name = mg_builder_intern(tasks->builder, mg_span(name));
    }
    return mg_tasks_get_resource(tasks, graph->unnamed.items[cpu]);
}

static GraphCaller *find_caller(MgFunctionGraph *graph, const MgTaskEvent *event)
{
    MgBuilder *builder = graph->tasks->builder;
    const MgResourceId resource = find_resource(graph, event);
    if (mg_int_map_get(&graph->caller_by_resource, resource) == MG_NONE) {
        const MgStringId track = mg_builder_intern(builder, mg_span(MG_FUNCTION_TRACK));
        mg_int_map_set(&graph->caller_by_resource, resource, (uint32_t)graph->callers.length);
        mg_vector_push(&graph->callers,
                       (GraphCaller){mg_builder_get_lane(builder, MG_RECORD_STATE, resource, track),
                                     event->time});
    }
    return &graph->callers.items[mg_int_map_get(&graph->caller_by_resource, resource)];
}

static void take_turn(MgFunctionGraph *graph, const MgFtraceLine *line)
{
    MgTasks *tasks = graph->tasks;
    *get_turn(graph, line->event.cpu) = line->event;
    const MgThreadId unnamed = graph->unnamed.items[line->event.cpu];
    graph->unnamed.items[line->event.cpu] = MG_NONE;
    MgFtraceLine before = {0};
    if (unnamed != MG_NONE && mg_ftrace_parse_task(line->rest, &before) && before.event.tid > 0 &&
        mg_int_map_get(&tasks->thread_by_tid, (uint64_t)before.event.tid) == MG_NONE) {
        mg_tasks_set_tid(tasks, unnamed, before.event.tid);
        tasks->threads.items[unnamed].name = mg_builder_intern(tasks->builder, before.command);
    }
}

static void close_call(MgBuilder *builder, GraphCaller *caller)
{
    mg_builder_pop_state(builder, caller->lane, caller->now);
    caller->open.length--;
}

/* Ends the calls whose exits are missing, as the indentation shows. */
static bool close_deeper_calls(MgBuilder *builder, GraphCaller *caller, size_t indent)
{
    const size_t depth = caller->open.length;
    while (caller->open.length > 0 && mg_vector_last(&caller->open).indent >= indent)
        close_call(builder, caller);
    return caller->open.length < depth;
}

const MgRepairSort *mg_function_graph_add(MgFunctionGraph *graph, const MgFtraceLine *line)
{
    MgBuilder *builder = graph->tasks->builder;
    if (line->sort == MG_FTRACE_TURN) {
        take_turn(graph, line);
        return NULL;
    }
    GraphCaller *caller = find_caller(graph, &line->event);
    const bool is_exit = line->sort == MG_FTRACE_EXIT;
    const bool lacks_exits = close_deeper_calls(builder, caller, line->indent + is_exit);
    if (is_exit &&
        (caller->open.length == 0 || mg_vector_last(&caller->open).indent != line->indent))
        return &mg_repair_stray_end;
    if (!is_exit || line->duration < 0)
        caller->now = MAX(caller->now, line->event.time);
    if (!is_exit) {
        mg_builder_push_state(builder, caller->lane, caller->now,
                              mg_builder_intern_kind(builder, line->rest), MG_NO_FIELDS);
        mg_vector_push(&caller->open, (GraphCall){line->indent, caller->now});
    }
    if (line->sort != MG_FTRACE_ENTRY) {
        const MgTime end = mg_vector_last(&caller->open).start + MAX(line->duration, 0);
        caller->now = MAX(caller->now, MIN(end, MG_TIME_MAX));
        close_call(builder, caller);
    }
    return lacks_exits ? &mg_repair_unfinished : NULL;
}

void mg_function_graph_place(MgFunctionGraph *graph, MgFtraceLine *line)
{
    if (line->clock == MG_FTRACE_NO_TIME)
        line->event.time = find_caller(graph, &line->event)->now;
    if (line->event.tid == MG_NO_TID)
        line->event.tid = get_turn(graph, line->event.cpu)->tid;
}

void mg_function_graph_finish(MgFunctionGraph *graph)
{
    MgBuilder *builder = graph->tasks->builder;
    for (size_t i = 0; i < graph->callers.length; i++) {
        GraphCaller *caller = &graph->callers.items[i];
        mg_builder_repair(builder, &mg_repair_unfinished, caller->open.length, MG_NOWHERE);
        close_deeper_calls(builder, caller, 0);
    }
}
