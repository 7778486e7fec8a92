/* The command line as typed, before it is checked. Private to the files that check it. */
#pragma once

#include "cli/mg-command.h"

typedef enum {
    DROP_EMPTY,
    NO_TIDY,
    RAW,
    P,
    SHARES,
    MAX_LEVELS,
    BY,
    SORT,
    MATCH,
    FILTER,
    AGAINST,
    AGAINST_RESOURCE,
    FOLDED,
    FAIL_ABOVE,
    MERGE,
    REQUEST,
    VIEW,
    FINDING,
    ROWS,
    FOLD,
    UNFOLD,
    WIDTH,
    HEIGHT,
    SCALE,
    DARK,
    OWN_COLOURS,
    MODEL,
    REPLAY,
    SESSION,
    TRACE,
    DELAY,
    LIVE_PORT,
    SPAN,
    RETRAIN_ABOVE,
    RECLUSTER_ABOVE,
    SAVE_MODEL,
    TRACER,
    PRESET,
    ON,
    OFF,
    CLEAR,
    OUTPUT,
    JSON,
    CSV,
    ALL,
    FROM,
    TO,
    STRICT,
    NO_CACHE,
    THREADS,
    QUIET,
    N_OPTIONS,
} MgOptionId;

typedef struct {
    char *texts[N_OPTIONS];
    GStrv lists[N_OPTIONS];
    gboolean switches[N_OPTIONS];
    GStrv settings[MG_N_SETTINGS];
    gboolean setting_switches[MG_N_SETTINGS];
    GStrv paths; /* or the words of a command */
} MgTyped;

/* `arguments` comes to own the texts. Prints the help and exits on --help. */
bool mg_typed_split(MgTyped *typed, MgArguments *arguments, const MgCommand *command, char **argv,
                    GError **error);
void mg_typed_clear(MgTyped *typed);

bool mg_typed_reject(const MgTyped *typed, MgOptionId id, const char *expected, GError **error);
/* These leave the value alone if the option is absent. */
bool mg_typed_read_count(const MgTyped *typed, MgOptionId id, uint32_t least, uint32_t most,
                         uint32_t *count, GError **error);
bool mg_typed_read_time(const MgTyped *typed, MgOptionId id, MgTime *time, GError **error);
bool mg_typed_read_share(const MgTyped *typed, MgOptionId id, double *share, GError **error);

/* Leaves in `typed->paths` the traces to read, if there are any. */
bool mg_typed_read_tracing(MgTyped *typed, const MgCommand *command, MgTracingArguments *tracing,
                           GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MgTyped, mg_typed_clear)
