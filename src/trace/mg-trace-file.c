#include "trace/mg-trace-file.h"

#include "trace/mg-cache.h"

typedef struct {
    MgTrace trace;
    char *notes; /* the format's name and the repairs */
    uint64_t notes_size;
} Head;

static void add_strings(MgSections *sections, MgStrings *strings)
{
    mg_sections_add(sections, strings->text.items, strings->text.length);
    mg_sections_add(sections, strings->ends.items, strings->ends.length);
    mg_sections_add(sections, strings->slots, strings->capacity);
}

/* The end of an event is its start, and is not stored again. */
static void add_records(MgSections *sections, MgRecords *records, bool has_ends)
{
    mg_sections_add(sections, records->lanes, records->n_lanes);
    mg_sections_add(sections, records->start, records->n_rows);
    if (has_ends)
        mg_sections_add(sections, records->end, records->n_rows);
    mg_sections_add(sections, records->kind, records->n_rows);
    mg_sections_add(sections, records->depth, records->n_rows);
    mg_sections_add(sections, records->value, records->n_rows);
    mg_sections_add(sections, records->fields, records->n_rows);
    mg_sections_add(sections, records->ledgers, records->n_ledger_words);
}

static void list_sections(void *data, MgSections *sections)
{
    Head *head = data;
    MgTrace *trace = &head->trace;
    MgLinks *links = &trace->links;
    mg_sections_add(sections, head->notes, head->notes_size);
    add_strings(sections, &trace->strings);
    add_strings(sections, &trace->kinds);
    mg_sections_add(sections, trace->kind_colours, mg_strings_count(&trace->kinds));
    mg_sections_add(sections, trace->resources, trace->n_resources);
    for (MgRecordType type = 0; type < MG_N_LANE_RECORDS; type++)
        add_records(sections, &trace->records[type], type != MG_RECORD_EVENT);
    mg_sections_add(sections, links->start, links->n_rows);
    mg_sections_add(sections, links->end, links->n_rows);
    mg_sections_add(sections, links->source, links->n_rows);
    mg_sections_add(sections, links->target, links->n_rows);
    mg_sections_add(sections, links->kind, links->n_rows);
    mg_sections_add(sections, links->track, links->n_rows);
    mg_sections_add(sections, links->fields, links->n_rows);
    mg_sections_add(sections, links->state[MG_LINK_SOURCE], links->n_rows);
    mg_sections_add(sections, links->state[MG_LINK_TARGET], links->n_rows);
    mg_sections_add(sections, trace->collectives.items, trace->collectives.count);
    mg_sections_add(sections, trace->collectives.calls, trace->collectives.n_calls);
    mg_sections_add(sections, trace->field_keys, trace->n_fields);
    mg_sections_add(sections, trace->field_values, trace->n_fields);
    mg_sections_add(sections, trace->frames, trace->n_frames);
    mg_sections_add(sections, trace->gaps, trace->n_gaps);
}

static GVariant *notes_new(const MgTrace *trace)
{
    return g_variant_ref_sink(
        g_variant_new("(s@" MG_REPAIRS_TYPE ")", trace->format, mg_repairs_pack(&trace->repairs)));
}

static void read_notes(MgTrace *trace, const Head *head)
{
    g_autoptr(GVariant) notes = g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE("(s" MG_REPAIRS_TYPE ")"), head->notes,
                                head->notes_size, FALSE, NULL, NULL));
    const char *format = NULL;
    g_autoptr(GVariant) repairs = NULL;
    g_variant_get(notes, "(&s@" MG_REPAIRS_TYPE ")", &format, &repairs);
    trace->format = g_intern_string(format);
    trace->repairs = mg_repairs_unpack(repairs);
}

void mg_trace_file_store(const char *key, MgTrace *trace, MgProgress *progress)
{
    g_autoptr(GVariant) notes = notes_new(trace);
    Head head = {.notes = (char *)g_variant_get_data(notes),
                 .notes_size = g_variant_get_size(notes)};
    memcpy(&head.trace, trace, sizeof *trace);
    if (mg_cache_store(key, (MgBundle){&head, sizeof head, list_sections}, progress))
        trace->cache_key = g_strdup(key);
}

MgTrace *mg_trace_file_find(const char *key, MgProgress *progress)
{
    Head head;
    GMappedFile *file = mg_cache_find(key, (MgBundle){&head, sizeof head, list_sections}, progress);
    if (file == NULL)
        return NULL;
    MgTrace *trace = g_atomic_rc_box_dup(sizeof *trace, &head.trace);
    trace->name = NULL;
    trace->labels = NULL;
    trace->included = NULL;
    trace->sample_types = NULL;
    trace->records[MG_RECORD_EVENT].end = trace->records[MG_RECORD_EVENT].start;
    read_notes(trace, &head);
    trace->file = file;
    trace->cache_key = g_strdup(key);
    return trace;
}
