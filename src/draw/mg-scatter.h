/* Requests as dots: latency, on a log scale, against time, in the colours of their clusters. */
#pragma once

#include "draw/mg-axis.h"
#include "requests/mg-request-list.h"

typedef struct {
    MgRect plot;
    MgTimeScale scale;
    double least; /* the ends of the axis of latency */
    double most;
} MgScatter;

MgColour mg_cluster_get_colour(uint32_t cluster);

/* Those that are not picked are grey; anomalous ones are large, and ringed. */
MgScatter mg_scatter_lay_out(MgDrawList *list, const MgTheme *theme, const MgRequestList *requests,
                             const MgRequestPick *pick, MgRect bounds);

MgPoint mg_scatter_locate(const MgScatter *scatter, MgTime start, MgTime latency);
/* The nearest within reach of a pointer, or MG_NONE. */
MgRequestId mg_scatter_find(const MgScatter *scatter, const MgRequests *requests, MgPoint point);
/* Gives `pick` the ranges between two corners, in round numbers. */
void mg_scatter_choose(const MgScatter *scatter, MgPoint first, MgPoint second,
                       MgRequestPick *pick);
