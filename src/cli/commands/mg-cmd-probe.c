#include "cli/mg-tracing.h"
#include "record/mg-probes.h"

static const MgSetting on_setting = {"on", MG_SETTING_TEXT, N_("FUNCTION"),
                                     N_("Trace the functions that match; may be repeated"),
                                     .is_list = true};

static const MgSetting off_setting = {"off", MG_SETTING_TEXT, N_("FUNCTION"),
                                      N_("Stop tracing them; may be repeated"), .is_list = true};

typedef struct {
    const MgProbe *list;
    size_t count;
    bool lists_all; /* and not only those that are on or were named */
} ProbeList;

static size_t count_probes(MgTable *table)
{
    return ((const ProbeList *)table->value)->count;
}

static bool fill_probe(MgTable *table, size_t row)
{
    const ProbeList *probes = table->value;
    const MgProbe *probe = &probes->list[row];
    return (probes->lists_all || probe->is_on || probe->was_named) &&
           MG_SET_CELLS(table, MG_TEXT(probe->name), MG_TRUTH(probe->is_on));
}

static const MgTableType probes_table = {
    .key = "probes",
    .columns = {{"function", MG_VALUE_TEXT, N_("Function")}, {"on", MG_VALUE_TRUTH, N_("On")}},
    .prepare = count_probes,
    .fill = fill_probe,
};

static bool run_probe(MgInvocation *invocation, GError **error)
{
    const char *session = mg_get_text(&invocation->inputs, &mg_session_setting);
    const char *const *on = mg_get_texts(&invocation->inputs, &on_setting);
    const char *const *off = mg_get_texts(&invocation->inputs, &off_setting);
    if (session == NULL || invocation->words != NULL)
        return mg_fail(error, MG_ERROR_USAGE,
                       _("Name a session and a function, as in --session NAME --on FUNCTION."));
    g_autoptr(MgProbes) probes = mg_probes_open(session, error);
    if (probes == NULL || !mg_probes_switch(probes, on, off, error) ||
        !mg_invocation_begin_printing(invocation, error))
        return false;
    ProbeList list = {.lists_all = on == NULL && off == NULL};
    list.list = mg_probes_list(probes, &list.count);
    mg_report_rows(invocation->writer, &probes_table, &list);
    return true;
}

const MgCommand mg_probe_command = {
    "probe",
    N_("Switch a running program’s functions on and off"),
    .reads.settings = {&mg_session_setting, &on_setting, &off_setting},
    .operands = MG_TAKES_NOTHING,
    .preset = &mg_all_setting,
    .run = run_probe,
};
