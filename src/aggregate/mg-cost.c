#include "aggregate/mg-cost.h"

#include "aggregate/mg-triangle.h"
#include "base/mg-memory.h"
#include "base/mg-parallel.h"

#include <math.h>

#define USUAL_SLICES 100
#define FEW_SLICES 20
#define FEWEST_SLICES 4
/* A solve costs nodes × slices³. Past this many nodes, the default slices shrink to hold it. */
#define NODES_AT_USUAL_SLICES 2000.0
/* And they go below the few, to keep nodes × slices under this. */
#define MOST_DEFAULT_CELLS 5000000
/* Below this, merging the lowest resources loses less than fewer slices would. */
#define FEWEST_FITTED_SLICES 16

uint64_t mg_cost_get_allowance(void)
{
    return mg_memory_get_budget() / 2;
}

/* Scoring a run costs about as much as ten steps of the recurrence. */
double mg_cost_count_steps(MgShape shape)
{
    const double slices = shape.n_slices;
    return (shape.n_units - 1) * pow(slices, 3) / 6 + 10.0 * shape.n_units * slices * slices / 2;
}

/* A solver adds a table for each inner unit, and a few for each thread. */
double mg_cost_measure_tables(MgShape shape)
{
    const MgTriangle triangle = mg_triangle_for(shape.n_slices);
    const double n_tables =
        2.0 + shape.n_units + shape.n_inner + 2.0 * MIN(mg_parallel_get_threads(), shape.n_units);
    return (n_tables * (double)triangle.size + shape.n_units * (triangle.n_slots + 1.0)) *
           sizeof(double);
}

uint32_t mg_cost_fit_slices(MgShape shape)
{
    const double allowance = (double)mg_cost_get_allowance();
    while (shape.n_slices > FEWEST_FITTED_SLICES && mg_cost_measure_tables(shape) > allowance)
        shape.n_slices = (shape.n_slices - 1) / MG_PANEL_WIDTH * MG_PANEL_WIDTH;
    return shape.n_slices;
}

uint32_t mg_cost_choose_slices(uint32_t n_nodes)
{
    const double slices = USUAL_SLICES * cbrt(NODES_AT_USUAL_SLICES / n_nodes);
    return MIN(CLAMP((uint32_t)(slices / 10) * 10, FEW_SLICES, USUAL_SLICES),
               MAX(MOST_DEFAULT_CELLS / n_nodes, FEWEST_SLICES));
}
