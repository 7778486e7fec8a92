#include "aggregate/mg-explorer.h"
#include "support/mg-test-support.h"

typedef struct {
    MgSolver *solver;
    MgExplorer *explorer;
    MgExploration seen;
} Bench;

static void look(void *data)
{
    Bench *bench = data;
    mg_explorer_look(bench->explorer, &bench->seen);
}

static void bench_init(Bench *bench, MgModel *model)
{
    bench->solver = mg_test_solver_new(model, (MgQualityOptions){MG_MODE_SPACETIME});
    bench->explorer =
        mg_explorer_new(mg_solver_get_quality(bench->solver), MG_DEFAULT_P, NULL, NULL);
    mg_model_unref(model);
    mg_explorer_start(bench->explorer, look, bench);
}

static void bench_init_noisy(Bench *bench, uint32_t n_leaves, uint32_t n_slices)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(9);
    bench_init(bench, mg_test_random_model(rand, n_leaves, n_slices, 2, MG_TEST_NOISY));
}

static void bench_clear(Bench *bench)
{
    mg_explorer_free(bench->explorer);
    mg_solver_free(bench->solver);
    mg_exploration_clear(&bench->seen);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

static void wait_until_idle(Bench *bench)
{
    for (look(bench); bench->seen.is_busy;)
        g_main_context_iteration(NULL, TRUE);
    g_assert_true(bench->seen.is_exact);
}

static void assert_shown_p_gives_picture(const Bench *bench)
{
    g_autoptr(MgPartition) expected = mg_solver_solve(bench->solver, bench->seen.p, NULL);
    mg_test_assert_same_parts(bench->seen.partition, expected);
}

static void test_latest_request_wins(void)
{
    g_auto(Bench) bench = {0};
    bench_init_noisy(&bench, 40, 30);
    for (int i = 0; i <= 100; i++) {
        mg_explorer_seek_detail(bench.explorer, i / 100.0);
        look(&bench);
        g_assert_nonnull(bench.seen.partition);
    }
    mg_explorer_seek_p(bench.explorer, 0.3141);
    wait_until_idle(&bench);
    g_assert_cmpfloat(bench.seen.p, ==, 0.3141);
    assert_shown_p_gives_picture(&bench);
}

static void test_slider_finds_nearest_level_on_fixed_axis(void)
{
    g_auto(Bench) bench = {0};
    bench_init_noisy(&bench, 40, 30);
    look(&bench);
    const double first_detail = bench.seen.detail;
    for (int i = 0; i <= 20; i++) {
        mg_explorer_seek_detail(bench.explorer, i / 20.0);
        wait_until_idle(&bench);
        assert_shown_p_gives_picture(&bench);
        mg_assert_near(bench.seen.detail, i / 20.0, 0.04);
    }
    mg_explorer_seek_p(bench.explorer, MG_DEFAULT_P);
    wait_until_idle(&bench);
    g_assert_cmpfloat(bench.seen.detail, ==, first_detail);
}

static void test_steps_visit_every_coarse_level(void)
{
    g_auto(Bench) bench = {0};
    bench_init_noisy(&bench, 4, 7);
    g_autoptr(MgLevels) levels = mg_levels_new(bench.solver, true, NULL);
    g_assert_true(mg_levels_complete(levels, bench.solver, SIZE_MAX, NULL, NULL));
    mg_explorer_seek_p(bench.explorer, 1);
    for (size_t i = 0; i < levels->list.length + 2; i++) {
        wait_until_idle(&bench);
        mg_test_assert_same_parts(bench.seen.partition,
                                  levels->list.items[MIN(i, levels->list.length - 1)].partition);
        mg_explorer_step(bench.explorer, 1);
    }
    for (int i = 0; i < 3; i++)
        mg_explorer_step(bench.explorer, -1);
    wait_until_idle(&bench);
    mg_test_assert_same_parts(bench.seen.partition,
                              levels->list.items[levels->list.length - 4].partition);
}

/* Ranks that differ only from each other split all at once: from 1 part to 200. */
static double get_unlike_ranks(uint32_t leaf, uint32_t kind, uint32_t slice)
{
    return (kind == leaf % 2 ? 9 : 1) + 0.5 * sin(leaf * 12.9898 + slice * slice * 78.233);
}

static void test_jump_takes_little_travel(void)
{
    g_auto(Bench) bench = {0};
    bench_init(&bench, mg_test_regular_model(200, 200, 24, 2, get_unlike_ranks));
    wait_until_idle(&bench);
    const MgCurvePoint *curve = bench.seen.curve.items;
    g_assert_cmpuint(curve[1].merit.n_parts, >=, 200);
    g_assert_cmpfloat(curve[1].detail, <, 0.1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/explorer/latest-request-wins", test_latest_request_wins);
    g_test_add_func("/explorer/slider-finds-nearest-level-on-fixed-axis",
                    test_slider_finds_nearest_level_on_fixed_axis);
    g_test_add_func("/explorer/steps-visit-every-coarse-level",
                    test_steps_visit_every_coarse_level);
    g_test_add_func("/explorer/jump-takes-little-travel", test_jump_takes_little_travel);
    return g_test_run();
}
