/* The few figures that a series keeps of a run. Immutable and reference-counted. */
#pragma once

#include "causes/mg-efficiency.h"
#include "compare/mg-executions.h"

typedef struct {
    double total;         /* over all resources */
    double most;          /* on one */
    MgResourceId busiest; /* among `resources`, or MG_NONE */
} MgKindWork;

typedef struct {
    char *name;
    uint32_t size; /* its ranks or threads */
    double duration;
    MgWeightUnit unit; /* of its duration, which for a profile is its weight */
    MgEfficiency efficiency;
    double work;
    MgStrings kinds;     /* by the names that tracers have in common */
    MgStrings spellings; /* as this run has them */
    MgStrings resources;
    MG_VECTOR(MgKindWork) by_kind;
} MgDigest;

/* Work is by innermost state; or in a trace without states, by the function that was sampled. */
MgDigest *mg_digest_new(const MgGraph *graph, const MgScope *range, MgProgress *progress);
MgDigest *mg_digest_ref(MgDigest *digest);
void mg_digest_unref(MgDigest *digest);

/* `kind` is a common name. Zeroed if the run has none of it. */
MgKindWork mg_digest_get_work(const MgDigest *digest, const char *kind);
