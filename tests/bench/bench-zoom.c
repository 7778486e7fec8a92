/* bench-zoom TRACE: times a zoom as the window does it, from the choice of a range to the first
 * picture of its aggregates, for ranges from nearly all of the trace to a thousandth of it. */
#include "draw/mg-overview.h"
#include "draw/mg-paint.h"
#include "draw/mg-palette.h"
#include "workspace/mg-analysis.h"

#include <stdio.h>

enum {
    WIDTH = 1600,
    HEIGHT = 900
};

static double time_zoom(const MgAnalysis *whole, MgScope scope)
{
    const int64_t start = g_get_monotonic_time();
    g_autoptr(MgChoices) choices = mg_choices_dup(whole->choices);
    choices->model.scope = scope;
    g_autoptr(MgAnalysis) analysis = mg_analysis_new(choices, whole);
    mg_analysis_complete(analysis, NULL, NULL);
    g_auto(MgExploration) seen = {0};
    mg_explorer_look(analysis->explorer, &seen);
    g_auto(MgPalette) palette = {0};
    mg_palette_init(&palette, analysis->whole, analysis->model, choices);
    g_auto(MgDrawList) list = {0};
    g_auto(MgOverview) overview = {0};
    mg_overview_lay_out(
        &overview, &list,
        &(MgScene){analysis->quality, seen.partition, palette.of_model_kind, &mg_light_theme},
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
    g_autoptr(MgChoices) choices = mg_choices_new((const char *[]){argc > 1 ? argv[1] : "-", NULL});
    g_autoptr(MgAnalysis) whole = mg_analysis_new(choices, NULL);
    g_autoptr(GError) error = NULL;
    if (!mg_analysis_complete(whole, NULL, &error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    printf("open %.3f\n", (double)(g_get_monotonic_time() - start) / 1000);
    const MgTime duration = whole->trace->duration;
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
