/* Builds requests as trees of parts, from spans or from exchanges. Private to src/requests. */
#pragma once

#include "base/mg-progress.h"
#include "requests/mg-request-data.h"

typedef struct {
    MgRequests *requests;
    MgIntMap labels; /* by program and name */
    MgIntMap kinds;  /* by the parent's kind and the label */
} MgPartMaker;

/* Add a request's parts depth first, and children by start. Returns the part's index. */
uint32_t mg_part_maker_add(MgPartMaker *maker, MgStringId program, MgStringId name,
                           MgRequestPart part);
/* Gives the last request the parts from `root` on, and the times of that one. */
void mg_part_maker_end_request(MgPartMaker *maker, uint32_t root);
/* Puts the requests in order and finds their paths, taking times within `slack` for equal. */
void mg_part_maker_finish(MgPartMaker *maker, MgTime slack);
void mg_requests_find_part_paths(MgRequests *requests, MgTime slack);
/* Once each request has its slices and its path: adds them up, and links the slices. */
void mg_requests_tie_parts(MgRequests *requests);

/* Fills in the requests that start in the range, with their parts, slices and paths. */
void mg_requests_read_spans(MgRequests *requests, MgTime from, MgTime to, MgProgress *progress);
