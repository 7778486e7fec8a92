/* Names what stands out in a model. A finding's score is the information that is lost when it is
 * merged with what it differs from, in bits per unit of the model's total, so that findings of
 * every sort and of different traces compare. */
#pragma once

#include "aggregate/mg-area.h"
#include "aggregate/mg-solver.h"

typedef enum {
    MG_FINDING_EPISODE,      /* an interval unlike both its neighbours */
    MG_FINDING_PHASE_CHANGE, /* the passage between two unlike intervals */
    MG_FINDING_OUTLIER,      /* resources that stay unlike their siblings */
} MgFindingSort;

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
} MgFinding;

/* Immutable. */
typedef struct {
    MgModel *model;
    MG_VECTOR(MgFinding) list; /* best first */
} MgFindings;

MgFindings *mg_findings_new(MgModel *model, MgProgress *progress, GError **error);
void mg_findings_free(MgFindings *findings);

const char *mg_finding_sort_get_name(MgFindingSort sort);
MgScope mg_finding_make_scope(const MgFinding *finding, const MgModel *model);

/* Slow: the largest p, to two digits, at which the aggregates set the finding apart. Where none
 * does, `p` is left alone. False if cancelled. */
bool mg_finding_choose_p(const MgFinding *finding, MgSolver *solver, double *p,
                         MgProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgFindings, mg_findings_free)
