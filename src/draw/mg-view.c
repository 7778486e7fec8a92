#include "draw/mg-view.h"

#include "base/mg-error.h"
#include "base/mg-i18n.h"
#include "study/results/mg-look-settings.h"

#include <math.h>

#define PIXELS_PER_POINT (96.0 / 72)
#define PRINT_PIXELS_PER_POINT (300.0 / 72)
#define POINTS_PER_MM (72 / 25.4)
#define POINTS_ON_PAPER 8
#define LEAST_WIDTH 240
#define LEAST_HEIGHT 150

bool mg_view_writes_text(const MgViewType *view, const char *path)
{
    g_return_val_if_fail(view != NULL && path != NULL, false);
    return view->text_extension != NULL && g_str_has_suffix(path, view->text_extension);
}

/* On paper a figure is laid out with the usual type, and then scaled. `theme` is its to change. */
static bool apply_settings(MgFigure *figure, MgTheme *theme, const MgInputs *inputs, GError **error)
{
    const char *title = mg_get_text(inputs, &mg_title_setting);
    const double points = mg_get_number(inputs, &mg_font_size_setting);
    figure->title = g_strcmp0(title, "none") == 0 ? "" : title;
    figure->hides_legend = mg_get_switch(inputs, &mg_no_legend_setting);
    if (!mg_is_set(inputs, &mg_paper_size_setting)) {
        theme->font_size = points > 0 ? points * PIXELS_PER_POINT : theme->font_size;
        return true;
    }
    mg_paper_size_parse(mg_get_text(inputs, &mg_paper_size_setting), &figure->paper.x,
                        &figure->paper.y);
    figure->paper = (MgPoint){figure->paper.x * POINTS_PER_MM, figure->paper.y * POINTS_PER_MM};
    const double zoom = (points > 0 ? points : POINTS_ON_PAPER) / theme->font_size;
    figure->width = (int)lround(figure->paper.x / zoom);
    figure->height = (int)ceil(figure->paper.y / figure->paper.x * figure->width);
    figure->scale = MIN((int)ceil(zoom * PRINT_PIXELS_PER_POINT),
                        MG_FIGURE_MAX_SIZE / MAX(figure->width, figure->height));
    figure->may_shrink = false;
    return (figure->width >= LEAST_WIDTH && figure->height >= LEAST_HEIGHT) ||
           mg_fail(error, MG_ERROR_USAGE,
                   _("The figure is too small for its text. Enlarge it, or lower the size of the "
                     "text."));
}

bool mg_view_draw(const MgViewType *view, MgStudy *study, MgRunId run, MgFigure *figure,
                  MgProgress *progress, GError **error)
{
    g_return_val_if_fail(view != NULL && study != NULL && figure != NULL, false);
    const MgRunId first = view->runs == MG_OF_ONE_RUN ? run : 0;
    const int count = view->runs == MG_OF_EACH_RUN ? (int)mg_study_count_runs(study) : 1;
    const MgFigure blank = *figure;
    for (int i = 0; i < count; i++) {
        const MgInputs inputs = {study, first + (MgRunId)i, .progress = progress};
        if (!mg_study_compute(study, &view->reads, inputs.run, progress, error) ||
            !mg_study_compute(study, &view->figure_reads, inputs.run, progress, error))
            return false;

        g_auto(MgFigure) part = blank;
        MgFigure *drawn = i == 0 ? figure : &part;
        drawn->width = blank.width * (i + 1) / count - blank.width * i / count;
        if (!view->draw_figure(drawn, &inputs, error))
            return false;
        if (i > 0)
            mg_figure_append(figure, &part);
    }
    return true;
}

bool mg_view_save(const MgViewType *view, MgStudy *study, MgRunId run, MgFigure *figure,
                  const char *path, MgProgress *progress, GError **error)
{
    g_return_val_if_fail(view != NULL && study != NULL && figure != NULL && path != NULL, false);
    const MgInputs inputs = {study, view->runs == MG_OF_ONE_RUN ? run : 0, .progress = progress};
    if (mg_view_writes_text(view, path))
        return mg_study_compute(study, &view->reads, inputs.run, progress, error) &&
               mg_study_compute(study, &view->figure_reads, inputs.run, progress, error) &&
               view->write_text(&inputs, path, error);
    const MgTheme *usual = figure->theme;
    MgTheme theme = *usual;
    figure->theme = &theme;
    const bool is_saved = apply_settings(figure, &theme, &inputs, error) &&
                          mg_view_draw(view, study, run, figure, progress, error) &&
                          mg_figure_save(figure, path, error);
    figure->theme = usual;
    return is_saved;
}
