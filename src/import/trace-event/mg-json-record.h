/* One object of a Trace Event file, with the members that have a meaning set apart. */
#pragma once

#include "base/mg-time.h"
#include "import/trace-event/mg-json-scan.h"
#include "trace/mg-repairs.h"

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
    MG_KEY_BP,
    MG_KEY_STACK,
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

static inline bool mg_json_record_get_time(const MgJsonRecord *record, MgJsonKey key, MgTime *time)
{
    return (record->present >> key & 1) != 0 &&
           mg_time_parse(record->values[key].text, MG_UNIT_US, time) == MG_TIME_OK;
}
