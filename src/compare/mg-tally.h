/* Builds executions, one after another, from the self times of their paths. */
#pragma once

#include "compare/mg-executions.h"

typedef struct {
    MgExecutions *executions;
    MgStrings common_names;
    MG_VECTOR(MgStringId) spellings; /* by common name: the first met */
    MgIntMap children;               /* paths by parent and name */
    MG_VECTOR(size_t)
    cost_places; /* by path; one counts if the cost there is of that path and new */
    size_t first_cost;
} MgTally;

void mg_tally_init(MgTally *tally, const MgDefinition *definition);
/* Returns its number. The caller fills in its facts. */
uint32_t mg_tally_add_run(MgTally *tally);
MgExecutions *mg_tally_steal(MgTally *tally);
void mg_tally_clear(MgTally *tally);

MgStringId mg_tally_get_name(MgTally *tally, const char *function);
MgPathId mg_tally_get_path(MgTally *tally, MgPathId parent, MgStringId name);
/* In the execution under way. It is valid until the next call. */
MgPathCost *mg_tally_get_cost(MgTally *tally, MgPathId path);
/* Adds up the totals, and returns that of the whole tree. The execution has no anomaly degree,
 * score or cluster yet. */
double mg_tally_end(MgTally *tally, MgExecution execution);

/* These three copy from other executions. The first adds their runs, and returns the number of the
 * first. */
uint32_t mg_tally_copy_runs(MgTally *tally, const MgExecutions *from, bool keeps_traces);
/* Their sides and their renames. */
void mg_tally_copy_choices(MgTally *tally, const MgExecutions *from);
/* Ends the execution under way with all that is known of `execution`. */
void mg_tally_end_as(MgTally *tally, const MgExecutions *from, const MgExecution *execution,
                     uint32_t first_run);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgTally, mg_tally_clear)
