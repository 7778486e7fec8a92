/* Times the engine on 720 resources × 100 slices × 6 kinds, beside a plain scalar version of the
 * same recurrence. Prints one "name milliseconds" line a figure. With a file as its argument, it
 * writes the model there instead, so that another tool can be timed on it. */
#include "aggregate/mg-levels.h"
#include "base/mg-memory.h"
#include "base/mg-parallel.h"
#include "report/tables/mg-model-tables.h"
#include "support/mg-test-support.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    N_LEAVES = 720,
    FAN_OUT = 4,
    N_SLICES = 100,
    N_KINDS = 6,
    SQUARE = N_SLICES * N_SLICES,
    N_ROUNDS = 9,
    DRAG_STEPS = 120,
    KERNEL_ROUNDS = 20000,
    PEAK_ROUNDS = 50000000,
    N_CHAINS = 12,
};

/* Three phases, a slow spell on a few hosts, and noise in every cell. */
static double get_cell(uint32_t leaf, uint32_t kind, uint32_t slice)
{
    const uint64_t cell = ((uint64_t)leaf * N_KINDS + kind) * N_SLICES + slice;
    const double noise =
        (double)(mg_hash_bytes((MgSpan){(const char *)&cell, sizeof cell}) % 1000) / 1000;
    const bool is_slowed = leaf >= 96 && leaf < 128 && slice >= 50 && slice < 64;
    return (kind == (is_slowed ? 5 : slice / 34) ? 4 : 1) * (0.5 + noise);
}

/* Each node's score for keeping each run whole, in a flat square table. */
static double *score_areas(const MgQuality *quality, double p)
{
    double *scores = g_new0(double, (size_t)quality->n_units *SQUARE);
    for (uint32_t unit = 0; unit < quality->n_units; unit++) {
        for (uint32_t i = 0; i < SQUARE; i++) {
            if (i / N_SLICES <= i % N_SLICES)
                scores[(size_t)unit * SQUARE + i] =
                    mg_quality_get_entropy(quality, unit, i / N_SLICES, i % N_SLICES) -
                    mg_quality_get_mu(quality, p) *
                        mg_quality_get_weight(quality, unit, i / N_SLICES, i % N_SLICES);
        }
    }
    return scores;
}

/* The baseline: the forward pass alone, from ready scores, on one core. `best` is transposed so
 * that the inner loop reads both tables in order. */
