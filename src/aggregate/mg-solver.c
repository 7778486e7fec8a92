/* With uncut(n, i, j) the better of keeping an area whole and the sum of the children's best,
 *
 *     best(n, i, j) = max over k in i..j of uncut(n, i, k) + best(n, k + 1, j).
 *
 * The way up keeps scores only, and of those only each inner unit's sum over its children. The way
 * down solves again the few runs that were chosen, and marks their pieces. */
#include "aggregate/mg-solver-private.h"

#include "base/mg-memory.h"

#include <stdlib.h>

#define MAX_BATCH 8
#define USUAL_SLOTS 256

static void plan_tables(MgSolver *solver)
{
    const MgQuality *quality = solver->quality;
    const MgUnit *units = quality->units;
    solver->length_cost = mg_alloc_large(quality->triangle.size, sizeof(double));
    solver->marks = g_malloc_n(quality->n_units, quality->model->n_slices);
    solver->inboxes = g_new0(MgInbox, quality->n_units);

    /* Small trees get small batches, so that every thread has some. */
    const uint32_t batch_size =
        CLAMP(quality->n_units / (8 * mg_parallel_get_threads()), 1, MAX_BATCH);
    for (uint32_t unit = 0; unit < quality->n_units; unit++) {
        g_mutex_init(&solver->inboxes[unit].lock);
        MgBatch *last = solver->batches.length > 0 ? &mg_vector_last(&solver->batches) : NULL;
        if (units[unit].n_children > 0) {
            solver->inboxes[unit].table = (uint32_t)solver->n_inner++;
        } else if (last != NULL && last->count < batch_size &&
                   units[last->first].parent == units[unit].parent &&
                   last->first + last->count == unit) {
            last->count++;
        } else if (unit > 0) {
            mg_vector_push(&solver->batches, (MgBatch){unit, 1});
        }
    }
    solver->sums = mg_alloc_large(solver->n_inner * quality->triangle.size, sizeof(double));
}

MgSolver *mg_solver_new(MgQuality *quality)
{
    MgSolver *solver = g_new0(MgSolver, 1);
    solver->quality = mg_quality_ref(quality);
    solver->splits = g_new(bool, quality->n_units);
    if (quality->mode == MG_MODE_SPACE)
        solver->sums = mg_alloc_large(quality->n_units, sizeof(double));
    else
        plan_tables(solver);
    return solver;
}

void mg_solver_free(MgSolver *solver)
{
    g_clear_pointer(&solver->revisitor, mg_revisitor_free);
    for (uint32_t unit = 0; solver->inboxes != NULL && unit < solver->quality->n_units; unit++)
        g_mutex_clear(&solver->inboxes[unit].lock);
    for (size_t i = 0; i < MG_MAX_THREADS; i++)
        free(solver->scratch[i].uncut);
    g_free(solver->batches.items);
    g_free(solver->inboxes);
    free(solver->sums);
    free(solver->length_cost);
    g_free(solver->marks);
    g_free(solver->splits);
    g_free(solver->wave.items);
    g_free(solver->parts.items);
    mg_quality_unref(solver->quality);
    g_free(solver);
}

MgQuality *mg_solver_get_quality(const MgSolver *solver)
{
    return solver->quality;
}

void mg_solver_remember(MgSolver *solver, const MgProgress *progress)
{
    if (solver->revisitor == NULL)
        solver->revisitor = mg_revisitor_new(solver);
    for (; solver->revisitor != NULL && solver->next_end <= 1; solver->next_end++) {
        g_autoptr(MgPartition) end = mg_solver_solve(solver, solver->next_end, progress);
        if (end == NULL)
            return;
    }
}

size_t mg_solver_count_full_solves(const MgSolver *solver)
{
    return solver->n_full_solves;
}

static const MgSolverScratch *get_scratch(MgSolver *solver, uint32_t worker)
{
    const MgTriangle *triangle = &solver->quality->triangle;
    MgSolverScratch *scratch = &solver->scratch[worker];
    if (scratch->uncut == NULL) {
        scratch->uncut = mg_alloc_large(
            2 * triangle->size + (size_t)triangle->n_slots * MG_PANEL_WIDTH, sizeof(double));
        scratch->sums = scratch->uncut + triangle->size;
        scratch->panel = scratch->sums + triangle->size;
    }
    return scratch;
}

static MgScoring get_scoring(const MgSolver *solver, uint32_t unit)
{
    const MgQuality *quality = solver->quality;
    return (MgScoring){
        .entropy = quality->entropy + unit * quality->triangle.size,
        .mass = quality->mass + (size_t)unit * (quality->triangle.n_slots + 1),
        .length_cost = solver->length_cost,
        .size_cost = solver->mu * quality->units[unit].log_size,
        .rounder = quality->rounder,
        .penalty = solver->penalty,
        .children = mg_solver_get_sums(solver, unit),
    };
}

