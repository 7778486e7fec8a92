/* The typed values that OTF2 events carry: attributes, which become fields, and metrics, which
 * become variables. */
#pragma once

#include "import/otf2/mg-otf2-definitions.h"

/* A zeroed struct, with its first member set, is ready. */
typedef struct {
    MgOtf2Definitions *definitions;
    MG_VECTOR(MgTime) last_times; /* by lane; MG_TIME_MAX before its first value */
    MG_VECTOR(MgLaneId) recent;   /* the lanes that the current location began */
} MgOtf2Metrics;

typedef struct {
    OTF2_MetricRef metric;
    uint8_t count;
    const OTF2_Type *types;
    const OTF2_MetricValue *values;
} MgOtf2Reading;

/* Adds them to the builder's waiting fields. */
void mg_otf2_add_attributes(MgOtf2Definitions *definitions, const OTF2_AttributeList *attributes);

void mg_otf2_metrics_clear(MgOtf2Metrics *metrics);
void mg_otf2_metrics_add(MgOtf2Metrics *metrics, MgResourceId recorder, MgTime time,
                         MgOtf2Reading reading);
/* After a location's last event. Unless `time` is MG_TIME_MAX, its variables end there. */
void mg_otf2_metrics_end_location(MgOtf2Metrics *metrics, MgTime time);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgOtf2Metrics, mg_otf2_metrics_clear)
