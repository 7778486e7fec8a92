/* What the callbacks of events share: the location that is being read, and the regions open on it.
 */
#pragma once

#include "import/otf2/mg-otf2-collectives.h"
#include "import/otf2/mg-otf2-messages.h"
#include "import/otf2/mg-otf2-threads.h"
#include "import/otf2/mg-otf2-values.h"

/* What every event's callback takes first. `data` is the location. */
#define MG_OTF2_EVENT                                                                              \
    OTF2_LocationRef id, OTF2_TimeStamp ticks, uint64_t position, void *data,                      \
        OTF2_AttributeList *attributes

typedef struct {
    MgOtf2Region region;
    MgTime start;
    MgStateHint hint;
    uint64_t object; /* the address of the lock or barrier, or 0 */
} MgOtf2Visit;

/* A thread's part in one run of a team. */
typedef struct {
    OTF2_CommRef team;
    uint32_t number; /* of the run */
    bool is_master;
    bool has_implicit_barrier;
} MgOtf2Membership;

/* A zeroed struct, with its first three members set, is ready for one location after another. */
typedef struct {
    MgOtf2Definitions *definitions;
    MgOtf2Messages *messages;
    MgOtf2Metrics *metrics;
    MgOtf2ThreadSteps thread_steps; /* these two are of all locations so far */
    MgOtf2CollectiveSteps collective_steps;

    MgResourceId resource;
    MgLaneId regions;
    MgLaneId events;
    MG_VECTOR(MgOtf2Visit) visits;
    MG_VECTOR(uint64_t) open_contexts;
    MG_VECTOR(uint64_t) path; /* scratch */
    MG_VECTOR(MgOtf2Membership) teams;
    MgIntMap n_runs;            /* by team */
    MgOtf2Membership last_team; /* that it left, until the join */
    MgOtf2Point fork;           /* at MG_TIME_MAX once its team has begun */
    MgTime collective_start;    /* MG_TIME_MAX outside one */
    MgTime pause_start;         /* likewise */
    uint64_t n_understood;
    MgTime last_time; /* of those */
    bool has_ended;   /* its thread or program, and nothing has begun since */
} MgOtf2Location;

void mg_otf2_location_begin(MgOtf2Location *location, MgResourceId resource);
/* Call it after the last event of each location. */
void mg_otf2_location_finish(MgOtf2Location *location, bool is_cut);
/* After the last location: adds the links between them, and frees what the struct holds. */
void mg_otf2_location_link_all(MgOtf2Location *location, bool has_all_locations);

/* In nanoseconds. */
MgTime mg_otf2_convert(const MgOtf2Location *location, OTF2_TimeStamp ticks);

/* The same. Call it once for each event, since it also counts the event as understood. */
static inline MgTime mg_otf2_understand(MgOtf2Location *location, OTF2_TimeStamp ticks)
{
    const MgTime time = mg_otf2_convert(location, ticks);
    location->n_understood++;
    location->last_time = MAX(location->last_time, time);
    return time;
}

/* In the innermost open region. */
static inline MgOtf2Point mg_otf2_get_point(const MgOtf2Location *location, MgTime time)
{
    return (MgOtf2Point){time, location->resource,
                         location->visits.length > 0 ? mg_vector_last(&location->visits).hint : 0};
}

void mg_otf2_add_number(const MgOtf2Location *location, const char *name, uint64_t value);
/* Takes the numbers added so far too. */
MgFieldsId mg_otf2_take_fields(const MgOtf2Location *location,
                               const OTF2_AttributeList *attributes);
/* Understands the event, and makes it a point event with those fields. */
OTF2_CallbackCode mg_otf2_add_event(MgOtf2Location *location, OTF2_TimeStamp ticks,
                                    const OTF2_AttributeList *attributes, const char *name);

/* `attributes` may be NULL. */
void mg_otf2_enter(MgOtf2Location *location, MgTime time, MgOtf2Region region,
                   const OTF2_AttributeList *attributes);
/* Leaves the latest open region of `kind`, or of any for MG_NONE. */
void mg_otf2_leave(MgOtf2Location *location, MgTime time, MgKindId kind,
                   const OTF2_AttributeList *attributes);
/* Ends the time in which nothing was recorded, which is no region's. */
void mg_otf2_end_pause(MgOtf2Location *location, MgTime time);
