/* The phases of one trace: each window's verdict, and what sets phases and outliers apart. */
#pragma once

#include "phases/mg-phase-maps.h"
#include "phases/mg-windowing.h"
#include "trace/mg-trace.h"

#define MG_MAX_TRAITS 6

/* An amount per window that differs from the usual. */
typedef struct {
    MgSignature signature;
    GQuark name; /* 0 for the total, or for all the names that have no axis */
    bool is_total;
    double amount;
    double usual;
} MgTrait;

/* The most telling first. */
typedef struct {
    uint32_t count;
    MgTrait items[MG_MAX_TRAITS];
} MgTraits;

typedef struct {
    size_t n_windows; /* ordinary ones */
    size_t n_stretches;
    MgTraits traits; /* against the other phases */
} MgPhase;

/* Consecutive outliers of one kind. */
typedef struct {
    uint32_t first;
    uint32_t end;
    uint32_t oddest;
    double distance; /* of that one from its phase */
} MgOutlierRun;

/* Immutable. */
typedef struct {
    MgTrace *trace;
    MgWindowing windowing;
    MgPhaseOptions options;
    MgTimeWindows *windows;
    MgPhaseMaps *maps;
    MgVerdict *verdicts;
    MgPhase *list;
    double *means; /* the amount on each axis, for each phase */
    size_t n_outliers;
    MG_VECTOR(MgOutlierRun) runs;
} MgPhases;

MgPhases *mg_phases_new(MgTrace *trace, MgTime from, MgTime to, const MgWindowing *windowing,
                        MgPhaseOptions options, MgProgress *progress, GError **error);
void mg_phases_free(MgPhases *phases);

/* What fell on a unit of the first map. */
typedef struct {
    uint32_t n_windows;
    uint32_t n_outliers;
    uint32_t phase; /* of most of its ordinary windows, or MG_NONE */
} MgUnitUse;

MgUnitUse *mg_phases_dup_unit_uses(const MgPhases *phases);
/* Against the mean of its phase. */
MgTraits mg_phases_find_traits(const MgPhases *phases, uint32_t window);
/* The window that holds `time`, or MG_NONE. */
uint32_t mg_phases_find_window(const MgPhases *phases, MgTime time);

/* The run of outliers that `window` is in, or the stretch of its phase with any outliers inside. */
void mg_phases_find_stretch(const MgPhases *phases, uint32_t window, MgTime *from, MgTime *to);

/* `window` may be one past the last. */
static inline MgTime mg_phases_get_start(const MgPhases *phases, size_t window)
{
    return mg_time_windows_get(phases->windows, 0)->start +
           (MgTime)window * phases->windowing.length;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgPhases, mg_phases_free)
