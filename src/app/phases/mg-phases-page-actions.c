#include "app/phases/mg-phases-page.h"

#include "app/phases/mg-phase-pictures.h"
#include "app/widgets/mg-chooser.h"
#include "derive/mg-system-calls.h"
#include "study/mg-zooming.h"
#include "study/results/mg-execution-results.h"
#include "study/results/mg-phase-results.h"
#include "study/results/mg-trace-results.h"

/* From 1; 0 chooses none. */
static void choose_phase(GSimpleAction *action, GVariant *number, void *page)
{
    if (mg_get_phases(mg_pane_at(page)) != NULL)
        mg_pane_choose_phase(page, (uint32_t)g_variant_get_int32(number) - 1);
}

/* The chosen phase, or else the outliers, against the rest. */
static void compare_phase(GSimpleAction *action, GVariant *unused, void *page)
{
    MgSession *session = mg_pane_get_session(page);
    const MgInputs *inputs = mg_pane_at(page);
    g_autofree char *filter = g_strdup_printf("phase=%u", mg_get_chosen_phase(inputs) + 1);
    if (mg_get_definition(inputs) == NULL &&
        mg_trace_find_call_source(mg_get_trace(inputs)) >= MG_CALLS_FROM_STRACE)
        mg_study_set_text(mg_session_edit(session), &mg_each_setting, "request", NULL);
    mg_session_set_groups(session, "rest", filter);
    mg_show_page(page, "compare");
}

/* An attempt that fails leaves the last prediction as it is. */
static void take_attempt(MgSession *session, MgRunId run, void *unused)
{
    MgStudy *study = mg_session_get_shown(session);
    MgPrediction *attempt = mg_get_attempt(MG_AT(study, run));
    const GError *failure = mg_study_get_failure(study, &mg_attempt_result, run);
    if (attempt != NULL)
        mg_session_provide(session, &mg_prediction_result, run, mg_prediction_ref(attempt));
    mg_session_set_notice(session, failure != NULL ? failure->message : NULL);
}

/* Replays a stored model, or with NULL trains one. */
static void predict(void *page, const char *model_path)
{
    MgSession *session = mg_pane_get_session(page);
    if (mg_get_phases(mg_pane_at(page)) == NULL)
        return;
    mg_session_amend(session, &mg_trained_model_setting, model_path);
    mg_session_await(session, &mg_attempt_result, mg_pane_get_run(page), take_attempt, NULL);
}

static void train(GSimpleAction *action, GVariant *path, void *page)
{
    predict(page, path != NULL ? g_variant_get_string(path, NULL) : NULL);
}

static void stop_training(GSimpleAction *action, GVariant *unused, void *page)
{
    mg_session_await(mg_pane_get_session(page), &mg_attempt_result, mg_pane_get_run(page), NULL,
                     NULL);
}

static void take_model(void *page, const GSList *files)
{
    if (mg_files_get_path(files) != NULL)
        predict(page, mg_files_get_path(files));
}

static void choose_model(GSimpleAction *action, GVariant *unused, void *page)
{
    mg_chooser_ask(page, _("Choose a Trained Model"), GTK_FILE_CHOOSER_ACTION_OPEN, take_model);
}

static const GActionEntry actions[] = {
    {"phase", choose_phase, "i"},
    {"compare-phase", compare_phase},
    {"train", train},
    {"replay", train, "s"},
    {"stop-training", stop_training},
    {"choose-model", choose_model},
    {NULL},
};

const MgPageType mg_phases_page = {
    "phases", N_("_Phases"), "view-continuous-symbolic", mg_phases_page_get_type, "phases", actions,
};
