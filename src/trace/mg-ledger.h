/* Running totals along each long lane of states or events, so that the amounts in a range of time
 * come from its two ends, however many records lie between.
 *
 * An entry stands before a row, at that row's start. It holds, by kind, the time so far as the
 * innermost state or the count of events, and the states that are still open. Entries are spaced so
 * that they take about a byte a row, however many kinds and open states there are. */
#pragma once

#include "base/mg-progress.h"
#include "trace/mg-trace.h"

/* Of one lane. A short lane has no entries; in a long one, the first is at the first row. */
typedef struct {
    size_t n_kinds;
    size_t n_entries;
    const uint64_t *kinds;
    const uint64_t *entries;
    const MgRow *open;
} MgLedger;

typedef struct {
    MgRow row;
    MgTime time;
    const uint64_t *totals; /* in the order of the ledger's kinds */
    const MgRow *open;      /* in order */
    size_t n_open;
} MgLedgerEntry;

/* Gives the trace's states and events their ledgers. */
void mg_ledger_write(MgTrace *trace, MgProgress *progress);

/* `lane` is one of `records->lanes`. */
MgLedger mg_ledger_get(const MgRecords *records, const MgLane *lane);
MgLedgerEntry mg_ledger_get_entry(const MgLedger *ledger, size_t index);
/* The last entry before `time`, or else the first. */
size_t mg_ledger_find(const MgLedger *ledger, MgTime time);

/* Steps, in order, through rows among which are all of a lane's that touch a range of time. */
typedef struct {
    const MgRow *open;
    size_t n_open;
    MgRow row;
    MgRow end_row;
} MgRowWalk;

MgRowWalk mg_row_walk_begin(const MgRecords *records, const MgLane *lane, MgTime from, MgTime to);

static inline bool mg_row_walk_next(MgRowWalk *walk, MgRow *row)
{
    if (G_UNLIKELY(walk->n_open > 0)) {
        walk->n_open--;
        *row = *walk->open++;
        return true;
    }
    *row = walk->row++;
    return *row < walk->end_row;
}

/* Follows the innermost state of a lane: the open one that began last. That also gives one answer
 * where states overlap without nesting. Push each state once the sweep has reached its start. */
typedef struct {
    MgTime now;
    MG_VECTOR(MgRow) open; /* some below the last may have ended */
} MgSweep;

typedef struct {
    MgKindId kind;
    MgTime start;
    MgTime end; /* not after `start`, if the stretch is empty */
} MgKindInterval;

/* The next stretch of one innermost state. False once the sweep is at `until`. */
static inline bool mg_sweep_next(MgSweep *sweep, const MgRecords *states, MgTime until,
                                 MgKindInterval *stretch)
{
    if (sweep->open.length == 0 || sweep->now >= until) {
        sweep->now = until;
        return false;
    }
    const MgRow top = mg_vector_last(&sweep->open);
    *stretch = (MgKindInterval){states->kind[top], sweep->now, MIN(states->end[top], until)};
    sweep->now = MAX(sweep->now, stretch->end);
    sweep->open.length -= states->end[top] <= until;
    return true;
}
