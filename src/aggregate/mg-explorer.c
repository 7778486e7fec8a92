#include "aggregate/mg-explorer.h"

#include "aggregate/mg-detail-axis.h"
#include "base/mg-i18n.h"
#include "base/mg-parallel.h"

#include <math.h>

/* The background search stops at gaps this narrow: a few pixels of the curves. */
#define FINEST_GAP (1.0 / 250)
/* The parts of all kept partitions: 256 MB. The background search stops at half. */
#define MAX_KEPT_PARTS ((size_t)32 << 20)
/* Levels this near the shown one are never forgotten. */
#define PROTECTED_LEVELS 16
/* Two levels look different if their numbers of parts differ by one in this many. */
#define PARTS_PER_VISIBLE_CHANGE 30
#define NO_GAP SIZE_MAX

typedef enum {
    SEEK_P,
    SEEK_DETAIL,
    SEEK_STEPS,
} Seek;

typedef struct {
    Seek seek;
    double value; /* p, detail, or the weight of the level to step from */
    int steps;
    double typed_p; /* the p to show, or NAN to show the level's own */
} Request;

/* What the known levels say about a request. */
typedef struct {
    size_t index;
    bool is_exact;
    size_t gap; /* to be refined next; if inexact and NO_GAP, p itself must be solved */
} Answer;

struct MgExplorer {
    MgSolver *solver;
    MgDetailAxis axis;
    GThread *thread;
    MgExplorerFunc changed;
    void *data;

    GMutex lock; /* guards all below. Only the thread changes the levels */
    GCond wake;
    MgLevels *levels;
    Request request;
    MgProgress *solve; /* of the solve under way */
    bool solve_is_awaited;
    bool is_busy;
    bool should_stop;
    guint notice;
};

static double get_detail(const MgExplorer *explorer, size_t index)
{
    return mg_detail_axis_locate(&explorer->axis, &explorer->levels->list.items[index].merit);
}

static Answer answer_p(const MgLevels *levels, double p)
{
    const MgLevel *list = levels->list.items;
    size_t index = 0;
    while (index + 1 < levels->list.length && list[index].p_from > p)
        index++;
    /* Where two levels meet, only a solve tells which has fewer parts. */
    const MgLevel *level = &list[index];
    if (level->partition->p == p || (p > level->p_from && p < level->p_to))
        return (Answer){index, true, NO_GAP};
    if (p > level->p_to && index > 0 && list[index - 1].p_from - p < p - level->p_to)
        index--;
    return (Answer){index, false, NO_GAP};
}

static Answer answer_detail(const MgExplorer *explorer, double detail)
{
    const MgLevels *levels = explorer->levels;
    const size_t last = levels->list.length - 1;
    size_t fine = detail >= 1 ? last : 0;
    while (fine < last && get_detail(explorer, fine) < detail)
        fine++;
    if (fine == 0 || detail >= 1)
        return (Answer){fine, true, NO_GAP};
    const bool fine_is_nearer =
        get_detail(explorer, fine) - detail < detail - get_detail(explorer, fine - 1);
    const bool is_exact = levels->list.items[fine - 1].touches_next;
    return (Answer){fine_is_nearer ? fine : fine - 1, is_exact, is_exact ? NO_GAP : fine - 1};
}

static bool looks_different(const MgLevel *level, const MgLevel *from)
{
    const size_t a = level->merit.n_parts;
    const size_t b = from->merit.n_parts;
    return MAX(a, b) - MIN(a, b) >= MIN(a, b) / PARTS_PER_VISIBLE_CHANGE;
}

static Answer answer_steps(const MgLevels *levels, double weight, int steps)
{
    const MgLevel *list = levels->list.items;
    const size_t last = levels->list.length - 1;
    const size_t end = steps > 0 ? last : 0;
    size_t index = 0;
    while (index < last && list[index].merit.weight > weight)
        index++;
    for (int left = ABS(steps); left > 0 && index != end; left--) {
        size_t next = index;
        do
            next = steps > 0 ? next + 1 : next - 1;
        while (next != end && !looks_different(&list[next], &list[index]));
        const size_t gap = steps > 0 ? next - 1 : next;
        if (!list[gap].touches_next)
            return (Answer){index, false, gap};
        index = next;
    }
    return (Answer){index, true, NO_GAP};
}

static Answer answer(const MgExplorer *explorer)
{
    const Request *request = &explorer->request;
    if (request->seek == SEEK_P)
        return answer_p(explorer->levels, request->value);
    if (request->seek == SEEK_DETAIL)
        return answer_detail(explorer, request->value);
    return answer_steps(explorer->levels, request->value, request->steps);
}

