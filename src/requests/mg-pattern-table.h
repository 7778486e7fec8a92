/* Faraji Daneshgar's analysis: executions rewritten with their patterns, clustered by them, and
 * each cluster's reading. Immutable. */
#pragma once

#include "requests/mg-mining.h"

#define MG_NO_PATTERN_KEY "NOPATTERN"
#define MG_MAX_BLAMED_CALLS 3

typedef struct {
    double least;
    double most;
    double mean;
    double deviation; /* of the population */
} MgSpread;

typedef enum {
    MG_READING_ONE_BEHAVIOUR,
    MG_READING_MORE_CALLS,
    MG_READING_SLOWER_CALLS,
} MgReading;

/* Means in a cluster's slow executions and in its others: of counts, or of times. */
typedef struct {
    MgStringId call; /* MG_NONE for the time outside calls */
    double slow;
    double others;
} MgBlamedCall;

typedef struct {
    MgStringId key; /* "P1:3, P2:4" */
    size_t n_normal;
    size_t n_long;
    MgSpread duration;
    MgSpread anomaly;
    MgReading reading;
    uint32_t n_blamed;
    MgBlamedCall blamed[MG_MAX_BLAMED_CALLS];
} MgPatternCluster;

typedef struct {
    MgSequences sequences;
    uint32_t n_patterns;
    MgCallPattern patterns[MG_MAX_CALL_PATTERNS];
    MgTime long_from; /* those that take more are long */
    MgStrings keys;
    MG_VECTOR(MgPatternCluster) clusters; /* largest first, and NOPATTERN last */
    uint32_t *cluster_of;                 /* these two are by sequence */
    double *anomaly_degrees;              /* calls in patterns, of all; 1 for none */
} MgPatternTable;

/* Takes `sequences` over. With 0 for `long_from`, it is three interquartile ranges above the upper
 * quartile. */
MgPatternTable *mg_pattern_table_new(MgSequences *sequences, MgTime long_from);
void mg_pattern_table_free(MgPatternTable *table);

/* "P1:3, P2:4, accept4, open": its patterns with their counts, then its other calls. */
char *mg_pattern_table_dup_rewritten(const MgPatternTable *table, size_t sequence);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgPatternTable, mg_pattern_table_free)
