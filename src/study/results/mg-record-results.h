/* The records themselves: those that a search finds, and those of the selection. */
#pragma once

#include "aggregate/mg-hit-map.h"
#include "aggregate/mg-stats.h"
#include "study/results/mg-selection-results.h"
#include "trace/mg-listing.h"

extern const MgSetting mg_match_setting;

/* These three are none without a search. */
MG_DECLARE_RESULT(search, MgSearch)
MG_DECLARE_RESULT(hits, MgHitMap)       /* in the zoom's model */
MG_DECLARE_RESULT(whole_hits, MgHitMap) /* in the whole run's */

/* The records that touch the selection, less those of hidden resources; in a search, its hits. */
typedef struct {
    const MgTrace *trace;
    MgScope scope;
    const MgSearch *search;
} MgRecordSet;

MG_DECLARE_RESULT(record_set, MgRecordSet)

/* The first records of the selection, in order of time. */
typedef struct {
    const MgTrace *trace;
    MgListing listing;
    bool is_of_hits;
} MgRecordList;

MG_DECLARE_RESULT(record_list, MgRecordList)
/* Of the selection. */
MG_DECLARE_RESULT(stats, MgStats)
