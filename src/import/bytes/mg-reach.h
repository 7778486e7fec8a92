/* The files that an input names, beyond itself: they are noted, and an archive is not left. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *fence; /* the folder that the input was unpacked into, or NULL */
    GPtrArray *paths;  /* absolute; what the inputs so far have named */
} MgReach;

/* Ask before so much as looking for `path`. False if it lies outside the input's archive. */
bool mg_reach_admit(const MgReach *reach, const char *path);
