/* Times what a slider step between known levels costs the window: looking the level up, then laying
 * out and painting the overview at 1600 × 900 and the curves, each into fresh memory. */
#include "draw/mg-curves.h"
#include "draw/mg-paint.h"
#include "draw/overview/mg-overview.h"
#include "draw/views/mg-overview-views.h"
#include "import/mg-import.h"

#include <stdio.h>

enum {
    WIDTH = 1600,
    HEIGHT = 900,
    CURVES_HEIGHT = 100,
    N_POSITIONS = 100,
    N_TRIES = 3
};

static void paint(MgDrawList *list, int height)
{
    g_autofree unsigned char *pixels = g_malloc((size_t)WIDTH * height * 4);
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_ARGB32, WIDTH, height, WIDTH * 4);
    mg_paint(surface, list, &mg_light_theme);
    cairo_surface_destroy(surface);
    mg_draw_list_reset(list);
}

int main(int argc, char **argv)
{
    mg_import_serve_if_child(argc, argv);
    static const MgReads reads = {{&mg_explorer_result, &mg_palette_result}};
    g_autoptr(MgStudy) study = mg_study_new();
    mg_study_add_run(study, (const char *[]){argc > 1 ? argv[1] : "-", NULL});
    g_autoptr(GError) error = NULL;
    if (!mg_study_compute(study, &reads, 0, NULL, &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    const MgInputs *inputs = MG_AT(study, 0);
    MgExplorer *explorer = mg_get_explorer(inputs);
    g_auto(MgDrawList) list = {0};
    g_auto(MgOverview) overview = {0};
    g_auto(MgExploration) seen = {0};
    double total = 0;
    double worst = 0;
    for (int position = 0; position <= N_POSITIONS; position++) {
        mg_explorer_seek_detail(explorer, (double)position / N_POSITIONS);
        mg_explorer_settle(explorer, NULL, NULL);
        double spent = 0;
        /* The first try at the first position also loads the font, and is not counted. */
        for (int try = position == 0 ? -1 : 0; try < N_TRIES; try++) {
            const int64_t start = g_get_monotonic_time();
            mg_explorer_look(explorer, &seen);
            mg_overview_lay_out(&overview, &list,
                                &(MgScene){mg_get_quality(inputs), seen.partition,
                                           mg_get_palette(inputs)->of_model_kind, &mg_light_theme},
                                (MgRect){0, 0, WIDTH, HEIGHT});
            paint(&list, HEIGHT);
            mg_curves_lay_out(&list, &mg_light_theme, &seen, (MgRect){200, 10, WIDTH - 300, 70}, 0);
            paint(&list, CURVES_HEIGHT);
            spent += try >= 0 ? (double)(g_get_monotonic_time() - start) / 1000 / N_TRIES : 0;
        }
        total += spent;
        worst = MAX(worst, spent);
    }
    printf("mean %.3f\nworst %.3f\n", total / (N_POSITIONS + 1), worst);
    return 0;
}
