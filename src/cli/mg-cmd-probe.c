#include "cli/mg-command.h"

#include "base/mg-i18n.h"
#include "record/mg-probes.h"

static bool run_probe(MgRun *run, GError **error)
{
    static const MgName columns[] = {{"function", N_("Function")}, {"on", N_("On")}};
    const MgTracingArguments *tracing = &run->arguments.tracing;
    run->arguments.shows_all_rows = true;
    g_autoptr(MgProbes) probes = mg_probes_open(tracing->session, error);
    if (probes == NULL ||
        !mg_probes_switch(probes, (const char *const *)tracing->on,
                          (const char *const *)tracing->off, error) ||
        !mg_run_begin_report(run, NULL, error))
        return false;
    const bool lists_all = tracing->on == NULL && tracing->off == NULL;
    size_t count = 0;
    const MgProbe *list = mg_probes_list(probes, &count);
    mg_writer_begin_table(run->writer, "probes", columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < count; i++) {
        if (lists_all || list[i].is_on || list[i].was_named)
            mg_writer_add_row(run->writer,
                              (MgValue[]){MG_TEXT(list[i].name), MG_TRUTH(list[i].is_on)});
    }
    mg_writer_end_table(run->writer);
    return true;
}

const MgCommand mg_probe_command = {"probe", N_("Switch a running program’s functions on and off"),
                                    MG_TAKES_PROBES, run_probe};
