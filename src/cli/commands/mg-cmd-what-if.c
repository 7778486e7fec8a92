#include "base/mg-patterns.h"
#include "base/mg-text.h"
#include "causes/mg-what-if.h"
#include "cli/mg-invocation.h"
#include "report/mg-describe-causes.h"
#include "study/results/mg-cause-results.h"

#define MOST_FACTOR 1000

static const MgSetting fix_setting = {
    "fix", MG_SETTING_TEXT, N_("RESOURCE"),
    N_("Cut its work down to that of its peers, or to nothing if it has none; may be repeated"),
    .is_list = true};

/* The factor of "KIND=FACTOR". */
static bool parse_factor(const char *text, double *factor)
{
    const char *sign = strrchr(text, '=');
    return sign != NULL && sign > text && mg_text_parse_double(mg_span(sign + 1), factor) &&
           *factor >= 0 && *factor <= MOST_FACTOR;
}

static bool check_scales(const MgStudy *study, const char *const *texts, GError **error);

static const MgSetting scale_setting = {
    "scale",           MG_SETTING_TEXT,
    N_("KIND=FACTOR"), N_("Multiply the time in a kind of work by a factor; may be repeated"),
    .is_list = true,   .check = check_scales};

static bool check_scales(const MgStudy *study, const char *const *texts, GError **error)
{
    for (double factor = 0; *texts != NULL; texts++) {
        if (!parse_factor(*texts, &factor))
            return mg_setting_reject(&scale_setting, *texts,
                                     _("a kind and a factor from 0 to 1000, as in solve=0.5"),
                                     error);
    }
    return true;
}

static const MgSetting ideal_network_setting = {"ideal-network", MG_SETTING_SWITCH,
                                                .help = N_("Let messages take no time")};

static const MgSetting factor_setting = {"factor", MG_SETTING_NUMBER, N_("FACTOR"),
                                         N_("With --fix: multiply their work by this instead"),
                                         .most = 1};
static const MgSetting fix_from_setting = {
    "fix-from", MG_SETTING_TIME, N_("TIME"),
    N_("With --fix: change only the work from this time on")};
static const MgSetting fix_to_setting = {"fix-to", MG_SETTING_TIME, N_("TIME"),
                                         N_("With --fix: change only the work up to this time")};

static bool check_options(MgInvocation *invocation, GError **error)
{
    const MgInputs *inputs = &invocation->inputs;
    return mg_is_set(inputs, &fix_setting) ||
           !(mg_is_set(inputs, &factor_setting) || mg_is_set(inputs, &fix_from_setting) ||
             mg_is_set(inputs, &fix_to_setting)) ||
           mg_fail(error, MG_ERROR_USAGE, _("Say whose work changes, as in --fix rank-3."));
}

static bool check_fixed(const MgGraph *graph, const char *const *patterns, GError **error)
{
    for (; patterns != NULL && *patterns != NULL; patterns++) {
        g_auto(MgScope) scope = {0};
        mg_scope_filter(&scope, graph->trace, (const char *const[]){*patterns, NULL}, NULL);
        MgActorId actor = 0;
        while (actor < graph->n_actors && !mg_scope_has(&scope, graph->actors[actor].resource))
            actor++;
        if (actor == graph->n_actors)
            return mg_fail(error, MG_ERROR_INPUT,
                           _("%s has no resource “%s” that waits or is waited for. “margay-cli "
                             "waits” lists those that do."),
                           graph->trace->name, *patterns);
    }
    return true;
}

static bool check_kind(const MgTrace *trace, const char *pattern, GError **error)
{
    bool is_known = mg_pattern_matches(pattern, mg_trace_get_work_name(trace, MG_NO_KIND));
    for (MgKindId kind = 0; kind < mg_strings_count(&trace->kinds) && !is_known; kind++)
        is_known = mg_pattern_matches(pattern, mg_trace_get_work_name(trace, kind));
    return is_known ||
           mg_fail(error, MG_ERROR_INPUT, _("%s has no kind “%s”. “margay-cli stats” lists them."),
                   trace->name, pattern);
}

static bool predict(const MgInputs *inputs, const MgBursts *bursts, MgTime *predicted,
                    GError **error)
{
    const MgTrace *trace = bursts->graph->trace;
    const char *const *fixed = mg_get_texts(inputs, &fix_setting);
    if (!check_fixed(bursts->graph, fixed, error))
        return false;
    const bool has_factor = mg_is_set(inputs, &factor_setting);
    g_auto(MgScope) scope = {mg_get_time(inputs, &fix_from_setting),
                             mg_get_time(inputs, &fix_to_setting)};
    mg_scope_filter(&scope, trace, fixed, NULL);
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) scales = g_array_new(FALSE, FALSE, sizeof(MgKindScale));
    for (const char *const *text = mg_get_texts(inputs, &scale_setting);
         text != NULL && *text != NULL; text++) {
        g_ptr_array_add(patterns, g_strndup(*text, (size_t)(strrchr(*text, '=') - *text)));
        MgKindScale scale = {patterns->pdata[patterns->len - 1]};
        if (!parse_factor(*text, &scale.factor) || !check_kind(trace, scale.pattern, error))
            return false;
        g_array_append_val(scales, scale);
    }
    *predicted =
        mg_what_if(bursts, mg_get_zoomed_time(inputs),
                   &(MgSupposition){
                       .fixed = mg_is_set(inputs, &fix_setting) && !has_factor ? &scope : NULL,
                       .hastened = has_factor ? &scope : NULL,
                       .haste = mg_get_number(inputs, &factor_setting),
                       .scales = (const MgKindScale *)(void *)scales->data,
                       .n_scales = scales->len,
                       .is_network_ideal = mg_get_switch(inputs, &ideal_network_setting),
                   });
    return true;
}

static bool run_what_if(MgInvocation *invocation, GError **error)
{
    const MgInputs *inputs = &invocation->inputs;
    const MgBursts *bursts = mg_invocation_need(invocation, &mg_bursts_result, error);
    MgTime predicted = 0;
    if (bursts == NULL || mg_inputs_need(inputs, &mg_zoom_result, error) == NULL ||
        !predict(inputs, bursts, &predicted, error) ||
        !mg_invocation_begin_report(invocation, error))
        return false;
    g_autofree char *advice = mg_describe_missing_dependencies();
    if (!mg_graph_has_dependencies(bursts->graph))
        mg_invocation_tell(inputs, advice);
    const MgInterval range = mg_get_zoomed_time(inputs);
    const MgTime duration = range.to - range.from;
    MgWriter *writer = invocation->writer;
    mg_writer_put(writer, (MgName){"duration_ns", N_("Duration")}, MG_TIME(duration));
    mg_writer_put(writer, (MgName){"predicted_ns", N_("Predicted")}, MG_TIME(predicted));
    mg_writer_put(writer, (MgName){"gain_ns", N_("Estimated gain")}, MG_TIME(duration - predicted));
    return true;
}

const MgCommand mg_what_if_command = {
    "what-if",
    N_("Predict the duration after a change, by replaying the run"),
    .reads = {{&mg_bursts_result, &mg_zoom_result},
              {&fix_setting, &factor_setting, &fix_from_setting, &fix_to_setting, &scale_setting,
               &ideal_network_setting}},
    .check = check_options,
    .run = run_what_if,
};
