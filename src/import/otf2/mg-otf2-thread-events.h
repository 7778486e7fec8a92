/* What the events of threads become: teams, beginnings and ends, and locks. */
#pragma once

#include <otf2/otf2.h>

void mg_otf2_set_thread_callbacks(OTF2_EvtReaderCallbacks *callbacks);
