#include "aggregate/mg-quality.h"

#include "aggregate/mg-cost.h"
#include "aggregate/mg-sum.h"
#include "base/mg-i18n.h"
#include "base/mg-memory.h"
#include "base/mg-parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A part's cost, in steps of the grid: about 2e-14 of the largest possible score. */
#define PENALTY_STEPS 32
#define BATCH 512

static const char *const mode_names[] = {
    [MG_MODE_SPACETIME] = "spacetime", [MG_MODE_TIME] = "time", [MG_MODE_SPACE] = "space"};

const char *mg_mode_get_name(MgMode mode)
{
    return mode_names[mode];
}

static void quality_clear(void *data)
{
    MgQuality *quality = data;
    mg_model_unref(quality->model);
    g_free(quality->units);
    free(quality->entropy);
    free(quality->mass);
    free(quality->log_lengths);
}

MgQuality *mg_quality_ref(MgQuality *quality)
{
    return g_atomic_rc_box_acquire(quality);
}

void mg_quality_unref(MgQuality *quality)
{
    g_atomic_rc_box_release_full(quality, quality_clear);
}

static double get_log2(const MgQuality *quality, double number)
{
    quality->kernels->log2(&number, 1);
    return number;
}

static void list_units(MgQuality *quality)
{
    const MgModel *model = quality->model;
    const bool is_time = quality->mode == MG_MODE_TIME;
    const uint32_t n_nodes = is_time ? 1 : model->n_nodes;
    g_autofree uint32_t *unit_of_node = g_new(uint32_t, n_nodes);
    quality->units = g_new0(MgUnit, n_nodes);
    for (MgNodeId id = 0; id < n_nodes; id++) {
        const MgNode *node = &model->nodes[id];
        const uint32_t parent = id > 0 ? unit_of_node[node->parent] : MG_NONE;
        if (id > 0 && model->nodes[node->parent].n_leaves == node->n_leaves) {
            unit_of_node[id] = parent;
            continue;
        }
        unit_of_node[id] = quality->n_units;
        quality->units[quality->n_units++] =
            (MgUnit){id, parent, 0, is_time ? 0 : get_log2(quality, node->n_leaves)};
        if (id > 0)
            quality->units[parent].n_children++;
    }
}

static MgShape get_shape(const MgQuality *quality)
{
    MgShape shape = {quality->n_units, 0, quality->model->n_slices};
    for (uint32_t unit = 0; unit < quality->n_units; unit++)
        shape.n_inner += quality->units[unit].n_children > 0;
    return shape;
}

double mg_quality_count_steps(const MgQuality *quality)
{
    /* A unit in space costs as much as one with a few slices. */
    return mg_cost_count_steps((MgShape){
        quality->n_units, 0, quality->mode == MG_MODE_SPACE ? 4 : quality->model->n_slices});
}

/* Each unit other than the root whose children are all leaves becomes a leaf. False if none is. */
static bool merge_lowest_level(MgQuality *quality)
{
    MgUnit *units = quality->units;
    g_autofree bool *stays_open = g_new0(bool, quality->n_units);
    stays_open[0] = true;
    for (uint32_t unit = 1; unit < quality->n_units; unit++)
        stays_open[units[unit].parent] |= units[unit].n_children > 0;
    g_autofree uint32_t *places = g_new0(uint32_t, quality->n_units);
    uint32_t count = 1;
    for (uint32_t unit = 1; unit < quality->n_units; unit++) {
        const MgUnit old = units[unit];
        if (stays_open[old.parent])
            units[places[unit] = count++] = (MgUnit){
                old.node, places[old.parent], stays_open[unit] ? old.n_children : 0, old.log_size};
    }
    const bool has_merged = count < quality->n_units;
    quality->n_units = count;
    quality->n_merged_levels += has_merged;
    return has_merged;
}

static bool fit_units(MgQuality *quality, GError **error)
{
    const MgModel *model = quality->model;
    if (quality->mode == MG_MODE_SPACE)
        return true;
    if (mg_quality_count_steps(quality) > MG_MAX_SOLVE_STEPS)
        return mg_fail(
            error, MG_ERROR_LIMIT,
            _("%s: with %u resources and %u slices, each picture would take minutes. Choose "
              "fewer slices (--slices) or the time mode (--mode time)."),
            model->trace->name, model->nodes[0].n_leaves, model->n_slices);
    double bytes = 0;
    do {
        bytes = mg_cost_measure_tables(get_shape(quality));
        if (bytes <= (double)mg_cost_get_allowance())
            return true;
    } while (merge_lowest_level(quality));
    g_autofree char *needed = g_format_size((guint64)bytes);
    g_autofree char *budget = g_format_size(mg_cost_get_allowance());
    return mg_fail(error, MG_ERROR_LIMIT,
                   _("%s: the tables for %u resources and %u slices need %s of memory, and %s "
                     "may be used. Choose fewer slices (--slices) or another mode (--mode)."),
                   model->trace->name, model->nodes[0].n_leaves, model->n_slices, needed, budget);
}

