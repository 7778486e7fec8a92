#pragma once

#include "causes/mg-graph.h"

/* Sets `order`. Wrong clocks or pairings can close a circle of dependencies; one of each circle is
 * dropped, and counted. */
void mg_graph_order(MgGraph *graph);
