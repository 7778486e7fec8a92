/* What the events of MPI become: messages, requests and collectives. */
#pragma once

#include <otf2/otf2.h>

void mg_otf2_set_mpi_callbacks(OTF2_EvtReaderCallbacks *callbacks);
