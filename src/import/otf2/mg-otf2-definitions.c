#include "import/otf2/mg-otf2-definitions.h"

#include "base/mg-i18n.h"

#include <math.h>

static const MgRepairSort undefined_region = {
    "undefined-region", N_("A region is used but never defined; it is named by its number.")};

MgOtf2Definition *mg_otf2_find(const MgOtf2Definitions *definitions, MgOtf2Sort sort, uint64_t id)
{
    const uint32_t index = mg_int_map_get(&definitions->indices[sort], id);
    return index != MG_NONE ? &definitions->lists[sort].items[index] : NULL;
}

/* Stores a definition, unless its id is defined already. */
static OTF2_CallbackCode define(MgOtf2Definitions *definitions, MgOtf2Sort sort,
                                MgOtf2Definition definition)
{
    definition.made = sort == MG_OTF2_STRING ? definition.made : MG_NONE;
    definition.first_member = definitions->members.length - definition.n_members;
    if (mg_otf2_find(definitions, sort, definition.id) == NULL) {
        mg_int_map_set(&definitions->indices[sort], definition.id,
                       (uint32_t)definitions->lists[sort].length);
        mg_vector_push(&definitions->lists[sort], definition);
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset, uint64_t length,
                                  uint64_t date)
{
    ((MgOtf2Definitions *)data)->ticks_per_second = resolution;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    MgOtf2Definitions *definitions = data;
    return define(
        data, MG_OTF2_STRING,
        (MgOtf2Definition){id, .made = mg_strings_intern(&definitions->strings, mg_span(text))});
}

static OTF2_CallbackCode on_node(void *data, OTF2_SystemTreeNodeRef id, OTF2_StringRef name,
                                 OTF2_StringRef type, OTF2_SystemTreeNodeRef parent)
{
    return define(data, MG_OTF2_NODE, (MgOtf2Definition){id, name, parent, type});
}

static OTF2_CallbackCode on_process(void *data, OTF2_LocationGroupRef id, OTF2_StringRef name,
                                    OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef parent,
                                    OTF2_LocationGroupRef creator)
{
    return define(data, MG_OTF2_PROCESS, (MgOtf2Definition){id, name, parent});
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t n_events,
                                     OTF2_LocationGroupRef process)
{
    return define(data, MG_OTF2_LOCATION, (MgOtf2Definition){id, name, process, n_events});
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name,
                                   OTF2_StringRef canonical, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line,
                                   uint32_t last_line)
{
    return define(data, MG_OTF2_REGION, (MgOtf2Definition){id, name, paradigm, role});
}

static OTF2_CallbackCode on_context(void *data, OTF2_CallingContextRef id, OTF2_RegionRef region,
                                    OTF2_SourceCodeLocationRef line, OTF2_CallingContextRef parent)
{
    return define(data, MG_OTF2_CONTEXT, (MgOtf2Definition){id, region, parent});
}

static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t n_members, const uint64_t *members)
{
    MgOtf2Definitions *definitions = data;
    /* With GLOBAL_MEMBERS, events give ranks in MPI_COMM_WORLD, so the members need no mapping. */
    const size_t count =
        (flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0 && type == OTF2_GROUP_TYPE_COMM_GROUP
            ? 0
            : n_members;
    for (size_t i = 0; i < count; i++)
        mg_vector_push(&definitions->members, members[i]);
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
        return define(data, MG_OTF2_WORLD, (MgOtf2Definition){paradigm, .n_members = count});
    return define(data, MG_OTF2_GROUP,
                  (MgOtf2Definition){id, name, paradigm, type == OTF2_GROUP_TYPE_COMM_SELF,
                                     .n_members = count});
}

static OTF2_CallbackCode on_comm(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                 OTF2_GroupRef group, OTF2_CommRef parent, OTF2_CommFlag flags)
{
    return define(data, MG_OTF2_COMM, (MgOtf2Definition){id, name, group, MG_OTF2_UNDEFINED});
}

static OTF2_CallbackCode on_inter_comm(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                       OTF2_GroupRef first, OTF2_GroupRef second,
                                       OTF2_CommRef common, OTF2_CommFlag flags)
{
    return define(data, MG_OTF2_COMM, (MgOtf2Definition){id, name, first, second});
}

static OTF2_CallbackCode on_attribute(void *data, OTF2_AttributeRef id, OTF2_StringRef name,
                                      OTF2_StringRef description, OTF2_Type type)
{
    return define(data, MG_OTF2_ATTRIBUTE, (MgOtf2Definition){id, name});
}

static OTF2_CallbackCode on_unknown(void *data)
{
    ((MgOtf2Definitions *)data)->n_unknown++;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_member(void *data, OTF2_MetricMemberRef id, OTF2_StringRef name,
                                   OTF2_StringRef description, OTF2_MetricType type,
                                   OTF2_MetricMode mode, OTF2_Type value_type, OTF2_Base base,
                                   int64_t exponent, OTF2_StringRef unit)
{
    return define(
        data, MG_OTF2_MEMBER,
        (MgOtf2Definition){id, name,
                           .detail = (mode & OTF2_METRIC_TIMING_MASK) == OTF2_METRIC_TIMING_LAST,
                           .factor = pow(base == OTF2_BASE_BINARY ? 2 : 10, (double)exponent)});
}

static OTF2_CallbackCode on_metric(void *data, OTF2_MetricRef id, uint8_t n_members,
                                   const OTF2_MetricMemberRef *members,
                                   OTF2_MetricOccurrence occurrence, OTF2_RecorderKind recorder)
{
    MgOtf2Definitions *definitions = data;
    for (size_t i = 0; i < n_members; i++)
        mg_vector_push(&definitions->members, members[i]);
    return define(data, MG_OTF2_METRIC,
                  (MgOtf2Definition){id, .parent = MG_OTF2_UNDEFINED, .n_members = n_members});
}

static OTF2_CallbackCode on_instance(void *data, OTF2_MetricRef id, OTF2_MetricRef metric,
                                     OTF2_LocationRef recorder, OTF2_MetricScope scope_type,
                                     uint64_t scope)
{
    return define(data, MG_OTF2_METRIC, (MgOtf2Definition){id, scope, metric, scope_type});
}

bool mg_otf2_definitions_read(MgOtf2Definitions *definitions, OTF2_Reader *reader, bool may_be_cut)
{
    g_return_val_if_fail(definitions != NULL && reader != NULL, false);
    OTF2_GlobalDefReader *source = OTF2_Reader_GetGlobalDefReader(reader);
    if (source == NULL)
        return false;
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(callbacks, on_node);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(callbacks, on_process);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, on_region);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(callbacks, on_context);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_comm);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_inter_comm);
    OTF2_GlobalDefReaderCallbacks_SetAttributeCallback(callbacks, on_attribute);
    OTF2_GlobalDefReaderCallbacks_SetUnknownCallback(callbacks, on_unknown);
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(callbacks, on_member);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(callbacks, on_metric);
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(callbacks, on_instance);
    OTF2_Reader_RegisterGlobalDefCallbacks(reader, source, callbacks, definitions);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);

    /* A damaged file can make libotf2 loop for ever, so the number of records is bounded. */
    uint64_t n_read = 0;
    uint64_t n_declared = 0;
    OTF2_Reader_GetNumberOfGlobalDefinitions(reader, &n_declared);
    return OTF2_Reader_ReadGlobalDefinitions(reader, source, definitions->most_records, &n_read) ==
               OTF2_SUCCESS &&
           n_read < definitions->most_records && (!may_be_cut || n_read == n_declared);
}

