/* What a system call, or the library call that wraps it, works on. */
#pragma once

typedef enum {
    MG_CLASS_NETWORK,
    MG_CLASS_FILE,
    MG_CLASS_MEMORY,
    MG_CLASS_SYNCHRONISATION,
    MG_CLASS_PROCESS,
    MG_CLASS_OTHER,
    MG_N_CLASSES,
} MgCallClass;

/* For scripts. */
extern const char *const mg_call_class_names[MG_N_CLASSES];

/* By name alone, so that `read` counts as a file's. */
MgCallClass mg_call_classify(const char *name);
