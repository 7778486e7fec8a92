#include "study/mg-slider.h"

#include "base/mg-text.h"
#include "study/results/mg-aggregate-results.h"

#include <math.h>

typedef struct {
    MgSession *session;
    GPtrArray *running; /* the answers whose explorers have been started */
} Slider;

static MgExplorer *get_leading(const MgSession *session)
{
    return mg_get_explorer(MG_AT(mg_session_get_shown(session), 0));
}

static MgCurves *look(MgExplorer *explorer, bool is_by_thumb)
{
    MgCurves *curves = MG_BOX(MgCurves, .is_by_thumb = is_by_thumb);
    mg_explorer_look(explorer, &curves->exploration);
    return curves;
}

static void publish(MgSession *session, bool is_by_thumb)
{
    MgStudy *study = mg_session_get_shown(session);
    MgCurves *curves = look(get_leading(session), is_by_thumb);
    const double p = curves->exploration.p;
    g_autoptr(GString) text = g_string_new(NULL);
    mg_text_append_double(text, p);
    mg_session_freeze(session);
    /* An automatic level stays so, through zooms and changes of the model, until the user moves it.
     */
    if (p != mg_get_level_p(MG_AT(study, 0)))
        mg_session_amend(session, &mg_p_setting, text->str);
    for (MgRunId run = 0; run < mg_study_count_runs(study); run++) {
        const MgInputs *inputs = MG_AT(study, run);
        if (run > 0 && mg_get_curves(inputs) == NULL)
            mg_explorer_seek_p(mg_get_explorer(inputs),
                               mg_get_auto_p(inputs) != NULL ? mg_get_level_p(inputs) : p);
        curves = run > 0 ? look(mg_get_explorer(inputs), false) : curves;
        mg_study_provide(study, &mg_aggregates_result, run,
                         mg_aggregates_new(mg_get_quality(inputs), curves->exploration.partition));
        mg_study_provide(study, &mg_curves_result, run, curves);
    }
    mg_session_thaw(session);
}

static void follow_explorer(void *session)
{
    const MgCurves *curves = mg_get_curves(MG_AT(mg_session_get_shown(session), 0));
    publish(session, curves != NULL && curves->is_by_thumb);
}

/* On the main thread, before another may free the explorer. */
static void stop(void *answer)
{
    mg_explorer_stop(mg_answer_get_value(answer));
    mg_answer_unref(answer);
}

static gboolean has_explorer(const void *answer, const void *explorer)
{
    return mg_answer_get_value(answer) == explorer;
}

/* The explorers have changed, or p has; the curves are missing unless the slider changed it. */
static void follow_study(void *data)
{
    Slider *slider = data;
    MgStudy *study = mg_session_get_shown(slider->session);
    g_autoptr(GPtrArray) earlier = slider->running;
    slider->running = g_ptr_array_new_with_free_func(stop);
    bool is_missing = false;
    for (MgRunId run = 0; run < mg_study_count_runs(study); run++) {
        MgExplorer *explorer = mg_get_explorer(MG_AT(study, run));
        guint at = 0;
        const bool is_running =
            g_ptr_array_find_with_equal_func(earlier, explorer, has_explorer, &at);
        g_ptr_array_add(slider->running,
                        is_running ? g_ptr_array_steal_index(earlier, at)
                                   : mg_study_ref_answer(study, &mg_explorer_result, run));
        if (!is_running)
            mg_explorer_start(explorer, follow_explorer, slider->session);
        is_missing |= mg_get_curves(MG_AT(study, run)) == NULL;
    }
    if (is_missing && mg_get_curves(MG_AT(study, 0)) == NULL)
        mg_explorer_seek_p(get_leading(slider->session), mg_get_level_p(MG_AT(study, 0)));
    if (is_missing)
        follow_explorer(slider->session);
}

static void slider_free(void *slider)
{
    g_ptr_array_unref(((Slider *)slider)->running);
    g_free(slider);
}

void mg_slider_attach(MgSession *session)
{
    static const MgReads reads = {{&mg_explorer_result}, {&mg_p_setting}};
    g_return_if_fail(session != NULL);
    Slider *slider = MG_BOX(Slider, session, g_ptr_array_new_with_free_func(stop));
    mg_watch_resume(mg_session_watch(session, &reads, follow_study, slider, slider_free),
                    MG_EVERY_RUN);
}

void mg_slider_seek_p(MgSession *session, double p)
{
    g_return_if_fail(session != NULL && get_leading(session) != NULL);
    if (isnan(p))
        return;
    mg_explorer_seek_p(get_leading(session), p);
    publish(session, false);
}

void mg_slider_seek_detail(MgSession *session, double detail)
{
    g_return_if_fail(session != NULL && get_leading(session) != NULL);
    mg_explorer_seek_detail(get_leading(session), detail);
    publish(session, true);
}

void mg_slider_step(MgSession *session, int direction)
{
    g_return_if_fail(session != NULL && get_leading(session) != NULL);
    mg_explorer_step(get_leading(session), direction);
    publish(session, false);
}

static void seek_auto(MgSession *session, MgRunId run, void *unused)
{
    const double *p = mg_get_auto_p(MG_AT(mg_session_get_shown(session), 0));
    if (p == NULL)
        return;
    mg_session_freeze(session);
    mg_session_amend(session, &mg_p_setting, "auto");
    mg_slider_seek_p(session, *p);
    mg_session_thaw(session);
}

void mg_slider_seek_auto(MgSession *session)
{
    g_return_if_fail(session != NULL && get_leading(session) != NULL);
    mg_session_await(session, &mg_auto_p_result, 0, seek_auto, NULL);
}
