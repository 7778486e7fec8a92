/* A batch is a list of runs that are too many to keep open. Each is read in a study of its own, on
 * any core, and only what is wanted of it is kept. The study's own runs are then merely those on
 * show. */
#pragma once

#include "compare/mg-groups.h"
#include "study/mg-study.h"

/* The path of each run, and a text with the side of each. Sides also serve the open runs. */
extern const MgSetting mg_batch_setting;
extern const MgSetting mg_sides_setting;

/* Puts a run, or each entry of a folder, on a side, and adds those that the batch lacks. Adds to
 * `n_skipped` the entries that are no traces. */
bool mg_batch_add(MgStudy *study, const char *path, MgGroup group, uint32_t *n_skipped,
                  GError **error);
/* Makes a batch of two folders, and opens the first run of each in place of any others. `b` may be
 * NULL. */
bool mg_batch_compare(MgStudy *study, const char *a, const char *b, uint32_t *n_skipped,
                      GError **error);
/* Makes a batch of the open runs, unless there is one. False if one of them cannot be read again by
 * one path. */
bool mg_batch_adopt_runs(MgStudy *study, GError **error);
void mg_batch_drop(MgStudy *study);

/* Of the batch, or else of the study. */
uint32_t mg_batch_count(const MgInputs *inputs);
/* The side of each of those: as it was set, or else A for the first and B for the others. */
char *mg_batch_dup_sides(const MgInputs *inputs);
/* Whether the sides were set for as many runs as there are. */
bool mg_batch_has_sides(const MgInputs *inputs);

/* What is wanted of each run. */
typedef struct {
    const MgResultType *result;
    void *(*keep)(void *value); /* what outlives the run's study */
    GDestroyNotify free;
} MgHarvestType;

typedef struct {
    const MgHarvestType *type;
    uint32_t n_runs;
    void **values; /* these two are by run: NULL, and an error, for one that failed */
    GError **errors;
    char **warnings; /* by run: its first repair, or NULL */
} MgHarvest;

/* For a result that reads the batch and `settings`. Each run's study is a copy of `model`, with
 * those settings. */
MgHarvest *mg_batch_harvest(const MgInputs *inputs, const MgSetting *const *settings,
                            MgStudy *model, const MgHarvestType *type, GError **error);
void mg_harvest_free(MgHarvest *harvest);
/* False if a run failed that is not left out, or if all are. `harvest` is NULL for the open runs.
 */
bool mg_batch_check(const MgHarvest *harvest, const char *sides, GError **error);
/* A sentence on the runs that needed repairs, or NULL. */
char *mg_harvest_dup_warning(const MgHarvest *harvest);
