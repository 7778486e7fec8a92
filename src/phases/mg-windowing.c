#include "phases/mg-windowing.h"

#include "derive/mg-call-classes.h"
#include "derive/mg-calls.h"
#include "derive/mg-vocabulary.h"

const char *const mg_basis_names[MG_N_BASES] = {NULL, "calls", "states", "events"};

bool mg_basis_parse(const char *name, MgBasis *basis)
{
    for (*basis = MG_BASIS_CALLS; *basis < MG_N_BASES; *basis += 1) {
        if (g_strcmp0(name, mg_basis_names[*basis]) == 0)
            return true;
    }
    *basis = MG_BASIS_DEFAULT;
    return false;
}

MgWindowing mg_windowing_copy(const MgWindowing *windowing)
{
    return (MgWindowing){windowing->length, windowing->basis, g_strdupv(windowing->details),
                         g_strdupv(windowing->resources), g_strdupv(windowing->hidden_resources)};
}

void mg_windowing_clear(MgWindowing *windowing)
{
    g_clear_pointer(&windowing->details, g_strfreev);
    g_clear_pointer(&windowing->resources, g_strfreev);
    g_clear_pointer(&windowing->hidden_resources, g_strfreev);
}

GQuark mg_windowing_classify_call(const char *call)
{
    /* Nearly all the time in accept() is spent waiting for work, as that in poll() is. */
    const MgCallClass class =
        g_str_has_prefix(call, "accept") ? MG_CLASS_SYNCHRONISATION : mg_call_classify(call);
    return g_quark_from_static_string(
        mg_call_class_names[class == MG_CLASS_PROCESS ? MG_CLASS_OTHER : class]);
}

bool mg_windowing_is_detail(const MgPatterns *details, const char *event)
{
    MgSpan call;
    mg_kernel_classify(mg_span(event), &call);
    /* The call's name is the end of the event's. */
    return mg_patterns_match(details, event) ||
           (call.length > 0 && mg_patterns_match(details, call.data));
}

GQuark mg_windowing_name_event(const MgPatterns *details, const char *event)
{
    const bool is_bookkeeping = g_str_has_prefix(event, "lttng_ust_statedump:") ||
                                g_str_has_prefix(event, "lttng_ust_lib:") ||
                                g_str_has_prefix(event, "lttng_statedump_");
    return is_bookkeeping || mg_calls_is_step(mg_span(event), &(bool){false}) ||
                   mg_windowing_is_detail(details, event)
               ? 0
               : g_quark_from_string(event);
}
