/* A solve that visits only the areas that earlier solves leave undecided.
 *
 * An area's best score is convex in the solver's position. So between two full solves, the anchors,
 * it lies on or under the chord between its scores at both, and on it if its solution is the same
 * at both. Each unit chooses its pieces as if its children scored that much. Where the choice hands
 * a run to the children, they solve it, their true score replaces the bound, and the unit chooses
 * again. A choice made of true scores alone has beaten upper bounds of all the others, so it is the
 * very one of a full solve, ties included. */
#include "aggregate/mg-solver-private.h"

#include "base/mg-memory.h"

#include <stdatomic.h>
#include <stdlib.h>

#define MAX_ANCHORS 24
#define MOST_ANCHOR_BYTES ((uint64_t)256 << 20)
/* Work is counted in table entries. Each choice also costs this many. */
#define CHOICE_WORK 200
#define PARALLEL_WORK 200000
/* An entry costs as much as this many steps of the full recurrence. */
#define STEPS_PER_ENTRY 7
/* After attempts that gave up, up to this many solves go without one. */
#define LONGEST_PAUSE 8

typedef struct {
    double position;
    double *sums;
    uint64_t last_use;
} Anchor;

typedef struct {
    uint16_t first;
    uint16_t last;
} Run;

typedef struct {
    Run run;
    MgPiece piece;
} Choice;

/* One thread at a time works on a unit. */
typedef struct {
    uint64_t solve; /* what follows is of this one */
    uint32_t end;   /* past its last descendant */
    MG_VECTOR(Choice) choices;
    MG_VECTOR(Run) settled; /* the runs whose sums are true, not bounds */
} Visit;

struct MgRevisitor {
    MgSolver *solver;
    size_t max_anchors;
    MG_VECTOR(Anchor) anchors;
    Visit *visits;
    uint32_t n_failures; /* in a row */
    uint32_t pause;

    uint64_t solve;
    Anchor *below;
    Anchor *above;
    atomic_int_fast64_t work_left;
};

MgRevisitor *mg_revisitor_new(MgSolver *solver)
{
    const MgQuality *quality = solver->quality;
    const uint64_t bytes = solver->n_inner * quality->triangle.size * sizeof(double);
    const uint64_t room = MIN(mg_memory_get_budget() / 8, MOST_ANCHOR_BYTES);
    if (bytes == 0 || room / bytes < 3)
        return NULL;
    MgRevisitor *revisitor = g_new0(MgRevisitor, 1);
    revisitor->solver = solver;
    revisitor->max_anchors = MIN(room / bytes, MAX_ANCHORS);
    Visit *visits = revisitor->visits = g_new0(Visit, quality->n_units);
    for (uint32_t unit = quality->n_units; unit-- > 0;) {
        visits[unit].end = MAX(visits[unit].end, unit + 1);
        Visit *parent = &visits[unit > 0 ? quality->units[unit].parent : 0];
        parent->end = MAX(parent->end, visits[unit].end);
    }
    return revisitor;
}

void mg_revisitor_free(MgRevisitor *revisitor)
{
    for (uint32_t unit = 0; unit < revisitor->solver->quality->n_units; unit++) {
        g_free(revisitor->visits[unit].choices.items);
        g_free(revisitor->visits[unit].settled.items);
    }
    for (size_t i = 0; i < revisitor->anchors.length; i++)
        free(revisitor->anchors.items[i].sums);
    g_free(revisitor->anchors.items);
    g_free(revisitor->visits);
    g_free(revisitor);
}

void mg_revisitor_keep_sums(MgRevisitor *revisitor)
{
    MgSolver *solver = revisitor->solver;
    if (revisitor->anchors.length < revisitor->max_anchors)
        mg_vector_push(&revisitor->anchors,
                       (Anchor){0, mg_alloc_large(solver->n_inner * solver->quality->triangle.size,
                                                  sizeof(double))});
    Anchor *oldest = revisitor->anchors.items;
    for (Anchor *anchor = oldest; anchor <= &mg_vector_last(&revisitor->anchors); anchor++)
        oldest = anchor->last_use < oldest->last_use ? anchor : oldest;
    double *spare = oldest->sums;
    *oldest = (Anchor){solver->position, solver->sums, ++revisitor->solve};
    solver->sums = spare;
}

static Visit *begin_visit(MgRevisitor *revisitor, uint32_t unit)
{
    const MgSolver *solver = revisitor->solver;
    const MgQuality *quality = solver->quality;
    Visit *visit = &revisitor->visits[unit];
    if (visit->solve == revisitor->solve)
        return visit;
    visit->solve = revisitor->solve;
    visit->choices.length = visit->settled.length = 0;
    double *sums = mg_solver_get_sums(solver, unit);
    if (sums == NULL)
        return visit;
    /* Rounding bends the convexity by less than a penalty for each part that there can be. */
    const double most_parts = (double)(visit->end - unit) * quality->model->n_slices;
    const MgChord chord = {revisitor->below->sums + (sums - solver->sums),
                           revisitor->above->sums + (sums - solver->sums),
                           (solver->position - revisitor->below->position) /
                               (revisitor->above->position - revisitor->below->position),
                           quality->rounder, most_parts * quality->penalty};
    quality->kernels->bound(&chord, sums, quality->triangle.size);
    revisitor->work_left -= (int64_t)quality->triangle.size;
    return visit;
}

static int64_t measure_work(Run run)
{
    const int64_t length = run.last - run.first + 1;
    return length * length / 2 + CHOICE_WORK;
}

