/* The text in which the kernel prints a tracepoint, as ftrace and perf both show it. */
#pragma once

#include "trace/mg-builder.h"

/* Adds the fields that `body` spells, under the kernel's names. Text of no known shape becomes the
 * field "text". */
void mg_tracepoint_add_fields(MgBuilder *builder, MgSpan event, MgSpan body);

/* Reads "[003]". */
bool mg_tracepoint_parse_cpu(MgSpan word, int64_t *cpu);
/* Reads "21.808101:", in seconds. */
bool mg_tracepoint_parse_time(MgSpan word, MgTime *time);
/* Takes the last word off `text`. */
MgSpan mg_tracepoint_cut_last_word(MgSpan *text);
