/* A hierarchy by similar behaviour. Each resource is a point: the square roots of its amounts, by
 * kind and stretch of time. A group is split by 2-means, its loosest part first, into up to four.
 * Nothing is random, so the same model gives the same groups. */
#include "aggregate/slicing/mg-tree.h"

#include <math.h>

#define N_KINDS 8 /* the largest; the others share the last place */
#define N_STRETCHES 12
#define N_FEATURES ((size_t)N_KINDS * N_STRETCHES)
#define MAX_PARTS 4
#define MAX_LEVELS 4
#define SMALL_GROUP 8
#define MAX_ROUNDS 12
/* A further split must remove this share of the group's scatter, or it is cutting noise. */
#define LEAST_GAIN 0.08

typedef struct {
    uint32_t branch;
    float features[N_FEATURES];
} Point;

/* A run of the points, which splitting reorders. */
typedef struct {
    Point **points;
    size_t count;
    double scatter;
    float centre[N_FEATURES];
} Cluster;

static float measure_distance(const float *a, const float *b)
{
    float sum = 0;
    for (size_t i = 0; i < N_FEATURES; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

static Cluster gather(Point **points, size_t count)
{
    Cluster cluster = {points, count};
    double sums[N_FEATURES] = {0};
    for (size_t at = 0; at < count; at++) {
        for (size_t i = 0; i < N_FEATURES; i++)
            sums[i] += points[at]->features[i];
    }
    for (size_t i = 0; i < N_FEATURES; i++)
        cluster.centre[i] = (float)(sums[i] / (double)MAX(count, 1));
    for (size_t at = 0; at < count; at++)
        cluster.scatter += measure_distance(points[at]->features, cluster.centre);
    return cluster;
}

/* The point farthest from `place` for 1, or nearest to it for -1. */
static const Point *find_extreme(const Cluster *cluster, const float *place, float sign)
{
    const Point *best = cluster->points[0];
    for (size_t at = 1; at < cluster->count; at++) {
        if (sign * measure_distance(cluster->points[at]->features, place) >
            sign * measure_distance(best->features, place))
            best = cluster->points[at];
    }
    return best;
}

static void bisect(const Cluster *cluster, Cluster *halves)
{
    memcpy(halves[1].centre, find_extreme(cluster, cluster->centre, 1)->features,
           sizeof cluster->centre);
    memcpy(halves[0].centre, find_extreme(cluster, halves[1].centre, 1)->features,
           sizeof cluster->centre);
    Point **points = cluster->points;
    for (size_t round = 0, before = 0; round < MAX_ROUNDS; round++) {
        size_t n_first = 0;
        for (size_t at = 0; at < cluster->count; at++) {
            Point *point = points[at];
            if (measure_distance(point->features, halves[0].centre) <=
                measure_distance(point->features, halves[1].centre)) {
                points[at] = points[n_first];
                points[n_first++] = point;
            }
        }
        halves[0] = gather(points, n_first);
        halves[1] = gather(points + n_first, cluster->count - n_first);
        if (n_first == before || halves[1].count == 0)
            return;
        before = n_first;
    }
}

static int compare_points(const void *first, const void *second)
{
    const Point *a = *(Point *const *)first;
    const Point *b = *(Point *const *)second;
    return (a > b) - (a < b);
}

static int compare_clusters(const void *a, const void *b)
{
    return compare_points(((const Cluster *)a)->points, ((const Cluster *)b)->points);
}

/* Returns the number of parts. They, and the points in each, keep the trace's order. */
static size_t divide(const Cluster *whole, Cluster *parts)
{
    size_t count = 1;
    parts[0] = *whole;
    while (count < MAX_PARTS) {
        Cluster *loosest = parts;
        for (Cluster *part = parts; part < parts + count; part++)
            loosest = part->scatter > loosest->scatter ? part : loosest;
        if (loosest->scatter <= 1e-9 * (double)loosest->count)
            break;
        Cluster halves[2];
        bisect(loosest, halves);
        if (loosest->scatter - halves[0].scatter - halves[1].scatter < LEAST_GAIN * whole->scatter)
            break;
        *loosest = halves[0];
        parts[count++] = halves[1];
    }
    for (Cluster *part = parts; part < parts + count; part++)
        qsort(part->points, part->count, sizeof *part->points, compare_points);
    qsort(parts, count, sizeof *parts, compare_clusters);
    return count;
}

static const char *get_name(const MgTree *tree, const MgBranch *branch)
{
    return branch->name != MG_NONE
               ? mg_strings_get(&tree->model->names, branch->name)
               : mg_trace_get_resource_name(tree->model->trace, branch->resource);
}

static void place(MgTree *tree, uint32_t parent, const Cluster *cluster, int level,
                  const MgProgress *progress)
{
    Cluster parts[MAX_PARTS];
    const bool is_final = level == MAX_LEVELS || cluster->count <= (level > 0 ? SMALL_GROUP : 2) ||
                          mg_progress_is_cancelled(progress);
    const size_t count = is_final ? 1 : divide(cluster, parts);
    for (size_t at = 0; count == 1 && at < cluster->count; at++)
        mg_tree_adopt(tree, parent, cluster->points[at]->branch);
    for (const Cluster *part = parts; count > 1 && part < parts + count; part++) {
        const MgBranch *typical =
            &tree->branches.items[find_extreme(part, part->centre, -1)->branch];
        /* Not translated: the name goes into paths that scripts read. */
        g_autofree char *name = g_strconcat("like ", get_name(tree, typical), NULL);
        place(tree, part->count > 1 ? mg_tree_add_group(tree, parent, name) : parent, part,
              level + 1, progress);
    }
}

static void fill_features(Point *point, const MgModel *model, const MgSeriesSet *set, double unit)
{
    double sums[N_FEATURES] = {0};
    for (size_t i = 0; i < set->keys.length; i++) {
        const size_t first = (size_t)MIN(set->keys.items[i], N_KINDS - 1) * N_STRETCHES;
        for (uint32_t slice = 0; slice < model->n_slices; slice++)
            sums[first + slice * N_STRETCHES / model->n_slices] +=
                set->values.items[i * model->n_slices + slice];
    }
    for (size_t i = 0; i < N_FEATURES; i++)
        point->features[i] = (float)sqrt(sums[i] / unit);
}

/* Resources that were told apart by their parents now need their whole paths. */
static void rename_namesakes(MgTree *tree, const Point *points, size_t count)
{
    const MgTrace *trace = tree->model->trace;
    g_auto(MgIntMap) n_others = {0}; /* by name; MG_NONE wraps to 0 */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t at = 0; at < count; at++) {
            MgBranch *branch = &tree->branches.items[points[at].branch];
            const MgStringId name = trace->resources[branch->resource].name;
            if (pass == 0)
                mg_int_map_set(&n_others, name, mg_int_map_get(&n_others, name) + 1);
            if (pass == 0 || mg_int_map_get(&n_others, name) == 0)
                continue;
            g_autofree char *path = mg_trace_dup_path(trace, branch->resource);
            branch->name =
                mg_strings_intern(&tree->model->names, mg_span(g_strdelimit(path + 1, "/", ' ')));
        }
    }
}

void mg_tree_group_by_behaviour(MgTree *tree, const MgSeriesSet *sets, const MgProgress *progress)
{
    const uint32_t n_branches = (uint32_t)tree->branches.length;
    g_autofree Point *points = g_new(Point, n_branches);
    g_autofree Point **order = g_new(Point *, n_branches);
    const double unit = tree->model->total > 0 ? tree->model->total / n_branches : 1;
    size_t count = 0;
    for (uint32_t index = 0; index < n_branches; index++) {
        MgBranch *branch = &tree->branches.items[index];
        branch->first_child = MG_NONE;
        if (index == 0 || !branch->has_records)
            continue;
        order[count] = &points[count];
        points[count].branch = index;
        fill_features(&points[count++], tree->model, &sets[branch->resource], unit);
    }
    rename_namesakes(tree, points, count);
    const Cluster everything = gather(order, count);
    place(tree, 0, &everything, 0, progress);
}
