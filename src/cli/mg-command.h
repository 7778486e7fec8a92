/* What the commands share. To add one, define an MgCommand in a file of its own and list it in
 * main.c. */
#pragma once

#include "aggregate/mg-solver.h"
#include "import/mg-import.h"
#include "report/mg-writer.h"

/* The sets of options that a command takes, besides those for reading a trace. */
typedef enum {
    MG_TAKES_REPORT = 1 << 0, /* --json and -o */
    MG_TAKES_TEXT = 1 << 1,   /* the report is text for people by default, not CSV */
    MG_TAKES_MODEL = 1 << 2,
    MG_TAKES_P = 1 << 3,
    MG_TAKES_FIGURE = 1 << 4,
    MG_TAKES_SHARES = 1 << 5,
    MG_TAKES_LEVEL_COUNT = 1 << 6,
} MgTakes;

typedef enum {
    MG_VIEW_OVERVIEW,
    MG_VIEW_CURVES,
} MgView;

/* The command line, checked. */
typedef struct {
    GStrv paths;
    MgImportOptions import;
    MgModelOptions model;
    MgMode mode;
    bool is_raw;
    double p;

    char *output;
    MgWriteFormat write_format;
    bool shows_all_rows;
    bool is_quiet;
    bool with_shares;
    size_t max_levels;

    MgView view;
    int width;
    int height;
    bool is_dark;
    bool uses_own_colours;

    /* These own what the above point at. */
    GPtrArray *strings;
    GStrv typed_offsets;
    MgTime *offsets;
} MgArguments;

/* One run of a command. The steps below fill it in as far as the command needs. */
typedef struct {
    MgArguments arguments;
    MgProgress *progress;
    bool reports_repairs; /* so that no warning need repeat them */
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
extern const MgCommand mg_render_command;

/* `argv` starts with the command's name. Prints the help and exits on --help. */
bool mg_arguments_parse(MgArguments *arguments, const MgCommand *command, char **argv,
                        GError **error);
void mg_arguments_clear(MgArguments *arguments);

/* Each step does those before it. */
bool mg_run_load(MgRun *run, GError **error);
bool mg_run_slice(MgRun *run, GError **error);
bool mg_run_tabulate(MgRun *run, GError **error);
MgPartition *mg_run_solve(MgRun *run, GError **error);

/* The end of the range that --to asks for. */
MgTime mg_run_get_end(const MgRun *run);
/* Opens `run->writer`, which main() finishes, on `path` or else standard output. */
bool mg_run_begin_report(MgRun *run, const char *path, GError **error);
void mg_run_clear(MgRun *run);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgRun, mg_run_clear)
