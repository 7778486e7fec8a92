/* The runs of the batch, or else those that are open, as a series. */
#pragma once

#include "compare/mg-run-series.h"
#include "study/mg-result.h"

/* Its words follow MgSeriesOrder. */
extern const MgSetting mg_series_order_setting;
/* What is read of each run of a batch, which is the slow part. */
extern const MgResultType mg_batch_digests_result;

MG_DECLARE_RESULT(series, MgRunSeries)
