/* What lies in a folder and below it, with an account of what could not be looked at. */
#pragma once

#include "trace/mg-repairs.h"

#define MG_MAX_FOLDER_FILES 100000

/* The arrays hold paths, and end in NULL. */
typedef struct {
    GPtrArray *files; /* sorted; more than the limit if there are too many */
    GPtrArray *ctf_folders;
    GPtrArray *hidden; /* the first of the files with a hidden name, or in a hidden folder */
    MgRepairs skipped;
    int failure; /* the errno of the first folder that could not be read, or 0 */
    char *failed_name;
} MgFolder;

/* `name` is for messages. */
MgFolder mg_folder_list(const char *path, const char *name);
void mg_folder_clear(MgFolder *folder);

/* `member`, which lies below `path`, as messages show it. */
char *mg_folder_dup_member_name(const char *path, const char *name, const char *member);
bool mg_folder_is_ctf(const char *path);

extern const MgRepairSort mg_repair_unreadable_member;
extern const MgRepairSort mg_repair_special_member;
extern const MgRepairSort mg_repair_deep_member;

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgFolder, mg_folder_clear)
