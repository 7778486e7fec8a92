/* Events of the phase M, which name processes and threads, or tell of a loss. */
#pragma once

#include "import/trace-event/mg-json-record.h"
#include "import/trace-event/mg-json-threads.h"

/* `buffer` is scratch. */
void mg_json_add_metadata(MgJsonThreads *threads, uint32_t thread, const MgJsonRecord *event,
                          GString *buffer);
