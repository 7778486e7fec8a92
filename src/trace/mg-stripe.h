/* A stripe is the records of one lane at one depth, which follow each other without overlap.
 *
 * Above them stand tiers of summaries: of 16 records, then of 4 summaries, and so on. A picture
 * descends only until a summary is narrower than it can show, so its cost follows its width. */
#pragma once

#include "trace/mg-trace.h"

/* A run of records, or a single one. */
typedef struct {
    MgTime start;
    MgTime end;
    /* The two kinds that fill most of it, and their nanoseconds or counts; the second may be
     * MG_NONE. Above the first tier the amounts are lower bounds. For a variable, `amounts` are
     * its least and greatest value. */
    MgKindId kinds[2];
    float amounts[2];
    float total;
    uint32_t oddest; /* a position in the stripe; that of a single record is its own */
    uint8_t oddity;  /* 0, unless that record is of a rare kind or is far longer than its like */
    bool is_single;
} MgSummary;

typedef struct {
    const MgRecords *records;
    MgRow first_row; /* of the lane */
    uint32_t count;
    uint32_t *offsets;    /* from `first_row`; NULL where the stripe is the whole lane */
    uint8_t *oddities;    /* NULL in a short stripe, and for a variable */
    MgSummary *summaries; /* NULL in a short stripe */
} MgStripe;

/* Working memory for one thread. */
typedef struct MgStripeScratch MgStripeScratch;

MgStripeScratch *mg_stripe_scratch_new(const MgTrace *trace);
void mg_stripe_scratch_free(MgStripeScratch *scratch);

/* 0 for a short stripe. */
uint32_t mg_stripe_count_summaries(uint32_t n_records);
/* Fills what the last two members point at. */
void mg_stripe_summarise(MgStripe *stripe, MgStripeScratch *scratch);

static inline MgRow mg_stripe_get_row(const MgStripe *stripe, uint32_t position)
{
    return stripe->first_row + (stripe->offsets != NULL ? stripe->offsets[position] : position);
}

/* The first position whose record ends at or after `time`, or the count. */
uint32_t mg_stripe_find(const MgStripe *stripe, MgTime time);
/* The position of a row that is in the stripe. */
uint32_t mg_stripe_locate(const MgStripe *stripe, MgRow row);

typedef void (*MgSummaryFunc)(const MgSummary *summary, void *data);

/* Visits, in order, what touches the time from `from` to `to`: runs that last no longer than
 * `grain`, and otherwise single records. */
void mg_stripe_walk(const MgStripe *stripe, MgTime from, MgTime to, MgTime grain,
                    MgSummaryFunc visit, void *data);
