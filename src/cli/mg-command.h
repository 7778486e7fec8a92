/* What the commands share. To add one, define an MgCommand in a file of its own and list it in
 * main.c. */
#pragma once

#include "aggregate/mg-solver.h"
#include "aggregate/mg-stats.h"
#include "draw/mg-figure.h"
#include "phases/mg-phases.h"
#include "phases/mg-policy.h"
#include "record/mg-recording.h"
#include "report/mg-writer.h"
#include "requests/mg-requests.h"
#include "workspace/mg-workspace.h"

/* The sets of options that a command takes, besides those for reading a trace. */
typedef enum {
    MG_TAKES_REPORT = 1 << 0, /* --json and -o */
    MG_TAKES_TEXT = 1 << 1,   /* the report is text for people by default, not CSV */
    MG_TAKES_MODEL = 1 << 2,
    MG_TAKES_P = 1 << 3,
    MG_TAKES_FIGURE = 1 << 4,
    MG_TAKES_SHARES = 1 << 5,
    MG_TAKES_LEVEL_COUNT = 1 << 6,
    MG_TAKES_TIDYING = 1 << 7, /* it shapes the model as the window does, unless told not to */
    MG_TAKES_STATS = 1 << 8,
    MG_TAKES_RECORDS = 1 << 9,   /* the options that pick records */
    MG_TAKES_TWO_RUNS = 1 << 10, /* two traces are not one timeline */
    MG_TAKES_CALLS = 1 << 11,    /* the options that pick a track and resources */
    MG_TAKES_EXECUTIONS = 1 << 12,
    MG_TAKES_GROUPS = 1 << 13,
    MG_TAKES_FILTER = 1 << 14,
    MG_TAKES_VERDICT = 1 << 15,
    MG_TAKES_TABLE = 1 << 16,
    MG_TAKES_RULES = 1 << 17,
    MG_TAKES_REQUEST = 1 << 18,
    MG_TAKES_PATTERNS = 1 << 19,
    MG_TAKES_PHASES = 1 << 20,
    MG_TAKES_POLICY = 1 << 21,
    MG_TAKES_RECORDING = 1 << 22,
    MG_TAKES_PROBES = 1 << 23,
    MG_TAKES_CACHE = 1 << 24,
    MG_TAKES_NO_TRACE = MG_TAKES_RECORDING | MG_TAKES_PROBES | MG_TAKES_CACHE,
} MgTakes;

/* What the range is held against, in place of groups of executions. */
typedef enum {
    MG_AGAINST_NOTHING,
    MG_AGAINST_REST,
    MG_AGAINST_OTHER,
    MG_AGAINST_RANGE,
} MgAgainst;

/* Of the commands that drive a tracer. What is absent is NULL or 0. */
typedef struct {
    GStrv command;
    const char *session;
    MgTracer tracer;
    const char *preset;
    GStrv on;
    GStrv off;

    const char *model;
    const char *saved_model;
    const char *trace;
    bool is_replay;
    MgTime delay;
    uint32_t live_port;
    MgThresholds thresholds;
} MgTracingArguments;

/* The command line, checked. */
typedef struct {
    MgWorkspace *workspace; /* from its file if one was named, with the options on top */
    bool has_range;
    bool should_tidy;
    bool is_raw;
    const char *expression; /* to search for, or NULL */

    const char *output;
    MgWriteFormat write_format;
    bool shows_all_rows;
    bool is_quiet;
    bool clears_cache;
    bool with_shares;
    size_t max_levels;
    bool has_table;
    MgStatsTable table;
    MgStat order;

    const char *filter; /* or NULL */
    MgAgainst against;
    MgRange reference;
    const char *reference_resources; /* a pattern, or NULL for those of the range */
    bool writes_folded;
    double allowed_growth; /* a share, or negative for no limit */

    uint32_t request; /* from 1, or 0 */

    MgView view;
    MgFigure figure;  /* its size and theme */
    uint32_t finding; /* from 1, or 0 */
    bool has_p;
    MgRowChoices rows;

    MgTracingArguments tracing;

    GPtrArray *strings; /* owns the texts above */
} MgArguments;

