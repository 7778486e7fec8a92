/* What a format provides. The reader of the format "foo-bar" is the MgReader mg_foo_bar_reader, and
 * is listed in this folder's meson.build. It is given bytes (mg-input.h); a reader of text wraps
 * them in an MgTextInput. */
#pragma once

#include "derive/mg-tasks.h"
#include "import/bytes/mg-input.h"
#include "import/bytes/mg-reach.h"
#include "import/mg-import-options.h"
#include "import/mg-reader-list.h"
#include "import/spans/mg-span-log.h"

/* One input of an import. */
typedef struct {
    MgBuilder *builder;
    const MgImportOptions *options;
    MgProgress *progress;
    GHashTable *tasks_by_host;
    MgStringId *sampled_event; /* the one whose samples the trace weighs; MG_NONE at first */
    MgSpanLog *spans;

    const char *path;
    const char *name;  /* for messages */
    const char *label; /* for an MgPlace: `name` if there are other inputs, else NULL */
    GStrv folders;     /* CTF only: the folders under `path` that hold a trace */
    MgResourceId root; /* the parent of the input's resources */
    MgReach reach;     /* for a reader whose input names other files */
} MgImportJob;

/* The start of a file, by which its format is detected. */
typedef struct {
    MgSpan bytes;
    MgSpan text; /* the same bytes as mg-text-input.h gives them */
} MgHead;

/* The program that prints a format's binary recordings as the text that the reader reads. */
typedef struct {
    const char *magic; /* what such a recording starts with; NULL if the format has none */
    const char *package;
    const char *command[5];  /* the file's path is appended */
    const char *last_option; /* follows the path, or NULL */
} MgConverter;

typedef struct {
    const char *format;
    bool (*recognise)(MgHead head);
    /* `bytes` is NULL for a reader that opens its own files. */
    bool (*read)(const MgImportJob *job, MgInput *bytes, GError **error);

    /* The rest is optional. */
    const char *alias; /* a second name for --format */
    /* A stricter test for a recognised file that was found in a folder, and not named by the user.
     */
    bool (*confirm)(MgHead head);
    bool (*lacks_clock)(MgHead head); /* where only some files of the format have one */
    MgConverter converter;
    bool opens_own_files;
    bool divides_own_work; /* every process of a team runs it, and it reads that process's share */
    bool shares_tasks;     /* its resources are threads, which other inputs may know too */
    bool allows_disorder;  /* see mg_builder_begin_input() */
    bool has_no_clock;
} MgReader;

#define MG_READER(name) extern const MgReader name;
MG_EACH_READER
#undef MG_READER

/* The processes and threads of `host`, which is empty where the trace does not name it. */
MgTasks *mg_job_get_tasks(const MgImportJob *job, MgSpan host);
/* For an input without a clock: fails if there are others. */
bool mg_job_check_alone(const MgImportJob *job, GError **error);
/* Sets the error for an input without records, and returns false. */
bool mg_job_fail_empty(const MgImportJob *job, GError **error);
/* Counts, as a repair of its own, data that the format calls `name` and Margay does not read. */
void mg_job_count_unread(const MgImportJob *job, const char *name, uint64_t count);
/* For a reader that finds its last record incomplete. */
extern const MgRepairSort mg_repair_cut_record;
extern const MgRepairSort mg_repair_bad_value;
