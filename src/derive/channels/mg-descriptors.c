#include "derive/channels/mg-descriptors.h"

#include "trace/mg-item.h"

#define ACCESS_MODE 3

typedef struct {
    MG_VECTOR(MgEndId) ends;
    size_t n_steps_left;
} DescriptorTable;

struct MgDescriptors {
    MgChannels *channels;
    const MgSystemCalls *calls;
    DescriptorTable *tables; /* by the resource of a process */
    MgIntMap pipes;          /* the writer by host and inode; the reader follows it */
};

static DescriptorTable *get_table(const MgDescriptors *descriptors, MgCallerId caller)
{
    return &descriptors->tables[descriptors->calls->callers.items[caller].process];
}

MgEndId mg_descriptors_get(const MgDescriptors *descriptors, MgCallerId caller, int64_t descriptor)
{
    const DescriptorTable *table = get_table(descriptors, caller);
    return (uint64_t)descriptor < table->ends.length ? table->ends.items[descriptor] : MG_NONE;
}

void mg_descriptors_set(MgDescriptors *descriptors, MgCallerId caller, int64_t descriptor,
                        MgEndId end)
{
    DescriptorTable *table = get_table(descriptors, caller);
    if (descriptor < 0 || descriptor >= MG_MAX_DESCRIPTOR)
        return;
    mg_vector_cover(&table->ends, (size_t)descriptor, MG_NONE);
    table->ends.items[descriptor] = end;
}

void mg_descriptors_inherit(MgDescriptors *descriptors, MgCallerId parent, MgCallerId child)
{
    const DescriptorTable *source = get_table(descriptors, parent);
    DescriptorTable *copy = get_table(descriptors, child);
    if (copy == source || copy->n_steps_left == 0)
        return;
    g_free(copy->ends.items);
    copy->ends.items = g_memdup2(source->ends.items, source->ends.length * sizeof(MgEndId));
    copy->ends.length = copy->ends.capacity = source->ends.length;
}

void mg_descriptors_pass(MgDescriptors *descriptors, MgCallerId caller)
{
    DescriptorTable *table = get_table(descriptors, caller);
    if (--table->n_steps_left == 0) {
        g_free(table->ends.items);
        *table = (DescriptorTable){0};
    }
}

MgEndId mg_descriptors_get_pipe(MgDescriptors *descriptors, MgCallerId caller, MgEndNames label,
                                bool is_writer)
{
    MgChannels *channels = descriptors->channels;
    const uint64_t key =
        mg_pair_key(descriptors->calls->callers.items[caller].host, (uint32_t)label.own);
    MgEndId writer = mg_int_map_get(&descriptors->pipes, key);
    if (writer == MG_NONE) {
        writer =
            mg_channels_add_end(channels, (MgEnd){MG_END_PIPE, MG_ROLE_CLIENT, .is_old = true});
        mg_channels_join(
            channels, writer,
            mg_channels_add_end(channels, (MgEnd){MG_END_PIPE, MG_ROLE_SERVER, .is_old = true}));
        mg_int_map_set(&descriptors->pipes, key, writer);
    }
    return is_writer ? writer : writer + 1;
}

static int64_t get_number(const MgTrace *trace, MgFieldsId fields, const char *name)
{
    int64_t value = -1;
    mg_fields_find_integer(trace, fields, mg_trace_find_string(trace, name), &value);
    return value;
}

/* Sockets that processes share are known by their inodes, which `sockets` maps to their ends. */
static void add_dumped(MgDescriptors *descriptors, MgCallerId owner, MgFieldsId fields,
                       MgIntMap *sockets)
{
    const MgTrace *trace = descriptors->calls->trace;
    const char *name = mg_fields_find_text(trace, fields, mg_trace_find_string(trace, "filename"));
    const MgEndNames label = mg_label_parse(name != NULL ? name : "");
    MgEndId end = MG_FILE_END;
    if (label.sort == MG_END_PIPE) {
        end = mg_descriptors_get_pipe(descriptors, owner, label,
                                      (get_number(trace, fields, "flags") & ACCESS_MODE) != 0);
    } else if (name != NULL && (label.sort == MG_END_SOCKET || label.sort == MG_END_COUNTER)) {
        const uint64_t key = mg_hash_bytes(mg_span(name));
        end = label.sort == MG_END_SOCKET ? mg_int_map_get(sockets, key) : MG_NONE;
        if (end == MG_NONE)
            end = mg_channels_add_end(descriptors->channels, (MgEnd){label.sort, .is_old = true});
        mg_int_map_set(sockets, key, end);
    }
    mg_descriptors_set(descriptors, owner, get_number(trace, fields, "fd"), end);
}

/* A descriptor names its owner by the address of its table, or before LTTng 2.12 by pid. */
static void read_dump(MgDescriptors *descriptors, const MgEvidence *evidence, MgCallerId dumper)
{
    const MgTrace *trace = descriptors->calls->trace;
    const MgRecords *events = &trace->records[MG_RECORD_EVENT];
    const MgCaller *caller = &descriptors->calls->callers.items[dumper];
    const MgKindId process =
        mg_strings_find(&trace->kinds, mg_span("lttng_statedump_process_state"));
    const MgKindId file =
        mg_strings_find(&trace->kinds, mg_span("lttng_statedump_file_descriptor"));
    g_auto(MgIntMap) owners = {0};
    g_auto(MgIntMap) sockets = {0};
    for (MgRow row = caller->events->first_row; row < caller->events->end_row && file != MG_NONE;
         row++) {
        if (events->kind[row] != process && events->kind[row] != file)
            continue;
        const MgFieldsId fields = mg_records_get_fields(events, row);
        const int64_t table = get_number(trace, fields, "file_table_address");
        MgCallerId owner = mg_evidence_find_thread(
            evidence, &(MgStep){.start = caller->offset, .caller = dumper},
            get_number(trace, fields, events->kind[row] == process ? "tid" : "pid"));
        if (events->kind[row] == process && owner != MG_NONE)
            mg_int_map_set(&owners, (uint64_t)table, owner);
        /* A process's first thread is dumped first, and may itself make no call. */
        if (events->kind[row] == file && table != -1)
            owner = mg_int_map_get(&owners, (uint64_t)table);
        if (events->kind[row] == file && owner != MG_NONE)
            add_dumped(descriptors, owner, fields, &sockets);
    }
}

MgDescriptors *mg_descriptors_new(MgChannels *channels, const MgSteps *steps,
                                  const MgEvidence *evidence)
{
    const MgSystemCalls *calls = steps->calls;
    MgDescriptors *descriptors = g_new(MgDescriptors, 1);
    *descriptors =
        (MgDescriptors){channels, calls, g_new0(DescriptorTable, calls->trace->n_resources)};
    for (size_t i = 0; i < steps->list.length; i++)
        get_table(descriptors, steps->list.items[i].caller)->n_steps_left++;
    for (MgCallerId id = 0; id < calls->callers.length; id++) {
        if (calls->callers.items[id].events != NULL)
            read_dump(descriptors, evidence, id);
    }
    return descriptors;
}

void mg_descriptors_free(MgDescriptors *descriptors)
{
    for (MgResourceId id = 0; id < descriptors->calls->trace->n_resources; id++)
        g_free(descriptors->tables[id].ends.items);
    g_free(descriptors->tables);
    mg_int_map_clear(&descriptors->pipes);
    g_free(descriptors);
}
