/* Times the steps of a brush over 100,000 executions as the window takes them: to the picture of
 * both columns of charts, and on to that of the flame graph. */
#include "draw/mg-density-charts.h"
#include "draw/mg-flame.h"
#include "draw/mg-paint.h"
#include "support/mg-test-support.h"

#include <stdio.h>

enum {
    N_EXECUTIONS = 100000,
    N_STEPS = 60
};

static void paint(MgDrawList *list, MgRect bounds)
{
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)bounds.width, (int)bounds.height);
    mg_paint(surface, list, &mg_light_theme);
    cairo_surface_destroy(surface);
    mg_draw_list_clear(list);
}

static void take_step(MgBinning *binning, double share, double *milliseconds)
{
    static const MgRect column = {0, 0, 220, 750};
    static const MgRect graph = {0, 0, 1150, 500};
    const int64_t start = g_get_monotonic_time();
    MgDrawList list = {0};
    MgFilter filter = mg_filter_new();
    mg_filter_brush(&filter, MG_METRIC_DURATION, &binning->axes[MG_METRIC_DURATION], 0.1, share);
    g_autofree char *text = mg_filter_dup_text(&filter, 1);
    g_autoptr(MgGroups) groups = mg_groups_new(binning->executions, (const char *[]){"all", text});
    g_autoptr(MgGrouping) grouping = mg_grouping_new(binning, groups);
    for (MgGroup group = 0; group < MG_N_GROUPS; group++) {
        MgRect plots[MG_N_METRICS];
        mg_density_charts_lay_out(plots, &list,
                                  &(MgDensityScene){binning, &grouping->densities[group],
                                                    &grouping->groups->filters[group], group,
                                                    &mg_light_theme},
                                  column);
        paint(&list, column);
    }
    milliseconds[0] = (double)(g_get_monotonic_time() - start) / 1000;
    g_autoptr(MgDifference) difference = mg_difference_new(grouping->groups);
    g_auto(MgFlame) flame = {0};
    mg_flame_lay_out(&flame, &list, &(MgFlameScene){difference, .theme = &mg_light_theme}, graph);
    paint(&list, graph);
    milliseconds[1] = (double)(g_get_monotonic_time() - start) / 1000;
}

int main(void)
{
    static const char *const names[] = {"charts", "flame"};
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    g_autoptr(MgExecutions) executions = mg_test_requests(rand, N_EXECUTIONS);
    g_autoptr(MgBinning) binning = mg_binning_new(executions);
    double spent[N_STEPS][2];
    take_step(binning, 0.5, spent[0]); /* loads the font */
    for (int step = 0; step < N_STEPS; step++)
        take_step(binning, 0.1 + 0.9 * (step + 1) / N_STEPS, spent[step]);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        double total = 0;
        double worst = 0;
        for (int step = 0; step < N_STEPS; step++) {
            total += spent[step][i];
            worst = MAX(worst, spent[step][i]);
        }
        printf("%s %.3f\nworst-%s %.3f\n", names[i], total / N_STEPS, names[i], worst);
    }
    return 0;
}
