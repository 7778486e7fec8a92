/* bench-space TRACE: times solves in space mode, each with the layout of its treemap apart. */
#include "draw/mg-overview.h"
#include "draw/mg-palette.h"
#include "workspace/mg-analysis.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    g_autoptr(MgChoices) choices = mg_choices_new((const char *[]){argc > 1 ? argv[1] : "-", NULL});
    mg_choices_set_text(choices, MG_SET_MODE, "space", NULL);
    g_autoptr(MgAnalysis) analysis = mg_analysis_new(choices, NULL);
    if (!mg_analysis_complete(analysis, NULL, NULL))
        return 1;
    g_autoptr(MgSolver) solver = mg_solver_new(analysis->quality);
    g_auto(MgPalette) palette = {0};
    mg_palette_init(&palette, analysis->model, analysis->model, choices);
    int64_t solve = 0;
    int64_t layout = 0;
    for (int tenths = 10; tenths >= 0; tenths--) {
        const int64_t start = g_get_monotonic_time();
        g_autoptr(MgPartition) partition = mg_solver_solve(solver, tenths / 10.0, NULL);
        const int64_t middle = g_get_monotonic_time();
        g_auto(MgDrawList) list = {0};
        g_auto(MgOverview) overview = {0};
        mg_overview_lay_out(
            &overview, &list,
            &(MgScene){analysis->quality, partition, palette.of_model_kind, &mg_light_theme},
            (MgRect){0, 0, 1600, 900});
        layout = MAX(layout, g_get_monotonic_time() - middle);
        solve = MAX(solve, middle - start);
    }
    printf("solve %.3f\nlayout %.3f\n", (double)solve / 1000, (double)layout / 1000);
    return 0;
}
