/* What aggregation makes of the zoom's model. */
#pragma once

#include "aggregate/mg-explorer.h"
#include "aggregate/mg-levels.h"
#include "findings/mg-outliers.h"
#include "study/results/mg-zoom-results.h"

extern const MgSetting mg_p_setting;
extern const MgSetting mg_complexity_setting;
extern const MgSetting mg_raw_setting;
extern const MgSetting mg_max_levels_setting;
/* A profile has no time to merge, so its picture is a bar, or with threads a treemap. This keeps
 * the mode that was asked for instead. */
extern const MgSetting mg_keep_mode_setting;

/* These two also read mg_opening_setting. */
MgComplexity mg_get_complexity(const MgInputs *inputs);
bool mg_is_level_automatic(const MgInputs *inputs);

MG_DECLARE_RESULT(quality, MgQuality)
/* The p of the level with the shortest description. */
MG_DECLARE_RESULT(auto_p, double)
/* The study's p as a number, for the window: if it is automatic, the explorer has worked it out. */
double mg_get_level_p(const MgInputs *inputs);
/* Those that a treemap rings, since one leaf in very many is too small to see. */
MG_DECLARE_RESULT(outliers, MgOutliers)
MgOutliers mg_quality_find_outliers(const MgQuality *quality, MgProgress *progress);

typedef struct {
    MgQuality *quality;
    MgPartition *partition;
} MgAggregates;

/* At the study's p. In the window, the slider provides this and the curves: see mg-slider.h. */
MG_DECLARE_RESULT(aggregates, MgAggregates)
/* Adds a reference to both. */
MgAggregates *mg_aggregates_new(MgQuality *quality, MgPartition *partition);
/* NULL if cancelled. */
MgAggregates *mg_aggregates_solve(MgQuality *quality, double p, MgProgress *progress,
                                  GError **error);
void mg_aggregates_free(void *aggregates);

/* The one value that is not immutable: it learns levels, for the slider alone. */
MG_DECLARE_RESULT(explorer, MgExplorer)

typedef struct {
    MgExploration exploration;
    bool is_by_thumb; /* the level was chosen with the slider, whose thumb must stay put */
} MgCurves;

MG_DECLARE_RESULT(curves, MgCurves)

typedef struct {
    MgLevels *levels;
    size_t count; /* of the coarsest, which are complete; there may be fewer levels */
} MgLevelList;

MG_DECLARE_RESULT(level_list, MgLevelList)

/* What was given up to fit in memory, or NULL. */
char *mg_describe_coarsening(const MgQuality *quality);
