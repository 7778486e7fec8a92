#include "workspace/mg-analysis.h"

MgChoices *mg_choices_new(const char *const *paths)
{
    MgChoices *choices = g_new0(MgChoices, 1);
    choices->paths = g_strdupv((char **)paths);
    choices->import.offsets = choices->offsets = g_new0(MgTime, g_strv_length(choices->paths));
    choices->p = MG_DEFAULT_P;
    return choices;
}

MgChoices *mg_choices_dup(const MgChoices *choices)
{
    MgChoices *copy = g_memdup2(choices, sizeof *choices);
    copy->paths = g_strdupv(choices->paths);
    copy->import.offsets = copy->offsets =
        g_memdup2(choices->offsets, g_strv_length(choices->paths) * sizeof(MgTime));
    copy->import.symbols = copy->symbols = g_strdup(choices->symbols);
    copy->model.track = copy->track = g_strdup(choices->track);
    return copy;
}

void mg_choices_free(MgChoices *choices)
{
    g_strfreev(choices->paths);
    g_free(choices->offsets);
    g_free(choices->symbols);
    g_free(choices->track);
    g_free(choices);
}

void mg_choices_set_track(MgChoices *choices, const char *track)
{
    g_autofree char *earlier = choices->track;
    choices->model.track = choices->track = g_strdup(track);
}

void mg_choices_set_symbols(MgChoices *choices, const char *folder)
{
    g_autofree char *earlier = choices->symbols;
    choices->import.symbols = choices->symbols = g_strdup(folder);
}

static bool give_same_trace(const MgChoices *a, const MgChoices *b)
{
    return g_strv_equal((const char *const *)a->paths, (const char *const *)b->paths) &&
           memcmp(a->offsets, b->offsets, g_strv_length(a->paths) * sizeof(MgTime)) == 0 &&
           g_strcmp0(a->symbols, b->symbols) == 0 &&
           a->import.has_time_unit == b->import.has_time_unit &&
           a->import.time_unit == b->import.time_unit;
}

static bool give_same_model(const MgModelOptions *a, const MgModelOptions *b)
{
    return a->measure == b->measure && a->n_slices == b->n_slices && a->from == b->from &&
           a->to == b->to && g_strcmp0(a->track, b->track) == 0;
}

MgAnalysis *mg_analysis_new(const MgChoices *choices, const MgAnalysis *earlier)
{
    MgAnalysis *analysis = g_new0(MgAnalysis, 1);
    analysis->choices = mg_choices_dup(choices);
    if (earlier == NULL || !give_same_trace(choices, earlier->choices))
        return analysis;
    analysis->trace = mg_trace_ref(earlier->trace);
    if (!give_same_model(&choices->model, &earlier->choices->model))
        return analysis;
    analysis->model = mg_model_ref(earlier->model);
    if (choices->mode == earlier->choices->mode)
        analysis->quality = mg_quality_ref(earlier->quality);
    return analysis;
}

bool mg_analysis_complete(MgAnalysis *analysis, MgProgress *progress, GError **error)
{
    const MgChoices *choices = analysis->choices;
    if (analysis->trace == NULL)
        analysis->trace =
            mg_import((const char *const *)choices->paths, &choices->import, progress, error);
    if (analysis->trace != NULL && analysis->model == NULL)
        analysis->model = mg_model_new(analysis->trace, &choices->model, progress, error);
    if (analysis->model != NULL && analysis->quality == NULL)
        analysis->quality = mg_quality_new(
            analysis->model,
            mg_trace_is_profile(analysis->model->trace) ? MG_MODE_TIME : choices->mode, false,
            progress, error);
    if (analysis->quality != NULL)
        analysis->explorer = mg_explorer_new(analysis->quality, choices->p, progress, error);
    return analysis->explorer != NULL;
}

void mg_analysis_free(MgAnalysis *analysis)
{
    g_clear_pointer(&analysis->explorer, mg_explorer_free);
    g_clear_pointer(&analysis->quality, mg_quality_unref);
    g_clear_pointer(&analysis->model, mg_model_unref);
    g_clear_pointer(&analysis->trace, mg_trace_unref);
    mg_choices_free(analysis->choices);
    g_free(analysis);
}