static double measure_gap(const MgExplorer *explorer, size_t coarse, size_t fine)
{
    const MgLevels *levels = explorer->levels;
    const MgMerit *a = &levels->list.items[coarse].merit;
    const MgMerit *b = &levels->list.items[fine].merit;
    const double height = MAX(b->information - a->information, b->complexity - a->complexity);
    /* The curves are far wider than they are tall. */
    return MAX(fabs(get_detail(explorer, fine) - get_detail(explorer, coarse)), height / 4);
}

/* The gaps beside the shown level come first, since they give its range of p. */
static size_t choose_idle_gap(const MgExplorer *explorer, size_t shown)
{
    const MgLevels *levels = explorer->levels;
    const MgLevel *list = levels->list.items;
    if (shown > 0 && !list[shown - 1].touches_next)
        return shown - 1;
    if (shown + 1 < levels->list.length && !list[shown].touches_next)
        return shown;
    size_t widest = NO_GAP;
    double width = FINEST_GAP;
    for (size_t i = 0; i + 1 < levels->list.length && levels->n_kept_parts < MAX_KEPT_PARTS / 2;
         i++) {
        const double gap = list[i].touches_next ? 0 : measure_gap(explorer, i, i + 1);
        widest = gap > width ? i : widest;
        width = MAX(width, gap);
    }
    return widest;
}

/* Forgets the levels that would be missed least, until the partitions fit their memory. */
static void trim_levels(MgExplorer *explorer)
{
    MgLevels *levels = explorer->levels;
    while (levels->n_kept_parts > MAX_KEPT_PARTS) {
        const size_t shown = answer(explorer).index;
        size_t victim = 0;
        double least = INFINITY;
        for (size_t i = 1; i + 1 < levels->list.length; i++) {
            const double cost =
                measure_gap(explorer, i - 1, i + 1) / (double)levels->list.items[i].merit.n_parts;
            if (cost < least && MAX(i, shown) - MIN(i, shown) > PROTECTED_LEVELS) {
                least = cost;
                victim = i;
            }
        }
        if (victim == 0)
            return;
        mg_levels_remove(levels, victim);
    }
}

static gboolean tell_changed(void *data)
{
    MgExplorer *explorer = data;
    g_mutex_lock(&explorer->lock);
    explorer->notice = 0;
    g_mutex_unlock(&explorer->lock);
    explorer->changed(explorer->data);
    return G_SOURCE_REMOVE;
}

static void give_notice(MgExplorer *explorer)
{
    if (explorer->notice == 0 && !explorer->should_stop)
        explorer->notice = g_idle_add_full(G_PRIORITY_DEFAULT, tell_changed, explorer, NULL);
}

/* A request for this very p becomes one for the level that it gave. */
static void record_requested_p(MgExplorer *explorer, MgPartition *partition)
{
    const size_t index = mg_levels_add(explorer->levels, partition);
    const MgLevel *level = &explorer->levels->list.items[index];
    if (explorer->request.seek == SEEK_P && explorer->request.value == partition->p)
        explorer->request = (Request){SEEK_STEPS, level->merit.weight, 0, partition->p};
}

/* Does one solve, with the lock released meanwhile. False if there is nothing to do. */
static bool work(MgExplorer *explorer)
{
    const Answer current = answer(explorer);
    const size_t gap = current.is_exact ? choose_idle_gap(explorer, current.index) : current.gap;
    if (current.is_exact && gap == NO_GAP)
        return false;
    const double p =
        gap != NO_GAP ? mg_levels_get_crossing(explorer->levels, gap) : explorer->request.value;
    g_autoptr(MgProgress) progress = mg_progress_new();
    explorer->solve = progress;
    explorer->solve_is_awaited = !current.is_exact;

    g_mutex_unlock(&explorer->lock);
    if (current.is_exact)
        mg_solver_remember(explorer->solver, progress);
    g_autoptr(MgPartition) partition = mg_solver_solve(explorer->solver, p, progress);
    g_mutex_lock(&explorer->lock);

    explorer->solve = NULL;
    if (partition != NULL && gap != NO_GAP)
        mg_levels_add_crossing(explorer->levels, gap, partition);
    else if (partition != NULL)
        record_requested_p(explorer, partition);
    trim_levels(explorer);
    return true;
}

static void *run(void *data)
{
    MgExplorer *explorer = data;
    mg_parallel_enter_background();
    g_mutex_lock(&explorer->lock);
    while (!explorer->should_stop) {
        explorer->is_busy = work(explorer);
        give_notice(explorer);
        if (!explorer->is_busy)
            g_cond_wait(&explorer->wake, &explorer->lock);
    }
    g_mutex_unlock(&explorer->lock);
    return NULL;
}

