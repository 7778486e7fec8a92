/* Whether two parallel runs differ in work, in waiting or in transfer, and whose that is. */
#pragma once

#include "causes/mg-waits.h"
#include "compare/mg-alignment.h"

typedef enum {
    MG_USE_WORK,
    MG_USE_WAITING,
    MG_USE_TRANSFER,
    MG_USE_DELAY, /* the waiting of others that a resource's work causes */
    MG_N_USES,
} MgTimeUse;

typedef struct {
    char *path; /* in B, or in A if B lacks it */
    bool is_in_both;
    double times[2][MG_N_USES]; /* in A, then in B */
    double weight;              /* its change in the use that `blamed` names */
} MgResourceShift;

/* Immutable. */
typedef struct {
    MgTime durations[2];
    uint32_t n_actors[2];
    double means[2][MG_N_USES]; /* per resource */
    MgTimeUse use;              /* whose mean moved furthest in the direction of the duration */
    MgTimeUse blamed;           /* the same; but waiting is blamed on those who cause it */
    MG_VECTOR(MgResourceShift) resources; /* those that moved furthest that way first */
    size_t n_culprits;                    /* the first of them; 0 if none stands out */
} MgTimeShift;

/* `pair` is seen from A. `waits` and `ranges` are of A, then of B. */
MgTimeShift *mg_time_shift_new(const MgRunPair *pair, const MgWaits *const waits[2],
                               const MgInterval ranges[2]);
void mg_time_shift_free(MgTimeShift *shift);
