/* The names that a trace's .pcf gives to its numbers, and its .row to its rows. */
#pragma once

#include "import/mg-reader.h"

typedef enum {
    MG_PRV_STATE,
    MG_PRV_EVENT_TYPE,
    /* These count from 0, through the whole trace. */
    MG_PRV_APPLICATION,
    MG_PRV_NODE,
    MG_PRV_TASK,
    MG_PRV_THREAD,
    MG_PRV_N_SUBJECTS,
} MgPrvSubject;

typedef struct MgPrvLabels MgPrvLabels;

/* Reads the files beside `job->path`, of which either may be missing. */
MgPrvLabels *mg_prv_labels_read(const MgImportJob *job, GError **error);
void mg_prv_labels_free(MgPrvLabels *labels);

/* These two are NULL for a number without a name. States and the common MPI calls have Extrae's by
 * default. */
const char *mg_prv_labels_get(const MgPrvLabels *labels, MgPrvSubject subject, uint64_t number);
const char *mg_prv_labels_get_value(const MgPrvLabels *labels, uint64_t type, uint64_t value);
/* Or MG_NONE. */
MgColour mg_prv_labels_get_colour(const MgPrvLabels *labels, uint64_t state);

/* Extrae has a type of event for each family of MPI calls. A value enters a call, and 0 leaves it.
 */
#define MG_PRV_FIRST_MPI_TYPE 50000001
#define MG_PRV_COLLECTIVE_TYPE 50000002
#define MG_PRV_N_MPI_TYPES 5

static inline bool mg_prv_is_mpi_type(uint64_t type)
{
    return type - MG_PRV_FIRST_MPI_TYPE < MG_PRV_N_MPI_TYPES;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgPrvLabels, mg_prv_labels_free)
