/* What the events of an OTF2 location become. */
#pragma once

#include "import/otf2/mg-otf2-definitions.h"
#include "import/otf2/mg-otf2-messages.h"
#include "import/otf2/mg-otf2-values.h"

/* The callbacks' data, for one location at a time. */
typedef struct {
    MgOtf2Definitions *definitions;
    MgOtf2Messages *messages;
    MgOtf2Metrics *metrics;
    MgResourceId resource;
    MgLaneId regions;
    MgLaneId events;
    MG_VECTOR(uint64_t) open_contexts;
    MG_VECTOR(uint64_t) path; /* scratch */
    MgTime collective_start;  /* MG_TIME_MAX outside one */
    MgTime pause_start;       /* likewise */
    uint64_t n_understood;
    MgTime last_time; /* of those */
    bool has_ended;   /* its thread or program, and nothing has begun since */
} MgOtf2Location;

/* Call it after the last event of each location. */
void mg_otf2_location_finish(MgOtf2Location *location, bool is_cut);

OTF2_EvtReaderCallbacks *mg_otf2_callbacks_new(void);
