#include "import/trace-event/mg-json-zeros.h"

#include "base/mg-i18n.h"
#include "base/mg-scan.h"

#define MINUTE INT64_C(60000000000)
#define DAY (MINUTE * 60 * 24)

const MgRepairSort mg_repair_untimed = {
    "time-zero",
    N_("An event is dated 0, long before all the others, so it was never timed; it was skipped.")};

void mg_json_zeros_clear(MgJsonZeros *zeros)
{
    while (zeros->held.length > 0)
        g_free(zeros->held.items[--zeros->held.length]);
    g_clear_pointer(&zeros->held.items, g_free);
    zeros->held.capacity = 0;
}

void mg_json_zeros_hold(MgJsonZeros *zeros, const MgJsonRecord *record, bool has_length)
{
    size_t size = sizeof(MgJsonZero) + (size_t)2 * MG_SCAN_BYTES;
    for (MgJsonKey key = 0; key < MG_KEY_OTHER; key++)
        size += mg_json_record_get(record, key).text.length + 1;
    MgJsonZero *zero = g_malloc0(size);
    zero->record = (MgJsonRecord){record->present, .place = record->place, record->timed};
    memcpy(zero->record.times, record->times, sizeof record->times);
    zero->has_length = has_length;
    char *at = zero->text;
    for (MgJsonKey key = 0; key < MG_KEY_OTHER; key++) {
        const MgJson value = mg_json_record_get(record, key);
        memcpy(at, value.text.data, value.text.length);
        zero->record.values[key] = (MgJson){value.type, {at, value.text.length}};
        at += value.text.length + 1;
    }
    mg_vector_push(&zeros->held, zero);
}

void mg_json_zeros_note(MgJsonZeros *zeros, MgTime start, MgTime end)
{
    zeros->first = zeros->n_timed++ > 0 ? MIN(zeros->first, start) : start;
    zeros->last = MAX(zeros->last, end);
    zeros->is_zero_real |= start < MINUTE;
}

/* A record with a length was more likely meant, so it takes more evidence. */
bool mg_json_zeros_is_untimed(const MgJsonZeros *zeros, bool has_length)
{
    if (zeros->is_zero_real || zeros->n_timed == 0)
        return false;
    const MgTime span = zeros->last - zeros->first;
    return has_length ? zeros->first >= DAY && zeros->first / 1000 > span &&
                            zeros->n_timed > zeros->held.length
                      : zeros->first / 20 > span;
}
