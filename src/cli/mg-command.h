/* A command of margay-cli. Its options follow from what it reads. To add one, define an MgCommand
 * in a file of its own under commands/, and list it in main.c. */
#pragma once

#include "report/mg-table.h"
#include "study/mg-study.h"

typedef struct MgCommand MgCommand;

/* One use of a command. */
typedef struct {
    const MgCommand *command;
    MgInputs inputs;   /* the first run of its study, in which the options are settings */
    GPtrArray *typed;  /* the settings that were given as options */
    GStrv words;       /* what is no option: paths, or a command to trace. NULL if there is none */
    bool is_workspace; /* the one path is a workspace, on top of which the options were set */
    MgProgress *stop;  /* of a tracer, which ends well when this is cancelled; or NULL */
    MgOutput *output;
    MgWriter *writer;
    char *verdict; /* which --fail condition held, or NULL */
} MgInvocation;

/* What the words that are no options mean. */
typedef enum {
    MG_TAKES_TRACES,  /* one timeline */
    MG_TAKES_QUERY,   /* one timeline, and last a query */
    MG_TAKES_RUNS,    /* a run each, unless --merge is given */
    MG_TAKES_PROGRAM, /* a command to trace; the first word ends the options */
    MG_TAKES_EITHER,  /* a command to trace, or more of the traces of --replay */
    MG_TAKES_NOTHING,
} MgOperands;

struct MgCommand {
    const char *name;
    const char *summary; /* not yet translated */
    /* What it prints, unless it has a `run`. */
    const MgTableType *table;
    /* It gets an option for each setting that these, or the table, depend on. */
    MgReads reads;
    /* Results that it never needs although one of those may, and settings of no effect on it. */
    MgReads ignores;
    void (*add_options)(const MgCommand *command, GPtrArray *settings); /* more, or NULL */
    MgOperands operands;
    const MgSetting *preset; /* a switch that it turns on, or NULL */
    bool prints_csv;         /* by default, and never text */
    /* Judges the options together, before any trace is read; may be NULL. */
    bool (*check)(MgInvocation *invocation, GError **error);
    /* It calls mg_invocation_load() and mg_invocation_begin_report(). May be NULL. */
    bool (*run)(MgInvocation *invocation, GError **error);
};
