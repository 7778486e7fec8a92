/* The level of aggregation that a session shows. Each run's explorer answers at once with the
 * nearest level that it knows, and again as it learns; this provides those answers as the
 * aggregates and the curves. The first run leads, and the others follow its p. */
#pragma once

#include "study/mg-session.h"

/* Before any other watch, so that those never find the aggregates missing. */
void mg_slider_attach(MgSession *session);

void mg_slider_seek_p(MgSession *session, double p);
/* See mg-detail-axis.h. */
void mg_slider_seek_detail(MgSession *session, double detail);
/* Finer for 1, coarser for -1. */
void mg_slider_step(MgSession *session, int direction);
/* The level with the shortest description, now and in every model to come. */
void mg_slider_seek_auto(MgSession *session);
