/* What the commands that drive a tracer have in common. */
#pragma once

#include "cli/mg-invocation.h"
#include "record/mg-recording.h"

extern const MgSetting mg_session_setting;

/* For the command after --, with the tracer left open. It borrows from the invocation. */
MgRecordOptions mg_make_record_options(const MgInvocation *invocation, const char *output);
