/* What a model and its tables will cost, before they are made. Each may take half of the budget. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Steps of the recurrence in one solve; this many take about a minute on two cores. */
#define MG_MAX_SOLVE_STEPS 2e12

typedef struct {
    uint32_t n_units;
    uint32_t n_inner; /* of those, the ones with children */
    uint32_t n_slices;
} MgShape;

uint64_t mg_cost_get_allowance(void);
/* About how many additions one solve takes. */
double mg_cost_count_steps(MgShape shape);
/* The bytes of the quality tables and of one solver. */
double mg_cost_measure_tables(MgShape shape);
/* The most slices, up to the shape's, whose tables fit; but not so few that time loses its shape.
 */
uint32_t mg_cost_fit_slices(MgShape shape);
/* 100, or fewer where a solve would be slow or the model large. */
uint32_t mg_cost_choose_slices(uint32_t n_nodes);
