#include "import/otf2/mg-otf2-values.h"

#include "import/mg-reader.h"

#include <math.h>

static int64_t get_integer(OTF2_Type type, OTF2_AttributeValue value)
{
    switch (type) {
    case OTF2_TYPE_UINT8:
        return value.uint8;
    case OTF2_TYPE_UINT16:
        return value.uint16;
    case OTF2_TYPE_INT8:
        return (int64_t)value.int8;
    case OTF2_TYPE_INT16:
        return value.int16;
    case OTF2_TYPE_INT32:
        return value.int32;
    case OTF2_TYPE_INT64:
    case OTF2_TYPE_UINT64:
    case OTF2_TYPE_LOCATION:
        return value.int64;
    default: /* any other reference stays a number */
        return value.uint32;
    }
}

static void add_attribute(MgOtf2Definitions *definitions, MgStringId name, OTF2_Type type,
                          OTF2_AttributeValue value)
{
    MgBuilder *builder = definitions->builder;
    const MgOtf2Definition *region =
        type == OTF2_TYPE_REGION ? mg_otf2_find(definitions, MG_OTF2_REGION, value.regionRef)
                                 : NULL;
    if (type == OTF2_TYPE_STRING || region != NULL) {
        mg_builder_add_text(
            builder, name,
            mg_otf2_get_string(definitions, region != NULL ? region->name : value.stringRef));
    } else if (type == OTF2_TYPE_FLOAT || type == OTF2_TYPE_DOUBLE) {
        const double real = type == OTF2_TYPE_FLOAT ? (double)value.float32 : value.float64;
        if (isfinite(real))
            mg_builder_add_field(builder, name, MG_FIELD_REAL, (MgFieldValue){.real = real});
        else
            mg_builder_repair(builder, &mg_repair_bad_value, 1, MG_NOWHERE);
    } else {
        const int64_t integer = get_integer(type, value);
        mg_builder_add_field(builder, name,
                             type == OTF2_TYPE_UINT64 && integer < 0 ? MG_FIELD_UNSIGNED
                                                                     : MG_FIELD_INTEGER,
                             (MgFieldValue){.integer = integer});
    }
}

void mg_otf2_add_attributes(MgOtf2Definitions *definitions, const OTF2_AttributeList *attributes)
{
    const uint32_t count =
        attributes != NULL ? OTF2_AttributeList_GetNumberOfElements(attributes) : 0;
    for (uint32_t i = 0; i < count; i++) {
        OTF2_AttributeRef id = 0;
        OTF2_Type type = OTF2_TYPE_NONE;
        OTF2_AttributeValue value = {0};
        OTF2_AttributeList_GetAttributeByIndex(attributes, i, &id, &type, &value);
        const MgOtf2Definition *attribute = mg_otf2_find(definitions, MG_OTF2_ATTRIBUTE, id);
        g_autofree char *made_up = attribute == NULL ? g_strdup_printf("attribute %u", id) : NULL;
        const MgSpan name =
            attribute != NULL ? mg_otf2_get_string(definitions, attribute->name) : mg_span(made_up);
        add_attribute(definitions, mg_builder_intern(definitions->builder, name), type, value);
    }
}

void mg_otf2_metrics_clear(MgOtf2Metrics *metrics)
{
    g_free(metrics->last_times.items);
    g_free(metrics->recent.items);
}

/* One location may record the same metric for many others. A group is no resource, so it goes in
 * the name. */
static MgLaneId find_lane(MgOtf2Definitions *definitions, MgResourceId recorder,
                          const MgOtf2Definition *instance, const MgOtf2Definition *member)
{
    static const MgOtf2Sort scopes[] = {[OTF2_SCOPE_LOCATION] = MG_OTF2_LOCATION,
                                        [OTF2_SCOPE_LOCATION_GROUP] = MG_OTF2_PROCESS,
                                        [OTF2_SCOPE_SYSTEM_TREE_NODE] = MG_OTF2_NODE};
    MgSpan name = mg_otf2_get_string(definitions, member->name);
    MgResourceId resource = recorder;
    g_autofree char *longer = NULL;
    if (instance != NULL && instance->detail < G_N_ELEMENTS(scopes)) {
        resource = mg_otf2_get_resource(definitions, scopes[instance->detail], instance->name);
    } else if (instance != NULL) {
        longer = g_strdup_printf("%.*s [group %" G_GUINT64_FORMAT "]", (int)name.length, name.data,
                                 instance->name);
        name = mg_span(longer);
    }
    return mg_builder_get_lane(definitions->builder, MG_RECORD_VARIABLE,
                               resource != MG_NONE ? resource : recorder,
                               mg_builder_intern(definitions->builder, name));
}

/* Where a value tells of the time since the one before, the first only starts the clock. */
static void add_value(MgOtf2Metrics *metrics, MgLaneId lane, MgTime time, double value,
                      bool looks_back)
{
    MgBuilder *builder = metrics->definitions->builder;
    mg_vector_cover(&metrics->last_times, lane, MG_TIME_MAX);
    const MgTime before = metrics->last_times.items[lane];
    metrics->last_times.items[lane] = time;
    if (!looks_back) {
        mg_builder_set_variable(builder, lane, time, value);
        if (before == MG_TIME_MAX)
            mg_vector_push(&metrics->recent, lane);
        return;
    }
    if (before != MG_TIME_MAX)
        mg_builder_set_variable(builder, lane, before, value);
    mg_builder_stop_lane(builder, lane, time);
}

void mg_otf2_metrics_add(MgOtf2Metrics *metrics, MgResourceId recorder, MgTime time,
                         MgOtf2Reading reading)
{
    MgOtf2Definitions *definitions = metrics->definitions;
    const MgOtf2Definition *metric = mg_otf2_find(definitions, MG_OTF2_METRIC, reading.metric);
    const MgOtf2Definition *instance = metric != NULL && metric->n_members == 0 ? metric : NULL;
    if (instance != NULL)
        metric = mg_otf2_find(definitions, MG_OTF2_METRIC, instance->parent);
    for (size_t i = 0; i < reading.count; i++) {
        const MgOtf2Definition *member =
            metric != NULL && i < metric->n_members
                ? mg_otf2_find(definitions, MG_OTF2_MEMBER,
                               definitions->members.items[metric->first_member + i])
                : NULL;
        const double value = reading.types[i] == OTF2_TYPE_DOUBLE ? reading.values[i].floating_point
                             : reading.types[i] == OTF2_TYPE_INT64
                                 ? (double)reading.values[i].signed_int
                                 : (double)reading.values[i].unsigned_int;
        if (member == NULL || !isfinite(value * member->factor))
            mg_builder_repair(definitions->builder, &mg_repair_bad_value, 1, MG_NOWHERE);
        else
            add_value(metrics, find_lane(definitions, recorder, instance, member), time,
                      value * member->factor, member->detail);
    }
}

void mg_otf2_metrics_end_location(MgOtf2Metrics *metrics, MgTime time)
{
    for (size_t i = 0; time != MG_TIME_MAX && i < metrics->recent.length; i++)
        mg_builder_stop_lane(metrics->definitions->builder, metrics->recent.items[i], time);
    metrics->recent.length = 0;
}
