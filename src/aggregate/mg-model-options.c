#include "aggregate/mg-model-options.h"

static const char *const measure_names[] = {
    [MG_MEASURE_DEFAULT] = "default",       [MG_MEASURE_STATE] = "state",
    [MG_MEASURE_MEAN_STATE] = "mean-state", [MG_MEASURE_EVENTS] = "events",
    [MG_MEASURE_VARIABLE] = "variable",     [MG_MEASURE_WAITING] = "waiting",
    [MG_MEASURE_DELAY] = "delay",           [MG_MEASURE_TABLE] = "table",
};

const char *mg_measure_get_name(MgMeasure measure)
{
    g_return_val_if_fail(measure <= MG_MEASURE_TABLE, NULL);
    return measure_names[measure];
}

MgRecordType mg_measure_get_record_type(MgMeasure measure)
{
    return measure == MG_MEASURE_EVENTS     ? MG_RECORD_EVENT
           : measure == MG_MEASURE_VARIABLE ? MG_RECORD_VARIABLE
                                            : MG_RECORD_STATE;
}

bool mg_measure_applies(MgMeasure measure, const MgTrace *trace)
{
    g_return_val_if_fail(trace != NULL, false);
    if (measure == MG_MEASURE_TABLE)
        return mg_trace_is_table(trace);
    return trace->records[mg_measure_get_record_type(measure)].n_rows > 0;
}
