/* What the readers of profiles share. Their tables refer to each other in any order, so such a file
 * is read whole. */
#pragma once

#include "import/mg-reader.h"
#include "import/trace-event/mg-json-scan.h"

/* A zeroed struct, with its first member set, is ready. */
typedef struct {
    const MgImportJob *job;
    MG_VECTOR(char) content;
    GString *buffer;
    bool has_no_times; /* then its samples are summed, as those of folded stacks are */
    MG_VECTOR(MgTableCell) cells;
    uint64_t n_records;
} MgProfile;

void mg_profile_clear(MgProfile *profile);
bool mg_profile_load_bytes(MgProfile *profile, MgInput *input, MgSpan *bytes, GError **error);
/* The file is one object, of which this picks members as mg_json_pick() does. */
bool mg_profile_load_json(MgProfile *profile, MgInput *input, const char *const *keys,
                          MgJson *values, GError **error);

MgSpan mg_profile_get_text(MgProfile *profile, MgJson value);
/* `stack` is MG_NONE for one that the file lacks. */
void mg_profile_add_sample(MgProfile *profile, MgResourceId resource, MgTime time, MgStackId stack,
                           double weight);
void mg_profile_repair(const MgProfile *profile, const MgRepairSort *sort, uint64_t count);
/* `base` is what its times count from. Having no records is an error. */
bool mg_profile_finish(MgProfile *profile, MgTime base, GError **error);

/* For detection: whether the head is an object, and not Trace Event JSON, in which `key` occurs. */
bool mg_profile_has_key(MgHead head, const char *key);

extern const MgRepairSort mg_repair_other_unit;

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgProfile, mg_profile_clear)
