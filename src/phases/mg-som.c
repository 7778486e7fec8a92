#include "phases/mg-som.h"

#include <math.h>

#define N_EPOCHS 16
/* In the last epochs a unit learns from its own points alone, and so ends at their mean. */
#define N_SHARP_EPOCHS 3
#define LAST_RADIUS 0.35
#define POINTS_PER_UNIT 8

void mg_som_init(MgSom *map, uint32_t side, uint32_t n_axes)
{
    const size_t n_units = (size_t)side * side;
    *map = (MgSom){side, n_axes, g_new0(double, n_units *n_axes), g_new0(uint32_t, n_units),
                   g_new0(uint32_t, n_units)};
}

void mg_som_clear(MgSom *map)
{
    g_free(map->weights);
    g_free(map->counts);
    g_free(map->labels);
}

uint32_t mg_som_find_nearest(const MgSom *map, const double *point, bool must_have_label,
                             double *square_distance)
{
    uint32_t nearest = MG_NONE;
    double least = INFINITY;
    for (uint32_t unit = 0; unit < mg_som_count_units(map); unit++) {
        if (map->counts[unit] == 0 || (must_have_label && map->labels[unit] == MG_NONE))
            continue;
        const double distance = mg_square_distance(point, mg_som_get_unit(map, unit), map->n_axes);
        if (distance < least || nearest == MG_NONE) {
            nearest = unit;
            least = distance;
        }
    }
    if (square_distance != NULL)
        *square_distance = least;
    return nearest;
}

static double get_influence(const MgSom *map, uint32_t a, uint32_t b, double radius)
{
    const int across = (int)(a % map->side) - (int)(b % map->side);
    const int down = (int)(a / map->side) - (int)(b / map->side);
    return radius > 0 ? exp(-(across * across + down * down) / (2 * radius * radius)) : a == b;
}

/* Moves each unit to the mean of the points that it and its neighbours win. */
static void run_epoch(MgSom *map, MgPoints points, double radius, uint32_t *wins)
{
    const uint32_t n_units = mg_som_count_units(map);
    g_autofree double *sums = g_new0(double, (size_t)n_units * map->n_axes);
    memset(wins, 0, n_units * sizeof *wins);
    for (size_t i = 0; i < points.count; i++) {
        const uint32_t unit = mg_som_find_nearest(map, points.rows[i], false, NULL);
        wins[unit]++;
        for (uint32_t axis = 0; axis < map->n_axes; axis++)
            sums[(size_t)unit * map->n_axes + axis] += points.rows[i][axis];
    }
    g_autofree double *mean = g_new(double, map->n_axes);
    for (uint32_t unit = 0; unit < n_units; unit++) {
        double mass = 0;
        memset(mean, 0, map->n_axes * sizeof *mean);
        for (uint32_t other = 0; other < n_units; other++) {
            const double influence = wins[other] > 0 ? get_influence(map, unit, other, radius) : 0;
            mass += influence * wins[other];
            for (uint32_t axis = 0; axis < map->n_axes && influence > 0; axis++)
                mean[axis] += influence * sums[(size_t)other * map->n_axes + axis];
        }
        for (uint32_t axis = 0; axis < map->n_axes && mass > 1e-100; axis++)
            mg_som_get_unit(map, unit)[axis] = mean[axis] / mass;
    }
}

/* The neighbourhood draws units to where points are dense, and may leave a small, distant group
 * with none. So each unit that won nothing moves onto the point that is worst served. */
static void revive_idle_units(MgSom *map, MgPoints points, const uint32_t *wins)
{
    g_autofree double *errors = g_new0(double, points.count);
    for (size_t i = 0; i < points.count; i++)
        mg_som_find_nearest(map, points.rows[i], false, &errors[i]);
    for (uint32_t unit = 0; unit < mg_som_count_units(map); unit++) {
        if (wins[unit] > 0)
            continue;
        size_t worst = 0;
        for (size_t i = 0; i < points.count; i++)
            worst = errors[i] > errors[worst] ? i : worst;
        double *weights = mg_som_get_unit(map, unit);
        memcpy(weights, points.rows[worst], map->n_axes * sizeof *weights);
        for (size_t i = 0; i < points.count; i++)
            errors[i] = fmin(errors[i], mg_square_distance(points.rows[i], weights, map->n_axes));
    }
}

