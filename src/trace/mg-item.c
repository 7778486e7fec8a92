#include "trace/mg-item.h"

#include "base/mg-text.h"

#include <stdlib.h>

MgItemFacts mg_item_get_facts(const MgTrace *trace, MgItem item)
{
    const MgRow row = item.row;
    if (item.type == MG_ITEM_LINK) {
        const MgLinks *links = &trace->links;
        return (MgItemFacts){links->start[row], links->end[row],  links->source[row],
                             links->track[row], links->kind[row], links->fields[row]};
    }
    const MgRecords *records = &trace->records[item.type - MG_ITEM_STATE];
    const MgLane *lane = &records->lanes[item.lane];
    return (MgItemFacts){records->start[row], records->end[row],
                         lane->resource,      lane->track,
                         records->kind[row],  mg_records_get_fields(records, row)};
}

static MgTime get_start(const MgTrace *trace, MgItem item)
{
    return item.type == MG_ITEM_LINK ? trace->links.start[item.row]
                                     : trace->records[item.type - MG_ITEM_STATE].start[item.row];
}

int mg_item_compare(const MgTrace *trace, MgItem a, MgItem b)
{
    const MgTime first = get_start(trace, a);
    const MgTime second = get_start(trace, b);
    if (first != second)
        return first < second ? -1 : 1;
    if (a.type != b.type)
        return a.type < b.type ? -1 : 1;
    return (a.row > b.row) - (a.row < b.row);
}

static int compare_row_to_lane(const void *key, const void *element)
{
    const MgRow row = *(const MgRow *)key;
    const MgLane *lane = element;
    return (row >= lane->end_row) - (row < lane->first_row);
}

MgItem mg_item_from_state(const MgTrace *trace, MgRow row)
{
    g_return_val_if_fail(trace != NULL, (MgItem){0});
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    if (row >= states->n_rows)
        return (MgItem){0};
    const MgLane *lane =
        bsearch(&row, states->lanes, states->n_lanes, sizeof *lane, compare_row_to_lane);
    return mg_item_in_lane(MG_RECORD_STATE, (uint32_t)(lane - states->lanes), row);
}

MgItem mg_link_get_state(const MgTrace *trace, MgRow link, MgLinkEnd end)
{
    g_return_val_if_fail(trace != NULL && link < trace->links.n_rows, (MgItem){0});
    g_return_val_if_fail(end < MG_N_LINK_ENDS, (MgItem){0});
    return mg_item_from_state(trace, trace->links.state[end][link]);
}

static int compare_row_to_call(const void *key, const void *element)
{
    const MgRow row = *(const MgRow *)key;
    const MgCollectiveCall *call = element;
    return (row > call->state) - (row < call->state);
}

const MgCollective *mg_state_get_collective(const MgTrace *trace, MgItem state)
{
    g_return_val_if_fail(trace != NULL, NULL);
    const MgCollectives *collectives = &trace->collectives;
    if (state.type != MG_ITEM_STATE || collectives->n_calls == 0)
        return NULL;
    const MgCollectiveCall *call = bsearch(&state.row, collectives->calls, collectives->n_calls,
                                           sizeof *call, compare_row_to_call);
    return call != NULL ? &collectives->items[call->collective] : NULL;
}

MgRow mg_lane_find_row(const MgRecords *records, const MgLane *lane, MgTime time)
{
    MgRow low = lane->first_row;
    for (MgRow high = lane->end_row; low < high;) {
        const MgRow middle = low + (high - low) / 2;
        if (records->start[middle] < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool mg_fields_find_integer(const MgTrace *trace, MgFieldsId fields, MgStringId name,
                            int64_t *value)
{
    const MgFieldsId field = mg_fields_find(trace, fields, name);
    const bool is_found = field != MG_NO_FIELDS &&
                          trace->field_keys[field].type >= MG_FIELD_INTEGER &&
                          trace->field_keys[field].type <= MG_FIELD_ADDRESS;
    if (is_found)
        *value = trace->field_values[field].integer;
    return is_found;
}

const char *mg_fields_find_text(const MgTrace *trace, MgFieldsId fields, MgStringId name)
{
    const MgFieldsId field = mg_fields_find(trace, fields, name);
    return field != MG_NO_FIELDS && trace->field_keys[field].type == MG_FIELD_TEXT
               ? mg_strings_get(&trace->strings, trace->field_values[field].text)
               : NULL;
}

void mg_field_append_value(GString *out, const MgTrace *trace, MgFieldsId field)
{
    const MgFieldValue value = trace->field_values[field];
    switch ((MgFieldType)trace->field_keys[field].type) {
    case MG_FIELD_TEXT:
        g_string_append(out, mg_strings_get(&trace->strings, value.text));
        break;
    case MG_FIELD_INTEGER:
        g_string_append_printf(out, "%" G_GINT64_FORMAT, value.integer);
        break;
    case MG_FIELD_UNSIGNED:
        g_string_append_printf(out, "%" G_GUINT64_FORMAT, value.bits);
        break;
    case MG_FIELD_ADDRESS:
        g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", value.bits);
        break;
    case MG_FIELD_REAL:
        mg_text_append_double(out, value.real);
        break;
    case MG_FIELD_STACK:
        for (MgStackId stack = value.stack; stack != MG_NONE; stack = trace->frames[stack].caller) {
            g_string_append(out, stack != value.stack ? " ← " : "");
            g_string_append(out, mg_strings_get(&trace->kinds, trace->frames[stack].function));
        }
        break;
    }
}

MgItem mg_item_find_next_instance(const MgTrace *trace, const MgScope *scope, MgItem item,
                                  int direction)
{
    g_return_val_if_fail(trace != NULL && scope != NULL, (MgItem){0});
    MgItem best = {0};
    if (item.type == MG_ITEM_NONE || item.type == MG_ITEM_LINK)
        return best;
    const MgRecords *records = &trace->records[item.type - MG_ITEM_STATE];
    for (uint32_t number = 0; number < records->n_lanes; number++) {
        const MgLane *lane = &records->lanes[number];
        MgItem at = {item.type, number,
                     mg_lane_find_row(records, lane, records->start[item.row] + (direction < 0)) -
                         (direction < 0)};
        for (; at.row >= lane->first_row && at.row < lane->end_row &&
               mg_scope_has(scope, lane->resource) &&
               (best.type == MG_ITEM_NONE || direction * mg_item_compare(trace, at, best) < 0);
             at.row += (MgRow)direction) {
            if (records->kind[at.row] == records->kind[item.row] &&
                direction * mg_item_compare(trace, at, item) > 0)
                best = at;
        }
    }
    return best;
}

bool mg_link_belongs_to(const MgTrace *trace, MgRow link, MgLinkEnd end, MgItem item)
{
    const MgItem state = mg_link_get_state(trace, link, end);
    if (item.type != MG_ITEM_STATE || state.type == MG_ITEM_NONE || state.lane != item.lane)
        return true;
    const MgRecords *states = &trace->records[MG_RECORD_STATE];
    return state.row == item.row ||
           (state.row > item.row && states->depth[state.row] > states->depth[item.row] &&
            states->start[state.row] < states->end[item.row]);
}
