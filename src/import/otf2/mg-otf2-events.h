/* What the events of an OTF2 location become. */
#pragma once

#include "import/otf2/mg-otf2-definitions.h"
#include "trace/mg-link-matcher.h"

/* The callbacks' data, for one location at a time. */
typedef struct {
    MgOtf2Definitions *definitions;
    MgLinkMatcher *messages;
    MgResourceId resource;
    MgLaneId regions;
    MgLaneId events;
    MG_VECTOR(uint64_t) open_contexts;
    MG_VECTOR(uint64_t) path; /* scratch */
    MgTime collective_start;  /* MG_TIME_MAX outside one */
    uint64_t n_understood;
} MgOtf2Location;

OTF2_EvtReaderCallbacks *mg_otf2_callbacks_new(void);
