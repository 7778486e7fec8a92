/* Decides after each window whether detail should be on, and learns again when it has been wrong
 * too often. A replay and a live session share it. */
#pragma once

#include "phases/mg-phase-model.h"

typedef enum {
    MG_OUTCOME_TRUE,
    MG_OUTCOME_INCORRECT, /* an outlier was predicted, and a phase came */
    MG_OUTCOME_UNKNOWN,   /* a phase was predicted, and an outlier came */
    MG_N_OUTCOMES,
} MgOutcome;

typedef enum {
    MG_NO_LESSON,
    MG_RETRAINED,
    MG_RECLUSTERED,
    MG_N_LESSONS,
} MgLesson;

/* Shares of the last `span` windows. */
typedef struct {
    uint32_t span;
    double max_incorrect; /* more retrain the network */
    double max_unknown;   /* more redefine the clusters */
} MgThresholds;

#define MG_USUAL_THRESHOLDS ((MgThresholds){300, 0.05, 0.1})
#define MG_MIN_SPAN 20
#define MG_MAX_SPAN (MG_KEPT_WINDOWS / 2)

/* What became of one window. */
typedef struct {
    MgTime start;
    MgVerdict verdict;
    MgOutcome outcome;
    MgLesson lesson; /* what took effect just before its successor was predicted */
    bool is_wrong_phase;
    bool had_detail; /* when it began */
    bool wants_detail;
    uint64_t n_events;
    uint64_t n_detail_events;
} MgDecision;

typedef MG_VECTOR(MgDecision) MgDecisions;

typedef struct MgPolicy MgPolicy;

/* With `learns_aside`, learning runs on a thread, and the old model serves until it is done. */
MgPolicy *mg_policy_new(MgPhaseModel *model, MgThresholds thresholds, bool learns_aside,
                        MgProgress *progress);
void mg_policy_free(MgPolicy *policy);

/* Leaves `had_detail` to the caller, who knows how long switching takes. */
MgDecision mg_policy_take(MgPolicy *policy, MgTimeWindow *window);
/* As it stands, with what it has learned since. */
MgPhaseModel *mg_policy_get_model(const MgPolicy *policy);

/* Appends a decision for each window. One takes effect `delay` after its window's end. */
bool mg_policy_replay(MgPolicy *policy, const MgTimeWindows *windows, MgTime delay,
                      MgDecisions *decisions, GError **error);

typedef struct {
    size_t outcomes[MG_N_OUTCOMES];
    size_t lessons[MG_N_LESSONS];
    size_t n_wrong_phases;
    size_t n_with_detail;
    size_t n_outliers;
    size_t n_caught; /* outliers that began with detail on */
    uint64_t n_events;
    uint64_t n_kept_events;
    MgScore score;
} MgDecisionSums;

MgDecisionSums mg_decisions_sum(const MgDecisions *decisions);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgPolicy, mg_policy_free)
