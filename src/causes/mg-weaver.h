/* What the sources of dependencies feed, in any order, to make a graph. The ids that it gives hold
 * until it finishes. */
#pragma once

#include "causes/mg-graph.h"

typedef struct MgWeaver MgWeaver;

MgWeaver *mg_weaver_new(MgTrace *trace);
void mg_weaver_free(MgWeaver *weaver);
/* Call it once, and then only free the weaver. */
MgGraph *mg_weaver_finish(MgWeaver *weaver, MgProgress *progress, GError **error);

/* The resource's main lane of states (mg-tracks.h), or NULL. */
const MgLane *mg_weaver_get_lane(const MgWeaver *weaver, MgResourceId resource);
void mg_weaver_note_peer(MgWeaver *weaver, MgResourceId resource);
void mg_weaver_count_inferred(MgWeaver *weaver);

/* Makes the resource an actor, which lives as long as its main lane and its stops. Stops that start
 * together keep the order in which they came; one that overlaps the next is cut short. */
MgStopId mg_weaver_add_stop(MgWeaver *weaver, MgResourceId resource, MgTime start, MgTime end,
                            MgKindId kind);
/* The stop at which the resource's life begins. Let it depend on whoever started it. */
MgStopId mg_weaver_get_birth(MgWeaver *weaver, MgResourceId resource);
/* From `time` it sleeps until the recording ends, which is no part of its life. */
void mg_weaver_end_life(MgWeaver *weaver, MgResourceId resource, MgTime time);
/* Let it depend on its members' entries, and their exits on it. */
MgStopId mg_weaver_add_meeting(MgWeaver *weaver);
/* Of a stop that is no birth or meeting. */
MgInterval mg_weaver_get_span(const MgWeaver *weaver, MgStopId stop);

/* `stop` cannot end before `releaser` has begun. */
void mg_weaver_depend(MgWeaver *weaver, MgStopId stop, MgStopId releaser, MgWaitPattern pattern);
/* The same, if the times bear it out: `releaser` begins after every sure release of `stop`, and
 * `stop` ends sooner after it than it had waited by then. */
void mg_weaver_suppose(MgWeaver *weaver, MgStopId stop, MgStopId releaser, MgWaitPattern pattern);
void mg_weaver_note_team_bound(MgWeaver *weaver, MgStopId stop);
/* Unless it gets a dependency, all of `stop` is a wait for something outside the trace. */
void mg_weaver_wait_outside(MgWeaver *weaver, MgStopId stop);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgWeaver, mg_weaver_free)
