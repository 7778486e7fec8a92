#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"
#include "draw/mg-figure.h"
#include "draw/mg-palette.h"

static bool draw_overview(MgRun *run, MgFigure *figure, GError **error)
{
    g_autoptr(MgPartition) partition = mg_run_solve(run, error);
    if (partition == NULL)
        return false;
    g_autofree MgColour *colours = mg_palette_new(run->model, !run->arguments.uses_own_colours);
    mg_figure_draw_overview(figure, &(MgScene){run->quality, partition, colours, figure->theme},
                            partition->p);
    return true;
}

static bool draw_curves(MgRun *run, MgFigure *figure, GError **error)
{
    if (!mg_run_tabulate(run, error))
        return false;
    g_autoptr(MgExplorer) explorer =
        mg_explorer_new(run->quality, run->arguments.p, run->progress, error);
    if (explorer == NULL || !mg_explorer_settle(explorer, run->progress, error))
        return false;
    g_auto(MgExploration) exploration = {0};
    mg_explorer_look(explorer, &exploration);
    mg_figure_draw_curves(figure, run->model, &exploration);
    return true;
}

static bool run_render(MgRun *run, GError **error)
{
    const MgArguments *arguments = &run->arguments;
    g_auto(MgFigure) figure = {.theme = arguments->is_dark ? &mg_dark_theme : &mg_light_theme,
                               .width = arguments->width,
                               .height = arguments->height};
    const bool is_drawn = arguments->view == MG_VIEW_CURVES ? draw_curves(run, &figure, error)
                                                            : draw_overview(run, &figure, error);
    if (!is_drawn || !mg_figure_save(&figure, arguments->output, error))
        return false;
    if (arguments->write_format != MG_WRITE_JSON)
        return true;

    if (!mg_run_begin_report(run, NULL, error))
        return false;
    g_autofree char *name = mg_text_dup_utf8(mg_span(arguments->output));
    mg_writer_put(run->writer, (MgName){"output"}, MG_TEXT(name));
    mg_writer_put(run->writer, (MgName){"width"}, MG_INTEGER(figure.width));
    mg_writer_put(run->writer, (MgName){"height"}, MG_INTEGER(figure.height));
    return true;
}

const MgCommand mg_render_command = {"render", N_("Draw a view as PNG, SVG or PDF"),
                                     MG_TAKES_MODEL | MG_TAKES_P | MG_TAKES_FIGURE, run_render};
