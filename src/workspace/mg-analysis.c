#include "workspace/mg-analysis.h"

MgAnalysis *mg_analysis_new(const MgChoices *choices, const MgAnalysis *earlier)
{
    MgAnalysis *analysis = g_new0(MgAnalysis, 1);
    analysis->choices = mg_choices_dup(choices);
    if (earlier == NULL || !mg_choices_agree(choices, earlier->choices, MG_SET_SYMBOLS))
        return analysis;
    analysis->trace = mg_trace_ref(earlier->trace);
    analysis->index = mg_index_ref(earlier->index);
    if (!mg_choices_agree(choices, earlier->choices, MG_SET_NAME_PATTERN) ||
        (choices->mode != earlier->choices->mode &&
         !mg_model_suits(earlier->model, mg_mode_get_fit(choices->mode))))
        return analysis;
    analysis->whole = mg_model_ref(earlier->whole);
    if (!mg_scope_equal(&choices->model.scope, &earlier->choices->model.scope))
        return analysis;
    analysis->model = mg_model_ref(earlier->model);
    if (choices->mode == earlier->choices->mode)
        analysis->quality = mg_quality_ref(earlier->quality);
    return analysis;
}

static bool load(MgAnalysis *analysis, MgProgress *progress, GError **error)
{
    MgChoices *choices = analysis->choices;
    analysis->trace =
        mg_import((const char *const *)choices->paths, &choices->import, progress, error);
    if (analysis->trace == NULL)
        return false;
    if (analysis->should_tidy)
        mg_choices_tidy(choices, analysis->trace);
    mg_scope_clear(&choices->model.scope);
    choices->model.scope = mg_named_scope_resolve(&analysis->named_scope, analysis->trace);
    analysis->index = mg_index_new(analysis->trace, progress, error);
    return analysis->index != NULL;
}

static bool slice(MgAnalysis *analysis, MgProgress *progress, GError **error)
{
    MgModelOptions *options = &analysis->choices->model;
    options->fit = mg_mode_get_fit(analysis->choices->mode);
    options->drops_empty = !mg_scope_equal(&options->scope, &(MgScope){0});
    if (analysis->whole == NULL) {
        MgModelOptions unscoped = *options;
        unscoped.scope = (MgScope){0};
        unscoped.drops_empty = false;
        analysis->whole = mg_model_new(analysis->trace, &unscoped, progress, error);
    }
    if (analysis->whole != NULL && analysis->model == NULL)
        analysis->model = options->drops_empty
                              ? mg_model_new(analysis->trace, options, progress, error)
                              : mg_model_ref(analysis->whole);
    return analysis->model != NULL;
}

bool mg_analysis_complete(MgAnalysis *analysis, MgProgress *progress, GError **error)
{
    const MgChoices *choices = analysis->choices;
    if ((analysis->trace == NULL && !load(analysis, progress, error)) ||
        !slice(analysis, progress, error))
        return false;
    if (analysis->quality == NULL)
        analysis->quality =
            mg_quality_new(analysis->model, mg_choices_get_picture_mode(choices, analysis->model),
                           false, progress, error);
    if (analysis->quality != NULL)
        analysis->explorer = mg_explorer_new(analysis->quality, choices->p, progress, error);
    return analysis->explorer != NULL;
}

void mg_analysis_free(MgAnalysis *analysis)
{
    g_clear_pointer(&analysis->explorer, mg_explorer_free);
    g_clear_pointer(&analysis->quality, mg_quality_unref);
    g_clear_pointer(&analysis->model, mg_model_unref);
    g_clear_pointer(&analysis->whole, mg_model_unref);
    g_clear_pointer(&analysis->index, mg_index_unref);
    g_clear_pointer(&analysis->trace, mg_trace_unref);
    mg_named_scope_clear(&analysis->named_scope);
    mg_choices_free(analysis->choices);
    g_free(analysis);
}
