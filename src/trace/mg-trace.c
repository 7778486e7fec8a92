#include "trace/mg-trace.h"

#include "base/mg-store.h"
#include "trace/mg-path.h"

static void records_clear(MgRecords *records)
{
    g_free(records->lanes);
    if (records->end != records->start)
        mg_store_free(records->end);
    mg_store_free(records->start);
    mg_store_free(records->kind);
    mg_store_free(records->depth);
    mg_store_free(records->value);
    mg_store_free(records->fields);
    mg_store_free(records->ledgers);
}

static void links_clear(MgLinks *links)
{
    mg_store_free(links->start);
    mg_store_free(links->end);
    mg_store_free(links->source);
    mg_store_free(links->target);
    mg_store_free(links->kind);
    mg_store_free(links->track);
    mg_store_free(links->fields);
    mg_store_free(links->state[MG_LINK_SOURCE]);
    mg_store_free(links->state[MG_LINK_TARGET]);
}

static void trace_clear(void *data)
{
    MgTrace *trace = data;
    g_free(trace->name);
    g_free(trace->cache_key);
    g_clear_pointer(&trace->labels, g_hash_table_unref);
    g_strfreev(trace->included);
    g_strfreev(trace->sample_types);
    mg_repairs_clear(&trace->repairs);
    if (trace->file != NULL) {
        g_mapped_file_unref(trace->file);
        return;
    }
    mg_strings_clear(&trace->strings);
    mg_strings_clear(&trace->kinds);
    g_free(trace->kind_colours);
    g_free(trace->resources);
    for (int type = 0; type < MG_N_LANE_RECORDS; type++)
        records_clear(&trace->records[type]);
    links_clear(&trace->links);
    g_free(trace->collectives.items);
    mg_store_free(trace->collectives.calls);
    mg_store_free(trace->field_keys);
    mg_store_free(trace->field_values);
    g_free(trace->frames);
    g_free(trace->gaps);
    g_strfreev(trace->table.labels);
    g_free(trace->table.cells);
}

MgTrace *mg_trace_ref(MgTrace *trace)
{
    return g_atomic_rc_box_acquire(trace);
}

void mg_trace_unref(MgTrace *trace)
{
    g_atomic_rc_box_release_full(trace, trace_clear);
}

static void append_path(GString *path, const MgTrace *trace, MgResourceId resource)
{
    if (resource == MG_ROOT)
        return;
    append_path(path, trace, trace->resources[resource].parent);
    mg_path_append(path, mg_trace_get_resource_name(trace, resource));
}

char *mg_trace_dup_path(const MgTrace *trace, MgResourceId resource)
{
    GString *path = g_string_new(resource == MG_ROOT ? "/" : "");
    append_path(path, trace, resource);
    return g_string_free(path, FALSE);
}

static int compare_gaps(const void *first, const void *second, void *unused)
{
    const MgGap *a = first;
    const MgGap *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

MgGap *mg_trace_dup_merged_gaps(const MgTrace *trace)
{
    MgGap *gaps = g_new0(MgGap, trace->n_gaps + 1);
    for (size_t i = 0; i < trace->n_gaps; i++)
        gaps[i] = trace->gaps[i];
    g_qsort_with_data(gaps, (int)trace->n_gaps, sizeof *gaps, compare_gaps, NULL);
    for (size_t i = 1; i < trace->n_gaps; i++)
        gaps[i].end = MAX(gaps[i].end, gaps[i - 1].end);
    return gaps;
}
