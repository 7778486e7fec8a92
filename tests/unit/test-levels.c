#include "aggregate/mg-levels.h"
#include "support/mg-reference.h"
#include "support/mg-test-support.h"

static MgLevels *list_levels(MgSolver *solver, size_t count)
{
    MgLevels *levels = mg_levels_new(solver, true, NULL);
    g_assert_true(mg_levels_complete(levels, solver, count, NULL, NULL));
    return levels;
}

/* The best score is convex in p. So if each level is best at both ends of its range, and the ranges
 * cover [0, 1], none is missing. */
static void check_envelope(MgModel *model, MgMode mode, bool is_raw)
{
    g_auto(MgReferenceSolver) reference = {0};
    mg_reference_init(&reference, model, (MgQualityOptions){mode, .is_raw = is_raw});
    const MgOutcomes outcomes = mg_reference_enumerate(&reference);
    g_autoptr(MgSolver) solver =
        mg_test_solver_new(model, (MgQualityOptions){mode, .is_raw = is_raw});
    g_autoptr(MgLevels) levels = list_levels(solver, SIZE_MAX);
    const double tolerance = 1e-10 * (is_raw ? 1 + model->total : 1);
    double reached = 1;
    for (size_t i = 0; i < levels->list.length; i++) {
        const MgLevel *level = &levels->list.items[i];
        const MgReferenceAnswer outcome = mg_reference_measure(&reference, level->partition);
        g_assert_cmpfloat(level->p_to, ==, reached);
        reached = level->p_from;
        g_assert_true(level->p_from < level->p_to || level->p_from == 1 || level->p_to == 0);
        for (int end = 0; end < 2; end++) {
            const double p = end == 0 ? level->p_from : level->p_to;
            mg_assert_near(mg_outcome_score(outcome, p),
                           mg_outcome_score(mg_outcomes_find_best(&outcomes, p, 0), p), tolerance);
        }
        g_autoptr(MgPartition) again = mg_solver_solve(solver, mg_level_get_round_p(level), NULL);
        g_assert_cmpuint(again->merit.n_parts, ==, level->merit.n_parts);
        mg_assert_near(again->merit.loss, level->merit.loss, tolerance);
    }
    g_assert_cmpfloat(reached, ==, 0);
    g_free(outcomes.items);
}

static void test_none_is_missing(void)
{
    static const uint32_t shapes[][2] = {{1, 1}, {1, 9}, {8, 1}, {3, 4}, {4, 3}};
    g_autoptr(GRand) rand = g_rand_new_with_seed(6);
    for (uint32_t round = 0; round < 240; round++) {
        const uint32_t *shape = shapes[round % G_N_ELEMENTS(shapes)];
        g_autoptr(MgModel) model = mg_test_random_model(rand, shape[0], shape[1], 1 + round % 3,
                                                        round % MG_TEST_N_TEXTURES);
        for (int variant = 0; variant < 6; variant++)
            check_envelope(model, variant / 2, variant % 2);
    }
}

static void test_coarsest_are_a_prefix_of_all(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(7);
    g_autoptr(MgModel) model = mg_test_random_model(rand, 12, 15, 2, MG_TEST_NOISY);
    g_autoptr(MgSolver) solver = mg_test_solver_new(model, (MgQualityOptions){MG_MODE_SPACETIME});
    g_autoptr(MgLevels) all = list_levels(solver, SIZE_MAX);
    g_autoptr(MgLevels) some = list_levels(solver, 7);
    g_assert_cmpuint(some->list.length, <, all->list.length);
    for (size_t i = 0; i < 7; i++) {
        mg_test_assert_same_parts(some->list.items[i].partition, all->list.items[i].partition);
        g_assert_cmpfloat(some->list.items[i].p_from, ==, all->list.items[i].p_from);
    }
}

static void test_forgotten_level_is_found_again(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(8);
    g_autoptr(MgModel) model = mg_test_random_model(rand, 8, 10, 2, MG_TEST_NOISY);
    g_autoptr(MgSolver) solver = mg_test_solver_new(model, (MgQualityOptions){MG_MODE_SPACETIME});
    g_autoptr(MgLevels) levels = list_levels(solver, SIZE_MAX);
    const size_t n_levels = levels->list.length;
    const size_t n_parts = levels->n_kept_parts;
    mg_levels_remove(levels, 3);
    g_assert_cmpuint(levels->n_kept_parts, <, n_parts);
    g_assert_true(mg_levels_complete(levels, solver, SIZE_MAX, NULL, NULL));
    g_assert_cmpuint(levels->list.length, ==, n_levels);
    g_assert_cmpuint(levels->n_kept_parts, ==, n_parts);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/levels/none-is-missing", test_none_is_missing);
    g_test_add_func("/levels/coarsest-are-a-prefix-of-all", test_coarsest_are_a_prefix_of_all);
    g_test_add_func("/levels/forgotten-level-is-found-again", test_forgotten_level_is_found_again);
    return g_test_run();
}
