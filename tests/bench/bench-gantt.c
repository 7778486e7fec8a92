/* bench-gantt STATES RESOURCES DEPTH, or TRACE: times a frame of the Gantt chart at 1600 × 900,
 * from listing its rows to its last pixel, at every zoom from the whole trace down to a few states.
 */
#include "draw/gantt/mg-gantt.h"
#include "draw/mg-paint.h"
#include "draw/mg-palette.h"
#include "import/mg-import.h"
#include "support/mg-test-support.h"

#include <stdio.h>

enum {
    WIDTH = 1600,
    HEIGHT = 900,
    N_PLACES = 5
};

static double time_frame(MgGantt *gantt, MgDrawList *list, MgGanttScene scene, const MgScope *scope)
{
    const int64_t start = g_get_monotonic_time();
    g_auto(MgGanttRows) rows = {0};
    mg_gantt_rows_list(&rows, scene.index, scene.model, scope, &(MgRowChoices){0});
    scene.rows = &rows;
    scene.from = scope->from;
    scene.to = scope->to;
    mg_draw_list_reset(list);
    mg_gantt_lay_out(gantt, list, &scene, (MgRect){0, 0, WIDTH, HEIGHT});
    g_autofree unsigned char *pixels = g_malloc((size_t)WIDTH * HEIGHT * 4);
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT, WIDTH * 4);
    mg_paint(surface, list, scene.theme);
    cairo_surface_destroy(surface);
    return (double)(g_get_monotonic_time() - start) / 1000;
}

static MgTrace *make_trace(int argc, char **argv)
{
    if (argc == 2)
        return mg_import((const char *[]){argv[1], NULL}, &(MgImportOptions){.uses_cache = true},
                         NULL, NULL);
    g_assert(argc == 4);
    g_autoptr(GRand) rand = g_rand_new_with_seed(4);
    return mg_test_busy_trace(rand, g_ascii_strtoull(argv[1], NULL, 10),
                              (uint32_t)g_ascii_strtoull(argv[2], NULL, 10),
                              (uint32_t)g_ascii_strtoull(argv[3], NULL, 10));
}

int main(int argc, char **argv)
{
    g_autoptr(MgTrace) trace = make_trace(argc, argv);
    const int64_t start = g_get_monotonic_time();
    g_autoptr(MgIndex) index = mg_index_new(trace, NULL, NULL);
    printf("index %.3f\n", (double)(g_get_monotonic_time() - start) / 1000);

    g_autoptr(MgModel) model = mg_model_new(trace, &(MgModelOptions){0}, NULL, NULL);
    g_autoptr(MgSolver) solver = mg_test_solver_new(model, (MgQualityOptions){MG_MODE_SPACETIME});
    g_autoptr(MgPartition) partition = mg_solver_solve(solver, MG_DEFAULT_P, NULL);
    g_autoptr(MgPalette) palette = mg_palette_new(model, model, (MgPaletteOptions){0});
    const MgGanttScene scene = {
        index, model, NULL, palette->of_trace_kind, &mg_light_theme, .partition = partition};
    g_auto(MgGantt) gantt = {0};
    g_auto(MgDrawList) list = {0};
    time_frame(&gantt, &list, scene, &(MgScope){0, trace->duration}); /* loads the font */

    double total = 0;
    double worst = 0;
    int n_zooms = 0;
    for (MgTime length = trace->duration; length > 1000; length = length * 2 / 3, n_zooms++) {
        double spent = 0;
        for (int place = 0; place < N_PLACES; place++) {
            const MgTime from = (trace->duration - length) / (N_PLACES - 1) * place;
            spent += time_frame(&gantt, &list, scene, &(MgScope){from, from + length}) / N_PLACES;
        }

        total += spent;
        worst = MAX(worst, spent);
    }
    printf("mean %.3f\nworst %.3f\n", total / MAX(n_zooms, 1), worst);
    return 0;
}
