/* The reasons for a wait, efficiencies and forecasts, in plain words. All are newly allocated. */
#pragma once

#include "study/results/mg-inquiry-results.h"

/* "rank-18 waits 1.9 ms in MPI_Waitall for a late sender, rank-19." */
char *mg_why_dup_sentence(const MgWhy *why, size_t place);
/* "Parallel efficiency is 72 % (load balance 73 %, communication 99 %)." */
char *mg_efficiency_dup_sentence(const MgEfficiency *efficiency);
/* "About 473 ms instead of 632 ms: 25 % less." */
char *mg_forecast_dup_sentence(const MgOutlook *forecast);
/* An estimate, to three digits. */
char *mg_describe_estimate(MgTime time);
