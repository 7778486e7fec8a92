/* One record of a trace, as something to point at. */
#pragma once

#include "trace/mg-scope.h"
#include "trace/mg-trace.h"

typedef enum {
    MG_ITEM_NONE,
    MG_ITEM_STATE, /* these three in the order of MgRecordType */
    MG_ITEM_EVENT,
    MG_ITEM_VARIABLE,
    MG_ITEM_LINK,
} MgItemType;

/* A zeroed item is none. */
typedef struct {
    MgItemType type;
    uint32_t lane; /* unused by links */
    MgRow row;
} MgItem;

/* What every type of record has. A link's resource is its source, and it may end before it starts.
 */
typedef struct {
    MgTime start;
    MgTime end;
    MgResourceId resource;
    MgStringId track;
    MgKindId kind;
    MgFieldsId fields;
} MgItemFacts;

static inline MgItem mg_item_in_lane(MgRecordType type, uint32_t lane, MgRow row)
{
    return (MgItem){MG_ITEM_STATE + type, lane, row};
}

static inline bool mg_item_equal(MgItem a, MgItem b)
{
    return a.type == b.type && a.row == b.row;
}

MgItemFacts mg_item_get_facts(const MgTrace *trace, MgItem item);
/* By start; the order is total. */
int mg_item_compare(const MgTrace *trace, MgItem a, MgItem b);

/* The state in `row`, which may be MG_NO_STATE. */
MgItem mg_item_from_state(const MgTrace *trace, MgRow row);
/* The state that sent or received a link, or none. mg-state-finder.h says which one that is. */
MgItem mg_link_get_state(const MgTrace *trace, MgRow link, MgLinkEnd end);
/* For a link whose `end` lies within `item`: false if it is a neighbour's, which touches it. */
bool mg_link_belongs_to(const MgTrace *trace, MgRow link, MgLinkEnd end, MgItem item);
/* The collective of which `state` is a call, or NULL. */
const MgCollective *mg_state_get_collective(const MgTrace *trace, MgItem state);

/* The first row of `lane` that starts at or after `time`, or its end. */
MgRow mg_lane_find_row(const MgRecords *records, const MgLane *lane, MgTime time);

/* The field after `field` in its record, or MG_NO_FIELDS. */
static inline MgFieldsId mg_fields_next(const MgTrace *trace, MgFieldsId field)
{
    return trace->field_keys[field].is_last ? MG_NO_FIELDS : field + 1;
}

static inline MgFieldsId mg_records_get_fields(const MgRecords *records, MgRow row)
{
    return records->fields != NULL ? records->fields[row] : MG_NO_FIELDS;
}

/* The field of that name among a record's, or MG_NO_FIELDS. */
static inline MgFieldsId mg_fields_find(const MgTrace *trace, MgFieldsId fields, MgStringId name)
{
    while (fields != MG_NO_FIELDS && trace->field_keys[fields].name != name)
        fields = mg_fields_next(trace, fields);
    return fields;
}

/* Leaves `value` as it is unless the field is there and holds a whole number or an address. */
bool mg_fields_find_integer(const MgTrace *trace, MgFieldsId fields, MgStringId name,
                            int64_t *value);
/* NULL unless the field is there and holds text. */
const char *mg_fields_find_text(const MgTrace *trace, MgFieldsId fields, MgStringId name);

/* Appends a field's value as plain text; a stack is innermost first. */
void mg_field_append_value(GString *out, const MgTrace *trace, MgFieldsId field);

/* The record of the same type and name that comes next after `item` for 1, or before it for -1, on
 * the resources of `scope`; or none. */
MgItem mg_item_find_next_instance(const MgTrace *trace, const MgScope *scope, MgItem item,
                                  int direction);
