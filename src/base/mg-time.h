/* Time is a whole number of nanoseconds. It is parsed from text without passing through a double,
 * which cannot hold today's date to the nanosecond. */
#pragma once

#include "base/mg-span.h"

#include <stdint.h>

typedef int64_t MgTime;

/* About 146 years either side of zero, so that the difference of two times never overflows. */
#define MG_TIME_MAX (INT64_MAX / 2)

/* The value is the power of ten that turns the unit into nanoseconds. */
typedef enum {
    MG_UNIT_NS = 0,
    MG_UNIT_US = 3,
    MG_UNIT_MS = 6,
    MG_UNIT_S = 9,
} MgTimeUnit;

typedef enum {
    MG_TIME_OK,
    MG_TIME_MALFORMED,
    MG_TIME_OUT_OF_RANGE,
} MgTimeStatus;

/* Reads a decimal number of `unit`, with a point or a comma and perhaps an exponent, rounding to
 * the nearest nanosecond. */
MgTimeStatus mg_time_parse(MgSpan text, MgTimeUnit unit, MgTime *time);
/* Reads what a user types: "150ms", "1.5 s". Only zero may lack a unit. */
bool mg_time_parse_with_unit(const char *text, MgTime *time);
bool mg_time_unit_parse(const char *name, MgTimeUnit *unit);

/* The largest unit in which `time` is at least 1. */
MgTimeUnit mg_time_choose_unit(MgTime time);
/* For people: `time` in `unit`, with the decimals needed to tell times `resolution` apart. */
char *mg_time_format_in(MgTime time, MgTimeUnit unit, MgTime resolution);
/* For people: four significant digits in a fitting unit. */
char *mg_time_format(MgTime time);
/* For people: "150.4 – 188.8 ms". */
char *mg_time_format_range(MgTime start, MgTime end, MgTime resolution);
