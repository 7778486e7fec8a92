#include "base/mg-parallel.h"
#include "support/mg-reference.h"
#include "support/mg-test-support.h"

static const double some_p[] = {0, 0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 1};

static double get_tolerance(const MgModel *model, bool is_raw)
{
    return 1e-11 * (is_raw ? 1 + model->total : 1);
}

/* Returns what the partition really scores. */
static MgReferenceAnswer check_figures(const MgReferenceSolver *reference,
                                       const MgPartition *partition, double tolerance)
{
    const MgReferenceAnswer outcome = mg_reference_measure(reference, partition);
    mg_assert_near(partition->merit.gain, outcome.gain, tolerance);
    mg_assert_near(partition->merit.loss, outcome.loss, tolerance);
    return outcome;
}

static void check_by_enumeration(MgModel *model, MgQualityOptions options)
{
    g_auto(MgReferenceSolver) reference = {0};
    mg_reference_init(&reference, model, options);
    const MgOutcomes outcomes = mg_reference_enumerate(&reference);
    g_autoptr(MgSolver) solver = mg_test_solver_new(model, options);
    const double tolerance = get_tolerance(model, options.is_raw);
    for (size_t i = 0; i < G_N_ELEMENTS(some_p); i++) {
        g_autoptr(MgPartition) partition = mg_solver_solve(solver, some_p[i], NULL);
        const MgReferenceAnswer found = check_figures(&reference, partition, tolerance);
        const MgReferenceAnswer best = mg_outcomes_find_best(&outcomes, some_p[i], tolerance / 100);
        mg_assert_near(mg_outcome_score(found, some_p[i]), mg_outcome_score(best, some_p[i]),
                       tolerance);
        g_assert_cmpuint(found.n_parts, ==, best.n_parts);
    }
    g_free(outcomes.items);
}

static void test_equals_enumeration(void)
{
    static const uint32_t shapes[][2] = {{1, 1}, {1, 11}, {9, 1}, {2, 6}, {3, 4}, {4, 3}, {6, 2}};
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (uint32_t round = 0; round < 560; round++) {
        const uint32_t *shape = shapes[round % G_N_ELEMENTS(shapes)];
        g_autoptr(MgModel) model = mg_test_random_model(rand, shape[0], shape[1], 1 + round % 3,
                                                        round % MG_TEST_N_TEXTURES);
        for (int variant = 0; variant < 12; variant++)
            check_by_enumeration(model,
                                 (MgQualityOptions){variant / 4, variant / 2 % 2, variant % 2});
    }
}

/* Each count of slices pads the panels differently. */
static void test_equals_search_across_panels(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(2);
    for (uint32_t n_slices = 5; n_slices <= 35; n_slices++) {
        g_autoptr(MgModel) model =
            mg_test_random_model(rand, 7, n_slices, 2, n_slices % MG_TEST_N_TEXTURES);
        for (MgMode mode = MG_MODE_SPACETIME; mode <= MG_MODE_SPACE; mode++) {
            g_auto(MgReferenceSolver) reference = {0};
            mg_reference_init(&reference, model, (MgQualityOptions){mode, n_slices % 2});
            g_autoptr(MgSolver) solver =
                mg_test_solver_new(model, (MgQualityOptions){mode, n_slices % 2});
            for (size_t i = 0; i < G_N_ELEMENTS(some_p); i += 2) {
                g_autoptr(MgPartition) partition = mg_solver_solve(solver, some_p[i], NULL);
                mg_assert_near(
                    mg_outcome_score(check_figures(&reference, partition, 1e-11), some_p[i]),
                    mg_reference_search(&reference, some_p[i]), 1e-11);
            }
        }
    }
}

static double get_two_phases(uint32_t leaf, uint32_t kind, uint32_t slice)
{
    return (slice < 37 ? 2949740.1 : 0.7e6) / (3 + kind);
}

static void test_rounding_splits_nothing(void)
{
    static const size_t expected_parts[] = {
        [MG_MODE_SPACETIME] = 2, [MG_MODE_TIME] = 2, [MG_MODE_SPACE] = 1};
    for (uint32_t fan_out = 3; fan_out <= 3000; fan_out *= 1000) {
        g_autoptr(MgModel) model = mg_test_regular_model(1500, fan_out, 61, 3, get_two_phases);
        for (MgMode mode = MG_MODE_SPACETIME; mode <= MG_MODE_SPACE; mode++) {
            g_autoptr(MgSolver) solver = mg_test_solver_new(model, (MgQualityOptions){mode});
            g_autoptr(MgPartition) partition = mg_solver_solve(solver, 0, NULL);
            g_assert_cmpuint(partition->merit.n_parts, ==, expected_parts[mode]);
            g_assert_cmpfloat(partition->merit.loss, ==, 0);
        }
    }
}

static double get_one_odd_cell(uint32_t leaf, uint32_t kind, uint32_t slice)
{
    return leaf == 5 && slice == 20 ? 1.001 : 1;
}

static void test_small_difference_is_kept(void)
{
    g_autoptr(MgModel) model = mg_test_regular_model(64, 4, 50, 1, get_one_odd_cell);
    g_autoptr(MgSolver) solver = mg_test_solver_new(model, (MgQualityOptions){MG_MODE_SPACETIME});
    g_autoptr(MgPartition) partition = mg_solver_solve(solver, 0, NULL);
    /* Before and after; in its slice, 15 other hosts and the 4 ranks of its own. */
    g_assert_cmpuint(partition->merit.n_parts, ==, 2 + 15 + 4);
}

