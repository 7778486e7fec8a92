/* What the events of an OTF2 location become. */
#pragma once

#include <otf2/otf2.h>

/* Their data is an MgOtf2Location. */
OTF2_EvtReaderCallbacks *mg_otf2_callbacks_new(void);
