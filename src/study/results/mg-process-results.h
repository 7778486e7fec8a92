/* The processes of a run. */
#pragma once

#include "derive/channels/mg-processes.h"
#include "study/mg-result.h"

/* An error if the trace has no system calls. */
MG_DECLARE_RESULT(processes, MgProcesses)
