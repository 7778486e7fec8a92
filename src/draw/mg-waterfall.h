/* A request across its threads, a row for each, with its critical path in full colour; and below it
 * a typical one of its cluster. Each has its own scale of time. The bars above them, of where their
 * time went, share one. */
#pragma once

#include "draw/mg-axis.h"
#include "requests/mg-requests.h"

#define MG_MAX_WATERFALL_ROWS 16

typedef struct {
    MgRequestId request;
    MgTimeScale scale;
    double top;
    double row_height;
    uint32_t n_rows;
    uint32_t n_left_out;
    MgCallerId rows[MG_MAX_WATERFALL_ROWS];
} MgCascade;

typedef struct {
    uint32_t n_cascades;
    MgCascade cascades[2];
    double bottom;
} MgWaterfall;

MgWaterfall mg_waterfall_lay_out(MgDrawList *list, const MgTheme *theme, const MgRequests *requests,
                                 MgRequestId request, MgRect bounds);
/* What is drawn at a point, if anything. */
bool mg_waterfall_find(const MgWaterfall *waterfall, const MgRequests *requests, MgPoint point,
                       MgStretch *stretch, bool *is_on_path);
