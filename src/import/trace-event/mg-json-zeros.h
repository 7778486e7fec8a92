/* Some tracers date an event 0 when they failed to time it, which would stretch a trace back to
 * 1970 or to the machine's boot. So events at 0 are held until the others show what 0 means. */
#pragma once

#include "import/trace-event/mg-json-record.h"

typedef struct {
    MgJsonRecord record;
    bool has_length;
    char text[]; /* that the record points into */
} MgJsonZero;

/* A zeroed struct is ready. */
typedef struct {
    MG_VECTOR(MgJsonZero *) held;
    bool is_zero_real; /* some record lies close to it, so none needs holding */
    uint64_t n_timed;
    MgTime first;
    MgTime last;
} MgJsonZeros;

void mg_json_zeros_clear(MgJsonZeros *zeros);
void mg_json_zeros_hold(MgJsonZeros *zeros, const MgJsonRecord *record, bool has_length);
/* For each record that begins at another time. */
void mg_json_zeros_note(MgJsonZeros *zeros, MgTime start, MgTime end);
/* Whether a record at 0 is too far from all the others to have been timed. */
bool mg_json_zeros_is_untimed(const MgJsonZeros *zeros, bool has_length);

extern const MgRepairSort mg_repair_untimed;