/* Adds v log2 v, and v, over all the cells of a node. */
static void sum_cells(const MgQuality *quality, const MgNode *node, MgSum *entropy, MgSum *mass)
{
    const double *values = mg_model_get_values(quality->model, node->first_series);
    const size_t count = (size_t)node->n_series * quality->model->n_slices;
    for (size_t first = 0; first < count; first += BATCH) {
        double logs[BATCH];
        const size_t length = MIN(BATCH, count - first);
        for (size_t i = 0; i < length; i++)
            logs[i] = values[first + i] * quality->scale;
        quality->kernels->log2(logs, length);
        for (size_t i = 0; i < length; i++) {
            mg_sum_add(entropy, values[first + i] * quality->scale * logs[i]);
            mg_sum_add(mass, values[first + i] * quality->scale);
        }
    }
}

/* Brings the mean cell near 1, where v log2 v is small and so loses little to rounding. */
static void choose_grid(MgQuality *quality)
{
    const MgModel *model = quality->model;
    double n_cells = 1;
    for (MgNodeId id = 0; id < model->n_nodes; id++)
        n_cells +=
            mg_model_is_leaf(model, id) ? (double)model->nodes[id].n_series * model->n_slices : 0;
    int exponent = 0;
    frexp(model->total / n_cells, &exponent);
    quality->scale = ldexp(1, MIN(-exponent, 1000));

    const double total = MAX(model->total * quality->scale, n_cells / 2);
    const double largest_area = (double)model->nodes[0].n_leaves * model->n_slices;
    frexp(total * (get_log2(quality, total + 1) + get_log2(quality, largest_area) + 4), &exponent);
    const double step = ldexp(1, exponent - 51);
    quality->rounder = 0x1.8p52 * step;
    quality->penalty = PENALTY_STEPS * step;
}

typedef struct {
    MgQuality *quality;
    MgProgress *progress;
    MgSum *bases; /* per node */
    uint32_t panels_per_task;
    uint32_t tasks_per_unit;
    atomic_size_t n_done;
    double *scratch[MG_MAX_THREADS];
} Tabulation;

static void sum_leaf(size_t node, uint32_t worker, void *data)
{
    Tabulation *work = data;
    MgSum entropy = {0};
    MgSum mass = {0};
    if (mg_model_is_leaf(work->quality->model, (MgNodeId)node))
        sum_cells(work->quality, &work->quality->model->nodes[node], &entropy, &mass);
    work->bases[node] = entropy;
}

static void tabulate_space(size_t unit, uint32_t worker, void *data)
{
    MgQuality *quality = ((Tabulation *)data)->quality;
    MgSum entropy = {0};
    MgSum mass = {0};
    sum_cells(quality, &quality->model->nodes[quality->units[unit].node], &entropy, &mass);
    quality->entropy[unit] = mg_sum_get(entropy);
    quality->mass[unit] = mg_sum_get(mass);
}

/* Steps through the series that a unit's parts sum apart: its own, or in time mode every leaf's. */
typedef struct {
    const MgModel *model;
    bool wants_leaves;
    MgNodeId node;
    MgNodeId end;
    uint32_t series;
} SeriesWalk;

static SeriesWalk walk_series(const MgQuality *quality, size_t unit)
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
static void tabulate_mass(const MgQuality *quality, size_t unit, MgSum *sums)
{
    const MgTriangle *triangle = &quality->triangle;
    memset(sums, 0, (triangle->n_slots + 1) * sizeof *sums);
    SeriesWalk walk = walk_series(quality, unit);
    for (const double *prefixes; (prefixes = next_prefixes(&walk)) != NULL;) {
        for (uint32_t slot = triangle->padding; slot <= triangle->n_slots; slot++)
            mg_sum_add(&sums[slot], prefixes[slot - triangle->padding]);
    }
    for (uint32_t slot = 0; slot <= triangle->n_slots; slot++)
        quality->mass[unit * (triangle->n_slots + 1) + slot] =
            mg_sum_get(sums[slot]) * quality->scale;
}

