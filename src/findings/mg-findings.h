/* Names what stands out in a run: first the causes of lost time, then what its model shows. The
 * score of the latter is the information that is lost when it is merged with what it differs from,
 * in bits per unit of the model's total. Those that lead score their share of the time, on top of
 * the best score after them. */
#pragma once

#include "aggregate/mg-area.h"
#include "aggregate/mg-solver.h"
#include "causes/mg-causes.h"

typedef enum {
    MG_FINDING_EPISODE,       /* an interval unlike both its neighbours */
    MG_FINDING_PHASE_CHANGE,  /* the passage between two unlike intervals */
    MG_FINDING_OUTLIER,       /* resources that stay unlike their siblings */
    MG_FINDING_TREND,         /* a steady growth */
    MG_FINDING_LONG_INSTANCE, /* one state that lasts far longer than the others of its kind */
    MG_FINDING_CAUSE,         /* work that others wait for */
    MG_FINDING_ODD_REQUESTS,  /* anomalous requests with one culprit */
    MG_N_FINDING_SORTS,
} MgFindingSort;

typedef struct {
    uint32_t first;
    uint32_t end;
} MgSliceRun;

typedef struct {
    MgKindId kind;
    MgTime median; /* of the lengths of all */
    size_t count;
} MgInstances;

/* How one kind differs, in amounts per leaf and slice. */
typedef struct {
    uint32_t kind; /* or MG_NONE */
    double rate;
    double usual; /* around the episode, before the change, or among the siblings */
} MgShift;

typedef struct {
    MgFindingSort sort;
    double score;
    uint32_t first_slice; /* of a phase change: its transition, and a slice on either side */
    uint32_t last_slice;
    MgLeafRuns leaves; /* the likely cause, which may be all of them */
    MgShift shift;     /* of those leaves */
    MgShift others;    /* where those leaves move against the rest: what rises for the rest */
    MgLeafRuns peers;  /* of an outlier: the siblings that it differs from */
    MgNodeId node;     /* among whose leaves it was found */
    MgInterval span;
    /* The slices of `shift.rate` and of `shift.usual`. The second leaves out any of the first. */
    MgSliceRun unusual;
    MgSliceRun usual;
    size_t repeats;                    /* or 0 */
    MgSliceRun recurs;                 /* that an episode's repeats lie in */
    const MgSuspect *suspect;          /* of a cause, or of a trend in a cause's work; else NULL */
    MgGrowth growth;                   /* of a trend in the work of a step */
    MgInstances instances;             /* of a long instance's kind */
    const struct MgRequests *requests; /* borrowed, with the odd group that it is of; or NULL */
    uint32_t odd_group;
} MgFinding;

typedef MG_VECTOR(MgFinding) MgCandidates;

/* Immutable. */
typedef struct {
    MgModel *model;
    const MgCauses *causes; /* borrowed; NULL unless the model is of time in states */
    MgCandidates list;      /* best first */
} MgFindings;

/* `causes` are of the model's range, or NULL. */
MgFindings *mg_findings_new(MgModel *model, const MgCauses *causes, MgProgress *progress,
                            GError **error);
void mg_findings_free(MgFindings *findings);
/* While they are being made: takes `leading`, in place of the long instances, which they explain.
 */
void mg_findings_lead_with(MgFindings *findings, MgCandidates *leading);
void mg_finding_set_span(MgFinding *finding, const MgModel *model, MgInterval span);

static inline void mg_leaf_runs_add(MgLeafRuns *runs, uint32_t first, uint32_t end)
{
    if (runs->length > 0 && mg_vector_last(runs).end == first)
        mg_vector_last(runs).end = end;
    else
        mg_vector_push(runs, (MgLeafRun){first, end});
}

/* Whether it is a cause, or an outlier that was tried like one. */
static inline bool mg_finding_has_gain(const MgFinding *finding)
{
    return finding->suspect != NULL && finding->sort != MG_FINDING_TREND;
}

/* Whether it was found in the model, so that its score is in bits. */
static inline bool mg_finding_has_information(const MgFinding *finding)
{
    return finding->shift.kind != MG_NONE;
}

const char *mg_finding_sort_get_name(MgFindingSort sort);
const char *mg_finding_get_kind_name(const MgFinding *finding, const MgModel *model);
MgScope mg_finding_make_scope(const MgFinding *finding, const MgModel *model);

/* Slow: the largest p, to two digits, at which the aggregates set the finding apart. Where none
 * does, `p` is left alone. False if cancelled. */
bool mg_finding_choose_p(const MgFinding *finding, MgSolver *solver, double *p,
                         MgProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgFindings, mg_findings_free)