void mg_som_train(MgSom *map, MgPoints points, GRand *random, const MgProgress *progress)
{
    const uint32_t side = (uint32_t)ceil(sqrt((double)points.count / POINTS_PER_UNIT));
    mg_som_init(map, CLAMP(side, MIN(points.count, 4), MG_MAX_MAP_SIDE), points.n_axes);
    const uint32_t n_units = mg_som_count_units(map);
    for (uint32_t unit = 0; unit < n_units; unit++) {
        memcpy(mg_som_get_unit(map, unit),
               points.rows[g_rand_int_range(random, 0, (gint32)points.count)],
               map->n_axes * sizeof(double));
        map->counts[unit] = 1;
    }
    uint32_t *wins = g_new0(uint32_t, n_units);
    const int n_smooth = N_EPOCHS - N_SHARP_EPOCHS;
    for (int epoch = 0; epoch < N_EPOCHS; epoch++) {
        const double first_radius = map->side / 3.0;
        const double radius =
            first_radius * pow(LAST_RADIUS / first_radius, (double)epoch / (n_smooth - 1));
        if (epoch == n_smooth + 1)
            revive_idle_units(map, points, wins);
        run_epoch(map, points, epoch < n_smooth ? radius : 0, wins);
        if (mg_progress_is_cancelled(progress))
            break;
    }
    g_free(map->counts);
    map->counts = wins;
}

/* Numbers the clusters, each of which `labels` names by one of its units. */
static uint32_t number_by_size(MgSom *map, uint32_t *sizes)
{
    const uint32_t n_units = mg_som_count_units(map);
    g_autofree uint32_t *numbers = g_new0(uint32_t, n_units);
    uint32_t count = 0;
    for (;; count++) {
        uint32_t largest = 0;
        for (uint32_t unit = 0; unit < n_units; unit++)
            largest = sizes[unit] > sizes[largest] ? unit : largest;
        if (sizes[largest] == 0)
            break;
        numbers[largest] = count;
        sizes[largest] = 0;
    }
    for (uint32_t unit = 0; unit < n_units; unit++)
        map->labels[unit] = map->counts[unit] > 0 ? numbers[map->labels[unit]] : MG_NONE;
    return count;
}

/* By the distance between means, which a thin chain of windows in transition cannot bridge. */
uint32_t mg_som_merge(MgSom *map, double reach)
{
    const uint32_t n_units = mg_som_count_units(map);
    const size_t n_axes = map->n_axes;
    g_autofree double *means = g_memdup2(map->weights, n_units * n_axes * sizeof *means);
    g_autofree uint32_t *sizes = g_memdup2(map->counts, n_units * sizeof *sizes);
    for (uint32_t unit = 0; unit < n_units; unit++)
        map->labels[unit] = unit;
    for (;;) {
        uint32_t kept = MG_NONE;
        uint32_t merged = MG_NONE;
        double least = reach * reach;
        for (uint32_t a = 0; a < n_units; a++) {
            for (uint32_t b = a + 1; b < n_units && sizes[a] > 0; b++) {
                const double distance =
                    sizes[b] > 0
                        ? mg_square_distance(means + a * n_axes, means + b * n_axes, map->n_axes)
                        : INFINITY;
                if (distance < least) {
                    least = distance;
                    kept = a;
                    merged = b;
                }
            }
        }
        if (kept == MG_NONE)
            return number_by_size(map, sizes);
        sizes[kept] += sizes[merged];
        for (size_t axis = 0; axis < n_axes; axis++) {
            double *mean = &means[kept * n_axes + axis];
            *mean += (means[merged * n_axes + axis] - *mean) * sizes[merged] / sizes[kept];
        }
        sizes[merged] = 0;
        for (uint32_t unit = 0; unit < n_units; unit++)
            map->labels[unit] = map->labels[unit] == merged ? kept : map->labels[unit];
    }
}