static void accumulate(const MgKernels *kernels, double *sums, const double *terms, size_t count,
                       bool is_first)
{
    if (is_first)
        memcpy(sums, terms, count * sizeof(double));
    else
        kernels->add(sums, terms, count);
}

/* Adds the unit's best score for every run to the scratch sums. */
static void solve_unit(const MgSolver *solver, uint32_t unit, const MgSolverScratch *scratch,
                       bool is_first)
{
    const MgTriangle *triangle = &solver->quality->triangle;
    const MgKernels *kernels = solver->quality->kernels;
    const MgScoring scoring = get_scoring(solver, unit);
    kernels->score(triangle, &scoring, scratch->uncut);
    for (uint32_t panel = 0;
         panel < triangle->n_panels && !mg_progress_is_cancelled(solver->progress); panel++) {
        kernels->cut(triangle, scratch->uncut, panel, scratch->panel);
        accumulate(kernels, scratch->sums + mg_triangle_row(triangle, panel, triangle->first_row),
                   scratch->panel + (size_t)triangle->first_row * MG_PANEL_WIDTH,
                   (size_t)(mg_panel_end(panel) - triangle->first_row) * MG_PANEL_WIDTH, is_first);
    }
}

/* Whether these were the last children that `unit` was waiting for. */
static bool deliver(const MgSolver *solver, uint32_t unit, const double *sums, uint32_t n_children)
{
    MgInbox *inbox = &solver->inboxes[unit];
    g_mutex_lock(&inbox->lock);
    accumulate(solver->quality->kernels, mg_solver_get_sums(solver, unit), sums,
               solver->quality->triangle.size, inbox->n_delivered == 0);
    inbox->n_delivered += n_children;
    const bool is_complete = inbox->n_delivered == solver->quality->units[unit].n_children;
    g_mutex_unlock(&inbox->lock);
    return is_complete;
}

/* Whoever completes a parent's sums carries on with the parent, while they are in its cache. */
static void climb(size_t index, uint32_t worker, void *data)
{
    MgSolver *solver = data;
    const MgSolverScratch *scratch = get_scratch(solver, worker);
    MgBatch batch = solver->batches.items[index];
    while (batch.first > 0 && !mg_progress_is_cancelled(solver->progress)) {
        for (uint32_t i = 0; i < batch.count; i++)
            solve_unit(solver, batch.first + i, scratch, i == 0);
        const uint32_t parent = solver->quality->units[batch.first].parent;
        if (!deliver(solver, parent, scratch->sums, batch.count))
            return;
        batch = (MgBatch){parent, 1};
    }
}

uint32_t mg_solver_choose(const MgSolver *solver, uint32_t unit, uint32_t first_slice,
                          uint32_t last_slice, MgPiece *pieces)
{
    const MgTriangle *triangle = &solver->quality->triangle;
    const MgScoring scoring = get_scoring(solver, unit);
    /* The allocator's lock would have the threads wait for each other. */
    double small[USUAL_SLOTS * MG_CHOICE_SCRATCH];
    g_autofree double *large =
        triangle->n_slots < USUAL_SLOTS
            ? NULL
            : g_new(double, (size_t)(triangle->n_slots + 1) * MG_CHOICE_SCRATCH);
    double *scratch = large != NULL ? large : small;
    return solver->quality->kernels->choose(triangle, &scoring, first_slice, last_slice, scratch,
                                            pieces);
}

void mg_solver_mark(MgSolver *solver, uint32_t unit, MgPiece piece)
{
    uint8_t *marks = solver->marks + (size_t)unit * solver->quality->model->n_slices;
    memset(marks + piece.first, MG_FATE_CONTINUES, piece.last - piece.first + 1U);
    marks[piece.first] = piece.is_split ? MG_FATE_BEGINS_SPLIT : MG_FATE_BEGINS_WHOLE;
    solver->splits[unit] |= piece.is_split;
}

static void cut_run(MgSolver *solver, uint32_t unit, uint32_t first_slice, uint32_t last_slice)
{
    g_autofree MgPiece *pieces = g_new(MgPiece, last_slice - first_slice + 1);
    const uint32_t count = mg_solver_choose(solver, unit, first_slice, last_slice, pieces);
    for (uint32_t i = 0; i < count; i++)
        mg_solver_mark(solver, unit, pieces[i]);
}

/* Finds the next run from `*first` on that begins with `mark`. */
static bool find_run(const MgSolver *solver, uint32_t unit, MgSliceFate mark, uint32_t *first,
                     uint32_t *last)
{
    const uint32_t n_slices = solver->quality->model->n_slices;
    const uint8_t *marks = solver->marks + (size_t)unit * n_slices;
    while (*first < n_slices && marks[*first] != mark)
        ++*first;
    for (*last = *first; *last + 1 < n_slices && marks[*last + 1] == MG_FATE_CONTINUES;)
        ++*last;
    return *first < n_slices;
}

