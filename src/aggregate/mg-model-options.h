/* The choices that shape a model: what it measures, and over which resources, kinds and slices. */
#pragma once

#include "aggregate/mg-kind-map.h"
#include "trace/mg-scope.h"

typedef enum {
    MG_MEASURE_DEFAULT, /* in options only: states if the trace has any */
    MG_MEASURE_STATE,
    MG_MEASURE_MEAN_STATE,
    MG_MEASURE_EVENTS,
    MG_MEASURE_VARIABLE,
    MG_MEASURE_WAITING, /* these two come from a source of amounts */
    MG_MEASURE_DELAY,
    MG_MEASURE_TABLE, /* whatever a model table holds */
} MgMeasure;

typedef enum {
    MG_HIERARCHY_TRACE,
    MG_HIERARCHY_NAMES,     /* adds levels for siblings that are named alike */
    MG_HIERARCHY_BEHAVIOUR, /* replaces the trace's */
} MgHierarchy;

/* What is done where the memory budget is too small for the slices. */
typedef enum {
    MG_FIT_NEVER,  /* an error */
    MG_FIT_SERIES, /* fewer slices, if the model itself is too large */
    MG_FIT_TABLES, /* also if its spatiotemporal tables would be */
} MgFit;

/* Adds `rate` for each nanosecond from `start` to `end`. The source's own kinds follow the trace's.
 */
typedef void (*MgAmountFunc)(void *sink, MgKindId kind, MgTime start, MgTime end, double rate);

/* Amounts that an analysis has worked out, and that are no records of the trace. */
typedef struct {
    void (*give)(const void *data, MgResourceId resource, MgAmountFunc add, void *sink);
    const void *data;
    const MgOwnKind *kinds; /* static */
} MgAmountSource;

/* A zeroed struct holds the defaults. It borrows what it points at; lists end in NULL. */
typedef struct {
    MgMeasure measure;
    uint32_t n_slices; /* 0: 100, or fewer when the resources are very many */
    MgScope scope;
    const char *track; /* NULL: the busiest of each resource */
    uint32_t n_depths; /* deeper states count as the one around them; 0 for no limit */

    const char *const *groups; /* these three as in mg-kind-map.h */
    const char *const *kinds;
    const char *const *hidden_kinds;
    const char *const *resources; /* these two as for mg_scope_filter() */
    const char *const *hidden_resources;
    bool drops_empty; /* leaves out resources with no amount; hiding a kind implies it */

    MgHierarchy hierarchy;
    const char *name_pattern; /* a regular expression for MG_HIERARCHY_NAMES, or NULL */
    MgFit fit;
    /* For a first picture: slices of whole steps unless their number is given, and ranges of
     * siblings where there are too many to set one apart. */
    bool suits_trace;
    MgAmountSource amounts; /* without it, waiting and delay are time in states */
} MgModelOptions;

static inline uint32_t mg_model_options_get_depths(const MgModelOptions *options)
{
    return options->n_depths > 0 ? options->n_depths : UINT32_MAX;
}

const char *mg_measure_get_name(MgMeasure measure);
MgRecordType mg_measure_get_record_type(MgMeasure measure);
/* Whether `trace` has any record that `measure` counts. */
bool mg_measure_applies(MgMeasure measure, const MgTrace *trace);

static inline bool mg_measure_is_of_states(MgMeasure measure)
{
    return measure == MG_MEASURE_STATE || measure == MG_MEASURE_MEAN_STATE;
}

static inline bool mg_measure_needs_amounts(MgMeasure measure)
{
    return measure == MG_MEASURE_WAITING || measure == MG_MEASURE_DELAY;
}

/* Whether its amounts share out each resource's time. */
static inline bool mg_measure_is_time_share(MgMeasure measure)
{
    return measure == MG_MEASURE_STATE || measure == MG_MEASURE_WAITING;
}