static bool may_go_on(const MgRevisitor *revisitor)
{
    return revisitor->work_left > 0 && !mg_progress_is_cancelled(revisitor->solver->progress);
}

typedef struct {
    MgRevisitor *revisitor;
    Run run;
    MG_VECTOR(uint32_t) children;
    double *scores;
} Delegation;

static double solve_run(MgRevisitor *revisitor, uint32_t unit, Run run);

static void solve_child(size_t index, uint32_t worker, void *data)
{
    const Delegation *task = data;
    task->scores[index] = solve_run(task->revisitor, task->children.items[index], task->run);
}

static double solve_children(MgRevisitor *revisitor, uint32_t unit, Run run)
{
    const Visit *visits = revisitor->visits;
    const bool is_shared = measure_work(run) * (visits[unit].end - unit) > PARALLEL_WORK;
    Delegation task = {revisitor, run};
    double sum = 0;
    for (uint32_t child = unit + 1; child < visits[unit].end; child = visits[child].end) {
        if (is_shared)
            mg_vector_push(&task.children, child);
        else
            sum += solve_run(revisitor, child, run);
    }
    task.scores = g_new(double, task.children.length);
    mg_parallel_for(task.children.length, solve_child, &task);
    for (size_t i = 0; i < task.children.length; i++)
        sum += task.scores[i];
    g_free(task.scores);
    g_free(task.children.items);
    return sum;
}

static bool is_same_run(Run a, Run b)
{
    return a.first == b.first && a.last == b.last;
}

/* Makes the children's score for a piece true. Returns whether that lowered it. */
static bool settle(MgRevisitor *revisitor, uint32_t unit, MgPiece *piece)
{
    const MgTriangle *triangle = &revisitor->solver->quality->triangle;
    Visit *visit = &revisitor->visits[unit];
    const Run run = {piece->first, piece->last};
    for (size_t i = 0; i < visit->settled.length; i++) {
        if (is_same_run(visit->settled.items[i], run))
            return false;
    }
    mg_vector_push(&visit->settled, run);
    double *sum =
        mg_solver_get_sums(revisitor->solver, unit) +
        mg_triangle_index(triangle, run.first + triangle->padding, run.last + triangle->padding);
    *sum = solve_children(revisitor, unit, run);
    return *sum != piece->score;
}

/* What it returns and records means nothing once the attempt may not go on. */
static double solve_run(MgRevisitor *revisitor, uint32_t unit, Run run)
{
    if (!may_go_on(revisitor))
        return 0;
    Visit *visit = begin_visit(revisitor, unit);
    g_autofree MgPiece *pieces = g_new(MgPiece, run.last - run.first + 1);
    uint32_t count = 0;
    for (bool is_in_doubt = true; is_in_doubt && may_go_on(revisitor);) {
        revisitor->work_left -= measure_work(run);
        count = mg_solver_choose(revisitor->solver, unit, run.first, run.last, pieces);
        is_in_doubt = false;
        for (uint32_t i = 0; i < count; i++)
            is_in_doubt |= pieces[i].is_split && settle(revisitor, unit, &pieces[i]);
    }
    double score = 0;
    for (uint32_t i = 0; i < count; i++) {
        mg_vector_push(&visit->choices, (Choice){run, pieces[i]});
        score += pieces[i].score;
    }
    return score;
}

static void mark_run(const MgRevisitor *revisitor, uint32_t unit, Run run)
{
    const Visit *visit = &revisitor->visits[unit];
    for (size_t i = 0; i < visit->choices.length; i++) {
        const MgPiece piece = visit->choices.items[i].piece;
        if (!is_same_run(visit->choices.items[i].run, run))
            continue;
        mg_solver_mark(revisitor->solver, unit, piece);
        for (uint32_t child = unit + 1; piece.is_split && child < visit->end;
             child = revisitor->visits[child].end)
            mark_run(revisitor, child, (Run){piece.first, piece.last});
    }
}

/* The nearest on each side; the one above is never at the same position as the one below. */
static bool find_anchors(MgRevisitor *revisitor)
{
    const double position = revisitor->solver->position;
    revisitor->below = revisitor->above = NULL;
    for (size_t i = 0; i < revisitor->anchors.length; i++) {
        Anchor *anchor = &revisitor->anchors.items[i];
        if (anchor->position <= position &&
            (revisitor->below == NULL || anchor->position > revisitor->below->position))
            revisitor->below = anchor;
        if (anchor->position > position &&
            (revisitor->above == NULL || anchor->position < revisitor->above->position))
            revisitor->above = anchor;
    }
    return revisitor->below != NULL && revisitor->above != NULL;
}

bool mg_revisitor_solve(MgRevisitor *revisitor)
{
    const MgQuality *quality = revisitor->solver->quality;
    if (!find_anchors(revisitor))
        return false;
    revisitor->below->last_use = revisitor->above->last_use = ++revisitor->solve;
    if (revisitor->pause > 0) {
        revisitor->pause--;
        return false;
    }
    const Run all = {0, (uint16_t)(quality->model->n_slices - 1)};
    revisitor->work_left = (int64_t)(mg_quality_count_steps(quality) / STEPS_PER_ENTRY / 2);
    solve_run(revisitor, 0, all);
    if (revisitor->work_left <= 0)
        revisitor->pause = MIN(revisitor->n_failures / 2, LONGEST_PAUSE);
    revisitor->n_failures = revisitor->work_left <= 0 ? revisitor->n_failures + 1 : 0;
    if (!may_go_on(revisitor))
        return false;
    mark_run(revisitor, 0, all);
    return true;
}