static double solve_plainly(const MgQuality *quality, const double *scores, double *children)
{
    static double uncut[N_SLICES][N_SLICES];
    static double best[N_SLICES][N_SLICES];
    for (uint32_t unit = quality->n_units; unit-- > 0;) {
        const MgUnit *node = &quality->units[unit];
        double *own = children + (size_t)unit * SQUARE;
        for (int i = N_SLICES - 1; i >= 0; i--) {
            for (int j = i; j < N_SLICES; j++) {
                double score = scores[(size_t)unit * SQUARE + (size_t)i * N_SLICES + j];
                if (node->n_children > 0) {
                    score = MAX(score, own[i * N_SLICES + j]);
                    own[i * N_SLICES + j] = 0;
                }
                uncut[i][j] = score;
                for (int k = i; k < j; k++)
                    score = MAX(score, uncut[i][k] + best[j][k + 1]);
                best[j][i] = score;
                if (unit > 0)
                    children[(size_t)node->parent * SQUARE + (size_t)i * N_SLICES + j] += score;
            }
        }
    }
    return best[N_SLICES - 1][0];
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_median(const char *name, const char *variant, double *microseconds)
{
    qsort(microseconds, N_ROUNDS, sizeof(double), compare_doubles);
    printf("%s%s %.3f\n", name, variant, microseconds[N_ROUNDS / 2] / 1000);
}

static void time_engine(MgModel *model, const char *variant)
{
    double tables[N_ROUNDS];
    double solves[N_ROUNDS];
    g_autoptr(MgSolver) solver = mg_test_solver_new(model, (MgQualityOptions){MG_MODE_SPACETIME});
    for (int round = 0; round < N_ROUNDS; round++) {
        const int64_t start = g_get_monotonic_time();
        g_autoptr(MgQuality) quality = mg_quality_new(model, (MgQualityOptions){0}, NULL, NULL);
        const int64_t middle = g_get_monotonic_time();
        g_autoptr(MgPartition) partition = mg_solver_solve(solver, 0.1 * (round + 1), NULL);
        solves[round] = (double)(g_get_monotonic_time() - middle);
        tables[round] = (double)(middle - start);
    }
    print_median("tables", variant, tables);
    print_median("solve", variant, solves);
}

/* From p = 1 to 0 and back, never at the same p twice, after the solves of a first picture. */
static void time_drag(MgModel *model)
{
    g_autoptr(MgSolver) solver = mg_test_solver_new(model, (MgQualityOptions){MG_MODE_SPACETIME});
    g_autoptr(MgLevels) levels = mg_levels_new(solver, false, NULL);
    mg_solver_remember(solver, NULL);
    int64_t total = 0;
    int64_t worst = 0;
    for (int step = 0; step < DRAG_STEPS; step++) {
        const int64_t start = g_get_monotonic_time();
        mg_partition_unref(mg_solver_solve(solver, fabs(1 - (2 * step + 0.5) / DRAG_STEPS), NULL));
        total += g_get_monotonic_time() - start;
        worst = MAX(worst, g_get_monotonic_time() - start);
    }
    printf("drag %.3f\ndrag-worst %.3f\n", (double)total / 1000 / DRAG_STEPS, (double)worst / 1000);
}

static void time_sweep(MgModel *model, size_t n_levels)
{
    g_autoptr(MgSolver) solver = mg_test_solver_new(model, (MgQualityOptions){MG_MODE_SPACETIME});
    const int64_t start = g_get_monotonic_time();
    g_autoptr(MgLevels) levels = mg_levels_new(solver, false, NULL);
    mg_levels_complete(levels, solver, n_levels, NULL, NULL);
    printf("sweep-%zu %.3f\n", n_levels,
           (double)(g_get_monotonic_time() - start) / 1000 / (double)n_levels);
}

/* Additions with their maxima, in billions a second, of the recurrence on tables that are cached.
 */
static void time_kernel(void)
{
    const MgTriangle triangle = mg_triangle_for(N_SLICES);
    double *uncut = mg_alloc_large(2 * triangle.size, sizeof(double));
    memset(uncut, 0, 2 * triangle.size * sizeof(double));
    const MgKernels *kernels = mg_kernels_get();
    const int64_t start = g_get_monotonic_time();
    for (uint32_t i = 0; i < KERNEL_ROUNDS * triangle.n_panels; i++)
        kernels->cut(&triangle, uncut, i % triangle.n_panels, uncut + triangle.size);
    const double steps = (pow(N_SLICES, 3) - N_SLICES) / 6 * KERNEL_ROUNDS;
    printf("kernel %.3f\n", steps / (double)(g_get_monotonic_time() - start) / 1000);
    free(uncut);
}

#ifdef __x86_64__
/* The same in registers alone, in enough chains to hide the latency. */
__attribute__((target("avx2"))) static void time_peak(void)
{
    __m256d best[N_CHAINS] = {0};
    __m256d piece = _mm256_set1_pd(1);
    const int64_t start = g_get_monotonic_time();
    for (int round = 0; round < PEAK_ROUNDS; round++) {
        _Pragma("GCC unroll 12") for (int chain = 0; chain < N_CHAINS; chain++)
        {
            __asm__ volatile("" : "+x"(piece), "+x"(best[chain])); /* so that nothing is hoisted */
            best[chain] = _mm256_max_pd(best[chain], piece + piece);
        }
    }
    printf("peak %.3f\n",
           4.0 * N_CHAINS * PEAK_ROUNDS / (double)(g_get_monotonic_time() - start) / 1000);
}
#endif

static void time_baseline(MgModel *model)
{
    g_autoptr(MgSolver) solver = mg_test_solver_new(model, (MgQualityOptions){MG_MODE_SPACETIME});
    const MgQuality *quality = mg_solver_get_quality(solver);
    g_autofree double *children = g_new0(double, (size_t)quality->n_units *SQUARE);
    double times[N_ROUNDS];
    for (int round = 0; round < N_ROUNDS; round++) {
        const double p = 0.1 * (round + 1);
        g_autofree double *scores = score_areas(quality, p);
        const int64_t start = g_get_monotonic_time();
        const double best = solve_plainly(quality, scores, children);
        times[round] = (double)(g_get_monotonic_time() - start);
        g_autoptr(MgPartition) partition = mg_solver_solve(solver, p, NULL);
        mg_assert_near(partition->merit.entropy -
                           mg_quality_get_mu(quality, p) * partition->merit.weight,
                       best, 1e-9 * fabs(best));
    }
    print_median("plain", "", times);
}

static bool write_model(const MgModel *model, const char *path)
{
    g_autoptr(MgOutput) output = mg_output_new(path, NULL);
    if (output == NULL)
        return false;
    g_autoptr(MgWriter) writer = mg_writer_new(output, MG_WRITE_CSV, 0);
    mg_report(writer, &mg_model_table, model);
    return mg_writer_finish(writer, NULL);
}

int main(int argc, char **argv)
{
    g_autoptr(MgModel) model =
        mg_test_regular_model(N_LEAVES, FAN_OUT, N_SLICES, N_KINDS, get_cell);
    if (argc > 1)
        return write_model(model, argv[1]) ? 0 : 1;
    time_baseline(model);
    time_engine(model, "");
    time_drag(model);
    time_sweep(model, 100);
    time_sweep(model, 2000);
    time_kernel();
#ifdef __x86_64__
    if (mg_kernels_get() != &mg_kernels_portable)
        time_peak();
#endif
    mg_parallel_set_threads(1);
    time_engine(model, "-one-core");
    g_setenv("MARGAY_SIMD", "portable", TRUE);
    time_engine(model, "-portable");
    return 0;
}
