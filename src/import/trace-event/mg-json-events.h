/* What the events of a Trace Event file mean. The file's outline is in mg-json-reader.c. */
#pragma once

#include "import/mg-reader.h"
#include "import/trace-event/mg-json-scan.h"

typedef enum {
    MG_KEY_PH,
    MG_KEY_NAME,
    MG_KEY_CAT,
    MG_KEY_PID,
    MG_KEY_TID,
    MG_KEY_TS,
    MG_KEY_DUR,
    MG_KEY_TDUR,
    MG_KEY_ARGS,
    MG_KEY_ID,
    MG_KEY_ID2,
    MG_KEY_SCOPE,
    MG_KEY_S,
    MG_KEY_BIND_ID,
    MG_KEY_FLOW_IN,
    MG_KEY_FLOW_OUT,
    MG_KEY_SF,
    MG_KEY_WEIGHT,
    MG_KEY_PARENT,
    MG_KEY_OTHER,
    MG_N_KEYS,
} MgJsonKey;

/* The members of an event, a sample or a stack frame. */
typedef struct {
    uint32_t present; /* a bit per key */
    MgJson values[MG_N_KEYS];
    MgPlace place;
} MgJsonRecord;

static inline MgJson mg_json_record_get(const MgJsonRecord *record, MgJsonKey key)
{
    return (record->present >> key & 1) != 0 ? record->values[key]
                                             : (MgJson){MG_JSON_ABSENT, {"", 0}};
}

typedef struct MgJsonEvents MgJsonEvents;

MgJsonEvents *mg_json_events_new(const MgImportJob *job);
void mg_json_events_free(MgJsonEvents *events);

void mg_json_events_add(MgJsonEvents *events, const MgJsonRecord *event);
void mg_json_events_add_sample(MgJsonEvents *events, const MgJsonRecord *sample);
void mg_json_events_add_frame(MgJsonEvents *events, MgJson id, const MgJsonRecord *frame);
/* Whether any event so far was usable. */
bool mg_json_events_has_any(const MgJsonEvents *events);
/* Adds what had to wait for the whole file: names, asynchronous slices, flows and samples. */
void mg_json_events_finish(MgJsonEvents *events);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgJsonEvents, mg_json_events_free)