MgExplorer *mg_explorer_new(MgQuality *quality, double p, MgProgress *progress, GError **error)
{
    mg_progress_begin(progress, _("Finding the first picture"));
    g_autoptr(MgExplorer) explorer = g_new0(MgExplorer, 1);
    g_mutex_init(&explorer->lock);
    g_cond_init(&explorer->wake);
    explorer->solver = mg_solver_new(quality);
    explorer->levels = mg_levels_new(explorer->solver, true, progress);
    g_autoptr(MgPartition) partition = mg_solver_solve(explorer->solver, p, progress);
    if (!mg_progress_check(progress, error))
        return NULL;
    explorer->request = (Request){SEEK_P, p, 0, p};
    explorer->is_busy = true;
    record_requested_p(explorer, partition);
    mg_detail_axis_init(&explorer->axis, explorer->levels, explorer->solver, progress);
    return mg_progress_check(progress, error) ? g_steal_pointer(&explorer) : NULL;
}

void mg_explorer_start(MgExplorer *explorer, MgExplorerFunc changed, void *data)
{
    explorer->changed = changed;
    explorer->data = data;
    explorer->thread = g_thread_new("explorer", run, explorer);
}

bool mg_explorer_settle(MgExplorer *explorer, MgProgress *progress, GError **error)
{
    mg_progress_begin(progress, _("Finding the levels"));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&explorer->lock);
    while (explorer->is_busy && !mg_progress_is_cancelled(progress))
        explorer->is_busy = work(explorer);
    return mg_progress_check(progress, error);
}

void mg_explorer_stop(MgExplorer *explorer)
{
    g_mutex_lock(&explorer->lock);
    explorer->should_stop = true;
    if (explorer->solve != NULL)
        mg_progress_cancel(explorer->solve);
    g_cond_signal(&explorer->wake);
    g_clear_handle_id(&explorer->notice, g_source_remove);
    g_mutex_unlock(&explorer->lock);
}

void mg_explorer_free(MgExplorer *explorer)
{
    mg_explorer_stop(explorer);
    if (explorer->thread != NULL)
        g_thread_join(explorer->thread);
    g_clear_pointer(&explorer->levels, mg_levels_free);
    mg_solver_free(explorer->solver);
    g_free(explorer->axis.items);
    g_cond_clear(&explorer->wake);
    g_mutex_clear(&explorer->lock);
    g_free(explorer);
}

/* An awaited solve is left to finish even when superseded: during a drag every one would be, and
 * the picture would never move. */
static void set_request(MgExplorer *explorer, Request request)
{
    explorer->request = request;
    explorer->is_busy = true;
    if (explorer->solve != NULL && !explorer->solve_is_awaited && !answer(explorer).is_exact)
        mg_progress_cancel(explorer->solve);
    g_cond_signal(&explorer->wake);
}

void mg_explorer_seek_p(MgExplorer *explorer, double p)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&explorer->lock);
    set_request(explorer, (Request){SEEK_P, CLAMP(p, 0, 1), 0, CLAMP(p, 0, 1)});
}

void mg_explorer_seek_detail(MgExplorer *explorer, double detail)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&explorer->lock);
    set_request(explorer, (Request){SEEK_DETAIL, detail, 0, NAN});
}

void mg_explorer_step(MgExplorer *explorer, int direction)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&explorer->lock);
    const Answer current = answer(explorer);
    Request request = explorer->request;
    /* Steps taken faster than they are solved add up. */
    if (current.is_exact || request.seek != SEEK_STEPS)
        request =
            (Request){SEEK_STEPS, explorer->levels->list.items[current.index].merit.weight, 0, NAN};
    request.steps += direction;
    set_request(explorer, request);
}

void mg_explorer_look(MgExplorer *explorer, MgExploration *exploration)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&explorer->lock);
    const MgLevels *levels = explorer->levels;
    const Answer current = answer(explorer);
    const MgLevel *level = &levels->list.items[current.index];
    g_clear_pointer(&exploration->partition, mg_partition_unref);
    exploration->partition = mg_partition_ref(level->partition);
    exploration->p =
        isnan(explorer->request.typed_p) ? mg_level_get_round_p(level) : explorer->request.typed_p;
    exploration->detail = get_detail(explorer, current.index);
    exploration->is_exact = current.is_exact;
    exploration->is_busy = explorer->is_busy;
    exploration->curve.length = 0;
    for (size_t i = 0; i < levels->list.length; i++)
        mg_vector_push(&exploration->curve,
                       (MgCurvePoint){get_detail(explorer, i), levels->list.items[i].merit,
                                      levels->list.items[i].p_from, levels->list.items[i].p_to});
}

double mg_exploration_locate(const MgExploration *exploration, double p)
{
    double detail = 0;
    double least = INFINITY;
    for (size_t i = 0; i < exploration->curve.length; i++) {
        const MgCurvePoint *point = &exploration->curve.items[i];
        const double distance = MAX(point->p_from - p, p - point->p_to);
        detail = distance < least ? point->detail : detail;
        least = MIN(least, distance);
    }
    return detail;
}

void mg_exploration_clear(MgExploration *exploration)
{
    g_clear_pointer(&exploration->partition, mg_partition_unref);
    g_free(exploration->curve.items);
    *exploration = (MgExploration){0};
}