void mg_otf2_definitions_clear(MgOtf2Definitions *definitions)
{
    for (int sort = 0; sort < MG_OTF2_N_SORTS; sort++) {
        g_free(definitions->lists[sort].items);
        mg_int_map_clear(&definitions->indices[sort]);
    }
    g_free(definitions->members.items);
    mg_int_map_clear(&definitions->memberships);
    mg_strings_clear(&definitions->strings);
}

MgSpan mg_otf2_get_string(const MgOtf2Definitions *definitions, uint64_t id)
{
    const MgOtf2Definition *string = mg_otf2_find(definitions, MG_OTF2_STRING, id);
    return string != NULL ? mg_strings_get_span(&definitions->strings, string->made) : mg_span("");
}

MgResourceId mg_otf2_get_resource(MgOtf2Definitions *definitions, MgOtf2Sort sort, uint64_t id)
{
    const MgOtf2Definition *wanted = mg_otf2_find(definitions, sort, id);
    MgResourceId child = MG_NONE;
    /* Each resource is made under the root, then moved below its parent. */
    for (MgOtf2Definition *at; (at = mg_otf2_find(definitions, sort, id)) != NULL;
         sort = MAX(sort - 1, MG_OTF2_NODE)) {
        const bool is_new = at->made == MG_NONE;
        if (is_new)
            at->made = mg_builder_add_resource(
                definitions->builder, definitions->root, mg_otf2_get_string(definitions, at->name),
                sort == MG_OTF2_NODE ? mg_otf2_get_string(definitions, at->detail)
                                     : mg_span(sort == MG_OTF2_PROCESS ? "process" : "thread"));
        if (child != MG_NONE) {
            mg_builder_move_resource(definitions->builder, child, at->made);
            mg_builder_sort_children(definitions->builder, at->made);
        }
        if (!is_new)
            break;
        child = at->made;
        id = at->parent;
    }
    return wanted != NULL ? wanted->made : MG_NONE;
}