static void tabulate_panel(const MgQuality *quality, size_t unit, uint32_t panel, double *scratch)
{
    const MgTriangle *triangle = &quality->triangle;
    const uint32_t padding = triangle->padding;
    const uint32_t first_column = panel * MG_PANEL_WIDTH;
    const uint32_t n_rows = mg_panel_end(panel) - padding;
    double *table = quality->entropy + unit * triangle->size;
    double *sums = table + mg_triangle_row(triangle, panel, padding);
    double *errors = scratch;
    double *starts = scratch + (size_t)n_rows * MG_PANEL_WIDTH;
    memset(sums, 0, (size_t)n_rows * MG_PANEL_WIDTH * sizeof(double));
    memset(errors, 0, (size_t)n_rows * MG_PANEL_WIDTH * sizeof(double));

    SeriesWalk walk = walk_series(quality, unit);
    for (const double *prefixes; (prefixes = next_prefixes(&walk)) != NULL;) {
        /* Runs that start after the series' last value so far hold nothing. */
        uint32_t n_used = n_rows;
        while (n_used > 0 && prefixes[n_used - 1] == prefixes[n_rows])
            n_used--;
        double ends[MG_PANEL_WIDTH];
        for (uint32_t i = 0; i < MG_PANEL_WIDTH; i++)
            ends[i] = prefixes[MAX(first_column + i + 1, padding) - padding] * quality->scale;
        for (uint32_t row = 0; row < n_used; row++)
            starts[row] = prefixes[row] * quality->scale;
        quality->kernels->add_entropy(sums, errors, starts, ends, n_used);
    }

    for (uint32_t last = first_column; last < mg_panel_end(panel); last++) {
        for (uint32_t first = triangle->first_row; first < padding; first++)
            table[mg_triangle_index(triangle, first, last)] = -INFINITY;
        for (uint32_t first = MAX(last + 1, padding); first < mg_panel_end(panel); first++)
            table[mg_triangle_index(triangle, first, last)] = -INFINITY;
    }
}

static void tabulate_runs(size_t task, uint32_t worker, void *data)
{
    Tabulation *work = data;
    const MgQuality *quality = work->quality;
    if (mg_progress_is_cancelled(work->progress))
        return;
    if (work->scratch[worker] == NULL)
        work->scratch[worker] =
            mg_alloc_large(quality->triangle.n_slots + 1, (MG_PANEL_WIDTH + 1) * sizeof(double));

    const size_t unit = task / work->tasks_per_unit;
    /* The last panels are the tallest, so they go first. */
    const uint32_t end = quality->triangle.n_panels -
                         (uint32_t)(task % work->tasks_per_unit) * work->panels_per_task;
    if (end == quality->triangle.n_panels)
        tabulate_mass(quality, unit, (MgSum *)(void *)work->scratch[worker]);
    for (uint32_t panel = end - work->panels_per_task; panel < end; panel++)
        tabulate_panel(quality, unit, panel, work->scratch[worker]);
    mg_progress_set(work->progress,
                    (double)++work->n_done / quality->n_units / work->tasks_per_unit);
}

static void tabulate_lengths(MgQuality *quality)
{
    const MgTriangle *triangle = &quality->triangle;
    quality->log_lengths = mg_alloc_large(triangle->size, sizeof(double));
    for (uint32_t last = 0; last < triangle->n_slots; last++) {
        for (uint32_t first = triangle->first_row; first < mg_panel_end(last / MG_PANEL_WIDTH);
             first++)
            quality->log_lengths[mg_triangle_index(triangle, first, last)] =
                first <= last ? last - first + 1 : 1;
    }
    quality->kernels->log2(quality->log_lengths, triangle->size);
}

static void tabulate(MgQuality *quality, MgProgress *progress)
{
    const MgTriangle *triangle = &quality->triangle;
    const bool is_space = quality->mode == MG_MODE_SPACE;
    /* With few units, their panels are shared out too. */
    const bool by_panel = quality->n_units < 64 * mg_parallel_get_threads();
    Tabulation work = {quality, progress, g_new(MgSum, quality->model->n_nodes),
                       by_panel ? 1 : triangle->n_panels, by_panel ? triangle->n_panels : 1};
    quality->entropy =
        mg_alloc_large(quality->n_units, (is_space ? 1 : triangle->size) * sizeof(double));
    quality->mass =
        mg_alloc_large(quality->n_units, (is_space ? 1 : triangle->n_slots + 1) * sizeof(double));
    if (is_space) {
        mg_parallel_for(quality->n_units, tabulate_space, &work);
    } else {
        tabulate_lengths(quality);
        mg_parallel_for((size_t)quality->n_units * work.tasks_per_unit, tabulate_runs, &work);
    }

    mg_parallel_for(quality->model->n_nodes, sum_leaf, &work);
    MgSum base = {0};
    for (MgNodeId node = 0; node < quality->model->n_nodes; node++)
        mg_sum_add(&base, mg_sum_get(work.bases[node]));
    quality->base = mg_sum_get(base);
    g_free(work.bases);
    for (size_t i = 0; i < MG_MAX_THREADS; i++)
        free(work.scratch[i]);
}

