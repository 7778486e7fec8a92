#include "draw/mg-view.h"

bool mg_view_writes_text(const MgViewType *view, const char *path)
{
    g_return_val_if_fail(view != NULL && path != NULL, false);
    return view->text_extension != NULL && g_str_has_suffix(path, view->text_extension);
}

bool mg_view_save(const MgViewType *view, MgStudy *study, MgRunId run, MgFigure *figure,
                  const char *path, MgProgress *progress, GError **error)
{
    g_return_val_if_fail(view != NULL && study != NULL && figure != NULL && path != NULL, false);
    const MgRunId first = view->runs == MG_OF_ONE_RUN ? run : 0;
    const int count = view->runs == MG_OF_EACH_RUN ? (int)mg_study_count_runs(study) : 1;
    const MgFigure blank = *figure;
    for (int i = 0; i < count; i++) {
        const MgInputs inputs = {study, first + (MgRunId)i, .progress = progress};
        if (!mg_study_compute(study, &view->reads, inputs.run, progress, error) ||
            !mg_study_compute(study, &view->figure_reads, inputs.run, progress, error))
            return false;
        if (mg_view_writes_text(view, path))
            return view->write_text(&inputs, path, error);
        g_auto(MgFigure) part = blank;
        MgFigure *drawn = i == 0 ? figure : &part;
        drawn->width = blank.width * (i + 1) / count - blank.width * i / count;
        if (!view->draw_figure(drawn, &inputs, error))
            return false;
        if (i > 0)
            mg_figure_append(figure, &part);
    }
    return mg_figure_save(figure, path, error);
}
