/* What a format provides. To add one, define an MgReader and list it in mg-formats.c. */
#pragma once

#include "derive/mg-tasks.h"
#include "import/mg-import.h"
#include "import/mg-input.h"

/* One input of an import. */
typedef struct {
    MgBuilder *builder;
    const MgImportOptions *options;
    MgProgress *progress;
    GHashTable *tasks_by_host;

    const char *path;
    const char *name;  /* for messages */
    const char *label; /* for places: the name if there are other inputs, else NULL */
    GStrv folders;     /* of CTF: those under `path` that hold a trace */
    MgResourceId root; /* for the input's resources */
} MgImportJob;

typedef struct {
    const char *format;
    /* Whether a file whose text starts with `head` is of this format. */
    bool (*recognise)(MgSpan head);
    /* `input` is NULL for a reader that opens its own files. */
    bool (*read)(const MgImportJob *job, MgInput *input, GError **error);
    bool opens_own_files;
    bool shares_tasks;    /* its resources are threads, which other inputs may know too */
    bool allows_disorder; /* see mg_builder_begin_input() */
    bool has_no_clock;
} MgReader;

extern const MgReader mg_ctf_reader;
extern const MgReader mg_folded_reader;
extern const MgReader mg_ftrace_reader;
extern const MgReader mg_json_reader;
extern const MgReader mg_otf2_reader;
extern const MgReader mg_paje_reader;
extern const MgReader mg_perf_reader;
extern const MgReader mg_pj_dump_reader;
extern const MgReader mg_strace_reader;
extern const MgReader mg_table_reader;

/* `host` is empty where the trace does not name it. */
MgTasks *mg_job_get_tasks(const MgImportJob *job, MgSpan host);
/* Counts a repair at the line last taken. */
void mg_job_repair(const MgImportJob *job, const MgInput *input, const MgRepairSort *sort);
/* Ends an input of which `n_records` were read. Having none is an error. */
bool mg_job_finish(const MgImportJob *job, MgInput *input, uint64_t n_records, GError **error);

/* Whether `enough` of the first lines of `head` pass `test`; in a short file, all but one. Blank
 * lines and comments do not count. */
bool mg_head_has_lines(MgSpan head, bool (*test)(MgSpan line), int enough);

extern const MgRepairSort mg_repair_unknown_line;
extern const MgRepairSort mg_repair_bad_value;
