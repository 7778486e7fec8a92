/* Statistics of a scope, by kind and by resource, over what a model of that scope would count. */
#pragma once

#include "aggregate/mg-model.h"

typedef enum {
    MG_BY_KIND,
    MG_BY_RESOURCE,
    MG_N_STATS_TABLES,
} MgStatsTable;

typedef enum {
    MG_STAT_NAME,
    MG_STAT_TOTAL, /* with what is nested inside, but recursion counted once */
    MG_STAT_SELF,  /* the model's amount: for states, the time as the innermost */
    MG_STAT_SHARE, /* of all the self amounts */
    MG_STAT_COUNT,
    MG_STAT_MEDIAN, /* these four are of whole states, though they reach out of the scope */
    MG_STAT_P95,
    MG_STAT_P99,
    MG_STAT_MAX,
    MG_N_STATS,
} MgStat;

typedef struct {
    char *name;  /* of a kind, or the path of a resource */
    uint32_t id; /* a key of the kind map, or the resource */
    double self;
    long double total; /* of nanoseconds, which over many resources may pass 64 bits */
    uint64_t count;
    MgTime lengths[MG_N_STATS - MG_STAT_MEDIAN];
} MgStatsRow;

/* Only states have more than a name, a self amount and a share. */
typedef struct {
    MgMeasure measure;
    MgWeightUnit unit; /* of a profile's amounts */
    double self;
    MG_VECTOR(MgStatsRow) tables[MG_N_STATS_TABLES]; /* largest self amount first */
} MgStats;

/* The options' slices and hierarchy play no part. */
MgStats *mg_stats_new(MgTrace *trace, const MgModelOptions *options, MgProgress *progress,
                      GError **error);
void mg_stats_free(MgStats *stats);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgStats, mg_stats_free)
