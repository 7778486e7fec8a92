#include "trace/mg-labels.h"

#include "base/mg-i18n.h"
#include "base/mg-text.h"

/* Takes `prefix` and the digits after it off `rest`. -1 if they are not there. */
static int64_t cut_number(MgSpan *rest, const char *prefix)
{
    if (!mg_span_starts_with(*rest, prefix))
        return -1;
    const MgSpan after = mg_span_skip(*rest, strlen(prefix));
    const size_t length = strspn(after.data, "0123456789");
    int64_t number = -1;
    if (mg_text_parse_integer((MgSpan){after.data, length}, &number))
        *rest = mg_span_skip(after, length);
    return number;
}

/* As EZTrace, and then Score-P, name ranks and their threads. NULL for any other name. */
static char *make_label(const MgTrace *trace, MgResourceId resource)
{
    MgSpan rest = mg_span(mg_trace_get_resource_name(trace, resource));
    int64_t rank = cut_number(&rest, "P#");
    int64_t thread = rank >= 0 ? cut_number(&rest, "T#") : cut_number(&rest, "OMP thread ");
    if (rank < 0 && (thread >= 0 || mg_span_is(rest, "Master thread")))
        rest = mg_span(mg_trace_get_resource_name(trace, trace->resources[resource].parent));
    rank = rank >= 0 ? rank : cut_number(&rest, "MPI Rank ");
    if (rank < 0 || rest.length > 0)
        return NULL;
    return thread > 0 ? g_strdup_printf(_("rank %ld, thread %ld"), (long)rank, (long)thread)
                      : g_strdup_printf(_("rank %ld"), (long)rank);
}

const char *mg_trace_get_label(const MgTrace *trace, MgResourceId resource)
{
    g_return_val_if_fail(trace != NULL && resource < trace->n_resources, "");
    GHashTable **labels = (GHashTable **)&trace->labels;
    if (g_once_init_enter(labels)) {
        GHashTable *made = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        for (MgResourceId other = 1; other < trace->n_resources; other++) {
            char *label = make_label(trace, other);
            if (label != NULL)
                g_hash_table_insert(made, GUINT_TO_POINTER(other), label);
        }
        g_once_init_leave(labels, made);
    }
    const char *label = g_hash_table_lookup(*labels, GUINT_TO_POINTER(resource));
    return label != NULL ? label : mg_trace_get_resource_name(trace, resource);
}

char *mg_path_dup_title(const char *path)
{
    static const char *const usual_names[] = {"eztrace_log.otf2",
                                              "traces.otf2",
                                              "smpi_simgrid.trace",
                                              "paje.trace",
                                              "perf.data",
                                              "metadata",
                                              "kernel",
                                              "ust",
                                              "64-bit",
                                              NULL};
    g_return_val_if_fail(path != NULL, NULL);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_auto(GStrv) names = g_strsplit(absolute, "/", -1);
    guint at = g_strv_length(names) - 1;
    while (at > 1 && g_strv_contains(usual_names, names[at]))
        at--;
    return g_filename_display_name(names[at]);
}
