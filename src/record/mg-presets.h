/* What each tracer can be asked to record. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    MG_TRACER_ANY,
    MG_TRACER_UST,
    MG_TRACER_KERNEL,
    MG_TRACER_UFTRACE,
    MG_TRACER_STRACE,
    MG_TRACER_PERF,
    MG_N_TRACERS,
} MgTracer;

/* How a program was built: a bit for each. */
typedef enum {
    MG_HAS_HOOKS = 1 << 0,        /* -finstrument-functions */
    MG_HAS_PLACEHOLDERS = 1 << 1, /* -fpatchable-function-entry */
    MG_HAS_MCOUNT = 1 << 2,       /* -pg */
    MG_HAS_TRACEPOINTS = 1 << 3,
} MgInstrumentation;

/* Lists are words between spaces. */
typedef struct {
    const char *name;
    const char *summary; /* not yet translated */
    MgTracer tracer;
    uint32_t needs;     /* any one of these instrumentations, if it is to be chosen unasked */
    const char *events; /* for the kernel, besides all system calls */
    const char *preloads;
    bool takes_stacks;
} MgPreset;

/* They tell where each binary lies, so that addresses can be named. */
#define MG_BINARY_EVENTS "lttng_ust_statedump:* lttng_ust_lib:*"
#define MG_N_PRESETS 11

/* Those that tell the most come first. */
extern const MgPreset mg_presets[MG_N_PRESETS];
extern const char *const mg_tracer_names[MG_N_TRACERS];

bool mg_tracer_parse(const char *name, MgTracer *tracer);
/* False, naming the package or permission that is missing, if it cannot be used. */
bool mg_preset_check(const MgPreset *preset, GError **error);
/* The best for `program`, among those of `tracer` and of `name`, which may be NULL. */
const MgPreset *mg_preset_choose(MgTracer tracer, const char *name, const char *program,
                                 GError **error);

uint32_t mg_program_find_instrumentation(const char *path);
