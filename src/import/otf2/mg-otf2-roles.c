#include "import/otf2/mg-otf2-roles.h"

/* EZTrace declares every region a function of the user's, so names must tell. */
static const struct {
    const char *name;
    MgOtf2Role role;
} roles[] = {
    {"MPI_Wait", MG_OTF2_WAIT_ONE},
    {"MPI_Waitany", MG_OTF2_WAIT_ONE},
    {"MPI_Waitsome", MG_OTF2_WAIT_SOME},
    {"MPI_Waitall", MG_OTF2_WAIT_ALL},
    {"MPI_Test", MG_OTF2_TEST},
    {"MPI_Testany", MG_OTF2_TEST},
    {"MPI_Testsome", MG_OTF2_TEST},
    {"MPI_Testall", MG_OTF2_TEST},
    {"OpenMP barrier", MG_OTF2_BARRIER},
    {"OpenMP implicit barrier", MG_OTF2_IMPLICIT_BARRIER},
    {"OpenMP critical", MG_OTF2_CRITICAL},
    {"pthread_barrier_wait", MG_OTF2_BARRIER},
    {"pthread_mutex_lock", MG_OTF2_LOCK},
    {"pthread_spin_lock", MG_OTF2_LOCK},
    {"pthread_mutex_unlock", MG_OTF2_UNLOCK},
    {"pthread_spin_unlock", MG_OTF2_UNLOCK},
    {"pthread_create", MG_OTF2_CREATE_THREAD},
    {"pthread_join", MG_OTF2_JOIN_THREAD},
};

MgOtf2Role mg_otf2_find_role(MgSpan name, OTF2_RegionRole declared, OTF2_Paradigm paradigm)
{
    /* Fortran's names end so. */
    while (mg_span_ends_with(name, "_"))
        name.length--;
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        if (mg_span_is_caseless(name, roles[i].name))
            return roles[i].role;
    }
    if (paradigm != OTF2_PARADIGM_OPENMP && paradigm != OTF2_PARADIGM_PTHREAD)
        return MG_OTF2_PLAIN;
    return declared == OTF2_REGION_ROLE_BARRIER            ? MG_OTF2_BARRIER
           : declared == OTF2_REGION_ROLE_IMPLICIT_BARRIER ? MG_OTF2_IMPLICIT_BARRIER
                                                           : MG_OTF2_PLAIN;
}
