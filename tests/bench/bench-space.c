/* bench-space TRACE: times solves in space mode, each with the layout of its treemap apart. */
#include "draw/overview/mg-overview.h"

#include "draw/views/mg-overview-views.h"
#include "study/results/mg-shape-results.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    static const MgReads reads = {{&mg_outliers_result, &mg_palette_result}};
    g_autoptr(MgStudy) study = mg_study_new();
    mg_study_add_run(study, (const char *[]){argc > 1 ? argv[1] : "-", NULL});
    mg_study_set_text(study, &mg_mode_setting, "space", NULL);
    if (!mg_study_compute(study, &reads, 0, NULL, NULL))
        return 1;
    const MgInputs *inputs = MG_AT(study, 0);
    g_autoptr(MgSolver) solver = mg_solver_new(mg_get_quality(inputs));
    int64_t solve = 0;
    int64_t layout = 0;
    for (int tenths = 10; tenths >= 0; tenths--) {
        const int64_t start = g_get_monotonic_time();
        g_autoptr(MgPartition) partition = mg_solver_solve(solver, tenths / 10.0, NULL);
        const int64_t middle = g_get_monotonic_time();
        g_auto(MgDrawList) list = {0};
        g_auto(MgOverview) overview = {0};
        mg_overview_lay_out(&overview, &list,
                            &(MgScene){mg_get_quality(inputs), partition,
                                       mg_get_palette(inputs)->of_model_kind, &mg_light_theme,
                                       .outliers = mg_get_outliers(inputs)},
                            (MgRect){0, 0, 1600, 900});
        layout = MAX(layout, g_get_monotonic_time() - middle);
        solve = MAX(solve, middle - start);
    }
    printf("solve %.3f\nlayout %.3f\n", (double)solve / 1000, (double)layout / 1000);
    return 0;
}
