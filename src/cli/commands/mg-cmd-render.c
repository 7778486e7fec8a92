#include "base/mg-text.h"
#include "cli/mg-comparing.h"
#include "draw/mg-view-list.h"
#include "draw/views/mg-flame-views.h"
#include "draw/views/mg-overview-views.h"
#include "draw/views/mg-series-views.h"
#include "study/mg-batch.h"
#include "study/results/mg-finding-results.h"
#include "study/results/mg-look-settings.h"
#include "study/results/mg-record-results.h"
#include "study/results/mg-request-results.h"
#include "study/results/mg-series-results.h"

#define MAX_SCALE 8

static bool check_view(const MgStudy *study, const char *const *texts, GError **error);

static const MgSetting view_setting = {"view",
                                       MG_SETTING_TEXT,
                                       N_("VIEW"),
                                       N_("overview (the default), curves, treemap, gantt, "
                                          "messages, flame, requests, waterfall, phases or series"),
                                       "overview",
                                       .check = check_view};

static const MgSetting finding_setting = {
    "finding",  MG_SETTING_COUNT,
    N_("RANK"), N_("Show this finding, at the level that sets it apart"),
    .least = 1, .most = UINT32_MAX};

static const MgSetting mark_findings_setting = {
    "mark-findings", MG_SETTING_SWITCH, .help = N_("Frame the best findings, as the window does")};

static const MgSetting width_setting = {"width",
                                        MG_SETTING_COUNT,
                                        N_("PIXELS"),
                                        N_("The figure’s width (1400)"),
                                        "1400",
                                        .least = MG_FIGURE_MIN_SIZE,
                                        .most = MG_FIGURE_MAX_SIZE};

static const MgSetting height_setting = {"height",
                                         MG_SETTING_COUNT,
                                         N_("PIXELS"),
                                         N_("The figure’s height (800)"),
                                         "800",
                                         .least = MG_FIGURE_MIN_SIZE,
                                         .most = MG_FIGURE_MAX_SIZE};

static const MgSetting scale_setting = {"scale",
                                        MG_SETTING_COUNT,
                                        N_("N"),
                                        N_("Give a PNG N times the pixels each way, for print"),
                                        "1",
                                        .least = 1,
                                        .most = MAX_SCALE};

static const MgSetting dark_setting = {"dark", MG_SETTING_SWITCH,
                                       .help = N_("Draw on a dark background")};

static bool check_view(const MgStudy *study, const char *const *texts, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (const MgViewType *const *view = mg_views; *view != NULL; view++)
        g_ptr_array_add(names, (char *)(*view)->name);
    g_autofree char *expected = mg_words_dup_alternatives((const char *const *)names->pdata);
    return mg_view_find(*texts) != NULL ||
           mg_setting_reject(&view_setting, *texts, expected, error);
}

static void add_options(const MgCommand *command, GPtrArray *settings)
{
    for (const MgViewType *const *view = mg_views; *view != NULL; view++) {
        mg_options_add(command, &(*view)->reads, settings);
        mg_options_add(command, &(*view)->figure_reads, settings);
    }
}

static const MgViewType *get_view(const MgInvocation *invocation)
{
    const MgViewType *view = mg_view_find(mg_get_text(&invocation->inputs, &view_setting));
    /* With no overview beside it to select in, a treemap is the overview in space mode. */
    if (view == &mg_treemap_view) {
        mg_study_set_text(invocation->inputs.study, &mg_mode_setting, "space", NULL);
        return &mg_overview_view;
    }
    return view == &mg_flame_view && mg_was_typed(invocation, &mg_against_setting)
               ? &mg_selection_flame_view
               : view;
}

static bool check_render(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    const MgViewType *view = get_view(invocation);
    const char *path = mg_get_text(first, &mg_output_setting);
    MgSetting fitting_scale = scale_setting;
    fitting_scale.most =
        MIN(MAX_SCALE, MG_FIGURE_MAX_SIZE / MAX(mg_get_count(first, &width_setting),
                                                mg_get_count(first, &height_setting)));
    if (mg_was_typed(invocation, &mg_runs_setting) && view != &mg_flame_view &&
        view != &mg_series_view)
        return mg_fail(error, MG_ERROR_USAGE, _("--runs needs --view flame or --view series."));
    if (!mg_take_groups_of_runs(invocation, error) ||
        (view == &mg_series_view && !mg_take_series(invocation, error)) ||
        !mg_check_definition(invocation, error) ||
        !mg_setting_parse(&fitting_scale, mg_get_text(first, &scale_setting), &(MgSettingValue){0},
                          error))
        return false;
    if (view->runs == MG_OF_ONE_RUN && mg_count_runs(first) > 1)
        return mg_fail(
            error, MG_ERROR_USAGE,
            _("That view is of one run. Add --merge to read the traces as one timeline."));
    if (path == NULL)
        return mg_fail(error, MG_ERROR_USAGE, _("Name the figure’s file, as in -o overview.png."));
    return mg_view_writes_text(view, path) || mg_figure_check_path(path, error);
}

