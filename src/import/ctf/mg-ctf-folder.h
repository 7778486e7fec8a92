/* One folder of a CTF trace, made acceptable to libbabeltrace2. What needs mending is mended in a
 * stand-in folder of links and copies; the trace itself is only read. */
#pragma once

#include "base/mg-vector.h"
#include "import/ctf/mg-ctf-sender.h"

/* A copy that was lengthened to the end of its last packet. */
typedef struct {
    char *path;
    int64_t true_size;
} MgPaddedCopy;

typedef struct {
    MgCtfSender *sender;
    const bt_component_class_source *source_class;
    const char *original;
    char *stand_in; /* where it would be */
    bool uses_stand_in;
    bool is_mended;
    bool is_refused;
    GString *metadata; /* for the stand-in; empty if the original will do */
    char *group;       /* folders of one group are chunks of one trace; NULL for none */
    MG_VECTOR(MgPaddedCopy) copies;
} MgCtfFolder;

/* Checks the metadata and finds the group. False, with the failure sent, if it cannot be read. */
bool mg_ctf_folder_prepare(MgCtfFolder *folder);
/* Puts in the stand-in folder as much of each stream as libbabeltrace2 accepts. */
void mg_ctf_folder_mend(MgCtfFolder *folder);
/* Call it once the library has indexed the streams, so that it stops at each real cut. */
void mg_ctf_folder_unpad(const MgCtfFolder *folder);

const char *mg_ctf_folder_get_path(const MgCtfFolder *folder);
/* Sends the library's current error as the reason why `folder` cannot be read. */
void mg_ctf_folder_fail(const MgCtfFolder *folder);

bt_graph *mg_ctf_graph_new(void);
/* A source for the folders in `paths`, which ends in NULL. NULL if the library refuses them. */
const bt_component_source *mg_ctf_graph_add_source(bt_graph *graph,
                                                   const bt_component_class_source *source_class,
                                                   const char *const *paths);
