/* Keeps calls meant for the log of spans, so that many threads can parse while one fills the log in
 * the file's order. Each function stands for that of the same name in mg-span-log.h. */
#pragma once

#include "import/spans/mg-span-log.h"

typedef struct MgSpanTape MgSpanTape;

MgSpanTape *mg_span_tape_new(void);
void mg_span_tape_free(MgSpanTape *tape);

void mg_span_tape_begin_process(MgSpanTape *tape);
void mg_span_tape_describe_process(MgSpanTape *tape, MgSpan key, MgSpan value);
void mg_span_tape_add_attribute(MgSpanTape *tape, MgSpan key, MgSpan value, bool is_bare);
void mg_span_tape_add_event(MgSpanTape *tape, MgTime time, MgSpan name);
void mg_span_tape_note_failure(MgSpanTape *tape, MgSpan message);
/* `byte` is its place in the file, from 1. */
void mg_span_tape_add(MgSpanTape *tape, const MgSpanDraft *draft, uint64_t byte);
/* As mg_builder_repair(), for one case. */
void mg_span_tape_repair(MgSpanTape *tape, const MgRepairSort *sort, uint64_t byte);

/* Makes the calls, and empties the tape. `file` lacks only its byte. */
void mg_span_tape_play(MgSpanTape *tape, MgSpanLog *log, MgBuilder *builder, MgPlace file);
