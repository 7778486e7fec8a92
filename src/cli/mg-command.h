/* What the commands share. To add one, define an MgCommand in a file of its own and list it in
 * main.c. */
#pragma once

#include "aggregate/mg-solver.h"
#include "aggregate/mg-stats.h"
#include "draw/mg-figure.h"
#include "report/mg-writer.h"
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
    MG_TAKES_RECORDS = 1 << 9, /* the options that pick records */
} MgTakes;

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
    bool with_shares;
    size_t max_levels;
    bool has_table;
    MgStatsTable table;
    MgStat order;

    MgView view;
    MgFigure figure;  /* its size and theme */
    uint32_t finding; /* from 1, or 0 */
    bool has_p;
    MgRowChoices rows;

    GPtrArray *strings; /* owns the texts above */
} MgArguments;

/* One run of a command. The steps below fill it in as far as the command needs. */
typedef struct {
    MgArguments arguments;
    MgProgress *progress;
    bool reports_repairs; /* so that no warning need repeat them */
    MgChoices *choices;   /* the arguments' */
    MgTrace *trace;
    MgModel *model;
    MgQuality *quality;
    MgOutput *output;
    MgWriter *writer;
} MgRun;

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
extern const MgCommand mg_render_command;

/* `argv` starts with the command's name. Prints the help and exits on --help. */
bool mg_arguments_parse(MgArguments *arguments, const MgCommand *command, char **argv,
                        GError **error);
void mg_arguments_clear(MgArguments *arguments);

/* Each step does those before it, unless they are done. */
bool mg_run_load(MgRun *run, GError **error);
bool mg_run_slice(MgRun *run, GError **error);
bool mg_run_tabulate(MgRun *run, GError **error);
MgPartition *mg_run_solve(MgRun *run, GError **error);

/* Once the trace is loaded. Leaves `search` NULL if none was asked for. */
bool mg_run_search(MgRun *run, MgSearch **search, GError **error);
/* Opens `run->writer`, which main() finishes, on `path` or else standard output. */
bool mg_run_begin_report(MgRun *run, const char *path, GError **error);
void mg_run_clear(MgRun *run);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgRun, mg_run_clear)