static void test_same_on_any_machine(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(3);
    for (int round = 0; round < 3 * MG_TEST_N_TEXTURES; round++) {
        g_autoptr(MgModel) model =
            mg_test_random_model(rand, 150, 43, 3, round % MG_TEST_N_TEXTURES);
        g_autoptr(MgPartition) first = NULL;
        for (uint32_t threads = 1; threads <= 6; threads++) {
            mg_parallel_set_threads(threads);
            g_setenv("MARGAY_SIMD", threads % 2 == 0 ? "portable" : "best", TRUE);
            g_autoptr(MgSolver) solver =
                mg_test_solver_new(model, (MgQualityOptions){round / MG_TEST_N_TEXTURES});
            g_assert_true(threads % 2 != 0 ||
                          mg_solver_get_quality(solver)->kernels == &mg_kernels_portable);
            g_autoptr(MgPartition) partition = mg_solver_solve(solver, 0.35, NULL);
            first = first != NULL ? first : mg_partition_ref(partition);
            mg_test_assert_same_parts(first, partition);
            g_assert_cmpmem(&first->merit, sizeof(MgMerit), &partition->merit, sizeof(MgMerit));
        }
    }
    mg_parallel_set_threads(0);
    g_unsetenv("MARGAY_SIMD");
}

static void test_logarithm(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(4);
    for (int i = 0; i < 100000; i++) {
        const double number = exp2(g_rand_double_range(rand, -1, 1) * (i % 2 == 0 ? 1 : 500));
        double logarithm = number;
        mg_kernels_get()->log2(&logarithm, 1);
        mg_assert_near(logarithm, log2l(number), 4e-16 * MAX(1, fabs(logarithm)));
    }
}

static void test_cancelled_solver_works_again(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(5);
    g_autoptr(MgModel) model = mg_test_random_model(rand, 30, 20, 2, MG_TEST_NOISY);
    g_autoptr(MgSolver) solver = mg_test_solver_new(model, (MgQualityOptions){MG_MODE_SPACETIME});
    g_autoptr(MgPartition) before = mg_solver_solve(solver, 0.4, NULL);
    g_autoptr(MgProgress) progress = mg_progress_new();
    mg_progress_cancel(progress);
    g_assert_null(mg_solver_solve(solver, 0.2, progress));
    g_autoptr(MgPartition) after = mg_solver_solve(solver, 0.4, NULL);
    mg_test_assert_same_parts(before, after);
}

static double get_noisy_phases(uint32_t leaf, uint32_t kind, uint32_t slice)
{
    const uint32_t cell[] = {leaf, kind, slice};
    const double noise =
        (double)(mg_hash_bytes((MgSpan){(const char *)cell, sizeof cell}) % 100) / 100;
    return (kind == (leaf / 8 == 3 && slice / 9 == 4 ? 2 : slice / 50) ? 4 : 1) * (0.5 + noise);
}

static void test_remembering_changes_nothing(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(6);
    for (uint32_t round = 0; round <= 3 * MG_TEST_N_TEXTURES; round++) {
        g_autoptr(MgModel) model =
            round == 0 ? mg_test_regular_model(48, 4, 90, 3, get_noisy_phases)
                       : mg_test_random_model(rand, 14, 70 + round, 2, round % MG_TEST_N_TEXTURES);
        g_setenv("MARGAY_SIMD", round % 3 == 2 ? "portable" : "best", TRUE);
        g_autoptr(MgSolver) forgetful =
            mg_test_solver_new(model, (MgQualityOptions){MG_MODE_SPACETIME});
        g_autoptr(MgSolver) solver = mg_solver_new(mg_solver_get_quality(forgetful));
        mg_solver_remember(solver, NULL);
        double p = 0.5;
        for (int step = 0; step < 100; step++) {
            p = step % 25 == 0 ? g_rand_double(rand)
                               : fabs(p + g_rand_double_range(rand, -0.01, 0.01));
            g_autoptr(MgPartition) expected = mg_solver_solve(forgetful, MIN(p, 1), NULL);
            g_autoptr(MgPartition) partition = mg_solver_solve(solver, MIN(p, 1), NULL);
            mg_test_assert_same_parts(expected, partition);
        }
        g_assert_cmpuint(mg_solver_count_full_solves(solver), <, round == 0 ? 50 : 100);
    }
    g_unsetenv("MARGAY_SIMD");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/solver/equals-enumeration", test_equals_enumeration);
    g_test_add_func("/solver/equals-search-across-panels", test_equals_search_across_panels);
    g_test_add_func("/solver/rounding-splits-nothing", test_rounding_splits_nothing);
    g_test_add_func("/solver/small-difference-is-kept", test_small_difference_is_kept);
    g_test_add_func("/solver/same-on-any-machine", test_same_on_any_machine);
    g_test_add_func("/solver/logarithm", test_logarithm);
    g_test_add_func("/solver/cancelled-solver-works-again", test_cancelled_solver_works_again);
    g_test_add_func("/solver/remembering-changes-nothing", test_remembering_changes_nothing);
    return g_test_run();
}