MgQuality *mg_quality_new(MgModel *model, MgQualityOptions options, MgProgress *progress,
                          GError **error)
{
    mg_progress_begin(progress, _("Computing the quality tables"));
    g_autoptr(MgQuality) quality = g_atomic_rc_box_new0(MgQuality);
    *quality = (MgQuality){mg_model_ref(model), options.mode,
                           options.complexity,  options.is_raw,
                           mg_kernels_get(),    .triangle = mg_triangle_for(model->n_slices)};
    list_units(quality);
    if (!fit_units(quality, error))
        return NULL;
    choose_grid(quality);
    tabulate(quality, progress);

    if (!mg_progress_check(progress, error))
        return NULL;

    const double gain = mg_quality_get_entropy(quality, 0, 0, model->n_slices - 1) - quality->base;
    const double loss = mg_quality_get_weight(quality, 0, 0, model->n_slices - 1) - gain;
    quality->full_gain = gain > quality->penalty ? gain : quality->scale;
    quality->full_loss = loss > quality->penalty ? loss : quality->scale;
    quality->n_cells = (options.mode == MG_MODE_TIME ? 1.0 : model->n_leaves) *
                       (options.mode == MG_MODE_SPACE ? 1 : model->n_slices);
    if (options.complexity == MG_COMPLEXITY_COUNT) {
        const double n_merges = MAX(quality->n_cells - 1, 1);
        quality->gain_per_merge = quality->full_loss / n_merges;
        quality->full_gain = quality->full_loss;
    }
    return g_steal_pointer(&quality);
}

/* How much more a bit of loss counts than a bit of gain, before p weighs them. */
static double get_loss_ratio(const MgQuality *quality)
{
    if (quality->is_raw && quality->complexity == MG_COMPLEXITY_COUNT)
        return quality->gain_per_merge / quality->scale;
    return quality->is_raw ? 1 : quality->full_gain / quality->full_loss;
}

double mg_quality_get_mu(const MgQuality *quality, double p)
{
    const double loss_weight = (1 - p) * get_loss_ratio(quality);
    return loss_weight / (p + loss_weight);
}

double mg_quality_get_p(const MgQuality *quality, double mu)
{
    const double gain_weight = (1 - mu) * get_loss_ratio(quality);
    return gain_weight / (gain_weight + mu);
}

double mg_quality_get_price(const MgQuality *quality, double mu)
{
    if (quality->complexity == MG_COMPLEXITY_ENTROPY)
        return 0;
    /* At the whole loss no second part can pay for itself, and more would leave the grid. */
    const double gain = quality->gain_per_merge * (1 - mu);
    const double most = MIN(quality->full_loss, quality->rounder / 3);
    const double price = gain < most * mu ? gain / mu : most;
    return (price + quality->rounder) - quality->rounder;
}

double mg_quality_get_entropy(const MgQuality *quality, uint32_t unit, uint32_t first_slice,
                              uint32_t last_slice)
{
    const MgTriangle *triangle = &quality->triangle;
    if (quality->mode == MG_MODE_SPACE)
        return quality->entropy[unit];
    return quality->entropy[unit * triangle->size +
                            mg_triangle_index(triangle, first_slice + triangle->padding,
                                              last_slice + triangle->padding)];
}

double mg_quality_get_weight(const MgQuality *quality, uint32_t unit, uint32_t first_slice,
                             uint32_t last_slice)
{
    const MgTriangle *triangle = &quality->triangle;
    if (quality->mode == MG_MODE_SPACE)
        return quality->mass[unit] * quality->units[unit].log_size;
    const uint32_t first = first_slice + triangle->padding;
    const uint32_t last = last_slice + triangle->padding;
    const double *mass = quality->mass + (size_t)unit * (triangle->n_slots + 1);
    return (mass[last + 1] - mass[first]) *
           (quality->log_lengths[mg_triangle_index(triangle, first, last)] +
            quality->units[unit].log_size);
}