static bool select_finding(const MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    const uint32_t rank = mg_get_count(first, &finding_setting);
    if (mg_inputs_need(first, &mg_findings_result, error) == NULL)
        return false;
    MgSelection *selection = mg_selection_new_for_finding(first, rank);
    if (selection == NULL)
        return mg_fail(error, MG_ERROR_INPUT,
                       _("%s has no finding %u. “margay-cli findings” lists them."),
                       mg_get_trace(first)->name, rank);
    mg_study_provide(first->study, &mg_selection_result, 0, selection);
    if (mg_was_typed(invocation, &mg_p_setting))
        return true;
    if (!mg_study_compute(first->study, &(MgReads){{&mg_finding_p_result}}, 0, first->progress,
                          error))
        return false;
    if (mg_get_finding_p(first) != NULL)
        mg_study_set_number(first->study, &mg_p_setting, *mg_get_finding_p(first));
    return true;
}

/* Unless it is given groups, a single run is one group. */
static bool prepare_flame(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    mg_study_set_text(first->study, &mg_flame_match_setting, mg_get_text(first, &mg_match_setting),
                      NULL);
    if (mg_batch_count(first) == 1 && !mg_is_set(first, &mg_a_setting) &&
        !mg_is_set(first, &mg_b_setting))
        mg_study_set_text(first->study, &mg_b_setting, "none", NULL);
    return mg_need_difference(invocation, error) != NULL;
}

/* The overview marks the findings that are known. */
static bool find_findings(const MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    for (MgRunId run = 0; run < mg_count_runs(first); run++) {
        if (mg_inputs_need(MG_IN_RUN(first, run), &mg_findings_result, error) == NULL)
            return false;
    }
    return true;
}

/* The views that stand side by side are those of the model. */
static bool prepare(MgInvocation *invocation, const MgViewType *view, GError **error)
{
    if (view == &mg_flame_view || mg_was_typed(invocation, &mg_against_setting))
        return prepare_flame(invocation, error);
    if (view->runs != MG_OF_EACH_RUN)
        return true;
    mg_invocation_tidy(invocation);
    return mg_invocation_check_overlap(invocation, error) &&
           (!mg_was_typed(invocation, &mark_findings_setting) ||
            find_findings(invocation, error)) &&
           (!mg_was_typed(invocation, &finding_setting) || select_finding(invocation, error));
}

static bool run_render(MgInvocation *invocation, GError **error)
{
    const MgInputs *first = &invocation->inputs;
    const MgViewType *view = get_view(invocation);
    const char *path = mg_get_text(first, &mg_output_setting);
    g_auto(MgFigure) figure = {.theme = mg_get_switch(first, &dark_setting) ? &mg_dark_theme
                                                                            : &mg_light_theme,
                               .width = (int)mg_get_count(first, &width_setting),
                               .height = (int)mg_get_count(first, &height_setting),
                               .scale = (int)mg_get_count(first, &scale_setting),
                               .may_shrink = !mg_was_typed(invocation, &height_setting)};
    if ((view != &mg_series_view &&
         (!mg_invocation_read(invocation, true, error) || !prepare(invocation, view, error))) ||
        !mg_view_save(view, first->study, 0, &figure, path, first->progress, error))
        return false;
    if (view == &mg_series_view)
        mg_warn_of_batch(invocation, &mg_batch_digests_result);
    if (mg_invocation_get_format(invocation) != MG_WRITE_JSON)
        return true;
    if (!mg_invocation_begin_printing(invocation, error))
        return false;
    g_autofree char *name = mg_text_dup_utf8(mg_span(path));
    mg_writer_put(invocation->writer, (MgName){"output"}, MG_TEXT(name));
    mg_writer_put(invocation->writer, (MgName){"width"}, MG_INTEGER(figure.width));
    mg_writer_put(invocation->writer, (MgName){"height"}, MG_INTEGER(figure.height));
    return true;
}

const MgCommand mg_render_command = {
    "render",
    N_("Draw a view as PNG, SVG or PDF"),
    .reads.settings = {&view_setting, &mg_runs_setting, &finding_setting, &mark_findings_setting,
                       &mg_no_tidy_setting, &mg_against_setting, &mg_against_resource_setting,
                       &width_setting, &height_setting, &scale_setting, &dark_setting,
                       &mg_paper_size_setting, &mg_font_size_setting, &mg_title_setting,
                       &mg_no_legend_setting},
    .ignores.settings = {&mg_filter_setting, &mg_long_setting, &mg_csv_setting, &mg_all_setting},
    .add_options = add_options,
    .operands = MG_TAKES_RUNS,
    .check = check_render,
    .run = run_render,
};
