/* Turns LTTng-UST's function entries and exits into named states. The state dump that tells where
 * each binary lies may come after the first calls, so they are named at the end. */
#pragma once

#include "derive/mg-kernel.h"

#define MG_FUNCTION_TRACK "Functions"
#define MG_FUNCTION_ENTRY "lttng_ust_cyg_profile:func_entry"

/* Why calls were not estimated from a trace's stacks. */
extern const MgRepairSort mg_repair_missing_program;
extern const MgRepairSort mg_repair_movable_program;

typedef struct MgCalls MgCalls;

/* Binaries are looked for in `folders`, which is copied, as mg_binary_find() does. */
MgCalls *mg_calls_new(MgBuilder *builder, const char *const *folders);
void mg_calls_free(MgCalls *calls);

/* Whether an event of this name is a function's entry or exit, whose fields need not be kept. */
bool mg_calls_is_step(MgSpan event_name, bool *is_entry);
/* `address` is 0 for an exit that does not say what it leaves. */
void mg_calls_add_step(MgCalls *calls, MgResourceId thread, const MgTaskEvent *event, bool is_entry,
                       uint64_t address);

/* Whether an event of this name says where a binary lies, or gives its build id. */
bool mg_calls_is_mapping(MgSpan event_name);
void mg_calls_add_mapping(MgCalls *calls, const MgTaskEvent *event);

/* A kernel event's user stack, as fields show an array of addresses, innermost first. Calls are
 * estimated from them. */
void mg_calls_add_stack(MgCalls *calls, MgResourceId thread, const MgTaskEvent *event,
                        MgStringId addresses);

/* Adds the states to the builder. */
void mg_calls_finish(MgCalls *calls);
