/* Numbers and dates as people and spreadsheets write them. Many can be read in two ways, so these
 * functions take the convention, and the caller finds out which one fits the whole file. */
#pragma once

#include "base/mg-span.h"

#include <stdint.h>

/* Reads "1,234.5" when `decimal_mark` is a point, and "1.234,5" when it is a comma. Spaces and
 * apostrophes may group digits too, and a final % divides by 100. NAN if it does not fit. */
double mg_parse_spelled_number(MgSpan text, char decimal_mark);

typedef struct {
    int64_t microseconds; /* since the start of the year 1, in UTC if the text has an offset */
    int32_t month;        /* since then too; -1 for a time of day alone */

} MgMoment;

/* Reads a date, a time of day or both: 2024-03-05T10:00:00Z, 5/3/2024, 5 Mar 2024, 2024-03, 10:00.
 * `day_first` settles 5/3/2024. */
bool mg_parse_spelled_moment(MgSpan text, bool day_first, MgMoment *moment);
