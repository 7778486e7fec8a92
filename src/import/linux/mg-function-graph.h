/* Turns the lines of ftrace's function_graph into states on each thread's track of functions. */
#pragma once

#include "import/linux/mg-ftrace-line.h"

typedef struct MgFunctionGraph MgFunctionGraph;

MgFunctionGraph *mg_function_graph_new(MgTasks *tasks);
/* Ends the calls that are still open, where their thread was last seen. */
void mg_function_graph_finish(MgFunctionGraph *graph);
void mg_function_graph_free(MgFunctionGraph *graph);

/* Takes a line of any sort but MG_FTRACE_EVENT. Returns the repair that it needed, or NULL. */
const MgRepairSort *mg_function_graph_add(MgFunctionGraph *graph, const MgFtraceLine *line);
/* Gives an event among the functions the thread and the time that its line may lack. */
void mg_function_graph_place(MgFunctionGraph *graph, MgFtraceLine *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgFunctionGraph, mg_function_graph_free)
