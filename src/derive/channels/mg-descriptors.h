/* Each process's open descriptors, as endpoints. */
#pragma once

#include "derive/channels/mg-ends.h"

/* What stands for every plain file. */
#define MG_FILE_END ((MgEndId)0)

typedef struct MgDescriptors MgDescriptors;

/* They begin as LTTng's state dump gives them, if the trace has one. */
MgDescriptors *mg_descriptors_new(MgChannels *channels, const MgSteps *steps,
                                  const MgEvidence *evidence);
void mg_descriptors_free(MgDescriptors *descriptors);

/* MG_NONE if nothing is known of it. */
MgEndId mg_descriptors_get(const MgDescriptors *descriptors, MgCallerId caller, int64_t descriptor);
void mg_descriptors_set(MgDescriptors *descriptors, MgCallerId caller, int64_t descriptor,
                        MgEndId end);
void mg_descriptors_inherit(MgDescriptors *descriptors, MgCallerId parent, MgCallerId child);
/* After each step, so that a process's table is released with its last. */
void mg_descriptors_pass(MgDescriptors *descriptors, MgCallerId caller);

/* The end, for writing or for reading, of the pipe that `label` names on the caller's host. */
MgEndId mg_descriptors_get_pipe(MgDescriptors *descriptors, MgCallerId caller, MgEndNames label,
                                bool is_writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MgDescriptors, mg_descriptors_free)
