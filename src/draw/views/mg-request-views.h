#pragma once

#include "draw/mg-scatter.h"
#include "draw/mg-view.h"
#include "draw/mg-waterfall.h"
#include "study/results/mg-request-results.h"

/* The requests as dots. Its layout is an MgScatter, and it finds a request. */
extern const MgViewType mg_requests_view;
/* The chosen request. Its layout is an MgWaterfall. */
extern const MgViewType mg_waterfall_view;