MgOtf2Region mg_otf2_get_region(MgOtf2Definitions *definitions, uint64_t id)
{
    MgOtf2Definition *region = mg_otf2_find(definitions, MG_OTF2_REGION, id);
    if (region == NULL) {
        g_autofree char *name = g_strdup_printf("region %" G_GUINT64_FORMAT, id);
        mg_builder_repair(definitions->builder, &undefined_region, 1, MG_NOWHERE);
        return (MgOtf2Region){mg_builder_intern_kind(definitions->builder, mg_span(name))};
    }
    if (region->made == MG_NONE) {
        const MgSpan name = mg_otf2_get_string(definitions, region->name);
        region->made = mg_builder_intern_kind(definitions->builder, name);
        region->detail =
            mg_otf2_find_role(name, (OTF2_RegionRole)region->detail, (OTF2_Paradigm)region->parent);
    }
    return (MgOtf2Region){region->made, (MgOtf2Role)region->detail};
}

static uint64_t get_member(const MgOtf2Definitions *definitions, const MgOtf2Definition *group,
                           uint64_t index)
{
    return group != NULL && index < group->n_members
               ? definitions->members.items[group->first_member + index]
               : MG_OTF2_UNDEFINED;
}

static MgResourceId find_in_group(MgOtf2Definitions *definitions, const MgOtf2Definition *group,
                                  uint64_t rank)
{
    const uint64_t world_rank = group->n_members > 0 ? get_member(definitions, group, rank) : rank;
    return mg_otf2_get_resource(definitions, MG_OTF2_LOCATION,
                                get_member(definitions,
                                           mg_otf2_find(definitions, MG_OTF2_WORLD, group->parent),
                                           world_rank));
}

static bool is_in_group(MgOtf2Definitions *definitions, MgOtf2Definition *group,
                        MgResourceId thread)
{
    const MgBuilder *builder = definitions->builder;
    for (size_t rank = 0; group->made == MG_NONE && rank < group->n_members; rank++) {
        const MgResourceId member = find_in_group(definitions, group, rank);
        if (member != MG_NONE)
            mg_int_map_set(&definitions->memberships,
                           mg_pair_key((uint32_t)group->id, mg_builder_get_parent(builder, member)),
                           true);
    }
    group->made = true;
    return mg_int_map_get(
               &definitions->memberships,
               mg_pair_key((uint32_t)group->id, mg_builder_get_parent(builder, thread))) != MG_NONE;
}

MgResourceId mg_otf2_find_rank(MgOtf2Definitions *definitions, uint64_t comm_id, uint32_t rank,
                               MgResourceId self)
{
    const MgOtf2Definition *comm = mg_otf2_find(definitions, MG_OTF2_COMM, comm_id);
    MgOtf2Definition *group =
        comm != NULL ? mg_otf2_find(definitions, MG_OTF2_GROUP, comm->parent) : NULL;
    if (group == NULL)
        return MG_NONE;
    if (comm->detail == MG_OTF2_UNDEFINED)
        return group->detail ? self : find_in_group(definitions, group, rank);
    MgOtf2Definition *other = mg_otf2_find(definitions, MG_OTF2_GROUP, comm->detail);
    if (other == NULL)
        return MG_NONE;
    /* A group may not list its members. */
    const bool is_in_first = group->n_members > 0 ? is_in_group(definitions, group, self)
                                                  : !is_in_group(definitions, other, self);
    const MgOtf2Definition *remote = is_in_first ? other : group;
    return remote->detail ? MG_NONE : find_in_group(definitions, remote, rank);
}

bool mg_otf2_spans_world(const MgOtf2Definitions *definitions, uint64_t comm_id)
{
    const MgOtf2Definition *comm = mg_otf2_find(definitions, MG_OTF2_COMM, comm_id);
    const MgOtf2Definition *group =
        comm != NULL ? mg_otf2_find(definitions, MG_OTF2_GROUP, comm->parent) : NULL;
    const MgOtf2Definition *world =
        group != NULL ? mg_otf2_find(definitions, MG_OTF2_WORLD, group->parent) : NULL;
    return world != NULL && group->n_members == world->n_members;
}

bool mg_otf2_joins_two_groups(const MgOtf2Definitions *definitions, uint64_t comm_id)
{
    const MgOtf2Definition *comm = mg_otf2_find(definitions, MG_OTF2_COMM, comm_id);
    return comm != NULL && comm->detail != MG_OTF2_UNDEFINED;
}
