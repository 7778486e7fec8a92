#include "compare/mg-density.h"
#include "draw/mg-flame.h"
#include "support/mg-test-support.h"

static MgFilter brush_at_random(GRand *rand, const MgBinning *binning)
{
    MgFilter filter = mg_filter_new();
    for (int i = 0; i < 2; i++) {
        const MgMetric metric = (MgMetric[]){MG_METRIC_DURATION, MG_METRIC_SELF,
                                             MG_METRIC_START}[g_rand_int_range(rand, 0, 3)];
        const double from = g_rand_double_range(rand, -0.2, 0.6);
        mg_filter_brush(&filter, metric, &binning->axes[metric], from,
                        from + g_rand_double_range(rand, 0, 0.7));
    }
    return filter;
}

/* The brush goes through its text, as in the window. */
static void test_charts_count_what_a_brush_passes(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(5);
    g_autoptr(MgExecutions) executions = mg_test_requests(rand, 400);
    g_autoptr(MgBinning) binning = mg_binning_new(executions);
    g_assert_true(binning->axes[MG_METRIC_SELF].is_log);
    g_assert_false(binning->axes[MG_METRIC_START].is_log);
    g_assert_false(binning->axes[MG_METRIC_CPU].is_known);
    for (int round = 0; round < 200; round++) {
        const MgFilter filter = brush_at_random(rand, binning);
        g_autofree char *text = mg_filter_dup_text(&filter, 1);
        g_autoptr(MgGroups) groups = mg_groups_new(executions, (const char *[]){"rest", text});
        g_autoptr(MgGrouping) grouping = mg_grouping_new(binning, groups);
        size_t n_members = 0;
        size_t n_candidates = 0;
        for (size_t i = 0; i < executions->list.length; i++) {
            const MgExecution *execution = &executions->list.items[i];
            const bool passes_others = execution->self >= filter.least[MG_METRIC_SELF] &&
                                       execution->self <= filter.most[MG_METRIC_SELF] &&
                                       execution->start >= filter.least[MG_METRIC_START] &&
                                       execution->start <= filter.most[MG_METRIC_START];
            const bool passes = passes_others &&
                                execution->duration >= filter.least[MG_METRIC_DURATION] &&
                                execution->duration <= filter.most[MG_METRIC_DURATION];
            g_assert_cmpint(grouping->groups->members[MG_GROUP_B][i], ==, passes);
            g_assert_cmpint(grouping->groups->members[MG_GROUP_A][i], ==, !passes);
            n_members += passes;
            n_candidates += passes_others;
        }
        for (int bin = 0; bin < MG_DENSITY_BINS; bin++) {
            n_members -= grouping->densities[MG_GROUP_B].members[MG_METRIC_START][bin];
            n_candidates -= grouping->densities[MG_GROUP_B].candidates[MG_METRIC_DURATION][bin];
        }
        g_assert_cmpuint(n_members, ==, 0);
        g_assert_cmpuint(n_candidates, ==, 0);
    }
}

static void assert_frames_nest(const MgFlame *flame, const MgDifference *difference)
{
    const MgCallPath *paths = difference->executions->paths.items;
    const MgFlameFrame *end = flame->frames.items + flame->frames.length;
    for (const MgFlameFrame *frame = flame->frames.items + 1; frame < end; frame++) {
        const MgRect outer = mg_flame_locate(flame, paths[frame->path].parent)->rect;
        g_assert_cmpfloat(frame->rect.x, >=, outer.x - 1e-6);
        g_assert_cmpfloat(frame->rect.x + frame->rect.width, <=, outer.x + outer.width + 1e-6);
        g_assert_true(mg_flame_find(flame, (MgPoint){frame->rect.x + frame->rect.width / 2,
                                                     outer.y + outer.height + 1}) == frame);
    }
}

static void test_every_path_of_either_group_has_a_frame(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(6);
    g_autoptr(MgExecutions) executions = mg_test_requests(rand, 12);
    g_autoptr(MgGroups) groups =
        mg_groups_new(executions, (const char *[]){"rest", "duration>p50"});
    g_autoptr(MgDifference) difference = mg_difference_new(groups);
    g_auto(MgFlame) flame = {0};
    g_auto(MgDrawList) list = {0};
    MgFlameScene scene = {difference, .theme = &mg_light_theme};
    mg_flame_lay_out(&flame, &list, &scene, (MgRect){0, 0, 100000, 400});
    g_assert_cmpuint(flame.frames.length, ==, executions->paths.length);
    assert_frames_nest(&flame, difference);

    /* A colour tells whether a path is in A alone, in B alone, or in both. */
    g_auto(MgIntMap) meanings = {0};
    uint32_t seen = 0;
    for (MgPathId path = 0; path < executions->paths.length; path++) {
        const uint32_t meaning = difference->means[MG_GROUP_A][path].is_present +
                                 2U * difference->means[MG_GROUP_B][path].is_present;
        const uint32_t earlier = mg_int_map_get(&meanings, mg_flame_get_colour(&scene, path));
        g_assert_true(earlier == MG_NONE || earlier == meaning);
        mg_int_map_set(&meanings, mg_flame_get_colour(&scene, path), meaning);
        seen |= 1U << meaning;
    }
    g_assert_cmpuint(seen, ==, 0xE);

    for (scene.zoom = 1; scene.zoom < executions->paths.length; scene.zoom += 7) {
        mg_draw_list_reset(&list);
        mg_flame_lay_out(&flame, &list, &scene, (MgRect){0, 0, 800, 400});
        mg_assert_near(mg_flame_locate(&flame, scene.zoom)->rect.width, 800, 1e-6);
        assert_frames_nest(&flame, difference);
    }
}

static void test_neutral_bands(void)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(7);
    g_autoptr(MgExecutions) executions = mg_test_requests(rand, 600);
    g_autoptr(MgGroups) groups = mg_groups_new(executions, (const char *[]){"rest", "start>p90"});
    g_autoptr(MgDifference) difference = mg_difference_new(groups);
    for (MgPathId path = 0; path < executions->paths.length; path++) {
        const MgPathMean *a = &difference->means[MG_GROUP_A][path];
        const double change = mg_difference_get_change(difference, path, MG_COST_SELF);
        for (MgColouring colouring = 0; colouring <= MG_COLOUR_BY_DEVIATIONS && a->is_present &&
                                        difference->means[MG_GROUP_B][path].is_present;
             colouring++) {
            const MgColour colour = mg_flame_get_colour(
                &(MgFlameScene){difference, MG_COST_SELF, colouring, &mg_light_theme}, path);
            const double band = colouring == MG_COLOUR_BY_RATIO ? 0.05 * a->means[MG_COST_SELF]
                                                                : a->deviations[MG_COST_SELF];
            if (fabs(change) <= band ||
                mg_difference_judge(difference, path, MG_COST_SELF) == MG_WITHIN_NOISE)
                g_assert_cmphex(colour, ==, mg_light_theme.grid);
            else
                g_assert_cmpfloat(
                    (mg_colour_get_channel(colour, 0) - mg_colour_get_channel(colour, 2)) * change,
                    >, 0);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/compare/charts-count-what-a-brush-passes",
                    test_charts_count_what_a_brush_passes);
    g_test_add_func("/compare/every-path-of-either-group-has-a-frame",
                    test_every_path_of_either_group_has_a_frame);
    g_test_add_func("/compare/neutral-bands", test_neutral_bands);
    return g_test_run();
}
