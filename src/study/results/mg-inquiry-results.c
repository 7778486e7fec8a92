#include "study/results/mg-inquiry-results.h"

#include "base/mg-i18n.h"
#include "causes/mg-what-if.h"

const MgSetting mg_critical_path_setting = {
    "critical-path", MG_SETTING_SWITCH, .help = N_("Draw the critical path through a Gantt chart")};

typedef enum {
    AS_PEERS,
    TWICE_AS_FAST,
    NO_WORK,
    IDEAL_NETWORK,
} MgWhatIfChoice;

const MgSetting mg_what_if_setting = {
    "what-if", MG_SETTING_WORD, .fallback = "as-peers",
    .words = (const char *const[]){"as-peers", "twice-as-fast", "no-work", "ideal-network", NULL}};

static void *compute_shown_cause(const MgInputs *inputs, GError **error)
{
    return GSIZE_TO_POINTER(mg_get_shown_cause_of(mg_get_selection(inputs), inputs->run));
}

const MgResultType mg_shown_cause_result = {
    "shown cause",
    .reads.results = {&mg_selection_result},
    .compute = compute_shown_cause,
    .is_quick = true,
};

static void *compute_shown_path(const MgInputs *inputs, GError **error)
{
    return mg_get_shown_cause(inputs) > 0 || mg_get_switch(inputs, &mg_critical_path_setting)
               ? mg_inputs_need(inputs, &mg_run_path_result, error)
               : NULL;
}

const MgResultType mg_shown_path_result = {
    "shown path",
    .reads = {{&mg_shown_cause_result}, {&mg_critical_path_setting}},
    .may_read = {&mg_run_path_result},
    .compute = compute_shown_path,
};

static void *compute_effects(const MgInputs *inputs, GError **error)
{
    const size_t rank = mg_get_shown_cause(inputs);
    const MgFindings *findings =
        rank > 0 ? mg_inputs_need(inputs, &mg_findings_result, error) : NULL;
    if (findings == NULL || rank > findings->list.length ||
        findings->list.items[rank - 1].suspect == NULL)
        return NULL;
    return mg_effects_new(findings->causes, findings->list.items[rank - 1].suspect);
}

const MgResultType mg_effects_result = {
    "effects",
    .reads.results = {&mg_shown_cause_result},
    .may_read = {&mg_findings_result},
    .compute = compute_effects,
    .free = (GDestroyNotify)mg_effects_free,
};

static void *compute_asked(const MgInputs *inputs, GError **error)
{
    const MgItem asked = mg_get_selection(inputs)->asked;
    const MgItem *item = mg_get_item(inputs);
    return g_memdup2(item->type != MG_ITEM_NONE && asked.type != MG_ITEM_NONE ? &asked : item,
                     sizeof *item);
}

static bool are_equal_items(const void *a, const void *b)
{
    return mg_item_equal(*(const MgItem *)a, *(const MgItem *)b);
}

static const MgResultType asked_result = {
    "state asked about",      .reads.results = {&mg_selection_result, &mg_item_result},
    .compute = compute_asked, .free = g_free,
    .equal = are_equal_items, .is_quick = true,
};

static void *compute_why(const MgInputs *inputs, GError **error)
{
    const MgItem *asked = mg_inputs_get(inputs, &asked_result);
    return mg_why_new(mg_get_graph(inputs), mg_get_index(inputs), *asked);
}

const MgResultType mg_why_result = {
    "why",
    .reads.results = {&asked_result, &mg_graph_result, &mg_index_result},
    .compute = compute_why,
    .free = (GDestroyNotify)mg_why_free,
};

static void *compute_forecast(const MgInputs *inputs, GError **error)
{
    if (!mg_graph_has_dependencies(mg_get_graph(inputs)))
        return NULL;
    const MgScope *scope = &mg_get_scope(inputs)->scope;
    const MgWhatIfChoice choice = mg_get_count(inputs, &mg_what_if_setting);
    const MgSupposition supposition = {
        .fixed = choice == AS_PEERS ? scope : NULL,
        .hastened = choice == TWICE_AS_FAST || choice == NO_WORK ? scope : NULL,
        .haste = choice == TWICE_AS_FAST ? 0.5 : 0,
        .is_network_ideal = choice == IDEAL_NETWORK,
    };
    const MgInterval range = mg_get_zoomed_time(inputs);
    return MG_BOX(MgOutlook, range.to - range.from,
                  mg_what_if(mg_get_bursts(inputs), range, &supposition));
}

const MgResultType mg_forecast_result = {
    "forecast",
    .reads = {{&mg_graph_result, &mg_bursts_result, &mg_scope_result, &mg_zoom_result},
              {&mg_what_if_setting}},
    .compute = compute_forecast,
    .free = g_free,
};
