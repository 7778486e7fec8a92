/* Runs at several sizes, and what stops them from scaling; or runs in order, and where they change.
 */
#pragma once

#include "compare/mg-digest.h"

typedef enum {
    MG_SERIES_AUTO, /* by size if the largest run is half as large again as the smallest */
    MG_SERIES_BY_SIZE,
    MG_SERIES_AS_GIVEN,
} MgSeriesOrder;

/* The scaling of a run is their product, each taken against its value in the smallest. */
typedef enum {
    MG_FACTOR_LOAD_BALANCE,
    MG_FACTOR_SERIALISATION,
    MG_FACTOR_TRANSFER,
    MG_FACTOR_COMPUTATION, /* the work of the smallest over its own */
    MG_N_FACTORS,
} MgFactor;

typedef struct {
    MgDigest *digest;
    uint32_t source;              /* its place among the runs that were given */
    double speedup;               /* against the mean of the smallest runs, or the first run */
    double scaling;               /* that over the ideal */
    double factors[MG_N_FACTORS]; /* NAN where the trace does not tell */
    double level;                 /* in order: the mean duration between the steps around it */
    bool is_step;
} MgSeriesRun;

typedef struct {
    size_t run;       /* the first that is unlike those before it */
    const char *kind; /* as that run spells it; NULL if it is the duration that steps */
    double before;
    double after;
} MgSeriesStep;

/* Of the largest size against the smallest, each as a mean over its runs. */
typedef struct {
    double speedup;
    uint32_t poor_size; /* the first whose scaling is poor, or 0 */
    MgFactor factor;    /* that falls furthest; MG_N_FACTORS if the traces do not tell */
    double factor_from;
    double factor_to;
    const char *kind;     /* whose busiest resource is furthest from scaling, or NULL */
    const char *resource; /* that one, or NULL */
    double kind_time;
    double kind_ideal;
} MgScalingLimit;

/* Immutable. */
typedef struct {
    bool is_by_size;
    MgWeightUnit unit;
    size_t n_runs;
    MgSeriesRun *runs;
    MgScalingLimit limit;          /* by size */
    MG_VECTOR(MgSeriesStep) steps; /* as given; in order */
} MgRunSeries;

/* A step needs two runs on each side. */
#define MG_SERIES_LEAST_RUNS 4
#define MG_POOR_SCALING 0.8

/* Those of `digests` that are NULL are left out; at least one is not. */
MgRunSeries *mg_run_series_new(MgDigest *const *digests, uint32_t count, MgSeriesOrder order);
void mg_run_series_free(MgRunSeries *series);
