/* bench-zoom TRACE: times a zoom as the window does it, from the choice of a range to the first
 * picture of its aggregates, for ranges from nearly all of the trace to a thousandth of it. */
#include "draw/mg-paint.h"
#include "draw/overview/mg-overview.h"
#include "draw/views/mg-overview-views.h"
#include "import/mg-import.h"

#include <stdio.h>

enum {
    WIDTH = 1600,
    HEIGHT = 900
};

static const MgReads picture_reads = {{&mg_explorer_result, &mg_palette_result}};

static double time_zoom(const MgStudy *whole, MgScope scope)
{
    const int64_t start = g_get_monotonic_time();
    g_autoptr(MgStudy) study = mg_study_dup(whole);
    const MgInputs *inputs = MG_AT(study, 0);
    mg_zoom_history_restart(study, &scope);
    mg_study_compute(study, &picture_reads, 0, NULL, NULL);
    g_auto(MgExploration) seen = {0};
    mg_explorer_look(mg_get_explorer(inputs), &seen);
    g_auto(MgDrawList) list = {0};
    g_auto(MgOverview) overview = {0};
    mg_overview_lay_out(&overview, &list,
                        &(MgScene){mg_get_quality(inputs), seen.partition,
                                   mg_get_palette(inputs)->of_model_kind, &mg_light_theme},
                        (MgRect){0, 0, WIDTH, HEIGHT});
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
    mg_paint(surface, &list, &mg_light_theme);
    cairo_surface_destroy(surface);
    return (double)(g_get_monotonic_time() - start) / 1000;
}

int main(int argc, char **argv)
{
    mg_import_serve_if_child(argc, argv);
    const int64_t start = g_get_monotonic_time();
    g_autoptr(MgStudy) whole = mg_study_new();
    mg_study_add_run(whole, (const char *[]){argc > 1 ? argv[1] : "-", NULL});
    g_autoptr(GError) error = NULL;
    if (!mg_study_compute(whole, &picture_reads, 0, NULL, &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    printf("open %.3f\n", (double)(g_get_monotonic_time() - start) / 1000);
    const MgTime duration = mg_get_model(MG_AT(whole, 0))->trace->duration;
    time_zoom(whole, (MgScope){0, duration / 2}); /* loads the font */
    double total = 0;
    double worst = 0;
    int count = 0;
    for (MgTime length = duration * 9 / 10; length > duration / 1000; length /= 2, count++) {
        const double spent =
            time_zoom(whole, (MgScope){(duration - length) / 2, (duration + length) / 2});
        total += spent;
        worst = MAX(worst, spent);
    }
    printf("mean %.3f\nworst %.3f\n", total / MAX(count, 1), worst);
    return 0;
}
