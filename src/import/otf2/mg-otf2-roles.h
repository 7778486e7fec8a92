/* The regions that wait for others, or release them. */
#pragma once

#include "base/mg-span.h"

#include <otf2/otf2.h>

typedef enum {
    MG_OTF2_PLAIN,
    MG_OTF2_WAIT_ONE, /* these four complete MPI's requests */
    MG_OTF2_WAIT_SOME,
    MG_OTF2_WAIT_ALL,
    MG_OTF2_TEST,
    MG_OTF2_BARRIER, /* of threads */
    MG_OTF2_IMPLICIT_BARRIER,
    MG_OTF2_LOCK,
    MG_OTF2_UNLOCK,
    MG_OTF2_CRITICAL, /* holds both the wait for a lock and the work under it */
    MG_OTF2_CREATE_THREAD,
    MG_OTF2_JOIN_THREAD,
} MgOtf2Role;

static inline bool mg_otf2_completes_requests(MgOtf2Role role)
{
    return role >= MG_OTF2_WAIT_ONE && role <= MG_OTF2_TEST;
}

MgOtf2Role mg_otf2_find_role(MgSpan name, OTF2_RegionRole declared, OTF2_Paradigm paradigm);
