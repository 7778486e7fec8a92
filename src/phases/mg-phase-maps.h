/* Two stages of maps, after Janecek and Ezzati-Jivan: the first clusters behaviour, and within each
 * of its clusters a second clusters the use of resources. Those clusters are the phases. */
#pragma once

#include "phases/mg-som.h"

#define MG_MAX_PHASES 64
#define MG_MAX_OUTLIER_KINDS 16
#define MG_MAX_AXES (2 * MG_MAX_NAMES + 3)

typedef struct {
    double least_share; /* of all windows: a smaller cluster is no phase */
    double far_share;   /* of each second stage: the farthest are outliers */
    uint32_t seed;
} MgPhaseOptions;

#define MG_USUAL_PHASE_OPTIONS ((MgPhaseOptions){0.03, 0.002, 1})

typedef enum {
    MG_ORDINARY,
    MG_RARE_BEHAVIOUR, /* its cluster is too small, or it is near none */
    MG_RARE_RESOURCES,
    MG_FAR_FROM_PHASE,
    MG_N_ODDITIES,
} MgOddity;

typedef struct {
    uint32_t phase; /* the nearest, for an outlier */
    /* Its phase; or for an outlier, the number of phases plus its kind. The last kind holds all
     * that are like no others. */
    uint32_t label;
    uint32_t unit; /* of the first map */
    MgOddity oddity;
} MgVerdict;

/* Immutable once built, and reference-counted. Phases are numbered by size. */
typedef struct {
    MgSpace space;
    MgSom first; /* its labels are second stages */
    uint32_t n_seconds;
    MgSom *seconds; /* their labels are phases */
    uint32_t n_phases;
    double *centres; /* a point for each phase */
    uint32_t n_kinds;
    double *directions; /* a unit vector for each kind of outlier but the last */
} MgPhaseMaps;

/* Empty, for a loader to fill. */
MgPhaseMaps *mg_phase_maps_new(void);
MgPhaseMaps *mg_phase_maps_learn(const MgTimeWindows *windows, MgTime length,
                                 MgPhaseOptions options, MgProgress *progress, GError **error);
MgPhaseMaps *mg_phase_maps_ref(MgPhaseMaps *maps);
void mg_phase_maps_unref(MgPhaseMaps *maps);

MgVerdict mg_phase_maps_judge(const MgPhaseMaps *maps, const MgTimeWindow *window);
MgVerdict mg_phase_maps_judge_point(const MgPhaseMaps *maps, const double *point);
/* How a point lies from a phase, as a unit vector. */
void mg_phase_maps_find_direction(const MgPhaseMaps *maps, const double *point, uint32_t phase,
                                  double *direction);
/* From the use of resources to that of the phase's centre. */
double mg_phase_maps_get_distance(const MgPhaseMaps *maps, const double *point, uint32_t phase);

static inline uint32_t mg_phase_maps_count_labels(const MgPhaseMaps *maps)
{
    return maps->n_phases + maps->n_kinds + 1;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgPhaseMaps, mg_phase_maps_unref)
