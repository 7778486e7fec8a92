#include "aggregate/mg-quality-private.h"

#include "aggregate/mg-sum.h"

/* Steps through the series that a unit's parts sum apart: its own, or in time mode every leaf's. */
typedef struct {
    const MgModel *model;
    bool wants_leaves;
    MgNodeId node;
    MgNodeId end;
    uint32_t series;
} SeriesWalk;

static SeriesWalk walk_series(const MgQuality *quality, uint32_t unit)
{
    const bool is_time = quality->mode == MG_MODE_TIME;
    const MgNodeId node = quality->units[unit].node;
    return (SeriesWalk){quality->model, is_time, node, is_time ? quality->model->n_nodes : node + 1,
                        0};
}

static const double *next_prefixes(SeriesWalk *walk)
{
    for (; walk->node < walk->end; walk->node++, walk->series = 0) {
        const MgNode *node = &walk->model->nodes[walk->node];
        if (walk->series < node->n_series &&
            (!walk->wants_leaves || mg_model_is_leaf(walk->model, walk->node)))
            return mg_model_get_prefixes(walk->model, node->first_series + walk->series++);
    }
    return NULL;
}

/* From the very prefixes that give the entropy, so that the two agree to the last bit. */
void mg_unit_sum_mass(const MgQuality *quality, uint32_t unit, double *mass, double *scratch)
{
    const MgTriangle *triangle = &quality->triangle;
    MgSum *sums = (MgSum *)(void *)scratch;
    memset(sums, 0, (triangle->n_slots + 1) * sizeof *sums);
    SeriesWalk walk = walk_series(quality, unit);
    for (const double *prefixes; (prefixes = next_prefixes(&walk)) != NULL;) {
        for (uint32_t slot = triangle->padding; slot <= triangle->n_slots; slot++)
            mg_sum_add(&sums[slot], prefixes[slot - triangle->padding]);
    }
    for (uint32_t slot = triangle->first_row; slot <= triangle->n_slots; slot++)
        mass[slot] = mg_sum_get(sums[slot]) * quality->scale;
}

/* None of the rows is padding. */
static void sum_series(const MgQuality *quality, uint32_t unit, uint32_t panel, MgSlotRange rows,
                       double *sums, double *scratch)
{
    const uint32_t padding = quality->triangle.padding;
    const uint32_t n_rows = rows.end - rows.first;
    double *errors = scratch;
    double *starts = scratch + (size_t)n_rows * MG_PANEL_WIDTH;
    memset(sums, 0, (size_t)n_rows * MG_PANEL_WIDTH * sizeof(double));
    memset(errors, 0, (size_t)n_rows * MG_PANEL_WIDTH * sizeof(double));

    SeriesWalk walk = walk_series(quality, unit);
    for (const double *prefixes; (prefixes = next_prefixes(&walk)) != NULL;) {
        const double *befores = prefixes + (rows.first - padding);
        /* Runs that start after the series' last value so far hold nothing. */
        uint32_t n_used = n_rows;
        while (n_used > 0 && befores[n_used - 1] == prefixes[mg_panel_end(panel) - padding])
            n_used--;
        double ends[MG_PANEL_WIDTH];
        for (uint32_t i = 0; i < MG_PANEL_WIDTH; i++)
            ends[i] =
                prefixes[MAX(panel * MG_PANEL_WIDTH + i + 1, padding) - padding] * quality->scale;
        for (uint32_t row = 0; row < n_used; row++)
            starts[row] = befores[row] * quality->scale;
        quality->kernels->add_entropy(sums, errors, starts, ends, n_used);
    }
}

void mg_unit_sum_entropy(const MgQuality *quality, uint32_t unit, uint32_t panel, MgSlotRange rows,
                         double *entropy, double *scratch)
{
    const uint32_t first_run = CLAMP(quality->triangle.padding, rows.first, rows.end);
    const size_t n_padded = (size_t)(first_run - rows.first) * MG_PANEL_WIDTH;
    for (size_t i = 0; i < n_padded; i++)
        entropy[i] = -INFINITY;
    if (first_run < rows.end)
        sum_series(quality, unit, panel, (MgSlotRange){first_run, rows.end}, entropy + n_padded,
                   scratch);
    for (uint32_t row = MAX(rows.first, panel * MG_PANEL_WIDTH); row < rows.end; row++) {
        for (uint32_t column = 0; column < row % MG_PANEL_WIDTH; column++)
            entropy[(size_t)(row - rows.first) * MG_PANEL_WIDTH + column] = -INFINITY;
    }
}