static void descend(size_t index, uint32_t worker, void *data)
{
    MgSolver *solver = data;
    const uint32_t unit = solver->wave.items[index];
    const uint32_t parent = solver->quality->units[unit].parent;
    for (uint32_t first = 0, last = 0;
         find_run(solver, parent, MG_FATE_BEGINS_SPLIT, &first, &last); first = last + 1)
        cut_run(solver, unit, first, last);
}

/* Each wave takes the children of the units that the wave before has split. */
static void mark_cuts(MgSolver *solver)
{
    const MgQuality *quality = solver->quality;
    g_autofree bool *is_done = g_new0(bool, quality->n_units);
    cut_run(solver, 0, 0, quality->model->n_slices - 1);
    do {
        solver->wave.length = 0;
        for (uint32_t unit = 1; unit < quality->n_units; unit++) {
            if (!is_done[unit] && solver->splits[quality->units[unit].parent]) {
                is_done[unit] = true;
                mg_vector_push(&solver->wave, unit);
            }
        }
        mg_parallel_for(solver->wave.length, descend, solver);
    } while (solver->wave.length > 0);
}

static void solve_fully(MgSolver *solver)
{
    for (uint32_t unit = 0; unit < solver->quality->n_units; unit++)
        solver->inboxes[unit].n_delivered = 0;
    mg_parallel_for(solver->batches.length, climb, solver);
    if (mg_progress_is_cancelled(solver->progress))
        return;
    mark_cuts(solver);
    solver->n_full_solves++;
    if (solver->revisitor != NULL)
        mg_revisitor_keep_sums(solver->revisitor);
}

static void solve_runs(MgSolver *solver)
{
    const MgQuality *quality = solver->quality;
    for (size_t i = 0; i < quality->triangle.size; i++)
        solver->length_cost[i] = solver->mu * quality->log_lengths[i];
    memset(solver->marks, MG_FATE_NOT_OURS, (size_t)quality->n_units * quality->model->n_slices);
    memset(solver->splits, 0, quality->n_units * sizeof(bool));
    if (solver->revisitor == NULL || !mg_revisitor_solve(solver->revisitor))
        solve_fully(solver);

    for (uint32_t unit = 0; unit < quality->n_units; unit++) {
        if (unit > 0 && !solver->splits[quality->units[unit].parent])
            continue;
        for (uint32_t first = 0, last = 0;
             find_run(solver, unit, MG_FATE_BEGINS_WHOLE, &first, &last); first = last + 1)
            mg_vector_push(&solver->parts, (MgPart){unit, (uint16_t)first, (uint16_t)last});
    }
}

/* With time left whole, each unit just chooses between itself and its children. */
static void solve_space(MgSolver *solver)
{
    const MgQuality *quality = solver->quality;
    const MgUnit *units = quality->units;
    memset(solver->sums, 0, quality->n_units * sizeof(double));
    for (uint32_t unit = quality->n_units; unit-- > 0;) {
        const double cost = quality->mass[unit] * (solver->mu * units[unit].log_size);
        const double whole = (quality->entropy[unit] - cost + quality->rounder) -
                             (quality->rounder + solver->penalty);
        solver->splits[unit] = units[unit].n_children > 0 && solver->sums[unit] > whole;
        if (unit > 0)
            solver->sums[units[unit].parent] += solver->splits[unit] ? solver->sums[unit] : whole;
    }
    for (uint32_t unit = 0; unit < quality->n_units; unit++) {
        if (unit > 0 && !solver->splits[units[unit].parent])
            solver->splits[unit] = false;
        else if (!solver->splits[unit])
            mg_vector_push(&solver->parts,
                           (MgPart){unit, 0, (uint16_t)(quality->model->n_slices - 1)});
    }
}

MgPartition *mg_solver_solve(MgSolver *solver, double p, const MgProgress *progress)
{
    const MgQuality *quality = solver->quality;
    const double mu = mg_quality_get_mu(quality, p);
    const double price = mg_quality_get_price(quality, mu);
    solver->mu = quality->complexity == MG_COMPLEXITY_COUNT ? 1 : mu;
    solver->penalty = quality->penalty + price;
    solver->position = quality->complexity == MG_COMPLEXITY_COUNT ? price : mu;
    solver->progress = progress;
    solver->parts.length = 0;
    if (solver->quality->mode == MG_MODE_SPACE)
        solve_space(solver);
    else
        solve_runs(solver);
    if (mg_progress_is_cancelled(progress))
        return NULL;
    return mg_partition_new(solver->quality, p, solver->parts.items, solver->parts.length);
}