/* One run of a command. The steps below fill it in as far as the command needs. */
typedef struct MgRun MgRun;
struct MgRun {
    MgArguments arguments;
    MgProgress *progress;
    MgProgress *stop;     /* of a tracer, which ends well when this is cancelled; or NULL */
    bool reports_repairs; /* so that no warning need repeat them */
    MgChoices *choices;   /* the arguments' */
    MgTrace *trace;
    MgModel *model;
    MgQuality *quality;
    MgOutput *output;
    MgWriter *writer;
    MgRun *other;  /* of a second trace, once both are loaded; or NULL */
    char *verdict; /* which --fail condition held, or NULL */
};

typedef struct {
    const char *name;
    const char *summary; /* not yet translated */
    uint32_t takes;
    bool (*run)(MgRun *run, GError **error);
} MgCommand;

extern const MgCommand mg_info_command;
extern const MgCommand mg_dump_command;
extern const MgCommand mg_model_command;
extern const MgCommand mg_aggregate_command;
extern const MgCommand mg_levels_command;
extern const MgCommand mg_findings_command;
extern const MgCommand mg_stats_command;
extern const MgCommand mg_executions_command;
extern const MgCommand mg_diff_command;
extern const MgCommand mg_changes_command;
extern const MgCommand mg_latency_command;
extern const MgCommand mg_requests_command;
extern const MgCommand mg_patterns_command;
extern const MgCommand mg_phases_command;
extern const MgCommand mg_train_command;
extern const MgCommand mg_adapt_command;
extern const MgCommand mg_record_command;
extern const MgCommand mg_probe_command;
extern const MgCommand mg_cache_command;
extern const MgCommand mg_render_command;

/* `argv` starts with the command's name. Prints the help and exits on --help. */
bool mg_arguments_parse(MgArguments *arguments, const MgCommand *command, char **argv,
                        GError **error);
void mg_arguments_clear(MgArguments *arguments);

/* Without --by it is both, but CSV holds only one. */
static inline bool mg_arguments_want_table(const MgArguments *arguments, MgStatsTable table)
{
    return table == arguments->table ||
           (!arguments->has_table && arguments->write_format != MG_WRITE_CSV);
}

/* In place of loading. Takes the reference. */
void mg_run_take_trace(MgRun *run, MgTrace *trace);
bool mg_run_check_range(const MgRun *run, GError **error);

/* Each step does those before it, unless they are done. */
bool mg_run_load(MgRun *run, GError **error);
/* The same, without a workspace's zoom, which is the overview's alone. */
bool mg_run_load_range(MgRun *run, GError **error);
bool mg_run_slice(MgRun *run, GError **error);
bool mg_run_tabulate(MgRun *run, GError **error);
MgPartition *mg_run_solve(MgRun *run, GError **error);

MgExecutions *mg_run_find_executions(MgRun *run, GError **error);
/* With no filter, one trace is a single group unless `wants_two`. */
MgDifference *mg_run_compare(MgRun *run, bool wants_two, GError **error);
/* Gives the other run the scope that answers to this one's. Yields their models
 * without it, for the caller to release. */
bool mg_run_align(MgRun *run, MgModel **a_whole, MgModel **b_whole, GError **error);

/* Of the loaded trace of `owner`, which is the run or its other one. Prints what the trace lacks.
 */
MgRequests *mg_run_find_requests(MgRun *run, const MgRun *owner, GError **error);
/* Whether there is the one that --request names. */
bool mg_run_check_request(const MgRun *run, const MgRequests *requests, GError **error);

MgPhases *mg_run_find_phases(MgRun *run, GError **error);

MgRecordOptions mg_run_make_record_options(const MgRun *run, const char *output);
/* From now on Ctrl+C, a hang-up and a request to terminate cancel `run->stop`. */
void mg_run_stop_at_signals(MgRun *run);
void mg_run_restore_signals(void);

/* Once the trace is loaded. Leaves `search` NULL if none was asked for. */
bool mg_run_search(MgRun *run, MgSearch **search, GError **error);
/* Opens `run->writer`, which main() finishes, on `path` or else standard output. */
bool mg_run_begin_report(MgRun *run, const char *path, GError **error);
void mg_run_clear(MgRun *run);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgRun, mg_run_clear)
