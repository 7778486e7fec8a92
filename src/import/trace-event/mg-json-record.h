/* One object of a Trace Event file, with the members that have a meaning set apart. */
#pragma once

#include "base/mg-strings.h"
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
    uint32_t timed; /* a bit per key that holds a time */
    MgTime times[MG_KEY_TDUR - MG_KEY_TS + 1];
    const MgJson *arguments; /* if they are an object: its keys and values in turn. Borrowed */
    size_t n_arguments;
} MgJsonRecord;

typedef MG_VECTOR(MgJson) MgJsonValues;

/* Numbers the names of the members as MgJsonKey. */
void mg_json_keys_init(MgStrings *keys);
/* Reads one object. Its arguments are appended to `arguments`, and point there until that grows. */
bool mg_json_read_record(MgJsonCursor *cursor, const MgStrings *keys, MgJsonRecord *record,
                         MgJsonValues *arguments);
/* For a record whose text has moved. */
void mg_json_record_split_arguments(MgJsonRecord *record, MgJsonValues *arguments);

static inline MgJson mg_json_record_get(const MgJsonRecord *record, MgJsonKey key)
{
    return (record->present >> key & 1) != 0 ? record->values[key]
                                             : (MgJson){MG_JSON_ABSENT, {"", 0}};
}

/* `key` is one of ts, dur and tdur. */
static inline bool mg_json_record_get_time(const MgJsonRecord *record, MgJsonKey key, MgTime *time)
{
    const bool is_timed = (record->timed >> key & 1) != 0;
    if (is_timed)
        *time = record->times[key - MG_KEY_TS];
    return is_timed;
}
