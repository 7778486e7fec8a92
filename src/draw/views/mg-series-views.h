#pragma once

#include "draw/mg-view.h"

/* Duration, speed-up and efficiencies, against size or in order. It finds a run's place in the
 * series. */
extern const MgViewType mg_series_view;
